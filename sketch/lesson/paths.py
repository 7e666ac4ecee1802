"""File locations, and file names in error messages."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from recognizer.errors import InputError


def get_user_directory() -> Path:
    """Return the directory for lessons, symbols and preferences. It may not exist yet."""
    override_path = os.environ.get("MECHBOARD_HOME")
    return Path(override_path).expanduser() if override_path else user_data_path("Mechboard", appauthor=False)


def find_unused_path(directory: Path, stem: str, suffix: str) -> Path:
    """Return a path in `directory` that does not exist, numbering `stem` if necessary.

    Creates `directory`.
    """
    directory.mkdir(parents=True, exist_ok=True)
    candidate_paths = (directory / f"{stem}{f' ({number})' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in candidate_paths if not path.exists())


@contextmanager
def add_path_to_errors(path: Path) -> Iterator[None]:
    """Prefix the message of any InputError raised in the context with `path`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}") from error
