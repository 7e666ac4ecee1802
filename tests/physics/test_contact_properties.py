"""Seeded random contact models: no shape enters another, and the motion matches MuJoCo's."""

import cmath
import math
import random
from itertools import combinations, permutations

import mujoco
import pytest
from pytest import approx

from recognizer.geometry.planar import (
    compute_polyline_distance,
    is_inside_polygon,
    to_complex_list,
    to_points,
)
from sketch.mechanism.polygon_geometry import compute_polygon_distribution
from sketch.physics import Body, Contact, Disc, Force, Ground, Guide, Model, Polygon, Simulation
from tests.physics.scenes import FLOOR, create_box, create_disc, simulate_model

ROOM = Ground("room", ((-3, 6), (-3, 1), (-1.5, 0), (1.5, 0), (3, 0.6), (3, 6), (-3, 6)))
MAX_DEPTH_M = 1e-5


def create_plate(body_id, corners, **motion):
    centre, gyration_m = compute_polygon_distribution(corners)
    return Body(
        body_id, (centre.real, centre.imag), 1.0, gyration_m**2, Polygon(to_points(corners)), **motion
    )


def generate_room(seed):
    """Return discs, boxes and star-shaped plates in a room with two ramps. Some start on its floor."""
    rng, bodies = random.Random(seed), []
    for body_id, x in enumerate((-1, 0, 1)[: rng.randint(2, 3)]):
        size, velocity = rng.uniform(0.2, 0.4), (rng.uniform(-4, 4), 0)
        centre = complex(x, size + rng.choice([0, 0, 1]))
        star = [centre + 0.1j + cmath.rect(size * (1 - n % 2 * 0.6), n * math.pi / 3) for n in range(6)]
        candidates = (
            create_disc(body_id, (x, centre.imag), size, velocity_m_s=velocity),
            create_box(body_id, (x, centre.imag), 0.7, 2 * size, velocity_m_s=velocity),
            create_plate(body_id, star, velocity_m_s=velocity),
        )
        bodies.append(rng.choice(candidates))
    friction, restitution = rng.choice([0, 0.3, math.inf]), rng.choice([0, 0.6, 1])
    is_idealized = rng.random() < 0.5
    contacts = [
        *(Contact(b.id, b.id, "room", friction, restitution, float(is_idealized)) for b in bodies),
        *(
            Contact(p, *p, 0, restitution, is_head_on=is_idealized)
            for p in combinations(range(len(bodies)), 2)
        ),
    ]
    return Model(tuple(bodies), (ROOM, *contacts))


def compute_outline(body, pose):
    """Return the corners of `body` at `pose` and the radius round them."""
    if isinstance(body.shape, Disc):
        return [complex(*pose.centre)], body.shape.radius_m
    return to_complex_list(map(pose.transform_point, body.shape.corners)), 0.0


def compute_signed_distance(point, corners):
    distance = compute_polyline_distance(point, [*corners, corners[0]])
    return -distance if is_inside_polygon(point, corners) else distance


@pytest.mark.parametrize("seed", range(12))
def test_no_body_enters_a_surface_or_another_body(seed):
    model = generate_room(seed)
    simulation, room = Simulation(model), to_complex_list(ROOM.points)
    for _ in range(150):  # a fixed step count bounds the cost of chatter
        simulation.advance(0.05, budget_s=0.0)
        poses = simulation.get_poses()
        outlines = [compute_outline(body, poses[body.id]) for body in model.bodies]
        for corners, radius_m in outlines:
            assert max(compute_signed_distance(corner, room) for corner in corners) + radius_m < MAX_DEPTH_M
        for (corners, radius_m), (other_corners, other_radius_m) in permutations(outlines, 2):
            distance_m = min(compute_signed_distance(corner, other_corners) for corner in corners)
            assert distance_m - radius_m - other_radius_m > -MAX_DEPTH_M
    assert simulation.fault is None


def test_very_low_elastic_bounces_do_not_sink_through_the_floor():
    ball = create_disc("ball", (0, 0.2), 0.2, velocity_m_s=(0, 0.01))
    snapshot = simulate_model(Model((ball,), (FLOOR, Contact("on", "ball", "floor", restitution=1))), 0.5)
    assert snapshot.poses["ball"].centre[1] == approx(0.2, abs=MAX_DEPTH_M)


