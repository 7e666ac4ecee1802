"""Planar geometry on complex numbers x + iy: `(z - origin) / axis` is z in the frame of `axis`.

Functions of one point use plain Python, which is several times faster than numpy or shapely at that size.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry.stroke import Floats, Point, create_linspace
from recognizer.signals import compute_differences

type ComplexPoints = NDArray[np.complex128]
type Segment = tuple[complex, complex]
EPSILON = 1e-9


# Conversions


def to_complex(point: Point) -> complex:
    """Return the (x, y) pair `point` as x + iy."""
    return complex(*point)


def to_complex_list(points: Iterable[Point]) -> list[complex]:
    """Return each (x, y) pair of `points` as x + iy."""
    return [complex(*point) for point in points]


def to_complex_points(xy: Floats) -> ComplexPoints:
    """Return the (x, y) rows of `xy` as complex numbers."""
    return xy[..., 0] + 1j * xy[..., 1]


def to_point(point: complex) -> Point:
    """Return the complex number `point` as an (x, y) pair."""
    return float(point.real), float(point.imag)


def to_points(points: Iterable[complex]) -> tuple[Point, ...]:
    """Return each complex number of `points` as an (x, y) pair."""
    return tuple(map(to_point, points))


def to_y_up(vector: complex) -> Point:
    """Return the page-space `vector` as an (x, y) pair with y pointing up."""
    return vector.real, -vector.imag


# Vectors and angles


def normalize_vector(vector: complex) -> complex:
    """Return `vector` scaled to unit length, or 1 if it is zero."""
    return vector / abs(vector) if vector else 1


def compute_dot_product(first: complex, second: complex) -> float:
    """Return the dot product of the vectors `first` and `second`."""
    return first.real * second.real + first.imag * second.imag


def compute_cross_product(first: complex, second: complex) -> float:
    """Return the scalar cross product of the vectors `first` and `second`."""
    return first.real * second.imag - first.imag * second.real


def compute_angle_rad(vector: complex) -> float:
    """Return the angle of `vector` in radians. Unlike `cmath.phase`, it does not raise on underflow."""
    return math.atan2(vector.imag, vector.real)


def compute_vector_angle_deg(first: complex, second: complex) -> float:
    """Return the angle between the direction vectors `first` and `second`, from 0 to 180 degrees."""
    return abs(math.degrees(compute_angle_rad(second * first.conjugate())))


def compute_line_angle_deg(first: complex, second: complex) -> float:
    """Return the angle between undirected lines along `first` and `second`, from 0 to 90 degrees."""
    return 90 - abs(90 - compute_vector_angle_deg(first, second))


# Point sets


def compute_centroid(points: Sequence[complex]) -> complex:
    """Return the arithmetic mean of `points`."""
    return sum(points) / len(points)


def compute_principal_axis(points: ComplexPoints) -> complex:
    """Return the unit direction of the least-squares line through `points`."""
    offsets = points - points.sum() / len(points)
    return cmath.exp(0.5j * compute_angle_rad(offsets @ offsets))


# Lines and segments


def to_line_frame(point: complex, start: complex, end: complex) -> complex:
    """Return `point` in the frame of the line from `start` to `end`.

    The real part is the distance along the line, and the imaginary part the offset to its right.

    >>> to_line_frame(3 + 1j, 1 + 0j, 9 + 0j)
    (2+1j)
    """
    return (point - start) / normalize_vector(end - start)


def intersect_lines(first: Segment, second: Segment) -> complex:
    """Return the intersection of the infinite, non-parallel lines through `first` and `second`."""
    start_offset, end_offset = (to_line_frame(point, *first).imag for point in second)
    return second[0] + (second[1] - second[0]) * start_offset / (start_offset - end_offset)


def are_segments_crossing(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Return whether the segment from `a` to `b` properly intersects the segment from `c` to `d`."""
    return (
        compute_cross_product(b - a, c - a) * compute_cross_product(b - a, d - a) < 0
        and compute_cross_product(d - c, a - c) * compute_cross_product(d - c, b - c) < 0
    )


def sort_endpoints_by_distance(endpoints: Segment, point: complex) -> Segment:
    """Return `endpoints` with the one nearer to `point` first."""
    first, last = endpoints
    return (first, last) if abs(first - point) <= abs(last - point) else (last, first)


def project_onto_segment(point: complex, start: complex, end: complex) -> complex:
    """Return the point of the segment from `start` to `end` that is nearest to `point`."""
    fraction = ((point - start) / (end - start)).real if end != start else 0.0
    return start if fraction <= 0 else end if fraction >= 1 else start + fraction * (end - start)


def compute_segment_distance(point: complex, segment: Segment) -> float:
    """Return the distance from `point` to the nearest point of `segment`."""
    return abs(point - project_onto_segment(point, *segment))


def compute_segment_distances(points: ComplexPoints, starts: ComplexPoints, ends: ComplexPoints) -> Floats:
    """Return the distances from `points` to the segments from `starts` to `ends`, with broadcasting."""
    edges = ends - starts + EPSILON
    normalized_points = (points - starts) * (1 / edges)
    normalized_points.real -= np.minimum(np.maximum(normalized_points.real, 0), 1)
    return np.abs(normalized_points) * np.abs(edges)


# Polylines and polygons


def find_nearest_segment(point: complex, polyline: Sequence[complex]) -> Segment:
    """Return the segment of `polyline` nearest to `point`. `polyline` needs two or more points."""
    return min(pairwise(polyline), key=lambda segment: compute_segment_distance(point, segment))


def compute_polyline_distance(point: complex, polyline: Sequence[complex]) -> float:
    """Return the distance from `point` to the nearest point of `polyline`."""
    return min([compute_segment_distance(point, segment) for segment in pairwise(polyline)])


def compute_polyline_distances(points: ComplexPoints, vertices: Sequence[complex] | ComplexPoints) -> Floats:
    """Return the distance from each of `points` to the polyline through `vertices`."""
    vertex_column = np.asarray(vertices, complex)[:, None]
    return compute_segment_distances(points, vertex_column[:-1], vertex_column[1:]).min(axis=0)


def compute_polyline_length(points: ComplexPoints) -> float:
    """Return the length of the polyline through `points`."""
    return float(np.abs(compute_differences(points)).sum())


def resample_polyline(points: ComplexPoints, point_count: int) -> ComplexPoints:
    """Return `point_count` uniformly spaced points along the polyline through `points`."""
    arc_lengths = np.concatenate([[0], np.abs(compute_differences(points)).cumsum()])
    return np.interp(create_linspace(0, arc_lengths[-1], point_count), arc_lengths, points)


def simplify_polyline(points: ComplexPoints, tolerance: float) -> list[int]:
    """Return the indices of `points` that approximate the polyline within `tolerance` (Douglas-Peucker)."""
    distances = compute_polyline_distances(points, points[[0, -1]])
    farthest_index = int(distances.argmax())
    if distances[farthest_index] <= tolerance:
        return [0, len(points) - 1]
    tail_indices = simplify_polyline(points[farthest_index:], tolerance)
    return simplify_polyline(points[: farthest_index + 1], tolerance) + [
        farthest_index + index for index in tail_indices[1:]
    ]


def is_inside_polygon(point: complex, vertices: Sequence[complex]) -> bool:
    """Return whether `point` is inside the polygon `vertices`, by the even-odd rule."""
    crossing_count = sum(
        (a.imag > point.imag) != (b.imag > point.imag)
        and compute_cross_product(b - a, point - a) * (b.imag - a.imag) > 0
        for a, b in pairwise([*vertices, vertices[0]])
    )
    return crossing_count % 2 == 1
