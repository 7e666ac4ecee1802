"""Small synthetic symbols, about 200 units across."""

import numpy as np

from recognizer import Library, Stroke
from tests.simulated_hand import SimulatedHand


def draw_zigzag(hand, period_count=4, lead_length=50, pitch=15):
    corners = [(lead_length + pitch * (k + 0.5), 25 * (-1) ** k) for k in range(2 * period_count)]
    end = lead_length + 2 * period_count * pitch
    return [hand.draw_polyline((0, 0), (lead_length, 0), *corners, (end, 0), (end + lead_length, 0))]


def draw_hatching(hand, mark_count=4):
    mark_positions = np.linspace(40, 200, mark_count)
    return [
        hand.draw_polyline((0, 0), (220, 0)),
        *(hand.draw_polyline((x, 0), (x - 30, 40)) for x in mark_positions),
    ]


FIGURES = {
    "box": lambda hand: [hand.draw_box(0, 0, 200, 160)],
    "triangle": lambda hand: [hand.draw_polyline((100, 0), (0, 170), (200, 170), (100, 0))],
    "ring": lambda hand: [hand.draw_arc((100, 100), 90)],
    "wheel": lambda hand: [hand.draw_arc((100, 100), 90), hand.draw_arc((100, 100), 12)],
    "arrow": lambda hand: [
        hand.draw_polyline((0, 0), (220, 0)),
        hand.draw_polyline((185, -22), (220, 0), (185, 22)),
    ],
    "bar": lambda hand: [hand.draw_polyline((0, 0), (220, 0))],
    "zigzag": draw_zigzag,
    "hatching": draw_hatching,
    "E": lambda hand: [
        hand.draw_polyline((120, 0), (0, 0), (0, 200), (120, 200)),
        hand.draw_polyline((0, 100), (100, 100)),
    ],
    "F": lambda hand: [
        hand.draw_polyline((120, 0), (0, 0), (0, 200)),
        hand.draw_polyline((0, 100), (100, 100)),
    ],
}


def draw_figure(name, seed=1):
    return FIGURES[name](SimulatedHand(seed, jitter=2))


def train_library(*names, **settings):
    library = Library()
    for name in names or FIGURES:
        library.teach(name, [draw_figure(name, seed=0)], **settings)
    return library


def transform_points(xy, degrees=0, scale=1, translation=(0, 0), mirrored=False):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.multiply(xy, (-1 if mirrored else 1, 1)) @ [[cos, sin], [-sin, cos]] * scale + translation


def transform_drawing(drawing, *args, **kwargs):
    return [Stroke(transform_points(stroke.xy, *args, **kwargs), stroke.t_ms) for stroke in drawing]
