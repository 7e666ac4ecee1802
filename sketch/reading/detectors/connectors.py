"""Detection of rods, ropes and springs: one stroke between two endpoints."""

from collections.abc import Iterator

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import (
    ComplexPoints,
    compute_polyline_length,
    compute_vector_angle_deg,
    resample_polyline,
)
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.polylines import MAX_RETRACE_WIDTH, StrokeIds, compute_ramp_score
from recognizer.grouping.stroke_index import StrokeIndex
from recognizer.grouping.zigzags import Zigzag

# Each pair is (the value that scores 1, the value that scores 0).
ROD_WIDTH_SCORE_RANGE = (0.06, 0.11)
ROD_ARC_LENGTH_SCORE_RANGE = (1.15, 1.35)  # arc length / size
ROPE_WIDTH_SCORE_RANGE = (0.11, 0.06)
ROPE_SIZE_SCORE_RANGE = (170.0, 120.0)  # page units; a smaller curve is a letter, a bracket or an angle's arc
ROPE_KINK_SCORE_RANGE_DEG = (40, 58)
ROPE_ROTATION_SCORE_RANGE_DEG = (215, 260)  # total absolute rotation

RETRACED_LENGTH_RATIO = 1.2  # the cap on arc length / size for a retraced line
JITTER_AMPLITUDE = 3.0  # page units
ROD_POINT_COUNT = 24  # few enough to filter out jitter
MAX_HOOK_LENGTH = 25.0  # page units, for both ends together
MIN_ROD_LENGTH = 25.0  # page units; among other ink, a shorter line is a dash or noise
MIN_SPRING_LENGTH = 45.0  # page units
ROPE_STEP_COUNT = 24  # per arc length equal to the rope's size
SMOOTHING_STEP_COUNT = 4  # angles are summed over this many steps, to filter out jitter
# Fraction of the amplitude; a spring that extends this far past its last peak has a lead.
MIN_LEAD_RATIO = 0.9
MAX_LEAD_DISTANCE_RATIO, MAX_LEAD_ANGLE_DEG = 0.6, 20  # the ratio is a fraction of the amplitude
MAX_LEAD_LENGTH_RATIO = 1.0  # fraction of the zigzag's size; a longer line is a rod


