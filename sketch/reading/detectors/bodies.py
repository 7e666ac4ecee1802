"""Detection of blocks, beams, sliders and links: an outline, with the strokes inside and beside it."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from recognizer.geometry.planar import compute_line_angle_deg, normalize_vector
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.outlines import Outline, score_isolated_outline
from recognizer.grouping.polylines import Polyline, StrokeIds, compute_ramp_score
from recognizer.grouping.stroke_index import MAX_TAP_SIZE, StrokeIndex
from sketch.reading.detectors.hatching import detect_hatching

# Each pair is (the value that scores 1, the value that scores 0).
BEAM_ASPECT_SCORE_RANGE = (4.0, 3.0)  # length / thickness
BLOCK_ASPECT_SCORE_RANGE = (3.0, 4.0)
LINK_ASPECT_SCORE_RANGE = (1.7, 1.25)
HOLE_SPAN_SCORE_RANGE = (0.35, 0.2)  # distance between the holes / link length
HOLE_ANGLE_SCORE_RANGE_DEG = (15, 30)
HOLE_OFFSET_SCORE_RANGE = (0.1, 0.25)  # offset of their midpoint from the centre / link length

MAX_HOLE_RATIO, MAX_DOT_RATIO = 1.1, 0.2  # fractions of the link's width
MIN_HOLE_LENGTH_RATIO, MIN_HOLE_WIDTH_RATIO = 1.8, 0.35
MIN_HOLE_CLOSURE_RATIO = 3.0  # arc length / distance between the endpoints; about 2 for an arrowhead
MAX_HOLE_COUNT = 6
SUPPORT_SIZE_RATIO_RANGE = (0.025, 0.6)  # fractions of the beam's length
MAX_SUPPORT_DISTANCE_RATIO = 0.7  # distance from the beam / support size
MAX_SUPPORT_OFFSET_RATIO = 0.56  # offset from the centre / beam length
MIN_TRIANGLE_CENTROID_DEPTH = 0.545  # fraction of the height: 2/3 in a triangle, 1/2 in a box or a circle
SUPPORTED_BEAM_SCORE = 0.9  # the minimum for an outline on two triangles, however rounded
MAX_GUIDE_ANGLE_DEG = 12
GUIDE_DISTANCE_RATIO_RANGE = (-0.12, 0.4)  # distance from the box's edge / box thickness
MIN_GUIDE_LENGTH_RATIO = 1.15  # guide length / box length
MIN_GUIDE_EXTENT_RATIO = 0.4  # extent on each side of the centre / box length
MAX_SLIDER_WIDTH_RATIO = 6.0  # size across the travel / size along it; a wider box is a beam between walls
MAX_ROD_OFFSET_RATIO = 0.3  # lateral offset from the centre / box thickness
MIN_ROD_OVERHANG_RATIO = 0.15  # overhang at each end / box length


def detect_boxes(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the block, beam and slider hypotheses in `stroke_index`."""
    for loop in stroke_index.loops:
        if not loop.box_score:
            continue
        corners = loop.quadrilateral_corners
        corner_ports = {f"corner_{k}": corner for k, corner in enumerate(corners, 1)}
        frames = sorted(
            (_BoxFrame(corners[k:] + corners[:k]) for k in (0, 1)), key=lambda frame: -frame.length
        )
        aspect_ratio = frames[0].length / frames[1].length
        supported_beams = [
            hypothesis
            for frame in frames
            for hypothesis in _detect_supported_beams(stroke_index, loop, frame)
        ]
        yield from supported_beams
        confident_beams = [hypothesis for hypothesis in supported_beams if not hypothesis.requires_isolation]
        # Still a beam if its supports are selected as separate symbols.
        for hypothesis in confident_beams[:1]:
            ports = {name: hypothesis.ports[name] for name in ("start", "end", "edge")}
            yield Hypothesis("beam", loop.stroke_ids, hypothesis.score, ports)
        if not confident_beams and (
            score := min(
                score_isolated_outline(loop.box_score),
                compute_ramp_score(aspect_ratio, BLOCK_ASPECT_SCORE_RANGE),
            )
        ):
            yield Hypothesis("block", loop.stroke_ids, score, corner_ports)
        if score := min(loop.box_score, compute_ramp_score(aspect_ratio, BEAM_ASPECT_SCORE_RANGE)):
            yield Hypothesis("beam", loop.stroke_ids, score, frames[0].ports)
        for frame in frames:
            for stroke_ids, start, end in _find_guides(stroke_index, loop, frame):
                yield Hypothesis(
                    "slider",
                    loop.stroke_ids | stroke_ids,
                    loop.box_score,
                    corner_ports | {"guide_start": start, "guide_end": end},
                )


