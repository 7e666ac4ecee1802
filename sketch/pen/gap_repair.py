"""Repairs mid-stroke sampling stalls, which would otherwise be segmented as pauses at corners.

The samples of a stall arrive late in a burst, continue with delayed timestamps, or are lost.
"""

import cmath

import numpy as np
from numpy.typing import NDArray

from recognizer import Stroke
from recognizer.geometry import Floats

ComplexPoints = NDArray[np.complexfloating]

MIN_STALL_MS = 70.0
MIN_STALL_PERIODS = 3.5
MAX_STALL_COUNT = 8  # with more, the stroke is treated as slow and is not repaired
VELOCITY_WINDOW_MS = 40.0  # velocity is estimated over this interval on each side of a stall
MIN_SPEED_FRACTION = 0.5  # of the stroke's mean speed; below it, the pause is real
HEADING_TOLERANCE_RAD = 0.6
MIN_GAP_STEP_RATIO = 3.0  # a step this many times the adjacent steps indicates lost samples
MIN_GAP_LENGTH = 15.0  # page units
FIT_WINDOW_LENGTH = 40.0
MAX_FIT_RESIDUAL = 1.5
MAX_CORNER_ANGLE_RAD = 2.3


def repair_stalls(samples: Floats) -> Floats:
    """Return `samples` (rows of x, y, t_ms) with stalls repaired, or unchanged if there are none."""
    distinct_samples = samples[np.r_[True, np.diff(samples[:, :2], axis=0).any(axis=1)]]
    intervals_ms = np.diff(distinct_samples[:, 2])
    if len(distinct_samples) < 4 or intervals_ms.max() < MIN_STALL_MS or intervals_ms.min() < 0:
        return samples
    normal_intervals_ms = intervals_ms[(intervals_ms > 0) & (intervals_ms < MIN_STALL_MS)]
    if not len(normal_intervals_ms):
        return samples
    # np.median imports numpy.ma on first use, which would block the main thread.
    period_ms = float(np.sort(normal_intervals_ms)[len(normal_intervals_ms) // 2])
    stall_indices = np.flatnonzero(intervals_ms >= max(MIN_STALL_MS, MIN_STALL_PERIODS * period_ms))
    repaired_samples = distinct_samples
    for index in stall_indices[::-1] if len(stall_indices) <= MAX_STALL_COUNT else ():
        repaired_samples = _repair_stall(repaired_samples, int(index), period_ms)
    return samples if repaired_samples is distinct_samples else repaired_samples


def _repair_stall(samples: Floats, index: int, period_ms: float) -> Floats:
    """Return `samples` with the stall between `index` and `index + 1` repaired."""
    samples_before, samples_after = samples[index::-1], samples[index + 1 :]
    (start_ms, end_ms), (start, end) = (
        samples[index : index + 2, 2],
        _to_complex_points(samples[index : index + 2]),
    )
    stall_ms, gap_length = end_ms - start_ms, abs(end - start)
    burst_count = int(np.argmax(np.r_[np.diff(samples_after[:, 2]) > period_ms / 3, True])) + 1
    if burst_count > max(2, stall_ms / period_ms / 3):  # the samples arrived late, in a burst
        retimed_samples = samples.copy()
        retimed_samples[index : index + burst_count + 1, 2] = np.linspace(
            start_ms, samples_after[burst_count - 1, 2], burst_count + 1
        )
        return retimed_samples
    outgoing_velocity = _estimate_velocity(samples_after)
    incoming_velocity = -_estimate_velocity(samples_before) if index else outgoing_velocity
    speed = max(abs(incoming_velocity), abs(outgoing_velocity))
    if gap_length > max(MIN_GAP_LENGTH, MIN_GAP_STEP_RATIO * speed * period_ms):  # the samples were lost
        samples = _interpolate_gap(samples_before, samples_after, period_ms)
    mean_speed = Stroke(samples[:, :2]).length / max(samples[-1, 2] - samples[0, 2] - stall_ms, period_ms)
    if not _is_continuous_motion(incoming_velocity, outgoing_velocity, mean_speed):
        return samples
    travel_ms = max(period_ms, gap_length / speed)
    if travel_ms > MIN_SPEED_FRACTION * stall_ms:
        return samples
    # The motion took much less time than the timestamps show, so remove the excess.
    excess_ms = np.interp(samples[:, 2], [start_ms, end_ms], [0, stall_ms - travel_ms])
    return samples - np.outer(excess_ms, [0, 0, 1])


def _is_continuous_motion(incoming_velocity: complex, outgoing_velocity: complex, mean_speed: float) -> bool:
    is_moving = min(abs(incoming_velocity), abs(outgoing_velocity)) > MIN_SPEED_FRACTION * mean_speed
    return is_moving and abs(cmath.phase(outgoing_velocity / incoming_velocity)) <= HEADING_TOLERANCE_RAD


def _to_complex_points(samples: Floats) -> ComplexPoints:
    return samples[:, 0] + 1j * samples[:, 1]


def _estimate_velocity(samples: Floats) -> complex:
    """Return the mean velocity from the first of `samples`, away from the stall, in page units per ms."""
    elapsed_ms = np.abs(samples[:, 2] - samples[0, 2])
    end_index = min(int(np.searchsorted(elapsed_ms, VELOCITY_WINDOW_MS)), len(samples) - 1)
    first, last = _to_complex_points(samples[[0, end_index]])
    return complex(last - first) / max(elapsed_ms[end_index], 1.0)


def _interpolate_gap(samples_before: Floats, samples_after: Floats, period_ms: float) -> Floats:
    """Join `samples_before` (in reverse order) to `samples_after`, by an arc or a corner if one fits both."""
    start, end = _to_complex_points(samples_before[:1])[0], _to_complex_points(samples_after[:1])[0]
    chord_length = abs(end - start)
    fit_windows = [
        _to_complex_points(
            window[Stroke(window[:, :2]).arc_lengths <= max(FIT_WINDOW_LENGTH, chord_length / 2)]
        )
        for window in (samples_before, samples_after)
    ]
    interpolated_samples = np.empty((0, 3))
    if min(map(len, fit_windows)) >= 3:
        to_chord = chord_length / (end - start)  # rotates the chord onto the x axis
        sample_count = int(min((samples_after[0, 2] - samples_before[0, 2]) / period_ms, chord_length / 2))
        # An odd count puts one sample at the corner.
        fractions = np.linspace(0, 1, max(sample_count, 4) | 1)[1:-1]
        local_windows = [(window - start) * to_chord for window in fit_windows]
        residual, path = min(
            _fit_arc(local_windows, chord_length, fractions),
            _fit_corner(local_windows, chord_length, fractions),
            key=lambda fit: fit[0],
        )
        if residual <= MAX_FIT_RESIDUAL:
            points = start + path / to_chord
            t_ms = samples_before[0, 2] + fractions * (samples_after[0, 2] - samples_before[0, 2])
            interpolated_samples = np.column_stack([points.real, points.imag, t_ms])
    return np.vstack([samples_before[::-1], interpolated_samples, samples_after])


def _fit_arc(
    fit_windows: list[ComplexPoints], chord_length: float, fractions: Floats
) -> tuple[float, ComplexPoints]:
    """Return the RMS residual of the best arc through `fit_windows`, and its points at `fractions`.

    Circles through (0, 0) and (chord_length, 0) satisfy y = coefficient (x (chord_length - x) - y²).
    """
    x, y = np.concatenate(fit_windows).real, np.concatenate(fit_windows).imag
    power = x * (chord_length - x) - y * y
    coefficient = float(power @ y / max(power @ power, 1e-9))
    residuals = (y - coefficient * power) / np.hypot(
        coefficient * (chord_length - 2 * x), 1 + 2 * coefficient * y
    ).clip(1e-9)
    half_sweep_rad = np.arctan(coefficient * chord_length) or 1e-9
    path = (
        chord_length
        * np.sin(half_sweep_rad * fractions)
        / np.sin(half_sweep_rad)
        * np.exp(1j * half_sweep_rad * (1 - fractions))
    )
    return float(np.sqrt(np.mean(residuals**2))), path


def _fit_corner(
    fit_windows: list[ComplexPoints], chord_length: float, fractions: Floats
) -> tuple[float, ComplexPoints]:
    """Return the RMS residual of the corner between straight `fit_windows`, and its points at `fractions`."""
    incoming_angle = np.angle(fit_windows[0][0] - fit_windows[0][-1])
    outgoing_angle = -np.angle(fit_windows[1][-1] - fit_windows[1][0])
    if (
        incoming_angle * outgoing_angle <= 0
        or not HEADING_TOLERANCE_RAD < abs(incoming_angle + outgoing_angle) < MAX_CORNER_ANGLE_RAD
    ):
        return np.inf, fractions + 0j
    residuals = np.r_[
        (fit_windows[0] * np.exp(-1j * incoming_angle)).imag,
        ((fit_windows[1] - chord_length) * np.exp(1j * outgoing_angle)).imag,
    ]
    apex = (
        chord_length
        * np.sin(outgoing_angle)
        / np.sin(incoming_angle + outgoing_angle)
        * np.exp(1j * incoming_angle)
    )
    return float(np.sqrt(np.mean(residuals**2))), np.interp(fractions, [0, 0.5, 1], [0, apex, chord_length])
