"""Reinterpretation of a whole region at each Done in it, so the result is independent of drawing order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from operator import attrgetter, itemgetter

from recognizer.geometry import Stroke
from recognizer.geometry.planar import to_complex
from recognizer.library import Library
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.edits.translation import translate_source
from sketch.mechanism.parts import UNITS_PER_M, Joint, Mechanism, Part, Source
from sketch.mechanism.references import clear_label_values, remove_dangling_references
from sketch.reading.binding import apply_labels
from sketch.reading.figure import Figure
from sketch.reading.incremental import reconciliation
from sketch.reading.incremental.change_detection import find_locked_part_ids, get_part_ids, has_typed_geometry
from sketch.reading.incremental.locked_parts import create_locked_candidates
from sketch.reading.incremental.regions import find_regions, find_writing_ids, list_scale_source_ids
from sketch.reading.incremental.sources import (
    PIN_NAME,
    compute_ink_centre,
    create_picks,
    describe_sources,
    group_sources,
    lock_source,
    name_sources,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.plausibility import count_defects
from sketch.reading.marks import Mark
from sketch.reading.stages import connect_parts, propose_interpretations

GEOMETRIC_MEASURES = ("length", "radius", "angle")
MAX_LABEL_INK_OFFSET = 10.0  # page units between a label and its ink, in a region with locked parts


def update_regions(mechanism: Mechanism, dirty_source_ids: set[int], library: Library) -> Mechanism:
    """Return `mechanism` with the regions that contain `dirty_source_ids` reinterpreted using `library`.

    Those sources are new or newly classified. If the set is empty, every region is reinterpreted.
    """
    page, regions = mechanism, list(find_regions(mechanism, dirty_source_ids))
    for region in regions:
        page = _update_page(page, region, dirty_source_ids, not dirty_source_ids, library)
    if not dirty_source_ids:
        return page
    # New ink may prove to be several figures, or give a second figure lengths, which share one scale.
    # Such regions are read again as they now are, so that no result depends on when Done was pressed.
    read_strokes = [_collect_strokes(region) for region in regions]
    changed_strokes = set[Stroke]().union(*read_strokes)
    changed_ids = {source.id for source in page.sources if not changed_strokes.isdisjoint(source.strokes)}
    writing_ids = find_writing_ids(page)
    changed_ids -= writing_ids
    for region in list(find_regions(page, changed_ids)) if changed_ids else ():
        member_strokes = {
            s for source in region.sources if source.id not in writing_ids for s in source.strokes
        }
        was_read = any(map(member_strokes.issubset, read_strokes))
        if region.parts and (not was_read or _joins_locked_parts(region, mechanism)):
            page = _update_page(page, region, set(), False, library)
    return page


def _joins_locked_parts(region: Mechanism, previous_page: Mechanism) -> bool:
    """Return whether `region` has a joint between locked parts that differs from `previous_page`."""
    locked_ids = find_locked_part_ids(region, set())
    return any(
        len(locked_ids.intersection(joint.parts)) > 1 and joint != previous_page.joints_by_id.get(joint.id)
        for joint in region.joints
    )


def _collect_strokes(region: Mechanism) -> set[Stroke]:
    return {stroke for source in region.sources for stroke in source.strokes}


def _update_page(
    page: Mechanism, region: Mechanism, dirty_source_ids: set[int], is_edit: bool, library: Library
) -> Mechanism:
    """Return `page` with `region` reinterpreted. If `is_edit`, no part may appear or change its kind."""
    # Adjacent regions may share prose, which the first of them has regrouped.
    current_sources = {source.id: source for source in page.sources}
    region = replace(
        region,
        sources=tuple(source for source in region.sources if current_sources.get(source.id) is source),
        units_per_m=UNITS_PER_M if _is_only_scale_source(region, page) else page.units_per_m,
        unit_system=page.unit_system,
        next_id=page.next_id,
    )
    locked_part_ids = find_locked_part_ids(region, dirty_source_ids)
    updated_region = _update_region(region, dirty_source_ids, locked_part_ids, is_edit, library)
    if lost_ids := _find_lost_part_ids(region, updated_region, dirty_source_ids, is_edit):
        region = replace(region, units_per_m=page.units_per_m)
        updated_region = _update_region(
            region, dirty_source_ids, locked_part_ids | lost_ids, is_edit, library
        )
    return remove_dangling_references(_merge_region(page, region, updated_region))


def _is_only_scale_source(region: Mechanism, page: Mechanism) -> bool:
    """Return whether the scale of `page` comes from the labels of `region` alone."""
    return (
        bool(list_scale_source_ids(region))
        and not any(map(has_typed_geometry, page.parts))
        and not find_locked_part_ids(region, set())
    )


def _find_lost_part_ids(
    region: Mechanism, updated_region: Mechanism, dirty_source_ids: set[int], is_edit: bool
) -> set[int]:
    """Return the ids of the parts of `region` to lock, because `updated_region` overrides the user.

    An edit must not reclassify or split any part, and new ink must not remove a part with typed values.
    """
    new_kinds = {part.id: part.kind for part in updated_region.parts}
    if is_edit:
        is_unchanged = all(new_kinds.get(part.id) == part.kind for part in region.parts)
        return set() if is_unchanged else set(region.parts_by_id)
    source_ids = {part.source for part in region.parts if part.typed and part.id not in new_kinds}
    return {part.id for part in region.parts if part.source in source_ids - dirty_source_ids}


def _merge_region(page: Mechanism, region: Mechanism, updated_region: Mechanism) -> Mechanism:
    """Return `page` with the contents of `region` replaced by those of `updated_region`."""
    get_id = attrgetter("id")
    contacts = [contact for contact in page.contacts if contact not in region.contacts]
    return replace(
        updated_region,
        parts=tuple(sorted(_merge_entities(page.parts, region.parts, updated_region.parts), key=get_id)),
        joints=tuple(sorted(_merge_entities(page.joints, region.joints, updated_region.joints), key=get_id)),
        sources=_merge_entities(page.sources, region.sources, updated_region.sources),
        contacts=(*contacts, *updated_region.contacts),
        labels=_merge_entities(page.labels, region.labels, updated_region.labels),
        dimensions=_merge_entities(page.dimensions, region.dimensions, updated_region.dimensions),
    )


def _merge_entities[Entity: (Source, Part, Joint, Label, Dimension)](
    entities: Iterable[Entity], old_entities: Sequence[Entity], new_entities: Sequence[Entity]
) -> tuple[Entity, ...]:
    """Return `entities` with `old_entities` replaced by `new_entities`.

    Ids in both keep their order, and an unchanged entity keeps its identity.
    """
    entities_by_id = {entity.id: entity for entity in entities}
    for removed_id in {entity.id for entity in old_entities} - {entity.id for entity in new_entities}:
        entities_by_id.pop(removed_id, None)
    entities_by_id.update(
        [(entity.id, entity) for entity in new_entities if entity != entities_by_id.get(entity.id)]
    )
    return tuple(entities_by_id.values())


def _update_region(
    region: Mechanism, dirty_source_ids: set[int], locked_part_ids: set[int], is_edit: bool, library: Library
) -> Mechanism:
    """Return `region` reinterpreted, preserving `locked_part_ids` and their sources."""
    region = clear_label_values(region, region.labels)
    locked_sources, unlocked_sources = _partition_sources(region, dirty_source_ids, locked_part_ids)
    interpretations = propose_interpretations(
        [stroke for source in unlocked_sources for stroke in source.strokes],
        library,
        create_picks(unlocked_sources, region.labels),
        create_locked_candidates(region, [part for part in region.parts if part.id in locked_part_ids]),
        [stroke for source in locked_sources for stroke in source.strokes],
        region.units_per_m,
    )
    unlocked_parts = [part for part in region.parts if part.id not in locked_part_ids]
    trials = []
    for interpretation in interpretations:
        if is_edit or locked_part_ids:
            _remove_converted_notes(interpretation, unlocked_sources, dirty_source_ids)
        id_counter = count(region.next_id)
        sources = group_sources(unlocked_sources, interpretation, id_counter)
        previous_parts = reconciliation.match_previous_parts(
            interpretation, unlocked_parts, unlocked_sources, id_counter
        )
        connect_parts(interpretation, region)
        trials.append((count_defects(interpretation), interpretation, sources, previous_parts, id_counter))
        if not trials[-1][0]:
            break
    _, interpretation, sources, previous_parts, id_counter = min(trials, key=itemgetter(0))
    sources = describe_sources(sources, interpretation)

    source_ids = {stroke: source.id for source in sources for stroke in source.strokes}
    parts = {
        candidate: reconciliation.build_part(
            candidate, part, next(map(source_ids.get, candidate.strokes), None)
        )
        for candidate, part in previous_parts.items()
        if candidate in interpretation.candidates
    }
    joints = reconciliation.build_joints(interpretation, parts, region.joints, id_counter)
    unlabelled_region = replace(
        region,
        parts=tuple(parts.values()),
        joints=tuple(joints),
        sources=(*locked_sources, *name_sources(sources, interpretation, parts)),
        next_id=next(id_counter),
    )
    part_ids_by_mark: dict[Mark, list[int]] = {}
    for candidate, part in parts.items():
        for mark in candidate.marks:
            part_ids_by_mark.setdefault(mark, []).append(part.id)
    labelled_region = apply_labels(unlabelled_region, interpretation.figure, part_ids_by_mark)
    has_moved_locked_part = any(
        labelled_region.parts_by_id[part_id].points != region.parts_by_id[part_id].points
        for part_id in locked_part_ids
    )
    if has_moved_locked_part and not _has_new_dimension(interpretation.figure, region, dirty_source_ids):
        figure = interpretation.figure
        givens = tuple(given for given in figure.givens if given.measure not in GEOMETRIC_MEASURES)
        labelled_region = apply_labels(unlabelled_region, replace(figure, givens=givens), part_ids_by_mark)
    # A part that labels have reshaped does not count as moved.
    parts = {candidate: labelled_region.parts_by_id[part.id] for candidate, part in parts.items()}
    locked_count = len(locked_sources)
    sources = name_sources(list(labelled_region.sources[locked_count:]), interpretation, parts)
    return replace(labelled_region, sources=(*labelled_region.sources[:locked_count], *sources))


def _remove_converted_notes(
    interpretation: Interpretation, sources: list[Source], dirty_source_ids: set[int]
) -> None:
    """Remove the candidates of `interpretation` that consist only of the old notes and pins among `sources`.

    An edit takes away the context that made such ink a note, and must not turn it into a part.
    """
    note_strokes = {
        stroke
        for source in sources
        if source.name in (None, PIN_NAME) and source.id not in dirty_source_ids
        for stroke in source.strokes
    }
    wheels = {wheel for candidate in interpretation.candidates for wheel, _ in candidate.wheels}
    interpretation.candidates = [
        candidate
        for candidate in interpretation.candidates
        if candidate.is_locked or candidate in wheels or not note_strokes.issuperset(candidate.strokes)
    ]


def _has_new_dimension(figure: Figure, region: Mechanism, dirty_source_ids: set[int]) -> bool:
    """Return whether the user has just written a length or an angle of `figure`, or has chosen one."""
    new_strokes = {
        stroke for source in region.sources if source.id in dirty_source_ids for stroke in source.strokes
    }
    return any(
        given.label.picked or not new_strokes.isdisjoint(given.label.strokes)
        for given in figure.givens
        if given.measure in GEOMETRIC_MEASURES
    )


def _partition_sources(
    region: Mechanism, dirty_source_ids: set[int], locked_part_ids: set[int]
) -> tuple[list[Source], list[Source]]:
    """Return the sources of `region` that belong to `locked_part_ids`, and those to read again.

    The sources of erased parts are in neither list.
    """
    owner_ids = {region.parts_by_id[part_id].source for part_id in locked_part_ids} - {None}
    label_positions = {label.source: to_complex(label.at) for label in region.labels} if owner_ids else {}
    locked_sources, unlocked_sources = [], []
    for source in region.sources:
        part_ids = set(get_part_ids(source))
        if source.id in dirty_source_ids:
            unlocked_sources.append(source)
        elif source.id in owner_ids or part_ids & locked_part_ids:
            locked_sources.append(lock_source(source, region.parts))
        elif source.id in label_positions and source.strokes:
            # A label binds to a locked part's current position, which the label has followed.
            offset = label_positions[source.id] - compute_ink_centre(source.strokes)
            unlocked_sources.append(
                translate_source(source, offset) if abs(offset) > MAX_LABEL_INK_OFFSET else source
            )
        elif not part_ids or part_ids & region.parts_by_id.keys():
            unlocked_sources.append(source)
    return locked_sources, unlocked_sources
