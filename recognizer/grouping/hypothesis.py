"""A symbol hypothesis, detected from its structure rather than by template matching."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from recognizer.grouping.polylines import StrokeIds
from recognizer.grouping.stroke_index import StrokeIndex


@dataclass(frozen=True)
class Hypothesis:
    """A possible symbol in a set of strokes, with its score and ports."""

    name: str
    stroke_ids: StrokeIds  # the strokes that it covers
    score: float  # in (0, 1]: the minimum over its checks
    ports: Mapping[str, complex]
    # The strokes could also be two touching symbols, so this applies only if they are known to be one.
    requires_isolation: bool = False
    is_unclassified: bool = False  # a single line or curve, as most strokes of other symbols are too
    rests_on_line: bool = False  # on another symbol, so a line along its base is not an overtrace


type Detector = Callable[[StrokeIndex], list[Hypothesis]]
