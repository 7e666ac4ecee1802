"""Cached geometric features of a stroke: its straight segments, curves and circles."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from weakref import WeakKeyDictionary, ref

import numpy as np

from recognizer.geometry import Arc, Stroke
from recognizer.geometry.bounding_boxes import BoundingBox, compute_bounding_box, compute_box_size
from recognizer.geometry.planar import (
    ComplexPoints,
    Segment,
    compute_polyline_distances,
    compute_vector_angle_deg,
    intersect_lines,
    to_complex,
    to_complex_list,
)
from recognizer.grouping.outlines import Outline
from recognizer.grouping.polylines import Polyline
from recognizer.grouping.zigzags import Zigzag, detect_zigzag
from recognizer.segmentation import segment
from sketch.reading.candidates import MAX_WIDE_LETTER_SIZE

MAX_TAP_SIZE = 5.0  # page units; smaller ink is a dot
MAX_HOOK_LENGTH = 16.0  # page units; a shorter primitive of a long stroke is a pen hook or a rounded corner
MAX_HOOK_RATIO = 0.2  # fraction of the stroke's size; the limit for a small stroke
STRAIGHT_RATIO_LIMITS = (0.06, 1.3)  # width / size and arc length / size; below both, segmentation is skipped
MIN_ARC_SWEEP_DEG = 50.0  # an arc with a smaller sweep is a hand-drawn straight line
MIN_CORNER_DEG = 20.0  # a smaller change of direction is jitter
MAX_BLUNT_CORNER_DEG = 55.0
MIN_CIRCLE_SCORE = 0.3
OVAL_WIDTH_RATIO_RANGE = (0.25, 0.62)  # width / size
OVAL_LENGTH_RATIO_RANGE = (1.9, 3.0)  # arc length / size
MIN_LOOP_LENGTH_RATIO = 2.0  # arc length / size; a circle or a word exceeds it
CURVE_POINT_COUNT = 9
MAX_TRIANGLE_RESIDUAL_RATIO = 0.1  # fraction of the triangle's size


class StrokeFeatures:
    """The geometric features of one stroke, each computed on first access."""

    def __init__(self, stroke: Stroke) -> None:
        self._stroke = ref(stroke)  # a strong reference would keep every key of the cache alive
        self.bounding_box = stroke.bounding_box
        self.size, self.centre = compute_box_size(self.bounding_box), sum(self.bounding_box) / 2

    @property
    def stroke(self) -> Stroke:
        """The stroke, which the caller must keep alive."""
        stroke = self._stroke()
        assert stroke is not None
        return stroke

    @cached_property
    def polyline(self) -> Polyline:
        """The stroke as a resampled polyline."""
        return Polyline.from_stroke(self.stroke, 0)

    @cached_property
    def outline(self) -> Outline:
        """The stroke as a closed outline."""
        return Outline(self.polyline)

    @cached_property
    def zigzag(self) -> Zigzag | None:
        """The stroke as a zigzag, or None if it is not one."""
        return detect_zigzag(self.polyline)

    @property
    def tooth_length(self) -> float:
        """The median distance between a zigzag's peaks, found without segmentation.

        Infinite for other ink.
        """
        return (
            float(np.median(abs(np.diff(self.polyline.points[self.zigzag.peak_indices]))))
            if self.zigzag
            else math.inf
        )

    @cached_property
    def circle(self) -> tuple[complex, float] | None:
        """The centre and radius, or None if the stroke is not a circle."""
        if self.size < MAX_TAP_SIZE or self.stroke.length < MIN_LOOP_LENGTH_RATIO * self.size:
            return None
        return (
            (self.outline.centre, self.outline.radius)
            if self.outline.circle_score > MIN_CIRCLE_SCORE
            else None
        )

    @cached_property
    def oval(self) -> tuple[complex, float] | None:
        """The centre and radius of the equal-area circle, for an oval too narrow for `circle`."""
        is_narrow = OVAL_WIDTH_RATIO_RANGE[0] < self.polyline.width_ratio < OVAL_WIDTH_RATIO_RANGE[1]
        if (
            not is_narrow
            or not OVAL_LENGTH_RATIO_RANGE[0]
            < self.polyline.length / self.polyline.size
            < OVAL_LENGTH_RATIO_RANGE[1]
        ):
            return None
        outline = self.outline
        is_smooth = (
            outline.closure_score > MIN_CIRCLE_SCORE
            and not outline.hull_triangle_score
            and not outline.box_score
        )
        return (outline.centre, outline.radius) if is_smooth else None

    @cached_property
    def primitives(self) -> list[list[complex]]:
        """The primitives as polylines in stroke order: two points for a line, more for a curve."""
        if self.size < MAX_TAP_SIZE:
            return []
        if (
            self.polyline.width_ratio < STRAIGHT_RATIO_LIMITS[0]
            and self.stroke.length < STRAIGHT_RATIO_LIMITS[1] * self.polyline.size
        ):
            return [list(self.polyline.endpoints)]
        polylines: list[list[complex]] = []
        for primitive in segment(self.stroke):
            if primitive.length < min(MAX_HOOK_LENGTH, MAX_HOOK_RATIO * self.size):
                continue
            is_curved = isinstance(primitive, Arc) and abs(primitive.sweep_rad) > math.radians(
                MIN_ARC_SWEEP_DEG
            )
            polyline = (
                to_complex_list(primitive.sample_points(CURVE_POINT_COUNT).tolist())
                if is_curved
                else [to_complex(primitive.start), to_complex(primitive.end)]
            )
            if (
                polylines
                and len(polyline) == len(polylines[-1]) == 2
                and _are_collinear(polylines[-1], polyline)
            ):
                polylines[-1][1] = polyline[1]
            else:
                polylines.append(polyline)
        for first, second in pairwise(polylines):
            _close_corner(first, second)
        return polylines

    @cached_property
    def segments(self) -> list[Segment]:
        """The straight segments among `primitives`."""
        return [(polyline[0], polyline[1]) for polyline in self.primitives if len(polyline) == 2]

    @property
    def is_straight(self) -> bool:
        """Whether the stroke is a single straight segment."""
        return len(self.primitives) == len(self.segments) == 1

    @cached_property
    def is_text_like(self) -> bool:
        """Whether the stroke has a letter's size, or a letter's height and more arc length than a line."""
        height = (self.bounding_box[1] - self.bounding_box[0]).imag
        return self.size < MAX_WIDE_LETTER_SIZE or (
            height < MAX_WIDE_LETTER_SIZE and self.stroke.length > MIN_LOOP_LENGTH_RATIO * self.size
        )

    @property
    def bulge_vector(self) -> complex:
        """The offset of the stroke's middle third from its chord, as a vector in fractions of its size."""
        points, (first, last) = self.polyline.points, self.polyline.endpoints
        third_count = len(points) // 3
        lateral_offset = ((points[third_count:-third_count].mean() - first) / self.polyline.axis).imag
        return complex(1j * self.polyline.axis * lateral_offset / self.polyline.size) if first != last else 0j


