"""Refinement of short arcs by their context. An angle mark is centred on the vertex of the lines it spans."""

import cmath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from recognizer.geometry.planar import (
    Segment,
    compute_line_angle_deg,
    compute_segment_distance,
    compute_vector_angle_deg,
    intersect_lines,
    normalize_vector,
    to_complex_points,
    to_line_frame,
)
from recognizer.handwriting import LabelReading, parse_label
from sketch.reading.marks import Mark

MAX_CHORD_LENGTH, MAX_RADIUS = 260.0, 650.0
END_GAP = 16.0  # from an end of the arc to the line that it touches
MIN_ANGLE_DEG = 3.0
RADIUS_TOLERANCE, RADIUS_TOLERANCE_RATIO = 10.0, 0.2  # summed: between the radii at the two ends
MIN_BULGE_RATIO = 0.45  # of the bulge of an exact arc
MAX_FLAT_ANGLE_DEG, MAX_FLAT_CHORD_LENGTH = 24.0, 75.0  # such an arc cannot be told from a line by its bulge
MAX_LABEL_DISTANCE = 70.0
ANGLE_NAMES = ("θ", "φ", "α", "β")
ANGULAR_NAMES = (*ANGLE_NAMES, "ω", "τ")
ANGULAR_UNIT = re.compile(r"rad|rpm|rev|°/s|·(m|cm|mm|ft|in)$")
SIDE_KINDS = ("line", "ground", "polygon", "dashed_line", "arrow")


def refine_arcs(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks`, with angle marks centred on their vertices, and doubtful arrows decided by labels."""
    sides = [(mark, side) for mark in marks for side in _get_sides(mark)]
    readings = [
        (mark, parse_label(mark.ranked[0][0])) for mark in marks if mark.kind == "text" and mark.ranked
    ]
    labels = [(mark, reading) for mark, reading in readings if reading]
    angle_labels = [mark for mark, reading in labels if reading.unit == "°" or reading.name in ANGLE_NAMES]
    return [_fit_angle_arc(mark, sides, angle_labels) or _choose_arrow(mark, labels) for mark in marks]


def _compute_label_distance(label: Mark, point: complex) -> float:
    return min(float(np.abs(to_complex_points(stroke.xy) - point).min()) for stroke in label.strokes)


def _choose_arrow(mark: Mark, labels: list[tuple[Mark, LabelReading]]) -> Mark:
    """Return `mark`, or its rival if it is a slightly curved arrow whose nearest label contradicts it."""
    rivals = [rival[0] for rival in mark.rivals if {rival[0].kind, mark.kind} == {"arrow", "curved_arrow"}]
    if not rivals or not labels:
        return mark
    distance, reading = min(
        (
            (min(_compute_label_distance(label, point) for point in mark.points[-3:]), reading)
            for label, reading in labels
        ),
        key=lambda entry: entry[0],
    )
    is_angular = (
        bool(ANGULAR_UNIT.search(reading.unit)) if reading.unit else (reading.name or "")[:1] in ANGULAR_NAMES
    )
    if (
        distance > MAX_LABEL_DISTANCE
        or is_angular == (mark.kind == "curved_arrow")
        or not (is_angular or reading.unit)
    ):
        return mark
    return replace(rivals[0], score=1.0)


def _get_sides(mark: Mark) -> Iterator[Segment]:
    if mark.kind in SIDE_KINDS:
        yield from pairwise([*mark.points, mark.points[0]] if mark.kind == "polygon" else mark.points)
    elif mark.kind == "symbol" and {"start", "end"} <= mark.ports.keys():
        yield complex(*mark.ports["start"]), complex(*mark.ports["end"])


def _fit_angle_arc(mark: Mark, sides: list[tuple[Mark, Segment]], angle_labels: list[Mark]) -> Mark | None:
    if mark.kind not in ("line", "arc", "curve") or len(mark.strokes) != 1:
        return None
    start, end = mark.points[mark.kind == "arc"], mark.points[-1]
    chord_length = abs(end - start)
    if not 0 < chord_length < MAX_CHORD_LENGTH or mark.strokes[0].length > 2.5 * chord_length:
        return None
    ink_points = to_complex_points(mark.strokes[0].sample_points(9)[3:6])
    bulge = float(np.mean([to_line_frame(point, start, end).imag for point in ink_points.tolist()]))
    first_sides, last_sides = (
        [
            side
            for other, side in sides
            if other is not mark and compute_segment_distance(point, side) < END_GAP
        ]
        for point in (start, end)
    )
    has_label = any(
        _compute_label_distance(label, (start + end) / 2) < MAX_LABEL_DISTANCE for label in angle_labels
    )
    is_corner = any(
        abs(point - tip) < END_GAP
        for other, side in sides
        if other is not mark and other.kind == "line"
        for tip in side
        for point in (start, end)
    )
    if is_corner and mark.kind == "line" and chord_length > MAX_FLAT_CHORD_LENGTH:
        return None  # a member between two joints
    fits = []
    for first, last in product(first_sides, last_sides):
        if compute_line_angle_deg(first[1] - first[0], last[1] - last[0]) < MIN_ANGLE_DEG:
            continue
        vertex = intersect_lines(first, last)
        radii = abs(start - vertex), abs(end - vertex)
        radius, angle_deg = sum(radii) / 2, compute_vector_angle_deg(start - vertex, end - vertex)
        outward_bulge = -bulge * np.sign(to_line_frame(vertex, start, end).imag)
        exact_bulge = radius * (1 - np.cos(np.radians(angle_deg) / 2))
        is_short = chord_length < MAX_FLAT_CHORD_LENGTH
        is_flat = angle_deg < MAX_FLAT_ANGLE_DEG and is_short + has_label + (not is_corner) > 1
        # A labelled angle may lie beyond the end of one side, as on an arrow that continues a rope.
        reaching_count = sum(
            compute_segment_distance(vertex, s) < radius / 2 + END_GAP for s in (first, last)
        )
        if (
            END_GAP < radius < MAX_RADIUS
            and abs(radii[0] - radii[1]) < RADIUS_TOLERANCE + RADIUS_TOLERANCE_RATIO * radius
            and reaching_count > (not has_label)
            and (is_flat or outward_bulge > MIN_BULGE_RATIO * exact_bulge / (1 + has_label))
        ):
            gap = compute_segment_distance(start, first) + compute_segment_distance(end, last)
            fits.append((gap + abs(radii[0] - radii[1]), radius, vertex, first, last))
    if not fits:
        return None
    _, radius, vertex, first, last = min(fits, key=lambda fit: fit[0])
    directions = [
        axis if ((point - vertex) / axis).real > 0 else -axis
        for point, axis in (
            (start, normalize_vector(first[1] - first[0])),
            (end, normalize_vector(last[1] - last[0])),
        )
    ]
    middle = directions[0] * cmath.sqrt(directions[1] / directions[0])
    points = (vertex, *(vertex + radius * direction for direction in (directions[0], middle, directions[1])))
    return replace(mark, kind="arc", points=points, radius=radius)
