"""The conventions for lines, triangles and outlines, and the properties of the selection."""

import random

import pytest
from pytest import approx

from sketch.reading.candidates import PartCandidate
from sketch.reading.marks import Mark
from sketch.reading.selection import rank_selections, select_parts


def add_wedge_and_ball(builder, **labels):
    builder.add_ground(200 + 800j, 1600 + 800j)
    builder.add_circle(876 + 568j, 40, mass=1)
    return builder.add_polygon(500 + 800j, 1300 + 400j, 1300 + 800j, **labels)


def test_wedge_is_ground_unless_it_has_a_mass_or_a_force(builder):
    wedge = add_wedge_and_ball(builder)
    assert builder.get_kinds(wedge) == ["ground"]
    builder.add_arrow(1500 + 650j, 1300 + 650j, force=30)
    assert builder.get_kinds(wedge) == ["plate"]
    builder.marks.clear()
    assert builder.get_kinds(add_wedge_and_ball(builder, mass=5)) == ["plate"]


def test_pushed_wedge_has_ground_as_its_runner_up(builder):
    wedge = add_wedge_and_ball(builder)
    assert len(list(rank_selections(builder.build_figure()))) == 1
    builder.add_arrow(1500 + 650j, 1300 + 650j, force=30)
    _, runner_up = rank_selections(builder.build_figure())
    assert runner_up.disputed_marks == (wedge,)
    assert [part.kind for part in runner_up.candidates if wedge in part.marks] == ["ground"]


@pytest.mark.parametrize(("labels", "kind"), [({}, "ground"), ({"mass": 8}, "block")])
def test_box_under_a_block_is_a_table_unless_it_has_a_mass(labels, kind, builder):
    builder.add_ground(200 + 800j, 1600 + 800j)
    builder.add_box(800 + 550j, 120, 100, mass=2)
    assert builder.get_kinds(builder.add_box(800 + 700j, 600, 200, **labels)) == [kind]


def test_plain_lines_beside_a_box_are_guides(builder):
    builder.add_line(700 + 200j, 700 + 700j)
    builder.add_line(820 + 200j, 820 + 700j)
    builder.add_box(760 + 450j, 114, 140, mass=2)
    assert builder.count_kinds() == {"ground": 2, "block": 1}


def test_two_lines_from_a_floor_to_a_bar_are_a_pivot(builder):
    builder.add_ground(600 + 700j, 1200 + 700j)
    builder.add_line(830 + 700j, 900 + 560j, 970 + 700j)
    builder.add_line(400 + 560j, 1400 + 560j)
    (pivot,) = builder.select_parts("pivot")
    assert pivot.points == approx([900 + 560j, 900 + 700j])


def test_tall_triangle_with_its_tip_on_a_wheel_is_a_pivot(builder):
    builder.add_circle(900 + 300j, 120, inertia=1)
    assert builder.get_kinds(builder.add_polygon(900 + 300j, 820 + 700j, 980 + 700j)) == ["pivot"]


def test_pin_circle_is_a_hinge_unless_a_support_is_there(builder):
    beam = builder.add_line(300 + 500j, 1500 + 500j)
    builder.add_support(300 + 500j)
    builder.add_mark("dot", [600 + 500j], 3.0)
    builder.add_circle(900 + 500j, 9)
    assert builder.get_kinds(beam) == ["rod", "rod"]
    builder.add_support(900 + 500j, "roller")
    assert builder.get_kinds(beam) == ["rod"]


def test_lines_that_stop_at_a_supported_pin_are_one_bar(builder):
    builder.add_line(300 + 500j, 891 + 500j)
    builder.add_line(909 + 500j, 1500 + 500j)
    builder.add_circle(900 + 500j, 9)
    builder.add_support(900 + 500j)
    (bar,) = builder.select_parts("rod")
    assert bar.length == approx(1200)


