"""Stiff springs and dampers take long steps, and agree with closed forms and with explicit steps."""

import cmath
import math

import pytest
from pytest import approx

from sketch.physics import Anchor, Body, Contact, Force, Guide, Model, Rope, Simulation, Spring
from sketch.physics.stepping import stiffness
from tests.physics.scenes import FLOOR, VERTICAL_RAD, G, create_disc, create_spring, simulate_model

MAX_STEP_COUNT = 60


def build_guided_mass(stiffness_n_m, damping_n_s_m, *elements):
    spring = create_spring("spring", None, (4, 5), "mass", (4, 4), stiffness_n_m, damping_n_s_m)
    return Model(
        (create_disc("mass", (4, 4), 0.1),), (spring, Guide("guide", "mass", VERTICAL_RAD), *elements)
    )


def simulate_counting_steps(model, duration_s):
    """Return the snapshot of `model` at `duration_s`, and the number of steps taken."""
    simulation, step_count = Simulation(model), 0
    while simulation.time_s < duration_s - 1e-12 and not simulation.fault:
        simulation.advance(duration_s - simulation.time_s, budget_s=0.0)
        step_count += 1
    return simulation.measure(), step_count


def simulate_explicitly(model, duration_s, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stiffness, "MAX_STIFF_STEP_S", 0.0)
        return simulate_model(model, duration_s)


@pytest.mark.parametrize(("k", "c"), [(50, 1e6), (1e6, 0), (1e9, 0), (1e8, 2), (1e9, 1e8), (1e3, 1e4)])
def test_stiff_oscillator_matches_closed_form_in_few_steps(k, c):
    snapshot, step_count = simulate_counting_steps(build_guided_mass(k, c), 2.0)
    fast = (-c - cmath.sqrt(c * c - 4 * k)) / 2
    slow = k / fast
    stretch_m = G / k * (1 - (slow * cmath.exp(2 * fast) - fast * cmath.exp(2 * slow)) / (slow - fast)).real
    speed_m_s = (G * (cmath.exp(2 * slow) - cmath.exp(2 * fast)) / (slow - fast)).real
    assert step_count < MAX_STEP_COUNT
    assert snapshot.springs["spring"].stretch_m == approx(stretch_m, rel=1e-4, abs=0)
    assert snapshot.springs["spring"].tension_n == approx(k * stretch_m + c * speed_m_s, rel=1e-4)
    lost_j = G * stretch_m - k * stretch_m**2 / 2 - speed_m_s**2 / 2
    assert snapshot.energy.lost_j == approx(lost_j, rel=1e-3, abs=1e-13)


def test_harmonic_force_on_stiff_damper_gives_quasi_static_speed():
    model = build_guided_mass(0, 1e6, Force("force", "mass", (4, 4), (0, 30), frequency_rad_s=5))
    snapshot, step_count = simulate_counting_steps(model, 1.0)
    assert step_count < MAX_STEP_COUNT
    assert snapshot.motions["mass"].velocity_m_s[1] == approx((30 * math.sin(5) - G) / 1e6, rel=1e-4)


def test_swinging_stiff_damper_matches_explicit_steps(monkeypatch):
    damper = create_spring("spring", None, (4.5, 5), "mass", (4, 4), 50, 5e3)
    model = Model((create_disc("mass", (4, 4), 0.1),), (damper,))
    snapshot, expected = simulate_model(model, 0.3), simulate_explicitly(model, 0.3, monkeypatch)
    assert snapshot.poses["mass"].centre != expected.poses["mass"].centre
    assert snapshot.poses["mass"].centre == approx(expected.poses["mass"].centre, abs=1e-8)
    assert snapshot.energy.lost_j == approx(expected.energy.lost_j, rel=1e-5)


def test_long_steps_do_not_skip_a_rope_that_goes_slack_within_a_cycle(monkeypatch):
    bodies = Body("upper", (0, 4), 1.0), Body("lower", (0, 3), 1.0)
    elements = (
        Rope("rope", Anchor(None, (0, 5)), Anchor("upper", (0, 4))),
        Spring("spring", Anchor("upper", (0, 4)), Anchor("lower", (0, 3)), 2e5),
        Force("lift", "upper", (0, 4), (0, 12), frequency_rad_s=4),  # exceeds the weight after 0.24 s
    )
    model = Model(bodies, elements)
    snapshot, expected = simulate_model(model, 0.33), simulate_explicitly(model, 0.33, monkeypatch)
    assert expected.energy.lost_j > 0
    assert snapshot.energy.lost_j == approx(expected.energy.lost_j, rel=1e-2)


def test_fast_vibration_reaches_a_body_of_another_island():
    spring = Spring("spring", Anchor(None, (-2, 0.1)), Anchor("mass", (0, 0.1)), 1e6, rest_length_m=2.3)
    bodies = create_disc("mass", (0, 0.1), 0.1), create_disc("ball", (1.2, 0.1), 0.1, velocity_m_s=(-1, 0))
    contacts = (
        Contact(1, "mass", "floor"),
        Contact(2, "ball", "floor"),
        Contact(3, "ball", "mass", restitution=1),
    )
    snapshot = simulate_model(Model(bodies, (FLOOR, spring, *contacts)), 0.41)
    assert snapshot.motions["ball"].velocity_m_s[0] > 0  # struck on entering the amplitude, at 0.4 s
