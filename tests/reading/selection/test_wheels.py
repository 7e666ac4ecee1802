"""The conventions for circles, ropes and belts."""

import cmath
import math

import pytest
from pytest import approx

from sketch.mechanism.rope_path import compute_span


def test_concentric_circles_are_one_wheel_with_a_rope_wound_on_each_radius(builder):
    builder.add_wheel(800 + 300j, 140, 70, inertia=2)
    builder.add_line(660 + 300j, 660 + 600j)
    builder.add_line(870 + 300j, 870 + 650j)
    builder.add_box(660 + 650j, 100, 100, mass=1)
    builder.add_box(870 + 700j, 100, 100, mass=3)
    (wheel,) = builder.select_parts("pulley")
    ropes = builder.select_parts("rope")
    assert (wheel.radius, wheel.inner_radii) == (140, [70])
    assert sorted(rope.get_wrap_radius(0) for rope in ropes) == [70, 140]
    assert [len(rope.wound_end_indices) for rope in ropes] == [1, 1]


@pytest.mark.parametrize(("sign", "run"), [(1, "open"), (-1, "crossed")])
def test_lines_tangent_to_two_wheels_are_a_belt(sign, run, builder):
    first, second = (500 + 500j, 70), (1100 + 450j, sign * 130)
    builder.add_wheel(first[0], 70)
    builder.add_wheel(second[0], 130)
    builder.add_line(*compute_span(first, second))
    builder.add_line(*compute_span(second, first))
    (belt,) = builder.select_parts("belt")
    assert builder.count_kinds() == {"pulley": 2, "belt": 1}
    assert (belt.assumed["run"], len(belt.points)) == (run, 2)


def test_belt_under_a_box_is_not_ground(builder):
    for x in 400, 1300:
        builder.add_wheel(x + 600j, 60)
    for y in 540j, 660j:
        builder.add_line(400 + y, 1300 + y)
    builder.add_box(700 + 490j, 150, 100, mass=4)
    assert builder.count_kinds() == {"pulley": 2, "belt": 1, "block": 1}


def test_touching_wheels_on_axle_dots_have_fixed_axles(builder):
    builder.add_wheel(600 + 500j, 80)
    builder.add_wheel(830 + 500j, 150)
    assert [wheel.assumed["axle"] for wheel in builder.select_parts("pulley")] == ["fixed", "fixed"]


def test_wheel_with_a_dot_on_a_floor_is_a_ball(builder):
    builder.add_ground(300 + 700j, 1300 + 700j)
    assert builder.get_kinds(builder.add_wheel(800 + 600j, 100, mass=2)) == ["ball"]


def test_arrow_from_a_rim_is_a_wound_rope_only_with_a_force(builder):
    builder.add_wheel(800 + 300j, 100, inertia=1)
    arrow = builder.add_arrow(900 + 300j, 900 + 700j)
    assert builder.get_kinds(arrow) == ["force"]
    builder.marks.remove(arrow)
    assert sorted(builder.get_kinds(builder.add_arrow(*arrow.points, force=20))) == ["force", "rope"]


def test_spring_drawn_up_to_a_rim_continues_the_rope(builder):
    builder.add_wheel(800 + 300j, 60)
    builder.add_line(860 + 300j, 860 + 600j)
    builder.add_box(860 + 650j, 100, 100, mass=2)
    builder.add_spring(740 + 300j, 740 + 800j)
    builder.add_ground(640 + 800j, 800 + 800j)
    (rope,), (spring,) = builder.select_parts("rope"), builder.select_parts("spring")
    assert not rope.wound_end_indices
    assert spring.points[0] in rope.endpoints


@pytest.mark.parametrize("labels", [{"name": "fixed"}, {"friction": 0.3}])
def test_labelled_circle_under_a_rope_is_a_peg(labels, builder):
    circle = builder.add_circle(800 + 300j, 60, **labels)
    for x in 740, 860:
        builder.add_line(x + 300j, x + 600j)
        builder.add_box(x + 640j, 80, 80, mass=1)
    assert builder.get_kinds(circle) == ["peg"]


def test_hatched_circle_is_a_peg_under_a_rope_and_otherwise_ground(builder):
    rim = [800 + 300j + cmath.rect(70, k * math.tau / 32) for k in range(32)]
    circle = builder.add_ground(*rim, rim[0])
    assert builder.get_kinds(circle) == ["ground"]
    for x in 730, 870:
        builder.add_line(x + 300j, x + 600j)
        builder.add_box(x + 640j, 80, 80, mass=1)
    assert builder.count_kinds() == {"peg": 1, "rope": 1, "block": 2}


