"""Simulated motion, and the operations of a run: dragging, changing values, and resuming from a frame."""

import cmath
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.period import measured_period
from sketch.mechanism.run import Run
from tests.mechanism.examples import (
    extract_series,
    find_part_ids,
    load_all_examples,
    load_example,
    simulate_frames,
    simulate_until,
)
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81


def get_measurement(frame, part_id, key):
    return frame.readings[part_id][key].value


def add_floor(builder, **settings):
    return builder.add_part("ground", 100 + 800j, 1800 + 800j, **settings)


def test_rebound_height_matches_restitution():
    builder = MechanismBuilder()
    add_floor(builder)
    ball = builder.add_part("ball", 900 + 370j, radius=30, bounce=0.5)
    assert get_measurement(simulate_until(builder.mechanism, 1.5 * math.sqrt(4 / G)), ball, "y_m") == approx(
        -1.5
    )


def test_elastic_collision_of_equal_boxes_transfers_velocity():
    builder = MechanismBuilder()
    ground = add_floor(builder)
    first, second = (
        builder.add_resting_box(ground, 500 + 800j, vx_m_s=2, bounce=1),
        builder.add_resting_box(ground, 800 + 800j),
    )
    frame = simulate_until(builder.mechanism, 1)
    assert [get_measurement(frame, box, "vx_m_s") for box in (first, second)] == approx([0, 2], abs=1e-6)


@pytest.mark.parametrize(("acts_as", "speed_m_s"), [("point", 0), ("disc", 2), ("rolling", 3)])
def test_ball_launched_on_rough_floor_stops_or_rolls(acts_as, speed_m_s):
    builder = MechanismBuilder()
    ball = builder.add_part("ball", 300 + 760j, radius=40, acts_as=acts_as, vx_m_s=3)
    builder.add_joint("rest", 300 + 800j, ball, add_floor(builder, friction=0.5))
    assert get_measurement(simulate_until(builder.mechanism, 1), ball, "vx_m_s") == approx(
        speed_m_s, abs=1e-6
    )


def test_friction_accelerates_stacked_box():
    builder = MechanismBuilder()
    lower = builder.add_resting_box(add_floor(builder), 500 + 800j, width=300)
    upper = builder.add_resting_box(lower, 500 + 710j, friction=0.8)
    builder.add_arrow(650 + 755j, 800 + 755j, lower, position=650 + 755j)
    release = analyse(builder.mechanism).release
    assert (
        get_measurement(release, upper, "ax_m_s2"),
        get_measurement(release, upper, "friction_n"),
    ) == approx((5, 5))


def test_box_on_beam_is_first_in_contact_pair_and_does_not_tip_if_set_level():
    builder = MechanismBuilder()
    beam = builder.add_part("beam", 300 + 400j, 900 + 400j, radius=10, mass="light")
    builder.add_support(300 + 410j, beam)
    builder.add_support(900 + 410j, beam, kind="roller")
    box = builder.add_resting_box(beam, 450 + 390j, width=60, height=160)
    builder.add_arrow(480 + 240j, 600 + 240j, box, position=480 + 240j)
    release = analyse(edits.set_value(builder.mechanism, box, "motion", "level")).release
    assert [(contact.part, contact.other) for contact in release.touches] == [(box, beam)]
    assert release.bodies[box].acceleration_m_s2 == approx((10, 0))


def test_box_rotates_from_slope_onto_floor():
    (block,) = find_part_ids(load_example(10), "block")
    assert get_measurement(simulate_until(load_example(10), 4), block, "angle_deg") == approx(30, abs=1e-4)


def test_disc_in_bowl_has_expected_frequency():
    builder, centre = MechanismBuilder(), 900 + 300j
    bowl = builder.add_part(
        "ground", *(centre + cmath.rect(400, math.radians(angle)) for angle in range(160, 19, -4))
    )
    direction = cmath.rect(1, math.radians(80))
    builder.add_joint(
        "rest",
        centre + 400 * direction,
        builder.add_part("ball", centre + 360 * direction, radius=40, acts_as="rolling"),
        bowl,
    )
    assert analyse(builder.mechanism).modes[0].frequency_rad_s == approx(math.sqrt(2 * G / 3 / 1.8), rel=1e-3)


def test_single_hinged_bar_collides_with_floor():
    builder = MechanismBuilder()
    add_floor(builder)
    bar = builder.add_part("rod", 600 + 600j, 1000 + 600j)
    builder.add_support(600 + 600j, bar, base_offset=-60j)
    assert get_measurement(simulate_until(builder.mechanism, 2), bar, "angle_deg") == approx(-30)


def test_collar_slides_outward_on_driven_rod():
    builder = MechanismBuilder(gravity=False)
    rod = builder.add_part("rod", 900 + 500j, 1500 + 500j)
    builder.add_support(900 + 500j, rod)
    collar = builder.add_block(1000 + 500j, 50, 40)
    builder.add_joint("slide", 1000 + 500j, collar, rod)
    builder.add_curved_arrow(900 + 500j, rod, acts_as="motor", speed_rad_s=2)
    assert math.dist(simulate_until(builder.mechanism, 0.5).bodies[collar].centre, (900, 500)) == approx(
        100 * math.cosh(1)
    )


def test_bar_starts_with_typed_angular_velocity():
    (link,) = find_part_ids(load_example(2), "link")
    assert get_measurement(
        Run(edits.set_value(load_example(2), link, "spin_rad_s", 3)).frame, link, "spin_rad_s"
    ) == approx(3)