def detect_rods(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield a rod hypothesis for each straight line in `stroke_index`."""
    for polyline in stroke_index.lines:
        hook_length = min(
            abs(polyline.start - polyline.endpoints[0]) + abs(polyline.end - polyline.endpoints[1]),
            MAX_HOOK_LENGTH,
        )
        length_ratio = (
            compute_polyline_length(resample_polyline(polyline.points, ROD_POINT_COUNT)) - hook_length
        ) / polyline.size
        is_retraced = polyline.width_ratio * polyline.size < MAX_RETRACE_WIDTH
        length_ratio = min(length_ratio, RETRACED_LENGTH_RATIO) if is_retraced else length_ratio
        if score := min(
            compute_ramp_score(
                polyline.width_ratio - JITTER_AMPLITUDE / polyline.size, ROD_WIDTH_SCORE_RANGE
            ),
            compute_ramp_score(length_ratio, ROD_ARC_LENGTH_SCORE_RANGE),
        ):
            ports = {"start": polyline.endpoints[0], "end": polyline.endpoints[1]}
            yield Hypothesis(
                "rod",
                polyline.stroke_ids,
                score,
                ports,
                requires_isolation=polyline.size < MIN_ROD_LENGTH,
                is_unclassified=True,
            )


def detect_ropes(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield a rope hypothesis for each large, smooth curve in `stroke_index`."""
    for polyline in stroke_index.detectable_polylines:
        if slack_score := min(
            compute_ramp_score(polyline.width_ratio, ROPE_WIDTH_SCORE_RANGE),
            compute_ramp_score(polyline.size, ROPE_SIZE_SCORE_RANGE),
        ):
            angles_deg = compute_turning_angles_deg(
                resample_polyline(
                    polyline.points,
                    max(round(ROPE_STEP_COUNT * polyline.length / polyline.size), ROPE_STEP_COUNT),
                )
            )
            kink_deg = np.abs(angles_deg[1:] + angles_deg[:-1]).max()
            total_rotation_deg = np.abs(
                np.add.reduceat(angles_deg, range(0, len(angles_deg), SMOOTHING_STEP_COUNT))
            ).sum()
            if score := min(
                slack_score,
                compute_ramp_score(kink_deg, ROPE_KINK_SCORE_RANGE_DEG),
                compute_ramp_score(total_rotation_deg, ROPE_ROTATION_SCORE_RANGE_DEG),
            ):
                yield Hypothesis(
                    "rope",
                    polyline.stroke_ids,
                    score,
                    {"start": polyline.start, "end": polyline.end},
                    is_unclassified=True,
                )


def compute_turning_angles_deg(points: ComplexPoints) -> Floats:
    """Return the signed angles between consecutive steps of `points`, in degrees.

    The first and last steps are excluded, since they may be pen hooks.
    """
    steps = np.diff(points)[1:-1]
    return np.angle(steps[1:] * steps[:-1].conj(), deg=True)


def detect_springs(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the spring hypotheses in `stroke_index`: each zigzag, with and without separately drawn leads."""
    for zigzag in stroke_index.zigzag_fits:
        stroke_ids = zigzag.polyline.stroke_ids
        axial_positions = (zigzag.polyline.points / zigzag.axis).real
        endpoints = [complex(zigzag.polyline.points[axial_positions[: zigzag.peak_indices[0] + 1].argmin()])]
        endpoints.append(
            complex(
                zigzag.polyline.points[
                    zigzag.peak_indices[-1] + axial_positions[zigzag.peak_indices[-1] :].argmax()
                ]
            )
        )
        edge_port = {"edge": zigzag.centre + 0.5j * zigzag.axis * zigzag.amplitude}
        # Jitter makes a short straight stroke, such as a hatch mark, resemble a zigzag.
        is_jitter = zigzag.polyline.size < MIN_SPRING_LENGTH and zigzag.amplitude < 3 * JITTER_AMPLITUDE
        start_leads, end_leads = (
            list(_find_leads(stroke_index, zigzag, end, end_index))
            for end_index, end in zip((0, -1), endpoints, strict=True)
        )
        for start_ids, start, is_start_ambiguous in start_leads:
            for end_ids, end, is_end_ambiguous in end_leads:
                ports = {"start": start, "end": end} | edge_port
                only_whole = is_start_ambiguous or is_end_ambiguous or is_jitter
                yield Hypothesis("spring", stroke_ids | start_ids | end_ids, zigzag.score, ports, only_whole)


def _find_leads(
    stroke_index: StrokeIndex, zigzag: Zigzag, end: complex, end_index: int
) -> Iterator[tuple[StrokeIds, complex, bool]]:
    """Yield the options for a spring's `end`: without a lead, and with each line that continues it.

    Each is the lead's stroke ids, the resulting endpoint, and whether the line could equally be a rod.
    """
    yield StrokeIds(), end, False
    direction, peaks = zigzag.axis if end_index else -zigzag.axis, zigzag.polyline.points[zigzag.peak_indices]
    has_lead = ((end - peaks[end_index]) / direction).real > MIN_LEAD_RATIO * zigzag.amplitude
    for line in stroke_index.find_nearby_lines(end, zigzag.amplitude, zigzag.polyline.stroke_ids):
        inner, outer = line.sort_endpoints(zigzag.centre)
        if (
            abs(inner - end) < MAX_LEAD_DISTANCE_RATIO * zigzag.amplitude
            and compute_vector_angle_deg(outer - inner, direction) < MAX_LEAD_ANGLE_DEG
        ):
            yield line.stroke_ids, outer, has_lead or line.size > MAX_LEAD_LENGTH_RATIO * zigzag.polyline.size
