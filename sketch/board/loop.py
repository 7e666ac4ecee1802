"""The event loop: polls input at 1000 Hz, paints ink immediately, and updates everything else at 60 Hz."""

import sys
import time
from collections import deque
from collections.abc import Iterator

import numpy.ma  # noqa: F401  np.median imports it on first use, which would be mid-stroke
import pygame

from sketch.board import gc_tuning
from sketch.board.board import Board
from sketch.board.devices import translate_event
from sketch.board.window import Window
from sketch.cooperative import poll_callback
from sketch.pen import PointerEvent

POLL_INTERVAL_S, FRAME_INTERVAL_S = 1 / 1000, 1 / 60
IDLE_TIMEOUT_S, FULL_COLLECTION_DELAY_S = 2.0, 30.0  # with no input, repaint or pending job
IDLE_POLL_INTERVAL_S, IDLE_FRAME_INTERVAL_S = 1 / 150, 1 / 4
WHEEL_ZOOM_FACTOR = 1.15


class EventLoop:
    """Passes pygame events to a `Board`, and presents its layers in a `Window`."""

    def __init__(self, board: Board, window: Window) -> None:
        self.board, self._window = board, window
        self._metrics = board.state.metrics
        self._events: deque[PointerEvent | pygame.Event] = deque()
        self._start_time_s = self._next_poll_s = self._next_frame_s = self._last_activity_s = (
            time.perf_counter()
        )
        self._last_poll_ms = 0.0
        self._prefetch_subject: tuple[object, ...] = ()
        self._prefetch_steps: Iterator[None] = iter(())
        self._is_idle = self._has_collected = self._is_handling_moves = False
        self._metrics.monitor_count = window.monitor_count

    def run_until_quit(self) -> None:
        """Run iterations until the board quits, recovering from any exception."""
        self.start_session()
        while self.board.state.is_running:
            time.sleep(
                IDLE_POLL_INTERVAL_S if self._is_idle else max(0.0, self._next_poll_s - time.perf_counter())
            )
            try:
                self.run_iteration()
            except Exception as error:
                self.board.recover_from_error(error)
        self.board.dispatcher.flush_contacts()

    def start_session(self) -> None:
        """Present the first frame, start the workers, and install the cooperative poll callback."""
        # The save thread and the worker IPC threads must release the GIL within one poll interval.
        sys.setswitchinterval(POLL_INTERVAL_S / 4)
        self._render_frame()
        # After the first frame, so as not to compete with it for the CPU.
        self.board.workbench.warm_up_workers()
        poll_callback.set(self._handle_pending_moves)

    def run_iteration(self) -> None:
        """Poll and handle input, and present a frame if one is due."""
        self._poll_input()
        board, has_events, now_s = self.board, bool(self._events), time.perf_counter()
        if self._is_idle and not has_events and now_s < self._next_frame_s + IDLE_FRAME_INTERVAL_S:
            return
        lesson = board.workbench.lesson
        while self._events:
            self._dispatch_event(self._events.popleft())
        board.poll_updates(self._last_poll_ms)
        if has_events or board.is_busy:
            self._last_activity_s = now_s
        self._sync_monitors()
        if has_events and board.state.gestures and board.workbench.lesson is lesson:
            self._present_layers()
        if now_s >= self._next_frame_s:
            self._next_frame_s = max(self._next_frame_s + FRAME_INTERVAL_S, now_s + FRAME_INTERVAL_S / 4)
            self._render_frame()
        elif board.workbench.lesson is not lesson:  # such as after Done: show the change immediately
            self._render_frame()
        elif not (has_events or board.is_busy or board.whiteboard.state.playback.is_playing):
            self._prefetch_adjacent_pages()
        self._window.present_pending()
        self._update_idle_state(now_s - self._last_activity_s)

    def _prefetch_adjacent_pages(self) -> None:
        """Do one step of rendering the pages beside the open one, so that a page turn is fast."""
        board, display = self.board, self._window.display
        subject = board.workbench.page.id, len(board.workbench.lesson.pages), board.state.theme, display
        if display.picture_painter.is_busy or board.state.screens[-1] is not board.whiteboard:
            return
        if subject != self._prefetch_subject:
            layers = board.whiteboard.page_scene.iterate_adjacent_layers()
            self._prefetch_subject = subject
            self._prefetch_steps = display.prefetch_layers(layers, self._metrics.scale, board.state.theme)
        next(self._prefetch_steps, None)

    def _sync_monitors(self) -> None:
        """Keep the window on the preferred monitor, and update the monitor count.

        This runs in every iteration, because pygame has no event for a connected or removed monitor.
        """
        board, window = self.board, self._window
        if window.move_to_monitor(board.state.preferences.monitor):
            board.dispatcher.flush_contacts()  # the old window's contacts get no up event
            board.set_size(window.size_px)
        if self._metrics.monitor_count != window.monitor_count:
            self._metrics.monitor_count = window.monitor_count
            board.state.invalidate_layout()

    def _poll_input(self) -> None:
        """Queue new events if a poll is due.

        SDL events have no timestamp, so they get the time of the poll.
        """
        now_s = time.perf_counter()
        if now_s >= self._next_poll_s:
            self._next_poll_s = max(self._next_poll_s + POLL_INTERVAL_S, now_s + POLL_INTERVAL_S / 4)
            self._last_poll_ms = 1000 * (now_s - self._start_time_s)
            for event in pygame.event.get():
                pointer_event = translate_event(
                    event,
                    self._last_poll_ms,
                    self._metrics.size_px,
                    self._metrics.scale,
                    self._window.pixel_ratio,
                )
                self._events.append(pointer_event or event)

    def _handle_pending_moves(self) -> None:
        """Paint queued pen movement between the steps of a long task, to keep ink latency low."""
        self._poll_input()
        if not self._events or self._is_handling_moves or self._window.display.is_busy:
            return
        self._is_handling_moves, has_moved = True, False
        try:
            while (
                self._events and isinstance(event := self._events[0], PointerEvent) and event.type == "move"
            ):
                self._events.popleft()
                has_moved |= self.board.dispatcher.dispatch_move_event(event)
            if has_moved:
                self._present_layers()
        finally:
            self._is_handling_moves = False

    def _dispatch_event(self, event: PointerEvent | pygame.Event) -> None:
        board = self.board
        if isinstance(event, PointerEvent):
            board.handle_event(event)
        elif event.type == pygame.QUIT:
            board.state.request_quit()
        elif event.type == pygame.MOUSEWHEEL:
            x, y = (self._window.pixel_ratio * value for value in pygame.mouse.get_pos())
            board.whiteboard.state.viewport.zoom_view(
                WHEEL_ZOOM_FACTOR**event.y, (x / self._metrics.scale, y / self._metrics.scale)
            )
        elif event.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED):
            self._window.resize_buffer()
            board.set_size(self._window.size_px)
        elif event.type == pygame.WINDOWEXPOSED:
            self._window.display.invalidate_pixels()

    def _render_frame(self) -> None:
        self.board.update_frame()
        self._present_layers()

    def _present_layers(self) -> None:
        if self._window.present_layers(self.board.get_layers(), self._metrics.scale, self.board.state.theme):
            self._last_activity_s = time.perf_counter()

    def _update_idle_state(self, idle_s: float) -> None:
        self._is_idle = idle_s > IDLE_TIMEOUT_S
        if idle_s > FULL_COLLECTION_DELAY_S and not self._has_collected:
            gc_tuning.run_full_collection()
        self._has_collected = idle_s > FULL_COLLECTION_DELAY_S
