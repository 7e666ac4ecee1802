"""Unknown loads, pin forces and angular accelerations agree with closed forms."""

import cmath
import json
import math

import pytest
from pytest import approx

from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.report import report, report_text
from sketch.mechanism.run import Run
from tests.mechanism.examples import find_part_ids, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81
SLOPE = cmath.rect(1, -math.radians(30))
SIN, COS = 0.5, math.sqrt(3) / 2
UNKNOWN = {"magnitude": "unknown", "name": "P"}


def solve(builder):
    return json.loads(json.dumps(report(builder.mechanism, analyse(builder.mechanism)), allow_nan=False))


def get_unknown(builder):
    """Return the value and limits of the only unknown, after checking that it holds the mechanism still."""
    solution = solve(builder)
    assert solution["findings"] == []
    frame = Run(builder.mechanism).advance(0.2)
    assert not frame.fault
    assert max(math.hypot(*body.velocity_m_s) for body in frame.bodies.values()) < 1e-5
    (unknown,) = solution["unknowns"]
    return unknown["value"], unknown["min"], unknown["max"]


def build_block_on_slope(friction, direction=SLOPE):
    builder, foot = MechanismBuilder(), 500 + 800j + 400 * SLOPE
    ground = builder.add_part("ground", 500 + 800j, 500 + 800j + 900 * SLOPE, friction=friction)
    block = builder.add_resting_box(ground, foot, SLOPE, width=200, height=60, mass_kg=2)
    centre = foot - 30j * SLOPE
    builder.add_arrow(centre - 200 * direction, centre, block, **UNKNOWN)
    return builder


def build_lever(tip, direction, **settings):
    builder, pivot = MechanismBuilder(), 800 + 500j
    bar = builder.add_part("beam", pivot - (tip - pivot) / 2, tip, radius=10, **settings)
    builder.add_support(pivot, bar)
    builder.add_arrow(pivot - (tip - pivot) / 2 - 150j, pivot - (tip - pivot) / 2, bar, force_n=60)
    builder.add_arrow(tip - 150 * direction, tip, bar, **UNKNOWN)
    return builder


@pytest.mark.parametrize(
    ("friction", "expected"),
    [
        (0.0, (SIN, SIN, SIN)),
        (0.2, (SIN - 0.2 * COS, SIN - 0.2 * COS, SIN + 0.2 * COS)),
        (0.8, (SIN + 0.8 * COS, SIN - 0.8 * COS, SIN + 0.8 * COS)),
    ],
    ids=["smooth", "least-that-holds", "starts-to-move"],
)
def test_force_along_slope(friction, expected):
    assert get_unknown(build_block_on_slope(friction)) == approx([2 * G * ratio for ratio in expected])


def test_static_friction_sets_the_range():
    builder = build_block_on_slope(0.2)
    builder.parts[1].typed["static_friction"] = 0.3
    assert get_unknown(builder)[1:] == approx([2 * G * (SIN + sign * 0.3 * COS) for sign in (-1, 1)])


def test_force_against_its_arrow_is_negative():
    assert get_unknown(build_block_on_slope(0.0, -SLOPE))[0] == approx(-G)


def test_force_that_presses_block_to_surface_has_no_upper_limit():
    builder = build_block_on_slope(0.25, 1j * SLOPE)
    value, _, maximum = get_unknown(builder)
    assert (value, maximum) == (approx(2 * G * (SIN / 0.25 - COS)), None)
    assert "or more" in report_text(builder.mechanism, analyse(builder.mechanism))


@pytest.mark.parametrize(("friction", "phrase"), [(0.0, "No value of P"), (0.8, "however large P")])
def test_indefinite_force_is_reported(friction, phrase):
    solution = solve(build_block_on_slope(friction, 1j * SLOPE))
    assert solution["unknowns"][0]["value"] is None
    assert [phrase in finding["message"] for finding in solution["findings"]] == [True]


