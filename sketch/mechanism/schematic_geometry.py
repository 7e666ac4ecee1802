"""The geometric primitives of schematic figures, in page units.

A shape's role selects its style:

    outline   a line of normal width             body    filled with the body colour, and outlined
    bar       the thick line of a rod            paper   filled with the page colour, and outlined
    rope      a rope or string                   solid   filled with the outline colour
    thin      a thin line                        earth   a faint fill with no outline
    hatching  a thin line on fixed ground
    arrow     an applied load: a line, or a filled head
    label     an arrow that applies no load: a line, or a filled head
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from recognizer.geometry import Point
from recognizer.geometry.planar import (
    compute_polyline_distance,
    is_inside_polygon,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_points,
)

Role = Literal[
    "outline", "bar", "rope", "thin", "hatching", "arrow", "label", "body", "paper", "solid", "earth"
]

PIN_RADIUS = 7.0
HATCH_SPACING = 16.0
MAX_HATCH_COUNT = 2000  # per surface; a longer one has wider spacing
HATCH_DEPTH = 15.0
ARROWHEAD_LENGTH = 26.0
ARC_STEP_RAD = 0.09


@dataclass(frozen=True, slots=True)
class Polyline:
    """An open sequence of line segments."""

    points: tuple[Point, ...]
    role: Role


@dataclass(frozen=True, slots=True)
class Polygon:
    """A closed, filled shape."""

    points: tuple[Point, ...]
    role: Role


@dataclass(frozen=True, slots=True)
class Circle:
    """A circle, filled or not according to its role."""

    centre: Point
    radius: float
    role: Role


Shape = Polyline | Polygon | Circle


def create_polyline(positions: Iterable[complex], role: Role = "outline") -> Polyline:
    """Return a polyline through `positions`, styled as `role`."""
    return Polyline(to_points(positions), role)


def create_polygon(positions: Iterable[complex], role: Role = "body") -> Polygon:
    """Return a polygon with the vertices `positions`, styled as `role`."""
    return Polygon(to_points(positions), role)


def create_circle(centre: complex, radius: float, role: Role = "body") -> Circle:
    """Return a circle of `radius` about `centre`, styled as `role`."""
    return Circle(to_point(centre), radius, role)


def sample_arc(centre: complex, radius: float, start_rad: float, sweep_rad: float) -> list[complex]:
    """Return points on the arc of `radius` about `centre` that sweeps `sweep_rad` from `start_rad`."""
    step_count = max(1, math.ceil(abs(sweep_rad) / ARC_STEP_RAD))
    return [
        centre + cmath.rect(radius, start_rad + sweep_rad * k / step_count) for k in range(step_count + 1)
    ]


def create_hatched_surface(polyline: Sequence[complex]) -> list[Polyline]:
    """Return the ground line `polyline`, preceded by evenly spaced hatch marks on its right-hand side."""
    shapes = []
    next_mark_distance = HATCH_DEPTH
    spacing = max(HATCH_SPACING, sum(abs(b - a) for a, b in pairwise(polyline)) / MAX_HATCH_COUNT)
    for start, end in pairwise(polyline):
        length, direction = abs(end - start), normalize_vector(end - start)
        while next_mark_distance <= length:
            mark_start = start + next_mark_distance * direction
            shapes.append(
                create_polyline([mark_start, mark_start + direction * HATCH_DEPTH * (-1 + 1j)], "hatching")
            )
            next_mark_distance += spacing
        next_mark_distance -= length
    return [*shapes, create_polyline(polyline)]


def create_ground_patch(centre: complex, inward_direction: complex, half_width: float) -> list[Polyline]:
    """Return a short hatched surface at `centre` whose solid side is in `inward_direction`."""
    half_span = -1j * normalize_vector(inward_direction) * half_width
    return create_hatched_surface([centre - half_span, centre + half_span])


def create_arrow(
    polyline: Sequence[complex], role: Role = "arrow", head_length: float = ARROWHEAD_LENGTH
) -> list[Shape]:
    """Return a shaft along `polyline` and a filled head. The shaft ends in the head, for a sharp tip."""
    tip = polyline[-1]
    head_length = min(head_length, 0.6 * sum(abs(b - a) for a, b in pairwise(polyline)))
    shaft = list(polyline[:-1])
    while len(shaft) > 1 and abs(shaft[-1] - tip) < head_length:
        shaft.pop()
    tip_to_base = normalize_vector(shaft[-1] - tip) * head_length
    return [
        create_polyline([*shaft, tip + 0.8 * tip_to_base], role),
        create_polygon([tip, tip + tip_to_base * (1 + 0.34j), tip + tip_to_base * (1 - 0.34j)], role),
    ]


def sample_sagging_span(start: complex, end: complex, slack: float) -> list[complex]:
    """Return a hanging parabola from `start` to `end` that is longer than its chord by about `slack`."""
    chord = end - start
    if slack < 0.02:
        return [start, end]
    # A shallow parabola of depth d is 8d²/3L longer than its chord; a deep one's depth is half its length.
    depth = math.sqrt(3 * abs(chord) * slack / 8 + slack**2 / 4)
    normal = 1j * normalize_vector(chord) * (1 if chord.real >= 0 else -1)
    sag_direction = normalize_vector(1j * slack / (abs(chord) + slack) + normal * 0.5)
    return [start + chord * k / 24 + sag_direction * depth * k * (24 - k) / 144 for k in range(25)]


def compute_figure_distance(shapes: Iterable[Shape], point: Point) -> float:
    """Return the distance from `point` to the nearest of `shapes`, or 0 inside a filled shape."""
    return min((_compute_shape_distance(shape, to_complex(point)) for shape in shapes), default=math.inf)


def _compute_shape_distance(shape: Shape, position: complex) -> float:
    if isinstance(shape, Circle):
        return max(0.0, abs(position - to_complex(shape.centre)) - shape.radius)
    polyline = to_complex_list(shape.points)
    if isinstance(shape, Polyline):
        return compute_polyline_distance(position, polyline)
    return (
        0.0
        if is_inside_polygon(position, polyline)
        else compute_polyline_distance(position, [*polyline, polyline[0]])
    )
