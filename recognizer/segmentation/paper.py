"""The segmenter of Calhoun et al. 2002: it cuts at speed minima and where curvature changes sign."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recognizer.errors import InputError
from recognizer.geometry import Floats, Primitive, Stroke
from recognizer.geometry.planar import to_complex_points
from recognizer.segmentation.fitting import FIT_EPSILON, MIN_ARC_SWEEP_RAD
from recognizer.segmentation.resampling import MAX_DOT_RADIUS, MonotonicClock
from recognizer.segmentation.strokes import fit_sample_range

SPEED_THRESHOLD = 0.25  # of the stroke's average speed
CURVATURE_WINDOW = 15  # points
HYSTERESIS_RATIO = 1.4  # a speed dip ends at this multiple of the threshold, so jitter cannot split it
SPEED_WINDOW_MS = 20.0  # at high sample rates, speed between adjacent samples is mostly quantization noise
# Curvature is zero if the window's mean offset from its chord is below offset + ratio · chord length.
ZERO_CURVATURE_OFFSET = 0.25
ZERO_CURVATURE_CHORD_RATIO = 0.02


@dataclass(frozen=True)
class PaperSegmentation:
    """The result of `segment_as_paper`.

    `sample_indices` are the samples that remain after stationary ones are dropped. The other arrays are
    parallel to it.
    """

    sample_indices: NDArray[np.intp]
    t_ms: Floats  # since pen-down
    speeds: Floats  # units per millisecond
    threshold_speed: float
    curvature_signs: NDArray[np.intp]  # 1 if convex to the left of travel, -1 to the right, 0 if straight
    speed_cut_indices: tuple[int, ...]  # indices into the stroke's samples
    curvature_cut_indices: tuple[int, ...]
    primitives: tuple[Primitive, ...]


def segment_as_paper(
    stroke: Stroke, threshold: float = SPEED_THRESHOLD, window: int = CURVATURE_WINDOW
) -> PaperSegmentation:
    """Return the segmentation of `stroke` by the paper's method.

    `threshold` is a fraction of the average speed. `window` is the number of points that determine a
    curvature sign.
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"the speed threshold must be between 0 and 1, not {threshold}")
    if window < 3:
        raise InputError(f"the curvature window needs 3 points or more, not {window}")
    sample_indices = _drop_stationary_samples(stroke)
    t_ms = _repair_timestamps(stroke)
    speeds = _compute_speeds(stroke, t_ms)[sample_indices]
    threshold_speed = threshold * stroke.length / (t_ms[-1] + FIT_EPSILON)
    moving_indices = sample_indices[np.diff(stroke.arc_lengths[sample_indices], prepend=-1) > 0]
    signs = compute_curvature_signs(stroke.xy[moving_indices], window)
    speed_cuts = sample_indices[_find_speed_minima(speeds, threshold_speed)]
    curvature_cuts = moving_indices[
        _find_sign_changes(signs, np.searchsorted(moving_indices, speed_cuts, "right") - 1, window)
    ]
    breakpoints = np.unique([0, *speed_cuts, *curvature_cuts, len(stroke) - 1])
    primitives = [
        fit_sample_range(stroke, first, last, MIN_ARC_SWEEP_RAD)
        for first, last in pairwise(breakpoints.tolist())
        if stroke.arc_lengths[last] - stroke.arc_lengths[first] >= MAX_DOT_RADIUS
    ]
    return PaperSegmentation(
        sample_indices,
        t_ms[sample_indices],
        speeds,
        float(threshold_speed),
        signs[np.searchsorted(moving_indices, sample_indices, "right") - 1],
        tuple(speed_cuts.tolist()),
        tuple(curvature_cuts.tolist()),
        tuple(primitives),
    )


def compute_curvature_signs(xy: Floats, window: int) -> NDArray[np.intp]:
    """Return the curvature sign at each point of `xy`, from the summed chord distances of `window` points.

    Points near an endpoint take the sign of the nearest complete window.
    """
    points, window_size = to_complex_points(xy), min(window, len(xy))
    window_starts, window_ends = points[: len(points) - window_size + 1], points[window_size - 1 :]
    prefix_sums = np.cumsum(np.append(0, points))
    chords = window_ends - window_starts
    # y is down, so the left of travel is where the cross product is negative.
    offsets = -(
        (prefix_sums[window_size:] - prefix_sums[:-window_size] - window_size * window_starts) * chords.conj()
    ).imag / (np.abs(chords) + FIT_EPSILON)
    is_straight = np.abs(offsets) < window_size * (
        ZERO_CURVATURE_OFFSET + ZERO_CURVATURE_CHORD_RATIO * np.abs(chords)
    )
    signs = np.where(is_straight, 0, np.sign(offsets)).astype(np.intp)
    return np.pad(signs, (window_size // 2, (window_size - 1) // 2), mode="edge")


def _drop_stationary_samples(stroke: Stroke) -> NDArray[np.intp]:
    """Return the sample indices of `stroke`, keeping only the first of each run with zero velocity."""
    is_stationary = np.diff(stroke.arc_lengths, prepend=-1) == 0
    return np.flatnonzero(~(is_stationary & np.roll(is_stationary, 1)))


def _repair_timestamps(stroke: Stroke) -> Floats:
    clock = MonotonicClock()
    timestamps = [math.nan] * len(stroke) if stroke.t_ms is None else stroke.t_ms.tolist()
    times = np.array([clock.advance_time(timestamp) for timestamp in timestamps])
    return times - times[0]


def _compute_speeds(stroke: Stroke, t_ms: Floats) -> Floats:
    """Return the speed since the previous sample, or over `SPEED_WINDOW_MS` if that is longer."""
    half_step = np.diff(t_ms, prepend=0) / 2
    half_window = np.maximum(half_step, SPEED_WINDOW_MS / 2)
    start_ms, end_ms = (np.clip(t_ms - half_step + sign * half_window, 0, t_ms[-1]) for sign in (-1, 1))
    return (np.interp(end_ms, t_ms, stroke.arc_lengths) - np.interp(start_ms, t_ms, stroke.arc_lengths)) / (
        end_ms - start_ms + FIT_EPSILON
    )


def _find_equal_runs(values: NDArray) -> list[tuple[int, int]]:
    """Return the start and stop index of each run of equal `values`."""
    return list(pairwise([0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]))


def _find_speed_minima(speeds: Floats, threshold_speed: float) -> list[int]:
    """Return the index of the minimum of each dip below `threshold_speed`, except dips at the endpoints."""
    dips = _find_equal_runs(speeds < HYSTERESIS_RATIO * threshold_speed)[1:-1]
    minimum_indices = (start + int(speeds[start:stop].argmin()) for start, stop in dips)
    return [index for index in minimum_indices if speeds[index] < threshold_speed]


def _find_sign_changes(signs: NDArray[np.intp], corner_indices: NDArray[np.intp], window: int) -> list[int]:
    """Return the indices where one stable curvature sign changes to another.

    A run shorter than half of `window` is noise. A window that contains one of `corner_indices` is ignored,
    because that corner causes its curvature.
    """
    change_indices = []
    for first, last in pairwise([0, *corner_indices.tolist(), len(signs) - 1]):
        start = first + window // 2
        interior_signs = signs[start : max(start, last - window // 2)]
        stable_runs = [run for run in _find_equal_runs(interior_signs) if 2 * (run[1] - run[0]) >= window]
        change_indices += [
            start + (previous_run[1] + next_run[0]) // 2
            for previous_run, next_run in pairwise(stable_runs)
            if interior_signs[previous_run[0]] != interior_signs[next_run[0]]
        ]
    return change_indices
