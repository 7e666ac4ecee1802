"""Diagnostics about the drawing itself, in addition to those of the physics solver."""

import math
from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import to_complex, to_complex_list, to_point
from sketch.mechanism.frame import Diagnostic, Frame
from sketch.mechanism.kinds import get_family, get_kind, is_bar, is_support
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.units import format_value

NEAR_MISS_DISTANCE = 45.0
ENDPOINT_TOLERANCE = 15.0
MAX_GUIDE_FORCE_RATIO = 0.15  # a guide force above this fraction of the body's largest force is reported


def find_near_misses(mechanism: Mechanism) -> Iterator[Diagnostic]:
    """Yield a diagnostic for bar ends and support pins that are close enough to look joined, but are not."""
    endpoints = [(part, end) for part in mechanism.parts for end in _get_joinable_endpoints(part)]
    disconnected_pairs = {frozenset(pair) for pair in mechanism.parted}
    reported_positions: list[complex] = []
    for (part, end), (other, other_end) in combinations(endpoints, 2):
        if (
            abs(end - other_end) > NEAR_MISS_DISTANCE
            or part is other
            or get_family(part) == get_family(other) == "fixed"
        ):
            continue
        is_joined_or_disconnected = {part.id, other.id} in disconnected_pairs or any(
            other.id in j.parts for j in mechanism.get_joints(part.id)
        )
        has_free_end = _is_unattached(part, end, mechanism) or _is_unattached(other, other_end, mechanism)
        if (
            has_free_end
            and not is_joined_or_disconnected
            and all(abs(end - position) > NEAR_MISS_DISTANCE for position in reported_positions)
        ):
            reported_positions.append(end)
            message = "These nearly touch, but they are not joined."
            yield Diagnostic("loose", message, to_point((end + other_end) / 2), (part.id, other.id))


def find_loaded_guides(mechanism: Mechanism, release: Frame) -> Iterator[Diagnostic]:
    """Yield a diagnostic for each assumed guide that carries a significant force in the frame `release`.

    The results then depend on that idealization.
    """
    for part_id, body in release.bodies.items():
        largest_n = max((math.hypot(*force.force_n) for force in body.forces), default=0.0)
        guide_n = sum(math.hypot(*force.force_n) for force in body.forces if force.kind == "guide")
        if (
            guide_n > MAX_GUIDE_FORCE_RATIO * largest_n
            and "motion" not in mechanism.parts_by_id[part_id].typed
        ):
            guide_force = format_value(guide_n, "N", mechanism.unit_system)
            message = (
                f"This is taken to move in a straight line, and it takes {guide_force} "
                "from the side to keep it there. Set its motion to Free to let it swing."
            )
            yield Diagnostic("guided", message, body.centre, (part_id,))


def _get_joinable_endpoints(part: Part) -> list[complex]:
    if is_support(part):
        return to_complex_list(part.points[:1])
    if not is_bar(part):
        return []
    return to_complex_list(part.points[1:] if get_kind(part).is_clamped else part.points)


def _is_unattached(part: Part, end: complex, mechanism: Mechanism) -> bool:
    """Return whether the support `part` has no joint, or the bar `part` has none at `end`."""
    tolerance = math.inf if get_family(part) == "fixed" else part.radius + ENDPOINT_TOLERANCE
    joints = mechanism.get_joints(part.id)
    return not any(abs(to_complex(joint.at) - end) <= tolerance and len(joint.parts) > 1 for joint in joints)
