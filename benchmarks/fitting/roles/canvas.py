"""A page of labelled strokes, and a simulated hand that draws on it. Points are x + iy, with y down."""

import cmath
import math
import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.fitting.handwriting.glyphs import smooth_polyline
from recognizer.geometry.planar import compute_polyline_length, resample_polyline
from recognizer.roles import ROLES

TEXT, HATCHING, ARROWHEAD, DASH, SHAPE = range(len(ROLES))


class LabelledStroke(NamedTuple):
    points: np.ndarray
    role: int
    label_id: int = -1


class LabelSite(NamedTuple):
    """A request for a label at `anchor`, beyond it in `direction` or centered on it if that is 0."""

    anchor: complex
    direction: complex = 0
    kind: str = "any"
    baseline: complex = 1


class Sampler(random.Random):
    """A random generator with the distributions that pages need."""

    def sample_flag(self, probability: float) -> bool:
        return self.random() < probability

    def sample_sign(self) -> int:
        return self.choice((-1, 1))

    def sample_log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def sample_offset(self, sigma: float) -> complex:
        return complex(self.gauss(0, sigma), self.gauss(0, sigma))

    def sample_direction(self, axis_probability: float = 0) -> complex:
        if self.sample_flag(axis_probability):
            return self.choice((1, -1, 1j, -1j)) + 0j
        return cmath.rect(1, self.uniform(0, math.tau))


