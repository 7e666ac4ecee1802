"""The first-run tour: scripted pointer events draw and simulate a pendulum on a second board."""

import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from recognizer import Arc, Stroke
from recognizer.geometry import Point
from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture, TapOrDragGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.pen import PointerEvent
from sketch.pen.events import EventType
from sketch.render.box import Box
from sketch.render.markers import to_points
from sketch.render.shapes import Circle, Icon, Layer

DRAWING_SPEED, HOVER_SPEED = 0.5, 1.6  # board units per millisecond
SIMULATION_DURATION_MS = 7000
Script = Iterator[None]  # yields once per frame


class DemoBoard(Protocol):
    """The members of `Board` with which the tour operates its second board."""

    @property
    def state(self) -> BoardContext:
        """The board's shared state."""

    @property
    def ui(self) -> Ui:
        """The controls and panels of the last layout."""

    def handle_event(self, event: PointerEvent) -> None:
        """Handle the pointer `event`, in board units."""

    def poll_updates(self, now_ms: float) -> None:
        """Advance the clock to `now_ms`."""

    def update_frame(self) -> None:
        """Update the layers."""

    def get_layers(self) -> list[Layer]:
        """Return the layers, from back to front."""


class TourScreen(Screen):
    """Plays the tour until any contact or key. A stroke or a toolbar press also has its normal effect."""

    def __init__(self, board: BoardContext, demo_board: DemoBoard, whiteboard: BaseScreen) -> None:
        super().__init__(board)
        self._demo_board, self._whiteboard = demo_board, whiteboard
        self._pen_position, self._caption = board.metrics.area.centre, ""
        self._script = self._run_script()
        board.event_observers.append(self._observe_event)
        board.update_preferences(toured=True)

    def build_layout(self, ui: Ui) -> None:
        """Add the tour's captions to `ui`."""
        ui.add_label(Box(0, 96, ui.area.width, 60), self._caption, 44, align="centre", bold=True)
        ui.add_label(Box(0, 158, ui.area.width, 40), "Start drawing whenever you like", 26, "muted", "centre")

    def get_scene_layers(self) -> list[Layer]:
        """Return the layers of the demonstration board and the pen icon."""
        x, y = self._pen_position
        pen_shapes = Circle((x, y), 15, None, fill="red/30"), Icon("pen", (x + 25, y - 25), 60, "red")
        return [*self._demo_board.get_layers(), Layer(pen_shapes)]

    def update_frame(self, now_ms: float) -> None:
        """Advance the script and the demonstration board by one frame."""
        self._demo_board.poll_updates(now_ms)
        if next(self._script, "finished"):
            self.close_screen()
        self._demo_board.state.invalidate_layout()
        self._demo_board.update_frame()

    def create_gesture(self, position: Point) -> Gesture:
        """End the tour, and return the whiteboard's gesture for `position`. A tap has no other effect."""
        self.close_screen()
        return TapOrDragGesture(self.close_screen, self._whiteboard.create_gesture(position))

    def handle_key(self, name: str, text: str) -> None:
        """End the tour."""
        self.close_screen()

    def close_screen(self) -> None:
        """Stop observing pointer events, and close the screen."""
        if self._observe_event in self.board.event_observers:
            self.board.event_observers.remove(self._observe_event)
        super().close_screen()

    def _observe_event(self, event: PointerEvent) -> None:
        if event.type == "down" and self._demo_board.ui.has_panel_at((event.x, event.y)):
            self.close_screen()

    def _run_script(self) -> Script:
        x, y = self.board.metrics.area.centre[0], 340.0
        self._set_caption("Draw a pivot, then press Done")
        yield from self._wait_for_duration(900)
        yield from self._draw_stroke([(x, y), (x - 45, y - 75), (x + 45, y - 75), (x, y)])
        for left in (x - 40, x - 10, x + 20):
            yield from self._draw_stroke([(left, y - 77), (left + 20, y - 100)])
        yield from self._press_control("Done")
        self._set_caption("Add a line and a circle")
        yield from self._draw_stroke([(x, y), (x + 243, y + 288)])
        yield from self._draw_stroke(
            to_points(Arc((x + 270, y + 320), 42, 1.28 * math.pi, -math.tau).sample_points(40))
        )
        yield from self._press_control("Done")
        self._set_caption("Press Play")
        yield from self._press_control("Play")
        self._set_caption("Pull a part with the pen, or tap it to set its values")
        yield from self._wait_for_duration(SIMULATION_DURATION_MS)

    def _set_caption(self, caption: str) -> None:
        self._caption = caption
        self.board.invalidate_layout()

    def _wait_for_duration(self, duration_ms: float) -> Script:
        deadline_ms = self.board.now_ms + duration_ms
        while self.board.now_ms < deadline_ms or self._demo_board.state.workbench.has_queued_edits:
            yield

    def _move_pen(self, start: Point, end: Point, speed: float, waypoints: tuple[Point, ...] = ()) -> Script:
        path, start_ms = Stroke([start, *waypoints, end]), self.board.now_ms
        fraction = 0.0
        while fraction < 1:
            yield
            fraction = min(1.0, (self.board.now_ms - start_ms) / (120 + path.length / speed))
            self._pen_position = to_points(
                path.interpolate_points([path.length * (1 - np.cos(np.pi * fraction)) / 2])
            )[0]
            self._send_event("move")

    def _draw_stroke(self, points: list[Point] | tuple[Point, ...]) -> Script:
        yield from self._move_pen(self._pen_position, points[0], HOVER_SPEED)
        self._send_event("down")
        if len(points) > 4:
            yield from self._move_pen(points[0], points[-1], DRAWING_SPEED / 2, tuple(points[1:-1]))
        else:
            for corner in points[1:]:
                yield from self._move_pen(self._pen_position, corner, DRAWING_SPEED)
        self._send_event("up")

    def _press_control(self, name: str) -> Script:
        yield from self._wait_for_duration(500)
        for control in [control for control in self._demo_board.ui.controls if control.name == name][-1:]:
            yield from self._draw_stroke([control.box.centre] * 2)
        yield from self._wait_for_duration(1100)

    def _send_event(self, event_type: EventType) -> None:
        self._demo_board.handle_event(PointerEvent(self.board.now_ms, event_type, *self._pen_position))
