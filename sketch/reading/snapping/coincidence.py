"""Coincidence constraints at joints: between endpoints, and between points or bodies and their surfaces."""

import math
from collections.abc import Mapping
from itertools import combinations, pairwise

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_vector_angle_deg,
    normalize_vector,
    project_onto_segment,
    to_line_frame,
)
from recognizer.graph import find_connected_components
from sketch.reading.candidates import (
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    PointReference,
    compute_outward_normal,
    contains_kind,
)
from sketch.reading.contact_detection import is_inside_ground
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BAR_KINDS,
    DISTRIBUTED_LOAD_KINDS,
    FORCE_KINDS,
    POLYGON_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
    TORQUE_KINDS,
)
from sketch.reading.snapping import directions
from sketch.reading.snapping.ground_joins import compute_end_edge, constrain_to_ground
from sketch.reading.snapping.solver import SnapSolver, get_centre_terms

RIGID_KINDS = (*POLYGON_KINDS, *SUPPORT_KINDS, *ARROW_KINDS)
MIN_CORNER_DEG = 15.0
GEAR_AXIS_TOLERANCE_DEG = 4.0


def is_point_joint(joint_candidate: JointCandidate) -> bool:
    """Return whether `joint_candidate` constrains a point.

    Torques, distributed loads, reaction labels and wound ropes attach to a part, but to no point of it.
    """
    is_wound = any(
        point_reference in point_reference[0].wound_ends
        for point_reference in joint_candidate.point_references
    )
    return not (
        is_wound
        or joint_candidate.is_detached
        or contains_kind(joint_candidate.candidates, *TORQUE_KINDS, *DISTRIBUTED_LOAD_KINDS)
        or contains_kind(joint_candidate.parents, *SUPPORT_KINDS)
    )


def is_coincident_joint(joint_candidate: JointCandidate) -> bool:
    """Return whether the point references of `joint_candidate` must share one position."""
    return joint_candidate.kind == "pin" or (
        joint_candidate.kind == "weld" and joint_candidate.point_references[0][0].kind not in POLYGON_KINDS
    )


def merge_joint_points(joint_candidate: JointCandidate) -> None:
    """Move the unlocked points of `joint_candidate` to one position, within the parents that they lie on."""
    candidates = [candidate for candidate, _ in joint_candidate.point_references]
    if (
        not any(candidate.is_locked or candidate.kind in ROUND_KINDS for candidate in candidates)
        and not joint_candidate.locked_joint
    ):
        for parent in joint_candidate.parents:
            joint_candidate.point = _clamp_to_parent(parent, joint_candidate.point)
    for candidate, index in (
        point_reference
        for point_reference in joint_candidate.point_references
        if not point_reference[0].is_locked
    ):
        displacement = joint_candidate.point - candidate.points[index]
        candidate.points = [
            point + displacement * (candidate.kind in RIGID_KINDS or point_index == index)
            for point_index, point in enumerate(candidate.points)
        ]


def _clamp_to_parent(parent: PartCandidate, point: complex) -> complex:
    if parent.kind in POLYGON_KINDS and parent.compute_distance(point):
        return project_onto_segment(point, *parent.find_nearest_face(point))
    if parent.kind in ROUND_KINDS and abs(abs(point - parent.centre) - parent.radius) < TOUCH_TOLERANCE:
        return parent.centre + normalize_vector(point - parent.centre) * parent.radius
    if parent.kind not in BAR_KINDS:
        return point
    position = to_line_frame(point, *parent.endpoints).real
    # A support near the end of a thick beam is not moved.
    end_tolerance = JOIN_TOLERANCE if parent.radius < JOIN_TOLERANCE else 0.0
    clamped_position = (
        0.0
        if position < end_tolerance
        else parent.length
        if position > parent.length - end_tolerance
        else position
    )
    return point + normalize_vector(parent.direction_vector) * (clamped_position - position)


