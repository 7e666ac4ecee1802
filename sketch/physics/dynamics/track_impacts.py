"""The textbook's idealizations of a body on a track: corners take no energy, and collisions are head-on."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketch.physics.dynamics.complementarity import ComplementarityProblem
from sketch.physics.dynamics.impact import MIN_BOUNCE_SPEED, Impact
from sketch.physics.model import MAX_RAMP_ANGLE_RAD, Polygon
from sketch.physics.system.collision_shapes import MAX_CURVE_BEND_RAD
from sketch.physics.system.constraints import Array, ConstraintRow, UnilateralConstraint
from sketch.physics.system.face_pairs import FacePair
from sketch.physics.system.system import System

MIN_HEAD_ON_COSINE = math.cos(math.radians(25))  # between a contact normal and one body's track
MIN_TRACK_COSINE = 0.05  # the same if both bodies are on tracks; below it, one is on top of the other
MIN_MOBILITY = 1e-9  # times the inverse mass; a body with less cannot move along the next face


class _ClosedContacts:
    """The gap gradients, opening speeds and slip speeds of `constraints` at `q` and `v`."""

    def __init__(self, system: System, constraints: Sequence[UnilateralConstraint], q: Array, v: Array):
        self.system, self.constraints = system, constraints
        rows = [*(c.gap for c in constraints), *(c.slip or c.gap for c in constraints)]
        jacobian = system.build_batch(rows).compute_derivatives(q, q)[1]
        self.gradients = jacobian[: len(constraints)]
        self.opening_speeds, slip_speeds = np.split(jacobian @ v, 2)
        self.is_resting = np.abs(self.opening_speeds) <= system.scales.velocity_tolerance_m_s
        self.is_sticking = np.abs(slip_speeds) <= system.scales.velocity_tolerance_m_s
        self.pairs = _get_pairs(system, constraints)

    def get_normal(self, index: int, body: int) -> complex:
        """Return the direction of the normal force of the constraint `index` on the body index `body`."""
        return complex(*self.gradients[index, 3 * body : 3 * body + 2])


def _get_pairs(system: System, constraints: Sequence[UnilateralConstraint]) -> dict[int, FacePair]:
    """Return the face pair of each contact among `constraints`, by its index there."""
    return {
        index: system.constraints.contacts.pairs[constraint.pair_index]
        for index, constraint in enumerate(constraints)
        if constraint.pair_index is not None
    }


def pass_corners(system: System, constraints: Sequence[UnilateralConstraint], q: Array, v: Array) -> Array:
    """Return the velocities `v` after each body that has reached the foot of a ramp has turned onto it.

    `constraints` are those that are closed at `q`. The kinetic energy is unchanged.
    """
    track_pairs = {
        i: pair for i, pair in _get_pairs(system, constraints).items() if pair.contact.nook_radius_m
    }
    if len(track_pairs) < 2:
        return v
    contacts = _ClosedContacts(system, constraints, q, v)
    for entered, pair in track_pairs.items():
        if contacts.opening_speeds[entered] >= -system.scales.velocity_tolerance_m_s:
            continue
        exited = [
            index
            for index, other in track_pairs.items()
            if contacts.is_resting[index] and (other.body_a, other.face_a) == (pair.body_a, pair.face_a)
        ]
        if exited and _is_ramp_foot(contacts, exited[0], entered):
            v = _redirect_velocity(contacts, exited, entered, q, v)
            contacts = _ClosedContacts(system, constraints, q, v)
    return v


def _is_ramp_foot(contacts: _ClosedContacts, exited: int, entered: int) -> bool:
    """Return whether the faces of `exited` and `entered` form a corner that is passed without an impact.

    A wall or a stop across a slope does not. Nor does any corner at a negligible speed, so that rocking in a
    groove terminates.
    """
    first, second = (
        contacts.get_normal(index, contacts.pairs[entered].body_a) for index in (exited, entered)
    )
    bend_rad = abs(cmath.phase(second / first))
    is_wall = min(first.imag, second.imag) < math.cos(MAX_RAMP_ANGLE_RAD)
    min_speed_m_s = MIN_BOUNCE_SPEED * contacts.system.scales.speed_m_s
    return bool(
        bend_rad <= (MAX_CURVE_BEND_RAD if is_wall else MAX_RAMP_ANGLE_RAD)
        and -contacts.opening_speeds[entered] > min_speed_m_s * math.sin(bend_rad)
    )


def _redirect_velocity(
    contacts: _ClosedContacts, exited: list[int], entered: int, q: Array, v: Array
) -> Array:
    """Return `v` directed along the face of `entered`, with the same kinetic energy.

    A plastic impact with that face is followed by the impulse from the face of `exited` that restores the
    energy. Both are constraint impulses, so a movable wedge also conserves momentum.
    """
    system = contacts.system
    is_sticking = contacts.is_sticking.copy()
    is_sticking[entered] = is_sticking[exited[0]] and contacts.constraints[exited[0]].slip is not None
    held_constraints = [
        constraint if is_sticking[index] else replace(constraint, slip=None)
        for index, constraint in enumerate(contacts.constraints)
        if index == entered or (contacts.is_resting[index] and index not in exited)
    ]
    problem = ComplementarityProblem(system, held_constraints, q, q)
    states, mass = (0,) * len(held_constraints), system.inertia.mass
    plastic_v = (
        v + problem.solve_for_states(states, np.zeros(len(v)), problem.rates - problem.jacobian @ v).motion
    )
    response = problem.solve_for_states(states, contacts.gradients[exited[0]], 0 * problem.rates).motion
    # |plastic_v + impulse × response|² = |v|², in the metric of the mass matrix.
    mobility, opening_speed = mass @ response**2, mass @ (response * plastic_v)
    discriminant = opening_speed**2 + mobility * (mass @ (v**2 - plastic_v**2))
    if mobility * system.scales.max_mass_kg < MIN_MOBILITY or discriminant < 0:
        return v
    return plastic_v + (math.sqrt(discriminant) - opening_speed) / mobility * response


def create_head_on_impact(
    system: System, constraints: Sequence[UnilateralConstraint], force: Array, q: Array, v: Array
) -> Impact | None:
    """Return the impact among the closed `constraints` in one dimension, or None if none is head-on.

    Its impulses act along each body's track and through each box's centre, whatever the bodies' sizes, and a
    rolling body keeps rolling. `force` is the applied force at `q` and `v`.
    """
    pairs = _get_pairs(system, constraints)
    if len(pairs) < 2 or not any(p.contact.is_head_on or p.contact.keeps_rolling for p in pairs.values()):
        return None
    contacts = _ClosedContacts(system, constraints, q, v)
    support_by_body = _find_supports(contacts)
    gradients: dict[int, Array] = {}
    struck_bodies: set[int] = set()
    for index, pair in pairs.items():
        tangents = _find_impact_tangents(contacts, index, support_by_body)
        struck_bodies.update(tangents)
        if pair.contact.is_head_on:
            gradients[index] = _compute_head_on_gradient(contacts, index, tangents, v)
    rolling_rows: list[ConstraintRow] = [
        slip
        for index in map(support_by_body.__getitem__, sorted(struck_bodies))
        if pairs[index].contact.keeps_rolling
        and contacts.is_sticking[index]
        and (slip := constraints[index].slip)
    ]
    if (
        not (gradients or rolling_rows)
        or contacts.opening_speeds.min() >= -system.scales.velocity_tolerance_m_s
    ):
        return None
    return Impact(system, constraints, force, q, rolling_rows, gradients)


def _find_supports(contacts: _ClosedContacts) -> dict[int, int]:
    """Return, by body index, the index of the most nearly level track contact on which that body rests."""
    candidates = [
        (contacts.get_normal(index, body).imag, body, index)
        for index, pair in contacts.pairs.items()
        if pair.contact.nook_radius_m and contacts.is_resting[index]
        for body in [contacts.system.reference.index_by_id[pair.contact.body]]
    ]
    return {body: index for _, body, index in sorted(candidates)}


def _find_impact_tangents(
    contacts: _ClosedContacts, index: int, support_by_body: dict[int, int]
) -> dict[int, complex]:
    """Return, by body index, the impulse direction of the contact `index` on each body that is on a track.

    Return {} if the contact is oblique to the tracks.
    """
    pair, tangents, cosines = contacts.pairs[index], {}, []
    for body in support_by_body.keys() & {pair.body_a, pair.body_b}:
        tangent = 1j * contacts.get_normal(support_by_body[body], body)
        cosine = (contacts.get_normal(index, body) / tangent).real
        tangents[body] = tangent * cosine
        cosines.append(abs(cosine))
    if len(tangents) == 2 and pair.contact.is_head_on and min(cosines) > MIN_TRACK_COSINE:
        return {body: tangent / abs(tangent) for body, tangent in tangents.items()}
    return tangents if min(cosines, default=0.0) > MIN_HEAD_ON_COSINE else {}


def _compute_head_on_gradient(
    contacts: _ClosedContacts, index: int, tangents: dict[int, complex], v: Array
) -> Array:
    """Return the gap gradient of the contact `index` along `tangents`, with no moment on a steady box."""
    system, pair, gradient = contacts.system, contacts.pairs[index], contacts.gradients[index].copy()
    for body in pair.body_a, pair.body_b:
        if body in tangents:
            gradient[3 * body : 3 * body + 2] = tangents[body].real, tangents[body].imag
        is_steady = abs(v[3 * body + 2]) * system.scales.size_m < system.scales.velocity_tolerance_m_s
        if is_steady and isinstance(system.model.bodies[body].shape, Polygon):
            gradient[3 * body + 2] = 0.0
    return gradient
