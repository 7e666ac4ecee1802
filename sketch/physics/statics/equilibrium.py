"""Finds a stable equilibrium by trust-region Newton descent on the potential energy."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from sketch.physics.dynamics.active_set import select_active_set
from sketch.physics.dynamics.decomposition import decompose_matrix
from sketch.physics.dynamics.phase import Phase
from sketch.physics.dynamics.row_layout import ActiveSet
from sketch.physics.model import Ground
from sketch.physics.stepping.events import EventDetector
from sketch.physics.stepping.transitions import close_gaps
from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.system import System, UnsolvableError

BASE_MAX_ITERATIONS = 60  # plus one for each coordinate
INITIAL_TRUST_RADIUS = 0.5  # in model sizes
MAX_STEP_ROTATION_RAD = 0.7  # for a body whose rows are nonlinear in its angle
MAX_DISPLACEMENT = 20.0  # in model sizes
MAX_WHEEL_SIZE_RATIO = 20.0  # model size over the smallest expected wheel radius
# In model sizes; a step that contacts truncate below it is blocked.
BLOCKED_STEP_LENGTH, MAX_BLOCKED_STEP_COUNT = 1e-3, 8
# Contact changes times coordinates. A heap of loose bodies needs more, and has no unique rest.
MAX_CONTACT_CHANGE_COST = 3000
MAX_TOTAL_ROTATION_RAD = 4 * np.pi
STIFFNESS_TOLERANCE = 1e-7  # relative to force over model size; a smaller stiffness is neutral
BALANCE_TOLERANCE = 1e-10  # relative to the largest force


class LocalPotential:
    """A quadratic model of the potential energy at `q`, in the null space of the constraints of `phase`."""

    def __init__(self, phase: Phase, q: Array) -> None:
        system = phase.system
        self.phase, self.q = phase, q
        value, self.jacobian, _ = phase.layout.batch.compute_derivatives(q, q)
        element_forces = system.forces.compute_element_forces(
            0.0, value[phase.layout.force_slice], np.zeros(len(system.forces.batch.rows))
        )
        force = system.inertia.weight + element_forces @ self.jacobian[phase.layout.force_slice]
        constraint_jacobian = (
            self.jacobian[: phase.layout.constraint_count] / system.scales.coordinate_scale
        )[:, :-3]
        decomposition, coordinate_scale = (
            decompose_matrix(constraint_jacobian),
            system.scales.coordinate_scale,
        )
        self.multipliers = -decomposition.solve_transposed((force / coordinate_scale)[:-3])
        null_basis = decomposition.null_basis
        null_basis = np.vstack((null_basis, np.zeros((3, null_basis.shape[1])))) / coordinate_scale[:, None]
        row_forces = np.concatenate(
            (self.multipliers, np.zeros(phase.layout.friction_matrix.shape[1]), element_forces)
        )
        self.stiffness_matrix = phase.layout.compute_stiffness_matrix(q, self.jacobian, row_forces)
        # The directions are columns, each of scaled length 1 m.
        self.stiffness, self.directions = np.zeros(null_basis.shape[1]), null_basis
        if self.stiffness_matrix.any():  # many loose bodies have none, and a large null space
            self.stiffness, eigenvectors = np.linalg.eigh(null_basis.T @ self.stiffness_matrix @ null_basis)
            self.directions = null_basis @ eigenvectors
        self.modal_forces = force @ self.directions
        self.force_scale_n = max(np.abs(row_forces).max(initial=0.0), np.abs(system.inertia.weight).max())
        max_stiffness = system.forces.stiffness.max(initial=0.0)
        self.stiffness_tolerance = (
            STIFFNESS_TOLERANCE * self.force_scale_n / system.scales.size_m + 1e-13 * max_stiffness
        )
        self._balance_tolerance_n = (
            BALANCE_TOLERANCE * self.force_scale_n + 1e-14 * max_stiffness * np.abs(q).max()
        )

    @property
    def is_balanced(self) -> bool:
        """Whether the net force along every degree of freedom is zero, within tolerance."""
        return bool((np.abs(self.modal_forces) <= self._balance_tolerance_n).all())

    @property
    def is_stable(self) -> bool:
        """Whether no degree of freedom has negative stiffness, within tolerance."""
        return bool((self.stiffness >= -self.stiffness_tolerance).all())

    def compute_step(self, trust_radius_m: float) -> Array:
        """Return the Newton step along stable directions, and a step of `trust_radius_m` along the others."""
        if self.is_balanced:
            return trust_radius_m * self.directions[:, 0]
        modal_forces = np.where(np.abs(self.modal_forces) > self._balance_tolerance_n, self.modal_forces, 0.0)
        eigenvalue_shift = max(
            0.0, np.linalg.norm(modal_forces) / trust_radius_m - max(self.stiffness[0], 0.0)
        )
        shifted_stiffness = np.maximum(self.stiffness, 0.0) + eigenvalue_shift
        return self.directions @ (modal_forces / shifted_stiffness)


class EquilibriumSearch(NamedTuple):
    """The result of `find_equilibrium`. `equilibrium` is None if the search failed."""

    start: LocalPotential
    equilibrium: LocalPotential | None
    iterates: list[Array]  # the coordinates at each iteration


def _compute_potential_energy(system: System, q: Array) -> float:
    value = system.forces.batch.compute_derivatives(q, q)[0]
    return float(
        (system.forces.stiffness * value / 2 - system.forces.constant_forces) @ value
        - system.inertia.weight @ q
    )


def _select_static_active_set(
    system: System, closed_constraints: list[UnilateralConstraint], q: Array
) -> ActiveSet:
    zero_velocity = np.zeros(len(q))
    return select_active_set(
        system, closed_constraints, system.compute_applied_force(0.0, q, zero_velocity), q, zero_velocity
    )


def find_equilibrium(system: System, q: Array) -> EquilibriumSearch:
    """Search for a stable equilibrium of `system`, descending from `q`.

    Static friction acts as a constraint within its limit. Sliding friction is ignored.
    """
    iterates = [q]
    trust_radius_m = INITIAL_TRUST_RADIUS * system.scales.size_m
    max_displacement_m = _compute_max_displacement(system)
    start = potential = None
    blocked_step_count = contact_change_count = 0
    for _ in range(BASE_MAX_ITERATIONS + system.coordinate_count):
        closed_constraints = system.constraints.find_closed_constraints(q)
        active_set = _select_static_active_set(system, closed_constraints, q)
        potential = LocalPotential(
            potential.phase
            if potential and potential.phase.active_set == active_set
            else Phase(system, active_set),
            q,
        )
        start = start or potential
        if potential.is_balanced and potential.is_stable:
            return EquilibriumSearch(start, potential, iterates)
        q, trust_radius_m = _take_descent_step(potential, closed_constraints, trust_radius_m)
        system.constraints.update_routes(q)
        iterates.append(q)
        if system.constraints.find_closed_constraints(q) != closed_constraints:
            contact_change_count += 1
            blocked_step_count += bool(
                np.abs(q - potential.q).max() < BLOCKED_STEP_LENGTH * system.scales.size_m
            )
        if (
            blocked_step_count > MAX_BLOCKED_STEP_COUNT
            or contact_change_count * system.coordinate_count > MAX_CONTACT_CHANGE_COST
            or trust_radius_m < system.scales.penetration_tolerance_m
            or _has_diverged(potential.phase, q - iterates[0], max_displacement_m)
        ):
            break
    assert start is not None
    return EquilibriumSearch(start, None, iterates)


def _compute_max_displacement(system: System) -> float:
    """Return the displacement at which a search has diverged, in metres.

    It exceeds the extent of the ground and any static spring extension.
    """
    grounds = [e for e in system.model.elements if isinstance(e, Ground)]
    ground_extent_m = max(
        (math.dist(point, system.initial_q[:2]) for ground in grounds for point in ground.points), default=0.0
    )
    load_n = np.abs(system.inertia.weight).sum() + np.abs(system.forces.constant_forces).sum()
    return (
        MAX_DISPLACEMENT
        * (system.scales.size_m + load_n * (1 / system.forces.stiffness[system.forces.stiffness > 0]).sum())
        + ground_extent_m
    )


def _has_diverged(phase: Phase, displacement: Array, max_displacement_m: float) -> bool:
    rotations_rad, is_nonlinear = np.abs(displacement[2::3]), phase.layout.batch.nonlinear_rotation_mask
    rim_distance_m = rotations_rad.max() * phase.system.scales.size_m / MAX_WHEEL_SIZE_RATIO
    translation_m = np.abs(displacement.reshape(-1, 3)[:, :2]).max()
    return bool(
        rotations_rad[is_nonlinear].max(initial=0.0) > MAX_TOTAL_ROTATION_RAD
        or max(translation_m, rim_distance_m) > max_displacement_m
    )


def _take_descent_step(
    potential: LocalPotential, closed_constraints: list[UnilateralConstraint], trust_radius_m: float
) -> tuple[Array, float]:
    """Return the next coordinates, and the trust radius for the next iteration."""
    system = potential.phase.system
    potential = _activate_blocking_constraints(potential, closed_constraints, trust_radius_m)
    initial_energy_j = _compute_potential_energy(system, potential.q)
    rounding_j = 1e-11 * (
        potential.force_scale_n * (system.scales.size_m + np.abs(potential.q).max()) + abs(initial_energy_j)
    )
    while trust_radius_m >= system.scales.penetration_tolerance_m and potential.directions.size:
        step = potential.compute_step(trust_radius_m)
        max_rotation_rad = np.abs(step[2::3][potential.phase.layout.batch.nonlinear_rotation_mask]).max(
            initial=MAX_STEP_ROTATION_RAD
        )
        step *= MAX_STEP_ROTATION_RAD / max_rotation_rad
        length_m = float(np.linalg.norm(step * system.scales.coordinate_scale))
        try:
            q = _advance_until_contact(potential, step)
        except UnsolvableError:
            q = None
        if q is not None and _compute_potential_energy(system, q) <= initial_energy_j + rounding_j:
            return q, max(trust_radius_m, 3 * length_m)
        trust_radius_m = min(trust_radius_m, length_m) / 4
    return potential.q, 0.0


def _activate_blocking_constraints(
    potential: LocalPotential, closed_constraints: list[UnilateralConstraint], trust_radius_m: float
) -> LocalPotential:
    """Return `potential` with those `closed_constraints` activated that its step would penetrate."""
    system = potential.phase.system
    while (
        inactive_constraints := [
            constraint for constraint in closed_constraints if constraint not in potential.phase.active_set
        ]
    ) and potential.directions.size:
        gap_changes = system.build_batch(
            [constraint.gap for constraint in inactive_constraints]
        ).compute_derivatives(potential.q, potential.q)[1] @ potential.compute_step(trust_radius_m)
        if gap_changes.min() > -system.scales.penetration_tolerance_m:
            break
        potential = LocalPotential(
            Phase(system, {**potential.phase.active_set, inactive_constraints[gap_changes.argmin()]: 1}),
            potential.q,
        )
    return potential


def _advance_until_contact(potential: LocalPotential, step: Array) -> Array:
    """Return the coordinates along `step`, projected on the constraints, at the first contact change."""
    phase, system = potential.phase, potential.phase.system

    end = phase.project_positions(potential.q + step)[0]
    is_linear = np.abs(end - potential.q - step).max() < system.scales.penetration_tolerance_m

    @cache
    def project_at_fraction(fraction: float) -> Array:
        return phase.project_positions(potential.q + fraction * step)[0]

    def evaluate_path(fraction: float | Array) -> Array:
        if is_linear:
            return potential.q + np.multiply.outer(fraction, end - potential.q)
        return (
            np.array([project_at_fraction(sample_fraction) for sample_fraction in fraction])
            if isinstance(fraction, np.ndarray)
            else project_at_fraction(fraction)
        )

    fraction = EventDetector(phase).find_first_geometric_event(evaluate_path, 0.0, 1.0)
    if fraction > 1:
        return end
    q = evaluate_path(fraction)
    return close_gaps(system, system.constraints.find_closed_constraints(q), q)
