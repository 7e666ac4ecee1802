"""The faces of a particle, whose centre follows a surface at a constant height and leaves it at an edge."""

import cmath
import math
from collections.abc import Iterator, Sequence

from sketch.physics.model import MAX_RAMP_ANGLE_RAD
from sketch.physics.system.collision_shapes import COLLINEAR_TOLERANCE_RAD, FULL_CIRCLE_RAD, Face

# In model sizes. The arc round an edge is larger by this, so a particle that slides off is already inside it.
EDGE_CLEARANCE = 1e-5
WALL_COSINE = math.cos(MAX_RAMP_ANGLE_RAD)
MIN_STOP_SLOPE_COSINE = 0.5  # a face at right angles to a steeper slope is a floor


def generate_particle_faces(
    foot_offset: complex, body_faces: Sequence[Face], other_faces: Sequence[Face]
) -> Iterator[tuple[Face, Face]]:
    """Yield each face of a particle with each of `other_faces` that it can touch.

    It is a disc that reaches `foot_offset` from its centre. The width of its outline, `body_faces`, counts
    only against a wall, or a stop across its slope.
    """
    disc, base_normal = (
        Face(False, 0j, 1j, FULL_CIRCLE_RAD, abs(foot_offset)),
        -foot_offset / abs(foot_offset),
    )
    corners = [face for face in body_faces if not (face.is_flat or face.radius_m)]
    half_width_m = max((abs((corner.centre / base_normal).imag) for corner in corners), default=0.0)
    for other_face in other_faces:
        yield disc, other_face
        if not other_face.is_flat or other_face.is_in_curve:
            continue
        alignment = (other_face.normal / base_normal).real
        is_steep = other_face.normal.imag < WALL_COSINE
        if is_steep:  # past an edge the disc overlaps the wall below it, which must still stop the centre
            yield disc._replace(radius_m=0.0), other_face
        if abs(alignment) < WALL_COSINE and (is_steep or base_normal.imag > MIN_STOP_SLOPE_COSINE):
            yield from ((corner, other_face) for corner in corners)
        elif abs(other_face.normal.imag) < WALL_COSINE < 1 - alignment and half_width_m > disc.radius_m:
            yield disc._replace(radius_m=half_width_m), other_face


def enlarge_edges(
    faces: Sequence[Face], neighbouring_faces: Sequence[Face], tolerance_m: float, size_m: float
) -> list[Face]:
    """Return `faces` with a radius of EDGE_CLEARANCE × `size_m` at each edge that ends in a sheer drop.

    An edge within `tolerance_m` of a flat face among `neighbouring_faces` is a seam, and is unchanged.
    """
    floors = [face for face in neighbouring_faces if face.is_flat and face.normal.imag > WALL_COSINE]
    enlarged_faces = []
    for face in faces:
        is_edge = not (face.is_flat or face.radius_m) and all(
            _compute_flat_face_distance(face.centre, floor) > tolerance_m for floor in floors
        )
        enlarged_faces += _enlarge_edge(face, EDGE_CLEARANCE * size_m) if is_edge else [face]
    return enlarged_faces


def _compute_flat_face_distance(point: complex, face: Face) -> float:
    local_point = (point - face.centre) / face.normal
    return math.hypot(local_point.real, max(abs(local_point.imag) - face.half_width, 0.0))


def _enlarge_edge(corner: Face, radius_m: float) -> list[Face]:
    """Return the faces that replace `corner`, with `radius_m` from the vertical round to a drop, if any."""
    angle_rad = cmath.phase(corner.normal / 1j)  # from the vertical
    side, lower_rad = math.copysign(1, angle_rad), abs(angle_rad) + corner.half_width
    upper_rad = abs(angle_rad) - corner.half_width
    if not abs(upper_rad) < MAX_RAMP_ANGLE_RAD < lower_rad:
        return [corner]
    intervals = (upper_rad, 0.0, 0.0), (max(upper_rad, 0.0), lower_rad, radius_m)
    return [
        Face(False, corner.centre, 1j * cmath.rect(1, side * (start + end) / 2), (end - start) / 2, radius)
        for start, end, radius in intervals
        if end - start > COLLINEAR_TOLERANCE_RAD
    ]
