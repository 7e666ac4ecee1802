"""A scored interpretation of some shapes, and the scale of its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sketch.reading.candidates import PartCandidate

# A mark as geometry. It has the type of a part candidate to share its geometric queries, and never changes.
type Shape = PartCandidate

# Scores, per shape. They are ordinal: each level overrides those below it.
CERTAIN = 1.0  # the user's choice, or what a label states
DISTINCTIVE = 0.8  # an arrangement that has one conventional meaning, such as a rope over a wheel
SUPPORTED = 0.6  # inferred from what the shape touches
DEFAULT = 0.4  # what the shape is without other evidence
AMBIGUITY_MARGIN = 0.05  # a rival within this of the selected score is reported as a runner-up


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The proposal that `shapes` depict `candidates`. With no candidates, they depict no part."""

    shapes: Sequence[Shape]
    candidates: Sequence[PartCandidate]
    score: float

    @property
    def weight(self) -> float:
        """The score summed over its shapes, which makes hypotheses of different sizes comparable."""
        return self.score * len(self.shapes)


def derive_candidate(shapes: Sequence[Shape], kind: str, **changes: Any) -> PartCandidate:
    """Return a copy of the first of `shapes` with `kind`, the marks of all `shapes`, and field `changes`."""
    first = shapes[0]
    copied_fields: dict[str, Any] = {
        "points": list(first.points),
        "inner_radii": list(first.inner_radii),
        "assumed": dict(first.assumed),
        "marks": list(dict.fromkeys(mark for shape in shapes for mark in shape.marks)),
        "slots": [],
    }
    return replace(first, kind=kind, **(copied_fields | changes))


def propose_part(shapes: Sequence[Shape], kind: str, score: float, **changes: Any) -> Hypothesis:
    """Return the hypothesis that `shapes` are one part of `kind`, as `derive_candidate` creates it."""
    return Hypothesis(shapes, [derive_candidate(shapes, kind, **changes)], score)
