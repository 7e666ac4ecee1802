"""Degrees of freedom and undamped modes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketch.physics.dynamics.decomposition import RANK_TOLERANCE, compute_null_space
from sketch.physics.dynamics.phase import Phase
from sketch.physics.dynamics.row_layout import ActiveSet
from sketch.physics.model import Disc, Id, Motor
from sketch.physics.results import Mode, Snapshot
from sketch.physics.statics.bar_flexibility import compute_bar_flexibility
from sketch.physics.statics.equilibrium import LocalPotential
from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.system import System

# A higher mode of flexible bars comes from a stiffness that is meant as rigid.
MAX_FREQUENCY_RATIO, MAX_FREQUENCY_RAD_S = 200.0, 2e4


class DofCounts(NamedTuple):
    """The degrees of freedom of one island, by category."""

    inertial_count: int  # motions that move a mass
    # Massless motions, excluding free spins and those that a spring or damper resists.
    inelastic_massless_count: int
    massless_count: int  # massless motions, excluding free spins
    unconstrained_basis: Array  # columns: the massless motions on which nothing acts


def count_total_dofs(island_counts: Sequence[DofCounts]) -> int:
    """Return the total for `island_counts`. Massless nodes between springs count only if no mass can move."""
    if any(counts.inertial_count for counts in island_counts):
        return sum(counts.inertial_count + counts.inelastic_massless_count for counts in island_counts)
    return sum(counts.massless_count for counts in island_counts)


def _is_disc_contact(system: System, constraint: UnilateralConstraint) -> bool:
    bodies = system.model.bodies
    return constraint.pair_index is not None and any(
        body < len(bodies) and isinstance(bodies[body].shape, Disc)
        for body in (constraint.gap.body_a, constraint.gap.body_b)
    )


def _keep_rolling_constraints(system: System, active_set: ActiveSet) -> ActiveSet:
    """Return `active_set` with only disc contacts sticking.

    Rolling counts as a constraint, and any other static friction as a force.
    """
    return {
        constraint: slip_direction if _is_disc_contact(system, constraint) else 1
        for constraint, slip_direction in active_set.items()
    }


def _remove_pure_rotations(motions: Array) -> Array:
    """Return a basis of the columns `motions` that excludes rotations without translation."""
    rotation_basis = compute_null_space(motions[np.arange(len(motions)) % 3 != 2], RANK_TOLERANCE)
    return motions @ compute_null_space(rotation_basis.T)


def _is_unconstrained_under_load(loaded_potential: LocalPotential) -> bool:
    """Return whether a massless motion stays neutral under load, which can align a node between springs."""
    system = loaded_potential.phase.system
    neutral_basis = (loaded_potential.directions * system.scales.coordinate_scale[:, None])[
        :, np.abs(loaded_potential.stiffness) <= loaded_potential.stiffness_tolerance
    ]
    return bool(
        _remove_pure_rotations(
            neutral_basis @ compute_null_space(neutral_basis[system.inertia.mass > 0], RANK_TOLERANCE)
        ).size
    )


def count_dofs(
    system: System, active_set: ActiveSet, q: Array, loaded_potential: LocalPotential | None
) -> DofCounts:
    """Return the degrees of freedom of `system` at `q` for `active_set`.

    `loaded_potential`, if given, excludes the massless motions that the loads stabilize.
    """
    phase = Phase(system, _keep_rolling_constraints(system, active_set))
    jacobian = (phase.layout.batch.compute_derivatives(q, q)[1] / system.scales.coordinate_scale)[:, :-3]
    motor_ids = {e.id for e in system.model.elements if isinstance(e, Motor) and e.is_dof}
    is_motor = np.array(
        [
            row.kind == "motor" and row.element_id in motor_ids
            for row in phase.layout.batch.rows[: phase.layout.constraint_count]
        ],
        bool,
    )
    null_basis = compute_null_space(jacobian[: phase.layout.constraint_count][~is_motor])
    massless_basis = null_basis @ compute_null_space(
        null_basis[~system.inertia.is_massless[:-3]], RANK_TOLERANCE
    )
    elastic_jacobian = jacobian[phase.layout.force_slice][
        (system.forces.stiffness > 0) | (system.forces.damping > 0)
    ]
    inelastic_basis = massless_basis @ compute_null_space(elastic_jacobian @ massless_basis, RANK_TOLERANCE)
    undriven_basis = inelastic_basis @ compute_null_space(
        jacobian[: phase.layout.constraint_count][is_motor] @ inelastic_basis, RANK_TOLERANCE
    )
    unconstrained_basis = _remove_pure_rotations(undriven_basis)
    spin_count = undriven_basis.shape[1] - unconstrained_basis.shape[1]
    inertial_count = null_basis.shape[1] - massless_basis.shape[1]
    if unconstrained_basis.size and loaded_potential and not _is_unconstrained_under_load(loaded_potential):
        unconstrained_basis = unconstrained_basis[:, :0]
    counts = (
        inertial_count,
        inelastic_basis.shape[1] - undriven_basis.shape[1] + unconstrained_basis.shape[1],
        massless_basis.shape[1] - spin_count,
    )
    return DofCounts(*counts, np.vstack((unconstrained_basis, np.zeros((3, unconstrained_basis.shape[1])))))


def compute_modes(equilibrium: LocalPotential, snapshot: Snapshot) -> tuple[Mode, ...]:
    """Return the undamped modes about `equilibrium`, by ascending frequency. Each refers to `snapshot`."""
    system = equilibrium.phase.system
    active_set = _keep_rolling_constraints(system, equilibrium.phase.active_set)
    if any(
        constraint.slip and slip_direction != equilibrium.phase.active_set[constraint]
        for constraint, slip_direction in active_set.items()
    ):
        frictionless_potential = LocalPotential(Phase(system, active_set), equilibrium.q)
        equilibrium = (
            frictionless_potential
            if frictionless_potential.is_balanced and frictionless_potential.is_stable
            else equilibrium
        )
    # With K = diag(k) along the elastic directions S, and the neutral directions N unconstrained, 1/ω² are
    # the eigenvalues of K^-½ M' K^-½, where M' is the mass matrix with N condensed out. Massless degrees of
    # freedom give zero eigenvalues, and so are condensed too.
    is_elastic = equilibrium.stiffness > equilibrium.stiffness_tolerance
    elastic_basis = equilibrium.directions[:, is_elastic]
    elastic_count, sqrt_stiffness = elastic_basis.shape[1], np.sqrt(equilibrium.stiffness[is_elastic])
    bar_basis = compute_bar_flexibility(equilibrium, elastic_basis / sqrt_stiffness)
    elastic_basis = np.hstack((elastic_basis, bar_basis))
    neutral_basis = equilibrium.directions[:, ~is_elastic]
    sqrt_mass = np.sqrt(system.inertia.mass)[:, None]
    sqrt_mass_tolerance = RANK_TOLERANCE * np.sqrt(system.scales.min_mass_kg)
    left, singular_values, right = np.linalg.svd(sqrt_mass * neutral_basis, full_matrices=False)
    has_inertia = singular_values > sqrt_mass_tolerance
    elastic_basis = elastic_basis - neutral_basis @ (
        right[has_inertia].T / singular_values[has_inertia]
    ) @ left[:, has_inertia].T @ (sqrt_mass * elastic_basis)
    rigid_basis, bar_basis = np.hsplit(elastic_basis, [elastic_count])
    mode_count = elastic_count - compute_null_space(sqrt_mass * rigid_basis, sqrt_mass_tolerance).shape[1]
    flexibility_basis = np.hstack((rigid_basis / sqrt_stiffness, bar_basis))
    _, inverse_frequencies, shapes = np.linalg.svd(sqrt_mass * flexibility_basis, full_matrices=False)
    if bar_basis.size:
        min_inverse_frequency = max(inverse_frequencies[0] / MAX_FREQUENCY_RATIO, 1 / MAX_FREQUENCY_RAD_S)
        mode_count = max(mode_count, int(np.count_nonzero(inverse_frequencies > min_inverse_frequency)))
    return tuple(
        Mode(
            float(1 / inverse_frequencies[i]),
            _normalize_mode_shape(system, flexibility_basis @ shapes[i]),
            snapshot,
        )
        for i in range(mode_count)
    )


def _normalize_mode_shape(system: System, motion: Array) -> dict[Id, tuple[float, float, float]]:
    shape = motion.reshape(-1, 3)[:-1]
    translations = np.hypot(shape[:, 0], shape[:, 1])
    scaled_rotations = np.abs(shape[:, 2]) * system.scales.size_m / 2
    scale = translations.max() if translations.max() > scaled_rotations.max() / 10 else scaled_rotations.max()
    shape = shape / scale * np.sign(shape.flat[np.abs(shape).argmax()])
    return {
        body.id: (x, y, rotation)
        for body, (x, y, rotation) in zip(system.model.bodies, shape.tolist(), strict=True)
    }
