"""Conversion of the selected hypotheses to marks, with their strokes, overtraces and rivals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognizer.geometry import Stroke
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis
from sketch.reading.marks import Mark

PLAIN_KINDS = ("line", "arc", "curve", "unexplained")
MAX_OVERSHOOT_LENGTH, MAX_OVERSHOOT_RATIO = 40.0, 0.25  # the ratio is of the rest of the stroke
OVERTRACE_DISTANCE = 6.0
MAX_OVERTRACE_LENGTH = 60.0  # a longer line along another mark may be a part that lies on it
MAX_STRAY_HATCH_LENGTH, MAX_STRAY_HATCH_DISTANCE = 45.0, 20.0
RIVAL_WEIGHT_MARGIN = 0.12  # per edge
MAX_RIVAL_COUNT = 2


def create_marks(
    ink: FigureInk, selected: Sequence[MarkHypothesis], hypotheses: Sequence[MarkHypothesis]
) -> list[Mark]:
    """Return the marks of the `selected` hypotheses, with their rivals among all `hypotheses`.

    An edge that only overshoots or retraces another mark joins that mark.
    """
    owners = {edge: hypothesis for hypothesis in selected for edge in hypothesis.edges}
    extra_strokes: dict[MarkHypothesis, list[Stroke]] = {hypothesis: [] for hypothesis in selected}
    for hypothesis in sorted(selected, key=lambda hypothesis: hypothesis.edges[0].size):
        if hypothesis.mark.kind in PLAIN_KINDS and (parent := _find_parent(ink, hypothesis, owners)):
            (edge,) = hypothesis.edges
            extra_strokes[parent] += [edge.stroke, *extra_strokes.pop(hypothesis)]
            del owners[edge]
    alternatives: dict[frozenset[Edge], list[MarkHypothesis]] = {}
    for hypothesis in hypotheses:
        if not hypothesis.optional_edges:
            alternatives.setdefault(frozenset(hypothesis.edges), []).append(hypothesis)
    marks = []
    for hypothesis, strokes in extra_strokes.items():
        all_strokes = tuple(dict.fromkeys([*(edge.stroke for edge in hypothesis.edges), *strokes]))
        rivals = _find_rivals(hypothesis.mark, alternatives.get(frozenset(hypothesis.edges), []))
        rivals += [rival for (rival,) in hypothesis.mark.rivals]
        rival_marks = tuple((replace(rival, strokes=all_strokes),) for rival in rivals)
        mark = hypothesis.refit_mark(hypothesis.edges) if hypothesis.refit_mark else hypothesis.mark
        marks.append(replace(mark, strokes=all_strokes, rivals=rival_marks))
    return marks


def _find_parent(
    ink: FigureInk, hypothesis: MarkHypothesis, owners: dict[Edge, MarkHypothesis]
) -> MarkHypothesis | None:
    """Return the hypothesis that the one edge of `hypothesis` overshoots or retraces, or None."""
    (edge,) = hypothesis.edges
    siblings = [other for other in ink.edges_by_stroke[edge.stroke] if other is not edge and other in owners]
    if siblings and edge.size < min(
        MAX_OVERSHOOT_LENGTH, MAX_OVERSHOOT_RATIO * (edge.stroke.length - edge.size)
    ):
        return owners[max(siblings, key=lambda sibling: sibling.size)]
    if edge.size < MAX_STRAY_HATCH_LENGTH and (
        ink.get_probability(edge, "hatching") > 0.5
        or (hypothesis.mark.kind == "unexplained" and edge.shape == "line")
    ):
        for other in ink.find_nearby_edges(edge.midpoint, edge.size / 2 + MAX_STRAY_HATCH_DISTANCE):
            if other in owners and (
                owners[other].mark.kind in ("ground", "dashed_line") or "foot" in owners[other].mark.ports
            ):
                return owners[other]
    neighbours = [
        other
        for other in ink.find_nearby_edges(edge.midpoint, edge.size / 2 + OVERTRACE_DISTANCE)
        if other is not edge and other in owners and owners[other].mark.kind != "text"
    ]
    for parent in dict.fromkeys(owners[other] for other in neighbours):
        is_outline = parent.mark.kind in ("circle", "symbol") or parent.edges[0].stroke is edge.stroke
        if edge.size < MAX_OVERTRACE_LENGTH or is_outline:
            points = np.concatenate([other.points for other in neighbours if owners[other] is parent])
            if np.abs(edge.points[:, None] - points).min(axis=1).max() < OVERTRACE_DISTANCE:
                return parent
    return None


def _find_rivals(mark: Mark, alternatives: list[MarkHypothesis]) -> list[Mark]:
    """Return the marks of other kinds among `alternatives` that weigh nearly as much as the best one."""
    if not alternatives or mark.kind == "text":
        return []
    ranked = sorted(alternatives, key=lambda hypothesis: -hypothesis.weight)
    min_weight = ranked[0].weight - RIVAL_WEIGHT_MARGIN * len(ranked[0].edges)
    rivals: dict[tuple[str, str], Mark] = {}
    for hypothesis in ranked:
        key = hypothesis.mark.kind, hypothesis.mark.name
        if hypothesis.weight > min_weight and key != (mark.kind, mark.name) and key[0] != "text":
            rivals.setdefault(key, hypothesis.mark)
    return list(rivals.values())[:MAX_RIVAL_COUNT]
