import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.lesson.serialization import LessonDecoder, to_json
from sketch.lesson.validation import validate_page
from sketch.mechanism.parts import Joint, Mechanism, Part
from tests.lesson.samples import (
    create_sample_lesson,
    create_taught_symbol,
    serialize_contents,
    set_json_value,
)


@pytest.fixture
def lesson_path(tmp_path):
    path = tmp_path / "springs.mechboard"
    write_lesson(path, create_sample_lesson(), [create_taught_symbol(), create_taught_symbol("unused")])
    return path


def test_lesson_file_includes_only_used_symbols(lesson_path):
    write_lesson(
        lesson_path,
        lesson := create_sample_lesson(),
        [create_taught_symbol(), create_taught_symbol("unused")],
    )
    loaded_lesson, symbols = read_lesson(lesson_path)
    assert serialize_contents(loaded_lesson) == serialize_contents(lesson)
    assert loaded_lesson.pages[0].mechanism.parts == lesson.pages[0].mechanism.parts
    assert [symbol.name for symbol in symbols] == ["my spring"]
    assert loaded_lesson.id != lesson.id


@given(st.lists(st.tuples(*[st.floats(-1e7, 1e7)] * 3), min_size=1), st.booleans())
def test_stroke_round_trips_to_two_decimals(rows, has_timestamps):
    rows = np.array(rows)
    stroke = LessonDecoder().decode_json(
        to_json(Stroke(rows[:, :2], rows[:, 2] + 2e12 if has_timestamps else None)), Stroke
    )
    assert np.abs(stroke.xy - rows[:, :2]).max() < 0.0051
    assert np.abs(stroke.t_ms - 2e12 - rows[:, 2]).max() < 0.006 if has_timestamps else stroke.t_ms is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_and_reencoded_file_loads_identically(lesson_path, encoding):
    original_contents = serialize_contents(read_lesson(lesson_path)[0])
    text = json.dumps(json.loads(lesson_path.read_bytes()), indent=2, sort_keys=True, ensure_ascii=False)
    lesson_path.write_text(text, encoding, newline="\r\n")
    assert serialize_contents(read_lesson(lesson_path)[0]) == original_contents


PART_PATH, STROKE_PATH = "pages 0 mechanism parts 1", "pages 1 pending 0"


@pytest.mark.parametrize(
    ("json_path", "value", "expected_message"),
    [
        ("version", 3, "newer Mechboard"),
        ("format", "other", "not a Mechboard lesson"),
        ("pages", [{}] * 1001, "limit of 1,000 pages"),
        (f"{PART_PATH} radius", "wide", r"damaged .*parts\[1\].radius"),
        (f"{PART_PATH} id", 1, "on page 1, an id is used twice"),
        (f"{PART_PATH} id", 2, "refers to a missing part"),
        (f"{PART_PATH} points", [[1e300, 0], [0, 0]], "limit of 10,000,000 page units"),
        (f"{PART_PATH} points", [[0, 0]], "shape of a spring"),
        (f"{PART_PATH} kind", "gear", "unknown kind 'gear'"),
        ("pages 0 mechanism parts 2 typed mass_kg", -1, "mass_kg of part 4 is not between"),
        ("pages 0 mechanism parts 2 typed mass_kg", "2 kg", "not a number"),
        ("pages 0 mechanism parts 2 typed motion", "wobbly", "cannot be 'wobbly'"),
        ("pages 0 mechanism next_id", 3, "next_id"),
        ("pages 0 notes 0 colour", "mauve", "unknown colour"),
        ("pages 0 mechanism units_per_m", 0, "scale"),
        (f"{STROKE_PATH} points", 10**9, "limit of 20,000,000 points"),
        (f"{STROKE_PATH} points", 3, "do not match"),
        (f"{STROKE_PATH} steps", "AAAA", "corrupt"),
        ("symbols 0 examples", 4, "symbol is damaged"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_file_error_names_path_and_cause_and_file_is_unchanged(
    lesson_path, json_path, value, expected_message
):
    data = json.loads(lesson_path.read_bytes())
    set_json_value(data, json_path, value)
    lesson_path.write_text(text := json.dumps(data))
    with pytest.raises(ValueError, match=f"springs.mechboard: .*{expected_message}"):
        read_lesson(lesson_path)
    assert lesson_path.read_text() == text


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "empty"),
        (b'{"format": "mechb', "damaged"),
        (b'{"a":' + b"[" * 10**5, "nested"),
        (b"\x89PNG\xff", "not a"),
    ],
    ids=["empty", "truncated", "nested", "picture"],
)
def test_non_lesson_file_error_names_path(lesson_path, data, expected_message):
    lesson_path.write_bytes(data)
    with pytest.raises(ValueError, match=f"springs.mechboard: .*{expected_message}"):
        read_lesson(lesson_path)


def test_invalid_lesson_does_not_overwrite_file(lesson_path):
    original_contents, lesson = lesson_path.read_bytes(), create_sample_lesson()
    page = replace(lesson.pages[0], mechanism=replace(lesson.pages[0].mechanism, units_per_m=float("nan")))
    with pytest.raises(ValueError, match="cannot write"):
        write_lesson(lesson_path, replace(lesson, pages=(page,)))
    assert lesson_path.read_bytes() == original_contents
    assert list(lesson_path.parent.iterdir()) == [lesson_path]


@pytest.mark.parametrize("title", ['\\"' + "[{" * 100, '"' + "[{" * 100, "backslash\\"])
def test_brackets_in_strings_do_not_count_as_nesting(lesson_path, title):
    write_lesson(lesson_path, Lesson(title, (Page(caption="[" * 100),)))
    assert read_lesson(lesson_path)[0].title == title


@pytest.mark.parametrize("point_count", [1, 3])
def test_string_without_exactly_two_points_is_refused(point_count):
    string = Part(
        1, "rod", ((0.0, 0.0), (0.0, 90.0), (0.0, 200.0))[:point_count], typed={"acts_as": "string"}
    )
    with pytest.raises(InputError, match="part 1 does not have the shape of a rod"):
        validate_page(Page(Mechanism((string,), next_id=2)))


def test_ground_of_one_point_and_rest_of_one_part_are_refused():
    with pytest.raises(InputError, match="part 1 does not have the shape of a ground"):
        validate_page(Page(Mechanism((Part(1, "ground", ((0.0, 0.0),)),), next_id=2)))
    ball, rest = Part(1, "ball", ((0.0, 0.0),), 20.0), Joint(2, "rest", (1,), (0.0, 20.0))
    with pytest.raises(InputError, match="rest joint 2 has one part instead of two"):
        validate_page(Page(Mechanism((ball,), (rest,), next_id=3)))
