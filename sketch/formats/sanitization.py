"""Sanitization of user text for XML and file names."""

import re
import unicodedata

MAX_NAME_BYTES = 150  # file systems allow 255; the remainder is for a page number and suffix

_INVALID_XML_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INVALID_FILE_NAME_CHARACTERS = '<>:"/\\|?*'
_WINDOWS_DEVICE_PATTERN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def sanitize_xml_text(text: str) -> str:
    """Return `text` without the characters that XML cannot represent, even escaped."""
    return _INVALID_XML_PATTERN.sub("", text)


def sanitize_file_stem(title: str) -> str:
    """Return `title` as a file stem that is valid on every platform and cannot escape its directory.

    >>> sanitize_file_stem("../Week 3: F/m?"), sanitize_file_stem("nul"), sanitize_file_stem("..")
    ('Week 3 F m', '_nul', 'Lesson')
    """
    filtered_title = "".join(
        " "
        if character in _INVALID_FILE_NAME_CHARACTERS or unicodedata.category(character)[0] == "C"
        else character
        for character in title
    )
    stem = " ".join(filtered_title.split()).encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(". -")
    return f"_{stem}" if _WINDOWS_DEVICE_PATTERN.match(stem) else stem or "Lesson"
