"""Detection of polygons: cycles of straight edges, rounded outlines, and boxes that a surface closes."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from recognizer.geometry.planar import (
    ComplexPoints,
    Segment,
    are_segments_crossing,
    compute_line_angle_deg,
    compute_polyline_distances,
    compute_segment_distance,
    compute_vector_angle_deg,
    intersect_lines,
    normalize_vector,
    project_onto_segment,
    resample_polyline,
)
from recognizer.grouping.outlines import Outline, score_isolated_outline
from recognizer.grouping.polylines import compute_ramp_score
from sketch.reading.extraction.curves import MAX_PIN_SIZE, smooth_curve
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, create_hypothesis
from sketch.reading.marks import Mark

CORNER_GAP, CORNER_GAP_RATIO, MAX_CORNER_GAP = 13.0, 0.12, 42.0  # the ratio is of the shorter edge
MAX_GAP_EDGE_RATIO = 0.75  # of the shorter edge
MAX_OVERSHOOT_RATIO = 0.4  # likewise, between the ends of two edges that cross
GAP_WEIGHT = 0.004  # subtracted from the score per unit of mean gap, so that the tightest cycle wins
MIN_CORNER_DEG, MAX_CORNER_DEG = 14.0, 177.0  # change of direction
MAX_EDGE_COUNT, MAX_STEP_COUNT = 12, 400  # per cycle; per search from one edge
MIN_POLYGON_SIZE, MIN_POLYGON_WIDTH = 22.0, 6.0
MIN_SHAPE_PROBABILITY = 0.03
MAX_HANGING_WIDTH = 60.0
MIN_PINNED_CORNER_COUNT, PIN_TOLERANCE = 3, 12.0  # so many pins make an outline a frame of bars
MIN_BAR_LENGTH = 75.0  # of such a frame; the corners of a roller also have circles
OUTLINE_SCORE_FACTOR = 0.95  # a cycle of edges has more accurate corners than a hull
SURFACE_GAP, SURFACE_GAP_RATIO = 15.0, 0.03  # summed: from a box's open end; the ratio is of its side
OPEN_BOX_ANGLE_SCORE_RANGE_DEG = (14.0, 30.0)  # from a right angle
MIN_HANGING_ASPECT_RATIO = 3.0  # a wider U under a surface is a bar on two strings
MAX_ARM_DIFFERENCE_RATIO = 0.25  # between the two open sides as vectors, over their total length
OPEN_BOX_SCORE = 0.7
MAX_THIN_END_LENGTH, MIN_THIN_ASPECT_RATIO = 36.0, 3.0
MIN_CLOSING_RATIO = 0.7  # of the opening, that the surface must span
ROUNDED_TRIANGLE_SCORE = 0.8
MAX_ROUNDED_BOX_SCORE = 0.3  # an outline with a higher box score is no rounded triangle
ROUNDED_TRIANGLE_SCORE_RANGE = (0.54, 0.46)  # fraction of the hull in three corners: 0.41 for an ellipse
CUT_CORNER_SCORE_RANGE, MIN_COVERAGE_SCORE = (40.0, 100.0), 0.5  # distance from the polygon
OVAL_SCORE, OVAL_POINT_COUNT = 0.4, 33

type DirectedEdge = tuple[Edge, complex, complex]  # an edge, and its ends in the order of travel


def detect_polygons(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield the closed outlines of `ink` that are not part of a truss or of a pinned frame."""
    lines = [line for line in ink.lines if ink.get_probability(line, "shape") > MIN_SHAPE_PROBABILITY]
    members = ink.truss_members
    successors = _find_successors([line for line in lines if line not in members])
    pins = [
        edge.midpoint
        for edge in ink.edges
        if edge.shape != "line" and edge.size < MAX_PIN_SIZE and ink.get_probability(edge, "arrowhead") < 0.5
    ]
    outlines = [
        (corners, edges, score * _score_coverage(corners, edges))
        for corners, edges, score in _fit_outlines(ink)
    ]
    candidates = [*_fit_cycles(successors), *outlines, *_fit_open_boxes(ink, successors)]
    for corners, edges, score in candidates:
        pin_count = sum(any(abs(pin - corner) < PIN_TOLERANCE for pin in pins) for corner in corners)
        min_side = min(abs(end - start) for start, end in pairwise(corners))
        is_frame = pin_count >= MIN_PINNED_CORNER_COUNT and min_side > MIN_BAR_LENGTH
        if not is_frame and members.isdisjoint(edges):
            yield create_hypothesis(ink, Mark("polygon", _square_thin_ends(corners), score=score), edges)


