"""Written angles as measurements of a skeleton: between the lines that an arc or a slope triangle meets."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_segment_distance,
    intersect_lines,
    normalize_vector,
    to_line_frame,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape
from sketch.reading.dimensions.conventions import find_guide_direction
from sketch.reading.dimensions.measurement import Measurement, subtract_points
from sketch.reading.dimensions.skeleton import LEVER, Skeleton
from sketch.reading.dimensions.solver import Expression, Values, create_constant, create_normal
from sketch.reading.dimensions.track_measurements import list_track_radii
from sketch.reading.figure import Given
from sketch.reading.marks import Mark

MAX_ARM_DISTANCE = 26.0  # page units from an arc's end to its line
MAX_CORNER_DISTANCE = 260.0  # from a label without an arc to its vertex
IMPLIED_AXIS_COST = 2.5  # of taking an arc's end to be on a horizontal or vertical line that is not drawn
ANGLE_ERROR_COST = 1 / 15  # per degree between the drawn and the written angle


@dataclass(frozen=True)
class _Line:
    """A line that can be an arm of an angle."""

    start: complex
    end: complex
    direction: Expression
    point: Expression | None = None  # None: a construction line, which goes through the vertex
    part_id: int | None = None
    half_width: float = 0.0
    penalty: float = 0.0


def measure_written_angle(
    skeleton: Skeleton, given: Given, dashed_lines: Sequence[Mark], part_ids: Mapping[Mark, Sequence[int]]
) -> Measurement | None:
    """Return the measurement of the angle `given`, in radians, or None if it lies between no two lines."""
    arrows = {ids[0]: mark for mark, ids in part_ids.items() if ids and mark.kind == "arrow"}
    lines, mark = list(_list_lines(skeleton, dashed_lines, arrows)), given.mark
    if mark is None or given.value is None:
        return None
    if mark.kind == "slope":
        return _measure_slope(mark, lines)
    if mark.kind in ("arc", "curved_arrow"):
        ends = mark.points[1], mark.points[3]
        options = [
            (first_cost + second_cost, first, second, ends)
            for (first_cost, first), (second_cost, second) in product(
                *(_list_arms(end, lines) for end in ends)
            )
        ]
    else:
        options = list(_list_corners((given.site or given.label).points[0], lines))
    best: tuple[float, Measurement] | None = None
    for cost, first, second, ends in options:
        if compute_line_angle_deg(first.end - first.start, second.end - second.start) < 1.5:
            continue
        if first.part_id is None and second.part_id is None:
            continue
        vertex = intersect_lines((first.start, first.end), (second.start, second.end))
        radii = [abs(end - vertex) for end in ends]
        if not min(radii):
            continue
        drawn_rad = abs(cmath.phase((ends[1] - vertex) / (ends[0] - vertex)))
        cost += 4 * abs(math.log(radii[0] / radii[1])) + ANGLE_ERROR_COST * abs(
            math.degrees(drawn_rad - given.value)
        )
        cost += sum(
            min(2.0, compute_segment_distance(vertex, (line.start, line.end)) / LEVER)
            for line in (first, second)
            if line.point
        )
        if best is None or cost < best[0]:
            best = cost, _create_measurement(first, second, vertex, ends)
    return best[1] if best else None


def _list_lines(
    skeleton: Skeleton, dashed_lines: Sequence[Mark], arrows: Mapping[int, Mark]
) -> Iterator[_Line]:
    """Yield the edges and `dashed_lines`, with each arrow where its mark in `arrows` was before snapping."""
    for edge in skeleton.list_edges():
        part, vector = edge.part, edge.drawn_vector
        if get_shape(part) is PartShape.SUPPORT:  # its base gives a roller's direction
            half_base = 1j * normalize_vector(vector) * 2 * LEVER
            yield _Line(
                edge.drawn_end - half_base,
                edge.drawn_end + half_base,
                create_normal(edge.compute_vector),
                edge.end,
                part.id,
                MAX_ARM_DISTANCE,
                1.0,
            )
        elif not edge.is_curved or abs(vector) > LEVER:
            half_width = part.radius if get_shape(part) is PartShape.BAR else 0.0
            penalty = 0.5 * get_shape(part).is_polygon
            shift = 0j
            if part.id in arrows and get_shape(part) is PartShape.ARROW:
                shift = (sum(arrows[part.id].points) - edge.drawn_start - edge.drawn_end) / 2
            yield _Line(
                edge.drawn_start + shift,
                edge.drawn_end + shift,
                edge.compute_vector,
                edge.start,
                part.id,
                half_width,
                penalty,
            )
    for centre, body, body_id in list_track_radii(skeleton):
        start, end = (skeleton.problem.evaluate_initial(point) for point in (centre, body))
        yield _Line(start, end, subtract_points(centre, body), centre, body_id, LEVER / 5)
    for line in dashed_lines:
        if direction := find_guide_direction(skeleton, *line.points):
            yield _Line(line.points[0], line.points[1], direction)


def _list_arms(point: complex, lines: Sequence[_Line]) -> Iterator[tuple[float, _Line]]:
    """Yield the lines that can be the arm through `point`, with a cost for each."""
    for line in lines:
        offset = max(0.0, abs(to_line_frame(point, line.start, line.end).imag) - line.half_width)
        distance = compute_segment_distance(point, (line.start, line.end)) - line.half_width
        if offset < MAX_ARM_DISTANCE and distance < 2 * LEVER:
            yield line.penalty + offset / 10 + min(1.5, max(0.0, distance - offset) / 20), line
    for axis in 1 + 0j, 1j:
        yield IMPLIED_AXIS_COST, _Line(point, point + axis, create_constant(axis))


def _list_corners(
    label: complex, lines: Sequence[_Line]
) -> Iterator[tuple[float, _Line, _Line, tuple[complex, complex]]]:
    """Yield each corner that holds the point `label`, with a cost and a point on each arm."""
    for first, second in combinations(lines, 2):
        vectors = first.end - first.start, second.end - second.start
        if compute_line_angle_deg(*vectors) < 1.5:
            continue
        vertex = intersect_lines((first.start, first.end), (second.start, second.end))
        if (radius := abs(label - vertex)) < MAX_CORNER_DISTANCE:
            matrix = [[vector.real for vector in vectors], [vector.imag for vector in vectors]]
            weights = np.linalg.solve(matrix, [(label - vertex).real, (label - vertex).imag])
            start, end = (
                vertex + 0.6 * radius * normalize_vector(w * v) for w, v in zip(weights, vectors, strict=True)
            )
            gaps = (
                compute_segment_distance(p, (line.start, line.end))
                for p, line in ((start, first), (end, second))
            )
            if max(gaps) < MAX_ARM_DISTANCE:
                yield radius / 50, first, second, (start, end)


def _create_measurement(first: _Line, second: _Line, vertex: complex, ends: Sequence[complex]) -> Measurement:
    radius = float(sum(abs(end - vertex) for end in ends) / 2)
    signs = [
        math.copysign(1, ((end - vertex) / (line.end - line.start)).real)
        for line, end in zip((first, second), ends, strict=True)
    ]
    sense = math.copysign(1, ((ends[1] - vertex) / (ends[0] - vertex)).imag)

    def compute_arm(values: Values, index: int) -> Values:
        return signs[index] * np.sign((first, second)[index].direction(values))

    def compute_vertex(values: Values) -> Values:
        if first.point and second.point:
            offset = (second.point(values) - first.point(values)) / compute_arm(values, 1)
            return (
                first.point(values)
                + compute_arm(values, 0)
                * offset.imag
                / (compute_arm(values, 0) / compute_arm(values, 1)).imag
            )
        line = first if first.point else second
        return (line.point or line.direction)(values) + (vertex - line.start) / (
            line.end - line.start
        ) * line.direction(values)

    return Measurement(
        # Measured from a right angle, so that the branch cut is far from every usual value.
        lambda values: (
            math.pi / 2 + sense * np.angle(compute_arm(values, 1) / compute_arm(values, 0) * -1j * sense)
        ),
        tuple(dict.fromkeys(line.part_id for line in (first, second) if line.part_id is not None)),
        (
            compute_vertex,
            lambda values: compute_vertex(values) + radius * compute_arm(values, 0),
            lambda values: compute_vertex(values) + radius * compute_arm(values, 1),
        ),
    )


def _measure_slope(triangle: Mark, lines: Sequence[_Line]) -> Measurement | None:
    """Return the angle from horizontal of the line that the hypotenuse of `triangle` lies along."""
    start, _, end = triangle.points
    distances = {
        line: compute_segment_distance((start + end) / 2, (line.start, line.end))
        for line in lines
        if line.point and compute_line_angle_deg(end - start, line.end - line.start) < 20
    }
    line = min(distances, key=distances.__getitem__, default=None)
    if line is None or line.point is None or line.part_id is None or distances[line] > LEVER:
        return None
    origin, vector = line.point, line.end - line.start
    x_sign, y_sign = math.copysign(1, vector.real), math.copysign(1, vector.imag)

    def follow_line(values: Values, point: complex) -> Values:
        return origin(values) + (point - line.start) / vector * line.direction(values)

    return Measurement(
        lambda values: np.arctan2(y_sign * line.direction(values).imag, x_sign * line.direction(values).real),
        (line.part_id,),
        (
            lambda values: follow_line(values, start),
            lambda values: follow_line(values, end).real + 1j * follow_line(values, start).imag,
            lambda values: follow_line(values, end),
        ),
    )
