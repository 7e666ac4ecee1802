"""Detection of forces and torques: a shaft with barbs on both sides of one end, in any stroke order."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from recognizer.geometry.planar import (
    EPSILON,
    ComplexPoints,
    compute_cross_product,
    compute_polyline_distances,
    compute_polyline_length,
    compute_vector_angle_deg,
    normalize_vector,
    resample_polyline,
)
from recognizer.grouping.bends import fit_v_shape
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.outlines import is_ring
from recognizer.grouping.polylines import Polyline, StrokeIds, collect_stroke_ids, compute_ramp_score
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.detectors.connectors import compute_turning_angles_deg

MIN_CUSP_DEG = 75  # the angle at which a shaft ends and a head in the same stroke begins
# Page units; fraction of the shaft. The smaller applies.
MIN_HEAD_ARC_LENGTH, MIN_HEAD_ARC_LENGTH_RATIO = 25.0, 0.1
BARB_SIZE_RATIO_RANGE, MAX_BARB_DISTANCE_RATIO = (0.017, 1.2), 0.33  # fractions of the shaft's length
APEX_LATERAL_WEIGHT = 0.7  # relative to the axial offset, in locating the apex
BARB_AXIAL_WEIGHT = 0.25  # relative to the lateral offset, in locating the barbs
TAIL_HOOK_FRACTION, MIN_HOOK_DEG = 0.16, 130  # such an angle in this first fraction of a stroke is a pen hook
CUSP_WINDOW = 3  # points
SHAFT_POINT_COUNT = 16
# Page units; barbs this long, or half this and half the shaft, may be lines that meet.
LARGE_HEAD_SIZE = 180.0
MAX_HEAD_STROKE_COUNT = 3
MIN_RING_POINT_COUNT = 12
# Fraction of the span between the barbs; ink this near its midpoint closes the head.
MAX_CLOSING_DISTANCE_RATIO = 0.15
MAX_CHEVRON_SIZE, MAX_CHEVRON_RATIO, MAX_CHEVRON_SCORE = 60.0, 0.4, 0.85  # page units; fraction of the shaft
MAX_HEAD_RATIO = 0.9  # fraction of the shaft's length
# Each pair is (the value that scores 1, the value that scores 0).
HEAD_SIZE_SCORE_RANGE = (0.7, 1.0)  # head size / shaft length
BARB_WIDTH_SCORE_RANGE = (0.16, 0.06)  # smaller lateral extent of the barbs / head size
BARB_SHAFT_RATIO_SCORE_RANGE = (0.012, 0.006)
BARB_ANGLE_SCORE_RANGE_DEG = (135, 165)  # between the two barbs; a T is not an arrow
HEAD_TILT_SCORE_RANGE_DEG = (35, 60)  # between the head's axis and the shaft
BARB_BALANCE_SCORE_RANGE = (0.45, 0.2)  # shorter barb's length / head size
# Distance from the apex / head size; a third stroke may close the head.
BARB_DISTANCE_SCORE_RANGE = (0.3, 0.55)
# A barb's distance from the shaft's end (from the shaft, for a closed head) / head size.
# It rejects a pivot's apex.
BARB_CLEARANCE_SCORE_RANGE = (0.25, 0.12)
HEAD_ARC_LENGTH_SCORE_RANGE = (2.5, 3.5)  # arc length / shaft length; more is a scribble with a tail
HEAD_RESIDUAL_SCORE_RANGE = (0.25, 0.45)  # distance of ink from the barbs and their closing line / head size
HEAD_DISTANCE_SCORE_RANGE = (0.7, 1.3)  # distance from the shaft's end to the apex / head size
CHEVRON_DISTANCE_SCORE_RANGE = (0.6, 1.0)  # distance from the shaft's end / longer leg's length
HEAD_OFFSET_SCORE_RANGE = (0.3, 0.55)  # lateral offset of the apex from the shaft / head size
SHAFT_KINK_SCORE_RANGE_DEG = (42, 65)
SHAFT_REVERSAL_SCORE_RANGE_DEG = (45, 80)  # total rotation opposite to the shaft's curvature
SHAFT_SWEEP_SCORE_RANGE_DEG = (275, 310)  # over the middle four fifths of the shaft
FORCE_WIDTH_SCORE_RANGE = (0.09, 0.15)
TORQUE_WIDTH_SCORE_RANGE = (0.15, 0.09)


class ArrowFit(NamedTuple):
    """A shaft with a head, and its score from 0 to 1."""

    stroke_ids: StrokeIds
    score: float
    shaft: ComplexPoints  # from the tail
    tip: complex
    is_large: bool  # the head is so large that it may be lines that meet


def detect_arrows(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the force and torque hypotheses in `stroke_index`."""
    circle_ids = {loop.stroke_ids for loop in stroke_index.loops if loop.circle_score == 1}
    for polyline in (mark for mark in stroke_index.detectable_polylines if mark.stroke_ids not in circle_ids):
        for fit in fit_arrows(stroke_index, polyline, StrokeIds()):
            yield from _classify_arrow(*fit)


