"""Rigid corners: which unmarked joints between bars are welds, and which belong to a truss or linkage."""

from collections.abc import Iterable

from recognizer.geometry.planar import compute_line_angle_deg, compute_vector_angle_deg
from sketch.reading.candidates import DOWN, JointCandidate, PartCandidate, contains_kind
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_extent, has_mass, is_applied_load, states_any
from sketch.reading.joints.ground_joints import is_unmarked_ground_joint
from sketch.reading.joints.members import compute_direction_from, is_two_force_member
from sketch.reading.joints.mobility import find_assemblies, find_static_bars
from sketch.reading.kind_groups import (
    BALL_KINDS,
    BODY_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    ROLLER_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    TORQUE_KINDS,
)

AXIS_TOLERANCE_DEG = 8.0
MAX_TIE_ANGLE_DEG = 78.0  # a two-force member that meets a bar at a smaller angle is a tie or a strut

# An unmarked pin, and the parts in it that would turn as one.
type Corner = tuple[JointCandidate, list[PartCandidate]]


def weld_frames(interpretation: Interpretation) -> None:
    """Weld the unmarked corners of each frame or bent bar, and each disc that is fixed on a bar."""
    for disc in interpretation.get_candidates(*BALL_KINDS):
        if (
            has_extent(interpretation, disc)
            and not interpretation.get_resting_joints(disc)
            and not interpretation.get_joints(disc, "mesh", "wrap")
        ):
            corners = [
                (joint, [disc, *bars[:1]])
                for joint in interpretation.get_joints(disc, "pin")
                if _is_unmarked(joint) and (bars := [other for other in joint.candidates if other.is_bar])
            ]
            if len(corners) == 1 and not interpretation.get_fixed_pins(disc):
                _weld_corners(interpretation, corners)
    for yoke in (bar for bar in interpretation.candidates if bar.slots):
        stem_joints = [
            joint
            for joint in interpretation.get_joints(yoke, "pin")
            if yoke in joint.parents and len(_list_weldable_bars(joint)) > 1
        ]
        _weld_corners(interpretation, [(joint, _list_weldable_bars(joint)) for joint in stem_joints])
    for parts in find_assemblies(interpretation):
        bars = [candidate for candidate in parts if candidate.is_bar]
        pins = list(dict.fromkeys(joint for bar in bars for joint in interpretation.get_joints(bar, "pin")))
        corners = [(joint, members) for joint in pins if len(members := _list_weldable_bars(joint)) > 1]
        if corners and states_any(interpretation):
            _weld_by_convention(interpretation, parts, pins, corners)
        elif (
            corners
            and _is_intended_as_static(interpretation, parts, pins)
            and not _is_static(interpretation, bars)
        ):
            ground_corners = [(joint, joint.candidates) for joint in pins if is_unmarked_ground_joint(joint)]
            corners = [
                corner for corner in corners if not contains_kind(corner[0].candidates, *SUPPORT_KINDS)
            ]
            _weld_until_static(
                interpretation,
                bars,
                [_remove_ties(interpretation, corners), corners, corners + ground_corners],
            )


def _is_unmarked(joint: JointCandidate) -> bool:
    return not joint.has_pin_circle and not joint.locked_joint


def _list_weldable_bars(joint: JointCandidate) -> list[PartCandidate]:
    """Return the bars of a rigid corner at `joint`. A link has holes, and a bob is a hinge."""
    bars = [other for other in joint.candidates if other.is_bar and other.kind != "link" and other.is_drawn]
    is_truss_joint = any(bar.is_truss_member for bar in bars)
    return (
        bars
        if _is_unmarked(joint)
        and not is_truss_joint
        and not contains_kind(joint.candidates, *ROUND_KINDS, *POLYGON_KINDS)
        else []
    )


def _is_static(interpretation: Interpretation, bars: Iterable[PartCandidate]) -> bool:
    return find_static_bars(interpretation).issuperset(bars)


def _weld_by_convention(
    interpretation: Interpretation,
    parts: list[PartCandidate],
    pins: list[JointCandidate],
    corners: list[Corner],
) -> None:
    """Weld `corners` unless `parts`, joined by `pins`, form a linkage, a truss or a net of cables."""
    bars = [candidate for candidate in parts if candidate.is_bar]
    is_driven = any(candidate.get_setting("acts_as") in ("motor", "velocity") for candidate in parts)
    anchor_count = sum(
        len(interpretation.get_fixed_pins(part)) + len(interpretation.get_resting_joints(part))
        for part in parts
        if not part.is_connector
    )
    is_loaded = any(
        is_applied_load(part)
        or part.kind in (*ELASTIC_KINDS, "torsion_spring")
        or (has_mass(interpretation, part) and (anchor_count < 2 or not part.is_bar))
        for part in parts
    )
    has_pin_circles = any(
        joint.has_pin_circle and not any(other.is_fixed for other in joint.candidates) for joint in pins
    )
    is_built_in = any(interpretation.get_joints(bar, "weld") for bar in bars)
    if not has_pin_circles and not is_built_in and (is_driven or not is_loaded) and anchor_count > 1:
        return
    if all(is_two_force_member(interpretation, bar) for bar in bars) and not is_built_in:
        is_cable_net = all(
            is_unmarked_ground_joint(joint) for bar in bars for joint in interpretation.get_fixed_pins(bar)
        )
        if is_cable_net or _is_static(interpretation, bars):
            return
    # Two bars that meet on a support are one bell crank only if nothing else holds one of them.
    supported_corners = [
        corner for corner in corners if any(other.is_fixed for other in corner[0].candidates)
    ]
    rigid_corners = _remove_ties(
        interpretation, [corner for corner in corners if corner not in supported_corners]
    )
    must_move = is_driven or any(
        interpretation.get_joints(part, "slide") or part.get_setting("magnitude") == "unknown"
        for part in parts
    )
    if must_move and _would_be_static(interpretation, bars, rigid_corners) and not has_pin_circles:
        return
    crank_corners = [
        corner
        for corner in supported_corners
        if anchor_count == len(corner[1])
        or not _would_be_static(interpretation, bars, [*rigid_corners, corner])
    ]
    if must_move or not _weld_until_static(
        interpretation,
        bars,
        [rigid_corners, rigid_corners + _remove_ties(interpretation, supported_corners), corners],
    ):
        _weld_corners(interpretation, rigid_corners + crank_corners)


