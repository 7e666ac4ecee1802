"""Problems with bodies and bars on springs."""

from pytest import approx

from tests.reading.helpers import get_parts
from tests.reading.problems.quantities import get_accelerations, get_frequencies
from tests.reading.symbol_drawer import create_direction


def draw_level_spring(drawer):
    return [
        *drawer.draw_hatched_corner(500 + 400j, 500 + 700j, 1300 + 700j),
        drawer.draw_spring(500 + 640j, 850 + 640j),
        drawer.draw_box(920 + 640j, 140, 120),
        drawer.draw_arrow(920 + 530j, 1060 + 530j),
        drawer.draw_text("x", 1100 + 525j),
        drawer.draw_text("k", 670 + 570j),
        drawer.draw_text("m", 920 + 635j),
    ]


def check_level_spring(mechanism, analysis):
    assert get_frequencies(analysis) == approx([50**0.5])
    assert max(get_accelerations(analysis)) == approx(0, abs=1e-6)


def draw_springs_in_series(drawer):
    return [
        drawer.draw_ground(1050 + 150j, 750 + 150j),
        drawer.draw_spring(900 + 150j, 900 + 400j),
        drawer.draw_spring(900 + 400j, 900 + 650j),
        drawer.draw_box(900 + 705j, 130, 110),
        drawer.draw_text("k", 970 + 270j),
        drawer.draw_text("k", 970 + 520j),
    ]


def check_springs_in_series(mechanism, analysis):
    assert get_frequencies(analysis) == approx([5])


def draw_springs_on_a_crossbar(drawer):
    load = drawer.choose_variant(
        lambda: [drawer.draw_line(900 + 450j, 900 + 550j), drawer.draw_box(900 + 605j, 130, 110)],
        lambda: [drawer.draw_box(900 + 507j, 110, 110)],
    )()
    return [
        drawer.draw_ground(1120 + 150j, 680 + 150j),
        drawer.draw_spring(790 + 150j, 790 + 450j),
        drawer.draw_spring(1010 + 150j, 1010 + 450j),
        drawer.choose_variant(
            lambda: drawer.draw_line(790 + 450j, 1010 + 450j),
            lambda: drawer.draw_line(745 + 450j, 1055 + 450j),
        )(),
        *load,
    ]


def check_springs_on_a_crossbar(mechanism, analysis):
    assert get_frequencies(analysis) == approx([10])


def draw_two_masses_and_springs(drawer):
    return [
        drawer.draw_ground(300 + 450j, 300 + 700j, 1500 + 700j),
        drawer.draw_spring(300 + 645j, 600 + 645j),
        drawer.draw_box(660 + 645j, 120, 110),
        drawer.draw_spring(720 + 645j, 1020 + 645j),
        drawer.draw_box(1080 + 645j, 120, 110),
    ]


def check_two_masses_and_springs(mechanism, analysis):
    assert get_frequencies(analysis) == approx([50**0.5 * 0.618034, 50**0.5 * 1.618034])


def draw_box_on_a_standing_spring(drawer):
    return [
        drawer.choose_variant(drawer.draw_ground, drawer.draw_line)(700 + 800j, 1100 + 800j),
        drawer.draw_spring(900 + 800j, 900 + 550j),
        drawer.draw_box(900 + 500j, 130, 100),
    ]


def check_box_on_a_standing_spring(mechanism, analysis):
    assert get_frequencies(analysis) == approx([50**0.5])


def draw_ball_on_a_slanted_spring(drawer):
    top, direction = 900 + 200j, create_direction(-60)
    return [
        drawer.draw_ground(1050 + 200j, 750 + 200j),
        drawer.draw_spring(top, top + 300 * direction),
        drawer.draw_arc(top + 340 * direction, 40),
    ]


def check_ball_on_a_slanted_spring(mechanism, analysis):
    assert analysis.dof == len(analysis.modes) == 2


def draw_bar_on_a_pivot_and_a_spring(drawer):
    return [
        drawer.draw_pivot(500 + 600j),
        drawer.draw_line(500 + 600j, 1100 + 600j),
        drawer.draw_spring(1100 + 600j, 1100 + 300j),
        drawer.draw_ground(1250 + 300j, 950 + 300j),
    ]


def check_bar_on_a_pivot_and_a_spring(mechanism, analysis):
    assert get_frequencies(analysis) == approx([150**0.5], rel=0.01)


def draw_box_on_a_sprung_plate(drawer):
    floor = drawer.choose_variant(drawer.draw_ground, drawer.draw_line)(700 + 800j, 1200 + 800j)
    return [
        floor,
        drawer.draw_spring(950 + 800j, 950 + 560j),
        drawer.draw_line(850 + 560j, 1050 + 560j),
        drawer.draw_box(950 + 300j, 110, 100),
    ]


def check_box_on_a_sprung_plate(mechanism, analysis):
    assert get_parts(mechanism, "rod")[0].assumed == {"motion": "guided", "mass": "light"}


def draw_disc_on_a_spring(drawer):
    axle = 900 + 620j
    return [
        drawer.draw_ground(400 + 450j, 400 + 700j, 1400 + 700j),
        drawer.draw_arc(axle, 80) + drawer.draw_dot(axle),
        drawer.draw_spring(400 + 620j, axle),
    ]


def check_disc_on_a_spring(mechanism, analysis):
    assert get_frequencies(analysis) == approx([(50 / 1.5) ** 0.5])
