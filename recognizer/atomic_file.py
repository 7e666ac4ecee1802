"""Atomic file writes."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


@contextmanager
def open_atomic(path: Path) -> Generator[BinaryIO]:
    """Yield a temporary binary file that replaces `path` only after it is completely written."""
    target_path = path.resolve()  # preserves a symbolic link at `path`
    temporary_path = target_path.parent / f".{uuid4().hex}.part"
    try:
        with temporary_path.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(target_path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if temporary_path.exists():
            temporary_path.unlink()