def test_small_circle_within_the_swing_of_a_pendulum_is_a_peg(builder):
    builder.add_support(900 + 200j, direction=-1j)
    builder.add_line(900 + 200j, 500 + 300j)
    builder.add_circle(475 + 306j, 26)
    assert builder.get_kinds(builder.add_circle(900 + 480j, 9)) == ["peg"]


def test_curve_over_a_wheel_is_one_rope(builder):
    rim = [800 + 300j + cmath.rect(62, math.pi * (1 + k / 12)) for k in range(13)]
    builder.add_wheel(800 + 300j, 60)
    builder.add_mark("curve", [738 + 600j, 738 + 450j, *rim, 862 + 450j, 862 + 650j])
    builder.add_box(738 + 640j, 80, 80)
    builder.add_box(862 + 690j, 80, 80)
    (rope,) = builder.select_parts("rope")
    assert sorted(end.imag for end in rope.endpoints) == approx([600, 650])
    assert len(rope.wheels) == 1


def test_link_pinned_near_a_rim_is_not_a_rope(builder):
    builder.add_circle(1200 + 500j, 200)
    builder.add_support(1200 + 500j)
    builder.add_circle(1200 + 320j, 9)
    assert builder.get_kinds(builder.add_line(700 + 320j, 1191 + 320j)) == ["rod"]


def test_circles_under_any_outline_with_a_mass_are_its_wheels(builder):
    builder.add_ground(300 + 700j, 1500 + 700j)
    builder.add_polygon(600 + 650j, 600 + 580j, 680 + 510j, 850 + 510j, 950 + 650j, mass=900)
    for x in 670, 880:
        builder.add_circle(x + 675j, 25)
    assert builder.count_kinds() == {"ground": 1, "plate": 1, "ball": 2}
    assert all(wheel.is_cart_wheel for wheel in builder.select_parts("ball"))


def test_circle_between_a_bar_and_the_ground_is_a_roller(builder):
    builder.add_line(400 + 500j, 1200 + 500j)
    builder.add_support(400 + 500j)
    builder.add_ground(1100 + 560j, 1300 + 560j)
    assert builder.get_kinds(builder.add_circle(1200 + 530j, 30)) == ["roller"]


def test_small_circle_with_a_mass_is_no_pin(builder):
    builder.add_support(400 + 500j)
    builder.add_line(400 + 500j, 1200 + 500j)
    assert builder.get_kinds(builder.add_circle(800 + 500j, 14, mass=2)) == ["ball"]


def test_driven_wheel_on_a_slender_box_is_a_pinion_on_a_rack(builder):
    builder.add_ground(400 + 700j, 1500 + 700j)
    builder.add_box(900 + 670j, 700, 60, mass=5)
    builder.add_wheel(900 + 520j, 120)
    assert builder.count_kinds() == {"ground": 1, "block": 1, "ball": 1}
    builder.add_mark("curved_arrow", [900 + 520j, 740 + 520j, 900 + 360j, 1060 + 520j], 160, torque=4)
    assert builder.count_kinds() == {"ground": 1, "beam": 1, "pulley": 1, "torque": 1}


def test_lines_that_meet_under_a_wheel_are_a_groove(builder):
    builder.add_line(550 + 350j, 900 + 700j, 1250 + 350j)
    builder.add_wheel(900 + 530j, 120, mass=5)
    assert builder.count_kinds() == {"ground": 1, "ball": 1}


@pytest.mark.parametrize(("box_centre", "is_hollow"), [(900 + 778j, True), (900 + 180j, False)])
def test_large_circle_that_carries_a_box_is_a_track(box_centre, is_hollow, builder):
    builder.add_circle(900 + 500j, 300)
    builder.add_box(box_centre, 60, 40, mass=2)
    (track,) = builder.select_parts("ground")
    assert (track.points[1].imag < track.points[0].imag) == is_hollow


def test_rope_of_a_differential_pulley_runs_on_two_radii_of_one_wheel(builder):
    builder.add_wheel(900 + 300j, 120, 80)
    builder.add_wheel(880 + 650j, 100)
    builder.add_line(780 + 300j, 780 + 650j)
    builder.add_line(980 + 650j, 980 + 300j)
    (rope,) = builder.select_parts("rope")
    assert sorted(map(rope.get_wrap_radius, range(3))) == [80, 100, 120]
    assert len(rope.wound_end_indices) == 2


def test_small_bob_between_two_tangent_lines_is_selected_once(builder):
    builder.add_line(800 + 200j, 800 + 483j)
    builder.add_circle(800 + 500j, 17)
    builder.add_line(800 + 517j, 800 + 780j)
    builder.add_circle(800 + 800j, 20)
    builder.add_line(783 + 500j, 700 + 250j)
    builder.add_line(817 + 500j, 900 + 250j)
    assert builder.count_kinds()["ball"] == 2