_feature_cache: WeakKeyDictionary[Stroke, StrokeFeatures] = WeakKeyDictionary()


def get_stroke_features(stroke: Stroke) -> StrokeFeatures:
    """Return the cached features of `stroke`."""
    return _feature_cache.get(stroke) or _feature_cache.setdefault(stroke, StrokeFeatures(stroke))


def _are_collinear(first: list[complex], second: list[complex]) -> bool:
    return compute_vector_angle_deg(first[1] - first[0], second[1] - second[0]) < MIN_CORNER_DEG


def _close_corner(first: list[complex], second: list[complex]) -> None:
    """Extend `first` and `second` to their intersection if they form a blunt corner.

    Segments are fitted independently, so their endpoints can be far apart at such a corner.
    """
    angle_deg = compute_vector_angle_deg(first[-1] - first[0], second[-1] - second[0])
    if len(first) == len(second) == 2 and MIN_CORNER_DEG < angle_deg < MAX_BLUNT_CORNER_DEG:
        corner = intersect_lines((first[0], first[1]), (second[0], second[1]))
        distance = abs(second[0] - first[1])
        if (
            distance > MAX_HOOK_LENGTH
            and max(abs(corner - first[1]), abs(corner - second[0])) < 2 * distance < 6 * MAX_HOOK_LENGTH
        ):
            first[1] = second[0] = corner


def _get_features_without_taps(strokes: Iterable[Stroke]) -> list[StrokeFeatures]:
    all_features = [get_stroke_features(stroke) for stroke in strokes]
    return [features for features in all_features if features.size >= MAX_TAP_SIZE] or all_features


def compute_ink_bounds(strokes: Iterable[Stroke]) -> BoundingBox:
    """Return the bounding box of `strokes`, ignoring taps unless all are taps."""
    return compute_bounding_box(
        corner for features in _get_features_without_taps(strokes) for corner in features.bounding_box
    )


def collect_ink_points(strokes: Iterable[Stroke]) -> ComplexPoints:
    """Return the resampled points of `strokes`, ignoring taps unless all are taps."""
    return np.concatenate([features.polyline.points for features in _get_features_without_taps(strokes)])


def concatenate_strokes(strokes: Iterable[Stroke]) -> Polyline:
    """Return `strokes` as one polyline, ignoring taps unless all are taps."""
    return Polyline(collect_ink_points(strokes), frozenset())


def fit_bare_triangle(strokes: Iterable[Stroke]) -> list[complex] | None:
    """Return the three corners if `strokes` form a triangle and nothing else; otherwise None."""
    outline = Outline(concatenate_strokes(strokes))
    corners = outline.triangle_corners
    residual = compute_polyline_distances(outline.polyline.points, [*corners, corners[0]]).max()
    return corners if residual < MAX_TRIANGLE_RESIDUAL_RATIO * min(outline.size, 2 * outline.width) else None
