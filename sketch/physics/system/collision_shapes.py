"""Decomposes shapes into flat and circular faces. A corner is a circular face of zero radius."""

import cmath
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from sketch.physics.model import Bar, Body, Disc, Ground, Polygon, Vec

COLLINEAR_TOLERANCE_RAD = 1e-9
MAX_CURVE_BEND_RAD = math.radians(25)
MIN_CURVE_BEND_COUNT = 3  # fewer consecutive shallow bends stay corners, as at the ends of a low ramp
SAME_CIRCLE_TOLERANCE = 1e-9  # relative to the radius
MAX_MERGED_HALF_ANGLE_RAD = 0.8  # keeps the headings of a loop's two strands distinct
FULL_CIRCLE_RAD = 2 * math.pi


class Face(NamedTuple):
    """A line segment or circular arc on the boundary of a shape."""

    is_flat: bool
    centre: complex  # the circle's centre, or the midpoint of a flat face
    normal: complex  # outward, at the midpoint
    half_width: float  # metres if flat, else the half-angle in radians
    radius_m: float = 0.0  # negative if concave
    # For a flat face: whether each end is a convex corner or a free end.
    exposed_ends: tuple[bool, bool] = (True, True)
    is_in_curve: bool = False  # a flat face that continues into an arc
    heading_rad: float = 0.0  # the total bend from the start of an open polyline


def build_faces(shape: Disc | Polygon | Bar | Ground) -> list[Face]:
    """Return the faces of `shape`, in world coordinates."""
    match shape:
        case Disc():
            return [Face(False, complex(*shape.centre), 1j, FULL_CIRCLE_RAD, shape.radius_m)]
        case Bar():
            return _build_bar_faces(complex(*shape.start), complex(*shape.end), shape.radius_m)
        case Polygon():
            corners = _remove_consecutive_duplicates((*shape.corners, shape.corners[0]))
            signed_area = sum((a.conjugate() * b).imag for a, b in itertools.pairwise(corners))
            return _build_polyline_faces(corners[::-1] if signed_area > 0 else corners)
        case Ground():
            return _build_polyline_faces(_remove_consecutive_duplicates(shape.points))


def _remove_consecutive_duplicates(points: Sequence[Vec]) -> list[complex]:
    return [complex(*point) for point, _ in itertools.groupby(points)]


def _build_bar_faces(start: complex, end: complex, radius_m: float) -> list[Face]:
    direction, half_length_m = (end - start) / abs(end - start), abs(end - start) / 2
    flat_faces = [
        Face(True, (start + end) / 2 + radius_m * normal, normal, half_length_m)
        for normal in (1j * direction, -1j * direction)
    ]
    return flat_faces + [
        Face(False, point, normal, math.pi / 2, radius_m)
        for point, normal in ((start, -direction), (end, direction))
    ]


def _build_polyline_faces(points: list[complex]) -> list[Face]:
    """Return the faces of the polyline `points`.

    The solid is on its right, so a right turn is a convex corner.
    """
    edges = [b - a for a, b in itertools.pairwise(points)]
    directions = [edge / abs(edge) for edge in edges]
    is_closed = points[0] == points[-1]
    bends = [
        cmath.phase(directions[i] / directions[i - 1]) if i or is_closed else 0.0 for i in range(len(edges))
    ]
    is_curved = _find_curve_vertices(bends)
    trims = [min(abs(edges[i]), abs(edges[i - 1])) / 2 if is_curved[i] else 0.0 for i in range(len(edges))]
    is_exposed = [
        (bend < -COLLINEAR_TOLERANCE_RAD and not is_curved[i]) or not (i or is_closed)
        for i, bend in enumerate(bends)
    ]
    headings = [0.0] * len(bends) if is_closed else list(itertools.accumulate(bends))
    faces = []
    for i, (direction, bend, trim) in enumerate(zip(directions, bends, trims, strict=True)):
        half_length_m = (abs(edges[i]) - trim - trims[(i + 1) % len(edges)]) / 2
        if half_length_m > COLLINEAR_TOLERANCE_RAD * abs(edges[i]):
            exposed_ends = is_exposed[i], is_exposed[(i + 1) % len(edges)]
            faces.append(
                Face(
                    True,
                    points[i] + (trim + half_length_m) * direction,
                    1j * direction,
                    half_length_m,
                    0.0,
                    exposed_ends,
                    is_curved[i] or is_curved[(i + 1) % len(edges)],
                    headings[i],
                )
            )
        if trim or bend < -COLLINEAR_TOLERANCE_RAD:
            radius_m = -trim / math.tan(bend / 2)
            centre = points[i] + (trim - 1j * radius_m) * direction
            normal = 1j * direction * cmath.rect(1, -bend / 2)
            faces.append(Face(False, centre, normal, abs(bend) / 2, radius_m, heading_rad=headings[i]))
    if not is_closed:
        for index, eighths in (0, 3), (-1, 1):
            normal = directions[index] * cmath.rect(1, eighths * math.pi / 4)
            faces.append(Face(False, points[index], normal, math.pi / 4, heading_rad=headings[index]))
    return _merge_arcs(faces)


def _merge_arcs(faces: list[Face]) -> list[Face]:
    """Return `faces` with consecutive arcs of one circle joined, since each change of face is an event."""
    merged_faces = faces[:1]
    for face in faces[1:]:
        last = merged_faces[-1]
        half_angle_rad, tolerance_m = (
            last.half_width + face.half_width,
            SAME_CIRCLE_TOLERANCE * abs(face.radius_m),
        )
        if (
            abs(face.centre - last.centre) + abs(face.radius_m - last.radius_m) < tolerance_m
            and half_angle_rad <= MAX_MERGED_HALF_ANGLE_RAD
        ):
            normal = last.normal * cmath.rect(1, math.copysign(face.half_width, -face.radius_m))
            heading_rad = (last.heading_rad + face.heading_rad) / 2
            merged_faces[-1] = last._replace(
                normal=normal, half_width=half_angle_rad, heading_rad=heading_rad
            )
        else:
            merged_faces.append(face)
    return merged_faces


def _find_curve_vertices(bends: list[float]) -> list[bool]:
    is_curved: list[bool] = []
    for is_shallow, group in itertools.groupby(bends, lambda bend: abs(bend) <= MAX_CURVE_BEND_RAD):
        bend_flags = [abs(bend) > COLLINEAR_TOLERANCE_RAD for bend in group]
        is_curved += [
            is_shallow and is_bent and sum(bend_flags) >= MIN_CURVE_BEND_COUNT for is_bent in bend_flags
        ]
    return is_curved


def compute_bounding_radius(body: Body) -> float:
    """Return the maximum distance from the centre of `body` to its shape, in metres; 0 without a shape."""
    match body.shape:
        case Disc(centre, radius_m):
            return math.dist(centre, body.centre) + radius_m
        case Bar(start, end, radius_m):
            return max(math.dist(start, body.centre), math.dist(end, body.centre)) + radius_m
        case Polygon(corners):
            return max(math.dist(corner, body.centre) for corner in corners)
    return 0.0
