"""Ramps, spring plates, driven wheels and launched bodies match their closed-form solutions."""

import cmath
import math

import pytest
from pytest import approx

from sketch.mechanism.analysis import analyse
from sketch.mechanism.edits import move_part
from sketch.mechanism.kinds import figure
from sketch.mechanism.run import Run
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81
RAMP_FOOT = 800 + 700j


def simulate_without_fault(mechanism, duration_s):
    run = Run(mechanism)
    recorded_frames = [run.advance(1 / 60) for _ in range(round(60 * duration_s))]
    assert recorded_frames[-1].fault is None
    return recorded_frames


def add_ramp(builder, degrees, drawn_as="one line", floor_end=4000, **floor_settings):
    """Add a ramp at `degrees` and its floor. Return the ramp's id and its downhill direction."""
    downhill = cmath.rect(1, math.radians(degrees))
    top, end = RAMP_FOOT - 600 * downhill, floor_end + 700j
    if drawn_as == "one line":
        return builder.add_part("ground", top, RAMP_FOOT, end), downhill
    builder.add_part("ground", RAMP_FOOT if drawn_as == "two lines" else 700j, end, **floor_settings)
    back_vertices = [top.real + 700j, top] if drawn_as == "wedge" else []
    return builder.add_part("ground", top, RAMP_FOOT, *back_vertices), downhill


def add_rolling_disc(builder, ground, foot, direction=1):
    ball = builder.add_part("ball", foot - 40j * direction, radius=40, acts_as="rolling")
    builder.add_joint("rest", foot, ball, ground)
    return ball


@pytest.mark.parametrize("drawn_as", ["one line", "two lines", "wedge"])
@pytest.mark.parametrize(
    ("degrees", "width", "height"), [(15, 90, 90), (30, 70, 110), (45, 100, 90), (60, 120, 70), (80, 100, 80)]
)
def test_box_conserves_energy_at_frictionless_ramp_foot(drawn_as, degrees, width, height):
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, degrees, drawn_as)
    box = builder.add_resting_box(slope, RAMP_FOOT - 500 * downhill, downhill, width, height)
    last_frame = simulate_without_fault(builder.mechanism, 2)[-1]
    assert last_frame.bodies[box].velocity_m_s == approx(
        (math.sqrt(-2 * G * last_frame.readings[box]["y_m"].value), 0)
    )
    analysis = analyse(builder.mechanism)
    assert (analysis.modes, analysis.findings) == ((), ())


@pytest.mark.parametrize("drawn_as", ["one line", "wedge"])
@pytest.mark.parametrize("degrees", [20, 45, 80])
def test_rolling_disc_conserves_energy_at_ramp_foot(drawn_as, degrees):
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, degrees, drawn_as)
    disc = add_rolling_disc(builder, slope, RAMP_FOOT - 500 * downhill, downhill)
    last_frame = simulate_without_fault(builder.mechanism, 2)[-1]
    assert last_frame.bodies[disc].velocity_m_s == approx(
        (math.sqrt(-4 / 3 * G * last_frame.readings[disc]["y_m"].value), 0)
    )


@pytest.mark.parametrize("degrees", [30, 50, 75])
def test_friction_work_is_proportional_to_horizontal_distance(degrees):
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, degrees)
    box = builder.add_resting_box(slope, RAMP_FOOT - 550 * downhill, downhill, 60, 40, friction=0.25)
    last_frame = simulate_without_fault(builder.mechanism, 4)[-1]
    travel_m = last_frame.readings[box]["x_m"].value
    drop_m = -last_frame.readings[box]["y_m"].value
    assert last_frame.bodies[box].velocity_m_s == (0, 0)
    assert travel_m == approx(drop_m / 0.25)
    assert last_frame.energy.total_j == approx(0, abs=1e-5)


def test_floor_friction_starts_at_frictionless_ramp_foot():
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, 40, "two lines", friction=0.3)
    box = builder.add_resting_box(slope, RAMP_FOOT - 550 * downhill, downhill, 60, 40)
    last_frame = simulate_without_fault(builder.mechanism, 4)[-1]
    corner_x = RAMP_FOOT.real + 20 * math.tan(math.radians(20))  # of the path of its centre
    slide_distance_m = (last_frame.bodies[box].centre[0] - corner_x) / 200
    assert slide_distance_m == approx(-last_frame.readings[box]["y_m"].value / 0.3)


