"""The ink of a handwritten problem: a box on a rough slope, tied over a pulley to a hanging box."""

import numpy as np

from recognizer import Stroke
from tests.reading.symbol_drawer import SymbolDrawer, create_direction
from tests.simulated_hand import SimulatedHand
from tests.stroke_font import write_label

SLOPE_DEG, SLOPE_LENGTH = 31, 860  # as drawn; the written angle corrects it
BOX_WIDTH, BOX_HEIGHT, PULLEY_RADIUS = 190, 124, 52
TEXT_HEIGHT, WRITING_SPEED = 38, 0.9  # page units; page units per millisecond


def write_text(hand: SimulatedHand, text: str, origin: complex, angle_deg: float = 0) -> list[Stroke]:
    """Return timed strokes of `text` from `origin`, on a baseline at `angle_deg` anticlockwise."""
    strokes = []
    for stroke in write_label(text, (origin.real, origin.imag), TEXT_HEIGHT, -np.radians(angle_deg)):
        xy = stroke.xy + hand.rng.normal(0, 0.9, 2)
        strokes.append(Stroke(xy, hand.clock_ms + stroke.arc_lengths / WRITING_SPEED))
        hand.clock_ms += stroke.length / WRITING_SPEED + 100
    return strokes


def draw_incline_problem(foot: complex = 430 + 830j, seed: int = 0) -> list[Stroke]:
    """Return the figure, its values and the question "a = ?", with the slope's lower end at `foot`."""
    drawer, along = SymbolDrawer(seed, jitter=1.3), create_direction(SLOPE_DEG)
    hand, normal = drawer.hand, -1j * along
    hand.speed = 2.2
    top = foot + SLOPE_LENGTH * along
    box_centre = foot + 350 * along + BOX_HEIGHT / 2 * normal
    axle = top + 78 * along + (BOX_HEIGHT / 2 - PULLEY_RADIUS) * normal
    rope_end = axle + PULLEY_RADIUS + 190j
    return [
        *drawer.draw_line(foot, top, complex(top.real, foot.imag), foot),
        *drawer.draw_box(box_centre, BOX_WIDTH, BOX_HEIGHT, along),
        *drawer.draw_arc(axle, PULLEY_RADIUS),
        *drawer.draw_line(top, axle),
        *drawer.draw_line(box_centre + BOX_WIDTH / 2 * along, axle + PULLEY_RADIUS * normal),
        *drawer.draw_line(axle + PULLEY_RADIUS, rope_end),
        *drawer.draw_box(rope_end + 60j, 160, 120),
        *drawer.draw_arc(foot, 130, 0, SLOPE_DEG),
        *write_text(hand, "35°", foot + 155 - 22j),
        *write_text(hand, "4 kg", box_centre - 52 + 16j),
        *write_text(hand, "6 kg", rope_end - 52 + 76j),
        *write_text(hand, "μ = 0.2", foot + 400 - 130j),
        *write_text(hand, "a = ?", foot + 120 - 450j),
    ]
