"""The strokes of one symbol, and their recognition results."""

from dataclasses import dataclass

from recognizer.geometry import Stroke
from recognizer.symbols import Match


@dataclass(frozen=True)
class Group:
    """The strokes and matches of one symbol. A stroke shared by two symbols is split into new strokes."""

    strokes: tuple[Stroke, ...]
    readings: tuple[Match, ...] = ()  # accepted matches, best first; empty if the ink is not a symbol
    declined: tuple[Match, ...] = ()  # the next best matches, offered as corrections
