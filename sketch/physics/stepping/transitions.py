"""Starts a phase of motion, from the initial configuration or from the end of the previous phase."""

import contextlib
from collections.abc import Collection, Sequence

import numpy as np

from sketch.physics.dynamics.active_set import select_active_set
from sketch.physics.dynamics.decomposition import compute_null_space
from sketch.physics.dynamics.impact import Impact
from sketch.physics.dynamics.massless import create_unbalanced_error
from sketch.physics.dynamics.phase import Phase
from sketch.physics.dynamics.track_impacts import create_head_on_impact, pass_corners
from sketch.physics.model import Launch, Motor
from sketch.physics.results import Finding
from sketch.physics.stepping.events import EventDetector
from sketch.physics.system.constraints import Array, ConstraintRow, UnilateralConstraint
from sketch.physics.system.elements.joints import build_launch_rows
from sketch.physics.system.system import System, UnsolvableError

MAX_SEATING_RADIUS_FRACTION = 0.2  # of the smaller shape's bounding radius
MAX_SEATING_DISPLACEMENT = 0.25  # in model sizes
MIN_LIFT_OFF_SINE = 0.02  # a launch at a smaller angle to a surface stays on it
MAX_PENETRATION_DEPTH = 5.0  # in penetration tolerances
PAINLEVE_SEPARATION_SPEED = 10.0  # in velocity tolerances
MAX_TRANSITION_ITERATIONS = 4  # the active set is reselected if initializing it changes the state
SECOND_ORDER_TOLERANCE = 1e-3  # second-order constraint violation, for a motion of one model size


def close_gaps(system: System, constraints: Sequence[UnilateralConstraint], q: Array) -> Array:
    """Return `q` with the gaps of `constraints` at zero, or `q` itself if no such configuration is near."""
    with contextlib.suppress(UnsolvableError):
        projected_q = Phase(system, dict.fromkeys(constraints, 1)).project_positions(q)[0]
        if (
            np.abs((projected_q - q) * system.scales.coordinate_scale).max()
            < MAX_SEATING_DISPLACEMENT * system.scales.size_m
        ):
            return projected_q
    return q


def compute_seated_positions(system: System) -> Array:
    """Return the initial coordinates of `system`, with nearly touching shapes moved into contact."""
    nearby_contacts = system.constraints.contacts.find_contacts(
        system.initial_q, system.model.seating_m, MAX_SEATING_RADIUS_FRACTION
    )
    if not nearby_contacts:
        return system.initial_q
    constraints_to_close = [*system.constraints.find_closed_constraints(system.initial_q), *nearby_contacts]
    # Initial angles, such as a ladder's, are problem data, so bodies rotate only if translation is not
    # enough.
    rotation_locks = [
        UnilateralConstraint(system.reference.build_angle_row(b.id, "guide", b.id, None, b.centre))
        for b in system.model.bodies
    ]
    translated_q = close_gaps(system, [*constraints_to_close, *rotation_locks], system.initial_q)
    return (
        close_gaps(system, constraints_to_close, system.initial_q)
        if translated_q is system.initial_q
        else translated_q
    )


def compute_launch_velocities(system: System, q: Array) -> tuple[Array, Finding | None]:
    """Return the initial velocities at `q`, and a finding if a launch violates the joints.

    A motor or a steady launch starts with its taut ropes still taut, unless the joints forbid that.
    """
    body_velocities = [(*body.velocity_m_s, body.spin_rad_s) for body in system.model.bodies]
    v = np.array([*body_velocities, (0, 0, 0)], float).ravel()
    launches = [element for element in system.model.elements if isinstance(element, Launch)]
    rows = [row for launch in launches for row in build_launch_rows(launch, system.reference)]
    has_motor = any(isinstance(element, Motor) for element in system.model.elements)
    if has_motor or any(launch.is_steady for launch in launches):
        closed_constraints = system.constraints.find_closed_constraints(q)
        closed_gaps = [constraint.gap for constraint in closed_constraints]
        taut_spans = [span for span in system.constraints.free_spans if span in closed_gaps]
        # A link's impulse must not lift a driven wheel off the surface on which it rolls.
        rolling_gaps = [c.gap for c in closed_constraints if not launches and _keeps_rolling(system, c)]
        with contextlib.suppress(UnsolvableError):
            return _apply_launch_rows(system, q, v, [*rows, *taut_spans, *rolling_gaps]), None
    try:
        return _apply_launch_rows(system, q, v, rows) if rows else v, None
    except UnsolvableError as error:
        return v, error.finding


