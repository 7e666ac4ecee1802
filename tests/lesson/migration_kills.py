"""Kills a process while it migrates a version 1 store. Run as a module, this file is that process."""

import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from sketch.lesson.store import Store

FIXTURE_PATH = Path(__file__).parent / "version_1" / "store-with-deleted-pages.sqlite"
PADDING_ROW_BYTES = 100_000


def create_large_store(path, padding_row_count):
    """Write a version 1 store at `path`, padded so that its backup takes a measurable time."""
    rng = random.Random(0)
    rows = [(f"padding {n}", rng.randbytes(PADDING_ROW_BYTES)) for n in range(padding_row_count)]
    with closing(sqlite3.connect(shutil.copyfile(FIXTURE_PATH, path))) as connection, connection:
        connection.executemany("INSERT INTO preferences VALUES (?, ?)", rows)
    return path


def read_rows(path):
    """Return the version of the store at `path`, and the rows of its tables that have any."""
    with closing(sqlite3.connect(path)) as connection:
        names = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        rows = {name: set(connection.execute(f"SELECT * FROM {name}")) for name in names}
        version = connection.execute("PRAGMA user_version").fetchone()[0]
    return version, {name: table_rows for name, table_rows in rows.items() if table_rows}


def kill_during_migration(original_path, directory, delay_s):
    """Kill the migration of a copy of `original_path` in `directory` after `delay_s`, or at its end if None.

    Assert that the next start has every row, and return the stage that was reached and the elapsed seconds.
    """
    directory.mkdir()
    store_path = Path(shutil.copyfile(original_path, directory / "store.sqlite"))
    command = [sys.executable, "-m", __spec__.name, directory]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        start_s = time.perf_counter()
        process.stdout.readline() if delay_s is None else time.sleep(delay_s)
        elapsed_s = time.perf_counter() - start_s
        process.kill()
    # A copy is inspected, since opening the store would recover its log before the product does.
    copy_directory = Path(shutil.copytree(directory, directory.with_name(f"{directory.name} copy")))
    if read_rows(copy_directory / store_path.name)[0] > 1:
        stage = "after the upgrade"
    elif any(directory.glob("*backup*")):
        stage = "during the upgrade"
    else:
        stage = "during the backup" if any(directory.glob(".*.part")) else "before the backup"
    shutil.rmtree(copy_directory)
    with Store(directory) as store:
        assert store.pop_notices() == []
        assert not store.open_last_lesson()[0].is_blank
    expected = read_rows(original_path)
    assert read_rows(store_path) == (2, expected[1])
    assert [read_rows(path) == expected for path in directory.glob("*backup*.sqlite")] in (
        [True],
        [True, True],
    )
    return stage, elapsed_s


if __name__ == "__main__":
    print("starting", flush=True)
    migrated_store = Store(Path(sys.argv[1]))
    print("migrated", flush=True)
    time.sleep(60)
