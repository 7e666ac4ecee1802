"""Incremental segmentation of a stroke in progress."""

import math
from itertools import compress

from recognizer.errors import InputError
from recognizer.geometry import Point, Primitive
from recognizer.geometry.planar import to_point
from recognizer.segmentation.costs import load_cost_layers
from recognizer.segmentation.optimizer import SegmentationOptimizer
from recognizer.segmentation.resampling import ResampledStroke, Span
from recognizer.segmentation.retraces import RETRACE_CONTEXT_COUNT, is_retrace

# All three are arc lengths.
UPDATE_INTERVAL = 4.0
MIN_STABLE_LENGTH = 20.0  # a new segmentation is displayed once it has been optimal for this length
MAX_STALE_LENGTH = 60.0  # or once the displayed one has been suboptimal for this length


class LiveSegmenter:
    """An incremental segmenter: `add` each sample, and read `pieces` and `points` to render a frame.

    It uses the same algorithm as `segment`, with hysteresis on changes to the displayed segmentation.

    >>> live = LiveSegmenter()
    >>> for step in range(101):
    ...     live.add(2 * min(step, 50), 2 * max(step - 50, 0), t_ms=8 * step)
    >>> len(live.pieces), live.points
    (2, [(0.0, 0.0), (100.0, 0.0), (100.0, 100.0)])
    """

    def __init__(self) -> None:
        self._resampled_stroke = ResampledStroke()
        self._optimizer = SegmentationOptimizer(self._resampled_stroke, load_cost_layers())
        self._displayed_spans: list[Span] = []
        self._optimal_spans: list[Span] = []
        self._last_update_length = self._last_change_length = self._last_sync_length = -math.inf
        # One entry per displayed span, so that an update recomputes only the last few.
        self._primitives: list[Primitive] = []
        self._is_visible: list[bool] = []
        self._endpoints: list[Point] = []

    def add(self, x: float, y: float, t_ms: float | None = None) -> None:
        """Append the sample (`x`, `y`) at time `t_ms`. Raise `InputError` if a coordinate is not finite."""
        if not (math.isfinite(x) and math.isfinite(y)):
            raise InputError("a stroke's points must be finite numbers")
        self._resampled_stroke.add_sample(x, y, math.nan if t_ms is None else t_ms)

    @property
    def pieces(self) -> list[Primitive]:
        """The displayed lines and arcs, without retraces."""
        self._update_segmentation()
        return list(compress(self._primitives, self._is_visible))

    @property
    def points(self) -> list[Point]:
        """The segment points: the start of the first primitive, and the end of each primitive."""
        self._update_segmentation()
        return [
            to_point(self._resampled_stroke.points[span.first_index]) for span in self._displayed_spans[:1]
        ] + self._endpoints

    def finish(self) -> list[Primitive]:
        """End the stroke, and display and return the same primitives as `segment`."""
        self._set_displayed_spans(self._optimizer.compute_spans())
        self._last_update_length = math.inf
        return self.pieces

    def _update_segmentation(self) -> None:
        if (
            self._resampled_stroke.is_dot
            or (arc_length := self._resampled_stroke.arc_lengths[-1])
            < self._last_update_length + UPDATE_INTERVAL
        ):
            return
        optimal_spans = self._optimizer.compute_spans()
        if not _are_spans_equivalent(optimal_spans, self._optimal_spans):
            self._last_change_length = (self._last_update_length + arc_length) / 2
        self._optimal_spans, self._last_update_length = optimal_spans, arc_length
        switch_length = min(
            self._last_change_length + MIN_STABLE_LENGTH, self._last_sync_length + MAX_STALE_LENGTH
        )
        spans = self._displayed_spans
        if arc_length >= switch_length or _are_spans_equivalent(optimal_spans, spans):
            spans, self._last_sync_length = optimal_spans, arc_length
        first, _, is_arc = spans[-1]
        self._set_displayed_spans([*spans[:-1], Span(first, len(self._resampled_stroke.points) - 1, is_arc)])

    def _set_displayed_spans(self, spans: list[Span]) -> None:
        prefix_length = min(len(spans), len(self._displayed_spans))
        while prefix_length and spans[prefix_length - 1] is not self._displayed_spans[prefix_length - 1]:
            prefix_length -= 1
        cached_primitives = dict(
            zip(self._displayed_spans[prefix_length:-1], self._primitives[prefix_length:-1], strict=True)
        )
        self._displayed_spans = spans
        self._primitives[prefix_length:] = [
            cached_primitives.get(span) or self._resampled_stroke.fit_span(span)
            for span in spans[prefix_length:]
        ]
        self._endpoints[prefix_length:] = [
            to_point(self._resampled_stroke.points[span.last_index]) for span in spans[prefix_length:]
        ]
        prefix_length = max(0, prefix_length - RETRACE_CONTEXT_COUNT)
        self._is_visible[prefix_length:] = [
            not is_retrace(self._primitives, k) for k in range(prefix_length, len(spans))
        ]


def _are_spans_equivalent(first: list[Span], second: list[Span]) -> bool:
    """Return whether `first` and `second` have the same cuts and types, ignoring the last span's end."""
    return len(first) == len(second) and first[:-1] == second[:-1] and first[-1][::2] == second[-1][::2]
