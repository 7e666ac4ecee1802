"""Gears, racks, belts, hubs and torsion springs agree with closed forms and with MuJoCo."""

import cmath
import math

import mujoco
import numpy as np
import pytest
from pytest import approx

from sketch.physics import (
    Anchor,
    Belt,
    Body,
    Guide,
    Launch,
    Mesh,
    Model,
    Motor,
    Pin,
    Rack,
    Rim,
    Rope,
    Slider,
    Torque,
    TorsionSpring,
    Wrap,
    analyse,
)
from tests.physics.scenes import add_elements, create_bar, create_disc, simulate_model

G = 9.81
STIFF_CONSTRAINT = 'solref="0.0004 1" solimp="0.9999 0.9999 0.001"'


def to_vec(point):
    return point.real, point.imag


def build_wheels(*centres_and_inertias):
    """Return a model of wheels on fixed axles, with the ids 0, 1 and so on."""
    bodies = tuple(Body(n, centre, 1.0, inertia) for n, (centre, inertia) in enumerate(centres_and_inertias))
    return Model(bodies, tuple(Pin(body.id, body.id, None, body.centre) for body in bodies))


def get_angular_accelerations(model):
    return [motion.angular_acceleration_rad_s2 for motion in analyse(model).release.motions.values()]


def build_planetary(sun_radius, planet_radius, planet_mass, inertias):
    """Return a sun, a ring and a carrier on one fixed axle, and a planet on the carrier, as ids 0 to 3."""
    axle = (sun_radius + planet_radius, 0)
    planet = Rim(3, axle, planet_radius)
    coaxial = build_wheels(*(((0, 0), inertia) for inertia in inertias))
    elements = (
        Pin(3, 3, 2, axle),
        Mesh("sun", Rim(0, (0, 0), sun_radius), planet),
        Mesh("ring", planet, Rim(1, (0, 0), sun_radius + 2 * planet_radius), is_internal=True),
    )
    return Model(
        (*coaxial.bodies, create_disc(3, axle, planet_radius, planet_mass)), coaxial.elements + elements
    )


@pytest.mark.parametrize(("is_internal", "distance", "ratio"), [(False, 0.4, -1 / 3), (True, 0.2, 1 / 3)])
def test_gear_pair_reflects_inertia_and_has_tangential_tooth_force(is_internal, distance, ratio):
    model = add_elements(
        build_wheels(((0, 0), 0.02), ((distance, 0), 0.9)),
        Mesh("mesh", Rim(0, (0, 0), 0.1), Rim(1, (distance, 0), 0.3), is_internal),
        Torque("drive", 0, (0, 0), 6.0),
    )
    assert get_angular_accelerations(model) == approx([50, 50 * ratio], rel=1e-9)
    force = next(force for force in analyse(model).release.forces if (force.kind, force.body) == ("mesh", 1))
    side = -1 if is_internal else 1
    assert (*force.at, *force.force_n, force.torque_n_m) == approx((0.1 * side, 0, 0, 50 * side, 0), abs=1e-9)


def test_gear_ratio_follows_radii_when_centres_are_not_to_scale():
    model = add_elements(
        build_wheels(((0, 0), 0.0), ((0.3, 0.5), 0.0)),
        Mesh("mesh", Rim(0, (0, 0), 0.05), Rim(1, (0.3, 0.5), 0.2)),
        Motor("motor", 0, None, 8.0),
    )
    assert simulate_model(model, 10.0).poses[1].angle_rad == approx(-20, rel=1e-9)


def test_planetary_train_obeys_willis_equation_over_many_turns():
    model = add_elements(
        build_planetary(0.2, 0.1, 2.0, (0.1, 0.5, 0.3)),
        Motor("sun", 0, None, 9.0),
        Motor("ring", 1, None, 1.5),
    )
    assert simulate_model(model, 10.0).poses[2].angle_rad == approx(
        10 * (0.2 * 9 + 0.4 * 1.5) / 0.6, rel=1e-8
    )


def test_gear_with_no_axle_oscillates_inside_fixed_ring():
    centre = (0, -0.8)
    mesh = Mesh("mesh", Rim(0, centre, 0.2), Rim(None, (0, 0), 1.0), is_internal=True, keeps_distance=True)
    (mode,) = analyse(Model((create_disc(0, centre, 0.2),), (mesh,))).modes
    assert mode.frequency_rad_s == approx(math.sqrt(2 * G / (3 * 0.8)), rel=1e-9)


