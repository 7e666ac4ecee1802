"""Drawings for the tests of mark extraction, and queries on marks."""

from collections import Counter

import numpy as np

from recognizer import Stroke
from sketch.reading.extraction import extract_marks
from tests.reading.helpers import get_library
from tests.reading.symbol_drawer import sample_arc


def extract(strokes, picks=()):
    return extract_marks(strokes, get_library(), picks)


def count_kinds(marks):
    """Return the number of `marks` of each kind. A symbol counts under its name."""
    return dict(Counter(mark.name or mark.kind for mark in marks))


def get_marks(marks, kind):
    return [mark for mark in marks if kind in (mark.kind, mark.name)]


def get_only_mark(marks, kind):
    (mark,) = get_marks(marks, kind)
    return mark


def get_port(mark, name):
    return complex(*mark.ports[name])


def draw_tick(drawer, point):
    return drawer.draw_line(point - 16j, point + 16j)


def draw_supported_beam(drawer):
    return [
        *drawer.draw_line(400 + 500j, 1400 + 500j),
        *drawer.draw_pivot(400 + 500j),
        *drawer.draw_roller(1400 + 500j),
    ]


def draw_load(drawer, start, end, start_offset, end_offset):
    """Return six arrows with their tips from `start` to `end`, and their tails at the given offsets."""
    strokes = drawer.draw_line(start + start_offset, end + end_offset)
    for fraction in np.linspace(0, 1, 6):
        tip = start + fraction * (end - start)
        strokes += drawer.draw_arrow(tip + start_offset + fraction * (end_offset - start_offset), tip)
    return strokes


def draw_loaded_beam(drawer):
    return [
        *draw_supported_beam(drawer),
        *draw_load(drawer, 520 + 500j, 920 + 500j, -110j, -110j),
        *drawer.draw_arrow(1150 + 300j, 1150 + 500j),
        *drawer.draw_dimension(400 + 700j, 1400 + 700j),
    ]


def draw_incline(drawer):
    return [
        *drawer.draw_line(400 + 800j, 1300 + 800j, 1300 + 350j, 400 + 800j),
        *drawer.draw_box(900 + 488j, 170, 110, (2 - 1j) / abs(2 - 1j)),
        *drawer.draw_arc(400 + 800j, 170, 0, 26.5),
        *drawer.draw_dashes(1330 + 350j, 1620 + 350j),
    ]


def draw_oscillator(drawer):
    return [
        *drawer.draw_ground(400 + 400j, 400 + 700j, 1400 + 700j),
        *drawer.draw_spring(400 + 620j, 800 + 620j),
        *drawer.draw_box(900 + 625j, 200, 150),
        *drawer.draw_arrow(1000 + 620j, 1250 + 620j),
    ]


def draw_pulley(drawer, strands_in_one_stroke=False):
    rope = [[820 + 700j, 820 + 350j], sample_arc(900 + 350j, 80, 180, -180), [980 + 350j, 980 + 620j]]
    return [
        *drawer.draw_ground(1100 + 150j, 700 + 150j),
        *drawer.draw_line(900 + 150j, 900 + 350j),
        *drawer.draw_arc(900 + 350j, 80),
        *(
            drawer.draw_curve(*rope)
            if strands_in_one_stroke
            else drawer.draw_line(*rope[0]) + drawer.draw_line(*rope[2])
        ),
        *drawer.draw_box(820 + 750j, 110, 100),
        *drawer.draw_box(980 + 670j, 110, 100),
    ]


def draw_truss(drawer):
    return [
        *draw_supported_beam(drawer),
        *drawer.draw_line(400 + 500j, 650 + 200j, 900 + 500j, 1150 + 200j, 1400 + 500j),
        *drawer.draw_line(650 + 200j, 1150 + 200j),
    ]


# Each figure's drawing function, and the number of its marks of each kind.
FIGURES = {
    "beam": (draw_loaded_beam, {"line": 1, "pivot": 1, "roller": 1, "load": 1, "arrow": 1, "dimension": 1}),
    "incline": (draw_incline, {"polygon": 2, "arc": 1, "dashed_line": 1}),
    "oscillator": (draw_oscillator, {"ground": 1, "spring": 1, "polygon": 1, "arrow": 1}),
    "pulley": (draw_pulley, {"ground": 1, "line": 3, "circle": 1, "polygon": 2}),
    "truss": (draw_truss, {"line": 6, "pivot": 1, "roller": 1}),
}


def scale_strokes(strokes, factor):
    return [Stroke(stroke.xy * factor, stroke.t_ms) for stroke in strokes]
