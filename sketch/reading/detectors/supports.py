"""Detection of pivots and rollers: a triangle, with the strokes at its apex and under its base."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recognizer.geometry.planar import compute_line_angle_deg, compute_vector_angle_deg, normalize_vector
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.outlines import score_isolated_outline
from recognizer.grouping.polylines import BOUNDING_RADIUS_RATIO, Polyline, StrokeIds, compute_ramp_score
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.detectors.hatching import detect_hatching

APEX_ANGLE_RANGE_DEG = (18, 135)
PIN_DISTANCE_RADII, PIN_DISTANCE_HEIGHT_RATIO = 1.5, 0.2  # summed: the maximum from its centre to the apex
PIN_LATERAL_MARGIN_RADII = 0.7  # subtracted from that maximum for the lateral offset
MAX_PIN_RADIUS_RATIO = 0.95  # pin radius / triangle height
MAX_DOT_RATIO = 0.16  # fraction of the height; smaller ink at the apex is a pin, whatever its shape
MIN_OPEN_PIN_WIDTH_RATIO, MAX_OPEN_PIN_SIZE_RATIO = 0.55, 0.7  # the size is a fraction of the height
MAX_CIRCLE_ASPECT_RATIO = 2.2  # length / width of a small hand-drawn circle
WHEEL_SIZE_RATIO_RANGE = (0.08, 0.65)  # fractions of the base length
MAX_WHEEL_OFFSET_RATIO = 0.65  # offset from the base's centre / base length
WHEEL_DEPTH_RANGE_RADII = (0.3, 2.6)  # of the wheel's centre under the base
MAX_LINE_ANGLE_DEG = 16
MIN_LINE_RATIO, MAX_LINE_RATIO = 0.7, 3.2  # multiples of the base length; a longer line is separate ground
ROLLER_DISTANCE_RATIO_RANGE = (0.13, 0.55)  # distance from the base to a line under it / height
BASE_SAMPLE_OFFSETS = np.linspace(-0.7, 0.7, 32)  # where hatching may start, in base lengths from its centre
MIN_MARK_COUNT = 2
MAX_CLOSED_SIZE, MAX_OPEN_SIZE = 330.0, 200.0  # page units
ASYMMETRY_WEIGHT = 3.5  # cost of a degree of asymmetry, relative to a degree of base slope
COMPLETE_SUPPORT_SCORE = 0.6  # the minimum for an outline with a pin and hatching, however rounded
WIDTH_SCORE_RANGE = (0.3, 0.18)  # (scores 1, scores 0): a bare triangle's width / size
# (scores 1, scores 0): distance from an open triangle's legs to its line / height.
LEG_DISTANCE_SCORE_RANGE = (0.15, 0.3)


@dataclass(frozen=True)
class Triangle:
    """A triangle in one orientation, with its score from 0 to 1. An open one has no base edge."""

    stroke_ids: StrokeIds
    apex: complex
    left: complex
    right: complex
    score: float
    is_closed: bool = True

    @property
    def base_centre(self) -> complex:
        """The midpoint of the base."""
        return (self.left + self.right) / 2

    @property
    def base_length(self) -> float:
        """The distance from `left` to `right`."""
        return abs(self.right - self.left)

    @property
    def base_normal(self) -> complex:
        """The unit normal of the base that points away from the apex."""
        normal = 1j * normalize_vector(self.right - self.left)
        return normal if ((self.base_centre - self.apex) / normal).real > 0 else -normal

    @property
    def height(self) -> float:
        """The distance from the apex to the line of the base."""
        return ((self.base_centre - self.apex) / self.base_normal).real

    @property
    def is_too_large(self) -> bool:
        """Whether it is open or multi-stroke, and large enough to be rods or cables instead."""
        longest_edge = max(self.base_length, abs(self.apex - self.left), abs(self.apex - self.right))
        return longest_edge > (MAX_CLOSED_SIZE if self.is_closed else MAX_OPEN_SIZE) and (
            len(self.stroke_ids) > 1 or not self.is_closed
        )

    def to_local(self, point: complex) -> complex:
        """Return `point` as its depth under the base + 1j * its lateral offset from the base's centre."""
        return (point - self.base_centre) / self.base_normal


