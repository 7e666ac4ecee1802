"""Detection of straight and curved arrows, with two barbs or one, and of the loads that rows of them form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from recognizer.geometry.planar import (
    ComplexPoints,
    compute_segment_distance,
    compute_vector_angle_deg,
    normalize_vector,
    resample_polyline,
    sort_endpoints_by_distance,
    to_line_frame,
)
from recognizer.grouping.polylines import StrokeIds, compute_ramp_score
from recognizer.segmentation.fitting import LeastSquaresFits
from sketch.cooperative import iterate_cooperatively
from sketch.reading.detectors.arrows import ArrowFit, fit_arrows
from sketch.reading.extraction.curves import get_arc_points
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MARK_COST, MarkHypothesis, compute_edge_weight
from sketch.reading.marks import Mark

MIN_SHAFT_LENGTH, MIN_SHAFT_PROBABILITY = 20.0, 0.03
MAX_TYPICAL_HEAD_SIZE = 50.0  # a larger head needs some probability of that role
MIN_HEAD_PROBABILITY, MIN_LARGE_HEAD_PROBABILITY = 0.002, 0.02
# Deviation of the shaft from its chord, over the chord's length: (scores 1, scores 0).
STRAIGHT_SCORE_RANGE, CURVED_SCORE_RANGE = (0.035, 0.1), (0.065, 0.015)
BARB_LENGTH_RANGE, MAX_BARB_RATIO = (12.0, 60.0), 0.4  # the ratio is of the shaft's length
BARB_ANGLE_RANGE_DEG, BARB_GAP = (14.0, 58.0), 9.0
MIN_HOOK_BARB_LENGTH, MIN_HOOK_BARB_ANGLE_DEG = 17.0, 23.0  # in the stroke of the shaft, less is a pen hook
ONE_BARB_SCORE = 0.55
MIN_BEAM_LENGTH, MIN_LOAD_HEIGHT, LOAD_GAP = 200.0, 48.0, 15.0  # the gap is from a tip to the beam
LOADED_SHAFT_COST = 1.0
DISTORTED_HEAD_SCORE, MIN_DISTORTED_HEAD_PROBABILITY = 0.35, 0.9
DISTORTED_HEAD_GAP, MAX_DISTORTED_HEAD_ADVANCE = 22.0, 12.0  # from the shaft's end; past that end
MAX_LONE_STROKE_COUNT = 4  # roles are unreliable with so little context


def detect_arrows(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield the arrows and curved arrows of `ink`."""
    arrows = [*_detect_two_barb_arrows(ink), *_detect_one_barb_arrows(ink)]
    for arrow in arrows:
        is_beam = any(is_loaded_line(edge, arrows) for edge in arrow.edges)
        yield replace(arrow, weight=arrow.weight - LOADED_SHAFT_COST) if is_beam else arrow
    yield from _detect_distorted_arrows(ink, {edge for arrow in arrows for edge in arrow.edges})


def is_loaded_line(edge: Edge, arrows: Sequence[MarkHypothesis]) -> bool:
    """Return whether several of `arrows` point at the interior of `edge`, which is then probably a beam."""
    shafts = {
        arrow.edges[0]
        for arrow in (arrows if edge.shape == "line" and edge.size > MIN_BEAM_LENGTH else ())
        if arrow.mark.kind == "arrow"
        and compute_segment_distance(tip := arrow.mark.points[1], edge.segment) < LOAD_GAP
        and min(abs(tip - edge.start), abs(tip - edge.end)) > 2 * LOAD_GAP
        and abs(to_line_frame(arrow.mark.points[0], *edge.segment).imag) > MIN_LOAD_HEIGHT
    }
    return len(shafts) > 1


def _detect_two_barb_arrows(ink: FigureInk) -> Iterator[MarkHypothesis]:
    stroke_index, strokes = ink.stroke_index, ink.indexed_strokes
    non_head_ids = StrokeIds(
        index
        for index, polyline in enumerate(stroke_index.polylines)
        if (ink.get_edges([index])[0].is_dot and ink.roles[strokes[index]]["arrowhead"] < 0.5)
        or ink.roles[strokes[index]]["arrowhead"]
        < (MIN_HEAD_PROBABILITY if polyline.size < MAX_TYPICAL_HEAD_SIZE else MIN_LARGE_HEAD_PROBABILITY)
        * (len(strokes) > MAX_LONE_STROKE_COUNT)
    )
    closed_ids = {loop.stroke_ids for loop in stroke_index.loops if loop.closure_score == 1}
    for polyline in iterate_cooperatively(stroke_index.detectable_polylines):
        (shaft_id,) = polyline.stroke_ids
        if (
            polyline.size > MIN_SHAFT_LENGTH
            and ink.roles[strokes[shaft_id]]["shape"] > MIN_SHAFT_PROBABILITY
            and polyline.stroke_ids not in closed_ids
            and shaft_id not in stroke_index.zigzag_ids
        ):
            for fit in fit_arrows(stroke_index, polyline, non_head_ids):
                head_ids = fit.stroke_ids - {shaft_id}
                if (
                    not fit.is_large
                    or len(fit.stroke_ids) == len(strokes)
                    or any(ink.roles[strokes[index]]["arrowhead"] > 0.5 for index in head_ids)
                ):
                    shaft_edges = ink.get_edges([shaft_id])
                    yield from _create_hypotheses(ink, fit, shaft_edges, ink.get_edges(head_ids))


