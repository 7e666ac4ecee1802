"""The forces of ropes, belts, springs, two-force members and gear teeth on free bodies."""

import cmath
import math

from recognizer.geometry.planar import normalize_vector
from sketch import physics
from sketch.explanation.expressions import ZERO, DerivationError
from sketch.explanation.free_bodies import Interaction, find_groups
from sketch.explanation.loads import LoadSet, get_part_id
from sketch.explanation.supports import add_guide_force
from sketch.explanation.working import MIN_VALUE
from sketch.physics import Id


def _is_light_pulley(load_set: LoadSet, wrap: physics.Wrap) -> bool:
    """Return whether only one rope turns the wheel of `wrap`, and it has no inertia."""
    centre = load_set.partition.locate(wrap.body, wrap.centre)
    owner = load_set.partition.find_owner(wrap.body, centre)
    forces = [force for force in load_set.partition.forces if force.body == wrap.body]
    rim_forces = [f for f in forces if not load_set.table.is_coincident(complex(*f.at), centre)]
    is_driven = any(force.kind == "motor" or force.torque_n_m for force in forces)
    is_light = not load_set.partition.bodies[wrap.body].inertia_kg_m2
    return is_light and bool(owner and len(owner.bodies) == 1) and len(rim_forces) <= 2 and not is_driven


def add_rope(load_set: LoadSet, rope: physics.Rope | physics.Belt) -> None:
    """Add the taut spans of `rope`. Spans that meet on a light pulley share one tension."""
    if isinstance(rope, physics.Rope) and rope.frictions:
        raise DerivationError(
            "A rope on a rough peg has no working. Its tensions differ by a factor of at most e^(μβ), "
            "where β is the wrapped angle in radians."
        )
    spans, title = load_set.snapshot.spans[rope.id], load_set.get_title(rope)
    wraps = [span.wrap for span in spans if span.wrap]
    body_ids: list[Id | None] = [wrap.body for wrap in wraps]
    body_ids = (
        [rope.start.body, *body_ids, rope.end.body]
        if isinstance(rope, physics.Rope)
        else [body_ids[-1], *body_ids]
    )
    indices = [i for i, span in enumerate(spans) if span.slack_m < 1e-9 and body_ids[i] != body_ids[i + 1]]
    indices = [i for i in indices if {*body_ids[i : i + 2]} <= {None, *load_set.partition.bodies}]
    if isinstance(rope, physics.Belt):  # the slackest span carries nothing
        indices.remove(min(indices, key=lambda index: spans[index].tension_n))
    pairs = [(i, i + 1) for i in indices if i + 1 in indices and _is_light_pulley(load_set, wraps[i])]
    is_pulled = any(  # the rope's name is then that of the pull on its end
        isinstance(element, physics.Force) and get_part_id(element) == get_part_id(rope)
        for element in load_set.partition.elements
    )
    for group in find_groups(indices, pairs):
        name = "" if is_pulled else load_set.table.find_name(get_part_id(rope), "tension_n", "T")
        tension = load_set.table.create_unknown(
            "T", "N", f"tension in {title}", spans[group[0]].tension_n, name
        )
        load_set.constraints.append(constraint := Interaction("rope", title, tension, element=rope))
        for index in group:
            load_set.add_span(
                constraint,
                body_ids[index : index + 2],
                complex(*spans[index].start),
                complex(*spans[index].end),
            )


def _is_elastic_structure(load_set: LoadSet) -> bool:
    """Return whether `load_set` is at rest and has a flexible bar, whose deflection loads its springs."""
    partition = load_set.partition
    return any(
        isinstance(b.shape, physics.Bar) and b.shape.is_flexible for b in partition.bodies.values()
    ) and all(
        abs(complex(*load_set.snapshot.motions[key].acceleration_m_s2)) < MIN_VALUE
        for key in partition.bodies
    )


