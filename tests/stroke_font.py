"""Writes labels in a small single-line font, which is independent of the recognizer's training data."""

import numpy as np
from scipy.interpolate import CubicSpline

from recognizer import Stroke

# Each pair of digits is x and y, with y down: 0 is the top of a capital, 3 of a small letter, 6 the baseline.
# Points are joined by a spline. `;` is a corner, and `|` lifts the pen.
GLYPHS = {
    "0": "20 02 04 26 44 42 20",
    "1": "00 06",
    "2": "01 20 41 33 06;06 46",
    "3": "01 20 31 13;13 44 26 05",
    "4": "10 04;04 44|31 36",
    "5": "10 03;03 23 44 26 06|10 40",
    "6": "30 12 04 26 44 23 04",
    "7": "00 40;40 16|13 43",
    "8": "41 20 01 23 45 26 05 23 41",
    "9": "41 20 01 13 41;41 36",
    "A": "06 20;20 46|14 34",
    "F": "00 06|00 40|03 33",
    "M": "06 10;10 34;34 50;50 66",
    "N": "06 00;00 46;46 40",
    "P": "00 06|00 30 42 23 03",
    "a": "33 13 05 16 33;33 35 46",
    "c": "33 13 05 16 36",
    "e": "05 34 23 04 16 36",
    "g": "33 13 05 16 33;33 37 29 08",
    "h": "00 06;06 14 23 34 36",
    "k": "00 06|33 05;05 36",
    "m": "03 06;06 13 24 26;26 33 44 46",
    "o": "23 04 16 35 23",
    "p": "03 09|04 23 34 26 06",
    "r": "03 06;06 14 33",
    "s": "33 13 04 35 26 06",
    "t": "11 15 26|03 33",
    "u": "03 05 16 33;33 35 46",
    "μ": "09 13;13 15 26 43;43 45 56",
    "θ": "20 02 04 26 44 42 20|03 43",
    "=": "03 33|05 35",
    "-": "03 33",
    "/": "30 07",
    ".": "06",
    ",": "16 08",
    "°": "10 01 12 21 10",
    "?": "01 20 31 13 14|16",
}


def write_label(text, origin=(400, 300), height=36, angle_rad=0.0):
    """Return the strokes of `text`, starting on the baseline at `origin`. `_` and `^` shift one character."""
    polylines, x, script = [], 0.0, ""
    for character in text:
        if character in " _^":
            x, script = x + 2.5 * (character == " "), character.strip()
            continue
        scale, baseline = {"": (1, 0), "_": (0.6, 2j), "^": (0.5, -4j)}[script]
        glyph = [
            np.concatenate(list(map(_trace_curve, path.split(";")))) for path in GLYPHS[character].split("|")
        ]
        polylines += [(points - 6j) * scale + x + baseline for points in glyph]
        x, script = max(points.real.max() for points in polylines) + 1.3, ""
    transform = height / 6 * np.exp(1j * angle_rad)
    return [
        Stroke((points * transform + complex(*origin)).view(float).reshape(-1, 2)) for points in polylines
    ]


def _trace_curve(curve):
    knots = np.array([complex(int(x), int(y)) for x, y in curve.split()])
    if len(knots) == 1:
        return knots
    distances = np.r_[0, np.cumsum(np.abs(np.diff(knots)))]
    return CubicSpline(distances, knots, bc_type="natural")(np.linspace(0, distances[-1], 5 * len(knots)))
