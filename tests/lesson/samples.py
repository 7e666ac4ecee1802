"""A sample lesson with parts, ink and notes, and helpers to compare lessons and edit JSON."""

import json
import zlib
from base64 import b64decode
from dataclasses import replace

from recognizer import Stroke
from recognizer.symbols import Example, Symbol
from sketch.lesson.page import Lesson, Note, Page
from sketch.lesson.serialization import to_json
from sketch.mechanism.parts import Joint, Mechanism, Part, Source
from tests.simulated_hand import SimulatedHand


def create_taught_symbol(name="my spring"):
    stroke = SimulatedHand().draw_polyline((0, 0), (20, 30), (40, -30), (60, 30), (80, 0))
    example = Example((stroke,), {"start": (0.0, 0.0), "end": (80.0, 0.0)})
    return Symbol(name, (example,), any_angle=True, stands_for="spring")


def create_sample_lesson():
    hand = SimulatedHand()
    parts = (
        Part(1, "ground", ((700.0, 200.0), (500.0, 200.0))),
        Part(3, "spring", ((600.0, 200.0), (600.0, 400.0)), 15.0, source=2),
        Part(
            4,
            "block",
            ((550.0, 400.0), (650.0, 400.0), (650.0, 480.0), (550.0, 480.0)),
            typed={"mass_kg": 2.0},
        ),
    )
    joints = (Joint(5, "pin", (3, 1), (600.0, 200.0)), Joint(6, "pin", (3, 4), (600.0, 400.0), by_hand=True))
    zigzag = hand.draw_polyline((600, 200), (615, 250), (585, 300), (615, 350), (600, 400))
    sources = (Source(2, (zigzag,), "my spring", (("my spring", 0.9), ("spring", 0.6))),)
    notes = (Note(hand.draw_arc((900, 300), 40), "red"), Note(Stroke([(5, 5)])))
    first_page = Page(
        Mechanism(parts, joints, sources, next_id=7), notes=notes, caption="What is the period?"
    )
    return Lesson("Schwingungen: ω² = k/m", (first_page, Page(pending=(hand.draw_box(100, 100, 300, 200),))))


def append_stroke(lesson, stroke=None):
    stroke = stroke or SimulatedHand(len(lesson.pages[-1].pending)).draw_polyline((100, 100), (400, 300))
    page = replace(lesson.pages[-1], pending=(*lesson.pages[-1].pending, stroke))
    return replace(lesson, pages=(*lesson.pages[:-1], page))


def serialize_contents(lesson):
    return json.loads(to_json((lesson.title, lesson.pages)))


def set_json_value(data, json_path, value):
    """Set the element of `data` at `json_path`, a space-separated sequence of keys and indices."""
    *parent_keys, last_key = (int(key) if key.isdigit() else key for key in json_path.split())
    for key in parent_keys:
        data = data[key]
    data[last_key] = value


def assert_contains_values(actual, expected):
    """Assert that the JSON data `actual` equals `expected`, apart from its version and additional keys."""
    if isinstance(expected, dict):
        if "steps" in expected:  # zlib implementations compress the same bytes differently
            assert zlib.decompress(b64decode(actual["steps"])) == zlib.decompress(
                b64decode(expected["steps"])
            )
        for key in expected.keys() - {"version", "steps"}:
            assert_contains_values(actual[key], expected[key])
    elif isinstance(expected, list):
        for actual_element, expected_element in zip(actual, expected, strict=True):
            assert_contains_values(actual_element, expected_element)
    else:
        assert actual == expected
