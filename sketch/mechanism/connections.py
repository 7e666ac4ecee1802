"""Connectivity queries: which parts a part is joined to, and where."""

from collections.abc import Callable, Iterable

from recognizer.geometry.planar import to_complex
from sketch.mechanism.parts import Joint, Mechanism, Part

COINCIDENT_JOINT_KINDS = ("pin", "weld")  # joints whose parts share one point


def find_end_joints(connector: Part, mechanism: Mechanism) -> tuple[Joint | None, Joint | None]:
    """Return the joints at the start and end of `connector`: a spring, damper, string or rope."""
    start, end = to_complex(connector.points[0]), to_complex(connector.points[-1])
    joints = [
        joint
        for joint in mechanism.get_joints(connector.id)
        if joint.kind in COINCIDENT_JOINT_KINDS and len(joint.parts) > 1
    ]
    joints.sort(key=lambda joint: abs(to_complex(joint.at) - start) - abs(to_complex(joint.at) - end))
    if len(joints) > 1:
        return joints[0], joints[-1]
    if joints and abs(to_complex(joints[0].at) - start) <= abs(to_complex(joints[0].at) - end):
        return joints[0], None
    return None, (joints[0] if joints else None)


def get_joint_parts(joint: Joint, mechanism: Mechanism) -> list[Part]:
    """Return the parts of `mechanism` that `joint` connects."""
    return [mechanism.parts_by_id[part_id] for part_id in joint.parts]


def find_reachable_parts(
    mechanism: Mechanism, start_ids: Iterable[int], should_traverse: Callable[[Joint, Part], bool]
) -> list[int]:
    """Return `start_ids` and the ids of all parts reachable from them, in breadth-first order.

    `should_traverse(joint, part)` returns whether to traverse a joint to one of its parts.
    """
    reachable_ids = list(start_ids)
    visited_ids = set(reachable_ids)
    for part_id in reachable_ids:
        for joint in mechanism.get_joints(part_id):
            unvisited_ids = [
                part.id
                for part in get_joint_parts(joint, mechanism)
                if part.id not in visited_ids and should_traverse(joint, part)
            ]
            visited_ids.update(unvisited_ids)
            reachable_ids += unvisited_ids
    return reachable_ids