class _BoxFrame:
    """A box's coordinate frame, with its axis along one pair of edges."""

    def __init__(self, corners: list[complex]) -> None:
        start, end = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
        self.ports = {"start": start, "end": end, "edge": (corners[0] + corners[1]) / 2}
        self.centre, self.axis, self.length = (
            (start + end) / 2,
            normalize_vector(end - start),
            abs(end - start),
        )
        self.thickness = 2 * abs(self.to_local(self.ports["edge"]).imag)

    def to_local(self, point: complex) -> complex:
        return (point - self.centre) / self.axis


class _BeamSupport(NamedTuple):
    loop: Outline
    side: int
    apex: complex
    is_pointed: bool  # narrower towards the beam, unlike a box or a wheel


def _detect_supported_beams(
    stroke_index: StrokeIndex, box: Outline, frame: _BoxFrame
) -> Iterator[Hypothesis]:
    """Yield a beam for `box` on each pair of triangles.

    Small ones may be rounded, but two circles are a cart.
    """
    for first, second in combinations(_find_beam_supports(stroke_index, box, frame), 2):
        first_loop, second_loop = first.loop, second.loop
        are_separate = (
            abs(first_loop.centre - second_loop.centre) > first_loop.radius + second_loop.radius
            and not first_loop.stroke_ids & second_loop.stroke_ids
        )
        if are_separate and first.side == second.side and (first.is_pointed or second.is_pointed):
            ports = frame.ports | {"support_1": first.apex, "support_2": second.apex}
            has_wheel = any(
                support.loop.circle_score > 0.5 and not support.is_pointed for support in (first, second)
            )
            score = max(box.box_score, SUPPORTED_BEAM_SCORE)
            yield Hypothesis(
                "beam",
                box.stroke_ids | first_loop.stroke_ids | second_loop.stroke_ids,
                score,
                ports,
                requires_isolation=has_wheel,
            )


def _find_beam_supports(stroke_index: StrokeIndex, box: Outline, frame: _BoxFrame) -> Iterator[_BeamSupport]:
    for loop in stroke_index.find_nearby_loops(frame.centre, frame.length + frame.thickness, box.stroke_ids):
        local_centre = frame.to_local(loop.centre)
        is_adjacent = (
            abs(local_centre.real) < MAX_SUPPORT_OFFSET_RATIO * frame.length
            and abs(local_centre.imag) > frame.thickness / 2
        )
        has_valid_size = SUPPORT_SIZE_RATIO_RANGE[0] < loop.size / frame.length < SUPPORT_SIZE_RATIO_RANGE[1]
        if (
            is_adjacent
            and has_valid_size
            and box.polyline.compute_distances(loop.hull).min() < MAX_SUPPORT_DISTANCE_RATIO * loop.size
        ):
            side = 1 if local_centre.imag > 0 else -1
            depths = side * ((loop.hull - frame.centre) / frame.axis).imag
            is_pointed = abs(local_centre.imag) - depths.min() > MIN_TRIANGLE_CENTROID_DEPTH * (
                depths.max() - depths.min()
            )
            if is_pointed or loop.box_score < 0.5:
                apex = loop.untrimmed_points[(side * (loop.untrimmed_points / frame.axis).imag).argmin()]
                yield _BeamSupport(loop, side, complex(apex), bool(is_pointed))


