"""Detection of cantilevers: a bar or a line that projects from a hatched wall."""

from collections.abc import Iterator
from dataclasses import replace

from recognizer.geometry.planar import compute_line_angle_deg, compute_vector_angle_deg
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.polylines import Polyline, StrokeIds, compute_ramp_score
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.detectors.hatching import Hatching

# Each pair is (the value that scores 1, the value that scores 0).
BAR_DISTANCE_SCORE_RANGE = (0.3, 0.6)  # distance from the wall / max(thickness, length / 3)
BAR_ANGLE_SCORE_RANGE_DEG = (20, 35)
BAR_ASPECT_SCORE_RANGE = (0.9, 0.55)  # length / thickness
MIN_UPRIGHT_ASPECT_RATIO, UPRIGHT_TOLERANCE_DEG = 3.0, 50  # a shorter closed or upright bar may be a box
MAX_BAR_OFFSET_RATIO = 0.6  # offset from the wall's centre / wall length
MAX_MULTI_STROKE_THICKNESS = 200.0  # page units; separate edges farther apart may be the ropes of a swing
MAX_WALL_LENGTH_RATIO = 2.6  # wall length / bar length
MAX_WALL_LENGTH = 420.0  # page units; a longer wall probably anchors another part too
MAX_CONNECTOR_DISTANCE, MIN_CONNECTOR_LENGTH = 14.0, 100.0  # page units: from the wall, and along its normal
HORIZONTAL_TOLERANCE_DEG = 20  # a single line at a steeper slope may be a rod that hangs from the ground


def detect_cantilevers(
    stroke_index: StrokeIndex, walls: list[tuple[Polyline, Hatching]]
) -> Iterator[Hypothesis]:
    """Yield the cantilever hypotheses that project from `walls`.

    A bar between two walls is a beam, unless the ink is known to be one symbol.
    """
    for wall, wall_hatching in walls:
        for hypothesis in _detect_on_wall(stroke_index, wall, wall_hatching):
            other_walls = (other for other, _ in walls if not other.stroke_ids & hypothesis.stroke_ids)
            is_between_walls = any(
                other.compute_distance(hypothesis.ports["end"]) < MAX_CONNECTOR_DISTANCE
                for other in other_walls
            )
            yield replace(hypothesis, requires_isolation=True) if is_between_walls else hypothesis


def _detect_on_wall(
    stroke_index: StrokeIndex, wall: Polyline, wall_hatching: Hatching
) -> Iterator[Hypothesis]:
    stroke_ids, normal = wall.stroke_ids | wall_hatching.stroke_ids, -1j * wall_hatching.side * wall.axis
    loop_ids = {loop.stroke_ids for loop in stroke_index.loops}
    for bar_ids, shape_score, corners in _find_bars(stroke_index, wall, stroke_ids):
        root, end = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
        local_corners = [(corner - wall.midpoint) / normal for corner in corners]
        length, thickness = ((end - root) / normal).real, abs(corners[1] - corners[2])
        if (
            length <= 0
            or max(abs(local_corners[0].imag), abs(local_corners[3].imag)) > MAX_BAR_OFFSET_RATIO * wall.size
        ):
            continue
        distance_ratio = max(abs(local_corners[0].real), abs(local_corners[3].real)) / max(
            thickness, length / 3
        )
        score = min(
            shape_score,
            wall_hatching.score,
            compute_ramp_score(distance_ratio, BAR_DISTANCE_SCORE_RANGE),
            compute_ramp_score(compute_line_angle_deg(end - root, normal), BAR_ANGLE_SCORE_RANGE_DEG),
            compute_ramp_score(length / thickness, BAR_ASPECT_SCORE_RANGE) if thickness else 1,
        )
        ports = {"start": root - normal * ((root - wall.midpoint) / normal).real, "end": end}
        ports |= {"edge": (corners[0] + corners[1]) / 2} if thickness else {}
        if score and (thickness or length > wall.size / MAX_WALL_LENGTH_RATIO):
            is_short = not _is_slender(length, thickness, normal, is_closed=bar_ids in loop_ids)
            is_frame = len(bar_ids) > 1 and thickness > MAX_MULTI_STROKE_THICKNESS
            has_long_wall = wall.size > min(MAX_WALL_LENGTH_RATIO * length, MAX_WALL_LENGTH)
            # A circle at the root is a hinge; a circle at the end is a wheel in a hanging rope.
            has_circle = any(
                nearby_loop.circle_score
                for point in (root, end)
                for nearby_loop in stroke_index.find_nearby_loops(point, thickness, stroke_ids | bar_ids)
            )
            is_low_confidence = (
                is_short
                or is_frame
                or has_long_wall
                or has_circle
                or _has_attached_connector(stroke_index, wall, normal, stroke_ids | bar_ids)
            )
            yield Hypothesis(
                "cantilever", stroke_ids | bar_ids, score, ports, requires_isolation=is_low_confidence
            )


def _is_slender(length: float, thickness: float, normal: complex, is_closed: bool) -> bool:
    if not thickness:
        return compute_line_angle_deg(normal, 1) < HORIZONTAL_TOLERANCE_DEG
    may_be_box = is_closed or compute_vector_angle_deg(normal, -1j) < UPRIGHT_TOLERANCE_DEG
    return not may_be_box or length > MIN_UPRIGHT_ASPECT_RATIO * thickness


def _has_attached_connector(
    stroke_index: StrokeIndex, wall: Polyline, normal: complex, excluded_ids: StrokeIds
) -> bool:
    """Return whether a connector starts at `wall`.

    A cantilever's own short wall would leave it unattached.
    """
    for polyline in stroke_index.find_nearby_polylines(wall.midpoint, wall.size / 2, excluded_ids):
        inner, outer = sorted(polyline.endpoints, key=wall.compute_distance)
        if (
            wall.compute_distance(inner) < MAX_CONNECTOR_DISTANCE
            and ((outer - inner) / normal).real > MIN_CONNECTOR_LENGTH
        ):
            return True
    return False


def _find_bars(
    stroke_index: StrokeIndex, wall: Polyline, excluded_ids: StrokeIds
) -> Iterator[tuple[StrokeIds, float, list[complex]]]:
    """Yield the stroke ids, score and corners of each bar of three edges, four edges or one line.

    The first and last corners are those nearest to `wall`.
    """
    for cup in stroke_index.u_shapes:
        if not cup.polyline.stroke_ids & excluded_ids:
            yield cup.polyline.stroke_ids, cup.score, cup.corners
    for loop in stroke_index.loops:
        if (
            not loop.stroke_ids & excluded_ids
            and loop.polyline.compute_distance(wall.midpoint) < wall.size
            and loop.box_score
        ):
            corner_orders = [
                loop.quadrilateral_corners[k:] + loop.quadrilateral_corners[:k] for k in range(4)
            ]
            yield (
                loop.stroke_ids,
                loop.box_score,
                min(corner_orders, key=lambda corners: wall.compute_distance((corners[0] + corners[3]) / 2)),
            )
    for line in stroke_index.find_nearby_lines(wall.midpoint, wall.size / 2, excluded_ids):
        root, end = line.sort_endpoints(wall.midpoint)
        if abs(root - wall.midpoint) < wall.size / 3:
            yield line.stroke_ids, 1, [root, end, end, root]
