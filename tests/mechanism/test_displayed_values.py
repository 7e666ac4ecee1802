"""Displayed values are accurate, and valid mechanisms produce no false-positive diagnostics."""

import pytest
from pytest import approx

from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import list_assumptions
from sketch.mechanism.run import Run
from sketch.mechanism.units import format_value
from tests.mechanism.mechanism_builder import MechanismBuilder


@pytest.mark.parametrize("friction", [0, 0.2])
def test_contact_force_between_two_boxes_is_statically_determinate(friction):
    builder = MechanismBuilder()
    floor = builder.add_part("ground", 700j, 1900 + 700j)
    back = builder.add_resting_box(floor, 700 + 700j, width=130, height=120, mass_kg=3, friction=friction)
    front = builder.add_resting_box(floor, 815 + 700j, width=100, friction=friction)
    builder.add_joint("rest", 765 + 650j, back, front)
    builder.add_arrow(450 + 640j, 635 + 640j, back)
    analysis = analyse(builder.mechanism)
    normals = {(contact.part, contact.other): contact.normal_n for contact in analysis.touches}
    assert normals == approx({(back, front): 2.5, (back, floor): 29.43, (front, floor): 9.81})
    assert (analysis.stiffness_note, analysis.findings) == (None, ())


def analyse_ladder(wall_friction=0, **settings):
    builder = MechanismBuilder()
    wall, floor = (
        builder.add_part("ground", 700 + 200j, 700 + 800j, friction=wall_friction),
        builder.add_part("ground", 700 + 800j, 1300 + 800j),
    )
    top, foot = 700 + 800j - 300j * 3**0.5, 1000 + 800j
    ladder = builder.add_part("rod", top, foot, **settings)
    builder.add_joint("rest", top, ladder, wall)
    builder.add_joint("rest", foot, ladder, floor)
    return analyse(builder.mechanism), ladder


def test_ladder_caption_shows_minimum_friction():
    analysis, ladder = analyse_ladder(footing="just_enough")
    assert analysis.release.captions == {ladder: "1 kg\nneeds μ ≥ 0.289"}


def test_ladder_with_friction_at_both_ends_is_indeterminate():
    assert analyse_ladder(wall_friction=0.9, friction=0.9)[0].stiffness_note


@pytest.mark.parametrize(
    ("direction", "text"),
    [(-1j, "Ry = 4 N"), (-1, "Rx = 6 N"), (-1 - 1j, "R along the arrow = 7.071 N"), (-6 - 4j, "R = 7.211 N")],
)
def test_label_arrow_caption_names_reaction_component(direction, text):
    builder = MechanismBuilder()
    beam = builder.add_part("rod", 500 + 500j, 1300 + 500j, mass="light")
    pivot = builder.add_support(500 + 500j, beam)
    builder.add_support(1300 + 500j, beam, kind="roller")
    builder.add_arrow(810 + 380j, 900 + 500j, beam)
    label = builder.add_arrow(500 + 500j - 100 * direction, 500 + 500j, pivot, acts_as="reaction")
    assert analyse(builder.mechanism).release.captions == {label: text}


@pytest.mark.parametrize(
    ("value", "unit", "text"), [(2.4525, "m/s²", "2.453 m/s²"), (-7357.5, "N", "−7.358 kN")]
)
def test_rounding_error_does_not_change_formatted_value(value, unit, text):
    assert {format_value(value * (1 + noise), unit) for noise in (-1e-9, -1e-15, 0, 1e-9)} == {text}


def test_nearly_vertical_pendulum_reports_zero_motion():
    builder = MechanismBuilder()
    anchor, position = 700 + 200j, 700.0004 + 500j
    bob = builder.add_part("ball", position, radius=30)
    builder.add_connector("rod", anchor, position, builder.add_ceiling(anchor), bob, acts_as="string")
    run = Run(builder.mechanism)
    for frame in run.frame, run.advance(0.6):
        body, (reaction,) = frame.bodies[bob], frame.reactions
        assert (*body.velocity_m_s, *body.acceleration_m_s2, reaction.force_n[0]) == (0,) * 5


def test_atwood_machine_has_note_and_no_diagnostic():
    builder = MechanismBuilder()
    rope = builder.add_rope(630 + 500j, [(builder.add_pulley(700 + 200j, 70), -1j)], 770 + 500j)
    builder.add_hanging_block(630 + 500j, rope), builder.add_hanging_block(770 + 500j, rope, mass_kg=2)
    analysis = analyse(builder.mechanism)
    assert analysis.findings == () and "rope runs out" in analysis.rest_note


def test_fully_compressed_spring_is_reported():
    builder = MechanismBuilder()
    block = builder.add_block(700 + 555j, motion="guided", mass_kg=50)
    builder.add_connector(
        "spring", 700 + 800j, 700 + 600j, builder.add_part("ground", 650 + 800j, 750 + 800j), block
    )
    assert [diagnostic.kind for diagnostic in analyse(builder.mechanism).findings] == ["squashed"]


def test_annotation_arrow_has_no_assumption_text():
    builder = MechanismBuilder()
    arrow = builder.add_part("force", 500 + 500j, 700 + 500j, acts_as="note")
    assert list_assumptions(builder.parts[arrow]) == []
