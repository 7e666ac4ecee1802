"""Resolves impacts: the impulses that stop gaps from closing, with restitution."""

from collections.abc import Mapping, Sequence

import numpy as np

from sketch.physics.dynamics.complementarity import ComplementarityProblem
from sketch.physics.system.constraints import Array, ConstraintRow, UnilateralConstraint
from sketch.physics.system.scales import FORCE_TOLERANCE
from sketch.physics.system.system import System, UnsolvableError

MIN_BOUNCE_SPEED = 1e-3  # in model speeds; terminates an infinite sequence of decreasing bounces
IMPACT_PASSES_PER_CONSTRAINT = 4  # for an impact that propagates through touching elastic bodies
MASSLESS_LOAD_DURATION_S = 1e-6  # time for which a load acts on a massless part during an impact


class Impact:
    """The instantaneous velocity change that stops gaps from closing and brings motors to their speed."""

    def __init__(
        self,
        system: System,
        closed_constraints: Sequence[UnilateralConstraint],
        force: Array,
        q: Array,
        extra_rows: Sequence[ConstraintRow] = (),
        gap_gradients: Mapping[int, Array] | None = None,
    ):
        """`extra_rows` are bilateral. `gap_gradients` replace those of `closed_constraints`, by index."""
        self._system, self._q = system, q
        self._problem = ComplementarityProblem(system, closed_constraints, q, q, extra_rows)
        for index, gradient in (gap_gradients or {}).items():
            self._problem.jacobian[self._problem.gap_slice.start + index] = gradient
        # Keeps a rope with a loaded massless end taut.
        self._massless_impulse = MASSLESS_LOAD_DURATION_S * force * system.inertia.is_massless
        self._restitution = np.array([constraint.restitution for constraint in closed_constraints])
        self.work_j = 0.0  # done by motors

    def resolve_with_restitution(self, v: Array) -> Array:
        """Return the velocities after the impact, from the velocities `v` before it.

        Elastic bodies that already touch propagate the impact sequentially, as in Newton's cradle.
        """
        problem, system = self._problem, self._system
        world_index = system.reference.index_by_id[None]
        propagates = np.array(
            [
                constraint.restitution > 0
                and world_index not in (constraint.gap.body_a, constraint.gap.body_b)
                for constraint in problem.constraints
            ],
            bool,
        )
        for _ in range(IMPACT_PASSES_PER_CONSTRAINT * len(problem.constraints)):
            approach_speeds = -problem.jacobian[problem.gap_slice] @ v
            is_bouncing = (approach_speeds > MIN_BOUNCE_SPEED * system.scales.speed_m_s) & (
                self._restitution > 0
            )
            if not is_bouncing.any():
                break
            rebound_speeds = np.where(
                propagates & ~is_bouncing, -np.inf, self._restitution * approach_speeds * is_bouncing
            )
            try:
                new_v, work_j = self._solve_impulses(v, rebound_speeds)
            except UnsolvableError:
                break  # friction jams the contact, so it cannot rebound
            if (
                system.inertia.mass @ (new_v**2 - v**2) / 2 - work_j
                > FORCE_TOLERANCE * system.inertia.mass @ v**2
            ):
                break  # Newton's restitution can create energy with friction or with multiple contacts
            v, self.work_j = new_v, self.work_j + work_j
        return self.enforce_separation_speed(v, 0.0)

    def enforce_separation_speed(self, v: Array, speed_m_s: float) -> Array:
        """Return the velocities `v` after the impulses that make every gap open at `speed_m_s` or faster."""
        v, work_j = self._solve_impulses(v, np.full(len(self._restitution), speed_m_s))
        self.work_j += work_j
        return v

    def _solve_impulses(self, v: Array, rebound_speeds: Array) -> tuple[Array, float]:
        problem, system = self._problem, self._system
        target = problem.rates - problem.jacobian @ v
        target[problem.gap_slice] += rebound_speeds
        motion_tolerance = system.scales.velocity_tolerance_m_s / 100
        initial_states = tuple(
            slip_direction if speed_deficit > -motion_tolerance else None
            for slip_direction, speed_deficit in zip(
                problem.compute_slip_directions(v), target[problem.gap_slice], strict=True
            )
        )
        solution = problem.search_states(
            initial_states, [0] * len(initial_states), self._massless_impulse, target, motion_tolerance
        )
        if self._massless_impulse.any():
            solution = problem.solve_for_states(solution.states, np.zeros(len(v)), target)
        active_residuals = np.where(solution.forces != 0, solution.residuals, 0.0)
        if np.abs(active_residuals).max(initial=0.0) > system.scales.velocity_tolerance_m_s * (
            1 + np.abs(v).max() / system.scales.speed_m_s
        ):
            message = "This is driven, but the joints do not let it move that way."
            participation = np.abs(active_residuals * problem.rates) @ np.abs(problem.jacobian)
            raise UnsolvableError(system.create_finding("locked", message, self._q, participation))
        return v + solution.motion, float(solution.forces @ problem.rates)
