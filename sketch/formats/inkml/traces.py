"""Decoding of the text of an InkML trace to channel values (W3C InkML, section 3.2.1)."""

import re
from contextlib import suppress
from math import nan

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry import Floats

# A value may follow the previous one without a separator, as in 12-3'4.
_VALUE_PATTERN = re.compile(
    r"""(?:([!'"])\s*)?(-?#[0-9a-fA-F]+|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])|(\S)"""
)
_LITERAL_VALUES = {"T": 1.0, "F": 0.0, "?": nan}


def decode_trace(text: str, channel_count: int, optional_channel_count: int, required_count: int) -> Floats:
    """Return the trace `text` as an array with one row per point and `channel_count` columns.

    Up to `optional_channel_count` additional values per point are ignored. Channels after the first
    `required_count` are NaN if every point omits them.
    """
    point_texts = [point_text for point_text in text.split(",") if point_text.strip()]
    with suppress(ValueError):  # fast path for traces that have only explicit decimal values
        explicit_values = (
            np.loadtxt(point_texts, ndmin=2, comments=None) if point_texts else np.empty((0, channel_count))
        )
        if channel_count <= explicit_values.shape[1] <= channel_count + optional_channel_count:
            return explicit_values[:, :channel_count]
    rows = [_VALUE_PATTERN.findall(point_text) for point_text in point_texts]
    present_count = max(map(len, rows), default=0)
    if required_count <= present_count < channel_count and min(map(len, rows)) == present_count:
        values = decode_trace(text, present_count, 0, required_count)
        return np.pad(values, ((0, 0), (0, channel_count - present_count)), constant_values=nan)
    for point_number, (point_text, row) in enumerate(zip(point_texts, rows, strict=True), 1):
        excerpt = " ".join(point_text.split())[:40]
        if any(invalid_character for _, _, invalid_character in row):
            raise InputError(f"point {point_number} is {excerpt!r}, which is not numbers")
        if not channel_count <= len(row) <= channel_count + optional_channel_count:
            raise InputError(f"point {point_number} is {excerpt!r}, but there are {channel_count} channels")
    return np.array(
        [
            _integrate_differences([row[channel_index] for row in rows])
            for channel_index in range(channel_count)
        ]
    ).T


def _integrate_differences(column: list[tuple[str, str, str]]) -> list[float]:
    """Return the absolute values of the (prefix, token, _) entries in `column`.

    The prefix ! selects explicit values, ' first differences and " second differences, until the next prefix.
    """
    values: list[float] = []
    mode, value, difference, operand = "!", 0.0, 0.0, 0.0
    for prefix, token, _ in column:
        mode = prefix or mode
        if token != "*":
            operand = _parse_token(token)
        elif mode != "!" and prefix:
            operand = difference if mode == "'" else 0.0
        if mode == "!":
            difference, value = (operand - value if values else 0.0), operand
        else:
            difference = operand if mode == "'" else difference + operand
            value += difference
        values.append(value)
    return values


def _parse_token(token: str) -> float:
    if token in _LITERAL_VALUES:
        return _LITERAL_VALUES[token]
    return float.fromhex(token.replace("#", "")[:64]) if "#" in token else float(token)
