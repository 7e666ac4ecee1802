"""Partitioning of a page's sources and parts into regions, each of which is interpreted as one figure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from recognizer.geometry.bounding_boxes import compute_bounding_box, find_nearby_box_indices
from recognizer.geometry.planar import to_complex_list
from recognizer.graph import find_connected_components
from sketch.mechanism.parts import Mechanism
from sketch.reading.incremental.change_detection import get_part_ids
from sketch.reading.incremental.sources import is_prose

REGION_SEPARATION = 400.0  # page units; parts that are further apart belong to different figures
PROSE_SEPARATION = 80.0  # page units; existing prose is read again only this near to a region
NAME_SEPARATION = 200.0  # page units; likewise for a label that is only a name
BARE_NAME = re.compile(r"\D(_\w+)?")
LENGTH_KEYS = ("length_m", "radius_m")


def find_regions(mechanism: Mechanism, dirty_source_ids: set[int]) -> Iterator[Mechanism]:
    """Yield `mechanism` restricted to each region that contains any of `dirty_source_ids`.

    If that set is empty, yield every region that contains more than prose. New strokes share one region, and
    ink without parts, such as a list of values, joins the nearest parts at any distance.
    """
    page_index = _PageIndex(mechanism, dirty_source_ids)
    for member_ids in page_index.partition_ids():
        if not dirty_source_ids or not dirty_source_ids.isdisjoint(member_ids):
            yield page_index.build_region({*member_ids, *page_index.find_adjacent_prose_ids(member_ids)})


def find_writing_ids(mechanism: Mechanism) -> set[int]:
    """Return the ids of the sources of `mechanism` that affect only ink near them: prose and bare names."""
    value_source_ids = {
        label.source
        for label in mechanism.labels
        if label.targets or label.picked or not BARE_NAME.fullmatch(label.text)
    }
    return {source.id for source in mechanism.sources if is_prose(source)} - value_source_ids


class _PageIndex:
    """An index of sources and parts by id, with a bounding box for each stroke and each part."""

    def __init__(self, mechanism: Mechanism, dirty_source_ids: set[int]) -> None:
        self._mechanism, self._dirty_source_ids = mechanism, dirty_source_ids
        self._sources = {source.id: source for source in mechanism.sources}
        boxes = [stroke.bounding_box for source in mechanism.sources for stroke in source.strokes]
        boxes += [compute_bounding_box(to_complex_list(part.points), part.radius) for part in mechanism.parts]
        self._boxes = np.fromiter(chain(*boxes), complex).reshape(-1, 2)
        counts = [(source.id, len(source.strokes)) for source in mechanism.sources if source.strokes]
        counts += [(part.id, 1) for part in mechanism.parts]
        self._owner_ids = np.array([owner_id for owner_id, count in counts for _ in range(count)], int)
        self._is_prose = np.isin(self._owner_ids, list(find_writing_ids(mechanism) - dirty_source_ids))
        self._is_name = self._is_prose & np.isin(
            self._owner_ids, [label.source or 0 for label in mechanism.labels]
        )

    def partition_ids(self) -> list[list[int]]:
        """Return the ids of the sources and parts of each region, without prose."""
        owner_ids, boxes = self._owner_ids[~self._is_prose].tolist(), self._boxes[~self._is_prose]
        known_ids = dict.fromkeys(owner_ids)
        # Dirty sources share a region at any distance, so pairs of them need no test.
        rows = [row for row, owner_id in enumerate(owner_ids) if owner_id not in self._dirty_source_ids]
        pairs = {
            (owner_ids[rows[row]], owner_ids[column])
            for row, column in find_nearby_box_indices(boxes[rows], boxes, REGION_SEPARATION)
        }
        pairs.update(pairwise(self._dirty_source_ids & known_ids.keys()))
        pairs.update(pair for pair in _list_links(self._mechanism) if known_ids.keys() >= set(pair))
        part_ids = self._mechanism.parts_by_id.keys()
        for cluster_ids in find_connected_components(known_ids, pairs):
            if part_ids and part_ids.isdisjoint(cluster_ids):
                pairs.add((cluster_ids[0], self._find_nearest_part_id(cluster_ids)))
        return (
            find_connected_components(known_ids, pairs) if part_ids else [list(known_ids)][: len(known_ids)]
        )

    def _find_nearest_part_id(self, owner_ids: list[int]) -> int:
        parts = self._mechanism.parts
        centre, part_boxes = (
            self._boxes[np.isin(self._owner_ids, owner_ids)].mean(),
            self._boxes[-len(parts) :],
        )
        corners = part_boxes.view(float).reshape(-1, 2, 2)
        nearest_points = np.clip((centre.real, centre.imag), corners[:, 0], corners[:, 1]) @ (1, 1j)
        return parts[int(np.argmin(abs(nearest_points - centre)))].id

    def find_adjacent_prose_ids(self, owner_ids: list[int]) -> set[int]:
        """Return the ids of the prose near `owner_ids`, which new ink may turn into a label or a part.

        Proximity does not propagate through prose; otherwise every update would process a whole page of it.
        """
        boxes = self._boxes[np.isin(self._owner_ids, owner_ids)]
        adjacent_ids: set[int] = set()
        for mask, max_distance in (self._is_prose, PROSE_SEPARATION), (self._is_name, NAME_SEPARATION):
            index_pairs = find_nearby_box_indices(boxes, self._boxes[mask], max_distance)
            adjacent_ids.update(self._owner_ids[mask][[column for _, column in index_pairs]].tolist())
        return adjacent_ids

    def build_region(self, member_ids: set[int]) -> Mechanism:
        """Return the mechanism restricted to the ids in `member_ids`, and to what refers to them."""
        page = self._mechanism
        parts = tuple(part for part in page.parts if part.id in member_ids)
        part_ids = {part.id for part in parts}
        return replace(
            page,
            parts=parts,
            joints=tuple(joint for joint in page.joints if joint.parts[0] in part_ids),
            sources=tuple(source for source in page.sources if source.id in member_ids),
            contacts=tuple(contact for contact in page.contacts if contact.parts[0] in part_ids),
            labels=tuple(label for label in page.labels if label.source in member_ids),
            dimensions=tuple(dimension for dimension in page.dimensions if dimension.source in member_ids),
        )


def _list_links(mechanism: Mechanism) -> Iterable[tuple[int, int]]:
    """Yield the id pairs that share a region at any distance.

    These are connected parts, a part and its sources, a label and its parts, and all written lengths.
    """
    for joint in mechanism.joints:
        yield from pairwise(joint.parts)
    yield from (contact.parts for contact in mechanism.contacts)
    yield from ((part.id, part.source) for part in mechanism.parts if part.source is not None)
    yield from ((source.id, part_id) for source in mechanism.sources for part_id in get_part_ids(source))
    for label in (label for label in mechanism.labels if label.source is not None):
        yield from pairwise([label.source or 0, *(target.ids[0] for target in label.targets)])
    yield from pairwise(list_scale_source_ids(mechanism))


def list_scale_source_ids(mechanism: Mechanism) -> list[int]:
    """Return the ids of the sources of the labels in `mechanism` that give a length or a radius."""
    dimension_ids = {dimension.id for dimension in mechanism.dimensions if dimension.kind != "angle"}
    return [
        label.source
        for label in mechanism.labels
        if label.source is not None
        and any(target.ids[0] in dimension_ids or target.key in LENGTH_KEYS for target in label.targets)
    ]
