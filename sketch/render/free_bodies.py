"""A free-body diagram as a picture: the isolated body, its axes, and named arrows that do not overlap.

Every picture has the same arrow length and font size, whatever the size of its body on the page.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from recognizer.geometry import Point
from recognizer.geometry.planar import to_complex, to_point
from sketch.explanation.steps import FreeBodyDiagram
from sketch.lesson.page import Page
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_kind, get_shape
from sketch.mechanism.parts import Mechanism
from sketch.render.arrow_layout import (
    CLEARANCE,
    COMPACT_BODY_SIZE,
    FORCE_COLOUR,
    MOTION_KINDS,
    ArrowLayout,
    build_label,
    get_arrow_colour,
)
from sketch.render.box import Box, ViewTransform
from sketch.render.markers import build_arrow
from sketch.render.page import PageRenderer
from sketch.render.schematic import build_part_shapes, sort_by_z_order
from sketch.render.shapes import Circle, Formula, Path, Shape, Text, compute_shape_bounds

SINGLE_BODY_BOX, SHARED_BODY_BOX = Box(0, 0, 560, 210), Box(0, 0, 300, 190)  # of a body that is not compact
AXIS_LENGTH, AXIS_LABEL_SIZE = 50.0, 28
FIGURE_LABEL_SIZE = 48  # page units
AXES_OVERHANGS = (0.0, 0.5, 1.15)  # beyond the rest of the picture, as a fraction of the axes' size
FREE_HEIGHT = 350.0


@dataclass(frozen=True, eq=False)
class Picture:
    """A titled drawing. `arrow_shapes` lists those of `shapes` that belong to each arrow id."""

    title: str
    shapes: tuple[Shape, ...]
    bounds: Box
    arrow_shapes: Mapping[str, Sequence[Shape]]
    part_ids: tuple[int, ...]


def draw_free_body(diagram: FreeBodyDiagram, mechanism: Mechanism, title: str, is_single: bool) -> Picture:
    """Return the picture of `diagram`, whose parts are in `mechanism`. A bar is longer if it `is_single`."""
    body_shapes, view = _build_body_shapes(
        diagram, mechanism, SINGLE_BODY_BOX if is_single else SHARED_BODY_BOX
    )
    layout = ArrowLayout(body_shapes)
    # One force at most is resolved, as more components are illegible. They share its tail, so go first.
    components = [arrow for arrow in diagram.arrows if arrow.kind == "component"]
    components.sort(key=lambda arrow: math.dist(arrow.position, diagram.position))  # the weight first
    resolved_id = components[0].id if components else None
    arrows = sorted(
        (arrow for arrow in diagram.arrows if arrow.kind != "component" or arrow.id == resolved_id),
        key=lambda arrow: (arrow.kind in MOTION_KINDS, arrow.id != resolved_id, arrow.is_pushing),
    )
    placements = [layout.place_arrow(arrow, to_complex(view.map_point(arrow.position))) for arrow in arrows]
    shapes, arrow_shapes = list(body_shapes), dict[str, list[Shape]]()
    for arrow, (lines, anchor, direction) in zip(arrows, placements, strict=True):
        label = layout.place_label(arrow.latex, anchor, direction, get_arrow_colour(arrow))
        shapes += [*lines, label]
        arrow_shapes.setdefault(arrow.id, []).extend([*lines, label])
    for name, position in diagram.points:
        point = view.map_point(position)
        shapes += [
            Circle(point, 5.5, None, fill="ink"),
            layout.place_label(name, to_complex(point), -1j, "ink"),
        ]
    shapes += _build_axes(diagram.axes, compute_shape_bounds(shapes), layout) if diagram.axes else []
    return Picture(title, tuple(shapes), compute_shape_bounds(shapes), arrow_shapes, diagram.part_ids)


def draw_point_labels(named_points: Mapping[str, Point], mechanism: Mechanism) -> list[Shape]:
    """Return the names of `named_points` on the figure, unless `mechanism` already shows them."""
    written_names = {label.text for label in mechanism.labels}
    points = {name: point for name, point in named_points.items() if name not in written_names}
    if not points:
        return []
    shapes = PageRenderer(Page(mechanism)).build_shapes()
    layout = ArrowLayout(
        [shape for shape in shapes if isinstance(shape, Path | Circle)],
        [shape.box for shape in shapes if isinstance(shape, Text)],
    )
    return [
        layout.place_label(name, to_complex(point), -1j, FORCE_COLOUR, FIGURE_LABEL_SIZE)
        for name, point in points.items()
    ]


def build_arrow_highlight(picture: Picture, arrow_id: str) -> list[Shape]:
    """Return the arrow `arrow_id` of `picture` in the accent colour, with a halo, to draw over it."""
    shapes: list[Shape] = []
    for shape in picture.arrow_shapes.get(arrow_id, ()):
        if isinstance(shape, Path):
            shapes.insert(0, Path(shape.points, "accent/25", 20, closed=shape.closed))
            shapes.append(replace(shape, colour=shape.colour and "accent", fill=shape.fill and "accent"))
        elif isinstance(shape, Formula):
            shapes.append(replace(shape, colour="accent"))
    return shapes


def _build_body_shapes(
    diagram: FreeBodyDiagram, mechanism: Mechanism, max_box: Box
) -> tuple[list[Shape], ViewTransform]:
    """Return the body of `diagram` in picture units, and the transform from page units to those."""
    parts = sort_by_z_order(mechanism.parts_by_id[part_id] for part_id in diagram.part_ids)
    shapes = [
        shape
        for part in parts
        for shape in build_part_shapes(part, mechanism)
        if not (
            get_shape(part) is PartShape.DISC and isinstance(shape, Path) and len(shape.points) == 2
        )  # a spoke
    ]
    if not shapes:
        return [Circle((0, 0), 8, None, fill="ink")], ViewTransform().with_anchor(diagram.position, (0, 0))
    bounds = compute_shape_bounds(shapes)
    is_compact = all(get_kind(part).is_compact_body or get_shape(part) is PartShape.DISC for part in parts)
    target_box = Box(0, 0, COMPACT_BODY_SIZE, COMPACT_BODY_SIZE) if is_compact else max_box
    view = ViewTransform.from_fit(bounds, target_box, 1.3 if is_compact else 1.0)
    return [_transform_shape(shape, view) for shape in shapes], view


def _transform_shape(shape: Shape, view: ViewTransform) -> Shape:
    """Return `shape` mapped by `view`, with its line width unchanged."""
    if isinstance(shape, Circle):
        return replace(shape, centre=view.map_point(shape.centre), radius=shape.radius * view.scale)
    assert isinstance(shape, Path)
    return replace(shape, points=tuple(map(view.map_point, shape.points)))


def _build_axes(axes: Sequence[Point], bounds: Box, layout: ArrowLayout) -> list[Shape]:
    """Return the x and y `axes`, in a free corner of `bounds` or else beside it."""
    directions = [to_complex(axis) for axis in axes]

    def build_shapes(origin: complex) -> list[Shape]:
        shapes: list[Shape] = []
        for name, direction in zip("xy", directions, strict=True):
            tip = origin + AXIS_LENGTH * direction
            shapes += build_arrow(to_point(origin), to_point(tip), "muted", 2.5)
            shapes.append(build_label(name, tip, direction, AXIS_LABEL_SIZE, "muted"))
        return shapes

    axes_box = compute_shape_bounds(build_shapes(0j))
    candidate_boxes = [
        Box(left, top, axes_box.width, axes_box.height)
        for x_overhang, y_overhang in product(AXES_OVERHANGS, repeat=2)
        for left in (
            bounds.left - x_overhang * axes_box.width,
            bounds.right - (1 - x_overhang) * axes_box.width,
        )
        for top in (
            bounds.bottom - (1 - y_overhang) * axes_box.height,
            bounds.top - y_overhang * axes_box.height,
        )
    ]

    def compute_cost(box: Box) -> tuple[int, float, float, float]:
        # Pictures stand side by side, so width costs more than height, up to `FREE_HEIGHT`.
        _, _, width, height = Box.from_boxes((bounds, box))
        return layout.count_box_overlaps(box.with_inset(-CLEARANCE)), max(height, FREE_HEIGHT), width, height

    box = min(candidate_boxes, key=compute_cost)
    return build_shapes(complex(box.left - axes_box.left, box.top - axes_box.top))