def _remove_ties(interpretation: Interpretation, corners: list[Corner]) -> list[Corner]:
    """Return `corners` without the two-force members that brace them, and without those left with one bar."""
    reduced_corners = [
        (joint, [bar for bar in bars if not _is_tie(interpretation, bar, joint, bars)])
        for joint, bars in corners
    ]
    return [(joint, bars) for joint, bars in reduced_corners if len(bars) > 1]


def _is_tie(
    interpretation: Interpretation, bar: PartCandidate, joint: JointCandidate, bars: list[PartCandidate]
) -> bool:
    """Return whether `bar` is a two-force member from `joint`, among `bars`, to the ground or a span."""
    if not is_two_force_member(interpretation, bar):
        return False
    far_joints = [other for other in interpretation.get_joints(bar, "pin") if other is not joint]
    if any(is_unmarked_ground_joint(other) for other in far_joints) and not _is_column(bar, joint):
        return True
    if joint.parents and any(other.is_bar for far_joint in far_joints for other in far_joint.parents):
        return True
    is_held = any(
        other.has_pin_circle or any(part.is_fixed for part in other.candidates) for other in far_joints
    )
    direction = compute_direction_from(bar, joint.point)
    return is_held and any(
        (
            compute_line_angle_deg(direction, other.direction_vector)
            if other in joint.parents
            else compute_vector_angle_deg(direction, compute_direction_from(other, joint.point))
        )
        < MAX_TIE_ANGLE_DEG
        for other in bars
        if other is not bar
    )


def _is_column(bar: PartCandidate, joint: JointCandidate) -> bool:
    return compute_vector_angle_deg(compute_direction_from(bar, joint.point), DOWN) < AXIS_TOLERANCE_DEG


def _is_intended_as_static(
    interpretation: Interpretation, parts: list[PartCandidate], pins: list[JointCandidate]
) -> bool:
    """Return whether `parts`, of a figure without values, have a load but no torque, and resemble a frame.

    A frame is square or stands on a roller. An oblique chain on pivots is a linkage.
    """
    is_loaded = any(
        is_applied_load(part) or (part.kind in BODY_KINDS and not interpretation.get_resting_joints(part))
        for part in parts
    )
    is_square = all(
        min(compute_line_angle_deg(bar.direction_vector, axis) for axis in (1, DOWN)) < AXIS_TOLERANCE_DEG
        for bar in parts
        if bar.is_bar
    )
    has_roller = any(contains_kind(joint.candidates, *ROLLER_KINDS) for joint in pins)
    return is_loaded and not contains_kind(parts, *TORQUE_KINDS) and (is_square or has_roller)


def _would_be_static(
    interpretation: Interpretation, bars: list[PartCandidate], corners: list[Corner]
) -> bool:
    """Return whether `bars` could not move if `corners` were rigid."""
    trial_welds = [JointCandidate("weld", joint.point, [], members) for joint, members in corners]
    interpretation.joint_candidates += trial_welds
    is_static = _is_static(interpretation, bars)
    del interpretation.joint_candidates[len(interpretation.joint_candidates) - len(trial_welds) :]
    return is_static


def _weld_until_static(
    interpretation: Interpretation, bars: list[PartCandidate], options: list[list[Corner]]
) -> bool:
    """Weld the first of `options` that makes `bars` static, and return whether there is one."""
    for corners in options:
        if _would_be_static(interpretation, bars, corners):
            _weld_corners(interpretation, corners)
            return True
    return False


def _weld_corners(interpretation: Interpretation, corners: list[Corner]) -> None:
    """Weld the members of each of `corners`. Whatever else shares the joint stays pinned to one of them."""
    for joint, members in corners:
        if len(members) == len(joint.candidates):
            joint.kind = "weld"
            continue
        references = [reference for reference in joint.point_references if reference[0] in members]
        parents = [parent for parent in joint.parents if parent in members]
        if not references:
            continue
        interpretation.remove_joint(joint)
        joint.point_references = [
            reference for reference in joint.point_references if reference not in references[1:]
        ]
        joint.parents = [parent for parent in joint.parents if parent not in parents]
        interpretation.add_joint(joint)
        interpretation.add_joint(JointCandidate("weld", joint.point, references, parents))