def fit_arrows(stroke_index: StrokeIndex, polyline: Polyline, excluded_ids: StrokeIds) -> Iterator[ArrowFit]:
    """Yield the arrows whose shaft is `polyline`, and whose heads have none of the strokes `excluded_ids`."""
    for points in polyline.points, polyline.points[::-1]:
        yield from _fit_directed_arrows(stroke_index, polyline, points, excluded_ids)


def _fit_directed_arrows(
    stroke_index: StrokeIndex, polyline: Polyline, points: ComplexPoints, excluded_ids: StrokeIds
) -> Iterator[ArrowFit]:
    """Yield the arrows whose shaft is `polyline`, traversed in the order of `points`."""
    excess_length = polyline.length - polyline.size
    is_headless = polyline.is_straight and excess_length < min(
        MIN_HEAD_ARC_LENGTH_RATIO * polyline.size, MIN_HEAD_ARC_LENGTH
    )
    tail_index, cusp_index = (0, len(points) - 1) if is_headless else _find_shaft_range(points)
    shaft, head_points = points[tail_index : cusp_index + 1], points[cusp_index:]
    end = complex(points[cusp_index])
    length = float(np.abs(shaft - end).max())
    if np.abs(head_points - end).max() > MAX_HEAD_RATIO * length:
        return
    barbs = [
        other
        for other in stroke_index.find_nearby_polylines(
            end,
            MAX_BARB_DISTANCE_RATIO * length,
            polyline.stroke_ids | stroke_index.zigzag_ids | excluded_ids,
        )
        if BARB_SIZE_RATIO_RANGE[0] < other.size / length < BARB_SIZE_RATIO_RANGE[1]
        and other.compute_distance(end) < min(other.size, MAX_BARB_DISTANCE_RATIO * length)
    ]
    # A ball, pin or box at the end of a line is not an arrowhead, but a triangle may be.
    barbs = sorted((barb for barb in barbs if not is_ring(barb)), key=lambda other: other.size)[
        : MAX_HEAD_STROKE_COUNT + 1
    ]
    if not barbs and len(head_points) < 2 * CUSP_WINDOW:
        return
    shaft = resample_polyline(shaft, SHAFT_POINT_COUNT)
    if not (smoothness := _score_smoothness(shaft)) or (
        len(head_points) > MIN_RING_POINT_COUNT and is_ring(Polyline(head_points, polyline.stroke_ids))
    ):
        return
    for barb_count in range(len(head_points) < 2 * CUSP_WINDOW, MAX_HEAD_STROKE_COUNT + 1):
        for selected_barbs in combinations(barbs, barb_count):
            if barb_count == 1 and selected_barbs[0].is_straight and len(head_points) < CUSP_WINDOW:
                continue
            score, tip, size = _score_head(
                shaft, length, [head_points, *(barb.points for barb in selected_barbs)]
            )
            if barb_count == 1 and len(head_points) < 2 * CUSP_WINDOW:
                score = max(score, _score_chevron(shaft, selected_barbs[0]))
            if score:
                is_large = size > LARGE_HEAD_SIZE or (size > LARGE_HEAD_SIZE / 2 and size > length / 2)
                yield ArrowFit(
                    polyline.stroke_ids | collect_stroke_ids(selected_barbs),
                    min(score, smoothness),
                    shaft,
                    tip,
                    is_large,
                )


