"""The forces of pins, guides, slides and contacts on free bodies."""

import cmath
import math
from collections.abc import Sequence

from sketch import physics
from sketch.explanation.dimensions import is_axis_aligned
from sketch.explanation.expressions import ZERO, Equation
from sketch.explanation.free_bodies import FreeBody, Interaction, Load
from sketch.explanation.loads import LoadSet
from sketch.physics import Id

FRICTION_TOLERANCE = 1e-4  # relative


def add_pins(load_set: LoadSet) -> None:
    """Add the force components at every pin."""
    for point, (host, *others), is_fixed in load_set.partition.hinges:
        if is_fixed:
            pins = [
                p
                for p in load_set.partition.pins
                if p.on is None and load_set.table.is_coincident(complex(*p.at), point)
            ]
            add_pin_force(
                load_set,
                [host],
                point,
                sum((load_set.sum_forces(p.id, p.body, "joint")[0] for p in pins), 0j),
            )
        for other in others:
            add_pin_force(load_set, [other, host], point, None)


def add_pin_force(
    load_set: LoadSet, bodies: Sequence[FreeBody | None], point: complex, expected: complex | None
) -> None:
    """Add a force at `point` on the first of `bodies`, and its reaction on the second if there is one."""
    letter, components = load_set.table.get_point_name(point), []
    for subscript, word, direction in ("x", "horizontal", 1 + 0j), ("y", "vertical", 1j):
        meaning = f"{word} {'reaction' if len(bodies) == 1 else 'pin force'} at {letter}"
        value = None if expected is None else (expected / direction).real
        force = load_set.table.create_unknown(f"{letter}_{subscript}", "N", meaning, value)
        loads = [
            Load(body, force, point, sign * direction, name=letter)
            for body, sign in zip(bodies, (1, -1), strict=False)
            if body
        ]
        for load in loads:
            load.body.loads.append(load)
        load_set.constraints.append(Interaction("pin", f"pin {letter}", force, loads))
        components.append(force)
    load_set.force_pairs.append((letter, components[0], components[1]))


def add_couple(
    load_set: LoadSet,
    joint: physics.Weld | physics.Hold | physics.Slider,
    other_id: Id | None,
    point: complex,
    torque_n_m: float,
) -> None:
    """Add the couple of `joint`, which the solver finds to be `torque_n_m`."""
    body = load_set.partition.find_owner(joint.body, point)
    if body and not body.bar and other_id is None:
        body.has_unknown_couple = True
        return
    letter = load_set.table.get_point_name(point)
    couple = load_set.table.create_unknown(
        f"M_{letter}", "N·m", f"reaction moment at {letter}, anticlockwise", torque_n_m
    )
    load_set.constraints.append(
        load_set.add_pair(Interaction("guide", f"joint {letter}", couple), (joint.body, other_id), point)
    )


def add_guide(load_set: LoadSet, guide: physics.Guide) -> None:
    """Add the constraints of `guide`."""
    point = load_set.partition.locate(guide.body, load_set.partition.bodies[guide.body].centre)
    if body := load_set.partition.find_owner(guide.body, point):
        body.has_unknown_couple |= not guide.turns
    if guide.axis_rad is not None:
        add_guide_force(
            load_set,
            (guide.body, None),
            point,
            1j * cmath.rect(1, guide.axis_rad),
            load_set.sum_forces(guide.id, guide.body, "guide")[0],
        )


def add_guide_force(
    load_set: LoadSet, body_ids: Sequence[Id | None], point: complex, normal: complex, force: complex
) -> None:
    """Add a constraint along `normal`, with an unknown only if the solver's `force` is nonzero."""
    magnitude = ZERO
    if abs(force) > load_set.min_force_n:
        normal, magnitude = (
            force / abs(force),
            load_set.table.create_unknown("N", "N", "force of the guide", abs(force)),
        )
    load_set.constraints.append(
        load_set.add_pair(Interaction("guide", "the guide", magnitude), body_ids, point, normal)
    )


def add_slider(load_set: LoadSet, slider: physics.Slider) -> None:
    """Add the normal force, friction and couple of `slider`."""
    point = load_set.partition.locate(slider.body, slider.at)
    forces = [
        f
        for f in load_set.partition.forces
        if (f.element_id, f.body, f.source_body) == (slider.id, slider.body, slider.on)
    ]
    force, torque = sum((complex(*f.force_n) for f in forces), 0j), sum(f.torque_n_m for f in forces)
    normal = 1j * cmath.rect(1, slider.axis_rad) * load_set.partition.get_rotation(slider.on)
    normal *= 1 if (force / normal).real >= 0 else -1
    local = force / normal
    is_sliding = math.isclose(abs(local.imag), slider.friction * local.real, rel_tol=FRICTION_TOLERANCE)
    patch = physics.ContactPatch(
        slider.id,
        (point.real, point.imag),
        (normal.real, normal.imag),
        local.real,
        -local.imag,
        is_sliding,
        None,
    )
    add_contact(load_set, slider, patch)
    if not slider.turns:
        add_couple(load_set, slider, slider.on, point, torque)


