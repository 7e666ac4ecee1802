"""Inference of the joints at which bodies and bars rest, slide or are welded on surfaces."""

from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_vector_angle_deg,
    normalize_vector,
)
from sketch.reading.candidates import DOWN, TOUCH_TOLERANCE, JointCandidate, PartCandidate, contains_kind
from sketch.reading.contact_detection import (
    Contact,
    find_contacts,
    find_supporting_contact,
    is_supporting_normal,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_value, states_any
from sketch.reading.joints.members import is_named_string, is_two_force_member
from sketch.reading.joints.pin_parents import passes_through
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BALL_KINDS,
    BAR_KINDS,
    BODY_KINDS,
    CONNECTOR_KINDS,
    POLYGON_KINDS,
    SLIDER_KINDS,
    SURFACE_KINDS,
    THIN_BAR_KINDS,
    TORQUE_KINDS,
)

ANGLE_TOLERANCE_DEG = 12.0
MIN_CURVE_POINT_COUNT = 8


def infer_contact_joints(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield the slide, rest and weld joints between each body and the surfaces that it touches."""
    for body in interpretation.get_candidates(*BODY_KINDS):
        neighbours = interpretation.get_neighbours(body)
        surfaces = [
            candidate
            for candidate in interpretation.get_candidates(*SURFACE_KINDS, *BAR_KINDS, *POLYGON_KINDS, "belt")
            if candidate not in neighbours and not is_named_string(interpretation, candidate)
        ]
        guide_rods = [
            bar
            for bar in surfaces
            if bar.kind in BAR_KINDS and body.kind in POLYGON_KINDS and passes_through(bar, body)
        ]
        body_contacts = find_contacts(body, surfaces)
        if guide_rods:
            yield JointCandidate(
                "slide",
                body.centre,
                [(body, 0)],
                guide_rods[:1],
                -1j * normalize_vector(guide_rods[0].direction_vector),
            )
        elif guide := _find_guide_contact(interpretation, body, body_contacts):
            yield JointCandidate("slide", guide.point, [(body, 0)], [guide.surface], guide.normal)
            for contact in body_contacts:
                if contact.is_supporting and contact.surface.kind in POLYGON_KINDS:  # a wedge under it
                    yield JointCandidate(
                        "rest", contact.point, [(body, 0)], [contact.surface], contact.normal
                    )
        else:
            for contact in body_contacts:
                if contact.is_supporting or _is_pressed(interpretation, body, contact):
                    yield JointCandidate(
                        "rest", contact.point, [(body, 0)], [contact.surface], contact.normal
                    )
                elif _hangs_under_bar(body, contact, body_contacts):
                    yield JointCandidate(
                        "weld", contact.point, [(body, 0)], [contact.surface], contact.normal
                    )


def _hangs_under_bar(body: PartCandidate, contact: Contact, body_contacts: list[Contact]) -> bool:
    is_under_bar = is_supporting_normal(-contact.normal) and contact.surface.kind in BAR_KINDS
    return (
        body.kind in POLYGON_KINDS
        and is_under_bar
        and not any(other.is_supporting for other in body_contacts)
    )


def _is_pressed(interpretation: Interpretation, body: PartCandidate, wall_contact: Contact) -> bool:
    """Return whether `body` presses on the wall or box of `wall_contact`, rather than hanging beside it."""
    if is_supporting_normal(-wall_contact.normal):
        return len(wall_contact.surface.points) >= MIN_CURVE_POINT_COUNT  # at the top of a loop
    if wall_contact.surface.kind in POLYGON_KINDS:
        is_standing = [
            bool(find_supporting_contact(other, interpretation.candidates))
            for other in (body, wall_contact.surface)
        ]
        # A block may be held against the side of an accelerating one by friction alone.
        is_held = (
            not is_standing[0]
            and states_any(interpretation, "friction", "static_friction")
            and not interpretation.get_attached_connectors(body)
        )
        return is_standing[1] and (is_standing[0] or is_held)
    if wall_contact.surface.kind in BAR_KINDS:
        return body.kind in BALL_KINDS and states_any(interpretation) and wall_contact.gap < TOUCH_TOLERANCE
    has_connector = contains_kind(interpretation.get_neighbours(body), *CONNECTOR_KINDS, "rod")
    has_friction = states_any(interpretation, "friction", "static_friction") and any(
        has_value(interpretation, other, "friction", "static_friction")
        for other in (body, wall_contact.surface)
    )
    return (
        wall_contact.surface.kind in SURFACE_KINDS
        and wall_contact.gap < TOUCH_TOLERANCE
        and (body.kind in BALL_KINDS or has_friction or not has_connector)
    )


def _find_guide_contact(
    interpretation: Interpretation, box: PartCandidate, body_contacts: list[Contact]
) -> Contact | None:
    """Return the contact that `box` slides on without separating, as in a slot or a linkage, or None."""
    ground_contacts = sorted(
        (contact for contact in body_contacts if contact.surface.kind in SURFACE_KINDS),
        key=lambda contact: compute_dot_product(contact.normal, DOWN),
    )
    if not ground_contacts or box.kind not in POLYGON_KINDS:
        return None
    is_in_slot = any(
        compute_vector_angle_deg(ground_contacts[0].normal, other.normal) > 180 - 2 * ANGLE_TOLERANCE_DEG
        for other in ground_contacts
    )
    rod_endpoints = [
        endpoint
        for joint_candidate in interpretation.get_joints(box, "pin")
        for endpoint in joint_candidate.point_references
        if endpoint[0].kind in THIN_BAR_KINDS
    ]
    opposite_neighbours = [interpretation.get_opposite_neighbours(*endpoint) for endpoint in rod_endpoints]
    # With values but no motion or torque, plain lines that meet are cords in a knot.
    may_be_linkage = (
        not states_any(interpretation)
        or states_any(interpretation, "speed")
        or bool(interpretation.get_candidates(*TORQUE_KINDS))
    )
    is_driven = any(
        may_be_linkage
        and contains_kind(neighbours, *BAR_KINDS)
        and not contains_kind(neighbours, *BODY_KINDS, *ARROW_KINDS)
        for neighbours in opposite_neighbours
    ) or any(
        joint_candidate.has_pin_circle and contains_kind(joint_candidate.candidates, *BAR_KINDS)
        for joint_candidate in interpretation.get_joints(box, "pin")
    )
    return ground_contacts[0] if is_in_slot or is_driven or box.kind in SLIDER_KINDS else None


def infer_wheel_rests(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a rest for each plank or box that lies on a rolling cylinder, and each ball on another circle."""
    wheels = [wheel for wheel in interpretation.get_candidates(*BALL_KINDS, "peg") if not wheel.is_cart_wheel]
    for wheel in wheels if states_any(interpretation) else ():
        neighbours = interpretation.get_neighbours(wheel)
        uppers = [
            other
            for other in interpretation.get_candidates(*BAR_KINDS, *POLYGON_KINDS)
            if other not in neighbours
        ]
        for contact in find_contacts(wheel, uppers) if interpretation.get_resting_joints(wheel) else ():
            if is_supporting_normal(-contact.normal) and not is_two_force_member(
                interpretation, contact.surface
            ):
                yield JointCandidate(
                    "rest", contact.point, [(contact.surface, 0)], [wheel], -contact.normal, corner_index=0
                )
        for ball in interpretation.get_candidates(*BALL_KINDS):
            offset = ball.centre - wheel.centre
            if (
                ball not in neighbours
                and abs(abs(offset) - ball.radius - wheel.radius) < TOUCH_TOLERANCE
                and is_supporting_normal(normal := normalize_vector(offset))
            ):
                yield JointCandidate(
                    "rest", wheel.centre + normal * wheel.radius, [(ball, 0)], [wheel], normal
                )