def detect_supports(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the pivot and roller hypotheses in `stroke_index`."""
    for loop in stroke_index.loops:
        if loop.circle_score == 1 or (
            not loop.triangle_score and (loop.box_score == 1 or len(stroke_index.detectable_polylines) < 3)
        ):
            continue
        corners = loop.triangle_corners
        orientations = [
            Triangle(loop.stroke_ids, corners[k], corners[k - 1], corners[k - 2], loop.triangle_score)
            for k in range(3)
        ]
        for triangle in orientations:
            yield from _detect_with_attachments(stroke_index, triangle)
        if score := min(
            score_isolated_outline(loop.triangle_score),
            compute_ramp_score(loop.width / loop.size, WIDTH_SCORE_RANGE),
        ):
            best_orientation = min(orientations, key=compute_orientation_cost)
            yield Hypothesis(
                "pivot",
                loop.stroke_ids,
                score,
                {"pin": best_orientation.apex, "foot": best_orientation.base_centre},
                best_orientation.is_too_large,
            )
    for open_triangle in stroke_index.v_shapes:
        left, apex, right = open_triangle.corners
        yield from _detect_with_attachments(
            stroke_index,
            Triangle(
                open_triangle.polyline.stroke_ids, apex, left, right, open_triangle.score, is_closed=False
            ),
        )


def compute_orientation_cost(triangle: Triangle) -> float:
    """Return a cost that is lowest for a symmetric `triangle` with a horizontal base and its apex up."""
    asymmetry_deg = compute_vector_angle_deg(triangle.base_centre - triangle.apex, triangle.base_normal)
    return (
        ASYMMETRY_WEIGHT * asymmetry_deg
        + compute_line_angle_deg(triangle.base_normal, 1j)
        + compute_vector_angle_deg(triangle.base_normal, 1j) / 8
    )


def _detect_with_attachments(stroke_index: StrokeIndex, triangle: Triangle) -> Iterator[Hypothesis]:
    apex_angle_deg = compute_vector_angle_deg(triangle.left - triangle.apex, triangle.right - triangle.apex)
    if not APEX_ANGLE_RANGE_DEG[0] < apex_angle_deg < APEX_ANGLE_RANGE_DEG[1] or len(
        stroke_index.polylines
    ) == len(triangle.stroke_ids):
        return
    pins = dict(_find_pins(stroke_index, triangle))
    # The pin may belong to another symbol, such as a link's hole, and still be the centre of rotation.
    pin_options = pins | {StrokeIds(): next(iter(pins.values()), triangle.apex)}
    for name, base_ids, score in _classify_bases(stroke_index, triangle, triangle.stroke_ids.union(*pins)):
        for stroke_ids, pin in pin_options.items():
            shape_score = (
                max(triangle.score, COMPLETE_SUPPORT_SCORE)
                if stroke_ids and len(base_ids) > 1
                else triangle.score
            )
            if min(shape_score, score) and (pins or base_ids or name == "roller" or not triangle.is_closed):
                ports = {"pin": pin, "foot": triangle.base_centre}
                yield Hypothesis(
                    name,
                    triangle.stroke_ids | stroke_ids | base_ids,
                    min(shape_score, score),
                    ports,
                    triangle.is_too_large,
                )


def _find_pins(stroke_index: StrokeIndex, triangle: Triangle) -> Iterator[tuple[StrokeIds, complex]]:
    """Yield the stroke ids and centre of each dot and circle at the apex of `triangle`."""
    apex, height = triangle.apex, triangle.height
    for polyline in stroke_index.find_nearby_polylines(apex, MAX_DOT_RATIO * height, triangle.stroke_ids):
        is_open_circle = (
            polyline.width_ratio > MIN_OPEN_PIN_WIDTH_RATIO
            and polyline.length > 2 * polyline.size
            and polyline.size < MAX_OPEN_PIN_SIZE_RATIO * height
        )
        max_distance = BOUNDING_RADIUS_RATIO * polyline.size + MAX_DOT_RATIO * height
        if (polyline.size < MAX_DOT_RATIO * height or is_open_circle) and abs(
            polyline.midpoint - apex
        ) < max_distance:
            yield polyline.stroke_ids, polyline.midpoint
    for loop in stroke_index.find_nearby_loops(apex, 2 * height, triangle.stroke_ids):
        max_distance = PIN_DISTANCE_RADII * loop.radius + PIN_DISTANCE_HEIGHT_RATIO * height
        lateral_offset = abs(((loop.centre - apex) / normalize_vector(apex - triangle.base_centre)).imag)
        is_round = loop.size < 2 * MAX_DOT_RATIO * height or max(loop.box_score, loop.triangle_score) < 1
        has_valid_size = (
            is_round
            and loop.radius < MAX_PIN_RADIUS_RATIO * height
            and loop.size < MAX_CIRCLE_ASPECT_RATIO * loop.width
        )
        if (
            has_valid_size
            and abs(loop.centre - apex) < max_distance
            and lateral_offset < max_distance - PIN_LATERAL_MARGIN_RADII * loop.radius
        ):
            yield loop.stroke_ids, loop.centre


def _classify_bases(
    stroke_index: StrokeIndex, triangle: Triangle, excluded_ids: StrokeIds
) -> Iterator[tuple[str, StrokeIds, float]]:
    """Yield the symbol name, stroke ids and score for each interpretation of the ink under the base."""
    wheel_ids, wheel_depth = (
        _find_wheels(stroke_index, triangle, excluded_ids) if triangle.is_closed else (StrokeIds(), 0.0)
    )
    if triangle.is_closed:
        yield "roller" if wheel_ids else "pivot", wheel_ids, 1
        base_points = (
            triangle.base_centre
            + wheel_depth * triangle.base_normal
            + (triangle.right - triangle.left) * BASE_SAMPLE_OFFSETS
        )
        if (
            base_hatching := detect_hatching(
                stroke_index, base_points, excluded_ids | wheel_ids, MIN_MARK_COUNT
            )
        ) and _is_side_below(triangle, base_points, base_hatching.side):
            yield "roller" if wheel_ids else "pivot", wheel_ids | base_hatching.stroke_ids, 1
    for line in stroke_index.find_nearby_lines(
        triangle.base_centre, triangle.height, excluded_ids | wheel_ids
    ):
        if (distance_ratio := measure_line_distance(triangle, line, wheel_depth)) is None:
            continue
        name = (
            "roller"
            if wheel_ids or (triangle.is_closed and distance_ratio > ROLLER_DISTANCE_RATIO_RANGE[0])
            else "pivot"
        )
        score = 1 if triangle.is_closed else compute_ramp_score(abs(distance_ratio), LEG_DISTANCE_SCORE_RANGE)
        if line.size > MAX_LINE_RATIO * triangle.base_length:
            yield name, wheel_ids, score
            continue
        yield name, wheel_ids | line.stroke_ids, score
        base_hatching = detect_hatching(
            stroke_index, line.points, excluded_ids | wheel_ids | line.stroke_ids, MIN_MARK_COUNT
        )
        if base_hatching and _is_side_below(triangle, line.points, base_hatching.side):
            yield name, wheel_ids | line.stroke_ids | base_hatching.stroke_ids, score


def _is_side_below(triangle: Triangle, line: np.ndarray, side: int) -> bool:
    return (1j * side * (line[-1] - line[0]) / triangle.base_normal).real > 0


def measure_line_distance(triangle: Triangle, line: Polyline, wheel_depth: float) -> float | None:
    """Return the distance of `line` under the base and its wheels as a fraction of the height.

    Return None if `line` does not extend along the base.
    """
    first, last = sorted(
        (triangle.to_local(endpoint) for endpoint in line.endpoints), key=lambda endpoint: endpoint.imag
    )
    min_extent = MIN_LINE_RATIO * triangle.base_length / 2
    if (
        compute_line_angle_deg(last - first, 1j) > MAX_LINE_ANGLE_DEG
        or first.imag > -min_extent
        or last.imag < min_extent
    ):
        return None
    depth = triangle.to_local(complex(line.points[np.abs(line.points - triangle.base_centre).argmin()])).real
    distance_ratio = (depth - wheel_depth) / triangle.height
    return (
        distance_ratio
        if -LEG_DISTANCE_SCORE_RANGE[1] < distance_ratio < ROLLER_DISTANCE_RATIO_RANGE[1]
        else None
    )


def _find_wheels(
    stroke_index: StrokeIndex, triangle: Triangle, excluded_ids: StrokeIds
) -> tuple[StrokeIds, float]:
    """Return the stroke ids of the circles under the base, and their maximum depth."""
    stroke_ids, wheel_depth = StrokeIds(), 0.0
    for loop in stroke_index.find_nearby_loops(triangle.base_centre, triangle.base_length, excluded_ids):
        local_centre = triangle.to_local(loop.centre)
        is_under_base = (
            WHEEL_DEPTH_RANGE_RADII[0] < local_centre.real / loop.radius < WHEEL_DEPTH_RANGE_RADII[1]
        )
        has_valid_size = (
            WHEEL_SIZE_RATIO_RANGE[0] < loop.size / triangle.base_length < WHEEL_SIZE_RATIO_RANGE[1]
            and loop.size < MAX_CIRCLE_ASPECT_RATIO * loop.width
        )
        if (
            is_under_base
            and has_valid_size
            and abs(local_centre.imag) < MAX_WHEEL_OFFSET_RATIO * triangle.base_length
            and len(loop.stroke_ids) == 1
        ):
            stroke_ids, wheel_depth = (
                stroke_ids | loop.stroke_ids,
                max(wheel_depth, local_centre.real + loop.radius),
            )
    return stroke_ids, wheel_depth
