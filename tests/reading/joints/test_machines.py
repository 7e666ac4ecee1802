"""Linkages, wheels, gears and oscillators follow the conventions of textbook figures."""

import math

import pytest
from pytest import approx

from tests.reading.helpers import summarize_joints
from tests.reading.joints.answers import G, assert_contains, get_values


def add_curved_arrow(figure, centre, radius, text):
    figure.add_mark(
        "curved_arrow", [centre, *(centre + radius * arm for arm in (-1j, -(1 + 1j) / 2**0.5, -1))], radius
    )
    figure.add_text(text, centre - (radius + 70) * (1.3 + 0.7j))


def get_spins(figure):
    return get_values(figure.solve_figure(), "release", "spin_rad_s")


def test_driven_chain_without_pin_circles_is_a_linkage(figure):
    figure.add_line(600 + 700j, 600 + 500j, 1200 + 300j, 1200 + 700j)
    figure.add_support(600 + 700j)
    figure.add_support(1200 + 700j)
    add_curved_arrow(figure, 600 + 700j, 90, "4 rad/s")
    assert_contains(get_spins(figure), 2)


def test_pin_drives_a_slotted_bar(figure):
    figure.add_line(600 + 400j, 800 + 400j)
    figure.add_support(600 + 400j)
    figure.add_line(400 + 800j, 720 + 480j)
    axis = (1 - 1j) / math.sqrt(2)
    figure.add_polygon(*(720 + 480j + axis * corner for corner in (-14j, 240 - 14j, 240 + 14j, 14j)))
    figure.add_circle(800 + 400j, 8)
    figure.add_support(400 + 800j)
    add_curved_arrow(figure, 600 + 400j, 80, "8 rad/s")
    assert_contains(get_spins(figure), 2)


def test_massless_slider_crank_balances_a_piston_force(figure):
    figure.add_line(600 + 600j, 600 + 400j, 1200 + 600j)
    figure.add_support(600 + 600j)
    figure.add_box(1200 + 600j, 140, 100)
    figure.add_circle(600 + 400j, 8)
    figure.add_circle(1200 + 600j, 8)
    figure.add_ground(1000 + 650j, 1500 + 650j)
    figure.add_text("0.2 m", 675 + 500j)
    figure.add_arrow(1450 + 600j, 1270 + 600j)
    figure.add_text("500 N", 1450 + 560j)
    add_curved_arrow(figure, 600 + 600j, 80, "M = ?")
    assert_contains(get_values(figure.solve_figure(), "unknowns", "value"), 100)


def test_touching_wheels_are_gears(figure):
    figure.add_wheel(600 + 500j, 100)
    figure.add_wheel(903 + 504j, 200)
    add_curved_arrow(figure, 600 + 500j, 130, "6 rad/s")
    assert_contains(get_spins(figure), 3)


def test_wheel_inside_a_ring_is_an_internal_gear(figure):
    figure.add_wheel(900 + 500j, 300)
    figure.add_wheel(1100 + 500j, 100)
    add_curved_arrow(figure, 1100 + 500j, 60, "6 rad/s")
    assert_contains(get_spins(figure), 2)


def test_pinion_drives_a_rack(figure):
    figure.add_wheel(900 + 500j, 120)
    figure.add_text("r = 0.1 m", 900 + 550j)
    figure.add_box(900 + 640j, 800, 40)
    figure.add_ground(400 + 660j, 1400 + 660j)
    add_curved_arrow(figure, 900 + 500j, 150, "5 rad/s")
    assert_contains(get_values(figure.solve_figure(), "release", "speed_m_s"), 0.5)


def test_plank_rides_on_two_rolling_cylinders(figure):
    figure.add_ground(300 + 800j, 1500 + 800j)
    for centre in 700 + 720j, 1100 + 720j:
        figure.add_circle(centre, 80)
        figure.add_text("2 kg", centre)
    figure.add_box(900 + 610j, 700, 60)
    figure.add_text("6 kg", 900 + 610j)
    figure.add_arrow(1250 + 610j, 1430 + 610j)
    figure.add_text("15 N", 1400 + 570j)
    assert_contains(get_values(figure.solve_figure(), "release", "acceleration_m_s2"), 2)


def test_bar_with_mass_on_two_springs_bounces_and_pitches(figure):
    figure.add_ground(400 + 800j, 1400 + 800j)
    figure.add_line(500 + 500j, 1300 + 500j)
    figure.add_text("2 kg", 900 + 460j)
    for x, label_x in (500, 380), (1300, 1420):
        figure.add_spring(x + 500j, x + 800j)
        figure.add_text("100 N/m", label_x + 650j)
    modes = figure.solve_figure()["modes_rad_s"]
    assert_contains(modes, 10)
    assert_contains(modes, math.sqrt(300))