def test_disc_regains_initial_height_on_opposite_incline():
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(30))
    track = builder.add_part(
        "ground", RAMP_FOOT - 600 * downhill, RAMP_FOOT, RAMP_FOOT + 900 * cmath.rect(1, math.radians(-20))
    )
    disc = add_rolling_disc(builder, track, RAMP_FOOT - 400 * downhill, downhill)
    heights = [frame.readings[disc]["y_m"].value for frame in simulate_without_fault(builder.mechanism, 3.5)]
    assert max(heights[90:]) == approx(0, abs=1e-3)


def test_box_launched_up_slope_collides_with_vertical_wall():
    builder, uphill = MechanismBuilder(), cmath.rect(1, math.radians(-35))
    ground = builder.add_part("ground", RAMP_FOOT, RAMP_FOOT + 600 * uphill, RAMP_FOOT + 600 * uphill - 600j)
    builder.add_resting_box(
        ground, RAMP_FOOT + 100 * uphill, uphill, 60, 40, vx_m_s=7 * uphill.real, vy_m_s=-7 * uphill.imag
    )
    assert simulate_without_fault(builder.mechanism, 0.6)[-1].energy.lost_j > 1


@pytest.mark.parametrize("degrees", [15, 30, 45])
def test_small_gap_between_ramp_and_floor_conserves_energy(degrees):
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(degrees))
    builder.add_part("ground", 708j, 4000 + 708j)
    box = builder.add_resting_box(
        builder.add_part("ground", RAMP_FOOT - 600 * downhill, RAMP_FOOT),
        RAMP_FOOT - 500 * downhill,
        downhill,
    )
    last_frame = simulate_without_fault(builder.mechanism, 2)[-1]
    assert last_frame.bodies[box].velocity_m_s == approx(
        (math.sqrt(-2 * G * last_frame.readings[box]["y_m"].value), 0)
    )


def test_box_crosses_shallow_bend_without_loss():
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, 2)
    box = builder.add_resting_box(slope, RAMP_FOOT - 300 * downhill, downhill)
    last_frame = Run(builder.mechanism).advance(6)
    assert last_frame.bodies[box].centre[0] > 1000 and last_frame.energy.lost_j == approx(0, abs=1e-6)


def test_box_compresses_wall_spring_and_regains_height():
    builder = MechanismBuilder()
    slope, downhill = add_ramp(builder, 30, floor_end=1500)
    box = builder.add_resting_box(slope, RAMP_FOOT - 400 * downhill, downhill)
    spring = builder.add_connector(
        "spring", 1500 + 655j, 1250 + 655j, builder.add_part("ground", 1500 + 700j, 1500 + 500j)
    )
    recorded_frames = simulate_without_fault(builder.mechanism, 3.2)
    max_compression_frame = min(
        recorded_frames, key=lambda frame: frame.readings[spring]["extension_m"].value
    )
    fall_m, compression_m = (
        -max_compression_frame.readings[box]["y_m"].value,
        -max_compression_frame.readings[spring]["extension_m"].value,
    )
    assert compression_m == approx(math.sqrt(2 * G * fall_m / 50), rel=3e-3)
    assert {force.symbol: force.force_n for force in max_compression_frame.bodies[box].forces}[
        "Fs"
    ] == approx((-50 * compression_m, 0))
    assert max(frame.readings[box]["y_m"].value for frame in recorded_frames[90:]) == approx(0, abs=1e-3)
    assert (
        recorded_frames[-1].energy.lost_j,
        recorded_frames[-1].readings[spring]["extension_m"].value,
    ) == approx((0, 0), abs=1e-5)
    analysis = analyse(builder.mechanism)
    assert (analysis.dof, analysis.modes, analysis.findings, analysis.stiffness_note) == (1, (), (), None)
    assert len(figure(builder.parts[spring], builder.mechanism)) == 2


