"""A version 1 store is backed up and migrated atomically, and can be read when that is not possible."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from sketch.lesson import migration
from sketch.lesson.store import Store
from tests.lesson.complete_sample import create_complete_lesson
from tests.lesson.samples import append_stroke, serialize_contents
from tests.lesson.test_store import execute_sql
from tests.lesson.test_version_1 import FIXTURE_DIRECTORY, assert_expected_lesson, assert_expected_symbols

BACKUP_NAME = "store.version-1-backup.sqlite"
# Exits without any cleanup, just after the function named by argv[1] has returned.
INTERRUPTED_PROGRAM = """
import os, sys
from sketch.lesson import migration
from sketch.lesson.store import Store
original_function = getattr(migration, sys.argv[1])
setattr(migration, sys.argv[1], lambda *arguments: (original_function(*arguments), os._exit(9)))
Store()
"""


@pytest.fixture(params=["store.sqlite", "store-with-deleted-pages.sqlite"])
def store_path(user_directory, request):
    user_directory.mkdir()
    return Path(shutil.copy(FIXTURE_DIRECTORY / request.param, user_directory / "store.sqlite"))


def read_contents(path):
    """Return the version of the store at `path`, and its rows."""
    with closing(sqlite3.connect(path)) as connection:
        rows = {statement for statement in connection.iterdump() if statement.startswith("INSERT")}
        return connection.execute("PRAGMA user_version").fetchone()[0], rows


def list_backups(store_path):
    return sorted(path.name for path in store_path.parent.glob("*backup*"))


def assert_store_is_readable(store):
    assert_expected_lesson(store.open_last_lesson()[0])
    assert_expected_symbols(store.load_symbols())
    for entry in store.list_deleted_pages():
        assert (entry.reason, store.read_deleted_page(entry.id).caption) == ("deleted", "What is the period?")


def test_migration_preserves_every_row_and_writes_one_backup(store_path):
    _, expected_rows = read_contents(store_path)
    for _ in range(2):
        with Store() as store:
            assert_store_is_readable(store)
            assert len(store.list_deleted_pages()) == sum('"deleted_pages"' in row for row in expected_rows)
            assert store.pop_notices() == []
    assert list_backups(store_path) == [BACKUP_NAME]
    assert read_contents(store_path) == (2, expected_rows)
    assert read_contents(store_path.with_name(BACKUP_NAME)) == (1, expected_rows)


def test_migrated_store_accepts_version_2_content(store_path):
    with Store() as store:
        store.save_lesson(lesson := create_complete_lesson())
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)


def test_backup_includes_the_write_ahead_log_and_replaces_no_file(store_path):
    store_path.with_name(BACKUP_NAME).write_text("an earlier backup")
    with closing(sqlite3.connect(store_path, isolation_level=None)) as connection:
        connection.execute("INSERT INTO preferences VALUES ('only in the log', x'31')")
        expected = read_contents(store_path)
        Store().close()
    assert store_path.with_name(BACKUP_NAME).read_text() == "an earlier backup"
    assert read_contents(store_path.with_name("store.version-1-backup (2).sqlite")) == expected


@pytest.mark.parametrize("function_name", ["_write_backup", "upgrade_tables"])
def test_killed_migration_changes_nothing_and_is_repeated(store_path, function_name):
    expected = read_contents(store_path)
    command = [sys.executable, "-c", INTERRUPTED_PROGRAM, function_name]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False).returncode == 9
    assert read_contents(store_path) == read_contents(store_path.with_name(BACKUP_NAME)) == expected
    with Store() as store:
        assert_store_is_readable(store)
    assert read_contents(store_path) == (2, expected[1])


@pytest.mark.parametrize("failing_step", ["backup", "upgrade"])
def test_store_is_readable_on_a_full_disk_and_migrated_once_there_is_space(
    store_path, monkeypatch, failing_step
):
    expected, upgrade_tables = read_contents(store_path), migration.upgrade_tables

    def upgrade_without_space(connection):
        connection.execute("PRAGMA max_page_count = 1")
        try:
            upgrade_tables(connection)
        finally:
            connection.execute("PRAGMA max_page_count = 1000000")

    with monkeypatch.context() as patch:
        if failing_step == "backup":
            patch.setattr(migration.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        else:
            patch.setattr(migration, "upgrade_tables", upgrade_without_space)
        store = Store()
        assert_store_is_readable(store)
        store.save_lesson(lesson := append_stroke(store.open_last_lesson()[0]))
        assert not store.flush()
        assert store.error_message.startswith("The disk is full")
        with store._writer.acquire_connection():  # excludes a concurrent retry
            assert (read_contents(store_path), list_backups(store_path)) == (expected, [])
    assert store.close()
    assert read_contents(store_path.with_name(BACKUP_NAME)) == expected
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)


def test_damaged_store_is_unchanged_and_rescued_into_version_2(store_path):
    _, expected_rows = read_contents(store_path)
    store_path.write_bytes(damaged_bytes := bytes(100) + store_path.read_bytes()[100:])
    with Store() as store:
        assert "is damaged" in store.pop_notices()[0]
        assert_store_is_readable(store)
    version, rows = read_contents(store_path.with_name("store-2.sqlite"))
    assert (version, store_path.read_bytes(), list_backups(store_path)) == (2, damaged_bytes, [])
    assert rows >= {row for row in expected_rows if "sqlite_sequence" not in row}


def test_version_2_store_without_one_of_its_tables_is_damaged(store_path):
    Store().close()
    execute_sql(store_path.parent, "DROP TABLE attachments")
    with Store() as store:
        assert "is damaged" in store.pop_notices()[0]
        assert_store_is_readable(store)
