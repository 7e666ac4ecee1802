"""Joints that only a pin circle marks: between parts that cross, and of a pin in a slot."""

from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_segment_distance,
    compute_vector_angle_deg,
    normalize_vector,
    to_line_frame,
)
from sketch.reading.candidates import (
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    compute_outward_normal,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import BAR_KINDS, POLYGON_KINDS, ROUND_KINDS, SURFACE_KINDS

MAX_WALL_ANGLE_DEG = 12.0  # between the two walls of a fixed slot
MAX_WALL_DISTANCE = 1.4 * JOIN_TOLERANCE  # from a pin's centre to each wall of its slot


def infer_crossing_pins(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a pin at each pin circle where no part ends, between the parts that overlap there."""
    for pin in interpretation.pin_circles:
        if any(
            abs(joint.point - pin.centre) < pin.radius + TOUCH_TOLERANCE
            for joint in interpretation.joint_candidates
        ):
            continue
        bodies = interpretation.find_candidates_near(
            pin.centre, *BAR_KINDS, *POLYGON_KINDS, *ROUND_KINDS, tolerance=pin.radius
        )
        grounds = interpretation.find_candidates_near(
            pin.centre, *SURFACE_KINDS, tolerance=pin.radius + TOUCH_TOLERANCE
        )
        if bodies and len(parents := [*bodies, *grounds[:1]]) > 1:
            yield JointCandidate("pin", pin.centre, [(pin, 0)], parents, has_pin_circle=True)


def split_slot_joint(interpretation: Interpretation, pin_joint: JointCandidate) -> list[JointCandidate]:
    """Return `pin_joint`, or if it lies in a slot, the pin of its other parts and a slot joint."""
    guide = _find_slot(interpretation, pin_joint) if pin_joint.has_pin_circle else None
    if guide is None:
        return [pin_joint]
    slotted_part, normal = guide
    references = [reference for reference in pin_joint.point_references if reference[0] is not slotted_part]
    parents = [
        parent
        for parent in pin_joint.parents
        if parent is not slotted_part and parent.kind not in SURFACE_KINDS
    ]
    if not references:
        return [pin_joint]
    remainder = JointCandidate("pin", pin_joint.point, references, parents, has_pin_circle=True)
    carriers = [other for other in remainder.candidates if not other.is_connector]
    if not carriers:
        return [pin_joint]
    slot = JointCandidate(
        "slot", pin_joint.point, references[:1], [slotted_part], normal, has_pin_circle=True
    )
    if carriers[0] is not references[0][0]:
        slot.parents.insert(0, carriers[0])
    return [remainder, slot]


def _find_slot(
    interpretation: Interpretation, pin_joint: JointCandidate
) -> tuple[PartCandidate, complex] | None:
    """Return the slotted bar, or a wall of the fixed slot, that holds `pin_joint`, and the slot's normal."""
    point = pin_joint.point
    for bar in interpretation.get_candidates(*BAR_KINDS):
        if any(compute_segment_distance(point, slot) < TOUCH_TOLERANCE for slot in bar.slots):
            return bar, -1j * normalize_vector(bar.direction_vector)
    walls = [
        (ground, compute_outward_normal(face), face[0])
        for ground in interpretation.find_candidates_near(point, *SURFACE_KINDS, tolerance=MAX_WALL_DISTANCE)
        for face in ground.get_faces()
        if compute_segment_distance(point, face) < MAX_WALL_DISTANCE
        and 0 < to_line_frame(point, *face).real < abs(face[1] - face[0])
    ]
    for (ground, normal, start), (_, other_normal, other_start) in combinations(walls, 2):
        is_between = (
            compute_dot_product(point - start, normal) * compute_dot_product(point - other_start, normal) < 0
        )
        if is_between and compute_vector_angle_deg(normal, -other_normal) < MAX_WALL_ANGLE_DEG:
            return ground, normal
    return None
