"""Ink that is ambiguous by its own shape is decided by its context."""

import numpy as np
import pytest
from pytest import approx

from recognizer.handwriting import transcribe
from sketch.reading.extraction.label_repair import repair_labels
from sketch.reading.extraction.text import create_text_mark
from sketch.reading.marks import Mark
from tests.reading.extraction.figures import (
    count_kinds,
    draw_oscillator,
    draw_supported_beam,
    draw_tick,
    extract,
    get_marks,
    get_only_mark,
)
from tests.reading.symbol_drawer import SymbolDrawer, sample_arc
from tests.stroke_font import write_label


@pytest.fixture(params=range(2))
def drawer(request):
    return SymbolDrawer(request.param)


def draw_straddling_ground(drawer, y):
    """Return a horizontal line at `y`, with hatch marks centred on it."""
    marks = [drawer.draw_line(x + 9 + (y - 13) * 1j, x - 9 + (y + 13) * 1j)[0] for x in range(440, 1400, 60)]
    return drawer.draw_line(400 + y * 1j, 1400 + y * 1j) + marks


def test_straddled_floor_is_solid_under_its_wheel(drawer):
    marks = extract(draw_straddling_ground(drawer, 700) + drawer.draw_arc(900 + 580j, 120))
    start, end = get_only_mark(marks, "ground").points
    assert start.real < end.real


def test_straddled_ceiling_is_solid_over_its_pendulum(drawer):
    pendulum = drawer.draw_line(910 + 200j, 1000 + 600j) + drawer.draw_arc(1010 + 645j, 46)
    start, end = get_only_mark(extract(draw_straddling_ground(drawer, 200) + pendulum), "ground").points
    assert start.real > end.real


def test_unhatched_riser_joins_two_floors(drawer):
    floors = drawer.draw_ground(300 + 700j, 900 + 700j) + drawer.draw_ground(900 + 610j, 1500 + 610j)
    marks = extract(floors + drawer.draw_line(900 + 700j, 900 + 610j))
    assert count_kinds(marks) == {"ground": 1}
    assert marks[0].points == approx((300 + 700j, 900 + 700j, 900 + 610j, 1500 + 610j), abs=12)


def test_beam_ends_at_the_wall_that_it_overshoots(drawer):
    marks = extract(drawer.draw_ground(400 + 300j, 400 + 700j) + drawer.draw_line(375 + 510j, 1400 + 510j))
    assert min(point.real for point in get_only_mark(marks, "line").points) == approx(400, abs=6)


def test_ramp_with_a_straight_part_is_one_smooth_curve(drawer):
    bend = sample_arc(800 + 450j, 300, 210, 60)
    path = [
        *np.linspace(bend[0] - 250 - 433j, bend[0], 20),
        *bend[1:],
        *np.linspace(810 + 750j, 1500 + 750j, 20),
    ]
    curve = get_only_mark(extract(drawer.draw_curve(path) + write_label("h = 2 m", (900, 300))), "curve")
    steps = np.diff(curve.points)
    assert np.abs(np.angle(steps[1:] / steps[:-1], deg=True)).max() < 15


@pytest.mark.parametrize("kind", ["circle", "polygon"])
def test_letter_sized_outline_beside_a_mass_is_a_body(drawer, kind):
    bullet = drawer.draw_arc(1500 + 400j, 18) if kind == "circle" else drawer.draw_box(1500 + 400j, 50, 26)
    labels = write_label("20 g", (1460, 490)) + write_label("4 kg", (855, 640))
    marks = extract(draw_oscillator(drawer) + bullet + labels)
    assert set(bullet) in [set(mark.strokes) for mark in get_marks(marks, kind)]


def test_ball_is_not_the_first_digit_of_its_label(drawer):
    ball = drawer.draw_arc(800 + 200j, 40)
    labels = write_label("0.5 kg", (865, 215)) + write_label("e = 0.8", (1100, 700))
    marks = extract(drawer.draw_ground(400 + 800j, 1400 + 800j) + ball + labels)
    assert get_only_mark(marks, "circle").strokes == tuple(ball)


def test_wedge_with_a_stepped_pulley_is_no_roller(drawer):
    wedge = drawer.draw_line(400 + 800j, 1150 + 800j, 1150 + 400j, 400 + 800j)
    marks = extract(wedge + drawer.draw_arc(1250 + 350j, 95) + drawer.draw_arc(1250 + 350j, 58))
    assert count_kinds(marks) == {"polygon": 1, "circle": 2}


