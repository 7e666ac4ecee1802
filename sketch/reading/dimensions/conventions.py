"""What a reader takes for granted: plainly horizontal, vertical, parallel, aligned or symmetric lines."""

import cmath
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

import numpy as np

from recognizer.geometry.planar import compute_line_angle_deg, compute_segment_distance, to_line_frame
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_family, get_shape, has_option
from sketch.reading.dimensions.skeleton import LEVER, Edge, Skeleton, measure_angle
from sketch.reading.dimensions.solver import Expression, Priority, create_constant
from sketch.reading.marks import Mark

MAX_SKEW_DEG = 4.0
MAX_SUPPORT_SKEW_DEG = 12.0
MAX_GUIDE_SKEW_DEG = 7.0  # of a dimension line or a dashed line
MAX_ANCHOR_SKEW_DEG = 2.5
MAX_ANCHOR_OFFSET = 26.0  # page units
MAX_GUIDE_OFFSET = 12.0  # page units
MAX_LENGTH_DIFFERENCE = 0.04
AXIS_RANK, PARALLEL_RANK, GUIDE_RANK, SYMMETRY_RANK = 0.0, 1.0, 2.5, 5.0


def snap_to_axis(vector: complex, max_skew_deg: float) -> complex | None:
    """Return the horizontal or vertical unit vector within `max_skew_deg` of `vector`, or None."""
    axis = 1j ** round(cmath.phase(vector) / (cmath.pi / 2))
    return axis if compute_line_angle_deg(vector, axis) < max_skew_deg else None


def find_guide_direction(skeleton: Skeleton, start: complex, end: complex) -> Expression | None:
    """Return the unit direction of a dimension or dashed line: an axis, or along or across an edge."""
    if (axis := snap_to_axis(end - start, MAX_GUIDE_SKEW_DEG)) is not None:
        return lambda _: axis
    options = [
        (
            skew_deg
            + compute_segment_distance((start + end) / 2, (edge.drawn_start, edge.drawn_end)) / 40
            + 2 * abs(turn.imag),
            edge,
            turn,
        )
        for edge in skeleton.list_edges()
        for turn in (1 + 0j, -1 + 0j, 1j, -1j)
        if not edge.is_curved
        and (skew_deg := abs(np.degrees(cmath.phase((end - start) / (edge.drawn_vector * turn)))))
        < MAX_GUIDE_SKEW_DEG
    ]
    if not options:
        return None
    _, edge, turn = min(options, key=lambda option: option[0])
    return lambda values: turn * np.sign(edge.compute_vector(values))


def add_conventions(
    skeleton: Skeleton, dashed_lines: Iterable[Mark], points: Sequence[tuple[complex, Expression]]
) -> None:
    """Add the conventions of the edges of `skeleton`, and align the `points` on `dashed_lines`."""
    problem, slanted_edges = skeleton.problem, []
    for edge in skeleton.list_edges():
        is_support = get_shape(edge.part) is PartShape.SUPPORT
        if edge.is_curved:
            continue
        if (
            axis := snap_to_axis(edge.drawn_vector, MAX_SUPPORT_SKEW_DEG if is_support else MAX_SKEW_DEG)
        ) is None:
            slanted_edges.append(edge)
        else:
            skew = compute_line_angle_deg(edge.drawn_vector, axis) / (2 * MAX_SUPPORT_SKEW_DEG)
            rank = AXIS_RANK + skew + 0.4 * (get_family(edge.part) != "fixed")
            problem.require(
                Priority.CONVENTION, measure_angle(create_constant(axis), edge.compute_vector, 1), rank
            )
    for first, second in combinations(slanted_edges, 2):
        if first.part is not second.part or get_shape(first.part) is not PartShape.BOX:
            _add_pair_conventions(skeleton, first, second)
    _align_anchors(skeleton)
    for line in dashed_lines:
        start, end = line.points
        if direction := find_guide_direction(skeleton, start, end):
            aligned = [point for drawn, point in points if _is_on_guide(drawn, start, end)]
            for first_point, second_point in pairwise(aligned):
                problem.require(
                    Priority.CONVENTION, _measure_offset(first_point, second_point, direction), GUIDE_RANK
                )


