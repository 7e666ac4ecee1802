"""Seeded textbook figures of about 60 strokes, with their values handwritten, and a shaded area."""

import numpy as np

from recognizer import Stroke
from tests.reading.extraction.figures import draw_oscillator, draw_pulley, draw_supported_beam
from tests.reading.symbol_drawer import SymbolDrawer
from tests.stroke_font import write_label

TYPICAL_FIGURE_SIZE = "1 figure, 60 strokes"
FIRST_SEED = 7500  # above every seed that tests use
FIGURE_SPACING = 1900
LABEL_HEIGHT = 32
SHADING_PASS_COUNT, SHADING_SAMPLE_COUNT = 20, 145  # at scale 1; per pass


def write_labels(origin_by_text: dict[str, tuple[float, float]]) -> list[Stroke]:
    return [
        stroke
        for text, origin in origin_by_text.items()
        for stroke in write_label(text, origin, LABEL_HEIGHT)
    ]


def draw_labelled_beam(drawer: SymbolDrawer) -> list[Stroke]:
    return [
        *draw_supported_beam(drawer),
        *drawer.draw_arrow(700 + 300j, 700 + 500j),
        *drawer.draw_dimension(400 + 700j, 700 + 700j),
        *drawer.draw_dimension(700 + 700j, 1100 + 700j),
        *drawer.draw_dimension(1100 + 700j, 1400 + 700j),
        *drawer.draw_arrow(1100 + 300j, 1100 + 500j),
        *write_labels({"1.5 m": (490, 765), "2 m": (860, 765), "2.5 m": (1190, 765)}),
        *write_labels({"P = 12 kN": (730, 330), "F = 4.5 kN": (1130, 330)}),
    ]


def draw_labelled_oscillator(drawer: SymbolDrawer) -> list[Stroke]:
    labels = {"k = 200 N/m": (460, 540), "4 kg": (855, 640), "F = 30 N": (1090, 585)}
    return draw_oscillator(drawer) + write_labels(labels)


def draw_labelled_pulley(drawer: SymbolDrawer) -> list[Stroke]:
    labels = {"m_1 = 4 kg": (510, 770), "m_2 = 6 kg": (1070, 690), "a = ?": (1200, 400)}
    return draw_pulley(drawer) + write_labels(labels | {"g = 9.81 m/s^2": (1200, 300)})


FIGURE_DRAWERS = (draw_labelled_beam, draw_labelled_oscillator, draw_labelled_pulley)


def draw_figures(figure_count: int, seed: int) -> list[list[Stroke]]:
    """Return the strokes of `figure_count` figures in a row. Each ends with a label."""
    return [
        [
            Stroke(np.add(stroke.xy, (FIGURE_SPACING * index, 0)), stroke.t_ms)
            for stroke in FIGURE_DRAWERS[(seed + index) % len(FIGURE_DRAWERS)](
                SymbolDrawer(FIRST_SEED + 100 * seed + index)
            )
        ]
        for index in range(figure_count)
    ]


def draw_shading(scale: int, seed: int) -> Stroke:
    """Return one stroke that passes over an area `SHADING_PASS_COUNT` times `scale` times."""
    passes = np.linspace(0, SHADING_PASS_COUNT * scale, SHADING_SAMPLE_COUNT * SHADING_PASS_COUNT * scale)
    xy = np.column_stack([500 + 600 * passes / passes[-1], 300 + 400 * np.abs(passes % 2 - 1)])
    return Stroke(xy + np.random.default_rng(FIRST_SEED + seed).normal(0, 0.5, xy.shape))
