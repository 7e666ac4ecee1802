"""Problems with pendulums and suspended bodies."""

import math

from pytest import approx

from tests.reading.helpers import get_parts
from tests.reading.problems.quantities import (
    GRAVITY_M_S2,
    compute_length_m,
    get_accelerations,
    get_frequencies,
    get_tensions,
)
from tests.reading.symbol_drawer import UP, create_direction


def draw_pendulum(drawer):
    top, direction = 900 + 250j, create_direction(-62)
    return [
        drawer.draw_ground(1100 + 250j, 700 + 250j),
        drawer.draw_dashes(top + 8j, top + 480j),
        drawer.draw_line(top, top + 420 * direction),
        drawer.draw_arc(top + 455 * direction, 35),
        drawer.draw_arc(top, 130, -90, 28),
        drawer.draw_text("θ", top + 185 * create_direction(-77), 40),
        drawer.draw_text("L", top + 250 * direction + 55),
        drawer.draw_text("m", top + 455 * direction + 80),
    ]


def check_pendulum(mechanism, analysis):
    assert sorted(part.kind for part in mechanism.parts) == ["ball", "ground", "rod"]
    (string,), (bob,) = get_parts(mechanism, "rod"), get_parts(mechanism, "ball")
    (ink,) = next(source.strokes for source in mechanism.sources if source.id == string.source)
    assert math.dist(*string.points) == approx(math.dist(ink.xy[0], ink.xy[-1]) + bob.radius, rel=0.04)
    assert get_frequencies(analysis) == approx(
        [(GRAVITY_M_S2 * mechanism.units_per_m / math.dist(*string.points)) ** 0.5]
    )


def draw_double_pendulum(drawer):
    top = 900 + 200j
    first, second = (
        top + 260 * create_direction(-65),
        top + 260 * create_direction(-65) + 262 * create_direction(-40),
    )
    radius = drawer.choose_variant(17, 32)
    return [
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, first - radius * create_direction(-65)),
        drawer.draw_arc(first, radius),
        drawer.draw_line(first + radius * create_direction(-40), second - radius * create_direction(-40)),
        drawer.draw_arc(second, radius),
    ]


def check_double_pendulum(mechanism, analysis):
    frequency_squared = GRAVITY_M_S2 / compute_length_m(mechanism, get_parts(mechanism, "rod")[0])
    assert get_frequencies(analysis) == approx(
        [(frequency_squared * (2 + sign * 2**0.5)) ** 0.5 for sign in (-1, 1)]
    )


def draw_short_pendulum_from_a_plain_line(drawer):
    top, direction = 900 + 300j, create_direction(-60)
    return [
        drawer.draw_line(750 + 300j, 1050 + 300j),
        drawer.draw_line(top, top + 150 * direction),
        drawer.draw_arc(top + 150 * direction, 42),
    ]


def check_short_pendulum_from_a_plain_line(mechanism, analysis):
    assert get_frequencies(analysis) == approx(
        [(GRAVITY_M_S2 / compute_length_m(mechanism, *get_parts(mechanism, "rod"))) ** 0.5]
    )


def draw_mass_midway_on_a_rod(drawer):
    top, direction = 800 + 250j, create_direction(-55)
    return [
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, top + 500 * direction),
        drawer.draw_arc(top + 300 * direction, 32),
    ]


def check_mass_midway_on_a_rod(mechanism, analysis):
    arm_m = (
        math.dist(get_parts(mechanism, "pivot")[0].points[0], get_parts(mechanism, "ball")[0].points[0])
        / mechanism.units_per_m
    )
    assert get_frequencies(analysis) == approx([(GRAVITY_M_S2 / arm_m) ** 0.5])


def draw_ball_on_a_slack_rope(drawer):
    top, end = 700 + 300j, 1100 + 330j
    curve = [top + (end - 30 - top) * k / 30 + 120j * k * (30 - k) / 225 for k in range(31)]
    return [drawer.draw_pivot(top, UP), drawer.draw_curve(curve), drawer.draw_arc(end, 32)]


def check_ball_on_a_slack_rope(mechanism, analysis):
    assert get_tensions(analysis) == [0]
    assert get_accelerations(analysis) == approx([GRAVITY_M_S2])


