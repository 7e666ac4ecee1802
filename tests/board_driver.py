"""Operates a headless board with pointer and key events only."""

from pathlib import Path

import numpy as np

from sketch.board.board import Board
from sketch.board.preferences import Preferences
from sketch.pen import PointerEvent
from sketch.render.painter import render_image
from sketch.render.shapes import Layer, Text
from sketch.workbench import Workbench

FRAME_INTERVAL_MS = 1000 / 60


class BoardDriver:
    """A headless board.

    Positions are in board units, which equal page units on a 16:9 screen until the view moves.
    """

    def __init__(self, size_px=(1920, 1080), store=None, **preferences):
        self.workbench = Workbench(store)
        self.board = Board(self.workbench, size_px, Preferences(**preferences))
        self.whiteboard = self.board.whiteboard.state
        self.now_ms = 0.0
        self.advance_time(0)

    def advance_time(self, duration_ms=100):
        deadline_ms = self.now_ms + duration_ms
        while True:
            self.board.poll_updates(self.now_ms)
            for _ in range(2):  # one frame submits jobs, and the next shows their results
                self.board.update_frame()
                self.board.state.needs_layout |= bool(self.workbench.worker.jobs)
                self.workbench.wait_until_idle()
            if self.now_ms >= deadline_ms:
                return
            self.now_ms += FRAME_INTERVAL_MS

    def send_event(self, kind, x=0.0, y=0.0, after_ms=0.0, **fields):
        self.now_ms += after_ms
        self.board.poll_updates(self.now_ms)
        self.board.handle_event(PointerEvent(self.now_ms, kind, float(x), float(y), **fields))

    def tap_point(self, x, y):
        self.send_event("down", x, y)
        self.send_event("up", x, y, after_ms=60)
        self.advance_time()

    def draw_strokes(self, *strokes, lift=True):
        for stroke in strokes:
            self.send_event("down", *stroke.xy[0], after_ms=100)
            for xy, interval_ms in zip(stroke.xy[1:], np.diff(stroke.t_ms), strict=True):
                self.send_event("move", *xy, after_ms=max(0.0, interval_ms))
            if lift:
                self.send_event("up", *stroke.xy[-1])
            self.advance_time(50)

    def draw_symbols(self, symbols):
        for strokes in symbols:
            self.draw_strokes(*strokes)
            self.press_buttons("Done")
        return self

    def get_part_kinds(self):
        return [part.kind for part in self.workbench.mechanism.parts]

    def find_part(self, kind):
        """Return the first part of `kind`, in the displayed pose."""
        return next(part for part in self.whiteboard.playback.pose.parts if part.kind == kind)

    def get_part_centre(self, kind):
        return self.whiteboard.view.map_point(tuple(np.mean(self.find_part(kind).points, axis=0)))

    def drag_pointer(self, start, end, hold_ms=0):
        self.send_event("down", *start)
        self.advance_time(hold_ms)
        for xy in np.linspace(start, end, 20)[1:]:
            self.send_event("move", *xy)
            self.advance_time(10)
        self.send_event("up", *end)
        self.advance_time()

    def find_control(self, name):
        """Return the last control in the layout that is named `name`."""
        matches = [control for control in self.board.ui.controls if control.name == name]
        assert matches, f"no control named {name!r} in {[control.name for control in self.board.ui.controls]}"
        return matches[-1]

    def press_buttons(self, *names):
        for name in names:
            control = self.find_control(name)
            assert control.action, f"{name!r} is disabled"
            self.tap_point(*control.box.centre)

    def drag_slider(self, name, fraction):
        track = next(c for c in self.board.ui.controls if c.name == name and c.on_slide).track
        self.drag_pointer(track.centre, (track.left + fraction * track.width, track.centre[1]))

    def type_text(self, text):
        """Type `text` on the on-screen keyboard or keypad."""
        self.press_buttons(*("Space" if character == " " else character for character in text))

    def press_key(self, name, text=""):
        self.send_event("key", key=name, text=text)
        self.advance_time()

    def get_visible_text(self):
        """Return the text of all layers, joined by spaces."""

        def iterate_texts(shapes):
            for shape in shapes:
                if isinstance(shape, Layer):
                    yield from iterate_texts(shape.shapes)
                elif isinstance(shape, Text):
                    yield shape.text

        return " ".join(iterate_texts(self.board.get_layers()))

    def save_screenshot(self, path: Path | str):
        render_image(
            self.board.get_layers(),
            self.board.state.metrics.area,
            self.board.state.metrics.scale,
            self.board.state.theme,
        ).save(str(path))
