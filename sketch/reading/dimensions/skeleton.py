"""A mechanism as the variables of a geometric problem, with the priors that keep each part as drawn."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognizer.geometry.planar import compute_segment_distance, normalize_vector, to_complex_list
from sketch.mechanism import rope_path
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.dimensions.solver import Expression, Priority, Problem, Values
from sketch.reading.dimensions.tracks import find_extreme_indices

LEVER = 100.0  # page units; converts an angle or a relative length to a residual
MAX_STRAIGHT_SURFACE_POINTS = 6  # a surface with more vertices is a curve, and is stretched as a whole
LIFT_GAIN = 4.0  # page units by which a hill rises for each unit of its variable
MIN_EDGE_LENGTH = 1.0
# How firmly each shape keeps its drawn lengths; all others have `DEFAULT_LENGTH_WEIGHT`.
_LENGTH_WEIGHTS = {PartShape.BOX: 4.0, PartShape.POLYGON: 2.0, PartShape.SUPPORT: 10.0, PartShape.ARROW: 5.0}
DEFAULT_LENGTH_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Edge:
    """A straight segment of `part`, and its ends as drawn."""

    part: Part
    start: Expression
    end: Expression
    drawn_start: complex
    drawn_end: complex
    is_curved: bool = False  # one of the many segments of a curve

    @property
    def drawn_vector(self) -> complex:
        """The vector from start to end, as drawn."""
        return self.drawn_end - self.drawn_start

    def compute_vector(self, values: Values) -> Values:
        """Return the vector from start to end for `values`."""
        return self.end(values) - self.start(values)

    def to_local(self, point: Values, values: Values) -> Values:
        """Return `point` as its distance along this edge, plus i times its offset to the right."""
        vector = self.compute_vector(values)
        return (point - self.start(values)) * np.abs(vector) / vector

    def compute_distance(self, point: complex) -> float:
        """Return the distance from `point` to this edge, as drawn."""
        return compute_segment_distance(point, (self.drawn_start, self.drawn_end))


class Skeleton:
    """The points, radii and edges of each part of `mechanism`, as expressions of a problem's variables."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, self.problem = mechanism, Problem()
        self.points: dict[int, list[Expression]] = {}
        self.radii: dict[
            int, list[tuple[float, Expression]]
        ] = {}  # of each disc: drawn and variable, rim first
        self.edges: dict[int, list[Edge]] = {}
        self.curve_scales: dict[int, tuple[Expression, Expression]] = {}  # along x and y, times `LEVER`
        self.joint_points: dict[int, Expression] = {}
        for part in sorted(mechanism.parts, key=lambda part: get_shape(part) is not PartShape.DISC):
            self._add_part(part)

    def list_edges(self) -> list[Edge]:
        """Return the edges of all parts."""
        return [edge for edges in self.edges.values() for edge in edges]

    def find_radius(self, disc: Part, drawn_radius: float) -> tuple[float, Expression]:
        """Return the rim or hub of `disc` that is nearest to `drawn_radius`, as drawn and as a variable."""
        return min(self.radii[disc.id], key=lambda entry: abs(entry[0] - drawn_radius))

    def follow_disc(self, disc: Part, drawn_point: complex) -> Expression:
        """Return the point that keeps the direction and relative radius of `drawn_point` on `disc`."""
        offset, centre = drawn_point - complex(*disc.points[0]), self.points[disc.id][0]
        drawn_radius, radius = self.find_radius(disc, abs(offset))
        return lambda values: centre(values) + offset * radius(values) / drawn_radius

    def _add_part(self, part: Part) -> None:
        shape, drawn = get_shape(part), to_complex_list(part.points)
        wraps = [joint for joint in self.mechanism.get_joints(part.id) if joint.kind == "wrap"]
        self.edges[part.id] = []
        if shape is PartShape.DISC:
            self.points[part.id] = [self.problem.add_variable(drawn[0])]
            self.radii[part.id] = [
                (radius, self._add_size(radius, 1.5)) for radius in (part.radius, *part.inner_radii)
            ]
        elif wraps:
            self._add_wrapped_connector(part, drawn)
        elif shape is PartShape.CURVED_ARROW:
            centre = self.problem.add_variable(drawn[0])
            self.points[part.id] = [_translate_point(centre, point - drawn[0]) for point in drawn]
        elif shape is PartShape.ARROW_ROW:
            ends = [self.problem.add_variable(point) for point in drawn[:2]]
            index = int(abs(drawn[2] - drawn[1]) < abs(drawn[2] - drawn[0]))
            self.points[part.id] = [*ends, _translate_point(ends[index], drawn[2] - drawn[index])]
        elif len(drawn) > MAX_STRAIGHT_SURFACE_POINTS and (shape is PartShape.SURFACE or len(drawn) > 12):
            self._add_curve(part, drawn)
        else:
            self._add_polyline(part, drawn)

    def _add_size(self, drawn_size: float, weight: float) -> Expression:
        size = self.problem.add_scalar(drawn_size)
        self.problem.require(
            Priority.PRIOR, lambda values: weight * LEVER * np.log(np.abs(size(values)) / drawn_size)
        )
        return size

    def _add_polyline(self, part: Part, drawn: list[complex]) -> None:
        shape = get_shape(part)
        variables = {point: self.problem.add_variable(point) for point in dict.fromkeys(drawn)}
        self.points[part.id] = [variables[point] for point in drawn]
        for start, end in pairwise([*drawn, drawn[0]] if shape.is_polygon else drawn):
            self._add_edge(Edge(part, variables[start], variables[end], start, end))
        if shape is PartShape.BOX and len(edges := self.edges[part.id]) == 4:
            first, second, third, _ = (edge.compute_vector for edge in edges)
            self.problem.require(Priority.JOINT, lambda values: first(values) + third(values))
            self.problem.require(
                Priority.JOINT, lambda values: LEVER * np.cos(np.angle(second(values) / first(values)))
            )

    def _add_edge(self, edge: Edge) -> None:
        if abs(edge.drawn_vector) < MIN_EDGE_LENGTH:
            return
        self.edges[edge.part.id].append(edge)
        length_weight = _LENGTH_WEIGHTS.get(get_shape(edge.part), DEFAULT_LENGTH_WEIGHT)

        def compute_distortion(values: Values) -> Values:
            distortion = np.log(edge.compute_vector(values) / edge.drawn_vector)
            return LEVER * (length_weight * distortion.real + 1j * distortion.imag)

        self.problem.require(Priority.PRIOR, compute_distortion)

    def _add_curve(self, part: Part, drawn: list[complex]) -> None:
        origin = self.problem.add_variable(drawn[0])
        x_scale, y_scale = self.curve_scales[part.id] = self._add_size(LEVER, 0.3), self._add_size(LEVER, 0.3)
        self.problem.require(Priority.PRIOR, lambda values: x_scale(values) - y_scale(values))

        # Each hill or valley after the first can also rise on its own, smoothly between its neighbours.
        lifts = []
        knots = [*find_extreme_indices(drawn), len(drawn) - 1]
        for index in range(1, len(knots) - 1):
            angles_rad = np.interp(range(len(drawn)), knots[index - 1 : index + 2], [0, np.pi / 2, np.pi])
            lifts.append((self._add_size(LEVER, 3.0), np.sin(angles_rad) ** 2))

        def stretch_offset(index: int, offset: complex) -> Expression:
            return lambda values: (
                origin(values)
                + (offset.real * x_scale(values) + 1j * offset.imag * y_scale(values)) / LEVER
                + sum(LIFT_GAIN * 1j * weights[index] * (lift(values) - LEVER) for lift, weights in lifts)
            )

        points = self.points[part.id] = [
            stretch_offset(index, point - drawn[0]) for index, point in enumerate(drawn)
        ]
        self.edges[part.id] = [
            Edge(part, *ends, *drawn_ends, is_curved=True)
            for ends, drawn_ends in zip(pairwise(points), pairwise(drawn), strict=True)
            if drawn_ends[0] != drawn_ends[1]
        ]

    def _add_wrapped_connector(self, part: Part, drawn: list[complex]) -> None:
        """Add a rope or belt, whose spans are tangent to its wheels."""
        wheels = [
            self.mechanism.parts_by_id[wheel_id] for wheel_id, _ in rope_path.find_wraps(part, self.mechanism)
        ]
        waypoints = rope_path.compute_waypoints(part, self.mechanism)
        has_ends = len(drawn) == len(wheels) + 2
        circles: list[tuple[Expression, Expression] | None] = [
            (
                self.points[wheel.id][0],
                _scale(self.find_radius(wheel, abs(radius))[1], math.copysign(1, radius)),
            )
            for wheel, (_, radius) in zip(wheels, waypoints[has_ends:], strict=False)
        ]
        points = [
            self.follow_disc(wheel, point) for wheel, point in zip(wheels, drawn[has_ends:], strict=False)
        ]
        if has_ends:
            for index in 0, -1:
                is_wound = any(
                    joint.kind == "pin"
                    and wheels[index].id in joint.parts
                    and abs(complex(*joint.at) - drawn[index]) < 2
                    for joint in self.mechanism.get_joints(part.id)
                )
                end = (
                    self.follow_disc(wheels[index], drawn[index])
                    if is_wound
                    else self.problem.add_variable(drawn[index])
                )
                points.insert(len(points) * -index, end)
                circles.insert(len(circles) * -index, None if is_wound else (end, lambda _: 0.0))
        else:
            circles.append(circles[0])
        self.points[part.id] = points
        for first, second in pairwise(circles):
            if first and second:
                start, end = _create_tangent(first, second)
                self._add_edge(
                    Edge(
                        part,
                        start,
                        end,
                        self.problem.evaluate_initial(start),
                        self.problem.evaluate_initial(end),
                    )
                )


def measure_angle(first: Expression, second: Expression, expected: complex) -> Expression:
    """Return the residual that is zero when the vector `second` is `first` rotated as 1 is to `expected`."""
    rotation = normalize_vector(expected).conjugate()
    return lambda values: LEVER * np.angle(second(values) / first(values) * rotation)


def _translate_point(point: Expression, offset: complex) -> Expression:
    return lambda values: point(values) + offset


def _scale(scalar: Expression, factor: float) -> Expression:
    return lambda values: factor * scalar(values)


def _create_tangent(
    first: tuple[Expression, Expression], second: tuple[Expression, Expression]
) -> tuple[Expression, Expression]:
    """Return the ends of the tangent between two circles with signed radii, as `compute_span` gives them."""

    def compute_normal(values: Values) -> Values:
        vector = second[0](values) - first[0](values)
        offset_sin = np.clip((second[1](values) - first[1](values)) / np.abs(vector), -0.999, 0.999)
        return -1j * vector / np.abs(vector) * (np.sqrt(1 - offset_sin**2) - 1j * offset_sin)

    return (
        lambda values: first[0](values) + compute_normal(values) * first[1](values),
        lambda values: second[0](values) + compute_normal(values) * second[1](values),
    )
