"""Detection of contacts between bodies and surfaces."""

from collections.abc import Iterable
from dataclasses import dataclass

from recognizer.geometry.planar import (
    Segment,
    compute_centroid,
    compute_dot_product,
    compute_vector_angle_deg,
    is_inside_polygon,
    normalize_vector,
    to_line_frame,
)
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, PartCandidate, compute_outward_normal
from sketch.reading.kind_groups import ROUND_KINDS, SURFACE_KINDS

MAX_CONTACT_ANGLE_DEG = 20.0  # between a box's edge and the surface
MAX_BOX_GAP = 1.2 * JOIN_TOLERANCE
# Page units past a face's end, since the faces of a bent surface leave gaps at its vertices.
MAX_ROUND_OVERHANG = JOIN_TOLERANCE / 4
MIN_SUPPORT_NORMAL_COMPONENT = 0.25  # upward component of the unit normal; a surface with less is a wall
MAX_ROUND_GAP_RATIO = 0.6  # fraction of the radius; a line that penetrates deeper passes through the circle


@dataclass(frozen=True)
class Contact:
    """A contact between a body and one `face` of `surface`, with the signed `gap` in page units."""

    surface: PartCandidate
    face: Segment
    point: complex  # the contact point, on `face`
    gap: float

    @property
    def normal(self) -> complex:
        """The outward unit normal of `face`."""
        return compute_outward_normal(self.face)

    @property
    def is_supporting(self) -> bool:
        """Whether the face points upward enough to support the body's weight."""
        return is_supporting_normal(self.normal)


def is_supporting_normal(normal: complex) -> bool:
    """Return whether a surface with the unit `normal` can support a body's weight."""
    return compute_dot_product(normal, -DOWN) > MIN_SUPPORT_NORMAL_COMPONENT


def is_inside_ground(point: complex, surface: PartCandidate) -> bool:
    """Return whether `surface` is a closed ground and `point` is well inside it."""
    return (
        surface.kind in SURFACE_KINDS
        and abs(surface.direction_vector) < JOIN_TOLERANCE
        and surface.compute_distance(point) > 2 * JOIN_TOLERANCE
        and is_inside_polygon(point, surface.points)
    )


def find_contacts(body: PartCandidate, surfaces: Iterable[PartCandidate]) -> list[Contact]:
    """Return the contacts of `body` with `surfaces`, nearest first, one for each distinct normal."""
    all_contacts = [
        contact
        for surface in surfaces
        if surface is not body
        for face in surface.get_faces()
        if (contact := _find_face_contact(body, surface, face))
    ]
    distinct_contacts: list[Contact] = []
    for contact in sorted(all_contacts, key=lambda contact: abs(contact.gap)):
        if all(
            compute_vector_angle_deg(contact.normal, other.normal) > 2 * MAX_CONTACT_ANGLE_DEG
            for other in distinct_contacts
        ):
            distinct_contacts.append(contact)
    return distinct_contacts


def find_supporting_contact(body: PartCandidate, surfaces: Iterable[PartCandidate]) -> Contact | None:
    """Return the nearest contact with `surfaces` that supports `body`, or None."""
    return next((contact for contact in find_contacts(body, surfaces) if contact.is_supporting), None)


def _find_face_contact(body: PartCandidate, surface: PartCandidate, face: Segment) -> Contact | None:
    normal, length = compute_outward_normal(face), abs(face[1] - face[0])
    if body.kind in ROUND_KINDS:
        local_point = to_line_frame(body.points[0] - normal * body.radius, *face)
        max_gap, overhang = min(JOIN_TOLERANCE, MAX_ROUND_GAP_RATIO * body.radius), MAX_ROUND_OVERHANG
    else:
        edge = min(
            body.get_faces(), key=lambda edge: compute_dot_product(compute_outward_normal(edge), normal)
        )
        if (
            compute_vector_angle_deg(compute_outward_normal(edge), -normal) > MAX_CONTACT_ANGLE_DEG
            or compute_dot_product(body.centre - face[0], normal) <= 0
        ):
            return None
        local_point, max_gap, overhang = to_line_frame(compute_centroid(edge), *face), MAX_BOX_GAP, 0.0
    if abs(local_point.imag) > max_gap or not -overhang <= local_point.real <= length + overhang:
        return None
    return Contact(
        surface, face, face[0] + normalize_vector(face[1] - face[0]) * local_point.real, -local_point.imag
    )