def group_rigid_points(interpretation: Interpretation) -> list[list[PointReference]]:
    """Return the groups of points that move together: of a rigid part, a pin, or a corner between grounds.

    The endpoints of two grounds that form a corner are moved to their midpoint.
    """
    rigid_candidates = interpretation.get_candidates(*RIGID_KINDS) + [
        ground for ground in interpretation.get_candidates(*SURFACE_KINDS) if directions.is_curved(ground)
    ]
    pairs = [
        ((candidate, 0), (candidate, index))
        for candidate in rigid_candidates
        for index in range(len(candidate.points))
    ]
    pairs += [
        pair
        for joint_candidate in interpretation.joint_candidates
        if is_coincident_joint(joint_candidate)
        for pair in pairwise(joint_candidate.point_references)
    ]
    grounds = [
        ground
        for ground in interpretation.get_candidates(*SURFACE_KINDS)
        if not ground.is_locked and ground not in rigid_candidates
    ]
    endpoints = [(ground, index) for ground in grounds for index in (0, len(ground.points) - 1)]
    for (first, first_index), (second, second_index) in combinations(endpoints, 2):
        are_touching = abs(first.points[first_index] - second.points[second_index]) < JOIN_TOLERANCE
        is_corner = (
            compute_vector_angle_deg(
                compute_end_edge(first, first_index), compute_end_edge(second, second_index)
            )
            > MIN_CORNER_DEG
        )
        if are_touching and (is_corner or (first is second and len(first.points) > 3)):
            first.points[first_index] = second.points[second_index] = (
                first.points[first_index] + second.points[second_index]
            ) / 2
            pairs.append(((first, first_index), (second, second_index)))
    return find_connected_components(
        (
            (candidate, index)
            for candidate in (*interpretation.candidates, *interpretation.pin_circles)
            for index in range(len(candidate.points))
        ),
        pairs,
    )


def constrain_to_parent(
    solver: SnapSolver,
    joint_candidate: JointCandidate,
    parent: PartCandidate,
    bar_directions: Mapping[PartCandidate, complex],
) -> None:
    """Constrain the point of `joint_candidate` to `parent`, free to slide along a straight face."""
    point_reference = candidate, index = joint_candidate.point_references[0]
    point = candidate.points[index]
    if joint_candidate.kind == "mesh" or (
        joint_candidate.kind == "rest" and candidate.kind in ROUND_KINDS and parent.kind in ROUND_KINDS
    ):
        _constrain_wheel(solver, joint_candidate, parent)
    elif joint_candidate.corner_index is not None:
        if direction := bar_directions.get(candidate):  # the bar's snapped face, not the one drawn
            joint_candidate.normal = (
                1j * direction * math.copysign(1, compute_dot_product(1j * direction, joint_candidate.normal))
            )
        _constrain_corner(solver, joint_candidate, (parent, joint_candidate.corner_index))
    elif is_inside_ground(point, parent) and is_coincident_joint(joint_candidate):
        return  # the pin is fixed where it was drawn
    elif joint_candidate.kind == "slot" and parent.kind in SURFACE_KINDS:
        return  # the pin runs midway between the walls
    elif candidate.is_cart_wheel and parent.kind in BAR_KINDS and is_coincident_joint(joint_candidate):
        return  # a roller's axle is below its bar
    elif (
        not is_coincident_joint(joint_candidate)
        and joint_candidate.kind != "slot"
        and candidate.kind not in BAR_KINDS
    ):
        _constrain_body(solver, joint_candidate, parent)
    elif parent.kind in BAR_KINDS:
        _constrain_to_bar(solver, point_reference, parent, bar_directions)
    elif parent.kind in SURFACE_KINDS:
        constrain_to_ground(
            solver, point_reference, parent, candidate.radius * (joint_candidate.kind == "rest")
        )
    elif parent.kind in POLYGON_KINDS:
        face = parent.find_nearest_face(point)
        depth = compute_dot_product(point - face[0], compute_outward_normal(face))
        corner = min(range(len(parent.points)), key=lambda k: abs(parent.points[k] - point))
        if joint_candidate.has_pin_circle and abs(parent.points[corner] - point) < JOIN_TOLERANCE:
            for axis in (1, 1j):
                solver.constrain_projection(axis, [(1, point_reference), (-1, (parent, corner))])
        elif candidate.kind in ROUND_KINDS or depth >= -TOUCH_TOLERANCE:
            corner = parent.points.index(face[0])
            solver.constrain_projection(
                compute_outward_normal(face),
                [(1, point_reference), (-1, (parent, corner))],
                depth if candidate.kind in ROUND_KINDS else 0.0,
            )
    elif candidate.kind not in FORCE_KINDS:
        _constrain_eccentric_pin(solver, point_reference, parent)
    # An arrow that points at a ball's centre.
    elif abs(to_line_frame(parent.points[0], *candidate.endpoints).imag) < parent.radius / 2:
        solver.constrain_projection(
            1j * normalize_vector(candidate.direction_vector), [(1, point_reference), (-1, (parent, 0))]
        )


