"""Mapping of a lesson to table rows: one per page, and one per stroke, note, source, part and joint.

A page's row is a `StoredPage` in which those five lists hold the row keys of their items.
Lessons are immutable, so an object with the same identity is unchanged, and only new objects are written.
"""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.attachments import (
    create_attachment_lookup,
    delete_unreferenced_attachments,
    find_referenced_digests,
    write_attachments,
)
from sketch.lesson.page import Lesson, Page, collect_attachments
from sketch.lesson.page_repair import DECODE_ERRORS, repair_page
from sketch.lesson.serialization import LessonDecoder, to_json
from sketch.lesson.stored.mechanism import StoredJoint, StoredPart, StoredSource
from sketch.lesson.stored.page import AttachmentLookup, StoredNote, StoredPage


@dataclass(frozen=True)
class PageRows:
    """A stored page, its row key, and the row keys of its items."""

    page: Page  # keeps the objects alive, so that their id() values are not reused
    key: int
    item_keys: dict[int, int]  # by id() of the object


def write_lesson_rows(
    connection: sqlite3.Connection,
    lesson: Lesson,
    old_rows: list[PageRows],
    yield_control: Callable[[], None],
) -> list[PageRows]:
    """Update the stored rows from `old_rows` to `lesson`, and return the new rows.

    `yield_control` is called between small units of work.
    """
    page_identities = {id(page) for page in lesson.pages}
    unchanged_rows = {id(rows.page): rows for rows in old_rows if id(rows.page) in page_identities}
    outdated_rows = {rows.page.id: rows for rows in old_rows if id(rows.page) not in page_identities}
    new_rows = [
        unchanged_rows.pop(id(page))
        if id(page) in unchanged_rows
        else _write_page(connection, page, outdated_rows.pop(page.id, None), yield_control)
        for page in lesson.pages
    ]
    old_digests = {attachment.sha256 for attachment in collect_attachments(rows.page for rows in old_rows)}
    attachments = {attachment.sha256: attachment for attachment in lesson.attachments}
    write_attachments(connection, (attachments[digest] for digest in attachments.keys() - old_digests))
    delete_unreferenced_attachments(connection, old_digests - attachments.keys())
    page_keys = [rows.key for rows in new_rows]
    for key in set(_read_page_keys(connection, lesson.id)) - set(page_keys):
        delete_page_rows(connection, key)
    row = (lesson.id, to_json(lesson.title), to_json(page_keys), time.time())
    connection.execute("INSERT OR REPLACE INTO lessons VALUES (?, ?, ?, ?, 0)", row)
    return new_rows


def read_lesson_rows(connection: sqlite3.Connection, lesson_id: str) -> tuple[Lesson, list[PageRows] | None]:
    """Return the lesson `lesson_id` and its rows; if any row is corrupt, the readable content and None."""
    record = connection.execute("SELECT title FROM lessons WHERE id = ?", (lesson_id,)).fetchone()
    if record is None:
        raise InputError("that lesson is not in the store")
    decoder, get_attachment = LessonDecoder(), create_attachment_lookup(connection)
    page_keys = _read_page_keys(connection, lesson_id)
    page_results = [_read_page(connection, key, decoder, get_attachment) for key in page_keys]
    lesson = Lesson(
        decoder.decode_json(record[0], str), tuple(page for page, _ in page_results) or (Page(),), lesson_id
    )
    intact_rows = [rows for _, rows in page_results if rows]
    return lesson, intact_rows if len(intact_rows) == len(page_results) else None


def read_first_page(connection: sqlite3.Connection, lesson_id: str) -> Page:
    """Return the first page of the lesson `lesson_id`, or a blank page if it has none."""
    page_keys = _read_page_keys(connection, lesson_id)
    return read_page_rows(connection, page_keys[0]) if page_keys else Page()


def insert_page_rows(connection: sqlite3.Connection, page: Page, yield_control: Callable[[], None]) -> int:
    """Insert rows for `page`, calling `yield_control` between them, and return the page's key."""
    write_attachments(connection, collect_attachments([page]))
    return _write_page(connection, page, None, yield_control).key


def read_page_rows(connection: sqlite3.Connection, page_key: int) -> Page:
    """Return the page with the key `page_key`, without any items whose rows are damaged."""
    return _read_page(connection, page_key, LessonDecoder(), create_attachment_lookup(connection))[0]


def delete_page_rows(connection: sqlite3.Connection, page_key: int) -> None:
    """Delete the page with the key `page_key`, its items, and the attachments that no other page uses."""
    digests = find_referenced_digests(connection, page_key)
    connection.execute("DELETE FROM pages WHERE key = ?", (page_key,))
    connection.execute("DELETE FROM items WHERE page = ?", (page_key,))
    delete_unreferenced_attachments(connection, digests)


