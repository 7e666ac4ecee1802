"""Compares seeded random mechanisms with MuJoCo, and beams on springs with PyNite."""

import cmath
import math

import mujoco
import numpy as np
import pytest
from pytest import approx

from sketch.mechanism.analysis import analyse
from sketch.mechanism.run import Run
from tests.mechanism.mechanism_builder import MechanismBuilder
from tests.physics.test_oracles import EA, EI, build_pynite_frame, get_pynite_reaction

ORIGIN, UNITS_PER_M, DURATION_S = 900 + 400j, 200, 0.8


def to_page(position_m):
    return ORIGIN + UNITS_PER_M * complex(position_m).conjugate()


def simulate_mujoco(worldbody, tendon="", initial_velocity=()):
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="2e-4" integrator="RK4" gravity="0 -9.81 0"/>
        <worldbody>{worldbody}</worldbody><tendon>{tendon}</tendon></mujoco>""")
    data = mujoco.MjData(model)
    data.qvel[: len(initial_velocity)] = initial_velocity
    mujoco.mj_step(model, data, round(DURATION_S / model.opt.timestep))
    return data.qpos


def format_inertial(centre, mass_kg, inertia_kg_m2):
    diagonal = f"{inertia_kg_m2} " * 3
    return f'<inertial pos="{centre.real} {centre.imag} 0" mass="{mass_kg}" diaginertia="{diagonal}"/>'


@pytest.mark.parametrize("seed", range(4))
def test_wheel_pinned_in_slot_of_sprung_lever_matches_mujoco(seed):
    lever_kg, wheel_kg, gyration_m, inertia, dx, dy, compression_m = np.random.default_rng(seed).uniform(
        0.2, 0.6, 7
    )
    builder, offset = MechanismBuilder(), complex(dx, dy - 0.4) / 2
    lever = builder.add_part(
        "rod", to_page(0), to_page(2), weight_n=9.81 * lever_kg, gyration_m=gyration_m, cx_m=-dx
    )
    builder.add_support(to_page(0), lever)
    settings = {"mass_kg": wheel_kg, "inertia_kg_m2": inertia / 10, "cx_m": offset.real, "cy_m": offset.imag}
    wheel = builder.add_part("ball", to_page(1), radius=60, acts_as="disc", **settings)
    builder.add_joint("slot", to_page(1), wheel, lever)
    ceiling = builder.add_ceiling(to_page(1.5 + 1j))
    builder.add_connector(
        "spring", to_page(1.5 + 1j), to_page(1), ceiling, wheel, compression_m=compression_m - 0.5
    )
    lever_rad, _, wheel_rad = simulate_mujoco(
        f"""<site name="top" pos="1.5 1 0"/><body><joint axis="0 0 1"/>
        {format_inertial(1 - dx + 0j, lever_kg, lever_kg * gyration_m**2)}
        <body pos="1 0 0"><joint type="slide" axis="1 0 0"/><joint axis="0 0 1"/><site name="pin"/>
        {format_inertial(offset, wheel_kg, inertia / 10)}</body></body>""",
        f"""<spatial stiffness="50" springlength="{math.hypot(0.5, 1) + compression_m - 0.5}">
        <site site="top"/><site site="pin"/></spatial>""",
    )
    readings = Run(builder.mechanism).advance(DURATION_S).readings
    angles_rad = [math.radians(readings[part]["angle_deg"].value) for part in (lever, wheel)]
    assert angles_rad == approx([lever_rad, lever_rad + wheel_rad], abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_pendulum_on_shaken_pivot_matches_mujoco(seed):
    rng = np.random.default_rng(seed)
    amplitude_m, frequency_rad_s = rng.uniform((0.05, 3), (0.2, 9))
    axis, tip = (cmath.rect(1, angle_rad) for angle_rad in rng.uniform(0, math.tau, 2))
    builder = MechanismBuilder()
    rod = builder.add_part("rod", to_page(0), to_page(tip))
    pivot = builder.add_support(to_page(0), rod)
    settings = {"acts_as": "shaker", "amplitude_m": amplitude_m, "frequency_rad_s": frequency_rad_s}
    builder.add_arrow(to_page(-axis), to_page(0), pivot, **settings)
    run = Run(builder.mechanism)
    initial_readings, base_kg = run.frame.readings[rod], 1e9
    # A very heavy base on a spring moves sinusoidally whatever the pendulum does.
    _, expected_rad = simulate_mujoco(
        f"""<body gravcomp="1">{format_inertial(0j, base_kg, 1)}
        <joint type="slide" axis="{axis.real} {axis.imag} 0" stiffness="{base_kg * frequency_rad_s**2}"/>
        <body><joint axis="0 0 1"/>{format_inertial(tip / 2, 1, 1 / 12)}</body></body>""",
        initial_velocity=(amplitude_m * frequency_rad_s, initial_readings["spin_rad_s"].value),
    )
    rotation_deg = (
        run.advance(DURATION_S).readings[rod]["angle_deg"].value - initial_readings["angle_deg"].value
    )
    assert math.radians(rotation_deg) == approx(expected_rad, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_inclined_beam_on_springs_under_vertical_load_matches_pynite(seed):
    rng = np.random.default_rng(seed)
    points = np.cumsum([0, *rng.uniform(0.6, 1.2, 3)]) * cmath.rect(1, rng.uniform(-0.6, 0.6))
    stiffnesses, intensity = rng.uniform(0.3, 3, 2) * EI, rng.uniform(10, 50)
    builder, ends = MechanismBuilder(), (to_page(0), to_page(points[-1]))
    beam = builder.add_part("beam", *ends, radius=10, mass="light", bending_n_m2=EI, axial_n=EA)
    builder.add_support(ends[0], beam)
    builder.add_support(ends[1], beam, kind="roller")
    builder.add_pin(
        ends[0], builder.add_part("load", *ends, ends[0] - 80j, load_n_m=intensity, direction="drawn"), beam
    )
    frame = build_pynite_frame(
        [(point.real, point.imag) for point in points],
        [(0, 1), (1, 2), (2, 3)],
        {0: (True, True, False), 3: (False, True, False)},
    )
    for node, stiffness_n_m in enumerate(stiffnesses, 1):
        top = to_page(points[node])
        floor = builder.add_part("ground", top + 900j - 20, top + 900j + 20)
        builder.add_connector("spring", top, top + 900j, beam, floor, stiffness_n_m=stiffness_n_m)
        frame.def_support_spring(str(node), "DY", stiffness_n_m)
    for member in frame.members:
        frame.add_member_dist_load(member, "FY", -intensity, -intensity)
    frame.analyze(check_statics=False)
    expected_n = [get_pynite_reaction(frame, node)[1] for node in range(4)]
    assert [reaction.force_n[1] for reaction in analyse(builder.mechanism).reactions] == approx(
        expected_n, rel=1e-5
    )


@pytest.mark.parametrize("seed", range(6))
def test_unknown_force_on_bent_bar_equals_pynite_reaction_of_support_there(seed):
    rng = np.random.default_rng(seed)
    points = np.cumsum([0, *(rng.uniform(0.5, 1, 3) + 1j * rng.uniform(-1, 1, 3))])
    builder, forces_n = MechanismBuilder(), rng.uniform(-50, 50, 2) + 1j * rng.uniform(-50, 50, 2)
    bars = [builder.add_part("rod", *map(to_page, points[i : i + 2]), mass="light") for i in range(3)]
    builder.add_support(to_page(0), bars[0])
    builder.add_arrow(to_page(points[3] - 1j), to_page(points[3]), bars[2], magnitude="unknown")
    frame = build_pynite_frame(
        [(point.real, point.imag) for point in points],
        [(0, 1), (1, 2), (2, 3)],
        {0: (True, True, False), 3: (False, True, False)},
    )
    for node, force_n in enumerate(forces_n, 1):
        corner = to_page(points[node])
        builder.add_joint("weld", corner, bars[node - 1], bars[node])
        builder.add_arrow(
            to_page(points[node] - force_n / abs(force_n)), corner, bars[node], force_n=abs(force_n)
        )
        frame.add_node_load(str(node), "FX", force_n.real)
        frame.add_node_load(str(node), "FY", force_n.imag)
    frame.analyze(check_statics=False)
    analysis = analyse(builder.mechanism)
    assert analysis.unknowns[0].value == approx(get_pynite_reaction(frame, 3)[1], rel=1e-6)
    assert analysis.reactions[0].force_n == approx(get_pynite_reaction(frame, 0)[:2], rel=1e-6)
    assert analysis.findings == ()
