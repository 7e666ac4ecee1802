"""The store's `attachments` table: one row for each picture or PDF that a page row refers to."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import msgspec

from recognizer.errors import InputError
from sketch.lesson.backgrounds import Attachment
from sketch.lesson.stored.page import AttachmentLookup, StoredAttachment


def write_attachments(connection: sqlite3.Connection, attachments: Iterable[Attachment]) -> None:
    """Insert each of `attachments`, unless an intact row already holds it."""
    connection.executemany(
        "INSERT INTO attachments VALUES (?1, ?2, ?3) ON CONFLICT (sha256) DO UPDATE"
        " SET media_type = ?2, data = ?3 WHERE media_type IS NOT ?2 OR data IS NOT ?3",
        (msgspec.structs.astuple(StoredAttachment.from_runtime(attachment)) for attachment in attachments),
    )


def create_attachment_lookup(connection: sqlite3.Connection) -> AttachmentLookup:
    """Return a function from a SHA-256 digest to its attachment, which reads and verifies each row once."""

    @cache
    def read_attachment(digest: str) -> Attachment | None:
        row = connection.execute("SELECT * FROM attachments WHERE sha256 = ?", (digest,)).fetchone()
        with suppress(InputError):
            return decode_attachment_row(row) if row else None
        return None

    def get_attachment(digest: str) -> Attachment:
        if (attachment := read_attachment(digest)) is None:
            raise InputError(f"attachment {digest[:64]!r} is missing or damaged")
        return attachment

    return get_attachment


def decode_attachment_row(row: tuple[object, ...]) -> Attachment:
    """Return the attachment in `row`. Raises InputError if the row is damaged."""
    try:
        values = dict(zip(StoredAttachment.__struct_fields__, row, strict=True))
        return msgspec.convert(values, StoredAttachment, builtin_types=(bytes,)).to_runtime()
    except msgspec.ValidationError as error:
        raise InputError(f"an attachment is damaged ({error})") from error


def find_referenced_digests(connection: sqlite3.Connection, page_key: int) -> set[str]:
    """Return the digests of the attachments that the page row `page_key` refers to."""
    query = "SELECT sha256 FROM attachments, pages WHERE key = ? AND instr(json, CAST(sha256 AS BLOB))"
    return {digest for (digest,) in connection.execute(query, (page_key,))}


def delete_unreferenced_attachments(connection: sqlite3.Connection, digests: Iterable[str]) -> None:
    """Delete the attachments among `digests` that no page row of any lesson or deleted page refers to."""
    connection.executemany(
        "DELETE FROM attachments WHERE sha256 = ?1"
        " AND NOT EXISTS (SELECT 1 FROM pages WHERE instr(json, CAST(?1 AS BLOB)))",
        ((digest,) for digest in digests),
    )
