"""Removal of retraced lines, such as the barb of an arrow drawn in one stroke."""

import math
from collections.abc import Sequence

from recognizer.geometry import Line, Primitive
from recognizer.geometry.intersections import compute_distance_to_point, compute_signed_angle_rad

MIN_RETRACE_ANGLE_RAD = math.radians(165)  # a sharper turning angle is a retrace
MAX_RETRACE_DISTANCE = 16.0  # if the lines stay within this distance; a long thin wedge keeps both edges
MIN_ZIGZAG_ANGLE_RAD = math.radians(150)  # unless an adjacent angle is this sharp, as in a tight spring,
MAX_ZIGZAG_LENGTH_RATIO = 2.5  # and the lines at that angle are within this length ratio
RETRACE_CONTEXT_COUNT = 2  # primitives on each side that affect whether one is a retrace


def remove_retraces(primitives: Sequence[Primitive]) -> list[Primitive]:
    """Return `primitives` without the lines that retrace an adjacent line."""
    return [primitive for index, primitive in enumerate(primitives) if not is_retrace(primitives, index)]


def is_retrace(primitives: Sequence[Primitive], index: int) -> bool:
    """Return whether `primitives[index]` is the shorter of two consecutive overlapping lines."""
    return (
        _is_reversal(primitives, index - 1) and primitives[index].length <= primitives[index - 1].length
    ) or (_is_reversal(primitives, index) and primitives[index].length < primitives[index + 1].length)


def _is_reversal(primitives: Sequence[Primitive], index: int) -> bool:
    if (
        _compute_turning_angle_rad(primitives, index) <= MIN_RETRACE_ANGLE_RAD
        or _is_zigzag_vertex(primitives, index - 1)
        or _is_zigzag_vertex(primitives, index + 1)
    ):
        return False
    shorter, longer = sorted(primitives[index : index + 2], key=lambda primitive: primitive.length)
    return all(
        compute_distance_to_point(longer, endpoint) <= MAX_RETRACE_DISTANCE
        for endpoint in (shorter.start, shorter.end)
    )


def _is_zigzag_vertex(primitives: Sequence[Primitive], index: int) -> bool:
    if _compute_turning_angle_rad(primitives, index) <= MIN_ZIGZAG_ANGLE_RAD:
        return False
    shorter, longer = sorted(primitive.length for primitive in primitives[index : index + 2])
    return longer < MAX_ZIGZAG_LENGTH_RATIO * shorter


def _compute_turning_angle_rad(primitives: Sequence[Primitive], index: int) -> float:
    """Return the angle between `primitives[index]` and the next primitive, or 0 unless both are lines."""
    if not 0 <= index < len(primitives) - 1:
        return 0.0
    first, second = primitives[index], primitives[index + 1]
    return (
        abs(compute_signed_angle_rad(first, second))
        if isinstance(first, Line) and isinstance(second, Line)
        else 0.0
    )
