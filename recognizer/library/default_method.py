"""The default recognition method, which combines all match features into one score."""

import math
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from recognizer.appearance.alignment import Alignment, align_candidates
from recognizer.appearance.template_index import TemplateIndex
from recognizer.geometry import Drawing
from recognizer.library.explanation import explain_alignment
from recognizer.library.match_classifier import load_match_classifier
from recognizer.library.ports import locate_ports
from recognizer.segmentation import segment_drawing
from recognizer.symbols import ACCEPTANCE_SCORE, Explanation, LazyPorts, Match, Symbol

HIGH_CONFIDENCE_SCORE = 0.6  # a lower score is questionable
# In the classifier's log-odds; `benchmarks.accuracy.declining` reports the effect of each.
ACCEPTANCE_LOG_ODDS = -2.5
LOG_ODDS_SCALE = 2.5  # at this distance from ACCEPTANCE_LOG_ODDS, the score is 0.27 or 0.73
AMBIGUITY_MARGIN = 1.0
SUPPORT_SCALE = 1.0  # a second example within about this of a symbol's best adds to its log-odds


class ScoredAlignment(NamedTuple):
    """A symbol's log-odds, and the alignment of its best example."""

    log_odds: float
    alignment: Alignment


class DefaultMethod:
    """Recognition by histogram shortlist, elastic alignment and a match classifier."""

    def __init__(self) -> None:
        self._symbols: dict[str, Symbol] = {}
        self._template_index: TemplateIndex | None = None

    @property
    def template_index(self) -> TemplateIndex:
        """The index of all examples, rebuilt on first access after a change."""
        if self._template_index is None:
            self._template_index = TemplateIndex(self._symbols.values())
        return self._template_index

    def learn_symbol(self, symbol: Symbol) -> None:
        """Add `symbol`, replacing any symbol with the same name."""
        self._symbols[symbol.name] = symbol
        self._template_index = None

    def remove_symbol(self, name: str) -> None:
        """Remove the symbol called `name`."""
        del self._symbols[name]
        self._template_index = None

    def copy(self) -> DefaultMethod:
        """Return a copy that can be trained independently."""
        clone = DefaultMethod()
        clone._symbols, clone._template_index = dict(self._symbols), self._template_index
        return clone

    def rank_symbols(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Match]:
        """Return the matches for `drawing`, best first, restricted to the names in `among` if it is given."""
        scored_alignments = self._score_alignments(drawing, among)
        matches = []
        for log_odds, alignment in scored_alignments:
            score = 0.5 + 0.5 * math.tanh((log_odds - ACCEPTANCE_LOG_ODDS) / LOG_ODDS_SCALE / 2)
            other_log_odds = [
                other.log_odds for other in scored_alignments if other.alignment is not alignment
            ]
            matches.append(
                Match(
                    alignment.candidate.symbol.name,
                    score,
                    LazyPorts(partial(locate_ports, drawing, alignment)),
                    score < HIGH_CONFIDENCE_SCORE
                    or any(other > log_odds - AMBIGUITY_MARGIN for other in other_log_odds),
                    alignment.candidate.example,
                    partial(explain_alignment, drawing, alignment),
                )
            )
        return matches

    def is_accepted(self, match: Match) -> bool:
        """Return whether the score of `match` reaches `ACCEPTANCE_SCORE`."""
        return match.score >= ACCEPTANCE_SCORE

    def explain_match(self, drawing: Drawing, name: str) -> Explanation:
        """Return how `drawing` corresponds to, and differs from, the symbol called `name`."""
        if scored_alignments := self._score_alignments(drawing, [name]):
            return explain_alignment(drawing, scored_alignments[0].alignment)
        example = self._symbols[name].examples[0]
        return Explanation(
            (), tuple(segment_drawing(example.strokes, example.cuts)), (), ("there are no lines",)
        )

    def _score_alignments(self, drawing: Drawing, among: Collection[str] | None) -> list[ScoredAlignment]:
        """Return one scored alignment per shortlisted symbol, best first."""
        candidates = self.template_index.find_candidates(drawing, among)
        if not candidates:
            return []
        alignments, match_features = align_candidates(candidates)
        classifier = load_match_classifier()
        log_odds = classifier.compute_log_odds(
            match_features, classifier.compute_activations(match_features)
        ).tolist()
        best_by_symbol: dict[Symbol, ScoredAlignment] = {}
        for scored_alignment in _sort_by_log_odds(
            list(map(ScoredAlignment, log_odds, alignments, strict=True))
        ):
            candidate = scored_alignment.alignment.candidate
            best = best_by_symbol.setdefault(candidate.symbol, scored_alignment)
            if best.alignment.candidate.example is not candidate.example:
                support = SUPPORT_SCALE * math.log1p(
                    math.exp((scored_alignment.log_odds - best.log_odds) / SUPPORT_SCALE)
                )
                best_by_symbol[candidate.symbol] = best._replace(log_odds=best.log_odds + support)
        return _sort_by_log_odds(list(best_by_symbol.values()))


def _sort_by_log_odds(scored_alignments: list[ScoredAlignment]) -> list[ScoredAlignment]:
    return sorted(scored_alignments, key=lambda scored_alignment: -scored_alignment.log_odds)
