"""Worker jobs that explain how each recognition method scores a drawing."""

from functools import cache, lru_cache
from typing import NamedTuple

from recognizer.geometry import Drawing
from recognizer.symbols import Explanation, Symbol
from sketch.workbench.worker_state import WorkerState
lazy from recognizer import Library
lazy from sketch.reading.symbols import shapes_library

CANDIDATE_COUNT = 3


class MatchReport(NamedTuple):
    """The score, acceptance status and explanation of one symbol for a drawing."""

    name: str
    score: float
    status: str  # "accepted", "questionable" or "refused"
    explanation: Explanation


def explain_top_matches(
    worker_state: WorkerState, strokes: Drawing, symbol_name: str | None, method: str | None
) -> list[MatchReport]:
    """Return reports for `symbol_name` and its best competitors, each scored by `method` alone."""
    library = worker_state.library
    candidate_names = [symbol_name] if symbol_name in library.symbols else []
    candidate_names += [match.name for match in library.rank(strokes) if match.name != symbol_name]
    symbols = [library.symbols[candidate] for candidate in candidate_names[:CANDIDATE_COUNT] if candidate]
    return [
        explain_match(
            library if method is None else build_single_symbol_library(symbol, method), strokes, symbol.name
        )
        for symbol in symbols
    ]


def explain_shape_matches(
    _: WorkerState, strokes: Drawing, symbol_name: str | None, method: str | None
) -> list[MatchReport]:
    """Return a report for every basic shape: `symbol_name` first, then by descending score."""
    library = _load_shapes_library(method)
    reports = (explain_match(library, strokes, shape_name) for shape_name in library.symbols)
    return sorted(reports, key=lambda report: (report.name != symbol_name, -report.score))


@cache
def _load_shapes_library(method: str | None) -> Library:
    return shapes_library(method)


@lru_cache(4 * CANDIDATE_COUNT)
def build_single_symbol_library(symbol: Symbol, method: str | None) -> Library:
    """Return a cached library that contains only `symbol` and uses `method`."""
    return Library([symbol], method=method)


def explain_match(library: Library, strokes: Drawing, symbol_name: str) -> MatchReport:
    """Return the report of matching `strokes` against `symbol_name` in `library`."""
    matches = library.rank(strokes, [symbol_name])
    if not matches:
        return MatchReport(
            symbol_name, 0.0, "refused", Explanation((), (), (), ("Nothing in it could be matched.",))
        )
    match = matches[0]
    status = "refused" if not library.accepts(match) else "questionable" if match.questionable else "accepted"
    return MatchReport(symbol_name, match.score, status, library.explain(strokes, symbol_name))
