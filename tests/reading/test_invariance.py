"""A figure's interpretation does not depend on scale, stroke order, pen lifts or when Done is pressed."""

import random
from itertools import pairwise

import numpy as np
import pytest

from recognizer import Stroke
from sketch.mechanism.analysis import analyse
from tests.reading.helpers import flatten_strokes, read_sketch, summarize_joints
from tests.reading.problems import COMMON_PROBLEM_NAMES, PROBLEMS
from tests.reading.symbol_drawer import SymbolDrawer

PAGE_CENTRE = np.array([960.0, 540.0])
SAMPLED_NAMES = random.Random(0).sample(sorted(COMMON_PROBLEM_NAMES), 8)


def draw_problem(name):
    return flatten_strokes(PROBLEMS[name][0](SymbolDrawer(3)))


def summarize_structure(mechanism):
    parts = sorted((part.kind, sorted(map(str, part.assumed.items()))) for part in mechanism.parts)
    return parts, summarize_joints(mechanism), analyse(mechanism).dof


def list_geometry(mechanism):
    return sorted((part.kind, np.round(sorted(part.points), 6).tolist()) for part in mechanism.parts)


def draw_frame(drawer, *corner_groups):
    lines = [drawer.draw_line(*corners) for corners in corner_groups]
    supports = drawer.draw_pivot(600 + 800j), drawer.draw_roller(1200 + 800j)
    return flatten_strokes([*lines, *supports, drawer.draw_arrow(420 + 400j, 600 + 400j)])


@pytest.mark.parametrize("name", SAMPLED_NAMES)
def test_stroke_order_and_dones_do_not_change_geometry(name):
    strokes, rng = draw_problem(name), random.Random(name)
    expected = read_sketch(strokes)
    shuffled = rng.sample(strokes, len(strokes))
    cuts = sorted(rng.sample(range(1, len(strokes)), 3))
    mechanism = read_sketch(
        *(shuffled[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    )
    assert summarize_structure(mechanism) == summarize_structure(expected)
    assert list_geometry(mechanism) == list_geometry(expected)


@pytest.mark.parametrize("scale", [0.5, 2.0, 4.0])
@pytest.mark.parametrize("name", SAMPLED_NAMES)
def test_scale_does_not_change_structure(name, scale):
    strokes = draw_problem(name)
    scaled_strokes = [
        Stroke((stroke.xy - PAGE_CENTRE) * scale + PAGE_CENTRE, stroke.t_ms) for stroke in strokes
    ]
    assert summarize_structure(read_sketch(scaled_strokes)) == summarize_structure(read_sketch(strokes))


@pytest.mark.parametrize("seed", range(4))
def test_pen_lifts_do_not_change_a_frame(seed):
    corners = [600 + 800j, 600 + 400j, 1200 + 400j, 1200 + 800j]
    lifts = [0, *sorted(random.Random(seed).sample([1, 2], 1 + seed % 2)), 3]
    corner_groups = [corners[start : end + 1] for start, end in pairwise(lifts)]
    mechanism = read_sketch(draw_frame(SymbolDrawer(seed), *corner_groups))
    assert summarize_structure(mechanism) == summarize_structure(
        read_sketch(draw_frame(SymbolDrawer(seed), corners))
    )
    assert analyse(mechanism).dof == 0
