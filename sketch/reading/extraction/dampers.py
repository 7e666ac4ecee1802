"""Detection of a damper from its piston outwards, for a cylinder too irregular to fit a U."""

from collections.abc import Iterator

import numpy as np

from recognizer.geometry.planar import compute_line_angle_deg, normalize_vector, sort_endpoints_by_distance
from recognizer.grouping.outlines import is_ring
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, create_hypothesis, create_symbol_mark

MIN_ROD_LENGTH = 40.0
PLATE_SIZE_RANGE, PLATE_GAP, MIN_PLATE_ANGLE_DEG = (9.0, 90.0), 24.0, 25.0
WALL_OFFSET_RANGE, MAX_WALL_ANGLE_DEG = (7.0, 70.0), 14.0
MIN_WALL_LENGTH_RATIO, MAX_WALL_LENGTH_RATIO = 0.45, 8.0  # of the cylinder's width
MAX_WALL_OFFSET_RATIO = 3.0  # between the two walls
LEAD_GAP_RATIO, MAX_LEAD_ANGLE_DEG = 0.7, 15.0  # the ratio is of the cylinder's width
MAX_CORNER_GAP = 9.0
MAX_PLATE_STROKE_RATIO = 3.2  # length of its stroke / size of a plate; a longer stroke is a box
SCORE, BONUS = 0.8, 1.0


def detect_slender_dampers(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield each rod of `ink` that ends in a plate between two walls, which a base joins behind the plate."""
    for rod in ink.lines:
        if rod.size > MIN_ROD_LENGTH:
            for inner, outer in rod.segment, rod.segment[::-1]:
                for plate in ink.find_nearby_edges(inner, PLATE_GAP):
                    if (
                        PLATE_SIZE_RANGE[0] < plate.size < PLATE_SIZE_RANGE[1]
                        and abs(plate.midpoint - inner) < PLATE_GAP
                        and compute_line_angle_deg(plate.polyline.axis, rod.direction) > MIN_PLATE_ANGLE_DEG
                        and ink.get_probability(plate, "hatching") < 0.9
                        and not is_ring(plate.polyline)
                        and plate.stroke.length < MAX_PLATE_STROKE_RATIO * plate.size
                    ):
                        yield from _detect_cylinder(ink, rod, plate, inner, outer)


def _detect_cylinder(
    ink: FigureInk, rod: Edge, plate: Edge, inner: complex, outer: complex
) -> Iterator[MarkHypothesis]:
    axis = normalize_vector(outer - inner)
    walls: dict[bool, tuple[float, Edge]] = {}
    for edge in ink.find_nearby_edges(inner, WALL_OFFSET_RANGE[1]):
        offset = ((edge.midpoint - inner) / axis).imag
        positions = sorted(((end - inner) / axis).real for end in edge.segment)
        if (
            edge.shape == "line"
            and abs(offset) > WALL_OFFSET_RANGE[0]
            and compute_line_angle_deg(edge.direction, axis) < MAX_WALL_ANGLE_DEG
            and positions[0] < 0 < positions[1] + PLATE_GAP / 2 < rod.size + PLATE_GAP
            and abs(offset) < walls.get(offset > 0, (np.inf,))[0]
        ):
            walls[offset > 0] = abs(offset), edge
    if len(walls) < 2:
        return
    (near_offset, first), (far_offset, second) = sorted(walls.values(), key=lambda wall: wall[0])
    width = near_offset + far_offset
    # A plate that continues a wall, or spans the ends of both, is the side of a box, with a line tied to it.
    if plate.stroke in (first.stroke, second.stroke) or all(
        min(abs(end - plate_end) for end in wall.segment for plate_end in plate.segment) < MAX_CORNER_GAP
        for wall in (first, second)
    ):
        return
    corners = [min(wall.segment, key=lambda end: (end / axis).real) for wall in (first, second)]
    base = (corners[0] + corners[1]) / 2
    if ink.has_text_in([*corners, *(corner + inner - base for corner in corners[::-1])]):
        return
    base_edges = [
        edge
        for edge in ink.find_nearby_edges(base, width / 2)
        if edge not in (rod, plate, first, second)
        and not (edge.shape == "line" and compute_line_angle_deg(edge.direction, axis) < MAX_LEAD_ANGLE_DEG)
        and abs(edge.midpoint - base) + edge.size / 2 < abs(corners[0] - base) + width / 2
    ]
    if not (
        base_edges
        and far_offset < MAX_WALL_OFFSET_RATIO * near_offset
        and MIN_WALL_LENGTH_RATIO < max(first.size, second.size) / width < MAX_WALL_LENGTH_RATIO
    ):
        return
    edges = [rod, *ink.edges_by_stroke[plate.stroke], first, second, *base_edges]
    leads: list[tuple[list[Edge], complex]] = [([], base)]
    for line in ink.find_nearby_edges(base, LEAD_GAP_RATIO * width):
        near_end, far_end = sort_endpoints_by_distance(line.segment, base)
        if (
            line.shape == "line"
            and line not in edges
            and compute_line_angle_deg(line.direction, axis) < MAX_LEAD_ANGLE_DEG
            and ((far_end - near_end) / axis).real < 0
        ):
            leads.append(([line], far_end))
    for lead, start in leads:
        mark = create_symbol_mark(
            "damper", {"start": start, "end": outer, "edge": inner + 0.5j * width * axis}, SCORE
        )
        yield create_hypothesis(ink, mark, [*edges, *lead], bonus=BONUS)
