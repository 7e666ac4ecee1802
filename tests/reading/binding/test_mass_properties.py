import pytest

from sketch.physics import EARTH_GRAVITY_M_S2 as G
from tests.reading.binding.labelled_figure import get_warnings


def add_mass_centre(figure, point, *readings):
    figure.add_mark("dot", [point], 3.0)
    figure.add_text(*readings[:1], point + 30 - 35j, *readings[1:], probability=0.7)


def get_angular_acceleration(solution):
    return max(abs(body["alpha_rad_s2"]) for body in solution["release"])


@pytest.mark.parametrize("readings", [["G"], ["6", ("G", 0.2)]], ids=["clear", "ambiguous"])
def test_dot_labelled_g_carries_the_weight_of_a_beam(figure, readings):
    figure.add_box(900 + 500j, 1000, 40)
    figure.add_support(400 + 520j)
    figure.add_support(1400 + 520j, "roller")
    figure.add_text("100 kg", 1100 + 440j)
    add_mass_centre(figure, 700 + 500j, *readings)
    figure.add_dimension(400 + 650j, 700 + 650j, "1 m")
    figure.add_dimension(700 + 650j, 1400 + 650j, "3 m")
    reactions = sorted(reaction["fy_n"] for reaction in figure.solve_figure()["reactions"])
    assert reactions == pytest.approx([25 * G, 75 * G], rel=1e-4)


@pytest.mark.parametrize(
    ("text", "pivot_inertia"),
    [("I_G = 2 kg·m²", 3.25), ("I_A = 2 kg·m²", 2), ("k_G = 0.4 m", 2.05), ("k_A = 0.6 m", 1.8)],
)
def test_subscript_selects_the_axis_of_an_inertia(figure, text, pivot_inertia):
    figure.add_polygon(500 + 300j, 1250 + 280j, 1330 + 400j, 1250 + 520j, 500 + 500j)
    figure.add_support(600 + 400j)
    figure.add_text("A", 560 + 360j)
    add_mass_centre(figure, 1020 + 404j, "G")
    figure.add_dimension(600 + 600j, 1020 + 600j, "0.5 m")
    figure.add_text("m = 5 kg", 1000 + 750j)
    figure.add_text(text, 1000 + 820j)
    solution = figure.solve_figure()
    assert get_angular_acceleration(solution) == pytest.approx(2.5 * G / pivot_inertia, rel=1e-3)
    assert get_warnings(solution) == []


@pytest.mark.parametrize(
    ("words", "inertia_factor"), [(["hoop"], 1), (["sphere"], 2 / 5), (["hollow", "sphere"], 2 / 3)]
)
def test_word_sets_the_mass_distribution(figure, words, inertia_factor):
    figure.add_ground(300 + 700j, 1500 + 700j)
    figure.add_circle(700 + 580j, 120)
    figure.add_text("2 kg", 700 + 520j)
    figure.add_arrow(820 + 580j, 1050 + 580j)
    figure.add_text("10 N", 1120 + 580j)
    for index, word in enumerate(words):
        figure.add_text(word, 600 + 170 * index + 410j)
    (body,) = figure.solve_figure()["release"]
    assert body["acceleration_m_s2"] == pytest.approx(5 / (1 + inertia_factor), rel=1e-3)
