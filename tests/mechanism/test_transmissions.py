"""Hubs, gears, belts, pegs and torsion springs, from parts to readings, figures and edits."""

import cmath
import math
import random
from itertools import pairwise, starmap

import pytest
from pytest import approx

from recognizer.geometry.planar import is_inside_polygon, to_complex, to_complex_list
from sketch.lesson.page import Page
from sketch.lesson.validation import validate_page
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.gear_teeth import get_gear_teeth
from sketch.mechanism.kinds import figure
from sketch.mechanism.meshes import GearPair, list_meshes
from sketch.mechanism.run import Run
from tests.mechanism import transmission_lessons as lessons
from tests.mechanism.examples import find_part_ids, simulate_frames, simulate_until
from tests.mechanism.random_edits import apply_random_edit
from tests.mechanism.transmission_builder import TransmissionBuilder

G = 9.81
EXAMPLES = {
    f"{title} {number}": builder.mechanism
    for title, pages in lessons.LESSONS.items()
    for number, (builder, _) in enumerate(pages, 1)
}


def read_values(frame, key):
    return [readings[key].value for readings in frame.readings.values() if key in readings]


def read_release(builder, key):
    return read_values(analyse(builder.mechanism).release, key)


def test_stepped_pulley_uses_radius_of_each_rope():
    alpha = G * (2 * 0.3 - 3 * 0.15) / (0.18 + 2 * 0.3**2 + 3 * 0.15**2)
    assert read_release(lessons.build_stepped_pulley(), "ay_m_s2") == approx([-0.3 * alpha, 0.15 * alpha])


def test_spool_and_yo_yo_match_closed_forms():
    assert read_release(lessons.build_spool(), "ax_m_s2") == approx([3 * (1 - 0.5) / (1.5 * 2)])
    assert read_release(lessons.build_yo_yo(), "ay_m_s2") == approx([-G / (1 + 0.5 / 0.2**2)])


@pytest.mark.parametrize("radius", [190, 95])
def test_sprung_rope_on_torsion_sprung_drum_has_both_modes(radius):
    builder, centre = TransmissionBuilder(radius / 0.2), 850 + 290j
    drum = builder.add_wheel(centre, 190, 95, mass_kg=1, inertia_kg_m2=0.5)
    builder.add_torsion_spring(centre, centre - 290, drum, stiffness_n_m_rad=2000)
    knot = centre + radius + 220j
    rope = builder.add_wound_rope(drum, centre + radius, knot)
    spring = builder.add_connector("spring", knot, knot + 240j, rope, stiffness_n_m=4000)
    builder.add_hanging_block(knot + 240j, spring, mass_kg=5)
    analysis = analyse(builder.mechanism)
    expected_rad_s = [math.sqrt(2560 + sign * math.sqrt(2560**2 - 3.2e6)) for sign in (-1, 1)]
    assert ([mode.frequency_rad_s for mode in analysis.modes], analysis.dof) == (approx(expected_rad_s), 2)
    assert analysis.findings == ()


def test_differential_hoist_wraps_both_circles_of_one_wheel():
    builder, axle = TransmissionBuilder(), 900 + 200j
    wheel = builder.add_wheel(axle, 120, 80)
    lower = builder.add_wheel(axle - 20 + 400j, 100, axle="free", motion="guided", mass_kg=10)
    rope = builder.add_part("rope", axle - 120, axle - 120, axle - 20 + 500j, axle + 80, axle + 80)
    for position, part_id in (axle - 120, wheel), (axle - 20 + 500j, lower), (axle + 80, wheel):
        builder.add_joint("wrap", position, rope, part_id)
        if part_id == wheel:
            builder.add_pin(position, rope, wheel)
    builder.add_curved_arrow(axle, wheel, acts_as="motor", speed_rad_s=-1)
    moved = edits.move_part(builder.mechanism, lower, (0, 60))
    for mechanism in builder.mechanism, moved:
        assert analyse(mechanism).release.bodies[lower].velocity_m_s == approx((0, (0.6 - 0.4) / 2))


def test_motor_speed_is_carried_through_trains():
    assert read_release(lessons.build_compound_train(), "spin_rad_s") == approx([4.5, -1.5, 0.5])
    assert read_release(lessons.build_planetary_train(), "spin_rad_s") == approx([0, 2, -1, 0.5])