def _square_thin_ends(corners: list[complex]) -> tuple[complex, ...]:
    """Return `corners`, with square ends if they are a thin bar, whose ends are too short to have a slant."""
    if len(corners) == 4:
        a, b, c, d = min(corners, corners[1:] + corners[:1], key=lambda order: abs(order[1] - order[0]))
        axis = normalize_vector(c + d - a - b)
        start, end = (b - a) / axis, (c - d) / axis
        if max(abs(start), abs(end)) < min(
            MAX_THIN_END_LENGTH, abs(c + d - a - b) / 2 / MIN_THIN_ASPECT_RATIO
        ):
            start_shift, end_shift = axis * start.real / 2, axis * end.real / 2
            return a + start_shift, b - start_shift, c - end_shift, d + end_shift
    return tuple(corners)


def _find_successors(lines: Sequence[Edge]) -> dict[DirectedEdge, list[DirectedEdge]]:
    """Return, for each direction of each of `lines`, the lines that start near its end, nearest first."""
    directed = [(line, *ends) for line in lines for ends in (line.segment, line.segment[::-1])]
    successors: dict[DirectedEdge, list[DirectedEdge]] = {entry: [] for entry in directed}
    sizes = np.array([line.size for line, _, _ in directed])
    starts = np.array([start for _, start, _ in directed])
    hook_lengths = np.array([line.get_hook_length(start) for line, start, _ in directed])
    for entry in directed:
        line, start, end = entry
        shorter, gaps = np.minimum(sizes, line.size), np.abs(starts - end)
        gaps = np.maximum(gaps - hook_lengths - line.get_hook_length(end), gaps / 3)
        limits = np.minimum(CORNER_GAP + CORNER_GAP_RATIO * shorter, MAX_CORNER_GAP)
        for index in np.flatnonzero(
            (gaps >= limits) & (gaps < np.minimum(MAX_OVERSHOOT_RATIO * shorter, MAX_CORNER_GAP))
        ).tolist():
            if are_segments_crossing(start, end, *directed[index][1:]):
                gaps[index] = 0.9 * limits[index]
        indices = np.flatnonzero(gaps < np.minimum(limits, MAX_GAP_EDGE_RATIO * shorter))
        for other in (directed[index] for index in indices[gaps[indices].argsort(kind="stable")].tolist()):
            if (
                other[0] is not line
                and compute_vector_angle_deg(end - start, other[2] - other[1]) < MAX_CORNER_DEG
            ):
                successors[entry].append(other)
    return successors


def _generate_paths(
    path: list[DirectedEdge], successors: dict[DirectedEdge, list[DirectedEdge]], excluded: set[Edge]
) -> Iterator[list[DirectedEdge]]:
    """Yield `path` and its extensions without `excluded` edges, shortest first."""
    paths = [path]
    for path in paths:
        yield path
        if len(path) < MAX_EDGE_COUNT and len(paths) < MAX_STEP_COUNT:
            paths += [
                [*path, entry]
                for entry in successors[path[-1]]
                if entry[0] not in excluded
                and all(
                    entry[0] is not edge and (index == 0 or abs(entry[2] - start) > CORNER_GAP)
                    for index, (edge, start, _) in enumerate(path)
                )
            ]


