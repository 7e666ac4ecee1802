"""Idealized constraints that remove unintended degrees of freedom: rotation and lateral motion."""

import cmath

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    find_nearest_segment,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS, find_reachable_parts, get_joint_parts
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_kind, get_shape, has_option, is_point_mass
from sketch.mechanism.model_builder import MAX_COLLINEAR_SIN, ModelBuilder
from sketch.mechanism.parts import Joint, Mechanism, Part

MAX_AXIAL_FORCE_SIN = 0.28  # an arrow at a larger angle to an axis is a lateral force


def add_guides(builder: ModelBuilder) -> None:
    """Add guides to `builder` for guided or non-rotating bodies and for nodes of springs in series."""
    for part in builder.mechanism.parts:
        if has_option(part, "motion", "guided"):
            can_spin = get_kind(part).is_pulley or is_point_mass(part)
            builder.add_element(
                physics.Guide(part.id, part.id, -cmath.phase(_compute_guide_axis(part, builder)), can_spin)
            )
        elif _needs_rotation_lock(part, builder):
            builder.add_element(physics.Guide(part.id, part.id))
    for joint in builder.mechanism.joints:
        node_id = ("knot", joint.id)
        axis = (
            builder.find_common_axis(node_id)
            if node_id in builder.bodies and not builder.filter_joint_parts(joint, "fixed")
            else None
        )
        if axis and _should_stay_collinear(joint, axis, builder):
            builder.add_element(physics.Guide(node_id, node_id, -cmath.phase(axis)))


def _compute_guide_axis(part: Part, builder: ModelBuilder) -> complex:
    """Return the direction of the surface under `part`, else of its connectors if parallel, else vertical."""
    if surface_directions := _find_surface_directions(part, builder):
        return surface_directions[0]
    mechanism = builder.mechanism
    linked_ids = find_reachable_parts(
        mechanism,
        [part.id],
        lambda joint, other: joint.kind in COINCIDENT_JOINT_KINDS and other.id in builder.bodies,
    )
    directions: list[complex] = []
    for joint in (joint for linked_id in linked_ids for joint in mechanism.get_joints(linked_id)):
        if joint.kind == "wrap":
            rope = mechanism.parts_by_id[joint.parts[0]]
            spans = rope_path.compute_spans(rope_path.compute_waypoints(rope, mechanism))
            wheel_ids = [wheel_id for wheel_id, _ in rope_path.find_wraps(rope, mechanism)]
            if joint.parts[1] in wheel_ids:  # otherwise the rope has no rim point for this joint
                index = wheel_ids.index(joint.parts[1])
                directions += [normalize_vector(end - start) for start, end in spans[index : index + 2]]
        else:
            directions += builder.compute_connector_directions(joint)
    if not directions:
        return 1j
    axis = normalize_vector(
        sum(
            direction if compute_dot_product(direction, directions[0]) >= 0 else -direction
            for direction in directions
        )
    )
    return (
        axis
        if all(
            abs(compute_cross_product(axis, direction)) < 2 * MAX_COLLINEAR_SIN for direction in directions
        )
        else 1j
    )


def _find_surface_directions(part: Part, builder: ModelBuilder) -> list[complex]:
    """Return the direction of each ground segment that `part` rests on."""
    directions = []
    for joint in builder.mechanism.get_joints(part.id):
        for ground in builder.filter_joint_parts(joint, "fixed") if joint.kind == "rest" else ():
            start, end = find_nearest_segment(to_complex(joint.at), to_complex_list(ground.points))
            directions.append(normalize_vector(end - start))
    return directions


def _needs_rotation_lock(part: Part, builder: ModelBuilder) -> bool:
    """Return whether `part` is kept from rotating.

    A box that is only assumed to be level is not, if it stands on something or on wheels: it stays level
    until the forces tip it. A body on a bar must rotate with the bar.
    """
    mechanism, is_particle = builder.mechanism, has_option(part, "motion", "particle")
    if is_point_mass(part) or not (is_particle or has_option(part, "motion", "level")):
        return False
    supports = list_supports(part, mechanism)
    if any(can_rotate(other, builder) for other in supports):
        return False
    wheels = [
        other
        for joint in mechanism.get_joints(part.id)
        if joint.kind == "pin"
        for other in builder.filter_joint_parts(joint, "body")
        if get_shape(other) is PartShape.DISC and list_supports(other, mechanism)
    ]
    if len(wheels) > 1 and "motion" not in part.typed:
        return False
    return is_particle or "motion" in part.typed or not (supports and get_shape(part).is_polygon)


def list_supports(part: Part, mechanism: Mechanism) -> list[Part]:
    """Return the parts of `mechanism` on which `part` rests."""
    return [
        mechanism.parts_by_id[joint.parts[1]]
        for joint in mechanism.get_joints(part.id)
        if joint.kind == "rest" and joint.parts[0] == part.id
    ]


def can_rotate(part: Part, builder: ModelBuilder) -> bool:
    """Return whether `part` is a free body with at most one fixed support."""
    support_count = sum(
        bool(builder.filter_joint_parts(joint, "fixed")) for joint in builder.mechanism.get_joints(part.id)
    )
    return support_count < 2 and has_option(part, "motion", "free")


def _should_stay_collinear(node_joint: Joint, axis: complex, builder: ModelBuilder) -> bool:
    """Return whether the springs in series at `node_joint` are constrained to `axis`.

    They are not if a body that they carry can swing or an arrow applies a lateral force.
    """
    mechanism = builder.mechanism

    def is_series_connector(joint: Joint, part: Part) -> bool:
        return (
            part.id in builder.connector_anchors
            and not builder.filter_joint_parts(joint, "body")
            and not builder.is_fixed(joint)
        )

    connector_ids = find_reachable_parts(
        mechanism,
        [connector.id for connector in builder.filter_joint_parts(node_joint, "connector")],
        is_series_connector,
    )
    joints = [
        joint
        for connector in connector_ids
        for joint in mechanism.get_joints(connector)
        if joint.kind in COINCIDENT_JOINT_KINDS
    ]
    has_swinging_body = any(
        _can_swing(body, builder) for joint in joints for body in builder.filter_joint_parts(joint, "body")
    )
    arrows = [
        to_complex_list(part.points)
        for part in get_joint_parts(node_joint, mechanism)
        if get_shape(part) is PartShape.ARROW
    ]
    has_lateral_force = any(
        abs(compute_cross_product(axis, normalize_vector(tip - tail))) > MAX_AXIAL_FORCE_SIN
        for tail, tip in arrows
    )
    return not has_lateral_force and (
        not has_swinging_body or len(builder.filter_joint_parts(node_joint, "connector")) == 1
    )


def _can_swing(body: Part, builder: ModelBuilder) -> bool:
    is_constrained = any(
        joint.kind in ("rest", "slide", "slot") for joint in builder.mechanism.get_joints(body.id)
    )
    return not is_constrained and not has_option(body, "motion", "guided")
