"""The choice of the instant after release up to which energy and momentum are derived."""

from collections.abc import Sequence
from functools import partial

from sketch import physics
from sketch.explanation.context import Context, Release
from sketch.explanation.energy import derive_energy, derive_impact, has_work_formula
from sketch.explanation.expressions import DerivationError
from sketch.explanation.instants import Event, compute_power, find_event, list_active_constraints, list_jumps
from sketch.explanation.working import MIN_VALUE, Working


def derive_later_motion(context: Context, all_releases: Sequence[Release], working: Working) -> bool:
    """Add the energy up to the first instant of interest to `working`. Return whether an impact follows."""
    model = context.model
    releases = [r for r in all_releases if any(body.has_mass for body in r.loads.partition.free_bodies)]
    is_driven = any(isinstance(e, physics.Motor) or getattr(e, "frequency_rad_s", 0) for e in model.elements)
    if is_driven or context.is_expired or all(r.is_static and not r.velocities for r in releases):
        return False
    bodies = [body for body in model.bodies if body.mass_kg]
    body_ids, accelerating = [body.id for body in bodies], [r for r in releases if not r.is_static]

    def are_both_struck(before: physics.Snapshot, after: physics.Snapshot) -> bool:
        jumps = list_jumps(body_ids, before, after)
        return all(jumps.keys() & release.loads.partition.bodies.keys() for release in releases)

    def has_happened(before: physics.Snapshot, after: physics.Snapshot) -> bool:
        has_changed = list_active_constraints(before) != list_active_constraints(after)
        is_reversed = compute_power(bodies, before) * compute_power(bodies, after) < 0
        return (before.time_s > 0 and (has_changed or is_reversed)) or bool(
            list_jumps(body_ids, before, after)
        )

    def has_rebounded(before: physics.Snapshot, after: physics.Snapshot) -> bool:
        return compute_power(bodies, before) < -MIN_VALUE and compute_power(bodies, after) >= 0

    if len(releases) == 2 and can_collide(model, releases) and (impact := find_event(model, are_both_struck)):
        for release in accelerating:
            context.derive_subject(partial(_derive_energy, context, release, impact, "the impact"), working)
        speeds = [speed for release in releases for speed in release.speeds]
        return context.derive_subject(
            partial(derive_impact, [r.loads for r in releases], speeds, impact), working
        )
    # A body that coasts is followed only if there is a spring for it to strike.
    has_spring = any(isinstance(element, physics.Spring) for element in model.elements)
    moving = accelerating or [release for release in releases if release.velocities and has_spring]
    if len(moving) == 1 and bodies and has_work_formula(moving[0].loads):
        test = has_happened if accelerating else has_rebounded
        if event := find_event(model, test):
            occasion = _describe_event(bodies, event)
            context.derive_subject(partial(_derive_energy, context, moving[0], event, occasion), working)
    return False


def can_collide(model: physics.Model, releases: Sequence[Release]) -> bool:
    """Return whether a contact of `model` is between two of `releases`."""
    return any(
        sum(
            bool({element.body, element.other} & release.loads.partition.bodies.keys())
            for release in releases
        )
        > 1
        for element in model.elements
        if isinstance(element, physics.Contact)
    )


def _derive_energy(context: Context, release: Release, event: Event, occasion: str, working: Working) -> None:
    initial_ids = release.loads.partition.bodies.keys()
    body_ids = next(group for group in context.group_bodies(event.before) if initial_ids & group)
    if initial_ids - body_ids or any(
        b.mass_kg for b in context.model.bodies if b.id in body_ids - initial_ids
    ):
        raise DerivationError("Other bodies have joined in since release.")
    final = context.create_loads(body_ids, event.before)
    release.add_speeds(derive_energy(release.loads, release.velocities, final, occasion, working))


def _describe_event(bodies: Sequence[physics.Body], event: Event) -> str:
    if event.before.energy.kinetic_j < 1e-5 * abs(compute_power(bodies, event.before)):
        return "it comes to rest"
    if list_jumps([body.id for body in bodies], *event):
        return "just before the first impact"
    if list_active_constraints(event.before) != list_active_constraints(event.after):
        return f"a contact or a rope changes at t = {event.before.time_s:.3g} s"
    return "the speed is greatest" if compute_power(bodies, event.before) > 0 else "the speed is least"
