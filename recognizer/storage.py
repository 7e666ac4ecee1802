"""JSON serialization of symbols, and the symbol library file. The structs' field names are the JSON keys."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from recognizer.atomic_file import open_atomic
from recognizer.errors import InputError
from recognizer.geometry import Stroke
from recognizer.symbols import Example, Symbol

FORMAT_NAME, FORMAT_VERSION = "mechboard-symbols", 1
MAX_FILE_BYTES = 64_000_000  # about 5,000 examples
MAX_COORDINATE = 10**9


class StoredStroke(msgspec.Struct, kw_only=True):
    """The stored form of a `Stroke` of an example. JSON has null for a number that is not finite."""

    xy: list[list[float | None]]
    t_ms: list[float | None] | None = None

    @classmethod
    def from_runtime(cls, stroke: Stroke) -> Self:
        """Return the stored form of `stroke`."""
        return cls(xy=stroke.xy.tolist(), t_ms=None if stroke.t_ms is None else stroke.t_ms.tolist())

    def to_runtime(self) -> Stroke:
        """Return the equivalent `Stroke`."""
        return Stroke(np.array(self.xy, float), None if self.t_ms is None else np.array(self.t_ms, float))


class StoredExample(msgspec.Struct, kw_only=True):
    """The stored form of `Example`."""

    strokes: list[StoredStroke]
    ports: dict[str, list[float]] = msgspec.field(default_factory=dict)
    cuts: list[list[int] | None] | None = None

    @classmethod
    def from_runtime(cls, example: Example) -> Self:
        """Return the stored form of `example`."""
        return cls(
            strokes=list(map(StoredStroke.from_runtime, example.strokes)),
            ports={name: [float(x), float(y)] for name, (x, y) in example.ports.items()},
            cuts=None
            if example.cuts is None
            else [None if cuts is None else list(map(int, cuts)) for cuts in example.cuts],
        )

    def to_runtime(self) -> Example:
        """Return the equivalent `Example`."""
        return Example(
            strokes=tuple(map(StoredStroke.to_runtime, self.strokes)),
            ports={name: (x, y) for name, (x, y) in self.ports.items()},
            cuts=None
            if self.cuts is None
            else tuple(None if cuts is None else tuple(cuts) for cuts in self.cuts),
        )


class StoredSymbol(msgspec.Struct, kw_only=True):
    """The stored form of `Symbol`."""

    name: str
    any_angle: bool = False
    mirrored: bool = False
    stands_for: str | None = None
    examples: list[StoredExample]

    @classmethod
    def from_runtime(cls, symbol: Symbol) -> Self:
        """Return the stored form of `symbol`."""
        return cls(
            name=symbol.name,
            any_angle=symbol.any_angle,
            mirrored=symbol.mirrored,
            stands_for=symbol.stands_for,
            examples=list(map(StoredExample.from_runtime, symbol.examples)),
        )

    def to_runtime(self) -> Symbol:
        """Return the equivalent `Symbol`."""
        return Symbol(
            name=self.name,
            any_angle=self.any_angle,
            mirrored=self.mirrored,
            stands_for=self.stands_for,
            examples=tuple(map(StoredExample.to_runtime, self.examples)),
        )


def symbols_to_data(symbols: Iterable[Symbol]) -> dict[str, Any]:
    """Return `symbols` as JSON-compatible data, with the format name and version."""
    return {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "symbols": [serialize_symbol(symbol) for symbol in symbols],
    }


def symbols_from_data(data: Any) -> list[Symbol]:
    """Return the symbols in `data`. Raises InputError if it is malformed or has a newer version."""
    if not isinstance(data, dict) or data.get("format") != FORMAT_NAME:
        raise InputError("it is not a Mechboard symbol library")
    version, symbol_entries = data.get("version"), data.get("symbols")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"it is from a newer Mechboard (format {version}; this one reads {FORMAT_VERSION})")
    if version != FORMAT_VERSION or not isinstance(symbol_entries, list):
        raise InputError("it is damaged: its version or its list of symbols is missing")
    parsed_symbols = [deserialize_symbol(symbol) for symbol in symbol_entries]
    if len({symbol.name for symbol in parsed_symbols}) < len(parsed_symbols):
        raise InputError("it is damaged: two symbols have the same name")
    return parsed_symbols


def serialize_symbol(symbol: Symbol) -> dict[str, Any]:
    """Return `symbol` as JSON-compatible data."""
    return msgspec.to_builtins(StoredSymbol.from_runtime(symbol))


def deserialize_symbol(data: Any) -> Symbol:
    """Return the validated symbol in `data`. Raises InputError if it is malformed."""
    try:
        return validate_symbol(msgspec.convert(data, StoredSymbol).to_runtime())
    except (msgspec.ValidationError, ValueError) as error:
        raise InputError(f"a symbol is damaged: {error}") from None


def validate_symbol(symbol: Symbol) -> Symbol:
    """Return `symbol` unchanged. Raises InputError if its name or an example is invalid."""
    if not symbol.name.strip():
        raise InputError("a symbol needs a name")
    if any("\ud800" <= character <= "\udfff" for character in symbol.name):  # lone surrogates
        raise InputError(f"the symbol name {symbol.name!r} is not valid Unicode text")
    if not symbol.examples:
        raise InputError(f"{symbol.name!r} needs at least one example")
    for example_number, example in enumerate(symbol.examples, 1):
        example_label = f"example {example_number} of {symbol.name!r}"
        if any(abs(stroke.xy).max() > MAX_COORDINATE for stroke in example.strokes):
            raise InputError(f"{example_label} has a point beyond {MAX_COORDINATE:,} units")
        if not any(stroke.length > 0 for stroke in example.strokes):
            raise InputError(f"{example_label} has no lines in it")
        if not all(len(point) == 2 and all(map(math.isfinite, point)) for point in example.ports.values()):
            raise InputError(f"{example_label} has a port that is not a finite (x, y) point")
        if example.cuts is not None and not _has_valid_cuts(example):
            raise InputError(f"{example_label} has cuts that do not fit its strokes")
    return symbol


def save_symbols(symbols: Iterable[Symbol], path: str | Path) -> None:
    """Write `symbols` to `path` atomically. Raises InputError if the file would exceed `MAX_FILE_BYTES`."""
    data = json.dumps(symbols_to_data(symbols), separators=(",", ":")).encode()
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"cannot save {path}: it would be larger than {MAX_FILE_BYTES // 10**6} MB")
    with open_atomic(Path(path)) as file:
        file.write(data)


def load_symbols(path: str | Path) -> list[Symbol]:
    """Return the symbols in the file at `path`. Raises InputError if it is too large or malformed."""
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"cannot read {path}: it is larger than {MAX_FILE_BYTES // 10**6} MB")
    try:
        data = json.loads(Path(path).read_bytes())
    except ValueError, RecursionError:
        raise InputError(f"cannot read {path}: it is damaged, or not a Mechboard symbol library") from None
    try:
        return symbols_from_data(data)
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _has_valid_cuts(example: Example) -> bool:
    cuts_per_stroke = example.cuts or ()
    return len(cuts_per_stroke) == len(example.strokes) and all(
        0 <= cut < len(stroke)
        for stroke, stroke_cuts in zip(example.strokes, cuts_per_stroke, strict=True)
        for cut in stroke_cuts or ()
    )
