"""Edges: the sections of a stroke between its corners. Hypotheses compete for edges, not for strokes."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from recognizer.geometry import Arc, Stroke
from recognizer.geometry.planar import (
    EPSILON,
    ComplexPoints,
    Segment,
    compute_polyline_distances,
    compute_segment_distance,
    compute_vector_angle_deg,
    normalize_vector,
    to_complex_points,
)
from recognizer.grouping.outlines import Outline
from recognizer.grouping.polylines import Polyline
from recognizer.grouping.zigzags import detect_zigzag
from recognizer.segmentation import compute_fitted_intervals

MAX_TAP_SIZE, MAX_DOT_SIZE, MAX_BLOB_SIZE = 9.0, 14.0, 26.0  # of any shape; of a tight loop; of a filled one
MIN_BLOB_LENGTH_RATIO, MIN_HOLE_RATIO = 5.0, 0.62  # arc length over size; inner radius over outer radius
MIN_SEGMENTED_SIZE = 30.0
MAX_SEGMENTED_LENGTH_RATIO = 14.0  # arc length over size; more is shading
MAX_SHORT_LINE_WIDTH_RATIO, MAX_SHORT_LINE_LENGTH_RATIO = 0.28, 1.5  # of the size of an unsegmented stroke
LINE_DEVIATION, LINE_DEVIATION_RATIO = 3.0, 0.022  # summed: a stroke this near its chord is not segmented
MAX_HOOK_EXCESS_LENGTH = 12.0  # arc length beyond the size, at which a straight stroke may have a barb
MAX_BOW_RATIO = 0.085  # deviation from the chord over its length, for a hand-drawn line
MAX_LONG_BOW, LONG_BOW_RATIO = 14.0, 0.03  # summed: the limit for a long one
MIN_ARC_SWEEP_RAD = 0.5
MIN_EDGE_LENGTH = 11.0  # a shorter section is a pen hook or a rounded corner
SAMPLE_SPACING, MAX_SAMPLE_COUNT = 4.0, 300
CORNER_WINDOW = 16.0  # arc length on each side of a cut, over which its angle is measured
MIN_CORNER_DEG = 32.0
MIN_BLUNT_CORNER_DEG, MIN_BLUNT_CORNER_OFFSET = 9.0, 13.0  # between two lines; from their common chord
MAX_CORNER_RESIDUAL_RATIO = 0.075  # mean distance from two lines, over their offset; 0.16 for an arc
MIN_CORNER_SHARPNESS = 0.5  # the angle within the window, over the angle between the two lines
BEND_WINDOW, MIN_BEND_SHARPNESS = 50.0, 0.4  # likewise, to tell a rounded corner from the bend of a track
MIN_CIRCLE_SCORE, MIN_LOOP_LENGTH_RATIO = 0.6, 2.2
MAX_SPRING_AMPLITUDE = 70.0  # a wider zigzag is segmented, since it may be the web of a truss


@dataclass(frozen=True, eq=False)
class Edge:
    """A section of `stroke`. Its `shape` is "other" for a dot, a circle, a zigzag or a small letter."""

    stroke: Stroke
    points: ComplexPoints
    start: complex
    end: complex
    shape: Literal["line", "curve", "other"]

    @cached_property
    def polyline(self) -> Polyline:
        """The points as a polyline."""
        return Polyline(self.points, frozenset())

    @cached_property
    def size(self) -> float:
        """The greatest distance between two points, which is always positive."""
        return abs(self.end - self.start) + EPSILON if self.shape == "line" else self.polyline.size

    @cached_property
    def midpoint(self) -> complex:
        """The middle of a line, or of the two points farthest apart."""
        return (self.start + self.end) / 2 if self.shape == "line" else self.polyline.midpoint

    @cached_property
    def direction(self) -> complex:
        """The unit vector from `start` to `end`."""
        return normalize_vector(self.end - self.start)

    @property
    def segment(self) -> Segment:
        """The chord from `start` to `end`."""
        return self.start, self.end

    @cached_property
    def is_dot(self) -> bool:
        """Whether it is a tap or a small filled blob, unlike a small ring or a short line."""
        if self.size < MAX_TAP_SIZE or self.size > MAX_BLOB_SIZE or self.shape == "line":
            return self.size < MAX_TAP_SIZE
        length_ratio = self.polyline.length / self.size
        radii = np.sort(np.abs(self.points - self.points.mean()))
        is_hollow = radii[len(radii) // 8] > MIN_HOLE_RATIO * radii[-len(radii) // 8]
        return length_ratio > MIN_BLOB_LENGTH_RATIO or (
            self.size < MAX_DOT_SIZE and length_ratio > MIN_LOOP_LENGTH_RATIO - 0.3 and not is_hollow
        )

    def get_hook_length(self, end: complex) -> float:
        """Return how far the pen turned back from `end`. The intended end lies within that distance."""
        return abs(complex(self.points[0 if end == self.start else -1]) - end)

    def compute_distance(self, point: complex) -> float:
        """Return the distance from `point` to the ink."""
        return float(np.abs(self.points - point).min())


def create_whole_edge(polyline: Polyline, stroke: Stroke) -> Edge:
    """Return all of `stroke`, whose resampled points are `polyline`, as one edge."""
    is_line = (
        polyline.size > MAX_TAP_SIZE / 2
        and polyline.width_ratio < MAX_SHORT_LINE_WIDTH_RATIO
        and polyline.length < MAX_SHORT_LINE_LENGTH_RATIO * polyline.size
    )
    if is_line:
        return Edge(stroke, polyline.points, *polyline.endpoints, "line")
    return Edge(stroke, polyline.points, polyline.start, polyline.end, "other")


def split_into_edges(polyline: Polyline, stroke: Stroke) -> list[Edge]:
    """Return one or more edges of `stroke`, whose resampled points are `polyline`, in order."""
    if polyline.size < MIN_SEGMENTED_SIZE or stroke.length > MAX_SEGMENTED_LENGTH_RATIO * polyline.size:
        return [create_whole_edge(polyline, stroke)]
    deviation = compute_polyline_distances(polyline.points, polyline.endpoints).max()
    if (
        deviation < LINE_DEVIATION + LINE_DEVIATION_RATIO * polyline.size
        and polyline.length < 1.03 * polyline.size + MAX_HOOK_EXCESS_LENGTH
    ):
        return [Edge(stroke, polyline.points, *polyline.endpoints, "line")]
    if _is_circle_or_zigzag(polyline):
        return [Edge(stroke, polyline.points, polyline.start, polyline.end, "other")]
    edges = [edge for section in _find_sections(stroke) for edge in _create_edges(stroke, *section)]
    return edges or [create_whole_edge(polyline, stroke)]


def _is_circle_or_zigzag(polyline: Polyline) -> bool:
    if (
        polyline.length > MIN_LOOP_LENGTH_RATIO * polyline.size
        and Outline.from_polyline(polyline).circle_score > MIN_CIRCLE_SCORE
    ):
        return True
    zigzag = detect_zigzag(polyline)
    return bool(
        zigzag
        and zigzag.score == 1
        and len(zigzag.peak_indices) > 4
        and zigzag.amplitude < MAX_SPRING_AMPLITUDE
    )


def _find_sections(stroke: Stroke) -> list[tuple[float, float]]:
    """Return the first and last arc length of each run of primitives that no corner separates."""
    spans = [
        (
            float(stroke.arc_lengths[first]),
            float(stroke.arc_lengths[last]),
            isinstance(primitive, Arc) and abs(primitive.sweep_rad) > MIN_ARC_SWEEP_RAD,
        )
        for first, last, primitive in compute_fitted_intervals(stroke)
        if stroke.arc_lengths[last] - stroke.arc_lengths[first] > MIN_EDGE_LENGTH
    ]
    sections = [span[:2] for span in spans[:1]]
    for (previous_start, previous_end, is_previous_arc), (start, end, is_arc) in pairwise(spans):
        before, near_before, corner, next_corner, near_after, after = to_complex_points(
            stroke.interpolate_points(
                [
                    previous_start,
                    max(previous_end - CORNER_WINDOW, previous_start),
                    previous_end,
                    start,
                    min(start + CORNER_WINDOW, end),
                    end,
                ]
            )
        ).tolist()
        local_angle_deg = compute_vector_angle_deg(corner - near_before, near_after - next_corner)
        angle_deg = compute_vector_angle_deg(corner - before, after - next_corner)
        if is_arc or is_previous_arc:
            is_corner = local_angle_deg > MIN_CORNER_DEG
        else:
            is_corner = angle_deg > MIN_CORNER_DEG or (
                angle_deg > MIN_BLUNT_CORNER_DEG
                and local_angle_deg > MIN_CORNER_SHARPNESS * angle_deg
                and compute_segment_distance(corner, (before, after)) > MIN_BLUNT_CORNER_OFFSET
            )
        if is_corner and _is_sharp(stroke, previous_start, (previous_end + start) / 2, end):
            sections.append((start, end))
        else:
            sections[-1] = sections[-1][0], end
    return sections


def _is_sharp(stroke: Stroke, first_length: float, corner_length: float, last_length: float) -> bool:
    """Return whether `stroke` turns near `corner_length`, rather than gradually between the other two."""
    near_lengths = (
        max(corner_length - BEND_WINDOW, first_length),
        min(corner_length + BEND_WINDOW, last_length),
    )
    before, after, near_before, near_after, corner = to_complex_points(
        stroke.interpolate_points([first_length, last_length, *near_lengths, corner_length])
    ).tolist()
    local_angle_deg = compute_vector_angle_deg(corner - near_before, near_after - corner)
    return local_angle_deg > MIN_BEND_SHARPNESS * compute_vector_angle_deg(corner - before, after - corner)


def _create_edges(stroke: Stroke, first_length: float, last_length: float) -> list[Edge]:
    """Return the section of `stroke` between two arc lengths: one edge, or two lines at a blunt corner."""
    point_count = min(max(math.ceil((last_length - first_length) / SAMPLE_SPACING), 8), MAX_SAMPLE_COUNT)
    points = to_complex_points(stroke.interpolate_points(np.linspace(first_length, last_length, point_count)))
    start, end = complex(points[0]), complex(points[-1])
    deviations = compute_polyline_distances(points, (start, end))
    deviation, index = deviations.max(), int(deviations.argmax())
    if deviation > MIN_BLUNT_CORNER_OFFSET + LINE_DEVIATION_RATIO * abs(end - start):
        corner = complex(points[index])
        corner_length = first_length + (last_length - first_length) * index / (point_count - 1)
        residual = compute_polyline_distances(points, (start, corner, end)).mean()
        if residual < MAX_CORNER_RESIDUAL_RATIO * deviation and _is_sharp(
            stroke, first_length, corner_length, last_length
        ):
            return [
                Edge(stroke, points[: index + 1], start, corner, "line"),
                Edge(stroke, points[index:], corner, end, "line"),
            ]
    max_bow = min(MAX_BOW_RATIO * abs(end - start), MAX_LONG_BOW + LONG_BOW_RATIO * abs(end - start))
    is_line = deviation < max(max_bow, LINE_DEVIATION)
    return [Edge(stroke, points, start, end, "line" if is_line else "curve")]