def create_rotation(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def create_arc(center: complex, radius: float, start_rad: float, sweep_rad: float) -> np.ndarray:
    fractions = np.linspace(0, 1, 8 + int(5 * abs(sweep_rad)))
    return center + radius * np.exp(1j * (start_rad + sweep_rad * fractions))


class Canvas:
    """The strokes and label sites of one page, and the drawing habits of its author."""

    def __init__(self, rng: Sampler) -> None:
        self.rng = rng
        self.strokes: list[LabelledStroke] = []
        self.sites: list[LabelSite] = []
        self.endpoint_sigma = rng.uniform(0.8, 4.5)
        self.waviness = rng.sample_log_uniform(0.004, 0.03)
        self.pen_up_probability = rng.choice((0, 0.1, 0.3, 0.5, 0.95))
        self.hook_probability = rng.choice((0, 0, 0.15, 0.6))
        self.hatch_length, self.hatch_spacing = rng.uniform(14, 42), rng.sample_log_uniform(13, 60)
        self.hatch_degrees = rng.sample_sign() * rng.uniform(15, 55)
        self.scribbles_hatching = rng.sample_flag(0.12)
        self.barb_length = rng.uniform(12, 32)
        self.arrowhead_style = rng.choices(
            ("open", "two_strokes", "closed", "filled", "one_stroke", "one_barb"), (8, 5, 4, 1, 4, 1)
        )[0]
        self.pin_probability = rng.choice((0, 0.5, 1))

    def draw_path(self, path: np.ndarray, role: int = SHAPE) -> np.ndarray:
        """Draw a stroke along the dense `path` with a hand's errors, and return its points."""
        rng = self.rng
        size = 2 * abs(path - path.mean()).max()
        phases = np.linspace(0, 1, len(path))
        amplitude = self.waviness * size * min(2, (size / 100 + 0.01) ** -0.4)
        for frequency in rng.uniform(2, 5), rng.uniform(5, 11), rng.uniform(11, 28):
            path = path + rng.sample_offset(amplitude * 2.5 / frequency) * np.sin(
                frequency * phases + rng.uniform(0, 7)
            )
        if rng.sample_flag(self.hook_probability):
            hook = rng.sample_offset(min(rng.uniform(2, 7), 0.12 * size))
            path = (
                np.append(path, path[-1] + hook) if rng.sample_flag(0.6) else np.append(path[0] + hook, path)
            )
        self.strokes.append(LabelledStroke(path, role))
        return path

    def draw_stroke(self, *vertices: complex, role: int = SHAPE) -> np.ndarray:
        """Draw one stroke through `vertices`, and return its points."""
        length = sum(abs(end - start) for start, end in pairwise(vertices))
        sigma = min(self.endpoint_sigma, 0.08 * length / (len(vertices) - 1))
        corners = np.array([vertex + self.rng.sample_offset(sigma) for vertex in vertices])
        path = resample_polyline(corners, min(140, 4 + 10 * (len(vertices) - 1) + int(length / 20)))
        return self.draw_path(smooth_polyline(path, self.rng.choice((0, 1, 1, 2, 5))), role)

    def draw_polyline(self, *vertices: complex) -> None:
        """Draw the polyline through `vertices`, lifting the pen at some corners."""
        start = 0
        for index in range(1, len(vertices)):
            if index == len(vertices) - 1 or self.rng.sample_flag(self.pen_up_probability):
                self.draw_stroke(*vertices[start : index + 1])
                start = index

    def draw_polygon(self, *vertices: complex) -> None:
        vertices = vertices[:: self.rng.sample_sign()]
        first = self.rng.randrange(len(vertices))
        self.draw_polyline(*vertices[first:], *vertices[: first + 1])

    def draw_circle(self, center: complex, radius: float) -> None:
        rng = self.rng
        error = min(1.3, (radius / 25) ** -0.5)
        sweep = rng.sample_sign() * (math.tau + error * rng.uniform(-0.5, rng.choice((0.8, 0.8, 2.2))))
        path = create_arc(0, radius, rng.uniform(0, 7), sweep)
        path *= 1 + rng.gauss(0, 0.08 * error) * np.linspace(-1, 1, len(path))
        path += rng.sample_offset(rng.choice((0.05, 0.12)) * error) * path.conj()
        self.draw_path(path + center + rng.sample_offset(min(self.endpoint_sigma, radius / 8)))

    def draw_dot(self, center: complex) -> None:
        rng = self.rng
        center += rng.sample_offset(1.5)
        if rng.sample_flag(0.3):
            self.draw_path(center + np.array([0, rng.sample_offset(rng.choice((0, 1, 2)))]))
        else:
            path = create_arc(
                0, rng.uniform(1.5, 6), rng.uniform(0, 7), rng.sample_sign() * rng.uniform(6, 24)
            )
            self.draw_path(center + path * np.linspace(1, rng.uniform(0.1, 0.9), len(path)))

    def draw_pin(self, center: complex) -> None:
        if self.rng.sample_flag(0.2):
            self.draw_dot(center)
        else:
            self.draw_circle(center, self.rng.uniform(5, 12))

    def draw_hatching(self, path: np.ndarray, spacing: float = 0) -> None:
        """Hatch the right side of the polyline `path`."""
        rng, length = self.rng, compute_polyline_length(path)
        count = max(3, min(rng.randint(10, 24), round(length / (spacing or self.hatch_spacing))))
        samples = resample_polyline(path, 8 * count + 2)
        vertices = []
        for index in range(count):
            sample_index = 8 * index + rng.randint(2, 6)
            start, ahead = samples[sample_index : sample_index + 2]
            direction = 1j * np.sign(ahead - start) * create_rotation(self.hatch_degrees + rng.gauss(0, 5))
            start += direction * rng.gauss(0, 2)
            vertices += [start, start + direction * self.hatch_length * rng.uniform(0.75, 1.25)]
        for stroke in (
            [vertices] if self.scribbles_hatching else zip(vertices[::2], vertices[1::2], strict=True)
        ):
            self.draw_stroke(*stroke, role=HATCHING)

    def draw_dashes(self, path: np.ndarray) -> None:
        rng = self.rng
        count = max(3, min(18, round(compute_polyline_length(path) / rng.uniform(20, 55))))
        samples, dash_length = resample_polyline(path, 20 * count), rng.randint(8, 14)
        for index in range(0, 20 * count, 20):
            end = samples[index + dash_length + rng.randint(-1, 2)]
            self.draw_stroke(samples[index + rng.randint(0, 2)], end, role=DASH)

    def add_arrowhead(
        self, tip: complex, direction: complex, scale: float = 1, is_attached: bool = True
    ) -> None:
        """Draw an arrowhead at `tip`. If `is_attached`, it may continue the last stroke, which ends there."""
        rng, style = self.rng, self.arrowhead_style
        barb, side = -np.sign(direction) * self.barb_length * scale, rng.sample_sign()
        left, right = (
            tip + barb * rng.uniform(0.8, 1.2) * create_rotation(sign * rng.uniform(18, 45))
            for sign in (side, -side)
        )
        if style in ("one_stroke", "one_barb") and is_attached:
            barbs = [left] if style == "one_barb" else rng.choice(([left, tip, right], [left, right, tip]))
            corners = np.array([tip, *(point + rng.sample_offset(0.12 * abs(barb)) for point in barbs)])
            head = smooth_polyline(resample_polyline(corners, 20), rng.randrange(3))
            self.strokes[-1] = LabelledStroke(np.append(self.strokes[-1].points, head), SHAPE)
            if style == "one_barb" and rng.sample_flag(0.5):
                self.draw_stroke(tip, right, role=ARROWHEAD)
            return
        strokes = {
            "two_strokes": [(tip, left), (tip, right)],
            "one_barb": [(tip, left)],
            "closed": [(left, tip, right, left)],
            "filled": [
                (left, tip, right, left, (tip + right) / 2, (tip + left) / 2, (left + right) / 2, tip)
            ],
        }
        offset = rng.sample_offset(self.endpoint_sigma / 2)
        for vertices in strokes.get(style, [(left, tip, right)]):
            self.draw_stroke(*(vertex + offset for vertex in vertices), role=ARROWHEAD)

    def add_site(
        self,
        probability: float,
        anchor: complex,
        direction: complex = 0,
        kind: str = "any",
        baseline: complex = 1,
    ) -> None:
        if self.rng.sample_flag(probability):
            self.sites.append(LabelSite(anchor, direction, kind, baseline))
