"""The network's input: a label's strokes as a sequence of points, whatever their timing and order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Polyline = NDArray[np.complex128]  # x + iy, with y down

POINT_SPACING = 0.13  # in units of `InkFeatures.scale`
MIN_STROKE_POINT_COUNT = 3
PEN_UP_POINT_COUNT = 3  # between consecutive strokes
MAX_INK_LENGTH = 130  # in units of `InkFeatures.scale`; about 45 characters
ROW_COUNT, CELL_SIZE = 8, 0.25  # the grid that describes the ink above and below each point
FEATURE_COUNT = 12 + ROW_COUNT


@dataclass(frozen=True)
class InkFeatures:
    """A (point count, `FEATURE_COUNT`) array, and the length in page units that it is normalized by."""

    values: NDArray[np.float32]
    scale: float


def compute_features(polylines: Sequence[Polyline]) -> InkFeatures | None:
    """Return the features of horizontal text, or None if `polylines` are too flat or too long to be text."""
    points = np.concatenate(polylines)
    counts = np.array([len(polyline) for polyline in polylines])
    ends = counts.cumsum() - 1
    starts = ends - counts + 1
    segment_lengths = np.abs(points[1:] - points[:-1])
    segment_lengths[ends[:-1]] = 0
    ink_length = segment_lengths.sum()
    if not ink_length > 0:
        return None
    # The scale is 3.6 standard deviations of y over the ink, which is about the height of a digit.
    middles, rises = (points.imag[1:] + points.imag[:-1]) / 2, points.imag[1:] - points.imag[:-1]
    mean_y = middles @ segment_lengths / ink_length
    scale = 3.6 * np.sqrt(((middles - mean_y) ** 2 + rises**2 / 12) @ segment_lengths / ink_length)
    if not max(ink_length, np.ptp(points.real)) < MAX_INK_LENGTH * scale:
        return None
    points = (points - complex(points.real.min(), mean_y)) / scale
    segment_lengths[ends[:-1]] = scale  # keeps the arc length increasing from one stroke to the next
    arc_lengths = np.concatenate([[0], segment_lengths.cumsum() / scale])

    left, right = np.minimum.reduceat(points.real, starts), np.maximum.reduceat(points.real, starts)
    top, bottom = np.minimum.reduceat(points.imag, starts), np.maximum.reduceat(points.imag, starts)
    order = np.lexsort((top, left + np.minimum(0.4 * (right - left), 0.4)))
    left, right, top, bottom, starts, ends = (a[order] for a in (left, right, top, bottom, starts, ends))
    lengths = arc_lengths[ends] - arc_lengths[starts]

    # Each stroke contributes a pen-up segment from the previous stroke, then its own resampled points.
    ink_counts = np.maximum(np.rint(lengths / POINT_SPACING).astype(int) + 1, MIN_STROKE_POINT_COUNT)
    total_counts = ink_counts + PEN_UP_POINT_COUNT
    stroke = np.repeat(np.arange(len(order)), total_counts)
    step = np.arange(len(stroke)) - (total_counts.cumsum() - ink_counts)[stroke]
    is_pen_up = step < 0
    distances = arc_lengths[starts][stroke] + np.maximum(step, 0) * (lengths / (ink_counts - 1))[stroke]
    samples = np.interp(distances, arc_lengths, points)
    jumps = np.concatenate([[0], points[starts[1:]] - points[ends[:-1]]])
    samples = samples + jumps[stroke] * np.minimum(step, 0) / (PEN_UP_POINT_COUNT + 1)
    displacements = np.concatenate([[0], samples[1:] - samples[:-1]])
    directions = displacements / np.maximum(np.abs(displacements), POINT_SPACING)
    previous_right = np.concatenate([left[:1] - 0.5, np.maximum.accumulate(right)[:-1]])

    values = np.empty((len(stroke), FEATURE_COUNT), np.float32)
    values[:, 0], values[:, 1], values[:, 2] = directions.real, directions.imag, 2 * samples.imag
    values[:, 3], values[:, 4] = is_pen_up, step == 0
    values[:, 5] = np.tanh(samples.real - previous_right[stroke])
    values[:, 6] = np.tanh(2 * samples.real - (left + right)[stroke])
    gaps = np.tanh(left - previous_right)
    values[:, 7:12] = np.array([2 * top, 2 * bottom, np.tanh(right - left), np.tanh(lengths), gaps]).T[stroke]
    values[:, 12:] = _compute_column_profiles(samples, ~is_pen_up)
    return InkFeatures(values.clip(-4, 4), float(scale))


def _compute_column_profiles(samples: Polyline, is_ink: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the ink density in each row of the grid at each sample's x, which shows late dots and bars."""
    columns = (np.maximum(samples.real, 0) * (2 / CELL_SIZE)).astype(int) + 1
    rows = (samples.imag / CELL_SIZE + ROW_COUNT / 2).clip(0, ROW_COUNT - 1).astype(int)
    cell_count = (columns.max() + 2) * ROW_COUNT
    grid = np.bincount(columns * ROW_COUNT + rows, is_ink, cell_count).reshape(-1, ROW_COUNT)
    return np.tanh(0.5 * grid[columns] + 0.25 * (grid[columns - 1] + grid[columns + 1]))
