"""Synthesizes handwritten labels, and drawings that are no label, from single glyphs."""

import cmath
import math
from dataclasses import dataclass
from random import Random

import numpy as np

from benchmarks.fitting.handwriting.glyphs import Glyph, GlyphSet, get_size
from benchmarks.fitting.handwriting.writers import SyntheticWriter

# The nominal top and bottom of a glyph above the baseline, in capital heights. The default is (1, 0).
EXTENTS = {
    **dict.fromkeys("acemnorsuvwxzαεπστω", (0.62, 0)),
    **dict.fromkeys("gpqyγημρ", (0.62, -0.48)),
    **dict.fromkeys("/()βφψ", (1.05, -0.15)),
    **{"t": (0.92, 0), "i": (0.88, 0), "j": (0.9, -0.45), "+": (0.72, 0.12), "×": (0.68, 0.12)},
    **{"°": (1.12, 0.78), ",": (0.12, -0.24), "'": (1.2, 0.85)},
}
NEAT_FRACTION = 0.45
LATE_STROKE_CHARACTERS = "ijtf57"  # a dot or a bar is added after the joined stroke
BEZIER_BASIS = np.array(
    [[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3] for t in np.linspace(0.15, 0.85, 6)]
)


@dataclass
class Style:
    """How one synthetic writer lays out glyphs."""

    writer: SyntheticWriter
    irregularity: float  # scales the random deviations of size, position and shape
    natural_weight: float  # 1 keeps each glyph's recorded size; 0 gives it the nominal size
    letter_gap: float
    space_width: float
    lower_case_scale: float
    zero_scale: float
    script_scale: float
    letter_join_probability: float
    digit_join_probability: float
    bounce_probability: float  # for each glyph


def sample_style(glyphs: GlyphSet, rng: Random) -> Style:
    is_neat = rng.random() < NEAT_FRACTION
    return Style(
        writer=SyntheticWriter(glyphs, rng),
        irregularity=rng.uniform(0.3, 0.8) if is_neat else rng.choice([0.7, 1, 1, 1.7]),
        natural_weight=rng.choice([0, 0, 0.5] if is_neat else [0, 0.5, 1, 1]),
        letter_gap=rng.uniform(0.08, 0.3)
        if is_neat
        else rng.choice([rng.uniform(-0.04, 0.15), rng.uniform(0.08, 0.25), rng.uniform(0.1, 0.5)]),
        space_width=rng.choice([rng.uniform(0, 0.5)] * 3 + [rng.uniform(0.3, 1.3)]),
        lower_case_scale=rng.choice([1, rng.uniform(0.8, 1.3)]),
        zero_scale=rng.choice([1, 1, rng.uniform(0.62, 1)]),
        script_scale=rng.uniform(0.42, 0.75),
        letter_join_probability=rng.choice([0, 0, 0, 0.3, 0.9]),
        digit_join_probability=rng.choice([0] * 6 + [0.2, 0.6]),
        bounce_probability=rng.choice([0.004, 0.004, 0.004, 0.06]),
    )


