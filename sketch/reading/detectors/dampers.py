"""Detection of dampers: a U-shaped cylinder, a T-shaped piston inside it, and a lead on its base."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recognizer.geometry.planar import (
    EPSILON,
    ComplexPoints,
    compute_line_angle_deg,
    compute_vector_angle_deg,
    normalize_vector,
)
from recognizer.grouping.bends import Bend
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.polylines import Polyline, StrokeIds, compute_ramp_score
from recognizer.grouping.stroke_index import StrokeIndex

# Lengths are in cylinder widths.
MAX_LEAD_DISTANCE, MAX_LEAD_OFFSET = 0.6, 0.3  # from the middle of the base; from the axis
MAX_PISTON_OFFSET = 0.62  # from the axis
BASE_TOLERANCE, OPENING_TOLERANCE = 0.1, 0.35  # how far outside the cylinder the piston may start
MIN_ROD_LENGTH = 0.15
MIN_DEEP_CYLINDER_DEPTH = 0.8  # then the walls give the axis, since the base may be slanted
MAX_LEAD_WIDTH_RATIO, MAX_PLATE_WIDTH_RATIO = 0.25, 0.45
MIN_PLATE_ANGLE_DEG = 40
# Fractions of the rod: from its inner end; past the plate.
MAX_PLATE_OFFSET_RATIO, PLATE_CLEARANCE_RATIO = 0.3, 0.1
MIN_CLOSED_BOX_SCORE = 0.7  # a stroke that closes the cylinder into a box with a higher score is not a plate
MAX_MULTI_STROKE_WIDTH = 320.0  # page units; a wider cylinder in several strokes may be a table with legs
# Each pair is (the value that scores 1, the value that scores 0).
ANGLE_SCORE_RANGE_DEG = (20, 40)  # between the axis and the lead or the rod
PLATE_EXTENT_SCORE_RANGE = (0.09, 0.04)  # on each side of the rod
ROD_OFFSET_SCORE_RANGE = (0.22, 0.35)


class _Cylinder(NamedTuple):
    base: complex
    axis: complex  # from the base towards the opening, one width long
    depth: float

    def to_local(self, points: ComplexPoints) -> ComplexPoints:
        return (points - self.base) / self.axis


def detect_dampers(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the damper hypotheses in `stroke_index`."""
    for cylinder in stroke_index.u_shapes:
        yield from _detect_with_cylinder(stroke_index, cylinder)
    for loop in stroke_index.loops:  # the cylinder may be drawn closed
        if loop.box_score and any(
            loop.contains_point(stroke_polyline.midpoint)
            for stroke_polyline in stroke_index.find_nearby_lines(loop.centre, loop.size, loop.stroke_ids)
        ):
            for k in range(4):
                corners = loop.quadrilateral_corners[k:] + loop.quadrilateral_corners[:k]
                yield from _detect_with_cylinder(stroke_index, Bend(loop.polyline, corners, loop.box_score))


def _detect_with_cylinder(stroke_index: StrokeIndex, bend: Bend) -> Iterator[Hypothesis]:
    wall_end, corner, other_corner, other_wall_end = bend.corners
    base, width = (corner + other_corner) / 2, abs(other_corner - corner)
    depth_vector = (wall_end + other_wall_end) / 2 - base
    axis = 1j * normalize_vector(other_corner - corner)
    axis *= 1 if (depth_vector / axis).real > 0 else -1
    if abs(depth_vector) > MIN_DEEP_CYLINDER_DEPTH * width:
        axis = normalize_vector(depth_vector)
        width = abs(((other_corner - corner) / axis).imag) + EPSILON
    nearby_polylines = stroke_index.find_nearby_polylines(
        base + depth_vector / 2,
        abs(depth_vector) / 2 + width / 2,
        bend.polyline.stroke_ids | stroke_index.zigzag_ids,
    )
    # An edge that closes the cylinder makes it a box with an attached line.
    closing_ids = [
        loop.stroke_ids - bend.polyline.stroke_ids
        for loop in stroke_index.loops
        if loop.stroke_ids > bend.polyline.stroke_ids and loop.box_score > MIN_CLOSED_BOX_SCORE
    ]
    nearby_polylines = [polyline for polyline in nearby_polylines if polyline.stroke_ids not in closing_ids]
    is_large = width > MAX_MULTI_STROKE_WIDTH and len(bend.polyline.stroke_ids) > 2
    for stroke_ids, end, score in _find_pistons(
        nearby_polylines, _Cylinder(base, axis * width, abs(depth_vector) / width)
    ):
        stroke_ids, score = stroke_ids | bend.polyline.stroke_ids, min(score, bend.score)
        ports = {"end": end, "edge": (corner + wall_end) / 2}
        yield Hypothesis("damper", stroke_ids, score, ports | {"start": base}, is_large)
        for line in nearby_polylines + [
            path for path in stroke_index.paths if len(path.stroke_ids) == 2 and path.is_straight
        ]:
            inner, outer = line.sort_endpoints(base)
            is_lead = (
                line.width_ratio < MAX_LEAD_WIDTH_RATIO
                and not line.stroke_ids & stroke_ids
                and abs(inner - base) < MAX_LEAD_DISTANCE * width
                and abs(((inner - base) / axis).imag) < MAX_LEAD_OFFSET * width
            )
            if is_lead and (
                lead_score := compute_ramp_score(
                    compute_vector_angle_deg(inner - outer, axis), ANGLE_SCORE_RANGE_DEG
                )
            ):
                yield Hypothesis(
                    "damper",
                    stroke_ids | line.stroke_ids,
                    min(score, lead_score),
                    ports | {"start": outer},
                    is_large,
                )


