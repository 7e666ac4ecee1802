"""Edits to a selection, given as ids of parts, sources, labels and dimensions.

A source's id also selects everything recognized from it. A label or dimension is also selected when all of
its targets are, and a source when everything recognized from it is.
"""

from collections.abc import Collection
from dataclasses import replace

from recognizer.geometry import Point
from recognizer.geometry.planar import to_complex
from sketch.mechanism import rope_path
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.edits.annotation_motion import move_annotations_with_parts
from sketch.mechanism.edits.translation import translate_points, translate_position, translate_source
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.references import (
    clear_label_values,
    remap_dimension,
    remap_label,
    remove_dangling_references,
)


def remove(mechanism: Mechanism, ids: Collection[int]) -> Mechanism:
    """Return `mechanism` without the selection `ids`."""
    selected_ids = resolve_selection(mechanism, ids)
    mechanism = clear_label_values(
        mechanism, (label for label in mechanism.labels if label.id in selected_ids)
    )
    remaining_ids = mechanism.parts_by_id.keys() - selected_ids
    mechanism = replace_joints(mechanism, _restrict_joints(mechanism.joints, remaining_ids))
    return remove_dangling_references(
        replace(
            mechanism,
            parts=tuple(part for part in mechanism.parts if part.id not in selected_ids),
            sources=tuple(source for source in mechanism.sources if source.id not in selected_ids),
            labels=tuple(label for label in mechanism.labels if label.id not in selected_ids),
            dimensions=tuple(entry for entry in mechanism.dimensions if entry.id not in selected_ids),
        )
    )


def translate(mechanism: Mechanism, ids: Collection[int], offset: Point) -> Mechanism:
    """Return `mechanism` with the selection `ids` moved by `offset` and disconnected from the other parts."""
    if not any(offset):
        return mechanism
    selected_ids, translation = resolve_selection(mechanism, ids), to_complex(offset)
    selected_joints = _restrict_joints(mechanism.joints, selected_ids)
    unselected_joints = _restrict_joints(mechanism.joints, mechanism.parts_by_id.keys() - selected_ids)
    unselected_joint_ids = {joint.id for joint in unselected_joints}
    split_joints = [joint for joint in selected_joints if joint.id in unselected_joint_ids]
    new_joint_ids = {joint.id: new_id for new_id, joint in enumerate(split_joints, mechanism.next_id)}
    selected_joints = [replace(joint, id=new_joint_ids.get(joint.id, joint.id)) for joint in selected_joints]
    separated = replace_joints(mechanism, [*unselected_joints, *selected_joints])
    moved = replace(
        separated,
        parts=tuple(
            translate_points(part, translation) if part.id in selected_ids else part
            for part in separated.parts
        ),
        joints=(*unselected_joints, *(translate_position(joint, translation) for joint in selected_joints)),
        next_id=mechanism.next_id + len(new_joint_ids),
    )
    # Unselected annotations follow their targets; selected ones move rigidly, wherever their targets are.
    followed = move_annotations_with_parts(mechanism, remove_dangling_references(moved))
    return replace(
        followed,
        sources=tuple(
            translate_source(old, translation) if old.id in selected_ids else new
            for old, new in zip(mechanism.sources, followed.sources, strict=True)
        ),
        labels=tuple(
            translate_position(replace(new, at=old.at), translation) if old.id in selected_ids else new
            for old, new in zip(mechanism.labels, followed.labels, strict=True)
        ),
        dimensions=tuple(
            translate_points(old, translation) if old.id in selected_ids else new
            for old, new in zip(mechanism.dimensions, followed.dimensions, strict=True)
        ),
    )