def synthesize_text(text: str, glyphs: GlyphSet, rng: Random) -> Glyph:
    """Return horizontal strokes that spell `text`, with capitals about 1 high."""
    style = sample_style(glyphs, rng)
    strokes: Glyph = []
    late_strokes: Glyph = []
    x, script, previous, index = 0.0, "", " ", 0
    while index < len(text):
        character = text[index]
        index += 1
        if character in " _^":
            x += style.space_width * rng.uniform(0.6, 1.4) if character == " " else rng.uniform(-0.1, 0.03)
            script, previous = character.strip(), " "
            continue
        if character in ",)/":
            script = ""
        is_fraction = text[index : index + 1] == "/" and text[index + 1 : index + 2].isdigit()
        if (
            is_fraction
            and previous in " -"
            and not text[index + 2 : index + 3].isdigit()
            and rng.random() < 0.5
        ):
            glyph, width = _stack_fraction(character, text[index + 1], style, rng)
            character, index = "/", index + 2
        else:
            glyph, width = _size_glyph(character, script, style, rng)
        padding = (
            rng.uniform(0, 0.14) if character in ".,·" else rng.uniform(-0.12, 0.03) * (character == "/")
        )
        glyph = [stroke + (x + padding) for stroke in glyph]
        x += (
            width
            + 2 * padding
            + style.letter_gap * (0.6 if script else 1)
            + rng.gauss(0, 0.05 * min(style.irregularity, 1))
        )
        if len(glyph) > 1 and character not in "ij?" and rng.random() < 0.06:  # the pen is not lifted
            glyph = [np.concatenate(glyph[:2]), *glyph[2:]]
        if len(glyph) > 1 and character in LATE_STROKE_CHARACTERS:
            body = max(glyph, key=lambda stroke: stroke.imag.max())
            late_strokes += [stroke for stroke in glyph if stroke is not body]
            glyph = [body]
        if (
            character.isalnum() and rng.random() < style.bounce_probability
        ):  # the pen bounces at an end of a stroke
            late_strokes.append(
                rng.choice(glyph)[[rng.choice([0, -1])]] + complex(rng.gauss(0, 0.025), rng.gauss(0, 0.04))
            )
        if rng.random() < _get_join_probability(previous, character, style):
            strokes[-1] = _join_strokes(strokes[-1], glyph.pop(0), rng)
        strokes += glyph
        previous = character
    if rng.random() < 0.025:  # a stray tap, away from the position of a decimal point
        tap_x = rng.choice([rng.uniform(0, x), x + rng.uniform(0, 0.3)])
        late_strokes.append(
            np.array([complex(tap_x, -rng.uniform(0.85, 1.4) if tap_x < x else -rng.random())])
        )
    return distort_strokes(strokes + late_strokes, rng, min(style.irregularity, 1))


def _size_glyph(character: str, script: str, style: Style, rng: Random) -> tuple[Glyph, float]:
    """Return a glyph that starts at x = 0 and stands on the baseline y = 0, and its width."""
    glyph = style.writer.sample_glyph(character)
    width, height = get_size(glyph)
    top, bottom = EXTENTS.get(character, (1, 0))
    aspect = math.exp(rng.gauss(0, 0.11))
    if character in ".·":
        scale = rng.choice([rng.uniform(0.01, 0.11)] * 3 + [rng.uniform(0.08, 0.2)]) / max(width, height)
        middle = rng.uniform(0.3, 0.55) if character == "·" else rng.uniform(-0.05, 0.18)
    elif character in "=-":
        target_width = rng.choice([rng.uniform(0.35, 0.7), rng.uniform(0.4, 1.15)])
        target_height = (
            rng.uniform(0.2, 0.5) if character == "=" else min(0.15, height * target_width / width)
        )
        scale, middle = target_height / height, rng.uniform(0.25, 0.55)
        aspect = target_width / (width * scale)
    else:
        if character == "f" and rng.random() < 0.4:
            bottom = -0.4
        nominal_height = top - bottom
        natural_ratio = min(max(height / nominal_height, 0.7), 1.4) ** style.natural_weight
        target_height = nominal_height * natural_ratio * math.exp(rng.gauss(0, 0.08 * style.irregularity))
        if character in "°,'":
            target_height *= rng.uniform(0.65, 1.35)
        target_height *= (
            style.zero_scale if character == "0" else style.lower_case_scale if top == 0.62 else 1
        )
        scale = min(target_height / height, (1 + 0.6 * style.natural_weight) / width)
        if character in "μgpy" and rng.random() < 0.1:  # the descender is raised towards the baseline
            middle = scale * height / 2 - rng.uniform(0, 0.3)
        elif bottom < 0 and character != "f" and rng.random() < 0.85:
            middle = top * rng.uniform(0.9, 1.15) - scale * height / 2
        elif rng.random() < 0.3 or bottom != 0:
            middle = (top + bottom) / 2
        else:
            middle = scale * height / 2 - (
                rng.uniform(0, 0.4) if character in "34579" and rng.random() < 0.1 else 0
            )
    if script:
        scale *= style.script_scale
        level = rng.uniform(-0.45, -0.12) if script == "_" else rng.uniform(0.55, 0.9)
        middle = middle * style.script_scale + level
    middle += rng.gauss(0, 0.05 * style.irregularity)
    # Each point z becomes a·z + b·conj(z): a stretch along x, a shear and a small rotation.
    x_axis = scale * complex(aspect, rng.gauss(0, 0.05))
    y_axis = scale * complex(rng.gauss(0, 0.07), 1)
    a, b = (x_axis - 1j * y_axis) / 2, (x_axis + 1j * y_axis) / 2
    offset = complex(width * scale * aspect / 2, -middle) - (x_axis * width + y_axis * height) / 2
    return [a * z + b * z.conj() + offset for z in glyph], width * scale * aspect


