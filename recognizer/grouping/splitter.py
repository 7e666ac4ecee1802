"""Partitioning of strokes into one group per symbol, cluster by cluster."""

from dataclasses import replace

import numpy as np

from recognizer.geometry import Drawing, Stroke
from recognizer.grouping.clustering import (
    cluster_strokes,
)
from recognizer.grouping.group import Group
from recognizer.grouping.hypothesis_selection import (
    HypothesisSelection,
    split_ambiguous_strokes,
)
from recognizer.grouping.stroke_cluster import StrokeCluster
from recognizer.grouping.symbol_scoring import USER_OVERRIDE_SCORE, SymbolScorer


def group_strokes(scorer: SymbolScorer, strokes: Drawing) -> list[Group]:
    """Return `strokes` partitioned into groups, in the order of their first strokes.

    A stroke is either in exactly one group, or split into substrokes that each are.
    """
    strokes = list(dict.fromkeys(strokes))
    clusters = cluster_strokes(strokes)
    if len(clusters) > 1 and (single_group := _match_user_defined_symbol(scorer, strokes)):
        return [single_group]
    keyed_groups: list[tuple[tuple[int, int], Group]] = []
    for indices in clusters:
        index_by_stroke = {strokes[index]: index for index in indices}
        cluster, original_by_substroke = _build_cluster(scorer, list(index_by_stroke))
        for group in cluster.generate_groups():
            first_stroke = group.strokes[0]
            sort_key = (
                index_by_stroke[original_by_substroke.get(first_stroke, first_stroke)],
                cluster.selection.strokes.index(first_stroke),
            )
            keyed_groups.append((sort_key, _rejoin_substrokes(group, original_by_substroke)))
    return [group for _, group in sorted(keyed_groups, key=lambda pair: pair[0])]


def _match_user_defined_symbol(scorer: SymbolScorer, strokes: Drawing) -> Group | None:
    """Return all `strokes` as one user-defined symbol, or None.

    Unlike a built-in symbol, a user-defined one may span several clusters.
    """
    examples = (
        example for name in scorer.user_defined_names for example in scorer.library.symbols[name].examples
    )
    if any(len(example.strokes) == len(strokes) for example in examples):
        template_matches = scorer.library.rank(strokes)
        if (
            template_matches
            and scorer.is_user_defined(template_matches[0])
            and template_matches[0].score >= USER_OVERRIDE_SCORE
        ):
            return scorer.score_group(strokes, [], template_matches)
    return None


def _build_cluster(scorer: SymbolScorer, strokes: Drawing) -> tuple[StrokeCluster, dict[Stroke, Stroke]]:
    """Return the cluster of `strokes`, and the original stroke of each substroke.

    Strokes that already form a single symbol are not split.
    """
    unsplit_cluster = StrokeCluster(scorer, HypothesisSelection(strokes, scorer.detect_hypotheses))
    if (
        not any(map(unsplit_cluster.selection.find_split_candidates, range(len(strokes))))
        or unsplit_cluster.is_single_symbol()
    ):
        return unsplit_cluster, {}
    selection, original_by_substroke = split_ambiguous_strokes(
        unsplit_cluster.selection, scorer.detect_hypotheses
    )
    cluster = StrokeCluster(scorer, selection) if original_by_substroke else unsplit_cluster
    return cluster, original_by_substroke


def _rejoin_substrokes(group: Group, original_by_substroke: dict[Stroke, Stroke]) -> Group:
    """Return `group` with each original stroke restored if the group has all its substrokes."""
    group_originals = {
        substroke: original
        for substroke, original in original_by_substroke.items()
        if substroke in group.strokes
    }
    lengths = {
        original: sum(s.length for s in group_originals if group_originals[s] is original)
        for original in group_originals.values()
    }
    replacements = {
        substroke: original
        for substroke, original in group_originals.items()
        if np.isclose(lengths[original], original.length)
    }
    return replace(
        group, strokes=tuple(dict.fromkeys(replacements.get(stroke, stroke) for stroke in group.strokes))
    )