@pytest.mark.parametrize("name", ["Gears 1", "Gears 2", "Belts 1", "Belts 3"])
def test_curved_arrow_stays_on_axle_of_its_wheel(name):
    (arrow,), pose = find_part_ids(EXAMPLES[name], "torque"), simulate_until(EXAMPLES[name], 1.0).pose
    assert pose.parts_by_id[arrow].points[0] == approx(EXAMPLES[name].parts_by_id[arrow].points[0])


def test_rack_and_torsion_lessons_have_closed_form_modes():
    assert analyse(lessons.build_rack_and_pinion().mechanism).modes[0].frequency_rad_s == approx(5)
    analysis = analyse(lessons.build_torsion_pendulum().mechanism)
    assert analysis.modes[0].frequency_rad_s == approx(math.sqrt((60 - 2 * G * 0.8) / (2 * 0.8**2)))


def test_torsion_spring_reports_twist_torque_and_reaction():
    frame = simulate_until(lessons.build_torsion_pendulum().mechanism, 0.2)
    (twist_deg,), (torque_n_m,) = read_values(frame, "twist_deg"), read_values(frame, "torque_n_m")
    assert twist_deg > 10 and torque_n_m == approx(60 * math.radians(twist_deg))
    assert sum(reaction.torque_n_m for reaction in frame.reactions) == approx(-torque_n_m)


@pytest.mark.parametrize(("run", "sign"), [("open", 1), ("crossed", -1)])
def test_belt_on_hub_reports_speed_and_tensions(run, sign):
    frame = simulate_until(lessons.build_belt_drive(run).mechanism, 1.0)
    assert read_values(frame, "spin_rad_s") == approx([2, sign])
    assert read_values(frame, "speed_m_s") == approx([0.2])
    assert [span.tension_n for span in frame.tensions] == approx([1.8, 0])


def test_conveyor_drags_box_up_to_its_speed_and_drops_it_off_the_end():
    mechanism = lessons.build_conveyor(friction=0.1).mechanism
    (box,), run = find_part_ids(mechanism, "block"), Run(mechanism)
    frame = run.advance(1.0)
    assert frame.bodies[box].velocity_m_s == approx((0.1 * G, 0))
    assert read_values(frame, "torque_n_m") == approx([-0.1 * 2 * G * 0.3])
    assert [contact.sliding for contact in frame.touches] == [True]
    assert sorted(span.tension_n for span in frame.tensions) == approx([0, 0.1 * 2 * G])
    frame = run.advance(1.0)
    assert (frame.bodies[box].velocity_m_s, frame.energy.lost_j) == (approx((1.2, 0)), approx(1.2**2))
    assert [contact.sliding for contact in frame.touches] == [False]
    frame = run.advance(4.0)
    assert frame.fault is None and frame.readings[box]["y_m"].value < -0.9


def test_conveyor_with_no_coefficient_carries_box_from_the_start():
    assert read_release(lessons.build_conveyor(), "vx_m_s") == approx([1.2])


def test_box_on_sloping_belt_turns_its_wheels():
    builder, direction = TransmissionBuilder(), cmath.rect(1, math.radians(150))
    upper, lower = (builder.add_wheel(1400 + 300j + n * 900 * direction, 60, mass_kg=3) for n in range(2))
    belt = builder.add_belt(lower, 60, upper, 60, friction=0.9)
    builder.add_resting_box(belt, 1400 + 300j + direction * (300 + 60j), -direction, mass_kg=2)
    analysis = analyse(builder.mechanism)
    assert read_values(analysis.release, "acceleration_m_s2") == approx([2 * G * 0.5 / (2 + 3)])
    assert analysis.findings == ()


@pytest.mark.parametrize("speed_rad_s", [2, -2])
def test_motor_starts_with_rope_taut_when_raising_or_lowering(speed_rad_s):
    builder, axle = TransmissionBuilder(), 900 + 200j
    drum = builder.add_wheel(axle, 100)
    builder.add_hanging_block(axle + 100 + 400j, builder.add_wound_rope(drum, axle + 100, axle + 100 + 400j))
    builder.add_curved_arrow(axle, drum, acts_as="motor", speed_rad_s=speed_rad_s)
    assert read_release(builder, "vy_m_s") == approx([0.5 * speed_rad_s])
    assert read_release(builder, "tension_n") == approx([G])


