"""Opening of the store's SQLite file. A corrupt file, or one with a newer schema, is never written to."""

import errno
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sketch.lesson.rescue import rescue_rows
from sketch.lesson.schema import APPLICATION_ID, create_tables, has_required_tables, read_version
from sketch.lesson.stored import FORMAT_VERSION
from sketch.lesson.volumes import is_network_path, is_read_only

BUSY_TIMEOUT_S = 2.0
CREATION_TIMEOUT_S = 30.0  # for another process that is creating or rescuing the store
MAX_INTEGRITY_CHECK_BYTES = 32_000_000  # checking more would delay start-up; reads still detect corruption

_DAMAGED, _EMPTY, _NEWER = "damaged", "empty (0 bytes)", "from a newer Mechboard"
_MAX_PLAUSIBLE_VERSION = 100  # a higher one indicates a damaged header
_LOG_SUFFIXES = ("-wal", "-journal")
# Without these, fsync on macOS leaves the data in the drive's cache. Other systems ignore them.
_FULL_FSYNC = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON"
_SELECT_DAMAGED_LESSONS = """
    SELECT 1 FROM lessons WHERE NOT ifnull(
        json_valid(CAST(title AS TEXT)) AND json_valid(CAST(pages AS TEXT)) AND deleted IN (0, 1), 0
    )"""


class StoreConnection(sqlite3.Connection):
    """A connection to the store at `path`."""

    path: Path


class Snapshot(StoreConnection):
    """An in-memory copy of the read-only store at `path`. Every write to it fails."""


