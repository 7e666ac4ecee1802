"""The semantic network of one drawing: its primitives, their properties and their relations."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from recognizer.geometry import Arc, Floats, Line, Primitive
from recognizer.geometry.intersections import (
    Intersection,
    are_parallel,
    compute_signed_angle_rad,
    find_closest_points,
    find_intersections,
    find_nearest_fraction,
)
from recognizer.geometry.primitives import count_primitives
from recognizer.geometry.vectors import Float32s
from recognizer.network.attributes import AttributeKind

type States = tuple[int, ...]  # per primitive of a definition, the network state assigned to it

END_ZONE_RATIO = 0.25  # of a primitive's length: an intersection this far beyond an endpoint is clamped to it
TANGENCY_TOLERANCE_RATIO = 0.25  # of the shorter primitive or an arc's radius: closer primitives intersect
MIN_CLOSED_SWEEP_RAD = math.radians(315)  # a circle's start point is arbitrary, so locations are ignored


class SemanticNetwork:
    """The attribute values of a drawing's primitives, in both directions.

    Primitive k is state 2·k forwards and state 2·k + 1 reversed. The last state denotes a missing primitive.
    """

    def __init__(self, primitives: Sequence[Primitive]) -> None:
        self.primitives = tuple(primitives)
        self.primitive_counts = count_primitives(primitives)
        self.missing_state = 2 * len(self.primitives)

    @cached_property
    def values(self) -> Floats:
        """The values by kind, state and state; NaN where undefined. Properties are on the diagonal."""
        primitive_count = len(self.primitives)
        forward_values = np.full((len(AttributeKind), primitive_count, primitive_count), np.nan)
        total_length = sum(primitive.length for primitive in self.primitives)
        for k, primitive in enumerate(self.primitives):
            for kind, value in _compute_properties(primitive, total_length).items():
                forward_values[kind, k, k] = value
        for j, k in combinations(range(primitive_count), 2):
            for kind, value_pair in _compute_relations(self.primitives[j], self.primitives[k]).items():
                forward_values[kind, j, k], forward_values[kind, k, j] = value_pair
        values = np.full((len(AttributeKind), self.missing_state + 1, self.missing_state + 1), np.nan)
        state_values = values[:, :-1, :-1]
        state_values[:] = forward_values.repeat(2, axis=1).repeat(2, axis=2)
        location_kinds = [AttributeKind.LOCATION, AttributeKind.SECOND_LOCATION]
        state_values[location_kinds, 1::2] = 100 - state_values[location_kinds[::-1], ::2]
        state_values[AttributeKind.ANGLE, 1::2, ::2] = state_values[AttributeKind.ANGLE, ::2, 1::2] = (
            180 - forward_values[AttributeKind.ANGLE]
        )
        return values

    @cached_property
    def values_and_transpose(self) -> Float32s:
        """`values`, stacked with a copy whose two state axes are swapped."""
        return np.array([self.values, self.values.swapaxes(1, 2)], np.float32)


def find_tolerant_intersections(first: Primitive, second: Primitive) -> list[Intersection]:
    """Return the intersections of `first` and `second`, including near misses at ends and near tangencies."""
    intersections = find_intersections(first, second, END_ZONE_RATIO)
    radius = min(
        (primitive.radius for primitive in (first, second) if isinstance(primitive, Arc)), default=None
    )
    if radius is None:
        return intersections
    size = min(radius, first.length, second.length)
    intersections = [
        intersection
        for intersection in intersections
        if math.dist(
            first.interpolate_point(intersection.first_fraction),
            second.interpolate_point(intersection.second_fraction),
        )
        < radius
    ]
    if len(intersections) == 2 and math.dist(intersections[0].point, intersections[1].point) > radius:
        return intersections
    if intersections:
        return intersections[:1]
    first_point, second_point = find_closest_points(first, second)
    if math.dist(first_point, second_point) > TANGENCY_TOLERANCE_RATIO * size:
        return []
    return [
        Intersection(
            first_point,
            find_nearest_fraction(first, first_point),
            find_nearest_fraction(second, second_point),
        )
    ]


def is_closed(primitive: Primitive) -> bool:
    """Return whether `primitive` is an arc that sweeps nearly a full circle."""
    return isinstance(primitive, Arc) and abs(primitive.sweep_rad) >= MIN_CLOSED_SWEEP_RAD


def _compute_properties(primitive: Primitive, total_length: float) -> dict[AttributeKind, float]:
    lengths = {
        AttributeKind.LENGTH: primitive.length,
        AttributeKind.RELATIVE_LENGTH: 100 * primitive.length / (total_length or 1),
    }
    if isinstance(primitive, Arc):
        return lengths | {AttributeKind.TYPE: 1, AttributeKind.RADIUS: primitive.radius}
    return lengths | {AttributeKind.TYPE: 0, AttributeKind.SLOPE: -math.degrees(primitive.angle_rad) % 180}


def _compute_relations(first: Primitive, second: Primitive) -> dict[AttributeKind, tuple[float, float]]:
    """Return each relation's value relative to `first` and relative to `second`."""
    intersections = find_tolerant_intersections(first, second)
    symmetric_values: dict[AttributeKind, float] = {
        AttributeKind.INTERSECTION: len(intersections) > 0,
        AttributeKind.DOUBLE_INTERSECTION: len(intersections) == 2,
        AttributeKind.APART: not intersections,
        AttributeKind.PARALLEL: False,
    }
    if isinstance(first, Line) and isinstance(second, Line):
        symmetric_values[AttributeKind.ANGLE] = abs(math.degrees(compute_signed_angle_rad(first, second)))
        symmetric_values[AttributeKind.PARALLEL] = not intersections and are_parallel(first, second)
    relations = {kind: (value, value) for kind, value in symmetric_values.items()}
    if intersections:
        first_locations = [
            math.nan if is_closed(first) else 100 * intersection.first_fraction
            for intersection in intersections
        ]
        second_locations = [
            math.nan if is_closed(second) else 100 * intersection.second_fraction
            for intersection in intersections
        ]
        relations[AttributeKind.LOCATION] = min(first_locations), min(second_locations)
        relations[AttributeKind.SECOND_LOCATION] = max(first_locations), max(second_locations)
    return relations
