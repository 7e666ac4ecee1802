"""Incremental decimation of pen samples, with timestamp repair and detection of candidate cuts."""

import math
from array import array
from typing import NamedTuple

import numpy as np

from recognizer.geometry import Floats, Primitive, Stroke
from recognizer.geometry.planar import ComplexPoints, compute_angle_rad
from recognizer.geometry.stroke import create_linspace
from recognizer.segmentation.fitting import FIT_POINT_COUNT, MIN_ARC_SWEEP_RAD, fit_line, fit_primitive

MIN_POINT_SPACING = 1.5  # discards the samples of a stationary or jittering pen
MAX_DOT_RADIUS = 6.0  # a stroke that stays this near its start has no primitives
DEFAULT_STEP_MS = 8.0
MAX_STEP_MS = 80.0  # a longer interval may be a device stall, so it is clamped
STEP_SMOOTHING = 0.9
# A candidate is added when ink deviates from a line by BASE_DEVIATION + DEVIATION_GAIN·√distance.
BASE_DEVIATION = 0.5
DEVIATION_GAIN = 0.15
INVERSE_SPEED_EXPONENT = 0.25  # weight of low speed against deviation in positioning a candidate
MAX_INTERVAL_POINT_COUNT = 100  # bounds the work per sample


class Span(NamedTuple):
    """The range of resampled points that one primitive covers."""

    first_index: int
    last_index: int
    is_arc: bool


class MonotonicClock:
    """A strictly increasing clock.

    A missing, repeated or decreasing timestamp advances it by the mean step.
    """

    def __init__(self) -> None:
        self._now_ms, self._last_timestamp_ms, self._mean_step_ms = 0.0, math.nan, DEFAULT_STEP_MS

    def advance_time(self, timestamp_ms: float) -> float:
        """Advance to the device time `timestamp_ms`, and return the repaired time in milliseconds."""
        step_ms, self._last_timestamp_ms = timestamp_ms - self._last_timestamp_ms, timestamp_ms
        if step_ms > 0:
            step_ms = min(step_ms, MAX_STEP_MS)
            self._mean_step_ms += (1 - STEP_SMOOTHING) * (step_ms - self._mean_step_ms)
        else:
            step_ms = self._mean_step_ms
        self._now_ms += step_ms
        return self._now_ms


