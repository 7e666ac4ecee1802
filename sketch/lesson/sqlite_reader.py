"""A parser that reads table rows directly from the bytes of a damaged SQLite file and its write-ahead log.

SQLite refuses a whole file that is truncated or has lost its header, and cannot reach the rows under a lost
interior page. Its recovery extension is not part of Python's `sqlite3`. In this module, a page is a database
page of SQLite's file format, not a page of a lesson.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from recognizer.errors import InputError

type Value = int | float | str | bytes | None
type Row = tuple[int, tuple[Value, ...]]  # rowid and column values; an INTEGER PRIMARY KEY column is None

_MAGIC = b"SQLite format 3\0"
_DEFAULT_PAGE_BYTES = 4096
_FILE_HEADER_BYTES, _WAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 100, 32, 24
_TABLE_INTERIOR, _TABLE_LEAF = 5, 13
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # by serial type
_CONSTANTS = {0: None, 8: 0, 9: 1}  # by serial type
_PARSE_ERRORS = (ValueError, IndexError, struct.error)


def scan_rows(path: Path) -> Iterator[Row]:
    """Yield each row of any table that can be parsed from the SQLite file `path`, which is only read.

    Rows that are reachable from the schema come first. The others may be outdated versions of a row.
    """
    with path.open("rb", buffering=0) as file:
        reader = _PageReader(file, Path(f"{path}-wal"))
        visited: set[int] = set()
        for _, values in list(reader.walk_tree(1, visited)):
            match values:
                case ("table", _, _, int(root_page_number), _):
                    yield from reader.walk_tree(root_page_number, visited)
                case ("index", *_):
                    pass
                case _:
                    reader.has_skipped_data = True
        if not reader.has_header and len(visited) > 1 and not reader.has_skipped_data:
            return  # the other pages are free, though the freelist cannot be found without the header
        visited |= reader.find_free_pages()
        for page_number in range(2, reader.page_count + 1):
            yield from reader.walk_tree(page_number, visited)


class _PageReader:
    def __init__(self, file: BinaryIO, wal_path: Path) -> None:
        self._file, self._page_bytes = file, _DEFAULT_PAGE_BYTES
        self._wal_pages: dict[int, bytes] = {}
        file_bytes = file.seek(0, 2)
        header = self._read_page(1)
        self.has_header, self.has_skipped_data = header.startswith(_MAGIC), False
        stated_bytes = int.from_bytes(header[16:18])
        if self.has_header and stated_bytes >= 512 and stated_bytes.bit_count() == 1:
            self._page_bytes = stated_bytes
        with suppress(OSError):
            self._wal_pages = _parse_wal(wal_path.read_bytes(), self._page_bytes)
        self.page_count = max([-(-file_bytes // self._page_bytes), *self._wal_pages])

    def walk_tree(self, root_page_number: int, visited: set[int]) -> Iterator[Row]:
        """Yield the rows under `root_page_number`, skipping the pages in `visited` and adding to it."""
        stack = [root_page_number]
        while stack:
            page_number = stack.pop()
            if page_number in visited or not 1 <= page_number <= self.page_count:
                self.has_skipped_data = True
                continue
            page = self._read_page(page_number)
            start = _FILE_HEADER_BYTES if page_number == 1 else 0
            if page[start] == _TABLE_INTERIOR:
                visited.add(page_number)
                offsets = [*_parse_cell_offsets(page, start, header_bytes=12), start + 8]
                stack += [int.from_bytes(page[offset : offset + 4]) for offset in reversed(offsets)]
            elif page[start] == _TABLE_LEAF:
                visited.add(page_number)
                for offset in _parse_cell_offsets(page, start, header_bytes=8):
                    try:
                        yield self._read_cell(page, offset)
                    except _PARSE_ERRORS:
                        self.has_skipped_data = True
            else:
                self.has_skipped_data = True

    def find_free_pages(self) -> set[int]:
        """Return the numbers of the pages on the freelist, which may still hold deleted rows."""
        header = self._read_page(1)
        trunk_number = int.from_bytes(header[32:36]) if header.startswith(_MAGIC) else 0
        free_pages: set[int] = set()
        while 1 < trunk_number <= self.page_count and trunk_number not in free_pages:
            trunk = self._read_page(trunk_number)
            next_number, leaf_count = struct.unpack_from(">II", trunk)
            if 8 + 4 * leaf_count > self._page_bytes:
                break
            free_pages |= {trunk_number, *struct.unpack_from(f">{leaf_count}I", trunk, 8)}
            trunk_number = next_number
        return free_pages

    def _read_page(self, page_number: int) -> bytes:
        """Return the page, with zeros for the bytes that are missing or unreadable."""
        page = self._wal_pages.get(page_number, b"")
        if not page:
            with suppress(OSError):  # a bad sector
                self._file.seek((page_number - 1) * self._page_bytes)
                page = self._file.read(self._page_bytes)
        return page.ljust(self._page_bytes, b"\0")

    def _read_cell(self, page: bytes, offset: int) -> Row:
        payload_bytes, offset = _parse_varint(page, offset)
        rowid, offset = _parse_varint(page, offset)
        local_bytes, max_local_bytes = payload_bytes, self._page_bytes - 35
        if payload_bytes > max_local_bytes:
            min_local_bytes = (self._page_bytes - 12) * 32 // 255 - 23
            local_bytes = min_local_bytes + (payload_bytes - min_local_bytes) % (self._page_bytes - 4)
            if local_bytes > max_local_bytes:
                local_bytes = min_local_bytes
        end = offset + local_bytes
        payload, next_number = bytearray(page[offset:end]), int.from_bytes(page[end : end + 4])
        overflow_numbers: set[int] = set()
        while len(payload) < payload_bytes:
            if not 1 < next_number <= self.page_count or next_number in overflow_numbers:
                raise InputError(f"overflow page {next_number} is out of range or repeated")
            overflow_numbers.add(next_number)
            overflow = self._read_page(next_number)
            payload += overflow[4:]
            next_number = int.from_bytes(overflow[:4])
        return rowid, _parse_record(bytes(payload[:payload_bytes]))


def _parse_cell_offsets(page: bytes, start: int, header_bytes: int) -> tuple[int, ...]:
    array_start = start + header_bytes
    cell_count = min(int.from_bytes(page[start + 3 : start + 5]), (len(page) - array_start) // 2)
    return struct.unpack_from(f">{cell_count}H", page, array_start)


def _parse_varint(data: bytes, offset: int) -> tuple[int, int]:
    """Return the value at `offset` and the offset after it. No store has a value of over 56 bits."""
    value = 0
    for index in range(offset, offset + 8):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise InputError(f"the varint at offset {offset} is longer than 8 bytes")


def _parse_record(payload: bytes) -> tuple[Value, ...]:
    header_bytes, header_offset = _parse_varint(payload, 0)
    values: list[Value] = []
    offset = header_bytes
    while header_offset < header_bytes:
        serial_type, header_offset = _parse_varint(payload, header_offset)
        if serial_type in _CONSTANTS:
            byte_count = 0
            values.append(_CONSTANTS[serial_type])
        elif serial_type in _INTEGER_BYTES:
            byte_count = _INTEGER_BYTES[serial_type]
            values.append(int.from_bytes(payload[offset : offset + byte_count], signed=True))
        elif serial_type == 7:
            byte_count = 8
            values.append(struct.unpack_from(">d", payload, offset)[0])
        elif serial_type >= 12:
            byte_count = (serial_type - 12) // 2
            data = payload[offset : offset + byte_count]
            values.append(data.decode() if serial_type % 2 else data)
        else:
            raise InputError(f"serial type {serial_type} is reserved")
        offset += byte_count
    if offset != len(payload):
        raise InputError(f"the record has {len(payload)} bytes, but its header states {offset}")
    return tuple(values)


def _parse_wal(wal: bytes, page_bytes: int) -> dict[int, bytes]:
    """Return the last committed version of each page in the log `wal`, by page number."""
    committed: dict[int, bytes] = {}
    uncommitted: dict[int, bytes] = {}
    if len(wal) < _WAL_HEADER_BYTES:
        return committed
    word_format = ">II" if wal[3] & 1 else "<II"
    first_sum, second_sum = struct.unpack_from(">II", wal, 24)
    frame_bytes = _FRAME_HEADER_BYTES + page_bytes
    for start in range(_WAL_HEADER_BYTES, len(wal) - frame_bytes + 1, frame_bytes):
        page_number, commit_page_count, salt, *checksum = struct.unpack_from(">II8sII", wal, start)
        page = wal[start + _FRAME_HEADER_BYTES : start + frame_bytes]
        for first_word, second_word in struct.iter_unpack(word_format, wal[start : start + 8] + page):
            first_sum = (first_sum + first_word + second_sum) & 0xFFFFFFFF
            second_sum = (second_sum + second_word + first_sum) & 0xFFFFFFFF
        if salt != wal[16:24] or checksum != [first_sum, second_sum]:
            break
        uncommitted[page_number] = page
        if commit_page_count:
            committed |= uncommitted
            uncommitted.clear()
    return committed
