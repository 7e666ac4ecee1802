"""Marks do not depend on scale, stroke order, direction, timing or pen lifts, and no ink is lost."""

import random
from itertools import pairwise

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.segmentation import cuts
from tests.reading.extraction.figures import FIGURES, count_kinds, extract, scale_strokes
from tests.reading.symbol_drawer import SymbolDrawer

pytestmark = pytest.mark.parametrize("name", FIGURES)


def get_points(mark):
    return np.array([*mark.points, *(complex(*point) for point in mark.ports.values())])


def assert_same_marks(actual, expected, tolerance, scale=1.0):
    assert count_kinds(actual) == count_kinds(expected)
    for mark in expected:
        distances = [
            np.abs(get_points(mark)[:, None] - get_points(other) / scale).min(axis=1).max()
            for other in actual
            if (other.kind, other.name) == (mark.kind, mark.name)
        ]
        assert min(distances) <= tolerance, mark


@pytest.mark.parametrize("seed", range(3))
def test_figure_has_expected_marks_and_keeps_all_ink(name, seed):
    draw, expected_counts = FIGURES[name]
    strokes = draw(SymbolDrawer(seed, mirrored=seed == 1))
    marks = extract(strokes)
    assert count_kinds(marks) == expected_counts
    assert {stroke for mark in marks for stroke in mark.strokes} == set(strokes)


@pytest.mark.parametrize("scale", [0.001, 0.6, 37.0])
def test_marks_do_not_depend_on_scale(name, scale):
    strokes = FIGURES[name][0](SymbolDrawer(3))
    assert_same_marks(extract(scale_strokes(strokes, scale)), extract(strokes), 12, scale)


def test_marks_do_not_depend_on_order_direction_or_timing(name):
    strokes, rng = FIGURES[name][0](SymbolDrawer(4)), random.Random(name)
    scrambled = [Stroke(stroke.xy[:: rng.choice((1, -1))]) for stroke in rng.sample(strokes, len(strokes))]
    assert_same_marks(extract(scrambled), extract(strokes), 1e-6)


def test_marks_do_not_depend_on_pen_lifts_at_corners(name):
    strokes = FIGURES[name][0](SymbolDrawer(5))
    marks = extract(strokes)
    cornered = {
        stroke for mark in marks if mark.kind in ("line", "polygon", "ground") for stroke in mark.strokes
    }
    lifted = [
        Stroke(stroke.xy[first : last + 1])
        for stroke in strokes
        for first, last in pairwise([0, *(cuts(stroke) if stroke in cornered else ()), len(stroke) - 1])
    ]
    assert len(lifted) >= len(strokes)
    assert_same_marks(extract(lifted), marks, 12)


def test_marks_do_not_depend_on_a_pen_lift_in_the_longest_stroke(name):
    strokes = FIGURES[name][0](SymbolDrawer(6))
    longest = max(strokes, key=lambda stroke: stroke.length)
    index = int(np.searchsorted(longest.arc_lengths, 0.45 * longest.length))
    lifted = [stroke for stroke in strokes if stroke is not longest]
    lifted += [Stroke(longest.xy[: index + 1]), Stroke(longest.xy[index:])]
    assert_same_marks(extract(lifted), extract(strokes), 12)
