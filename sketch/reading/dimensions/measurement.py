"""What a written value fixes, as expressions of the variables of a geometric problem."""

from collections.abc import Sequence
from dataclasses import dataclass

from sketch.reading.dimensions.solver import Expression


@dataclass(frozen=True)
class Measurement:
    """The expression that a written value fixes, in page units or radians, and the parts that it concerns."""

    expression: Expression
    part_ids: tuple[int, ...]
    points: tuple[Expression, ...] = ()  # of its mark, after reshaping


def average_points(points: Sequence[Expression]) -> Expression:
    """Return the mean of `points`."""
    return lambda values: sum(point(values) for point in points) / len(points)


def subtract_points(start: Expression, end: Expression) -> Expression:
    """Return the vector from `start` to `end`."""
    return lambda values: end(values) - start(values)
