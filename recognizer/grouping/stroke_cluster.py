"""Partitioning of one spatial cluster of strokes: by structure first, then by template matching."""

from collections.abc import Iterator
from itertools import islice

from recognizer.geometry import Stroke
from recognizer.grouping.clustering import (
    CONTACT_DISTANCE,
    CONTACT_SIZE_RATIO,
    are_touching,
    cluster_strokes,
    generate_consecutive_unions,
)
from recognizer.grouping.group import Group
from recognizer.grouping.hypothesis_selection import (
    HypothesisSelection,
    compute_hypothesis_weight,
)
from recognizer.grouping.polylines import StrokeIds
from recognizer.grouping.set_packing import merge_overlapping_sets, solve_set_packing
from recognizer.grouping.symbol_scoring import SymbolScorer
from recognizer.symbols import Match

MAX_EXTRA_STROKE_COUNT = 3  # relative to the example with the most strokes
MAX_ESTIMATE_COUNT = 150  # histogram similarity estimates per cluster
BASE_RANK_COUNT = 2  # stroke sets that are fully ranked, plus one per low-confidence set
MAX_RANK_COUNT, MAX_ITERATIONS = 30, 4
MAX_UNEXPLAINED_FRACTION = 0.15  # of the total stroke length
TEMPLATE_STROKE_WEIGHT, TEMPLATE_SYMBOL_COST = 0.6, 0.45  # weight per stroke, plus the score; cost per symbol
MAX_LETTER_SIZE, MAX_SMALL_LETTER_SIZE = 100.0, 62.0  # page units
MAX_RANKED_UNRECOGNIZED_COUNT = 12  # groups that get declined matches; bounds the time for a page of text


