import math

import pytest

from sketch.mechanism.analysis import analyse
from sketch.mechanism.figure_report import list_answers
from tests.reading.binding.labelled_figure import get_settings, get_warnings


def add_pulled_block(figure, force="30 N"):
    figure.add_ground(300 + 700j, 1400 + 700j)
    figure.add_box(700 + 640j, 200, 120)
    figure.add_arrow(800 + 640j, 1000 + 640j)
    figure.add_text(force, 930 + 595j)


def add_tied_blocks(figure):
    figure.add_ground(200 + 700j, 1500 + 700j)
    figure.add_box(500 + 640j, 200, 120)
    figure.add_box(950 + 640j, 200, 120)
    figure.add_line(600 + 640j, 850 + 640j)
    figure.add_arrow(1050 + 640j, 1250 + 640j)
    figure.add_text("18 N", 1180 + 595j)


@pytest.mark.parametrize(
    ("text", "centre"),
    [("5 kg", 700 + 640j), ("5000 g", 700 + 545j), ("m = 5 kg", 1500 + 200j), ("W = 49.05 N", 700 + 640j)],
)
def test_mass_is_bound_inside_beside_or_from_a_list(figure, text, centre):
    add_pulled_block(figure)
    figure.add_text(text, centre)
    solution = figure.solve_figure()
    assert solution["release"][0]["acceleration_m_s2"] == pytest.approx(6)
    assert get_warnings(solution) == []


def test_leader_overrides_the_nearer_body(figure):
    add_tied_blocks(figure)
    figure.add_text("2 kg", 950 + 640j)
    figure.add_text("7 kg", 930 + 440j)
    figure.add_arrow(870 + 450j, 540 + 600j)
    solution = figure.solve_figure()
    assert solution["tensions_n"] == pytest.approx([14])
    assert solution["symbols"].count("force") == 1


def test_listed_name_and_its_multiple_set_two_bodies(figure):
    add_tied_blocks(figure)
    figure.add_text("2M", 500 + 640j)
    figure.add_text("M", 950 + 640j)
    figure.add_text("M = 3 kg", 1500 + 200j)
    assert figure.solve_figure()["tensions_n"] == pytest.approx([12])


@pytest.mark.parametrize("listed_values", [[], ["m = 3 kg"]])
def test_multiple_of_m_is_a_mass_and_not_a_length(figure, listed_values):
    add_tied_blocks(figure)
    figure.add_text("2 m", 500 + 640j)
    figure.add_text("m", 950 + 640j)
    for text in listed_values:
        figure.add_text(text, 1500 + 200j)
    assert figure.solve_figure()["tensions_n"] == pytest.approx([12])


def test_subscript_refers_to_a_lettered_part(figure):
    add_tied_blocks(figure)
    figure.add_text("B", 500 + 640j)
    figure.add_text("A", 950 + 640j)
    figure.add_text("m_A = 5 kg", 300 + 200j)
    figure.add_text("m_B = 1 kg", 1500 + 200j)
    assert figure.solve_figure()["tensions_n"] == pytest.approx([3])


def test_each_coefficient_goes_to_the_contact_that_it_stands_by(figure):
    add_tied_blocks(figure)
    for x, coefficient in (500, "μ = 0.1"), (950, "μ = 0.4"):
        figure.add_text("1 kg", x + 640j)
        figure.add_text(coefficient, x + 765j)
    contacts = sorted(figure.solve_figure()["contacts"], key=lambda contact: contact["x_m"])
    assert [abs(contact["friction_n"]) for contact in contacts] == pytest.approx([0.981, 3.924])


def test_unit_that_fits_the_figure_beats_a_likelier_transcription(figure):
    add_pulled_block(figure)
    figure.add_text("5 N/m", 700 + 640j, ("5 kg", 0.4), probability=0.6)
    assert get_settings(figure.solve_figure(), "mass_kg") == [5]


def test_question_is_answered(figure):
    add_pulled_block(figure)
    figure.add_text("4 kg", 700 + 640j)
    figure.add_text("a = ?", 1400 + 300j)
    assert figure.solve_figure()["answers"] == [
        {"text": "a = ?", "value": pytest.approx(7.5), "unit": "m/s²"}
    ]


def test_us_units_select_the_us_unit_system(figure):
    add_pulled_block(figure, "10 lb")
    figure.add_text("20 lb", 700 + 640j)
    assert figure.read_mechanism().unit_system == "us"
    assert figure.solve_figure()["release"][0]["acceleration_m_s2"] == pytest.approx(9.81 / 2)


def test_coefficient_by_a_floor_does_not_apply_to_its_wall(figure):
    figure.add_ground(600 + 150j, 600 + 800j, 1400 + 800j)
    figure.add_line(600 + 280j, 900 + 800j)
    figure.add_text("10 kg", 840 + 520j)
    figure.add_text("μ = 0.6", 1000 + 865j)
    assert sorted(get_settings(figure.solve_figure(), "friction")) == [0, 0, 0.6]


def get_answers(figure):
    mechanism = figure.read_mechanism()
    return {
        label.text.removesuffix(" = ?"): value
        for label, value, _ in list_answers(mechanism, analyse(mechanism))
    }


def test_each_subscripted_tension_is_that_of_its_own_string(figure):
    figure.add_ground(1100 + 100j, 700 + 100j)
    for top, mass, name in (100, "1 kg", "T_1"), (450, "2 kg", "T_2"):
        figure.add_line(900 + top * 1j, 900 + (top + 230) * 1j)
        figure.add_box(900 + (top + 290) * 1j, 200, 120)
        figure.add_text(mass, 900 + (top + 290) * 1j)
        figure.add_text(f"{name} = ?", 770 + (top + 110) * 1j)
    assert get_answers(figure) == pytest.approx({"T_1": 3 * 9.81, "T_2": 2 * 9.81})


def test_period_and_frequency_answer_questions_about_a_spring(figure):
    figure.add_ground(1100 + 100j, 700 + 100j)
    figure.add_spring(900 + 100j, 900 + 500j)
    figure.add_text("50 N/m", 1030 + 300j)
    figure.add_box(900 + 560j, 200, 120)
    figure.add_text("2 kg", 900 + 560j)
    figure.add_text("T = ?", 1400 + 500j)
    figure.add_text("f = ?", 1400 + 570j)
    assert get_answers(figure) == pytest.approx({"T": math.tau / 5, "f": 5 / math.tau})


def test_question_in_a_list_does_not_take_a_velocity_arrow(figure):
    add_pulled_block(figure, "3 m/s")
    figure.add_text("2 kg", 700 + 640j)
    figure.add_text("N = ?", 1250 + 450j)
    assert get_answers(figure) == pytest.approx({"N": 2 * 9.81})
