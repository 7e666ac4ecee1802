"""The pygame window, which presents the board's pixels."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from math import inf
from time import perf_counter

import numpy as np
import pygame
import skia

from sketch.board import sdl
from sketch.cooperative import iterate_cooperatively
from sketch.render.damage import PixelRect
from sketch.render.display import Display
from sketch.render.shapes import Layer
from sketch.render.theme import Theme

WINDOW_SIZE_FRACTION = 0.85  # of the desktop, when not fullscreen
BATCH_PIXEL_COUNT = 250_000
# Other video drivers, Cocoa and Wayland among them, present the whole window through a texture.
PARTIAL_UPDATE_DRIVERS = ("x11", "windows", "dummy", "offscreen")
PRESENT_INTERVAL_S = 1 / 120  # the minimum between whole-window presents, which delay polling
_SDL_HINTS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS": "0",
}


def open_display() -> None:
    """Initialize SDL's video driver. Raise OSError, with troubleshooting advice, if there is no display."""
    for name, value in _SDL_HINTS.items():
        os.environ.setdefault(name, value)
    try:
        pygame.display.init()
    except pygame.error as error:
        raise OSError(
            f"there is no display to open the board on ({error}). {_get_display_advice()}"
        ) from error
    driver = pygame.display.get_driver()
    # Without a display, SDL silently uses an off-screen driver. Accept that only if it was requested.
    if driver in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
        raise OSError(f"there is no display to open the board on. {_get_display_advice()}")
    if driver == "x11":  # SDL's OpenGL path limits polling to about 100 Hz
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _get_display_advice() -> str:
    """Return troubleshooting advice for a display that cannot be opened, based on the environment."""
    if sys.platform == "linux":
        for name, packages in (
            ("DISPLAY", "libx11-6 libxext6"),
            ("WAYLAND_DISPLAY", "libwayland-client0 libwayland-cursor0 libwayland-egl1 libxkbcommon0"),
        ):
            if (value := os.environ.get(name)) and not os.environ.get("SDL_VIDEODRIVER"):
                return f"Check that {name}={value} is your session, and that these are installed: {packages}"
    if driver := os.environ.get("SDL_VIDEODRIVER"):
        return f"Unset SDL_VIDEODRIVER={driver}, or start Mechboard in a session of that type."
    return "Start Mechboard from a desktop session."


class Window:
    """A fullscreen or resizable window with an off-screen pixel buffer. Call `open_display` first."""

    def __init__(self, windowed: bool, monitor_index: int) -> None:
        self._is_windowed = windowed
        self._has_partial_updates = pygame.display.get_driver() in PARTIAL_UPDATE_DRIVERS
        self._last_present_s = -inf
        self.monitor_count, self.monitor_index = pygame.display.get_num_displays(), monitor_index
        self._open_native_window()

    def move_to_monitor(self, monitor_index: int) -> bool:
        """Move the window to `monitor_index`, or to monitor 0 while that monitor is disconnected.

        Return whether the native window was recreated, which may change `size_px`.
        """
        monitor_count = pygame.display.get_num_displays()
        if (monitor_index, monitor_count) == (self.monitor_index, self.monitor_count) or monitor_count < 1:
            return False
        has_index_changed, previous_index = monitor_index != self.monitor_index, self._get_target_index()
        self.monitor_index, self.monitor_count = monitor_index, monitor_count
        if self._is_windowed and not has_index_changed:
            return False  # the user may have dragged it elsewhere
        # A window whose monitor was removed is reopened too: a compositor may move it to a hidden workspace.
        if sdl.get_display_index(self._native_window) == self._get_target_index() == previous_index:
            return False
        self._native_window.destroy()  # a Wayland client cannot move its window
        self._open_native_window()
        return True

    def resize_buffer(self) -> None:
        """Reallocate the pixel buffer for the window's current size."""
        # A separate buffer, because SDL may free the window's surface during any poll.
        width, height = self.size_px = self._native_window.get_surface().size
        self.pixel_ratio = (
            width / self._native_window.size[0]
        )  # pixels per mouse coordinate: 2 on a Retina screen
        self._pending_rects: list[pygame.Rect] = []
        self._pixels = np.zeros((height, width, 4), np.uint8)
        self._buffer_surface = pygame.image.frombuffer(self._pixels.data, self.size_px, "BGRA")
        self._buffer_surface.set_alpha(None)
        self.display = Display(skia.Surface(self._pixels, skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType))

    def present_layers(self, layers: Sequence[Layer], scale: float, theme: Theme) -> bool:
        """Paint and present `layers` at `scale` pixels per unit, and return whether any pixel changed."""
        changed_rects = self.display.paint_layers(layers, scale, theme)
        for rects in iterate_cooperatively(_split_into_batches(changed_rects)):
            surface = self._native_window.get_surface()
            copied_rects = [surface.blit(self._buffer_surface, rect, rect) for rect in rects]
            if self._has_partial_updates:
                sdl.update_window_rects(self._native_window, copied_rects)
            else:
                self._pending_rects += copied_rects
        self.present_pending()
        return bool(changed_rects)

    def present_pending(self) -> None:
        """Present the rectangles that `present_layers` deferred, if `PRESENT_INTERVAL_S` has elapsed.

        Call this in every iteration of the event loop.
        """
        if self._pending_rects and perf_counter() - self._last_present_s >= PRESENT_INTERVAL_S:
            bounds = self._native_window.get_surface().get_rect()  # a poll may have resized it
            rects, self._pending_rects = self._pending_rects, []
            sdl.update_window_rects(self._native_window, [rect.clip(bounds) for rect in rects])
            self._last_present_s = perf_counter()

    def _get_target_index(self) -> int:
        return self.monitor_index if 0 <= self.monitor_index < self.monitor_count else 0

    def _open_native_window(self) -> None:
        index = self._get_target_index()
        width, height = pygame.display.get_desktop_sizes()[index]
        size_fraction = WINDOW_SIZE_FRACTION if self._is_windowed else 1
        position = pygame.WINDOWPOS_CENTERED | index  # SDL_WINDOWPOS_CENTERED_DISPLAY
        try:
            self._native_window = pygame.Window(
                "Mechboard",
                (round(size_fraction * width), round(size_fraction * height)),
                (position, position),
                resizable=True,  # or size limits would stop fullscreen from following the monitor
                allow_high_dpi=True,
                hidden=True,
            )
            # SDL recreates a window for its first texture surface, which discards fullscreen.
            self._native_window.get_surface()
            self._native_window.show()
            if not self._is_windowed:
                self._native_window.set_fullscreen(desktop=True)
            self.resize_buffer()
        except pygame.error as error:
            install_hint = " On Debian and Ubuntu: sudo apt install libegl1 libgles2 libgl1-mesa-dri"
            raise OSError(
                f"the {pygame.display.get_driver()} video driver cannot open a window ({error}). "
                f"Install or update the graphics driver.{install_hint if sys.platform == 'linux' else ''}"
            ) from error


def _split_into_batches(rects: list[PixelRect]) -> Iterator[list[PixelRect]]:
    """Return `rects` in batches of about `BATCH_PIXEL_COUNT` pixels.

    Each batch costs a round trip to the display server, and must finish within one poll interval.
    """
    batch_by_rect = dict(
        zip(rects, accumulate(width * height / BATCH_PIXEL_COUNT for *_, width, height in rects), strict=True)
    )
    return (list(batch) for _, batch in groupby(rects, lambda rect: int(batch_by_rect[rect])))
