"""Segmentation of finished strokes into lines and arcs."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from recognizer.errors import InputError
from recognizer.geometry import Drawing, Primitive, Stroke
from recognizer.geometry.planar import to_complex_points
from recognizer.geometry.stroke import create_linspace
from recognizer.segmentation.costs import load_cost_layers
from recognizer.segmentation.fitting import FIT_POINT_COUNT, fit_primitive
from recognizer.segmentation.optimizer import SegmentationOptimizer
from recognizer.segmentation.resampling import ResampledStroke
from recognizer.segmentation.retraces import remove_retraces

# Between manual cuts, ink with a smaller sweep is a line. Hand-drawn lines sweep up to 40°.
MIN_MANUAL_ARC_SWEEP_RAD = math.radians(50)


class FittedInterval(NamedTuple):
    """A primitive, and the indices of the first and last stroke samples that it covers."""

    first_index: int
    last_index: int
    primitive: Primitive


_interval_cache: WeakKeyDictionary[Stroke, tuple[FittedInterval, ...]] = WeakKeyDictionary()


def compute_fitted_intervals(stroke: Stroke) -> tuple[FittedInterval, ...]:
    """Return the cached intervals of `stroke`. Samples before the first and after the last are hooks."""
    if stroke not in _interval_cache:
        resampled_stroke = ResampledStroke.from_stroke(stroke)
        _interval_cache[stroke] = tuple(
            FittedInterval(
                resampled_stroke.sample_indices[span.first_index],
                resampled_stroke.sample_indices[span.last_index],
                resampled_stroke.fit_span(span),
            )
            for span in SegmentationOptimizer(resampled_stroke, load_cost_layers()).compute_spans()
        )
    return _interval_cache[stroke]


def segment(stroke: Stroke) -> list[Primitive]:
    """Return the lines and arcs of `stroke`, in drawing order. A dot has none.

    >>> [round(line.length) for line in segment(Stroke([(0, 0), (0, 80), (120, 80)]))]
    [80, 120]
    """
    return remove_retraces([interval.primitive for interval in compute_fitted_intervals(stroke)])


def cuts(stroke: Stroke) -> tuple[int, ...]:
    """Return the sample indices of `stroke` at which one primitive ends and the next begins."""
    return tuple(interval.first_index for interval in compute_fitted_intervals(stroke)[1:])


def fit(stroke: Stroke, cuts: Sequence[int]) -> list[Primitive]:
    """Return a line or arc for each interval of `stroke` between the sample indices `cuts`.

    A hook is omitted unless a cut separates it.
    """
    if invalid_cuts := [cut for cut in cuts if not 0 <= cut < len(stroke)]:
        raise InputError(f"a stroke of {len(stroke)} points cannot be cut at point {invalid_cuts[0]}")
    intervals = compute_fitted_intervals(stroke)
    if not intervals:
        return []
    start = intervals[0].first_index if all(cut > intervals[0].first_index for cut in cuts) else 0
    end = intervals[-1].last_index if all(cut < intervals[-1].last_index for cut in cuts) else len(stroke) - 1
    cached_primitives = {
        (interval.first_index, interval.last_index): interval.primitive for interval in intervals
    }
    primitives = [
        cached_primitives.get((first, last))
        or fit_sample_range(stroke, first, last, MIN_MANUAL_ARC_SWEEP_RAD)
        for first, last in pairwise(sorted({start, *cuts, end}))
        if stroke.arc_lengths[last] > stroke.arc_lengths[first]
    ]
    return remove_retraces(primitives)


def fit_sample_range(stroke: Stroke, first_index: int, last_index: int, min_sweep_rad: float) -> Primitive:
    """Return the primitive fitted to `stroke` from sample `first_index` to sample `last_index`."""
    distances = create_linspace(
        stroke.arc_lengths[first_index], stroke.arc_lengths[last_index], FIT_POINT_COUNT
    )
    return fit_primitive(to_complex_points(stroke.interpolate_points(distances)), min_sweep_rad)


def segment_drawing(drawing: Drawing, cuts: Sequence[Sequence[int] | None] | None = None) -> list[Primitive]:
    """Return the lines and arcs of all strokes of `drawing`, in drawing order.

    `cuts` has each stroke's manual cuts, or None for automatic ones.
    """
    primitives = []
    for stroke, stroke_cuts in zip(drawing, cuts or [None] * len(drawing), strict=True):
        primitives += segment(stroke) if stroke_cuts is None else fit(stroke, stroke_cuts)
    return primitives
