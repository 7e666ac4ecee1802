"""Explanations state the textbook's equations, and those equations determine the closed-form answers."""

import itertools
import math
import re
from dataclasses import replace

import pytest
from pytest import approx

from sketch import physics
from sketch.explanation import context
from sketch.explanation.derivation import explain_mechanism
from sketch.explanation.formatting import format_text
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.annotations import Dimension, Label, LabelTarget
from sketch.mechanism.parts import Mechanism
from tests.explanation.checks import G, build_truss, explain_completely, get_step, list_line_texts
from tests.mechanism.examples import find_part_ids, load_all_examples, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder

EXAMPLES = load_all_examples()


@pytest.mark.parametrize("mechanism", EXAMPLES.values(), ids=map(str, range(len(EXAMPLES))))
def test_example_equations_hold_and_determine_the_solution(mechanism):
    explanation = explain_completely(mechanism)
    assert explain_mechanism(mechanism, is_preview=True).steps[:1] in ((), explanation.steps[:1])


def test_incline_has_axes_along_the_slope_and_weight_components():
    explanation = explain_mechanism(load_example(10))
    assert explanation.equations[:3] == ("m*g*sin(theta) - f = m*a", "N - m*g*cos(theta) = 0", "f = mu*N")
    assert list_line_texts(explanation, "Solve")[0].startswith("a = g (sin θ − μ cos θ) = 2.356 m/s²")
    step = get_step(explanation, "Free body")
    assert step.diagram.axes[0] == approx((math.sqrt(3) / 2, 0.5))
    weight = next(arrow for arrow in step.diagram.arrows if arrow.text == "m g")
    assert weight.direction == approx((0, 1))
    assert [a.text for a in step.diagram.arrows if a.kind == "component"] == ["m g sin θ", "m g cos θ"]
    assert [term.latex for term in step.lines[0].terms if term.arrow_id == weight.id] == [r"m g \sin \theta"]


def test_rope_over_light_pulleys_has_one_tension():
    explanation = explain_mechanism(load_example(4))
    tension_count = sum(name.startswith("T") for name in explanation.solution)
    assert tension_count == 2 < len(analyse(load_example(4)).tensions)
    assert any(re.fullmatch("a. = 2 a.|2 a. = a.", text) for text in list_line_texts(explanation, "Relate"))


def test_names_come_from_parts_and_labels():
    mechanism = load_example(10)
    (block,) = find_part_ids(mechanism, "block")
    question = Label(900, "a_B = ?", (0, 0), 30, targets=(LabelTarget((block,), "acceleration_m_s2"),))
    mechanism = replace(edits.set_value(mechanism, block, "name", "M"), labels=(question,))
    assert explain_mechanism(mechanism).equations[0] == "M*g*sin(theta) - f = M*a_B"


def test_name_that_is_no_symbol_is_ignored():
    mechanism = load_example(10)
    (block,) = find_part_ids(mechanism, "block")
    part = mechanism.parts_by_id[block]
    mechanism = mechanism.with_parts(replace(part, typed={**part.typed, "name": "my crate (big)"}))
    assert explain_mechanism(mechanism).equations[0] == "m*g*sin(theta) - f = m*a"


def test_truss_by_joints_names_its_zero_force_members():
    explanation = explain_mechanism(
        build_truss([(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)], {0: "pivot", 1: "roller"})
    )
    assert "statically determinate" in get_step(explanation, "Determinacy").sentence
    member_forces = sorted(value for name, value in explanation.solution.items() if name.startswith("F_"))
    assert member_forces == approx([-1000, -1000, 0, 0, 1000 * math.sqrt(2)])
    assert "Zero-force members: AB, AC" in list_line_texts(explanation, "All the forces")


def test_redundant_truss_uses_compatibility():
    explanation = explain_mechanism(
        build_truss(list(itertools.combinations(range(4), 2)), {0: "pivot", 1: "roller"})
    )
    assert "indeterminate to degree 1" in get_step(explanation, "Determinacy").sentence
    assert sum(text.endswith("= 0") for text in list_line_texts(explanation, "Compatibility")) == 1
    assert explanation.solution["F_AD"] == approx(1000 / math.sqrt(2))


