"""Detection of dashed lines: short collinear strokes with gaps between them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from recognizer.geometry.bounding_boxes import compute_bounding_box, find_nearby_pairs
from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_principal_axis,
    simplify_polyline,
)
from recognizer.graph import find_connected_components
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, compute_edge_weight
from sketch.reading.marks import Mark

MAX_DASH_LENGTH, MAX_GAP, MAX_GAP_RATIO = 75.0, 55.0, 2.5  # the ratio is of the longer dash
MAX_OVERLAP = 2.0
MAX_ANGLE_DEG = 26.0
MAX_OFFSET, OFFSET_RATIO = 5.0, 0.08  # summed: lateral; the ratio is of the distance between two dashes
MIN_DASH_COUNT = 3  # one less if the strokes have the role of dashes
DASHED_LINE_COST = 1.0
MAX_DEVIATION = 14.0  # of a dash from its line; a path that deviates more is split


def detect_dashed_lines(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield the dashed lines of `ink`. A dashed curve gives several."""
    dashes = [
        line
        for line in ink.lines
        if line.size < MAX_DASH_LENGTH and len(ink.edges_by_stroke[line.stroke]) == 1
    ]
    pairs = find_nearby_pairs(dashes, [compute_bounding_box(dash.segment) for dash in dashes], MAX_GAP)
    for chain in find_connected_components(dashes, (pair for pair in pairs if are_consecutive_dashes(*pair))):
        if len(chain) < MIN_DASH_COUNT - 1:
            continue
        axis = compute_principal_axis(np.array([dash.midpoint for dash in chain]))
        chain.sort(key=lambda dash: (dash.midpoint / axis).real)
        has_role = fmean(ink.get_probability(dash, "dash") for dash in chain) > 0.5
        breaks = simplify_polyline(np.array([dash.midpoint for dash in chain]), MAX_DEVIATION)
        for first, last in zip(breaks, [*breaks[1:-1], len(chain)], strict=False):
            if len(section := chain[first:last]) >= MIN_DASH_COUNT - has_role or len(breaks) > 2:
                yield _create_hypothesis(ink, section, min(len(section), MIN_DASH_COUNT - has_role))


def _fit_mark(dashes: Sequence[Edge]) -> Mark:
    ends = np.array([end for dash in dashes for end in dash.segment])
    centre, axis = complex(ends.mean()), compute_principal_axis(ends)
    positions = ((ends - centre) / axis).real
    return Mark("dashed_line", (centre + axis * positions.min(), centre + axis * positions.max()))


def _create_hypothesis(ink: FigureInk, dashes: list[Edge], min_count: int) -> MarkHypothesis:
    weights = {
        dash: compute_edge_weight(ink, dash, 0.5 + 0.4 * ink.get_probability(dash, "dash"), "dash")
        for dash in dashes
    }
    return MarkHypothesis(_fit_mark(dashes), (), -DASHED_LINE_COST, weights, min_count, _fit_mark)


def are_consecutive_dashes(first: Edge, second: Edge) -> bool:
    """Return whether the lines `first` and `second` are collinear, with a gap between them."""
    step = second.midpoint - first.midpoint
    gap = abs(step) - (first.size + second.size) / 2
    axis = (first.size * first.direction**2 + second.size * second.direction**2) ** 0.5
    return (
        -MAX_OVERLAP < gap < min(MAX_GAP, MAX_GAP_RATIO * max(first.size, second.size))
        and compute_line_angle_deg(first.direction, second.direction) < MAX_ANGLE_DEG
        and abs((step * axis.conjugate()).imag) < abs(axis) * (MAX_OFFSET + OFFSET_RATIO * abs(step))
    )
