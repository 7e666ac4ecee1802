"""Restatement of marks as shapes: geometry with a provisional kind, before any context.

Besides the part kinds, a shape may be a line, a curve, a triangle or a dot. A circle is provisionally a
ball, a rectangle a block or a beam, and any other outline a plate.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import fmean

import numpy as np

from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size, find_nearby_pairs
from recognizer.geometry.planar import (
    compute_centroid,
    compute_polyline_distances,
    compute_vector_angle_deg,
    normalize_vector,
    resample_polyline,
    to_complex_list,
    to_line_frame,
    to_point,
)
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.rope_path import compute_sweep_rad
from sketch.reading.candidates import MAX_LETTER_SIZE, PartCandidate
from sketch.reading.kind_groups import ROUND_KINDS
from sketch.reading.marks import Mark
from sketch.reading.selection.hypothesis import Shape, derive_candidate
from sketch.reading.selection.scene import UNIT, is_on_axle
from sketch.reading.selection.symbol_shapes import compute_sense, create_symbol_shapes

MAX_PIN_RADIUS = 0.87 * UNIT
MAX_DOT_RADIUS = 0.23 * UNIT
MAX_FLAT_CORNER_OFFSET = 0.12 * UNIT
MIN_EDGE_LENGTH = 0.05 * UNIT
MIN_BEAM_ASPECT_RATIO = 6.0  # length / thickness
MIN_STRUCTURAL_ASPECT_RATIO = 3.5  # of a box that is a beam when it is pivoted, built in or under a load
RIGHT_ANGLE_TOLERANCE_DEG = 24.0
MAX_TAPER_DEG = 18.0  # between the opposite edges of a rectangle
MAX_EDGE_DIFFERENCE = 3 * UNIT  # between the opposite edges of a rectangle
MIN_OPPOSITE_EDGE_RATIO = 0.78  # shorter / longer
MAX_HUB_RADIUS_RATIO = 0.9  # a larger concentric circle retraces the rim
MAX_HUB_OFFSET_RATIO = 0.25  # fraction of the outer radius, between the centres
RIM_GAP = 0.4 * UNIT  # a curve this near a rim is on it
MAX_SPAN_BULGE_RATIO = 0.035  # fraction of a straight span's length
CURVE_SAMPLE_COUNT = 200
ARC_STEP_RAD = math.radians(3)
MIN_OVAL_VERTEX_COUNT = 8
MAX_OVAL_SIZE = 9 * UNIT
MAX_OVAL_GAP_RATIO = 0.25  # fraction of a curve's size, between its ends
MIN_RETRACE_OVERLAP, MAX_RETRACE_OFFSET = 1.5 * UNIT, 0.4 * UNIT
MIN_ROUNDNESS = 0.8  # least / greatest distance from the centre


def create_shapes(marks: Sequence[Mark]) -> list[Shape]:
    """Return the shapes of `marks`, ordered by position so that stroke order cannot decide a tie."""
    shapes = [shape for mark in marks for shape in _convert_mark(mark) if _has_nonzero_size(shape)]
    shapes = [shape for shape in shapes if not _is_letter_in_box(shape, shapes)]
    wheels = [shape for shape in shapes if shape.kind in ROUND_KINDS and shape.radius > MAX_PIN_RADIUS]
    shapes = [piece for shape in shapes for piece in _split_at_rims(shape, wheels)]
    shapes.sort(key=lambda shape: (shape.centre.real, shape.centre.imag))
    return _merge_concentric_circles(_merge_retraced_lines(shapes))


def compute_axis(box: Shape) -> tuple[list[complex], float]:
    """Return the ends of the long centre line of the block or beam `box`, and half its thickness."""
    if len(box.points) == 2:
        return list(box.points), box.radius
    first, second, third, fourth = (compute_centroid(face) for face in box.get_faces())
    long_axis, short_axis = sorted(
        ([first, third], [second, fourth]), key=lambda ends: -abs(ends[1] - ends[0])
    )
    return sorted(long_axis, key=lambda end: end.real), abs(short_axis[1] - short_axis[0]) / 2


def compute_aspect_ratio(box: Shape) -> float:
    """Return the length of the block or beam `box` divided by its thickness."""
    (start, end), half_thickness = compute_axis(box)
    return abs(end - start) / (2 * half_thickness) if half_thickness else math.inf


def get_corners(outline: Shape) -> list[complex]:
    """Return the corners of the polygon or beam `outline`, clockwise on the page."""
    faces = outline.get_faces()
    return [corner for face in faces for corner in face] if len(faces) == 2 else [face[0] for face in faces]


def fit_rectangle(corners: Sequence[complex]) -> list[complex]:
    """Return the corners of the rectangle that best fits the quadrilateral `corners`."""
    ports = {f"corner_{number}": to_point(corner) for number, corner in enumerate(corners, 1)}
    return to_complex_list(KINDS["block"].from_ports(ports)[0])


def _convert_mark(mark: Mark) -> list[Shape]:
    points = list(mark.points)
    match mark.kind:
        case "symbol":
            return create_symbol_shapes(mark)
        case "ground" if circle := _fit_circle(points):
            shape = PartCandidate("peg", [circle[0]], circle[1])
        case "curve" if _is_closed_oval(points):
            shape = PartCandidate("plate", points)
        case "line" | "curve" | "ground":
            shape = PartCandidate(mark.kind, points)
        case "arc":
            shape = PartCandidate("curve", _sample_arc(mark))
        case "circle" | "dot":
            is_dot = mark.kind == "dot" or mark.radius < MAX_DOT_RADIUS
            shape = PartCandidate("dot", points * 2) if is_dot else PartCandidate("ball", points, mark.radius)
        case "polygon":
            shape = _convert_polygon(points if _is_rectangle(points) else _remove_flat_corners(points))
        case "spiral":
            shape = PartCandidate("torsion_spring", points, mark.radius)
        case "arrow":
            shape = PartCandidate("force", points)
        case "curved_arrow":
            centre, tail, middle, tip = points
            shape = PartCandidate("torque", [centre, tail, tip], mark.radius)
            shape.assumed["sense"] = compute_sense(tail, middle, tip)
        case _:
            return []
    shape.marks = [mark]
    return [shape]


def _is_closed_oval(points: list[complex]) -> bool:
    size = compute_box_size(compute_bounding_box(points))
    return size < MAX_OVAL_SIZE and abs(points[-1] - points[0]) < min(MAX_OVAL_GAP_RATIO * size, UNIT)


def _is_letter_in_box(shape: Shape, shapes: list[Shape]) -> bool:
    """Return whether `shape` is a short ground wholly inside a block, as an F or an E may seem."""
    return (
        shape.kind == "ground"
        and not shape.is_picked
        and compute_box_size(shape.bounding_box) < MAX_LETTER_SIZE
        and any(box.kind == "block" and not any(map(box.compute_distance, shape.points)) for box in shapes)
    )


def _fit_circle(points: list[complex]) -> tuple[complex, float] | None:
    """Return the centre and radius of the polyline `points` if it is closed and circular."""
    if len(points) < MIN_OVAL_VERTEX_COUNT or points[0] != points[-1]:
        return None
    centre = compute_centroid(compute_bounding_box(points))
    radii = [abs(point - centre) for point in points]
    return (centre, fmean(radii)) if min(radii) > MIN_ROUNDNESS * max(radii) else None


def _has_nonzero_size(shape: Shape) -> bool:
    if shape.kind in ROUND_KINDS:
        return shape.radius > 0
    return shape.kind == "dot" or all(abs(b - a) > MIN_EDGE_LENGTH for a, b in pairwise(shape.points))


def _sample_arc(arc: Mark) -> list[complex]:
    centre, start, middle, end = arc.points
    signed_radius = arc.radius if compute_sense(start, middle, end) == "clockwise" else -arc.radius
    sweep_rad = compute_sweep_rad((centre, signed_radius), start, end)
    step_count = max(2, min(math.ceil(abs(sweep_rad) / ARC_STEP_RAD), int(abs(sweep_rad) * arc.radius / 4)))
    angles_rad = cmath.phase(start - centre) + np.linspace(0, sweep_rad, step_count + 1)
    return [centre + cmath.rect(arc.radius, angle_rad) for angle_rad in angles_rad]


def _split_at_rims(shape: Shape, wheels: list[Shape]) -> list[Shape]:
    """Return the straight spans of a curve that bends only around `wheels`, or else `shape` itself."""
    if shape.kind != "curve" or not wheels:
        return [shape]
    points = resample_polyline(np.array(shape.points), CURVE_SAMPLE_COUNT)
    is_on_rim = np.any([abs(abs(points - wheel.centre) - wheel.radius) < RIM_GAP for wheel in wheels], axis=0)
    runs = [
        [point for point, _ in run]
        for on_rim, run in groupby(zip(points.tolist(), is_on_rim, strict=True), itemgetter(1))
        if not on_rim
    ]
    spans = [run for run in runs if abs(run[-1] - run[0]) > UNIT]
    are_straight = all(
        compute_polyline_distances(np.array(span), [span[0], span[-1]]).max()
        < max(RIM_GAP, MAX_SPAN_BULGE_RATIO * abs(span[-1] - span[0]))
        for span in spans
    )
    if not (spans and are_straight and is_on_rim.any()):
        return [shape]
    return [derive_candidate([shape], "line", points=[span[0], span[-1]]) for span in spans]


def _remove_flat_corners(corners: list[complex]) -> list[complex]:
    """Return `corners` without those in line with their neighbours, such as the tip of an overshoot."""
    while 3 < len(corners) < MIN_OVAL_VERTEX_COUNT:
        offsets = [
            abs(to_line_frame(corners[index - 1], corners[index - 2], corner).imag)
            for index, corner in enumerate(corners)
        ]
        if min(offsets) > MAX_FLAT_CORNER_OFFSET:
            break
        del corners[offsets.index(min(offsets)) - 1]
    return corners


def _convert_polygon(corners: list[complex]) -> Shape:
    if len(corners) == 3:
        return PartCandidate("triangle", corners)
    if not _is_rectangle(corners):
        return PartCandidate("plate", corners)
    box = PartCandidate("block", fit_rectangle(corners))
    return (
        box
        if compute_aspect_ratio(box) < MIN_BEAM_ASPECT_RATIO
        else PartCandidate("beam", *compute_axis(box))
    )


def _is_rectangle(corners: list[complex]) -> bool:
    if len(corners) != 4:
        return False
    edges = [end - start for start, end in pairwise([*corners, corners[0]])]
    lengths = sorted(map(abs, edges))
    if lengths[1] * MIN_BEAM_ASPECT_RATIO < lengths[2]:  # the ends of a beam are too short to measure
        return True
    is_tapered = any(
        (
            compute_vector_angle_deg(edges[k], -edges[k + 2]) > MAX_TAPER_DEG
            or abs(edges[k + 1] + edges[k - 1]) > MAX_EDGE_DIFFERENCE
        )
        and min(abs(edges[k + 1]), abs(edges[k - 1]))
        < MIN_OPPOSITE_EDGE_RATIO * max(abs(edges[k + 1]), abs(edges[k - 1]))
        and abs(edges[k + 1] + edges[k - 1]) > UNIT
        for k in (0, 1)
    )
    return not is_tapered and all(
        abs(compute_vector_angle_deg(first, second) - 90) < RIGHT_ANGLE_TOLERANCE_DEG
        for first, second in pairwise(edges)
    )


def _merge_retraced_lines(shapes: list[Shape]) -> list[Shape]:
    """Return `shapes` with each line that retraces a longer one absorbed into it, extending it if needed."""
    lines = sorted((shape for shape in shapes if shape.kind == "line"), key=lambda line: -line.length)
    merged_lines: dict[Shape, Shape | None] = {line: line for line in lines}
    for first, second in find_nearby_pairs(lines, [line.bounding_box for line in lines], MAX_RETRACE_OFFSET):
        longer, shorter = merged_lines[first], merged_lines[second]
        if not (longer and shorter):
            continue
        start, end = sorted(
            (to_line_frame(point, *longer.endpoints) for point in shorter.points),
            key=lambda point: point.real,
        )
        overlap = min(end.real, longer.length) - max(start.real, 0)
        if (
            overlap > max(MIN_RETRACE_OVERLAP, shorter.length / 2)
            and max(abs(start.imag), abs(end.imag)) < MAX_RETRACE_OFFSET
        ):
            axis = normalize_vector(longer.direction_vector)
            points = [
                longer.points[0] + axis * distance
                for distance in (min(start.real, 0), max(end.real, longer.length))
            ]
            merged_lines[first], merged_lines[second] = (
                derive_candidate([longer, shorter], "line", points=points),
                None,
            )
    return [merged for shape in shapes if (merged := merged_lines.get(shape, shape))]


def _merge_concentric_circles(shapes: list[Shape]) -> list[Shape]:
    """Return `shapes` with each set of concentric circles, and its axle dot, as one stepped wheel."""
    circles = [shape for shape in shapes if shape.kind in (*ROUND_KINDS, "dot")]
    wheels: dict[Shape, Shape] = {}
    absorbed_shapes: set[Shape] = set()
    for outer in sorted(circles, key=lambda circle: -circle.radius):
        if outer in absorbed_shapes or outer.kind == "dot":
            continue
        centred = [
            circle
            for circle in circles
            if circle is not outer
            and circle not in absorbed_shapes
            and circle not in wheels
            and not circle.is_picked
            and is_on_axle(circle.points[0], outer)
        ]
        hubs = [
            circle
            for circle in centred
            if circle.radius > MAX_PIN_RADIUS
            and abs(circle.centre - outer.centre) < MAX_HUB_OFFSET_RATIO * outer.radius
        ]
        members = hubs + [circle for circle in centred if circle.kind == "dot"]
        absorbed_shapes.update(members)
        wheels[outer] = derive_candidate(
            [outer, *members],
            outer.kind,
            inner_radii=sorted(
                (hub.radius for hub in hubs if hub.radius < MAX_HUB_RADIUS_RATIO * outer.radius), reverse=True
            ),
            has_axle_dot=any(circle.radius <= MAX_PIN_RADIUS for circle in centred),
        )
    return [wheels.get(shape, shape) for shape in shapes if shape not in absorbed_shapes]
