"""Detection of ground: a line, curve or circle with hatching along one side, or an outline filled with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np

from recognizer.geometry.planar import (
    ComplexPoints,
    compute_line_angle_deg,
    is_inside_polygon,
    resample_polyline,
)
from recognizer.grouping.polylines import StrokeIds
from sketch.reading.detectors.hatching import detect_scribble, project_onto_line
from sketch.reading.extraction.curves import PLAIN_WEIGHT, smooth_curve
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, compute_edge_weight, create_hypothesis
from sketch.reading.extraction.role_evidence import MAX_HATCH_LENGTH
from sketch.reading.marks import Mark

HATCH_LENGTH_RANGE = (7.0, MAX_HATCH_LENGTH)
MAX_TYPICAL_HATCH_LENGTH = 55.0  # a longer mark needs the role of hatching, or a slant and a free end
MIN_HATCH_PROBABILITY = 0.3
ROOT_GAP, ROOT_GAP_RATIO = 6.0, 0.3  # summed: from the surface to a mark; the ratio is of its length
LOOSE_ROOT_GAP = 10.0  # added to that, for a mark with the role of hatching among similar ones
STRAY_MARK_DISCOUNT = 0.3  # for a mark that crosses or misses the surface
MAX_CROSSING_FRACTION = 0.42  # of a mark, on the other side of the surface
MIN_HATCH_ANGLE_DEG, MAX_SLANT_DEG, ANGLE_TOLERANCE_DEG = 14.0, 80.0, 28.0
LENGTH_RATIO_RANGE = (0.35, 2.0)  # of the median length
MIN_SURFACE_LENGTH = 36.0
MIN_HATCH_COUNT = 3  # one less if the marks have the role of hatching
LONG_MARK_WEIGHT = 0.45
MIN_SPREAD_RATIO = 0.12  # of the size of the surface, that so few marks must span
MAX_SCRIBBLE_DEPTH = 90.0
GROUND_COST = 1.0  # so that a line does not take a few marks from the ground that it lies on
UNCOVERED_COST, MIN_FULL_COVERAGE = 1.2, 0.5  # so that a long rod does not take the marks of its guide
MIN_BOX_SCORE, BOX_EDGE_DISCOUNT = 0.9, 0.3  # per mark, so that a box leaves them to the floor under it
ROOT_GAP_WEIGHT = 0.01  # per unit, so that the nearest surface wins a mark
CIRCLE_POINT_COUNT = 48
MIN_CURVED_HATCH_COUNT = 4
MIN_FILL_COUNT, MAX_FILL_ANGLE_DEG = 4, 12.0


class _HatchMark(NamedTuple):
    edge: Edge
    local_direction: complex  # from its root, in the frame of the surface
    gap: float  # from the surface to its root
    side: int  # 1 on the right of the surface, -1 on its left; 0 if it crosses or does not reach it
    has_role: bool


def compute_hatch_weight(ink: FigureInk, edge: Edge) -> float:
    """Return the weight of `edge` as a hatch mark."""
    probability = ink.get_probability(edge, "hatching")
    # Long marks are often classified as shapes.
    shape_weight = (
        LONG_MARK_WEIGHT * ink.get_probability(edge, "shape") * min(edge.size / MAX_TYPICAL_HATCH_LENGTH, 1)
    )
    return compute_edge_weight(ink, edge, 0.6 + 0.2 * probability, "hatching") + shape_weight


def find_hatch_candidates(ink: FigureInk) -> list[Edge]:
    """Return the edges of `ink` that have the shape of a hatch mark."""
    return [
        edge
        for edge in ink.edges
        if HATCH_LENGTH_RANGE[0] < edge.size < HATCH_LENGTH_RANGE[1]
        and edge not in ink.truss_members
        and (edge.shape == "line" or edge.polyline.width_ratio < 0.4)
        and (
            ink.get_probability(edge, "hatching") > MIN_HATCH_PROBABILITY
            or (
                edge.size > 0.6 * edge.stroke.length
                and (edge.size < MAX_TYPICAL_HATCH_LENGTH or _has_free_end(ink, edge))
            )
        )
    ]


def _has_free_end(ink: FigureInk, edge: Edge) -> bool:
    return any(
        all(other.stroke is edge.stroke for other in ink.find_nearby_edges(end, 2 * ROOT_GAP))
        for end in edge.segment
    )


def detect_grounds(ink: FigureInk, outlines: Sequence[MarkHypothesis]) -> Iterator[MarkHypothesis]:
    """Yield the hatched edges of `ink`, and the hatched circles and polygons among `outlines`."""
    candidates = find_hatch_candidates(ink)
    endpoints = np.array([edge.segment for edge in candidates]).reshape(-1, 2)
    box_edges = {
        edge
        for outline in outlines
        if len(outline.mark.points) == len(outline.edges) == 4 and outline.mark.score > MIN_BOX_SCORE
        for edge in outline.edges
    }
    for edge in ink.edges:
        if edge.shape != "other" and edge.size > MIN_SURFACE_LENGTH:
            for side, weights, min_count in _find_hatching(ink, edge.points, candidates, endpoints):
                points = edge.segment if edge.shape == "line" else smooth_curve(edge.points)
                min_count = min_count if edge.shape == "line" else MIN_CURVED_HATCH_COUNT
                mark = Mark("ground", points[::side])
                first_midpoint = max((hatch.midpoint for hatch in weights), key=lambda p: abs(p - edge.start))
                coverage = max(abs(hatch.midpoint - first_midpoint) for hatch in weights) / edge.size
                cost = GROUND_COST + UNCOVERED_COST * max(0, 1 - coverage / MIN_FULL_COVERAGE)
                if edge in box_edges:
                    weights = {hatch: weight - BOX_EDGE_DISCOUNT for hatch, weight in weights.items()}
                hypothesis = create_hypothesis(ink, mark, [edge], weights, min_count, -cost)
                yield replace(hypothesis, mark=replace(mark, score=_score_side(edge.points, weights, side)))
            yield from _detect_scribbled_ground(ink, edge)
    for outline in outlines:
        yield from _detect_hatched_outline(ink, outline, candidates, endpoints)


def _score_side(surface: ComplexPoints, hatching: Iterable[Edge], side: int) -> float:
    """Return 1 if `hatching` lies wholly on `side` of `surface`, and 0 if at least half of it does not."""
    _, _, offsets = project_onto_line(np.array([edge.segment for edge in hatching]), surface)
    return max(0.0, side * float(offsets.imag.sum() / np.abs(offsets.imag).sum()))


def _find_hatching(
    ink: FigureInk, surface: ComplexPoints, candidates: list[Edge], endpoints: ComplexPoints
) -> Iterator[tuple[int, dict[Edge, float], int]]:
    """Yield each hatched side of `surface` (1 for its right), its marks' weights and their minimum count."""
    max_gaps = ROOT_GAP + ROOT_GAP_RATIO * np.abs(endpoints[:, 1] - endpoints[:, 0])
    coarse_points = surface[:: len(surface) // 24 + 1]
    margin = abs(coarse_points[1] - coarse_points[0]) + LOOSE_ROOT_GAP
    distances = np.abs(endpoints[..., None] - coarse_points).min(axis=(1, 2), initial=np.inf)
    indices = np.flatnonzero(distances < max_gaps + margin)
    if len(indices) < MIN_HATCH_COUNT - 1:
        return
    _, tangents, offsets = project_onto_line(endpoints[indices], surface)
    surface_size = float(np.abs(surface - surface[0]).max())
    marks = []
    for row, index in enumerate(indices.tolist()):
        edge, root = candidates[index], int(abs(offsets[row, 1]) < abs(offsets[row, 0]))
        offset = complex(offsets[row, root])
        vector = complex((edge.segment[1 - root] - edge.segment[root]) / tangents[row, root])
        angle_deg, has_role = compute_line_angle_deg(vector, 1), ink.get_probability(edge, "hatching") > 0.5
        if (
            abs(offset) < max_gaps[index] + LOOSE_ROOT_GAP * has_role
            and angle_deg > MIN_HATCH_ANGLE_DEG
            and edge.size < surface_size
            and (edge.size < MAX_TYPICAL_HATCH_LENGTH or angle_deg < MAX_SLANT_DEG or has_role)
        ):
            is_rooted = abs(offset) < max_gaps[index] and -offset.imag / vector.imag < MAX_CROSSING_FRACTION
            side = (1 if vector.imag > 0 else -1) * is_rooted
            marks.append(_HatchMark(edge, vector / abs(vector), abs(offset), side, has_role))
    for side in 1, -1:
        examples = [mark for mark in marks if mark.side == side or (not mark.side and mark.has_role)]
        typical_marks = _filter_similar_marks(examples, examples)
        if not any(mark.side for mark in typical_marks):
            continue
        has_role = 2 * sum(mark.has_role for mark in typical_marks) >= len(typical_marks)
        spread = max(abs(mark.edge.midpoint - typical_marks[0].edge.midpoint) for mark in typical_marks)
        if len(typical_marks) >= MIN_HATCH_COUNT - has_role and (
            len(typical_marks) > MIN_HATCH_COUNT or spread > MIN_SPREAD_RATIO * surface_size
        ):
            weights = {
                mark.edge: compute_hatch_weight(ink, mark.edge)
                - ROOT_GAP_WEIGHT * mark.gap
                - STRAY_MARK_DISCOUNT * (mark.side != side)
                for mark in _filter_similar_marks(marks, typical_marks)
            }
            yield side, weights, MIN_HATCH_COUNT - has_role


def _filter_similar_marks(marks: list[_HatchMark], examples: list[_HatchMark]) -> list[_HatchMark]:
    """Return the `marks` that resemble other `examples` in length, and in angle to page or surface."""
    if len(examples) < 2:
        return []
    median_length = median(example.edge.size for example in examples)
    axes, example_axes = (
        np.array([(mark.local_direction, mark.edge.direction) for mark in group]) ** 2
        for group in (marks, examples)
    )
    are_parallel = np.abs(axes[:, None] - example_axes).min(axis=2) < 2 * np.sin(
        np.radians(ANGLE_TOLERANCE_DEG)
    )
    parallel_counts = are_parallel.sum(axis=1)
    return [
        mark
        for mark, count in zip(marks, parallel_counts.tolist(), strict=True)
        if LENGTH_RATIO_RANGE[0] < mark.edge.size / median_length < LENGTH_RATIO_RANGE[1]
        and count > 1
        and (2 * count > parallel_counts.max() or mark.has_role)
    ]


def _detect_scribbled_ground(ink: FigureInk, edge: Edge) -> Iterator[MarkHypothesis]:
    if edge.shape == "line" and (scribble := detect_scribble(ink.stroke_index, edge.points, StrokeIds())):
        edges = ink.get_edges(scribble.stroke_ids)
        if edge not in edges and edge not in ink.truss_members and scribble.depth < MAX_SCRIBBLE_DEPTH:
            mark = Mark("ground", edge.segment[:: scribble.side], score=scribble.score)
            hypothesis = create_hypothesis(ink, mark, [edge, *edges], bonus=GROUND_COST + PLAIN_WEIGHT)
            yield replace(hypothesis, mark=replace(mark, score=1.0))


def _detect_hatched_outline(
    ink: FigureInk, outline: MarkHypothesis, candidates: list[Edge], endpoints: ComplexPoints
) -> Iterator[MarkHypothesis]:
    """Yield `outline` as a closed ground if parallel lines fill it, or if it is a circle with hatching."""
    mark = outline.mark
    if mark.kind == "circle":
        if 2 * mark.radius < MIN_SURFACE_LENGTH:
            return
        corners = (
            mark.points[0] + mark.radius * np.exp(np.linspace(0, 2j * np.pi, CIRCLE_POINT_COUNT + 1))
        ).tolist()
        corners[-1] = corners[0]
        for side, weights, _ in _find_hatching(
            ink, resample_polyline(np.array(corners), 4 * CIRCLE_POINT_COUNT), candidates, endpoints
        ):
            ground = replace(mark, kind="ground", points=tuple(corners[::side]), radius=0.0)
            yield create_hypothesis(ink, ground, outline.edges, weights, MIN_CURVED_HATCH_COUNT, -GROUND_COST)
    else:
        corners = [*mark.points, mark.points[0]]
        if (np.array(corners[:-1]).conj() * corners[1:]).imag.sum() < 0:
            corners.reverse()
    if weights := _find_fill(ink, corners, outline.edges):
        ground = replace(mark, kind="ground", points=tuple(corners), radius=0.0)
        yield create_hypothesis(ink, ground, outline.edges, weights, MIN_FILL_COUNT - 1, -GROUND_COST / 2)


def _find_fill(ink: FigureInk, corners: list[complex], outline_edges: Sequence[Edge]) -> dict[Edge, float]:
    """Return the weights of the parallel lines that fill the polygon `corners`, or nothing."""
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    lines = [
        line
        for line in ink.lines
        if left < line.midpoint.real < right
        and top < line.midpoint.imag < bottom
        and ink.get_probability(line, "shape") + ink.get_probability(line, "hatching") > 0.5
        and line.size > 0.6 * line.stroke.length
        and line not in outline_edges
        and is_inside_polygon(line.midpoint, corners)
    ]
    if len(lines) < MIN_FILL_COUNT - 1:
        return {}
    axis = sum(line.direction**2 for line in lines) ** 0.5
    fill = [line for line in lines if compute_line_angle_deg(line.direction, axis) < MAX_FILL_ANGLE_DEG]
    boundary = resample_polyline(np.array(corners), 4 * CIRCLE_POINT_COUNT)
    fill = [
        line
        for line in fill
        if np.abs(np.array(line.segment)[:, None] - boundary).min(axis=1).max() < ROOT_GAP + 0.2 * line.size
    ]
    has_role = any(ink.get_probability(line, "hatching") > 0.5 for line in fill)
    if len(fill) < MIN_FILL_COUNT - has_role:
        return {}
    return {line: compute_edge_weight(ink, line, 0.8, "hatching", "shape") for line in fill}
