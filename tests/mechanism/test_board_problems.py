"""Typical classroom problems, built from the parts that recognition produces, with default values."""

import cmath
import math

import pytest
from pytest import approx

from sketch.mechanism.analysis import analyse
from sketch.mechanism.run import Run
from tests.mechanism.examples import extract_series, simulate_frames
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81
# The drawing error between a body and its surface.
PARAMETRIZE_GAP = pytest.mark.parametrize("gap", [0, 4, -4])


def compute_frequencies(builder):
    return [mode.frequency_rad_s for mode in analyse(builder.mechanism).modes]


def get_tensions(analysis):
    return [span.tension_n for span in analysis.tensions]


@PARAMETRIZE_GAP
def test_modified_atwood_machine_accelerates_at_half_gravity(gap):
    builder = MechanismBuilder()
    table = builder.add_part("ground", 300 + 500j, 1000 + 500j, 1000 + 900j)
    box = builder.add_resting_box(table, 500 + (500 - gap) * 1j)
    wheel = builder.add_pulley(1050 + 480j, 35, mount=1000 + 500j)
    rope = builder.add_rope(555 + (445 - gap) * 1j, [(wheel, 1 - 1j)], 1085 + 650j)
    builder.add_pin(555 + (445 - gap) * 1j, rope, box)
    builder.add_hanging_block(1085 + 650j, rope)
    analysis = analyse(builder.mechanism)
    assert analysis.dof == 1
    assert analysis.release.bodies[box].acceleration_m_s2 == approx((G / 2, 0), rel=1e-5)
    assert get_tensions(analysis) == approx([G / 2] * 2, rel=1e-5)


@PARAMETRIZE_GAP
def test_label_arrows_show_weight_and_normal_force_on_wedge(gap):
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(30))
    top, foot = 500 + 300j, 500 + 300j + 800 * downhill
    wedge = builder.add_part("ground", top, foot, complex(500, foot.imag), top)
    box = builder.add_resting_box(wedge, top + (200 - gap * 1j) * downhill, downhill)
    centre = top + (200 - 45j) * downhill
    weight = builder.add_arrow(centre, centre + 150j, box, position=centre, acts_as="weight")
    normal = builder.add_arrow(
        centre - 45j * downhill,
        centre - 190j * downhill,
        box,
        position=centre - 45j * downhill,
        acts_as="normal",
    )
    release = analyse(builder.mechanism).release
    assert release.readings[box]["acceleration_m_s2"].value == approx(G / 2)
    assert release.captions == {weight: "mg = 9.81 N", normal: "N = 8.496 N"}


@PARAMETRIZE_GAP
def test_box_on_horizontal_spring_has_expected_frequency(gap):
    builder = MechanismBuilder()
    corner = builder.add_part("ground", 400 + 300j, 400 + 600j, 1400 + 600j)
    box = builder.add_resting_box(corner, 800 + (600 - gap) * 1j)
    builder.add_connector("spring", 400 + (555 - gap) * 1j, 745 + (555 - gap) * 1j, corner, box)
    assert compute_frequencies(builder) == approx([50**0.5], rel=2e-4)
    assert math.hypot(*analyse(builder.mechanism).release.bodies[box].acceleration_m_s2) < 0.01


@PARAMETRIZE_GAP
def test_symmetric_seesaw_stays_balanced(gap):
    builder = MechanismBuilder()
    plank = builder.add_part("beam", 500 + 500j, 1300 + 500j, radius=10, mass="light")
    builder.add_support(900 + 510j, plank)
    for x in 580, 1220:
        builder.add_resting_box(plank, x + (490 - gap) * 1j)
    analysis = analyse(builder.mechanism)
    assert [reaction.force_n for reaction in analysis.reactions] == [approx((0, 2 * G))]
    assert Run(builder.mechanism).advance(3).readings[plank]["angle_deg"].value == approx(0, abs=1e-3)


@pytest.mark.parametrize("is_single_ground", [True, False])
@PARAMETRIZE_GAP
def test_ladder_reports_wall_force_and_minimum_friction(is_single_ground, gap):
    builder, corner = MechanismBuilder(), 500 + 800j
    wall = builder.add_part("ground", corner - 650j, corner, *([corner + 700] if is_single_ground else []))
    floor = wall if is_single_ground else builder.add_part("ground", corner, corner + 700)
    top, foot = corner + gap - 600j * math.sin(math.pi / 3) - gap * 1j, corner + gap + 300 - gap * 1j
    ladder = builder.add_part("rod", top, foot, footing="just_enough")
    builder.add_joint("rest", top, ladder, wall)
    builder.add_joint("rest", foot, ladder, floor)
    wall_contact, floor_contact = sorted(
        analyse(builder.mechanism).touches, key=lambda contact: contact.position
    )
    assert (wall_contact.normal_n, wall_contact.friction_n) == approx((2.832, 0), abs=5e-4)
    assert floor_contact.friction_needed == approx(0.289, abs=5e-4)


