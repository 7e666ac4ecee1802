"""Detection of the marks that describe a figure and are no part of it. Tolerances are in text heights."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np

from recognizer.geometry.planar import (
    compute_line_angle_deg,
)
from sketch.reading.binding.targets import MAX_ANGLE_ARC_SIZE
from sketch.reading.dimensions.tracks import MIN_ARC_POINT_COUNT, fit_track_circle
from sketch.reading.mark_geometry import (
    compute_label_distance,
    compute_mark_distance,
    compute_mark_size,
)
from sketch.reading.marks import Mark

TOUCH_DISTANCE = 0.5
MAX_AXIS_SKEW_DEG = 12.0
MAX_DATUM_LENGTH = 5.0
DISPLACEMENT_LETTERS = "xyzus"
MIN_WHEEL_RADIUS = 0.6
RADIUS_TOLERANCE_RATIO = 0.2  # of a circle's radius


def find_radius_marks(marks: Sequence[Mark], unit: float) -> dict[Mark, Mark]:
    """Return the circle or track of each arrow or dashed line that runs from a centre to its rim."""
    circles = {
        mark: fit for mark in marks if (fit := _fit_circle(mark, unit)) and fit[1] > MIN_WHEEL_RADIUS * unit
    }
    circle_by_mark = {}
    for mark in (mark for mark in marks if mark.kind in ("arrow", "dashed_line")):
        errors = {
            circle: min(
                max(abs(inner - centre), compute_mark_distance(outer, circle))
                for inner, outer in (mark.points, mark.points[::-1])
            )
            for circle, (centre, _) in circles.items()
            if circle.kind == "circle" or mark.kind == "arrow"
        }
        if errors:
            circle = min(errors, key=errors.__getitem__)
            if errors[circle] < max(TOUCH_DISTANCE * unit, RADIUS_TOLERANCE_RATIO * circles[circle][1] / 2):
                circle_by_mark[mark] = circle
    return circle_by_mark


def _fit_circle(mark: Mark, unit: float) -> tuple[complex, float] | None:
    """Return the centre and radius of `mark` if it is a circle or a curved track, or else None."""
    if mark.kind == "circle" or (mark.kind == "arc" and compute_mark_size(mark) > MAX_ANGLE_ARC_SIZE * unit):
        return mark.points[0], mark.radius
    is_track = mark.kind in ("ground", "curve") and len(mark.points) > MIN_ARC_POINT_COUNT
    return fit_track_circle(mark.points) if is_track else None


def is_angle_arc(mark: Mark, marks: Sequence[Mark], unit: float) -> bool:
    """Return whether `mark` is a short curve across a corner, rather than a rope on a wheel or a track."""
    if mark.kind != "arc" or compute_mark_size(mark) > MAX_ANGLE_ARC_SIZE * unit:
        return False
    _, start, middle, end = mark.points
    if any(
        (other.kind == "circle" or (other.kind == "ground" and other.points[0] == other.points[-1]))
        and all(compute_mark_distance(point, other) < TOUCH_DISTANCE * unit for point in (start, middle, end))
        for other in marks
    ):
        return False
    edges = [other for other in marks if other.kind not in ("text", "arc", "circle", "dot")]
    return any(
        compute_mark_distance(point, edge) < TOUCH_DISTANCE * unit for point in (start, end) for edge in edges
    )


def find_axis_arrows(marks: Sequence[Mark], names: Mapping[Mark, str], unit: float) -> Iterator[Mark]:
    """Yield the arrows that show coordinate axes: perpendicular pairs with one tail, named x, y or z."""
    for first, second in combinations(_find_named_arrows(marks, names, "xyz", unit), 2):
        if abs(first.points[0] - second.points[0]) < TOUCH_DISTANCE * unit:
            yield from (first, second)


def find_datum_lines(marks: Sequence[Mark], names: Mapping[Mark, str], unit: float) -> Iterator[Mark]:
    """Yield each short line that only marks the origin of an arrow named as a displacement, such as x_1."""
    arrows = _find_named_arrows(marks, names, DISPLACEMENT_LETTERS, unit)
    parts = [mark for mark in marks if mark.kind not in ("text", "arrow", "dashed_line", "dimension")]
    for line, arrow in product((mark for mark in parts if mark.kind == "line"), arrows):
        start, end = line.points
        if (
            abs(end - start) < MAX_DATUM_LENGTH * unit
            and compute_mark_distance(arrow.points[0], line) < TOUCH_DISTANCE * unit
            and compute_line_angle_deg(end - start, arrow.points[1] - arrow.points[0])
            > 90 - MAX_AXIS_SKEW_DEG
        ):
            # Only the end that is farther from the arrow may touch a part.
            near_end = min(line.points, key=lambda point: abs(point - arrow.points[0]))
            probes = np.array([near_end, (start + end) / 2])
            if all(compute_mark_distance(probes, part) > unit for part in parts if part is not line):
                yield line


def _find_named_arrows(
    marks: Sequence[Mark], names: Mapping[Mark, str], letters: str, unit: float
) -> list[Mark]:
    """Return the arrows of `marks` with one of `names` at their tip that starts with one of `letters`."""
    return [
        mark
        for mark in marks
        if mark.kind == "arrow"
        and any(
            name and name[0].lower() in letters and compute_label_distance(label, mark.points[1]) < 2 * unit
            for label, name in names.items()
        )
    ]
