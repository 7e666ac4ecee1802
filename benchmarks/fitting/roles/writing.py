"""Composes labels, prose and equations from real glyphs. Capitals are 1 high, on the baseline y = 0."""

import gzip
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.fitting.handwriting.glyphs import smooth_polyline
from benchmarks.fitting.roles.canvas import Sampler, create_rotation
from benchmarks.fitting.roles.texts import sample_term
from recognizer.geometry.planar import resample_polyline

type Ink = list[np.ndarray]
type GlyphSet = dict[str, dict[str, list[Ink]]]

SHORT_LETTERS, DESCENDERS = "acemnorsuvwxzαωτπ", "gpqyμ"
# (character whose glyph is used, size, height of its center above the baseline)
PUNCTUATION = {
    "=": ("=", 0.6, 0.42), "-": ("-", 0.55, 0.42), "+": ("+", 0.65, 0.42), "×": ("x", 0.55, 0.4),
    ".": (".", 0.08, 0.03), "·": (".", 0.08, 0.45), ",": (",", 0.28, -0.04), "'": (",", 0.25, 0.95),
    "°": ("o", 0.32, 0.92),
}  # fmt: skip
# Polylines in the unit square, for the signs that the glyph set lacks.
SIGNS = {
    "<": [[0.7 + 0.2j, 0.5j, 0.7 + 0.8j]],
    ">": [[0.2j, 0.7 + 0.5j, 0.8j]],
    "≤": [[0.7 + 0.1j, 0.4j, 0.7 + 0.7j], [0.7j, 0.7 + 1j]],
    ":": [[0.4j, 0.03 + 0.42j], [0.9j, 0.03 + 0.92j]],
    "|": [[0, 0.02 + 1j]],
    "[": [[0.25, 0, 1j, 0.25 + 1j]],
    "]": [[0, 0.25, 0.25 + 1j, 1j]],
    "→": [[0.6j, 1 + 0.6j], [0.75 + 0.4j, 1 + 0.6j, 0.75 + 0.8j]],
    "∑": [[0.8, 0, 0.45 + 0.5j, 1j, 0.8 + 1j]],
    "∫": [[0.4 + 0.08j, 0.3, 0.22 + 0.1j, 0.18 + 0.9j, 0.1 + 1j, 0.92j]],
}


@cache
def load_glyphs(path: Path) -> GlyphSet:
    """Return the glyphs in `path` by writer and character. The writer "" has all of them."""
    glyphs = defaultdict(lambda: defaultdict(list))
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            strokes = [np.array(stroke, float).view(complex)[:, 0] for stroke in row["strokes"] if stroke]
            if 0 < len(strokes) <= 4:
                for writer in row["writer"], "":
                    glyphs[writer][row["label"]].append(strokes)
    return dict(glyphs)


def compute_bounds(ink: Ink) -> tuple[complex, complex]:
    points = np.concatenate(ink)
    return complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())


def transform_ink(ink: Ink, factor: complex = 1, offset: complex = 0) -> Ink:
    return [stroke * factor + offset for stroke in ink]


def fit_ink(ink: Ink, factor: float, left: float, middle: float) -> Ink:
    """Return `ink` scaled by `factor`, with its left edge at x = `left` and its middle at y = `middle`."""
    low, high = compute_bounds(ink)
    return transform_ink(
        ink, factor, complex(left, middle) - factor * complex(low.real, (low + high).imag / 2)
    )


