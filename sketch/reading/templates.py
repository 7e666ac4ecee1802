"""The built-in symbol templates, loaded from assets/symbols, whose README defines the notation."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache

import numpy as np

from recognizer.geometry import Arc, Floats, Stroke
from recognizer.symbols import Example
from sketch.cooperative import iterate_cooperatively
from sketch.resources import ASSET_DIRECTORY

SAMPLE_SPACING = 4.0  # page units between samples, similar to a real pen's
POINTS_PER_ARC = 49


@dataclass(frozen=True)
class SymbolTemplate:
    """A symbol's example drawings. The first of `examples` is the one displayed as a drawing guide."""

    name: str
    drawn_as: str
    examples: tuple[Example, ...]


@cache
def load_templates(directory_name: str) -> tuple[SymbolTemplate, ...]:
    """Return the templates in `directory_name`, "parts" or "shapes", sorted by file name."""
    templates = []
    for file in sorted(
        ASSET_DIRECTORY.joinpath("symbols", directory_name).iterdir(), key=lambda file: file.name
    ):
        table = tomllib.loads(file.read_text(encoding="utf-8"))
        examples = tuple(_parse_example(**example) for example in iterate_cooperatively(table["example"]))
        templates.append(SymbolTemplate(file.name.removesuffix(".toml"), table["drawn_as"], examples))
    return tuple(templates)


def symbol_sheet() -> tuple[SymbolTemplate, ...]:
    """Return the built-in symbols' templates. `drawn_as` and the first example show how to draw each."""
    return load_templates("parts")


def _parse_example(strokes: list[str], ports: dict[str, list[float]] | None = None) -> Example:
    port_points = {name: (float(x), float(y)) for name, (x, y) in (ports or {}).items()}
    return Example(tuple(stroke for text in strokes for stroke in _parse_strokes(text)), port_points)


def _parse_strokes(text: str) -> list[Stroke]:
    steps, _, copies = text.partition(" * ")
    copy_count, offset = (copies or "1 by 0,0").split(" by ")
    path = Stroke(np.vstack([_sample_step(*_parse_numbers(step)) for step in steps.split()]))
    xy = path.interpolate_points(np.union1d(path.arc_lengths, np.arange(0, path.length, SAMPLE_SPACING)))
    return [
        Stroke(xy + copy_index * np.array(_parse_numbers(offset))) for copy_index in range(int(copy_count))
    ]


def _parse_numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _sample_step(
    x: float, y: float, radius: float = 0, from_deg: float = -90, sweep_deg: float = 360
) -> Floats:
    arc = Arc((x, y), radius, math.radians(from_deg), math.radians(sweep_deg))
    return arc.sample_points(POINTS_PER_ARC if radius else 1)