def test_force_on_sliding_block_keeps_its_speed():
    builder = build_block_on_slope(0.2)
    (block,) = find_part_ids(builder.mechanism, "block")
    builder.add_arrow(900 + 500j, 900 + 500j + 100 * SLOPE, block, acts_as="velocity", speed_m_s=1)
    assert solve(builder)["unknowns"][0]["value"] == approx(2 * G * (SIN + 0.2 * COS))
    assert Run(builder.mechanism).advance(0.5).readings[block]["speed_m_s"].value == approx(1)


@pytest.mark.parametrize("tip", [1200 + 500j, 1200 + 300j, 1200 + 700j])
@pytest.mark.parametrize("direction", [1j, cmath.rect(1, 1.2), cmath.rect(1, 2.0)])
def test_massless_lever(tip, direction):
    moment_arm = ((tip - (800 + 500j)).conjugate() * direction).imag
    assert get_unknown(build_lever(tip, direction, mass="light"))[0] == approx(60 * 200 / moment_arm)


def test_two_unknowns_on_one_lever_are_reported_unless_they_share_a_name():
    for name, expected in ("P", [20]), ("Q", [None, None]):
        builder = build_lever(1200 + 500j, 1j, mass="light")
        builder.add_arrow(1000 + 350j, 1000 + 500j, 1, magnitude="unknown", name=name)
        solution = solve(builder)
        assert [unknown["value"] for unknown in solution["unknowns"]] == approx(expected)
        assert len(solution["findings"]) == expected.count(None)


def test_torque_holds_level_rod():
    builder = MechanismBuilder()
    rod = builder.add_part("rod", 800 + 500j, 1200 + 500j, mass_kg=3)
    builder.add_support(800 + 500j, rod)
    arrow = builder.add_curved_arrow(800 + 500j, rod, magnitude="unknown")
    assert get_unknown(builder)[0] == approx(3 * G)
    assert Run(builder.mechanism).frame.captions[arrow] == "M = 29.43 N·m"


def test_rope_pull_holds_movable_pulley():
    builder = MechanismBuilder()
    wheel = builder.add_pulley(860 + 550j, 70, axle="free", motion="guided")
    rope = builder.add_rope(790 + 120j, [(wheel, 1j)], 930 + 300j, bare_end="pulled", **UNKNOWN)
    builder.add_pin(790 + 120j, rope, builder.add_ceiling(790 + 120j))
    load = builder.add_hanging_block(860 + 700j, weight_n=600)
    builder.add_connector("rod", 860 + 550j, 860 + 700j, wheel, load, acts_as="string")
    assert get_unknown(builder) == approx((300, 300, 300))


def test_assumed_guide_does_not_hold_swing_aside():
    builder, top = MechanismBuilder(), 700 + 200j
    seat = top + 400j * SLOPE
    block = builder.add_block(seat, mass_kg=30, motion="guided")
    builder.add_connector("rope", top, seat, builder.add_ceiling(top), block)
    builder.add_arrow(seat, seat + 200, block, position=seat, **UNKNOWN)
    assert get_unknown(builder)[0] == approx(30 * G * SIN / COS)


def test_wheel_starts_over_step():
    builder, centre = MechanismBuilder(), 800 + 600j
    ground = builder.add_part("ground", 400 + 700j, 880 + 700j, 880 + 660j, 1300 + 660j)
    wheel = builder.add_part("ball", centre, radius=100, acts_as="rolling", mass_kg=5)
    for position in 800 + 700j, 880 + 660j:
        builder.add_joint("rest", position, wheel, ground)
    builder.add_arrow(centre, centre + 200, wheel, position=centre, **UNKNOWN)
    assert get_unknown(builder)[0] == approx(5 * G * 80 / 60)


def test_unknown_is_solved_beside_moving_mechanism():
    builder = build_block_on_slope(0.0)
    builder.add_support(300 + 200j, builder.add_part("rod", 300 + 200j, 500 + 200j))
    assert solve(builder)["unknowns"][0]["value"] == approx(G)


def test_typing_a_size_makes_the_load_given():
    mechanism = build_block_on_slope(0.0).mechanism
    assert (
        analyse(edits.set_value(mechanism, *find_part_ids(mechanism, "force"), "force_n", 3)).unknowns == ()
    )


