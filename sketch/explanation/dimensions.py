"""The geometry of a figure as named lengths and angles.

Points and directions are complex numbers in world coordinates: metres, with y up.
"""

import cmath
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from recognizer.errors import InputError
from recognizer.geometry.planar import to_complex_list
from sketch.explanation.expressions import ONE, ZERO, Expression, Factor
from sketch.mechanism.annotations import LabelTarget
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.settings import ANGLE, LENGTH
from sketch.mechanism.units import extract_unit, parse_quantity

ANGLE_TOLERANCE_RAD = 2e-5
LENGTH_TOLERANCE = 2e-3  # page units
# Between a mark that has only a name and the geometry that it names, which snapping has moved.
DRAWN_ANGLE_TOLERANCE_RAD, DRAWN_LENGTH_TOLERANCE = math.radians(4), 12.0

type Span = tuple[complex, complex]
type GivenFactory = Callable[[str, str, float, str, str], Expression]  # of stem, unit, value, meaning, name


class Mark(NamedTuple):
    """A length or an angle that the figure labels. `name` may be empty."""

    name: str
    value: float  # in metres or radians
    tolerance: float


@dataclass
class _Length:
    expression: Expression
    keys: set[str] = field(default_factory=set)
    spans: list[Span] = field(default_factory=list)


