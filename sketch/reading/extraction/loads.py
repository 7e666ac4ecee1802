"""Detection of distributed loads: a row of parallel arrows with their tails on a line."""

from collections.abc import Iterator, Sequence

from recognizer.geometry.planar import (
    Segment,
    compute_line_angle_deg,
    compute_segment_distance,
    compute_vector_angle_deg,
    intersect_lines,
    is_inside_polygon,
    normalize_vector,
    sort_endpoints_by_distance,
)
from recognizer.grouping.outlines import is_ring
from sketch.reading.detectors.loads import (
    ANGLE_TOLERANCE_DEG,
    MAX_OVERHANG,
    MAX_TRIANGULAR_HEIGHT_RATIO,
    MIN_ARROW_ANGLE_DEG,
    MIN_ARROW_COUNT,
    MIN_COVERAGE,
)
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import (
    MarkHypothesis,
    compute_edge_weight,
    create_hypothesis,
    create_symbol_mark,
)

MIN_LINE_LENGTH = 60.0
TAIL_GAP, TAIL_GAP_RATIO = 10.0, 0.12  # summed: from the line to a tail; the ratio is of the arrow's length
TIP_GAP = 22.0  # from a tip to the loaded edge
MAX_BARB_SIZE, BARB_GAP = 45.0, 12.0
MIN_TAPER_HEIGHT, MIN_TAPER_RATIO = 16.0, 0.28  # a smaller difference in height is drawing error
LOAD_BONUS, STUB_WEIGHT = 0.5, 1.0


def detect_loads(ink: FigureInk, arrows: Sequence[MarkHypothesis]) -> Iterator[MarkHypothesis]:
    """Yield the loads of `ink`, given its `arrows`."""
    best_arrows: dict[Edge, MarkHypothesis] = {}
    for arrow in sorted(arrows, key=lambda arrow: -arrow.weight):
        if arrow.mark.kind == "arrow":
            best_arrows.setdefault(max(arrow.edges, key=lambda edge: edge.size), arrow)
    if len(best_arrows) < 2:
        return
    for line in ink.lines:
        if line.size > MIN_LINE_LENGTH:
            row = [
                arrow
                for arrow in best_arrows.values()
                if line not in arrow.edges and _hangs_from(line, *arrow.mark.points)
            ]
            if len(row) > 1 and (load := _create_load(ink, line, row)):
                yield load


def _hangs_from(line: Edge, tail: complex, tip: complex) -> bool:
    return (
        compute_segment_distance(tail, line.segment) < TAIL_GAP + TAIL_GAP_RATIO * abs(tip - tail)
        and compute_line_angle_deg(tip - tail, line.direction) > MIN_ARROW_ANGLE_DEG
    )


