"""Constraints that leave no step or gap where two grounds meet."""

import math
from collections.abc import Sequence
from itertools import product

from recognizer.geometry.planar import (
    normalize_vector,
)
from sketch.reading.candidates import (
    JOIN_TOLERANCE,
    PartCandidate,
    PointReference,
)
from sketch.reading.proximity import find_nearby_candidates
from sketch.reading.snapping import directions
from sketch.reading.snapping.solver import SnapSolver


def compute_end_edge(ground: PartCandidate, index: int) -> complex:
    """Return the vector along the edge of `ground` that starts at its end `index`."""
    return ground.points[1 if index == 0 else -2] - ground.points[index]


def constrain_ground_vertices(solver: SnapSolver, grounds: Sequence[PartCandidate]) -> None:
    """Constrain each vertex of `grounds` that is near another ground to lie on it.

    Any step or gap there would obstruct a sliding body.
    """
    straight_grounds = [ground for ground in grounds if not directions.is_curved(ground)]
    for ground, nearby_grounds in find_nearby_candidates(grounds, straight_grounds, JOIN_TOLERANCE).items():
        vertex_indices = (
            range(len(ground.points)) if ground in straight_grounds else (0, len(ground.points) - 1)
        )
        for parent, index in product(nearby_grounds, vertex_indices):
            if parent is not ground and parent.compute_distance(ground.points[index]) < JOIN_TOLERANCE:
                constrain_to_ground(
                    solver, (ground, index), parent, 0.0, max_displacement=1.5 * JOIN_TOLERANCE
                )
                if ground not in straight_grounds:
                    _close_end_gap(solver, (ground, index), parent)


def _close_end_gap(solver: SnapSolver, curve_end: PointReference, ground: PartCandidate) -> None:
    """Constrain the end of the straight `ground` that continues a curve to meet `curve_end`."""
    point = curve_end[0].points[curve_end[1]]
    for index in (0, len(ground.points) - 1):
        if abs(ground.points[index] - point) < JOIN_TOLERANCE:
            direction = normalize_vector(compute_end_edge(ground, index))
            solver.constrain_projection(direction, [(1, curve_end), (-1, (ground, index))])


def constrain_to_ground(
    solver: SnapSolver,
    point_reference: PointReference,
    ground: PartCandidate,
    gap: float,
    max_displacement: float = math.inf,
) -> None:
    """Constrain `point_reference` to lie `gap` page units outside the nearest face of `ground`."""
    face = ground.find_nearest_face(point_reference[0].points[point_reference[1]])
    normal = -1j * directions.infer_surface_direction(ground, face)
    solver.constrain_projection(
        normal, [(1, point_reference), (-1, (ground, ground.points.index(face[0])))], gap, max_displacement
    )
