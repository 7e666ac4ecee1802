"""The perceptual primitives: lines, arcs and ovals. Points are complex numbers, x + iy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from recognizer.geometry import Arc, Line, Primitive, Stroke
from recognizer.geometry.planar import (
    ComplexPoints,
    compute_line_angle_deg,
    compute_polyline_length,
    compute_principal_axis,
    to_complex_points,
)
from recognizer.segmentation import segment_drawing
from recognizer.symbols import Example

OUTLINE_POINT_COUNT = 13
MIN_ARC_SWEEP_RAD = math.radians(45)  # a flatter arc is classified as a line
MIN_OVAL_SWEEP_RAD = math.radians(290)
MAX_OVAL_PRIMITIVE_COUNT = 6
MAX_OVAL_OPENING_RATIO = 0.15  # distance between its endpoints, as a fraction of its length
MIN_OVAL_ARC_FRACTION = 0.25  # of its length; a loop with a smaller fraction of arcs is a polygon
MAX_OVAL_RESIDUAL = 0.13  # RMS, in radii
MIN_SHAPE_LENGTH_RATIO = 0.045  # of the drawing's size; removes hooks and stray taps
COLLINEAR_TOLERANCE_DEG = 18
COLLINEAR_DISTANCE_RATIO = 0.05  # of the drawing's size
MAX_PRIMITIVE_COUNT = 120  # bounds the work on a scribble; the longest are kept


class ShapeKind(StrEnum):
    """The type of a shape."""

    LINE = "line"
    ARC = "arc"
    OVAL = "oval"
    ZIGZAG = "zigzag"  # also a wave or a coil
    ROW = "row"  # of similar marks, such as hatching


@dataclass(frozen=True, eq=False)
class Shape:
    """One perceptual shape, made of one or more segmented primitives."""

    kind: ShapeKind
    outline: ComplexPoints  # for a zigzag or a row, its centre line
    primitives: tuple[Primitive, ...]  # from the segmenter
    width: float = 0.0  # across an oval, a zigzag or a row
    mark_direction: complex = 0j  # of a row's marks, if they are lines
    element_count: int = 1  # a row's marks or a zigzag's legs

    @cached_property
    def centre(self) -> complex:
        """The centroid of the outline's points."""
        return complex(self.outline[:-1].mean() if self.kind is ShapeKind.OVAL else self.outline.mean())

    @cached_property
    def span(self) -> complex:
        """The vector from start to end; for an oval, its major axis."""
        end_index = OUTLINE_POINT_COUNT // 2 if self.kind is ShapeKind.OVAL else -1
        return complex(self.outline[end_index] - self.outline[0])

    @cached_property
    def length(self) -> float:
        """The length of the outline."""
        return compute_polyline_length(self.outline)

    @cached_property
    def ink_points(self) -> ComplexPoints:
        """Points sampled on the primitives, in drawing order."""
        return sample_primitives(self.primitives)

    @cached_property
    def sparse_ink_points(self) -> ComplexPoints:
        """`ink_points`, subsampled to `OUTLINE_POINT_COUNT` points."""
        return self.ink_points[np.linspace(0, len(self.ink_points) - 1, OUTLINE_POINT_COUNT).astype(int)]


def sample_primitives(primitives: Iterable[Primitive]) -> ComplexPoints:
    """Return `OUTLINE_POINT_COUNT` points on each of `primitives`, concatenated."""
    return np.concatenate(
        [to_complex_points(primitive.sample_points(OUTLINE_POINT_COUNT)) for primitive in primitives]
    )


def create_line_outline(start: complex, end: complex) -> ComplexPoints:
    """Return `OUTLINE_POINT_COUNT` uniformly spaced points from `start` to `end`."""
    return start + (end - start) * np.arange(OUTLINE_POINT_COUNT) / (OUTLINE_POINT_COUNT - 1)


def compute_diameter(points: ComplexPoints) -> float:
    """Return the largest extent of `points` over 12 directions, which is nearly rotation invariant."""
    directions = np.exp(1j * np.pi * np.arange(12) / 12)
    return float(np.ptp((points.reshape(-1, 1) * directions).real, axis=0).max())


def extract_shapes(example: Example) -> list[Shape]:
    """Return the shapes of `example` in drawing order, without very short shapes or overtracing."""
    cuts = example.cuts or [None] * len(example.strokes)
    strokes = [
        (stroke, segment_drawing([stroke], [stroke_cuts]))
        for stroke, stroke_cuts in zip(example.strokes, cuts, strict=True)
    ]
    primitives_by_length = sorted(
        (primitive for _, primitives in strokes for primitive in primitives if primitive.length),
        key=lambda primitive: -primitive.length,
    )
    if not primitives_by_length:
        return []
    longest_primitives = set(primitives_by_length[:MAX_PRIMITIVE_COUNT])
    shapes = [
        shape
        for stroke, primitives in strokes
        for shape in _extract_stroke_shapes(
            stroke, [primitive for primitive in primitives if primitive in longest_primitives]
        )
    ]
    size = compute_diameter(np.concatenate([shape.outline for shape in shapes]))
    min_length = min(MIN_SHAPE_LENGTH_RATIO * size, float(np.median([shape.length for shape in shapes])) / 3)
    return _merge_collinear_lines([shape for shape in shapes if shape.length > min_length], size)


