"""Friction, collisions, tipping, particles, plates and cams match their closed-form solutions."""

import cmath
import math
import random
from itertools import pairwise

import pytest
from pytest import approx

from recognizer.geometry.planar import is_inside_polygon, normalize_vector, to_complex
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import create_caption
from sketch.mechanism.run import Run
from tests.mechanism import contact_lessons as lessons
from tests.mechanism.contact_lessons import FLOOR_Y, create_floor
from tests.mechanism.examples import find_part_ids, simulate_frames, simulate_until
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81


def get_accelerations(builder):
    return [body.acceleration_m_s2[0] for body in analyse(builder.mechanism).release.bodies.values()]


def get_velocities(mechanism, time_s):
    return [body.velocity_m_s[0] for body in simulate_until(mechanism, time_s).bodies.values()]


def add_ball(builder, surface, foot, radius=40, direction=1, **settings):
    ball = builder.add_part("ball", foot - 1j * radius * direction, radius=radius, **settings)
    builder.add_joint("rest", foot, ball, surface)
    return ball


@pytest.mark.parametrize(("force_n", "acceleration"), [(24.52, 0), (24.53, 24.53 / 5 - 0.35 * G)])
def test_static_friction_holds_until_its_limit_and_then_kinetic_applies(force_n, acceleration):
    builder = lessons.build_pushed_crate(force_n)
    assert get_velocities(builder.mechanism, 1) == approx([acceleration])
    assert create_caption(builder.parts[2], builder.mechanism).text == "5 kg\nμs = 0.5\nμk = 0.35"


@pytest.mark.parametrize("joint_kind", ["rest", "slide"])
def test_rising_force_breaks_away_at_the_static_limit(joint_kind):
    builder, floor = create_floor(friction=0.2, static_friction=0.5)
    box = builder.add_block(500 + 655j, motion="level")
    builder.add_joint(joint_kind, 500 + FLOOR_Y, box, floor)
    builder.add_arrow(300 + 655j, 445 + 655j, box, force_n=G, varies="sine", frequency_rad_s=1)
    start_s = math.asin(0.5)
    expected = G * (math.cos(start_s) - math.cos(1) - 0.2 * (1 - start_s))
    assert get_velocities(builder.mechanism, 1) == approx([expected], rel=2e-6)


def test_lone_static_coefficient_is_also_kinetic():
    builder, floor = create_floor(static_friction=0.4)
    builder.add_resting_box(floor, 500 + FLOOR_Y, vx_m_s=3)
    assert get_accelerations(builder) == approx([-0.4 * G])
    values = {quantity.key: value for quantity, value in edits.fields(builder.mechanism, floor)}
    assert values["friction"] == values["static_friction"] == 0.4


def test_block_that_stops_on_a_slope_is_held_by_static_friction():
    builder, uphill = MechanismBuilder(), cmath.rect(1, math.radians(-25))
    slope = builder.add_part(
        "ground", 300 + FLOOR_Y, 300 + FLOOR_Y + 1000 * uphill, friction=0.3, static_friction=0.6
    )
    velocity = {"vx_m_s": 3 * uphill.real, "vy_m_s": -3 * uphill.imag}
    box = builder.add_resting_box(slope, 300 + FLOOR_Y + 100 * uphill, uphill, **velocity)
    distance_m = 9 / (2 * G * (0.3 * uphill.real - uphill.imag))
    assert simulate_until(builder.mechanism, 2).readings[box]["x_m"].value == approx(distance_m * uphill.real)


def test_friction_on_a_body_means_the_contact_beneath_it():
    builder = lessons.build_stacked_blocks()
    assert get_accelerations(builder) == approx([(12 - 0.6 * G) / 4, 0.1 * G])
    builder.parts[4].typed.clear()
    assert get_accelerations(builder) == approx([(12 - 0.5 * G) / 4, 0])