@pytest.mark.parametrize("joint_kind", ["rest", "slide"])
def test_slider_crank_stroke_is_twice_crank_length(joint_kind):
    builder, axle = MechanismBuilder(), 500 + 500j
    floor = builder.add_part("ground", 300 + 545j, 1400 + 545j)
    crank_pin, slider_pin = axle + 120 * cmath.rect(1, -1), axle + 480
    crank, rod = builder.add_part("rod", axle, crank_pin), builder.add_part("rod", crank_pin, slider_pin)
    box = builder.add_block(slider_pin, motion="level")
    builder.add_support(axle, crank, base_offset=45j)
    builder.add_pin(crank_pin, crank, rod)
    builder.add_pin(slider_pin, rod, box)
    builder.add_joint(joint_kind, slider_pin + 45j, box, floor)
    builder.add_curved_arrow(axle, crank, acts_as="motor")
    assert analyse(builder.mechanism).dof == 1
    _, travel = extract_series(simulate_frames(builder.mechanism, math.pi), box, "x_m")
    assert travel.max() - travel.min() == approx(2 * 0.6, rel=1e-3)


def test_massless_crank_under_torque_reports_fault_at_dead_centre():
    builder, axle = MechanismBuilder(), 500 + 500j
    floor = builder.add_part("ground", 700 + 545j, 1400 + 545j)
    crank_pin, slider_pin = axle + 120 * cmath.rect(1, -1), axle + 480
    crank, rod = (
        builder.add_part("rod", axle, crank_pin, mass="light"),
        builder.add_part("rod", crank_pin, slider_pin, mass="light"),
    )
    box = builder.add_block(slider_pin, motion="level")
    builder.add_support(axle, crank)
    builder.add_pin(crank_pin, crank, rod)
    builder.add_pin(slider_pin, rod, box)
    builder.add_joint("rest", slider_pin + 45j, box, floor)
    builder.add_curved_arrow(axle, crank)
    fault = Run(builder.mechanism).advance(2).fault
    assert (fault.kind, fault.parts) == ("massless", (crank, rod))


def build_hoist(**rope_settings):
    builder = MechanismBuilder()
    ceiling = builder.add_ceiling(900 + 150j, 300)
    movable = builder.add_pulley(800 + 600j, 50, axle="free", motion="guided")
    fixed = builder.add_pulley(900 + 260j, 50, mount=900 + 150j)
    rope = builder.add_rope(750 + 150j, [(movable, 1j), (fixed, -1j)], 950 + 560j, **rope_settings)
    builder.add_pin(750 + 150j, rope, ceiling)
    box = builder.add_hanging_block(800 + 720j)
    builder.add_connector("rod", 800 + 600j, 800 + 720j, movable, box, acts_as="string")
    return builder.mechanism, box


def test_hand_force_is_half_of_movable_pulley_load():
    (hand,) = [reaction for reaction in analyse(build_hoist()[0]).reactions if reaction.kind == "hand"]
    assert (hand.position, hand.force_n) == (approx((950, 560)), approx((0, -G / 2)))
    assert list(analyse(build_hoist()[0]).release.captions.values()) == ["F = 4.905 N"]


def test_dragging_hand_raises_load_by_half_the_distance():
    mechanism, box = build_hoist()
    run = Run(mechanism)
    assert run.pull((950, 560))
    run.pull((950, 760))
    run.advance(4)
    run.release()
    assert run.advance(1).readings[box]["y_m"].value == approx(0.5, abs=0.05)


def test_constant_hand_force_accelerates_load():
    mechanism, box = build_hoist(bare_end="pulled", force_n=6)
    assert analyse(mechanism).release.bodies[box].acceleration_m_s2 == approx((0, 12 - G))


@pytest.mark.parametrize("motion", ["free", "level", "guided"])
def test_wide_box_on_two_cables_has_equal_tensions(motion):
    builder, cable_vector = MechanismBuilder(), 300 * cmath.rect(1, math.radians(-30))
    ceiling, box = builder.add_ceiling(900 + 350j, 500), builder.add_block(900 + 540j, 300, 80, motion=motion)
    builder.add_connector(
        "rod", 750 + 500j, 750 + 500j - cable_vector.conjugate(), box, ceiling, acts_as="string"
    )
    builder.add_connector("rod", 1050 + 500j, 1050 + 500j + cable_vector, box, ceiling, acts_as="string")
    assert get_tensions(analyse(builder.mechanism)) == approx([G, G])


