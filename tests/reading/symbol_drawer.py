"""Simulated drawing of mechanics symbols and labels. Points are complex numbers, with y down."""

import cmath
import math
from itertools import pairwise

import numpy as np

from recognizer import Stroke
from recognizer.geometry.planar import normalize_vector, to_point
from tests.simulated_hand import SimulatedHand

DOWN, UP = 1j, -1j

# Each letter is a list of polylines in a box of height 1, with the origin at the top left.
LETTER_STROKES = {
    "m": [
        [0.4j, 1j, 0.6j, 0.2 + 0.4j, 0.4 + 0.55j, 0.4 + 1j, 0.42 + 0.55j, 0.6 + 0.4j, 0.8 + 0.55j, 0.8 + 1j]
    ],
    "g": [[0.5 + 0.45j, 0.2 + 0.4j, 0.7j, 0.2 + 0.95j, 0.5 + 0.5j, 0.5 + 1.3j, 0.25 + 1.5j, 1.3j]],
    "N": [[1j, 0j, 0.65 + 1j, 0.65 + 0j]],
    "L": [[0j, 1j, 0.6 + 1j]],
    "F": [[0j, 1j], [0j, 0.6 + 0j], [0.5j, 0.45 + 0.5j]],
    "x": [[0.4j, 0.55 + 1j], [0.55 + 0.4j, 1j]],
    "k": [[0j, 1j], [0.5 + 0.4j, 0.7j, 0.55 + 1j]],
    "T": [[0j, 0.7 + 0j], [0.35 + 0j, 0.35 + 1j]],
    "A": [[1j, 0.35 + 0j, 0.7 + 1j], [0.12 + 0.62j, 0.58 + 0.62j]],
    "R": [[1j, 0j, 0.45 + 0.05j, 0.55 + 0.3j, 0.05 + 0.5j, 0.6 + 1j]],
    "θ": [
        [0.3 + 0.5j + complex(0.3 * math.sin(k / 3), -0.5 * math.cos(k / 3)) for k in range(20)],
        [0.5j, 0.6 + 0.5j],
    ],
}


def create_direction(angle_deg):
    """Return the unit vector `angle_deg` degrees anticlockwise from the page's x axis."""
    return cmath.rect(1, -math.radians(angle_deg))


