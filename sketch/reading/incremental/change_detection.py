"""Detection of the parts that the user has edited. Each source stores the checksums of its parts."""

import struct
import zlib
from itertools import pairwise

from recognizer.graph import find_connected_components
from sketch.mechanism.parts import Mechanism, Part, Source

GEOMETRY_SETTING_KEYS = {"length_m", "angle_deg", "position_m", "from_m", "to_m"}
LOCKED_CHECKSUM = -1  # sentinel checksum of a part that is permanently locked


def compute_checksum(part: Part) -> int:
    """Return the CRC-32 of the kind, points and radius of `part`."""
    numbers = [*(number for point in part.points for number in point), part.radius]
    return zlib.crc32(part.kind.encode() + struct.pack(f"<{len(numbers)}d", *numbers))


def get_part_ids(source: Source) -> list[int]:
    """Return the ids of the parts that `source` contributed to."""
    return [part_id for part_id, _ in source.made]


def find_locked_part_ids(region: Mechanism, dirty_source_ids: set[int]) -> set[int]:
    """Return the ids of the parts in `region` whose kind and position must not change.

    The parts of `dirty_source_ids` are always reinterpreted. Editing one part locks its whole region, so that
    a wedge remains a wedge when its box is moved away.
    """
    stored_checksums = {
        stored_id: stored_checksum for source in region.sources for stored_id, stored_checksum in source.made
    }
    parts = {part.id: part for part in region.parts if part.source not in dirty_source_ids}
    locked_ids = {
        part_id
        for part_id, part in parts.items()
        if part.source is None or stored_checksums.get(part_id) == LOCKED_CHECKSUM
    }
    groups = [get_part_ids(source) for source in region.sources if source.id not in dirty_source_ids]
    changed_ids = {part_id for joint in region.joints if joint.by_hand for part_id in joint.parts}.union(
        *region.parted
    )
    changed_ids.update(
        part_id for group in groups if not region.parts_by_id.keys() >= set(group) for part_id in group
    )
    changed_ids.update(
        part_id
        for part_id, part in parts.items()
        if stored_checksums.get(part_id) != compute_checksum(part) or has_typed_geometry(part)
    )
    if changed_ids.intersection(parts) - locked_ids:
        return set(parts)
    pairs = (pair for group in groups for pair in pairwise(part_id for part_id in group if part_id in parts))
    return {
        part_id
        for component in find_connected_components(parts, pairs)
        if locked_ids.intersection(component)
        for part_id in component
    }


def has_typed_geometry(part: Part) -> bool:
    """Return whether `part` has a typed length, angle or position, which is an edit even if nothing moved."""
    return not GEOMETRY_SETTING_KEYS.isdisjoint(part.typed)