def _read_page_keys(connection: sqlite3.Connection, lesson_id: str) -> list[int]:
    record = connection.execute("SELECT pages FROM lessons WHERE id = ?", (lesson_id,)).fetchone()
    return LessonDecoder().decode_json(record[0], list[int]) if record else []


def _write_page(
    connection: sqlite3.Connection, page: Page, old_rows: PageRows | None, yield_control: Callable[[], None]
) -> PageRows:
    page_key = old_rows.key if old_rows else _insert_row(connection, "INSERT INTO pages (json) VALUES (NULL)")
    old_item_keys = old_rows.item_keys if old_rows else {}
    item_keys: dict[int, int] = {}

    def write_items[Item](items: tuple[Item, ...], to_stored: Callable[[Item], object]) -> list[int]:
        for item in [item for item in items if id(item) not in old_item_keys]:
            if id(item) not in item_keys:
                statement = "INSERT INTO items (page, json) VALUES (?, ?)"
                item_keys[id(item)] = _insert_row(connection, statement, page_key, to_json(to_stored(item)))
                yield_control()
        yield_control()
        return [item_keys.setdefault(id(item), old_item_keys.get(id(item), 0)) for item in items]

    mechanism = page.mechanism
    empty_mechanism = replace(mechanism, parts=(), joints=(), sources=())
    stored_page = StoredPage.from_runtime(replace(page, mechanism=empty_mechanism, pending=(), notes=()))
    mechanism_row = msgspec.structs.asdict(stored_page.mechanism) | {
        "parts": write_items(mechanism.parts, StoredPart.from_runtime),
        "joints": write_items(mechanism.joints, StoredJoint.from_runtime),
        "sources": write_items(mechanism.sources, StoredSource.from_runtime),
    }
    page_row = msgspec.structs.asdict(stored_page) | {
        "mechanism": mechanism_row,
        "pending": write_items(page.pending, lambda stroke: stroke),
        "notes": write_items(page.notes, StoredNote.from_runtime),
    }
    yield_control()
    connection.execute("UPDATE pages SET json = ? WHERE key = ?", (to_json(page_row), page_key))
    for removed_identity in old_item_keys.keys() - item_keys.keys():
        connection.execute("DELETE FROM items WHERE key = ?", (old_item_keys[removed_identity],))
        yield_control()
    return PageRows(page, page_key, item_keys)


def _insert_row(connection: sqlite3.Connection, statement: str, *values: object) -> int:
    return connection.execute(statement, values).lastrowid or 0


def _read_page(
    connection: sqlite3.Connection, page_key: int, decoder: LessonDecoder, get_attachment: AttachmentLookup
) -> tuple[Page, PageRows | None]:
    json_by_key = dict(
        connection.execute("SELECT key, json FROM items WHERE page = ? ORDER BY key", (page_key,))
    )
    record = connection.execute("SELECT json FROM pages WHERE key = ?", (page_key,)).fetchone()
    item_keys: dict[int, int] = {}

    def read_items[Stored, Item](
        keys: list[int], stored_type: type[Stored], to_runtime: Callable[[Stored], Item]
    ) -> tuple[Item, ...]:
        items = {
            key: to_runtime(decoder.decode_json(json_by_key[key], stored_type))
            for key in iterate_cooperatively(keys)
        }
        item_keys.update({id(item): key for key, item in items.items()})
        return tuple(items[key] for key in keys)

    try:
        page_row = decoder.decode_json(record[0], dict[str, Any])
        mechanism_row = page_row["mechanism"]
        parts = read_items(mechanism_row.pop("parts"), StoredPart, StoredPart.to_runtime)
        joints = read_items(mechanism_row.pop("joints"), StoredJoint, StoredJoint.to_runtime)
        sources = read_items(mechanism_row.pop("sources"), StoredSource, StoredSource.to_runtime)
        pending = read_items(page_row.pop("pending"), Stroke, lambda stroke: stroke)
        notes = read_items(page_row.pop("notes"), StoredNote, StoredNote.to_runtime)
        page = msgspec.convert(page_row, StoredPage).to_runtime(get_attachment)
    except DECODE_ERRORS:
        return repair_page(record[0] if record else None, json_by_key.values(), get_attachment), None
    mechanism = replace(page.mechanism, parts=parts, joints=joints, sources=sources)
    page = replace(page, mechanism=mechanism, pending=pending, notes=notes)
    return page, PageRows(page, page_key, item_keys)
