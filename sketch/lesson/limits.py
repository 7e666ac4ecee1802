"""Size limits for files, each well above the needs of a full day of teaching."""

from pathlib import Path

import numpy as np

from recognizer.errors import InputError

MAX_FILE_BYTES = 200_000_000
CHUNK_BYTES = 1_000_000
MAX_NESTING = 64
MAX_POINTS = 20_000_000
MAX_STROKES = 200_000
MAX_PAGES = 1_000
MAX_PARTS = 2_000  # per page
MAX_JOINTS = 10_000  # per page
MAX_CONTACTS = 10_000  # per page
MAX_LABELS = 2_000  # per page
MAX_DIMENSIONS = 2_000  # per page
MAX_LABEL_LENGTH = 200  # characters
MAX_VIEW_ENTRIES = 100  # plots, traces or free bodies per page
MAX_BACKGROUNDS = 100  # per page
MAX_ATTACHMENT_BYTES = 100_000_000  # per lesson; base64 adds a third, within MAX_FILE_BYTES
MAX_PICTURE_PIXELS = 64_000_000
MAX_COORDINATE = 10_000_000  # page units from the origin

_NON_DELIMITERS = bytes(byte for byte in range(256) if byte not in b'"[]{}')


def check_limit(value: float, limit: int, unit_name: str) -> None:
    """Raise InputError if `value` exceeds `limit`. `unit_name` follows the limit in the message."""
    if value > limit:
        raise InputError(f"it has more than the limit of {limit:,} {unit_name}")


def check_json_nesting(text: str) -> None:
    """Raise InputError if the JSON `text` is nested deeper than `MAX_NESTING`.

    The decoder's own RecursionError depends on the size of the stack, which differs between systems.
    """
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    delimiters = np.frombuffer(unescaped.translate(None, _NON_DELIMITERS), "S1")
    is_quote = delimiters == b'"'
    brackets = delimiters[~is_quote & ~np.logical_xor.accumulate(is_quote)]  # outside strings
    steps = np.where((brackets == b"[") | (brackets == b"{"), np.int8(1), np.int8(-1))
    if steps.cumsum(dtype=np.int8).max(initial=0) > MAX_NESTING:  # exceeds the limit before it overflows
        raise InputError(f"it is nested more than {MAX_NESTING} levels deep")


def read_bounded_file(path: Path) -> bytes:
    """Return the bytes of `path`. Raises InputError if it is empty or larger than `MAX_FILE_BYTES`."""
    check_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes")
    data = bytearray()
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):  # a pipe or device reports no size
            data += chunk
            check_limit(len(data), MAX_FILE_BYTES, "bytes")
    if not data:
        raise InputError("it is empty")
    return bytes(data)
