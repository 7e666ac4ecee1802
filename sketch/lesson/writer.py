"""The thread that writes to the store, so that input handling never blocks on disk I/O."""

import atexit
import errno
import logging
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sketch.lesson.database import Snapshot, StoreConnection, is_corruption_error, open_database
from sketch.lesson.migration import migrate_store
from sketch.lesson.volumes import is_read_only

WriteJob = Callable[[sqlite3.Connection], object]

RETRY_INTERVAL_S = 1.0
TIME_SLICE_S = 0.0005  # maximum run time before the thread releases the GIL to the main thread
YIELD_SLEEP_S = 0.0001

_logger = logging.getLogger(__name__)


class StoreWriter:
    """A background thread that retries each write job until it succeeds."""

    def __init__(self, directory: Path) -> None:
        self.error_message: str | None = None
        self.notices: deque[str] = deque()
        self._directory = directory
        self._connection: StoreConnection | None = None
        self._is_corrupt = self._is_closed = False
        self._jobs: dict[Hashable, WriteJob] = {}
        self._jobs_lock, self._connection_lock = threading.Lock(), threading.RLock()
        self._wake_event = threading.Event()
        self._slice_deadline_s = 0.0
        self._thread = threading.Thread(target=self._run_write_loop, name="store", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def submit_job(self, job_key: Hashable, job: WriteJob) -> None:
        """Queue `job`, replacing any queued job with the same `job_key`."""
        with self._jobs_lock:
            self._jobs[job_key] = job
        self._wake_event.set()

    def add_notice(self, message: str) -> None:
        """Log `message` as a warning, and append it to `notices`."""
        _logger.warning(message)
        self.notices.append(message)

    def yield_control(self) -> None:
        """Sleep briefly if called on the writer thread after its time slice has expired."""
        if time.perf_counter() > self._slice_deadline_s and threading.current_thread() is self._thread:
            time.sleep(YIELD_SLEEP_S)
            self._slice_deadline_s = time.perf_counter() + TIME_SLICE_S

    @contextmanager
    def acquire_connection(self, for_writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Yield the connection, locked for the calling thread. Any SQLite error is raised as OSError.

        An older store is migrated on opening. If that fails it can be read, and `for_writing` retries it.
        """
        with self._connection_lock:
            try:
                if isinstance(self._connection, Snapshot) and not is_read_only(self._connection.path):
                    self._close_connection()
                if self._connection is None:
                    self._connection = open_database(self._directory, self.add_notice, self._is_corrupt)
                    self._is_corrupt = False
                    with suppress(OSError, sqlite3.OperationalError):
                        migrate_store(self._connection)
                if for_writing:
                    migrate_store(self._connection)
                yield self._connection
            except sqlite3.Error as error:
                if is_corruption_error(error):
                    self._close_connection()
                    self._is_corrupt = True
                elif isinstance(self._connection, Snapshot):
                    raise OSError(f"{self._connection.path} is read-only") from error
                raise OSError(f"the store in {self._directory} cannot be used ({error})") from error

    def flush(self) -> bool:
        """Run the queued jobs now, and return whether all succeeded."""
        with self._connection_lock:
            with self._jobs_lock:
                jobs, self._jobs = self._jobs, {}
            failed_jobs, error_message = {}, None
            for job_key, job in jobs.items():
                try:
                    with self.acquire_connection(for_writing=True) as connection:
                        job(connection)
                except Exception as error:  # keep the job for a retry, and keep the thread alive
                    failed_jobs[job_key], error_message = job, self._format_error(error)
            with self._jobs_lock:
                self._jobs = failed_jobs | self._jobs
            if error_message != self.error_message:
                self.add_notice(error_message or "Saving works again, and nothing was lost.")
            self.error_message = error_message
            return not failed_jobs

    def close(self) -> bool:
        """Stop the thread, run the queued jobs, disconnect, and return whether everything is saved."""
        atexit.unregister(self.close)
        self._is_closed = True
        self._wake_event.set()
        self._thread.join()
        # The second attempt replaces a store that the first found corrupt.
        is_saved = self.flush() or self.flush()
        self._close_connection()
        return is_saved

    def _close_connection(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _format_error(self, error: Exception) -> str:
        error_codes = (getattr(error.__cause__, "sqlite_errorcode", None), getattr(error, "errno", None))
        if error_codes[0] == sqlite3.SQLITE_FULL or error_codes[1] in (errno.ENOSPC, errno.EDQUOT):
            return "The disk is full. Keep the board open: it will save as soon as there is room."
        return f"Not saved yet: {error}. Keep the board open: it will keep trying."

    def _run_write_loop(self) -> None:
        needs_checkpoint = False
        while not self._is_closed:
            if (
                self._wake_event.wait(RETRY_INTERVAL_S if needs_checkpoint or self.error_message else None)
                or self.error_message
            ):
                self._wake_event.clear()
                self.flush()
                needs_checkpoint = True
            else:
                # A commit survives a process kill; a checkpoint after one idle second survives power loss.
                with suppress(OSError), self.acquire_connection() as connection:
                    connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
                needs_checkpoint = False