def add_contact(
    load_set: LoadSet, contact: physics.Contact | physics.Slider, patch: physics.ContactPatch
) -> None:
    """Add the normal force and friction of `patch`, and its friction law if friction is limiting."""
    table, point, normal = load_set.table, complex(*patch.at), complex(*patch.normal)
    other_id = contact.on if isinstance(contact, physics.Slider) else contact.other
    body_ids = contact.body, other_id if other_id in load_set.partition.bodies else None
    part_id, title = load_set.partition.get_part_id(contact.body), load_set.partition.get_title(contact.body)
    stem, meaning = "N", f"normal force on {title}"
    body = load_set.partition.find_owner(contact.body, point)
    if body and (body.bar or not body.bodies):
        letter = table.get_point_name(point)
        is_roller = isinstance(contact, physics.Slider) and is_axis_aligned(normal) and normal.imag > 0.5
        stem, meaning = f"{letter}_y" if is_roller else f"N_{letter}", f"reaction at {letter}"
    force = table.create_unknown(stem, "N", meaning, patch.normal_n, table.find_name(part_id, "normal_n"))
    table.mark_owner(force, part_id)
    load_set.constraints.append(
        load_set.add_pair(
            Interaction("normal", "the normal force", force, element=contact),
            body_ids,
            point,
            normal,
            is_pushing=True,
        )
    )
    if isinstance(contact, physics.Contact):
        _mark_flat_contact(load_set, body_ids, point, normal)
    if not (contact.friction or contact.static_friction) or (patch.sliding and not patch.friction_n):
        return
    friction_n = abs(patch.friction_n)
    friction = table.create_unknown(
        "f", "N", f"friction on {title}", friction_n, table.find_name(part_id, "friction_n")
    )
    friction = table.mark_owner(friction, part_id) if friction_n > load_set.min_force_n else ZERO
    if isinstance(contact, physics.Contact) and contact.conveyor:
        body_ids = contact.body, contact.conveyor.body
    interaction = load_set.add_pair(
        Interaction("friction", "friction", friction, element=contact),
        body_ids,
        point,
        -1j * normal * (1 if patch.friction_n > 0 else -1),
    )
    if not patch.sliding:
        load_set.constraints.append(interaction)
    for key, stem in ("friction", "μ_k" if contact.static_friction else "μ"), ("static_friction", "μ_s"):
        value = getattr(contact, key)
        if friction and math.isclose(friction_n, value * patch.normal_n, rel_tol=FRICTION_TOLERANCE):
            coefficient = table.get_given(
                "μ",
                stem,
                "",
                value,
                "coefficient of friction",
                table.find_name(part_id, key) or table.find_only_name(key),
            )
            table.mark_owner(coefficient, part_id)
            load_set.friction_laws.append(Equation.from_sides(friction, coefficient * force))
            return
    if friction:
        load_set.stuck_contacts.append((friction, force))


def _mark_flat_contact(
    load_set: LoadSet, body_ids: Sequence[Id | None], point: complex, normal: complex
) -> None:
    """Mark each polygon that lies flat without turning: where its normal force acts is not asked."""
    shapes = [load_set.partition.bodies[body_id].shape for body_id in body_ids if body_id is not None]
    if any(isinstance(shape, physics.Disc) for shape in shapes):
        return
    for body_id, shape in zip(body_ids, shapes, strict=False):
        motion, body = load_set.snapshot.motions[body_id], load_set.partition.find_owner(body_id, point)
        if (
            body
            and isinstance(shape, physics.Polygon)
            and abs(motion.spin_rad_s) + abs(motion.angular_acceleration_rad_s2) < 1e-7
        ):
            corners = [load_set.partition.locate(body_id, corner) for corner in shape.corners]
            if any(load_set.table.is_coincident(corner, point) for corner in corners):
                continue  # it is about to tip about this corner
            heights = [((corner - point) / normal).real for corner in corners]
            body.has_unknown_couple |= sum(load_set.table.is_coincident(height, 0) for height in heights) > 1
