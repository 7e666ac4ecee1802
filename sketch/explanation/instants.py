"""The search of a run for an impact, a stop, or the instant of greatest speed."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from sketch import physics
from sketch.physics import Id

STEP_S = 0.05
MAX_STEP_COUNT = 100
BISECTION_COUNT = 16
STEP_BUDGET_S, TIMEOUT_S = 1.0, 2.0  # of computation, for one step and for the whole search
MIN_JUMP_RATIO = 0.05  # of the greatest speed; a smaller unexplained change of velocity is no impact

type EventTest = Callable[[physics.Snapshot, physics.Snapshot], bool]


class Event(NamedTuple):
    """The states just before and just after an instant."""

    before: physics.Snapshot
    after: physics.Snapshot


def find_event(model: physics.Model, has_happened: EventTest) -> Event | None:
    """Return the first instant of the run of `model` across which `has_happened`, if there is one."""
    simulation = physics.Simulation(model)
    before, step_s = simulation.measure(), STEP_S
    deadline = time.thread_time() + TIMEOUT_S
    for _ in range(MAX_STEP_COUNT):
        state = simulation.state
        if time.thread_time() > deadline or simulation.advance(step_s, STEP_BUDGET_S) < 0.999 * step_s:
            return None
        if has_happened(before, after := simulation.measure()):
            break
        if simulation.is_still:
            return None
        before = after
    else:
        return None
    for _ in range(BISECTION_COUNT):
        step_s /= 2
        simulation.restore(state)
        simulation.advance(step_s)
        if has_happened(before, middle := simulation.measure()):
            after = middle
        else:
            before, state = middle, simulation.state
    return Event(before, after)


def list_jumps(
    body_ids: Collection[Id], before: physics.Snapshot, after: physics.Snapshot
) -> dict[Id, complex]:
    """Return the change of velocity of those of `body_ids` whose acceleration does not account for it."""
    duration_s, jumps = after.time_s - before.time_s, {}
    speed = max(
        abs(complex(*state.motions[key].velocity_m_s)) for state in (before, after) for key in body_ids
    )
    for body_id in body_ids:
        first, last = before.motions[body_id], after.motions[body_id]
        change = complex(*last.velocity_m_s) - complex(*first.velocity_m_s)
        acceleration = max(abs(complex(*motion.acceleration_m_s2)) for motion in (first, last))
        if abs(change) > 2 * acceleration * duration_s + MIN_JUMP_RATIO * speed + 1e-6:
            jumps[body_id] = change
    return jumps


def compute_power(bodies: Collection[physics.Body], snapshot: physics.Snapshot) -> float:
    """Return the rate of change of the kinetic energy of `bodies`, in watts."""
    power_w = 0.0
    for body in bodies:
        velocity, spin, acceleration, alpha = snapshot.motions[body.id]
        power_w += body.mass_kg * (complex(*velocity).conjugate() * complex(*acceleration)).real
        power_w += body.inertia_kg_m2 * spin * alpha
    return power_w


def list_active_constraints(snapshot: physics.Snapshot) -> list[object]:
    """Return keys that change when a contact opens, closes or slips, or a rope slackens or meets a wheel."""
    contacts = {(patch.contact, patch.sliding) for patch in snapshot.contact_patches}
    return [contacts, *([span.slack_m > 1e-9 for span in spans] for spans in snapshot.spans.values())]
