"""Resizing the rim and hubs of a wheel, so that its mates and rope ends follow."""

from collections.abc import Iterator
from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry.planar import normalize_vector, to_complex, to_point
from sketch.mechanism import rope_path
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.edits.moving import move_joint, move_part
from sketch.mechanism.edits.wheel_joints import update_wheel_joints
from sketch.mechanism.meshes import GearPair, compute_pitch_point, is_wheel, list_meshes, transfer_mesh
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.settings import LENGTH, Quantity

RADIUS = replace(LENGTH, key="radius_m", label="Radius", symbol="R", slider_range=(0.05, 1))


def list_radius_fields(mechanism: Mechanism, wheel: Part) -> dict[Quantity, float]:
    """Return the radii of `wheel` that can be set, in metres: its hubs, and the rim of a drive wheel."""
    if not is_wheel(wheel):
        return {}
    joints = mechanism.get_joints(wheel.id)
    is_geared = any(j.kind == "mesh" or rope_path.is_belt(mechanism.parts_by_id[j.parts[0]]) for j in joints)
    has_free_rim = all(joint.kind != "rest" for joint in joints)
    radii = {RADIUS: wheel.radius} if has_free_rim and (is_geared or wheel.inner_radii) else {}
    radii |= {_create_hub_quantity(number): radius for number, radius in enumerate(wheel.inner_radii, 1)}
    return {quantity: radius / mechanism.units_per_m for quantity, radius in radii.items()}


def set_radius(mechanism: Mechanism, wheel: Part, quantity: Quantity, radius_m: float) -> Mechanism:
    """Return `mechanism` with `quantity`, from `list_radius_fields`, of `wheel` equal to `radius_m`."""
    quantities = [RADIUS, *(_create_hub_quantity(index + 1) for index in range(len(wheel.inner_radii)))]
    radii = [wheel.radius, *wheel.inner_radii]
    radii[quantities.index(quantity)] = radius_m * mechanism.units_per_m
    if radii != sorted(set(radii), reverse=True):
        raise InputError(
            f"{quantity.label} cannot be {radius_m:g} m: each hub must be inside the next circle"
        )
    return resize_wheel(mechanism, replace(wheel, radius=radii[0], inner_radii=tuple(radii[1:])))


def resize_wheel(mechanism: Mechanism, wheel: Part) -> Mechanism:
    """Return `mechanism` with the resized `wheel` in place of the part with its id.

    Gears and racks move to stay in mesh, and rope ends to keep the directions of their spans, where they can.
    """
    resized = update_wheel_joints(mechanism, mechanism.with_parts(wheel))
    for joint, offset in _compute_end_offsets(mechanism, resized, wheel):
        if wheel.id in joint.parts:
            resized = _move_wound_end(resized, joint, offset)
        else:
            resized = move_joint(resized, joint.id, to_point(to_complex(joint.at) + offset))
    for mesh in (mesh for mesh in list_meshes(mechanism) if wheel.id in mesh.joint.parts):
        new_mesh = transfer_mesh(mesh, resized.parts_by_id)
        old_point, new_point = (
            compute_pitch_point(
                GearPair(pair.joint, pair.other, pair.gear)
                if isinstance(pair, GearPair) and pair.other.wheel.id == wheel.id
                else pair
            )
            for pair in (mesh, new_mesh)
        )
        # Without the joint, the mate is a separate node unless other joints tie the two together.
        mate_id = next(part_id for part_id in mesh.joint.parts if part_id != wheel.id)
        separated = replace(resized, joints=tuple(j for j in resized.joints if j.id != mesh.joint.id))
        moved = move_part(separated, mate_id, to_point(new_point - old_point))
        if moved.parts_by_id[wheel.id].points == wheel.points:
            resized = replace(moved, joints=(*moved.joints, replace(mesh.joint, at=to_point(new_point))))
    return resized


def _create_hub_quantity(number: int) -> Quantity:
    return replace(RADIUS, key=f"hub_{number}_m", label=f"Hub {number}", symbol="r")


def _compute_end_offsets(old: Mechanism, new: Mechanism, wheel: Part) -> Iterator[tuple[Joint, complex]]:
    """Yield each rope end next to `wheel`, and the offset that makes up for its change of radius."""
    rope_ids = {joint.parts[0] for joint in old.get_joints(wheel.id) if joint.kind == "wrap"}
    for rope in (old.parts_by_id[rope_id] for rope_id in sorted(rope_ids)):
        if rope_path.is_belt(rope):
            continue
        old_waypoints = rope_path.compute_waypoints(rope, old)
        new_waypoints = rope_path.compute_waypoints(new.parts_by_id[rope.id], new)
        for joint, index in zip(find_end_joints(rope, old), (1, -2), strict=True):
            centre, radius = old_waypoints[index]
            if joint and (growth := abs(new_waypoints[index][1]) - abs(radius)):
                span_start, span_end = rope_path.compute_spans(old_waypoints)[0 if index == 1 else -1]
                yield joint, growth * normalize_vector((span_end if index == 1 else span_start) - centre)


def _move_wound_end(mechanism: Mechanism, joint: Joint, offset: complex) -> Mechanism:
    """Return `mechanism` with the pin `joint` between a rope and its drum moved by `offset`."""
    position = to_point(to_complex(joint.at) + offset)
    for part_id in joint.parts:
        rope = mechanism.parts_by_id[part_id]
        if rope_path.find_wraps(rope, mechanism):
            is_start = find_end_joints(rope, mechanism)[0] == joint
            points = (position, *rope.points[1:]) if is_start else (*rope.points[:-1], position)
            mechanism = mechanism.with_parts(replace(rope, points=points))
    return mechanism.with_joint(replace(joint, at=position))