def test_propped_cantilever_has_compatibility_and_beam_equations():
    explanation = explain_mechanism(load_example(12))
    assert explanation.solution["B_y"] == approx(3 / 8 * 2000 * 4)
    assert list_line_texts(explanation, "Shear") == ["0 < x < 4:  V = 5 − 2x", "0 < x < 4:  M = −4 + 5x − x²"]
    assert "M_max = 2.25 kN·m at x = 2.5 m" in list_line_texts(explanation, "Extremes")


def test_double_pendulum_frequencies_solve_the_characteristic_equation():
    solution = explain_mechanism(load_example(9)).solution
    expected = [math.sqrt(G * (2 + sign * math.sqrt(2))) for sign in (-1, 1)]
    assert [solution["omega_1"], solution["omega_2"]] == approx(expected, rel=1e-4)


def test_damped_oscillator_has_its_equation_of_motion_and_damping_ratio():
    explanation = explain_mechanism(load_example(22))
    assert re.fullmatch(
        r"m x\u0308 \+ c x\u0307 \+ k x = c y\u0307 \+ k y",
        list_line_texts(explanation, "Equations of motion")[0],
    )
    assert explanation.solution["zeta"] == approx(3.2 / (2 * math.sqrt(32 * 2)))


def test_gear_train_velocities_follow_from_the_motor():
    explanation = explain_mechanism(load_example(41))
    assert explanation.given["omega_1"] == approx(4.5)
    assert explanation.solution == approx({"omega_2": 1.5, "omega_3": 0.5})


def test_energy_gives_the_speed_before_an_impact_and_momentum_the_speed_after():
    explanation = explain_mechanism(load_example(31, 2))
    given, solution = explanation.given, explanation.solution
    assert solution["v"] == approx(math.sqrt(2 * G * given["h"]))
    assert solution["v_prime_2"] == approx(solution["v"] * given["m_1"] / (given["m_1"] + given["m_2"]))


def test_disagreement_with_the_solver_gives_a_reason_and_no_working(monkeypatch):
    simulate = physics.Simulation
    monkeypatch.setattr(physics, "Simulation", lambda model: simulate(replace(model, gravity_m_s2=9.9)))
    explanation = explain_mechanism(load_example(10))
    assert "do not reproduce the simulation" in explanation.reason
    assert (explanation.steps, explanation.solution) == ((), {})


def test_timeout_gives_a_reason(monkeypatch):
    monkeypatch.setattr(context, "TIMEOUT_S", -1.0)
    assert "takes more than" in explain_mechanism(load_example(10)).reason


def test_empty_page_gives_a_reason():
    assert format_text(explain_mechanism(Mechanism())).startswith("There is no body to explain")


def test_force_that_tips_a_box_follows_from_moments_about_its_corner():
    builder = MechanismBuilder()
    ground = builder.add_part("ground", 400 + 700j, 1400 + 700j, friction=0.9)
    box = builder.add_resting_box(ground, 800 + 700j, width=100, height=240, mass_kg=10)
    builder.add_arrow(600 + 500j, 750 + 500j, box, magnitude="unknown", name="P")
    explanation = explain_mechanism(builder.mechanism)
    assert explanation.equations[:2] == ("P - f = 0", "N - m*g = 0")
    assert explanation.solution["P"] == approx(10 * G * 50 / 200)


def test_wheel_about_to_climb_a_step_has_no_force_from_the_floor():
    builder, centre = MechanismBuilder(), 800 + 600j
    ground = builder.add_part("ground", 400 + 700j, 880 + 700j, 880 + 660j, 1300 + 660j)
    wheel = builder.add_part("ball", centre, radius=100, acts_as="rolling", mass_kg=5)
    for position in 800 + 700j, 880 + 660j:
        builder.add_joint("rest", position, wheel, ground)
    builder.add_arrow(centre, centre + 200, wheel, position=centre, magnitude="unknown", name="P")
    explanation = explain_mechanism(builder.mechanism)
    assert list_line_texts(explanation, "About to move") == ["N₁ = 0"]
    assert explanation.solution["P"] == approx(5 * G * 80 / 60)


