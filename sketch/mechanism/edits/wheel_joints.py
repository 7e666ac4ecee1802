"""Keeps wraps and meshes on their rims and hubs after wheels have been moved or resized."""

import math
from dataclasses import replace

from recognizer.geometry.planar import to_complex, to_point, to_points
from sketch.mechanism import rope_path
from sketch.mechanism.meshes import compute_pitch_point, list_meshes, transfer_mesh, transfer_radius
from sketch.mechanism.parts import Mechanism, Part


def update_wheel_joints(old_mechanism: Mechanism, new_mechanism: Mechanism) -> Mechanism:
    """Return `new_mechanism` with each wrap and mesh on the same rim or hub as in `old_mechanism`.

    Both have the same parts and joints. A rim point goes to the midpoint of its wrapped arc.
    """
    for old_rope in old_mechanism.parts:
        new_mechanism = _update_rim_points(old_rope, old_mechanism, new_mechanism)
    for mesh in list_meshes(old_mechanism):
        if (new_mesh := transfer_mesh(mesh, new_mechanism.parts_by_id)) != mesh:
            joint = new_mechanism.joints_by_id[mesh.joint.id]
            new_mechanism = new_mechanism.with_joint(
                replace(joint, at=to_point(compute_pitch_point(new_mesh)))
            )
    return new_mechanism


def _update_rim_points(old_rope: Part, old_mechanism: Mechanism, new_mechanism: Mechanism) -> Mechanism:
    old_joints = [
        joint
        for joint in old_mechanism.get_joints(old_rope.id)
        if joint.kind == "wrap" and joint.parts[0] == old_rope.id
    ]
    old_parts, new_parts = old_mechanism.parts_by_id, new_mechanism.parts_by_id
    if all(new_parts[part_id] is old_parts[part_id] for joint in old_joints for part_id in joint.parts):
        return new_mechanism
    if not (wraps := rope_path.resolve_wraps(old_rope, old_mechanism)):
        return new_mechanism
    waypoints = []
    for wheel_id, radius_ratio in wraps:
        old_wheel, wheel = old_parts[wheel_id], new_parts[wheel_id]
        radius = transfer_radius(abs(radius_ratio) * old_wheel.radius, old_wheel, wheel)
        waypoints.append((to_complex(wheel.points[0]), math.copysign(radius, radius_ratio)))
    rope = new_parts[old_rope.id]
    if rope_path.is_belt(rope):
        points = to_points(rope_path.compute_rim_points([waypoints[-1], *waypoints, waypoints[0]]))
    else:
        start, end = rope.points[0], rope.points[-1]
        rim_points = rope_path.compute_rim_points(
            [(to_complex(start), 0.0), *waypoints, (to_complex(end), 0.0)]
        )
        points = start, *to_points(rim_points), end
    for joint in old_joints:
        point = points[rope_path.find_rim_index(old_rope, joint.at)]
        new_mechanism = new_mechanism.with_joint(replace(new_mechanism.joints_by_id[joint.id], at=point))
    return new_mechanism.with_parts(replace(rope, points=points))
