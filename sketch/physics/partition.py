"""Splits a model into independently solved islands, so that the cost is linear in the number of mechanisms.

Joints, springs and ropes permanently join bodies into one island. A contact with another island or with the
ground sleeps until the bounding boxes of its two shapes meet, and then stays awake.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from recognizer.graph import find_connected_components
from sketch.physics.model import (
    Belt,
    Contact,
    Element,
    Ground,
    Id,
    Mesh,
    Model,
    Motor,
    Pin,
    Rack,
    Rope,
    Slider,
    Spring,
    TorsionSpring,
    Weld,
    Wrap,
)
from sketch.physics.system.broad_phase import BroadPhase
from sketch.physics.system.constraints import Array

IslandKey = tuple[tuple[int, ...], int]  # an island's body indices and its current element count
# When contacts have merged this many islands into one, all merge. Each merge costs a restart.
MAX_MERGED_ISLAND_COUNT = 8


def _get_coupled_bodies(element: Element) -> list[Id]:
    """Return the ids of the bodies that `element` requires to be in one island."""
    match element:
        case Ground():
            return []
        case Pin() | Weld() | Slider() | Motor() | TorsionSpring():
            return [element.body, element.on]
        case Spring():
            return [element.start.body, element.end.body]
        case Rope():
            wheel_ids = [wrap.body for wrap in element.wraps] + [peg.body for peg in element.pegs]
            return [element.start.body, *wheel_ids, element.end.body]
        case Contact(conveyor=Wrap(body=wheel_id)):
            return [element.body, wheel_id]
        case Belt():
            return [wrap.body for wrap in element.wraps]
        case Mesh():
            return [element.wheel.body, element.other.body]
        case Rack():
            return [element.wheel.body, element.on]
    return [element.body]


class Partition:
    """The current islands of a model. Bodies are indexed in model order, followed by the grounds."""

    islands: dict[IslandKey, Model]

    def __init__(self, model: Model) -> None:
        self._model, self._body_count = model, len(model.bodies)
        is_contact = np.array([isinstance(element, Contact) for element in model.elements], bool)
        self._contact_indices = np.flatnonzero(is_contact)  # in `model.elements`
        contacts = [element for element in model.elements if isinstance(element, Contact)]
        self._broad_phase = broad_phase = BroadPhase(model, contacts)
        # The bodies of each element, except a contact that couples no others.
        self._coupled_indices = {
            index: [broad_phase.index_by_id[b] for b in _get_coupled_bodies(element) if b is not None]
            for index, element in enumerate(model.elements)
            if not isinstance(element, Contact) or element.conveyor
        }
        self._edges = [edge for indices in self._coupled_indices.values() for edge in pairwise(indices)]
        self._root_bodies = {bodies[0] for bodies in self._find_components()}  # one for each initial island
        self._awake_ground_pairs: list[tuple[int, int]] = []
        self._rebuild_islands()
        self.update_bounds(range(self._body_count), np.array([[body.centre for body in model.bodies]]))

    @property
    def has_sleeping_contacts(self) -> bool:
        """Whether any contact is in no island."""
        return len(self._sleeping_contacts) > 0

    def update_bounds(self, body_indices: Sequence[int], centres: Array) -> bool:
        """Set the bounding boxes of `body_indices` from `centres`, indexed [point, body, axis].

        Wake their contacts whose boxes meet, and return whether `islands` changed.
        """
        if not self.has_sleeping_contacts:
            return False
        broad_phase, bodies = self._broad_phase, list(body_indices)
        broad_phase.set_boxes(bodies, centres)
        is_updated = np.zeros(len(broad_phase.index_by_id), bool)
        is_updated[bodies] = True
        pairs = self._sleeping_pairs
        contacts = self._sleeping_contacts[is_updated[pairs[0]] | is_updated[pairs[1]]]
        if not len(contacts := contacts[broad_phase.find_nearby_contacts(contacts)]):
            return False
        for pair in zip(
            broad_phase.body_indices[contacts].tolist(),
            broad_phase.other_indices[contacts].tolist(),
            strict=True,
        ):
            (self._edges if pair[1] < self._body_count else self._awake_ground_pairs).append(pair)
        self._rebuild_islands()
        return True

    def _find_components(self) -> list[list[int]]:
        return find_connected_components(range(self._body_count), self._edges)

    def _rebuild_islands(self) -> None:
        components = self._find_components() or [[]]
        if any(len(self._root_bodies.intersection(c)) >= MAX_MERGED_ISLAND_COUNT for c in components):
            components = [list(range(self._body_count))]
        island_by_body = np.zeros(self._body_count, int)
        is_member = np.zeros((len(components), len(self._broad_phase.index_by_id)), bool)  # [island, shape]
        for island, component in enumerate(components):
            island_by_body[component], is_member[island, component] = island, True
        for body, ground in self._awake_ground_pairs:
            is_member[island_by_body[body], ground] = True
        # A single island includes all ground, which avoids a restart each time it approaches another.
        is_member |= len(components) == 1
        pairs = np.array([self._broad_phase.body_indices, self._broad_phase.other_indices])
        is_awake = is_member[island_by_body[pairs[0]], pairs[1]]
        self._sleeping_contacts, self._sleeping_pairs = np.flatnonzero(~is_awake), pairs[:, ~is_awake]
        indices_by_island = self._assign_elements(island_by_body.tolist(), is_member)
        for index, island in zip(
            self._contact_indices[is_awake].tolist(), island_by_body[pairs[0, is_awake]].tolist(), strict=True
        ):
            indices_by_island[island].append(index)
        model = self._model
        self.islands = {
            (tuple(component), len(indices)): replace(
                model,
                bodies=tuple(model.bodies[index] for index in component),
                elements=tuple(model.elements[index] for index in sorted(indices)),
            )
            for component, indices in zip(components, indices_by_island, strict=True)
        }

    def _assign_elements(self, island_by_body: list[int], is_member: Array) -> list[list[int]]:
        """Return the indices of each island's elements, except its contacts."""
        indices_by_island: list[list[int]] = [[] for _ in is_member]
        for index, coupled_indices in self._coupled_indices.items():
            match self._model.elements[index]:
                case Ground(id=ground_id):
                    for island in np.flatnonzero(is_member[:, self._broad_phase.index_by_id[ground_id]]):
                        indices_by_island[island].append(index)
                case Contact():
                    pass
                case _:  # an element between two fixed points may belong to any island
                    indices_by_island[island_by_body[coupled_indices[0]] if coupled_indices else 0].append(
                        index
                    )
        return indices_by_island
