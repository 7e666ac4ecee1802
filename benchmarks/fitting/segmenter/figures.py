"""Generators of random exact figures with known lines and arcs."""

import cmath
import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

POINTS_PER_PRIMITIVE = 24  # per line or per quarter circle


class TurtlePath:
    """A path built by turtle graphics. `points` are complex; `boundaries` index where primitives meet."""

    def __init__(self) -> None:
        self.points, self.heading = [0j], 1 + 0j
        self.boundaries, self.corners = [0], [0]
        self.arc_flags: list[bool] = []

    def add_line(self, length: float, bend_deg: float = 0) -> TurtlePath:
        return (
            self.rotate_heading(-bend_deg / 2, False)
            .move_forward(length, bend_deg)
            .rotate_heading(-bend_deg / 2, False)
            .end_primitive(False)
        )

    def add_arc(self, radius: float, sweep_deg: float) -> TurtlePath:
        return self.move_forward(radius * abs(math.radians(sweep_deg)), sweep_deg).end_primitive(True)

    def move_forward(self, length: float, sweep_deg: float = 0) -> TurtlePath:
        step_count = POINTS_PER_PRIMITIVE * math.ceil(abs(sweep_deg) / 90 + 1e-9)
        half_step_rotation = cmath.exp(0.5j * math.radians(sweep_deg) / step_count)
        for _ in range(step_count):
            self.points.append(self.points[-1] + self.heading * half_step_rotation * length / step_count)
            self.heading *= half_step_rotation**2
        return self

    def rotate_heading(self, angle_deg: float, is_corner: bool = True) -> TurtlePath:
        self.heading *= cmath.exp(1j * math.radians(angle_deg))
        if is_corner:
            self.corners.append(len(self.points) - 1)
        return self

    def end_primitive(self, is_arc: bool) -> TurtlePath:
        self.boundaries.append(len(self.points) - 1)
        self.arc_flags.append(is_arc)
        return self

    def compress_axis(self, ratio: float, angle_rad: float) -> TurtlePath:
        rotated_points = np.array(self.points) * cmath.exp(1j * angle_rad)
        self.points = list(rotated_points.real + 1j * rotated_points.imag / ratio)
        return self


