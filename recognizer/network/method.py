"""The recognizer of Calhoun et al., as a `RecognitionMethod`."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import islice

from recognizer.geometry import Drawing
from recognizer.network.definition import Definition
from recognizer.network.formatting import describe_definitions, explain_fit
from recognizer.network.search import DefinitionFit, MatchingProblem, Search, search_best_first
from recognizer.network.semantic import SemanticNetwork
from recognizer.network.training import MAX_PRIMITIVE_COUNT, train_definitions
from recognizer.segmentation import segment_drawing
from recognizer.segmentation.alternatives import find_alternative_segmentations
from recognizer.symbols import Explanation, Match, Symbol

MAX_ERROR = 0.35
HIGH_CONFIDENCE_ACCURACY = 0.70  # a lower accuracy is questionable
SEGMENTATION_COST_WEIGHT = 0.02  # error per unit of excess cost of an alternative segmentation
MAX_FIT_COUNT = 10  # the best fit, and enough others to rank the next symbols


class NetworkMethod:
    """Recognition by semantic networks. A match's score is the accuracy of Equation 3, from 0 to 1.

    If `ordered` is true, primitives must have the order and direction of an example, and no search runs.
    """

    def __init__(
        self, ordered: bool = False, search_settings: Search | None = None, max_error: float = MAX_ERROR
    ):
        self.ordered, self.search_settings, self.max_error = ordered, search_settings or Search(), max_error
        self.definitions: dict[str, list[Definition]] = {}

    def learn_symbol(self, symbol: Symbol) -> None:
        """Train the definitions of `symbol`, replacing those of any symbol with the same name."""
        self.definitions[symbol.name] = train_definitions(symbol, self.ordered)

    def remove_symbol(self, name: str) -> None:
        """Remove the definitions of the symbol called `name`, if there are any."""
        self.definitions.pop(name, None)

    def copy(self) -> NetworkMethod:
        """Return a copy that can be trained independently."""
        clone = NetworkMethod(self.ordered, self.search_settings, self.max_error)
        clone.definitions = dict(self.definitions)
        return clone

    def rank_symbols(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Match]:
        """Return the matches for `drawing`, best first, restricted to the names in `among` if it is given."""
        matches: dict[str, Match] = {}
        names = [name for name in self.definitions if among is None or name in among]
        for fit in self._find_fits(
            drawing, [definition for name in names for definition in self.definitions[name]]
        ):
            name, accuracy = fit.definition.name, 1 - fit.error
            questionable = accuracy < HIGH_CONFIDENCE_ACCURACY
            matches.setdefault(
                name, Match(name, accuracy, questionable=questionable, explainer=partial(explain_fit, fit))
            )
        return list(matches.values())

    def is_accepted(self, match: Match) -> bool:
        """Return whether the error of `match` is at most `max_error`."""
        return match.score >= 1 - self.max_error

    def explain_match(self, drawing: Drawing, name: str) -> Explanation:
        """Return how `drawing` corresponds to, and differs from, the symbol called `name`."""
        definitions = self.definitions[name]
        if fits := self._find_fits(drawing, definitions):
            return explain_fit(fits[0])
        query_primitives, template_primitives = (
            tuple(segment_drawing(drawing)),
            definitions[0].primitives if definitions else (),
        )
        return Explanation(
            query_primitives,
            template_primitives,
            (),
            (f"Only drawings of 1 to {MAX_PRIMITIVE_COUNT} pieces are compared.",),
        )

    def describe_symbol(self, name: str) -> list[str]:
        """Return the definitions of the symbol called `name` as user-facing sentences."""
        return describe_definitions(self.definitions[name])

    def _find_fits(self, drawing: Drawing, definitions: Sequence[Definition]) -> list[DefinitionFit]:
        problems = list(_generate_problems(drawing, definitions))
        if self.ordered:
            fits = [problem.evaluate_drawing_order() for problem in problems]
        else:
            fits = list(islice(search_best_first(problems, self.search_settings), MAX_FIT_COUNT))
        return sorted(fits, key=lambda fit: fit.error)


def _generate_problems(drawing: Drawing, definitions: Sequence[Definition]) -> Iterable[MatchingProblem]:
    """Yield a problem for each of `definitions` with the best segmentation of `drawing`.

    A definition gets a second problem if a plausible alternative segmentation has its primitive counts.
    """
    network = SemanticNetwork(segment_drawing(drawing))
    if not 0 < len(network.primitives) <= MAX_PRIMITIVE_COUNT:
        return
    required_counts = {definition.primitive_counts for definition in definitions} - {network.primitive_counts}
    alternatives = {
        counts: (
            SemanticNetwork(segmentation.primitives),
            SEGMENTATION_COST_WEIGHT * segmentation.excess_cost,
        )
        for counts, segmentation in find_alternative_segmentations(drawing).items()
        if counts in required_counts
    }
    for definition in definitions:
        yield MatchingProblem(definition, network)
        if alternative := alternatives.get(definition.primitive_counts):
            yield MatchingProblem(definition, *alternative)
