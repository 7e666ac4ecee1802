"""A symbol being edited. Drafts are immutable: each edit returns a new draft, which makes undo trivial."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry import Arc, Point, Stroke
from recognizer.segmentation import cuts, segment_drawing
from recognizer.symbols import Example, Symbol
from sketch.mechanism.kind import Port
from sketch.mechanism.kinds import KINDS


@dataclass(frozen=True)
class SymbolDraft:
    """An unsaved symbol, and the editor's selection within it."""

    symbol: Symbol  # its name and its examples may be empty
    example_index: int = 0  # the selected example
    is_placing_ports: bool = False  # taps set the selected example's ports

    @property
    def example(self) -> Example:
        """The selected example."""
        return self.symbol.examples[self.example_index]

    @property
    def nonempty_examples(self) -> tuple[Example, ...]:
        """The examples that have at least one stroke."""
        return tuple(example for example in self.symbol.examples if example.strokes)

    @property
    def unplaced_ports(self) -> list[Port]:
        """The ports still to be placed on the selected example; empty unless `is_placing_ports`."""
        return (
            self._find_missing_ports(self.example) if self.is_placing_ports and self.example.strokes else []
        )

    @property
    def lacks_ports(self) -> bool:
        """Whether no example has all ports, so that none can supply them to the others."""
        return all(self._find_missing_ports(example) for example in self.nonempty_examples)

    def with_symbol_fields(self, **fields: Any) -> SymbolDraft:
        """Return a draft whose symbol has `fields` replaced."""
        return replace(self, symbol=replace(self.symbol, **fields))

    def with_selected_example(self, example_index: int) -> SymbolDraft:
        """Return a draft with `example_index` selected and port placement off."""
        return SymbolDraft(self.symbol, example_index)

    def with_new_example(self) -> SymbolDraft:
        """Return a draft with one empty example appended and selected, and other empty examples removed."""
        return self.with_symbol_fields(examples=(*self.nonempty_examples, Example(()))).with_selected_example(
            len(self.nonempty_examples)
        )

    def without_example(self) -> SymbolDraft:
        """Return a draft without the selected example. If none remains, it has one empty example."""
        remaining_examples = tuple(
            example for example in self.nonempty_examples if example is not self.example
        ) or (Example(()),)
        return self.with_symbol_fields(examples=remaining_examples).with_selected_example(
            min(self.example_index, len(remaining_examples) - 1)
        )

    def with_stroke(self, stroke: Stroke) -> SymbolDraft:
        """Return a draft with `stroke` appended to the selected example."""
        example_cuts = self.example.cuts
        return self._with_example_fields(
            strokes=(*self.example.strokes, stroke), cuts=example_cuts and (*example_cuts, None)
        )

    def with_cut_toggled(self, point: Point, tolerance: float) -> SymbolDraft | None:
        """Return a draft with the segment point within `tolerance` of `point` removed, or else one added.

        Returns None if `point` is not near a stroke. Raises InputError if it is at the end of a stroke.
        """
        strokes = self.example.strokes
        cuts_by_stroke = list(self.example.cuts or [None] * len(strokes))
        distances = [np.hypot(*(stroke.xy - point).T) for stroke in strokes]
        nearby_cuts = {
            stroke_index: cuts(strokes[stroke_index]) if stroke_cuts is None else stroke_cuts
            for stroke_index, stroke_cuts in enumerate(cuts_by_stroke)
            if distances[stroke_index].min()
            <= tolerance + np.diff(strokes[stroke_index].arc_lengths).max(initial=0) / 2
        }
        if not nearby_cuts:
            return None
        distance, stroke_index, sample_index = min(
            (
                (distances[stroke_index][cut], stroke_index, cut)
                for stroke_index in nearby_cuts
                for cut in nearby_cuts[stroke_index]
            ),
            default=(math.inf, 0, 0),
        )
        if distance > tolerance:
            stroke_index = min(nearby_cuts, key=lambda stroke_index: distances[stroke_index].min())
            sample_index, arc_lengths = (
                int(distances[stroke_index].argmin()),
                strokes[stroke_index].arc_lengths,
            )
            if min(arc_lengths[sample_index], arc_lengths[-1] - arc_lengths[sample_index]) < tolerance / 2:
                raise InputError("a stroke's ends are always segment points")
        cuts_by_stroke[stroke_index] = tuple(sorted(set(nearby_cuts[stroke_index]) ^ {sample_index}))
        return self._with_example_fields(cuts=tuple(cuts_by_stroke))

    def with_part_kind(self, part_kind: str | None) -> SymbolDraft:
        """Return a draft that stands for `part_kind`.

        A change of kind clears all ports and starts their placement.
        """
        if part_kind == self.symbol.stands_for:
            return self
        examples_without_ports = tuple(replace(example, ports={}) for example in self.symbol.examples)
        # Like the built-in symbols, a part is recognized at any angle and mirrored.
        invariance_fields = {"any_angle": True, "mirrored": True} if part_kind else {}
        return replace(
            self.with_symbol_fields(
                stands_for=part_kind, examples=examples_without_ports, **invariance_fields
            ),
            is_placing_ports=True,
        )

    def restart_port_placement(self) -> SymbolDraft:
        """Return a draft that places all ports again, on the selected example unless that is empty.

        In that case, the first non-empty example is selected.
        """
        example_index = (
            self.example_index
            if self.example.strokes
            else self.symbol.examples.index(self.nonempty_examples[0])
        )
        return SymbolDraft(self.symbol, example_index, is_placing_ports=True)._with_example_fields(ports={})

    def with_port(self, point: Point) -> SymbolDraft:
        """Return a draft with the next unplaced port at `point`."""
        return self._with_example_fields(ports={**self.example.ports, self.unplaced_ports[0].name: point})

    def _find_missing_ports(self, example: Example) -> list[Port]:
        ports = KINDS[self.symbol.stands_for].ports if self.symbol.stands_for in KINDS else ()
        return [port for port in ports if port.name not in example.ports]

    def _with_example_fields(self, **fields: Any) -> SymbolDraft:
        examples = list(self.symbol.examples)
        examples[self.example_index] = replace(self.example, **fields)
        return self.with_symbol_fields(examples=tuple(examples))


def find_landmarks(example: Example) -> list[Point]:
    """Return likely port positions in `example`: primitive endpoints and midpoints, and arc centres."""
    primitives = segment_drawing(example.strokes, example.cuts)
    centres = [primitive.centre for primitive in primitives if isinstance(primitive, Arc)]
    return [
        *(primitive.interpolate_point(fraction) for primitive in primitives for fraction in (0, 0.5, 1)),
        *centres,
    ]


def are_strokes_equal(first: tuple[Stroke, ...], second: tuple[Stroke, ...]) -> bool:
    """Return whether `first` and `second` have equal coordinates.

    Identity does not survive saving and loading.
    """
    return len(first) == len(second) and all(
        np.array_equal(first_stroke.xy, second_stroke.xy)
        for first_stroke, second_stroke in zip(first, second, strict=True)
    )
