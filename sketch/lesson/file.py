"""The lesson file format: one lesson, with the user-defined symbols that it uses."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from recognizer.atomic_file import open_atomic
from recognizer.errors import InputError
from recognizer.storage import deserialize_symbol, serialize_symbol
from recognizer.symbols import Symbol
from sketch.lesson.backgrounds import Attachment
from sketch.lesson.limits import MAX_FILE_BYTES, MAX_PAGES, check_json_nesting, check_limit, read_bounded_file
from sketch.lesson.page import Lesson, Page
from sketch.lesson.paths import add_path_to_errors
from sketch.lesson.serialization import LessonDecoder, to_json
from sketch.lesson.stored import FORMAT_VERSION
from sketch.lesson.stored.page import StoredAttachment, StoredPage
from sketch.lesson.validation import validate_attachments, validate_page, validate_references
from sketch.mechanism.references import remove_dangling_references

FORMAT_NAME = "mechboard-lesson"
LESSON_SUFFIX = ".mechboard"


class _Header(Struct):
    format: Any = None
    version: Any = None


class _LessonFile(Struct, kw_only=True):
    format: str
    version: int
    title: str
    pages: list[StoredPage]
    symbols: list[Any] = field(default_factory=list)  # as in a symbol library
    attachments: list[StoredAttachment] = field(default_factory=list)


def write_lesson(path: Path | str, lesson: Lesson, taught: Iterable[Symbol] = ()) -> None:
    """Write `lesson` to `path` atomically, with those `taught` symbols that its sources refer to.

    Raises InputError, and leaves `path` unchanged, if the file could not be read back.
    """
    sources = [source for page in lesson.pages for source in page.mechanism.sources]
    used_names = {name for source in sources for name in (source.name, *dict(source.ranked))}
    pages = (replace(page, mechanism=remove_dangling_references(page.mechanism)) for page in lesson.pages)
    contents = _LessonFile(
        format=FORMAT_NAME,
        version=FORMAT_VERSION,
        title=lesson.title,
        pages=list(map(StoredPage.from_runtime, pages)),
        symbols=[serialize_symbol(symbol) for symbol in taught if symbol.name in used_names],
        attachments=list(map(StoredAttachment.from_runtime, lesson.attachments)),
    )
    data = to_json(contents) + b"\n"
    try:
        check_limit(len(data), MAX_FILE_BYTES, "bytes")
        _parse_lesson(data)
    except InputError as error:
        raise InputError(f"cannot write {path}, since it would not open again: {error}") from error
    with open_atomic(Path(path)) as file:
        file.write(data)


def read_lesson(path: Path | str) -> tuple[Lesson, list[Symbol]]:
    """Return the lesson and the symbols in `path`.

    The lesson gets a new id, so that editing it never overwrites a stored lesson.
    """
    with add_path_to_errors(Path(path)):
        return _parse_lesson(read_bounded_file(Path(path)))


def _parse_lesson(data: bytes) -> tuple[Lesson, list[Symbol]]:
    contents = _decode_file(data)
    check_limit(len(contents.pages), MAX_PAGES, "pages")
    if len({page.id for page in contents.pages}) < len(contents.pages):
        raise InputError("two of its pages have the same id")
    attachments = {stored.sha256: stored.to_runtime() for stored in contents.attachments}
    validate_attachments(attachments.values())

    def get_attachment(digest: str) -> Attachment:
        if digest not in attachments:
            raise InputError(f"a background's attachment {digest[:64]!r} is not in the file")
        return attachments[digest]

    pages = []
    for page_number, stored_page in enumerate(contents.pages, 1):
        try:
            pages.append(page := stored_page.to_runtime(get_attachment))
            validate_page(page)
            validate_references(page.mechanism)
        except InputError as error:
            raise InputError(f"on page {page_number}, {error}") from error
    symbols = list(map(deserialize_symbol, contents.symbols))
    return Lesson(contents.title, tuple(pages) or (Page(),)), symbols


def _decode_file(data: bytes) -> _LessonFile:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError("it is not a Mechboard lesson, or is no longer Unicode text") from error
    header = _Header()
    if text.lstrip().startswith("{"):
        check_json_nesting(text)
        header = LessonDecoder().decode_json(text, _Header)
    if header.format != FORMAT_NAME:
        raise InputError("it is not a Mechboard lesson")
    if isinstance(header.version, int) and header.version > FORMAT_VERSION:
        raise InputError(
            f"it is from a newer Mechboard (format {header.version}; this one reads {FORMAT_VERSION})"
        )
    return LessonDecoder().decode_json(text, _LessonFile)