@pytest.mark.parametrize(("start", "expected_speeds"), [("kick", [2, 0]), ("steady", [2, -1])])
def test_starting_velocity_keeps_ropes_taut_only_if_steady(start, expected_speeds):
    builder = lessons.build_stepped_pulley()
    block = find_part_ids(builder.mechanism, "block")[0]
    builder.add_arrow(840 + 600j, 840 + 470j, block, acts_as="velocity", speed_m_s=2, start=start)
    assert read_release(builder, "vy_m_s") == approx(expected_speeds)


def test_bar_rests_on_smooth_peg():
    builder, hinge, direction = TransmissionBuilder(), 500 + 700j, cmath.rect(1, math.radians(-30))
    bar = builder.add_part("rod", hinge, hinge + 800 * direction, mass_kg=3)
    builder.add_support(hinge, bar)
    peg = builder.add_part("peg", hinge + (600 + 12j) * direction, radius=12)
    builder.add_joint("rest", hinge + 600 * direction, bar, peg)
    analysis = analyse(builder.mechanism)
    expected_n = 3 * G * math.cos(math.radians(30)) * 400 / 600
    assert ([touch.normal_n for touch in analysis.touches], analysis.findings) == (
        [approx(expected_n, 1e-4)],
        (),
    )


def test_typed_gear_radius_changes_ratio_and_keeps_mesh():
    train = edits.set_value(EXAMPLES["Gears 1"], 1, "radius_m", "90 mm")
    assert read_values(analyse(train).release, "spin_rad_s") == approx([4.5, -2.25, 0.75])
    assert [part.points[0][0] for part in train.parts[:3]] == approx([520, 790, 1070])
    with pytest.raises(ValueError, match="inside the next circle"):
        edits.set_value(train, 2, "hub_1_m", 0.5)


def test_gear_that_rolls_on_fixed_rack_has_no_finding():
    builder, centre = TransmissionBuilder(), 900 + 500j
    gear = builder.add_wheel(centre, 100, kind="ball", acts_as="disc", mass_kg=2)
    builder.add_joint("mesh", centre + 100j, gear, builder.add_part("ground", 400 + 600j, 1400 + 600j))
    builder.add_connector(
        "spring", 400 + 500j, centre, builder.add_ceiling(400 + 500j), gear, stiffness_n_m=75
    )
    analysis = analyse(builder.mechanism)
    assert ([mode.frequency_rad_s for mode in analysis.modes], analysis.findings) == ([approx(5)], ())


def test_weights_slide_their_rope_over_peg():
    builder, centre = TransmissionBuilder(), 900 + 300j
    peg = builder.add_part("peg", centre, radius=70)
    rope = builder.add_rope(centre - 70 + 300j, [(peg, -1j)], centre + 70 + 300j)
    for side, mass_kg in (-70, 3), (70, 1):
        builder.add_hanging_block(centre + side + 300j, rope, mass_kg=mass_kg)
    analysis = analyse(builder.mechanism)
    assert [span.tension_n for span in analysis.tensions] == approx([1.5 * G] * 2)
    assert ([force.force_n for force in analysis.reactions], analysis.findings) == ([approx((0, 3 * G))], ())


def test_string_on_peg_keeps_its_readings_and_drawn_length():
    mechanism = lessons.build_pendulum_and_peg().mechanism
    (string,), frames = find_part_ids(mechanism, "rod"), simulate_frames(mechanism, 2, step_s=0.1)
    assert {len(frame.tensions) for frame in frames} == {1, 2}
    assert {tuple(frame.readings[string]) for frame in frames} == {("swing_deg", "slack_m", "tension_n")}
    assert max(frame.readings[string]["swing_deg"].value for frame in frames) > 65
    for frame in frames:
        points = figure(frame.pose.parts_by_id[string], frame.pose)[0].points
        assert sum(starmap(math.dist, pairwise(points))) == approx(560, abs=0.1)


