"""Period estimation for a sampled signal."""

import numpy as np
from numpy.typing import ArrayLike

from recognizer.geometry import Floats

MIN_RELATIVE_RANGE = 1e-9  # a series that varies by less than this fraction of its magnitude is constant
PERIOD_TOLERANCE = 0.02  # maximum relative difference between the durations of successive cycles
MIN_CORRELATION = 0.995  # between the waveforms of successive cycles
MAX_PEAKS_PER_CYCLE = 4
MAX_CYCLE_COUNT = 8  # only the latest cycles are used, so that a changed value takes effect quickly
FIT_HALF_WIDTH = 3  # samples on each side of a peak


def measured_period(times_s: ArrayLike, values: ArrayLike) -> float | None:
    """Return the time in seconds between corresponding peaks of `values`, or None if they are not periodic.

    Damping and a constant offset do not affect the result.

    >>> t = np.arange(0, 5, 1 / 60)
    >>> round(measured_period(t, 3 + np.exp(-t) * np.cos(10 * t)), 5)
    0.62832
    """
    t, y = np.asarray(times_s, dtype=float), np.asarray(values, dtype=float)
    if len(y) < 2 * FIT_HALF_WIDTH + 3 or not np.ptp(y) > MIN_RELATIVE_RANGE * max(np.abs(y).max(), 1.0):
        return None
    estimates = [
        estimate for sign in (1, -1) if (estimate := _estimate_period(_find_peak_times(t, sign * y), t, y))
    ]
    if not estimates:
        return None
    # Cusps and flat peaks are timed imprecisely. Also time the steepest points, and use the most regular.
    coarse_period_s = min(estimates)[1]
    slope_t, slope = (t[1:] + t[:-1]) / 2, np.diff(y) / np.maximum(np.diff(t), 1e-12)
    slope_estimates = [_estimate_period(_find_peak_times(slope_t, sign * slope), t, y) for sign in (1, -1)]
    return min(
        estimates
        + [
            estimate
            for estimate in slope_estimates
            if estimate and abs(estimate[1] / coarse_period_s - 1) < PERIOD_TOLERANCE
        ]
    )[1]


def _find_peak_times(t: Floats, y: Floats) -> Floats:
    """Return the times of the latest peaks of `y`, interpolated between the samples at `t`."""
    interior = y[1:-1]
    prominence = np.maximum(interior - y[:-2], interior - y[2:])
    peak_indices = 1 + np.flatnonzero(
        (interior > y[:-2]) & (interior >= y[2:]) & (prominence > 1e-7 * np.ptp(y))
    )
    peak_indices = peak_indices[(peak_indices >= FIT_HALF_WIDTH) & (peak_indices < len(y) - FIT_HALF_WIDTH)][
        -(MAX_CYCLE_COUNT * MAX_PEAKS_PER_CYCLE + 1) :
    ]
    if not len(peak_indices):
        return t[:0]
    window_indices = peak_indices[:, None] + np.arange(-FIT_HALF_WIDTH, FIT_HALF_WIDTH + 1)
    step = (t[peak_indices + 1] - t[peak_indices - 1]) / 2
    powers = np.arange(2 * FIT_HALF_WIDTH + 1)
    offsets = (t[window_indices] - t[peak_indices, None]) / np.maximum(step, 1e-12)[:, None]
    coefficients = (np.linalg.pinv(offsets[..., None] ** powers) @ y[window_indices][..., None])[..., 0]
    shift = np.zeros(len(peak_indices))
    for _ in range(4):  # Newton's method on the slope of the polynomial through each window
        slope = (coefficients[:, 1:] * powers[1:] * shift[:, None] ** powers[:-1]).sum(axis=1)
        curvature = (coefficients[:, 2:] * powers[2:] * powers[1:-1] * shift[:, None] ** powers[:-2]).sum(
            axis=1
        )
        shift = np.clip(shift - slope / np.minimum(curvature, -1e-300), -1, 1)
    return t[peak_indices] + shift * step


def _estimate_period(peak_times_s: Floats, t: Floats, y: Floats) -> tuple[float, float] | None:
    """Return the standard deviation and mean of the cycle durations, or None if `y` is not periodic."""
    for peaks_per_cycle in range(1, min(MAX_PEAKS_PER_CYCLE + 1, len(peak_times_s))):
        durations_s = (peak_times_s[peaks_per_cycle:] - peak_times_s[:-peaks_per_cycle])[
            -MAX_CYCLE_COUNT * peaks_per_cycle :
        ]
        is_consistent = np.abs(durations_s / durations_s[-1] - 1) < PERIOD_TOLERANCE
        latest_durations_s = (
            durations_s if is_consistent.all() else durations_s[-int(np.argmin(is_consistent[::-1])) :]
        )
        if len(latest_durations_s) >= min(len(durations_s), 2 * peaks_per_cycle) and _is_periodic(
            t, y, float(latest_durations_s.mean())
        ):
            return (float(latest_durations_s.std()) if len(latest_durations_s) > 1 else np.inf), float(
                latest_durations_s.mean()
            )
    return None


def _is_periodic(t: Floats, y: Floats, period_s: float) -> bool:
    """Return whether the latest cycles of `y` match those `period_s` earlier, ignoring amplitude."""
    is_recent = t >= max(t[0] + period_s, t[-1] - 2 * period_s)
    if t[-1] - t[0] < 1.5 * period_s:
        return False
    recent_values, previous_values = y[is_recent], np.interp(t[is_recent] - period_s, t, y)
    return bool(
        np.ptp(recent_values)
        and np.ptp(previous_values)
        and np.corrcoef(recent_values, previous_values)[0, 1] > MIN_CORRELATION
    )
