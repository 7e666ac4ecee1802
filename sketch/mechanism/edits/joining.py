"""Manual creation, removal and conversion of joints."""

import cmath
import math
from dataclasses import replace
from itertools import combinations, pairwise

from recognizer.errors import InputError
from recognizer.geometry import Point
from recognizer.geometry.planar import (
    compute_polyline_distance,
    find_nearest_segment,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_points,
)
from sketch.mechanism import rope_path
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS, get_joint_parts
from sketch.mechanism.edits.annotation_motion import move_annotations_with_parts
from sketch.mechanism.edits.selections import replace_joints
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    compute_outline,
    get_family,
    get_kind,
    get_shape,
    is_bar,
    is_support,
    is_surface,
)
from sketch.mechanism.meshes import is_wheel, resolve_mesh
from sketch.mechanism.parts import Joint, JointKind, Mechanism, Part
from sketch.mechanism.references import remap_label, remove_dangling_references

JOINT_MERGE_DISTANCE = 20.0


def join(mechanism: Mechanism, first_id: int, second_id: int, at: Point) -> Mechanism:
    """Join the parts `first_id` and `second_id` at `at`, with the joint kind that suits them."""
    if first_id == second_id:
        raise InputError("A part cannot be joined to itself")
    family_order = ("load", "connector", "body", "fixed")
    part, other = sorted(
        (mechanism.parts_by_id[first_id], mechanism.parts_by_id[second_id]),
        key=lambda p: family_order.index(get_family(p)),
    )
    if get_family(part) == "fixed":
        raise InputError("Both of these are fixed already")
    if get_family(other) == "load":
        raise InputError("An arrow needs a body to act on")
    pair = {first_id, second_id}
    mechanism = replace(
        mechanism,
        parted=tuple(
            disconnected_pair for disconnected_pair in mechanism.parted if set(disconnected_pair) != pair
        ),
    )
    is_drive_wheel = get_kind(other).is_pulley or get_kind(other).is_peg or bool(other.inner_radii)
    if get_shape(part) is PartShape.LOOP and not _is_on_rim(other, at):
        if get_family(other) != "body":
            raise InputError("A belt joins only the rim of a wheel, or a body that it carries")
        joined = _add_joint(
            mechanism, Joint(mechanism.next_id, "rest", (other.id, part.id), at, by_hand=True)
        )
    elif _is_on_rim(other, at) and (
        get_shape(part) is PartShape.LOOP or (get_shape(part) is PartShape.PATH and is_drive_wheel)
    ):
        joined = _add_wrap(mechanism, part, other, to_complex(at))
    elif _is_on_rim(part, at) and _is_on_rim(other, at) and get_kind(part).is_pulley and is_drive_wheel:
        joint = Joint(mechanism.next_id, "mesh", (part.id, other.id), at, by_hand=True)
        joined = _add_joint(mechanism, joint)
    elif is_surface(other) and get_kind(part).is_compact_body:
        joined = _add_joint(
            mechanism, Joint(mechanism.next_id, "rest", (part.id, other.id), at, by_hand=True)
        )
    else:
        joined = _add_pin(mechanism, part, other, to_complex(at))
    return move_annotations_with_parts(mechanism, remove_dangling_references(joined))


def unjoin(mechanism: Mechanism, joint_id: int) -> Mechanism:
    """Remove the joint `joint_id`, and record its parts as disconnected so that it is not inferred again."""
    pairs = [
        pair
        for pair in combinations(mechanism.joints_by_id[joint_id].parts, 2)
        if pair not in mechanism.parted
    ]
    remaining_joints = [joint for joint in mechanism.joints if joint.id != joint_id]
    separated = remove_dangling_references(replace_joints(mechanism, remaining_joints))
    return replace(separated, parted=(*mechanism.parted, *pairs))


