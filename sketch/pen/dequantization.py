"""Smooths the pixel quantization of slow strokes, which the segmenter would read as many small corners."""

import numpy as np

from recognizer import Stroke
from recognizer.geometry import Floats

MAX_PIXEL_SIZE = 3.0  # page units, as on a screen 640 pixels wide
MIN_PIXEL_SIZE = 0.4
GRID_TOLERANCE = 0.05  # fraction of a pixel
MAX_STEP_PIXELS = 2.5  # longer steps show no quantization
MIN_SHORT_STEP_FRACTION = 0.5
SMOOTHING_SIGMA_PIXELS = 6
_GAUSSIAN_KERNEL = np.exp(-0.5 * np.linspace(-3, 3, 6 * SMOOTHING_SIGMA_PIXELS + 1) ** 2)
_GAUSSIAN_KERNEL /= _GAUSSIAN_KERNEL.sum()


def dequantize_samples(samples: Floats) -> Floats:
    """Return `samples` (rows of x, y, t_ms), smoothed if they are quantized.

    Each stays inside its own pixel.
    """
    stroke = Stroke(samples[:, :2])
    pixel_size = _estimate_pixel_size(stroke)
    if pixel_size is None:
        return samples
    uniform_arc_lengths = np.linspace(0, stroke.length, round(stroke.length / pixel_size) + 1)
    smoothed_samples = samples.copy()
    for axis, values in enumerate(stroke.interpolate_points(uniform_arc_lengths).T):
        first_pass = _apply_gaussian_filter(values)
        # Tukey's twicing compensates for the shrinkage of curves in a single pass.
        compensated_values = 2 * first_pass - _apply_gaussian_filter(first_pass)
        shift = np.interp(stroke.arc_lengths, uniform_arc_lengths, compensated_values) - samples[:, axis]
        smoothed_samples[:, axis] += shift.clip(-pixel_size / 2, pixel_size / 2)
    return smoothed_samples


def _estimate_pixel_size(stroke: Stroke) -> float | None:
    """Return the pixel size in page units, or None unless `stroke` lies on a grid and has short steps."""
    steps = np.abs(np.diff(stroke.xy, axis=0))
    nonzero_steps = steps[steps.any(axis=1)]
    if len(nonzero_steps) < SMOOTHING_SIGMA_PIXELS:
        return None
    pixel_size = float(nonzero_steps[nonzero_steps > 0].min())
    if not MIN_PIXEL_SIZE <= pixel_size <= MAX_PIXEL_SIZE:
        return None
    steps_px = nonzero_steps / pixel_size
    is_on_grid = (np.abs(steps_px - np.rint(steps_px)) <= GRID_TOLERANCE * np.maximum(steps_px, 1)).all()
    has_mostly_short_steps = np.mean(steps_px.max(axis=1) <= MAX_STEP_PIXELS) >= MIN_SHORT_STEP_FRACTION
    has_short_mean_step = stroke.length <= 2 * MAX_STEP_PIXELS * pixel_size * len(nonzero_steps)
    return pixel_size if is_on_grid and has_mostly_short_steps and has_short_mean_step else None


def _apply_gaussian_filter(values: Floats) -> Floats:
    padded_values = np.pad(values, len(_GAUSSIAN_KERNEL) // 2, "reflect", reflect_type="odd")
    return np.convolve(padded_values, _GAUSSIAN_KERNEL, "valid")
