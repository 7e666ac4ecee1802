"""The tables of the store, in each format version."""

import sqlite3

from sketch.lesson.stored import FORMAT_VERSION

APPLICATION_ID = 0x4D656368  # "Mech"

# The columns of each table, by the version that first requires it. Version 1 may have `deleted_pages`.
_TABLES_BY_VERSION = {
    1: {
        "lessons": "id TEXT PRIMARY KEY, title BLOB, pages BLOB, changed_s REAL, deleted INTEGER DEFAULT 0",
        "pages": "key INTEGER PRIMARY KEY AUTOINCREMENT, json BLOB",
        "items": "key INTEGER PRIMARY KEY AUTOINCREMENT, page INTEGER, json BLOB",
        "symbols": "name TEXT PRIMARY KEY, json BLOB",
        "preferences": "name TEXT PRIMARY KEY, json BLOB",
    },
    2: {
        "deleted_pages": "id TEXT PRIMARY KEY, page INTEGER, json BLOB",
        "attachments": "sha256 TEXT PRIMARY KEY, media_type TEXT, data BLOB",
    },
}


def read_version(connection: sqlite3.Connection) -> int:
    """Return the format version of the store, or 0 if it has no tables yet."""
    return connection.execute("PRAGMA user_version").fetchone()[0]


def create_tables(connection: sqlite3.Connection) -> None:
    """Create all tables in the empty database of `connection`, in one transaction."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        upgrade_tables(connection)


def upgrade_tables(connection: sqlite3.Connection) -> None:
    """Create the missing tables and set the version to `FORMAT_VERSION`, in the caller's transaction."""
    for table, columns in _get_required_tables(FORMAT_VERSION).items():
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    connection.execute("CREATE INDEX IF NOT EXISTS items_by_page ON items (page)")
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def has_required_tables(connection: sqlite3.Connection, version: int) -> bool:
    """Return whether `version` is known and the store has each of its tables, with the columns in order."""
    return version in _TABLES_BY_VERSION and all(
        [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        == [column.split()[0] for column in columns.split(",")]
        for table, columns in _get_required_tables(version).items()
    )


def _get_required_tables(version: int) -> dict[str, str]:
    return {
        table: columns
        for first_version, tables in _TABLES_BY_VERSION.items()
        if first_version <= version
        for table, columns in tables.items()
    }
