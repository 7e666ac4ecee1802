"""Broad-phase collision detection: the contacts whose bounding boxes meet."""

from collections.abc import Sequence

import numpy as np

from sketch.physics.model import Contact, Ground, Model
from sketch.physics.system.collision_shapes import compute_bounding_radius
from sketch.physics.system.constraints import Array

RADIUS_FACTOR = 1.01  # allows for the thickness that is given to a bar
MAX_CHORD_DEVIATION = 0.25  # of a path from the chord between two samples, relative to the longest chord


class BroadPhase:
    """A bounding box for each shape of `model`: the bodies in model order, followed by the grounds.

    `body_indices` and `other_indices` are the two shapes of each of `contacts`.
    """

    def __init__(self, model: Model, contacts: Sequence[Contact]) -> None:
        grounds = [element for element in model.elements if isinstance(element, Ground)]
        shape_ids = [body.id for body in model.bodies] + [ground.id for ground in grounds]
        self.index_by_id = index_by_id = {shape_id: index for index, shape_id in enumerate(shape_ids)}
        self.body_indices = np.array([index_by_id[contact.body] for contact in contacts], int)
        self.other_indices = np.array([index_by_id[contact.other] for contact in contacts], int)
        self._max_separation_m = 2 * model.seating_m
        self._radii_m = RADIUS_FACTOR * np.array([compute_bounding_radius(body) for body in model.bodies])
        outlines = [np.array([body.centre]) for body in model.bodies] + [np.array(g.points) for g in grounds]
        # Indexed [axis, shape].
        self._box_min = np.array([points.min(axis=0) for points in outlines], float).reshape(-1, 2).T.copy()
        self._box_max = np.array([points.max(axis=0) for points in outlines], float).reshape(-1, 2).T.copy()

    def set_boxes(self, bodies: slice | list[int], centres: Array, padding_m: Array | float = 0.0) -> None:
        """Enclose `bodies` at `centres`, indexed [point, body, axis], with `padding_m` around each."""
        radii_m = self._radii_m[bodies] + padding_m
        self._box_min[:, bodies] = centres.min(axis=0).T - radii_m
        self._box_max[:, bodies] = centres.max(axis=0).T + radii_m

    def find_nearby_contacts(self, selection: slice | Array = slice(None)) -> Array:
        """Return the mask of the contacts `selection` whose boxes are within twice `Model.seating_m`."""
        a, b = self.body_indices[selection], self.other_indices[selection]
        box_min, box_max = self._box_min, self._box_max
        separations_m = np.maximum(
            box_min.take(a, axis=1) - box_max.take(b, axis=1),
            box_min.take(b, axis=1) - box_max.take(a, axis=1),
        )
        return np.maximum(*separations_m) <= self._max_separation_m

    def find_path_contacts(self, centres: Array) -> Array:
        """Return the mask of the contacts that may close on the path sampled by `centres`.

        `centres` is indexed [sample, body, axis]. Two bodies must also approach each other, so that those
        that fall side by side are rejected.
        """
        points = centres[..., 0] + 1j * centres[..., 1]
        self.set_boxes(slice(len(self._radii_m)), centres, MAX_CHORD_DEVIATION * _compute_max_chords(points))
        is_nearby = self.find_nearby_contacts()
        contacts = np.flatnonzero(is_nearby & (self.other_indices < len(self._radii_m)))
        a, b = self.body_indices[contacts], self.other_indices[contacts]
        offsets = points.take(a, axis=1) - points.take(b, axis=1)
        distances_m = np.abs(offsets).min(axis=0) - (0.5 + MAX_CHORD_DEVIATION) * _compute_max_chords(offsets)
        is_nearby[contacts] = distances_m <= self._radii_m[a] + self._radii_m[b] + self._max_separation_m
        return is_nearby


def _compute_max_chords(points: Array) -> Array:
    return np.abs(points[1:] - points[:-1]).max(axis=0, initial=0.0)
