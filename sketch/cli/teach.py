"""`mechboard teach`: adds symbols from InkML to the store or to a library file."""

import argparse
import json
import math
from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry import Point
from recognizer.storage import load_symbols, save_symbols
from recognizer.symbols import Symbol
from sketch.cli.describe import print_analysis, serialize_analysis
from sketch.cli.progress import iterate_with_progress
from sketch.lesson.store import Store
from sketch.workbench.opening import load_taught_symbols
from sketch.workbench.teaching.example_analysis import analyse_example
from sketch.workbench.teaching.import_export import read_symbols_from_inkml
from sketch.workbench.teaching.symbols import merge_examples
from sketch.workbench.teaching.validation import complete_symbol, get_port_names, is_builtin_name
from sketch.workbench.worker_state import WorkerState


def run_command(args: argparse.Namespace) -> int:
    """Teach and save the symbols in `args.files`, print their analyses, and return the exit status."""
    input_symbols = read_symbols_from_inkml(args.files, args.name)
    if len(input_symbols) > 1 and (args.stands_for or args.ports):
        raise InputError(
            f"--stands-for and --port are for one symbol, and this ink has {len(input_symbols)}; give --name"
        )
    if args.library is None:
        existing_symbols = load_taught_symbols()
    else:
        existing_symbols = tuple(load_symbols(args.library)) if args.library.exists() else ()
    symbols_by_name = {symbol.name: symbol for symbol in existing_symbols}
    worker_state, results = WorkerState(), []
    worker_state.set_teaching(existing_symbols)
    for symbol in iterate_with_progress(input_symbols, len(input_symbols), "symbols"):
        symbol = complete_symbol(worker_state, _apply_options(symbol, symbols_by_name.get(symbol.name), args))
        symbols_by_name[symbol.name] = symbol
        results.append((symbol, analyse_example(worker_state, symbol, len(symbol.examples) - 1)))
    if args.library:
        save_symbols(symbols_by_name.values(), args.library)
    else:
        _save_to_store([symbol for symbol, _ in results])
    for symbol, analysis in results:
        example_count = len(symbol.examples)
        if args.json:
            record = {"name": symbol.name, "examples": example_count, "stands_for": symbol.stands_for}
            print(json.dumps(record | serialize_analysis(analysis)))
        else:
            print_analysis(
                f"Taught “{symbol.name}”, which has {example_count} example{'s' * (example_count > 1)}.",
                analysis,
            )
    return 0


def _apply_options(input_symbol: Symbol, existing_symbol: Symbol | None, args: argparse.Namespace) -> Symbol:
    """Return `input_symbol` merged into `existing_symbol`, with `args` applied.

    Omitted options keep their values.
    """
    builtin_kind = input_symbol.name if is_builtin_name(input_symbol.name) else None
    part_kind = args.stands_for or (existing_symbol.stands_for if existing_symbol else builtin_kind)
    ports, required_ports = dict(map(_parse_port, args.ports)), get_port_names(part_kind)
    if ports and ports.keys() != set(required_ports):
        raise InputError(
            f"a {part_kind} needs exactly these ports: {', '.join(required_ports)}"
            if required_ports
            else "--port needs --stands-for"
        )
    input_symbol = replace(
        input_symbol, examples=(replace(input_symbol.examples[0], ports=ports), *input_symbol.examples[1:])
    )
    symbol = merge_examples(existing_symbol, replace(input_symbol, stands_for=part_kind))
    return replace(
        symbol, any_angle=symbol.any_angle or args.any_angle, mirrored=symbol.mirrored or args.mirrored
    )


def _parse_port(text: str) -> tuple[str, Point]:
    name, _, coordinates = text.partition("=")
    try:
        x, y = map(float, coordinates.strip().strip("()").split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise InputError(f"--port takes NAME=X,Y, such as start=120,80, not {text!r}")
    return name.strip(), (x, y)


def _save_to_store(symbols: list[Symbol]) -> None:
    with Store() as store:
        store.save_symbols([*store.load_symbols(), *symbols])
        if not store.flush():
            raise OSError(f"the symbols were not saved: {store.error_message}")