def sample_log_uniform(rng: Generator, low: float, high: float) -> float:
    """Return a log-uniform random value between `low` and `high`."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def sample_signed_uniform(rng: Generator, low: float, high: float) -> float:
    return rng.uniform(low, high) * rng.choice([-1, 1])


def generate_line(rng: Generator) -> TurtlePath:
    return TurtlePath().add_line(sample_log_uniform(rng, 10, 1500), rng.normal(0, 8))


def generate_polyline(rng: Generator) -> TurtlePath:
    figure, size = TurtlePath(), sample_log_uniform(rng, 25, 600)
    for _ in range(rng.integers(2, 7)):
        figure.add_line(max(20, size * sample_log_uniform(rng, 0.25, 1.3)), rng.normal(0, 7)).rotate_heading(
            sample_signed_uniform(rng, 32, 178)
        )
    return figure


def generate_bent_ground(rng: Generator) -> TurtlePath:
    figure, size = TurtlePath(), sample_log_uniform(rng, 150, 700)
    for _ in range(rng.integers(2, 4)):
        figure.add_line(size * sample_log_uniform(rng, 0.5, 1.3), rng.normal(0, 2)).rotate_heading(
            sample_signed_uniform(rng, 18, 45)
        )
    return figure


def generate_polygon(rng: Generator) -> TurtlePath:
    figure, edge_count, size = TurtlePath(), rng.choice([3, 3, 4, 5, 6]), sample_log_uniform(rng, 8, 90)
    for _ in range(edge_count):
        figure.add_line(size * edge_count, rng.normal(0, 5)).rotate_heading(360 / edge_count)
    return figure.compress_axis(rng.uniform(1, 1.4), rng.uniform(0, math.pi))


def generate_box(rng: Generator) -> TurtlePath:
    figure, long_edge = TurtlePath(), sample_log_uniform(rng, 50, 1200)
    edge_lengths = rng.permutation([long_edge, max(19, long_edge / sample_log_uniform(rng, 1, 40))])
    for edge_index in range(rng.choice([3, 4, 4, 4])):
        figure.add_line(edge_lengths[edge_index % 2], rng.normal(0, 1.5)).rotate_heading(90)
    return figure


def generate_thin_box(rng: Generator) -> TurtlePath:
    figure, edge_lengths = (
        TurtlePath(),
        rng.permutation([sample_log_uniform(rng, 150, 1000), rng.uniform(18, 30)]),
    )
    for edge_index in range(4):
        figure.add_line(edge_lengths[edge_index % 2]).rotate_heading(90)
    return figure


def generate_rounded_box(rng: Generator) -> TurtlePath:
    figure, short_edge = TurtlePath(), sample_log_uniform(rng, 50, 500)
    edge_lengths, radius = (
        rng.permutation([short_edge, short_edge * sample_log_uniform(rng, 1, 4)]),
        short_edge * rng.uniform(0.04, 0.27),
    )
    half_corner, slows_at_corners = radius * math.pi / 4, rng.random() < 0.5
    # Multiples of 45° before the first edge; the remainder of that corner may come last.
    initial_octants = rng.integers(3)
    final_octants = rng.choice([0, 2 - initial_octants])
    for edge_index in range(4):
        octants_before, octants_after = (
            initial_octants if edge_index == 0 else 1,
            final_octants if edge_index == 3 else 1,
        )
        figure.move_forward(half_corner * octants_before, 45 * octants_before).move_forward(
            edge_lengths[edge_index % 2] - 2 * radius
        )
        figure.move_forward(half_corner * octants_after, 45 * octants_after).end_primitive(
            False
        ).rotate_heading(0, slows_at_corners)
    return figure


def generate_zigzag(rng: Generator) -> TurtlePath:
    figure, leg_length, slant_deg, has_leads = (
        TurtlePath(),
        sample_log_uniform(rng, 18, 200),
        rng.uniform(45, 84),
        rng.random() < 0.7,
    )
    if has_leads:
        figure.add_line(leg_length * sample_log_uniform(rng, 0.6, 3)).rotate_heading(slant_deg)
    figure.add_line(leg_length * (0.55 if has_leads else 1))
    sign = 1
    for _ in range(rng.integers(2, 10)):
        sign = -sign
        figure.rotate_heading(2 * slant_deg * sign).add_line(
            leg_length * rng.uniform(0.85, 1.15), rng.normal(0, 6)
        )
    if has_leads:
        figure.rotate_heading(-2 * slant_deg * sign).add_line(leg_length * 0.55).rotate_heading(
            slant_deg * sign
        ).add_line(leg_length * sample_log_uniform(rng, 0.6, 3))
    return figure


def generate_circle(rng: Generator) -> TurtlePath:
    sweep_deg = rng.uniform(320, 420) if rng.random() < 0.9 else rng.uniform(420, 760)
    return (
        TurtlePath()
        .add_arc(sample_log_uniform(rng, 5, 400), sweep_deg)
        .compress_axis(1 + abs(rng.normal(0, 0.22)), rng.uniform(0, 3))
    )


def generate_arc(rng: Generator) -> TurtlePath:
    length = sample_log_uniform(rng, 40, 1200)
    sweep_deg = sample_log_uniform(rng, 45 if length > 200 else 70, 320)
    return (
        TurtlePath()
        .add_arc(length / math.radians(sweep_deg), sweep_deg)
        .compress_axis(rng.uniform(1, 1.25), rng.uniform(0, 3))
    )


def generate_tangent_joins(rng: Generator) -> TurtlePath:
    """Return tangent lines and arcs: a J, a U, an S or the outline of a link."""
    figure, radius = TurtlePath(), sample_log_uniform(rng, 14, 150)
    length, sign = radius * sample_log_uniform(rng, 2.8, 12), 1
    for kind in rng.choice(["la", "lal", "lala", "lala", "alal", "ss", "sss"]):
        if kind == "l":
            figure.add_line(length, rng.normal(0, 3))
        elif kind == "a":
            figure.add_arc(radius, rng.normal(180, 5))
        else:
            sign = -sign
            figure.add_arc(radius * rng.uniform(0.8, 1.2), sign * rng.uniform(110, 250))
    return figure


def generate_waves(rng: Generator) -> TurtlePath:
    """Return arcs of alternating curvature."""
    figure, length, sweep_deg = (
        TurtlePath(),
        sample_log_uniform(rng, 50, 500),
        sample_log_uniform(rng, 65, 170),
    )
    for k in range(rng.integers(2, 6)):
        figure.add_arc(length * rng.uniform(0.8, 1.2) / math.radians(sweep_deg), sweep_deg * (-1) ** k)
    return figure


def generate_coil(rng: Generator) -> TurtlePath:
    """Return a spring drawn as loops, each a large and a small semicircle."""
    figure, radius, radius_ratio = TurtlePath(), sample_log_uniform(rng, 15, 70), rng.uniform(0.3, 0.6)
    for _ in range(rng.integers(2, 4)):
        figure.add_arc(radius, 180).add_arc(radius * radius_ratio, 180)
    return figure.compress_axis(rng.uniform(1, 1.3), 0)


def generate_mixed_primitives(rng: Generator) -> TurtlePath:
    """Return lines and arcs that meet at corners, as in a pie slice, a D or a curved arrow."""
    figure, size = TurtlePath(), sample_log_uniform(rng, 50, 500)
    for _ in range(rng.integers(2, 5)):
        if rng.random() < 0.5:
            figure.add_line(size * sample_log_uniform(rng, 0.3, 1.2), rng.normal(0, 5))
        else:
            figure.add_arc(size * sample_log_uniform(rng, 0.4, 1), sample_signed_uniform(rng, 55, 240))
        figure.rotate_heading(sample_signed_uniform(rng, 60, 170))
    return figure


FIGURE_GENERATORS: list[Callable[[Generator], TurtlePath]] = [
    *[
        generate_line,
        generate_polyline,
        generate_box,
        generate_circle,
        generate_tangent_joins,
        generate_mixed_primitives,
    ]
    * 2,
    *[
        generate_bent_ground,
        generate_polygon,
        generate_thin_box,
        generate_rounded_box,
        generate_zigzag,
        generate_arc,
        generate_waves,
        generate_coil,
    ],
]