@pytest.mark.parametrize("owner", ["ladder", "ground", "joints"])
@pytest.mark.parametrize("friction", [0.1, 0.5])
def test_friction_that_is_set_replaces_a_ladders_grip_and_leaves_its_wall_smooth(owner, friction):
    builder, foot, top = MechanismBuilder(), 800 + FLOOR_Y, 600 + FLOOR_Y - 200j * math.sqrt(3)
    ids = {"ground": builder.add_part("ground", 600 + 100j, 600 + FLOOR_Y, 1500 + FLOOR_Y)}
    ids["ladder"] = builder.add_part("rod", foot, top, footing="just_enough")
    for point in foot, top:
        builder.add_joint("rest", point, ids["ladder"], ids["ground"])
    if owner == "joints":
        mechanism = edits.set_contact_value(builder.mechanism, *ids.values(), "friction", 0.9)
        for joint, value in zip(builder.joints, (friction, 0), strict=True):
            mechanism = edits.set_joint_value(mechanism, joint.id, "friction", value)
    else:
        mechanism = edits.set_value(builder.mechanism, ids[owner], "friction", friction)
    touches = analyse(mechanism).touches
    ratios = sorted(abs(touch.friction_n) / touch.normal_n for touch in touches)
    assert ratios == approx([0, min(friction, 1 / (2 * math.sqrt(3)))])


@pytest.mark.parametrize(
    ("friction", "acceleration"), [(0, G / 2), (0.1, G / 2 - 0.1 * G * 0.75**0.5), (0.3, G / 3)]
)
def test_friction_that_is_set_replaces_assumed_rolling(friction, acceleration):
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(30))
    slope = builder.add_part("ground", 300 + 300j, 300 + 300j + 900 * downhill, friction=friction)
    add_ball(builder, slope, 300 + 300j + 100 * downhill, direction=downhill, acts_as="rolling")
    assert get_accelerations(builder) == approx([acceleration * downhill.real])


@pytest.mark.parametrize("acts_as", ["point", "disc", "rolling"])
@pytest.mark.parametrize("target_radius", [40, 39.7, 70])
def test_equal_balls_exchange_velocities_whatever_their_drawn_sizes(acts_as, target_radius):
    builder, floor = create_floor()
    add_ball(builder, floor, 400 + FLOOR_Y, acts_as=acts_as, vx_m_s=2, bounce=1)
    add_ball(builder, floor, 700 + FLOOR_Y, target_radius, acts_as=acts_as)
    assert get_velocities(builder.mechanism, 1.5) == approx([0, 2], abs=1e-6)


@pytest.mark.parametrize("units_per_m", [10, 200, 20000])
@pytest.mark.parametrize("restitution", [0, 0.4, 1])
def test_low_box_hits_high_box_in_one_dimension_at_any_scale(units_per_m, restitution):
    builder, floor = create_floor(units_per_m)
    builder.add_resting_box(floor, 400 + FLOOR_Y, 1, 100, 40, vx_m_s=3, bounce=restitution)
    builder.add_resting_box(floor, 700 + FLOOR_Y, 1, 150, 200, mass_kg=2)
    expected = [1 - 2 * restitution, 1 + restitution]
    assert get_velocities(builder.mechanism, 80 / units_per_m) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("degrees", [20, 45, 70])
@pytest.mark.parametrize("restitution", [0, 1])
def test_collision_near_ramp_foot_is_the_level_one(degrees, restitution):
    builder, floor = create_floor()
    foot, downhill = 700 + FLOOR_Y, cmath.rect(1, math.radians(degrees))
    slope = builder.add_part("ground", foot - 600 * downhill, foot)
    builder.add_resting_box(slope, foot - 400 * downhill, downhill, 90, 80, bounce=restitution)
    builder.add_resting_box(floor, foot + 125, 1, 90, 110)
    speed = math.sqrt(2 * G * (400 * downhill.imag + 40 * downhill.real - 40) / 200)
    velocities = get_velocities(builder.mechanism, math.sqrt(4 / G / downhill.imag) + 0.2)
    assert velocities == approx([speed * (1 - restitution) / 2, speed * (1 + restitution) / 2], abs=1e-6)


@pytest.mark.parametrize("distance", [46, 60, 300])
def test_box_keeps_its_speed_onto_a_ramp_from_any_distance(distance):
    builder, floor = create_floor()
    uphill = cmath.rect(1, math.radians(-30))
    builder.add_part("ground", 900 + FLOOR_Y, 900 + FLOOR_Y + 900 * uphill)
    box = builder.add_resting_box(floor, 900 - distance + FLOOR_Y, 1, 90, 80, vx_m_s=5)
    frame = simulate_until(builder.mechanism, 0.8)
    readings = {key: reading.value for key, reading in frame.readings[box].items()}
    assert readings["speed_m_s"] ** 2 + 2 * G * readings["y_m"] == approx(25)
    assert readings["angle_deg"] == approx(30)


