"""The two primitives that strokes are segmented into: lines and arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.geometry.stroke import Floats, Point, create_linspace


@dataclass(frozen=True)
class Line:
    """A directed line segment."""

    start: Point
    end: Point

    @property
    def length(self) -> float:
        """The distance from `start` to `end`."""
        return math.dist(self.start, self.end)

    @property
    def angle_rad(self) -> float:
        """The direction from `start` to `end`; 0 for a zero-length line."""
        return math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])

    def interpolate_point(self, fraction: float) -> Point:
        """Return the point at `fraction` of the length: 0 is `start` and 1 is `end`."""
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0)

    def sample_points(self, point_count: int) -> Floats:
        """Return `point_count` uniformly spaced points from `start` to `end`."""
        return self.start + create_linspace(0, 1, point_count)[:, None] * np.subtract(self.end, self.start)


@dataclass(frozen=True)
class Arc:
    """A circular arc. A full circle sweeps about ±2π.

    Angles increase from +x towards +y, which is clockwise on a screen.
    """

    centre: Point
    radius: float
    start_rad: float
    sweep_rad: float

    @property
    def start(self) -> Point:
        """The point at `start_rad`."""
        return self.interpolate_point(0)

    @property
    def end(self) -> Point:
        """The point at `start_rad + sweep_rad`."""
        return self.interpolate_point(1)

    @property
    def length(self) -> float:
        """The arc length."""
        return self.radius * abs(self.sweep_rad)

    def interpolate_point(self, fraction: float) -> Point:
        """Return the point at `fraction` of the sweep: 0 is `start` and 1 is `end`."""
        angle = self.start_rad + fraction * self.sweep_rad
        return self.centre[0] + self.radius * math.cos(angle), self.centre[1] + self.radius * math.sin(angle)

    def sample_points(self, point_count: int) -> Floats:
        """Return `point_count` uniformly spaced points from `start` to `end`."""
        angles = self.start_rad + create_linspace(0, self.sweep_rad, point_count)
        return np.add(self.centre, self.radius * np.column_stack([np.cos(angles), np.sin(angles)]))


type Primitive = Line | Arc
type PrimitiveCounts = tuple[int, int]  # lines, arcs


def count_primitives(primitives: Sequence[Primitive]) -> PrimitiveCounts:
    """Return the number of lines and the number of arcs in `primitives`."""
    arc_count = sum(isinstance(primitive, Arc) for primitive in primitives)
    return len(primitives) - arc_count, arc_count


def format_primitive_counts(primitives: Sequence[Primitive]) -> str:
    """Return the counts of `primitives` as text, such as "2 lines and 1 arc"."""
    counts = zip(count_primitives(primitives), ("line", "arc"), strict=True)
    return (
        " and ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count) or "no pieces"
    )