def _keeps_rolling(system: System, constraint: UnilateralConstraint) -> bool:
    pair_index = constraint.pair_index
    return pair_index is not None and system.constraints.contacts.pairs[pair_index].contact.keeps_rolling


def _apply_launch_rows(system: System, q: Array, v: Array, rows: list[ConstraintRow]) -> Array:
    """Return `v` after the impulses that satisfy the bilateral `rows` and start bodies rolling."""
    # Only ropes and joints transmit the launch impulse. Contacts are resolved afterwards.
    closed_constraints = system.constraints.find_closed_constraints(q)
    non_contact_constraints = [
        constraint
        for constraint in closed_constraints
        if constraint.pair_index is None and constraint.gap not in rows
    ]
    no_slip_contacts = [constraint for constraint in closed_constraints if _keeps_rolling(system, constraint)]
    trial_v = Impact(system, non_contact_constraints, np.zeros(len(q)), q, rows).enforce_separation_speed(
        v, 0.0
    )
    # A body starts rolling on each no-slip surface from which it does not lift off.
    separation_speeds = (
        system.build_batch([constraint.gap for constraint in no_slip_contacts]).compute_derivatives(q, q)[1]
        @ trial_v
    )
    lift_off_speed_m_s = MIN_LIFT_OFF_SINE * np.abs(trial_v.reshape(-1, 3)[:, :2]).max()
    rolling_rows = [
        constraint.slip
        for constraint, separation_speed in zip(no_slip_contacts, separation_speeds, strict=True)
        if constraint.slip and separation_speed <= lift_off_speed_m_s
    ]
    # A box that a belt carries starts level on it.
    rolling_rows += [
        constraint.gap
        for constraint in no_slip_contacts
        if constraint.slip and constraint.slip.body_b != constraint.gap.body_b
    ]
    impact = Impact(system, non_contact_constraints, np.zeros(len(q)), q, [*rows, *rolling_rows])
    v = impact.enforce_separation_speed(v, 0.0)
    # An arrow is never drawn exactly along a curve, and a hop would make the normal force zero at release.
    gaps = [constraint.gap for constraint in closed_constraints if constraint.pair_index is not None]
    speeds_m_s = system.build_batch(gaps).compute_derivatives(q, q)[1] @ v
    grazing_gaps = [
        gap
        for gap, speed in zip(gaps, speeds_m_s, strict=True)
        if 1e-6 * lift_off_speed_m_s < abs(speed) <= lift_off_speed_m_s
    ]
    if grazing_gaps:
        impact = Impact(system, non_contact_constraints, np.zeros(len(q)), q, [*grazing_gaps, *rolling_rows])
        v = impact.enforce_separation_speed(v, 0.0)
    return v


def begin_phase(
    system: System, time_s: float, y: Array, ignored_pairs: Collection[int]
) -> tuple[Phase, Array]:
    """Return the phase that follows `y` = (q, v, lost energy, work) at `time_s`, and its initial state.

    The contact pairs `ignored_pairs` do not collide.
    """
    q, v = y[: system.coordinate_count], y[system.coordinate_count : -2]
    system.constraints.update_routes(q)
    initial_energy_j, work_j = sum(system.compute_energies(q, v)), 0.0
    q = _remove_penetration(system, q)
    for iteration in range(MAX_TRANSITION_ITERATIONS):
        closed_constraints = [
            c for c in system.constraints.find_closed_constraints(q) if c.pair_index not in ignored_pairs
        ]
        phase, v, motor_work_j = _resolve_impact_and_select_phase(
            system, closed_constraints, time_s, q, v, may_bounce=not iteration
        )
        work_j += motor_work_j
        (previous_q, previous_v), (q, v) = (q, v), phase.initialize_state(time_s, q, v)
        _check_massless_jump(phase, previous_q, q)
        if (
            np.abs(v - previous_v).max() < system.scales.velocity_tolerance_m_s
            and np.abs(q - previous_q).max() < system.scales.contact_tolerance_m
        ):
            break
    _check_second_order_locking(phase, time_s, q, v)
    lost_j = initial_energy_j + work_j - sum(system.compute_energies(q, v))
    if lost_j < 0:  # a load has done work by moving a massless part
        lost_j, work_j = 0.0, work_j - lost_j
    return phase, np.concatenate((q, v, y[-2:] + np.array([lost_j, work_j])))


