"""A labelled figure in a small stroke font, which is in no training set."""

import numpy as np

from recognizer import Stroke
from tests.simulated_hand import SimulatedHand

# Each stroke is x, y, x, y, ... on a grid with capitals from y = 0 to y = 10.
FONT = {
    "0": [(3, 0, 1, 1, 0, 4, 0, 7, 1, 9.5, 3, 10, 5, 8.5, 5.7, 5, 5, 1.5, 3.5, 0, 2, 0.5)],
    "1": [(0, 3, 3, 0, 2.7, 10)],
    "2": [(0, 2, 1.5, 0.3, 4, 0, 5.3, 2, 4.5, 5, 0, 10, 6, 9.7)],
    "5": [(1, 0, 0.5, 4.5, 3, 3.8, 5.3, 5.5, 5.3, 8, 3, 10, 0, 9), (1, 0, 6, 0)],
    "N": [(0, 10, 0.3, 0, 6, 10, 6.5, 0)],
    "k": [(0.3, 0, 0, 10), (4.5, 4, 0.3, 7, 5, 10)],
    "g": [(4.5, 4.5, 2, 4, 0, 6.5, 1, 9.3, 3.5, 8.5, 4.7, 4.5, 4.6, 12, 3, 14, 0.3, 13)],
    "m": [(0, 4, 0, 10, 0.7, 5.5, 2.5, 4, 3.7, 5.5, 3.8, 10, 4.4, 5.5, 6, 4, 7.4, 5.5, 7.5, 10)],
    "=": [(0, 4.5, 5.5, 4.3), (0, 7.3, 5.5, 7.2)],
}


def write_text(text, left, top, height=32):
    strokes = []
    for character in text:
        glyph = [np.reshape(stroke, (-1, 2)) * height / 10 for stroke in FONT.get(character, [])]
        strokes += [Stroke(np.add(points, (left, top))) for points in glyph]
        left += max((points[:, 0].max() for points in glyph), default=0.2 * height) + 0.2 * height
    return strokes


def draw_figure(seed=0):
    """Return the strokes of a block that is pulled along a floor, by role or by the text of their label."""
    hand = SimulatedHand(seed)
    return {
        "shape": [
            hand.draw_polyline((100, 500), (900, 500)),
            hand.draw_box(300, 370, 510, 500),
            hand.draw_polyline((510, 430), (700, 430)),
            hand.draw_arc((180, 455), 45),
        ],
        "hatching": [hand.draw_polyline((x, 502), (x - 20, 528)) for x in range(140, 900, 45)],
        "arrowhead": [hand.draw_polyline((678, 416), (700, 430), (678, 444))],
        "dash": [hand.draw_polyline((405, y), (405, y + 24)) for y in range(130, 350, 40)],
        "5 kg": write_text("5 kg", 355, 415),
        "100 N": write_text("100 N", 725, 412),
        "m = 2 kg": write_text("m = 2 kg", 1000, 200),
        "k = 50 N": write_text("k = 50 N", 1000, 265),
    }


def flatten_figure(figure):
    """Return the strokes of `figure`, and the key of each."""
    return [stroke for strokes in figure.values() for stroke in strokes], [
        key for key, strokes in figure.items() for _ in strokes
    ]
