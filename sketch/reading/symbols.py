"""The built-in symbol libraries, and recognition of ink with them."""

from recognizer import grouping
from recognizer.geometry import Drawing
from recognizer.grouping import Group
from recognizer.library import Library
from recognizer.symbols import Example, Match
from sketch.reading.detectors import DETECTABLE_SYMBOLS, detect_symbols
from sketch.reading.templates import load_templates, symbol_sheet

__all__ = ["builtin_library", "read_as", "read_symbol", "shapes_library", "split", "symbol_sheet"]


def builtin_library() -> Library:
    """Return a new library of the mechanical symbols, to which user-taught symbols can be added."""
    library = Library()
    for template in symbol_sheet():
        library.teach(
            template.name,
            [example.strokes for example in template.examples],
            any_angle=True,
            mirrored=True,
            ports=[example.ports for example in template.examples],
            stands_for=template.name,
        )
    return library


def shapes_library(method: str | None = None) -> Library:
    """Return a new library of the basic shapes of Calhoun et al. 2002, for demonstrating recognition.

    `method` names the recognition method; None selects the default.
    """
    library = Library(method=method) if method else Library()
    for template in load_templates("shapes"):
        library.teach(template.name, [example.strokes for example in template.examples], any_angle=True)
    return library


def read_symbol(library: Library, drawing: Drawing) -> list[Match]:
    """Return the accepted matches in `library` for `drawing` as one symbol, best first; possibly none."""
    return list(create_symbol_scorer(library).score_single_symbol(drawing, library.rank(drawing)).readings)


def read_as(library: Library, drawing: Drawing, name: str) -> Match | None:
    """Return the match of `drawing` to the symbol `name`, however low its score; None for taps alone."""
    group = create_symbol_scorer(library).score_single_symbol(drawing, library.rank(drawing, [name]))
    return next((match for match in group.readings + group.declined if match.name == name), None)


def split(library: Library, strokes: Drawing) -> list[Group]:
    """Return `strokes` grouped into symbols in drawing order. No ink is omitted."""
    return grouping.group_strokes(create_symbol_scorer(library), strokes)


def create_symbol_scorer(library: Library) -> grouping.SymbolScorer:
    """Return a scorer that combines `library` with the structural detectors of the built-in symbols."""
    return grouping.SymbolScorer(library, detect_symbols, _has_detector)


def _has_detector(name: str, example: Example) -> bool:
    """Return whether `example` is a built-in example of `name`, and a detector exists for that symbol.

    Examples are compared by their ports, which survive saving and loading, unlike object identity. A built-in
    symbol with no detector is recognized by its template score, like a taught one.
    """
    builtin_examples = (
        builtin_example
        for template in symbol_sheet()
        if template.name == name
        for builtin_example in template.examples
    )
    return name in DETECTABLE_SYMBOLS and any(
        example.ports == builtin_example.ports for builtin_example in builtin_examples
    )