def _find_pistons(
    nearby_polylines: list[Polyline], cylinder: _Cylinder
) -> Iterator[tuple[StrokeIds, complex, float]]:
    """Yield the stroke ids, free rod end and score of each one- or two-stroke piston in `cylinder`."""
    inner_polylines = [polyline for polyline in nearby_polylines if _starts_inside(polyline, cylinder)]
    plates = [
        stroke_polyline
        for stroke_polyline in inner_polylines
        if stroke_polyline.width_ratio < MAX_PLATE_WIDTH_RATIO
        and compute_line_angle_deg(stroke_polyline.axis, cylinder.axis) > MIN_PLATE_ANGLE_DEG
    ]
    for rod in inner_polylines:
        local_points = cylinder.to_local(rod.points)
        if (
            local_points.real.max() < cylinder.depth - BASE_TOLERANCE
            or np.ptp(local_points.real) < MIN_ROD_LENGTH
        ):
            continue
        has_plate = rod.length > rod.size + 2 * PLATE_EXTENT_SCORE_RANGE[0] * abs(cylinder.axis)
        for plate in [rod] * has_plate + [plate for plate in plates if plate is not rod]:
            if score := _score_piston(local_points, cylinder.to_local(plate.points)):
                yield (
                    rod.stroke_ids | plate.stroke_ids,
                    complex(rod.points[local_points.real.argmax()]),
                    score,
                )


def _starts_inside(polyline: Polyline, cylinder: _Cylinder) -> bool:
    opening = cylinder.depth + OPENING_TOLERANCE
    for end in polyline.endpoints:  # rejects most polylines without array operations
        point = (end - cylinder.base) / cylinder.axis
        if point.real <= -BASE_TOLERANCE or (point.real < opening and abs(point.imag) >= MAX_PISTON_OFFSET):
            return False
    points = cylinder.to_local(polyline.points)
    is_between_walls = np.abs(points.imag[points.real < opening]).max(initial=0) < MAX_PISTON_OFFSET
    return bool(is_between_walls and -BASE_TOLERANCE < points.real.min() < opening)


def _score_piston(rod: ComplexPoints, plate: ComplexPoints) -> float:
    start, end = complex(rod[rod.real.argmin()]), complex(rod[rod.real.argmax()])
    top, bottom = complex(plate[plate.imag.argmin()]), complex(plate[plate.imag.argmax()])
    length = (end - start).real
    stem = rod[rod.real > max(top.real, bottom.real) + PLATE_CLEARANCE_RATIO * length]
    if len(stem) < 2 or abs((top + bottom).real / 2 - start.real) > MAX_PLATE_OFFSET_RATIO * length:
        return 0
    inner = complex(stem[stem.real.argmin()])
    return min(
        compute_ramp_score(min(inner.imag - top.imag, bottom.imag - inner.imag), PLATE_EXTENT_SCORE_RANGE),
        compute_ramp_score(compute_vector_angle_deg(end - inner, 1), ANGLE_SCORE_RANGE_DEG),
        compute_ramp_score(abs(inner.imag), ROD_OFFSET_SCORE_RANGE),
        float(Polyline(stem, StrokeIds()).width_ratio < MAX_LEAD_WIDTH_RATIO),
    )
