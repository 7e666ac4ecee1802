"""Derives findings from the result of the equilibrium search."""

from collections.abc import Iterator

import numpy as np

from recognizer.graph import find_connected_components
from sketch.physics.results import Finding, FindingKind
from sketch.physics.statics.equilibrium import MAX_DISPLACEMENT, EquilibriumSearch, LocalPotential
from sketch.physics.system.constraints import Array, UnilateralConstraint, compute_body_frames, to_vec
from sketch.physics.system.system import System


def find_loaded_stops(equilibrium: LocalPotential) -> list[UnilateralConstraint]:
    """Return the spring and rope stops that carry a force at `equilibrium`."""
    gap_forces = zip(
        equilibrium.phase.active_set, equilibrium.multipliers[equilibrium.phase.layout.gap_slice], strict=True
    )
    force_tolerance_n = equilibrium.phase.system.scales.compute_force_tolerance(equilibrium.multipliers)
    return [
        constraint
        for constraint, force_n in gap_forces
        if constraint in equilibrium.phase.system.constraints.stops and force_n > force_tolerance_n
    ]


def generate_findings(
    system: System, search: EquilibriumSearch, unconstrained_basis: Array
) -> Iterator[Finding]:
    """Yield the findings for `search`.

    `unconstrained_basis` has the undetermined massless motions as columns.
    """
    start, q = search.start, search.start.q
    if unconstrained_basis.size:
        message = "This part has no mass, and nothing holds it in place."
        yield system.create_finding("loose", message, q, np.abs(unconstrained_basis).sum(axis=1))
    if start.is_balanced and not start.is_stable:
        message = "This is balanced as drawn, but the least nudge will upset it."
        yield system.create_finding("unstable", message, q, start.directions[:, 0])
    if search.equilibrium is None:
        yield from _diagnose_missing_equilibrium(system, q, search.iterates[-1] - q)
        return
    for stop in find_loaded_stops(search.equilibrium)[:1]:
        row = stop.gap
        cause = "the spring is squashed flat" if row.kind == "spring" else "the rope runs out at the pulley"
        body_frames = compute_body_frames(q, q, (row.body_a, row.body_b))
        bodies = tuple(
            body_id
            for body in (row.body_a, row.body_b)
            if (body_id := system.reference.body_ids[body]) is not None
        )
        position = to_vec(sum(row.compute_force_points(body_frames[row.body_a], body_frames[row.body_b])) / 2)
        kind: FindingKind = "squashed" if row.kind == "spring" else "no_equilibrium"
        yield Finding(kind, f"Nothing balances this: it moves until {cause}.", bodies, position)


def _diagnose_missing_equilibrium(system: System, q: Array, displacement: Array) -> Iterator[Finding]:
    floating_components = [
        component
        for component in _find_body_components(system, q)
        if system.reference.index_by_id[None] not in component
    ]
    collidable_bodies = {
        system.reference.index_by_id.get(shape_id)
        for contact in system.constraints.contacts.contacts
        for shape_id in (contact.body, contact.other)
    }
    is_falling = [
        bool(weight)
        and (
            body not in collidable_bodies
            or displacement[3 * body + 1] < -MAX_DISPLACEMENT * system.scales.size_m / 2
        )
        for body, weight in enumerate(system.inertia.weight[1::3])
    ]
    falling_components = [
        component for component in floating_components if any(is_falling[body] for body in component)
    ]
    for component in falling_components:
        participation = (
            np.repeat([float(body in component) for body in range(system.coordinate_count // 3)], 3)
            / system.scales.coordinate_scale
        )
        yield system.create_finding("unsupported", "Nothing holds this up, so it falls.", q, participation)
    if not falling_components:
        yield system.create_finding(
            "no_equilibrium", "No position was found in which this would stay at rest.", q, displacement
        )


def _find_body_components(system: System, q: Array) -> list[list[int]]:
    """Return the components of the bodies and the world, connected by elements or by contact at `q`."""
    rows = [row for row in system.constraints.joint_rows if row.kind != "guide"] + [
        constraint.gap for constraint in system.constraints.find_closed_constraints(q)
    ]
    rows += [
        *system.constraints.spans,
        *(row for row in system.forces.batch.rows if row.kind == "spring"),
    ]
    return find_connected_components(
        range(system.coordinate_count // 3), ((row.body_a, row.body_b) for row in rows)
    )