def _stack_fraction(numerator: str, denominator: str, style: Style, rng: Random) -> tuple[Glyph, float]:
    scale, bar_width = rng.uniform(0.6, 0.95), rng.uniform(0.7, 1.1)
    strokes = [style.writer.sample_line(-0.45j, bar_width - 0.45j)]
    for character, baseline in (
        (numerator, -0.45 - rng.uniform(0.1, 0.3)),
        (denominator, scale - rng.uniform(0.15, 0.35)),
    ):
        glyph, width = _size_glyph(character, "", style, rng)
        offset = complex((bar_width - scale * width) / 2 + rng.gauss(0, 0.07), baseline)
        strokes += [stroke * scale + offset for stroke in glyph]
    return strokes, bar_width


def _get_join_probability(previous: str, character: str, style: Style) -> float:
    if previous.isalpha() and character.islower():
        return style.letter_join_probability
    if previous.isdigit() and character.isdigit():
        return style.digit_join_probability * (1.5 if character == "0" else 0.4)
    return 0


def _join_strokes(first: np.ndarray, second: np.ndarray, rng: Random) -> np.ndarray:
    """Return the two strokes connected by a cubic Bézier ligature."""
    start, end = first[-1], second[0]
    handle_length = abs(end - start) * rng.uniform(0, 0.5)
    exit_handle = cmath.rect(handle_length, rng.choice([cmath.phase(start - first[-3:][0]), 0]))
    entry_handle = cmath.rect(handle_length, rng.uniform(-1.4, 0.3))
    return np.concatenate(
        [first, BEZIER_BASIS @ np.array([start, start + exit_handle, end - entry_handle, end]), second]
    )


