"""Restoration of the contacts that the ink has, and that fitting straight lines to it loses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from recognizer.geometry.planar import (
    ComplexPoints,
    are_segments_crossing,
    compute_line_angle_deg,
    compute_segment_distance,
    compute_segment_distances,
    intersect_lines,
    project_onto_segment,
    to_complex_points,
    to_line_frame,
)
from sketch.reading.extraction.curves import MAX_PIN_SIZE
from sketch.reading.marks import Mark

MAX_INK_OFFSET_RATIO = 0.7  # of a pin's radius, from its centre to the ink of a line through it
MAX_OVERSHOOT, MAX_OVERSHOOT_RATIO = 35.0, 0.15  # into a ground; the ratio is of the line's length
MIN_CROSSING_ANGLE_DEG = 40.0


def restore_incidences(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks` with lines ending at the ground that they overshoot, and pins centred on their line."""
    grounds = [mark for mark in marks if mark.kind == "ground"]
    marks = [_trim_overshoot(mark, grounds) if mark.kind == "line" else mark for mark in marks]
    lines = [mark for mark in marks if mark.kind == "line"]
    return [
        _centre_pin(mark, lines) if mark.kind == "circle" and 2 * mark.radius < MAX_PIN_SIZE else mark
        for mark in marks
    ]


def _trim_overshoot(line: Mark, grounds: Sequence[Mark]) -> Mark:
    ends = list(line.points)
    max_overshoot = min(MAX_OVERSHOOT, MAX_OVERSHOOT_RATIO * abs(ends[1] - ends[0]))
    for face in (face for ground in grounds for face in pairwise(ground.points)):
        if (
            are_segments_crossing(ends[0], ends[1], *face)
            and compute_line_angle_deg(ends[1] - ends[0], face[1] - face[0]) > MIN_CROSSING_ANGLE_DEG
        ):
            inner_index = int(to_line_frame(ends[1], *face).imag > 0)
            crossing = intersect_lines(face, (ends[0], ends[1]))
            if abs(crossing - ends[inner_index]) < max_overshoot:
                ends[inner_index] = crossing
    return replace(line, points=tuple(ends))


def _centre_pin(pin: Mark, lines: Sequence[Mark]) -> Mark:
    """Return `pin` on the one of `lines` whose ink passes through it, if there is exactly one."""
    centre = pin.points[0]
    segments = [
        (line.points[0], line.points[1])
        for line in lines
        if compute_segment_distance(centre, (line.points[0], line.points[1])) < MAX_PIN_SIZE / 2
        and any(_enters_pin(to_complex_points(stroke.xy), pin) for stroke in line.strokes)
    ]
    return replace(pin, points=(project_onto_segment(centre, *segments[0]),)) if len(segments) == 1 else pin


def _enters_pin(ink: ComplexPoints, pin: Mark) -> bool:
    """Return whether the polyline `ink` ends in `pin` or passes through it, unlike a line on a wheel."""
    centre = pin.points[0]
    return bool(
        min(abs(ink[0] - centre), abs(ink[-1] - centre)) < pin.radius
        or compute_segment_distances(np.array(centre), ink[:-1], ink[1:]).min(initial=np.inf)
        < MAX_INK_OFFSET_RATIO * pin.radius
    )
