"""The mounted file systems: which ones a user can browse, which are remote, and which can be written."""

import errno
import os
import sys
from pathlib import Path, PurePath, PurePosixPath
from uuid import uuid4

lazy import psutil

_NETWORK_FILE_SYSTEM_TYPES = frozenset(
    {"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "afs", "ncpfs", "ceph", "lustre", "gpfs"}
    | {"9p", "virtiofs", "vboxsf", "vmhgfs", "prl_fs"}  # shared with a virtual machine's host
    | {"fuse", "macfuse", "osxfuse"}  # sshfs, davfs and others; local disks have the type fuseblk
)
_REMOVABLE_MOUNT_DIRECTORIES = ("/media", "/run/media", "/mnt", "/Volumes")


def list_drives() -> list[Path]:
    """Return the root of each drive: drive letters on Windows, else `/` and removable media."""
    if sys.platform == "win32":
        return [Path(drive) for drive in os.listdrives()]
    mount_points = {Path(partition.mountpoint) for partition in psutil.disk_partitions(all=True)}
    removable = [path for path in mount_points if any(map(path.is_relative_to, _REMOVABLE_MOUNT_DIRECTORIES))]
    return [Path("/"), *sorted(removable)]


def is_network_path(resolved_path: PurePath) -> bool:
    """Return whether `resolved_path`, a result of `Path.resolve`, is on a network file system.

    On Windows, `Path.resolve` converts a mapped drive letter to its UNC path.
    """
    if resolved_path.drive:
        return not resolved_path.drive.endswith(":")
    type_by_mount_point = {
        PurePosixPath(partition.mountpoint): partition.fstype
        for partition in psutil.disk_partitions(all=True)
    }
    for directory in (resolved_path, *resolved_path.parents):
        if file_system_type := type_by_mount_point.get(PurePosixPath(directory)):
            return file_system_type.partition(".")[0] in _NETWORK_FILE_SYSTEM_TYPES
    return False


def is_read_only(path: Path) -> bool:
    """Return whether writing is denied to the existing file `path`, or to the directory that holds it."""
    probe_path = path.with_name(f".{uuid4().hex}.probe")
    try:
        # os.access ignores Windows ACLs. On POSIX, closing `path` would release SQLite's locks on it.
        if sys.platform == "win32":
            path.open("r+b").close()
        probe_path.touch()
        probe_path.unlink()
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return True
    return not os.access(path, os.W_OK)
