"""Trusses by joints and by sections, and redundant frames, against closed-form answers."""

import itertools
import math

import pytest
from pytest import approx

from sketch.explanation.derivation import explain_mechanism
from tests.explanation.checks import build_truss, explain_completely, get_step, list_line_texts
from tests.mechanism.mechanism_builder import MechanismBuilder

SQUARE = [(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)]


def build_portal(foot_kind, beam_stiffness=1e6):
    """Return a light portal 3 m wide and 2 m high on two pins, with 1 kN/m on its beam."""
    builder, corners = MechanismBuilder(), (400 + 800j, 400 + 400j, 1000 + 400j, 1000 + 800j)
    rods = [
        builder.add_part("rod", *ends, mass="light", bending_n_m2=stiffness)
        for ends, stiffness in zip(itertools.pairwise(corners), (1e6, beam_stiffness, 1e6), strict=True)
    ]
    for corner, pair in zip(corners[1:3], itertools.pairwise(rods), strict=True):
        builder.add_joint("weld", corner, *pair)
    for corner, rod in (corners[0], rods[0]), (corners[3], rods[2]):
        builder.add_joint(foot_kind, corner, builder.add_part("ground", corner - 50, corner + 50), rod)
    load = builder.add_part("load", corners[1], corners[2], 700 + 320j, load_n_m=1000)
    builder.add_pin(700 + 400j, load, rods[1])
    return builder.mechanism


def test_truss_starts_with_its_reactions_and_solves_each_joint_in_turn():
    explanation = explain_completely(build_truss(SQUARE, {0: "pivot", 1: "roller"}))
    steps = [step for step in explanation.steps if step.diagram]
    assert steps[0].heading == "Free body: whole truss"
    result_counts = [sum(line.is_result for line in step.lines) for step in steps]
    assert result_counts[0] == 3
    assert max(result_counts[1:]) == 2
    assert sum(result_counts) == 3 + len(SQUARE)


def test_section_isolates_each_cut_member_in_one_equation():
    mechanism = build_truss(SQUARE, {0: "pivot", 1: "roller"})
    explanation = explain_completely(mechanism, ((350, 620), (650, 620)))
    step = explanation.steps[-1]
    assert step.heading == "Free body: section"
    assert sorted(line.text.partition("  ")[0] for line in step.lines if line.is_result) == [
        "F_AB = 0 N",
        "F_AD = 1.414 kN",
        "F_CD = −1 kN",
    ]
    assert all(line.text.partition(":")[2].count("F_") == 1 for line in step.lines if line.terms)
    assert explanation.steps[:-1] == explain_mechanism(mechanism).steps


def test_section_that_stops_inside_the_truss_says_why():
    explanation = explain_mechanism(build_truss(SQUARE, {0: "pivot", 1: "roller"}), ((350, 620), (550, 620)))
    assert "two pieces" in get_step(explanation, "Section: not derived").sentence


@pytest.mark.parametrize("beam_stiffness", [1e6, 3e6])
def test_pinned_portal_has_the_tabulated_thrust(beam_stiffness):
    explanation = explain_completely(build_portal("pin", beam_stiffness))
    ratio = beam_stiffness / 1e6 * 2 / 3
    assert explanation.solution["A_x"] == approx(1000 * 3**2 / (4 * 2 * (2 * ratio + 3)), rel=1e-4)
    assert "indeterminate to degree 1" in get_step(explanation, "Determinacy").sentence
    assert len(list_line_texts(explanation, "Primary structure")) == 3


def test_fixed_portal_has_three_compatibility_equations():
    explanation = explain_completely(build_portal("weld"))
    assert sum(text.endswith("= 0") for text in list_line_texts(explanation, "Compatibility")) == 3
    assert math.fabs(explanation.solution["M_A"]) == approx(1000 * 3**2 / (12 * (2 / 3 + 2)), rel=1e-4)
