"""Maintenance of the ids that contacts, labels and dimensions use to refer to other objects."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.parts import ContactSettings, Joint, Mechanism, Part


def remap_label(label: Label, id_map: Mapping[int, int]) -> Label:
    """Return `label` with its target ids mapped by `id_map`, omitting targets that have an unmapped id."""
    targets = tuple(
        replace(target, ids=tuple(id_map[target_id] for target_id in target.ids))
        for target in label.targets
        if all(target_id in id_map for target_id in target.ids)
    )
    return label if targets == label.targets else replace(label, targets=targets)


def remap_dimension(dimension: Dimension, id_map: Mapping[int, int]) -> Dimension:
    """Return `dimension` with its part ids mapped by `id_map`, omitting the unmapped ones."""
    part_ids = tuple(id_map[part_id] for part_id in dimension.parts if part_id in id_map)
    return dimension if part_ids == dimension.parts else replace(dimension, parts=part_ids)


def remove_dangling_references(mechanism: Mechanism) -> Mechanism:
    """Return `mechanism` without references to objects that it does not contain.

    Contacts and disconnected pairs of a missing part are removed. Labels and dimensions remain, unbound.
    """
    part_ids = mechanism.parts_by_id.keys()
    target_ids = *part_ids, *mechanism.joints_by_id, *(dimension.id for dimension in mechanism.dimensions)
    identity_map = {target_id: target_id for target_id in target_ids}
    return replace(
        mechanism,
        parted=tuple(pair for pair in mechanism.parted if part_ids >= set(pair)),
        contacts=tuple(contact for contact in mechanism.contacts if part_ids >= set(contact.parts)),
        labels=tuple(remap_label(label, identity_map) for label in mechanism.labels),
        dimensions=tuple(remap_dimension(dimension, identity_map) for dimension in mechanism.dimensions),
    )


def clear_label_values(mechanism: Mechanism, labels: Iterable[Label]) -> Mechanism:
    """Return `mechanism` without the assumed settings that `labels` target. Typed values remain."""
    targets = {(tuple(sorted(target.ids)), target.key) for label in labels for target in label.targets}

    def clear_values[Owner: (Part, Joint, ContactSettings)](owner: Owner, ids: tuple[int, ...]) -> Owner:
        assumed = {key: value for key, value in owner.assumed.items() if (ids, key) not in targets}
        return owner if assumed == owner.assumed else replace(owner, assumed=assumed)

    contacts = (clear_values(contact, contact.parts) for contact in mechanism.contacts)
    return replace(
        mechanism,
        parts=tuple(clear_values(part, (part.id,)) for part in mechanism.parts),
        joints=tuple(clear_values(joint, (joint.id,)) for joint in mechanism.joints),
        contacts=tuple(contact for contact in contacts if contact.typed or contact.assumed),
    )