def _find_shaft_range(points: ComplexPoints) -> tuple[int, int]:
    """Return the index after any initial hook, and that of the next cusp or else of the last point."""
    steps = points[CUSP_WINDOW:] - points[:-CUSP_WINDOW]
    angles_deg = np.abs(np.angle(steps[CUSP_WINDOW:] * steps[:-CUSP_WINDOW].conj(), deg=True))
    hook_limit = int(len(points) * TAIL_HOOK_FRACTION)
    tail_index = (
        int(angles_deg[:hook_limit].argmax()) + CUSP_WINDOW
        if angles_deg[:hook_limit].max() > MIN_HOOK_DEG
        else 0
    )
    angles_deg[: max(hook_limit, tail_index + CUSP_WINDOW)] = 0
    cusp_indices = np.flatnonzero(angles_deg > MIN_CUSP_DEG)
    if not len(cusp_indices):
        return tail_index, len(points) - 1
    return tail_index, int(
        cusp_indices[0] + angles_deg[cusp_indices[0] : cusp_indices[0] + CUSP_WINDOW].argmax() + CUSP_WINDOW
    )


def _score_smoothness(shaft: ComplexPoints) -> float:
    angles_deg = compute_turning_angles_deg(shaft)
    kink_deg = np.abs(angles_deg[1:] + angles_deg[:-1] - 2 * angles_deg.mean()).max()
    reversal_deg = (np.abs(angles_deg).sum() - abs(angles_deg.sum())) / 2
    sweep_score = compute_ramp_score(abs(angles_deg.sum()), SHAFT_SWEEP_SCORE_RANGE_DEG)
    return min(
        compute_ramp_score(kink_deg, SHAFT_KINK_SCORE_RANGE_DEG),
        compute_ramp_score(reversal_deg, SHAFT_REVERSAL_SCORE_RANGE_DEG),
        sweep_score,
    )


