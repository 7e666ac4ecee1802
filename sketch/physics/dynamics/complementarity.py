"""The complementarity problem of frictional contact, which selects the active set and resolves impacts.

Its unknowns are accelerations and forces, or velocity changes and impulses.
The search changes the state of one unilateral constraint at a time until no condition is violated. If that is
slow, it restarts from the solution of Lemke's algorithm.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketch.physics.dynamics.lemke import solve_contact_states
from sketch.physics.dynamics.linear_solver import KktSystem, get_regularization
from sketch.physics.system.constraints import Array, ConstraintRow, UnilateralConstraint
from sketch.physics.system.scales import FORCE_TOLERANCE
from sketch.physics.system.system import System, UnsolvableError

ConstraintStates = tuple[int | None, ...]  # per unilateral constraint: None if open, else its slip direction

MAX_INITIAL_TRIALS, MAX_FALLBACK_TRIALS = 12, 300  # before and after Lemke's algorithm
LEMKE_VIRTUAL_MASS_RATIO = 1e-5  # of the minimum mass; above VIRTUAL_MASS_RATIO, as pivoting loses precision
EXCLUDED_GAP_SPEED = 1e3  # in model speeds; replaces infinity for a gap excluded from an impact


class ComplementaritySolution(NamedTuple):
    """The motion and row forces that result from one assignment of constraint states."""

    states: ConstraintStates
    motion: Array
    forces: Array  # one for each row
    residuals: Array  # J x − target


class ComplementarityProblem:
    """A frictional contact problem. Its rows are the joints, then every constraint's gap, then every slip."""

    def __init__(
        self,
        system: System,
        constraints: Sequence[UnilateralConstraint],
        q: Array,
        v: Array,
        extra_rows: Sequence[ConstraintRow] = (),
    ) -> None:
        self.system, self.constraints, self._q = system, constraints, q
        self._bilateral_count = len(system.constraints.joint_rows) + len(extra_rows)
        rows = [
            *system.constraints.joint_rows,
            *extra_rows,
            *(constraint.gap for constraint in constraints),
            *(constraint.slip or constraint.gap for constraint in constraints),
        ]
        self.gap_slice = slice(self._bilateral_count, self._bilateral_count + len(constraints))
        self.slip_slice = slice(self.gap_slice.stop, None)
        self.rates = np.array([row.rate or 0.0 for row in rows])
        self.friction = [constraint.friction for constraint in constraints]  # the coefficients in force
        self._regularization = get_regularization(rows)
        batch = system.build_batch(rows)
        self._massless_indices = np.flatnonzero(system.inertia.is_massless & batch.coordinate_mask)
        _, self.jacobian, self.bias = batch.compute_derivatives(q, v)

    def compute_slip_directions(self, v: Array) -> list[int]:
        """Return the sign of each constraint's slip at velocities `v`; 0 if frictionless or sticking."""
        slip_speeds = self.jacobian[self.slip_slice] @ v
        # An adhesive contact, like a massless wheel, takes up any slip at once.
        are_free = [
            constraint.is_adhesive
            or (
                constraint.slip is not None
                and constraint.pair_index is not None
                and self.system.constraints.contacts.pairs[constraint.pair_index].contact.is_rolling
                and self.system.inertia.is_massless[3 * constraint.slip.body_a + 2]
            )
            for constraint in self.constraints
        ]
        return [
            int(np.sign(slip_speed))
            if constraint.slip and abs(slip_speed) > self.system.scales.velocity_tolerance_m_s and not is_free
            else 0
            for constraint, slip_speed, is_free in zip(self.constraints, slip_speeds, are_free, strict=True)
        ]

    def solve_for_states(
        self, states: ConstraintStates, force: Array, target: Array
    ) -> ComplementaritySolution:
        """Return the solution for fixed `states`, the applied `force` and the `target` motion of each row."""
        active_states = [
            (i, slip_direction) for i, slip_direction in enumerate(states) if slip_direction is not None
        ]
        sticking_rows = [
            self.slip_slice.start + i
            for i, slip_direction in active_states
            if not slip_direction and self.constraints[i].slip
        ]
        active_rows = [
            *range(self._bilateral_count),
            *(self._bilateral_count + i for i, _ in active_states),
            *sticking_rows,
        ]
        active_jacobian = self.jacobian[active_rows]
        force_jacobian = active_jacobian.copy() if any(states) else active_jacobian
        for row_index, (i, slip_direction) in enumerate(active_states, self._bilateral_count):
            if slip_direction:
                force_jacobian[row_index] -= (
                    slip_direction * self.friction[i] * self.jacobian[self.slip_slice.start + i]
                )
        equations = KktSystem(
            self.system,
            active_jacobian,
            force_jacobian,
            self._regularization[active_rows],
            self._massless_indices,
        )
        forces = np.zeros(len(target))
        motion, forces[active_rows] = equations.solve_system(force, target[active_rows])
        return ComplementaritySolution(states, motion, forces, self.jacobian @ motion - target)

    def search_states(
        self,
        initial_states: ConstraintStates,
        slip_directions: Sequence[int],
        force: Array,
        target: Array,
        motion_tolerance: float,
    ) -> ComplementaritySolution:
        """Return a solution that satisfies every condition, searching from `initial_states`.

        An active constraint with a nonzero entry in `slip_directions` must slide in that direction. Motion
        below `motion_tolerance` counts as zero. Raise UnsolvableError if no solution is found.
        """
        solution = self._search_depth_first(
            initial_states, slip_directions, force, target, motion_tolerance, MAX_INITIAL_TRIALS
        )
        if solution is None:
            initial_states = self._solve_with_lemke(slip_directions, force, target) or initial_states
            solution = self._search_depth_first(
                initial_states, slip_directions, force, target, motion_tolerance, MAX_FALLBACK_TRIALS
            )
        if solution is None:
            participation = np.abs(self.jacobian[self.gap_slice]).sum(axis=0)
            message = "These parts jam: no forces at their contacts fit the laws of friction."
            raise UnsolvableError(self.system.create_finding("unsolvable", message, self._q, participation))
        return solution

    def _search_depth_first(
        self,
        initial_states: ConstraintStates,
        slip_directions: Sequence[int],
        force: Array,
        target: Array,
        motion_tolerance: float,
        max_trials: int,
    ) -> ComplementaritySolution | None:
        stack = [initial_states]
        visited_states: set[ConstraintStates] = set()
        while stack and len(visited_states) <= max_trials:
            states = stack.pop()
            if states in visited_states:
                continue
            visited_states.add(states)
            solution = self.solve_for_states(states, force, target)
            violations = sorted(
                self._find_violations(solution, slip_directions, motion_tolerance),
                key=lambda violation: violation[0],
            )
            if not violations and np.isfinite(solution.motion).all():
                return solution
            stack += [(*states[:i], slip_direction, *states[i + 1 :]) for _, i, slip_direction in violations]
        return None

    def _solve_with_lemke(
        self, slip_directions: Sequence[int], force: Array, target: Array
    ) -> ConstraintStates | None:
        system, bilateral_count = self.system, self._bilateral_count
        bilateral_jacobian = self.jacobian[:bilateral_count]
        unilateral_jacobian = self.jacobian[bilateral_count:]
        virtual_mass = (
            LEMKE_VIRTUAL_MASS_RATIO
            * system.scales.min_mass_kg
            * system.scales.coordinate_scale[self._massless_indices] ** 2
        )
        equations = KktSystem(
            system,
            bilateral_jacobian,
            bilateral_jacobian,
            self._regularization[:bilateral_count],
            self._massless_indices,
            virtual_mass,
        )
        delassus_matrix = (
            unilateral_jacobian
            @ np.array(
                [equations.solve_system(row, np.zeros(bilateral_count))[0] for row in unilateral_jacobian]
            ).T
        )
        free_motion = (
            unilateral_jacobian @ equations.solve_system(force, target[:bilateral_count])[0]
            - target[bilateral_count:]
        )
        return solve_contact_states(
            delassus_matrix,
            np.nan_to_num(free_motion, posinf=EXCLUDED_GAP_SPEED * system.scales.speed_m_s),
            np.array(self.friction),
            np.array(slip_directions),
        )

    def _find_violations(
        self, solution: ComplementaritySolution, slip_directions: Sequence[int], motion_tolerance: float
    ) -> list[tuple[float, int, int | None]]:
        """Return (magnitude in tolerances, constraint index, next state) for each violation in `solution`."""
        force_tolerance = motion_tolerance * self.system.scales.min_mass_kg + FORCE_TOLERANCE * np.abs(
            solution.forces
        ).max(initial=0.0)
        normal_forces, friction_forces = (
            (solution.forces[row_slice] / force_tolerance).tolist()
            for row_slice in (self.gap_slice, self.slip_slice)
        )
        gap_motions, slip_motions = (
            (solution.residuals[row_slice] / motion_tolerance).tolist()
            for row_slice in (self.gap_slice, self.slip_slice)
        )
        violations: list[tuple[float, int, int | None]] = []
        for i, slip_direction in enumerate(solution.states):
            if self.constraints[i].is_adhesive:
                violations.append((0.0 if slip_direction == 0 else math.inf, i, 0))
                continue
            if slip_direction is None:
                violations.append((-gap_motions[i], i, slip_directions[i]))  # gap ≥ 0
                continue
            violations.append((-normal_forces[i], i, None))  # N ≥ 0
            if slip_direction and not slip_directions[i]:
                violations.append((-slip_direction * slip_motions[i], i, 0))  # friction opposes the slip
            elif not slip_direction and friction_forces[i]:
                excess_friction = abs(friction_forces[i]) - self.friction[i] * max(normal_forces[i], 0.0)
                violations.append((excess_friction, i, -int(np.sign(friction_forces[i]))))  # |F| ≤ μ N
        return [violation for violation in violations if violation[0] > 1]