def list_joint_kinds(mechanism: Mechanism, joint_id: int) -> list[JointKind]:
    """Return the kinds that the joint `joint_id` can have, including its current kind."""
    joint = mechanism.joints_by_id[joint_id]
    rigid_parts = [
        part for part in get_joint_parts(joint, mechanism) if get_family(part) in ("body", "fixed")
    ]
    if (
        joint.kind == "wrap"
        or len(rigid_parts) < 2
        or all(get_family(part) == "fixed" for part in rigid_parts)
    ):
        return [joint.kind]
    kinds: list[JointKind] = ["pin", "weld"]
    if len(joint.parts) == 2 and not any(
        is_support(part) or get_kind(part).is_pulley for part in rigid_parts
    ):
        kinds += ["slide", "slot", "rest"]
    if (mesh := resolve_mesh(joint, mechanism)) and _is_on_rim(mesh.gear.wheel, joint.at):
        kinds.append("mesh")
    return kinds if joint.kind in kinds else [joint.kind, *kinds]


def set_joint_kind(mechanism: Mechanism, joint_id: int, kind: JointKind) -> Mechanism:
    """Change the joint `joint_id` to `kind`. Raise InputError if its parts do not allow that kind."""
    allowed_kinds = list_joint_kinds(mechanism, joint_id)
    if kind not in allowed_kinds:
        raise InputError(f"This joint can only be: {', '.join(allowed_kinds)}")
    joint = mechanism.joints_by_id[joint_id]
    if kind != joint.kind and kind not in (*COINCIDENT_JOINT_KINDS, "mesh"):
        child, parent = _sort_child_and_parent(joint, mechanism)
        start, end = find_nearest_segment(to_complex(joint.at), compute_outline(parent))
        joint = replace(joint, parts=(child.id, parent.id), axis_rad=cmath.phase(end - start))
    return mechanism.with_joint(replace(joint, kind=kind, by_hand=True))


def _sort_child_and_parent(joint: Joint, mechanism: Mechanism) -> list[Part]:
    """Return the parts of `joint` with the parent last: ground, else the bar whose side is touched."""

    def compute_parent_rank(part: Part) -> tuple[bool, bool, float]:
        endpoint_distance = min(
            abs(position - to_complex(joint.at)) for position in to_complex_list(part.points)
        )
        return get_family(part) == "fixed", is_bar(part), endpoint_distance

    return sorted(get_joint_parts(joint, mechanism), key=compute_parent_rank)


def _is_on_rim(part: Part, point: Point) -> bool:
    """Return whether `part` is a wheel, and `point` is nearer to its rim or a hub than to its centre."""
    return is_wheel(part) and math.dist(part.points[0], point) > part.find_nearest_radius(point) / 2


def _add_joint(mechanism: Mechanism, joint: Joint) -> Mechanism:
    return replace(mechanism, joints=(*mechanism.joints, joint), next_id=mechanism.next_id + 1)


def _add_wrap(mechanism: Mechanism, rope: Part, wheel: Part, position: complex) -> Mechanism:
    radius = wheel.find_nearest_radius(to_point(position))
    wraps = [joint for joint in mechanism.get_joints(rope.id) if joint.kind == "wrap"]
    if any(wheel.id in joint.parts and wheel.find_nearest_radius(joint.at) == radius for joint in wraps):
        return mechanism
    centre = to_complex(wheel.points[0])
    rim_point = centre + normalize_vector(position - centre) * radius
    polyline = to_complex_list(rope.points)
    is_belt = get_shape(rope) is PartShape.LOOP
    if is_belt and len(wraps) < len(polyline):
        # A belt keeps the rim point of a wheel that it has lost, until another wheel takes it.
        wrapped_indices = {rope_path.find_rim_index(rope, joint.at) for joint in wraps}
        polyline[min(set(range(len(polyline))) - wrapped_indices)] = rim_point
    else:
        segments = list(pairwise([*polyline, polyline[0]] if is_belt else polyline))
        index = min(range(len(segments)), key=lambda n: compute_polyline_distance(rim_point, segments[n]))
        polyline.insert(index + 1, rim_point)
    extended_rope = replace(rope, points=to_points(polyline))
    joint = Joint(mechanism.next_id, "wrap", (rope.id, wheel.id), to_point(rim_point), by_hand=True)
    return _add_joint(mechanism.with_parts(extended_rope), joint)


