"""Distinguishes a scratch-out gesture from a spring, a coil, hatching or shading.

Shape is not sufficient, since each can be a tight zigzag. A scratch-out is dense, has no leads, and covers
and overshoots the strokes under it. A spring only touches its neighbours, hatching lies beside its line, and
shading stays inside its outline.
"""

from collections.abc import Iterable

import numpy as np

from recognizer import Stroke
from recognizer.geometry import Floats

MIN_DENSITY = 2.0  # stroke length over convex hull perimeter; real springs are below 1.8
MIN_DIAMETER = 24.0  # page units; a smaller scribble is a filled dot
CORE_INSET_FRACTION = 0.2  # of the width, removed from each side to give the core
MIN_CORE_FRACTION = 0.1  # of the stroke's length; a ring around other ink has none in its core
MIN_LEAD_FRACTION = 0.06  # of the diameter; the straight length at each end of a spring
MIN_LEAD_COSINE = 0.85
# Required overshoot: the lesser of page units and a fraction of the width.
OVERSHOOT_DISTANCE, OVERSHOOT_FRACTION = 5.0, 0.15
MIN_COVERED_FRACTION = 0.6  # of a stroke's length, for it to be erased
MIN_TARGET_LENGTH_RATIO = 0.35  # length of overshot ink over the scribble's diameter
COVERAGE_MARGIN = 8.0  # page units by which the hull is expanded for the coverage test
RESAMPLE_COUNT = 200

# A convex hull is represented by its minimum and maximum projections on these directions.
_ANGLES = np.linspace(0, np.pi, 24, endpoint=False)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def find_scratched_out_strokes(stroke: Stroke, page_strokes: Iterable[Stroke]) -> list[Stroke]:
    """Return the `page_strokes` that `stroke` erases, or [] if `stroke` is not a scratch-out gesture."""
    projections = stroke.xy @ _DIRECTIONS
    min_projections, max_projections = projections.min(axis=0), projections.max(axis=0)
    if not _is_scribble(stroke, min_projections, max_projections):
        return []
    diameter = (max_projections - min_projections).max()
    (left, top), (right, bottom) = stroke.xy.min(axis=0) - diameter, stroke.xy.max(axis=0) + diameter
    overshoot = np.minimum(OVERSHOOT_DISTANCE, OVERSHOOT_FRACTION * (max_projections - min_projections))
    erased_strokes, overshot_length = [], 0.0
    for other in page_strokes:
        x, y = other.xy[0].tolist()
        if other is stroke or not (left <= x <= right and top <= y <= bottom):
            continue
        sample_projections = _project_samples(other)
        if (
            _compute_fraction_inside(
                sample_projections, min_projections - COVERAGE_MARGIN, max_projections + COVERAGE_MARGIN
            )
            >= MIN_COVERED_FRACTION
        ):
            erased_strokes.append(other)
            if (
                overshot_fraction := _compute_fraction_inside(
                    sample_projections, min_projections + overshoot, max_projections - overshoot
                )
            ) >= MIN_COVERED_FRACTION / 2:
                overshot_length += overshot_fraction * other.length
    return erased_strokes if overshot_length >= MIN_TARGET_LENGTH_RATIO * diameter else []


def _is_scribble(stroke: Stroke, min_projections: Floats, max_projections: Floats) -> bool:
    widths = max_projections - min_projections
    if widths.max() < MIN_DIAMETER or stroke.length < MIN_DENSITY * np.pi * widths.mean():  # Cauchy's formula
        return False
    sample_projections = _project_samples(stroke)
    if (
        _compute_fraction_inside(
            sample_projections,
            min_projections + CORE_INSET_FRACTION * widths,
            max_projections - CORE_INSET_FRACTION * widths,
        )
        < MIN_CORE_FRACTION
    ):
        return False
    return not _has_leads(stroke, float(widths.max()))


def _has_leads(stroke: Stroke, diameter: float) -> bool:
    """Return whether `stroke` starts and ends with a straight segment parallel to its chord."""
    start, end = stroke.xy[0], stroke.xy[-1]
    chord_length, lead_length = float(np.hypot(*(end - start))), MIN_LEAD_FRACTION * diameter
    if chord_length < (1 - MIN_LEAD_FRACTION) * diameter:
        return False
    first_lead_point, last_lead_point = stroke.interpolate_points([lead_length, stroke.length - lead_length])
    min_lead_projection = (
        min((first_lead_point - start) @ (end - start), (end - last_lead_point) @ (end - start))
        / chord_length
    )
    # Strokes that sweep along the chord also pass this test, but they backtrack over its full length.
    chord_projections = (stroke.xy - start) @ (end - start) / chord_length
    return bool(
        min_lead_projection >= MIN_LEAD_COSINE * lead_length
        and (np.maximum.accumulate(chord_projections) - chord_projections).max() < chord_length / 2
    )


def _project_samples(stroke: Stroke) -> Floats:
    return stroke.sample_points(RESAMPLE_COUNT) @ _DIRECTIONS


def _compute_fraction_inside(projections: Floats, min_projections: Floats, max_projections: Floats) -> float:
    return float(((projections >= min_projections) & (projections <= max_projections)).all(axis=1).mean())
