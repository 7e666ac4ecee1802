"""Validation of user-defined symbols, and worker jobs that complete their ports."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from recognizer.errors import InputError
from recognizer.geometry import Stroke
from recognizer.storage import validate_symbol
from recognizer.symbols import Example, Ports, Symbol
from sketch.mechanism.kinds import KINDS
from sketch.reading.templates import symbol_sheet
from sketch.workbench.worker_state import WorkerState
lazy from recognizer import Library
lazy from sketch.reading.symbols import read_as

MAX_STROKE_COUNT = 200  # per example
MAX_EXAMPLE_COUNT = 500  # per symbol
MIN_PORT_DISTANCE = 1.0


def is_builtin_name(name: str) -> bool:
    """Return whether `name` is the name of a built-in symbol."""
    return any(symbol.name == name for symbol in symbol_sheet())


def validate_builtin_name(symbol: Symbol) -> None:
    """Raise InputError if `symbol` has a built-in name but `stands_for` is not that part kind."""
    if is_builtin_name(symbol.name) and symbol.stands_for != symbol.name:
        raise InputError(f"“{symbol.name}” is built in, and must stand for that part")


def validate_symbol_limits(symbol: Symbol) -> Symbol:
    """Return `symbol`, or raise InputError if it exceeds `MAX_EXAMPLE_COUNT` or `MAX_STROKE_COUNT`."""
    if len(symbol.examples) > MAX_EXAMPLE_COUNT:
        raise InputError(f"“{symbol.name}” would have more than {MAX_EXAMPLE_COUNT} examples")
    if any(len(example.strokes) > MAX_STROKE_COUNT for example in symbol.examples):
        raise InputError(f"an example of “{symbol.name}” has more than {MAX_STROKE_COUNT} strokes")
    return symbol


def get_port_names(part_kind: str | None) -> list[str]:
    """Return the port names of `part_kind`, or an empty list for None.

    Raises InputError for an unknown kind.
    """
    if part_kind is not None and part_kind not in KINDS:
        raise InputError(f"there is no part called {part_kind!r}; choose from {', '.join(KINDS)}")
    return [] if part_kind is None else [port.name for port in KINDS[part_kind].ports]


def complete_symbol(worker_state: WorkerState, symbol: Symbol) -> Symbol:
    """Return `symbol` validated, with the ports of its part kind on every example.

    Missing ports are transferred from the annotated examples, or else from the built-in symbol of the same
    name.
    """
    validate_symbol(validate_symbol_limits(symbol))
    if is_builtin_name(symbol.name):
        symbol = replace(symbol, stands_for=symbol.stands_for or symbol.name, any_angle=True, mirrored=True)
        validate_builtin_name(symbol)
    required_ports = get_port_names(symbol.stands_for)
    annotated_examples = tuple(
        example for example in symbol.examples if example.ports.keys() >= set(required_ports)
    )
    if annotated_examples:
        reference_library = Library([replace(symbol, examples=annotated_examples)])
    elif is_builtin_name(symbol.name):
        reference_library = worker_state.builtin_library
    else:
        raise InputError(
            f"“{symbol.name}” stands for a {symbol.stands_for}, "
            f"so needs its attachment points: {', '.join(required_ports)}"
        )
    examples = (
        example
        if example in annotated_examples
        else replace(example, ports=_locate_ports(reference_library, example.strokes, symbol.name))
        for example in symbol.examples
    )
    symbol = replace(symbol, examples=tuple(examples))
    for example in annotated_examples:
        for first_port, second_port in combinations(required_ports, 2):
            if math.dist(example.ports[first_port], example.ports[second_port]) < MIN_PORT_DISTANCE:
                raise InputError(
                    f"the points {first_port} and {second_port} of “{symbol.name}” are in the same place"
                )
    return symbol


def _locate_ports(library: Library, strokes: Sequence[Stroke], symbol_name: str) -> Ports:
    match = read_as(library, strokes, symbol_name)
    if match is None:
        raise InputError(f"an example of “{symbol_name}” is too small to find its attachment points in")
    return dict(match.ports)


def create_correction(worker_state: WorkerState, symbol_name: str, strokes: tuple[Stroke, ...]) -> Symbol:
    """Return the library's symbol `symbol_name` with `strokes` as its only example, with ports located."""
    example = Example(strokes, _locate_ports(worker_state.library, strokes, symbol_name))
    return validate_symbol(
        validate_symbol_limits(replace(worker_state.library.symbols[symbol_name], examples=(example,)))
    )