def test_narrow_box_that_continues_a_bar_is_its_slot(builder):
    builder.add_support(400 + 500j)
    builder.add_line(400 + 500j, 900 + 500j)
    builder.add_box(1050 + 500j, 300, 34)
    builder.add_circle(1050 + 500j, 9)
    builder.add_line(1050 + 500j, 950 + 750j)
    builder.add_support(950 + 750j)
    (bar,) = [rod for rod in builder.select_parts("rod") if rod.slots]
    assert bar.points == approx([400 + 500j, 1200 + 500j])
    assert builder.count_kinds() == {"rod": 2, "pivot": 2, "pin": 1}


def test_outline_with_a_web_is_a_truss_unless_it_has_a_mass(builder):
    builder.add_line(600 + 600j, 1000 + 300j)
    builder.add_support(600 + 600j)
    outline = builder.add_box(800 + 450j, 400, 300)
    assert [part.is_truss_member for part in builder.select_parts("rod")] == [True] * 5
    builder.marks.remove(outline)
    assert builder.get_kinds(builder.add_box(800 + 450j, 400, 300, mass=4)) == ["block"]


def test_trapezoid_on_a_string_is_a_plate(builder):
    builder.add_ground(1000 + 200j, 600 + 200j)
    builder.add_line(800 + 200j, 800 + 500j)
    outline = builder.add_polygon(750 + 500j, 850 + 500j, 885 + 600j, 715 + 600j, mass=4)
    assert builder.get_kinds(outline) == ["plate"]


def test_curve_between_pins_is_an_arch_of_bars(builder):
    points = [400 + 50 * k + 700j - 4j * k * (16 - k) for k in range(17)]
    for pin in points[0], points[-1]:
        builder.add_support(pin)
    kinds = builder.get_kinds(builder.add_mark("curve", points))
    assert set(kinds) == {"rod"} and len(kinds) > 2


def test_unit_of_a_label_makes_an_arrow_a_velocity_or_a_motor(builder):
    builder.add_arrow(300 + 300j, 500 + 300j, speed=3)
    builder.add_mark("curved_arrow", [900 + 500j, 1000 + 500j, 900 + 400j, 800 + 500j], 100, angular_speed=4)
    assert [part.assumed for part in builder.select_parts()] == [
        {"acts_as": "velocity"},
        {"sense": "anticlockwise", "acts_as": "motor"},
    ]


def test_locked_candidate_is_context_and_is_not_returned(builder):
    wheel = PartCandidate("pulley", [800 + 300j], 60, is_locked=True)
    for x in 740, 860:
        builder.add_line(x + 300j, x + 600j)
    (rope,) = select_parts(builder.build_figure(), [wheel])
    assert [rope_wheel for rope_wheel, _ in rope.wheels] == [wheel]
    assert (wheel.kind, wheel.points, wheel.assumed) == ("pulley", [800 + 300j], {})


@pytest.mark.parametrize("seed", range(3))
def test_selection_is_independent_of_mark_order(seed, builder):
    builder.add_line(400 + 500j, 1100 + 500j, 1100 + 900j)
    builder.add_box(700 + 450j, 120, 100, mass=2)
    builder.add_wheel(1165 + 485j, 35)
    builder.add_line(1100 + 500j, 1165 + 485j)
    builder.add_line(760 + 450j, 1165 + 450j)
    builder.add_line(1200 + 485j, 1200 + 720j)
    builder.add_box(1200 + 770j, 100, 100, mass=1)
    expected = [(part.kind, part.points) for part in builder.select_parts()]
    random.Random(seed).shuffle(builder.marks)
    assert [(part.kind, part.points) for part in builder.select_parts()] == expected
    assert builder.count_kinds() == {"ground": 1, "block": 2, "pulley": 1, "rod": 1, "rope": 1}


@pytest.mark.parametrize("is_box", [False, True], ids=["two lines", "narrow box"])
def test_plain_slot_around_a_pin_is_two_fixed_walls(is_box, builder):
    builder.add_support(500 + 700j)
    builder.add_line(500 + 700j, 650 + 450j, 1200 + 600j)
    builder.add_circle(1200 + 600j, 11)
    if is_box:
        builder.add_box(1220 + 600j, 450, 32)
    else:
        builder.add_line(1000 + 584j, 1450 + 584j)
        builder.add_line(1000 + 616j, 1450 + 616j)
    upper, lower = sorted(builder.select_parts("ground"), key=lambda wall: wall.centre.imag)
    assert upper.direction_vector.real < 0 < lower.direction_vector.real
    assert builder.count_kinds() == {"ground": 2, "rod": 2, "pivot": 1, "pin": 1}