def _remove_penetration(system: System, q: Array) -> Array:
    """Return `q` with its closed gaps at zero if a contact is deeper than MAX_PENETRATION_DEPTH.

    Each collision is detected one tolerance below the last, so very low bounces would sink through a surface.
    """
    contacts = system.constraints.contacts
    pair_indices = [c.pair_index for c in contacts.find_contacts(q, system.scales.contact_tolerance_m)]
    max_depth_m = MAX_PENETRATION_DEPTH * system.scales.penetration_tolerance_m
    if pair_indices and contacts.compute_gaps(q, np.array(pair_indices)).min() < -max_depth_m:
        return close_gaps(system, system.constraints.find_closed_constraints(q), q)
    return q


def _resolve_impact_and_select_phase(
    system: System,
    closed_constraints: Sequence[UnilateralConstraint],
    time_s: float,
    q: Array,
    v: Array,
    may_bounce: bool,
) -> tuple[Phase, Array, float]:
    force, head_on_work_j = system.compute_applied_force(time_s, q, v), 0.0
    v = pass_corners(system, closed_constraints, q, v)
    if may_bounce and (head_on_impact := create_head_on_impact(system, closed_constraints, force, q, v)):
        with contextlib.suppress(UnsolvableError):  # the joints forbid the idealization
            v, head_on_work_j = head_on_impact.resolve_with_restitution(v), head_on_impact.work_j
    impact = Impact(system, closed_constraints, force, q)
    v = impact.resolve_with_restitution(v) if may_bounce else impact.enforce_separation_speed(v, 0.0)
    try:
        active_set = select_active_set(
            system, closed_constraints, system.compute_applied_force(time_s, q, v), q, v
        )
    except UnsolvableError:
        # Painlevé's paradox: friction drives a sliding contact into the surface, and only an impulse
        # separates it.
        v = impact.enforce_separation_speed(
            v, PAINLEVE_SEPARATION_SPEED * system.scales.velocity_tolerance_m_s
        )
        active_set = select_active_set(
            system, closed_constraints, system.compute_applied_force(time_s, q, v), q, v
        )
    return Phase(system, active_set), v, head_on_work_j + impact.work_j


def _check_massless_jump(phase: Phase, previous_q: Array, q: Array) -> None:
    """Raise UnsolvableError if a massless part collides in its jump from `previous_q` to `q`."""
    system, displacement = phase.system, q - previous_q
    if phase.massless_dofs is None or np.abs(displacement).max() < system.scales.contact_tolerance_m:
        return
    if (
        EventDetector(phase).find_first_geometric_event(
            lambda fraction: previous_q + np.multiply.outer(fraction, displacement), 0.0, 1.0
        )
        < 1
    ):
        raise create_unbalanced_error(system, previous_q, displacement)


def _check_second_order_locking(phase: Phase, time_s: float, q: Array, v: Array) -> None:
    """Raise UnsolvableError if only infinitesimal motion is possible at `q`.

    Examples are a horizontal taut rope and collinear hinges. The criterion is a self-stress against which
    the motion would do work at second order.
    """
    system, solution = phase.system, phase.solve_dynamics(time_s, q, v)
    is_moving = np.abs(v * system.scales.coordinate_scale).max() > system.scales.velocity_tolerance_m_s
    motion = v if is_moving else solution.acceleration * system.scales.size_m / system.scales.speed_m_s
    speed_m_s = np.abs(motion * system.scales.coordinate_scale).max()
    gaps = system.constraints.non_contact_rows.compute_derivatives(q, q)[0]
    taut_spans = [
        span
        for span, gap in zip(system.constraints.free_spans, gaps, strict=False)
        if gap < system.scales.contact_tolerance_m
    ]
    if speed_m_s < system.scales.velocity_tolerance_m_s or not (
        len(taut_spans) > 1 or solution.equations.may_be_redundant
    ):
        return
    _, jacobian, bias = system.build_batch([*taut_spans, *system.constraints.joint_rows]).compute_derivatives(
        q, motion / speed_m_s
    )
    self_stresses = compute_null_space(jacobian[:, :-3].T)
    blocking_stress = -self_stresses @ (bias @ self_stresses) * system.scales.size_m
    if (
        np.abs(blocking_stress).max(initial=0.0) > SECOND_ORDER_TOLERANCE
        and (blocking_stress[: len(taut_spans)] > -SECOND_ORDER_TOLERANCE).all()
    ):
        message = "This lies dead straight, where no force is enough to hold it. Draw it with a slight bend."
        raise UnsolvableError(system.create_finding("locked", message, q, motion))
