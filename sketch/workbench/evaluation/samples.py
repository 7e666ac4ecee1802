"""Labelled ink: InkML groups with a `truth` annotation, or JSON lines, optionally gzipped."""

import gzip
import json
import zlib
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.formats.inkml import read_inkml
from sketch.lesson.limits import MAX_FILE_BYTES, check_limit, read_bounded_file
from sketch.lesson.paths import add_path_to_errors

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json", ".gz")
LINE_FORMAT = '{"label": ..., "strokes": [[[x, y, t_ms], ...], ...]}'


class Sample(NamedTuple):
    """One drawing, with its true label and, if known, its writer."""

    label: str
    writer: str | None
    drawing: list[Stroke]


def read_samples(path: Path) -> list[Sample]:
    """Return the labelled drawings in `path`. Raises InputError if it is malformed or has none."""
    if path.suffix.lower() in JSON_SUFFIXES:
        with add_path_to_errors(path):
            lines = enumerate(_read_text(path).split("\n"), 1)
            samples = [_parse_sample(line, line_number) for line_number, line in lines if line.strip()]
    else:
        samples = [
            Sample(group.label, None, list(group.strokes)) for group in read_inkml(path) if group.label
        ]
    if not samples:
        raise InputError(
            f'{path} has no labelled ink; in InkML, a traceGroup needs <annotation type="truth">'
        )
    return samples


def _read_text(path: Path) -> str:
    data = read_bounded_file(path)
    if path.suffix.lower() == ".gz":
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except OSError, EOFError, zlib.error:
            raise InputError("it is damaged, or not gzipped") from None
        check_limit(len(data), MAX_FILE_BYTES, "bytes once unpacked")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1} is not {error.encoding} text; save it as UTF-8") from None


def _parse_sample(line: str, line_number: int) -> Sample:
    try:
        record = json.loads(line)
        label, writer = record["label"], record.get("writer")
        str(label).encode()  # raises UnicodeEncodeError for a lone surrogate
        arrays = [np.array(points, float) for points in record["strokes"] if points != []]
        drawing = [Stroke(rows[:, :2], rows[:, 2] if rows.shape[1] > 2 else None) for rows in arrays]
    except ValueError, TypeError, LookupError, OverflowError, RecursionError:
        raise InputError(f"line {line_number} is not {LINE_FORMAT}") from None
    if not isinstance(label, str | int) or not str(label).strip():
        raise InputError(f"line {line_number} has no label")
    return Sample(str(label).strip(), None if writer is None else str(writer), drawing)