def add_spring(load_set: LoadSet, spring: physics.Spring) -> None:
    """Add the elastic and viscous force of `spring`."""
    title, measurement = load_set.get_title(spring), load_set.snapshot.springs[spring.id]
    elastic_n, force = spring.stiffness_n_m * measurement.stretch_m, ZERO
    if spring.stiffness_n_m and spring.rest_length_m is None and _is_elastic_structure(load_set):
        sign = -1 if elastic_n < -load_set.min_force_n else 1
        meaning = f"{'tension' if sign > 0 else 'compression'} in {title}"
        force = load_set.table.create_unknown("F_s", "N", meaning, abs(elastic_n)) * sign
    elif abs(elastic_n) > load_set.min_force_n:
        meaning = f"{'extension' if elastic_n > 0 else 'compression'} of {title}"
        stretch = load_set.table.get_given(spring.id, "s", "m", abs(measurement.stretch_m), meaning)
        load_set.table.mark_owner(stretch, get_part_id(spring))
        force = load_set.get_coefficient(spring, False) * stretch * (1 if elastic_n > 0 else -1)
    if spring.damping_n_s_m and abs(viscous_n := measurement.tension_n - elastic_n) > load_set.min_force_n:
        rate = load_set.table.create_given(
            "u", "m/s", viscous_n / spring.damping_n_s_m, f"rate of extension of {title}"
        )
        force += load_set.get_coefficient(spring, True) * rate
    load_set.springs.append(interaction := Interaction("spring", title, force, element=spring))
    start, end = (load_set.partition.locate(anchor.body, anchor.at) for anchor in (spring.start, spring.end))
    load_set.add_span(interaction, (spring.start.body, spring.end.body), start, end)


def add_members(load_set: LoadSet) -> None:
    """Add the axial force of each two-force member, positive in tension."""
    for member_id, (start, end) in load_set.partition.members.items():
        letters = "".join(sorted(map(load_set.table.get_point_name, (start, end))))
        forces = [
            f
            for f in load_set.partition.forces
            if f.body == member_id and load_set.table.is_coincident(complex(*f.at), end)
        ]
        tension_n = (sum(complex(*force.force_n) for force in forces) / normalize_vector(end - start)).real
        force = load_set.table.create_unknown(f"F_{letters}", "N", f"force in {letters}", tension_n)
        load_set.constraints.append(constraint := Interaction("member", f"member {letters}", force))
        load_set.add_span(constraint, (member_id, member_id), start, end)


def add_mesh(load_set: LoadSet, mesh: physics.Mesh | physics.Rack) -> None:
    """Add the tooth force of `mesh`, and the force that keeps its centre distance."""
    wheel = mesh.wheel
    centre = load_set.partition.locate(wheel.body, wheel.centre)
    if isinstance(mesh, physics.Rack):
        other_id, normal = mesh.on, cmath.rect(1, mesh.normal_rad) * load_set.partition.get_rotation(mesh.on)
    else:
        other_id, normal = (
            mesh.other.body,
            normalize_vector(load_set.partition.locate(mesh.other.body, mesh.other.centre) - centre),
        )
        normal *= -1 if mesh.is_internal and wheel.radius_m < mesh.other.radius_m else 1
    point, body_ids = centre + wheel.radius_m * normal, (wheel.body, other_id)
    sign, body_id = (1, wheel.body) if wheel.body is not None else (-1, other_id)
    force_n = (sign * load_set.sum_forces(mesh.id, body_id, "mesh")[0] / (1j * normal)).real
    force = load_set.table.create_unknown("P", "N", "tangential force between the teeth", abs(force_n))
    load_set.constraints.append(
        load_set.add_pair(
            Interaction("mesh", "the mesh", force),
            body_ids,
            point,
            1j * normal * math.copysign(1, force_n),
        )
    )
    if not mesh.keeps_distance:
        return
    radial_force = sign * load_set.sum_forces(mesh.id, body_id, "guide")[0]
    if isinstance(mesh, physics.Rack):
        add_guide_force(load_set, body_ids, centre, normal, radial_force)
        return
    other_centre = load_set.partition.locate(other_id, mesh.other.centre)
    pull_n = (radial_force / normalize_vector(other_centre - centre)).real
    pull = load_set.table.create_unknown("R", "N", "force that keeps the gears in mesh", pull_n)
    load_set.constraints.append(constraint := Interaction("guide", "the line of centres", pull))
    load_set.add_span(constraint, body_ids, centre, other_centre)
