"""Queries of which part candidates are near or touch each other."""

from collections.abc import Sequence

from recognizer.geometry.bounding_boxes import (
    find_nearby_box_indices,
    find_nearby_pairs,
)
from recognizer.graph import find_connected_components
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate


def find_nearby_candidates(
    candidates: Sequence[PartCandidate], others: Sequence[PartCandidate], tolerance: float
) -> dict[PartCandidate, list[PartCandidate]]:
    """Return, for each of `candidates`, the `others` whose bounding boxes are within `tolerance` of its own.

    This is a broad-phase test: it compares no exact geometry.
    """
    nearby_candidates: dict[PartCandidate, list[PartCandidate]] = {candidate: [] for candidate in candidates}
    for row, column in find_nearby_box_indices(
        [candidate.bounding_box for candidate in candidates],
        [other.bounding_box for other in others],
        tolerance,
    ):
        nearby_candidates[candidates[row]].append(others[column])
    return nearby_candidates


def find_touching_components(
    candidates: Sequence[PartCandidate], bridging_candidates: set[PartCandidate]
) -> list[list[PartCandidate]]:
    """Return the connected components of `candidates`, where an edge is a pair that touches.

    A pair counts only if at least one of the two is in `bridging_candidates`.
    """

    def has_point_on(candidate: PartCandidate, other: PartCandidate) -> bool:
        return any(
            other.compute_distance(point) < JOIN_TOLERANCE
            for point in (*candidate.endpoints, candidate.centre)
        )

    nearby_pairs = (
        find_nearby_pairs(candidates, [candidate.bounding_box for candidate in candidates], JOIN_TOLERANCE)
        if bridging_candidates
        else []
    )
    touching_pairs = (
        (a, b)
        for a, b in nearby_pairs
        if (a in bridging_candidates or b in bridging_candidates)
        and (has_point_on(a, b) or has_point_on(b, a))
    )
    return find_connected_components(candidates, touching_pairs)
