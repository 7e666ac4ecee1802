"""Detection of support symbols: a triangle with a pin, wheels, a base line or hatching."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from recognizer.geometry.planar import compute_line_angle_deg, compute_vector_angle_deg, normalize_vector
from recognizer.grouping.polylines import StrokeIds, compute_ramp_score
from sketch.reading.detectors.supports import (
    APEX_ANGLE_RANGE_DEG,
    COMPLETE_SUPPORT_SCORE,
    MAX_LINE_RATIO,
    ROLLER_DISTANCE_RATIO_RANGE,
    Triangle,
    compute_orientation_cost,
    measure_line_distance,
)
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import (
    MarkHypothesis,
    compute_edge_weight,
    create_hypothesis,
    create_symbol_mark,
)
from sketch.reading.extraction.surfaces import compute_hatch_weight, find_hatch_candidates

MIN_SIZE, MAX_OPEN_SIZE = 18.0, 170.0
# A larger triangle is a wedge or a frame, unless its hatch marks or wheels have this fraction of its size.
MAX_TYPICAL_SIZE, MIN_ATTACHMENT_RATIO = 240.0, 0.14
MIN_ASYMMETRY_DEG, MAX_ASYMMETRY_DEG = 7.0, 30.0
MAX_LARGE_ASYMMETRY_DEG = 17.0  # for a large triangle of several strokes, which may be the corner of a box
MAX_SHORT_BASE_LENGTH, MAX_SHORT_LINE_LENGTH = 60.0, 110.0
MAX_SMALL_PIN_RADIUS = 17.0  # a larger circle around the apex is a wheel, but one on top of it is a pin
MAX_PIN_HEIGHT_RATIO = 0.95
PIN_GAP, PIN_GAP_RATIO = 5.0, 0.15  # summed with the pin's radius; the ratio is of the height
WHEEL_RADIUS_RATIO_RANGE = (0.04, 0.42)  # of the base length
WHEEL_DEPTH_RANGE_RADII = (0.0, 2.8)
MAX_WHEEL_OFFSET_RATIO = 0.75
MAX_WHEEL_ARROWHEAD_PROBABILITY = 0.5  # a reaction's closed arrowhead is also a loop under the base
HATCH_GAP, HATCH_GAP_RATIO = 9.0, 0.12  # summed: from the base to a mark; the ratio is of the height
MIN_HATCH_COUNT = 2
MIN_ROLLER_GAP, DOUBTFUL_DEPTH = 12.0, 4.0  # from the base to its line; so near it, the other kind is a rival
MIN_UNHATCHED_SIZE = 30.0  # a smaller triangle with only a line is an arrowhead
MAX_OPEN_LEG_DISTANCE_RATIO = 0.22
MIN_SCORE, HULL_SCORE_MARGIN = 0.2, 0.1
ORIENTATION_WEIGHT = 0.001  # per degree of orientation cost
SURFACE_BONUS, COMPLETE_BONUS = 0.05, 0.5  # for a base on a long surface; for hatching with a line or wheels
GROUND_HATCH_DISCOUNT = 0.15  # so that a longer ground keeps the marks that it can explain


def detect_supports(ink: FigureInk, outlines: Sequence[MarkHypothesis]) -> Iterator[MarkHypothesis]:
    """Yield the pivots and rollers of `ink`. `outlines` are its dots, circles and polygons."""
    circles = [outline for outline in outlines if outline.mark.kind in ("circle", "dot")]
    hatch_candidates = find_hatch_candidates(ink)
    supports: dict[frozenset[Edge], list[MarkHypothesis]] = defaultdict(list)
    for edges, triangle in _generate_triangles(ink, outlines):
        legs = triangle.left - triangle.apex, triangle.right - triangle.apex
        size = max(*map(abs, legs), triangle.base_length)
        if (
            size > MIN_SIZE
            and ink.truss_members.isdisjoint(edges)
            and (triangle.is_closed or size < MAX_OPEN_SIZE)
            and APEX_ANGLE_RANGE_DEG[0] < compute_vector_angle_deg(*legs) < APEX_ANGLE_RANGE_DEG[1]
            and compute_vector_angle_deg(sum(legs), triangle.base_normal)
            < (
                MAX_ASYMMETRY_DEG
                if size < MAX_SHORT_LINE_LENGTH or edges[0].stroke is edges[-1].stroke
                else MAX_LARGE_ASYMMETRY_DEG
            )
        ):
            nearby_circles = [
                circle
                for circle in circles
                if abs(circle.mark.points[0] - triangle.base_centre) < 2 * size
                and not set(circle.edges) & set(edges)
            ]
            for support in _detect_attachments(ink, edges, triangle, nearby_circles, hatch_candidates):
                supports[frozenset(edges if triangle.is_closed else support.edges)].append(support)
    # The attachments show which side of a triangle is its base, even if a wall wins its hatch marks.
    for hypotheses in supports.values():
        counts = [len(hypothesis.edges) + 2 * len(hypothesis.optional_edges) for hypothesis in hypotheses]
        yield from (entry for entry, count in zip(hypotheses, counts, strict=True) if 2 * count > max(counts))


def _generate_triangles(
    ink: FigureInk, outlines: Sequence[MarkHypothesis]
) -> Iterator[tuple[tuple[Edge, ...], Triangle]]:
    """Yield each closed triangle in its three orientations, and each open one."""
    shapes: dict[frozenset[Edge], tuple[tuple[Edge, ...], Sequence[complex], float]] = {}
    for loop in ink.stroke_index.loops:
        if loop.triangle_score or (max(loop.circle_score, loop.box_score) < 1 and loop.closure_score > 0.5):
            edges = ink.get_edges(loop.stroke_ids)
            shapes[frozenset(edges)] = edges, loop.triangle_corners, loop.triangle_score
    # The intersections of its sides give a triangle more accurate corners than its hull does.
    for outline in sorted(outlines, key=lambda outline: outline.mark.score):
        if outline.mark.kind == "polygon" and len(outline.mark.points) == 3:
            key, score = frozenset(outline.edges), outline.mark.score
            hull_score = shapes[key][2] if key in shapes else 0
            if score > hull_score - HULL_SCORE_MARGIN:
                shapes[key] = outline.edges, outline.mark.points, max(score, hull_score)
    for edges, corners, score in shapes.values():
        for index in range(3):
            apex, left, right = corners[index], corners[index - 1], corners[index - 2]
            yield edges, Triangle(StrokeIds(), apex, left, right, score)
            # The base of a small triangle is too short to have a reliable direction.
            centre, half_base = (left + right) / 2, abs(right - left) / 2
            offset = 1j * half_base * normalize_vector(centre - apex)
            if 2 * half_base < MAX_SHORT_BASE_LENGTH and (
                MIN_ASYMMETRY_DEG < compute_line_angle_deg(offset, right - left) < MAX_ASYMMETRY_DEG
            ):
                yield edges, Triangle(StrokeIds(), apex, centre - offset, centre + offset, 0.9 * score)
    for bend in ink.stroke_index.v_shapes:
        left, apex, right = bend.corners
        yield (
            ink.get_edges(bend.polyline.stroke_ids),
            Triangle(StrokeIds(), apex, left, right, bend.score, is_closed=False),
        )


def _detect_attachments(
    ink: FigureInk,
    edges: tuple[Edge, ...],
    triangle: Triangle,
    circles: list[MarkHypothesis],
    hatch_candidates: list[Edge],
) -> Iterator[MarkHypothesis]:
    pin = min(
        (circle for circle in circles if _is_pin(circle, triangle)),
        key=lambda circle: abs(circle.mark.points[0] - triangle.apex),
        default=None,
    )
    wheels = [
        circle
        for circle in circles
        if triangle.is_closed
        and _is_wheel(circle, triangle)
        and ink.get_probability(circle.edges[0], "arrowhead") < MAX_WHEEL_ARROWHEAD_PROBABILITY
    ]
    if len(wheels) == 1 and abs(triangle.to_local(wheels[0].mark.points[0]).imag) > triangle.base_length / 3:
        wheels = []  # a pin at a corner
    wheel_depth = max(
        (triangle.to_local(wheel.mark.points[0]).real + wheel.mark.radius for wheel in wheels), default=0.0
    )
    ports = {"pin": pin.mark.points[0] if pin else triangle.apex, "foot": triangle.base_centre}
    attachments = {
        edge: compute_edge_weight(ink, edge, 1, "shape")
        for circle in [*wheels, *([pin] if pin else [])]
        for edge in circle.edges
    }
    # Each base is its own line if it has one, its depth under the triangle, and whether it is a long surface.
    bases: list[tuple[Edge | None, float, bool]] = [(None, wheel_depth, False)] if triangle.is_closed else []
    for nearby in ink.find_nearby_edges(
        triangle.base_centre + wheel_depth * triangle.base_normal,
        ROLLER_DISTANCE_RATIO_RANGE[1] * triangle.height,
    ):
        if nearby.shape != "line" or nearby in edges:
            continue
        ratio = measure_line_distance(triangle, nearby.polyline, wheel_depth)
        if ratio is not None and (triangle.is_closed or abs(ratio) < MAX_OPEN_LEG_DISTANCE_RATIO):
            is_own = (
                nearby.size
                < (MAX_LINE_RATIO if wheels or nearby.size < MAX_SHORT_LINE_LENGTH else MAX_LINE_RATIO - 0.7)
                * triangle.base_length
                and abs(triangle.to_local(nearby.midpoint).imag) < triangle.base_length / 2
            )
            bases.append((nearby if is_own else None, wheel_depth + ratio * triangle.height, not is_own))
    min_raised_depth = max(ROLLER_DISTANCE_RATIO_RANGE[0] * triangle.height, MIN_ROLLER_GAP)
    for line, depth, is_on_surface in bases:
        is_raised = triangle.is_closed and depth > min_raised_depth
        name = "roller" if wheels or is_raised else "pivot"
        half_width = max(line.size / 2 if line else 0, 0.75 * triangle.base_length)
        hatching = {
            edge: compute_hatch_weight(ink, edge) - GROUND_HATCH_DISCOUNT * (line is None)
            for edge in hatch_candidates
            if edge not in edges and _is_under_base(edge, triangle, depth, half_width)
        }
        has_hatching = len(hatching) >= MIN_HATCH_COUNT
        if triangle.is_closed:
            is_support = has_hatching or bool(pin or line) or name == "roller"
        else:
            is_support = (has_hatching or bool(pin)) and (bool(line) or is_on_surface)
        size = max(triangle.base_length, triangle.height)
        is_support &= size > MIN_UNHATCHED_SIZE or has_hatching or bool(attachments)
        large_marks = [
            edge
            for edge in hatching
            if edge.size > MIN_ATTACHMENT_RATIO * size and ink.get_probability(edge, "hatching") > 0.1
        ]
        if (
            size > MAX_TYPICAL_SIZE
            and len(large_marks) < MIN_HATCH_COUNT
            and not _has_roller_proportions(triangle, wheels)
        ):
            continue
        score = max(triangle.score, COMPLETE_SUPPORT_SCORE if has_hatching and (pin or wheels) else 0)
        if not (triangle.is_closed and has_hatching):
            score *= compute_ramp_score(
                sum(ink.get_probability(e, "shape") for e in edges) / len(edges), (0.6, 0.1)
            )
        if is_support and score > MIN_SCORE:
            mark = create_symbol_mark(name, ports, score)
            if name == "roller" and line:  # the line is longer than the base, and so has a better direction
                normal = 1j * line.direction
                foot = ports["pin"] + normal * ((ports["foot"] - ports["pin"]) / normal).real
                mark = create_symbol_mark(name, ports | {"foot": foot}, score)
            if triangle.is_closed and not wheels and abs(depth - min_raised_depth) < DOUBTFUL_DEPTH:
                rival = create_symbol_mark("pivot" if is_raised else "roller", ports, score)
                mark = replace(mark, rivals=((rival,),))
            hypothesis = create_hypothesis(
                ink,
                mark,
                [*edges, *([line] if line else [])],
                attachments | hatching,
                0 if line or (is_raised and is_on_surface) else 1 if attachments else MIN_HATCH_COUNT,
            )
            orientation_cost = ORIENTATION_WEIGHT * compute_orientation_cost(triangle)
            bonus = SURFACE_BONUS * is_on_surface + COMPLETE_BONUS * (has_hatching and bool(wheels or line))
            yield replace(hypothesis, weight=hypothesis.weight - orientation_cost + bonus)


def _has_roller_proportions(triangle: Triangle, wheels: Sequence[MarkHypothesis]) -> bool:
    """Return whether `triangle` is isosceles, unlike a wedge, and has a row of large `wheels`."""
    min_diameter = MIN_ATTACHMENT_RATIO * max(triangle.base_length, triangle.height)
    asymmetry_deg = compute_vector_angle_deg(triangle.base_centre - triangle.apex, triangle.base_normal)
    large_wheels = [wheel.mark for wheel in wheels if 2 * wheel.mark.radius > min_diameter]
    return asymmetry_deg < MAX_LARGE_ASYMMETRY_DEG and any(
        abs(first.points[0] - second.points[0]) > max(first.radius, second.radius)
        for first, second in combinations(large_wheels, 2)
    )


def _is_pin(circle: MarkHypothesis, triangle: Triangle) -> bool:
    radius = circle.mark.radius
    offset = (circle.mark.points[0] - triangle.apex) / -triangle.base_normal
    gap = PIN_GAP + PIN_GAP_RATIO * triangle.height
    if radius < MAX_SMALL_PIN_RADIUS:
        return radius < MAX_PIN_HEIGHT_RATIO * triangle.height and abs(offset) < radius + gap
    return (
        radius < MAX_PIN_HEIGHT_RATIO * triangle.height
        and abs(offset.imag) < gap + 0.6 * radius
        and (radius / 2 if radius > triangle.height / 3 else -gap) < offset.real < 1.5 * radius + gap
    )


def _is_wheel(circle: MarkHypothesis, triangle: Triangle) -> bool:
    centre, radius = triangle.to_local(circle.mark.points[0]), circle.mark.radius
    return (
        circle.mark.kind == "circle"
        and WHEEL_RADIUS_RATIO_RANGE[0] < radius / triangle.base_length < WHEEL_RADIUS_RATIO_RANGE[1]
        and WHEEL_DEPTH_RANGE_RADII[0] < centre.real / radius < WHEEL_DEPTH_RANGE_RADII[1]
        and abs(centre.imag) < MAX_WHEEL_OFFSET_RATIO * triangle.base_length
    )


def _is_under_base(edge: Edge, triangle: Triangle, depth: float, half_width: float) -> bool:
    """Return whether `edge` is a hatch mark that starts at `depth` under the base, within `half_width`."""
    if abs(edge.midpoint - triangle.base_centre) > half_width + abs(depth) + edge.size:
        return False
    root, tip = sorted((triangle.to_local(end) - depth for end in edge.segment), key=lambda end: end.real)
    return (
        abs(root.real) < HATCH_GAP + HATCH_GAP_RATIO * triangle.height
        and abs(root.imag) < half_width + HATCH_GAP
        and tip.real > -root.real
        and edge.size < 1.5 * max(triangle.height, triangle.base_length)
        and compute_line_angle_deg(tip - root, 1j) > 14
    )
