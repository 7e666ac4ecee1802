"""JSON encoding of the `stored` structs, and of the strokes in them."""

import zlib
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.limits import MAX_COORDINATE, MAX_POINTS, MAX_STROKES, check_limit

QUANTA_PER_UNIT = 100  # per page unit and per millisecond
_DELTA_DTYPE = np.dtype("<i4")
_MAX_DELTA = np.iinfo(_DELTA_DTYPE).max


class _EncodedStroke(msgspec.Struct):
    """A delta-encoded stroke. The deltas are small and similar, so they compress to a few bytes per point."""

    points: int
    start_ms: float | None
    steps: bytes  # base64 in JSON


def to_json(value: object) -> bytes:
    """Return `value` as JSON, with its strokes delta-encoded."""
    return msgspec.json.encode(value, enc_hook=_encode_custom_type)


class LessonDecoder:
    """A JSON decoder for one lesson, which checks cumulative point and stroke counts against the limits."""

    def __init__(self) -> None:
        self._point_count = self._stroke_count = 0

    def decode_json[Decoded](self, text: bytes | str, target_type: type[Decoded]) -> Decoded:
        """Return the JSON `text` decoded as `target_type`.

        Raises InputError if it is malformed or exceeds a limit.
        """
        try:
            return msgspec.json.decode(text, type=target_type, dec_hook=self._decode_stroke)
        except RecursionError as error:
            raise InputError("it is nested too deeply") from error
        except msgspec.DecodeError as error:
            if "the limit of" in str(error):
                raise InputError(str(error).partition(" - at ")[0]) from error
            raise InputError(f"it is damaged ({str(error)[:200]})") from error

    def _decode_stroke(self, _: type, data: Any) -> Stroke:
        encoded_stroke = msgspec.convert(data, _EncodedStroke)
        self._point_count += max(encoded_stroke.points, 0)
        self._stroke_count += 1
        check_limit(self._point_count, MAX_POINTS, "points")
        check_limit(self._stroke_count, MAX_STROKES, "strokes")
        return _decompress_stroke(encoded_stroke)


def _encode_custom_type(value: Any) -> Any:
    if isinstance(value, Stroke):
        return _compress_stroke(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a {type(value).__name__} cannot be part of a lesson")


def _compress_stroke(stroke: Stroke) -> _EncodedStroke:
    check_limit(np.abs(stroke.xy).max(), MAX_COORDINATE, "page units in a coordinate")
    channels, start_ms = stroke.xy.T, None
    if stroke.t_ms is not None and np.isfinite(stroke.t_ms).all():
        start_ms = float(stroke.t_ms[0])
        channels = np.vstack([channels, stroke.t_ms - start_ms])
    deltas = np.diff(np.rint(channels * QUANTA_PER_UNIT), prepend=0).clip(-_MAX_DELTA, _MAX_DELTA)
    return _EncodedStroke(len(stroke), start_ms, zlib.compress(deltas.astype(_DELTA_DTYPE).tobytes()))


def _decompress_stroke(encoded_stroke: _EncodedStroke) -> Stroke:
    point_count, start_ms = encoded_stroke.points, encoded_stroke.start_ms
    expected_byte_count = point_count * (2 if start_ms is None else 3) * _DELTA_DTYPE.itemsize
    decompressor = zlib.decompressobj()
    try:
        delta_bytes = decompressor.decompress(encoded_stroke.steps, max(expected_byte_count, 0) + 1)
    except zlib.error as error:
        raise InputError("a stroke's steps are corrupt") from error
    if len(delta_bytes) != expected_byte_count or not expected_byte_count or not decompressor.eof:
        raise InputError(f"a stroke's steps do not match its {point_count} points")
    channels = (
        np.frombuffer(delta_bytes, _DELTA_DTYPE).reshape(-1, point_count).cumsum(axis=1, dtype=float)
        / QUANTA_PER_UNIT
    )
    check_limit(np.abs(channels[:2]).max(), MAX_COORDINATE, "page units in a coordinate")
    return Stroke(channels[:2].T, None if start_ms is None else channels[2] + start_ms)