@pytest.mark.parametrize("name", ["Gears 1", "Gears 2", "Gears 3"])
def test_teeth_interlock_throughout_run(name):
    for frame in simulate_frames(EXAMPLES[name], 2, step_s=0.37):
        teeth = get_gear_teeth(frame.pose)
        for mesh in list_meshes(frame.pose):
            outline = teeth.circles[mesh.gear.wheel.id][mesh.gear.radius].compute_outline()
            if isinstance(mesh, GearPair):
                mate_outline = teeth.circles[mesh.other.wheel.id][mesh.other.radius].compute_outline()
                assert {is_inside_polygon(vertex, mate_outline) for vertex in outline} == {mesh.other.is_ring}
            else:
                rack_teeth = [to_complex_list(tooth.points) for tooth in teeth.rack_figures[mesh.rack.id]]
                assert not any(is_inside_polygon(v, tooth) for v in outline for tooth in rack_teeth)


def summarize_motion(mechanism):
    release = analyse(mechanism).release
    return read_values(release, "spin_rad_s") + read_values(release, "alpha_rad_s2")


@pytest.mark.parametrize("name", EXAMPLES)
def test_duplicate_has_same_motion(name):
    mechanism = EXAMPLES[name]
    part_ids = list(mechanism.parts_by_id)
    copy = edits.remove(edits.duplicate(mechanism, part_ids, (40, 70)), part_ids)
    assert summarize_motion(copy) == approx(summarize_motion(mechanism), abs=1e-9)


@pytest.mark.parametrize("name", ["Hubs 1", "Gears 1", "Gears 2", "Gears 3", "Belts 1", "Belts 2"])
def test_dragging_any_part_keeps_ratios_and_joints_on_their_circles(name):
    mechanism = EXAMPLES[name]
    for part_id in (*find_part_ids(mechanism, "pulley"), *find_part_ids(mechanism, "belt")):
        moved = edits.move_part(mechanism, part_id, (70, -40))
        assert moved.parts_by_id[part_id].points != mechanism.parts_by_id[part_id].points
        assert summarize_motion(moved) == approx(summarize_motion(mechanism), abs=1e-6)
        for joint in (joint for joint in moved.joints if joint.kind in ("wrap", "mesh")):
            for wheel in (moved.parts_by_id[i] for i in joint.parts if i in find_part_ids(moved, "pulley")):
                assert math.dist(wheel.points[0], joint.at) == approx(wheel.find_nearest_radius(joint.at))


def test_resized_hub_keeps_its_belt_rope_and_mate():
    belt_drive = EXAMPLES["Belts 1"]
    resized = edits.set_hub_radii(belt_drive, find_part_ids(belt_drive, "pulley")[1], [0.05])
    assert read_values(analyse(resized).release, "alpha_rad_s2")[1] == approx(0.09 / 0.36)
    yo_yo = edits.set_hub_radii(EXAMPLES["Hubs 3"], 1, [0.08])
    assert analyse(yo_yo).release.bodies[1].acceleration_m_s2 == approx((0, -G / (1 + 0.5 / 0.8**2)))
    train = edits.set_hub_radii(EXAMPLES["Gears 1"], 2, [0.14])
    assert read_values(analyse(train).release, "spin_rad_s") == approx([4.5, -1.5, 1.0])
    assert abs(
        to_complex(train.parts_by_id[3].points[0]) - to_complex(train.parts_by_id[2].points[0])
    ) == approx(350)


def test_joining_by_hand_makes_mesh_and_restores_belt():
    train = EXAMPLES["Gears 1"]
    mesh = next(joint for joint in train.joints if joint.kind == "mesh")
    rejoined = edits.join(edits.unjoin(train, mesh.id), *mesh.parts, mesh.at)
    assert summarize_motion(rejoined) == approx(summarize_motion(train))
    belt_drive = EXAMPLES["Belts 2"]
    wrap = [joint for joint in belt_drive.joints if joint.kind == "wrap"][-1]
    parted = edits.unjoin(belt_drive, wrap.id)
    assert "not on two wheels" in analyse(parted).findings[0].message
    assert summarize_motion(edits.join(parted, *wrap.parts, wrap.at)) == approx(summarize_motion(belt_drive))


@pytest.mark.parametrize("name", EXAMPLES)
def test_random_edits_leave_valid_drawable_mechanism(name):
    mechanism, rng = EXAMPLES[name], random.Random(name)
    for _ in range(8):
        mechanism = apply_random_edit(mechanism, rng)
        validate_page(Page(mechanism))
        pose = Run(mechanism).advance(0.02).pose
        assert all(figure(part, pose) for part in pose.parts)