def _fit_cycles(
    successors: dict[DirectedEdge, list[DirectedEdge]],
) -> Iterator[tuple[list[complex], Sequence[Edge], float]]:
    visited: set[Edge] = set()
    for first in islice(successors, 0, None, 2):
        visited.add(first[0])
        for path in _generate_paths([first], successors, visited):
            if len(path) > 2 and first in successors[path[-1]] and (corners := _compute_corners(path)):
                mean_gap = sum(abs(b[1] - a[2]) for a, b in pairwise([*path, first])) / len(path)
                # Only three or four corners are typical of a body; a longer cycle may be several outlines.
                score = (1.0 if len(corners) <= 4 else 0.7) - GAP_WEIGHT * mean_gap
                yield corners, [edge for edge, _, _ in path], score


def _compute_corner(before: Segment, after: Segment) -> complex:
    """Return the intersection of `before` and `after` if it is near their ends; otherwise their midpoint."""
    midpoint = (before[1] + after[0]) / 2
    if compute_line_angle_deg(before[1] - before[0], after[1] - after[0]) < MIN_CORNER_DEG:
        return midpoint
    corner = intersect_lines(before, after)
    return corner if abs(corner - midpoint) < MAX_CORNER_GAP else midpoint


def _compute_corners(cycle: list[DirectedEdge]) -> list[complex] | None:
    """Return the corners of `cycle`, or None unless it is a simple polygon with some area."""
    corners = [
        _compute_corner(before[1:], after[1:])
        for before, after in pairwise([cycle[-1], *cycle])
        if compute_vector_angle_deg(before[2] - before[1], after[2] - after[1]) > MIN_CORNER_DEG
    ]
    if len(corners) < 3:
        return None
    sides = list(pairwise([*corners, corners[0]]))
    area = abs(sum((start.conjugate() * end).imag for start, end in sides)) / 2
    size = max(abs(end - start) for start, end in sides)
    is_crossed = any(
        are_segments_crossing(*side, *other)
        for index, side in enumerate(sides)
        for other in sides[index + 2 :]
    )
    return None if is_crossed or size < MIN_POLYGON_SIZE or area < MIN_POLYGON_WIDTH * size else corners


def _fit_outlines(ink: FigureInk) -> Iterator[tuple[list[complex], Sequence[Edge], float]]:
    """Yield the boxes and triangles that their hulls reveal, and other closed curves."""
    for loop in ink.stroke_index.loops:
        edges = ink.get_edges(loop.stroke_ids)
        if loop.size < MIN_POLYGON_SIZE or _compute_max_gap(loop) > MAX_CORNER_GAP:
            continue
        if loop.box_score:
            yield loop.quadrilateral_corners, edges, _score_outline(loop, loop.box_score)
        if loop.triangle_score:
            yield (
                loop.triangle_corners,
                edges,
                max(_score_outline(loop, loop.triangle_score), ROUNDED_TRIANGLE_SCORE * loop.closure_score),
            )
        elif (
            loop.box_score < MAX_ROUNDED_BOX_SCORE and loop.size > MAX_PIN_SIZE and len(loop.stroke_ids) == 1
        ):
            if score := compute_ramp_score(loop.triangle_area_fraction, ROUNDED_TRIANGLE_SCORE_RANGE):
                yield loop.triangle_corners, edges, ROUNDED_TRIANGLE_SCORE * score * loop.closure_score
            elif any(edge.shape != "line" for edge in edges) and not (loop.circle_score or loop.box_score):
                yield _smooth_outline(loop.polyline.points), edges, OVAL_SCORE * loop.closure_score
    for edge in ink.edges:
        if edge.shape == "curve" and edge.size > MAX_PIN_SIZE and abs(edge.end - edge.start) < edge.size / 5:
            yield _smooth_outline(edge.points), [edge], OVAL_SCORE


