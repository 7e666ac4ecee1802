"""Drawing primitives.

Shapes are immutable values, and equal shapes render identically, so a display repaints only where its shapes
differ. Colours are theme roles.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import msgspec

from recognizer.geometry import Point, Stroke
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.backgrounds import Background
from sketch.render.box import Box, ViewTransform, get_stroke_bounds
from sketch.render.fonts import measure_text_width
from sketch.render.spatial_index import BoxIndex

Alignment = Literal["left", "centre", "right"]
INK_WIDTH = 4.5
FORMULA_EM = 100.0  # the font size at which a `MathOutline` is stored
COVER_BOX_SIZE, MAX_COVER_BOX_COUNT = 40.0, 30
MAX_DIFFERENCE_BOX_COUNT = 180  # more changed shapes share one box; the controls have fewer


class _ShapeStruct(msgspec.Struct, frozen=True, cache_hash=True, dict=True):
    """The base of shapes.

    Structs are created, hashed and compared in C, as pages with thousands of shapes require.
    """


class Path(_ShapeStruct, frozen=True):
    """A polyline, or a polygon if `closed`."""

    points: tuple[Point, ...]
    colour: str | None = "ink"
    width: float = 3.0
    fill: str | None = None
    closed: bool = False
    dashed: bool = False

    @cached_property
    def bounds(self) -> Box:
        """The bounding box, including the line width."""
        return Box.from_points(self.points).with_inset(-self.width)


class Circle(_ShapeStruct, frozen=True):
    """A circle with an optional outline and fill."""

    centre: Point
    radius: float
    colour: str | None = "ink"
    width: float = 3.0
    fill: str | None = None

    @cached_property
    def bounds(self) -> Box:
        """The bounding box, including the line width."""
        return Box.from_centre(self.centre, 0, 0).with_inset(-self.radius - self.width)


class Rect(_ShapeStruct, frozen=True):
    """A rectangle with an optional outline, fill and rounded corners."""

    box: Box
    colour: str | None = None
    width: float = 1.5
    fill: str | None = None
    corner_radius: float = 0.0

    @cached_property
    def bounds(self) -> Box:
        """The bounding box, including the line width."""
        return self.box.with_inset(-self.width)


class Text(_ShapeStruct, frozen=True):
    """One line of text, whose capital letters are centred vertically on `position`."""

    text: str
    position: Point
    size: float = 26
    colour: str = "ink"
    align: Alignment = "centre"
    bold: bool = False
    background: str | None = None  # a colour behind the text, for legibility over lines

    @cached_property
    def box(self) -> Box:
        """The layout box: the text's width by one line height."""
        width = measure_text_width(self.text, self.size, self.bold)
        left = self.position[0] - width * {"left": 0, "centre": 0.5, "right": 1}[self.align]
        return Box(left, self.position[1] - 0.6 * self.size, width, 1.2 * self.size)

    @cached_property
    def bounds(self) -> Box:
        """The layout box, with a margin for glyph overhang and the background."""
        return self.box.with_inset(-0.25 * self.size)


class MathOutline(NamedTuple):
    """Typeset math. Lengths are in ems, from the left end of its baseline."""

    path_data: bytes  # a serialized skia path
    width: float
    ascent: float
    descent: float
    latex: str


class Formula(_ShapeStruct, frozen=True):
    """Typeset math, whose baseline starts at `position`."""

    outline: MathOutline
    position: Point
    size: float = 36
    colour: str = "ink"

    @cached_property
    def box(self) -> Box:
        """The layout box: the advance width by the height of the glyphs."""
        outline, size, (x, y) = self.outline, self.size, self.position
        return Box(
            x, y - size * outline.ascent, size * outline.width, size * (outline.ascent + outline.descent)
        )

    @cached_property
    def bounds(self) -> Box:
        """The layout box, with a margin for glyph overhang."""
        return self.box.with_inset(-0.15 * self.size)


class Icon(_ShapeStruct, frozen=True):
    """An icon glyph centred on `position`."""

    name: str  # of an icon in the Lucide set
    position: Point
    size: float = 32
    colour: str = "ink"

    @cached_property
    def bounds(self) -> Box:
        """The bounding box."""
        return Box.from_centre(self.position, 1.1 * self.size, 1.1 * self.size)


class Ink(_ShapeStruct, frozen=True):
    """A stroke, drawn with smoothing."""

    stroke: Stroke
    colour: str = "ink"
    width: float = INK_WIDTH

    @cached_property
    def bounds(self) -> Box:
        """The bounding box, including the line width."""
        return get_stroke_bounds(self.stroke).with_inset(-self.width)