def test_spring_with_a_plate_against_a_labelled_box_is_no_damper(drawer):
    launcher = drawer.draw_spring(400 + 620j, 806 + 620j) + drawer.draw_line(806 + 570j, 806 + 670j)
    block = drawer.draw_box(900 + 625j, 200, 150) + write_label("2 kg", (855, 640))
    kinds = count_kinds(extract(drawer.draw_ground(400 + 400j, 400 + 700j, 1400 + 700j) + launcher + block))
    assert "damper" not in kinds
    assert kinds["spring"] == kinds["polygon"] == 1


def test_straddled_guides_are_solid_away_from_their_slot(drawer):
    marks = extract(draw_straddling_ground(drawer, 500) + draw_straddling_ground(drawer, 570))
    upper, lower = sorted((mark.points for mark in get_marks(marks, "ground")), key=lambda ends: ends[0].imag)
    assert (upper[1] - upper[0]).real < 0 < (lower[1] - lower[0]).real


def test_stop_with_one_hatch_mark_continues_its_floor(drawer):
    stop = drawer.draw_line(1300 + 700j, 1300 + 570j) + drawer.draw_hatching(1300 + 700j, 1300 + 570j)[1:2]
    marks = extract(drawer.draw_ground(400 + 700j, 1300 + 700j) + stop)
    assert count_kinds(marks) == {"ground": 1}
    assert marks[0].points[-1] == approx(1300 + 570j, abs=12)


def test_digits_taken_for_circles_return_to_their_label():
    two, *rings = write_label("20°")
    value = Mark("text", (900j,), 18.0, tuple(write_label("8 kg", (0, 900))), ranked=(("8 kg", 1.0),))
    marks = [value, create_text_mark([two], transcribe([two]))]
    marks += [Mark("circle", (sum(ring.bounding_box) / 2,), 10.0, (ring,)) for ring in rings]

    def read_labels(text_marks):
        strokes = [stroke for mark in text_marks for stroke in mark.strokes]
        return [create_text_mark(strokes, transcribe(strokes))]

    assert [mark.ranked[0][0] for mark in repair_labels(marks, read_labels)] == ["8 kg", "20°"]


def test_pentagon_keeps_its_corners(drawer):
    corners = [550 + 650j, 1310 + 650j, 1310 + 450j, 905 + 250j, 550 + 250j]
    marks = extract(drawer.draw_line(*corners, corners[0]) + drawer.draw_pivot(corners[0]))
    assert len(get_only_mark(marks, "polygon").points) == len(corners)


def test_ring_against_the_middle_of_a_bar_is_a_peg(drawer):
    peg = drawer.draw_arc(900 + 528j, 20)
    bar = drawer.draw_line(400 + 500j, 1400 + 500j) + drawer.draw_pivot(400 + 500j)
    marks = extract(bar + peg + write_label("20 kg", (1100, 440)))
    assert get_only_mark(marks, "circle").strokes == tuple(peg)


def test_short_span_is_parallel_to_its_chain(drawer):
    lines = drawer.draw_line(400 + 700j, 1100 + 700j) + drawer.draw_line(1100 + 696j, 1220 + 706j)
    ticks = [draw_tick(drawer, x + 700j)[0] for x in (400, 1100, 1220)]
    dimensions = get_marks(extract(draw_supported_beam(drawer) + lines + ticks), "dimension")
    first, second = (mark.points[1] - mark.points[0] for mark in dimensions)
    assert (first / second).imag == approx(0, abs=1e-6)


def test_thin_plate_has_square_ends(drawer):
    plate = drawer.draw_line(600 + 545j, 600 + 690j, 626 + 686j, 626 + 531j, 600 + 545j)
    a, b, c, _ = get_only_mark(extract(drawer.draw_ground(400 + 700j, 1400 + 700j) + plate), "polygon").points
    assert abs(np.angle((c - b) / (b - a), deg=True)) == approx(90, abs=3)


def test_labelled_box_with_a_tie_drawn_into_it_is_no_damper(drawer):
    walls = drawer.draw_line(600 + 560j, 600 + 690j, 830 + 690j) + drawer.draw_line(590 + 560j, 820 + 560j)
    tie = drawer.draw_line(835 + 565j, 835 + 685j) + drawer.draw_line(815 + 625j, 1000 + 625j)
    floor = drawer.draw_ground(400 + 700j, 1400 + 700j)
    assert "damper" not in count_kinds(extract(floor + walls + tie + write_label("15 kg", (640, 640))))
