"""The lines and areas that text must not cover, with exact overlap tests."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from recognizer.geometry import Floats, Point
from sketch.render.box import Box
from sketch.render.shapes import Circle, Path, Shape

LEADER_WIDTH, LEADER_GAP = 1.5, 4.0
_CIRCLE_ANGLES_RAD = np.linspace(0, 2 * np.pi, 25)
_UNIT_CIRCLE = np.column_stack([np.cos(_CIRCLE_ANGLES_RAD), np.sin(_CIRCLE_ANGLES_RAD)])


def collect_segments(shapes: Iterable[Shape]) -> Floats:
    """Return the outlines of the paths and circles in `shapes`, as rows (x0, y0, x1, y1)."""
    rows: list[Sequence[float]] = []
    for shape in shapes:
        if isinstance(shape, Circle):
            points = (shape.centre + shape.radius * _UNIT_CIRCLE).tolist()
        elif isinstance(shape, Path) and (shape.colour or "/" not in (shape.fill or "")):
            points = [*shape.points, *shape.points[: shape.closed]]
        else:
            continue
        rows += ((*start, *end) for start, end in pairwise(points))
    return np.array(rows, dtype=float).reshape(-1, 4)


def collect_body_boxes(shapes: Iterable[Shape]) -> list[Box]:
    """Return a box at the middle of each filled body in `shapes`, so that text avoids its interior."""
    return [
        shape.bounds.with_inset(shape.bounds.width / 4, shape.bounds.height / 4)
        for shape in shapes
        if isinstance(shape, Path | Circle) and shape.fill == "body"
    ]


def count_crossings(boxes: Sequence[Box], segments: Floats, clearance: float = 0.0) -> Floats:
    """Return, for each of `boxes` expanded by `clearance`, the number of `segments` that intersect it."""
    array = np.array(boxes, dtype=float).reshape(-1, 4)
    centres, half_sizes = array[:, :2] + array[:, 2:] / 2, array[:, 2:] / 2 + clearance
    midpoints, halves = (segments[:, :2] + segments[:, 2:]) / 2, (segments[:, 2:] - segments[:, :2]) / 2
    is_near = (
        (midpoints + abs(halves) > (centres - half_sizes).min(0, initial=np.inf))
        & (midpoints - abs(halves) < (centres + half_sizes).max(0, initial=-np.inf))
    ).all(1)
    (x, y), (dx, dy) = midpoints[is_near].T, halves[is_near].T
    x, y, width, height = x - centres[:, :1], y - centres[:, 1:], half_sizes[:, :1], half_sizes[:, 1:]
    # The separating axes are the two of the box and the normal of the segment.
    intersects = (
        (abs(x) < width + abs(dx))
        & (abs(y) < height + abs(dy))
        & (abs(x * dy - y * dx) <= width * abs(dy) + height * abs(dx))
    )
    return np.asarray(intersects.sum(1), dtype=float)


def count_overlaps(boxes: Sequence[Box], other_boxes: Sequence[Box], clearance: float = 0.0) -> Floats:
    """Return, for each of `boxes` expanded by `clearance`, the number of `other_boxes` that overlap it."""
    first = np.array(boxes, dtype=float).reshape(-1, 1, 4)
    second = np.array(other_boxes, dtype=float).reshape(1, -1, 4)
    overlaps = (first[..., :2] - clearance < second[..., :2] + second[..., 2:]) & (
        second[..., :2] < first[..., :2] + first[..., 2:] + clearance
    )
    return np.asarray(overlaps.all(2).sum(1), dtype=float)


def compute_leader_end(anchor: Point, box: Box) -> Point:
    """Return the point just outside `box` that is nearest to `anchor`."""
    return Box(*anchor, 0, 0).clamp_to_box(box.with_inset(-LEADER_GAP))[:2]


def build_leader(anchor: Point, box: Box, colour: str) -> Path:
    """Return a thin line from `anchor` to the text in `box`."""
    return Path((anchor, compute_leader_end(anchor, box)), colour, LEADER_WIDTH)