def _extract_stroke_shapes(stroke: Stroke, primitives: list[Primitive]) -> Iterable[Shape]:
    # The segmenter fits only circles, so an elongated oval is fitted to the stroke's points.
    if _is_curved(primitives) and (
        oval := _fit_oval(to_complex_points(stroke.sample_points(48)), primitives)
    ):
        yield oval
        return
    start = 0
    while start < len(primitives):
        subsequences = (
            primitives[start:end]
            for end in range(min(len(primitives), start + MAX_OVAL_PRIMITIVE_COUNT), start, -1)
        )
        shape = next(filter(None, map(_fit_oval_to_primitives, subsequences)), None) or _create_open_shape(
            primitives[start]
        )
        start += len(shape.primitives)
        yield shape


def _is_curved(primitives: list[Primitive]) -> bool:
    return sum(p.length for p in primitives if isinstance(p, Arc)) > MIN_OVAL_ARC_FRACTION * sum(
        p.length for p in primitives
    )


def _create_open_shape(primitive: Primitive) -> Shape:
    if isinstance(primitive, Line) or abs(primitive.sweep_rad) < MIN_ARC_SWEEP_RAD:
        return Shape(
            ShapeKind.LINE,
            create_line_outline(complex(*primitive.start), complex(*primitive.end)),
            (primitive,),
        )
    return Shape(ShapeKind.ARC, sample_primitives([primitive]), (primitive,))


def _fit_oval_to_primitives(primitives: list[Primitive]) -> Shape | None:
    """Return the oval that the consecutive `primitives` form, or None."""
    if not _is_curved(primitives):
        return None
    length = sum(primitive.length for primitive in primitives)
    return _fit_oval(
        np.concatenate(
            [to_complex_points(p.sample_points(2 + int(40 * p.length / length))) for p in primitives]
        ),
        primitives,
    )


def _fit_oval(points: ComplexPoints, primitives: list[Primitive]) -> Shape | None:
    quarter = len(points) // 4
    opening = np.abs(points[:quarter, None] - points[-quarter:]).min()
    if opening > MAX_OVAL_OPENING_RATIO * compute_polyline_length(points):
        return None
    axis = compute_principal_axis(points)
    local_points = points / axis
    semi_major, semi_minor = np.ptp(local_points.real) / 2, max(np.ptp(local_points.imag) / 2, 1e-9)
    centre = complex(local_points.real.min() + semi_major, local_points.imag.min() + semi_minor)
    radial_vectors = local_points - centre
    unit_circle_points = radial_vectors.real / semi_major + 1j * radial_vectors.imag / semi_minor
    angle_steps = np.angle(unit_circle_points[1:] * unit_circle_points[:-1].conj())
    if (
        np.sqrt(np.mean((np.abs(unit_circle_points) - 1) ** 2)) > MAX_OVAL_RESIDUAL
        or abs(angle_steps.sum()) < MIN_OVAL_SWEEP_RAD
    ):
        return None
    return _create_oval_shape(centre * axis, axis, semi_major, semi_minor, primitives)


def _create_oval_shape(
    centre: complex, axis: complex, semi_major: float, semi_minor: float, primitives: list[Primitive]
) -> Shape:
    if semi_minor > semi_major:
        axis, semi_major, semi_minor = axis * 1j, semi_minor, semi_major
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINT_COUNT)
    outline = centre + axis * (semi_major * np.cos(angles) + 1j * semi_minor * np.sin(angles))
    return Shape(ShapeKind.OVAL, outline, tuple(primitives), width=2 * semi_minor)


def _merge_collinear_lines(shapes: list[Shape], size: float) -> list[Shape]:
    """Return `shapes` with lines that continue or retrace each other merged."""
    merged_shapes: list[Shape] = []
    for shape in shapes:
        for index, earlier_shape in enumerate(merged_shapes):
            if merged_line := _merge_line_pair(earlier_shape, shape, COLLINEAR_DISTANCE_RATIO * size):
                merged_shapes[index] = merged_line
                break
        else:
            merged_shapes.append(shape)
    return merged_shapes


def _merge_line_pair(first: Shape, second: Shape, max_distance: float) -> Shape | None:
    are_lines = first.kind is second.kind is ShapeKind.LINE
    if not are_lines or compute_line_angle_deg(first.span, second.span) > COLLINEAR_TOLERANCE_DEG:
        return None
    longer, shorter = sorted((first, second), key=lambda shape: -shape.length)
    endpoints = shorter.outline[[0, -1]]
    local_points = (endpoints - longer.outline[0]) * longer.length / longer.span
    back, front = local_points[np.argsort(local_points.real)]
    is_retrace = np.abs(local_points.imag).max() < min(max_distance / 2, shorter.length / 8)
    overlaps = back.real < longer.length and front.real > 0
    if not (is_retrace and overlaps) and min(abs(back - longer.length), abs(front)) > min(
        max_distance, shorter.length / 8
    ):
        return None
    endpoints = np.concatenate([longer.outline[[0, -1]], endpoints])
    projections = (endpoints / first.span).real
    return Shape(
        ShapeKind.LINE,
        create_line_outline(endpoints[projections.argmin()], endpoints[projections.argmax()]),
        first.primitives + second.primitives,
    )
