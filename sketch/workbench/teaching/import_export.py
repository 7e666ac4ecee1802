"""Worker jobs that import symbols from files and export them to a library file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from recognizer.errors import InputError
from recognizer.storage import load_symbols, save_symbols
from recognizer.symbols import Example, Symbol
from sketch.formats.inkml import read_inkml
from sketch.formats.sanitization import sanitize_file_stem
from sketch.lesson.paths import find_unused_path
from sketch.workbench.teaching.validation import complete_symbol
from sketch.workbench.worker_state import WorkerState

SUPPORTED_SUFFIXES = (".json", ".inkml", ".xml")


def read_symbols_from_inkml(paths: Iterable[Path], symbol_name: str | None = None) -> list[Symbol]:
    """Return the symbols in the InkML files `paths`, with one example per stroke group.

    A group belongs to `symbol_name` if given, otherwise to its label, otherwise to its file's stem.
    """
    examples_by_label: dict[str, tuple[Example, ...]] = {}
    for path in paths:
        groups = [group for group in read_inkml(path) if not group.is_note]
        if not groups:
            raise InputError(f"{path} has no ink to teach")
        for group in groups:
            label = (symbol_name or group.label or path.stem).strip()
            examples_by_label[label] = (*examples_by_label.get(label, ()), Example(group.strokes))
    return [Symbol(label, label_examples) for label, label_examples in examples_by_label.items()]


def import_symbols(
    worker_state: WorkerState, path: Path, target_symbol: Symbol | None = None
) -> list[Symbol]:
    """Return the completed symbols in the library or InkML file `path`.

    With `target_symbol`, return that symbol alone, with all of the file's examples appended.
    """
    symbols = (
        load_symbols(path)
        if path.suffix.lower() == SUPPORTED_SUFFIXES[0]
        else read_symbols_from_inkml([path])
    )
    if target_symbol is not None:
        examples = [
            example if symbol.stands_for == target_symbol.stands_for else replace(example, ports={})
            for symbol in symbols
            for example in symbol.examples
        ]
        symbols = [replace(target_symbol, examples=(*target_symbol.examples, *examples))]
    return [complete_symbol(worker_state, symbol) for symbol in symbols]


def export_symbols(_: WorkerState, symbols: Sequence[Symbol], output_directory: Path, title: str) -> Path:
    """Write `symbols` to a new file in `output_directory`, named after `title`, and return its path."""
    path = find_unused_path(output_directory, sanitize_file_stem(title), SUPPORTED_SUFFIXES[0])
    save_symbols(symbols, path)
    return path