def test_default_mass_is_marked_as_assumed_until_it_is_set():
    mechanism = load_example(7)
    assert "m = 1 kg  (mass of block: assumed)" in list_line_texts(explain_mechanism(mechanism), "Given")
    mechanism = edits.set_value(mechanism, find_part_ids(mechanism, "block")[0], "mass_kg", 1.0)
    assert "assumed" not in format_text(explain_mechanism(mechanism))


def test_pounds_are_a_weight_and_results_are_in_us_units():
    mechanism = load_example(10)
    mechanism = edits.set_value(
        mechanism, find_part_ids(mechanism, "block")[0], "mass_kg", 100 * 4.4482216 / G
    )
    explanation = explain_completely(edits.set_unit_system(mechanism, "us"))
    assert "W = 100 lb  (weight of block)" in list_line_texts(explanation, "Given")
    assert explanation.equations[0] == "W*sin(theta) - f = W*a/g"
    assert " ft/s²" in list_line_texts(explanation, "Solve")[0]


def test_bodies_are_numbered_from_the_left_whatever_the_order_of_drawing():
    builder = MechanismBuilder()
    ground = builder.add_part("ground", 200 + 700j, 1700 + 700j)
    blocks = {x: builder.add_resting_box(ground, x + 700j, mass_kg=x / 100) for x in (800, 1100, 500)}
    for left, right in (500, 800), (800, 1100):
        builder.add_connector("rope", left + 55 + 655j, right - 55 + 655j, blocks[left], blocks[right])
    builder.add_arrow(1155 + 655j, 1300 + 655j, blocks[1100], position=1155 + 655j, force_n=48)
    explanation = explain_completely(builder.mechanism)
    assert [explanation.given[f"m_{number}"] for number in (1, 2, 3)] == [5, 8, 11]
    assert [step.heading for step in explanation.steps[1:4]] == [f"Free body: block {n}" for n in (1, 2, 3)]


def test_unrelated_equal_lengths_have_their_own_symbols():
    given = explain_completely(load_example(9)).given
    assert given["L_1"] == approx(given["L_2"])


def test_angle_that_has_only_a_name_gives_the_answer_in_that_name():
    mark = Dimension(901, "angle", ((0, 0), (100, 0), (100, -60)))  # as drawn, a degree off the slope
    label = Label(900, "β", (0, 0), 30, targets=(LabelTarget((901,), "angle_deg"),))
    explanation = explain_completely(replace(load_example(10), labels=(label,), dimensions=(mark,)))
    assert list_line_texts(explanation, "Solve")[0].startswith("a = g (sin β − μ cos β)")


def test_angle_of_a_reaction_is_described_as_it_is_measured():
    given_texts = list_line_texts(explain_mechanism(load_example(17)), "Given")
    assert "θ = 60°  (angle between the normal force and the horizontal)" in given_texts


def test_pendulum_on_a_string_has_the_usual_formula():
    assert list_line_texts(explain_completely(load_example(44)), "Natural frequency")[0].startswith(
        "ω_n = √(g/L)"
    )


def test_block_that_coasts_into_a_spring_stops_where_its_energy_is_stored():
    builder = MechanismBuilder()
    ground = builder.add_part("ground", 300 + 700j, 1300 + 700j, 1300 + 500j)
    builder.add_resting_box(ground, 700 + 700j, mass_kg=2, vx_m_s=1.5)
    builder.add_connector("spring", 1300 + 655j, 900 + 655j, ground, stiffness_n_m=200)
    assert explain_completely(builder.mechanism).solution["s"] == approx(1.5 * math.sqrt(2 / 200), rel=1e-3)


def test_supports_of_a_beam_are_lettered_from_the_left():
    mechanism = load_example(11)
    reversed_mechanism = replace(mechanism, parts=mechanism.parts[::-1], joints=mechanism.joints[::-1])
    assert explain_mechanism(reversed_mechanism).solution == approx(explain_mechanism(mechanism).solution)