class DimensionTable:
    """Creates the symbol of each length and angle of `mechanism` once, through `create_given`."""

    def __init__(self, mechanism: Mechanism, create_given: GivenFactory) -> None:
        self._mechanism, self._create_given = mechanism, create_given
        self.length_tolerance_m = LENGTH_TOLERANCE / mechanism.units_per_m
        self.length_marks, self._angle_marks = list[Mark](), list[Mark]()
        self._lengths: list[_Length] = []
        self._angles: list[Expression] = []

    def add_mark(self, name: str, value_text: str, target: LabelTarget) -> None:
        """Record the label of `target` if it is a length or an angle. `value_text` may be empty."""
        with suppress(InputError):
            if (unit := extract_unit(value_text)) == "°":
                angle_rad = math.radians(parse_quantity(value_text, ANGLE))
                self._angle_marks.append(Mark(name, angle_rad, ANGLE_TOLERANCE_RAD))
            elif unit:
                length_m = parse_quantity(value_text, LENGTH)
                self.length_marks.append(Mark(name, length_m, self.length_tolerance_m))
            elif name:
                self._add_drawn_mark(name, target)

    def _add_drawn_mark(self, name: str, target: LabelTarget) -> None:
        mechanism = self._mechanism
        part = mechanism.parts_by_id.get(target.ids[0])
        dimension = next((entry for entry in mechanism.dimensions if entry.id == target.ids[0]), None)
        if not (owner := part or dimension):
            return
        first, *others = to_complex_list(owner.points)
        if target.key == ANGLE.key and dimension and len(others) == 2 and first not in others:
            angle_rad = abs(cmath.phase((others[0] - first) / (others[1] - first)))
            self._angle_marks.append(Mark(name, angle_rad, DRAWN_ANGLE_TOLERANCE_RAD))
        elif target.key in (LENGTH.key, "radius_m"):
            size = abs(others[0] - first) if others else part.radius if part else 0.0
            tolerance = LENGTH_TOLERANCE if part else DRAWN_LENGTH_TOLERANCE
            self.length_marks.append(
                Mark(name, size / mechanism.units_per_m, tolerance / mechanism.units_per_m)
            )

    def find_length_mark(self, length_m: float) -> Mark | None:
        """Return the mark of `length_m`, preferably one with a name, or None."""
        marks = (mark for mark in self.length_marks if abs(mark.value - length_m) < mark.tolerance)
        return max(marks, key=lambda mark: bool(mark.name), default=None)

    def get_length(
        self,
        length_m: float,
        meaning: str,
        stem: str = "d",
        whole: Expression = ZERO,
        span: Span | None = None,
        owner: str = "",
    ) -> Expression:
        """Return the signed `length_m` as `whole` or half of it, as a known length, or as a new symbol.

        An equal length is reused only if it has a written name, or the same `meaning`, `span` or `owner`.
        """
        size_m, sign, keys = abs(length_m), 1 if length_m > 0 else -1, {meaning, owner} - {""}
        mark = self.find_length_mark(size_m)
        name = mark.name if mark else ""
        for candidate in ZERO, whole, whole / 2:
            if abs(candidate.value - size_m) < self.length_tolerance_m:
                return candidate * sign
        equals = [
            entry for entry in self._lengths if abs(entry.expression.value - size_m) < self.length_tolerance_m
        ]
        for length in equals:
            is_own = stem == "L" == length.expression.symbol.stem  # parallel bars keep their own lengths
            if (
                name
                or keys & length.keys
                or any(span and self._is_same_span(span, s, is_own) for s in length.spans)
            ):
                break
        else:
            # Equal lengths get one value, so that constraints which are redundant stay exactly so.
            size_m = equals[0].expression.value if equals else size_m
            self._lengths.append(length := _Length(self._create_given(stem, "m", size_m, meaning, name)))
        if stem != "d" == length.expression.symbol.stem:
            length.expression.symbol.stem, length.expression.symbol.meaning = stem, meaning
        length.keys |= keys
        length.spans += [span] if span else []
        return length.expression * sign

    def _is_same_span(self, first: Span, second: Span, must_coincide: bool) -> bool:
        """Return whether two spans of equal length coincide, or else one dimension line measures both."""
        axis = (first[1] - first[0]) / abs(first[1] - first[0])
        offset = (sum(first) - sum(second)) / axis
        skew = (second[1] - second[0]) / axis
        return abs(offset if must_coincide else offset.real) + abs(skew.imag) < 100 * self.length_tolerance_m

    def has_marked_angle(self, direction: complex) -> bool:
        """Return whether the figure marks the angle of `direction` to the horizontal or the vertical."""
        return self._find_angle_mark(_compute_acute_angle(direction)) is not None

    def resolve_direction(
        self, direction: complex, axis: complex, name: str, axis_name: str = "the x axis"
    ) -> tuple[Expression, Expression]:
        """Return the components of the unit `direction` of `name`, along `axis` and across it."""
        local = direction / axis
        x_sign, y_sign = (1 if component > 0 else -1 for component in (local.real, local.imag))
        if is_axis_aligned(local):
            return (ONE * x_sign, ZERO) if abs(local.real) > 0.5 else (ZERO, ONE * y_sign)
        if is_axis_aligned(direction):
            cosine, sine = self._get_cosine_and_sine(axis, axis_name, "the horizontal", "the vertical")
            cosine, sine = (cosine, sine) if abs(direction.real) > 0.5 else (sine, cosine)
        elif abs(axis.imag) < ANGLE_TOLERANCE_RAD:
            cosine, sine = self._get_cosine_and_sine(local, name, "the horizontal", "the vertical")
        else:
            cosine, sine = self._get_cosine_and_sine(local, name, axis_name, f"the normal to {axis_name}")
        return cosine * x_sign, sine * y_sign

    def _find_angle_mark(self, angle_rad: float) -> tuple[Mark, bool] | None:
        """Return the mark of `angle_rad` or of its complement, and whether it is the complement."""
        candidates = [
            (mark, is_complement)
            for is_complement, value in ((False, angle_rad), (True, math.pi / 2 - angle_rad))
            for mark in self._angle_marks
            if abs(mark.value - value) < mark.tolerance
        ]
        return min(candidates, key=lambda entry: entry[1], default=None)

    def _get_cosine_and_sine(
        self, direction: complex, name: str, reference: str, normal: str
    ) -> tuple[Expression, Expression]:
        """Return the cosine and sine of the angle of `direction`. Complementary angles share a symbol."""
        angle_rad = _compute_acute_angle(direction)
        for is_complement, value in (False, angle_rad), (True, math.pi / 2 - angle_rad):
            for angle in self._angles:
                if abs(angle.value - value) < ANGLE_TOLERANCE_RAD:
                    cosine = Expression.from_factor(Factor(angle.symbol, "cos"))
                    sine = Expression.from_factor(Factor(angle.symbol, "sin"))
                    return (sine, cosine) if is_complement else (cosine, sine)
        mark, is_complement = self._find_angle_mark(angle_rad) or (None, False)
        meaning = f"angle between {name} and {normal if is_complement else reference}"
        value = math.pi / 2 - angle_rad if is_complement else angle_rad
        self._angles.append(self._create_given("θ", "rad", value, meaning, mark.name if mark else ""))
        return self._get_cosine_and_sine(direction, name, reference, normal)


def _compute_acute_angle(direction: complex) -> float:
    return cmath.phase(complex(abs(direction.real), abs(direction.imag)))


def is_axis_aligned(direction: complex) -> bool:
    """Return whether the unit `direction` is horizontal or vertical."""
    return min(abs(direction.real), abs(direction.imag)) < ANGLE_TOLERANCE_RAD
