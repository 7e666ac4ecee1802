"""Migration of an older store to the current format version.

Version 1 rows are valid in version 2, so a store that cannot be migrated yet can still be read.
"""

import errno
import shutil
import sqlite3
from pathlib import Path

from recognizer.atomic_file import open_atomic
from sketch.lesson.database import Snapshot, StoreConnection
from sketch.lesson.paths import find_unused_path
from sketch.lesson.schema import read_version, upgrade_tables
from sketch.lesson.stored import FORMAT_VERSION

_MIGRATION_MARGIN_BYTES = 100_000  # for the new tables and their journal


def migrate_store(connection: StoreConnection) -> None:
    """Back up the store of `connection`, then upgrade it, unless it is up to date or read-only.

    The upgrade is one transaction. After an OSError or sqlite3.Error, the store is unchanged.
    """
    if isinstance(connection, Snapshot) or read_version(connection) >= FORMAT_VERSION:
        return
    # The write lock keeps the backup current, and excludes another process's migration.
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if (version := read_version(connection)) >= FORMAT_VERSION:
            return
        backup_path = _write_backup(connection, version)
        try:
            upgrade_tables(connection)
            connection.commit()
        except sqlite3.OperationalError:
            backup_path.unlink()  # otherwise each retry would leave another backup
            raise


def _write_backup(connection: StoreConnection, version: int) -> Path:
    """Write a copy of the store, including its write-ahead log, beside it, and return the copy's path."""
    path = connection.path
    if shutil.disk_usage(path.parent).free < path.stat().st_size + _MIGRATION_MARGIN_BYTES:
        raise OSError(errno.ENOSPC, "there is no space for a backup", str(path))
    backup_path = find_unused_path(path.parent, f"{path.stem}.version-{version}-backup", path.suffix)
    with open_atomic(backup_path) as file:
        file.write(connection.serialize())
    return backup_path