def _create_hypotheses(
    ink: FigureInk, fit: ArrowFit, shaft_edges: Sequence[Edge], head_edges: Sequence[Edge]
) -> Iterator[MarkHypothesis]:
    for mark in _classify_shaft(fit.shaft, fit.tip):
        score = min(fit.score, mark.score)
        # A doubtful shape lowers the weight a little, so that the rival reading stays close.
        weight_score = fit.score * (0.8 + 0.2 * mark.score)
        weight = sum(
            compute_edge_weight(ink, edge, weight_score, "shape", "arrowhead") for edge in shaft_edges
        )
        weight += sum(
            compute_edge_weight(
                ink, edge, weight_score * (1 + ink.get_probability(edge, "arrowhead")) / 2, "arrowhead"
            )
            for edge in head_edges
        )
        yield MarkHypothesis(replace(mark, score=score), (*shaft_edges, *head_edges), weight - MARK_COST)


def _classify_shaft(shaft: ComplexPoints, tip: complex) -> Iterator[Mark]:
    """Yield `shaft` as a straight arrow, a curved arrow or both, scored by its curvature."""
    tail = complex(shaft[0])
    offsets = ((shaft - tail) / (shaft[-1] - tail)).imag
    third = len(offsets) // 3
    bow_ratio = abs(float(offsets[third:-third].mean()))
    if score := compute_ramp_score(bow_ratio, STRAIGHT_SCORE_RANGE):
        yield Mark("arrow", (tail, tip), score=score)
    if (score := compute_ramp_score(bow_ratio, CURVED_SCORE_RANGE)) and (
        arc := LeastSquaresFits(shaft).compute_arc()
    ):
        centre, _, middle, _ = get_arc_points(arc)
        yield Mark("curved_arrow", (centre, tail, middle, tip), arc.radius, score=score)


def _detect_one_barb_arrows(ink: FigureInk) -> Iterator[MarkHypothesis]:
    for barb in ink.lines:
        if not BARB_LENGTH_RANGE[0] < barb.size < BARB_LENGTH_RANGE[1]:
            continue
        is_hatching = ink.get_probability(barb, "hatching") + ink.get_probability(barb, "dash") > 0.9
        for root, free_end in () if is_hatching else (barb.segment, barb.segment[::-1]):
            for shaft in ink.find_nearby_edges(root, BARB_GAP):
                if shaft.shape == "other" or barb.size > MAX_BARB_RATIO * shaft.size:
                    continue
                tip, _ = sort_endpoints_by_distance(shaft.segment, root)
                points = shaft.points if tip == shaft.end else shaft.points[::-1]
                angle_deg = compute_vector_angle_deg(
                    free_end - root, complex(points[-len(points) // 4]) - tip
                )
                is_one_stroke = barb.stroke is shaft.stroke
                is_hook = barb.size < MIN_HOOK_BARB_LENGTH or angle_deg < MIN_HOOK_BARB_ANGLE_DEG
                if (
                    abs(tip - root) < BARB_GAP
                    and not (is_one_stroke and is_hook)
                    and BARB_ANGLE_RANGE_DEG[0] < angle_deg < BARB_ANGLE_RANGE_DEG[1]
                    and all(edge in (barb, shaft) for edge in ink.find_nearby_edges(free_end, BARB_GAP / 2))
                ):
                    fit = ArrowFit(StrokeIds(), ONE_BARB_SCORE, resample_polyline(points, 16), tip, False)
                    yield from _create_hypotheses(
                        ink, fit, [shaft, barb][: 1 + is_one_stroke], [barb][is_one_stroke:]
                    )


def _detect_distorted_arrows(ink: FigureInk, arrow_edges: set[Edge]) -> Iterator[MarkHypothesis]:
    """Yield each shaft that ends in ink with the role of an arrowhead, which is not among `arrow_edges`."""
    heads = [
        edge
        for edge in ink.edges
        if ink.get_probability(edge, "arrowhead") > MIN_DISTORTED_HEAD_PROBABILITY
        and edge not in arrow_edges
        and not edge.is_dot
        and edge.size < MAX_TYPICAL_HEAD_SIZE
    ]
    for shaft in ink.edges if heads else ():
        if shaft.shape == "other" or ink.get_probability(shaft, "shape") < 0.5:
            continue
        for points in shaft.points, shaft.points[::-1]:
            tip = complex(points[-1])
            direction = normalize_vector(tip - complex(points[-len(points) // 4]))
            barbs = [
                head
                for head in heads
                if head.size < MAX_BARB_RATIO * shaft.size
                and head.compute_distance(tip) < DISTORTED_HEAD_GAP
                and (head.shape != "line" or min(abs(end - tip) for end in head.segment) < 1.5 * BARB_GAP)
                and ((head.points - tip) / direction).real.max() < MAX_DISTORTED_HEAD_ADVANCE
            ]
            if len(barbs) > 1 or any(barb.shape != "line" for barb in barbs):
                fit = ArrowFit(StrokeIds(), DISTORTED_HEAD_SCORE, resample_polyline(points, 16), tip, False)
                yield from _create_hypotheses(ink, fit, [shaft], barbs)