def _align_anchors(skeleton: Skeleton) -> None:
    """Align the supports, axles and pins on sliders or ground that are plainly in one row or column."""
    mechanism = skeleton.mechanism
    anchor_ids = {joint.parts[0] for joint in mechanism.joints if joint.kind == "slide"}
    anchor_ids |= {part.id for part in mechanism.parts if get_shape(part) is PartShape.SURFACE}
    anchors = [
        skeleton.points[part.id][0]
        for part in mechanism.parts
        if get_shape(part) is PartShape.SUPPORT or has_option(part, "axle", "fixed")
    ]
    anchors += [
        skeleton.joint_points[joint.id]
        for joint in mechanism.joints
        if joint.kind == "slot" or (joint.kind == "pin" and anchor_ids.intersection(joint.parts))
    ]
    for first, second in combinations(anchors, 2):
        vector = skeleton.problem.evaluate_initial(second) - skeleton.problem.evaluate_initial(first)
        axis = snap_to_axis(vector, MAX_ANCHOR_SKEW_DEG)
        if axis is not None and abs(vector) > LEVER and abs((vector / axis).imag) < MAX_ANCHOR_OFFSET:
            skeleton.problem.require(
                Priority.CONVENTION,
                _measure_offset(first, second, create_constant(axis)),
                SYMMETRY_RANK + 1.5,
            )


def _is_on_guide(point: complex, start: complex, end: complex) -> bool:
    local = to_line_frame(point, start, end)
    return abs(local.imag) < MAX_GUIDE_OFFSET and -LEVER < local.real < abs(end - start) + LEVER


def _measure_offset(first: Expression, second: Expression, direction: Expression) -> Expression:
    return lambda values: ((second(values) - first(values)) / direction(values)).imag


def _add_pair_conventions(skeleton: Skeleton, first: Edge, second: Edge) -> None:
    problem, ratio = skeleton.problem, second.drawn_vector / first.drawn_vector
    gap = min(
        edge.compute_distance(point)
        for edge, other in ((first, second), (second, first))
        for point in (other.drawn_start, other.drawn_end)
    )
    turn = snap_to_axis(ratio, MAX_SKEW_DEG)
    are_bars = all(get_shape(edge.part) is PartShape.BAR for edge in (first, second))
    is_equal = are_bars and abs(abs(ratio) - 1) < MAX_LENGTH_DIFFERENCE
    if turn is not None and (turn.real or (gap < MAX_GUIDE_OFFSET and not are_bars)):
        # Nearby edges are more surely parallel than distant ones.
        rank = (
            PARALLEL_RANK
            + compute_line_angle_deg(ratio, turn) / (2 * MAX_SKEW_DEG)
            + (SYMMETRY_RANK if gap > LEVER else 0)
        )
        problem.require(
            Priority.CONVENTION, measure_angle(first.compute_vector, second.compute_vector, turn), rank
        )
    mirrored = snap_to_axis(second.drawn_vector * first.drawn_vector, MAX_SKEW_DEG)
    is_mirrored = mirrored is not None and mirrored.real != 0
    if is_equal and is_mirrored:
        problem.require(
            Priority.CONVENTION,
            measure_angle(
                lambda values: np.conj(first.compute_vector(values)), second.compute_vector, mirrored or 1
            ),
            SYMMETRY_RANK,
        )
    if is_equal and (is_mirrored or (turn is not None and turn.real)):
        problem.require(
            Priority.CONVENTION,
            lambda values: np.abs(first.compute_vector(values)) - np.abs(second.compute_vector(values)),
            SYMMETRY_RANK + 1,
        )
