"""Scoring of one symbol's strokes by structural hypotheses and template matches together."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from recognizer.geometry import Drawing
from recognizer.geometry.planar import to_point
from recognizer.grouping.group import Group
from recognizer.grouping.hypothesis import Detector, Hypothesis
from recognizer.grouping.hypothesis_selection import HypothesisSelection, split_ambiguous_strokes
from recognizer.grouping.outlines import is_ring
from recognizer.grouping.polylines import Polyline
from recognizer.grouping.stroke_index import StrokeIndex
from recognizer.library import Library
from recognizer.symbols import ACCEPTANCE_SCORE, Example, Match

STRUCTURE_WEIGHT = 0.5  # of a hypothesis's score, against the template score
MIN_COMBINED_SCORE = 0.48  # a low structure score needs a high template score, and the reverse
MIN_TEMPLATE_ONLY_SCORE = 0.78  # accepts a built-in symbol without a structural hypothesis
MIN_STROKE_COUNT_RATIO = 0.6  # of the example's stroke count, which such a match also needs
BOB_STROKE_COUNT = 2
USER_OVERRIDE_SCORE = 0.6  # at this score, a user-defined example overrides structural hypotheses
HIGH_CONFIDENCE_SCORE, AMBIGUITY_MARGIN = 0.7, 0.05
MAX_DECLINED_COUNT = 3


@dataclass(frozen=True)
class SymbolScorer:
    """A symbol library combined with a structural detector.

    `detector` detects the built-in symbols. `is_builtin` distinguishes their examples from user-defined ones.
    """

    library: Library
    detector: Detector
    is_builtin: Callable[[str, Example], bool]

    def detect_hypotheses(self, stroke_index: StrokeIndex) -> list[Hypothesis]:
        """Return the hypotheses in `stroke_index` for the built-in symbols that the library contains."""
        hypotheses = self.detector(stroke_index) if self.builtin_names else []
        return [hypothesis for hypothesis in hypotheses if hypothesis.name in self.builtin_names]

    @cached_property
    def builtin_names(self) -> set[str]:
        """The names of the symbols that have a built-in example."""
        return self._collect_names(is_builtin=True)

    @cached_property
    def user_defined_names(self) -> set[str]:
        """The names of the symbols that have a user-defined example. They may also be in `builtin_names`."""
        return self._collect_names(is_builtin=False)

    def _collect_names(self, is_builtin: bool) -> set[str]:
        symbols = self.library.symbols.values()
        return {
            symbol.name
            for symbol in symbols
            if any(self.is_builtin(symbol.name, example) == is_builtin for example in symbol.examples)
        }

    def score_single_symbol(self, drawing: Drawing, template_matches: Sequence[Match]) -> Group:
        """Return the group for `drawing` as one symbol.

        A hypothesis that needs a stroke split must name the same symbol as the first of `template_matches`.
        """
        selection = HypothesisSelection(drawing, self.detect_hypotheses)
        hypotheses = selection.find_covering_hypotheses()
        if not hypotheses and template_matches:
            split_selection, _ = split_ambiguous_strokes(selection, self.detect_hypotheses)
            hypotheses = [
                hypothesis
                for hypothesis in split_selection.find_covering_hypotheses()
                if hypothesis.name == template_matches[0].name
            ]
        return self.score_group(drawing, hypotheses, template_matches)

    def score_group(
        self, drawing: Drawing, hypotheses: Sequence[Hypothesis], template_matches: Sequence[Match]
    ) -> Group:
        """Return the group for `drawing`, scored by its covering `hypotheses` and `template_matches`.

        `template_matches` must be sorted best first.
        """
        match_by_name = {match.name: match for match in template_matches}
        hypothesis_by_name = {
            hypothesis.name: hypothesis
            for hypothesis in sorted(
                hypotheses, key=lambda hypothesis: (hypothesis.score, len(hypothesis.stroke_ids))
            )
        }
        combined_matches = [
            self._combine_scores(drawing, hypothesis, match_by_name.get(name))
            for name, hypothesis in hypothesis_by_name.items()
        ]
        structural_matches = [match for match in combined_matches if match.score >= ACCEPTANCE_SCORE]
        # Unclassified matches go last, since a long arrow is also a line.
        structural_matches.sort(
            key=lambda match: (hypothesis_by_name[match.name].is_unclassified, -match.score)
        )
        template_only_matches = [
            match for match in template_matches if self.is_template_sufficient(match, drawing)
        ]
        overrides = [
            match
            for match in template_only_matches[:1]
            if match is template_matches[0]
            and self.is_user_defined(match)
            and match.score >= USER_OVERRIDE_SCORE
        ]
        accepted_matches = _deduplicate_matches([*overrides, *structural_matches, *template_only_matches])
        if (
            len(accepted_matches) > 1
            and not overrides
            and 0 <= accepted_matches[0].score - accepted_matches[1].score < AMBIGUITY_MARGIN
        ):
            accepted_matches[0] = replace(accepted_matches[0], questionable=True)
        all_matches = _deduplicate_matches([*accepted_matches, *combined_matches, *template_matches])
        declined_matches = all_matches[len(accepted_matches) :][:MAX_DECLINED_COUNT]
        return Group(tuple(drawing), tuple(_clamp_scores(accepted_matches)), tuple(declined_matches))

    def is_user_defined(self, match: Match) -> bool:
        """Return whether `match` comes from a user-defined example."""
        examples = [match.example] if match.example else self.library.symbols[match.name].examples
        return not any(self.is_builtin(match.name, example) for example in examples)

    def is_template_sufficient(self, match: Match, drawing: Drawing) -> bool:
        """Return whether the template `match` for `drawing` is acceptable without a structural hypothesis.

        A built-in symbol also needs enough strokes, since a drawing can score well without the small ones.
        """
        if self.is_user_defined(match):
            return self.library.accepts(match)
        if match.example is None or match.score < MIN_TEMPLATE_ONLY_SCORE:
            return False
        first_stroke, *other_strokes = match.example.strokes
        # A single-line example matches any long thin drawing.
        is_line = not other_strokes and Polyline.from_stroke(first_stroke, 0).is_straight
        if is_line or len(drawing) < MIN_STROKE_COUNT_RATIO * len(match.example.strokes):
            return False
        # A bob on a string matches the arrow template.
        return len(drawing) != BOB_STROKE_COUNT or _has_ring(match.example.strokes) or not _has_ring(drawing)

    def _combine_scores(
        self, drawing: Drawing, hypothesis: Hypothesis, template_match: Match | None
    ) -> Match:
        template_match = template_match or Match(
            hypothesis.name, 0, explainer=lambda: self.library.explain(drawing, hypothesis.name)
        )
        # A template score is uninformative for a single line.
        template_score = hypothesis.score if hypothesis.is_unclassified else template_match.score
        combined_score = STRUCTURE_WEIGHT * hypothesis.score + (1 - STRUCTURE_WEIGHT) * template_score
        score = ACCEPTANCE_SCORE + (1 - ACCEPTANCE_SCORE) * (combined_score - MIN_COMBINED_SCORE) / (
            1 - MIN_COMBINED_SCORE
        )
        ports = {name: to_point(position) for name, position in hypothesis.ports.items()}
        return replace(
            template_match, score=score, ports=ports, questionable=hypothesis.score < HIGH_CONFIDENCE_SCORE
        )


def _has_ring(drawing: Drawing) -> bool:
    return any(is_ring(Polyline.from_stroke(stroke, 0)) for stroke in drawing)


def _deduplicate_matches(matches: Collection[Match]) -> list[Match]:
    first_by_name: dict[str, Match] = {}
    for match in matches:
        first_by_name.setdefault(match.name, match)
    return list(first_by_name.values())


def _clamp_scores(matches: list[Match]) -> list[Match]:
    """Return `matches` with each score limited to the minimum of the scores before it."""
    return [
        replace(match, score=min(earlier.score for earlier in matches[: index + 1]))
        for index, match in enumerate(matches)
    ]
