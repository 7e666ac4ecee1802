"""Merging of selected marks, so that their geometry does not depend on where the pen was lifted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product

from recognizer.geometry.bounding_boxes import compute_bounding_box, find_nearby_pairs
from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_segment_distance,
    compute_vector_angle_deg,
    intersect_lines,
    normalize_vector,
    to_line_frame,
)
from recognizer.graph import find_connected_components
from sketch.reading.marks import Mark

MAX_LINE_GAP, MAX_DASH_GAP = 16.0, 55.0
MAX_GROUND_GAP, GROUND_GAP_RATIO = 22.0, 0.025  # summed; the ratio is of the longer span
MAX_LINE_ANGLE_DEG = 12.0
MAX_STRAY_LENGTH, MIN_STRAY_ANGLE_DEG = 55.0, 20.0  # of a lone hatch mark; to its wall
MAX_SHORT_WALL_LENGTH, MIN_RISER_SLOPE_DEG = 200.0, 60.0  # a flatter line across a gap is a plank
MAX_OFFSET, OFFSET_RATIO, MAX_TOTAL_OFFSET = 5.0, 0.012, 11.0  # from the common chord; of its length
MAX_OVERLAP_FRACTION = 0.25  # of the shorter line; lines that overlap more merge only if they coincide
MIN_GROUND_TURN_DEG, MIN_SHARP_TURN_DEG, MAX_GROUND_TURN_DEG = 6.0, 30.0, 150.0


def merge_marks(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks` with collinear lines and consecutive grounds joined, and chained dimensions divided."""
    marks = [replace(mark, kind="line") if _is_bare_dimension(mark, marks) else mark for mark in marks]
    lines = _merge_pairs([mark for mark in marks if mark.kind == "line"], _join_lines)
    grounds = [mark for mark in marks if mark.kind == "ground"]
    strays = [mark for mark in marks if _is_stray_hatch_mark(mark)]
    walls = {line: wall for line in lines if (wall := _convert_short_wall(line, grounds, strays))}
    grounds = _merge_pairs([*grounds, *walls.values()], _join_grounds)
    wall_strokes = {stroke for wall in walls.values() for stroke in wall.strokes}
    absorbed = {*walls, *(stray for stray in strays if wall_strokes.issuperset(stray.strokes))}
    lines, marks = ([mark for mark in group if mark not in absorbed] for group in (lines, marks))
    dashed_lines = _merge_pairs([mark for mark in marks if mark.kind == "dashed_line"], _join_lines)
    others = [mark for mark in marks if mark.kind not in ("line", "dashed_line", "ground")]
    others = _align_dimensions([part for mark in others for part in _divide_dimension(mark)])
    return [*grounds, *lines, *dashed_lines, *others]


