"""Inference of roles: rods as strings or brackets, and wheels as fixed, rolling or point masses."""

from recognizer.geometry.planar import compute_line_angle_deg, compute_vector_angle_deg, to_line_frame
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, PartCandidate, contains_kind
from sketch.reading.contact_detection import is_supporting_normal
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import SMOOTH_WORDS, has_extent, has_mass, has_name, states_any
from sketch.reading.joints.ground_joints import is_unmarked_ground_joint
from sketch.reading.joints.members import compute_direction_from, is_named_string, is_two_force_member
from sketch.reading.kind_groups import (
    BALL_KINDS,
    BAR_KINDS,
    BODY_KINDS,
    FORCE_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
    TORQUE_KINDS,
)

MAX_STRING_ANGLE_DEG = 82.0  # from vertical; a line with a bob at a larger angle is a horizontal rod
MAX_YOYO_ANGLE_DEG = 20.0  # from vertical
MIN_BOOM_LENGTH_RATIO = 6.0  # multiple of its pulley's radius
LOAD_KINDS = (*BODY_KINDS, *PULLEY_KINDS)


def assign_roles(interpretation: Interpretation) -> None:
    """Set the assumed "acts_as" of each rod and ball, and the assumed "axle" of each pulley."""
    sourced_candidates = [candidate for candidate in interpretation.candidates if candidate.is_drawn]
    rods = [candidate for candidate in sourced_candidates if candidate.kind == "rod"]
    for rod in rods:
        if _is_bracket(interpretation, rod):
            rod.assumed["acts_as"] = "bracket"
    lines = [rod for rod in rods if "acts_as" not in rod.assumed and not has_mass(interpretation, rod)]
    if states_any(interpretation):
        lines = [
            rod
            for rod in lines
            if is_two_force_member(interpretation, rod)
            and not _is_pinned_link(interpretation, rod)
            and not _is_rigid_arm(interpretation, rod)
        ]
    strings = [
        rod for rod in lines if is_named_string(interpretation, rod) or _is_tension_only(interpretation, rod)
    ]
    strings += [rod for rod in lines if rod not in strings and _is_cable(interpretation, rod)]
    for rod in strings:
        bob_neighbours = [
            candidate
            for k in (0, 1)
            if contains_kind(neighbours := interpretation.get_neighbours_at(rod, k), *BALL_KINDS)
            for candidate in neighbours
        ]
        if is_named_string(interpretation, rod) or all(
            candidate in strings or not candidate.is_bar for candidate in bob_neighbours
        ):
            rod.assumed["acts_as"] = "string"
    for candidate in sourced_candidates:
        if candidate.kind in PULLEY_KINDS:
            candidate.assumed["axle"] = "free" if _has_free_axle(interpretation, candidate) else "fixed"
        elif candidate.kind in BALL_KINDS:
            candidate.assumed.setdefault("acts_as", _infer_ball_role(interpretation, candidate))


def _infer_ball_role(interpretation: Interpretation, ball: PartCandidate) -> str:
    resting_joints = interpretation.get_resting_joints(ball)
    is_smooth = any(
        has_name(interpretation, surface, *SMOOTH_WORDS)
        for joint in resting_joints
        for surface in joint.candidates
    )
    if len(resting_joints) == 1 and is_supporting_normal(resting_joints[0].normal) and not is_smooth:
        return "rolling"
    is_disc = (
        resting_joints
        or has_extent(interpretation, ball)
        or any(ball in joint.parents or joint.kind == "mesh" for joint in interpretation.get_joints(ball))
        or contains_kind(interpretation.get_neighbours_at(ball, 0), *SUPPORT_KINDS)
    )
    return "disc" if is_disc else "point"


def _is_pinned_link(interpretation: Interpretation, rod: PartCandidate) -> bool:
    """Return whether a pin circle joins `rod` to a box or a wheel, which a rope would not need."""
    return not is_named_string(interpretation, rod) and any(
        joint.has_pin_circle and contains_kind(joint.parents, *LOAD_KINDS)
        for joint in interpretation.get_joints(rod, "pin")
    )


def _is_rigid_arm(interpretation: Interpretation, rod: PartCandidate) -> bool:
    """Return whether `rod` holds a body out from an unmarked corner: on a support, or too oblique to hang."""
    for joint in interpretation.get_joints(rod, "pin"):
        others = [other for other in joint.candidates if other is not rod]
        far_neighbours = [other for other in interpretation.get_neighbours(rod) if other not in others]
        bodies = [other for other in far_neighbours if other.kind in BODY_KINDS]
        if not bodies or contains_kind(others, *BODY_KINDS) or not any(other.is_bar for other in others):
            continue
        is_oblique = compute_line_angle_deg(rod.direction_vector, DOWN) > MAX_YOYO_ANGLE_DEG
        is_held_out = (
            is_oblique and not joint.has_pin_circle and len(interpretation.get_joints(bodies[0])) == 1
        )
        if is_held_out or (
            contains_kind(others, *SUPPORT_KINDS)
            and not any(
                contains_kind(interpretation.get_neighbours(other), *BODY_KINDS)
                for other in others
                if other.is_bar
            )
        ):
            return not is_named_string(interpretation, rod)
    return False


