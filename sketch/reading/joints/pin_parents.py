"""The box, bar or ground that a pin joint lies on."""

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_segment_distance,
    normalize_vector,
    to_line_frame,
)
from sketch.reading.candidates import (
    AXLE_RADIUS_RATIO,
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    compute_outward_normal,
    contains_kind,
)
from sketch.reading.contact_detection import find_contacts, is_inside_ground
from sketch.reading.kind_groups import (
    BAR_KINDS,
    CLAMPED_KINDS,
    CONNECTOR_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
)

MAX_JOIN_DISTANCE = 2 * JOIN_TOLERANCE  # between the endpoints of long bars
BOX_CORNER_TOLERANCE = 3 * JOIN_TOLERANCE  # between a spring's end and the corner of its box
SUPPORT_TOLERANCE_RATIO = 0.12  # fraction of a support's height, added for the circle at its pin
# Fraction of half a box's thickness; a bar this near the centre passes through.
MAX_THROUGH_OFFSET_RATIO = 0.7


def find_parents(joint_candidate: JointCandidate, others: list[PartCandidate]) -> list[PartCandidate]:
    """Return the nearest box, bar or ground under `joint_candidate`, or all the bars under its pin circle."""
    candidates = joint_candidate.candidates
    if wheel := next((candidate for candidate in candidates if candidate.kind in ROUND_KINDS), None):
        return _find_wheel_parents(wheel, others, is_unattached=len(candidates) == 1)
    for box in (other for other in others if other.kind in POLYGON_KINDS):
        is_collar = any(other.kind in BAR_KINDS and passes_through(other, box) for other in others)
        if is_collar and box.compute_distance(joint_candidate.point) < TOUCH_TOLERANCE:
            return [box]
    if joint_candidate.has_pin_circle and (
        bars := [
            other
            for other in others
            if other.kind in BAR_KINDS and other.compute_distance(joint_candidate.point) < JOIN_TOLERANCE / 2
        ]
    ):
        return bars
    if joint_candidate.has_pin_circle and (
        solids := [other for other in others if is_inside_ground(joint_candidate.point, other)]
    ):
        return solids[:1]
    distances = {
        other: min(
            other.compute_distance(candidate.points[index])
            for candidate, index in joint_candidate.point_references
        )
        for other in others
        if _may_be_parent(other, candidates)
    }
    nearest_parent = min(
        distances,
        key=lambda other: distances[other] - (other.kind in POLYGON_KINDS) * JOIN_TOLERANCE / 4,
        default=None,
    )
    return (
        [nearest_parent]
        if nearest_parent
        and distances[nearest_parent] <= _compute_parent_tolerance(joint_candidate, nearest_parent)
        else []
    )


def _compute_parent_tolerance(joint_candidate: JointCandidate, parent: PartCandidate) -> float:
    (candidate, index), *other_endpoints = joint_candidate.point_references
    if (
        parent.kind in SURFACE_KINDS
        and compute_dot_product(
            joint_candidate.point - (face := parent.find_nearest_face(joint_candidate.point))[0],
            compute_outward_normal(face),
        )
        < 0
    ):
        return MAX_JOIN_DISTANCE  # the endpoint overshoots into the hatching
    if parent.slots:
        return MAX_JOIN_DISTANCE  # a stem ends on the wall of the slot
    if joint_candidate.has_pin_circle:
        return MAX_JOIN_DISTANCE if parent.kind in SURFACE_KINDS and not other_endpoints else JOIN_TOLERANCE
    if other_endpoints:
        return TOUCH_TOLERANCE if parent.kind in SURFACE_KINDS else JOIN_TOLERANCE
    if candidate.kind in SUPPORT_KINDS:
        return JOIN_TOLERANCE + SUPPORT_TOLERANCE_RATIO * candidate.length
    if candidate.kind not in CONNECTOR_KINDS:
        return JOIN_TOLERANCE
    # An axial gap at a spring may be intended, as at a buffer; a lateral gap is a drawing error.
    axial_distance = min(
        abs(
            compute_dot_product(
                corner - joint_candidate.point, normalize_vector(candidate.compute_end_span(index))
            )
        )
        for corner in parent.points
    )
    return (
        BOX_CORNER_TOLERANCE
        if parent.kind in POLYGON_KINDS and axial_distance < JOIN_TOLERANCE
        else 1.5 * JOIN_TOLERANCE
    )


def _may_be_parent(parent: PartCandidate, candidates: list[PartCandidate]) -> bool:
    if parent.kind in SURFACE_KINDS:
        return not contains_kind(candidates, *SUPPORT_KINDS)
    if all(candidate.kind == "beam" for candidate in candidates):
        return parent.kind in ("beam", *CLAMPED_KINDS)
    bars = [candidate for candidate in candidates if candidate.kind in BAR_KINDS]
    return parent.kind in BAR_KINDS or not any(
        passes_through(bar, parent) or find_contacts(parent, [bar]) for bar in bars
    )


def passes_through(bar: PartCandidate, box: PartCandidate) -> bool:
    """Return whether `bar` passes near the centre of `box`, with both its ends outside."""
    half_thickness = max(
        abs(to_line_frame(corner, box.centre, box.centre + bar.direction_vector).imag)
        for corner in box.points
    )
    return (
        compute_segment_distance(box.centre, bar.endpoints) < MAX_THROUGH_OFFSET_RATIO * half_thickness
        and min(map(box.compute_distance, bar.points)) > JOIN_TOLERANCE / 2
    )


def _find_wheel_parents(
    wheel: PartCandidate, others: list[PartCandidate], is_unattached: bool
) -> list[PartCandidate]:
    """Return the cart on `wheel`, the bars through its axle, or the box that hangs directly from it."""
    centre = wheel.points[0]
    boxes = sorted(
        (box for box in others if box.kind in POLYGON_KINDS), key=lambda box: box.compute_distance(centre)
    )[:1]
    if wheel.is_cart_wheel:
        bars = [
            bar for bar in others if bar.kind in BAR_KINDS and bar.centre.imag < centre.imag and is_unattached
        ]
        carts = (*boxes, *sorted(bars, key=lambda bar: bar.compute_distance(centre)))
        max_distance = wheel.radius + 2 * JOIN_TOLERANCE
        return [cart for cart in carts if cart.compute_distance(centre) < max_distance][:1]
    axle_bars = [
        bar
        for bar in others
        if bar.kind in BAR_KINDS and bar.compute_distance(centre) < AXLE_RADIUS_RATIO * wheel.radius
    ]
    if axle_bars or wheel.kind not in PULLEY_KINDS or not is_unattached:
        return axle_bars
    return [box for box in boxes if box.compute_distance(centre) < wheel.radius + JOIN_TOLERANCE / 2]
