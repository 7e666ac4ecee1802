"""Distributes statically indeterminate forces by minimum strain energy.

The objectives are lexicographic: first the forces in guides, then the strain energy of the bars, then the
norm of all constraint forces, as for equal springs.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from sketch.physics.dynamics.decomposition import RANK_TOLERANCE, DenseDecomposition, compute_null_space
from sketch.physics.dynamics.dynamics_solver import DynamicsSolution
from sketch.physics.dynamics.linear_solver import KktSystem
from sketch.physics.dynamics.phase import Phase
from sketch.physics.postprocessing.bar_loads import LoadedBar, assemble_strain_matrix
from sketch.physics.system.constraints import Array

RELATIVE_FORCE_TOLERANCE = 1e-6
SLIP_HORIZON_S = 1.0
Objective = tuple[Array, Array]  # A and b, to minimize |A λ + b|


class SelfStresses:
    """The space of constraint forces with zero net force on every body."""

    def __init__(self, phase: Phase, equations: KktSystem) -> None:
        self.force_jacobian = (equations.force_jacobian / phase.system.scales.coordinate_scale)[:, :-3]
        self.basis = compute_null_space(self.force_jacobian.T)
        guide_selector = _build_guide_objective(phase)[0]
        guide_components = guide_selector @ self.basis
        # If every self-stress loads a guide, no stiffness is needed, and one projection removes that load.
        self.guide_projection = (
            None
            if compute_null_space(guide_components, RANK_TOLERANCE).size
            else self.basis @ np.linalg.pinv(guide_components) @ guide_selector
        )


# While the constraints are linear, the factorization and its self-stresses stay the same.
_self_stress_cache: WeakKeyDictionary[KktSystem, SelfStresses] = WeakKeyDictionary()


def _get_self_stresses(phase: Phase, solution: DynamicsSolution) -> SelfStresses:
    if solution.equations not in _self_stress_cache:
        _self_stress_cache[solution.equations] = SelfStresses(phase, solution.equations)
    return _self_stress_cache[solution.equations]


def has_self_stress(phase: Phase, solution: DynamicsSolution) -> bool:
    """Return whether the constraints of `solution` have a self-stress that loads no guide."""
    return (
        solution.equations.may_be_redundant and _get_self_stresses(phase, solution).guide_projection is None
    )


def distribute_forces(
    phase: Phase, solution: DynamicsSolution, get_bars: Callable[[], Sequence[LoadedBar]]
) -> tuple[Array, bool]:
    """Return the constraint forces for `solution`, and whether they depend on the assumed stiffnesses."""
    stresses, forces = _get_self_stresses(phase, solution), solution.multipliers
    if stresses.guide_projection is not None:
        distributed_forces = forces - stresses.guide_projection.dot(forces)
        if distributed_forces[phase.layout.gap_slice].min(initial=0.0) >= 0 and _is_within_friction_limits(
            phase, distributed_forces, 0.0
        ):
            return distributed_forces, False
        return _solve_distribution(phase, forces, stresses.basis, [_build_guide_objective(phase)]), False
    objectives = _build_objectives(phase, solution, get_bars())
    distributed_forces = _solve_distribution(phase, forces, stresses.basis, objectives)
    force_difference = (
        _solve_distribution(
            phase, forces, stresses.basis, [objectives[0], *map(_perturb_objective, objectives[1:])]
        )
        - distributed_forces
    )
    max_resultant = _compute_max_resultant(phase, force_difference, stresses.force_jacobian)
    return distributed_forces, bool(
        max_resultant
        > RELATIVE_FORCE_TOLERANCE * np.abs(distributed_forces).max()
        + phase.system.scales.compute_force_tolerance(distributed_forces)
    )


def share_with_springs(
    phase: Phase, solution: DynamicsSolution, bars: Sequence[LoadedBar], forces: Array
) -> tuple[Array, Array]:
    """Return the constraint `forces` and element forces of `solution` after the flexible `bars` deflect.

    Each spring is one more redundant, whose force changes by Δ at a complementary energy of Δ² / 2k.
    """
    layout, stiffness = phase.layout, phase.system.forces.stiffness
    spring_indices = np.flatnonzero(stiffness)
    spring_rows = layout.force_slice.start + spring_indices
    jacobian = np.vstack((solution.equations.force_jacobian, solution.jacobian[spring_rows]))
    self_stresses = compute_null_space((jacobian / phase.system.scales.coordinate_scale)[:, :-3].T)
    guides, (bar_strain, strain_offset), force_norm = _build_objectives(phase, solution, bars)
    strain_per_spring = assemble_strain_matrix(bars, len(solution.value))[:, spring_rows]
    spring_strain = np.diag(stiffness[spring_indices] ** -0.5)
    energy = (
        np.block(
            [[bar_strain, strain_per_spring], [np.zeros((len(spring_rows), len(forces))), spring_strain]]
        ),
        np.pad(strain_offset, (0, len(spring_rows))),
    )
    guides, force_norm = ((np.pad(a, ((0, 0), (0, len(spring_rows)))), b) for a, b in (guides, force_norm))
    shared_forces = _solve_distribution(
        phase, np.pad(forces, (0, len(spring_rows))), self_stresses, [guides, energy, force_norm]
    )
    element_forces = solution.element_forces.copy()
    element_forces[spring_indices] += shared_forces[len(forces) :]
    return shared_forces[: len(forces)], element_forces


def _build_guide_objective(phase: Phase) -> Objective:
    """Return the objective that unloads the guides, and the belts, which have no initial tension."""
    belt_spans = {
        span for route in phase.system.constraints.routes if route.is_closed for span in route.spans
    }
    rows = phase.layout.batch.rows[: phase.layout.constraint_count]
    guide_selector = np.eye(len(rows))[[row.kind == "guide" or row in belt_spans for row in rows]]
    return guide_selector, np.zeros(len(guide_selector))


def is_friction_indeterminate(phase: Phase, solution: DynamicsSolution) -> bool:
    """Return whether `solution` has a stationary contact at its friction limit where less would suffice.

    A ladder against a rough wall is an example.
    """
    rows = phase.layout.batch.rows[: phase.layout.slip_slice.stop]
    is_stationary = np.zeros(len(rows))
    predicted_slip_speeds = np.abs(
        solution.jacobian[phase.layout.slip_slice]
        @ np.array([solution.velocity, solution.acceleration * SLIP_HORIZON_S]).T
    )
    is_stationary[phase.layout.slip_slice] = (
        predicted_slip_speeds.max(axis=1) < phase.system.scales.velocity_tolerance_m_s
    )
    if not is_stationary.any():
        return False
    is_included = [row.kind != "guide" for row in rows[: phase.layout.constraint_count]] + is_stationary[
        phase.layout.slip_slice
    ].tolist()
    force_jacobian = (solution.jacobian[: len(rows)] / phase.system.scales.coordinate_scale)[
        :, :-3
    ] * np.array(is_included)[:, None]
    self_stresses = compute_null_space(force_jacobian.T)
    force_difference = self_stresses @ (
        _generate_perturbed_weights(len(rows)) * is_stationary @ self_stresses
    )
    return bool(_compute_max_resultant(phase, force_difference, force_jacobian) > RELATIVE_FORCE_TOLERANCE)


def _compute_max_resultant(phase: Phase, forces: Array, force_jacobian: Array) -> float:
    """Return the largest resultant of `forces` in one element, ignoring its position on a flat contact."""
    is_translation = np.arange(force_jacobian.shape[1]) % 3 != 2
    contact_rows = {
        row
        for constraint in phase.active_set
        if constraint.pair_index is not None
        for row in (constraint.gap, constraint.slip)
    }
    resultants: dict[object, Array] = defaultdict(lambda: np.zeros(force_jacobian.shape[1]))
    for row, force, gradient in zip(phase.layout.batch.rows, forces, force_jacobian, strict=False):
        if row in contact_rows:
            resultants[row.element_id, row.kind, *gradient[is_translation].round(4)] += (
                force * gradient * is_translation
            )
        else:
            resultants[row.element_id, row.kind] += force * gradient
    return max(np.abs(resultant).max() for resultant in resultants.values())


def _build_objectives(phase: Phase, solution: DynamicsSolution, bars: Sequence[LoadedBar]) -> list[Objective]:
    objectives = [_build_guide_objective(phase)]
    if bars:
        strain_matrix = assemble_strain_matrix(bars, len(solution.value))
        offset = strain_matrix[:, phase.layout.force_slice] @ np.append(solution.element_forces, 1.0)
        objectives.append(
            (
                strain_matrix[:, : phase.layout.constraint_count]
                + strain_matrix[:, phase.layout.slip_slice] @ phase.layout.friction_matrix.T,
                offset,
            )
        )
    return [*objectives, (np.eye(phase.layout.constraint_count), np.zeros(phase.layout.constraint_count))]


def _generate_perturbed_weights(count: int) -> Array:
    return 1 + np.sin(np.arange(count) ** 2) / 2


def _perturb_objective(objective: Objective) -> Objective:
    weights = _generate_perturbed_weights(len(objective[1]))
    return objective[0] * weights[:, None], objective[1] * weights


def _solve_distribution(
    phase: Phase, forces: Array, self_stresses: Array, objectives: list[Objective]
) -> Array:
    """Return `forces` optimized for `objectives`.

    Ropes and contacts with a negative force are released one at a time.
    """
    force_tolerance_n = RELATIVE_FORCE_TOLERANCE * np.abs(forces).max()
    released_rows: list[int] = []
    for _ in range(len(phase.active_set) + 1):
        release_objective = (np.eye(len(forces))[released_rows], np.zeros(len(released_rows)))
        distributed_forces = _minimize_lexicographically(
            forces, self_stresses, [release_objective, *objectives]
        )
        if distributed_forces[phase.layout.gap_slice].min(initial=0.0) >= -force_tolerance_n:
            return (
                distributed_forces
                if _is_within_friction_limits(phase, distributed_forces, force_tolerance_n)
                else forces
            )
        released_rows.append(
            phase.layout.gap_slice.start + int(distributed_forces[phase.layout.gap_slice].argmin())
        )
    return forces


def _minimize_lexicographically(forces: Array, free_basis: Array, objectives: list[Objective]) -> Array:
    for matrix, offset in objectives:
        if not len(matrix) or not free_basis.size:
            continue
        decomposition = DenseDecomposition(
            matrix @ free_basis, RANK_TOLERANCE * np.abs(matrix).max(initial=0.0)
        )
        forces = forces - free_basis @ decomposition.solve_least_squares(matrix @ forces + offset)
        free_basis = free_basis @ decomposition.null_basis
    return forces


def _is_within_friction_limits(phase: Phase, forces: Array, force_tolerance_n: float) -> bool:
    if not any(constraint.slip for constraint in phase.active_set):
        return True
    forces = forces[: phase.layout.constraint_count]
    force_by_row = dict(
        zip(phase.layout.batch.rows, [*forces, *forces.dot(phase.layout.friction_matrix)], strict=False)
    )
    margin_by_contact: dict[object, float] = defaultdict(float)
    for constraint in phase.active_set:
        if constraint.slip:
            margin_by_contact[constraint.gap.element_id] += constraint.max_friction * force_by_row[
                constraint.gap
            ] - abs(force_by_row[constraint.slip])
    return min(margin_by_contact.values(), default=0.0) >= -force_tolerance_n
