"""The pairs of faces that can touch in a contact: a circular face of body a, and any face of body b."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sketch.physics.model import Bar, Body, Contact, Ground, Id, Model
from sketch.physics.system.collision_shapes import Face, build_faces
from sketch.physics.system.particle_faces import enlarge_edges, generate_particle_faces

# Radius over length; a zero-radius bar would pass through another bar's end, or under a box.
MIN_BAR_RADIUS_RATIO = 1e-3


class FacePair(NamedTuple):
    """Two faces that may collide, with their body indices."""

    contact: Contact
    body_a: int
    face_a: Face  # relative to the centre of body_a
    body_b: int
    face_b: Face


class FacePairGenerator:
    """Generates the face pairs of any of `contacts`, which are those of `model`."""

    def __init__(
        self, model: Model, contacts: list[Contact], index_by_id: Mapping[Id, int], size_m: float
    ) -> None:
        self._index_by_id, self._size_m, self._seating_m = index_by_id, size_m, model.seating_m
        member_ids = {contact.body for contact in contacts} | {contact.other for contact in contacts}
        self._bodies = {body.id: body for body in model.bodies}
        self._ground_faces = {
            e.id: build_faces(e) for e in model.elements if isinstance(e, Ground) and e.id in member_ids
        }
        self._body_faces = {
            body.id: [
                face._replace(centre=face.centre - complex(*body.centre)) for face in build_faces(body.shape)
            ]
            for body in model.bodies
            if body.shape and body.id in member_ids
        }
        self._thickened_faces = {
            body_id: _thicken_bar(self._bodies[body_id], faces) for body_id, faces in self._body_faces.items()
        }

    def generate_pairs(self, contact: Contact) -> Iterator[FacePair]:
        """Yield the face pairs of `contact`."""
        body_index = self._index_by_id[contact.body]
        other_index = self._index_by_id.get(contact.other, self._index_by_id[None])
        for body_face, other_face in self._combine_faces(contact):
            if contact.conveyor and not other_face.is_flat:
                continue  # a belt ends on wheels, not at edges
            if _can_collide(body_face, other_face):
                yield FacePair(contact, body_index, body_face, other_index, other_face)
            elif _can_collide(other_face, body_face):
                yield FacePair(contact, other_index, other_face, body_index, body_face)

    def _combine_faces(self, contact: Contact) -> Iterator[tuple[Face, Face]]:
        neighbour_ids: set[Id] = set()
        if contact.other in self._bodies:
            body_faces, other_faces = (
                self._thickened_faces[contact.body],
                self._thickened_faces[contact.other],
            )
        else:
            body_faces, other_faces = self._body_faces[contact.body], self._ground_faces[contact.other]
            neighbour_ids = self._ground_faces.keys() - {contact.other}
        if not contact.foot:
            return itertools.product(body_faces, other_faces)
        neighbouring_faces = [face for ground_id in neighbour_ids for face in self._ground_faces[ground_id]]
        return generate_particle_faces(
            complex(*contact.foot) - complex(*self._bodies[contact.body].centre),
            body_faces if contact.nook_radius_m else (),
            enlarge_edges(other_faces, neighbouring_faces, self._seating_m, self._size_m),
        )


def _thicken_bar(body: Body, faces: list[Face]) -> list[Face]:
    """Return the `faces` of `body`, with the minimum radius if it is a bar that has none."""
    if not isinstance(bar := body.shape, Bar) or bar.radius_m:
        return faces
    return [_inflate_face(face, MIN_BAR_RADIUS_RATIO * math.dist(bar.start, bar.end)) for face in faces]


def _inflate_face(face: Face, radius_m: float) -> Face:
    if face.is_flat:
        return face._replace(centre=face.centre + radius_m * face.normal)
    return face._replace(radius_m=radius_m)


def _can_collide(face_a: Face, face_b: Face) -> bool:
    """Return whether `face_a` is a convex circular face that can touch `face_b`.

    Two sharp corners cannot touch, nor can a disc and a concave arc of smaller radius.
    """
    if face_a.is_flat or face_a.radius_m < 0:
        return False
    radius_sum_m = face_a.radius_m + face_b.radius_m
    return face_b.is_flat or (radius_sum_m < 0 if face_b.radius_m < 0 else radius_sum_m > 0)
