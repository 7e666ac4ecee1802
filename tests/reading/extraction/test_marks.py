"""Each kind of mark is extracted with its geometry."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from recognizer import Stroke
from sketch.reading.extraction import extract_marks
from sketch.reading.marks import Mark
from tests.reading.extraction.figures import (
    count_kinds,
    draw_incline,
    draw_load,
    draw_oscillator,
    draw_pulley,
    draw_supported_beam,
    draw_tick,
    extract,
    get_marks,
    get_only_mark,
    get_port,
)
from tests.reading.helpers import get_library
from tests.reading.symbol_drawer import SymbolDrawer, create_direction, sample_arc


@pytest.fixture
def drawer():
    return SymbolDrawer(0)


def test_no_strokes_give_no_marks():
    assert extract([]) == []


@pytest.mark.parametrize("xy", [[(5, 5)], [(5, 5), (5, 5)], [(0, 0), (1e9, 1e9)], [(0, 0), (90, 0), (0, 0)]])
def test_degenerate_stroke_is_kept(xy):
    stroke = Stroke(xy)
    assert {member for mark in extract([stroke]) for member in mark.strokes} == {stroke}


@pytest.mark.parametrize("seed", range(4))
def test_scribbles_are_kept(seed):
    rng = np.random.default_rng(seed)
    strokes = [
        Stroke(
            rng.uniform(0, 500, 2)
            + rng.normal(0, rng.choice([1, 10, 60]), (rng.integers(1, 12), 2)).cumsum(axis=0)
        )
        for _ in range(25)
    ]
    assert {stroke for mark in extract(strokes) for stroke in mark.strokes} == set(strokes)


def test_pick_is_returned_as_it_is(drawer):
    strokes = draw_oscillator(drawer)
    pick = Mark(
        "symbol", (), strokes=get_only_mark(extract(strokes), "spring").strokes, name="damper", picked=True
    )
    marks = extract(strokes, [pick])
    assert marks[0] is pick
    assert count_kinds(marks) == {"damper": 1, "ground": 1, "polygon": 1, "arrow": 1}


def test_ground_is_hatched_on_the_right_of_travel(drawer):
    ground = get_only_mark(extract(draw_oscillator(drawer)), "ground")
    assert ground.points == approx((400 + 400j, 400 + 700j, 1400 + 700j), abs=10)


def test_curved_ground_with_sparse_hatching(drawer):
    strokes = drawer.draw_arc(900 + 300j, 450, 200, 140) + drawer.draw_arc(900 + 700j, 48)
    for angle_deg in range(210, 340, 24):
        root = 900 + 300j + 450 * create_direction(angle_deg)
        strokes += drawer.draw_line(root, root + 30 * create_direction(angle_deg - 35))
    marks = extract(strokes)
    assert count_kinds(marks) == {"ground": 1, "circle": 1}
    assert np.abs(np.array(get_only_mark(marks, "ground").points) - (900 + 300j)) == approx(450, abs=8)


def test_circle_filled_with_hatching_is_a_closed_ground(drawer):
    strokes = drawer.draw_arc(900 + 400j, 90) + drawer.draw_line(810 + 400j, 810 + 900j)
    for offset in (-60, -30, 0, 30, 60):
        half_chord = (90**2 - offset**2) ** 0.5
        strokes += drawer.draw_line(
            *(900 + 400j + complex(x, offset) * create_direction(45) for x in (-half_chord, half_chord))
        )
    marks = extract(strokes)
    assert count_kinds(marks) == {"ground": 1, "line": 1}
    points = get_only_mark(marks, "ground").points
    assert points[0] == points[-1]


def test_bare_triangle_is_a_polygon(drawer):
    strokes = drawer.draw_line(500 + 600j, 1300 + 600j) + drawer.draw_triangle(900 + 600j, height=100)
    assert count_kinds(extract(strokes)) == {"line": 1, "polygon": 1}


def test_surface_closes_a_three_sided_box(drawer):
    strokes = drawer.draw_ground(400 + 700j, 1400 + 700j)
    strokes += drawer.draw_line(800 + 700j, 800 + 580j, 1000 + 580j, 1000 + 700j)
    assert count_kinds(extract(strokes)) == {"ground": 1, "polygon": 1}


def test_bar_on_two_strings_is_three_lines(drawer):
    strokes = drawer.draw_ground(1300 + 200j, 500 + 200j)
    strokes += drawer.draw_line(700 + 200j, 700 + 600j, 1100 + 600j, 1100 + 200j)
    assert count_kinds(extract(strokes)) == {"ground": 1, "line": 3}


def test_angle_arc_is_centred_on_its_vertex(drawer):
    arc = get_only_mark(extract(draw_incline(drawer)), "arc")
    assert arc.points[0] == approx(400 + 800j, abs=15)
    assert arc.radius == approx(170, abs=15)


def test_rope_over_a_wheel_in_one_stroke_is_two_strands_and_an_arc(drawer):
    marks = extract(draw_pulley(drawer, strands_in_one_stroke=True))
    assert count_kinds(marks) == {"ground": 1, "line": 3, "arc": 1, "circle": 1, "polygon": 2}
    ends = [end for line in get_marks(marks, "line") for end in line.points]
    assert min(abs(end - (820 + 350j)) for end in ends) < 12


def test_spiral_has_its_centre_and_lead(drawer):
    fractions = np.linspace(0.03, 1, 120)
    path = 900 + 500j + 70 * fractions * np.exp(14j * (fractions - 1))
    strokes = drawer.draw_curve(path, [path[-1], 1200 + 500j]) + drawer.draw_ground(1200 + 650j, 1200 + 350j)
    spiral = get_only_mark(extract(strokes + drawer.draw_line(900 + 500j, 900 + 100j)), "spiral")
    assert spiral.points == approx((900 + 500j, 1200 + 500j), abs=12)


@pytest.mark.parametrize("stroke_count", [1, 2])
def test_arrow_with_one_barb(drawer, stroke_count):
    tail, tip, barb = 900 + 300j, 900 + 495j, 880 + 463j
    arrow = (
        drawer.draw_line(tail, tip, barb)
        if stroke_count == 1
        else drawer.draw_line(tail, tip) + drawer.draw_line(tip, barb)
    )
    marks = extract(draw_supported_beam(drawer) + arrow)
    assert get_only_mark(marks, "arrow").points == approx((tail, tip), abs=10)


def test_slightly_curved_arrow_has_the_other_kind_as_rival(drawer):
    path = sample_arc(900 + 900j, 500, 103, -24)
    strokes = drawer.draw_curve(path) + drawer.draw_arrowhead(path[-1], create_direction(-11))
    (arrow,) = [mark for mark in extract(draw_supported_beam(drawer) + strokes) if "arrow" in mark.kind]
    assert {arrow.kind, arrow.rivals[0][0].kind} == {"arrow", "curved_arrow"}


@pytest.mark.parametrize("positions", [(400, 1400), (400, 700, 1100, 1400)], ids=["one line", "three lines"])
def test_chained_dimensions_share_ticks(drawer, positions):
    strokes = draw_supported_beam(drawer)
    for start, end in pairwise(positions):
        strokes += drawer.draw_line(start + 700j, end + 700j)
    for position in 400, 700, 1100, 1400:
        strokes += draw_tick(drawer, position + 700j)
    spans = sorted(
        sorted(end.real for end in mark.points) for mark in get_marks(extract(strokes), "dimension")
    )
    assert np.array(spans) == approx(np.array([(400, 700), (700, 1100), (1100, 1400)]), abs=8)


def test_dimension_keeps_its_extension_lines(drawer):
    strokes = drawer.draw_box(900 + 400j, 600, 200) + drawer.draw_line(600 + 640j, 1200 + 640j)
    for x, direction in (600, -1), (1200, 1):
        strokes += drawer.draw_arrowhead(x + 640j, direction) + drawer.draw_line(x + 520j, x + 660j)
    assert count_kinds(extract(strokes)) == {"polygon": 1, "dimension": 1}


def test_short_dashed_line(drawer):
    marks = extract(draw_oscillator(drawer) + drawer.draw_dashes(900 + 380j, 900 + 520j))
    assert sorted(end.imag for end in get_only_mark(marks, "dashed_line").points) == approx(
        [380, 500], abs=10
    )


def test_load_acts_along_its_arrows(drawer):
    start, end = 400 + 800j, 1200 + 400j
    strokes = (
        drawer.draw_line(start, end) + drawer.draw_pivot(start) + draw_load(drawer, start, end, -130j, -130j)
    )
    load = get_only_mark(extract(strokes), "load")
    assert get_port(load, "end") - get_port(load, "tail") == approx(130j, abs=12)
    assert "low" not in load.ports


def test_tapered_load_starts_at_its_lighter_end(drawer):
    strokes = draw_supported_beam(drawer) + draw_load(drawer, 500 + 500j, 1300 + 500j, -200j, -70j)
    load = get_only_mark(extract(strokes), "load")
    assert [get_port(load, name) for name in ("start", "low", "tail")] == approx(
        [1300 + 500j, 1300 + 430j, 500 + 300j], abs=12
    )


def test_forces_that_hang_from_a_beam_are_no_load(drawer):
    strokes = draw_supported_beam(drawer)
    for x in 600, 800, 1000, 1200:
        strokes += drawer.draw_arrow(x + 500j, x + 650j)
    assert count_kinds(extract(strokes)) == {"line": 1, "pivot": 1, "roller": 1, "arrow": 4}


def test_each_label_is_one_text_mark(drawer):
    first, second = drawer.draw_text("m", 900 + 625j), drawer.draw_text("F", 1300 + 600j)
    labels = get_marks(extract(draw_oscillator(drawer) + first + second), "text")
    assert {frozenset(label.strokes): label.ranked[0][0] for label in labels} == {
        frozenset(first): "m",
        frozenset(second): "F",
    }


def test_prose_is_text_without_readings(drawer):
    strokes = [
        stroke
        for row, words in enumerate((("lenne", "enell", "nelle"), ("ellen", "nenel", "leenl")))
        for column, word in enumerate(words)
        for stroke in drawer.draw_cursive(word, complex(400 + 230 * column, 400 + 150 * row))
    ]
    assert {(mark.kind, mark.ranked) for mark in extract(strokes)} == {("text", ())}


def test_taught_symbol_competes_with_lines(drawer):
    def draw_crate(centre):
        return [
            *drawer.draw_box(centre, 160, 160),
            *drawer.draw_line(centre - 80 - 80j, centre + 80 + 80j),
            *drawer.draw_line(centre - 80 + 80j, centre + 80 - 80j),
        ]

    library = get_library().copy()
    corners = {
        f"corner_{number}": corner
        for number, corner in enumerate([(20, 20), (180, 20), (180, 180), (20, 180)], 1)
    }
    library.teach("crate", [draw_crate(100 + 100j) for _ in range(3)], ports=corners, stands_for="block")
    strokes = drawer.draw_ground(1100 + 200j, 700 + 200j) + drawer.draw_spring(900 + 200j, 900 + 500j)
    marks = extract_marks(strokes + draw_crate(900 + 580j), library)
    assert count_kinds(marks) == {"ground": 1, "spring": 1, "block": 1}
    assert get_only_mark(marks, "block").ranked[0][0] == "crate"


@pytest.mark.parametrize("height", [65, 90])
def test_lone_roller_is_one_symbol(drawer, height):
    assert count_kinds(extract(drawer.draw_roller(700 + 400j, height))) == {"roller": 1}
