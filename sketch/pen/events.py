"""Pointer events, and the JSON Lines files that record them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self, get_args

from recognizer.errors import InputError
from sketch.pen.actions import Sample

EventType = Literal["down", "move", "up", "done", "screen", "key"]
Device = Literal["unknown", "mouse", "pen", "finger"]

PRIMARY_BUTTON = 1  # the stylus tip, or the left mouse button
ERASER_BUTTONS = (2, 3)  # middle and right, which is how SDL reports a stylus's barrel buttons

MAX_EVENTS_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 10_000
MAX_NUMBER = 1e15
MAX_SCREEN_PIXELS = 16_384


@dataclass(frozen=True, slots=True)
class PointerEvent:
    """One input event: a pointer down, move or up, a key, the Done command, or a screen description."""

    t_ms: float
    type: EventType
    x: float = 0.0  # page units
    y: float = 0.0
    pointer: int = 0
    device: Device = "unknown"
    button: int = PRIMARY_BUTTON
    pressed: bool | None = None  # on a move: False while hovering; None if the device does not report it
    screen: tuple[int, int] | None = None  # screen size in pixels, on a "screen" event
    preferences: dict[str, Any] | None = None  # the board's preferences, on a "screen" event
    key: str | None = None  # key name, on a "key" event
    text: str = ""  # the text that the key produced

    @property
    def sample(self) -> Sample:
        """The event's (x, y, t_ms)."""
        return self.x, self.y, self.t_ms


class EventRecorder:
    """Writes events to a line-buffered file, so that a crash loses none."""

    def __init__(self, path: Path | str) -> None:
        path = Path(path)
        if path.is_file() and not _is_recording(path):
            raise InputError(f"recording to {path} would overwrite a file that is not a recording")
        self._file = path.open("w", encoding="utf-8", buffering=1)

    def write_event(self, event: PointerEvent) -> None:
        """Append `event` as one JSON line, omitting optional fields that have their default value."""
        field_values = ((field, getattr(event, field.name)) for field in _EVENT_FIELDS)
        record = {
            f.name: value
            for f, value in field_values
            if f.name in _REQUIRED_FIELD_NAMES or value != f.default
        }
        self._file.write(json.dumps(record) + "\n")

    def close(self) -> None:
        """Close the recording file."""
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_EVENT_FIELDS = fields(PointerEvent)
_EVENT_TYPES = (*get_args(EventType), "hover")
_REQUIRED_FIELD_NAMES = ("t_ms", "type", "x", "y", "pointer")
_RECORDING_PREFIX = b'{"t_ms"'
_BUTTONS_BY_NAME = {"left": PRIMARY_BUTTON, "middle": 2, "right": 3}
_DEVICES_BY_NAME: dict[str, Device] = {
    "mouse": "mouse",
    "pen": "pen",
    "stylus": "pen",
    "finger": "finger",
    "touch": "finger",
}


def read_events(path: Path | str) -> Iterator[PointerEvent]:
    """Yield the events recorded in `path`.

    Skip a truncated last line, and unknown event types and fields. Raise InputError if the file is too large,
    is malformed or has no events.
    """
    if Path(path).stat().st_size > MAX_EVENTS_BYTES:
        raise InputError(f"cannot read {path}: it has more than the limit of {MAX_EVENTS_BYTES:,} bytes")
    has_events = False
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
            try:
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
                if line.strip() and (event := _parse_event(json.loads(line))):
                    has_events = True
                    yield event
            except InputError as error:
                raise InputError(f"cannot read {path}: line {line_number} {error}") from error
            except (ValueError, RecursionError) as error:  # malformed JSON, or an integer of too many digits
                if not has_events or line.endswith(("}\n", "},\n")) or file.read(MAX_LINE_CHARACTERS).strip():
                    raise InputError(f"cannot read {path}: line {line_number} is not a JSON event") from error
    if not has_events:
        raise InputError(f"cannot read {path}: it holds no pointer events")


def _is_recording(path: Path) -> bool:
    """Return whether the file at `path` is empty or starts like the output of `EventRecorder`."""
    with path.open("rb") as file:
        return file.read(len(_RECORDING_PREFIX)) in (b"", _RECORDING_PREFIX)


def _parse_event(record: Any) -> PointerEvent | None:
    if not isinstance(record, dict) or not isinstance(record.get("type"), str):
        raise InputError('is not an event with a "type"')
    event_type: Any = record["type"].strip().lower()
    if event_type not in _EVENT_TYPES:
        return None
    default_coordinate = 0.0 if event_type in ("done", "screen", "key") else None
    pressed = None if record.get("pressed") is None else bool(record["pressed"])
    return PointerEvent(
        t_ms=_parse_number(record, "t_ms", None),
        type="move" if event_type == "hover" else event_type,
        x=_parse_number(record, "x", default_coordinate),
        y=_parse_number(record, "y", default_coordinate),
        pointer=int(_parse_number(record, "pointer", 0)),
        device=_DEVICES_BY_NAME.get(str(record.get("device")).strip().lower(), "unknown"),
        button=_BUTTONS_BY_NAME.get(str(record.get("button")).lower())
        or max(PRIMARY_BUTTON, int(_parse_number(record, "button", PRIMARY_BUTTON))),
        pressed=False if event_type == "hover" else pressed,
        screen=_parse_screen_size(record.get("screen")),
        preferences=record["preferences"] if isinstance(record.get("preferences"), dict) else None,
        key=None if record.get("key") is None else str(record["key"]),
        text=str(record.get("text") or ""),
    )


def _parse_screen_size(size: Any) -> tuple[int, int] | None:
    match size:
        case None:
            return None
        case [int(width), int(height)] if min(width, height) > 0 and max(width, height) <= MAX_SCREEN_PIXELS:
            return width, height
    raise InputError(f'needs a width and a height of up to {MAX_SCREEN_PIXELS:,} pixels for "screen"')


def _parse_number(record: dict[str, Any], field_name: str, default: float | None) -> float:
    value = default if record.get(field_name) is None else record[field_name]
    if not isinstance(value, int | float) or not abs(value) < MAX_NUMBER:
        raise InputError(f'needs a number for "{field_name}"')
    return float(value)
