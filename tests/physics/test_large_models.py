"""Sparse algebra and the broad phase give the results of the dense and exhaustive methods."""

import itertools

import numpy as np
import pytest
from pytest import approx

from sketch.physics import Contact, Force, Ground, Model, Pin, Simulation, analyse, partition
from sketch.physics.dynamics import decomposition, linear_solver
from sketch.physics.dynamics.decomposition import DenseDecomposition, SparseDecomposition, to_sparse
from sketch.physics.stepping import stepper
from sketch.physics.system import contact_pairs
from tests.physics.scenes import FLOOR, create_bar, create_box, create_disc, create_roller, simulate_model


@pytest.mark.parametrize(("row_count", "column_count"), [(150, 150), (130, 150), (170, 150)])
def test_sparse_decomposition_matches_singular_value_decomposition(row_count, column_count):
    rng = np.random.default_rng(0)
    matrix = sum(
        np.eye(row_count, column_count, k) * rng.normal(size=column_count) for k in (-20, -1, 0, 2, 20)
    )
    matrix[10:17], matrix[:, 40] = matrix[20:27], 0.0
    dense, sparse = DenseDecomposition(matrix), SparseDecomposition(to_sparse(matrix))
    assert sparse.null_basis @ sparse.null_basis.T == approx(dense.null_basis @ dense.null_basis.T, abs=1e-8)
    b, c = rng.normal(size=row_count), rng.normal(size=column_count)
    assert sparse.solve_least_squares(b) == approx(dense.solve_least_squares(b), rel=1e-6, abs=1e-6)
    assert sparse.solve_transposed(c) == approx(dense.solve_transposed(c), rel=1e-6, abs=1e-6)


def build_warren_truss(node_count, bar_mass_kg, end_support):
    nodes = [(n / 2, n % 2 * 0.8) for n in range(node_count)]
    pairs = [(n, n + offset) for offset in (1, 2) for n in range(node_count - offset)]
    bars = tuple(create_bar(pair, nodes[pair[0]], nodes[pair[1]], bar_mass_kg) for pair in pairs)
    pins = [
        Pin((n, first), first, second, node)
        for n, node in enumerate(nodes)
        for first, second in itertools.pairwise(pair for pair in pairs if n in pair)
    ]
    supports = {
        "roller": [create_roller("right", pairs[-1], nodes[-1])],
        "pin": [Pin("right", pairs[-1], None, nodes[-1])],
        "none": [],
    }[end_support]
    load = Force("load", (5, 6), nodes[5], (30, -100))
    return Model(bars, (*pins, Pin("left", pairs[0], None, nodes[0]), *supports, load))


@pytest.mark.parametrize(("bar_mass_kg", "end_support"), [(0, "roller"), (0, "pin"), (1, "pin"), (1, "none")])
def test_large_truss_has_the_same_solution_with_dense_algebra(bar_mass_kg, end_support, monkeypatch):
    model = build_warren_truss(23, bar_mass_kg, end_support)
    for module in decomposition, linear_solver:
        monkeypatch.setattr(module, "MIN_SPARSE_SIZE", 50)
    sparse = analyse(model)
    for module in decomposition, linear_solver:
        monkeypatch.setattr(module, "MIN_SPARSE_SIZE", 10_000)
    dense = analyse(model)
    assert (sparse.dof, sparse.release.assumed_stiffness) == (dense.dof, dense.release.assumed_stiffness)
    assert [m.frequency_rad_s for m in sparse.modes] == approx([m.frequency_rad_s for m in dense.modes])
    assert np.array([force.force_n for force in sparse.release.forces]) == approx(
        np.array([force.force_n for force in dense.release.forces]), abs=1e-5
    )
    for bar, diagram in dense.diagrams.items():
        assert max(sparse.diagrams[bar].deflection_m) == approx(max(diagram.deflection_m), abs=1e-10)


def test_size_that_underflows_when_squared_is_accepted():
    assert analyse(Model((create_disc("speck", (0, 0), 1e-200, mass=0.0),))).release.fault is None


def build_gas(body_count):
    rng = np.random.default_rng(1)
    centres = [(0.5 * (1 + n % 4), 0.5 * (1 + n // 4)) for n in range(body_count)]
    bodies = [
        create_disc(n, centre, 0.12, velocity_m_s=tuple(rng.normal(0, 2, 2)))
        if n % 4
        else create_box(n, centre, 0.2, 0.2, spin_rad_s=3.0)
        for n, centre in enumerate(centres)
    ]
    walls = Ground("walls", ((0, 2), (0, 0), (2.5, 0), (2.5, 2), (0, 2)))
    contacts = [
        Contact((n, other), n, other, restitution=1.0)
        for n in range(body_count)
        for other in (*range(n), "walls")
    ]
    return Model(tuple(bodies), (walls, *contacts), gravity_m_s2=0.0)


def test_broad_phase_finds_every_collision(monkeypatch):
    model = build_gas(12)
    snapshot = simulate_model(model, 0.5)
    monkeypatch.setattr(contact_pairs, "MIN_BROAD_PHASE_CONTACT_COUNT", 10_000)
    monkeypatch.setattr(partition, "MAX_MERGED_ISLAND_COUNT", 1)
    expected = simulate_model(model, 0.5)
    assert sum(expected.motions[body.id].velocity_m_s != body.velocity_m_s for body in model.bodies) > 8
    for body in model.bodies:
        assert snapshot.poses[body.id].centre == approx(expected.poses[body.id].centre, abs=1e-5)


def test_impact_in_a_heap_past_the_limit_stops_the_run(monkeypatch):
    monkeypatch.setattr(stepper, "MAX_HEAP_CONTACT_COUNT", 1)
    bodies = tuple(create_disc(n, (0, height), 0.1) for n, height in enumerate((0.1, 0.3, 0.5, 1.0)))
    contacts = [Contact(n, n, n - 1 if n else "floor") for n in range(len(bodies))]
    simulation = Simulation(Model(bodies, (FLOOR, *contacts)))
    assert simulation.advance(1.0) == approx(0.247, abs=1e-3)
    assert "2 pairs of bodies" in simulation.fault.message
