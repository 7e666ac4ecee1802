"""Drives, network file systems, and the store's journal on each."""

from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from sketch.lesson import database, volumes
from sketch.lesson.store import Store
from tests.lesson.samples import append_stroke, create_sample_lesson, serialize_contents
from tests.lesson.test_store import store_lesson

MOUNTS = {
    "/": "ext4",
    "/proc": "proc",
    "/home": "nfs4",
    "/home/local": "ext4",
    "/media/ada/STICK": "fuseblk",
    "/mnt/remote": "fuse.sshfs",
    "/Volumes/Staff": "smbfs",
}


@pytest.fixture
def simulated_mounts(monkeypatch):
    partitions = [SimpleNamespace(mountpoint=path, fstype=fstype) for path, fstype in MOUNTS.items()]
    monkeypatch.setattr(volumes.psutil, "disk_partitions", lambda all: partitions)


def read_pragmas(store, *names):
    with store._writer.acquire_connection() as connection:
        return [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in names]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PureWindowsPath(r"\\server\profiles\ada\store.sqlite"), True),
        (PureWindowsPath(r"\\?\UNC\server\profiles\store.sqlite"), True),
        (PureWindowsPath(r"C:\Users\ada\store.sqlite"), False),
        (PureWindowsPath(r"\\?\C:\Users\ada\store.sqlite"), False),
        (PurePosixPath("/home/ada/store.sqlite"), True),
        (PurePosixPath("/home/local/store.sqlite"), False),
        (PurePosixPath("/homework/store.sqlite"), False),
        (PurePosixPath("/media/ada/STICK/store.sqlite"), False),
        (PurePosixPath("/mnt/remote/store.sqlite"), True),
        (PurePosixPath("/Volumes/Staff/store.sqlite"), True),
    ],
    ids=str,
)
def test_network_paths_are_detected(simulated_mounts, path, expected):
    assert volumes.is_network_path(path) is expected


def test_posix_drives_are_the_root_and_the_removable_mounts(simulated_mounts, monkeypatch):
    monkeypatch.setattr(volumes, "sys", SimpleNamespace(platform="linux"))
    assert set(volumes.list_drives()) == set(
        map(Path, ["/", "/Volumes/Staff", "/media/ada/STICK", "/mnt/remote"])
    )


def test_windows_drives_are_the_drive_letters(monkeypatch):
    monkeypatch.setattr(volumes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(volumes.os, "listdrives", lambda: ["C:\\", "E:\\"], raising=False)
    assert volumes.list_drives() == [Path("C:\\"), Path("E:\\")]


def test_a_store_reopens_where_the_file_uri_has_a_host(monkeypatch):
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    lesson = store_lesson(create_sample_lesson())
    with Store() as store:
        assert (serialize_contents(store.open_last_lesson()[0]), store.pop_notices()) == (
            serialize_contents(lesson),
            [],
        )


def test_a_local_store_uses_a_write_ahead_log_and_full_fsync():
    with Store() as store:
        assert read_pragmas(store, "journal_mode", "fullfsync", "checkpoint_fullfsync") == ["wal", 1, 1]


@pytest.mark.parametrize("was_local", [False, True])
def test_a_network_store_uses_a_rollback_journal_and_no_shared_memory(user_directory, monkeypatch, was_local):
    monkeypatch.setattr(database, "is_network_path", lambda _: not was_local)
    lesson = store_lesson(create_sample_lesson())
    monkeypatch.setattr(database, "is_network_path", lambda _: True)
    (user_directory / "store.sqlite-shm").mkdir()  # any attempt to open the shared memory file fails
    with Store() as first, Store() as second:
        assert read_pragmas(first, "journal_mode", "synchronous", "fullfsync") == ["delete", 2, 1]
        first.save_lesson(edited := append_stroke(first.open_last_lesson()[0]))
        assert first.flush()
        assert (first.pop_notices(), second.pop_notices()) == ([], [])
        assert serialize_contents(second.open_lesson(lesson.id))[1] == serialize_contents(edited)[1]
