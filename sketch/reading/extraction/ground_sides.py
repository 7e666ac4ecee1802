"""The solid side of a ground whose hatch marks straddle its line, from what touches it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from recognizer.geometry.planar import (
    compute_centroid,
    compute_polyline_distance,
    find_nearest_segment,
    normalize_vector,
    to_complex,
    to_line_frame,
)
from sketch.reading.marks import Mark

MIN_CLEAR_SCORE = 0.8  # hatching that lies so far on one side decides alone
CONTACT_GAP, END_CLEARANCE = 20.0, 40.0  # a line that meets the end of a ground may lie on either side
MAX_SLOT_WIDTH = 150.0
# Each is added to the ground's score if it supports the hatched side, and subtracted otherwise.
SLOT_WEIGHT, BODY_WEIGHT, CONNECTOR_WEIGHT, DOWNWARD_WEIGHT, OUTWARD_WEIGHT = 2.5, 1.5, 1.0, 0.4, 0.2


def orient_grounds(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks` with each doubtful ground solid on the side away from the parts, or else underneath."""
    return [replace(mark, points=mark.points[::-1]) if _is_reversed(mark, marks) else mark for mark in marks]


def _is_reversed(ground: Mark, marks: Sequence[Mark]) -> bool:
    if ground.kind != "ground" or ground.score >= MIN_CLEAR_SCORE or ground.points[0] == ground.points[-1]:
        return False
    figure_centre = compute_centroid([sum(s.bounding_box) / 2 for mark in marks for s in mark.strokes[:1]])
    evidence = ground.score + DOWNWARD_WEIGHT * normalize_vector(ground.points[-1] - ground.points[0]).real
    for weight, point in [(OUTWARD_WEIGHT, figure_centre), *_list_contacts(ground, marks)]:
        offset = to_line_frame(point, *find_nearest_segment(point, ground.points)).imag
        evidence -= weight * max(-1, min(offset / CONTACT_GAP, 1))
    return evidence < 0


def _list_contacts(ground: Mark, marks: Sequence[Mark]) -> Iterator[tuple[float, complex]]:
    """Yield the weight and the centre of each of `marks` that touches `ground`, or faces it closely."""
    for mark in marks:
        points = [*mark.points, *map(to_complex, mark.ports.values())]
        contacts = [
            point
            for point in points
            if abs(compute_polyline_distance(point, ground.points) - mark.radius) < CONTACT_GAP
        ]
        if mark.kind == "ground" and mark is not ground:
            if all(
                CONTACT_GAP / 2 < compute_polyline_distance(p, ground.points) < MAX_SLOT_WIDTH for p in points
            ):
                yield SLOT_WEIGHT, compute_centroid(points)
        elif mark.kind in ("circle", "polygon") and contacts:
            yield BODY_WEIGHT, compute_centroid(points)
        elif mark.kind in ("line", "symbol") and any(
            min(abs(point - ground.points[0]), abs(point - ground.points[-1])) > END_CLEARANCE
            for point in contacts
        ):
            yield CONNECTOR_WEIGHT, compute_centroid(points)
