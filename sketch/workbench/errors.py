"""Error messages: invalid input is reported by its cause, and an internal error is logged."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from recognizer.errors import InputError
from sketch.lesson.paths import get_user_directory

MAX_LOG_BYTES = 2_000_000


def format_error(error: Exception) -> str:
    """Return a one-line message for `error`, after logging it if it is an internal error."""
    return format_input_error(error) or log_internal_error(error)


def format_input_error(error: Exception) -> str | None:
    """Return the message that names the cause of `error`, or None if it is an internal error."""
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename and error.strerror else str(error)
    return str(error) if isinstance(error, InputError) else None


def log_internal_error(error: Exception) -> str:
    """Write `error` and its traceback to the log file, and return a message that names that file."""
    path = get_user_directory() / "mechboard.log"
    with suppress(OSError):  # a full disk must not raise a second error
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logger = logging.Logger("mechboard")
        logger.addHandler(handler)
        logger.error("internal error", exc_info=error)
        handler.close()
    return f"Something went wrong inside Mechboard, and no ink was lost. The details are in {path}"
