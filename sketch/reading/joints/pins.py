"""Inference of pin joints from coincident endpoints. No geometry moves here; snapping closes the gaps."""

from collections.abc import Iterator

from recognizer.geometry.bounding_boxes import (
    compute_bounding_box,
    find_nearby_box_indices,
    find_nearby_pairs,
)
from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    to_line_frame,
)
from recognizer.graph import merge_clusters
from sketch.reading.candidates import (
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    PointReference,
    contains_kind,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_extent
from sketch.reading.joints.pin_circles import split_slot_joint
from sketch.reading.joints.pin_parents import (
    BOX_CORNER_TOLERANCE,
    MAX_JOIN_DISTANCE,
    SUPPORT_TOLERANCE_RATIO,
    find_parents,
)
from sketch.reading.kind_groups import (
    BALL_KINDS,
    BAR_KINDS,
    CLAMPED_KINDS,
    CONNECTOR_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    ROPE_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
    THIN_BAR_KINDS,
)

SERIES_TOLERANCE = 1.5 * JOIN_TOLERANCE  # between connectors in series
BAR_TOLERANCE_RATIO = 0.09  # fraction of the length of the shorter of two bars
MAX_RADIAL_OFFSET_RATIO = 0.85  # fraction of a wheel's radius; a line this near the centre points into it
RIM_TOLERANCE_RATIO = 0.2  # fraction of a bob's radius, added because it is seldom drawn round
MIN_ECCENTRIC_WHEEL_RADIUS = 2 * JOIN_TOLERANCE
MIN_ECCENTRIC_RATIO = 0.25  # fraction of a wheel's radius; a nearer endpoint is on the axle


def infer_pin_joints(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a pin for each cluster of endpoints, then the wraps and wound-end pins of each rope."""
    joint_candidates = [
        JointCandidate("pin", _compute_joint_position(endpoints), endpoints)
        for endpoints in _cluster_endpoints(interpretation)
    ]
    parents = interpretation.get_candidates(*POLYGON_KINDS, *BAR_KINDS, *SURFACE_KINDS)
    wheels = interpretation.get_candidates(*ROUND_KINDS)
    nearby_parents: list[list[PartCandidate]] = [[] for _ in joint_candidates]
    boxes = [
        compute_bounding_box(
            [joint_candidate.point],
            max(candidate.radius for candidate, _ in joint_candidate.point_references),
        )
        for joint_candidate in joint_candidates
    ]
    for index, parent in find_nearby_box_indices(
        boxes, [parent.bounding_box for parent in parents], BOX_CORNER_TOLERANCE + JOIN_TOLERANCE
    ):
        nearby_parents[index].append(parents[parent])
    for joint_candidate, others in zip(joint_candidates, nearby_parents, strict=True):
        joint_candidate.has_pin_circle = any(
            pin.compute_distance(joint_candidate.point) < TOUCH_TOLERANCE
            for pin in interpretation.pin_circles
        )
        candidates = joint_candidate.candidates
        joint_candidate.parents = find_parents(
            joint_candidate, [other for other in others if other not in candidates]
        )
        if not contains_kind(candidates, *ROUND_KINDS) and (
            eccentric_wheels := [
                wheel
                for wheel in wheels
                if any(
                    _is_eccentric(interpretation, wheel, endpoint)
                    for endpoint in joint_candidate.point_references
                )
            ]
        ):
            bars = [
                parent
                for parent in joint_candidate.parents
                if parent.kind in BAR_KINDS and joint_candidate.has_pin_circle
            ]
            joint_candidate.parents = [*eccentric_wheels[:1], *bars]
        yield from split_slot_joint(interpretation, joint_candidate)
    for belt in interpretation.get_candidates("belt"):
        for index, (wheel, _) in enumerate(belt.wheels):
            yield JointCandidate("wrap", belt.points[index], [(belt, index)], [wheel])
    for rope in interpretation.get_candidates(*ROPE_KINDS):
        for index, (wheel, _) in enumerate(rope.wheels, 1):
            yield JointCandidate("wrap", rope.points[index], [(rope, index)], [wheel])
        for (_, index), drum in rope.wound_ends.items():
            yield JointCandidate("pin", rope.points[index], [(rope, index)], [drum])


def _cluster_endpoints(interpretation: Interpretation) -> list[list[PointReference]]:
    """Return the clusters of coincident endpoints, merged nearest first."""
    endpoints = [
        (candidate, 0)
        for candidate in interpretation.get_candidates(*SUPPORT_KINDS)
        + interpretation.get_candidates(*ROUND_KINDS)
    ]
    endpoints += [
        (candidate, index)
        for candidate in interpretation.get_candidates(*BAR_KINDS, *CONNECTOR_KINDS)
        for index in (0, len(candidate.points) - 1)
        if (index or candidate.kind not in CLAMPED_KINDS) and candidate.kind != "belt"
    ]
    endpoints = [
        endpoint
        for endpoint in endpoints
        if endpoint not in endpoint[0].wound_ends and endpoint[1] != endpoint[0].plate_index
    ]
    nearby_pairs = find_nearby_pairs(
        endpoints,
        [compute_bounding_box([candidate.points[index]], candidate.radius) for candidate, index in endpoints],
        MAX_JOIN_DISTANCE + JOIN_TOLERANCE,
    )
    distances = {
        pair: distance
        for pair in nearby_pairs
        if (distance := _compute_join_distance(interpretation, *pair)) is not None
    }
    return merge_clusters(endpoints, sorted(distances, key=distances.__getitem__), _is_valid_cluster)


def _is_valid_cluster(endpoints: list[PointReference]) -> bool:
    """Return whether `endpoints` belong to distinct parts, with at most one wheel and one support."""
    candidates = {candidate for candidate, _ in endpoints}
    return len(candidates) == len(endpoints) and all(
        sum(candidate.kind in kinds for candidate in candidates) < 2 for kinds in (ROUND_KINDS, SUPPORT_KINDS)
    )


def _compute_join_distance(
    interpretation: Interpretation, first: PointReference, second: PointReference
) -> float | None:
    """Return the distance between endpoints `first` and `second`, or None if they do not join.

    The pair must be ordered: supports first, then wheels, then other parts.
    """
    (candidate, index), (other, other_index) = first, second
    point, distance = other.points[other_index], abs(candidate.points[index] - other.points[other_index])
    if candidate.kind in ROUND_KINDS:
        is_on_axle = _ends_in_wheel(candidate, second) and not _is_eccentric(
            interpretation, candidate, second
        )
        return candidate.compute_distance(point) if is_on_axle else None
    if other.kind in ROUND_KINDS:
        return (
            distance
            if distance < max(other.radius, JOIN_TOLERANCE) / 2
            and not _is_eccentric(interpretation, other, first)
            else None
        )
    if (candidate.kind == "beam") != (other.kind == "beam"):
        return None  # the beam becomes a parent, so that the joint lies on its edge
    if _is_spiral_anchor(first) or _is_spiral_anchor(second):
        return distance if distance < TOUCH_TOLERANCE else None
    tolerance = JOIN_TOLERANCE
    if candidate.kind in SUPPORT_KINDS:
        tolerance += SUPPORT_TOLERANCE_RATIO * candidate.length
    elif (
        candidate.kind in CONNECTOR_KINDS
        and other.kind in CONNECTOR_KINDS
        and compute_dot_product(candidate.compute_end_span(index), other.compute_end_span(other_index)) < 0
    ):
        tolerance = SERIES_TOLERANCE
    elif candidate.kind in THIN_BAR_KINDS and other.kind in THIN_BAR_KINDS:
        by_length = min(BAR_TOLERANCE_RATIO * min(candidate.length, other.length), MAX_JOIN_DISTANCE)
        tolerance = max(tolerance + max(candidate.radius, other.radius) / 2, by_length)
    has_pin_circle = any(
        max(pin.compute_distance(candidate.points[index]), pin.compute_distance(point)) < JOIN_TOLERANCE
        for pin in interpretation.pin_circles
    )
    return distance if distance < tolerance or has_pin_circle else None


def _is_spiral_anchor(endpoint: PointReference) -> bool:
    return endpoint[0].kind == "torsion_spring" and endpoint[1] > 0


def _is_eccentric(interpretation: Interpretation, wheel: PartCandidate, endpoint: PointReference) -> bool:
    """Return whether `endpoint` is pinned to `wheel` away from its axle, as a crank pin is."""
    other, index = endpoint
    point = other.points[index]
    offset = abs(point - wheel.centre)
    if (
        wheel.radius < MIN_ECCENTRIC_WHEEL_RADIUS
        or other.kind in (*ROUND_KINDS, "torsion_spring")
        or wheel in dict(other.wheels)
        or not max(JOIN_TOLERANCE, MIN_ECCENTRIC_RATIO * wheel.radius)
        < offset
        < wheel.radius + TOUCH_TOLERANCE
    ):
        return False
    if other.kind in SUPPORT_KINDS or any(
        pin.compute_distance(point) < JOIN_TOLERANCE / 2 for pin in interpretation.pin_circles
    ):
        return True
    lateral_offset = abs(to_line_frame(wheel.centre, point, point + other.compute_end_span(index)).imag)
    is_radial = lateral_offset < MIN_ECCENTRIC_RATIO * wheel.radius
    is_mounted = wheel.get_setting("axle") == "fixed" or any(
        abs(pin - wheel.centre) < JOIN_TOLERANCE for pin in interpretation.get_support_pins()
    )
    if other.kind in ELASTIC_KINDS:
        return not is_radial and (
            is_mounted
            or wheel.has_axle_dot
            or has_extent(interpretation, wheel)
            or lateral_offset > MAX_RADIAL_OFFSET_RATIO * wheel.radius
        )
    is_crank = is_mounted or (wheel.has_axle_dot and offset < wheel.radius - TOUCH_TOLERANCE)
    return (is_crank and not is_radial) or (wheel.kind in BALL_KINDS and has_extent(interpretation, wheel))


def _ends_in_wheel(wheel: PartCandidate, endpoint: PointReference) -> bool:
    other, index = endpoint
    point = other.points[index]
    if (
        other.kind in ROUND_KINDS
        or _is_spiral_anchor(endpoint)
        or wheel.compute_distance(point)
        > JOIN_TOLERANCE + RIM_TOLERANCE_RATIO * min(wheel.radius, MAX_JOIN_DISTANCE)
        or wheel in dict(other.wheels)
    ):
        return False
    lateral_offset = abs(to_line_frame(wheel.points[0], point, point + other.compute_end_span(index)).imag)
    return lateral_offset < max(MAX_RADIAL_OFFSET_RATIO * wheel.radius, TOUCH_TOLERANCE) or (
        other.kind in CONNECTOR_KINDS and wheel.kind in BALL_KINDS
    )


def _compute_joint_position(endpoints: list[PointReference]) -> complex:
    """Return the joint position: a locked point, else a truss joint, else a pin or centre, else the mean."""
    locked_points = [candidate.points[index] for candidate, index in endpoints if candidate.is_locked]
    pin_points = [
        candidate.points[index]
        for candidate, index in endpoints
        if candidate.kind in (*SUPPORT_KINDS, *ROUND_KINDS)
    ][:1]
    member_points = [candidate.points[index] for candidate, index in endpoints if candidate.is_truss_member]
    return compute_centroid(
        locked_points[:1]
        or member_points
        or pin_points
        or [candidate.points[index] for candidate, index in endpoints]
    )