def is_corruption_error(error: BaseException) -> bool:
    """Return whether `error` is SQLite's report of a corrupt file, or of one that is not a database."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_database(
    directory: Path, notify: Callable[[str], None], latest_is_corrupt: bool = False
) -> StoreConnection:
    """Return a connection to the highest-numbered store in `directory`.

    If that store is unusable or `latest_is_corrupt`, it is left unchanged, the next one is created with its
    readable rows, and `notify` receives a message. An older store is returned without being migrated.
    """
    directory.mkdir(parents=True, exist_ok=True)
    store_number = next(n for n in count(1) if not _get_store_path(directory, n + 1).exists())
    path, next_path = _get_store_path(directory, store_number), _get_store_path(directory, store_number + 1)
    if not path.exists():
        _create_store(path)
    if is_read_only(path):
        return _load_snapshot(path, notify, latest_is_corrupt)
    problem = _DAMAGED if latest_is_corrupt else _diagnose_store(path)
    if problem is None:
        return _connect_read_write(path)
    _create_store(next_path, damaged_path=None if problem == _NEWER else path)
    connection = _connect_read_write(next_path)
    outcome = "Its intact rows were rescued. " * (problem == _DAMAGED)
    notify(
        f"{path} is {problem}, and was left untouched. {outcome}Lessons are now saved in {next_path.name}."
    )
    return connection


def acquire_lock(directory: Path, lock_name: str, timeout_s: float = 0) -> sqlite3.Connection | None:
    """Acquire the interprocess lock `lock_name`, and return its connection; None if another process holds it.

    The lock is released when the connection is closed or the process ends for any reason.
    """
    path = directory / "locks" / sha256(lock_name.encode()).hexdigest()[:32]
    path.parent.mkdir(exist_ok=True)
    connection = sqlite3.connect(path, timeout=timeout_s, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return connection


def _get_store_path(directory: Path, store_number: int) -> Path:
    return directory / ("store.sqlite" if store_number == 1 else f"store-{store_number}.sqlite")


def _create_store(path: Path, damaged_path: Path | None = None) -> None:
    """Create the store `path` atomically, with the intact rows of `damaged_path`, unless it exists.

    An interrupted creation therefore leaves neither a store of 0 bytes nor a partly rescued one.
    """
    lock_connection = acquire_lock(path.parent, path.name, CREATION_TIMEOUT_S)
    if lock_connection is None:
        raise OSError(errno.EBUSY, "another Mechboard is still creating it", str(path))
    with closing(lock_connection):
        if path.exists():
            return
        temporary_path = Path(f"{path}.part")
        temporary_path.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(temporary_path, isolation_level=None)) as connection:
                connection.executescript(f"PRAGMA journal_mode = MEMORY; {_FULL_FSYNC}")
                create_tables(connection)
                if damaged_path:
                    rescue_rows(damaged_path, connection)
                if not is_network_path(path.resolve()):
                    connection.execute("PRAGMA journal_mode = WAL")
            for suffix in _LOG_SUFFIXES:  # SQLite would apply the log of a removed store to the new one
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)


def _load_snapshot(path: Path, notify: Callable[[str], None], is_damaged: bool) -> Snapshot:
    """Return a copy of the read-only store `path`, or of its intact rows if it is damaged."""
    snapshot = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False, factory=Snapshot)
    snapshot.path = path
    # SQLite needs a writable directory to read a write-ahead log or to roll back a journal.
    with TemporaryDirectory() as directory:
        copy_path = Path(directory, path.name)
        for suffix in ("", *_LOG_SUFFIXES):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{copy_path}{suffix}")
        problem = _DAMAGED if is_damaged else _diagnose_store(copy_path)
        if problem is None:
            with closing(_connect_read_write(copy_path)) as connection:
                connection.backup(snapshot)
        else:
            create_tables(snapshot)
            if problem != _NEWER:
                rescue_rows(copy_path, snapshot)
    snapshot.execute("PRAGMA query_only = ON")
    state = f"read-only and {problem}" if problem else "read-only"
    notify(f"{path} is {state}. Changes cannot be saved until it and its directory are writable.")
    return snapshot


def _diagnose_store(path: Path) -> str | None:
    """Return why the store at `path` cannot be used, or None if it can."""
    if path.stat().st_size == 0:  # SQLite would delete its write-ahead log, which may hold every row
        return _EMPTY
    try:
        # Not a `mode=ro` URI: SQLite refuses a UNC path's, and could not roll back an interrupted commit.
        with closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as connection:
            connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE)
            if is_network_path(path.resolve()):
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # reads a log without shared memory
            connection.executescript("PRAGMA query_only = ON; BEGIN")
            header_query = "SELECT * FROM pragma_application_id, pragma_user_version"
            application_id, version = connection.execute(header_query).fetchone()
            if not (
                application_id or version or connection.execute("SELECT 1 FROM sqlite_master").fetchall()
            ):
                return None
            if application_id == APPLICATION_ID and FORMAT_VERSION < version <= _MAX_PLAUSIBLE_VERSION:
                return _NEWER
            if application_id != APPLICATION_ID or not has_required_tables(connection, version):
                return _DAMAGED
            if path.stat().st_size > MAX_INTEGRITY_CHECK_BYTES:
                return None
            # Unlike quick_check, integrity_check finds an index that disagrees with its table.
            is_intact = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            return (
                None if is_intact and not connection.execute(_SELECT_DAMAGED_LESSONS).fetchall() else _DAMAGED
            )
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # A damaged header can give SQLITE_ERROR, "unsupported file format". Undecodable text has no code.
        error_code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if error_code == sqlite3.SQLITE_ERROR or is_corruption_error(error):
            return _DAMAGED
        raise


def _connect_read_write(path: Path) -> StoreConnection:
    connection = sqlite3.connect(
        path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False, factory=StoreConnection
    )
    connection.path = path
    try:
        if is_network_path(path.resolve()):
            # Write-ahead logging needs shared memory. Exclusive locking converts a store without it.
            connection.executescript(
                f"PRAGMA locking_mode = EXCLUSIVE; {_FULL_FSYNC}; PRAGMA journal_mode = DELETE;"
                "PRAGMA locking_mode = NORMAL; PRAGMA synchronous = FULL"
            )
        else:
            connection.executescript(f"{_FULL_FSYNC}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if read_version(connection) == 0:
            create_tables(connection)
    except sqlite3.Error:
        connection.close()
        raise
    return connection
