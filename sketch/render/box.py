"""Axis-aligned rectangles for layout, and the pan-and-zoom transform between coordinate systems."""

from collections.abc import Iterable
from typing import NamedTuple

from recognizer.geometry import Point, Stroke
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.parts import PAGE_SIZE


class Box(NamedTuple):
    """An axis-aligned rectangle. The y axis points down."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def from_points(cls, points: Iterable[Point]) -> Box:
        """Return the bounding box of `points`, which must not be empty."""
        xs, ys = zip(*points, strict=True)
        left, top = min(xs), min(ys)
        return cls(left, top, max(xs) - left, max(ys) - top)

    @classmethod
    def from_strokes(cls, strokes: Iterable[Stroke]) -> Box:
        """Return the bounding box of `strokes`, which must not be empty."""
        return cls.from_boxes(map(get_stroke_bounds, iterate_cooperatively(strokes)))

    @classmethod
    def from_boxes(cls, boxes: Iterable[Box]) -> Box:
        """Return the bounding box of `boxes`, which must not be empty."""
        return cls.from_points(corner for box in boxes for corner in (box[:2], (box.right, box.bottom)))

    @classmethod
    def from_centre(cls, centre: Point, width: float, height: float) -> Box:
        """Return the box of size `width` by `height` that is centred on `centre`."""
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        """The x coordinate of the right edge."""
        return self.left + self.width

    @property
    def bottom(self) -> float:
        """The y coordinate of the bottom edge."""
        return self.top + self.height

    @property
    def centre(self) -> Point:
        """The centre point."""
        return self.left + self.width / 2, self.top + self.height / 2

    def contains_point(self, point: Point) -> bool:
        """Return whether `point` is inside this box or on its boundary."""
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def contains_box(self, other: Box) -> bool:
        """Return whether `other` lies entirely within this box, boundary included."""
        return self.contains_point(other[:2]) and self.contains_point((other.right, other.bottom))

    def intersects_box(self, other: Box) -> bool:
        """Return whether `other` overlaps this box. A shared edge does not count."""
        overlaps_horizontally = self.left < other.right and other.left < self.right
        return overlaps_horizontally and self.top < other.bottom and other.top < self.bottom

    def compute_distance(self, point: Point) -> float:
        """Return the distance from `point` to this box, or 0 if it is inside."""
        x, y = point
        return abs(complex(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom)))

    def with_inset(self, x: float, y: float | None = None) -> Box:
        """Return this box shrunk by the margins `x` and `y` (default: `x`). Negative margins expand it."""
        y = x if y is None else y
        return Box(self.left + x, self.top + y, self.width - 2 * x, self.height - 2 * y)

    def clamp_to_box(self, outer: Box) -> Box:
        """Return this box translated by the minimum offset that puts it inside `outer`."""
        left = max(outer.left, min(self.left, outer.right - self.width))
        return self._replace(left=left, top=max(outer.top, min(self.top, outer.bottom - self.height)))

    def map_between(self, source: Box, target: Box) -> Box:
        """Return this box under the transform that stretches `source` onto `target`."""
        x_scale, y_scale = target.width / source.width, target.height / source.height
        return Box(
            target.left + (self.left - source.left) * x_scale,
            target.top + (self.top - source.top) * y_scale,
            self.width * x_scale,
            self.height * y_scale,
        )

    def split_columns(self, *weights: float, gap: float = 8) -> list[Box]:
        """Return columns whose widths are proportional to `weights`, separated by `gap`.

        >>> [box.width for box in Box(0, 0, 100, 10).split_columns(1, 2, gap=10)]
        [30.0, 60.0]
        """
        spans = _compute_spans(self.left, self.width, weights, gap)
        return [Box(left, self.top, width, self.height) for left, width in spans]

    def split_rows(self, *weights: float, gap: float = 8) -> list[Box]:
        """Return rows whose heights are proportional to `weights`, separated by `gap`."""
        spans = _compute_spans(self.top, self.height, weights, gap)
        return [Box(self.left, top, self.width, height) for top, height in spans]

    def split_grid(self, column_count: int, row_count: int, gap: float = 8) -> list[Box]:
        """Return `column_count` by `row_count` equal cells in row-major order, separated by `gap`."""
        row_boxes = self.split_rows(*[1] * row_count, gap=gap)
        return [cell for row_box in row_boxes for cell in row_box.split_columns(*[1] * column_count, gap=gap)]


PAGE_BOX = Box(0, 0, *PAGE_SIZE)


def get_stroke_bounds(stroke: Stroke) -> Box:
    """Return the bounding box of `stroke`."""
    min_corner, max_corner = stroke.bounding_box
    return Box(
        min_corner.real, min_corner.imag, max_corner.real - min_corner.real, max_corner.imag - min_corner.imag
    )


def _compute_spans(
    start: float, length: float, weights: tuple[float, ...], gap: float
) -> list[tuple[float, float]]:
    length_per_weight = (length - gap * (len(weights) - 1)) / (sum(weights) or 1)
    return [
        (start + length_per_weight * sum(weights[:k]) + gap * k, length_per_weight * weight)
        for k, weight in enumerate(weights)
    ]


class ViewTransform(NamedTuple):
    """A uniform scale and a translation: outer = inner × scale + (x, y)."""

    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0

    @classmethod
    def from_fit(cls, inner: Box, outer: Box, max_scale: float = 1e6) -> ViewTransform:
        """Return the transform that centres `inner` in `outer`, scaled to fit but at most by `max_scale`.

        A width or height of zero in `inner` counts as one unit.
        """
        scale = min(outer.width / (inner.width or 1), outer.height / (inner.height or 1), max_scale)
        return cls(scale).with_anchor(inner.centre, outer.centre)

    def with_anchor(self, inner: Point, outer: Point) -> ViewTransform:
        """Return the transform with the same scale that maps the point `inner` to the point `outer`."""
        return ViewTransform(self.scale, outer[0] - inner[0] * self.scale, outer[1] - inner[1] * self.scale)

    def compose_transform(self, outer: ViewTransform) -> ViewTransform:
        """Return the transform that applies this one and then `outer`."""
        return ViewTransform(self.scale * outer.scale, *outer.map_point((self.x, self.y)))

    def map_point(self, point: Point) -> Point:
        """Return `point` mapped from inner to outer coordinates."""
        return point[0] * self.scale + self.x, point[1] * self.scale + self.y

    def unmap_point(self, point: Point) -> Point:
        """Return `point` mapped from outer to inner coordinates."""
        return (point[0] - self.x) / self.scale, (point[1] - self.y) / self.scale

    def map_box(self, box: Box) -> Box:
        """Return `box` mapped from inner to outer coordinates."""
        return Box(*self.map_point(box[:2]), box.width * self.scale, box.height * self.scale)

    def unmap_box(self, box: Box) -> Box:
        """Return `box` mapped from outer to inner coordinates."""
        return Box(*self.unmap_point(box[:2]), box.width / self.scale, box.height / self.scale)

    def unmap_stroke(self, stroke: Stroke) -> Stroke:
        """Return `stroke` mapped from outer to inner coordinates, with the same timestamps."""
        return Stroke((stroke.xy - (self.x, self.y)) / self.scale, stroke.t_ms)
