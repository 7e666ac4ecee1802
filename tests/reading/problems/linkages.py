"""Problems with cranks, four-bar linkages and sliders."""

import math
from itertools import pairwise

from pytest import approx

from tests.reading.helpers import get_parts
from tests.reading.problems.quantities import (
    GRAVITY_M_S2,
    compute_length_m,
    get_accelerations,
    get_frequencies,
)
from tests.reading.symbol_drawer import create_direction


def draw_slider_crank(drawer):
    pivot, slider = 600 + 600j, 1150 + 604j
    pin = pivot + 170 * create_direction(55)
    return [
        drawer.draw_pivot(pivot),
        drawer.draw_line(pivot, pin),
        drawer.draw_arc(pin, 11),
        drawer.draw_line(pin, slider),
        drawer.draw_box(slider, 140, 100),
        drawer.draw_arc(slider, 11),
        drawer.draw_ground(880 + 654j, 1450 + 654j),
        drawer.draw_curved_arrow(pivot, 85, 170, -95),
    ]


def check_slider_crank(mechanism, analysis):
    assert analysis.dof == 1
    (pivot,), (torque,) = get_parts(mechanism, "pivot"), get_parts(mechanism, "torque")
    crank, coupler = sorted(get_parts(mechanism, "rod"), key=lambda rod: math.dist(*rod.points))
    wrist_pin = max(coupler.points, key=lambda end: math.dist(end, pivot.points[0]))
    # An in-line slider-crank: the stroke is twice the crank's length.
    assert wrist_pin[1] == approx(pivot.points[0][1])
    assert [set(joint.parts) for joint in mechanism.get_joints(torque.id)] == [{torque.id, crank.id}]


def draw_four_bar_in_one_stroke(drawer):
    joints = 600 + 750j, 680 + 570j, 1100 + 420j, 1200 + 750j
    return [
        drawer.draw_line(*joints),
        drawer.draw_triangle(joints[0]),
        drawer.draw_triangle(joints[3]),
        drawer.draw_ground(450 + 820j, 1350 + 820j),
    ]


def check_four_bar_in_one_stroke(mechanism, analysis):
    assert analysis.dof == 1
    assert [rod.assumed for rod in get_parts(mechanism, "rod")] == [{}] * 3


def draw_parallelogram(drawer):
    joints = 700 + 250j, 790 + 500j, 1090 + 503j, 1003 + 250j
    return [
        drawer.draw_ground(1150 + 250j, 550 + 250j),
        *(drawer.draw_line(*segment) for segment in pairwise(joints)),
    ]


def check_parallelogram(mechanism, analysis):
    assert analysis.dof == len(analysis.modes) == 1


def draw_bead_on_a_rod(drawer):
    return [
        drawer.draw_line(500 + 500j, 1300 + 500j),
        drawer.draw_box(850 + 500j, 120, 70),
        drawer.draw_arrow(850 + 465j, 850 + 465j + 170 * create_direction(60)),
    ]


def check_bead_on_a_rod(mechanism, analysis):
    assert get_accelerations(analysis) == approx([5])


def draw_pendulum_on_a_slider(drawer):
    centre, direction = 900 + 350j, create_direction(-65)
    return [
        drawer.draw_line(550 + 350j, 1250 + 350j),
        drawer.draw_box(centre, 140, 70),
        drawer.draw_line(centre + 35j, centre + 35j + 350 * direction),
        drawer.draw_arc(centre + 35j + 385 * direction, 35),
    ]


def check_pendulum_on_a_slider(mechanism, analysis):
    (string,) = [rod for rod in get_parts(mechanism, "rod") if rod.assumed["acts_as"] != "bracket"]
    assert max(get_frequencies(analysis)) == approx(
        (2 * GRAVITY_M_S2 / compute_length_m(mechanism, string)) ** 0.5
    )