def _find_guides(
    stroke_index: StrokeIndex, box: Outline, frame: _BoxFrame
) -> Iterator[tuple[StrokeIds, complex, complex]]:
    """Yield the ids of the strokes that guide `box`, and the endpoints of its travel."""
    if frame.thickness > MAX_SLIDER_WIDTH_RATIO * frame.length:
        return
    rails: dict[bool, tuple[Polyline, float, float]] = {}
    for line in stroke_index.find_nearby_lines(frame.centre, frame.thickness, box.stroke_ids):
        first, last = sorted(frame.to_local(endpoint).real for endpoint in line.endpoints)
        if (
            compute_line_angle_deg(line.axis, frame.axis) > MAX_GUIDE_ANGLE_DEG
            or last - first < MIN_GUIDE_LENGTH_RATIO * frame.length
        ):
            continue
        lateral_offset = (
            frame.to_local(complex(line.points[abs(line.points - frame.centre).argmin()])).imag
            / frame.thickness
        )
        if (
            abs(lateral_offset) < MAX_ROD_OFFSET_RATIO
            and min(-first, last) > (0.5 + MIN_ROD_OVERHANG_RATIO) * frame.length
        ):
            yield line.stroke_ids, *line.endpoints
        elif (
            GUIDE_DISTANCE_RATIO_RANGE[0] < abs(lateral_offset) - 0.5 < GUIDE_DISTANCE_RATIO_RANGE[1]
            and min(-first, last) > MIN_GUIDE_EXTENT_RATIO * frame.length
        ):
            rails[lateral_offset > 0] = line, first, last
    if len(rails) == 2:
        (first_rail, *first_extent), (second_rail, *second_extent) = rails.values()
        # These are walls, since a slot is longer than it is wide.
        if frame.thickness > max(first_rail.size, second_rail.size):
            return
        stroke_ids, axis = (
            box.stroke_ids | first_rail.stroke_ids | second_rail.stroke_ids,
            first_rail.axis if (first_rail.axis / frame.axis).real > 0 else -first_rail.axis,
        )
        for rail in first_rail, second_rail:
            stroke_ids |= (
                rail_hatching.stroke_ids
                if (rail_hatching := detect_hatching(stroke_index, rail.points, stroke_ids))
                else StrokeIds()
            )
        yield (
            stroke_ids,
            frame.centre + axis * max(first_extent[0], second_extent[0]),
            frame.centre + axis * min(first_extent[1], second_extent[1]),
        )


def detect_links(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the link hypotheses in `stroke_index`: an elongated outline that contains two holes."""
    for loop in stroke_index.loops:
        if not (
            outline_score := min(
                loop.closure_score,
                compute_ramp_score(loop.size / loop.width, LINK_ASPECT_SCORE_RANGE),
                1 - loop.triangle_score,
            )
        ):
            continue
        holes = [
            polyline
            for polyline in stroke_index.find_nearby_polylines(loop.centre, loop.size / 2, loop.stroke_ids)
            if _is_hole(polyline, loop.width) and loop.contains_point(polyline.midpoint)
        ]
        rings = [hole for hole in holes if hole.size > MAX_TAP_SIZE]  # with two or more rings, a dot is noise
        for first, second in combinations((rings if len(rings) > 1 else holes)[:MAX_HOLE_COUNT], 2):
            start, end = _compute_bounds_centre(first), _compute_bounds_centre(second)
            span_score = compute_ramp_score(abs(end - start) / loop.size, HOLE_SPAN_SCORE_RANGE)
            centring_score = compute_ramp_score(
                abs((start + end) / 2 - loop.centre) / loop.size, HOLE_OFFSET_SCORE_RANGE
            )
            if score := min(
                outline_score,
                span_score,
                centring_score,
                compute_ramp_score(
                    compute_line_angle_deg(end - start, loop.axis), HOLE_ANGLE_SCORE_RANGE_DEG
                ),
            ):
                edge = (start + end + 1j * normalize_vector(end - start) * loop.width) / 2
                ports = {"start": start, "end": end, "edge": edge}
                yield Hypothesis("link", loop.stroke_ids | first.stroke_ids | second.stroke_ids, score, ports)


def _is_hole(polyline: Polyline, link_width: float) -> bool:
    """Return whether `polyline` is a dot or a small, roughly closed circle, relative to `link_width`."""
    is_circular = (
        polyline.length > MIN_HOLE_LENGTH_RATIO * polyline.size
        and polyline.width_ratio > MIN_HOLE_WIDTH_RATIO
    )
    is_circular &= polyline.length > MIN_HOLE_CLOSURE_RATIO * abs(polyline.end - polyline.start)
    return polyline.size < (
        MAX_HOLE_RATIO * link_width if is_circular else min(MAX_DOT_RATIO * link_width, MAX_TAP_SIZE)
    )


def _compute_bounds_centre(polyline: Polyline) -> complex:
    points = polyline.points
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2
