"""Selects the active set: the taut ropes, and the contacts that stick or slide."""

from collections.abc import Sequence

from sketch.physics.dynamics.complementarity import ComplementarityProblem, ComplementaritySolution
from sketch.physics.dynamics.impact import MIN_BOUNCE_SPEED
from sketch.physics.dynamics.row_layout import STATIC_LIMIT, ActiveSet
from sketch.physics.model import EARTH_GRAVITY_M_S2
from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.scales import FORCE_TOLERANCE
from sketch.physics.system.system import System


def _solve_with_static_friction(
    problem: ComplementarityProblem, force: Array, v: Array
) -> ComplementaritySolution:
    """Return the accelerations under `force`, and leave the coefficients that apply in `problem.friction`.

    A contact that is stationary at `v` has its static coefficient. While any such contact accelerates, the
    fastest one breaks away: all its points change to the kinetic coefficient.
    """
    slip_directions, constraints = problem.compute_slip_directions(v), problem.constraints
    problem.friction = [
        constraint.friction if slip_direction else constraint.max_friction
        for constraint, slip_direction in zip(constraints, slip_directions, strict=True)
    ]
    tolerance_m_s2 = FORCE_TOLERANCE * EARTH_GRAVITY_M_S2
    while True:
        solution = problem.search_states(
            tuple(slip_directions), slip_directions, force, -problem.bias, tolerance_m_s2
        )
        slip_accelerations = {
            i: abs(acceleration)
            for i, acceleration in enumerate(solution.residuals[problem.slip_slice])
            if solution.states[i] and problem.friction[i] > constraints[i].friction
        }
        if max(slip_accelerations.values(), default=0.0) <= tolerance_m_s2:
            return solution
        element_id = constraints[max(slip_accelerations, key=slip_accelerations.__getitem__)].gap.element_id
        for i, constraint in enumerate(constraints):
            if constraint.gap.element_id == element_id:
                problem.friction[i] = constraint.friction


def select_active_set(
    system: System, closed_constraints: Sequence[UnilateralConstraint], force: Array, q: Array, v: Array
) -> ActiveSet:
    """Return the active subset of `closed_constraints` under `force`, with the slip direction of each.

    `v` must not close any gap. A bounce lower than the contact tolerance is ignored, so that chatter
    terminates.
    """
    if not closed_constraints:
        return {}
    problem = ComplementarityProblem(system, closed_constraints, q, v)
    separation_speeds = problem.jacobian[problem.gap_slice] @ v
    is_separating = separation_speeds > MIN_BOUNCE_SPEED * system.scales.speed_m_s
    if not is_separating.any():
        solution = _solve_with_static_friction(problem, force, v)
        active_set = {
            constraint: slip_direction * (STATIC_LIMIT if friction > constraint.friction else 1)
            for constraint, slip_direction, friction in zip(
                closed_constraints, solution.states, problem.friction, strict=True
            )
            if slip_direction is not None
        }
        leaves_contact = (
            system.scales.min_mass_kg * separation_speeds**2 / 2
            > solution.forces[problem.gap_slice] * system.scales.contact_tolerance_m
        )
        is_separating = leaves_contact & (separation_speeds > system.scales.velocity_tolerance_m_s)
        if not is_separating.any():
            return active_set
    remaining_constraints = [
        constraint
        for constraint, separates in zip(closed_constraints, is_separating, strict=True)
        if not separates
    ]
    return select_active_set(system, remaining_constraints, force, q, v)