class StrokeCluster:
    """The nearby strokes of `selection`, with their template matches cached per stroke set."""

    def __init__(self, scorer: SymbolScorer, selection: HypothesisSelection) -> None:
        self.scorer, self.selection, self.stroke_index = scorer, selection, selection.stroke_index
        self._match_cache: dict[StrokeIds, list[Match]] = {}

    def is_single_symbol(self) -> bool:
        """Return whether one hypothesis covers all strokes and is their best accepted match."""
        hypotheses = [
            hypothesis
            for hypothesis in self.selection.find_covering_hypotheses()
            if compute_hypothesis_weight(hypothesis) and not hypothesis.is_unclassified
        ]
        if not hypotheses:
            return False
        template_matches = self._rank_strokes(StrokeIds(range(len(self.selection.strokes))))
        group = self.scorer.score_group(self.selection.strokes, hypotheses, template_matches)
        return any(match.name == hypothesis.name for match in group.readings[:1] for hypothesis in hypotheses)

    def generate_groups(self) -> Iterator[Group]:
        """Yield one group per symbol, line or set of unrecognized strokes."""
        symbol_sets, line_sets = self._select_stroke_sets()
        assigned_ids = StrokeIds().union(*symbol_sets, *line_sets)
        unassigned_sets = [
            polyline.stroke_ids
            for polyline in self.stroke_index.polylines
            if not polyline.stroke_ids & assigned_ids
        ]
        overtraces_by_parent = self._assign_overtraces(symbol_sets, line_sets, unassigned_sets)
        remaining_sets = [
            stroke_ids
            for stroke_ids in line_sets + unassigned_sets
            if not any(stroke_ids <= overtrace_ids for overtrace_ids in overtraces_by_parent.values())
        ]
        stroke_sets = self._merge_letter_strokes(symbol_sets, remaining_sets)
        recognized_sets = {*symbol_sets, *line_sets}
        unrecognized_sets = [stroke_ids for stroke_ids in stroke_sets if stroke_ids not in recognized_sets]
        unranked_sets = set(unrecognized_sets[MAX_RANKED_UNRECOGNIZED_COUNT:])
        for stroke_ids in stroke_sets:
            overtrace_ids = StrokeIds().union(
                *(
                    attached_ids
                    for parent_ids, attached_ids in overtraces_by_parent.items()
                    if parent_ids <= stroke_ids
                )
            )
            yield (
                Group(self._get_strokes(stroke_ids | overtrace_ids))
                if stroke_ids in unranked_sets
                else self._score_strokes(stroke_ids, overtrace_ids)
            )

    def _select_stroke_sets(self) -> tuple[list[StrokeIds], list[StrokeIds]]:
        """Return the stroke sets of symbols, and those of unclassified lines.

        The selection is repeated without the hypotheses that the scorer rejects.
        """
        hypotheses, template_candidates = (
            self.selection.hypotheses,
            list(self._generate_template_candidates()),
        )
        for _ in range(MAX_ITERATIONS):
            candidates = [
                (hypothesis.stroke_ids, compute_hypothesis_weight(hypothesis)) for hypothesis in hypotheses
            ] + template_candidates
            selected_indices = solve_set_packing(candidates)
            selected_hypotheses = [hypotheses[k] for k in selected_indices if k < len(hypotheses)]
            line_sets = [
                hypothesis.stroke_ids for hypothesis in selected_hypotheses if hypothesis.is_unclassified
            ]
            low_confidence_sets = [
                hypothesis.stroke_ids
                for hypothesis in selected_hypotheses
                if not hypothesis.is_unclassified and hypothesis.score < 1
            ][:MAX_RANK_COUNT]
            if not (
                rejected_sets := {
                    stroke_ids
                    for stroke_ids in low_confidence_sets
                    if not self._score_strokes(stroke_ids, StrokeIds()).readings
                }
            ):
                break
            hypotheses = [
                hypothesis for hypothesis in hypotheses if hypothesis.stroke_ids not in rejected_sets
            ]
        return [candidates[k][0] for k in selected_indices if candidates[k][0] not in line_sets], line_sets

    def _get_strokes(self, stroke_ids: StrokeIds) -> tuple[Stroke, ...]:
        return tuple(self.selection.strokes[index] for index in sorted(stroke_ids))

    def _rank_strokes(self, stroke_ids: StrokeIds) -> list[Match]:
        if stroke_ids not in self._match_cache:
            self._match_cache[stroke_ids] = self.scorer.library.rank(self._get_strokes(stroke_ids))
        return self._match_cache[stroke_ids]

    def _score_strokes(self, stroke_ids: StrokeIds, overtrace_ids: StrokeIds) -> Group:
        hypotheses = [
            hypothesis
            for hypothesis in self.selection.hypotheses
            if hypothesis.stroke_ids == stroke_ids and not hypothesis.requires_isolation
        ]
        return self.scorer.score_group(
            self._get_strokes(stroke_ids | overtrace_ids), hypotheses, self._rank_strokes(stroke_ids)
        )

    def _generate_template_candidates(self) -> Iterator[tuple[StrokeIds, float]]:
        """Yield (stroke ids, weight) for user-defined symbols, and for undetected built-in symbols."""
        library, user_defined_names = self.scorer.library, self.scorer.user_defined_names
        unassigned_sets = [
            polyline.stroke_ids
            for polyline in self.stroke_index.polylines
            if not polyline.stroke_ids & self.selection.hypothesis_by_stroke.keys()
        ]
        stroke_sets = [
            hypothesis.stroke_ids for hypothesis in self.selection.selected_hypotheses
        ] + unassigned_sets
        stroke_counts = [
            len(example.strokes) for symbol in library.symbols.values() for example in symbol.examples
        ]
        max_stroke_count, all_ids = (
            MAX_EXTRA_STROKE_COUNT + max(stroke_counts, default=0),
            StrokeIds().union(*stroke_sets),
        )
        similarities = {}
        for stroke_ids in dict.fromkeys(
            [all_ids, *islice(generate_consecutive_unions(stroke_sets, max_stroke_count), MAX_ESTIMATE_COUNT)]
        ):
            names = (
                library.symbols.keys()
                if self._has_low_confidence(stroke_ids, stroke_ids == all_ids)
                else user_defined_names
            )
            if (
                names
                and 0 < len(stroke_ids) <= max_stroke_count
                and len(cluster_strokes(self._get_strokes(stroke_ids))) == 1
            ):
                estimates = library.glance(self._get_strokes(stroke_ids))
                similarities[stroke_ids] = max(estimates.get(name, 0) for name in names)
        rank_count = min(
            BASE_RANK_COUNT + (len(stroke_sets) if user_defined_names else len(unassigned_sets)),
            MAX_RANK_COUNT,
        )
        for stroke_ids in sorted(
            similarities, key=lambda stroke_ids: (stroke_ids != all_ids, -similarities[stroke_ids])
        )[:rank_count]:
            for match in self._rank_strokes(stroke_ids)[:1]:
                is_eligible = self.scorer.is_user_defined(match) or self._has_low_confidence(
                    stroke_ids, stroke_ids == all_ids
                )
                if is_eligible and self.scorer.is_template_sufficient(match, self._get_strokes(stroke_ids)):
                    yield (
                        stroke_ids,
                        len(stroke_ids) * (TEMPLATE_STROKE_WEIGHT + match.score) - TEMPLATE_SYMBOL_COST,
                    )

    def _has_low_confidence(self, stroke_ids: StrokeIds, is_entire_cluster: bool) -> bool:
        """Return whether high-confidence hypotheses leave much of `stroke_ids` unexplained.

        Only such strokes are matched with built-in templates, which would otherwise give false positives:
        two boxes on a bar resemble a beam with its supports.
        """
        hypotheses = {index: self.selection.hypothesis_by_stroke.get(index) for index in stroke_ids}
        if (
            is_entire_cluster
            and len(stroke_ids) > 1
            and not any(hypothesis and not hypothesis.is_unclassified for hypothesis in hypotheses.values())
        ):
            return True
        lengths = {index: self.stroke_index.polylines[index].length for index in stroke_ids}
        unexplained_length = sum(
            length for index, length in lengths.items() if not self.selection.has_high_confidence(index)
        )
        return unexplained_length > MAX_UNEXPLAINED_FRACTION * sum(lengths.values())

    def _assign_overtraces(
        self, symbol_sets: list[StrokeIds], line_sets: list[StrokeIds], unassigned_sets: list[StrokeIds]
    ) -> dict[StrokeIds, StrokeIds]:
        """Return the ids of the dots and overtraces on each symbol or line, keyed by its stroke ids."""
        overtraces_by_parent: dict[StrokeIds, StrokeIds] = {}
        resting_sets = {
            hypothesis.stroke_ids for hypothesis in self.selection.hypotheses if hypothesis.rests_on_line
        }
        parent_sets = symbol_sets + sorted(
            line_sets, key=lambda stroke_ids: -self.stroke_index.polylines[min(stroke_ids)].size
        )
        for stroke_ids in reversed(parent_sets[len(symbol_sets) :] + unassigned_sets):
            polyline = self.stroke_index.polylines[min(stroke_ids)]
            neighbour_ids = StrokeIds().union(
                *(
                    other.stroke_ids
                    for other in self.stroke_index.find_nearby_polylines(polyline.midpoint, 0, stroke_ids)
                )
            )
            parent_count = parent_sets.index(stroke_ids) if stroke_ids in line_sets else None
            for parent_ids in parent_sets[:parent_count]:
                if parent_ids in resting_sets and polyline.size > MAX_LETTER_SIZE:
                    continue
                if parent_ids & neighbour_ids and self.stroke_index.is_overtrace(polyline, parent_ids):
                    overtraces_by_parent[parent_ids] = (
                        overtraces_by_parent.get(parent_ids, StrokeIds())
                        | stroke_ids
                        | overtraces_by_parent.pop(stroke_ids, StrokeIds())
                    )
                    break
        return overtraces_by_parent

    def _merge_letter_strokes(
        self, symbol_sets: list[StrokeIds], remaining_sets: list[StrokeIds]
    ) -> list[StrokeIds]:
        """Return `symbol_sets` and `remaining_sets`, with small touching strokes merged as one letter."""
        polylines = self.stroke_index.polylines
        small_ids = StrokeIds().union(
            *(
                stroke_ids
                for stroke_ids in remaining_sets
                if polylines[min(stroke_ids)].size < MAX_LETTER_SIZE
            )
        )

        def find_touching_sets(index: int, size_ratio: float) -> list[StrokeIds]:
            neighbours = self.stroke_index.find_nearby_polylines(
                polylines[index].midpoint, polylines[index].size + CONTACT_DISTANCE, StrokeIds([index])
            )
            return [
                other.stroke_ids
                for other in neighbours
                if other.stroke_ids <= small_ids and are_touching(polylines[index], other, size_ratio)
            ]

        touching_sets = [
            neighbour_ids | {index}
            for index in small_ids
            for neighbour_ids in find_touching_sets(index, CONTACT_SIZE_RATIO)
        ]
        for stroke_ids in symbol_sets:
            if self.stroke_index.compute_extent(stroke_ids) < MAX_SMALL_LETTER_SIZE:
                extended_sets = [
                    stroke_ids | neighbour_ids
                    for index in stroke_ids
                    for neighbour_ids in find_touching_sets(index, 0)
                ]
                touching_sets += [
                    extended_ids
                    for extended_ids in extended_sets
                    if self.stroke_index.compute_extent(extended_ids) < MAX_SMALL_LETTER_SIZE
                ]
        return merge_overlapping_sets([*symbol_sets, *remaining_sets, *touching_sets])
