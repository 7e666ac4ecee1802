"""The symbol library: the public interface for training and recognition."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from recognizer.errors import InputError
from recognizer.geometry import Drawing, Stroke
from recognizer.library.default_method import DefaultMethod
from recognizer.method_names import METHOD_NAMES
from recognizer.storage import load_symbols, save_symbols, validate_symbol
from recognizer.symbols import Example, Explanation, LazyPorts, Match, Ports, RecognitionMethod, Symbol
lazy from recognizer.handwriting import Adaptation
lazy from recognizer.network import NetworkMethod
lazy from recognizer.perceptual import PerceptualMethod

type Cuts = Sequence[Sequence[int] | None]


class Library:
    """A set of named symbols, and the method that recognizes them.

    `method` is one of `METHOD_NAMES`, or None for the default method.

    >>> from recognizer import Stroke
    >>> library = Library()
    >>> _ = library.teach("vee", [[Stroke([(0, 0), (50, 90), (100, 0)])]])
    >>> _ = library.teach("bar", [[Stroke([(0, 0), (100, 0)])]])
    >>> library.recognize([Stroke([(300, 10), (325, 60), (352, 8)])]).name
    'vee'
    """

    def __init__(self, symbols: Iterable[Symbol] = (), *, method: str | None = None) -> None:
        self.method = method
        self.handwriting: Adaptation | None = None  # corrections of the same writer's labels; not saved
        self._symbols: dict[str, Symbol] = {}
        self._default_method = DefaultMethod()
        self._paper_method = None if method is None else _create_paper_method(method)
        for symbol in symbols:
            self.add(symbol)

    @property
    def symbols(self) -> Mapping[str, Symbol]:
        """A read-only mapping from name to symbol."""
        return MappingProxyType(self._symbols)

    def teach(
        self,
        name: str,
        drawings: Sequence[Drawing],
        any_angle: bool | None = None,
        mirrored: bool | None = None,
        ports: Ports | Sequence[Ports] | None = None,
        stands_for: str | None = None,
        cuts: Sequence[Cuts | None] | None = None,
    ) -> Symbol:
        """Add `drawings` as examples of the symbol called `name`, creating it if necessary, and return it.

        `ports` and `cuts` have one entry per drawing; a single port mapping applies to every drawing.
        Omitted settings are unchanged; for a new symbol, `any_angle` and `mirrored` default to False.
        """
        existing_symbol = self._symbols.get(name, Symbol(name, ()))
        symbol = Symbol(
            name,
            existing_symbol.examples + _build_examples(drawings, ports, cuts),
            existing_symbol.any_angle if any_angle is None else bool(any_angle),
            existing_symbol.mirrored if mirrored is None else bool(mirrored),
            stands_for or existing_symbol.stands_for,
        )
        self.add(symbol)
        return symbol

    def add(self, symbol: Symbol) -> None:
        """Add `symbol`, replacing any symbol with the same name."""
        validate_symbol(symbol)
        for method in self._get_methods():
            method.learn_symbol(symbol)
        self._symbols[symbol.name] = symbol

    def forget(self, name: str) -> Symbol:
        """Remove and return the symbol called `name`. Raise `InputError` if there is none."""
        symbol = self._require_symbol(name)
        for method in self._get_methods():
            method.remove_symbol(name)
        return self._symbols.pop(symbol.name)

    def rename(self, name: str, new_name: str) -> None:
        """Rename the symbol called `name` to `new_name`. Raise `InputError` if `new_name` is in use."""
        symbol = self._require_symbol(name)
        if new_name == name:
            return
        if new_name in self._symbols:
            raise InputError(f"there is already a symbol called {new_name!r}")
        self.add(replace(symbol, name=new_name))
        self.forget(name)

    def copy(self) -> Library:
        """Return an independently mutable library that shares the cached data of the examples."""
        clone = copy(self)
        clone._symbols, clone._default_method = dict(self._symbols), self._default_method.copy()
        clone._paper_method = self._paper_method and self._paper_method.copy()
        return clone

    def rank(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Match]:
        """Return the most likely matches for `drawing`, best first. A drawing of only taps has none.

        If `among` is given, only symbols with those names are considered.
        """
        drawing = tuple(drawing)
        if self._paper_method is None:
            return self._default_method.rank_symbols(drawing, among)
        return [
            replace(match, ports=LazyPorts(partial(self._locate_ports, drawing, match.name)))
            for match in self._paper_method.rank_symbols(drawing, among)
        ]

    def recognize(self, drawing: Drawing) -> Match | None:
        """Return the best match for `drawing`, or None if it is not accepted."""
        matches = self.rank(drawing)
        return matches[0] if matches and self.accepts(matches[0]) else None

    def accepts(self, match: Match) -> bool:
        """Return whether the score of `match` reaches the method's acceptance threshold."""
        return (self._paper_method or self._default_method).is_accepted(match)

    def resembles(self, drawing: Drawing, but: str | None = None) -> list[Match]:
        """Return every accepted match for `drawing`, excluding the symbol called `but`."""
        return [match for match in self.rank(drawing, self._symbols.keys() - {but}) if self.accepts(match)]

    def glance(self, drawing: Drawing) -> dict[str, float]:
        """Return a fast estimate of each symbol's similarity to `drawing`, from 0 to 1, in descending order.

        The values are not comparable with the scores of `rank`.
        """
        return self._default_method.template_index.estimate_similarities(drawing)

    def explain(self, drawing: Drawing, name: str) -> Explanation:
        """Return how `drawing` corresponds to, and differs from, the symbol called `name`."""
        self._require_symbol(name)
        return (self._paper_method or self._default_method).explain_match(drawing, name)

    def save(self, path: str | Path) -> None:
        """Write the symbols to the JSON file at `path`, atomically."""
        save_symbols(self._symbols.values(), path)

    @classmethod
    def load(cls, path: str | Path, method: str | None = None) -> Library:
        """Return a library of the symbols in the JSON file at `path`, which uses `method`."""
        return cls(load_symbols(path), method=method)

    def _get_methods(self) -> list[RecognitionMethod]:
        return (
            [self._default_method]
            if self._paper_method is None
            else [self._paper_method, self._default_method]
        )

    def _require_symbol(self, name: str) -> Symbol:
        if name not in self._symbols:
            raise InputError(f"there is no symbol called {name!r}")
        return self._symbols[name]

    def _locate_ports(self, drawing: Drawing, name: str) -> Ports:
        matches = self._default_method.rank_symbols(drawing, [name])
        return matches[0].ports if matches else {}


