"""Update of joints, rim points, torques and distributed loads after snapping has moved their parts."""

from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    normalize_vector,
    project_onto_segment,
    to_line_frame,
)
from sketch.mechanism.rope_path import compute_rim_points
from sketch.reading.candidates import JOIN_TOLERANCE, JointCandidate, PartCandidate, compute_outward_normal
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import (
    BAR_KINDS,
    DISTRIBUTED_LOAD_KINDS,
    ROPE_KINDS,
    ROUND_KINDS,
    TORQUE_KINDS,
)
from sketch.reading.snapping.coincidence import is_coincident_joint

# Page units from a load's end to the bar's end or support that it snaps to.
LOAD_SNAP_TOLERANCE = 2 * JOIN_TOLERANCE


def propagate_positions(interpretation: Interpretation) -> None:
    """Recompute the unlocked rope paths and joint positions of `interpretation` from its parts."""
    for rope in interpretation.get_candidates(*ROPE_KINDS):
        if not rope.is_locked:
            rope.update_rope_path()
    for belt in (
        belt for belt in interpretation.get_candidates("belt") if belt.wheels and not belt.is_locked
    ):
        waypoints = belt.get_waypoints()[1:-1]
        belt.points = compute_rim_points([waypoints[-1], *waypoints, waypoints[0]])
    for joint_candidate in interpretation.joint_candidates:
        if not joint_candidate.locked_joint:
            joint_candidate.point = _compute_joint_position(interpretation, joint_candidate)


def _compute_joint_position(interpretation: Interpretation, joint_candidate: JointCandidate) -> complex:
    candidate, index = joint_candidate.point_references[0]
    if joint_candidate.is_detached:
        return joint_candidate.parents[0].centre
    if candidate.kind in DISTRIBUTED_LOAD_KINDS:
        return _snap_load(interpretation, candidate, joint_candidate.parents[0])
    if candidate.kind in TORQUE_KINDS:
        return _snap_torque(interpretation, candidate, joint_candidate.parents[0])
    if not joint_candidate.parents and joint_candidate.kind in ("slide", "slot"):
        return candidate.centre
    if joint_candidate.kind == "slide" and joint_candidate.parents[0].kind in BAR_KINDS:
        return candidate.centre
    if joint_candidate.kind == "mesh":
        return candidate.centre - joint_candidate.normal * joint_candidate.pitch_radii[0]
    if joint_candidate.corner_index is not None:
        parent = joint_candidate.parents[0]
        return parent.points[joint_candidate.corner_index] + joint_candidate.normal * parent.radius
    if (
        joint_candidate.kind in ("wrap", "slot")
        or is_coincident_joint(joint_candidate)
        or candidate.kind in BAR_KINDS
    ):
        locked_points = [
            other.points[point_index]
            for other, point_index in joint_candidate.point_references
            if other.is_locked
        ]
        return (
            locked_points[0]
            if locked_points
            else candidate.points[index]
            - joint_candidate.normal * candidate.radius * (joint_candidate.kind == "rest")
        )
    depth = candidate.radius + max(
        compute_dot_product(candidate.centre - corner, joint_candidate.normal) for corner in candidate.points
    )
    return candidate.centre - joint_candidate.normal * depth


def _get_fixed_pin_positions(interpretation: Interpretation, parent: PartCandidate) -> list[complex]:
    return [
        candidate.points[index]
        for candidate, index in (
            joint_candidate.point_references[0] for joint_candidate in interpretation.get_fixed_pins(parent)
        )
    ]


def _snap_load(interpretation: Interpretation, load: PartCandidate, parent: PartCandidate) -> complex:
    """Move `load` onto `parent`, snap its ends to nearby bar ends or supports, and return its midpoint."""
    if not load.is_locked:
        height_vector = (
            to_line_frame(load.points[2], *load.points[:2]).imag
            * 1j
            * normalize_vector(load.points[1] - load.points[0])
        )
        start, end = face = max(
            parent.get_faces(),
            key=lambda face: compute_dot_product(compute_outward_normal(face), height_vector),
        )
        length = abs(end - start)
        snap_positions = [
            0,
            length,
            *(to_line_frame(pin, *face).real for pin in _get_fixed_pin_positions(interpretation, parent)),
        ]
        initial_positions = [min(max(to_line_frame(tip, *face).real, 0), length) for tip in load.points[:2]]
        tolerance = min(LOAD_SNAP_TOLERANCE, abs(initial_positions[1] - initial_positions[0]) / 3)
        for index, position in enumerate(initial_positions):
            snap_position = min(snap_positions, key=lambda snap_position: abs(snap_position - position))
            load.points[index] = start + normalize_vector(end - start) * (
                snap_position if abs(snap_position - position) < tolerance else position
            )
        load.points[2] = compute_centroid(load.points[:2]) + abs(height_vector) * compute_outward_normal(face)
    return compute_centroid(load.points[:2])


def _snap_torque(interpretation: Interpretation, torque: PartCandidate, parent: PartCandidate) -> complex:
    """Return where `torque` acts: at the pivot that it encircles, or else the nearest point of `parent`.

    An unlocked `torque` near that point is centred on it.
    """
    centre = torque.points[0]
    pins = [
        pin
        for pin in _get_fixed_pin_positions(interpretation, parent)
        if abs(pin - centre) < torque.radius + JOIN_TOLERANCE
    ]
    application_point = (
        pins[0]
        if pins
        else parent.points[0]
        if parent.kind in ROUND_KINDS
        else parent.centre
        if parent.kind not in BAR_KINDS
        else project_onto_segment(centre, *parent.endpoints)
    )
    if not torque.is_locked and abs(application_point - centre) < max(torque.radius / 2, JOIN_TOLERANCE):
        torque.points = [point + application_point - centre for point in torque.points]
    return application_point
