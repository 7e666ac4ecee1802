"""Compares seeded random mechanisms and structures with two independent solvers, MuJoCo and PyNite."""

import itertools
import math

import mujoco
import numpy as np
import pytest
from Pynite import FEModel3D
from pytest import approx

from sketch.physics import Force, Load, Model, Pin, Torque, Weld, analyse
from tests.physics.scenes import create_bar, create_roller, create_spring, simulate_model

EI, EA = 2e6, 3e8
STIFFNESS = {"bending_stiffness_n_m2": EI, "axial_stiffness_n": EA}


def generate_random_linkage(seed):
    """Return (points, masses, is_closed) for a pinned chain of bars. Odd seeds also pin the far end."""
    rng = np.random.default_rng(seed)
    headings = np.cumsum(rng.uniform(0.6, 1.4, 3 + seed % 3))
    steps = rng.uniform(0.6, 1.2, len(headings)) * np.exp(1j * headings)
    points = [(point.real, point.imag) for point in np.cumsum([0, *steps]).tolist()]
    return points, rng.uniform(0.5, 3, len(steps)).tolist(), seed % 2 == 1


def compute_mujoco_angles(points, masses, is_closed, duration):
    bodies_xml = ""
    for i, ((x, y), (x2, y2)) in reversed(list(enumerate(itertools.pairwise(points)))):
        inertia = f"{masses[i] * math.dist((x, y), (x2, y2)) ** 2 / 12} " * 3
        bodies_xml = f"""<body name="bar{i}"><joint axis="0 0 1" pos="{x} {y} 0"/>
            <site name="end{i}" pos="{x2} {y2} 0"/>
            <inertial pos="{(x + x2) / 2} {(y + y2) / 2} 0" mass="{masses[i]}" diaginertia="{inertia}"/>
            {bodies_xml}</body>"""
    loop_constraint_xml = f"""<connect body1="bar{len(masses) - 1}" anchor="{points[-1][0]} {points[-1][1]} 0"
        solref="0.0004 1" solimp="0.9999 0.9999 0.001"/>"""
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option gravity="0 -9.81 0" timestep="0.0001" integrator="RK4" tolerance="1e-14"/>
        <worldbody><site name="hook" pos="-2 2 0"/>{bodies_xml}</worldbody>
        <tendon><spatial stiffness="30" damping="1.5">
            <site site="hook"/><site site="end0"/></spatial></tendon>
        <equality>{loop_constraint_xml * is_closed}</equality></mujoco>""")
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(duration / model.opt.timestep))
    return np.cumsum(data.qpos)


@pytest.mark.parametrize("seed", range(12))
def test_random_linkage_matches_mujoco(seed):
    points, masses, is_closed = generate_random_linkage(seed)
    bars = tuple(create_bar(i, points[i], points[i + 1], mass) for i, mass in enumerate(masses))
    pins = [Pin(i, i, i - 1 if i else None, points[i]) for i in range(len(bars))]
    pins += [Pin("far", len(bars) - 1, None, points[-1])] * is_closed
    snapshot = simulate_model(
        Model(bars, (*pins, create_spring("spring", None, (-2, 2), 0, points[1], 30.0, 1.5))), 1.0
    )
    angles = [pose.angle_rad for pose in snapshot.poses.values()]
    assert angles == approx(compute_mujoco_angles(points, masses, is_closed, 1.0), abs=1e-5)


def build_pynite_frame(points, members, supports):
    """Return a PyNite model. `supports` maps a node to whether its x, y and rotation are restrained."""
    frame = FEModel3D()
    frame.add_material("steel", 1.0, 1.0, 0.3, 0.0)
    frame.add_section("bar", EA, EI, EI, EI)
    for node, (x, y) in enumerate(points):
        frame.add_node(str(node), x, y, 0)
        is_x_fixed, is_y_fixed, is_rotation_fixed = supports.get(node, (False, False, False))
        frame.def_support(str(node), is_x_fixed, is_y_fixed, True, True, True, is_rotation_fixed)
    for member_index, (start, end) in enumerate(members):
        frame.add_member(f"m{member_index}", str(start), str(end), "steel", "bar")
    return frame


def get_pynite_reaction(frame, node):
    node = frame.nodes[str(node)]
    return [reaction["Combo 1"] for reaction in (node.RxnFX, node.RxnFY, node.RxnMZ)]


def get_reactions_by_id(analysis):
    return {force.element_id: [*force.force_n, force.torque_n_m] for force in analysis.release.reactions}


@pytest.mark.parametrize("seed", range(10))
def test_random_continuous_beam_matches_pynite(seed):
    rng = np.random.default_rng(seed)
    stations = np.cumsum([0, *rng.uniform(1, 3, 2 + seed % 3)]).tolist()
    length, is_clamped, roller_nodes = stations[-1], seed % 2 == 0, range(1, len(stations) - (seed % 5 == 0))
    force_x, torque_x, *span = rng.uniform(0, length, 4).tolist()
    (start, end), (start_intensity, end_intensity, force_n, torque_n_m) = (
        sorted(span),
        rng.uniform(-5e3, 1e3, 4).tolist(),
    )
    supports = [
        (Weld if is_clamped else Pin)(0, "beam", None, (0, 0)),
        *(create_roller(i, "beam", (stations[i], 0)) for i in roller_nodes),
    ]
    loads = (
        Force("push", "beam", (force_x, 0), (300, force_n)),
        Torque("twist", "beam", (torque_x, 0), torque_n_m),
        Load("spread", "beam", (start, 0), (end, 0), (0, start_intensity), (0, end_intensity)),
    )
    analysis = analyse(
        Model((create_bar("beam", (0, 0), (length, 0), 200.0, **STIFFNESS),), (*supports, *loads))
    )

    restraints = {0: (True, True, is_clamped)} | dict.fromkeys(roller_nodes, (False, True, False))
    frame = build_pynite_frame([(x, 0) for x in stations], [(0, len(stations) - 1)], restraints)
    for direction, magnitude, position in (
        ("FX", 300, force_x),
        ("FY", force_n, force_x),
        ("MZ", torque_n_m, torque_x),
    ):
        frame.add_member_pt_load("m0", direction, magnitude, position)
    # PyNite miscomputes the total of a linearly varying load over several supports, so apply it per span.
    breakpoints = sorted({start, end, *(x for x in stations if start < x < end)})
    for interval in itertools.pairwise(breakpoints):
        frame.add_member_dist_load(
            "m0", "FY", *np.interp(interval, (start, end), (start_intensity, end_intensity)), *interval
        )
    frame.add_member_dist_load("m0", "FY", -200 * 9.81 / length, -200 * 9.81 / length)
    frame.analyze_linear()

    assert get_reactions_by_id(analysis) == {
        node: approx(get_pynite_reaction(frame, node), abs=1e-3) for node in restraints
    }
    diagram, member = analysis.diagrams["beam"], frame.members["m0"]
    for i, x in enumerate(diagram.station_m[1:-1], 1):
        assert diagram.deflection_m[i] == approx(member.deflection("dy", x), abs=1e-9)
        if diagram.station_m.count(x) == 1:
            expected = (member.shear("Fy", x), -member.moment("Mz", x))
            assert (diagram.shear_n[i], diagram.moment_n_m[i]) == approx(expected, abs=1e-3)


def build_framework(joint_type, points, members):
    """Return the bars, the joints between those that share a node, and the index of one bar at each node."""
    bars = tuple(
        create_bar(i, points[start], points[end], **STIFFNESS) for i, (start, end) in enumerate(members)
    )
    members_by_node = [
        [i for i, end_nodes in enumerate(members) if node in end_nodes] for node in range(len(points))
    ]
    joints = [
        joint_type((node, i), i, node_members[0], points[node])
        for node, node_members in enumerate(members_by_node)
        for i in node_members[1:]
    ]
    return bars, joints, [node_members[0] for node_members in members_by_node]


@pytest.mark.parametrize("kind", [Pin, Weld])
@pytest.mark.parametrize("seed", range(6))
def test_random_truss_or_frame_matches_pynite(seed, kind):
    rng = np.random.default_rng(seed)
    node_count = 5 + seed
    points = [(i + rng.uniform(-0.3, 0.3), i % 2 + rng.uniform(-0.2, 0.2)) for i in range(node_count)]
    members = [(i, i + step) for step in (1, 2) for i in range(node_count - step)] + [(0, 3), (1, 4)][
        : seed % 3
    ]
    loads = {node: tuple(rng.uniform(-5e3, 2e3, 2).tolist()) for node in range(1, node_count - 1)}
    bars, joints, bar_by_node = build_framework(kind, points, members)
    supports = [Pin(node, bar_by_node[node], None, points[node]) for node in (0, node_count - 1)]
    forces = [Force(node, bar_by_node[node], points[node], force) for node, force in loads.items()]
    analysis = analyse(Model(bars, (*joints, *supports, *forces)))

    restraints = {node: (node in (0, node_count - 1),) * 2 + (kind is Pin,) for node in range(node_count)}
    frame = build_pynite_frame(points, members, restraints)
    for name in frame.members if kind is Pin else ():
        frame.def_releases(name, Rzi=True, Rzj=True)
    for node, force in loads.items():
        for direction, magnitude in zip(("FX", "FY"), force, strict=True):
            frame.add_node_load(str(node), direction, magnitude)
    frame.analyze_linear()

    assert analysis.release.assumed_stiffness
    assert get_reactions_by_id(analysis) == {
        node: approx(get_pynite_reaction(frame, node), abs=1e-3) for node in (0, node_count - 1)
    }
    for member_index, diagram in analysis.diagrams.items():
        member = frame.members[f"m{member_index}"]
        assert diagram.axial_n[0] == approx(-member.axial(0), abs=1e-3)
        assert diagram.moment_n_m[0] == approx(-member.moment("Mz", 0), abs=1e-3)
        assert diagram.deflection_m[0] == approx(member.deflection("dy", 0), abs=1e-9)