def duplicate(mechanism: Mechanism, ids: Collection[int], offset: Point) -> Mechanism:
    """Return `mechanism` with a copy of the selection `ids`, moved by `offset` in page units.

    The copy's ids start at `mechanism.next_id`, and it refers to nothing outside itself.
    """
    selected_ids, translation = resolve_selection(mechanism, ids), to_complex(offset)
    selection = remove(mechanism, mechanism.parts_by_id.keys() - selected_ids)
    old_ids = sorted({*selected_ids, *selection.joints_by_id})
    id_map = {old_id: new_id for new_id, old_id in enumerate(old_ids, mechanism.next_id)}

    def renumber_entry[Entry: (Part, Label, Dimension)](entry: Entry) -> Entry:
        return replace(entry, id=id_map[entry.id], source=id_map.get(entry.source or 0))

    def renumber_pair(pair: tuple[int, int]) -> tuple[int, int]:
        return id_map[pair[0]], id_map[pair[1]]

    parts = (renumber_entry(translate_points(part, translation)) for part in selection.parts)
    joints = (
        replace(
            translate_position(joint, translation),
            id=id_map[joint.id],
            parts=tuple(id_map[part_id] for part_id in joint.parts),
        )
        for joint in selection.joints
    )
    sources = (
        replace(translate_source(source, translation), id=id_map[source.id])
        for source in mechanism.sources
        if source.id in selected_ids
    )
    contacts = (replace(contact, parts=renumber_pair(contact.parts)) for contact in selection.contacts)
    labels = (
        renumber_entry(remap_label(translate_position(label, translation), id_map))
        for label in mechanism.labels
        if label.id in selected_ids
    )
    dimensions = (
        renumber_entry(remap_dimension(translate_points(dimension, translation), id_map))
        for dimension in mechanism.dimensions
        if dimension.id in selected_ids
    )
    return replace(
        mechanism,
        parts=(*mechanism.parts, *parts),
        joints=(*mechanism.joints, *joints),
        sources=(*mechanism.sources, *sources),
        parted=(*mechanism.parted, *map(renumber_pair, selection.parted)),
        contacts=(*mechanism.contacts, *contacts),
        labels=(*mechanism.labels, *labels),
        dimensions=(*mechanism.dimensions, *dimensions),
        next_id=mechanism.next_id + len(id_map),
    )


def replace_joints(mechanism: Mechanism, joints: Collection[Joint]) -> Mechanism:
    """Return `mechanism` with `joints` as its joints. A rope that loses a wrap also loses that rim point."""
    joint_ids = {joint.id for joint in joints}
    parts_by_id = dict(mechanism.parts_by_id)
    for joint in mechanism.joints:
        rope = parts_by_id[joint.parts[0]]
        if joint.kind == "wrap" and joint.id not in joint_ids and len(rope.points) > 2:
            rim_index = rope_path.find_rim_index(rope, joint.at)
            parts_by_id[rope.id] = replace(
                rope, points=rope.points[:rim_index] + rope.points[rim_index + 1 :]
            )
    return replace(mechanism, parts=tuple(parts_by_id.values()), joints=tuple(joints))


def resolve_selection(mechanism: Mechanism, ids: Collection[int]) -> set[int]:
    """Return the ids of the parts, dimensions, labels and sources that `ids` selects."""
    ids = set(ids)
    entries: list[Part | Dimension | Label] = [*mechanism.parts, *mechanism.dimensions, *mechanism.labels]
    selected_ids = {entry.id for entry in entries if entry.id in ids or entry.source in ids}
    selected_ids |= {
        dimension.id
        for dimension in mechanism.dimensions
        if dimension.parts and selected_ids.issuperset(dimension.parts)
    }
    target_ids = selected_ids | {
        joint.id for joint in mechanism.joints if selected_ids.issuperset(joint.parts)
    }
    selected_ids |= {
        label.id
        for label in mechanism.labels
        if label.targets and all(target_ids.issuperset(target.ids) for target in label.targets)
    }
    source_ids = ids | {entry.source for entry in entries if entry.id in selected_ids}
    source_ids -= {entry.source for entry in entries if entry.id not in selected_ids}
    return selected_ids | {source.id for source in mechanism.sources if source.id in source_ids}


def _restrict_joints(joints: Collection[Joint], part_ids: set[int]) -> list[Joint]:
    """Return `joints` restricted to `part_ids`, omitting those reduced to fewer than two parts."""
    restricted_joints = []
    for joint in joints:
        remaining_ids = tuple(part_id for part_id in joint.parts if part_id in part_ids)
        if remaining_ids == joint.parts:
            restricted_joints.append(joint)
        elif len(remaining_ids) > 1:
            restricted_joints.append(replace(joint, parts=remaining_ids))
    return restricted_joints