def test_label_arrows_show_pivot_and_roller_reactions():
    builder = MechanismBuilder()
    beam = builder.add_part("rod", 400 + 500j, 1400 + 500j, mass="light")
    supports = (
        builder.add_support(400 + 500j, beam),
        builder.add_support(1400 + 500j, beam, kind="roller", look="circle"),
    )
    builder.add_arrow(700 + 300j, 700 + 500j, beam)
    labels = [
        builder.add_arrow(x + 700j, x + 570j, support, acts_as="reaction")
        for x, support in zip((400, 1400), supports, strict=True)
    ]
    analysis = analyse(builder.mechanism)
    assert [reaction.force_n[1] for reaction in analysis.reactions] == approx([7, 3])
    assert [analysis.release.captions[label] for label in labels] == ["R = 7 N", "R = 3 N"]
    assert not analysis.findings


@pytest.mark.parametrize("settings", [{"acts_as": "string"}, {"mass": "light"}])
def test_pendulum_attached_at_bob_rim_uses_centre_length(settings):
    builder, top, direction = MechanismBuilder(), 900 + 200j, cmath.rect(1, 1.1)
    ceiling, bob = builder.add_ceiling(top), builder.add_part("ball", top + 400 * direction, radius=35)
    builder.add_connector("rod", top, top + 365 * direction, ceiling, bob, **settings)
    analysis = analyse(builder.mechanism)
    assert (analysis.dof, compute_frequencies(builder)) == (1, approx([(G / 2) ** 0.5]))
    for posed_part, initial_part in zip(analysis.release.parts, builder.mechanism.parts, strict=True):
        assert posed_part.points[-1] == approx(initial_part.points[-1])


@pytest.mark.parametrize("lateral_offset", [0, 6])
def test_series_springs_have_one_mode(lateral_offset):
    builder, top = MechanismBuilder(), 900 + 100j
    middle, end = top + 200j + lateral_offset, top + 400j
    upper = builder.add_connector("spring", top, middle, builder.add_ceiling(top))
    builder.add_connector("spring", middle, end, upper, builder.add_hanging_block(end))
    assert (analyse(builder.mechanism).dof, compute_frequencies(builder)) == (1, approx([5], rel=0.01))
    assert not simulate_frames(builder.mechanism, 3)[-1].fault


def test_swinging_series_springs_have_two_modes_and_conserve_energy():
    builder, top, direction = MechanismBuilder(), 900 + 100j, cmath.rect(1, 1.0)
    upper = builder.add_connector("spring", top, top + 200 * direction, builder.add_ceiling(top))
    builder.add_connector(
        "spring",
        top + 200 * direction,
        top + 400 * direction,
        upper,
        builder.add_part("ball", top + 430 * direction, radius=30),
    )
    assert compute_frequencies(builder) == approx([(G / (2.15 + G / 25)) ** 0.5, 5])
    recorded_frames = simulate_frames(builder.mechanism, 10)
    assert not recorded_frames[-1].fault
    assert recorded_frames[-1].energy.total_j == approx(0, abs=1e-4)


def test_parallel_springs_on_crossbar_add_stiffness():
    builder, top = MechanismBuilder(), 900 + 100j
    ceiling, bar = (
        builder.add_ceiling(top, 200),
        builder.add_part("rod", top - 100 + 250j, top + 110 + 250j, mass="light", motion="guided"),
    )
    for x in -100, 110:
        builder.add_connector("spring", top + x, top + x + 250j, ceiling, bar)
    builder.add_connector(
        "rod", top + 250j, top + 350j, bar, builder.add_hanging_block(top + 350j), acts_as="string"
    )
    assert compute_frequencies(builder) == approx([10])
    assert not simulate_frames(builder.mechanism, 3)[-1].fault


@PARAMETRIZE_GAP
def test_cart_accelerates_and_wheels_roll(gap):
    builder = MechanismBuilder()
    floor, box = (
        builder.add_part("ground", 200 + 700j, 1700 + 700j),
        builder.add_block(500 + 590j, 260, 110, motion="level"),
    )
    wheels = [
        builder.add_part("ball", x + 672j, radius=28 - gap * (x > 500), acts_as="wheel") for x in (420, 580)
    ]
    for wheel, x in zip(wheels, (420, 580), strict=True):
        builder.add_pin(x + 672j, wheel, box)
        builder.add_joint("rest", x + 700j, wheel, floor)
    builder.add_arrow(630 + 590j, 800 + 590j, box, position=630 + 590j)
    analysis = analyse(builder.mechanism)
    assert (analysis.dof, analysis.release.bodies[box].acceleration_m_s2) == (1, approx((10, 0)))
    frame = Run(builder.mechanism).advance(0.5)
    assert frame.pose.parts_by_id[wheels[0]].rotation_rad == approx(1.25 * 200 / 28)