def test_equal_boxes_exchange_velocities_through_spring_plate():
    builder = MechanismBuilder()
    floor = builder.add_part("ground", 700j, 3000 + 700j)
    moving_box, target_box = (
        builder.add_resting_box(floor, 400 + 700j, vx_m_s=2),
        builder.add_resting_box(floor, 900 + 700j),
    )
    builder.add_connector("spring", 650 + 655j, 845 + 655j, None, target_box)
    last_frame = simulate_without_fault(builder.mechanism, 1.5)[-1]
    assert [last_frame.bodies[box].velocity_m_s[0] for box in (moving_box, target_box)] == approx(
        [0, 2], abs=1e-5
    )


def test_ball_dropped_on_vertical_spring_regains_height():
    builder = MechanismBuilder()
    builder.add_connector(
        "spring",
        700 + 900j,
        700 + 600j,
        builder.add_part("ground", 500 + 900j, 900 + 900j),
        stiffness_n_m=100,
    )
    ball = builder.add_part("ball", 708 + 400j, radius=40)
    heights = [frame.readings[ball]["y_m"].value for frame in simulate_without_fault(builder.mechanism, 1.4)]
    static_deflection_m = G / 100
    assert -min(heights) == approx(
        0.8 + static_deflection_m + math.sqrt(static_deflection_m**2 + 2 * static_deflection_m * 0.8),
        rel=2e-3,
    )
    assert max(heights[40:]) == approx(0, abs=1e-3)


@pytest.mark.parametrize(("offset", "acceleration"), [(40, 20 / 3), (-40j, 40 / 3)])
def test_force_on_rolling_disc_does_not_rotate_with_rim(offset, acceleration):
    builder = MechanismBuilder()
    disc = add_rolling_disc(builder, builder.add_part("ground", 700j, 3000 + 700j), 400 + 700j)
    tail = 400 + 660j + offset
    arrow = builder.add_arrow(tail, tail + 150, disc, tail)
    assert analyse(builder.mechanism).modes == ()
    last_frame = simulate_without_fault(builder.mechanism, 0.5)[-1]
    body = last_frame.bodies[disc]
    (applied_force,) = (force for force in body.forces if force.kind == "applied")
    assert (*body.acceleration_m_s2, applied_force.torque_n_m) == approx((acceleration, 0, 0))
    for position in applied_force.position, last_frame.pose.parts_by_id[arrow].points[0]:
        assert complex(*position) - complex(*body.centre) == approx(offset)


@pytest.mark.parametrize(("heading", "energy_j"), [(1 - 1j, 12.5), (1, 18.75)])
def test_launched_disc_rotates_only_if_contact_persists(heading, energy_j):
    builder = MechanismBuilder()
    disc = add_rolling_disc(builder, builder.add_part("ground", 700j, 3000 + 700j), 400 + 700j)
    builder.add_arrow(400 + 620j, 400 + 620j + 100 * heading, disc, 400 + 620j, acts_as="velocity")
    release = analyse(builder.mechanism).release
    assert (release.readings[disc]["speed_m_s"].value, release.energy.kinetic_j) == approx((5, energy_j))


def test_launched_box_has_no_diagnostic_and_no_rotation():
    builder = MechanismBuilder()
    box = builder.add_block(400 + 400j)
    builder.add_arrow(455 + 365j, 600 + 365j, box, 455 + 365j, acts_as="velocity")
    analysis = analyse(builder.mechanism)
    assert (analysis.findings, analysis.release.energy.kinetic_j) == ((), approx(12.5))


def test_wound_rope_has_one_tension_and_follows_drum():
    builder, axle = MechanismBuilder(), 900 + 300j
    drum = builder.add_pulley(axle, 70, mass="uniform")
    rope = builder.add_rope(axle - 71.4, [(drum, -1j)], axle + 70 + 300j)
    builder.add_pin(axle - 71.4, rope, drum)
    builder.add_hanging_block(axle + 70 + 300j, rope)
    moved = move_part(builder.mechanism, drum, (-60, -40))
    assert moved.parts_by_id[rope].points[0] == approx((840 - 71.4, 260))
    last_frame = simulate_without_fault(moved, 3)[-1]
    assert [span.tension_n for span in last_frame.tensions] == approx([G / 3])
    assert last_frame.readings[drum]["spin_rad_s"].value == approx(-2 * G / 0.35)
