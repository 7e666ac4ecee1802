"""Recovery of the intact rows of a damaged store, of any version, into a new store."""

import sqlite3
import time
from contextlib import suppress
from itertools import batched
from pathlib import Path

import msgspec

from recognizer.errors import InputError
from sketch.lesson.attachments import decode_attachment_row
from sketch.lesson.limits import MAX_PAGES
from sketch.lesson.page import generate_id
from sketch.lesson.serialization import to_json
from sketch.lesson.sqlite_reader import Value, scan_rows

ORPHAN_LESSON_TITLE = "Rescued pages"


def rescue_rows(damaged_path: Path, connection: sqlite3.Connection) -> None:
    """Insert each intact row of the store at `damaged_path` into the empty store of `connection`.

    Pages whose lesson row is lost are collected in a lesson with the title `ORPHAN_LESSON_TITLE`.
    """
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for rowid, values in scan_rows(damaged_path):
            with suppress(ValueError, RecursionError, msgspec.DecodeError):
                table, row = _identify_row(rowid, values)
                connection.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        _collect_orphan_pages(connection)
        # New rows must not reuse the keys of lost rows, which rescued lessons still refer to.
        connection.execute("DELETE FROM sqlite_sequence")
        connection.execute(
            "INSERT INTO sqlite_sequence VALUES ('pages', ?1), ('items', ?1)", (time.time_ns() // 1000,)
        )


def _identify_row(rowid: int, values: tuple[Value, ...]) -> tuple[str, tuple[Value, ...]]:
    """Return the table name and column values of a row. Raise ValueError or DecodeError if it is damaged.

    The schema may be lost, so the table is identified by the types of `values`, which differ for each table.
    """
    match values:
        case (str(), bytes(title), bytes(page_keys), float() | int(), 0 | 1):
            msgspec.json.decode(title, type=str)
            msgspec.json.decode(page_keys, type=list[int])
            return "lessons", values
        case (str(), str(), bytes()):
            decode_attachment_row(values)
            return "attachments", values
        case (None, bytes(text)):
            table, values = "pages", (rowid, text)
        case (None, int(page_key), bytes(text)):
            table, values = "items", (rowid, page_key, text)
        case (str(), int(), bytes(text)):
            table = "deleted_pages"
        case (str(), bytes(text)):
            table = "preferences"
        case (str(), str(symbol_text)):
            table, text = "symbols", symbol_text.encode()
        case _:
            raise InputError(f"row {rowid} matches no table")
    msgspec.json.decode(text)
    return table, values


def _collect_orphan_pages(connection: sqlite3.Connection) -> None:
    query = "SELECT key FROM pages UNION SELECT page FROM items EXCEPT SELECT page FROM deleted_pages"
    orphan_keys = {key for (key,) in connection.execute(query)}
    for (page_keys,) in connection.execute("SELECT pages FROM lessons"):
        orphan_keys.difference_update(msgspec.json.decode(page_keys))
    for keys in batched(sorted(orphan_keys), MAX_PAGES, strict=False):
        row = (generate_id(), to_json(ORPHAN_LESSON_TITLE), to_json(keys), time.time())
        connection.execute("INSERT INTO lessons VALUES (?, ?, ?, ?, 0)", row)