class ResampledStroke:
    """A decimated stroke with its candidate cuts. It is append-only, and its points are complex numbers."""

    def __init__(self) -> None:
        self.points: list[complex] = []
        self.sample_indices: list[int] = []  # the raw sample index of each point
        self.arc_lengths = array("d")  # cumulative, at each point
        self.candidate_indices = [0]  # indices into `points`
        self._xy, self._times_ms, self._candidate_arc_lengths = array("d"), array("d"), array("d", [0])
        self._sample_count, self._start_distance = 0, 0.0
        self._clock, self._pen_position = MonotonicClock(), 0j
        self._reset_cone()

    @classmethod
    def from_stroke(cls, stroke: Stroke) -> ResampledStroke:
        """Return the resampled form of the finished `stroke`."""
        resampled_stroke = cls()
        times = [math.nan] * len(stroke) if stroke.t_ms is None else stroke.t_ms.tolist()
        for (x, y), t_ms in zip(stroke.xy.tolist(), times, strict=True):
            resampled_stroke.add_sample(x, y, t_ms)
        return resampled_stroke

    @property
    def is_dot(self) -> bool:
        """Whether every point is within `MAX_DOT_RADIUS` of the first."""
        return self._start_distance < MAX_DOT_RADIUS

    def add_sample(self, x: float, y: float, t_ms: float = math.nan) -> None:
        """Append the sample (`x`, `y`) at `t_ms`, unless it is within `MIN_POINT_SPACING` of the last."""
        now_ms = self._clock.advance_time(t_ms)
        self._sample_count += 1
        self._pen_position = point = complex(x, y)
        if self.points:
            step = abs(point - self.points[-1])
            if step < MIN_POINT_SPACING:
                return
        self.arc_lengths.append(self.arc_lengths[-1] + step if self.points else 0.0)
        self.points.append(point)
        if self.is_dot:
            self._start_distance = abs(point - self.points[0])
        self.sample_indices.append(self._sample_count - 1)
        self._xy.extend((x, y))
        self._times_ms.append(now_ms)
        self._update_candidates()

    def get_breakpoints(self) -> list[int]:
        """Return the point indices that may bound a primitive: the candidates, then the last point."""
        return [*self.candidate_indices, len(self.points) - 1]

    def get_breakpoint_arc_lengths(self) -> Floats:
        """Return the arc length at each breakpoint."""
        return np.frombuffer(self._candidate_arc_lengths + self.arc_lengths[-1:])

    def interpolate_points(self, distances: Floats) -> ComplexPoints:
        """Return the points at the arc lengths `distances`."""
        return np.interp(distances, np.frombuffer(self.arc_lengths), np.frombuffer(self._xy, complex))

    def interpolate_times(self, distances: Floats) -> Floats:
        """Return the times, in milliseconds, at the arc lengths `distances`."""
        return np.interp(distances, np.frombuffer(self.arc_lengths), np.frombuffer(self._times_ms))

    def fit_span(self, span: Span) -> Primitive:
        """Return the line or arc fitted to the points of `span`."""
        points = self.interpolate_points(
            create_linspace(
                self.arc_lengths[span.first_index], self.arc_lengths[span.last_index], FIT_POINT_COUNT
            )
        )
        if span.last_index == len(self.points) - 1:
            points[-1] = self._pen_position
        return fit_primitive(points, MIN_ARC_SWEEP_RAD) if span.is_arc else fit_line(points)

    def _update_candidates(self) -> None:
        point_index = len(self.points) - 1
        while self.candidate_indices[-1] < point_index < len(self.points):
            if self._try_narrow_cone(point_index):
                point_index += 1
            else:
                self.candidate_indices.append(self._find_corner_index(point_index))
                self._candidate_arc_lengths.append(self.arc_lengths[self.candidate_indices[-1]])
                self._reset_cone()
                point_index = self.candidate_indices[-1] + 1

    def _reset_cone(self) -> None:
        """Reset the cone of directions from the last candidate that pass near every later point."""
        self._cone_axis, self._min_angle_rad, self._max_angle_rad, self._max_distance = (
            0j,
            -math.inf,
            math.inf,
            0.0,
        )

    def _try_narrow_cone(self, point_index: int) -> bool:
        """Narrow the cone to the point at `point_index`; return whether the interval is still straight."""
        offset = self.points[point_index] - self.points[self.candidate_indices[-1]]
        distance = abs(offset)
        self._cone_axis = self._cone_axis or offset
        angle = compute_angle_rad(offset / self._cone_axis)
        tolerance = BASE_DEVIATION + DEVIATION_GAIN * math.sqrt(distance)
        if (
            not self._min_angle_rad <= angle <= self._max_angle_rad
            or distance < self._max_distance - tolerance
            or point_index - self.candidate_indices[-1] > MAX_INTERVAL_POINT_COUNT
        ):
            return False
        self._max_distance = max(self._max_distance, distance)
        self._min_angle_rad = max(self._min_angle_rad, angle - tolerance / distance)
        self._max_angle_rad = min(self._max_angle_rad, angle + tolerance / distance)
        return True

    def _find_corner_index(self, end_index: int) -> int:
        """Return the point between the last candidate and `end_index` with the highest corner score."""
        points, arc_lengths, times_ms, start_index = (
            self.points,
            self.arc_lengths,
            self._times_ms,
            self.candidate_indices[-1],
        )
        first, last = points[start_index], points[end_index]
        chord_length = abs(last - first)

        def compute_corner_score(point_index: int) -> float:
            excess_length = abs(points[point_index] - first) + abs(points[point_index] - last) - chord_length
            inverse_speed = (times_ms[point_index + 1] - times_ms[point_index - 1]) / (
                arc_lengths[point_index + 1] - arc_lengths[point_index - 1]
            )
            return round(excess_length, 9) * inverse_speed**INVERSE_SPEED_EXPONENT

        return max(range(end_index - 1, start_index, -1), key=compute_corner_score)
