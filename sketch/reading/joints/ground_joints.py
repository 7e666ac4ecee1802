"""How a bar meets a fixed surface without a pin circle: it is built in, it rests, or it is tied there."""

from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    compute_line_angle_deg,
    normalize_vector,
    to_line_frame,
)
from sketch.reading.candidates import (
    DOWN,
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    compute_outward_normal,
    contains_kind,
)
from sketch.reading.contact_detection import is_supporting_normal
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import SMOOTH_WORDS, has_mass, has_name, states_any
from sketch.reading.joints.members import compute_direction_from, is_named_string, is_two_force_member
from sketch.reading.joints.mobility import find_assemblies
from sketch.reading.joints.pin_parents import passes_through
from sketch.reading.kind_groups import (
    BALL_KINDS,
    BAR_KINDS,
    BODY_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    ROPE_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
    THIN_BAR_KINDS,
)

ANGLE_TOLERANCE_DEG = 12.0
MAX_CORNER_COUNT = 8  # a closed ground with more points is smooth
MIN_CORNER_SIN = 0.3  # of the turn at a vertex that a bar can rest on
MAX_PLATE_LENGTH = 10 * JOIN_TOLERANCE
LEANING_RANGE_DEG = (8.0, 75.0)  # from vertical


def infer_corner_rests(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a rest for each bar that lies, between its ends, on a corner of the ground or on a peg."""
    for bar in interpretation.get_candidates(*BAR_KINDS):
        for surface, index in _list_corners(interpretation):
            local_corner = to_line_frame(surface.points[index], *bar.endpoints)
            normal = 1j * normalize_vector(bar.direction_vector)
            # A peg may also hold a bar down.
            side = bar.centre - surface.points[index] if surface.kind == "peg" else -DOWN
            normal *= -1 if compute_dot_product(normal, side) < 0 else 1
            gap = (
                compute_dot_product(bar.centre - surface.points[index], normal) - bar.radius - surface.radius
            )
            is_clear_of_ground = surface.kind not in SURFACE_KINDS or all(
                compute_dot_product(normalize_vector(vertex - surface.points[index]), normal) < 0.1
                for vertex in surface.points[max(index - 1, 0) : index + 2]
                if vertex != surface.points[index]
            )
            if (
                abs(gap) < TOUCH_TOLERANCE
                and 2 * JOIN_TOLERANCE < local_corner.real < bar.length - JOIN_TOLERANCE
                and (is_supporting_normal(normal) or surface.kind == "peg")
                and is_clear_of_ground
                and (
                    bar.radius
                    or has_mass(interpretation, bar)
                    or not is_two_force_member(interpretation, bar)
                    or contains_kind(interpretation.get_neighbours(bar), *SUPPORT_KINDS)
                )
                and all(
                    abs(joint.point - surface.points[index]) > 2 * JOIN_TOLERANCE
                    for joint in interpretation.get_joints(bar)
                )
            ):
                point = surface.points[index] + normal * surface.radius
                yield JointCandidate("rest", point, [(bar, 0)], [surface], normal, corner_index=index)


def _list_corners(interpretation: Interpretation) -> Iterator[tuple[PartCandidate, int]]:
    """Yield each peg's centre, and each end and convex vertex of the ground."""
    yield from ((peg, 0) for peg in interpretation.get_candidates("peg"))
    for ground in interpretation.get_candidates(*SURFACE_KINDS):
        points = ground.points
        end_indices = (
            () if ground.length < JOIN_TOLERANCE and len(points) > MAX_CORNER_COUNT else (0, len(points) - 1)
        )
        for index, point in enumerate(points):
            if index in end_indices or (
                0 < index < len(points) - 1
                and compute_cross_product(
                    normalize_vector(point - points[index - 1]), normalize_vector(points[index + 1] - point)
                )
                > MIN_CORNER_SIN
            ):
                yield ground, index


def classify_ground_joints(interpretation: Interpretation) -> None:
    """Convert bars' unmarked ground pins to rests for a leaning or lying bar, or to welds if built in."""
    for bar in interpretation.get_candidates(*BAR_KINDS):
        ground_joints = [
            joint for joint in interpretation.get_joints(bar, "pin") if is_unmarked_ground_joint(joint)
        ]
        for joint in ground_joints:
            joint.normal = compute_outward_normal(_find_face(joint))
        if ground_joints and _is_spring_plate(interpretation, bar):
            for joint in ground_joints:
                interpretation.remove_joint(joint)
            continue
        if not ground_joints or is_named_string(interpretation, bar):
            continue
        if len(ground_joints) == 2 and _is_resting_bar(
            interpretation, bar, [joint.normal for joint in ground_joints]
        ):
            for joint in ground_joints:
                joint.kind = "rest"
            continue
        for joint in ground_joints:
            if compute_line_angle_deg(bar.direction_vector, joint.normal) < ANGLE_TOLERANCE_DEG:
                joint.kind = "weld" if _is_built_in(interpretation, bar, joint) else "pin"
            elif _is_leaning(interpretation, bar, joint):
                joint.kind = "rest"


def _is_spring_plate(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` is a short massless plate across a spring's end, which only reaches the floor."""
    joints = [joint for joint in interpretation.get_joints(bar) if not is_unmarked_ground_joint(joint)]
    return (
        bar.length < MAX_PLATE_LENGTH
        and not has_mass(interpretation, bar)
        and bool(joints)
        and all(bar in joint.parents and contains_kind(joint.candidates, *ELASTIC_KINDS) for joint in joints)
    )


def _find_face(ground_joint: JointCandidate) -> tuple[complex, complex]:
    return ground_joint.parents[0].find_nearest_face(ground_joint.point)


def is_unmarked_ground_joint(joint: JointCandidate) -> bool:
    """Return whether `joint` is the end of one part on the ground, with no pin circle, and is not locked."""
    return (
        len(joint.candidates) == 2
        and contains_kind(joint.parents, *SURFACE_KINDS)
        and not joint.has_pin_circle
        and not joint.locked_joint
    )


def _is_resting_bar(interpretation: Interpretation, bar: PartCandidate, normals: list[complex]) -> bool:
    """Return whether `bar`, with each end on a surface with one of `normals`, is a ladder or lies flat."""
    is_demonstration = not states_any(interpretation)
    attached_kinds = (*SUPPORT_KINDS, *(BAR_KINDS if is_demonstration else ()))
    if contains_kind(interpretation.get_neighbours(bar), *attached_kinds) or any(
        is_supporting_normal(-normal) for normal in normals
    ):
        return False
    is_leaning = (
        LEANING_RANGE_DEG[0] < compute_line_angle_deg(bar.direction_vector, DOWN) < LEANING_RANGE_DEG[1]
    )
    is_lying = all(
        compute_line_angle_deg(bar.direction_vector, normal) > 90 - ANGLE_TOLERANCE_DEG for normal in normals
    )
    is_across_groove = all(map(is_supporting_normal, normals)) and not is_demonstration
    return any(map(is_supporting_normal, normals)) and (is_leaning or is_lying or is_across_groove)


def _is_leaning(interpretation: Interpretation, bar: PartCandidate, joint: JointCandidate) -> bool:
    """Return whether `bar` only rests at `joint`, where it meets the ground obliquely."""
    if interpretation.get_resting_joints(bar):
        return not is_supporting_normal(-joint.normal)
    if (
        not states_any(interpretation)
        or is_two_force_member(interpretation, bar)
        or is_supporting_normal(-joint.normal)
    ):
        return False
    # On a wall, a bar with no other footing would slide down, unless friction is meant to hold it.
    return (
        is_supporting_normal(joint.normal)
        or states_any(interpretation, "friction", "static_friction")
        or has_name(interpretation, joint.parents[0], *SMOOTH_WORDS)
        or any(other is not joint for other in interpretation.get_fixed_pins(bar))
    )


def _is_built_in(interpretation: Interpretation, bar: PartCandidate, root_joint: JointCandidate) -> bool:
    """Return whether `bar` is welded at `root_joint`, where it meets the ground squarely."""
    is_on_wall = compute_line_angle_deg(root_joint.normal, 1) < ANGLE_TOLERANCE_DEG
    if not states_any(interpretation):
        may_be_cantilever = bar.kind == "beam" or (bar.kind == "rod" and is_on_wall)
        return may_be_cantilever and _is_unstayed(interpretation, bar, root_joint)
    neighbours = interpretation.get_neighbours(bar)
    if contains_kind(neighbours, "pulley", "torsion_spring") and is_two_force_member(interpretation, bar):
        return False
    if any(passes_through(bar, box) for box in interpretation.get_candidates(*POLYGON_KINDS)):
        return False  # a collar's guide is a bracket
    is_hanging = is_supporting_normal(-root_joint.normal)
    if not is_two_force_member(interpretation, bar):
        is_pendulum = is_hanging and (has_mass(interpretation, bar) or contains_kind(neighbours, *BODY_KINDS))
        return not is_pendulum and not _has_stay(interpretation, bar, root_joint)
    if contains_kind(neighbours, *BODY_KINDS, *ROUND_KINDS) or any(
        other.is_connector and other.kind in ROPE_KINDS for other in neighbours
    ):
        return False
    is_extended = any(
        joint.has_pin_circle
        and compute_line_angle_deg(other.direction_vector, bar.direction_vector) < ANGLE_TOLERANCE_DEG
        for joint in interpretation.get_joints(bar, "pin")
        for other, _ in joint.point_references
        if other is not bar and other.kind in BAR_KINDS
    )
    if is_extended or is_supporting_normal(root_joint.normal):
        return not _has_stay(interpretation, bar, root_joint)
    assembly = next((parts for parts in find_assemblies(interpretation) if bar in parts), [])
    has_other_anchor = any(
        joint is not root_joint
        for part in assembly
        if part.is_bar
        for joint in interpretation.get_fixed_pins(part)
    ) or any(interpretation.get_resting_joints(part) for part in assembly)
    return not has_other_anchor and not (is_hanging and contains_kind(assembly, *BODY_KINDS))


def _has_stay(interpretation: Interpretation, bar: PartCandidate, root_joint: JointCandidate) -> bool:
    """Return whether a tie runs from `bar` to a fixed part, obliquely or upward, so that a pin suffices."""
    return any(
        other is not bar
        and (other.kind in ROPE_KINDS or is_two_force_member(interpretation, other))
        and any(neighbour.is_fixed for neighbour in interpretation.get_opposite_neighbours(other, index))
        and compute_line_angle_deg(other.direction_vector, bar.direction_vector) > ANGLE_TOLERANCE_DEG
        and (
            compute_line_angle_deg(other.direction_vector, bar.direction_vector) < 90 - ANGLE_TOLERANCE_DEG
            or is_supporting_normal(compute_direction_from(other, joint.point))
        )
        for joint in interpretation.get_joints(bar, "pin")
        if joint is not root_joint
        for other, index in joint.point_references
    )


def _is_unstayed(interpretation: Interpretation, bar: PartCandidate, root_joint: JointCandidate) -> bool:
    """Return whether `bar` needs a weld at `root_joint`: it is not stayed, a pendulum, a tether or a link."""
    for joint in (joint for joint in interpretation.get_joints(bar) if joint is not root_joint):
        if contains_kind(joint.candidates, *BALL_KINDS, *ROPE_KINDS) or contains_kind(
            joint.parents, *POLYGON_KINDS
        ):
            return False
        for other, index in joint.point_references:
            is_hanger = contains_kind(interpretation.get_opposite_neighbours(other, index), *BODY_KINDS)
            is_hinged_extension = (
                joint.has_pin_circle
                and compute_line_angle_deg(other.direction_vector, bar.direction_vector) < ANGLE_TOLERANCE_DEG
            )
            if (
                other is not bar
                and other.kind in THIN_BAR_KINDS
                and not is_hanger
                and not is_hinged_extension
            ):
                return False
    return True
