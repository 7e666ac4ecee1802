"""The glyphs that training labels are composed of. A glyph is a list of complex polylines."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.fitting.handwriting.allographs import FORMS, sample_allograph

Glyph = list[np.ndarray]

SAMPLES_PER_FORM = 200


def read_rows(path: Path) -> Iterator[dict]:
    """Yield the `label`, `writer` and `strokes` of each line of a gzipped JSON lines file."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def to_glyph(row: dict) -> Glyph:
    """Return the strokes of `row`, whose capitals are 100 high, in capital heights."""
    return [np.array(stroke, float)[:, :2] @ [0.01, 0.01j] for stroke in row["strokes"]]


def normalize_glyph(glyph: Glyph) -> Glyph:
    """Return `glyph` with its bounding box starting at the origin."""
    points = np.concatenate(glyph)
    return [stroke - complex(points.real.min(), points.imag.min()) for stroke in glyph]


def get_size(glyph: Glyph) -> tuple[float, float]:
    """Return the width and height of a normalized `glyph`."""
    points = glyph[0] if len(glyph) == 1 else np.concatenate(glyph)
    return max(points.real.max(), 0.01), max(points.imag.max(), 0.01)


def smooth_polyline(points: np.ndarray, pass_count: int) -> np.ndarray:
    """Return `points` after `pass_count` passes of a binomial filter, with the same endpoints."""
    points = points.copy()
    for _ in range(pass_count):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


class GlyphSet:
    """Recorded glyphs by writer and character, in units of the writer's capital height."""

    def __init__(self, rows: Iterable[dict]) -> None:
        self.by_character: dict[str, list[Glyph]] = defaultdict(list)
        self.by_writer: dict[str, dict[str, list[Glyph]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            glyph = to_glyph(row)
            if row["label"] != "=" or len(glyph) == 2:
                self.by_character[row["label"]].append(glyph)
                self.by_writer[row["writer"]][row["label"]].append(glyph)
        self.writers = list(self.by_writer)
        self.lines = [
            (stroke - stroke[0]) / (stroke[-1] - stroke[0])
            for character in "/-"
            for stroke, *other_strokes in self.by_character[character]
            if not other_strokes and 0.3 < np.abs(np.diff(stroke)).sum() < 1.1 * abs(stroke[-1] - stroke[0])
        ]


@cache
def load_glyphs(path: Path) -> GlyphSet:
    """Return the glyphs of the gzipped JSON lines file at `path`."""
    return GlyphSet(read_rows(path))


@cache
def get_allograph_samples(character: str) -> list[list[Glyph]]:
    """Return `SAMPLES_PER_FORM` glyphs for each of the `FORMS` of `character`."""
    rng = Random(character)
    return [[sample_allograph(form, rng) for _ in range(SAMPLES_PER_FORM)] for form in FORMS[character]]
