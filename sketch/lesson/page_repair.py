"""Reconstruction of a page from its intact rows, when others are missing or damaged."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.page import Page
from sketch.lesson.serialization import LessonDecoder
from sketch.lesson.stored.mechanism import StoredJoint, StoredMechanism, StoredPart, StoredSource
from sketch.lesson.stored.page import AttachmentLookup, StoredNote, StoredPage
from sketch.lesson.validation import validate_page
from sketch.mechanism.parts import Joint
from sketch.mechanism.references import remove_dangling_references

DECODE_ERRORS = (ValueError, TypeError, KeyError, AttributeError, msgspec.ValidationError)


def repair_page(
    page_json: bytes | None, item_jsons: Collection[bytes], get_attachment: AttachmentLookup
) -> Page:
    """Return the page made of the readable `item_jsons` and the readable fields of its row `page_json`.

    If none of a symbol's parts is left, its ink becomes pending strokes.
    """
    page = _decode_page_row(page_json, get_attachment)
    parts = [stored.to_runtime() for stored in _decode_items(item_jsons, StoredPart)]
    joints = [stored.to_runtime() for stored in _decode_items(item_jsons, StoredJoint)]
    sources = [stored.to_runtime() for stored in _decode_items(item_jsons, StoredSource)]
    notes = tuple(stored.to_runtime() for stored in _decode_items(item_jsons, StoredNote))
    part_ids, used_source_ids = {part.id for part in parts}, {part.source for part in parts}
    used_source_ids |= {label.source for label in page.mechanism.labels}
    used_source_ids |= {dimension.source for dimension in page.mechanism.dimensions}
    retained_sources = {
        source.id: source for source in sources if source.name is None or source.id in used_source_ids
    }
    max_id = max((*part_ids, *(joint.id for joint in joints), *retained_sources), default=0)
    mechanism = replace(
        page.mechanism,
        parts=tuple(
            part if part.source in retained_sources else replace(part, source=None) for part in parts
        ),
        joints=tuple(_restrict_joints(joints, part_ids)),
        sources=tuple(retained_sources.values()),
        next_id=max(page.mechanism.next_id, max_id + 1),
    )
    try:
        validate_page(Page(mechanism))
    except InputError:
        mechanism, retained_sources = replace(page.mechanism, contacts=(), labels=(), dimensions=()), {}
    pending = [stroke for source in sources if source.id not in retained_sources for stroke in source.strokes]
    pending += _decode_items(item_jsons, Stroke)
    return replace(page, mechanism=remove_dangling_references(mechanism), pending=tuple(pending), notes=notes)


def _restrict_joints(joints: list[Joint], part_ids: set[int]) -> Iterator[Joint]:
    """Yield `joints` without the parts outside `part_ids`, dropping those that no longer join two parts."""
    for joint in joints:
        remaining_ids = tuple(part_id for part_id in joint.parts if part_id in part_ids)
        if remaining_ids == joint.parts or len(remaining_ids) > 1:
            yield replace(joint, parts=remaining_ids)


def _decode_page_row(page_json: bytes | None, get_attachment: AttachmentLookup) -> Page:
    """Return the page in `page_json` without its items, and without backgrounds whose attachment is lost."""
    stored_page = StoredPage()
    with suppress(*DECODE_ERRORS):
        page_row = LessonDecoder().decode_json(page_json or b"", dict[str, Any])
        stored_page = _convert_valid_fields(page_row, StoredPage)
        stored_page.mechanism = _convert_valid_fields(page_row["mechanism"], StoredMechanism)
    stored_backgrounds, stored_page.backgrounds, backgrounds = stored_page.backgrounds, (), []
    for stored_background in stored_backgrounds:
        with suppress(InputError):
            backgrounds.append(stored_background.to_runtime(get_attachment))
    return replace(stored_page.to_runtime(get_attachment), backgrounds=tuple(backgrounds))


def _convert_valid_fields[Stored](row: dict[str, Any], stored_type: type[Stored]) -> Stored:
    """Return `row` as `stored_type`, with defaults for its invalid fields and for its lists of item keys."""
    valid_fields = {}
    for name, value in row.items():
        with suppress(msgspec.ValidationError):
            msgspec.convert({name: value}, stored_type)
            valid_fields[name] = value
    return msgspec.convert(valid_fields, stored_type)


def _decode_items[Item](item_jsons: Collection[bytes], item_type: type[Item]) -> list[Item]:
    """Return those of `item_jsons` that decode as `item_type`. No two types have the same required fields."""
    decoder, items = LessonDecoder(), []
    for item_json in item_jsons:
        with suppress(*DECODE_ERRORS):
            items.append(decoder.decode_json(item_json, item_type))
    return items
