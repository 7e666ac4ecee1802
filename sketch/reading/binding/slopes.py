"""Detection of slope triangles, whose numbered sides give a line's angle. Tolerances are in text heights."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_segment_distance,
)
from sketch.reading.binding.annotations import MAX_AXIS_SKEW_DEG, TOUCH_DISTANCE
from sketch.reading.binding.statements import Statement
from sketch.reading.mark_geometry import (
    compute_mark_size,
)
from sketch.reading.marks import Mark

MAX_SLOPE_LEG_LENGTH = 7.0
MAX_SLOPE_LABEL_DISTANCE = 2.0


@dataclass(frozen=True)
class SlopeTriangle:
    """A small right triangle whose numbered sides give the slope of the line that it stands on."""

    marks: tuple[Mark, ...]
    points: tuple[complex, complex, complex]  # end of the horizontal leg, corner, end of the vertical leg
    angle_rad: float  # from horizontal
    labels: Mapping[Mark, Statement]


def find_slope_triangles(
    marks: Sequence[Mark], statements: Mapping[Mark, Sequence[Statement]], unit: float
) -> Iterator[SlopeTriangle]:
    """Yield each pair of short horizontal and vertical legs that has bare numbers beside two of its sides."""
    numbers = {
        label: statement
        for label, alternatives in statements.items()
        for statement in reversed(alternatives)
        if (reading := statement.reading).number and not (reading.unit or reading.name or reading.reference)
    }
    if len(numbers) < 2:
        return
    for owners, (a, corner, b) in _find_right_corners(marks, unit):
        sides = (a, corner), (corner, b), (a, b)
        labels: dict[int, Mark] = {}
        distances = [
            (abs(label.points[0] - (start + end) / 2), side_index, label)
            for side_index, (start, end) in enumerate(sides)
            for label in numbers
            if compute_segment_distance(label.points[0], (start, end)) < MAX_SLOPE_LABEL_DISTANCE * unit
        ]
        for _, side_index, label in sorted(distances, key=lambda entry: entry[0]):
            if side_index not in labels and label not in labels.values():
                labels[side_index] = label
        run, rise, hypotenuse = (
            numbers[labels[index]].reading.number if index in labels else None for index in range(3)
        )
        if run and rise:
            angle_rad = math.atan2(rise, run)
        elif hypotenuse and (leg := run or rise) and leg < hypotenuse:
            angle_rad = (math.acos if run else math.asin)(leg / hypotenuse)
        else:
            continue
        yield SlopeTriangle(
            owners, (a, corner, b), angle_rad, {label: numbers[label] for label in labels.values()}
        )


def _find_right_corners(
    marks: Sequence[Mark], unit: float
) -> Iterator[tuple[tuple[Mark, ...], tuple[complex, complex, complex]]]:
    """Yield the marks and points of each small corner between a horizontal and a vertical leg."""
    small_marks = [
        mark for mark in marks if mark.points and compute_mark_size(mark) < MAX_SLOPE_LEG_LENGTH * unit
    ]
    legs = [(mark, mark.points) for mark in small_marks if mark.kind == "line"]
    for mark in small_marks:
        if mark.kind == "polygon" and len(mark.points) == 3:
            legs += [(mark, pair) for pair in combinations(mark.points, 2)]
    horizontal, vertical = (
        [leg for leg in legs if compute_line_angle_deg(leg[1][1] - leg[1][0], axis) < MAX_AXIS_SKEW_DEG]
        for axis in (1 + 0j, cmath.rect(1, math.pi / 2))
    )
    for (first, first_points), (second, second_points) in product(horizontal, vertical):
        for (a, corner), (other_corner, b) in product(
            (first_points, first_points[::-1]), (second_points, second_points[::-1])
        ):
            if abs(corner - other_corner) < TOUCH_DISTANCE * unit:
                yield tuple(dict.fromkeys((first, second))), (a, corner, b)
