"""The SDL functions that pygame does not wrap, called in the SDL library that pygame has loaded."""

import ctypes
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import pygame

_INDIRECT_TOUCH_TYPES = (1, 2)  # SDL_TOUCH_DEVICE_INDIRECT_ABSOLUTE and _RELATIVE

# Windows finds a loaded DLL by its name. Elsewhere, symbol lookup in an extension covers its dependencies.
_library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
_library.SDL_GetWindowFromID.restype = ctypes.c_void_p
_library.SDL_GetWindowDisplayIndex.argtypes = [ctypes.c_void_p]
_library.SDL_UpdateWindowSurfaceRects.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int]
_library.SDL_GetTouchDevice.restype = ctypes.c_int64
_library.SDL_GetTouchDeviceType.argtypes = [ctypes.c_int64]
_library.SDL_GetTouchName.restype = ctypes.c_char_p


def update_window_rects(window: pygame.Window, rects: Sequence[pygame.Rect]) -> None:
    """Send `rects` of `window`'s surface, in pixels, to the display. `Window.flip` sends all of it."""
    values = (ctypes.c_int * (4 * len(rects)))(*chain.from_iterable(rects))
    if _library.SDL_UpdateWindowSurfaceRects(_library.SDL_GetWindowFromID(window.id), values, len(rects)):
        raise pygame.error(pygame.get_error())


def get_display_index(window: pygame.Window) -> int:
    """Return the index of the monitor that `window` is on; negative if it is unknown."""
    return _library.SDL_GetWindowDisplayIndex(_library.SDL_GetWindowFromID(window.id))


def get_touch_name(touch_id: int) -> str:
    """Return the name of the touch device `touch_id`; empty if it is unknown or unnamed."""
    index = _find_touch_index(touch_id)
    return "" if index is None else (_library.SDL_GetTouchName(index) or b"").decode(errors="replace")


def is_trackpad(touch_id: int) -> bool:
    """Return whether the touch device `touch_id` is indirect: its positions are not screen positions."""
    is_listed = _find_touch_index(touch_id) is not None  # an unlisted ID makes SDL reset its touch devices
    return is_listed and _library.SDL_GetTouchDeviceType(touch_id) in _INDIRECT_TOUCH_TYPES


def _find_touch_index(touch_id: int) -> int | None:
    indices = range(_library.SDL_GetNumTouchDevices())
    return next((index for index in indices if _library.SDL_GetTouchDevice(index) == touch_id), None)


def show_error_dialog(message: str) -> None:
    """Show `message` in a system dialog until it is dismissed. Does nothing without a display."""
    with suppress(pygame.error):
        pygame.display.message_box("Mechboard", message, message_type="error")