def simulate_mujoco(bodies_xml, duration_s, friction=0.0, force_x_n=0.0):
    """Return the joint coordinates of `bodies_xml` on a floor, with a force at the first body's centre."""
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="0.0001" cone="elliptic" impratio="100" tolerance="1e-12"/>
        <default><geom solref="0.0004 1" solimp="0.999 0.999 0.001" condim="{3 if friction else 1}"
            friction="{friction or 1}"/></default>
        <worldbody><geom type="plane" size="9 9 1"/>{bodies_xml}</worldbody></mujoco>""")
    data = mujoco.MjData(model)
    data.xfrc_applied[1, 0] = force_x_n
    mujoco.mj_step(model, data, round(duration_s / model.opt.timestep))
    return data.qpos.tolist()


def format_planar_body(body, geoms_xml):
    """Return `body` for MuJoCo, whose x-z plane is the model's. `geoms_xml` is in world coordinates."""
    (x, y), inertias = body.centre, f"{body.inertia_kg_m2} " * 3
    return f"""<body><joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/>
        <joint axis="0 -1 0" pos="{x} 0 {y}"/>{geoms_xml}
        <inertial pos="{x} 0 {y}" mass="{body.mass_kg}" diaginertia="{inertias}"/></body>"""


def format_box(left, bottom, right, top):
    return f"""<geom type="box" pos="{(left + right) / 2} 0 {(bottom + top) / 2}"
        size="{(right - left) / 2} 0.1 {(top - bottom) / 2}"/>"""


def list_displacements(model, duration_s):
    poses = simulate_model(model, duration_s).poses
    return [
        value
        for body in model.bodies
        for (x, y), angle_rad, (initial_x, initial_y) in [poses[body.id]]
        for value in (x - initial_x, y - initial_y, angle_rad)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_toppling_concave_plate_matches_mujoco(seed):
    rng = random.Random(seed)
    stem, height, arm, friction = (
        rng.uniform(0.1, 0.2),
        rng.uniform(0.8, 1.2),
        rng.uniform(0.7, 1),
        seed % 2 * 2,
    )
    underside = (height - 0.2) * 1j
    plate = create_plate(
        "plate", [0j, stem, stem + underside, arm + underside, arm + height * 1j, height * 1j]
    )
    model = Model((plate,), (FLOOR, Contact("on", "plate", "floor", friction)))
    geoms_xml = format_box(0, 0, stem, height) + format_box(stem, height - 0.2, arm, height)
    expected = simulate_mujoco(format_planar_body(plate, geoms_xml), 0.3, friction)
    assert expected[2] < -0.02
    assert list_displacements(model, 0.3) == approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_pushed_tall_box_matches_mujoco(seed):
    rng = random.Random(seed)
    width, force_n = rng.uniform(0.1, 0.3), rng.uniform(4, 5)
    box = create_box("box", (0, 0.5), width, 1.0)
    elements = FLOOR, Contact("on", "box", "floor", 1.0), Force("push", "box", box.centre, (force_n, 0))
    expected = simulate_mujoco(
        format_planar_body(box, format_box(-width / 2, 0, width / 2, 1)), 0.3, 1, force_n
    )
    assert expected[2] < -0.02
    assert list_displacements(Model((box,), elements), 0.3) == approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_particle_on_movable_wedge_matches_mujoco(seed):
    rng = random.Random(seed)
    slope_rad = rng.uniform(0.3, 0.7)
    downhill = cmath.rect(1, -slope_rad)
    top, foot = -2 * downhill, -1.5 * downhill
    wedge = create_plate("wedge", [top, 0j, top.real + 0j])
    centre, slab_centre = foot + 0.1j * downhill, foot - 0.05j * downhill
    box = create_box("box", (centre.real, centre.imag), 0.3, 0.2, rng.uniform(0.3, 2), -slope_rad)
    contacts = Contact(0, "wedge", "floor"), Contact(1, "box", "wedge", foot=(foot.real, foot.imag))
    model = Model((wedge, box), (FLOOR, Guide("box", "box"), *contacts))
    slab_xml = f"""<geom type="box" pos="{slab_centre.real} 0 {slab_centre.imag}" size="0.8 0.1 0.05"
        euler="0 {math.degrees(slope_rad)} 0"/>"""
    sphere_xml = f'<geom pos="{centre.real} 0 {centre.imag}" size="0.1"/>'
    wedge_xml = format_planar_body(wedge, slab_xml + format_box(top.real, 0, 0, 0.01))
    expected = simulate_mujoco(wedge_xml + format_planar_body(box, sphere_xml), 0.3)
    assert list_displacements(model, 0.3) == approx(expected, abs=1e-3)
