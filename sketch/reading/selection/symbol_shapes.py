"""The shapes of a symbol mark, from its ports and its kind's capabilities."""

from itertools import pairwise

from recognizer.geometry.planar import (
    compute_centroid,
    compute_cross_product,
    compute_dot_product,
    compute_segment_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_line_frame,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.kinds.load import KIND as LOAD
from sketch.mechanism.parts import Setting
from sketch.mechanism.rope_path import compute_span
from sketch.reading.candidates import PartCandidate
from sketch.reading.features.curve_fitting import fit_curve
from sketch.reading.features.stroke_features import (
    collect_ink_points,
    concatenate_strokes,
    fit_bare_triangle,
    get_stroke_features,
)
from sketch.reading.marks import Mark
from sketch.reading.selection.hypothesis import Shape
from sketch.reading.selection.scene import UNIT

SUPPORT_HEIGHT_RANGE = (2 * UNIT, 5 * UNIT)
MIN_PICKED_LINE_LENGTH = 1.8 * UNIT
# Fraction of the ink's size; closer end ports mean that the ink fits the picked symbol poorly.
MIN_PORT_SPAN_RATIO = 0.3
# Fraction of half a slider's thickness; a guide this near its centre passes through it.
MAX_GUIDE_ROD_OFFSET_RATIO = 0.6

type Ports = dict[str, complex]


def create_symbol_shapes(mark: Mark) -> list[Shape]:
    """Return the shapes of the symbol `mark`: its part, and any supports, ropes or guides in it."""
    if mark.name not in KINDS:
        return []
    shapes = (mark.picked and _create_picked_lines(mark)) or (_create_from_ports(mark) if mark.ports else [])
    for shape in shapes:
        shape.marks, shape.is_picked = [mark], mark.picked and shape.kind != "line"
    return shapes


def compute_sense(tail: complex, middle: complex, tip: complex) -> Setting:
    """Return the `sense` setting of a curved arrow from `tail` through `middle` to `tip`."""
    return "clockwise" if compute_cross_product(tip - tail, middle - tail) < 0 else "anticlockwise"


def _create_picked_lines(mark: Mark) -> list[Shape]:
    """Return the long segments that the user classified as rods, or as ground that is solid below."""
    polylines = [polyline for stroke in mark.strokes for polyline in get_stroke_features(stroke).primitives]
    if not polylines or any(
        len(polyline) > 2 or abs(polyline[1] - polyline[0]) < MIN_PICKED_LINE_LENGTH for polyline in polylines
    ):
        return []
    if mark.name == "ground" and len(mark.strokes) == 1:
        vertices = [polylines[0][0], *(polyline[1] for polyline in polylines)]
        rightward_extent = sum(
            (b - a).real
            for a, b in pairwise(vertices)
            if min(a.imag, b.imag) <= compute_centroid(vertices).imag
        )
        return [PartCandidate("ground", vertices if rightward_extent >= 0 else vertices[::-1])]
    return [PartCandidate("rod", list(polyline)) for polyline in polylines] if mark.name == "rod" else []


def _create_from_ports(mark: Mark) -> list[Shape]:
    kind, ports = KINDS[mark.name], {name: to_complex(point) for name, point in mark.ports.items()}
    if not {port.name for port in kind.ports} <= {*ports, "edge"}:
        return []
    points, radius = kind.from_ports(mark.ports)
    shape, included_shapes = PartCandidate(kind.name, to_complex_list(points), radius), []
    if (
        mark.picked
        and "end" in ports
        and len(points) == 2
        and shape.length < MIN_PORT_SPAN_RATIO * (ink := concatenate_strokes(mark.strokes)).size
    ):
        shape.points = list(ink.endpoints)
    elif kind.shape is PartShape.SURFACE:
        shape.points = _fit_ground_to_stroke(_get_surface_polyline(ports), mark)
    elif kind.shape is PartShape.CURVED_ARROW:
        middle = complex(collect_ink_points(mark.strokes).mean())
        shape.assumed["sense"] = compute_sense(ports["tail"], middle, ports["tip"])
    elif kind.shape is PartShape.ARROW_ROW:
        shape.assumed |= LOAD.create_direction_settings(ports)
        if "low" in ports and (height := abs(ports["tail"] - ports["end"])):
            shape.assumed |= LOAD.create_taper_settings(abs(ports["low"] - ports["start"]) / height)
    elif (
        kind.name == "pivot"
        and not mark.picked
        and mark.strokes
        and (corners := fit_bare_triangle(mark.strokes))
    ):
        shape = PartCandidate("triangle", list(corners))
    elif kind.is_clamped and "edge" not in ports and not mark.picked:
        return _create_wall_and_line(shape, mark)
    elif kind.is_beam and len(mark.strokes) > 1:
        included_shapes = [
            _create_beam_support(shape, ports[name], mark) for name in ports if name.startswith("support")
        ]
    elif kind.is_pulley:
        included_shapes = _create_stem_and_ropes(shape, ports, mark)
    elif kind.is_slider and "guide_start" in ports:
        included_shapes = _create_guides(shape, ports["guide_start"], ports["guide_end"], mark)
    return [shape, *included_shapes]


def _get_surface_polyline(ports: Ports) -> list[complex]:
    via_count = sum(name.startswith("via_") for name in ports)
    polyline = [ports["start"], *(ports[f"via_{k + 1}"] for k in range(via_count)), ports["end"]]
    return (
        polyline
        if compute_cross_product(polyline[1] - polyline[0], ports["inside"] - polyline[0]) >= 0
        else polyline[::-1]
    )


def _fit_ground_to_stroke(polyline: list[complex], mark: Mark) -> list[complex]:
    """Return `polyline` refitted to the longest stroke of `mark`, unaffected by hatch marks and jitter."""
    longest_stroke = max(map(get_stroke_features, mark.strokes), key=lambda features: features.size)
    if len(polyline) > 2 and any(len(primitive) > 2 for primitive in longest_stroke.primitives):
        curve = fit_curve(longest_stroke.stroke)
        return curve if abs(curve[0] - polyline[0]) < abs(curve[-1] - polyline[0]) else curve[::-1]
    endpoints = longest_stroke.polyline.sort_endpoints(polyline[0])
    is_near = all(abs(a - b) < 2 * UNIT for a, b in zip(endpoints, polyline, strict=False))
    return (
        list(endpoints)
        if len(polyline) == 2 and is_near and longest_stroke.polyline.is_straight
        else polyline
    )


def _create_beam_support(beam: Shape, apex: complex, mark: Mark) -> Shape:
    """Return the pivot for the triangle at `apex`, with its pin on the edge of `beam`."""
    axis, local_apex = normalize_vector(beam.direction_vector), to_line_frame(apex, *beam.endpoints)
    down = axis * (1j if local_apex.imag >= 0 else -1j)
    depth = ((collect_ink_points(mark.strokes) - beam.points[0]) / down).real.max() - beam.radius
    pin = beam.points[0] + axis * min(max(local_apex.real, 0), beam.length) + down * beam.radius
    height = min(max(float(depth), SUPPORT_HEIGHT_RANGE[0]), SUPPORT_HEIGHT_RANGE[1])
    return PartCandidate("pivot", [pin, pin + down * height], is_bare_triangle=True)


def _create_wall_and_line(cantilever: Shape, mark: Mark) -> list[Shape]:
    """Return `cantilever` as a line and a wall, since the line may be a boom or a tether.

    The line is welded to the wall later only if nothing else supports it.
    """
    normal = 1j * normalize_vector(cantilever.direction_vector)
    wall = max(
        (get_stroke_features(stroke).polyline for stroke in mark.strokes),
        key=lambda polyline: polyline.size * abs(compute_dot_product(polyline.axis, normal)),
    )
    return [
        PartCandidate("line", cantilever.points),
        PartCandidate(
            "ground", sorted(wall.endpoints, key=lambda endpoint: compute_dot_product(endpoint, normal))
        ),
    ]


def _create_stem_and_ropes(wheel: Shape, ports: Ports, mark: Mark) -> list[Shape]:
    """Return a pulley's stem and ropes as lines, so that it is interpreted like one drawn line by line."""
    centre, ink = wheel.points[0], collect_ink_points(mark.strokes)
    stem = [(centre, ports["mount"])] if "mount" in ports else []
    rope_ends = [(ports[name], sign) for name, sign in (("rope_1", 1), ("rope_2", -1)) if name in ports]
    rope_pairs = [
        [compute_span((end, 0), (centre, sense * sign * wheel.radius)) for end, sign in rope_ends]
        for sense in (1, -1)
    ]
    ropes = min(rope_pairs, key=lambda pair: sum(abs(ink - compute_centroid(rope)).min() for rope in pair))
    return [PartCandidate("line", list(line)) for line in stem + ropes]


def _create_guides(slider: Shape, start: complex, end: complex, mark: Mark) -> list[Shape]:
    """Return the rod that `slider` moves on, or the two walls of its slot."""
    half_thickness = max(abs(to_line_frame(corner, start, end).imag) for corner in slider.points)
    outside_points = [
        point for point in collect_ink_points(mark.strokes).tolist() if slider.compute_distance(point) > UNIT
    ]
    if (
        min((compute_segment_distance(point, (start, end)) for point in outside_points), default=0)
        < MAX_GUIDE_ROD_OFFSET_RATIO * half_thickness
    ):
        return [PartCandidate("rod", [start, end])]
    offset = 1j * normalize_vector(end - start) * half_thickness
    return [
        PartCandidate("ground", [start + offset, end + offset]),
        PartCandidate("ground", [end - offset, start - offset]),
    ]
