"""The symbols and the point letters of one explanation, in the names that the figure uses.

Points are complex numbers in world coordinates: metres, with y up.
"""

import math
import re
from collections.abc import Hashable, Iterator
from itertools import count
from string import ascii_uppercase
from string.templatelib import Template

from recognizer.geometry import Point
from recognizer.geometry.planar import to_point
from sketch.explanation.dimensions import DimensionTable
from sketch.explanation.expressions import Expression, Symbol
from sketch.explanation.titles import MAX_POINT_LABEL_DISTANCE, assign_titles
from sketch.mechanism.annotations import LabelTarget
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.scale import Scale
from sketch.mechanism.settings import NAME

NAME_PATTERN = re.compile(r"Δ?[A-Za-zα-ωΑ-Ω]'?(?:_[A-Za-z0-9]{1,5})?'?")


class SymbolTable:
    """Creates each symbol once, under the name that `mechanism` gives it."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, self.scale = mechanism, Scale(mechanism.units_per_m)
        self.titles, self.dimensions = assign_titles(mechanism), DimensionTable(mechanism, self.create_given)
        self.length_tolerance_m = self.dimensions.length_tolerance_m
        self.candidate_points: list[complex] = []  # the points that the figure's letters may name
        self._indices = count()
        self._givens: dict[Hashable, Expression] = {}
        self._point_names: list[tuple[complex, str]] = []
        self._written_names: dict[tuple[int, str], str] = {}
        self._bare_names, valued_names = set[str](), set[str]()
        for label in mechanism.labels:
            name, _, value_text = (side.strip() for side in label.text.rpartition("="))
            valued_names.add(name)
            if (
                not name
                and NAME_PATTERN.fullmatch(bare_name := value_text.lstrip("23456789"))
                and label.targets
            ):
                name, value_text = bare_name, ""
                self._bare_names.add(name)
            name = name if NAME_PATTERN.fullmatch(name) else ""
            for target in label.targets if name else ():
                self._written_names |= {(target_id, target.key): name for target_id in target.ids}
            if label.targets and not label.is_question:
                self.dimensions.add_mark(name, value_text, label.targets[0])
        self._bare_names -= valued_names

    def find_name(self, part_id: int | None, key: str, letters: str = "") -> str:
        """Return the written name of the quantity `key` of `part_id`, or "" if there is none.

        The part's own name counts if it starts with one of `letters`.
        """
        name = self.get_part_name(part_id)
        name = name if name and name[0] in letters else ""
        return name or self._written_names.get((part_id or 0, key), "")

    def find_label_text(self, part_id: int, keys: tuple[str, ...]) -> str:
        """Return the text of the label that sets one of `keys` of `part_id`, or "" if there is none."""
        targets = [LabelTarget((part_id,), key) for key in keys]
        return next((label.text for label in self.mechanism.labels if {*targets} & {*label.targets}), "")

    def find_only_name(self, key: str) -> str:
        """Return the name that the figure gives every quantity `key`, or "" if it has none or several."""
        names = {name for (_, other_key), name in self._written_names.items() if other_key == key}
        return names.pop() if len(names) == 1 else ""

    def find_multiple(self, part_id: int, name: str) -> int:
        """Return 2 if `part_id` is labelled with twice the quantity `name`, as in `2M`, and so on; else 0."""
        for label in self.mechanism.labels:
            match = re.fullmatch(rf"(?:.*= )?([1-9]) ?{re.escape(name)}", label.text)
            if name and match and any(part_id in target.ids for target in label.targets):
                return int(match[1])
        return 0

    def get_part_name(self, part_id: int | None) -> str:
        """Return the name setting of `part_id` if it can be a symbol, else ""."""
        part = self.mechanism.parts_by_id.get(part_id or 0)
        name = str({**part.assumed, **part.typed}.get(NAME.key, "")) if part else ""
        return name if NAME_PATTERN.fullmatch(name) else ""

    def create_given(
        self, stem: str, unit: str, value: float, meaning: str | Template, name: str = ""
    ) -> Expression:
        """Return a new given quantity."""
        symbol = Symbol(stem, unit, meaning, next(self._indices), value, name=name)
        symbol.is_assumed = name in self._bare_names and unit not in ("m", "rad")
        return Expression.from_symbol(symbol)

    def get_given(
        self, key: Hashable, stem: str, unit: str, value: float, meaning: str | Template, name: str = ""
    ) -> Expression:
        """Return the given quantity of `key`, creating it on first use. One name and value is one symbol."""
        key = (name or (key, stem), unit, f"{value:.9g}")
        if key not in self._givens:
            self._givens[key] = self.create_given(stem, unit, value, meaning, name)
        return self._givens[key]

    def get_setting(
        self,
        part_id: int | None,
        keys: tuple[str, ...],
        stem: str,
        unit: str,
        value: float,
        noun: str,
        name: str,
    ) -> Expression:
        """Return the given `noun` of `part_id`, which is assumed unless it has one of the settings `keys`."""
        part, title = self.mechanism.parts_by_id.get(part_id or 0), self.titles.get(part_id or 0)
        meaning = f"{noun} of {title.text}" if title else noun
        quantity = self.mark_owner(self.get_given(part_id, stem, unit, value, meaning, name), part_id)
        if quantity.symbol.meaning != meaning:  # several parts bear `name`
            quantity.symbol.meaning = noun
        if part and keys and not any(key in part.typed or key in part.assumed for key in keys):
            quantity.symbol.is_assumed = True
        return quantity

    def mark_owner(self, quantity: Expression, part_id: int | None) -> Expression:
        """Return `quantity`, whose symbol takes the subscript of `part_id` if its stem is shared."""
        if part_id in self.titles:
            for symbol in quantity.symbols:
                symbol.subscript = symbol.subscript or self.titles[part_id].subscript
        return quantity

    def create_unknown(
        self, stem: str, unit: str, meaning: str | Template, expected: float | None = None, name: str = ""
    ) -> Expression:
        """Return a new unknown, for which the numeric solver has the value `expected`."""
        symbol = Symbol(stem, unit, meaning, next(self._indices), math.nan, True, expected, name)
        return Expression.from_symbol(symbol)

    def to_page(self, point: complex) -> Point:
        """Return `point` in page units."""
        return to_point(self.scale.to_page(to_point(point)))

    def is_coincident(self, first: complex, second: complex) -> bool:
        """Return whether two points are the same."""
        return abs(first - second) < 100 * self.length_tolerance_m

    def find_point_name(self, point: complex) -> str:
        """Return the letter that `point` already has, or ""."""
        return next((name for other, name in self._point_names if self.is_coincident(point, other)), "")

    def get_point_name(self, point: complex) -> str:
        """Return the letter of `point`: the figure's own, else the next unused one."""
        if not (name := self.find_point_name(point)):
            used_names = {name for _, name in self._point_names}
            name = next((n for n in self._find_written_letters(point) if n not in used_names), "")
            used_names |= {label.text for label in self.mechanism.labels} | set("FGIMNT")
            letters = (letter + "'" * primes for primes in count() for letter in ascii_uppercase)
            name = name or next(letter for letter in letters if letter not in used_names)
            self._point_names.append((point, name))
        return name

    def _find_written_letters(self, point: complex) -> Iterator[str]:
        for label in self.mechanism.labels:
            if len(label.text) == 1 and label.text in ascii_uppercase and not label.targets:
                position = complex(*self.scale.to_world(complex(*label.at)))
                nearest = min((point, *self.candidate_points), key=lambda other: abs(other - position))
                max_distance_m = MAX_POINT_LABEL_DISTANCE * label.height / self.scale.units_per_m
                if self.is_coincident(nearest, point) and abs(point - position) < max_distance_m:
                    yield label.text