def _add_pin(mechanism: Mechanism, part: Part, other: Part, position: complex) -> Mechanism:
    """Pin `part` to `other` at `position`, extending endpoints to it and merging existing pins there."""
    pair = part, other
    position = next(
        (to_complex(joined_part.points[0]) for joined_part in pair if is_support(joined_part)), position
    )
    end_indices = {
        joined_part.id: end_index
        for joined_part in pair
        if (end_index := _find_endpoint_to_move(joined_part, position)) is not None
    }
    merged_joints = [
        joint
        for joint in mechanism.joints
        for joined_part in pair
        if joint.kind in COINCIDENT_JOINT_KINDS
        and joined_part.id in joint.parts
        and abs(to_complex(joint.at) - position) < JOINT_MERGE_DISTANCE
    ]
    position = to_complex(merged_joints[0].at) if merged_joints else position
    for joined_part in pair:
        if joined_part.id in end_indices:
            mechanism = _move_endpoint(
                mechanism, joined_part, end_indices[joined_part.id], position, merged_joints
            )
    part_ids = tuple(
        dict.fromkeys([part.id, other.id, *(part_id for joint in merged_joints for part_id in joint.parts)])
    )
    pin = Joint(mechanism.next_id, "pin", part_ids, to_point(position), by_hand=True)
    return _merge_joints(mechanism, merged_joints, pin)


def _merge_joints(mechanism: Mechanism, old_joints: list[Joint], new_joint: Joint) -> Mechanism:
    """Return `mechanism` with `new_joint` replacing `old_joints`, and taking their settings and labels."""
    new_joint = replace(
        new_joint,
        typed={key: value for joint in old_joints for key, value in joint.typed.items()},
        assumed={key: value for joint in old_joints for key, value in joint.assumed.items()},
    )
    id_map = {
        target_id: target_id
        for label in mechanism.labels
        for target in label.targets
        for target_id in target.ids
    } | {joint.id: new_joint.id for joint in old_joints}
    remaining = replace(
        mechanism,
        joints=tuple(joint for joint in mechanism.joints if joint not in old_joints),
        labels=tuple(remap_label(label, id_map) for label in mechanism.labels),
    )
    return _add_joint(remaining, new_joint)


def _find_endpoint_to_move(part: Part, position: complex) -> int | None:
    """Return the index of the end nearest to `position`, for a connector or a bar that does not reach it."""
    end_index = (
        0
        if abs(to_complex(part.points[0]) - position) <= abs(to_complex(part.points[-1]) - position)
        else len(part.points) - 1
    )
    if get_family(part) == "connector":
        return end_index
    return (
        end_index
        if is_bar(part)
        and compute_polyline_distance(position, to_complex_list(part.points)) > part.radius + 2
        else None
    )


def _move_endpoint(
    mechanism: Mechanism, part: Part, end_index: int, position: complex, merged_joints: list[Joint]
) -> Mechanism:
    """Move the point `end_index` of `part` to `position`, and detach it from its previous joints."""
    joints = []
    for joint in mechanism.joints:
        if (
            part.id in joint.parts
            and joint not in merged_joints
            and abs(to_complex(joint.at) - to_complex(part.points[end_index])) < JOINT_MERGE_DISTANCE
        ):
            joint = replace(joint, parts=tuple(part_id for part_id in joint.parts if part_id != part.id))
            if len(joint.parts) < 2:
                continue
        joints.append(joint)
    points = (*part.points[:end_index], to_point(position), *part.points[end_index + 1 :])
    if points[0] == points[-1] and len(points) == 2:
        raise InputError("Both ends would be in the same place")
    return replace_joints(mechanism.with_parts(replace(part, points=points)), joints)