def _score_coverage(corners: list[complex], edges: Sequence[Edge]) -> float:
    """Return a factor below 1 if the polygon `corners` cuts off a corner between long lines of `edges`."""
    ends = [
        end for edge in edges if edge.shape == "line" and edge.size > MIN_BAR_LENGTH for end in edge.segment
    ]
    distance = compute_polyline_distances(np.array(ends), [*corners, corners[0]]).max(initial=0)
    return max(compute_ramp_score(distance, CUT_CORNER_SCORE_RANGE), MIN_COVERAGE_SCORE)


def _smooth_outline(points: ComplexPoints) -> list[complex]:
    return list(smooth_curve(resample_polyline(np.append(points, points[0]), 4 * OVAL_POINT_COUNT))[:-1])


def _compute_max_gap(loop: Outline) -> float:
    """Return the greatest distance from the hull of `loop` to its ink."""
    boundary = resample_polyline(np.append(loop.hull, loop.hull[0]), OVAL_POINT_COUNT)
    return float(loop.polyline.compute_distances(boundary).max())


def _score_outline(loop: Outline, shape_score: float) -> float:
    gap_cost = 2 * GAP_WEIGHT * loop.polyline.bridged_length / len(loop.stroke_ids)
    return max(OUTLINE_SCORE_FACTOR * score_isolated_outline(shape_score) - gap_cost, 0.1)


def _fit_open_boxes(
    ink: FigureInk, successors: dict[DirectedEdge, list[DirectedEdge]]
) -> Iterator[tuple[list[complex], Sequence[Edge], float]]:
    """Yield each three-sided box whose open ends both lie on another edge."""
    shapes: list[tuple[list[complex], Sequence[Edge], float]] = [
        (bend.corners, ink.get_edges(bend.polyline.stroke_ids), bend.score)
        for bend in ink.stroke_index.u_shapes
        if len(bend.polyline.stroke_ids) == 1
    ]
    for first in successors:
        for second in successors[first]:
            for third in successors[second]:
                if (first[1].real, first[1].imag) < (third[2].real, third[2].imag):
                    inner_corners = (
                        _compute_corner(first[1:], second[1:]),
                        _compute_corner(second[1:], third[1:]),
                    )
                    shapes.append(([first[1], *inner_corners, third[2]], [first[0], second[0], third[0]], 1))
    for corners, edges, shape_score in shapes:
        sides = [end - start for start, end in pairwise([*corners, corners[0]])]
        error_deg = max(abs(90 - compute_vector_angle_deg(*pair)) for pair in pairwise(sides[:3]))
        score = min(shape_score, compute_ramp_score(error_deg, OPEN_BOX_ANGLE_SCORE_RANGE_DEG))
        is_hanging = compute_vector_angle_deg(sides[0], 1j) < 45
        if (
            not score
            or abs(sides[0] + sides[2]) > MAX_ARM_DIFFERENCE_RATIO * (abs(sides[0]) + abs(sides[2]))
            or (is_hanging and abs(sides[0]) < MIN_HANGING_ASPECT_RATIO * abs(sides[1]))
            or (is_hanging and abs(sides[1]) > MAX_HANGING_WIDTH)
        ):
            continue
        gap = SURFACE_GAP + SURFACE_GAP_RATIO * abs(sides[0])
        for surface in ink.find_nearby_edges(corners[0], gap):
            if (
                surface not in edges
                and surface.size > abs(sides[3]) + SURFACE_GAP / 2
                and surface.shape == "line"
                and compute_segment_distance(corners[3], surface.segment) < gap
            ):
                start, end = (project_onto_segment(corners[index], *surface.segment) for index in (0, 3))
                if abs(end - start) > MIN_CLOSING_RATIO * abs(sides[3]):
                    yield [start, *corners[1:3], end], edges, OPEN_BOX_SCORE * score
                    break