def _constrain_wheel(solver: SnapSolver, joint_candidate: JointCandidate, parent: PartCandidate) -> None:
    """Constrain the wheel of `joint_candidate` to touch `parent`, another wheel or a rack."""
    wheel = joint_candidate.point_references[0][0]
    distance = sum(joint_candidate.pitch_radii) or wheel.radius + parent.radius
    terms = [(1, (wheel, 0)), (-1, (parent, 0))]
    axis = directions.snap_to_axis(joint_candidate.normal * abs(distance), GEAR_AXIS_TOLERANCE_DEG)
    joint_candidate.normal = axis or joint_candidate.normal
    solver.constrain_projection(joint_candidate.normal, terms, distance)
    if parent.kind in ROUND_KINDS:
        solver.constrain_projection(1j * joint_candidate.normal, terms)


def _constrain_corner(solver: SnapSolver, joint_candidate: JointCandidate, corner: PointReference) -> None:
    """Constrain the face of the resting part of `joint_candidate` to touch `corner`, or a circle about it."""
    body, normal = joint_candidate.point_references[0][0], joint_candidate.normal
    if body.kind in BAR_KINDS:
        fraction = to_line_frame(corner[0].points[corner[1]], *body.endpoints).real / body.length
        terms = [(1 - fraction, (body, 0)), (fraction, (body, 1))]
    else:
        terms = [
            (
                1,
                (
                    body,
                    min(range(len(body.points)), key=lambda k: compute_dot_product(body.points[k], normal)),
                ),
            )
        ]
    solver.constrain_projection(normal, [*terms, (-1, corner)], body.radius + corner[0].radius)


def _constrain_eccentric_pin(
    solver: SnapSolver, point_reference: PointReference, wheel: PartCandidate
) -> None:
    """Constrain `point_reference` to its offset from the centre of `wheel`, snapped to an axis."""
    offset = point_reference[0].points[point_reference[1]] - wheel.centre
    direction = directions.snap_to_axis(offset) or normalize_vector(offset)
    terms = [(1, point_reference), (-1, (wheel, 0))]
    solver.constrain_projection(direction, terms, abs(offset))
    solver.constrain_projection(1j * direction, terms)


def _constrain_to_bar(
    solver: SnapSolver,
    point_reference: PointReference,
    bar: PartCandidate,
    bar_directions: Mapping[PartCandidate, complex],
) -> None:
    candidate, index = point_reference
    local_point = to_line_frame(candidate.points[index], *bar.endpoints)
    edge_offsets = [-bar.radius, bar.radius] if bar.kind != "link" or candidate.kind in FORCE_KINDS else []
    is_on_edge = edge_offsets and (candidate.kind in FORCE_KINDS or abs(local_point.imag) > bar.radius / 2)
    approach_offset = (
        to_line_frame(candidate.centre, *bar.endpoints).imag
        if candidate.kind in FORCE_KINDS
        else local_point.imag
    )
    lateral_offset = (
        edge_offsets[approach_offset > 0] if is_on_edge and abs(approach_offset) > bar.radius / 2 else 0.0
    )
    direction, fraction = (
        bar_directions.get(bar, normalize_vector(bar.direction_vector)),
        local_point.real / bar.length,
    )
    terms = [(1, point_reference), (fraction - 1, (bar, 0)), (-fraction, (bar, 1))]
    solver.constrain_projection(1j * direction, terms, lateral_offset)
    if bar not in bar_directions or min(fraction, 1 - fraction) * bar.length < 1:
        solver.constrain_projection(direction, terms)


def _constrain_body(solver: SnapSolver, joint_candidate: JointCandidate, parent: PartCandidate) -> None:
    body, normal = joint_candidate.point_references[0][0], joint_candidate.normal
    if joint_candidate.kind == "slide" and parent.kind in BAR_KINDS:
        solver.constrain_projection(normal, [*get_centre_terms(body), (-1, (parent, 0))])
        return
    contact_index = min(
        range(len(body.points)), key=lambda index: compute_dot_product(body.points[index], normal)
    )
    if parent.kind == "belt":
        wheel = parent.wheels[0][0]
        solver.constrain_projection(
            normal,
            [(1, (body, contact_index)), (-1, (wheel, 0))],
            body.radius + parent.get_wrap_radius(0),
        )
        return
    if parent.kind in SURFACE_KINDS:
        surface_index = parent.points.index(parent.find_nearest_face(joint_candidate.point)[0])
    elif parent.kind == "plate":  # which may be concave
        surface_index = parent.points.index(parent.find_facing_face(joint_candidate.point, normal)[0])
    else:
        surface_index = max(
            range(len(parent.points)), key=lambda index: compute_dot_product(parent.points[index], normal)
        )
    solver.constrain_projection(
        normal, [(1, (body, contact_index)), (-1, (parent, surface_index))], body.radius + parent.radius
    )