def test_bent_bar_with_a_bob_and_a_spring_is_one_body(figure):
    figure.add_line(1100 + 300j, 800 + 300j, 800 + 700j)
    figure.add_support(800 + 300j, direction=-1j)
    figure.add_circle(800 + 730j, 30)
    figure.add_text("2 kg", 700 + 730j)
    figure.add_spring(1100 + 300j, 1100 + 600j)
    figure.add_text("400 N/m", 1230 + 450j)
    figure.add_ground(1000 + 600j, 1250 + 600j)
    figure.add_dimension(1100 + 130j, 800 + 130j, "0.3 m")
    figure.add_dimension(550 + 300j, 550 + 730j, "0.5 m")
    assert_contains(figure.solve_figure()["modes_rad_s"], math.sqrt((400 * 0.09 + 2 * G * 0.5) / 0.5))


def test_spring_on_the_rim_of_a_mounted_disc_acts_there(figure):
    figure.add_wheel(700 + 500j, 150)
    figure.add_text("4 kg", 700 + 570j)
    figure.add_spring(700 + 350j, 1200 + 350j)
    figure.add_text("200 N/m", 1000 + 290j)
    figure.add_ground(1200 + 500j, 1200 + 200j)
    assert_contains(figure.solve_figure()["modes_rad_s"], 10)


def test_pulley_hangs_from_a_spring(figure):
    figure.add_ground(1100 + 100j, 600 + 100j)
    figure.add_spring(800 + 100j, 800 + 400j)
    figure.add_text("800 N/m", 930 + 230j)
    figure.add_wheel(800 + 400j, 80)
    figure.add_line(720 + 400j, 720 + 900j)
    figure.add_ground(600 + 900j, 780 + 900j)
    figure.add_line(880 + 400j, 880 + 650j)
    figure.add_box(880 + 700j, 140, 100)
    figure.add_text("2 kg", 880 + 700j)
    assert_contains(figure.solve_figure()["modes_rad_s"], 10)


def test_velocity_arrow_belongs_to_the_nearest_body(figure):
    figure.add_ground(300 + 700j, 1500 + 700j)
    for centre, text in (600 + 650j, "2 kg"), (1100 + 650j, "3 kg"):
        figure.add_box(centre, 160, 100)
        figure.add_text(text, centre)
    figure.add_arrow(1160 + 500j, 1030 + 492j)
    figure.add_text("4 m/s", 1100 + 450j)
    assert get_values(figure.solve_figure(), "release", "speed_m_s") == [0, 4]


def test_block_is_pushed_against_a_rough_wall(figure):
    figure.add_ground(1000 + 800j, 1000 + 200j)
    figure.add_box(920 + 500j, 160, 140)
    figure.add_text("2 kg", 920 + 500j)
    figure.add_arrow(660 + 500j, 840 + 500j)
    figure.add_text("40 N", 640 + 460j)
    figure.add_text("μ = 0.2", 1130 + 700j)
    assert_contains(get_values(figure.solve_figure(), "release", "acceleration_m_s2"), G - 4)


def test_pendulum_hangs_in_a_cart(figure):
    figure.add_ground(300 + 400j, 1500 + 400j)
    figure.add_box(800 + 350j, 220, 100)
    figure.add_text("3 kg", 800 + 325j)
    figure.add_line(800 + 370j, 800 + 770j)
    figure.add_circle(800 + 370j, 8)
    figure.add_circle(800 + 800j, 30)
    figure.add_text("1 kg", 900 + 800j)
    figure.add_text("0.5 m", 880 + 600j)
    assert_contains(figure.solve_figure()["modes_rad_s"], math.sqrt(G / 0.5 * 4 / 3))


def test_plate_on_a_spring_is_not_built_into_the_floor_that_it_reaches(figure):
    figure.add_ground(300 + 700j, 1500 + 700j, 1500 + 450j)
    figure.add_spring(1100 + 640j, 1500 + 640j)
    figure.add_text("400 N/m", 1300 + 570j)
    figure.add_line(1100 + 580j, 1100 + 695j)
    assert summarize_joints(figure.read_mechanism()) == [
        ("pin", "ground", "spring"),
        ("pin", "rod", "spring"),
    ]


def test_nearly_parallel_cranks_form_an_exact_parallelogram(figure):
    figure.add_line(600 + 700j, 700 + 527j, 1306 + 533j, 1200 + 709j)
    figure.add_support(600 + 700j)
    figure.add_support(1200 + 709j)
    add_curved_arrow(figure, 600 + 700j, 90, "2 rad/s")
    assert sorted(map(abs, get_spins(figure))) == approx([0, 2, 2], abs=1e-6)


@pytest.mark.parametrize("position", [800 + 200j, 1400 + 500j])
def test_rope_on_a_rough_peg_follows_the_capstan_equation(position, figure):
    figure.add_circle(800 + 300j, 60)
    figure.add_text("fixed", 670 + 260j)
    figure.add_text("μ = 0.3", position)
    for x, text in (740, "1 kg"), (860, "5 kg"):
        figure.add_line(x + 300j, x + 600j)
        figure.add_box(x + 640j, 80, 80)
        figure.add_text(text, x + 640j)
    ratio = math.exp(0.3 * math.pi)
    accelerations = get_values(figure.solve_figure(), "release", "acceleration_m_s2")
    assert_contains(accelerations, G * (5 - ratio) / (5 + ratio))