def _is_cable(interpretation: Interpretation, rod: PartCandidate) -> bool:
    """Return whether `rod` slopes down from an unmarked end on the ground, or swings a bob past a peg."""
    for index in (0, 1):
        neighbours = interpretation.get_opposite_neighbours(rod, index)
        if (
            contains_kind(neighbours, *BALL_KINDS)
            and interpretation.get_candidates("peg")
            and interpretation.is_anchored(rod)
        ):
            return True
    return (
        states_any(interpretation)
        and any(
            is_unmarked_ground_joint(joint)
            and compute_vector_angle_deg(compute_direction_from(rod, joint.point), DOWN)
            < MAX_STRING_ANGLE_DEG
            and rod.sort_endpoints(joint.point)[0].imag
            <= _find_highest_anchor(interpretation, rod) + JOIN_TOLERANCE
            for joint in interpretation.get_joints(rod, "pin")
        )
        and not rod.is_truss_member
    )


def _find_highest_anchor(interpretation: Interpretation, rod: PartCandidate) -> float:
    """Return the least y of `rod` and of the bars that meet it at a pin circle and are no cables."""
    bars = [
        bar
        for joint in interpretation.get_joints(rod, "pin")
        if joint.has_pin_circle
        for bar in joint.candidates
        if bar.is_bar and not _hangs_from_ground(interpretation, bar)
    ]
    return min(point.imag for bar in (rod, *bars) for point in bar.points)


