"""Training data types, result types, and the protocol that every recognition method implements."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from recognizer.geometry import Drawing, Point, Primitive, Stroke

type Ports = Mapping[str, Point]

ACCEPTANCE_SCORE = 0.5  # minimum score at which the default method accepts a match


@dataclass(frozen=True, eq=False)
class Example:
    """One training drawing of a symbol, with its ports and optional manual cuts."""

    strokes: tuple[Stroke, ...]
    ports: Ports = field(default_factory=dict)
    # Per stroke, the sample indices of manual cuts; None selects automatic segmentation.
    cuts: tuple[tuple[int, ...] | None, ...] | None = None


@dataclass(frozen=True, eq=False)
class Symbol:
    """A named symbol, with its training examples and the transformations that it allows."""

    name: str
    examples: tuple[Example, ...]
    any_angle: bool = False
    mirrored: bool = False  # its mirror image is the same symbol
    stands_for: str | None = None  # application-defined role; stored but not interpreted by the recognizer


@dataclass(frozen=True)
class Explanation:
    """The correspondence between a drawing's primitives and a symbol's, and the violated constraints."""

    drawn: tuple[Primitive, ...]
    taught: tuple[Primitive, ...]
    pairs: tuple[tuple[int, int], ...]  # (index in drawn, index in taught)
    violations: tuple[str, ...] = ()  # user-facing descriptions


@dataclass(frozen=True)
class Match:
    """The result of comparing a drawing with one symbol."""

    name: str
    score: float  # 0 to 1, higher is better
    ports: Ports = field(default_factory=dict)  # in the drawing's own coordinates
    questionable: bool = False  # the score is near the threshold, or near another symbol's score
    example: Example | None = field(default=None, compare=False, repr=False)  # the most similar one
    explainer: Callable[[], Explanation] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def explanation(self) -> Explanation | None:
        """The primitive correspondence, computed on first access. Never None for a match from a `Library`."""
        return self.explainer() if self.explainer else None

    def __reduce__(self) -> tuple[Any, ...]:
        # Omit `explainer`: pickling it would serialize the whole library.
        return Match, (self.name, self.score, dict(self.ports), self.questionable)


class LazyPorts(Mapping[str, Point]):
    """A port mapping that is computed on first access, since most ranked matches are never used."""

    def __init__(self, compute_ports: Callable[[], Ports]) -> None:
        self._compute_ports = compute_ports

    @cached_property
    def _ports(self) -> Ports:
        return self._compute_ports()

    def __getitem__(self, name: str) -> Point:
        return self._ports[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ports)

    def __len__(self) -> int:
        return len(self._ports)

    def __repr__(self) -> str:
        return repr(self._ports)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self._ports),)


class RecognitionMethod(Protocol):
    """An algorithm that compares a drawing with trained symbols."""

    def learn_symbol(self, symbol: Symbol) -> None:
        """Add `symbol`, replacing any symbol with the same name."""

    def remove_symbol(self, name: str) -> None:
        """Remove the symbol called `name`."""

    def copy(self) -> RecognitionMethod:
        """Return a copy that can be trained independently."""

    def rank_symbols(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Match]:
        """Return at most one match per symbol for `drawing`, best first, each with its explainer.

        If `among` is given, only symbols with those names are considered.
        """

    def is_accepted(self, match: Match) -> bool:
        """Return whether the score of `match` reaches the acceptance threshold."""

    def explain_match(self, drawing: Drawing, name: str) -> Explanation:
        """Return how `drawing` corresponds to, and differs from, the symbol called `name`."""
