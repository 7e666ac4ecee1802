"""Differences, ranges and peaks of one-dimensional arrays."""

import numpy as np
from numpy.typing import NDArray

MIN_PROMINENCE = 1e-9  # so that rounding error in a constant signal is not a peak


def compute_differences(values: NDArray) -> NDArray:
    """Return `np.diff(values, axis=0)`, in a third of the time for small arrays."""
    return values[1:] - values[:-1]


def compute_range(values: NDArray) -> float:
    """Return the maximum of `values` minus the minimum."""
    return float(values.max() - values.min())


def find_peak_indices(signal: NDArray, min_prominence_ratio: float) -> list[int]:
    """Return the indices where `signal` reverses by more than `min_prominence_ratio` of its range.

    >>> find_peak_indices(np.array([0, 9, 8, 10, 1, 5.0]), 0.2)
    [3, 4]
    """
    min_prominence, values = min_prominence_ratio * compute_range(signal) + MIN_PROMINENCE, signal.tolist()
    peak_indices: list[int] = []
    min_index = max_index = trend = 0
    for index in _find_extremum_indices(signal):
        value = values[index]
        max_index = index if value > values[max_index] else max_index
        min_index = index if value < values[min_index] else min_index
        if trend >= 0 and value < values[max_index] - min_prominence:
            peak_indices += [max_index] if trend else []
            trend, min_index = -1, index
        elif trend <= 0 and value > values[min_index] + min_prominence:
            peak_indices += [min_index] if trend else []
            trend, max_index = 1, index
    return peak_indices


def _find_extremum_indices(values: NDArray) -> list[int]:
    """Return the indices where `values` stop increasing or decreasing, and the last index."""
    signs = np.sign(compute_differences(values))
    return [*((signs[1:] != signs[:-1]).nonzero()[0] + 1).tolist(), len(values) - 1]