def _create_paper_method(name: str) -> RecognitionMethod:
    """Return the method called `name`. Raise `InputError` if it is not in `METHOD_NAMES`."""
    if name not in METHOD_NAMES:
        raise InputError(f"there is no method called {name!r}; choose from {', '.join(METHOD_NAMES)}")
    if name == "perceptual":
        return PerceptualMethod()
    return NetworkMethod(ordered=name == "network-ordered")


def _build_examples(
    drawings: Sequence[Drawing], ports: Ports | Sequence[Ports] | None, cuts: Sequence[Cuts | None] | None
) -> tuple[Example, ...]:
    if not all(
        isinstance(drawing, Sequence) and all(isinstance(stroke, Stroke) for stroke in drawing)
        for drawing in drawings
    ):
        raise InputError("teach takes a list of drawings, and each drawing is a list of strokes")
    ports_per_drawing = (
        [ports or {}] * len(drawings) if ports is None or isinstance(ports, Mapping) else ports
    )
    cuts_per_drawing = [None] * len(drawings) if cuts is None else cuts
    if not len(drawings) == len(ports_per_drawing) == len(cuts_per_drawing):
        raise InputError(f"ports and cuts need one entry for each of the {len(drawings)} drawings")
    return tuple(
        Example(
            tuple(drawing),
            {name: (float(x), float(y)) for name, (x, y) in (drawing_ports or {}).items()},
            None
            if drawing_cuts is None
            else tuple(None if stroke_cuts is None else tuple(stroke_cuts) for stroke_cuts in drawing_cuts),
        )
        for drawing, drawing_ports, drawing_cuts in zip(
            drawings, ports_per_drawing, cuts_per_drawing, strict=True
        )
    )
