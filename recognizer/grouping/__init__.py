"""Partitioning of many strokes into one group per symbol.

clustering                 spatial clustering of strokes
polylines, chains          resampled polylines, from one stroke or several joined end to end
outlines, bends, zigzags   shape fits for a polyline
stroke_index               all those fits for a set of strokes, queried by the application's detectors
hypothesis                 a detector's result: a symbol detected by its structure
set_packing                maximum-weight selection of stroke-disjoint sets
hypothesis_selection       the best set of hypotheses, with stroke splitting
split_points               candidate points where one stroke passes from one symbol to the next
symbol_scoring, group      scoring of one symbol by its structure and its template match
stroke_cluster             the groups of one spatial cluster
splitter                   the entry point, for all strokes of one Done

Points are complex numbers, as in `geometry.planar`.
"""

from recognizer.grouping.group import Group
from recognizer.grouping.splitter import group_strokes
from recognizer.grouping.symbol_scoring import SymbolScorer

__all__ = ["Group", "SymbolScorer", "group_strokes"]
