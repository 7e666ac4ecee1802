"""The geometry of the surfaces that bodies slide or roll along. Positions are in page units."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    compute_segment_distance,
    intersect_lines,
    normalize_vector,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism.kinds import compute_outline, get_family, get_shape, is_surface
from sketch.mechanism.parts import Mechanism, Part

type Segment = tuple[complex, complex]  # solid on its right

SEAM_TOLERANCE = 10.0  # surfaces that end within this distance of each other are continuous
MIN_SEAM_SINE = 0.2  # limits the gap that is bridged between nearly parallel faces
OPEN_END_LENGTH = 20_000.0
SLOPE_TOLERANCE = 1e-3  # a smaller slope counts as zero
WALL_COSINE = math.cos(physics.MAX_RAMP_ANGLE_RAD)


def list_segments(part: Part) -> list[Segment]:
    """Return the segments of the surface or polygon `part`, each directed with the solid on its right."""
    segments = [(start, end) for start, end in pairwise(compute_outline(part)) if start != end]
    is_reversed = get_shape(part).is_polygon and sum(compute_cross_product(*s) for s in segments) < 0
    return [(end, start) for start, end in segments] if is_reversed else segments


def compute_direction(segment: Segment) -> complex:
    """Return the unit direction of `segment`. Its outward normal is -1j times this."""
    return normalize_vector(segment[1] - segment[0])


def _list_slopes(parts: Iterable[Part]) -> list[float]:
    """Return the sine of the downward slope of each face of `parts` that is neither wall nor ceiling."""
    directions = [compute_direction(segment) for part in parts for segment in list_segments(part)]
    return [direction.imag for direction in directions if direction.real > WALL_COSINE]


def has_slope_change(parts: Iterable[Part]) -> bool:
    """Return whether the upper faces of `parts` have more than one slope."""
    slopes = _list_slopes(parts)
    return max(slopes, default=0.0) - min(slopes, default=0.0) > SLOPE_TOLERANCE


def has_opposite_slopes(parts: Iterable[Part]) -> bool:
    """Return whether `parts` have both descending and ascending faces, which may form a groove."""
    slopes = _list_slopes(parts)
    return min(slopes, default=0.0) < -SLOPE_TOLERANCE and max(slopes, default=0.0) > SLOPE_TOLERANCE


def bridge_seams(ground: Part, grounds: Sequence[Part]) -> list[complex]:
    """Return the polyline of `ground`, with each free end extended to any of `grounds` just ahead of it."""
    polyline = to_complex_list(ground.points)
    if polyline[0] == polyline[-1]:
        return polyline
    faces = [segment for other in grounds if other is not ground for segment in list_segments(other)]
    for end_index, inner_index in (0, 1), (-1, -2):
        polyline[end_index] = _extend_to_face(polyline[inner_index], polyline[end_index], faces)
    return polyline


def extend_open_ends(polyline: list[complex], ground: Part, mechanism: Mechanism) -> list[complex]:
    """Return the `polyline` of `ground`, continued past each end at which the drawing merely stops.

    That is the end of a level floor, or of a figure's only slope, with no other part at or beyond it.
    """
    is_only_slope = not has_slope_change(filter(is_surface, mechanism.parts))
    others = [part for part in mechanism.parts if part is not ground and get_family(part) != "load"]
    extended = list(polyline)
    for index, segment, sign in (0, polyline[:2], -1), (-1, polyline[-2:], 1):
        direction, end = normalize_vector(segment[1] - segment[0]), polyline[index]
        is_floor = direction.real > WALL_COSINE and (is_only_slope or abs(direction.imag) < SLOPE_TOLERANCE)
        reaches = [
            compute_dot_product(point - end, sign * direction)
            + part.radius
            + SEAM_TOLERANCE * is_surface(part)
            for part in others
            for point in to_complex_list(part.points)
        ]
        reaches += [
            compute_dot_product(point - end, sign * direction) + SEAM_TOLERANCE
            for point in polyline
            if point != end
        ]
        if is_floor and polyline[0] != polyline[-1] and max(reaches) < 0:
            extended[index] = end + sign * direction * OPEN_END_LENGTH
    return extended


def _extend_to_face(start: complex, end: complex, faces: list[Segment]) -> complex:
    """Return where the ray from `start` through `end` meets one of `faces` near `end`, else `end`."""
    direction, extensions = normalize_vector(end - start), []
    for face in faces:
        sine = abs(compute_cross_product(direction, compute_direction(face)))
        if SLOPE_TOLERANCE < sine <= math.sin(physics.MAX_RAMP_ANGLE_RAD):
            vertex, max_distance = (
                intersect_lines((start, end), face),
                SEAM_TOLERANCE / max(sine, MIN_SEAM_SINE),
            )
            extension = compute_dot_product(vertex - end, direction)
            if abs(extension) < max_distance and compute_segment_distance(vertex, face) < max_distance:
                extensions.append(extension)
    return end + direction * max(min(extensions, key=abs, default=0.0), 0.0)
