"""The attributes of primitives and of primitive pairs in a semantic network, and their error functions."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats, Indices
from recognizer.geometry.primitives import PrimitiveCounts


class AttributeKind(IntEnum):
    """The property or relation that an attribute measures."""

    TYPE = 0  # 1 for an arc
    LENGTH = 1
    RELATIVE_LENGTH = 2  # percent of the total length of all primitives
    SLOPE = 3  # degrees anticlockwise from horizontal, 0 to 180
    RADIUS = 4
    INTERSECTION = 5
    DOUBLE_INTERSECTION = 6
    LOCATION = 7  # percent along the first primitive at which it intersects the second
    SECOND_LOCATION = 8
    ANGLE = 9  # degrees between two directions of travel, 0 to 180
    PARALLEL = 10
    APART = 11


class Attribute(NamedTuple):
    """A property of one primitive, if `first` equals `second`, or a relation between two."""

    kind: AttributeKind
    first: int
    second: int
    mean: float


# Table 1. The other quantized errors have weight 1, which is Equation 1 on a value of 0 or 1.
COUNT_WEIGHT = 0.15

# Table 2: range R, then tolerance ε. None selects the training mean. The paper has no row for radius, which
# is treated as length, or for slope, which is treated as an intersection angle.
RANGES_AND_TOLERANCES: dict[AttributeKind, tuple[float | None, float]] = {
    AttributeKind.LENGTH: (None, 1.0),
    AttributeKind.RELATIVE_LENGTH: (100.0, 1.0),
    AttributeKind.LOCATION: (100.0, 0.33),
    AttributeKind.SECOND_LOCATION: (100.0, 0.33),
    AttributeKind.ANGLE: (180.0, 0.17),
    AttributeKind.RADIUS: (None, 1.0),
    AttributeKind.SLOPE: (180.0, 0.17),
}


def compute_saturation(attribute: Attribute) -> float:
    """Return εR, the difference at which the error of `attribute` reaches 1."""
    value_range, tolerance = RANGES_AND_TOLERANCES.get(attribute.kind, (1.0, 1.0))
    return tolerance * (attribute.mean if value_range is None else value_range)


class AttributeArrays(NamedTuple):
    """A sequence of attributes as parallel arrays."""

    kinds: Indices
    first_indices: Indices
    second_indices: Indices
    means: Floats
    saturations: Floats

    @classmethod
    def from_attributes(cls, attributes: Sequence[Attribute]) -> AttributeArrays:
        """Return `attributes` as parallel arrays."""
        return cls._make(
            map(np.array, (*zip(*attributes, strict=True), list(map(compute_saturation, attributes))))
        )

    def compute_errors(self, observed_values: NDArray) -> NDArray:
        """Return Equation 1 for `observed_values`, whose first axis is the attribute. NaN has error 1."""
        shape = (-1,) + (1,) * (observed_values.ndim - 1)
        errors = observed_values - self.means.astype(observed_values.dtype).reshape(shape)
        if (is_slope := self.kinds == AttributeKind.SLOPE).any():
            errors[is_slope] = wrap_slope_deg(errors[is_slope])
        errors /= self.saturations.astype(observed_values.dtype).reshape(shape)
        return np.fmin(np.abs(errors, out=errors), 1, out=errors)


def compute_count_error(observed_counts: PrimitiveCounts, expected_counts: PrimitiveCounts) -> float:
    """Return `COUNT_WEIGHT` per primitive that must be added, removed, or changed between line and arc.

    >>> compute_count_error((5, 0), (7, 0)), compute_count_error((5, 0), (4, 1))
    (0.3, 0.15)
    """
    line_difference, arc_difference = (
        observed_counts[0] - expected_counts[0],
        observed_counts[1] - expected_counts[1],
    )
    return COUNT_WEIGHT * max(
        abs(line_difference), abs(arc_difference), abs(line_difference + arc_difference)
    )


def wrap_slope_deg[Degrees: (float, Floats)](degrees: Degrees) -> Degrees:
    """Return `degrees` wrapped to [-90, 90), so that slopes of 179° and 1° differ by 2°."""
    return degrees - 180 * np.floor(degrees / 180 + 0.5)
