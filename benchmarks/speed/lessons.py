"""Seeded pages and lessons, with the amount of handwriting that a class produces."""

from dataclasses import replace
from itertools import product

import numpy as np

from recognizer import Stroke
from sketch.lesson.page import NOTE_COLOURS, Lesson, Note, Page, generate_id
from sketch.mechanism.parts import Source
from sketch.workbench.opening import load_example_lessons
from tests.simulated_hand import SimulatedHand

HANDWRITING_BOUNDS = (20, 110, 1880, 940)  # left, top, right, bottom
LETTER_SIZE = (22, 28)
ALPHABET_SIZE = 40
STROKES_PER_WORD = 5
SOURCE_WORD_FRACTION = 0.25  # words stored as unrecognized sources; the others are notes


def generate_handwriting(stroke_count, seed=0, bounds=HANDWRITING_BOUNDS):
    """Return `stroke_count` letter-sized strokes at 200 Hz, in lines spaced evenly over `bounds`."""
    hand = SimulatedHand(seed, rate_hz=200)
    letters = [hand.draw_polyline(*hand.rng.random((4, 2)) * LETTER_SIZE) for _ in range(ALPHABET_SIZE)]
    left, top, right, bottom = bounds
    line_count = int(np.ceil(np.sqrt(stroke_count * (bottom - top) / (right - left) / 1.5)))
    positions = product(
        np.linspace(top, bottom - 30, line_count), np.linspace(left, right, -(-stroke_count // line_count))
    )
    letter_indices = hand.rng.choice(ALPHABET_SIZE, stroke_count)
    return [
        Stroke(letters[letter_index].xy + np.array([x, y]), letters[letter_index].t_ms + 600 * n)
        for n, (letter_index, (y, x)) in enumerate(zip(letter_indices, positions, strict=False))
    ]


def build_handwritten_page(stroke_count, example_title="Double pendulum", seed=0, bounds=HANDWRITING_BOUNDS):
    """Return the page of the example `example_title`, with `stroke_count` handwriting strokes in `bounds`."""
    page = next(lesson for lesson in load_example_lessons() if lesson.title == example_title).pages[0]
    handwriting_strokes, mechanism = generate_handwriting(stroke_count, seed, bounds), page.mechanism
    words = [
        tuple(handwriting_strokes[k : k + STROKES_PER_WORD])
        for k in range(0, len(handwriting_strokes), STROKES_PER_WORD)
    ]
    source_interval = round(1 / SOURCE_WORD_FRACTION)
    sources = [Source(mechanism.next_id + n, word, None) for n, word in enumerate(words[::source_interval])]
    notes = [
        Note(stroke, NOTE_COLOURS[n // 50 % 3])
        for n, word in enumerate(words)
        if n % source_interval
        for stroke in word
    ]
    mechanism = replace(
        mechanism, sources=(*mechanism.sources, *sources), next_id=mechanism.next_id + len(sources)
    )
    return Page(mechanism, notes=tuple(notes), id=generate_id())


def build_handwritten_lesson(page_count, strokes_per_page=200, seed=0):
    titles = [lesson.title for lesson in load_example_lessons()]
    return Lesson(
        "Measured",
        tuple(
            build_handwritten_page(strokes_per_page, titles[n % len(titles)], seed + n)
            for n in range(page_count)
        ),
    )
