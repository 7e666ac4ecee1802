"""Small reusable figures: fitted primitives, segment points, arrows and paragraphs."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from recognizer.geometry import Line, Point, Primitive
from recognizer.geometry.planar import to_point
from sketch.render.box import Box
from sketch.render.fonts import wrap_text
from sketch.render.shapes import Alignment, Circle, Path, Shape, Text

ARC_POINT_COUNT = 48
LINE_SPACING = 1.35


def to_points(xy: ArrayLike) -> tuple[Point, ...]:
    """Return the n×2 array `xy` as a hashable tuple of points."""
    return tuple(map(tuple, np.asarray(xy).tolist()))


@lru_cache(2048)
def build_primitive_path(primitive: Primitive, colour: str = "ink", width: float = 3.0) -> Path:
    """Return the path of `primitive`, a line or an arc."""
    points = (
        (primitive.start, primitive.end)
        if isinstance(primitive, Line)
        else to_points(primitive.sample_points(ARC_POINT_COUNT))
    )
    return Path(points, colour, width)


@lru_cache(2048)
def build_segment_point_marker(position: Point, colour: str = "red", radius: float = 5.0) -> Circle:
    """Return the ring that marks a segment point at `position`."""
    return Circle(position, radius, colour, 2, fill="paper")


def build_fit_shapes(primitives: Iterable[Primitive], width: float = 2.0) -> list[Shape]:
    """Return the shapes of `primitives`: blue lines and green arcs, with a ring at each segment point."""
    primitives = list(primitives)
    paths = [
        build_primitive_path(primitive, "fit_line" if isinstance(primitive, Line) else "fit_arc", width)
        for primitive in primitives
    ]
    endpoints = [primitive.start for primitive in primitives[:1]] + [
        primitive.end for primitive in primitives
    ]
    return [*paths, *map(build_segment_point_marker, endpoints)]


def build_arrow(tail: Point, tip: Point, colour: str = "ink", width: float = 4.0) -> list[Shape]:
    """Return the shapes of an arrow from `tail` to `tip`, or none if it is shorter than `width`."""
    start, end = complex(*tail), complex(*tip)
    length = abs(end - start)
    if length < width:
        return []
    head = (end - start) / length * min(4.5 * width, 0.7 * length)
    corners = (tip, to_point(end - head * (1 + 0.4j)), to_point(end - head * (1 - 0.4j)))
    return [
        Path((tail, to_point(end - 0.9 * head)), colour, width),
        Path(corners, None, fill=colour, closed=True),
    ]


def build_paragraph(
    text: str, box: Box, size: float = 24, colour: str = "ink", align: Alignment = "left"
) -> list[Text]:
    """Return `text` wrapped from the top of `box`, ending in an ellipsis if it overflows."""
    lines, line_height = wrap_text(text, size, box.width), LINE_SPACING * size
    max_line_count = max(1, int(box.height / line_height + 0.01))
    if len(lines) > max_line_count:
        lines = [*lines[: max_line_count - 1], lines[max_line_count - 1][:-2] + "…"]
    x = {"left": box.left, "centre": box.centre[0], "right": box.right}[align]
    return [
        Text(line, (x, box.top + (k + 0.5) * line_height), size, colour, align)
        for k, line in enumerate(lines)
    ]
