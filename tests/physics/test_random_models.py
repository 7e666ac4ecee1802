import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from sketch.physics import Simulation, analyse
from tests.physics.random_models import generate_colliding_bodies, generate_random_mechanism


def assert_newtons_law_holds(model, snapshot):
    """Assert that the forces in `snapshot` account for each body's acceleration, so that none is missing."""
    scale = 1 + max((abs(complex(*force.force_n)) for force in snapshot.forces), default=0)
    for body in model.bodies:
        centre, motion = complex(*snapshot.poses[body.id].centre), snapshot.motions[body.id]
        wrenches = [
            (complex(*f.at) - centre, complex(*f.force_n), f.torque_n_m)
            for f in snapshot.forces
            if f.body == body.id
        ]
        force = sum(force_vector for _, force_vector, _ in wrenches)
        torque = sum((arm.conjugate() * force_vector).imag + couple for arm, force_vector, couple in wrenches)
        assert force == approx(body.mass_kg * complex(*motion.acceleration_m_s2), abs=1e-5 * scale)
        assert torque == approx(body.inertia_kg_m2 * motion.angular_acceleration_rad_s2, abs=1e-5 * scale)


def assert_simulation_invariants(model, step_count):
    simulation = Simulation(model)
    initial_energy = simulation.measure().energy
    for _ in range(step_count):  # a fixed step count bounds the cost of a stiff model
        simulation.advance(0.1, budget_s=0.0)
    snapshot = simulation.measure()
    assert not re.search(r"\b(nan|inf)\b", repr((snapshot, simulation.diagrams())))
    assert snapshot.energy.total_j == approx(
        initial_energy.total_j, abs=1e-6 * (10 + np.abs(snapshot.energy).sum())
    )
    assert snapshot.energy.lost_j > -1e-6
    if not snapshot.fault:
        assert_newtons_law_holds(model, snapshot)
    return snapshot


@given(st.integers(0, 10**6))
def test_random_mechanism_simulates_or_reports_a_finding(seed):
    model = generate_random_mechanism(seed)
    analysis = analyse(model)
    assert not re.search(r"\b(nan|inf)\b", repr(analysis))
    assert analysis.equilibrium or analysis.findings
    assert_simulation_invariants(model, 20)


@pytest.mark.parametrize("seed", range(4))
def test_colliding_bodies_stay_inside_enclosure(seed):
    snapshot = assert_simulation_invariants(generate_colliding_bodies(seed), 80)
    assert snapshot.fault is None
    assert all(pose.centre[1] > -2.001 and abs(pose.centre[0]) < 4 for pose in snapshot.poses.values())
