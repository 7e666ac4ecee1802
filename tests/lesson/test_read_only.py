"""A read-only store lists and opens its lessons."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sketch.lesson.store import Store
from tests.lesson.samples import create_sample_lesson
from tests.lesson.test_version_1 import FIXTURE_DIRECTORY

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions")


def run_board_without_privileges():
    """Return what `read_only_board` observes. Root ignores permissions unless it drops CAP_DAC_OVERRIDE."""
    command = [sys.executable, "-m", "tests.lesson.read_only_board"]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv to drop CAP_DAC_OVERRIDE")
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize(
    ("read_only_names", "state"),
    [
        (["."], "closed"),
        (["store.sqlite"], "closed"),
        ([".", "store.sqlite", "store.sqlite-wal"], "crashed"),
        ([".", "store.sqlite"], "damaged"),
        ([".", "store.sqlite"], "version 1"),
    ],
    ids=["directory", "file", "with a write-ahead log", "damaged", "version 1"],
)
def test_a_read_only_store_opens_and_saves_once_writable(user_directory, tmp_path, read_only_names, state):
    lesson, source = create_sample_lesson(), tmp_path / "source"
    with Store(source) as store:
        store.save_lesson(lesson)
        store.flush()
        if state != "crashed":
            store.close()
        shutil.copytree(source, user_directory, ignore=shutil.ignore_patterns("locks", "*-shm"))
    if state == "damaged":
        path = user_directory / "store.sqlite"
        path.write_bytes(bytes(100) + path.read_bytes()[100:])
    if state == "version 1":
        shutil.copy(FIXTURE_DIRECTORY / "store.sqlite", user_directory)
    for name in read_only_names:
        (user_directory / name).chmod(0o500)
    observed = run_board_without_privileges()
    assert "is read-only" in observed.pop("start_text")
    assert "store.sqlite is read-only" in observed.pop("error_message")
    assert observed == {
        "is_writable": False,
        "titles": [lesson.title],
        "opened": [lesson.title, ["ground", "spring", "block"]],
        "is_saved_while_read_only": False,
        "is_file_unchanged": True,
        "is_saved_once_writable": True,
    }
    with Store() as store:
        (entry,) = store.list_lessons()
        assert len(store.open_lesson(entry.id).pages[0].pending) == 1
    assert (user_directory / "store.version-1-backup.sqlite").exists() == (state == "version 1")