def draw_hatching_added_later(drawer):
    start, end = 1100 + 200j, 700 + 200j
    return [
        drawer.draw_line(start, end),
        drawer.draw_line(900 + 200j, 1100 + 550j),
        drawer.draw_hatching(start, end),
    ]


def check_hatching_added_later(mechanism, analysis):
    assert get_frequencies(analysis) == approx(
        [(1.5 * GRAVITY_M_S2 / compute_length_m(mechanism, *get_parts(mechanism, "rod"))) ** 0.5]
    )


def draw_bob_pulled_aside(drawer):
    top = 800 + 200j
    string_end = top + 400 * create_direction(-45)
    return [
        drawer.draw_ground(950 + 200j, 650 + 200j),
        drawer.draw_line(top, string_end),
        drawer.draw_arc(string_end + 30 * create_direction(-45), 30),
        drawer.draw_arrow(
            string_end + 30 * create_direction(-45) + 30, string_end + 30 * create_direction(-45) + 200
        ),
    ]


def check_bob_pulled_aside(mechanism, analysis):
    assert get_tensions(analysis) == approx([(GRAVITY_M_S2 + 10) / 2**0.5], rel=0.01)


def draw_swinging_plank(drawer):
    pin = 900 + 250j
    return [
        drawer.draw_pivot(pin, UP),
        drawer.draw_box(pin + 230 * create_direction(-60), 500, 36, create_direction(-60)),
    ]


def check_swinging_plank(mechanism, analysis):
    assert analysis.dof == len(analysis.modes) == 1


def draw_swing_seat(drawer):
    return [
        drawer.draw_ground(1200 + 200j, 600 + 200j),
        drawer.draw_line(700 + 200j, 700 + 550j),
        drawer.draw_line(1100 + 200j, 1100 + 550j),
        drawer.draw_box(900 + 565j, 440, 30),
        drawer.draw_box(800 + 510j, 90, 80),
    ]


def check_swing_seat(mechanism, analysis):
    assert sum(get_tensions(analysis)) == approx(2 * GRAVITY_M_S2)


def draw_two_cables(drawer):
    left, right = 780 + 550j, 1020 + 550j
    return [
        drawer.draw_ground(1500 + 350j, 300 + 350j),
        drawer.draw_line(left, left + 400 * create_direction(150)),
        drawer.draw_line(right + 400 * create_direction(30), right),
        drawer.draw_box(900 + 595j, 240, 90),
        drawer.draw_dashes(right + 30, right + 260),
        drawer.draw_arc(right, 120, 0, 30),
        drawer.draw_text("θ", right + 170 * create_direction(14), 40),
    ]


def check_two_cables(mechanism, analysis):
    assert get_tensions(analysis) == approx([GRAVITY_M_S2, GRAVITY_M_S2])


def draw_knot_of_three_strings(drawer):
    junction = 900 + 500j
    ends = junction + 424 * create_direction(135), junction + 600 * create_direction(30)
    return [
        drawer.draw_ground(1550 + 200j, 450 + 200j),
        *(drawer.draw_line(junction, end) for end in ends),
        drawer.draw_line(junction, junction + 150j),
        drawer.draw_box(junction + 200j, 110, 100),
    ]


def check_knot_of_three_strings(mechanism, analysis):
    forces_n = sorted([*get_tensions(analysis), *analysis.axial_n.values()])
    assert forces_n == approx([GRAVITY_M_S2 * 0.7320508, GRAVITY_M_S2 * 0.8965755, GRAVITY_M_S2])


def draw_rod_drawn_deep_into_its_triangle(drawer):
    pin, direction = 800 + 700j, create_direction(45)
    return [
        drawer.draw_triangle(pin),
        drawer.draw_line(pin - 24 * direction, pin + 380 * direction),
        drawer.draw_arc(pin + 415 * direction, 35),
    ]


def check_rod_drawn_deep_into_its_triangle(mechanism, analysis):
    assert sorted(part.kind for part in mechanism.parts) == ["ball", "pivot", "rod"]
    assert [joint.kind for joint in mechanism.joints] == ["pin", "pin"]