def test_hinge_makes_two_span_beam_determinate():
    builder = MechanismBuilder()
    left = builder.add_part("cantilever", 300 + 500j, 700 + 500j, radius=10, mass="light")
    right = builder.add_part("beam", 700 + 500j, 1500 + 500j, radius=10, mass="light")
    builder.add_pin(700 + 500j, left, right)
    builder.add_support(1500 + 510j, right, kind="roller")
    builder.add_arrow(1100 + 300j, 1100 + 490j, right)
    analysis = analyse(builder.mechanism)
    assert [(force.force_n[1], force.torque_n_m) for force in analysis.reactions] == [
        approx((5, 10)),
        approx((5, 0)),
    ]
    assert not any("Statics" in note for note in analysis.notes)


def test_pendulum_reports_tension_and_angle():
    (rod,), (link,) = find_part_ids(load_example(1), "rod"), find_part_ids(load_example(2), "link")
    assert get_measurement(Run(load_example(1)).frame, rod, "swing_deg") == approx(90)
    assert get_measurement(simulate_until(load_example(1), 2.367842 / 4), rod, "axial_n") == approx(3 * G)
    assert get_measurement(simulate_until(load_example(2), 1.933335 / 4), link, "axial_n") == approx(
        G / 2 + 3 * G * 3 / 8
    )
    assert get_measurement(
        simulate_until(load_example(6), 0.05), find_part_ids(load_example(6), "rod")[0], "swing_deg"
    ) == approx(-15.5, abs=0.1)


@pytest.mark.parametrize("name", load_all_examples())
def test_free_body_forces_sum_to_mass_times_acceleration(name):
    frame = simulate_until(load_all_examples()[name], 0.37)
    for body in frame.bodies.values():
        mass_kg = -sum(force.force_n[1] for force in body.forces if force.kind == "weight") / G
        total_n = sum((np.array(force.force_n) for force in body.forces), np.zeros(2))
        assert total_n == approx(mass_kg * np.array(body.acceleration_m_s2), abs=1e-4)


@pytest.mark.parametrize("name", load_all_examples())
def test_results_are_independent_of_part_order(name):
    mechanism = load_all_examples()[name]
    joints = [
        replace(joint, parts=joint.parts[::-1]) if joint.kind == "pin" else joint
        for joint in mechanism.joints
    ]
    reversed_mechanism = replace(mechanism, parts=mechanism.parts[::-1], joints=tuple(joints[::-1]))
    first, second = simulate_until(mechanism, 0.2), simulate_until(reversed_mechanism, 0.2)
    for part_id, body in first.bodies.items():
        assert second.bodies[part_id].centre == approx(body.centre)
    assert [force.force_n for force in second.reactions] == [
        approx(force.force_n, abs=1e-3) for force in first.reactions
    ]


def test_retune_with_stiffer_spring_halves_period():
    (spring,), (block,), run = (
        find_part_ids(load_example(7), "spring"),
        find_part_ids(load_example(7), "block"),
        Run(load_example(7)),
    )
    before = run.advance(1)
    after = run.retune(edits.set_value(load_example(7), spring, "stiffness_n_m", 400))
    assert (after.time_s, after.bodies[block].centre) == (1, approx(before.bodies[block].centre))
    later_frames = [run.advance(1 / 60) for _ in range(90)]
    assert measured_period(*extract_series(later_frames, block, "y_m")) == approx(math.pi / 10, rel=1e-5)


def test_retune_with_moved_part_restarts_run():
    run = Run(load_example(7))
    run.advance(1)
    assert (
        run.retune(edits.move_part(load_example(7), *find_part_ids(load_example(7), "block"), (0, 50))).time_s
        == 0
    )


def test_run_resumes_from_pickled_frame():
    recorded_frames = simulate_frames(load_example(5), 1, step_s=0.1)
    resumed_frame = Run(load_example(5), pickle.loads(pickle.dumps(recorded_frames[1]))).advance(0.9)
    for part_id, body in resumed_frame.bodies.items():
        assert body.centre == approx(recorded_frames[-1].bodies[part_id].centre)


def test_pull_drags_block_and_ignores_empty_space():
    (block,), run = find_part_ids(load_example(8), "block")[:1], Run(load_example(8))
    assert not run.pull((900, 100))
    assert run.pull((795, 495))
    run.pull((700, 495))
    assert run.advance(2).bodies[block].centre[0] < 770
    run.release()
    assert all(force.kind != "pen" for force in run.advance(0.1).bodies[block].forces)


def test_stationary_box_advances_time_and_can_be_dragged():
    (block,), run = find_part_ids(load_example(10, 2), "block"), Run(load_example(10, 2))
    x, y = run.advance(100).bodies[block].centre
    run.pull((x, y))
    run.pull((x + 200, y + 115))
    frame = run.advance(1)
    assert frame.time_s == approx(101) and frame.bodies[block].centre[0] > x + 50


def test_exceeded_budget_stops_early_and_sets_slowed():
    run = Run(load_example(9, 3))
    assert not run.advance(0.01).slowed
    frame = run.advance(1000, budget_s=0.01)
    assert frame.slowed and frame.time_s < 1000


def test_mode_pose_keeps_joints_coincident():
    for mode in pickle.loads(pickle.dumps(analyse(load_example(9)))).modes:
        pose = mode.compute_pose(1)
        upper, lower = (pose.parts_by_id[rod].points for rod in find_part_ids(pose, "rod"))
        assert (upper[0], upper[1]) == (approx((960, 190)), approx(lower[0]))
        assert pose.parts_by_id[find_part_ids(pose, "ball")[1]].points[0] == approx(lower[1])
        assert 20 < max(abs(point[0] - 960) for point in lower) < 70
