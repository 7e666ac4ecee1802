"""Stroke smoothing for display only. Recognition does not use it."""

import math

import numpy as np

from recognizer.geometry import Floats, Stroke

RESAMPLE_SPACING = 1.5  # between resampled points, in the stroke's units
MAX_POINT_COUNT = 4000
_KERNEL = np.array([1, 2, 3, 4, 3, 2, 1], complex) / 16
KERNEL_RADIUS = len(_KERNEL) // 2  # appending samples changes only this many points at the end


def smooth_stroke(stroke: Stroke, spacing: float = RESAMPLE_SPACING) -> Floats:
    """Return `stroke` resampled at `spacing`, with quantization noise filtered out.

    The endpoints do not move.
    """
    spacing = max(spacing, stroke.length / MAX_POINT_COUNT)
    points = stroke.interpolate_points(np.arange(math.ceil(stroke.length / spacing) + 1) * spacing)
    if len(points) <= KERNEL_RADIUS:
        return points
    complex_points = points.view(complex)[:, 0]
    padded_points = np.concatenate(
        (
            2 * complex_points[0] - complex_points[KERNEL_RADIUS:0:-1],
            complex_points,
            2 * complex_points[-1] - complex_points[-2 : -KERNEL_RADIUS - 2 : -1],
        )
    )
    return np.correlate(padded_points, _KERNEL)[:, None].view(float)
