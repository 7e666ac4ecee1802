"""Detection of hatching: marks, or a scribble, along one side of a line."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from recognizer.geometry.planar import ComplexPoints, compute_line_angle_deg
from recognizer.grouping.polylines import (
    BOUNDING_RADIUS_RATIO,
    Polyline,
    StrokeIds,
    collect_stroke_ids,
    compute_ramp_score,
)
from recognizer.grouping.stroke_index import MAX_DOT_SIZE, StrokeIndex
from recognizer.grouping.zigzags import Zigzag

MAX_MARK_WIDTH_RATIO = 0.38  # generous, since quickly drawn marks have hooks
# From the line: a fraction of the mark's length, plus page units.
MARK_DISTANCE_RATIO, MARK_DISTANCE_UNITS = 0.5, 4.0
MAX_MARK_CROSSING_FRACTION = 0.4  # fraction of a mark that may lie on the opposite side
MIN_MARK_ANGLE_DEG = 14
MARK_ANGLE_TOLERANCE_DEG = 30  # from the direction of neighbouring marks
MARK_LENGTH_RATIO_RANGE = (0.3, 2.2)  # multiples of the median length
# The depth is a multiple of the median length.
MAX_IRREGULAR_WIDTH_RATIO, MAX_IRREGULAR_DEPTH_RATIO = 0.6, 1.4
MAX_MARK_LINE_RATIO = 1.05  # mark length / line length
MIN_MARK_COUNT = 3
MIN_LEAD_RATIO = 0.7  # fraction of the amplitude; a zigzag with such a lead at both ends is a spring
# Each pair is (the value that scores 1, the value that scores 0).
COVERAGE_SCORE_RANGE = (0.25, 0.1)  # fraction of the line that the marks cover
LETTER_E_DEPTH_SCORE_RANGE = (0.25, 0.4)  # three long perpendicular marks that span the line are a letter E
MIN_PERPENDICULAR_DEG, MIN_LETTER_E_COVERAGE = 62, 0.72


@dataclass(frozen=True)
class Hatching:
    """The hatch marks on one `side` of a line, with `depth` in page units and `score` from 0 to 1."""

    stroke_ids: StrokeIds
    side: int  # 1 on the side of the line's direction rotated by +90°, otherwise -1
    depth: float
    score: float


@dataclass(frozen=True)
class _HatchMark:
    polyline: Polyline
    position: float  # position of its start along the line, from 0 to 1
    direction_vector: complex  # from its start to its free end, in the line's local frame


def detect_hatching(
    stroke_index: StrokeIndex,
    line: ComplexPoints,
    excluded_ids: StrokeIds,
    min_mark_count: int = MIN_MARK_COUNT,
) -> Hatching | None:
    """Return the hatching along one side of `line`, an array of evenly spaced points, or None.

    It is at least `min_mark_count` marks, or one scribble. Strokes in `excluded_ids` are ignored.
    """
    min_corner, max_corner = (
        complex(line.real.min(), line.imag.min()),
        complex(line.real.max(), line.imag.max()),
    )
    size = abs(max_corner - min_corner)
    nearby_polylines = stroke_index.find_nearby_polylines(
        (min_corner + max_corner) / 2, BOUNDING_RADIUS_RATIO * size, excluded_ids
    )
    mark_polylines = [
        polyline
        for polyline in nearby_polylines
        if MAX_DOT_SIZE <= polyline.size < MAX_MARK_LINE_RATIO * size
        and polyline.width_ratio < MAX_MARK_WIDTH_RATIO
    ]
    marks = _find_marks(mark_polylines, line) if len(mark_polylines) >= min_mark_count else []
    marks_by_side = [
        _filter_similar_marks([mark for mark in marks if side * mark.direction_vector.imag > 0])
        for side in (1, -1)
    ]
    marks = max(marks_by_side, key=len)
    if len(marks) < min_mark_count:
        return detect_scribble(stroke_index, line, excluded_ids)
    positions = [mark.position for mark in marks]
    coverage, depth = (
        max(positions) - min(positions),
        median(abs(mark.direction_vector.imag) for mark in marks),
    )
    is_perpendicular = (
        median(compute_line_angle_deg(mark.direction_vector, 1) for mark in marks) > MIN_PERPENDICULAR_DEG
    )
    resembles_letter_e = (
        len(marks) == MIN_MARK_COUNT == min_mark_count
        and is_perpendicular
        and coverage > MIN_LETTER_E_COVERAGE
    )
    score = min(
        compute_ramp_score(coverage, COVERAGE_SCORE_RANGE),
        compute_ramp_score(depth / size, LETTER_E_DEPTH_SCORE_RANGE) if resembles_letter_e else 1,
    )
    side, stroke_ids = (
        1 if marks is marks_by_side[0] else -1,
        collect_stroke_ids([mark.polyline for mark in marks]),
    )
    if not score:
        return None
    return Hatching(
        stroke_ids
        | _find_irregular_marks(
            [
                stroke_polyline
                for stroke_polyline in nearby_polylines
                if not stroke_polyline.stroke_ids & stroke_ids
            ],
            line,
            side,
            marks,
        ),
        side,
        depth,
        score,
    )


def _find_irregular_marks(
    polylines: list[Polyline], line: ComplexPoints, side: int, marks: list[_HatchMark]
) -> StrokeIds:
    """Return the ids of the `polylines` of similar size in the same band as `marks`, whatever their shape."""
    median_length = median(mark.polyline.size for mark in marks)
    polylines = [
        stroke_polyline
        for stroke_polyline in polylines
        if stroke_polyline.size < MARK_LENGTH_RATIO_RANGE[1] * median_length
        and stroke_polyline.width_ratio < MAX_IRREGULAR_WIDTH_RATIO
    ]
    if not polylines:
        return StrokeIds()
    local_points = project_onto_line(np.array([polyline.endpoints for polyline in polylines]), line)[2]
    depths = side * local_points.imag / median_length
    in_band_mask = (depths.min(axis=1) > -MAX_MARK_CROSSING_FRACTION / 2) & (
        depths.max(axis=1) < MAX_IRREGULAR_DEPTH_RATIO
    )
    in_band_mask &= (depths.max(axis=1) > MAX_MARK_CROSSING_FRACTION / 2) & (
        np.abs(local_points.real).min(axis=1) < MARK_DISTANCE_RATIO * median_length
    )
    irregular_marks = [
        polyline for polyline, is_in_band in zip(polylines, in_band_mask, strict=True) if is_in_band
    ]
    return collect_stroke_ids(irregular_marks) if len(irregular_marks) < len(marks) else StrokeIds()


def project_onto_line(
    points: ComplexPoints, line: ComplexPoints
) -> tuple[np.ndarray, ComplexPoints, ComplexPoints]:
    """Return the nearest index in `line`, its tangent, and local coordinates for each of `points`."""
    nearest_indices, window = np.abs(points[..., None] - line).argmin(axis=-1), max(2, len(line) // 8)
    tangents = (
        line[np.minimum(nearest_indices + window, len(line) - 1)]
        - line[np.maximum(nearest_indices - window, 0)]
    )
    tangents = np.exp(1j * np.angle(tangents))
    return nearest_indices, tangents, (points - line[nearest_indices]) / tangents


def _find_marks(polylines: list[Polyline], line: ComplexPoints) -> list[_HatchMark]:
    nearest_indices, tangents, local_points = project_onto_line(
        np.array([polyline.endpoints for polyline in polylines]), line
    )
    marks = []
    for k, start_index in enumerate(np.abs(local_points).argmin(axis=1).tolist()):
        polyline, offset = polylines[k], complex(local_points[k, start_index])
        direction_vector = complex(
            (polyline.endpoints[1 - start_index] - polyline.endpoints[start_index]) / tangents[k, start_index]
        )
        is_touching = abs(offset) < MARK_DISTANCE_RATIO * polyline.size + MARK_DISTANCE_UNITS
        if (
            is_touching
            and compute_line_angle_deg(direction_vector, 1) > MIN_MARK_ANGLE_DEG
            and -offset.imag / direction_vector.imag < MAX_MARK_CROSSING_FRACTION
        ):
            marks.append(_HatchMark(polyline, nearest_indices[k, start_index] / len(line), direction_vector))
    return marks


def _filter_similar_marks(marks: list[_HatchMark]) -> list[_HatchMark]:
    """Return the `marks` that resemble a neighbour, which excludes strokes that only touch the line.

    Around a corner, marks keep a constant angle either to the line or to the page.
    """
    if len(marks) < 2:
        return marks
    median_length = median(mark.polyline.size for mark in marks)
    marks = [
        mark
        for mark in marks
        if MARK_LENGTH_RATIO_RANGE[0] < mark.polyline.size / median_length < MARK_LENGTH_RATIO_RANGE[1]
    ]

    def are_parallel(mark: _HatchMark, other: _HatchMark) -> bool:
        return (
            min(
                compute_line_angle_deg(mark.direction_vector, other.direction_vector),
                compute_line_angle_deg(mark.polyline.axis, other.polyline.axis),
            )
            < MARK_ANGLE_TOLERANCE_DEG
        )

    sorted_marks = sorted(marks, key=lambda mark: mark.position)
    return [
        mark
        for k, mark in enumerate(sorted_marks)
        if any(
            are_parallel(mark, other) for other in sorted_marks[max(0, k - 2) : k + 3] if other is not mark
        )
    ]


def detect_scribble(
    stroke_index: StrokeIndex, line: ComplexPoints, excluded_ids: StrokeIds
) -> Hatching | None:
    """Return the zigzag outside `excluded_ids` that hatches one side of `line`, or None."""
    for zigzag in stroke_index.zigzag_fits:
        if (
            zigzag.polyline.stroke_ids <= stroke_index.zigzag_ids - excluded_ids
            and compute_line_angle_deg(zigzag.axis, line[-1] - line[0]) < MARK_ANGLE_TOLERANCE_DEG
            and not _has_leads(zigzag)
        ):
            nearest_indices, _, local_points = project_onto_line(
                zigzag.polyline.points[zigzag.peak_indices], line
            )
            side = 1 if local_points.imag.mean() > 0 else -1
            inner_peaks = min(local_points[::2], local_points[1::2], key=lambda peaks: np.abs(peaks).mean())
            if (
                np.abs(inner_peaks).mean() < MARK_DISTANCE_RATIO * zigzag.amplitude
                and side * local_points.imag.mean() > zigzag.amplitude / 4
            ):
                score = compute_ramp_score(np.ptp(nearest_indices) / len(line), COVERAGE_SCORE_RANGE)
                return Hatching(zigzag.polyline.stroke_ids, side, zigzag.amplitude, score) if score else None
    return None


def _has_leads(zigzag: Zigzag) -> bool:
    axial_positions = (zigzag.polyline.points / zigzag.axis).real
    lead_lengths = (
        axial_positions[zigzag.peak_indices[0]] - axial_positions[0],
        axial_positions[-1] - axial_positions[zigzag.peak_indices[-1]],
    )
    return bool(min(lead_lengths) > MIN_LEAD_RATIO * zigzag.amplitude)