def _score_head(
    shaft: ComplexPoints, length: float, strokes: list[ComplexPoints]
) -> tuple[float, complex, float]:
    """Return the score, the tip and the size of `strokes` as an arrowhead at the end of `shaft`."""
    end, ink = complex(shaft[-1]), np.concatenate(strokes)
    head_extent = float(np.abs(ink - end).max())
    lookback_count = min(max(round(head_extent / abs(shaft[-1] - shaft[-2])), 2), SHAFT_POINT_COUNT // 3)
    direction = normalize_vector(end - shaft[-1 - lookback_count])
    local_points = (ink - end) / direction
    apex = complex(
        local_points[(local_points.real - APEX_LATERAL_WEIGHT * np.abs(local_points.imag)).argmax()]
    )
    local_points = local_points - apex
    size = float(np.abs(local_points).max())
    left, right = (
        complex(local_points[(sign * local_points.imag - BARB_AXIAL_WEIGHT * local_points.real).argmax()])
        for sign in (1, -1)
    )
    barb_width = min(
        local_points.imag.max() + max(apex.imag, 0), -local_points.imag.min() - min(apex.imag, 0)
    )
    score = min(
        compute_ramp_score(size / length, HEAD_SIZE_SCORE_RANGE),
        compute_ramp_score(barb_width / size, BARB_WIDTH_SCORE_RANGE),
        compute_ramp_score(barb_width / length, BARB_SHAFT_RATIO_SCORE_RANGE),
        compute_ramp_score(
            compute_vector_angle_deg(left, -1) + compute_vector_angle_deg(right, -1),
            BARB_ANGLE_SCORE_RANGE_DEG,
        ),
        compute_ramp_score(
            compute_vector_angle_deg(normalize_vector(left) + normalize_vector(right), -1),
            HEAD_TILT_SCORE_RANGE_DEG,
        ),
        compute_ramp_score(abs(apex) / size, HEAD_DISTANCE_SCORE_RANGE),
        compute_ramp_score(abs(apex.imag) / size, HEAD_OFFSET_SCORE_RANGE),
    )
    if score:
        residual = compute_polyline_distances(local_points, [0, left, right, 0, (left + right) / 2]).max()
        barb_distance = max(
            np.abs(stroke - end - apex * direction).min() for stroke in strokes[1:3] or strokes
        )
        balance = min(abs(left), abs(right)) / size
        score = min(
            score,
            compute_ramp_score(residual / size, HEAD_RESIDUAL_SCORE_RANGE),
            compute_ramp_score(balance, BARB_BALANCE_SCORE_RANGE),
        )
        is_closed = np.abs(local_points - (left + right) / 2).min() < MAX_CLOSING_DISTANCE_RATIO * abs(
            left - right
        )
        clearance = (
            compute_polyline_distances(np.array([left, right]) + apex, [-head_extent * is_closed, 0]).min()
            / size
        )
        arc_length_ratio = sum(map(compute_polyline_length, strokes)) / length
        score = min(
            score,
            compute_ramp_score(barb_distance / size, BARB_DISTANCE_SCORE_RANGE),
            compute_ramp_score(clearance, BARB_CLEARANCE_SCORE_RANGE),
            compute_ramp_score(arc_length_ratio, HEAD_ARC_LENGTH_SCORE_RANGE),
        )
    return score, end + direction * max(apex.real, 0), size


def _score_chevron(shaft: ComplexPoints, head: Polyline) -> float:
    """Return the score of `head` as a small V that opens back along `shaft` near its end, touching or not."""
    left, apex, right = fit_v_shape(head).corners
    shaft_vector, legs = complex(shaft[-1] - shaft[0]), (left - apex, right - apex)
    shorter_length, longer_length = sorted(map(abs, legs))
    if head.is_straight or not 0 < longer_length < min(
        MAX_CHEVRON_SIZE, MAX_CHEVRON_RATIO * abs(shaft_vector)
    ):
        return 0
    return MAX_CHEVRON_SCORE * min(
        compute_ramp_score(
            compute_polyline_distances(head.points, [left, apex, right]).max() / longer_length,
            HEAD_RESIDUAL_SCORE_RANGE,
        ),
        compute_ramp_score(shorter_length / longer_length, BARB_BALANCE_SCORE_RANGE),
        compute_ramp_score(compute_vector_angle_deg(*legs), BARB_ANGLE_SCORE_RANGE_DEG),
        compute_ramp_score(
            compute_vector_angle_deg(sum(map(normalize_vector, legs)), -shaft_vector),
            HEAD_TILT_SCORE_RANGE_DEG,
        ),
        compute_ramp_score(abs(apex - shaft[-1]) / longer_length, CHEVRON_DISTANCE_SCORE_RANGE),
    )


def _classify_arrow(
    stroke_ids: StrokeIds, score: float, shaft: ComplexPoints, tip: complex, only_whole: bool
) -> Iterator[Hypothesis]:
    tail = complex(shaft[0])
    chord = shaft[-2] - shaft[1]
    width_ratio = np.ptp((shaft[1:-1] / normalize_vector(chord)).imag) / abs(chord)
    if force_score := min(score, compute_ramp_score(width_ratio, FORCE_WIDTH_SCORE_RANGE)):
        yield Hypothesis("force", stroke_ids, force_score, {"tail": tail, "tip": tip}, only_whole)
    if torque_score := min(score, compute_ramp_score(width_ratio, TORQUE_WIDTH_SCORE_RANGE)):
        # The centre of the circle through the shaft's endpoints and midpoint.
        midpoint, endpoint = complex(shaft[SHAFT_POINT_COUNT // 2]) - tail, complex(shaft[-1]) - tail
        centre = (abs(midpoint) ** 2 * endpoint - abs(endpoint) ** 2 * midpoint) / (
            2j * compute_cross_product(midpoint, endpoint) + EPSILON
        )
        yield Hypothesis(
            "torque",
            stroke_ids,
            torque_score,
            {"centre": tail + centre, "tail": tail, "tip": tip},
            only_whole,
        )
