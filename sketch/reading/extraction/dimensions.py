"""Detection of dimension lines: a line with a tick or an outward arrowhead at both ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from recognizer.geometry.planar import (
    Segment,
    compute_line_angle_deg,
    compute_segment_distance,
    normalize_vector,
    sort_endpoints_by_distance,
    to_line_frame,
)
from sketch.reading.extraction.arrows import is_loaded_line
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, compute_edge_weight, create_hypothesis
from sketch.reading.marks import Mark

MIN_SPAN_LENGTH, MIN_HEADED_LENGTH = 30.0, 48.0
TICK_LENGTH_RANGE = (12.0, 75.0)
MIN_TICK_ANGLE_DEG, MIN_TICK_SIDE_FRACTION = 38.0, 0.13  # the fraction of a tick on each side of the line
MAX_OTHER_ROLE_PROBABILITY = 0.9
OVERSHOOT_RATIO = 0.015  # of the length, by which a line may pass its tick
END_GAP = 15.0  # along the line, from its end to a tick or an arrowhead
MAX_HEAD_SIZE, MIN_HEAD_WIDTH, MIN_HEAD_DEPTH = 50.0, 3.0, 6.0
MIN_HEAD_BALANCE = 0.22  # the width of a head on one side of the line, over that on the other
MAX_EXTENSION_ANGLE_DEG, MAX_EXTENSION_OVERSHOOT, EXTENSION_GAP = 12.0, 40.0, 5.0
MAX_SHORT_EXTENSION_ANGLE_DEG = 25.0
MAX_TOUCHING_EXTENSION_LENGTH = 160.0  # a longer line that touches other ink at its far end is a part
MAX_LABEL_GAP, MAX_SPLIT_OFFSET = 260.0, 12.0  # between the halves of a line that its label interrupts
MIN_SPAN_TICK_RATIO = 1.3
CLUTTER_WEIGHT = 0.6  # of other small ink at an end, such as the second tick where two spans meet
DIMENSION_BONUS = 0.3  # if the roles confirm both ends
DIMENSION_COST = 0.4  # otherwise; leaves the line its plain weight, so that the ticks and heads decide
DISTANCE_WEIGHT = 0.005  # per unit, so that the nearest span wins a shared tick


@dataclass
class _Terminator:
    """The ink at one end of a line. `position` is where a tick crosses it, or the end itself."""

    position: complex
    ticks: list[Edge] = field(default_factory=list)
    barbs: list[Edge] = field(default_factory=list)
    extensions: list[Edge] = field(default_factory=list)
    has_head: bool = False


def detect_dimensions(ink: FigureInk, arrows: Sequence[MarkHypothesis]) -> Iterator[MarkHypothesis]:
    """Yield the dimension lines of `ink`, given its `arrows`. Ticks may divide one into several spans."""
    halves: list[tuple[Edge, complex, _Terminator]] = []
    for line in ink.lines:
        is_shape = line.size > MIN_SPAN_LENGTH and ink.get_probability(line, "shape") > 0.03
        if is_shape and not is_loaded_line(line, arrows):
            first, last = (_find_terminator(ink, line, *ends) for ends in (line.segment[::-1], line.segment))
            yield from _create_dimension(ink, [line], first, last)
            for free_end, terminator, other in (line.start, last, first), (line.end, first, last):
                if (terminator.ticks or terminator.has_head) and not (other.ticks or other.has_head):
                    halves.append((line, free_end, terminator))
    for index, (line, free_end, terminator) in enumerate(halves):
        for other_line, other_end, other_terminator in halves[:index]:
            span = terminator.position, other_terminator.position
            if _is_interrupted_span(ink, span, (free_end, other_end)):
                yield from _create_dimension(ink, [line, other_line], terminator, other_terminator)


def _is_interrupted_span(ink: FigureInk, span: Segment, gap: Segment) -> bool:
    """Return whether `gap` lies within `span`, and is a pen lift or holds text and no other ink."""
    start, end = (to_line_frame(point, *span) for point in gap)
    if not (
        max(abs(start.imag), abs(end.imag)) < MAX_SPLIT_OFFSET
        and 0 < start.real < end.real + END_GAP < abs(span[1] - span[0]) + END_GAP
        and end.real - start.real < MAX_LABEL_GAP
    ):
        return False
    centre, radius = (gap[0] + gap[1]) / 2, abs(gap[1] - gap[0]) / 2
    has_text = any(abs(sum(stroke.bounding_box) / 2 - centre) < radius for stroke in ink.text_strokes)
    is_clear = all(
        edge.size < MAX_HEAD_SIZE or point in edge.segment
        for point in gap
        for edge in ink.find_nearby_edges(point, END_GAP)
    )
    return is_clear and (has_text or radius < END_GAP / 2)


def _find_crossing(edge: Edge, tail: complex, end: complex) -> tuple[float, float, float] | None:
    """Return where `edge` crosses the line from `tail` to `end`, and its two lateral extents, sorted."""
    first, last = (to_line_frame(point, tail, end) for point in edge.segment)
    if edge.shape != "line" or compute_line_angle_deg(last - first, 1) < MIN_TICK_ANGLE_DEG:
        return None
    position = first.real - first.imag * (last - first).real / (last - first).imag
    low, high = sorted((first.imag, last.imag))
    return position, min(-low, high), max(-low, high)


def _is_tick(ink: FigureInk, edge: Edge, lesser_extent: float, greater_extent: float) -> bool:
    return (
        TICK_LENGTH_RANGE[0] < edge.size < TICK_LENGTH_RANGE[1]
        and lesser_extent > MIN_TICK_SIDE_FRACTION * (lesser_extent + greater_extent)
        and edge.size > 0.6 * edge.stroke.length
        and ink.get_probability(edge, "hatching") < MAX_OTHER_ROLE_PROBABILITY
    )


def _find_terminator(ink: FigureInk, line: Edge, tail: complex, end: complex) -> _Terminator:
    terminator, direction, length = _Terminator(end), normalize_vector(end - tail), abs(end - tail)
    hook_length = max(line.get_hook_length(end), OVERSHOOT_RATIO * length)
    end -= direction * hook_length / 2
    for edge in ink.find_nearby_edges(end, END_GAP + hook_length / 2):
        if edge is line:
            continue
        crossing = _find_crossing(edge, tail, end)
        if crossing and _is_tick(ink, edge, *crossing[1:]):
            terminator.ticks.append(edge)
            terminator.position = tail + direction * crossing[0]
        elif edge.size < MAX_HEAD_SIZE and _is_barb(ink, edge, end + direction * hook_length / 2, direction):
            terminator.barbs.append(edge)
        elif crossing and _is_extension(ink, edge, end, direction, crossing[1]):
            terminator.extensions.append(edge)
    if terminator.barbs and length > MIN_HEADED_LENGTH:
        local_points = (np.concatenate([barb.points for barb in terminator.barbs]) - end) / direction
        offsets = local_points.imag[local_points.real < local_points.real.max() - MIN_HEAD_DEPTH]
        lesser, greater = sorted((offsets.max(initial=0), -offsets.min(initial=0)))
        terminator.has_head = bool(lesser > max(MIN_HEAD_WIDTH, MIN_HEAD_BALANCE * greater))
    return terminator


def _is_barb(ink: FigureInk, edge: Edge, end: complex, direction: complex) -> bool:
    local_points = (edge.points - end) / direction
    return bool(
        ink.get_probability(edge, "hatching") < 0.9
        and (ink.get_probability(edge, "arrowhead") > 0.05 or edge.shape == "line")
        and local_points.real.max() < END_GAP
        and local_points.real.min() < -MIN_HEAD_DEPTH
        and np.abs(local_points.imag).max() < 1.5 * -local_points.real.min()
    )


def _is_extension(ink: FigureInk, edge: Edge, end: complex, direction: complex, overshoot: float) -> bool:
    _, far_end = sort_endpoints_by_distance(edge.segment, end)
    return (
        compute_line_angle_deg(edge.direction, 1j * direction)
        < (MAX_SHORT_EXTENSION_ANGLE_DEG if edge.size < MAX_HEAD_SIZE else MAX_EXTENSION_ANGLE_DEG)
        and -EXTENSION_GAP < overshoot < MAX_EXTENSION_OVERSHOOT
        and len(ink.edges_by_stroke[edge.stroke]) == 1
        and (
            edge.size < MAX_TOUCHING_EXTENSION_LENGTH
            or ink.find_nearby_edges(far_end, EXTENSION_GAP) == [edge]
        )
    )


def _create_dimension(
    ink: FigureInk, lines: Sequence[Edge], first: _Terminator, last: _Terminator
) -> Iterator[MarkHypothesis]:
    has_heads = first.has_head and last.has_head
    has_ticks = all(end.ticks for end in (first, last)) or (
        any(end.ticks for end in (first, last))
        and all(end.ticks or _has_tick_like_extension(end) for end in (first, last))
    )
    if not (has_heads or has_ticks):
        return
    span = first.position, last.position
    if not has_heads and abs(span[1] - span[0]) < MIN_SPAN_TICK_RATIO * max(
        e.size for e in first.ticks + last.ticks
    ):
        return
    if any(ink.get_probability(edge, "arrowhead") > 0.5 for edge in first.ticks + last.ticks) and (
        abs(span[1] - span[0]) < TICK_LENGTH_RANGE[1]
    ):
        return  # itself a tick, between two arrowheads
    weights: dict[Edge, float] = {}
    for end in first, last:
        weights |= {
            edge: CLUTTER_WEIGHT
            for edge in ink.find_nearby_edges(end.position, END_GAP)
            if edge.size < MAX_HEAD_SIZE and ink.get_probability(edge, "text") < 0.3
        }
        for edge in [*end.ticks, *end.barbs, *([] if end.ticks else end.extensions)]:
            score = 0.3 if edge in end.extensions else 1
            roles = ("arrowhead",) if edge in end.barbs else ("shape", "dash")
            distance = compute_segment_distance(edge.midpoint, span)
            weights[edge] = compute_edge_weight(ink, edge, score, *roles) - DISTANCE_WEIGHT * min(
                distance, END_GAP
            )
    dividers = _find_dividers(ink, span)
    for edge, position in dividers.items():
        weights |= {
            other: compute_edge_weight(ink, other, 0.9, "shape", "arrowhead")
            for other in ink.find_nearby_edges(position, END_GAP / 2)
            if other is edge or (other.size < MAX_HEAD_SIZE and ink.get_probability(other, "arrowhead") > 0.3)
        }
    mark = Mark("dimension", (span[0], *sorted(dividers.values(), key=lambda p: abs(p - span[0])), span[1]))
    # In a chain, the adjacent spans may win all the ink at both ends.
    is_clear = all(
        any(ink.get_probability(edge, "shape") > 0.5 for edge in end.ticks)
        or (end.has_head and any(ink.get_probability(edge, "arrowhead") > 0.5 for edge in end.barbs))
        for end in (first, last)
    )
    min_count, bonus = (0, DIMENSION_BONUS) if is_clear else (2, -DIMENSION_COST)
    yield create_hypothesis(ink, mark, lines, weights, min_count, bonus)


def _has_tick_like_extension(terminator: _Terminator) -> bool:
    """Return whether an extension line of `terminator` crosses the line, or is a tick that falls short."""
    return any(
        edge.size < MAX_HEAD_SIZE
        or min(abs(end - terminator.position) for end in edge.segment) > EXTENSION_GAP
        for edge in terminator.extensions
    )


def _find_dividers(ink: FigureInk, span: Segment) -> dict[Edge, complex]:
    """Return the ticks that divide `span`, with the point at which each crosses it."""
    length, direction = abs(span[1] - span[0]), normalize_vector(span[1] - span[0])
    dividers: dict[Edge, complex] = {}
    for edge in ink.lines:
        if edge.size > TICK_LENGTH_RANGE[1] or compute_segment_distance(edge.midpoint, span) > edge.size:
            continue
        crossing = _find_crossing(edge, *span)
        if (
            crossing
            and MIN_SPAN_LENGTH < crossing[0] < length - MIN_SPAN_LENGTH
            and _is_tick(ink, edge, *crossing[1:])
            and sum(ink.get_probability(edge, role) for role in ("hatching", "dash", "text")) < 0.8
        ):
            position = span[0] + direction * crossing[0]
            if all(abs(position - other) > MIN_SPAN_LENGTH for other in dividers.values()):
                dividers[edge] = position
    return dividers