class Writer:
    """One person's glyphs and habits."""

    def __init__(self, rng: Sampler, glyphs: GlyphSet, join_probability: float) -> None:
        self.rng, self.all_glyphs, self.join_probability = rng, glyphs[""], join_probability
        self.glyphs = glyphs[rng.choice(list(glyphs))]
        self.x_height, self.spacing = rng.uniform(0.42, 0.75), rng.uniform(0.04, 0.3)
        self.word_gap, self.jitter = rng.uniform(0.2, 0.65), rng.uniform(0.02, 0.08)
        self.slant, self.stretch = rng.gauss(0.04, 0.14), rng.sample_log_uniform(0.75, 1.35)

    def write_glyph(self, character: str) -> tuple[Ink, float, float]:
        """Return the strokes of `character`, the factor that sizes them, and the height of their center."""
        rng = self.rng
        if character in SIGNS:
            corners = [
                np.array([point + rng.sample_offset(0.03) for point in line]) for line in SIGNS[character]
            ]
            pass_count = 4 if character == "∫" else 1
            return [smooth_polyline(resample_polyline(line, 30), pass_count) for line in corners], 1, 0.5
        name, size, middle = PUNCTUATION.get(character, (character, 0, 0))
        ink = rng.choice(self.glyphs.get(name) or self.all_glyphs[name])
        if character in "1lI" and rng.sample_flag(0.25):  # the continental 1 has a long upstroke
            upstroke = complex(-rng.uniform(0.2, 0.6), rng.uniform(0.1, 0.7)) * (character == "1")
            ink = [smooth_polyline(resample_polyline(np.array([upstroke, 0, rng.gauss(0, 0.1) + 1j]), 16), 1)]
        low, high = compute_bounds(ink)
        width, height = (high - low).real + 1e-3, (high - low).imag + 1e-3
        if character in "7zZ" and len(ink) == 1 and rng.sample_flag(0.4):
            ink = [*ink, low + 0.55j * height + width * np.array([0.15, 1.05 + rng.sample_offset(0.1)])]
        if character == "=":
            ink = [stroke.real + 1j * stroke.imag * width / height * 0.55 for stroke in ink]
            height = 0.55 * width
        if size:
            return ink, size * rng.uniform(0.7, 1.3) / max(width, height), middle
        top = self.x_height if character in SHORT_LETTERS + DESCENDERS else 0.88 if character in "it" else 1
        bottom = -0.42 if character in DESCENDERS else -0.18 if character in "/()βφjf" else 0
        return ink, min((top - bottom) / height, 1.15 / width), (top + bottom) / 2

    def write_text(self, text: str) -> Ink:
        rng, strokes, x, script, open_index = self.rng, [], 0.0, "", None
        for character in text:
            if character in " _^":
                x += self.word_gap * rng.uniform(0.8, 1.2) * (character == " ")
                script, open_index = character.strip(), None
                continue
            ink, factor, middle = self.write_glyph(character)
            if script:
                factor, middle = factor * rng.uniform(0.5, 0.7), rng.gauss(0 if script == "_" else 0.95, 0.07)
            x += (padding := 0.06 * (character in ".·="))
            ink = fit_ink(ink, factor * rng.uniform(0.87, 1.13), x, rng.gauss(-middle, self.jitter))
            x = compute_bounds(ink)[1].real + padding + self.spacing + rng.uniform(-0.09, 0.09)
            is_joinable = character.islower() or (character == "0" and rng.sample_flag(0.3))
            if open_index is not None and is_joinable and rng.sample_flag(self.join_probability):
                body = ink.pop(max(range(len(ink)), key=lambda index: np.ptp(ink[index].imag)))
                start, end = strokes[open_index][-1], body[0]
                fractions, sag = np.linspace(0, 1, 7)[1:-1], rng.uniform(-0.05, 0.2)
                ligature = start + (end - start) * fractions + 1j * sag * np.sin(np.pi * fractions)
                strokes[open_index] = np.concatenate([strokes[open_index], ligature, body])
            else:
                open_index = len(strokes) if character.isalnum() else None
            strokes += ink
            script = ""
        if self.join_probability > 0.5:  # fast writing loses detail
            pass_count = rng.randrange(4)
            strokes = [
                smooth_polyline(stroke, pass_count) if len(stroke) > 30 else stroke for stroke in strokes
            ]
        return [
            stroke.real * self.stretch - self.slant * stroke.imag + 1j * stroke.imag for stroke in strokes
        ]

    def write_rule(self, *vertices: complex) -> np.ndarray:
        """Return a fraction bar or a radical sign through `vertices`."""
        path = resample_polyline(np.array([vertex + self.rng.sample_offset(0.06) for vertex in vertices]), 40)
        return path + 1j * self.rng.gauss(0, 0.04) * np.sin(np.linspace(0, self.rng.uniform(2, 8), 40))

    def write_row(self, items: list[Ink]) -> Ink:
        row, x = [], 0.0
        for item in items:
            low, high = compute_bounds(item)
            row += transform_ink(item, 1, complex(x - low.real, self.rng.gauss(0, 1.5 * self.jitter)))
            x += (high - low).real + self.spacing + self.word_gap * self.rng.uniform(0, 1.2)
        return row

    def write_expression(self, term_count: int, depth: int = 0) -> Ink:
        rng, items = self.rng, []
        for index in range(term_count):
            if index:
                operator = self.write_text(rng.choice("+++---×" if depth else "+++---=====×<>≤→/"))
                items.append(fit_ink(operator, rng.uniform(0.9, 1.7), 0, -0.45))
            items.append(self.write_term(depth))
        return self.write_row(items)

    def write_term(self, depth: int) -> Ink:
        rng = self.rng
        form = rng.choices(
            ("plain", "fraction", "root", "brackets", "operator"), (7 + 18 * depth, 4, 1.3, 2, 1.3)
        )[0]
        if form == "plain" or depth > 2:
            ink = self.write_text(sample_term(rng))
            return transform_ink(ink, rng.uniform(0.8, 1.35) * create_rotation(rng.gauss(0, 3)))
        inner = self.write_expression(rng.choice((1, 1, 1, 2, 2, 3)), depth + 1)
        low, high = compute_bounds(inner)
        height, middle = (high - low).imag, (high + low).imag / 2
        if form == "fraction":
            ink, width = [], 0.0
            for side, part in (-1, inner), (1, self.write_expression(rng.choice((1, 1, 2)), depth + 1)):
                low, high = compute_bounds(part)
                middle = -0.45 + side * ((high - low).imag / 2 + rng.uniform(0.08, 0.55))
                ink += fit_ink(part, 1, -(high - low).real / 2 + rng.gauss(0, 0.15), middle)
                width = max(width, (high - low).real / 2 + rng.uniform(0, 0.7))
            return [*ink, self.write_rule(-width - 0.45j, width - 0.45j)]
        if form == "root":
            corner, foot = (
                low - complex(0.2, rng.uniform(0.15, 0.5)),
                complex(low.real - 0.4, high.imag + 0.1),
            )
            sign, end = (
                (foot - complex(0.3, height * rng.uniform(0.3, 0.6)), foot, corner),
                complex(high.real + 0.2, corner.imag),
            )
            rules = rng.choice(([(*sign, end)], [(*sign, end, end + 0.3j)], [sign, (corner, end)]))
            return inner + [self.write_rule(*rule) for rule in rules]
        if form == "brackets":
            size = max(height, 0.8) * rng.uniform(0.9, 1.6)
            left, right = (
                fit_ink(self.write_text(sign), size, 0, middle)
                for sign in rng.choice(("()", "()", "||", "[]"))
            )
            return self.write_row([left, inner, right])
        operator = fit_ink(self.write_text(rng.choice("∑∫")), size := rng.uniform(1.3, 3.2), 0, middle)
        for side in rng.choice(((), (1,), (-1, 1), (-1, 1))):
            limit = self.write_text(rng.choice(("0", "1", "n", "10", "i=1", "n=0", "a")))
            operator += fit_ink(
                limit, rng.uniform(0.5, 0.9), rng.uniform(0, 0.8), middle + side * (size / 2 + 0.55)
            )
        return self.write_row([operator, inner])