def test_pinion_between_fixed_and_moving_racks_has_half_the_speed():
    rim = Rim("pinion", (0, 0), 0.2)
    model = Model(
        (create_disc("pinion", (0, 0), 0.2), create_bar("rack", (-2, 0.2), (2, 0.2), 3.0)),
        (
            Rack("lower", rim, None, -math.pi / 2, keeps_distance=True),
            Rack("upper", rim, "rack", math.pi / 2, keeps_distance=True),
            Slider("guide", "rack", None, (0, 0.2), 0.0),
            Launch("push", "rack", (0, 0.2), (1.0, 0)),
        ),
    )
    motion = simulate_model(model, 1.0).motions["pinion"]
    assert (*motion.velocity_m_s, motion.spin_rad_s) == approx((0.5, 0, -2.5), abs=1e-9)


def create_belt(is_crossed, first_radius=0.1, second_radius=0.3):
    return Belt("belt", (Wrap(0, (0, 0), first_radius, False), Wrap(1, (1, 0), second_radius, is_crossed)))


@pytest.mark.parametrize("is_crossed", [False, True])
@pytest.mark.parametrize("torque", [6.0, -6.0])
def test_belt_drives_through_its_tight_side(is_crossed, torque):
    wheels = build_wheels(((0, 0), 0.02), ((1, 0), 0.9))
    model = add_elements(wheels, create_belt(is_crossed), Torque("drive", 0, (0, 0), torque))
    rate = math.copysign(50, torque)
    assert get_angular_accelerations(model) == approx([rate, rate / (-3 if is_crossed else 3)], rel=1e-9)
    analysis = analyse(model)
    tensions = [span.tension_n for span in analysis.release.spans["belt"]]
    assert tensions == approx([50, 0] if torque > 0 else [0, 50], abs=1e-8)
    assert (analysis.dof, analysis.release.assumed_stiffness) == (1, False)


@pytest.mark.parametrize("drive", [Motor("motor", 0, None, 6.0), Launch("spin", 0, (0, 0), spin_rad_s=6.0)])
def test_belt_carries_motor_and_starting_speed(drive):
    model = add_elements(build_wheels(((0, 0), 0.02), ((1, 0), 0.9)), create_belt(False), drive)
    assert simulate_model(model, 2.0).poses[1].angle_rad == approx(4.0, rel=1e-9)
    assert analyse(model).dof == 1


def test_belt_between_torsion_springs_has_one_mode():
    springs = (TorsionSpring(n, n, None, (n, 0), 12.0) for n in range(2))
    analysis = analyse(
        add_elements(build_wheels(((0, 0), 0.02), ((1, 0), 0.9)), create_belt(False), *springs)
    )
    expected_rad_s = math.sqrt(12 * (1 + 1 / 9) / 0.12)
    assert (analysis.dof, [mode.frequency_rad_s for mode in analysis.modes]) == (1, [approx(expected_rad_s)])


def test_torsion_spring_sets_equilibrium_mode_and_energy():
    model = add_elements(
        build_wheels(((0, 0), 0.5)),
        TorsionSpring("spring", 0, None, (0, 0), 18.0, twist_rad=0.5),
        Torque("load", 0, (0, 0), 27.0),
    )
    analysis = analyse(model)
    assert analysis.release.torsion_springs["spring"] == approx((0.5, 9.0))
    assert analysis.release.energy.spring_j == approx(2.25)
    assert analysis.equilibrium.torsion_springs["spring"] == approx((1.5, 27.0))
    assert (analysis.modes[0].frequency_rad_s, analysis.release.springs) == (approx(6.0), {})
    assert simulate_model(model, 1.0).poses[0].angle_rad == approx(1 - math.cos(6.0), abs=1e-6)


def test_undamped_trains_conserve_energy_for_a_minute():
    planetary = add_elements(
        build_planetary(0.2, 0.1, 2.0, (0.1, 0.5, 0.3)),
        TorsionSpring("spring", 0, 1, (0, 0), 2.0, twist_rad=1.0),
    )
    belt = add_elements(
        build_wheels(((0, 0), 0.02), ((1, 0), 0.9)),
        create_belt(True),
        TorsionSpring("spring", 1, None, (1, 0), 2.0, twist_rad=1.0),
    )
    for model in planetary, belt:
        energy = simulate_model(model, 60.0).energy
        assert energy.kinetic_j + energy.gravity_j + energy.spring_j == approx(1.0, abs=1e-6)


def format_hinged_body(name, inertia, mass=1.0, position="0 0 0", joint_options="", children=""):
    return f"""<body pos="{position}"><joint name="{name}" axis="0 0 1" {joint_options}/>
        <inertial pos="0 0 0" mass="{mass}" diaginertia="{inertia} {inertia} {inertia}"/>{children}</body>"""


