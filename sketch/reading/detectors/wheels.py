"""Detection of balls and pulleys: a circle, with its axle, stem and ropes."""

from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import compute_vector_angle_deg, normalize_vector
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.outlines import Outline, score_isolated_outline
from recognizer.grouping.polylines import Polyline, collect_stroke_ids
from recognizer.grouping.stroke_index import StrokeIndex

# Lengths are in wheel radii.
MAX_AXLE_SIZE, MAX_RING_SIZE, MAX_AXLE_OFFSET = 0.45, 0.9, 0.4
MIN_RING_LENGTH_RATIO = 2.3  # arc length / size
MAX_STEM_OFFSET, MIN_STEM_LENGTH = 0.75, 1.15
MAX_STEM_LENGTH_WITHOUT_AXLE = 4.0  # a longer line to the circle's centre is a pendulum's rod
MAX_ROPE_WIDTH_RATIO = 0.2
ROPE_END_DISTANCE_RANGE = (0.55, 1.65)  # from the centre
ROPE_OFFSET_RANGE = (0.5, 1.45)  # distance from the centre to the rope's line
MIN_ROPE_LENGTH = 1.35  # from the centre to its free end
MIN_ROPE_SEPARATION = 0.9  # at the rim; a pivot's edges would meet there
MAX_LINE_COUNT = 6
MAX_ROPE_ANGLE_DEG = 125
MIN_WHEEL_RADIUS = 16.0  # page units; a smaller circle on a line is a joint
COMPLETE_PULLEY_SCORE = 0.6  # the minimum for an outline with a stem and ropes, however irregular


def detect_wheels(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the ball and pulley hypotheses in `stroke_index`."""
    for loop in stroke_index.loops:
        ports = {"centre": loop.centre, "rim": loop.centre + loop.radius}
        if score := score_isolated_outline(loop.circle_score):
            yield Hypothesis("ball", loop.stroke_ids, score, ports)
        if loop.circle_score or (
            max(loop.box_score, loop.triangle_score) < 1 and loop.size < 2.2 * loop.width
        ):
            yield from _detect_pulleys(stroke_index, loop, ports)


def _detect_pulleys(
    stroke_index: StrokeIndex, wheel: Outline, ports: dict[str, complex]
) -> Iterator[Hypothesis]:
    centre, radius = wheel.centre, wheel.radius
    nearby_polylines = stroke_index.find_nearby_polylines(centre, 2 * radius, wheel.stroke_ids)
    axles = [polyline for polyline in nearby_polylines if _is_axle(polyline, wheel)]
    zigzag_ids = collect_stroke_ids(
        [zigzag.polyline for zigzag in stroke_index.zigzag_fits if len(zigzag.polyline.stroke_ids) == 1]
    )
    lines = [
        stroke_polyline
        for stroke_polyline in nearby_polylines
        if stroke_polyline.width_ratio < MAX_ROPE_WIDTH_RATIO
        and stroke_polyline.size > radius / 2
        and stroke_polyline not in axles
    ]
    # A spring attached to the axle is not a stem.
    lines = [line for line in lines if not line.stroke_ids & zigzag_ids]
    lines = sorted(lines, key=lambda line: abs(line.sort_endpoints(centre)[0] - centre))[:MAX_LINE_COUNT]
    hubs: list[tuple[list[Polyline], dict[str, complex]]] = [(axles, ports)] if axles else []
    for line in lines:
        inner, outer = line.sort_endpoints(centre)
        if abs(inner - centre) < MAX_STEM_OFFSET * radius and abs(outer - centre) > MIN_STEM_LENGTH * radius:
            hubs.append(([*axles, line], ports | {"mount": outer}))
    for hub, hub_ports in hubs:
        stroke_ids, stem_length = (
            wheel.stroke_ids | collect_stroke_ids(hub),
            abs(hub_ports.get("mount", centre) - centre),
        )
        if wheel.circle_score:
            is_low_confidence = radius < MIN_WHEEL_RADIUS or (
                stem_length > MAX_STEM_LENGTH_WITHOUT_AXLE * radius and not axles
            )
            yield Hypothesis(
                "pulley", stroke_ids, wheel.circle_score, hub_ports, requires_isolation=is_low_confidence
            )
        ropes = [
            (line, *tangency)
            for line in lines
            if line not in hub and (tangency := _match_tangent_rope(line, wheel))
        ]
        for (first, end, sense), (second, other_end, other_sense) in combinations(ropes, 2):
            rope_angle_deg = compute_vector_angle_deg(end - first.midpoint, other_end - second.midpoint)
            are_separated = (
                abs(first.sort_endpoints(centre)[0] - second.sort_endpoints(centre)[0])
                > MIN_ROPE_SEPARATION * radius
            )
            if sense != other_sense and are_separated and rope_angle_deg < MAX_ROPE_ANGLE_DEG:
                rope_ports = {"rope_1": end, "rope_2": other_end}
                yield Hypothesis(
                    "pulley",
                    stroke_ids | first.stroke_ids | second.stroke_ids,
                    max(wheel.circle_score, COMPLETE_PULLEY_SCORE),
                    hub_ports | rope_ports,
                )


def _is_axle(polyline: Polyline, wheel: Outline) -> bool:
    max_size = MAX_RING_SIZE if polyline.length > MIN_RING_LENGTH_RATIO * polyline.size else MAX_AXLE_SIZE
    return (
        polyline.size < max_size * wheel.radius
        and abs(polyline.midpoint - wheel.centre) < MAX_AXLE_OFFSET * wheel.radius
    )


def _match_tangent_rope(line: Polyline, wheel: Outline) -> tuple[complex, bool] | None:
    """Return the free end of `line` and its winding sense if it is tangent to `wheel`; otherwise None."""
    inner, outer = line.sort_endpoints(wheel.centre)
    local_point = (inner - wheel.centre) / normalize_vector(outer - inner) / wheel.radius
    is_tangent = (
        ROPE_END_DISTANCE_RANGE[0] < abs(local_point) < ROPE_END_DISTANCE_RANGE[1]
        and ROPE_OFFSET_RANGE[0] < abs(local_point.imag) < ROPE_OFFSET_RANGE[1]
    )
    return (
        (outer, local_point.imag > 0)
        if is_tangent and abs(outer - wheel.centre) > MIN_ROPE_LENGTH * wheel.radius
        else None
    )