def test_cart_keeps_its_energy_onto_a_ramp():
    builder = MechanismBuilder()
    track = builder.add_part("ground", FLOOR_Y, 900 + FLOOR_Y, 1900 + FLOOR_Y - 300j)
    cart = builder.add_block(600 + 630j, 240, 60, motion="level", vx_m_s=3)
    for x in 520, 680:
        builder.add_pin(x + 670j, cart, add_ball(builder, track, x + FLOOR_Y, 30, acts_as="wheel"))
    frame = simulate_until(builder.mechanism, 1.3)
    assert frame.readings[cart]["angle_deg"].value == approx(math.degrees(math.atan(0.3)))
    assert frame.energy.lost_j == approx(0, abs=1e-6)


def test_box_tips_when_the_moment_about_its_corner_says_so():
    assert get_accelerations(lessons.build_tall_box(250)) == [0]
    mechanism = lessons.build_tall_box(375).mechanism
    expected = -(25 * 1.5 - 10 * G * 0.3) / (10 * (0.6**2 + 1.6**2) / 3)
    assert analyse(mechanism).release.readings[2]["alpha_rad_s2"].value == approx(expected)
    for motion in "level", "particle":
        assert get_velocities(edits.set_value(mechanism, 2, "motion", motion), 1) == [0]


@pytest.mark.parametrize(("height", "tips"), [(160, False), (190, True)])
def test_box_on_a_ramp_tips_if_its_centre_is_beyond_its_corner(height, tips):
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(30))
    foot = 900 + FLOOR_Y
    track = builder.add_part("ground", foot - 600 * downhill, foot, foot + 600, friction=1)
    builder.add_resting_box(track, foot - 400 * downhill, downhill, 100, height)
    assert (get_accelerations(builder) != [0]) == tips


def test_overhanging_box_turns_about_the_edge():
    readings = analyse(lessons.build_overhang().mechanism).release.readings[2]
    squared_arm_m2 = (1.4**2 + 0.45**2) / 12 + 0.15**2 + 0.225**2
    assert readings["alpha_rad_s2"].value == approx(-G * 0.15 / squared_arm_m2)


@pytest.mark.parametrize("speed", [0.3, 3])
def test_particle_leaves_an_edge_as_a_projectile(speed):
    mechanism = edits.set_value(lessons.build_table_edge().mechanism, 3, "vx_m_s", speed)
    readings = simulate_until(mechanism, 4 / 3 / speed + 0.4).readings[3]
    assert [readings[key].value for key in ("x_m", "y_m")] == approx(
        [4 / 3 + 0.4 * speed, -G * 0.08], rel=1e-5
    )


def test_particle_rounds_a_loop_with_the_textbooks_normal_force_and_leaves_it():
    frames = simulate_frames(lessons.build_loop(3).mechanism, 2.4)
    loop_frames = [f for f in frames if f.bodies[2].centre[0] > 850 and f.bodies[2].centre[1] < 730]
    assert len(loop_frames) > 20
    for frame in loop_frames:
        cosine = (frame.bodies[2].centre[1] - 585) / 150
        assert [touch.normal_n for touch in frame.touches] == approx([G * (4 + 3 * cosine)])
    assert frames[-1].bodies[2].centre == approx((1735, 735))


def test_particle_leaves_a_loop_where_the_normal_force_vanishes():
    frames = simulate_frames(lessons.build_loop(2).mechanism, 1.4)
    airborne = next(frame for frame in frames if not frame.touches)
    assert airborne.bodies[2].velocity_m_s[0] == approx(-2 / 3 * math.sqrt(2 / 3 * G * 0.5))


def test_particle_conserves_energy_between_two_ramps_for_a_minute():
    builder, downhill = MechanismBuilder(), cmath.rect(1, math.radians(40))
    foot = 700 + FLOOR_Y
    track = builder.add_part("ground", foot - 600 * downhill, foot, foot + 300, foot + 1200 - 500j)
    builder.add_resting_box(track, foot - 400 * downhill, downhill)
    energy = simulate_until(builder.mechanism, 60).energy
    assert (energy.total_j, energy.lost_j) == approx((0, 0), abs=1e-6 * G)


def test_block_and_movable_wedge_conserve_momentum_and_energy():
    builder = lessons.build_movable_wedge()
    assert get_accelerations(builder)[0] == approx(-G * 0.5 * 0.75**0.5 / 3.25)
    drop_m = (300 + 40 * 0.75**0.5 - 40) / 500
    speed = math.sqrt(2 * G * drop_m * 3 / 4)
    assert get_velocities(builder.mechanism, 0.72) == approx([-speed / 3, speed])


