"""Intersections, distances and angles between lines, arcs and points.

A position on a primitive is a fraction: 0 at the start and 1 at the end. A zero-length primitive is a point.
"""

import math
from typing import NamedTuple

from recognizer.geometry.primitives import Arc, Line, Primitive
from recognizer.geometry.stroke import Point

PARALLEL_TOLERANCE_RAD = math.radians(5)
ROUNDING_TOLERANCE = 1e-9


class Intersection(NamedTuple):
    """An intersection point, and its fractional position on each of two primitives."""

    point: Point
    first_fraction: float
    second_fraction: float


def project_to_fraction(primitive: Primitive, point: Point) -> float:
    """Return the fraction at which `point` projects onto the infinite line or full circle of `primitive`.

    The result is below 0 or above 1 beyond an endpoint.
    """
    if not primitive.length:
        return 0.0
    if isinstance(primitive, Line):
        (x0, y0), (x1, y1) = primitive.start, primitive.end
        return ((point[0] - x0) * (x1 - x0) + (point[1] - y0) * (y1 - y0)) / primitive.length**2
    angle = math.atan2(point[1] - primitive.centre[1], point[0] - primitive.centre[0])
    angle_from_midpoint = math.remainder(angle - primitive.start_rad - primitive.sweep_rad / 2, math.tau)
    return 0.5 + angle_from_midpoint / primitive.sweep_rad


def find_nearest_fraction(primitive: Primitive, point: Point) -> float:
    """Return the fraction, from 0 to 1, of the point on `primitive` that is nearest to `point`."""
    return _clamp_fraction(project_to_fraction(primitive, point))


def find_nearest_point(primitive: Primitive, point: Point) -> Point:
    """Return the point on `primitive` that is nearest to `point`."""
    return primitive.interpolate_point(find_nearest_fraction(primitive, point))


def compute_distance_to_point(primitive: Primitive, point: Point) -> float:
    """Return the distance from `primitive` to `point`.

    >>> compute_distance_to_point(Line((0, 0), (10, 0)), (13, 4))
    5.0
    """
    return math.dist(find_nearest_point(primitive, point), point)


def find_intersections(
    first: Primitive, second: Primitive, extension_ratio: float = 0.0
) -> list[Intersection]:
    """Return the intersections of `first` and `second`, in order along `first`.

    Parallel lines and concentric arcs have none. Each primitive is extended at both ends by
    `extension_ratio` times its length, and an intersection on an extension is clamped to that endpoint.

    >>> find_intersections(Line((0, 0), (10, 0)), Line((5, 1), (5, 9)), extension_ratio=0.25)
    [Intersection(point=(5.0, 0.0), first_fraction=0.5, second_fraction=0.0)]
    """
    max_fraction_offset = 0.5 + extension_ratio + ROUNDING_TOLERANCE  # from the midpoint
    intersections = [
        Intersection(point, _clamp_fraction(first_fraction), _clamp_fraction(second_fraction))
        for point, first_fraction, second_fraction in _intersect_unbounded_primitives(first, second)
        if abs(first_fraction - 0.5) <= max_fraction_offset
        and abs(second_fraction - 0.5) <= max_fraction_offset
    ]
    return sorted(intersections, key=lambda intersection: intersection.first_fraction)


def find_closest_points(first: Primitive, second: Primitive) -> tuple[Point, Point]:
    """Return the point on `first` and the point on `second` that are closest to each other."""
    if intersections := find_intersections(first, second):
        return intersections[0].point, intersections[0].point
    pairs = [
        (point, find_nearest_point(second, point)) for point in _list_closest_point_candidates(first, second)
    ]
    pairs += [
        (find_nearest_point(first, point), point) for point in _list_closest_point_candidates(second, first)
    ]
    return min(pairs, key=lambda pair: math.dist(*pair))


def compute_primitive_distance(first: Primitive, second: Primitive) -> float:
    """Return the minimum distance between `first` and `second`."""
    return math.dist(*find_closest_points(first, second))


def compute_signed_angle_rad(first: Line, second: Line) -> float:
    """Return the rotation from `first` to `second`, from -π to π; positive is clockwise on a screen."""
    return math.remainder(second.angle_rad - first.angle_rad, math.tau)


def compute_line_angle_rad(first: Line, second: Line) -> float:
    """Return the angle between `first` and `second`, from 0 to π/2, ignoring their directions."""
    return abs(math.remainder(second.angle_rad - first.angle_rad, math.pi))


def are_parallel(first: Line, second: Line, tolerance_rad: float = PARALLEL_TOLERANCE_RAD) -> bool:
    """Return whether `first` and `second` are parallel within `tolerance_rad`."""
    return compute_line_angle_rad(first, second) <= tolerance_rad


def _clamp_fraction(fraction: float) -> float:
    return min(1.0, max(0.0, fraction))


def _list_closest_point_candidates(primitive: Primitive, other: Primitive) -> list[Point]:
    """Return the only points where `primitive` can be closest to `other` without intersecting it."""
    points = [primitive.start, primitive.end]
    if isinstance(other, Arc):
        points.append(find_nearest_point(primitive, other.centre))
    return points


def _intersect_unbounded_primitives(first: Primitive, second: Primitive) -> list[tuple[Point, float, float]]:
    """Return each intersection of the infinite lines or full circles, with its fraction along both."""
    if not first.length or not second.length:
        return []
    if isinstance(first, Line):
        if isinstance(second, Line):
            return _intersect_lines(first, second)
        points = _intersect_line_and_circle(first, second)
    elif isinstance(second, Line):
        points = _intersect_line_and_circle(second, first)
    else:
        points = _intersect_circles(first, second)
    return [
        (point, project_to_fraction(first, point), project_to_fraction(second, point)) for point in points
    ]


def _intersect_lines(first: Line, second: Line) -> list[tuple[Point, float, float]]:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = first.start, first.end, second.start, second.end
    cross_product = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)
    if abs(cross_product) <= ROUNDING_TOLERANCE * first.length * second.length:
        return []
    first_fraction = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / cross_product
    return [
        (
            first.interpolate_point(first_fraction),
            first_fraction,
            ((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / cross_product,
        )
    ]


def _intersect_line_and_circle(line: Line, arc: Arc) -> list[Point]:
    projection_fraction = project_to_fraction(line, arc.centre)
    half_chord_squared = (
        arc.radius**2 - math.dist(line.interpolate_point(projection_fraction), arc.centre) ** 2
    )
    if abs(half_chord_squared) <= ROUNDING_TOLERANCE * arc.radius**2:
        return [line.interpolate_point(projection_fraction)]
    if half_chord_squared < 0:
        return []
    half_chord = math.sqrt(half_chord_squared) / line.length
    return [
        line.interpolate_point(projection_fraction - half_chord),
        line.interpolate_point(projection_fraction + half_chord),
    ]


def _intersect_circles(first: Arc, second: Arc) -> list[Point]:
    centre_line = Line(first.centre, second.centre)
    if centre_line.length <= ROUNDING_TOLERANCE * first.radius:
        return []
    x, y = centre_line.interpolate_point(
        0.5 + (first.radius**2 - second.radius**2) / (2 * centre_line.length**2)
    )
    common_chord = Line((x, y), (x - math.sin(centre_line.angle_rad), y + math.cos(centre_line.angle_rad)))
    return _intersect_line_and_circle(common_chord, first)
