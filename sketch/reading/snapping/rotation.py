"""Rotation of rigid polygons, supports and arrows to their exact directions, before any translation."""

from collections.abc import Mapping

from recognizer.geometry.planar import compute_centroid, compute_dot_product, normalize_vector
from sketch.reading.candidates import JointCandidate, PartCandidate, compute_outward_normal
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import (
    BAR_KINDS,
    BODY_KINDS,
    FORCE_KINDS,
    POLYGON_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
)
from sketch.reading.snapping import directions
from sketch.reading.snapping.written_angles import is_angled

MIN_RUN_LENGTH = 150.0  # page units


def rotate_bodies(interpretation: Interpretation, bar_directions: Mapping[PartCandidate, complex]) -> None:
    """Rotate the boxes, supports and forces of `interpretation`, given the final `bar_directions`.

    Bodies are processed from the bottom up, so that a stacked box aligns with the one below it.
    """
    for track in filter(directions.is_curved, interpretation.get_candidates(*SURFACE_KINDS)):
        _level_track(track)
    for candidate in sorted(
        interpretation.get_candidates(*BODY_KINDS, *BAR_KINDS),
        key=lambda candidate: -candidate.centre.imag,
    ):
        contact_joints = [
            joint_candidate
            for joint_candidate in interpretation.get_joints(candidate, "rest", "slide", "weld")
            if candidate not in joint_candidate.parents
        ]
        _align_normals(contact_joints, bar_directions)
        for guide in (joint for joint in contact_joints if not (joint.parents or joint.locked_joint)):
            if guide.kind == "slide" and candidate in bar_directions:
                guide.normal = -1j * bar_directions[candidate]
        if candidate.kind in POLYGON_KINDS:
            _align_polygon(interpretation, candidate, contact_joints)
    # A box beside another may have been aligned before it.
    _align_normals(
        [joint for joint in interpretation.joint_candidates if joint.kind == "rest"], bar_directions
    )
    for support in interpretation.get_candidates(*SUPPORT_KINDS):
        _rotate_candidate(
            support,
            support.points[0],
            directions.infer_support_direction(interpretation, support)
            / normalize_vector(support.direction_vector),
        )
    for arrow in interpretation.get_candidates(*FORCE_KINDS):
        attached_indices = [
            index
            for joint_candidate in interpretation.get_joints(arrow)
            for candidate, index in joint_candidate.point_references
            if candidate is arrow
        ]
        _rotate_candidate(
            arrow,
            arrow.points[attached_indices[0] if attached_indices else 0],
            directions.infer_force_direction(interpretation, arrow)
            / normalize_vector(arrow.direction_vector),
        )


def _level_track(track: PartCandidate) -> None:
    """Rotate the curved `track` so that its longest straight run is horizontal, if it nearly is."""
    start, end = max(track.get_faces(), key=lambda face: abs(face[1] - face[0]))
    direction = directions.snap_direction(end - start, [1], directions.SLOPE_TOLERANCE_DEG)
    if direction and abs(end - start) > MIN_RUN_LENGTH and not is_angled(track, end - start):
        _rotate_candidate(track, (start + end) / 2, direction / normalize_vector(end - start))


def _align_normals(
    contact_joints: list[JointCandidate], bar_directions: Mapping[PartCandidate, complex]
) -> None:
    """Make the normal of each of `contact_joints` square to its surface."""
    for joint in contact_joints:
        if joint.parents and not joint.locked_joint and joint.corner_index is None:
            tangent = _get_surface_tangent(joint, bar_directions)
            joint.normal = (
                directions.snap_direction(joint.normal, (tangent, 1j * tangent), 45) or joint.normal
            )


def _rotate_candidate(candidate: PartCandidate, centre: complex, rotation: complex) -> None:
    if not candidate.is_locked:
        candidate.points = [centre + (point - centre) * rotation for point in candidate.points]


def _get_surface_tangent(
    contact_joint: JointCandidate, bar_directions: Mapping[PartCandidate, complex]
) -> complex:
    """Return the direction that the surface of `contact_joint` will have after snapping."""
    parent = contact_joint.parents[0]
    if parent.kind in SURFACE_KINDS:
        return directions.infer_surface_direction(parent, parent.find_nearest_face(contact_joint.point))
    if parent.kind in POLYGON_KINDS:
        return _find_face_direction(parent, contact_joint.normal)
    if parent.kind == "belt":
        return (
            directions.snap_to_axis(1j * contact_joint.normal, directions.AXIS_TOLERANCE_DEG / 2)
            or 1j * contact_joint.normal
        )
    return bar_directions.get(parent, 1j * contact_joint.normal)


def _find_face_direction(polygon: PartCandidate, normal: complex) -> complex:
    """Return the unit direction of the face of `polygon` whose outward normal is nearest to `normal`."""
    start, end = max(
        polygon.get_faces(), key=lambda face: compute_dot_product(compute_outward_normal(face), normal)
    )
    return normalize_vector(end - start)


def _align_polygon(
    interpretation: Interpretation, polygon: PartCandidate, contact_joints: list[JointCandidate]
) -> None:
    wheels = [candidate for candidate in interpretation.get_neighbours(polygon) if candidate.is_cart_wheel]
    normals = [contact_joint.normal for contact_joint in contact_joints] + [
        resting_joint.normal for wheel in wheels for resting_joint in interpretation.get_resting_joints(wheel)
    ]
    up, tolerance_deg = (
        (min(normals, key=lambda normal: normal.imag), 45.0)
        if normals
        else (-1j, directions.WIDE_TOLERANCE_DEG)
    )
    edge_direction = _find_face_direction(polygon, -up)
    _rotate_candidate(
        polygon,
        polygon.centre,
        (directions.snap_direction(edge_direction, (up, 1j * up), tolerance_deg) or edge_direction)
        / edge_direction,
    )
    if wheels and not any(wheel.is_locked for wheel in wheels):
        radius = sum(wheel.radius for wheel in wheels) / len(wheels)
        mean_centre = compute_centroid([wheel.points[0] for wheel in wheels])
        for wheel in wheels:
            wheel.radius, wheel.points = (
                radius,
                [wheel.points[0] - up * compute_dot_product(wheel.points[0] - mean_centre, up)],
            )
            for axle_joint in interpretation.get_joints(wheel, "pin"):
                axle_joint.point = wheel.points[0]