def distort_strokes(strokes: Glyph, rng: Random, warp_scale: float = 1) -> Glyph:
    """Return `strokes` with slant, a smooth warp, and the defects of pens: hooks, gaps, few samples."""
    reversal_probability = rng.choice([0, 0, 0, 0.05, 0.05, 0.5])
    hook_probability, sample_step = rng.choice([0, 0, 0.1, 0.5]), rng.choice([1, 1, 1, 2, 3])
    modified = []
    for stroke in strokes:
        if sample_step > 1 and len(stroke) > 12 * sample_step:
            stroke = np.concatenate([stroke[:-1:sample_step], stroke[-1:]])
        for is_start in (True, False):
            if len(stroke) > 8 and rng.random() < hook_probability:
                hook = [cmath.rect(rng.uniform(0.02, 0.13), rng.uniform(0, math.tau))]
                stroke = np.concatenate(
                    [stroke[0] + hook, stroke] if is_start else [stroke, stroke[-1] + hook]
                )
        if rng.random() < reversal_probability:
            stroke = stroke[::-1]
        if len(stroke) > 12 and rng.random() < 0.025:
            split_index = rng.randrange(4, len(stroke) - 4)
            modified += [stroke[:split_index], stroke[split_index:]]
        else:
            modified.append(stroke)
    points = np.concatenate(modified)
    x, y = points.real, points.imag
    for frequency, amplitude in (1, 0.06), (3, 0.04), (5, 0.022), (7, 0.012):
        phase = rng.gauss(0, frequency) * x + rng.gauss(0, frequency) * y + rng.uniform(0, math.tau)
        points = points + warp_scale * complex(rng.gauss(0, amplitude), rng.gauss(0, amplitude)) * np.sin(
            phase
        )
    points = math.exp(rng.gauss(0, 0.14)) * points.real + complex(rng.gauss(0, 0.16), 1) * points.imag
    if rng.random() < 0.2:  # whole pixels, at a capital height of 14 to 50
        pixel_count = rng.uniform(14, 50)
        points = np.round(points * pixel_count) / pixel_count
    ends = np.cumsum([len(stroke) for stroke in modified]).tolist()
    return [points[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def synthesize_drawing(glyphs: GlyphSet, rng: Random) -> Glyph:
    """Return one to three shapes that are no label: arrows, polygons, zigzags, hatching, coils, scribbles."""
    writer = SyntheticWriter(glyphs, rng)
    strokes: Glyph = []
    for shape_index in range(rng.choice([1, 1, 1, 1, 2, 3])):
        length = rng.uniform(1.5, 5)
        match rng.choice([0, 1, 1, 2, 2, 3, 4, 5, 6, 7]):
            case 0:
                barb = cmath.rect(rng.uniform(0.25, 0.7), rng.uniform(2.3, 2.8))
                corner_lists = [[0, length], [length + barb, length, length + barb.conjugate()]]
            case 1:
                corners = (
                    [0, length, length + 1.5j, 1.5j, 0] if rng.random() < 0.7 else [0, length, length + 1j, 0]
                )
                corner_lists = rng.choice([[corners], [corners[i : i + 2] for i in range(len(corners) - 1)]])
            case 2:
                pitch, lead = rng.uniform(0.15, 0.7), rng.uniform(0, 1.5)
                peaks = [complex(pitch * (i + 0.5), 0.5 * (-1) ** i) for i in range(rng.randint(7, 14))]
                corner_lists = [[-lead, 0, *peaks, pitch * len(peaks), pitch * len(peaks) + lead]]
            case 3:
                hatch = complex(rng.uniform(-0.6, 0.6), 0.5)
                corner_lists = [[0, length]] + [
                    [x, x + hatch] for x in np.linspace(0, length, rng.randint(3, 9))
                ]
            case 4:
                corner_lists = [
                    [complex(rng.uniform(0, length), rng.uniform(0, 2)) for _ in range(rng.randint(5, 9))]
                ]
            case 5:
                angles = np.arange(0, rng.uniform(28, 55), 0.7)
                corner_lists = [list(0.5 * np.exp(1j * angles) + angles * length / 45)]
            case 6:  # parallel lines, too long and close for a row of 1s
                step = complex(rng.gauss(0, 0.1), length * rng.uniform(0.05, 0.16))
                corner_lists = [[i * step, i * step + length] for i in range(rng.randint(3, 6))]
            case _:
                radii = [1, rng.uniform(0.05, 0.6)]
                corner_lists = [list(radius * np.exp(1j * np.linspace(0, 6.4, 14))) for radius in radii]
        rotation = cmath.rect(
            rng.uniform(0.5, 1.2), rng.choice([0, math.pi / 2, math.pi, rng.uniform(0, math.tau)])
        )
        offset = complex(rng.gauss(0, 1), rng.gauss(0, 1)) * min(shape_index, 1)
        strokes += [writer.sample_line(*corners) * rotation + offset for corners in corner_lists]
    return distort_strokes(strokes, rng)