def _create_load(ink: FigureInk, line: Edge, row: list[MarkHypothesis]) -> MarkHypothesis | None:
    vectors = [arrow.mark.points[1] - arrow.mark.points[0] for arrow in row]
    direction = normalize_vector(sum(vectors))
    row = [
        arrow
        for arrow, vector in zip(row, vectors, strict=True)
        if compute_vector_angle_deg(vector, direction) < ANGLE_TOLERANCE_DEG
    ]
    if len(row) < 2:
        return None
    tips = sorted((arrow.mark.points[1] for arrow in row), key=lambda tip: (tip / direction).imag)
    if compute_line_angle_deg(tips[-1] - tips[0], direction) < MIN_ARROW_ANGLE_DEG or tips[0] == tips[-1]:
        return None
    edges = [edge for arrow in row for edge in arrow.edges]
    loaded_edges = [
        edge
        for edge in ink.find_nearby_edges(tips[0], TIP_GAP)
        if edge.shape == "line"
        and edge is not line
        and compute_segment_distance(tips[-1], edge.segment) < TIP_GAP
    ]
    baseline = (tips[0], tips[-1])
    for shaft in ink.lines:  # those whose heads were not recognized
        tail, tip = sorted(shaft.segment, key=lambda end: (end / direction).real)
        if (
            shaft not in edges
            and shaft is not line
            and _hangs_from(line, tail, tip)
            and compute_vector_angle_deg(tip - tail, direction) < ANGLE_TOLERANCE_DEG
            and abs(((tip - tips[0]) / normalize_vector(baseline[1] - baseline[0])).imag) < TIP_GAP
            and _is_near_line(line, tail)
        ):
            edges.append(shaft)
            tips.append(tip)
    tips.sort(key=lambda tip: (tip / direction).imag)
    span = ((tips[-1] - tips[0]) / direction).imag
    if (
        len(tips) < MIN_ARROW_COUNT
        or span < MIN_COVERAGE * abs(((line.end - line.start) / direction).imag)
        or not (loaded_edges or _is_unsupported(ink, line, edges) or _are_all_on_ink(ink, tips, edges))
    ):
        return None
    if loaded_edges:
        baseline = min(loaded_edges, key=lambda edge: edge.compute_distance(tips[len(tips) // 2])).segment
    edges += [
        edge
        for tip in tips
        for edge in ink.find_nearby_edges(tip, BARB_GAP)
        if edge.size < MAX_BARB_SIZE
        and ink.get_probability(edge, "arrowhead") > 0.1
        and ((edge.midpoint - tip) / direction).real < 0
    ]
    weights = {edge: compute_edge_weight(ink, edge, 1, "shape", "arrowhead") for edge in edges}
    ports = _compute_ports(line, baseline, direction, (tips[0], tips[-1]))
    weights = dict.fromkeys(_find_stubs(ink, line, ports["start"], ports["end"]), STUB_WEIGHT) | weights
    mark = create_symbol_mark("load", ports, 1.0)
    return create_hypothesis(ink, mark, [line], weights, MIN_ARROW_COUNT, LOAD_BONUS)


def _find_stubs(ink: FigureInk, line: Edge, start: complex, end: complex) -> list[Edge]:
    """Return the small edges between `line` and the loaded span from `start` to `end`: tiny arrows."""
    outline = [start, end, *sort_endpoints_by_distance(line.segment, end)]
    return [
        edge
        for edge in ink.edges
        if edge.size < MAX_BARB_SIZE
        and is_inside_polygon(edge.midpoint, outline)
        and compute_segment_distance(edge.midpoint, (start, end)) > BARB_GAP / 2
        and not is_ring(edge.polyline)
    ]


def _is_near_line(line: Edge, point: complex) -> bool:
    return compute_segment_distance(point, line.segment) < TIP_GAP


def _are_all_on_ink(ink: FigureInk, tips: list[complex], edges: list[Edge]) -> bool:
    return all(
        any(edge not in edges and edge.size > MIN_LINE_LENGTH for edge in ink.find_nearby_edges(tip, TIP_GAP))
        for tip in tips
    )


def _is_unsupported(ink: FigureInk, line: Edge, edges: list[Edge]) -> bool:
    """Return whether only `edges` touch `line`. A line on supports is a beam with hanging forces."""
    return all(
        edge is line or edge in edges
        for point in line.points[::3].tolist()
        for edge in ink.find_nearby_edges(point, TIP_GAP)
    )


def _compute_ports(
    line: Edge, baseline: Segment, direction: complex, outer_tips: Segment
) -> dict[str, complex]:
    """Return the ports of a load. `tail` is the tail of the arrow at `end`; `low` is that at `start`."""
    arrows = []
    line_ends = sorted(line.segment, key=lambda end: (end / direction).imag)
    for line_end, tip in zip(line_ends, outer_tips, strict=True):
        foot = intersect_lines((line_end, line_end + direction), baseline)
        is_vertex = abs(foot - line_end) < TIP_GAP
        anchor = line_end if is_vertex or abs(foot - tip) > MAX_OVERHANG else tip
        axis = anchor, anchor + direction
        arrows.append((intersect_lines(axis, line.segment), intersect_lines(axis, baseline)))
    (low, start), (tail, end) = sorted(arrows, key=lambda arrow: ((arrow[1] - arrow[0]) / direction).real)
    min_height, max_height = ((start - low) / direction).real, abs(end - tail)
    if max_height - min_height > max(MIN_TAPER_HEIGHT, MIN_TAPER_RATIO * max_height):
        is_triangular = min_height < MAX_TRIANGULAR_HEIGHT_RATIO * max_height
        ports = {"start": start, "end": end, "tail": tail, "first_tail": start + tail - end}
        return ports | {"low": start if is_triangular else low}
    (tail, end), (_, start) = arrows
    return {"start": start, "end": end, "tail": tail, "first_tail": start + tail - end}
