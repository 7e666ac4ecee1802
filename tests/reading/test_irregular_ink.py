"""Skewed, crowded and oversized ink is read as the part that it stands for."""

from sketch.mechanism.kinds import has_option
from tests.reading.helpers import get_only_part, get_part_kinds, read_sketch
from tests.reading.symbol_drawer import SymbolDrawer


def test_tapered_box_on_supports_is_a_beam():
    drawer = SymbolDrawer(0)
    outline = drawer.draw_line(510 + 490j, 1300 + 360j, 1330 + 680j, 510 + 680j, 510 + 490j)
    mechanism = read_sketch(outline + drawer.draw_triangle(700 + 680j) + drawer.draw_triangle(1100 + 680j))
    assert get_part_kinds(mechanism) == ["beam", "pivot", "pivot"]


def test_box_on_adjacent_triangles_is_no_truss():
    drawer = SymbolDrawer(0)
    strokes = drawer.draw_line(420 + 350j, 1390 + 350j, 1390 + 650j, 420 + 650j, 420 + 350j)
    for apex in 700 + 650j, 1100 + 650j:
        strokes += drawer.draw_line(apex, apex + 190 + 200j, apex - 190 + 200j, apex)
    assert get_part_kinds(read_sketch(strokes)) == ["beam", "pivot", "pivot"]


def test_rectangle_with_two_large_holes_is_a_link():
    drawer = SymbolDrawer(0)
    outline = drawer.draw_line(600 + 345j, 980 + 345j, 980 + 455j, 600 + 455j, 600 + 345j)
    holes = drawer.draw_arc(655 + 400j, 24) + drawer.draw_arc(925 + 400j, 24)
    assert get_part_kinds(read_sketch(outline + holes)) == ["link"]


def test_strings_that_meet_on_a_rim_hang_a_ball():
    drawer = SymbolDrawer(0)
    strokes = drawer.draw_ground(1300 + 200j, 500 + 200j) + drawer.draw_arc(900 + 540j, 40)
    for x in 600, 900, 1200:
        strokes += drawer.draw_line(x + 200j, 900 + 500j)
    assert get_part_kinds(read_sketch(strokes)) == ["ball", "ground", "rod", "rod", "rod"]


def test_empty_wedge_on_the_floor_is_ground():
    drawer = SymbolDrawer(0)
    strokes = drawer.draw_ground(300 + 800j, 1600 + 800j) + drawer.draw_box(500 + 755j, 130, 90)
    strokes += drawer.draw_line(850 + 800j, 1450 + 480j, 1450 + 800j, 850 + 800j)
    assert get_part_kinds(read_sketch(strokes)) == ["block", "ground", "ground"]


def test_stepped_pulley_between_two_blocks_is_massless():
    drawer = SymbolDrawer(0)
    strokes = drawer.draw_ground(1100 + 150j, 700 + 150j) + drawer.draw_line(900 + 150j, 900 + 360j)
    for radius, x in (130, 770), (65, 965):
        strokes += drawer.draw_arc(900 + 360j, radius) + drawer.draw_line(x + 360j, x + 710j)
        strokes += drawer.draw_box(x + 755j, 90, 90)
    assert has_option(get_only_part(read_sketch(strokes), "pulley"), "mass", "light")
