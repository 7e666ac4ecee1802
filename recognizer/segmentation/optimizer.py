"""The minimum-cost path through a stroke's candidate cuts, by incremental dynamic programming."""

import math
from typing import NamedTuple

import numpy as np

from recognizer.geometry import Indices
from recognizer.segmentation.costs import CONTEXT_CANDIDATE_COUNT, Layers, compute_interval_costs
from recognizer.segmentation.resampling import ResampledStroke, Span

# A primitive starts in the block of candidates where it ends, in the previous block, or at one of the last
# cuts of an earlier optimal path. This bounds the cost of an update for any stroke length.
BLOCK_SIZE = 12
MAX_EARLIER_CUT_COUNT = 5
HALF_BLOCK_SIZE = BLOCK_SIZE // 2


class _Path(NamedTuple):
    """A segmentation up to one candidate, as a linked list: the last span and the path before it."""

    cost: float
    start: int  # candidate index
    span: Span
    previous: _Path | None
    depth: int  # number of spans before the last


_UNREACHABLE = _Path(math.inf, 0, Span(0, 0, False), None, 0)


class SegmentationOptimizer:
    """An incremental optimizer whose result depends only on the stroke, not on when it was queried."""

    def __init__(self, resampled_stroke: ResampledStroke, layers: Layers) -> None:
        self._resampled_stroke, self._layers = resampled_stroke, layers
        self._paths = [_UNREACHABLE]  # the minimum-cost path to each candidate; none leads to the first
        self._spans: list[Span] = []

    def compute_spans(self) -> list[Span]:
        """Return the optimal spans for the samples added so far. A dot has none.

        If a span is the same object as in an earlier result, so are all the spans before it.
        """
        if self._resampled_stroke.is_dot:
            return []
        breakpoints, best_hook_path = self._resampled_stroke.get_breakpoints(), _UNREACHABLE
        while len(self._paths) < len(breakpoints):
            best_hook_path = self._extend_paths(breakpoints, best_hook_path)
        path: _Path | None = best_hook_path if best_hook_path.cost < self._paths[-1].cost else self._paths[-1]
        # Discard the last paths, since later samples change the features of their intervals.
        del self._paths[max(1, len(breakpoints) - 1 - CONTEXT_CANDIDATE_COUNT) :]
        changed_spans = []
        while path and not (path.depth < len(self._spans) and self._spans[path.depth] is path.span):
            changed_spans.append(path.span)
            path = path.previous
        self._spans = self._spans[: path.depth + 1 if path else 0] + changed_spans[::-1]
        return self._spans

    def _extend_paths(self, breakpoints: list[int], best_hook_path: _Path) -> _Path:
        """Extend the minimum-cost paths to the next block of `breakpoints`.

        Return the updated `best_hook_path`: the best path so far that ends in a dropped hook.
        """
        paths, first_candidate = self._paths, len(self._paths)
        stop_candidate = min(
            max(2, (first_candidate + HALF_BLOCK_SIZE) // BLOCK_SIZE + 1) * BLOCK_SIZE, len(breakpoints)
        )
        intervals = compute_interval_costs(
            self._resampled_stroke, *self._list_intervals(first_candidate, stop_candidate), self._layers
        )
        paths += [_UNREACHABLE] * (stop_candidate - first_candidate)
        for start, end, line_cost, arc_cost, head_cost, tail_cost in intervals:
            previous_path = paths[start] if paths[start].cost < head_cost else None
            cost = (arc_cost if arc_cost < line_cost else line_cost) + (
                previous_path.cost if previous_path else head_cost if start else 0
            )
            if cost < paths[end].cost or cost + tail_cost < best_hook_path.cost:
                span = Span(breakpoints[start], breakpoints[end], arc_cost < line_cost)
                path = _Path(
                    cost, start, span, previous_path, previous_path.depth + 1 if previous_path else 0
                )
                if cost < paths[end].cost:
                    paths[end] = path
                if cost + tail_cost < best_hook_path.cost:
                    best_hook_path = _Path(cost + tail_cost, *path[1:])
        return best_hook_path

    def _list_intervals(self, first_candidate: int, stop_candidate: int) -> tuple[Indices, Indices]:
        """Return the start and end candidate indices of the intervals to evaluate, sorted by end."""
        starts: list[int] = []
        start_counts = []
        for block_start in range(first_candidate // BLOCK_SIZE * BLOCK_SIZE, stop_candidate, BLOCK_SIZE):
            window_start = max(0, block_start - BLOCK_SIZE)
            earlier_cuts = self._find_earlier_cuts(window_start)
            for end in range(
                max(first_candidate, block_start), min(stop_candidate, block_start + BLOCK_SIZE)
            ):
                starts += (*earlier_cuts, *range(window_start, end))
                start_counts.append(len(earlier_cuts) + end - window_start)
        return np.fromiter(starts, np.intp), np.arange(first_candidate, stop_candidate).repeat(start_counts)

    def _find_earlier_cuts(self, window_start: int) -> list[int]:
        """Return the last cuts before `window_start` on the optimal paths to the half block that follows."""
        cuts = set()
        for window_path in self._paths[window_start : window_start + HALF_BLOCK_SIZE] if window_start else ():
            path: _Path | None = window_path
            while path and path.start >= window_start:
                path = path.previous
            if path:
                cuts |= {path.start, path.previous.start if path.previous else 0}
        return sorted(cuts)[-MAX_EARLIER_CUT_COUNT:]
