"""The state of a worker (the symbol library and the simulation), and the jobs that use it.

The main process imports jobs only to refer to them, so the matchers and exporters are imported lazily.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from recognizer import segment
from recognizer.errors import InputError
from recognizer.geometry import Drawing, Point, Primitive
from recognizer.symbols import Symbol
from sketch import reading
from sketch.lesson.page import Lesson, Page
from sketch.lesson.validation import validate_page
from sketch.mechanism.analysis import Analysis, analyse
from sketch.mechanism.frame import Frame
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.run import Run
from sketch.mechanism.unit_conversion import load_unit_registry
from sketch.reading.templates import symbol_sheet
lazy from recognizer import Library
lazy from recognizer.handwriting import Adaptation
lazy from sketch.formats.export import ExportResult, export_to_directory
lazy from sketch.reading.stages import warm_up_labels
lazy from sketch.reading.symbols import builtin_library
lazy from sketch.render.shapes import Shape
lazy from sketch.render.typesetting import typeset_math
lazy from sketch.render.working import Working, derive_preview, derive_working

STEP_BUDGET_S = 0.011  # computation time per step, so that each display frame has a new result
MAX_RANKED_STROKE_COUNT = 40  # more strokes resemble no symbol


@dataclass(frozen=True)
class StepRequest:
    """The input to one simulation step.

    `initial_state` is applied first, then `edited_mechanism`, the drag, and the time step `dt_s`.
    """

    dt_s: float
    initial_state: tuple[Mechanism, Frame | None] | None = None
    edited_mechanism: Mechanism | None = None
    drag_start: Point | None = None
    drag_target: Point | None = None
    include_diagrams: bool = False


class WorkerState:
    """The symbol library and simulation of one worker. Every job receives it as its first argument."""

    def __init__(self, report_progress: Callable[[float], object] = id) -> None:
        self.report_progress = report_progress  # long jobs call it with the completed fraction, 0 to 1
        self._taught_symbols: tuple[Symbol, ...] = ()
        self._handwriting_json = ""
        self._library: Library | None = None
        self._cached_reading: tuple[object, Mechanism] | None = None
        self._run: Run | None = None
        self._drag_start: Point | None = None

    @cached_property
    def builtin_library(self) -> Library:
        """The library of built-in symbols."""
        return builtin_library()

    @property
    def library(self) -> Library:
        """The built-in and user-defined symbols.

        A user-defined symbol with a built-in name adds examples to it.
        """
        if self._library is None:
            is_adapted = self._taught_symbols or self._handwriting_json
            self._library = self.builtin_library.copy() if is_adapted else self.builtin_library
            if self._handwriting_json:
                self._library.handwriting = Adaptation.from_json(self._handwriting_json)
            for symbol in self._taught_symbols:
                builtin_symbol = self.builtin_library.symbols.get(symbol.name)
                self._library.add(
                    replace(builtin_symbol, examples=builtin_symbol.examples + symbol.examples)
                    if builtin_symbol
                    else symbol
                )
        return self._library

    def set_teaching(self, taught_symbols: tuple[Symbol, ...], handwriting_json: str = "") -> None:
        """Use `taught_symbols` and the corrections in `handwriting_json`, renewing `library` on a change."""
        if (taught_symbols, handwriting_json) != (self._taught_symbols, self._handwriting_json):
            self._taught_symbols, self._handwriting_json, self._library = (
                taught_symbols,
                handwriting_json,
                None,
            )

    def prepare_library(self) -> None:
        """Force the library's lazy training, so that the next Done does not incur it."""
        self.library.rank(symbol_sheet()[0].examples[0].strokes)

    def warm_up_caches(self) -> None:
        """Force imports and lazy training, so that the first Done has no extra latency."""
        for symbol in symbol_sheet():
            mechanism = self.read_strokes(Mechanism(), symbol.examples[0].strokes)
            if KINDS[symbol.name].is_block:
                Run(mechanism).advance(STEP_BUDGET_S)
        self.prepare_library()
        warm_up_labels()
        self.warm_up_solvers()

    def warm_up_solvers(self) -> None:
        """Force the solvers' lazy imports, so that the first analysis has no extra latency."""
        pushed_block = Mechanism(
            (
                Part(1, "block", ((0, 0), (100, 0), (100, 100), (0, 100))),
                Part(2, "force", ((50, 200), (50, 100)), typed={"magnitude": "unknown"}),
                Part(3, "ball", ((400, 0),), radius=30),
            ),
            (Joint(4, "pin", (2, 1), (50, 100)),),
            next_id=5,
        )
        analyse(pushed_block)
        Run(pushed_block).advance(STEP_BUDGET_S)

    def warm_up_explanations(self) -> None:
        """Load the derivation and the typesetter, so that the first Explain has no extra latency."""
        derive_working(Mechanism((Part(1, "ball", ((0, 0),), radius=30),), next_id=2))
        typeset_math("F = m a")
        load_unit_registry()

    def segment_strokes(self, strokes: Drawing) -> list[list[Primitive]]:
        """Return the lines and arcs of each of `strokes`."""
        return [segment(stroke) for stroke in strokes]

    def read_strokes(self, mechanism: Mechanism, strokes: Drawing) -> Mechanism:
        """Return `mechanism` with `strokes` recognized.

        The last result is cached, since the board prefetches it.
        """
        arguments = mechanism, tuple(strokes), self.library
        if self._cached_reading is None or self._cached_reading[0] != arguments:
            self._cached_reading = arguments, _validate_mechanism(reading.read(*arguments))
        return self._cached_reading[1]

    def prefetch_reading(self, mechanism: Mechanism, strokes: Drawing) -> None:
        """Cache the result of `read_strokes`, without transferring it to the main process."""
        self.read_strokes(mechanism, strokes)

    def rank_symbol_names(self, strokes: Drawing) -> list[str]:
        """Return the names of the symbols that `strokes` resemble, best first."""
        if len(strokes) > MAX_RANKED_STROKE_COUNT:
            return []
        return [match.name for match in self.library.rank(strokes)]

    def reread_source(self, mechanism: Mechanism, source_id: int, symbol_name: str | None) -> Mechanism:
        """Return `mechanism` with source `source_id` read as `symbol_name`, or as handwriting if None."""
        return _validate_mechanism(reading.reread(mechanism, source_id, symbol_name, self.library))

    def settle_mechanism(self, mechanism: Mechanism) -> Mechanism:
        """Return `mechanism` with its joints and assumed values updated after an edit."""
        return _validate_mechanism(reading.settle(mechanism, self.library))

    def analyse_mechanism(self, mechanism: Mechanism) -> Analysis:
        """Return the static and modal analysis of `mechanism`."""
        return analyse(mechanism)

    def derive_preview(self, mechanism: Mechanism) -> Working:
        """Return enough of the working of `mechanism` to show its first step."""
        return derive_preview(mechanism)

    def derive_working(self, mechanism: Mechanism, section: tuple[Point, Point] | None) -> Working:
        """Return the typeset working of `mechanism`, with a step for any `section` through a truss."""
        return derive_working(mechanism, section)

    def advance_simulation(self, request: StepRequest) -> Frame:
        """Apply `request` to the simulation, and return the resulting frame."""
        if request.initial_state:
            self._run, self._drag_start = Run(*request.initial_state), None
        if self._run is None:
            raise InputError("The run was interrupted. Press Play to start it again.")
        if request.edited_mechanism:
            self._run.retune(request.edited_mechanism)
            self._drag_start = None
        if request.drag_start != self._drag_start:
            self._run.release()
            self._drag_start = request.drag_start
        # Try the pen-down point first, since the pen may have left the part by now.
        if self._drag_start and request.drag_target:
            self._run.pull(self._drag_start)
            self._run.pull(request.drag_target)
        if request.dt_s:
            self._run.advance(request.dt_s, STEP_BUDGET_S)
        return self._run.with_diagrams() if request.include_diagrams else self._run.frame

    def export_lesson(
        self,
        output_directory: Path,
        suffix: str,
        lesson: Lesson,
        page_index: int,
        displayed_shapes: list[Shape] | None,
        include_working: bool = False,
        sagging_positive: bool = True,
    ) -> ExportResult:
        """Export `lesson` to a new file in `output_directory`, in the format of `suffix`."""
        return export_to_directory(
            output_directory,
            suffix,
            lesson,
            page_index,
            self._taught_symbols,
            self.report_progress,
            displayed_shapes,
            include_working,
            sagging_positive,
        )


def _validate_mechanism(mechanism: Mechanism) -> Mechanism:
    """Return `mechanism`, or raise InputError if it could not be rendered or loaded again."""
    try:
        validate_page(Page(mechanism))
    except InputError as error:
        raise InputError(f"the page is left as it was, since after this reading {error}") from error
    return mechanism