class SymbolDrawer:
    """A seeded generator of ink. Each `draw_` method returns the strokes of one symbol."""

    def __init__(self, seed=0, jitter=1.0, scale=1.0, mirrored=False):
        self.hand = SimulatedHand(seed, jitter)
        self.rng = np.random.default_rng(seed)
        self.scale, self.mirrored = scale, mirrored

    def to_page(self, point):
        return to_point(self.scale * (1900 - point.conjugate() if self.mirrored else point))

    def choose_variant(self, *variants):
        return variants[self.rng.integers(len(variants))]

    def draw_line(self, *corners):
        return [self.hand.draw_polyline(*map(self.to_page, corners))]

    def draw_curve(self, *sections):
        return [
            self.hand.draw_sections(*([self.to_page(point) for point in section] for section in sections))
        ]

    def draw_arc(self, centre, radius, start_deg=90, sweep_deg=360):
        return self.draw_curve(sample_arc(centre, radius, start_deg, sweep_deg))

    def draw_oval(self, centre, length, width, axis=1):
        angles = np.linspace(0, 1.02 * math.tau, 50)
        return self.draw_curve(centre + axis * (length * np.cos(angles) + 1j * width * np.sin(angles)) / 2)

    def draw_dot(self, point):
        return self.draw_arc(point, 2)

    def draw_box(self, centre, width, height, axis=1):
        corners = [
            centre + axis * complex(x * width, y * height) / 2
            for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))
        ]
        return self.choose_variant(
            lambda: self.draw_line(*corners, corners[0]),
            lambda: self.draw_line(*corners[:3]) + self.draw_line(corners[0], corners[3], corners[2]),
        )()

    def draw_hatching(self, start, end, size=26):
        axis, mark_count = (
            normalize_vector(end - start),
            max(3, int(abs(end - start) / self.choose_variant(38, 55))),
        )
        mark_starts = [start + (end - start) * (k + 0.7) / (mark_count + 0.2) for k in range(mark_count)]
        return [
            stroke
            for mark_start in mark_starts
            for stroke in self.draw_line(mark_start, mark_start + axis * size * (-0.7 + 1j))
        ]

    def draw_ground(self, *corners):
        """Return a line through `corners`, hatched on the right of its direction."""
        return self.draw_line(*corners) + [
            stroke for edge in pairwise(corners) for stroke in self.draw_hatching(*edge)
        ]

    def draw_hatched_corner(self, top, corner, end):
        """Return a wall and a floor as a list of either one symbol or two."""
        return self.choose_variant(
            lambda: [self.draw_ground(top, corner, end)],
            lambda: [self.draw_ground(top, corner), self.draw_ground(corner, end)],
        )()

    def draw_triangle(self, apex, down=DOWN, height=70):
        return self.draw_line(
            apex, apex + down * height * (1 + 0.55j), apex + down * height * (1 - 0.55j), apex
        )

    def draw_pivot(self, pin, down=DOWN, height=70):
        base = pin + down * height * (1 + 0.55j), pin + down * height * (1 - 0.55j)
        return self.draw_triangle(pin, down, height) + self.draw_hatching(*base, size=20)

    def draw_roller(self, pin, height=65):
        wheels = [self.draw_arc(pin + complex(offset, height + 11), 10)[0] for offset in (-20, 20)]
        return self.draw_triangle(pin, DOWN, height) + wheels

    def draw_spring(self, start, end):
        direction_vector, tooth_count = end - start, self.choose_variant(6, 8)
        peaks = [
            start
            + direction_vector * (0.2 + 0.6 * (k + 0.5) / tooth_count)
            + normalize_vector(direction_vector) * 24j * (-1) ** k
            for k in range(tooth_count)
        ]
        return self.draw_line(
            start, start + 0.2 * direction_vector, *peaks, start + 0.8 * direction_vector, end
        )

    def draw_coil(self, start, end, turn_count=7):
        axis, angles = normalize_vector(end - start), np.linspace(0, (turn_count + 0.5) * math.tau, 200)
        coil_points = (
            (abs(end - start) - 100) * angles / angles[-1] + 14 * (1 - np.cos(angles)) + 24j * np.sin(angles)
        )
        coil_points = start + axis * (36 + coil_points)
        return self.draw_curve([start, coil_points[0]], coil_points, [coil_points[-1], end])

    def draw_arrowhead(self, tip, direction):
        return self.draw_line(
            tip - 22 * direction * create_direction(28), tip, tip - 22 * direction * create_direction(-28)
        )

    def draw_arrow(self, tail, tip):
        return self.draw_line(tail, tip) + self.draw_arrowhead(tip, normalize_vector(tip - tail))

    def draw_curved_arrow(self, centre, radius, start_deg, sweep_deg):
        path = sample_arc(centre, radius, start_deg, sweep_deg)
        return self.draw_curve(path) + self.draw_arrowhead(path[-1], normalize_vector(path[-1] - path[-4]))

    def draw_dashes(self, start, end):
        dash_count = int(abs(end - start) / 46)
        step = (end - start) / dash_count
        return [self.draw_line(start + k * step, start + (k + 0.58) * step)[0] for k in range(dash_count)]

    def draw_dimension(self, start, end):
        direction = normalize_vector(end - start)
        draw_end_marks = self.choose_variant(
            lambda: self.draw_arrowhead(start, -direction) + self.draw_arrowhead(end, direction),
            lambda: [
                self.draw_line(point - 16j * direction, point + 16j * direction)[0] for point in (start, end)
            ],
        )
        return self.draw_line(start, end) + draw_end_marks()

    def draw_text(self, text, centre, height=44):
        strokes, corner = [], centre - complex(0.42 * len(text), 0.55) * height
        for index, letter in enumerate(text):
            for path in LETTER_STROKES[letter]:
                points = [corner + (point + index) * height for point in path]
                strokes += self.draw_curve(points) if len(points) > 5 else self.draw_line(*points)
        return strokes

    def draw_cursive(self, text, start, height=50):
        """Return `text` as one cursive stroke: e is a low loop, l is a tall loop, and n is an arch."""
        angles, path = np.linspace(0, math.tau, 24), [start]
        for letter in text:
            letter_height, loop_width = {"e": (1, 0.28), "l": (2.1, 0.3), "n": (0.9, -0.1)}[letter]
            x_offsets = 0.7 * angles / math.tau + loop_width * np.sin(angles)
            path += list(path[-1] + height * (x_offsets + UP * letter_height * (1 - np.cos(angles)) / 2))
        return self.draw_curve(path)


def perturb_symbols(symbols, seed, standard_deviation=3.5):
    """Return `symbols`, each randomly translated and scaled, so that endpoints undershoot or overshoot."""
    rng, perturbed_symbols = np.random.default_rng(seed), []
    for strokes in symbols:
        ink = np.vstack([stroke.xy for stroke in strokes])
        centre, size = ink.mean(axis=0), np.ptp(ink, axis=0).max()
        scale, offset = (
            1 + rng.normal(0, standard_deviation) / max(size, 100),
            rng.normal(0, standard_deviation, 2).clip(-2 * standard_deviation, 2 * standard_deviation),
        )
        perturbed_symbols.append(
            [Stroke(centre + (original.xy - centre) * scale + offset, original.t_ms) for original in strokes]
        )
    return perturbed_symbols


def sample_arc(centre, radius, start_deg, sweep_deg):
    return [centre + radius * create_direction(start_deg + sweep_deg * k / 48) for k in range(49)]