def test_released_rod_has_angular_acceleration_and_no_finding():
    builder = MechanismBuilder()
    rod = builder.add_part("rod", 800 + 500j, 1200 + 500j)
    builder.add_support(800 + 500j, rod)
    builder.add_curved_arrow(800 + 500j, rod, torque_n_m=30)
    solution = solve(builder)
    assert solution["release"][0]["alpha_rad_s2"] == approx((30 - G) / (4 / 3))
    assert solution["findings"] == []


def test_hinge_force_and_roller_normal_force():
    builder = MechanismBuilder()
    left = builder.add_part("cantilever", 400 + 500j, 800 + 500j, radius=10, mass="light")
    right = builder.add_part("beam", 800 + 500j, 1400 + 500j, radius=10, mass="light")
    builder.add_pin(800 + 500j, left, right)
    builder.add_support(1400 + 500j, right, kind="roller", base_offset=60j * SLOPE)
    builder.add_arrow(1000 + 350j, 1000 + 500j, right, force_n=90)
    solution = solve(builder)
    assert [pin["force_n"] for pin in solution["pins"]] == approx([math.hypot(60, 30 * SIN / COS)])
    assert [contact["normal_n"] for contact in solution["contacts"]] == approx([30 / COS])


def test_loaded_pin_has_one_force_for_each_member():
    analysis = analyse(load_example(13))
    assert len(analysis.pins) == 6
    for pin in analysis.pins:
        assert math.hypot(*pin.force_n) == approx(abs(analysis.axial_n[pin.part]))


def test_contacts_of_stacked_blocks_are_measured_separately():
    builder = MechanismBuilder()
    lower = builder.add_resting_box(
        builder.add_part("ground", 400 + 700j, 1400 + 700j), 800 + 700j, mass_kg=3
    )
    builder.add_resting_box(lower, 800 + 610j, width=80, mass_kg=2)
    readings = Run(builder.mechanism).frame.readings[lower]
    assert (readings["normal_n"].value, readings["normal_2_n"].value) == approx((5 * G, 2 * G))


@pytest.mark.parametrize(("friction", "expected_ratio"), [(0.2, 0.2), (0.6, 0.25)], ids=["slips", "tips"])
def test_tall_box_starts_to_slip_or_tip(friction, expected_ratio):
    builder = MechanismBuilder()
    ground = builder.add_part("ground", 400 + 700j, 1400 + 700j, friction=friction)
    box = builder.add_resting_box(ground, 800 + 700j, width=100, height=240, mass_kg=10)
    builder.add_arrow(600 + 500j, 750 + 500j, box, **UNKNOWN)
    assert get_unknown(builder)[0] == approx(10 * G * expected_ratio)


def test_force_that_pulls_block_from_under_tied_block():
    builder = MechanismBuilder()
    ground = builder.add_part("ground", 400 + 400j, 400 + 700j, 1400 + 700j, friction=0.3)
    lower = builder.add_resting_box(ground, 800 + 700j, width=300, height=60, mass_kg=4)
    upper = builder.add_resting_box(lower, 800 + 640j, width=200, height=60, mass_kg=2, friction=0.2)
    builder.add_connector("rope", 400 + 610j, 700 + 610j, ground, upper)
    builder.add_arrow(950 + 670j, 1100 + 670j, lower, position=950 + 670j, **UNKNOWN)
    assert get_unknown(builder)[0] == approx(G * (0.3 * 6 + 0.2 * 2))


def test_massless_beam_on_two_rollers_has_no_finding():
    builder = MechanismBuilder()
    beam = builder.add_part("beam", 400 + 500j, 1200 + 500j, radius=10, mass="light")
    for position in 400 + 500j, 1200 + 500j:
        builder.add_support(position, beam, kind="roller")
    builder.add_arrow(600 + 350j, 600 + 500j, beam, force_n=40)
    solution = solve(builder)
    assert [reaction["fy_n"] for reaction in solution["reactions"]] == approx([30, 10])
    assert solution["findings"] == []
