"""Handwriting of any size or style is not interpreted as parts, and is processed only near new ink."""

import pytest

from sketch.reading import settle
from sketch.reading.incremental.regions import find_regions
from tests.reading.helpers import flatten_strokes, get_part_kinds, read_sketch, summarize_joints
from tests.reading.symbol_drawer import UP, SymbolDrawer


@pytest.fixture
def drawer():
    return SymbolDrawer(6)


@pytest.mark.parametrize("word", ["lenel", "nellen", "elenne"])
def test_cursive_word_is_not_a_spring(word, drawer):
    mechanism = read_sketch(drawer.draw_cursive(word, 600 + 500j))
    assert get_part_kinds(mechanism) == []


def test_cursive_stroke_between_wall_and_box_is_a_spring(drawer):
    (stroke,) = cursive_strokes = drawer.draw_cursive("lenel", 600 + 500j)
    mechanism = read_sketch(
        cursive_strokes,
        drawer.draw_ground(600 + 350j, 600 + 650j),
        drawer.draw_box(stroke.xy[-1, 0] + 60 + 500j, 120, 110),
    )
    assert summarize_joints(mechanism) == [("pin", "block", "spring"), ("pin", "ground", "spring")]


@pytest.mark.parametrize("draw", [SymbolDrawer.draw_spring, SymbolDrawer.draw_coil])
def test_regular_unattached_spring_is_a_spring(draw, drawer):
    assert get_part_kinds(read_sketch(draw(drawer, 600 + 500j, 950 + 500j))) == ["spring"]


@pytest.mark.parametrize("height", [100, 150])
@pytest.mark.parametrize("word", ["FL", "NTA", "LθN", "kx"])
def test_large_text_produces_no_parts(word, height, drawer):
    assert get_part_kinds(read_sketch(drawer.draw_text(word, 900 + 500j, height))) == []


def test_box_and_ball_beside_labels_are_parts(drawer):
    box = [drawer.draw_box(500 + 500j, 120, 120), drawer.draw_text("FL", 700 + 500j, 120)]
    ball = [drawer.draw_arc(1200 + 500j, 50), drawer.draw_text("mg", 1310 + 500j)]
    assert get_part_kinds(read_sketch(*box, *ball)) == ["ball", "block"]


def test_parallel_lines_are_rods(drawer):
    assert (
        get_part_kinds(read_sketch(*(drawer.draw_line(x + 300j, x + 500j) for x in (800, 860, 920))))
        == ["rod"] * 3
    )


def test_region_includes_only_adjacent_text(drawer):
    lines = [drawer.draw_text("kxTL" * 4, complex(900, 700 + 60 * row), 30) for row in range(5)]
    mechanism = read_sketch(
        *lines, drawer.draw_pivot(900 + 200j, UP), drawer.draw_line(900 + 200j, 900 + 650j)
    )
    (region,) = find_regions(mechanism, {mechanism.sources[-1].id})
    region_strokes = set(flatten_strokes(source.strokes for source in region.sources))
    assert region.parts == mechanism.parts
    assert region_strokes & set(lines[0])
    assert not region_strokes & set(flatten_strokes(lines[2:]))


def test_round_letter_remains_text_beside_new_part(drawer):
    word = drawer.draw_text("k", 1028 + 500j) + drawer.draw_arc(990 + 503j, 17)
    mechanism = read_sketch(word, drawer.draw_line(900 + 300j, 900 + 700j))
    assert get_part_kinds(mechanism) == get_part_kinds(settle(mechanism)) == ["rod"]


def test_box_around_existing_text_is_a_note(drawer):
    assert (
        get_part_kinds(
            read_sketch(drawer.draw_text("NLNL", 900 + 300j), drawer.draw_box(900 + 300j, 300, 130))
        )
        == []
    )


def test_small_open_box_is_text_until_ground_is_added(drawer):
    mechanism = read_sketch(drawer.draw_line(800 + 700j, 800 + 640j, 870 + 640j, 870 + 700j))
    assert get_part_kinds(mechanism) == []
    assert get_part_kinds(read_sketch(drawer.draw_ground(600 + 700j, 1100 + 700j), mechanism=mechanism)) == [
        "block",
        "ground",
    ]
