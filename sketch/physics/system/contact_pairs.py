"""Narrow-phase collision detection: the gaps between faces, and whether a contact point is on both."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sketch.physics.model import Contact, Model
from sketch.physics.system.broad_phase import BroadPhase
from sketch.physics.system.collision_shapes import Face, compute_bounding_radius
from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.elements.contacts import build_contact_constraint
from sketch.physics.system.face_pairs import FacePair, FacePairGenerator
from sketch.physics.system.reference import ReferenceConfiguration

EDGE_TOLERANCE = 1e-6  # contact range beyond the end of a face, in radians or model sizes
MAX_PENETRATION = 1e-7  # in model sizes; well above the depth at which a collision is detected
MIN_CORNER_ARM = 1e-4  # in model sizes
MIN_LOOP_BEND_RAD = math.radians(200)  # between the two strands of a track where it crosses itself
MIN_BROAD_PHASE_CONTACT_COUNT = 30  # with fewer, testing every pair is as fast

PairSelection = list[int] | Array


class PairColumns(NamedTuple):
    """The properties of face pairs, as arrays with one entry for each pair."""

    body_a: Array
    body_b: Array
    centre_a: Array
    normal_a: Array
    half_width_a: Array
    is_flat: Array  # this and the next five describe face b
    centre_b: Array
    normal_b: Array
    half_width_b: Array
    exposed_ends: Array
    heading_b: Array
    radius_sum: Array
    convexity_sign: Array

    @classmethod
    def from_pairs(cls, pairs: Sequence[FacePair], size_m: float) -> PairColumns:
        """Return the columns of `pairs`, in a model of `size_m`."""
        _, body_a, faces_a, body_b, faces_b = zip(*pairs, strict=True)
        _, centre_a, normal_a, half_width_a, radius_a, *_ = map(np.array, zip(*faces_a, strict=True))
        is_flat, centre_b, normal_b, half_width_b, radius_b, exposed_ends, _, heading_b = map(
            np.array, zip(*faces_b, strict=True)
        )
        # Penetration at one corner tilts a flat box, so widen the angular range to keep the other corner in
        # contact.
        arm_m = np.abs(centre_a)
        half_width_a = half_width_a + np.divide(
            MAX_PENETRATION * size_m, arm_m, out=np.zeros(len(arm_m)), where=arm_m > MIN_CORNER_ARM * size_m
        )
        return cls(
            np.array(body_a),
            np.array(body_b),
            centre_a,
            normal_a,
            half_width_a,
            is_flat,
            centre_b,
            normal_b,
            half_width_b,
            exposed_ends,
            heading_b,
            radius_a + radius_b,
            np.where(radius_b < 0, -1.0, 1.0),
        )


class ContactPairs:
    """Vectorized queries on the face pairs of a model.

    `q` may be one configuration or a stack of them. The last axis of a result indexes `selection`. With many
    contacts, `pairs` grows as the broad phase first finds each one.
    """

    _columns: PairColumns

    def __init__(self, model: Model, reference: ReferenceConfiguration, size_m: float) -> None:
        self._reference, self._size_m = reference, size_m
        self.contacts = [element for element in model.elements if isinstance(element, Contact)]
        self.pairs: list[FacePair] = []
        self._generator = FacePairGenerator(model, self.contacts, reference.index_by_id, size_m)
        self._bounding_radii_m = np.array([*map(compute_bounding_radius, model.bodies), np.inf])
        self._constraints: dict[int, UnilateralConstraint] = {}
        self._index_by_face: dict[tuple[int, Face, int], int] = {}
        self._contact_indices, self._face_a_indices = np.zeros((2, 0), int)  # of each pair
        self._is_generated = np.zeros(len(self.contacts), bool)
        self._broad_phase: BroadPhase | None = None
        if len(self.contacts) < MIN_BROAD_PHASE_CONTACT_COUNT:
            self._append_pairs(list(range(len(self.contacts))))
        else:
            self._broad_phase = BroadPhase(model, self.contacts)

    def _append_pairs(self, contact_indices: list[int]) -> None:
        self._is_generated[contact_indices] = True
        entries = [
            (i, pair) for i in contact_indices for pair in self._generator.generate_pairs(self.contacts[i])
        ]
        if not entries:
            return
        pair_contact_indices, pairs = zip(*entries, strict=True)
        columns = PairColumns.from_pairs(pairs, self._size_m)
        if self.pairs:
            columns = PairColumns._make(map(np.concatenate, zip(self._columns, columns, strict=True)))
        self._columns = columns
        self.pairs += pairs
        face_indices = [
            self._index_by_face.setdefault((pair.body_a, pair.face_a, pair.body_b), len(self._index_by_face))
            for pair in pairs
        ]
        self._contact_indices = np.append(self._contact_indices, pair_contact_indices)
        self._face_a_indices = np.append(self._face_a_indices, face_indices)

    def select_nearby_pairs(self, configurations: Array, excluded_pairs: PairSelection) -> Array:
        """Return the pairs, except `excluded_pairs`, that may touch on the path through `configurations`."""
        if self._broad_phase:
            centres = configurations.reshape(len(configurations), -1, 3)[:, :-1, :2]
            is_nearby = self._broad_phase.find_path_contacts(centres)
            self._append_pairs(np.flatnonzero(is_nearby & ~self._is_generated).tolist())
            is_selected = is_nearby[self._contact_indices]
        else:
            is_selected = np.ones(len(self.pairs), bool)
        is_selected[excluded_pairs] = False
        return is_selected.nonzero()[0]

    def _compute_relative_pose(self, q: Array, selection: PairSelection) -> tuple[Array, Array]:
        """Return the centre offset and the rotation of face a relative to face b, in the frame of b."""
        centre, rotations = q[..., 0::3] + 1j * q[..., 1::3], np.exp(1j * q[..., 2::3])
        a, b = self._columns.body_a[selection], self._columns.body_b[selection]
        inverse_rotation_b = rotations[..., b].conj()
        relative_rotation = rotations[..., a] * inverse_rotation_b
        body_separation = (centre[..., a] - centre[..., b]) * inverse_rotation_b
        return body_separation + self._columns.centre_a[
            selection
        ] * relative_rotation - self._columns.centre_b[selection], relative_rotation

    def compute_gaps(self, q: Array, selection: PairSelection) -> Array:
        """Return the signed distances of the pairs `selection` at `q`, in metres."""
        separation, _ = self._compute_relative_pose(q, selection)
        height = (separation * self._columns.normal_b[selection].conj()).real
        return (
            np.where(
                self._columns.is_flat[selection],
                height,
                self._columns.convexity_sign[selection] * np.abs(separation),
            )
            - self._columns.radius_sum[selection]
        )

    def find_other_strands(self, active_set: Iterable[UnilateralConstraint]) -> list[int]:
        """Return the pairs that lie a whole loop further along the tracks of `active_set`, or a loop back.

        A loop-the-loop crosses itself in the plane, and a body on one strand passes the other.
        """
        if not self.pairs or np.abs(headings_rad := self._columns.heading_b).max() <= MIN_LOOP_BEND_RAD:
            return []
        return [
            int(other)
            for constraint in active_set
            if (index := constraint.pair_index) is not None and self.pairs[index].contact.nook_radius_m
            for other in np.flatnonzero(np.abs(headings_rad - headings_rad[index]) > MIN_LOOP_BEND_RAD)
            if self.pairs[other].contact is self.pairs[index].contact
        ]

    def _get_convex_mask(self, selection: PairSelection) -> Array:
        return ~self._columns.is_flat[selection] & (self._columns.convexity_sign[selection] > 0)

    def get_margin_scales_m(self, selection: PairSelection) -> Array:
        """Return the factors that convert the results of `compute_margins` for `selection` to metres."""
        columns = self._columns
        return np.where(columns.is_flat[selection], self._size_m, np.abs(columns.radius_sum[selection]))

    def find_grazing_overlaps(self, configurations: Array, selection: Array) -> Array:
        """Return the fractional indices in `configurations` where convex faces of `selection` overlap."""
        convex_pairs = selection[self._get_convex_mask(selection)]
        if not len(convex_pairs):
            return np.zeros(0)
        separation, _ = self._compute_relative_pose(configurations, convex_pairs)
        displacement = np.diff(separation, axis=0)
        fraction = -(separation[:-1] * displacement.conj()).real / np.abs(displacement) ** 2
        nearest_m = np.abs(separation[:-1] + fraction * displacement)
        interval_index, pair = np.nonzero(
            (fraction > 0) & (fraction < 1) & (nearest_m < self._columns.radius_sum[convex_pairs])
        )
        return interval_index + fraction[interval_index, pair]

    def compute_end_offsets(self, q: Array, selection: PairSelection) -> Array:
        """Return the offsets of face a along face b from both its ends, for each pair in `selection`.

        They are in metres if face b is flat, and in radians if it is concave. The first axis indexes the end.
        """
        separation, _ = self._compute_relative_pose(q, selection)
        local_separation = separation * self._columns.normal_b[selection].conj()
        position = np.where(
            self._columns.is_flat[selection], local_separation.imag, np.angle(-local_separation)
        )
        return np.array(
            [
                position - self._columns.half_width_b[selection],
                position + self._columns.half_width_b[selection],
            ]
        )

    def find_end_crossings(
        self, configurations: Array, selection: Array, gaps: Array, active_pairs: Array, max_gap_m: float
    ) -> list[tuple[int, int, int]]:
        """Return (end, index in `configurations`, pair) where a face passes an end of a flat or concave one.

        `gaps` are those of `selection` at `configurations`. Only pairs whose gap is negative before the
        crossing, and between -`max_gap_m` and 0 after it, are included, unless `active_pairs` hold face a on
        that body.
        """
        is_behind = (gaps[:-1] < 0) & (gaps[1:] < 0) & (gaps[1:] > -max_gap_m)
        is_in_contact = np.zeros(len(self._index_by_face), bool)
        is_in_contact[self._face_a_indices[active_pairs]] = True
        is_candidate = (
            is_behind.any(axis=0)
            & ~self._get_convex_mask(selection)
            & ~is_in_contact[self._face_a_indices[selection]]
        )
        if not len(candidates := selection[is_candidate]):
            return []
        offsets = self.compute_end_offsets(configurations, candidates)
        is_continuous = self._columns.is_flat[candidates] | (np.abs(np.diff(offsets, axis=1)) < math.pi)
        is_crossing = (offsets[:, :-1] * offsets[:, 1:] < 0) & is_continuous & is_behind[:, is_candidate]
        crossings = np.argwhere(is_crossing).tolist()
        return [(end, interval_index, int(candidates[pair])) for end, interval_index, pair in crossings]

    def compute_margins(self, q: Array, selection: PairSelection) -> Array:
        """Return the margin of each contact point of `selection` from the nearest face end, at `q`.

        It is in radians or model sizes, and negative outside either face.
        """
        separation, relative_rotation = self._compute_relative_pose(q, selection)
        is_flat = self._columns.is_flat[selection]
        half_width_a = self._columns.half_width_a[selection]
        half_width_b = self._columns.half_width_b[selection]
        normal_b = self._columns.normal_b[selection]
        normal = np.where(is_flat, normal_b, self._columns.convexity_sign[selection] * separation)
        normal_in_a = normal * (self._columns.normal_a[selection] * relative_rotation).conj()
        local_separation = separation * normal_b.conj()
        flat_margin = (half_width_b - np.abs(local_separation.imag)) / self._size_m
        # A corner whose body lies entirely beyond the end of the face is not in contact.
        inward = -1j * np.sign(local_separation.imag) * normal_in_a
        is_exposed = np.where(
            local_separation.imag > 0,
            self._columns.exposed_ends[selection, 0],
            self._columns.exposed_ends[selection, 1],
        )
        is_beyond_edge = (
            is_exposed
            & (self._columns.radius_sum[selection] == 0)
            & (np.abs(np.angle(inward)) < half_width_a + EDGE_TOLERANCE)
        )
        arc_margin = half_width_b - np.abs(
            np.angle(self._columns.convexity_sign[selection] * local_separation)
        )
        margin_b = np.where(is_flat, flat_margin - 2 * EDGE_TOLERANCE * is_beyond_edge, arc_margin)
        return np.minimum(half_width_a - np.abs(np.angle(-normal_in_a)), margin_b) + EDGE_TOLERANCE

    def find_contacts(
        self, q: Array, max_gap_m: float, max_radius_fraction: float | None = None
    ) -> list[UnilateralConstraint]:
        """Return the constraints of the pairs within `max_gap_m` of contact at `q`, inside both faces.

        `max_radius_fraction` also limits the gap, relative to the smaller shape's bounding radius.
        """
        if not len(selection := self.select_nearby_pairs(q[None], [])):
            return []
        gaps_m = np.abs(self.compute_gaps(q, selection))
        is_near = gaps_m < max_gap_m
        if max_radius_fraction:
            radii_m = self._bounding_radii_m[
                [self._columns.body_a[selection], self._columns.body_b[selection]]
            ]
            is_near &= gaps_m < max_radius_fraction * radii_m.min(axis=0)
        if not len(selection := selection[is_near]):
            return []
        return list(map(self._get_constraint, selection[self.compute_margins(q, selection) > 0].tolist()))

    def _get_constraint(self, pair_index: int) -> UnilateralConstraint:
        if pair_index not in self._constraints:
            self._constraints[pair_index] = build_contact_constraint(
                self.pairs[pair_index], pair_index, self._reference
            )
        return self._constraints[pair_index]
