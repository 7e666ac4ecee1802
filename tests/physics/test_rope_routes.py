"""Ropes meet and leave pegs and wheels during a run."""

import math

import mujoco
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from sketch.physics import Anchor, Body, Model, Pin, Rim, Rope, Simulation, Wrap, analyse
from tests.physics.scenes import simulate_model

G = 9.81


def build_peg_pendulum(angle_rad=0.9, peg_centre=(0.02, -0.5), radius=0.02, peg_inertia=0.0):
    """Return a pendulum of length 1 m that is released on the left of a peg."""
    bob = (-math.sin(angle_rad), -math.cos(angle_rad))
    rope = Rope("rope", Anchor(None, (0, 0)), Anchor("bob", bob), pegs=(Rim("peg", peg_centre, radius),))
    bodies = Body("bob", bob, 1.0), Body("peg", peg_centre, 0.0, peg_inertia)
    return Model(bodies, (rope, Pin("axle", "peg", None, peg_centre)))


@pytest.mark.parametrize("radius", [0.001, 0.02, 0.1])
def test_bob_follows_involute_of_peg_with_closed_form_tension(radius):
    snapshot = simulate_model(build_peg_pendulum(peg_centre=(radius, -0.5), radius=radius), 0.7)
    upper_span, lower_span = snapshot.spans["rope"]
    angle_rad = math.atan2(lower_span.end[0] - lower_span.start[0], lower_span.start[1] - lower_span.end[1])
    length = 0.5 - radius * angle_rad
    height = -0.5 - radius * math.sin(angle_rad) - length * math.cos(angle_rad)
    assert angle_rad > 0.5
    assert snapshot.poses["bob"].centre[1] == approx(height, rel=1e-6)
    tension_n = G * math.cos(angle_rad) + 2 * G * (-math.cos(0.9) - height) / length
    assert (upper_span.tension_n, lower_span.tension_n) == approx((tension_n, tension_n), rel=1e-6)


def test_string_leaves_peg_and_bob_returns_to_its_start():
    model = build_peg_pendulum()
    result = minimize_scalar(
        lambda t: simulate_model(model, t).poses["bob"].centre[0], (1.7, 1.85, 2.0), tol=1e-4
    )
    assert result.fun == approx(-math.sin(0.9), rel=1e-6)
    assert len(simulate_model(model, result.x).spans["rope"]) == 1


def test_peg_pendulum_conserves_energy_for_a_minute():
    energy = simulate_model(build_peg_pendulum(), 60.0).energy
    assert energy.kinetic_j + energy.gravity_j == approx(-G * math.cos(0.9), rel=1e-6)


def test_state_restores_wrapped_and_unwrapped_routes():
    simulation = Simulation(build_peg_pendulum())
    states = [simulation.state for duration_s in (0.3, 0.4, 1.0) if simulation.advance(duration_s)]
    assert [len(state.routes["rope"].wraps) for state in states] == [0, 1, 0]
    for state in states:
        simulation.restore(state)
        simulation.advance(2.5 - state.time_s)
        expected_centre = simulate_model(build_peg_pendulum(), 2.5).poses["bob"].centre
        assert simulation.get_poses()["bob"].centre == approx(expected_centre, abs=1e-6)


def test_equilibrium_and_mode_are_on_peg_that_deflects_string():
    analysis = analyse(build_peg_pendulum(peg_centre=(-0.3, -0.4), radius=0.001))
    assert analysis.equilibrium.poses["bob"].centre == approx((-0.3, -0.9), abs=0.002)
    assert analysis.modes[0].frequency_rad_s == approx(math.sqrt(G / 0.5), rel=0.002)
    assert (analysis.dof, analysis.findings) == (1, ())


def test_string_that_misses_peg_is_unaffected():
    free_centre, missed_centre = (
        simulate_model(build_peg_pendulum(peg_centre=centre), 1.0).poses["bob"].centre
        for centre in ((5, 5), (0, -1.2))
    )
    assert missed_centre == approx(free_centre, abs=1e-7)


def test_rope_leaves_massive_wheel_and_wraps_it_again():
    bob = (-0.6, -1.1)
    wrap = Wrap("wheel", (-0.1, -0.5), 0.1, False)
    model = Model(
        (Body("bob", bob, 1.0), Body("wheel", wrap.centre, 2.0, 0.01)),
        (Rope("rope", Anchor(None, (0, 0)), Anchor("bob", bob), (wrap,)), Pin(0, "wheel", None, wrap.centre)),
    )
    assert [len(simulate_model(model, time_s).spans["rope"]) for time_s in (0.2, 1.0, 1.9)] == [2, 1, 2]
    assert simulate_model(model, 5.0).energy.lost_j == approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_random_peg_pendulum_matches_mujoco(seed):
    rng = np.random.default_rng(seed)
    angle_rad, x, y, radius = rng.uniform((0.5, 0.0, -0.5, 0.02), (0.8, 0.1, -0.3, 0.08)).tolist()
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option gravity="0 -9.81 0" timestep="0.00005" integrator="RK4"><flag contact="disable"/></option>
        <worldbody><site name="top"/><site name="side" pos="{x - 2 * radius} {y - radius} 0"/>
            <geom name="peg" type="cylinder" pos="{x} {y} 0" size="{radius} 1"/>
            <body pos="{-math.sin(angle_rad)} {-math.cos(angle_rad)} 0"><site name="bob"/>
                <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/>
                <inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/></body></worldbody>
        <tendon><spatial range="0 1" solreflimit="0.0002 1" solimplimit="0.9999 0.9999 0.001">
            <site site="top"/><geom geom="peg" sidesite="side"/><site site="bob"/>
        </spatial></tendon></mujoco>""")
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 30000)
    pose = simulate_model(build_peg_pendulum(angle_rad, (x, y), radius), 1.5).poses["bob"]
    assert np.subtract(pose.centre, pose.initial_centre) == approx(data.qpos, abs=1e-4)