def test_two_lines_with_a_mass_under_a_body_are_a_movable_wedge(builder):
    builder.add_ground(200 + 800j, 1600 + 800j)
    builder.add_line(500 + 800j, 1300 + 400j)
    builder.add_line(1300 + 400j, 1300 + 800j, mass=10)
    builder.add_circle(876 + 568j, 40, mass=1)
    assert builder.count_kinds() == {"ground": 1, "plate": 1, "ball": 1}


def test_plain_line_above_a_knot_is_a_ceiling(builder):
    ceiling = builder.add_line(600 + 200j, 1300 + 200j)
    builder.add_line(700 + 200j, 950 + 500j, 1200 + 200j)
    builder.add_line(950 + 500j, 950 + 650j)
    builder.add_box(950 + 710j, 190, 120, mass=5)
    assert builder.get_kinds(ceiling) == ["ground"]


def test_massless_boxes_under_a_plank_are_fixed(builder):
    builder.add_ground(300 + 800j, 1600 + 800j)
    for x in 600, 1300:
        builder.add_box(x + 725j, 80, 150)
    builder.add_box(950 + 635j, 1000, 30, mass=20)
    assert builder.count_kinds() == {"ground": 3, "beam": 1}


@pytest.mark.parametrize(("spring_end", "kind"), [(900 + 450j, "spring"), (900 + 380j, "force")])
def test_rival_connector_wins_only_with_a_part_at_both_ends(spring_end, kind, builder):
    builder.add_ground(1050 + 200j, 750 + 200j)
    builder.add_box(900 + 500j, 120, 100)
    spring = builder.add_spring(900 + 200j, spring_end)
    builder.marks[-1] = arrow = Mark("arrow", (900 + 200j, 900 + 400j), rivals=((spring,),))
    assert builder.get_kinds(arrow) == [kind]


def test_slope_triangle_without_numbers_is_no_part(builder):
    builder.add_ground(500 + 100j, 500 + 400j)
    builder.add_line(500 + 200j, 900 + 500j)
    builder.add_line(620 + 290j, 620 + 380j, 740 + 380j)
    assert builder.count_kinds() == {"ground": 1, "rod": 1}


def test_plain_wall_at_the_end_of_a_hatched_floor_is_ground(builder):
    builder.add_ground(200 + 650j, 1500 + 650j)
    builder.add_line(1500 + 650j, 1500 + 400j)
    builder.add_line(1500 + 450j, 1520 + 465j)
    builder.add_spring(1500 + 580j, 1100 + 580j)
    assert builder.count_kinds() == {"ground": 2, "spring": 1}


def test_lines_through_sliders_that_meet_are_brackets(builder):
    builder.add_line(500 + 200j, 500 + 800j, 1400 + 800j)
    builder.add_box(500 + 350j, 50, 90)
    builder.add_box(1100 + 800j, 90, 50)
    assert [rod.assumed for rod in builder.select_parts("rod")] == [{"acts_as": "bracket"}] * 2


def test_plain_riser_between_two_floors_is_ground(builder):
    builder.add_ground(400 + 800j, 1000 + 800j)
    builder.add_ground(1000 + 700j, 1400 + 700j)
    riser = builder.add_line(1000 + 700j, 1000 + 800j)
    (ground,) = [part for part in builder.select_parts("ground") if riser in part.marks]
    assert ground.points == [1000 + 800j, 1000 + 700j]


@pytest.mark.parametrize(("labels", "kinds"), [({}, ["ball"]), ({"mass": 2}, [])])
def test_lone_small_circle_is_a_letter_only_in_a_figure_with_values(labels, kinds, builder):
    builder.add_box(600 + 500j, 200, 120, **labels)
    assert builder.get_kinds(builder.add_circle(900 + 300j, 13)) == kinds
