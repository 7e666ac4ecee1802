"""Detection of zigzags and coils: polylines that oscillate laterally while advancing along an axis."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from recognizer.geometry.planar import ComplexPoints, compute_polyline_length, normalize_vector
from recognizer.grouping.polylines import CACHE_SIZE, Polyline, compute_ramp_score
from recognizer.signals import compute_differences, find_peak_indices

MIN_PEAK_COUNT = 3
MIN_PROMINENCE_RATIO = 0.22  # of the total width
MIN_LENGTH_RATIO = 1.12  # arc length between the first and last peaks, over their distance
# Each pair is (value that scores 1, value that scores 0).
BACKWARD_FRACTION_LIMITS = (0.1, 0.3)  # peaks that lie behind the previous one on their side
AMPLITUDE_VARIATION_LIMITS = (2.2, 3.6)  # maximum amplitude over the median
PITCH_VARIATION_LIMITS = (2.0, 3.2)  # maximum pitch over the median
AMPLITUDE_TO_PITCH_LIMITS = (0.35, 0.18)  # rejects a noisy line
PITCH_TO_AMPLITUDE_LIMITS = (0.14, 0.07)  # rejects shading
END_OFFSET_LIMITS = (0.9, 1.6)  # an endpoint's distance from the centre line, over the amplitude
END_SETBACK_LIMITS = (0.5, 1.0)  # how far an endpoint lies behind its peak, over the pitch
END_EXCESS_LENGTH_LIMITS = (0.7, 1.1)  # beyond the outer peaks, over the amplitude or the pitch
# Many other shapes have three peaks, so these stricter limits apply to that case.
LEG_LENGTH_RATIO_LIMITS = (1.2, 1.4)  # arc length between the peaks, over that of straight legs
LEG_BALANCE_LIMITS = (0.6, 0.4)  # the shorter of those legs over the longer
SHORT_END_SETBACK_LIMITS = (0.0, 0.15)
SHORT_END_LEG_LIMITS = (0.7, 0.9)  # over the amplitude: about 1 for an M or a W, and 0.5 for a zigzag


@dataclass(frozen=True)
class Zigzag:
    """A zigzag or coil fitted to a polyline, with its score from 0 to 1."""

    polyline: Polyline
    peak_indices: list[int]  # into the polyline's points
    axis: complex
    centre: complex
    amplitude: float  # peak to peak
    score: float


@lru_cache(CACHE_SIZE)
def detect_zigzag(polyline: Polyline) -> Zigzag | None:
    """Return the zigzag fitted to `polyline`, or None if its score is 0."""
    points = polyline.points
    axis = normalize_vector(polyline.end - polyline.start)
    peak_indices = find_peak_indices((points / axis).imag, MIN_PROMINENCE_RATIO)
    if len(peak_indices) > MIN_PEAK_COUNT:  # refit the axis, since the endpoints may be off the centre line
        leg_midpoints = (points[peak_indices[1:]] + points[peak_indices[:-1]]) / 2
        axis = normalize_vector(leg_midpoints[-1] - leg_midpoints[0] + (polyline.end - polyline.start) / 2)
        peak_indices = find_peak_indices((points / axis).imag, MIN_PROMINENCE_RATIO)
    if len(peak_indices) < MIN_PEAK_COUNT:
        return None
    centre = complex((points[peak_indices[1:]] + points[peak_indices[:-1]]).mean() / 2)
    local_points = (points - centre) / axis
    amplitude = median(np.abs(compute_differences(local_points[peak_indices].imag)).tolist())
    score = _score_zigzag(local_points, peak_indices, amplitude)
    return Zigzag(polyline, peak_indices, axis, centre, amplitude, score) if score else None


def _score_zigzag(local_points: ComplexPoints, peak_indices: list[int], amplitude: float) -> float:
    peak_points = local_points[peak_indices]
    body_points = local_points[peak_indices[0] : peak_indices[-1] + 1]
    body_length = compute_polyline_length(body_points)
    if body_length < MIN_LENGTH_RATIO * abs(peak_points[-1] - peak_points[0]):
        return 0
    pitches = peak_points[2:].real - peak_points[:-2].real
    pitch = median(pitches.tolist())
    if pitch <= 0:
        return 0
    endpoints = local_points[[0, -1]]
    end_leg_ratio = np.abs((endpoints - peak_points[[0, -1]]).imag).mean() / amplitude
    leads = local_points[: peak_indices[0] + 1], local_points[peak_indices[-1] :]
    excess_length = max(compute_polyline_length(lead) - abs(lead[-1] - lead[0]) for lead in leads) / max(
        amplitude, pitch
    )
    leg_lengths = np.abs(compute_differences(peak_points))
    setback = max(endpoints[0].real - peak_points[0].real, peak_points[-1].real - endpoints[1].real) / pitch
    score = min(
        compute_ramp_score(excess_length, END_EXCESS_LENGTH_LIMITS),
        compute_ramp_score(setback, END_SETBACK_LIMITS),
        compute_ramp_score(np.abs(endpoints.imag).max() / amplitude, END_OFFSET_LIMITS),
        compute_ramp_score((pitches <= 0).mean(), BACKWARD_FRACTION_LIMITS),
        compute_ramp_score(
            np.abs(compute_differences(peak_points.imag)).max() / amplitude, AMPLITUDE_VARIATION_LIMITS
        ),
        compute_ramp_score(pitches.max() / pitch, PITCH_VARIATION_LIMITS),
        compute_ramp_score(amplitude / pitch, AMPLITUDE_TO_PITCH_LIMITS),
        compute_ramp_score(pitch / amplitude, PITCH_TO_AMPLITUDE_LIMITS),
    )
    if len(peak_indices) > MIN_PEAK_COUNT:
        return score
    return min(
        score,
        compute_ramp_score(setback, SHORT_END_SETBACK_LIMITS),
        compute_ramp_score(end_leg_ratio, SHORT_END_LEG_LIMITS),
        compute_ramp_score(body_length / leg_lengths.sum(), LEG_LENGTH_RATIO_LIMITS),
        compute_ramp_score(leg_lengths.min() / leg_lengths.max(), LEG_BALANCE_LIMITS),
    )
