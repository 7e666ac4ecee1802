"""Detection of the lines whose direction a written angle sets, so that a 5° slope is not made level."""

import math

from recognizer.geometry.planar import Segment, compute_line_angle_deg, compute_segment_distance
from sketch.mechanism import rope_path
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import BAR_KINDS, FORCE_KINDS

MAX_ARM_ANGLE_DEG = 30.0  # between a line and the radius through the end of a hand-drawn arc
MIN_TILT_DEG = 1.5  # from horizontal or vertical; a line with less is the angle's reference
MIN_INDEPENDENT_TILT_DEG = 7.0  # the less tilted arm of an angle is its reference, unless it has more
DIRECTION_TOLERANCE_DEG = 2.5


def mark_angled_directions(interpretation: Interpretation) -> None:
    """Set the `angled_directions` of the candidates that form a tilted arm of a written angle."""
    edges = [(candidate, edge) for candidate in interpretation.candidates for edge in _list_edges(candidate)]
    for given in interpretation.figure.givens:
        if (
            given.measure != "angle"
            or not given.value
            or not given.mark
            or math.isclose(given.value, math.pi / 2)
        ):
            continue
        if given.mark.kind in ("arc", "curved_arrow"):
            vertex, start, _, end = (point * interpretation.scale for point in given.mark.points)
            arms = [arm for point in (start, end) if (arm := _find_arm(edges, vertex, point))]
        else:
            arms = [(candidate, edge) for candidate, edge in edges if given.mark in candidate.marks]
        arms.sort(key=lambda arm: -_compute_tilt_deg(arm[1]))
        for rank, (candidate, edge) in enumerate(arms):
            if _compute_tilt_deg(edge) > (MIN_INDEPENDENT_TILT_DEG if rank else MIN_TILT_DEG):
                candidate.angled_directions.append(edge[1] - edge[0])


def is_angled(candidate: PartCandidate, vector: complex) -> bool:
    """Return whether a written angle sets the direction of the edge of `candidate` along `vector`."""
    return any(
        compute_line_angle_deg(vector, direction) < DIRECTION_TOLERANCE_DEG
        for direction in candidate.angled_directions
    )


def _list_edges(candidate: PartCandidate) -> list[Segment]:
    if candidate.kind in (*BAR_KINDS, *FORCE_KINDS):
        return [candidate.endpoints]
    return (
        rope_path.compute_spans(candidate.get_waypoints())
        if candidate.is_connector
        else candidate.get_faces()
    )


def _find_arm(
    edges: list[tuple[PartCandidate, Segment]], vertex: complex, arc_end: complex
) -> tuple[PartCandidate, Segment] | None:
    """Return the one of `edges` on which an arc about `vertex` ends at `arc_end`, or None."""
    distance, arm = min(
        (
            (
                compute_segment_distance(arc_end, edge) - candidate.radius * (candidate.kind in BAR_KINDS),
                (candidate, edge),
            )
            for candidate, edge in edges
            if compute_line_angle_deg(edge[1] - edge[0], arc_end - vertex) < MAX_ARM_ANGLE_DEG
        ),
        key=lambda entry: entry[0],
        default=(JOIN_TOLERANCE, None),
    )
    return arm if distance < JOIN_TOLERANCE else None


def _compute_tilt_deg(edge: Segment) -> float:
    return min(compute_line_angle_deg(edge[1] - edge[0], axis) for axis in (1, DOWN))
