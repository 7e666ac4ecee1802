"""The rest of a figure decides among the readings of a label."""

import math

import pytest

from sketch.physics import EARTH_GRAVITY_M_S2 as G
from tests.reading.binding.labelled_figure import get_settings, get_warnings
from tests.reading.binding.test_values import add_pulled_block


def get_texts(figure):
    return {label.text for label in figure.read_mechanism().labels}


def test_conventional_name_wins_over_a_likelier_letter(figure):
    figure.add_wheel(800 + 500j, 150)
    figure.add_text("l = 2 kg·m²", 1200 + 500j, ("I = 2 kg·m²", 0.2), probability=0.8)
    assert get_texts(figure) == {"I = 2 kg·m²"}


def test_clear_unconventional_name_stands(figure):
    figure.add_wheel(800 + 500j, 150)
    figure.add_text("K = 2 kg·m²", 1200 + 500j, ("I = 2 kg·m²", 0.002), probability=0.998)
    assert get_texts(figure) == {"K = 2 kg·m²"}


def test_fraction_with_a_misread_letter_is_a_coefficient_of_friction(figure):
    add_pulled_block(figure)
    figure.add_text("2 kg", 700 + 640j)
    figure.add_text("n_k = 0.25", 1200 + 750j)
    assert figure.solve_figure()["release"][0]["acceleration_m_s2"] == pytest.approx(15 - G / 4)


def test_question_mark_without_its_dot_asks_for_a_force(figure):
    add_pulled_block(figure, "P = 7")
    figure.add_text("2 kg", 700 + 640j)
    figure.add_text("μ = 0.5", 1200 + 750j)
    assert abs(figure.solve_figure()["unknowns"][0]["value"]) == pytest.approx(G)


def test_number_on_a_dimension_line_has_the_unit_of_the_others(figure):
    figure.add_line(400 + 500j, 1400 + 500j)
    figure.add_support(400 + 500j)
    figure.add_support(1400 + 500j, "roller")
    figure.add_arrow(700 + 350j, 700 + 500j)
    figure.add_text("80 N", 700 + 310j)
    figure.add_dimension(400 + 650j, 700 + 650j, "20 cm")
    figure.add_dimension(700 + 650j, 1400 + 650j, "60")
    solution = figure.solve_figure()
    assert sorted(reaction["fy_n"] for reaction in solution["reactions"]) == pytest.approx([20, 60])
    assert get_warnings(solution) == []


def test_two_definitions_that_look_alike_go_to_different_parts(figure):
    figure.add_ground(300 + 700j, 1500 + 700j)
    figure.add_box(600 + 640j, 160, 120)
    figure.add_text("m", 600 + 640j, ("M", 0.05), probability=0.95)
    figure.add_box(1100 + 640j, 160, 120)
    figure.add_text("m", 1100 + 640j, ("M", 0.4), probability=0.6)
    figure.add_text("m = 1 kg", 900 + 200j, ("M = 1 kg", 0.02), probability=0.98)
    figure.add_text("m = 5 kg", 900 + 270j, ("M = 5 kg", 0.1), probability=0.9)
    assert get_settings(figure.solve_figure(), "mass_kg") == [1, 5]


def test_multiple_of_a_listed_mass_stands_beside_its_bob(figure):
    figure.add_ground(1100 + 200j, 700 + 200j)
    figure.add_line(900 + 200j, 900 + 660j)
    figure.add_circle(900 + 700j, 40)
    figure.add_text("3m", 1000 + 700j)
    figure.add_text("m = 2 kg", 1400 + 300j)
    assert figure.solve_figure()["tensions_n"] == pytest.approx([6 * G])


def test_letter_o_beside_a_mass_with_no_other_body_is_a_ball(figure):
    figure.add_text("O", 500 + 400j)
    figure.add_text("50 g", 500 + 470j)
    figure.add_arrow(560 + 400j, 760 + 400j)
    figure.add_text("30 m/s", 680 + 350j)
    solution = figure.solve_figure()
    assert get_settings(solution, "mass_kg") == [0.05]
    assert solution["release"][0]["speed_m_s"] == pytest.approx(30)


def test_straight_line_across_a_corner_marks_its_angle(figure):
    figure.add_ground(400 + 800j, 1400 + 500j)
    figure.add_mark("dashed_line", [400 + 800j, 900 + 800j])
    figure.add_line(700 + 800j, 687 + 714j)
    figure.add_text("20°", 760 + 760j)
    figure.add_polygon(1000 + 620j, 1115 + 585j, 1092 + 509j, 977 + 543j)
    solution = figure.solve_figure()
    assert solution["symbols"].count("rod") == 0
    assert solution["release"][0]["acceleration_m_s2"] == pytest.approx(G * math.sin(math.radians(20)))


def test_second_value_for_one_quantity_is_marked(figure):
    figure.add_wheel(900 + 350j, 100)
    for x, text in (800, "90 N"), (1000, "50 N"):
        figure.add_line(x + 350j, x + 600j)
        figure.add_arrow(x + 600j, x + 740j)
        figure.add_text(text, x + 780j)
    assert any("Another value is written" in warning for warning in get_warnings(figure.solve_figure()))