def simulate_mujoco(bodies_xml, linear_constraints, duration_s=1.0):
    """Return the joint positions. Each of `linear_constraints` has the coefficients of a zero sum."""
    tendons_xml = "".join(
        f'<fixed name="t{n}">{"".join(f'<joint joint="{j}" coef="{c}"/>' for j, c in terms.items())}</fixed>'
        for n, terms in enumerate(linear_constraints)
    )
    equalities_xml = "".join(
        f'<tendon tendon1="t{n}" {STIFF_CONSTRAINT}/>' for n in range(len(linear_constraints))
    )
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><compiler angle="radian"/>
        <option gravity="0 -9.81 0" timestep="0.0001" integrator="RK4" tolerance="1e-14"/>
        <worldbody>{bodies_xml}</worldbody><tendon>{tendons_xml}</tendon>
        <equality>{equalities_xml}</equality></mujoco>""")
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(duration_s / model.opt.timestep))
    return data.qpos


@pytest.mark.parametrize("seed", range(4))
def test_random_planetary_train_matches_mujoco(seed):
    rng = np.random.default_rng(seed)
    sun_radius, planet_radius = rng.uniform(0.1, 0.4, 2).tolist()
    *inertias, mass, stiffness, damping, twist = rng.uniform(0.2, 2, 7).tolist()
    model = add_elements(
        build_planetary(sun_radius, planet_radius, mass, inertias),
        TorsionSpring("spring", 0, None, (0, 0), stiffness, damping, twist),
    )
    planet_xml = format_hinged_body(3, mass * planet_radius**2 / 2, mass, f"{sun_radius + planet_radius} 0 0")
    spring_options = f'stiffness="{stiffness}" damping="{damping}" springref="{-twist}"'
    ring_radius = sun_radius + 2 * planet_radius
    expected = simulate_mujoco(
        format_hinged_body(0, inertias[0], joint_options=spring_options)
        + format_hinged_body(1, inertias[1])
        + format_hinged_body(2, inertias[2], children=planet_xml),
        [
            {0: sun_radius, 2: -sun_radius, 3: planet_radius},
            {1: ring_radius, 2: -ring_radius, 3: -planet_radius},
        ],
    )
    expected[3] += expected[2]
    assert [pose.angle_rad for pose in simulate_model(model, 1.0).poses.values()] == approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_belt_gear_rack_and_hoist_match_mujoco(seed):
    rng, is_crossed = np.random.default_rng(seed), seed % 2 == 1
    driver, driven, pinion, gear, hub, drum = rng.uniform(0.1, 0.3, 6).tolist()
    *inertias, rack_mass, weight_mass, slope_rad = rng.uniform(0.3, 1.2, 6).tolist()
    axle = 1 + cmath.rect(pinion + gear, rng.uniform(-1, 1))
    rack_centre, weight_centre = to_vec(axle + cmath.rect(hub, slope_rad + math.pi / 2)), (-drum, -3)
    wheels = build_wheels(*zip([(0, 0), (1, 0), to_vec(axle)], inertias, strict=True))
    model = Model(
        (*wheels.bodies, Body(3, rack_centre, rack_mass, 1.0), Body(4, weight_centre, weight_mass, 1.0)),
        (
            *wheels.elements,
            create_belt(is_crossed, driver, driven),
            Mesh("mesh", Rim(1, (1, 0), pinion), Rim(2, to_vec(axle), gear)),
            Rack("rack", Rim(2, to_vec(axle), hub), 3, slope_rad + math.pi / 2),
            Slider("rack", 3, None, rack_centre, slope_rad),
            Rope("rope", Anchor(0, (0, 2 * drum)), Anchor(4, weight_centre), (Wrap(0, (0, 0), drum, True),)),
            Guide("weight", 4, math.pi / 2),
        ),
    )
    sliders = (3, rack_mass, f"{math.cos(slope_rad)} {math.sin(slope_rad)} 0"), (4, weight_mass, "0 1 0")
    expected = simulate_mujoco(
        "".join(map(format_hinged_body, range(3), inertias, strict=True))
        + "".join(
            f"""<body><joint name="{name}" type="slide" axis="{axis}"/>
            <inertial pos="0 0 0" mass="{mass}" diaginertia="1 1 1"/></body>"""
            for name, mass, axis in sliders
        ),
        [
            {0: driver, 1: driven if is_crossed else -driven},
            {1: pinion, 2: gear},
            {2: hub, 3: 1},
            {0: drum, 4: 1},
        ],
    )
    poses = simulate_model(model, 1.0).poses
    actual = [*(poses[n].angle_rad for n in range(3)), poses[4].centre[1] + 3]
    assert actual == approx(expected[[0, 1, 2, 4]], abs=1e-5)
