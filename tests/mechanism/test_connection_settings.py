"""Settings of joints and contacts, and the hubs of wheels."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from recognizer.errors import InputError
from sketch.lesson.page import Page
from sketch.lesson.validation import validate_page
from sketch.mechanism import edits
from sketch.mechanism.kinds import figure
from sketch.mechanism.parts import ContactSettings
from sketch.mechanism.run import Run
from sketch.mechanism.schematic_geometry import Circle
from tests.mechanism.examples import simulate_until
from tests.mechanism.mechanism_builder import MechanismBuilder

GRAVITY_M_S2 = 9.81


def create_floor():
    builder = MechanismBuilder()
    return builder, builder.add_part("ground", 100 + 700j, 1800 + 700j)


def measure_friction(mechanism, body_id):
    """Return the μ that the deceleration of `body_id` on a horizontal surface implies."""
    return -simulate_until(mechanism, 0.05).bodies[body_id].acceleration_m_s2[0] / GRAVITY_M_S2


def test_contact_friction_is_typed_else_assumed_else_inherited():
    builder, floor = create_floor()
    box, other_box = (builder.add_resting_box(floor, x + 700j, friction=0.5, vx_m_s=3) for x in (300, 900))
    assumed = builder.mechanism.with_contact(ContactSettings((floor, box), assumed={"friction": 0.3}))
    typed = edits.set_contact_value(assumed, box, floor, "friction", "0")
    for mechanism, expected in (builder.mechanism, 0.5), (assumed, 0.3), (typed, 0):
        assert measure_friction(mechanism, box) == approx(expected)
        assert measure_friction(mechanism, other_box) == approx(0.5)
        assert edits.list_contact_fields(mechanism, floor, box)[0][1] == expected
    assert edits.set_contact_value(typed, floor, box, "friction", None) == assumed


def test_cleared_contact_is_not_stored():
    builder, floor = create_floor()
    box = builder.add_resting_box(floor, 300 + 700j)
    mechanism = edits.set_contact_value(builder.mechanism, box, floor, "bounce", 0.5)
    assert edits.set_contact_value(mechanism, box, floor, "bounce", None) == builder.mechanism


def test_contact_bounce_applies_to_bodies_that_meet_during_the_run():
    builder, floor = create_floor()
    box = builder.add_resting_box(floor, 300 + 700j, vx_m_s=2, bounce=1)
    target = builder.add_resting_box(floor, 500 + 700j)
    frame = simulate_until(edits.set_contact_value(builder.mechanism, target, box, "bounce", 0.5), 0.5)
    assert [frame.bodies[body].velocity_m_s[0] for body in (box, target)] == approx([0.5, 1.5])


def test_contact_friction_replaces_perfect_grip():
    builder, floor = create_floor()
    disc = builder.add_part("ball", 300 + 650j, radius=50, acts_as="rolling")
    builder.add_joint("rest", 300 + 700j, disc, floor)
    builder.add_arrow(200 + 650j, 300 + 650j, disc, force_n=9)
    slipping = edits.set_contact_value(builder.mechanism, disc, floor, "friction", 0.1)
    for mechanism, expected in (builder.mechanism, 6), (slipping, 9 - 0.1 * GRAVITY_M_S2):
        assert simulate_until(mechanism, 0.05).bodies[disc].acceleration_m_s2[0] == approx(expected)


def test_slide_friction_is_the_joints_else_the_contacts_else_the_parts():
    builder, floor = create_floor()
    box = builder.add_block(300 + 655j, friction=0.5, vx_m_s=3)
    slide = builder.add_joint("slide", 300 + 700j, box, floor)
    with_contact = edits.set_contact_value(builder.mechanism, box, floor, "friction", 0.3)
    with_joint = edits.set_joint_value(with_contact, slide, "friction", "0,1")
    for mechanism, expected in (builder.mechanism, 0.5), (with_contact, 0.3), (with_joint, 0.1):
        assert measure_friction(mechanism, box) == approx(expected)
        assert edits.list_joint_fields(mechanism, slide)[0][1] == expected
    run = Run(with_contact)
    run.advance(0.1)
    assert run.retune(with_joint).time_s == approx(0.1)


def test_invalid_settings_are_rejected():
    builder, floor = create_floor()
    box, wheel = builder.add_block(300 + 300j), builder.add_pulley(900 + 300j, 60)
    support = builder.add_support(300 + 300j, box)
    mechanism, pin = builder.mechanism, builder.joints[0].id
    for edit, arguments, message in [
        (edits.set_contact_value, (box, floor, "bounce", 2), "Restitution must be between"),
        (edits.set_contact_value, (box, floor, "mass_kg", 2), "no setting called 'mass_kg'"),
        (edits.set_contact_value, (box, support, "friction", 1), "cannot be in contact"),
        (edits.set_contact_value, (box, box, "friction", 1), "cannot be in contact"),
        (edits.set_joint_value, (pin, "friction", 1), "A pin joint has no setting"),
        (edits.set_hub_radii, (box, [0.1]), "not a wheel"),
        (edits.set_hub_radii, (wheel, [index / 100 for index in range(1, 10)]), "at most 8 hubs"),
        (edits.set_hub_radii, (wheel, [0.3]), "not between 0"),
        (edits.set_hub_radii, (wheel, [math.nan]), "not between 0"),
    ]:
        with pytest.raises(InputError, match=message):
            edit(mechanism, *arguments)


def test_stored_joint_and_contact_settings_are_validated():
    builder, floor = create_floor()
    box = builder.add_block(300 + 655j)
    builder.add_joint("slide", 300 + 700j, box, floor)
    with pytest.raises(InputError, match="friction of joint 3 is not a number"):
        validate_page(Page(builder.mechanism.with_joint(replace(builder.joints[0], typed={"friction": "x"}))))
    with pytest.raises(InputError, match=r"bounce of the contact of parts \[1, 2\] is not between 0 and 1"):
        validate_page(Page(builder.mechanism.with_contact(ContactSettings((floor, box), {"bounce": 2.0}))))


def test_hubs_are_drawn_in_a_run_and_scale_with_their_wheel():
    builder = MechanismBuilder()
    wheel_id = builder.add_pulley(900 + 300j, 80)
    mechanism = edits.set_hub_radii(builder.mechanism, wheel_id, [0.1, 0.25])
    pose, wheel = Run(mechanism).advance(0.01).pose, mechanism.parts_by_id[wheel_id]
    circles = [shape for shape in figure(pose.parts_by_id[wheel_id], pose) if isinstance(shape, Circle)]
    assert [circle.radius for circle in circles[:3]] == [80, 50, 20]
    assert wheel.with_radius(40) == replace(wheel, radius=40, inner_radii=(25, 10))
