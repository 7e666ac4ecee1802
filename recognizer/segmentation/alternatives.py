"""Alternative segmentations, for a matcher that expects a given number of lines and arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from recognizer.geometry import Drawing, Primitive
from recognizer.geometry.primitives import PrimitiveCounts, count_primitives
from recognizer.segmentation.costs import Layers, compute_interval_costs, load_cost_layers
from recognizer.segmentation.optimizer import SegmentationOptimizer
from recognizer.segmentation.resampling import ResampledStroke, Span
from recognizer.segmentation.retraces import remove_retraces

# The minimum cost and its path, for each number of lines and arcs.
type PathsByCounts[Element] = dict[PrimitiveCounts, tuple[float, tuple[Element, ...]]]

MAX_EXCESS_COST = 6.0  # costs are log-odds, so this is about 400 to 1 against
MAX_CANDIDATE_COUNT = 70  # every pair is evaluated, so a stroke with more keeps only its best segmentation


@dataclass(frozen=True, eq=False)
class StrokeSegmentation:
    """One segmentation of one stroke."""

    resampled_stroke: ResampledStroke
    spans: Sequence[Span]

    @cached_property
    def primitives(self) -> list[Primitive]:
        """The fitted lines and arcs, without retraces."""
        return remove_retraces([self.resampled_stroke.fit_span(span) for span in self.spans])


@dataclass(frozen=True)
class DrawingSegmentation:
    """One segmentation of every stroke in a drawing."""

    stroke_segmentations: tuple[StrokeSegmentation, ...]  # one per stroke
    excess_cost: float  # relative to the minimum-cost segmentation

    @property
    def primitives(self) -> list[Primitive]:
        """The lines and arcs of all strokes, in drawing order."""
        return [
            primitive for segmentation in self.stroke_segmentations for primitive in segmentation.primitives
        ]


def find_alternative_segmentations(
    drawing: Drawing, layers: Layers | None = None
) -> dict[PrimitiveCounts, DrawingSegmentation]:
    """Return the minimum-cost segmentation of `drawing` for each plausible number of lines and arcs."""
    drawing_paths: PathsByCounts[StrokeSegmentation] = {(0, 0): (0.0, ())}
    for resampled_stroke in map(ResampledStroke.from_stroke, drawing):
        extended_paths: PathsByCounts[StrokeSegmentation] = {}
        for cost, spans in _find_stroke_paths(resampled_stroke, layers or load_cost_layers()):
            segmentation = StrokeSegmentation(resampled_stroke, spans)
            _extend_paths(
                extended_paths, drawing_paths, count_primitives(segmentation.primitives), cost, segmentation
            )
        drawing_paths = _prune_paths(extended_paths)
    min_cost = min(cost for cost, _ in drawing_paths.values())
    return {
        counts: DrawingSegmentation(segmentations, cost - min_cost)
        for counts, (cost, segmentations) in drawing_paths.items()
    }


def _find_stroke_paths(
    resampled_stroke: ResampledStroke, layers: Layers
) -> list[tuple[float, Sequence[Span]]]:
    if resampled_stroke.is_dot or len(resampled_stroke.candidate_indices) > MAX_CANDIDATE_COUNT:
        return [(0.0, SegmentationOptimizer(resampled_stroke, layers).compute_spans())]
    breakpoints = resampled_stroke.get_breakpoints()
    starts, ends = np.triu_indices(len(breakpoints), 1)
    paths: list[PathsByCounts[Span]] = [{} for _ in breakpoints]
    for start, outgoing_intervals in groupby(
        compute_interval_costs(resampled_stroke, starts, ends, layers), key=itemgetter(0)
    ):
        prefix_paths = _prune_paths(paths[start])
        for _, end, line_cost, arc_cost, head_cost, tail_cost in outgoing_intervals:
            prefix_paths[0, 0] = head_cost if start else 0.0, ()
            for counts, cost in ((1, 0), line_cost), ((0, 1), arc_cost):
                span = Span(breakpoints[start], breakpoints[end], counts == (0, 1))
                _extend_paths(paths[end], prefix_paths, counts, cost, span)
                if tail_cost < math.inf:
                    _extend_paths(paths[-1], prefix_paths, counts, cost + tail_cost, span)
    return list(_prune_paths(paths[-1]).values())


def _extend_paths[Element](
    paths: PathsByCounts[Element],
    prefix_paths: PathsByCounts[Element],
    counts: PrimitiveCounts,
    cost: float,
    element: Element,
) -> None:
    for (line_count, arc_count), (prefix_cost, elements) in prefix_paths.items():
        total_counts = line_count + counts[0], arc_count + counts[1]
        if prefix_cost + cost < paths.get(total_counts, (math.inf,))[0]:
            paths[total_counts] = prefix_cost + cost, (*elements, element)


def _prune_paths[Element](paths: PathsByCounts[Element]) -> PathsByCounts[Element]:
    min_cost = min((cost for cost, _ in paths.values()), default=0)
    return {counts: path for counts, path in paths.items() if path[0] <= min_cost + MAX_EXCESS_COST}
