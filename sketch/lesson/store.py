"""Persistent storage of lessons, user-defined symbols and preferences, saved on every change."""

import json
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from recognizer.errors import InputError
from recognizer.storage import deserialize_symbol, serialize_symbol
from recognizer.symbols import Symbol
from sketch.lesson.database import Snapshot, acquire_lock
from sketch.lesson.deleted_pages import (
    DeletedPageEntry,
    delete_entry,
    insert_entry,
    select_entries,
    select_page,
)
from sketch.lesson.page import Lesson, Page, generate_id
from sketch.lesson.paths import get_user_directory
from sketch.lesson.serialization import LessonDecoder, to_json
from sketch.lesson.tables import PageRows, read_first_page, read_lesson_rows, write_lesson_rows
from sketch.lesson.writer import StoreWriter

_LAST_POSITION_KEY = "last_place"


@dataclass(frozen=True)
class LessonEntry:
    """The metadata of one stored lesson."""

    id: str
    title: str
    page_count: int
    modified_time_s: float  # Unix time


@dataclass(frozen=True)
class _SavedLesson:
    connection: sqlite3.Connection
    lesson: Lesson
    rows: list[PageRows]


class Store:
    """The SQLite store in `directory`, by default the user directory.

    Saving is asynchronous and never raises: poll `pop_notices` for errors. A lesson is locked by the first
    process that opens it; other processes get a copy.
    """

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory or get_user_directory()
        self._writer = StoreWriter(self.directory)
        self._locks: dict[str, sqlite3.Connection] = {}
        self._saved_lesson: _SavedLesson | None = None  # the open lesson, as last written or read
        self._unsaved_lessons: dict[str, Lesson] = {}
        self._unedited_copy: Lesson | None = None
        self._copy_source_id = ""  # of the stored lesson that `_unedited_copy` equals
        self._unsaved_deleted_pages: dict[str, tuple[DeletedPageEntry, Page]] = {}  # by entry id
        self._removed_entry_ids: set[str] = set()  # of deleted pages, whose rows may not be removed yet
        self._symbols: dict[str, Symbol] = {}
        self._preferences: dict[str, Any] = {}
        for name, text in self._select_rows("SELECT name, json FROM preferences"):
            with suppress(ValueError, TypeError):
                self._preferences[name] = json.loads(text)

    @property
    def error_message(self) -> str | None:
        """The reason why saving currently fails, or None."""
        return self._writer.error_message

    def pop_notices(self) -> list[str]:
        """Remove and return the queued messages for the user."""
        notices = self._writer.notices
        return [notices.popleft() for _ in range(len(notices))]

    def save_lesson(self, lesson: Lesson) -> None:
        """Queue `lesson` for writing, unless it is an unedited copy from `open_lesson`."""
        if lesson is not self._unedited_copy:
            if self._is_unedited_copy(lesson.id):
                self._unedited_copy = None
            self._unsaved_lessons[lesson.id] = lesson
            self._writer.submit_job(("lesson", lesson.id), partial(self._write_lesson, lesson))

    def list_lessons(self, deleted: bool = False) -> list[LessonEntry]:
        """Return the active lessons, or with `deleted` the deleted ones, most recently modified first."""
        rows = self._select_rows("SELECT id, title, pages, changed_s FROM lessons WHERE deleted = ?", deleted)
        entries = {}
        for lesson_id, title, pages, modified_time_s in rows:
            with suppress(ValueError, TypeError):
                entries[lesson_id] = LessonEntry(
                    lesson_id, json.loads(title), len(json.loads(pages)), modified_time_s
                )
        for lesson in [] if deleted or not self.error_message else list(self._unsaved_lessons.values()):
            entries[lesson.id] = LessonEntry(lesson.id, lesson.title, len(lesson.pages), time.time())
        return sorted(entries.values(), key=lambda entry: -entry.modified_time_s)

    def open_lesson(self, lesson_id: str) -> Lesson:
        """Return the lesson `lesson_id`, or a copy with a new id if it is corrupt or locked elsewhere.

        Raises InputError or OSError if it cannot be read.
        """
        if not self.flush() and lesson_id in self._unsaved_lessons:
            return self._unsaved_lessons[lesson_id]
        with self._writer.acquire_connection() as connection, connection:
            has_lock = isinstance(connection, Snapshot)  # a read-only store needs no lock
            with suppress(OSError, sqlite3.OperationalError):  # creating the lock file fails on a full disk
                has_lock = has_lock or self._acquire_lesson_lock(lesson_id)
            connection.execute("BEGIN")
            lesson, rows = read_lesson_rows(connection, lesson_id)
            if has_lock and rows is not None:
                self._saved_lesson = _SavedLesson(connection, lesson, rows)
                return lesson
        reason = "is damaged" if rows is None else "is open in another Mechboard"
        self._writer.add_notice(
            f"“{lesson.title}” {reason}, and is left untouched. You are working on a copy."
        )
        return self.copy_lesson(lesson, f"{lesson.title} (copy)")

    def copy_lesson(self, lesson: Lesson, title: str) -> Lesson:
        """Return a copy of `lesson` with `title` and a new id. It is stored only once it is edited."""
        if not self._is_unedited_copy(lesson.id):
            self._copy_source_id = lesson.id
        self._unedited_copy = replace(lesson, title=title, id=generate_id())
        return self._unedited_copy

    def read_preview_page(self, lesson_id: str) -> Page:
        """Return the first page of the lesson `lesson_id` for a thumbnail; a blank page if unreadable."""
        if lesson := self._unsaved_lessons.get(lesson_id):
            return lesson.pages[0]
        with suppress(ValueError, OSError), self._writer.acquire_connection() as connection:
            return read_first_page(connection, lesson_id)
        return Page()

    def rename_lesson(self, lesson_id: str, title: str) -> None:
        """Set the `title` of a lesson that is not open.

        To rename the open lesson, save it with its new title.
        """
        self._update_lesson_column(lesson_id, "title", to_json(title))

    def delete_lesson(self, lesson_id: str) -> None:
        """Mark the lesson `lesson_id` as deleted.

        It remains in `list_lessons(deleted=True)`, and can be restored.
        """
        self._update_lesson_column(lesson_id, "deleted", True)

    def restore_lesson(self, lesson_id: str) -> None:
        """Clear the deleted flag of the lesson `lesson_id`."""
        self._update_lesson_column(lesson_id, "deleted", False)

    def list_deleted_pages(self) -> list[DeletedPageEntry]:
        """Return the entries of the cleared and deleted pages of all lessons, the most recent first."""
        self.flush()
        entries = {entry.id: entry for entry, _ in list(self._unsaved_deleted_pages.values())}
        try:
            with self._writer.acquire_connection() as connection:
                entries = {entry.id: entry for entry in select_entries(connection)} | entries
        except OSError as error:
            self._writer.add_notice(f"Nothing could be read: {error}.")
        active_entries = [
            entry for entry in reversed(entries.values()) if entry.id not in self._removed_entry_ids
        ]
        return sorted(active_entries, key=lambda entry: -entry.deleted_s)

    def read_deleted_page(self, entry_id: str) -> Page:
        """Return the page of the entry `entry_id`. Raises InputError or OSError if it cannot be read."""
        if unsaved := self._unsaved_deleted_pages.get(entry_id):
            return unsaved[1]
        with self._writer.acquire_connection() as connection:
            return select_page(connection, entry_id)

    def preview_deleted_page(self, entry_id: str) -> Page:
        """Return the page of the entry `entry_id` for a thumbnail, or a blank page if it cannot be read."""
        with suppress(ValueError, OSError):
            return self.read_deleted_page(entry_id)
        return Page()

    def add_deleted_page(self, entry: DeletedPageEntry, page: Page) -> None:
        """Keep `page` restorable under `entry`. It is written before any lesson that is saved afterwards."""
        self._unsaved_deleted_pages[entry.id] = entry, page
        self._removed_entry_ids.discard(entry.id)
        self._writer.submit_job(("deleted page", entry.id), self._write_deleted_pages)

    def remove_deleted_page(self, entry_id: str, lesson: Lesson) -> None:
        """Save `lesson`, which contains the page again, and only then remove the entry `entry_id`."""
        self.save_lesson(lesson)
        self._removed_entry_ids.add(entry_id)
        self._writer.submit_job(("deleted page", entry_id), partial(self._remove_entry, entry_id, lesson.id))

    def save_last_position(self, lesson_id: str, page_index: int) -> None:
        """Save `lesson_id` and `page_index` for `open_last_lesson`."""
        if self._is_unedited_copy(lesson_id):
            lesson_id = self._copy_source_id
        self.set_preference(_LAST_POSITION_KEY, [lesson_id, page_index])

    def open_last_lesson(self) -> tuple[Lesson, int]:
        """Return the lesson and page index that were last open, or else a new lesson and 0."""
        match self.get_preference(_LAST_POSITION_KEY):
            case [str(lesson_id), int(page_index)] if any(
                entry.id == lesson_id for entry in self.list_lessons()
            ):
                try:
                    lesson = self.open_lesson(lesson_id)
                    return lesson, max(0, min(page_index, len(lesson.pages) - 1))
                except (ValueError, OSError) as error:
                    self._writer.add_notice(f"The last lesson could not be opened: {error}.")
        return Lesson(), 0

    def get_preference(self, name: str, default: Any = None) -> Any:
        """Return the preference `name`, or `default` if it is not set."""
        return self._preferences.get(name, default)

    def set_preference(self, name: str, value: Any) -> None:
        """Set the preference `name` to `value`, which must be JSON-serializable."""
        if name not in self._preferences or self._preferences[name] != value:
            text = to_json(value)
            self._preferences[name] = json.loads(text)
            statement = "INSERT OR REPLACE INTO preferences VALUES (?, ?)"
            self._writer.submit_job(
                ("preference", name), lambda connection: connection.execute(statement, (name, text))
            )

    def load_symbols(self) -> list[Symbol]:
        """Return the user-defined symbols. An unreadable symbol is skipped with a notice."""
        for name, text in self._select_rows("SELECT name, json FROM symbols ORDER BY rowid"):
            try:
                symbol = deserialize_symbol(LessonDecoder().decode_json(text, dict[str, Any]))
                self._symbols.setdefault(symbol.name, symbol)
            except (ValueError, TypeError) as error:
                self._writer.add_notice(f"The taught symbol {name} was left out: {error}.")
        return list(self._symbols.values())

    def save_symbols(self, symbols: Iterable[Symbol]) -> None:
        """Replace the symbols last loaded or saved through this store with `symbols`.

        Symbols that another process has saved since are preserved.
        """
        previous_symbols, self._symbols = self._symbols, {symbol.name: symbol for symbol in symbols}
        for name in previous_symbols | self._symbols:
            if previous_symbols.get(name) is not self._symbols.get(name):
                self._writer.submit_job(
                    ("symbol", name), partial(_write_symbol, name, self._symbols.get(name))
                )

    def flush(self) -> bool:
        """Run all queued writes now, and return whether everything is saved."""
        return self._writer.flush()

    def close(self) -> bool:
        """Finish writing, release the lesson locks, and return whether everything is saved."""
        is_saved = self._writer.close()
        while self._locks:
            self._locks.popitem()[1].close()
        return is_saved

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _select_rows(self, query: str, *values: object) -> list[Any]:
        self.flush()
        try:
            with self._writer.acquire_connection() as connection:
                return connection.execute(query, values).fetchall()
        except OSError as error:
            self._writer.add_notice(f"Nothing could be read: {error}.")
            return []

    def _is_unedited_copy(self, lesson_id: str) -> bool:
        return self._unedited_copy is not None and self._unedited_copy.id == lesson_id

    def _write_deleted_pages(self, connection: sqlite3.Connection) -> None:
        for entry, page in list(self._unsaved_deleted_pages.values()):
            insert_entry(connection, entry, page, self._writer.yield_control)
            del self._unsaved_deleted_pages[entry.id]

    def _remove_entry(self, entry_id: str, lesson_id: str, connection: sqlite3.Connection) -> None:
        self._write_deleted_pages(connection)
        if lesson := self._unsaved_lessons.get(lesson_id):
            self._write_lesson(lesson, connection)
        if entry_id in self._removed_entry_ids:  # unless it was added again while this job waited
            delete_entry(connection, entry_id)

    def _acquire_lesson_lock(self, lesson_id: str) -> bool:
        if lesson_id not in self._locks and (lock_connection := acquire_lock(self.directory, lesson_id)):
            self._locks[lesson_id] = lock_connection
        return lesson_id in self._locks

    def _update_lesson_column(self, lesson_id: str, column: str, value: object) -> None:
        self.flush()
        with self._writer.acquire_connection(for_writing=True) as connection:
            if not isinstance(connection, Snapshot) and not self._acquire_lesson_lock(lesson_id):
                raise InputError("that lesson is open in another Mechboard")
            connection.execute(f"UPDATE lessons SET {column} = ? WHERE id = ?", (value, lesson_id))

    def _write_lesson(self, lesson: Lesson, connection: sqlite3.Connection) -> None:
        saved_lesson = self._saved_lesson
        if saved_lesson and (
            saved_lesson.connection is not connection or saved_lesson.lesson.id != lesson.id
        ):
            saved_lesson = None
        is_new_and_blank = lesson.id not in self._locks and lesson.is_blank and not saved_lesson
        if not is_new_and_blank and not (saved_lesson and saved_lesson.lesson is lesson):
            if not isinstance(connection, Snapshot) and not self._acquire_lesson_lock(lesson.id):
                raise InputError(f"“{lesson.title}” is open in another Mechboard")
            self._write_deleted_pages(connection)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                rows = write_lesson_rows(
                    connection,
                    lesson,
                    saved_lesson.rows if saved_lesson else [],
                    self._writer.yield_control,
                )
            self._saved_lesson = _SavedLesson(connection, lesson, rows)
        if self._unsaved_lessons.get(lesson.id) is lesson:
            del self._unsaved_lessons[lesson.id]


def _write_symbol(name: str, symbol: Symbol | None, connection: sqlite3.Connection) -> None:
    if symbol is None:
        connection.execute("DELETE FROM symbols WHERE name = ?", (name,))
    else:
        text = json.dumps(serialize_symbol(symbol), separators=(",", ":"))
        connection.execute("INSERT OR REPLACE INTO symbols VALUES (?, ?)", (name, text))
