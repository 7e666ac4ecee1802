"""Correction of the marks that a label beside them, or their proportions, show to be misread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_polyline_length,
    compute_segment_distance,
    intersect_lines,
    normalize_vector,
)
from sketch.reading.binding.annotations import RADIUS_TOLERANCE_RATIO
from sketch.reading.binding.statements import Statement
from sketch.reading.binding.targets import NEAR_DISTANCE
from sketch.reading.mark_geometry import (
    compute_mark_distance,
    compute_mark_size,
    encloses_point,
    get_outline,
)
from sketch.reading.marks import Mark

MAX_ANGLE_LABEL_DISTANCE, MAX_STRAIGHT_ARC_SIZE = 1.5, 5.0
ROUND_LETTERS = ("O", "o", "0")
MIN_SWEEP_RAD = 0.35
MIN_CORNER_DEG = 4.0


def convert_round_letters(
    marks: Sequence[Mark], statements: Mapping[Mark, Sequence[Statement]], unit: float
) -> list[Mark]:
    """Return `marks` with a circle for each lone O that is the nearest outline to a mass, as a bullet is."""
    letters = [label for label, readings in statements.items() if readings[0].reading.text in ROUND_LETTERS]
    bodies = [mark for mark in marks if mark.kind in ("polygon", "circle", "line", "symbol")]
    balls = set()
    for label, readings in statements.items() if letters else ():
        if list(readings[0].values) == ["mass"] and not any(
            encloses_point(body, label.points[0]) for body in bodies
        ):
            distances = {
                mark: compute_mark_distance(get_outline(label), mark) for mark in (*letters, *bodies)
            }
            nearest = min(distances, key=distances.__getitem__)
            is_alone = all(distances[body] > NEAR_DISTANCE * unit for body in bodies)
            if is_alone and distances[nearest] < NEAR_DISTANCE * unit:
                balls.add(nearest)
    return [
        Mark("circle", mark.points, compute_mark_size(mark) / 2, mark.strokes) if mark in balls else mark
        for mark in marks
    ]


def bend_angle_lines(
    marks: Sequence[Mark], statements: Mapping[Mark, Sequence[Statement]], unit: float
) -> list[Mark]:
    """Return `marks` with an arc for each short line across a corner that has an angle beside it.

    The arc of a narrow angle is nearly straight.
    """
    arcs = [mark for mark in marks if mark.kind == "arc"]
    labels = [
        label
        for label, readings in statements.items()
        if "angle" in readings[0].values
        and all(
            compute_mark_distance(get_outline(label), arc) > MAX_ANGLE_LABEL_DISTANCE * unit for arc in arcs
        )
    ]
    return [
        (
            mark.kind == "line"
            and compute_mark_size(mark) < MAX_STRAIGHT_ARC_SIZE * unit
            and any(
                compute_mark_distance(get_outline(label), mark) < MAX_ANGLE_LABEL_DISTANCE * unit
                for label in labels
            )
            and _fit_corner_arc(mark, marks, unit)
        )
        or mark
        for mark in marks
    ]


def _fit_corner_arc(line: Mark, marks: Sequence[Mark], unit: float) -> Mark | None:
    """Return `line` as an arc, if its ends are on two edges of `marks` and equally far from their vertex."""
    edges = [
        edge
        for mark in marks
        if mark is not line and mark.kind in ("line", "dashed_line", "ground", "polygon", "arrow")
        for edge in pairwise(get_outline(mark).tolist())
    ]
    start, end = line.points
    first, second = (
        min(edges, key=partial(compute_segment_distance, point), default=None) for point in (start, end)
    )
    if (
        not (first and second)
        or max(compute_segment_distance(start, first), compute_segment_distance(end, second)) > unit
        or compute_line_angle_deg(first[1] - first[0], second[1] - second[0]) < MIN_CORNER_DEG
    ):
        return None
    vertex = intersect_lines(first, second)
    radius = (abs(start - vertex) + abs(end - vertex)) / 2
    if abs(abs(start - vertex) - radius) > RADIUS_TOLERANCE_RATIO * radius:
        return None
    middle = vertex + radius * normalize_vector((start + end) / 2 - vertex)
    return replace(line, kind="arc", points=(vertex, start, middle, end), radius=radius)


def straighten_arrows(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks` with a straight arrow for each curved one that bends too little to show a rotation."""
    return [
        replace(mark, kind="arrow", points=(mark.points[1], mark.points[3]), radius=0.0)
        if mark.kind == "curved_arrow"
        and not mark.picked
        and compute_polyline_length(get_outline(mark)) < MIN_SWEEP_RAD * mark.radius
        else mark
        for mark in marks
    ]