def _hangs_from_ground(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` is a two-force member whose top is on the ground with no pin circle."""
    return is_two_force_member(interpretation, bar) and any(
        is_unmarked_ground_joint(joint) and compute_direction_from(bar, joint.point).imag > 0
        for joint in interpretation.get_joints(bar, "pin")
    )


def _is_pulled(interpretation: Interpretation, point: complex) -> bool:
    return any(
        abs(endpoint - point) < JOIN_TOLERANCE
        for force in interpretation.get_candidates(*FORCE_KINDS)
        for endpoint in force.points
    )


def _is_bracket(interpretation: Interpretation, rod: PartCandidate) -> bool:
    """Return whether `rod` is a stem from an axle to ground or to nothing, or a slider's fixed guide."""
    if any(rod in joint_candidate.parents for joint_candidate in interpretation.get_joints(rod, "slide")):
        return all(
            candidate.kind in SURFACE_KINDS for candidate in interpretation.get_neighbours(rod, "pin", "weld")
        )
    for axle_index in (
        axle_index
        for axle_index in (0, 1)
        if contains_kind(interpretation.get_neighbours_at(rod, axle_index), *PULLEY_KINDS)
    ):
        neighbours = interpretation.get_opposite_neighbours(rod, axle_index)
        is_hinged = any(
            joint.has_pin_circle and (rod, 1 - axle_index) in joint.point_references
            for joint in interpretation.get_joints(rod, "pin")
        )
        is_short = any(
            rod.length < MIN_BOOM_LENGTH_RATIO * wheel.radius
            for wheel in interpretation.get_neighbours_at(rod, axle_index)
        )
        if (is_hinged and not is_short) or _is_frame_member(interpretation, rod, axle_index):
            return False
        return contains_kind(neighbours, *SURFACE_KINDS, *SUPPORT_KINDS) or not (
            neighbours or _is_pulled(interpretation, rod.points[1 - axle_index])
        )
    return False


def _is_frame_member(interpretation: Interpretation, rod: PartCandidate, axle_index: int) -> bool:
    """Return whether `rod`, whose end `axle_index` holds a pulley, is a boom, a strut or a planet's arm."""
    far_neighbours = interpretation.get_opposite_neighbours(rod, axle_index)
    axle_neighbours = interpretation.get_neighbours_at(rod, axle_index)
    is_hinged = contains_kind(far_neighbours, *SUPPORT_KINDS) or any(
        joint.has_pin_circle and contains_kind(joint.parents, *SURFACE_KINDS)
        for joint in interpretation.get_joints(rod)
    )
    is_braced = any(rod in joint.parents for joint in interpretation.get_joints(rod)) or (
        states_any(interpretation) and contains_kind(axle_neighbours, *BAR_KINDS)
    )
    is_arm = contains_kind(far_neighbours, *PULLEY_KINDS) and any(
        interpretation.get_joints(wheel, "mesh") for wheel in axle_neighbours
    )
    return has_mass(interpretation, rod) or is_arm or (is_hinged and is_braced)


def _is_tension_only(interpretation: Interpretation, rod: PartCandidate) -> bool:
    """Return whether `rod` suspends a body, connects two blocks or tethers one."""
    if rod.is_truss_member or any(
        joint_candidate.kind != "pin" or rod in joint_candidate.parents
        for joint_candidate in interpretation.get_joints(rod)
    ):
        return False
    top_index = 0 if rod.points[0].imag < rod.points[1].imag else 1
    upper_neighbours, lower_neighbours = (
        interpretation.get_neighbours_at(rod, top_index),
        interpretation.get_opposite_neighbours(rod, top_index),
    )
    if not upper_neighbours or not lower_neighbours:
        return contains_kind(upper_neighbours, *PULLEY_KINDS)
    bodies = [candidate for candidate in upper_neighbours + lower_neighbours if candidate.kind in LOAD_KINDS]
    if any(interpretation.get_joints(body, "slide") for body in bodies):
        return (
            contains_kind(lower_neighbours, *LOAD_KINDS)
            and contains_kind(upper_neighbours, *LOAD_KINDS)
            and not any(map(interpretation.get_resting_joints, lower_neighbours))
        )
    if (
        contains_kind(upper_neighbours, *LOAD_KINDS)
        and contains_kind(lower_neighbours, *LOAD_KINDS)
        and contains_kind(bodies, *POLYGON_KINDS, *PULLEY_KINDS)
    ):
        return True
    for body in (body for body in bodies if interpretation.get_resting_joints(body)):
        return any(
            candidate.is_fixed or candidate.is_connector
            for candidate in (upper_neighbours if body in lower_neighbours else lower_neighbours)
        )
    if compute_line_angle_deg(rod.direction_vector, DOWN) > MAX_STRING_ANGLE_DEG:
        return any(len(interpretation.get_joints(body)) > 1 for body in bodies if body.kind in POLYGON_KINDS)
    suspends_beam = contains_kind(lower_neighbours, "beam") and contains_kind(
        upper_neighbours, *SURFACE_KINDS
    )
    return (
        suspends_beam
        or contains_kind(lower_neighbours, *LOAD_KINDS)
        or (
            contains_kind(upper_neighbours, *POLYGON_KINDS)
            and any(candidate.is_connector for candidate in lower_neighbours)
        )
    )


def _has_free_axle(interpretation: Interpretation, wheel: PartCandidate) -> bool:
    """Return whether `wheel` has a rope and no fixed mount, and is loaded, on a moving mount or a yo-yo."""
    neighbours = interpretation.get_neighbours_at(wheel, 0)
    is_pulled = any(
        wheel.compute_distance(force.points[0]) < JOIN_TOLERANCE / 2
        and force.get_setting("acts_as") != "note"
        and abs(to_line_frame(wheel.centre, *force.endpoints).imag) < wheel.radius / 2
        for force in interpretation.get_candidates(*FORCE_KINDS)
    )
    if any(other.is_bar for other in neighbours) and not any(other.is_fixed for other in neighbours):
        return True
    neighbours = [other for other in neighbours if other.kind != "torsion_spring"]
    ropes = [rope for rope in interpretation.get_neighbours(wheel, "wrap") if rope.kind != "belt"]
    # A rope that is only the shaft of an arrow turns a wheel with an axle dot, and does not carry it.
    is_yoyo = not _is_winch(interpretation, wheel) and any(
        _unwinds_upward(rope, wheel)
        for rope in ropes
        if not (wheel.has_axle_dot and all(mark.kind == "arrow" for mark in rope.marks))
    )
    is_slung = (
        has_mass(interpretation, wheel)
        and not _is_winch(interpretation, wheel)
        and any(
            rope.points[index].imag > wheel.centre.imag + wheel.radius / 2 and not rope.wound_end_indices
            for rope in ropes
            for index, (other, _) in enumerate(rope.wheels, 1)
            if other is wheel
        )
    )
    return (
        bool(ropes)
        and bool(neighbours or is_pulled or is_yoyo or is_slung)
        and not any(candidate.is_fixed for candidate in neighbours)
    )


def _is_winch(interpretation: Interpretation, wheel: PartCandidate) -> bool:
    """Return whether a torque, a gear or a belt drives `wheel`, which then needs a fixed axle."""
    return (
        bool(interpretation.get_joints(wheel, "mesh"))
        or contains_kind(interpretation.get_neighbours(wheel, "wrap"), "belt")
        or any(
            wheel.compute_distance(arrow.points[0]) == 0 and arrow.get_setting("acts_as") != "note"
            for arrow in interpretation.get_candidates(*TORQUE_KINDS)
        )
    )


def _unwinds_upward(rope: PartCandidate, wheel: PartCandidate) -> bool:
    """Return whether `rope` is wound on `wheel` and its free span leads upward.

    The short span at a wound end meets the drum from the same side as the free span.
    """
    end_indices = [index for (_, index), drum in rope.wound_ends.items() if drum is wheel]
    return any(
        compute_vector_angle_deg(rope.compute_end_span(index), DOWN) < MAX_YOYO_ANGLE_DEG
        for index in end_indices
    )
