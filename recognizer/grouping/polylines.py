"""A resampled polyline from one stroke or a chain of strokes, and its basic measurements."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Stroke
from recognizer.geometry.bounding_boxes import compute_box_size
from recognizer.geometry.planar import (
    EPSILON,
    ComplexPoints,
    compute_polyline_length,
    normalize_vector,
    sort_endpoints_by_distance,
    to_complex_points,
)
from recognizer.signals import compute_range

StrokeIds = frozenset[int]  # stroke indices in the drawing

SAMPLES_PER_SIZE = 40  # sample count over a length equal to the polyline's size
MAX_SAMPLE_SPACING = 4.0  # so that a long thin zigzag keeps its peaks
MAX_POINT_COUNT = 700
HOOK_FRACTION = 0.07  # of each end, where pen-down and pen-up add hooks
MAX_STRAIGHT_WIDTH_RATIO = 0.11
MIN_RETRACE_LENGTH_RATIO, MAX_RETRACE_WIDTH = 1.7, 12.0  # a wider retraced line is a bar
# The same strokes are indexed again for each trial split and after each new stroke, so results per polyline
# are kept in LRU caches of this size.
CACHE_SIZE = 1024
BOUNDING_RADIUS_RATIO = 0.7  # of the size: nearly all points are within this of the midpoint


class Polyline:
    """Uniformly spaced points along one or more strokes. A tap is a polyline of nearly zero size."""

    def __init__(self, points: ComplexPoints, stroke_ids: StrokeIds, bridged_length: float = 0) -> None:
        self.points, self.stroke_ids = points, stroke_ids
        self.bridged_length = bridged_length  # total distance between its joined strokes
        self.start, self.end = complex(points[0]), complex(points[-1])
        # The two points farthest apart, in drawing order. Unlike `start` and `end`, they ignore hooks.
        first = int(np.abs(points - points.sum() / len(points)).argmax())
        first, last = sorted((first, int(np.abs(points - points[first]).argmax())))
        self.endpoints = complex(points[first]), complex(points[last])
        self.size = abs(self.endpoints[1] - self.endpoints[0]) + EPSILON
        self.midpoint = (self.endpoints[0] + self.endpoints[1]) / 2
        self.axis = normalize_vector(self.endpoints[1] - self.endpoints[0])

    @staticmethod
    @lru_cache(CACHE_SIZE)
    def from_stroke(stroke: Stroke, stroke_id: int) -> Polyline:
        """Return the cached polyline of `stroke`, whose index in its drawing is `stroke_id`."""
        spacing = min(compute_box_size(stroke.bounding_box) / SAMPLES_PER_SIZE, MAX_SAMPLE_SPACING) + EPSILON
        point_count = min(max(round(stroke.length / spacing), SAMPLES_PER_SIZE), MAX_POINT_COUNT)
        return Polyline(to_complex_points(stroke.sample_points(point_count)), frozenset([stroke_id]))

    @cached_property
    def length(self) -> float:
        """The arc length, which is always positive."""
        return compute_polyline_length(self.points) + EPSILON

    @cached_property
    def width_ratio(self) -> float:
        """The width perpendicular to `axis`, excluding hooks, as a fraction of `size`."""
        hook_count = int(len(self.points) * HOOK_FRACTION)
        return (
            compute_range((self.points[hook_count : len(self.points) - hook_count] / self.axis).imag)
            / self.size
        )

    @cached_property
    def is_straight(self) -> bool:
        """Whether the polyline is a line, rather than a curve or the outline of a thin bar."""
        is_thin_outline = (
            self.length > MIN_RETRACE_LENGTH_RATIO * self.size
            and self.width_ratio * self.size > MAX_RETRACE_WIDTH
        )
        return self.width_ratio < MAX_STRAIGHT_WIDTH_RATIO and not is_thin_outline

    def sort_endpoints(self, point: complex) -> tuple[complex, complex]:
        """Return `endpoints` with the one nearer to `point` first."""
        return sort_endpoints_by_distance(self.endpoints, point)

    def compute_distance(self, point: complex) -> float:
        """Return the distance from `point` to the nearest vertex."""
        return float(np.abs(self.points - point).min())

    def compute_distances(self, points: ComplexPoints) -> NDArray[np.float64]:
        """Return the distance from each of `points` to the nearest vertex."""
        return np.abs(points[:, None] - self.points).min(axis=1)


def find_junction_indices(first: ComplexPoints, second: ComplexPoints, fraction: float) -> tuple[int, int]:
    """Return the indices of the closest pair of points near the end of `first` and the start of `second`.

    `fraction` is the fraction of each polyline's points that is searched.
    """
    tail_count, head_count = max(1, int(len(first) * fraction)), max(1, int(len(second) * fraction))
    tail_offset, head_index = divmod(
        int(np.abs(first[: -tail_count - 1 : -1, None] - second[:head_count]).argmin()), head_count
    )
    return len(first) - 1 - tail_offset, head_index


def compute_ramp_score(value: float, limits: tuple[float, float]) -> float:
    """Return 1 for a `value` at `limits[0]` and 0 at `limits[1]`, interpolated linearly and clamped.

    The limits may be in either order.
    """
    full_score_value, zero_score_value = limits
    return min(1.0, max(0.0, float(value - zero_score_value) / (full_score_value - zero_score_value)))


def collect_stroke_ids(polylines: Sequence[Polyline]) -> StrokeIds:
    """Return the union of the stroke ids of `polylines`."""
    return frozenset().union(*(polyline.stroke_ids for polyline in polylines))
