"""Features of an interval of ink, used to classify it as a line or an arc.

Nearly all are ratios and angles, which are invariant to size, speed, direction and sample rate.
Small absolute sizes and durations are included, since device noise and hooks do not scale with the drawing.
"""

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import ComplexPoints
from recognizer.segmentation.fitting import FIT_EPSILON, LeastSquaresFits
from recognizer.segmentation.resampling import ResampledStroke

STEP_COUNT = 16  # an interval is sampled at the ends of this many equal steps
CONTEXT_STEPS = np.array([1, 3, 8])  # and at these step counts beyond each endpoint
SIZE_RANGE = 4.0, 600.0  # lengths are clamped to this range
MAX_DURATION_MS = 200.0  # durations are clamped to this maximum

_SAMPLE_FRACTIONS = (
    np.concatenate([np.arange(STEP_COUNT + 1), -CONTEXT_STEPS, [-1e9], STEP_COUNT + CONTEXT_STEPS, [1e9]])
    / STEP_COUNT
)
_INNER_ROWS = np.array([CONTEXT_STEPS, STEP_COUNT - CONTEXT_STEPS])
_CONTEXT_ROWS = STEP_COUNT + 1 + np.arange(2 * len(CONTEXT_STEPS) + 2).reshape(2, -1)
# Durations of the interval, of the ink before it, and of the ink after it.
_DURATION_START_ROWS, _DURATION_END_ROWS = np.array(
    [[0, _CONTEXT_ROWS[0, -1], STEP_COUNT], [STEP_COUNT, 0, -1]]
)
_OUTWARD_SIGNS = np.array([[-1.0], [1.0]])


def extract_features(
    resampled_stroke: ResampledStroke, context_start: Floats, start: Floats, end: Floats, context_end: Floats
) -> tuple[Floats, LeastSquaresFits]:
    """Return one feature column per interval from `start` to `end`, and its fits scaled to unit length.

    All four bounds are arc lengths. Ink outside `context_start` to `context_end` is not read.
    """
    length = end - start
    distances = np.minimum(
        np.maximum(start + _SAMPLE_FRACTIONS[:, None] * length, context_start), context_end
    )
    points = resampled_stroke.interpolate_points(distances)
    points = (points - points[0]) * (1 / length)
    times = resampled_stroke.interpolate_times(distances)
    durations_ms: Floats = times[_DURATION_END_ROWS] - times[_DURATION_START_ROWS]
    times /= durations_ms[0] + FIT_EPSILON

    fits = LeastSquaresFits(points[: STEP_COUNT + 1])
    steps = points[1 : STEP_COUNT + 1] - points[:STEP_COUNT]
    turning_angles = np.angle(steps[1:] * steps[:-1].conj())
    log_step_times = np.log(STEP_COUNT * (times[1 : STEP_COUNT + 1] - times[:STEP_COUNT]) + 0.2)
    net_angle = turning_angles[1:-1].sum(axis=0)
    interval_features = [
        _compute_size_feature(length),
        np.log(fits.line_error + 4e-6) / 2 + 4,
        np.log(fits.arc_error + 4e-6) / 2 + 5,
        np.abs(points[STEP_COUNT]),
        np.log(1.01 - np.minimum(np.abs(steps).sum(axis=0), 1)) + 3,
        np.log(fits.variance + 1e-3) + 3,
        np.log(np.abs(net_angle) + 0.3),
        *np.log(np.minimum(durations_ms, MAX_DURATION_MS) + 15) - 4.5,
        *_compute_interior_features(turning_angles, log_step_times, net_angle),
    ]
    endpoint_features = _compute_endpoint_features(
        points, times, length, turning_angles, log_step_times, net_angle
    )
    return np.concatenate([interval_features, *endpoint_features]), fits


def _compute_size_feature(length: Floats) -> Floats:
    return np.log(np.minimum(np.maximum(length, SIZE_RANGE[0]), SIZE_RANGE[1])) - 4


def _compute_interior_features(
    turning_angles: Floats, log_step_times: Floats, net_angle: Floats
) -> list[Floats]:
    """Return the features that detect corners and speed minima inside each interval."""
    two_step_angles = turning_angles[1:] + turning_angles[:-1]
    excess_angles = np.abs(two_step_angles - net_angle * (2 / (STEP_COUNT - 3)))
    interior_times = log_step_times[2:-2]
    time_changes = np.abs(interior_times[2:] - interior_times[:-2])
    return [
        excess_angles[2:-2].max(axis=0),
        excess_angles.sum(axis=0) * (3 / len(excess_angles)),
        np.abs(two_step_angles[1:-1]).max(axis=0),
        (two_step_angles[1:-1] * np.sign(net_angle)).min(axis=0) * 2,
        (excess_angles[1:-1] * interior_times).max(axis=0),
        interior_times.max(axis=0),
        interior_times.min(axis=0),
        time_changes.sum(axis=0) * (3 / len(time_changes)),
    ]


def _compute_endpoint_features(
    points: ComplexPoints,
    times: Floats,
    length: Floats,
    turning_angles: Floats,
    log_step_times: Floats,
    net_angle: Floats,
) -> list[Floats]:
    """Return the angle, speed and remaining-ink features at the endpoints. Each has one row per endpoint."""
    endpoints = points[: STEP_COUNT + 1 : STEP_COUNT]
    outward = points.take(_CONTEXT_ROWS, 0) - endpoints[:, None]
    inward = endpoints[:, None] - points.take(_INNER_ROWS, 0)
    corner_angles = np.angle(outward[:, :-1] * inward.conj() + FIT_EPSILON)
    context_distances = np.abs(outward)
    context_times = np.abs(times.take(_CONTEXT_ROWS, 0) - times[: STEP_COUNT + 1 : STEP_COUNT, None])
    curvature_signs = np.sign(net_angle) * _OUTWARD_SIGNS
    return [
        np.abs(corner_angles).reshape(-1, len(length)),
        np.sin(corner_angles[:, 1]) * curvature_signs,
        np.abs(np.angle(inward[:, 0] * inward[:, 2].conj())),
        np.abs(_select_end_rows(turning_angles, 1) + _select_end_rows(turning_angles, 2)),
        _select_end_rows(log_step_times, 0),
        _select_end_rows(log_step_times, 1),
        np.log(context_times[:, 0] * STEP_COUNT + 0.2),
        np.log(context_times[:, 1] * STEP_COUNT / CONTEXT_STEPS[1] + 0.2),
        np.log(np.minimum(context_times[:, -1], 3) + 0.05),
        context_distances[:, 2] * 2,
        np.log(np.minimum(context_distances[:, -1], 3) + 0.02),
        _compute_size_feature(context_distances[:, -1] * length),
        (context_distances[:, -1] == 0).astype(float),
    ]


def _select_end_rows(rows: Floats, offset: int) -> Floats:
    """Return the two of `rows` that are `offset` rows from the first and from the last."""
    return rows[offset :: len(rows) - 1 - 2 * offset]