class Picture(_ShapeStruct, frozen=True):
    """A picture or PDF page."""

    background: Background

    @cached_property
    def bounds(self) -> Box:
        """The box that the background fills."""
        return Box(*self.background.box)


@dataclass(frozen=True, eq=False)
class Layer:
    """Shapes with a view transform.

    Layers compare by identity, so reuse the object while its content is unchanged.
    """

    shapes: tuple[Shape, ...] = ()
    view: ViewTransform = field(default_factory=ViewTransform)
    cache_key: Hashable = None  # for a layer that rarely changes: a display caches its pixels under this key
    is_moving: bool = False  # it is being panned or zoomed, so a display may move or stretch its pixels

    @classmethod
    def from_fit(cls, shapes: Sequence[Shape], box: Box, max_scale: float = 1.0) -> Layer:
        """Return a layer that centres `shapes` in `box`, scaled to fit but at most by `max_scale`."""
        return cls(tuple(shapes), ViewTransform.from_fit(compute_shape_bounds(shapes), box, max_scale))

    @cached_property
    def bounds(self) -> Box:
        """The bounding box of the shapes after the view transform."""
        return self.view.map_box(self.spatial_index.extent).with_inset(-2)

    @cached_property
    def spatial_index(self) -> BoxIndex[Shape]:
        """The spatial index of the shapes, in layer coordinates."""
        return BoxIndex(self.shapes, _get_bounds)

    @cached_property
    def shape_set(self) -> frozenset[Shape]:
        """The shapes as a set."""
        return frozenset(self.shapes)

    def with_shapes(self, shapes: Sequence[Shape]) -> Layer:
        """Return this layer with `shapes` instead.

        Equal shapes are reused, to keep their cached properties.
        """
        existing_shapes = dict(zip(self.shapes, self.shapes, strict=True))
        new_shapes = tuple(map(existing_shapes.get, shapes, shapes, strict=True))
        return self if new_shapes == self.shapes else replace(self, shapes=new_shapes)

    def with_options(self, **changes: Any) -> Layer:
        """Return this layer with `changes` to any fields but its shapes, whose indices are shared."""
        layer = replace(self, **changes)
        vars(layer).update(spatial_index=self.spatial_index, shape_set=self.shape_set)
        return layer

    def compute_difference_boxes(self, others: Iterable[Layer]) -> list[Box]:
        """Return boxes, in layer coordinates, that cover this layer's shapes that are not in `others`."""
        other_sets = [other.shape_set for other in others]
        if any(shape_set is self.shape_set for shape_set in other_sets):
            return []
        unique_shapes = self.shape_set.difference(*other_sets)
        if len(unique_shapes) > MAX_DIFFERENCE_BOX_COUNT:
            is_whole = len(unique_shapes) == len(self.shape_set)
            return [self.spatial_index.extent if is_whole else compute_shape_bounds(list(unique_shapes))]
        boxes: list[Box] = []
        for shape in iterate_cooperatively(filter(unique_shapes.__contains__, self.shapes)):
            if not (boxes and boxes[-1].contains_box(shape.bounds)):  # as a panel contains its buttons
                boxes += _compute_cover_boxes(shape)
        return boxes


Shape = Path | Circle | Rect | Text | Formula | Icon | Ink | Picture | Layer
_get_bounds = attrgetter("bounds")


def _compute_cover_boxes(shape: Shape) -> list[Box]:
    """Return boxes that cover `shape`.

    A long diagonal path gets several, because its bounding box is mostly empty.
    """
    box_count = min(MAX_COVER_BOX_COUNT, 1 + int(min(shape.bounds[2:]) / COVER_BOX_SIZE))
    if box_count < 3 or not isinstance(shape, Path) or shape.fill or shape.closed:
        return [shape.bounds]
    points = shape.points
    if len(points) == 2:
        (x, y), (x_end, y_end) = points
        points = tuple(
            (x + (x_end - x) * k / box_count, y + (y_end - y) * k / box_count) for k in range(box_count + 1)
        )
    stride = max(1, len(points) // box_count)
    return [
        Box.from_points(points[k : k + stride + 1]).with_inset(-shape.width)
        for k in range(0, len(points) - 1, stride)
    ]


def compute_shape_bounds(shapes: Sequence[Shape]) -> Box:
    """Return the bounding box of `shapes`, or an empty box at the origin if there are none."""
    return BoxIndex(shapes, _get_bounds).extent
