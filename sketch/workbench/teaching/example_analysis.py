"""A worker job that reports what is learned from an example, as text and as geometry to display."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from recognizer.errors import InputError
from recognizer.geometry import Point, Primitive
from recognizer.geometry.planar import to_point
from recognizer.segmentation import segment_drawing
from recognizer.symbols import Example, Ports, Symbol
from sketch.workbench.teaching.draft import find_landmarks
from sketch.workbench.teaching.validation import complete_symbol
from sketch.workbench.worker_state import WorkerState
lazy from recognizer import Library
lazy from recognizer.perceptual import Description, PerceptualMethod, format_report, format_sentences
lazy from sketch.reading.symbols import read_symbol

MAX_COMPARED_EXAMPLE_COUNT = 4  # examples that a description is checked against


class DescribedShape(NamedTuple):
    """One shape of a perceptual description."""

    label: str
    kind: str
    outline: tuple[Point, ...]
    width: float


class DescribedConstraint(NamedTuple):
    """One constraint of a perceptual description, and the indices of the shapes that it relates."""

    term: str
    shape_indices: tuple[int, ...]


@dataclass(frozen=True)
class ExampleAnalysis:
    """The segmentation, ports, similar symbols and perceptual description of one example."""

    primitives: tuple[tuple[Primitive, ...], ...]  # per stroke
    landmarks: tuple[Point, ...]
    ports: Ports
    similar_symbols: tuple[tuple[str, float], ...]  # (name, score) of other symbols that match the example
    shapes: tuple[DescribedShape, ...] = ()
    constraints: tuple[DescribedConstraint, ...] = ()
    sentences: tuple[str, ...] = ("It is too small to learn anything from.",)
    report: str = ""  # in the notation of Veselova and Davis


def analyse_example(
    worker_state: WorkerState, symbol: Symbol, example_index: int, previous_name: str | None = None
) -> ExampleAnalysis:
    """Return the analysis of example `example_index` of `symbol`.

    `previous_name` is the name under which the library already contains this symbol.
    """
    example = symbol.examples[example_index]
    excluded_names = {symbol.name, previous_name}
    cuts = example.cuts or [None] * len(example.strokes)
    analysis = ExampleAnalysis(
        tuple(
            tuple(segment_drawing([stroke], [stroke_cuts]))
            for stroke, stroke_cuts in zip(example.strokes, cuts, strict=True)
        ),
        tuple(find_landmarks(example)),
        _resolve_ports(worker_state, symbol, example),
        tuple(
            (match.name, match.score)
            for match in read_symbol(worker_state.library, example.strokes)
            if match.name not in excluded_names
        ),
    )
    method = _build_subsymbol_method(worker_state.library, worker_state.builtin_library).copy()
    method.remove_symbol(previous_name or "")
    other_examples = [other for other in symbol.examples if other is not example and other.strokes]
    method.learn_symbol(replace(symbol, examples=(example, *other_examples)[:MAX_COMPARED_EXAMPLE_COUNT]))
    description = method.get_description(symbol.name)
    if description is None or not any(analysis.primitives):
        return analysis
    return replace(
        analysis,
        shapes=_extract_shapes(description),
        constraints=tuple(
            DescribedConstraint(constraint.term.name, constraint.shape_indices)
            for constraint in description.constraints
        ),
        sentences=tuple(format_sentences(description)),
        report=format_report(description),
    )


def _resolve_ports(worker_state: WorkerState, symbol: Symbol, example: Example) -> Ports:
    """Return the ports of `example`, or else those transferred from the annotated examples of `symbol`."""
    if annotated_examples := [] if example.ports else [other for other in symbol.examples if other.ports]:
        with suppress(InputError):  # the draft is incomplete; saving it reports the error
            return (
                complete_symbol(
                    worker_state, replace(symbol, name="draft", examples=(example, *annotated_examples))
                )
                .examples[0]
                .ports
            )
    return example.ports


@lru_cache(1)
def _build_subsymbol_method(library: Library, builtin_library: Library) -> PerceptualMethod:
    """Return a perceptual method trained on the user-defined symbols, to detect them inside new symbols."""
    method = PerceptualMethod()
    for name, symbol in library.symbols.items():
        if name not in builtin_library.symbols:
            method.learn_symbol(replace(symbol, examples=symbol.examples[:1]))
    return method


def _extract_shapes(description: Description) -> tuple[DescribedShape, ...]:
    figure = description.figure
    return tuple(
        DescribedShape(label, shape.kind.value, tuple(map(to_point, shape.outline)), shape.width)
        for label, shape in zip(figure.labels, figure.shapes, strict=True)
    )