def _is_bare_dimension(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Return whether `mark` is a dimension that won no tick or head, and has no neighbour to share one."""
    return (
        mark.kind == "dimension"
        and len(mark.strokes) == 1
        and len(mark.points) == 2
        and not any(
            other.kind == "dimension" and other is not mark and abs(end - other_end) < MAX_DASH_GAP
            for other in marks
            for end, other_end in product(mark.points, other.points)
        )
    )


def _is_stray_hatch_mark(mark: Mark) -> bool:
    """Return whether `mark` is one short, straight stroke."""
    is_straight = mark.kind in ("line", "unexplained") and len(mark.points) == 2
    return is_straight and sum(stroke.length for stroke in mark.strokes) < MAX_STRAY_LENGTH


def _convert_short_wall(line: Mark, grounds: Sequence[Mark], strays: Sequence[Mark]) -> Mark | None:
    """Return `line`, too short to have much hatching, as ground if it continues one of `grounds`.

    It needs one of `strays` as a hatch mark, unless it is a riser between two grounds.
    """
    if abs(line.points[1] - line.points[0]) > MAX_SHORT_WALL_LENGTH:
        return None
    for start, end in (line.points, line.points[::-1]):
        follows = any(abs(ground.points[-1] - start) < MAX_GROUND_GAP for ground in grounds)
        precedes = any(abs(ground.points[0] - end) < MAX_GROUND_GAP for ground in grounds)
        hatching = [
            stroke
            for stray in strays
            if min(compute_segment_distance(point, (start, end)) for point in stray.points) < MAX_LINE_GAP
            and compute_line_angle_deg(stray.points[1] - stray.points[0], end - start) > MIN_STRAY_ANGLE_DEG
            and to_line_frame(sum(stray.points) / 2, start, end).imag > 0
            for stroke in stray.strokes
        ]
        is_riser = follows and precedes and compute_line_angle_deg(end - start, 1) > MIN_RISER_SLOPE_DEG
        if is_riser or (hatching and (follows or precedes)):
            strokes = tuple(dict.fromkeys((*line.strokes, *hatching)))
            return replace(line, kind="ground", points=(start, end), strokes=strokes, rivals=())
    return None


def _merge_pairs(
    marks: list[Mark], join: Callable[[Mark, Mark], tuple[float, tuple[complex, ...]] | None]
) -> list[Mark]:
    """Return `marks` after repeatedly merging the pairs for which `join` gives a cost and points."""
    while True:
        boxes = [compute_bounding_box(mark.points) for mark in marks]
        joins = [
            (*result, first, second)
            for first, second in find_nearby_pairs(marks, boxes, MAX_DASH_GAP)
            if (result := join(first, second) or join(second, first))
        ]
        if not joins:
            return marks
        remaining, merged = dict.fromkeys(marks), []
        for _, points, first, second in sorted(joins, key=lambda entry: entry[0]):
            if first in remaining and second in remaining:
                del remaining[first], remaining[second]
                strokes = tuple(dict.fromkeys(first.strokes + second.strokes))
                merged.append(replace(first, points=points, strokes=strokes, rivals=()))
        marks = [*remaining, *merged]


def _join_lines(first: Mark, second: Mark) -> tuple[float, tuple[complex, ...]] | None:
    vectors = [mark.points[1] - mark.points[0] for mark in (first, second)]
    if compute_line_angle_deg(*vectors) > MAX_LINE_ANGLE_DEG:
        return None
    axis = max(vectors, key=abs)
    ends = sorted(first.points + second.points, key=lambda end: (end / axis).real)
    length = abs(ends[3] - ends[0])
    gap = length - abs(vectors[0]) - abs(vectors[1])
    offset = max(abs(to_line_frame(end, ends[0], ends[3]).imag) for end in ends[1:3])
    is_retrace = -gap > MAX_OVERLAP_FRACTION * min(map(abs, vectors))
    max_offset = MAX_OFFSET if is_retrace else min(MAX_OFFSET + OFFSET_RATIO * length, MAX_TOTAL_OFFSET)
    max_gap = MAX_LINE_GAP if first.kind == "line" else MAX_DASH_GAP
    return (offset + abs(gap), (ends[0], ends[3])) if gap < max_gap and offset < max_offset else None


def _join_grounds(first: Mark, second: Mark) -> tuple[float, tuple[complex, ...]] | None:
    """Return the gap and the joined points if `second` continues `first`, hatched on the same side."""
    before, after = (first.points[-2], first.points[-1]), (second.points[0], second.points[1])
    gap = abs(after[0] - before[1])
    turn_deg = compute_vector_angle_deg(before[1] - before[0], after[1] - after[0])
    is_closed = any(mark.points[0] == mark.points[-1] for mark in (first, second))
    max_gap = MAX_GROUND_GAP + GROUND_GAP_RATIO * max(abs(before[1] - before[0]), abs(after[1] - after[0]))
    if gap > max_gap or turn_deg > MAX_GROUND_TURN_DEG or is_closed:
        return None
    corner = (before[1] + after[0]) / 2
    if turn_deg > MIN_SHARP_TURN_DEG and abs(intersect_lines(before, after) - corner) < max_gap:
        corner = intersect_lines(before, after)
    is_straight = (
        turn_deg < MIN_GROUND_TURN_DEG
        and compute_segment_distance(corner, (before[0], after[1])) < MAX_TOTAL_OFFSET
        and len(first.points) + len(second.points) < 10
    )
    points = (*first.points[:-1], *([] if is_straight else [corner]), *second.points[1:])
    if len(points) > 3 and abs(points[-1] - points[0]) < MAX_GROUND_GAP:
        points = (*points[:-1], points[0])
    return gap, points


def _divide_dimension(mark: Mark) -> Iterator[Mark]:
    if mark.kind == "dimension":
        yield from (replace(mark, points=span) for span in pairwise(mark.points))
    else:
        yield mark


def _align_dimensions(marks: list[Mark]) -> list[Mark]:
    """Return `marks` with the spans of each chain of dimensions parallel, since a short one is imprecise."""
    vectors = {mark: mark.points[1] - mark.points[0] for mark in marks if mark.kind == "dimension"}
    links = (
        (first, second)
        for first, second in combinations(vectors, 2)
        if compute_line_angle_deg(vectors[first], vectors[second]) < MAX_LINE_ANGLE_DEG
        and any(abs(a - b) < MAX_GROUND_GAP for a, b in product(first.points, second.points))
    )
    aligned = {}
    for chain in find_connected_components(vectors, links):
        axis = normalize_vector(sum(vectors[mark] ** 2 for mark in chain) ** 0.5)
        for mark in chain:
            centre, half_span = sum(mark.points) / 2, axis * (vectors[mark] / axis).real / 2
            aligned[mark] = replace(mark, points=(centre - half_span, centre + half_span))
    return [aligned.get(mark, mark) for mark in marks]
