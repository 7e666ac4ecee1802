"""Cleared and deleted pages in the store: a row of `deleted_pages` for each, beside the page's own rows."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Self

from msgspec import Struct

from recognizer.errors import InputError
from sketch.lesson.page import Page
from sketch.lesson.serialization import LessonDecoder, to_json
from sketch.lesson.tables import delete_page_rows, insert_page_rows, read_page_rows

type DeletionReason = Literal["cleared", "deleted"]


@dataclass(frozen=True)
class DeletedPageEntry:
    """The original lesson and position of a cleared or deleted page."""

    id: str
    lesson_id: str
    lesson_title: str
    page_id: str
    page_index: int
    reason: DeletionReason
    deleted_s: float  # Unix time


class StoredDeletedPageEntry(Struct, kw_only=True):
    """The stored form of `DeletedPageEntry`."""

    id: str
    lesson_id: str
    lesson_title: str
    page_id: str
    page_index: int
    reason: DeletionReason
    deleted_s: float

    @classmethod
    def from_runtime(cls, entry: DeletedPageEntry) -> Self:
        """Return the stored form of `entry`."""
        return cls(
            id=entry.id,
            lesson_id=entry.lesson_id,
            lesson_title=entry.lesson_title,
            page_id=entry.page_id,
            page_index=entry.page_index,
            reason=entry.reason,
            deleted_s=entry.deleted_s,
        )

    def to_runtime(self) -> DeletedPageEntry:
        """Return the equivalent `DeletedPageEntry`."""
        return DeletedPageEntry(
            id=self.id,
            lesson_id=self.lesson_id,
            lesson_title=self.lesson_title,
            page_id=self.page_id,
            page_index=self.page_index,
            reason=self.reason,
            deleted_s=self.deleted_s,
        )


def select_entries(connection: sqlite3.Connection) -> list[DeletedPageEntry]:
    """Return the readable entries in the store, oldest first."""
    entries = []
    if _has_table(connection):
        for (text,) in connection.execute("SELECT json FROM deleted_pages ORDER BY rowid"):
            with suppress(ValueError, TypeError):
                entries.append(LessonDecoder().decode_json(text, StoredDeletedPageEntry).to_runtime())
    return entries


def select_page(connection: sqlite3.Connection, entry_id: str) -> Page:
    """Return the page of the entry `entry_id`. Raises InputError if there is no such entry."""
    page_key = _find_page_key(connection, entry_id)
    if page_key is None:
        raise InputError("that page is no longer among the deleted pages")
    return read_page_rows(connection, page_key)


def insert_entry(
    connection: sqlite3.Connection, entry: DeletedPageEntry, page: Page, yield_control: Callable[[], None]
) -> None:
    """Store `entry` and `page` in one transaction, unless present. Calls `yield_control` between rows."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if _find_page_key(connection, entry.id) is None:
            page_key = insert_page_rows(connection, page, yield_control)
            row = (entry.id, page_key, to_json(StoredDeletedPageEntry.from_runtime(entry)))
            connection.execute("INSERT INTO deleted_pages VALUES (?, ?, ?)", row)


def delete_entry(connection: sqlite3.Connection, entry_id: str) -> None:
    """Delete the entry `entry_id` and its page in one transaction, if present."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if (page_key := _find_page_key(connection, entry_id)) is not None:
            delete_page_rows(connection, page_key)
            connection.execute("DELETE FROM deleted_pages WHERE id = ?", (entry_id,))


def _has_table(connection: sqlite3.Connection) -> bool:
    """Return whether `deleted_pages` exists, which it may not in a version 1 store that is not migrated."""
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'deleted_pages'").fetchall())


def _find_page_key(connection: sqlite3.Connection, entry_id: str) -> int | None:
    query = "SELECT page FROM deleted_pages WHERE id = ?"
    row = connection.execute(query, (entry_id,)).fetchone() if _has_table(connection) else None
    return row[0] if row else None
