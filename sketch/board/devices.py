"""Conversion of pygame events to `PointerEvent`."""

import pygame

from sketch.board import sdl
from sketch.pen import PointerEvent
from sketch.pen.events import ERASER_BUTTONS, PRIMARY_BUTTON, Device, EventType

_FINGER_EVENT_TYPES: dict[int, EventType] = {
    pygame.FINGERDOWN: "down",
    pygame.FINGERMOTION: "move",
    pygame.FINGERUP: "up",
}
_MOUSE_EVENT_TYPES: dict[int, EventType] = {pygame.MOUSEBUTTONDOWN: "down", pygame.MOUSEBUTTONUP: "up"}
_KEY_ALIASES = {"enter": "return"}


def translate_event(
    event: pygame.Event, t_ms: float, size_px: tuple[int, int], scale: float, pixel_ratio: float
) -> PointerEvent | None:
    """Return `event` as a `PointerEvent` in board units, or None if it is no pointer or key event.

    `t_ms` is its timestamp and `size_px` the window size. `scale` is in pixels per board unit, and
    `pixel_ratio` in pixels per mouse coordinate.
    """
    if event.type in _FINGER_EVENT_TYPES:
        if sdl.is_trackpad(event.touch_id):
            return None  # macOS can report trackpad contacts, but a trackpad draws through mouse events
        x, y = event.x * size_px[0] / scale, event.y * size_px[1] / scale
        return PointerEvent(
            t_ms, _FINGER_EVENT_TYPES[event.type], x, y, event.finger_id, _get_touch_device(event.touch_id)
        )
    if event.type == pygame.KEYDOWN:
        name = pygame.key.name(event.key)
        has_command_modifier = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)
        prefix = "ctrl+" + ("shift+" if event.mod & pygame.KMOD_SHIFT else "") if has_command_modifier else ""
        return PointerEvent(
            t_ms,
            "key",
            key=prefix + _KEY_ALIASES.get(name, name),
            text="" if has_command_modifier else event.unicode,
        )
    if event.type not in (*_MOUSE_EVENT_TYPES, pygame.MOUSEMOTION) or getattr(event, "touch", False):
        return None  # SDL also reports a touch as a finger event
    x, y = event.pos[0] * pixel_ratio / scale, event.pos[1] * pixel_ratio / scale
    if event.type == pygame.MOUSEMOTION:
        return PointerEvent(t_ms, "move", x, y, device="mouse", pressed=any(event.buttons))
    if event.button in (PRIMARY_BUTTON, *ERASER_BUTTONS):
        return PointerEvent(t_ms, _MOUSE_EVENT_TYPES[event.type], x, y, device="mouse", button=event.button)
    return None


def _get_touch_device(touch_id: int) -> Device:
    """Return the device type of `touch_id`. SDL reports Windows Ink as a touch device named "pen"."""
    return "pen" if sdl.get_touch_name(touch_id) == "pen" else "finger"