def test_concave_plate_swings_about_its_centroid():
    # Two rectangles, 1 m by 0.25 m and 0.25 m by 0.75 m, with the pin at the origin.
    rectangles = [(1, 0.25, 0.375 + 0j), (0.25, 0.75, 0.5j)]
    moment = abs(sum(a * b * centre for a, b, centre in rectangles))
    inertia = sum(a * b * ((a**2 + b**2) / 12 + abs(centre) ** 2) for a, b, centre in rectangles)
    (mode,) = analyse(lessons.build_hanging_bracket().mechanism).modes
    assert mode.period_s == approx(math.tau * math.sqrt(inertia / (G * moment)))


def test_ball_rests_in_the_notch_of_a_concave_plate():
    builder, floor = create_floor()
    plate = builder.add_part("plate", 600 + 400j, 800 + 600j, 1000 + 400j, 1000 + FLOOR_Y, 600 + FLOOR_Y)
    builder.add_joint("rest", 800 + FLOOR_Y, plate, floor)
    builder.add_joint("rest", 760 + 560j, builder.add_part("ball", 800 + 520j, radius=40 * 2**0.5), plate)
    normal_forces = sorted(touch.normal_n for touch in simulate_until(builder.mechanism, 1).touches)
    assert normal_forces == approx([G / 2**0.5, G / 2**0.5, 2 * G])


def test_eccentric_cam_drives_its_follower_harmonically():
    mechanism = lessons.build_cam(2).mechanism
    (follower,) = find_part_ids(mechanism, "block")
    for frame in simulate_frames(mechanism, 3.5, step_s=0.25):
        lift_m = 0.06 * math.sin(2 * frame.time_s)
        assert frame.readings[follower]["y_m"].value == approx(lift_m, abs=1e-7)
        assert sum(touch.normal_n for touch in frame.touches) == approx(G - 4 * lift_m)


def test_follower_leaves_a_fast_cam():
    run = Run(lessons.build_cam(20).mechanism)
    separation_s = math.asin(G / 24) / 20
    assert run.advance(0.999 * separation_s).touches
    assert not run.advance(0.002 * separation_s).touches


@pytest.mark.parametrize("seed", range(10, 18))
def test_no_body_passes_through_a_random_track(seed):
    rng, builder = random.Random(seed), MechanismBuilder()
    profile = [x + FLOOR_Y - 1j * rng.choice([0, 0, 40, 150, 300]) for x in range(200, 1800, 300)]
    outline = [200 - 3000j, *profile, 1700 - 3000j]
    track = builder.add_part("ground", *outline, friction=rng.choice([0, 0.2]))
    for start, end in rng.sample(list(pairwise(profile)), 3):
        foot, direction, speed = (start + end) / 2, normalize_vector(end - start), rng.uniform(-5, 5)
        settings = {"vx_m_s": speed * direction.real, "vy_m_s": -speed * direction.imag}
        settings |= {"bounce": rng.choice([0, 0, 0.5]), "mass_kg": rng.uniform(0.5, 3)}
        if acts_as := rng.choice(["point", "rolling", None, None]):
            add_ball(builder, track, foot, rng.uniform(30, 60), direction, acts_as=acts_as, **settings)
        else:
            builder.add_resting_box(
                track, foot, direction, rng.uniform(60, 140), rng.uniform(60, 110), **settings
            )
    for frame in simulate_frames(builder.mechanism, 2, step_s=0.1):
        assert frame.fault is None
        for centre in (to_complex(body.centre) for body in frame.bodies.values()):
            assert is_inside_polygon(centre, outline)


def test_particle_that_barely_passes_the_top_of_a_wedge_slides_back():
    builder, floor = create_floor()
    foot, uphill = 700 + FLOOR_Y, cmath.rect(1, math.radians(-40))
    top = foot + 400 * uphill
    builder.add_part("ground", foot, top, top.real + FLOOR_Y, foot)
    speed = math.sqrt(2 * G * (-400 * uphill.imag - 45 * (1 - uphill.real) + 5) / 200)
    builder.add_resting_box(floor, foot - 100, vx_m_s=speed)
    assert get_velocities(builder.mechanism, 2.2) == approx([-speed], rel=1e-3)
