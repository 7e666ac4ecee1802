"""The application without its window: takes pointer events and keys, and returns layers of shapes."""

from dataclasses import replace

from sketch.board.compositor import Compositor
from sketch.board.dispatcher import InputDispatcher
from sketch.board.preferences import Preferences
from sketch.board.recording import SessionRecording
from sketch.board.screens.tour import TourScreen
from sketch.board.state import BoardState
from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.whiteboard import Whiteboard
from sketch.cooperative import iterate_cooperatively, poll_events
from sketch.pen import EventRecorder, PointerEvent
from sketch.render.shapes import Layer
from sketch.workbench import Workbench
from sketch.workbench.errors import log_internal_error


class Board:
    """Connects the shared state, the whiteboard, the input dispatcher and the compositor."""

    def __init__(
        self,
        workbench: Workbench,
        size_px: tuple[int, int],
        preferences: Preferences,
        recorder: EventRecorder | None = None,
    ) -> None:
        self.workbench = workbench
        self.state = BoardState(workbench, size_px, preferences)
        self.recording = SessionRecording(self.state, recorder, lambda: self.whiteboard.state.view)
        self.recording.record_screen_event()
        self._compositor = Compositor(self.state)
        self.dispatcher = InputDispatcher(self.state, self._compositor, self.recording)
        self.whiteboard: Whiteboard = Whiteboard(
            self.state, self.recording.record_done_event, self.start_tour
        )
        self.state.open_screen(self.whiteboard)

    @property
    def ui(self) -> Ui:
        """The controls and panels of the last layout."""
        return self._compositor.ui

    @property
    def is_busy(self) -> bool:
        """Whether the pen or the workbench has work in progress."""
        return self.state.pen.has_contacts or self.workbench.is_busy

    def set_size(self, size_px: tuple[int, int]) -> None:
        """Set the window size to `size_px`, record it, and invalidate the layout."""
        self.state.metrics.set_size(size_px)
        self.recording.record_screen_event()
        self.state.invalidate_layout()

    def handle_event(self, event: PointerEvent) -> None:
        """Advance the clock to `event.t_ms`, and handle `event`, whose position is in board units."""
        self.state.now_ms = event.t_ms
        self.dispatcher.dispatch_event(event)

    def poll_updates(self, now_ms: float) -> None:
        """Advance the clock to `now_ms`, and process pen timeouts and finished jobs.

        Call this at every poll.
        """
        state = self.state
        state.now_ms = now_ms
        self.dispatcher.dispatch_actions(state.pen.tick(now_ms))
        with state.report_input_errors():
            state.needs_layout |= self.workbench.poll_results()

    def update_frame(self) -> None:
        """Update the gestures, the top screen and the layers.

        Call this at 60 Hz, and whenever `state.needs_layout`.
        """
        state, store = self.state, self.workbench.store
        with state.report_input_errors():
            for gesture in iterate_cooperatively(list(state.gestures.values())):
                gesture.update_frame(state.now_ms)
            poll_events()
            state.screens[-1].update_frame(state.now_ms)
        for notice in [*self.workbench.notices, *(store.pop_notices() if store else ())]:
            state.show_notice(notice)
        self.workbench.notices.clear()
        self._compositor.update_layers()

    def get_layers(self) -> list[Layer]:
        """Return the layers to paint, from back to front."""
        return self._compositor.get_layers()

    def start_tour(self) -> None:
        """Open the tour, which runs on a second board with a temporary workbench."""
        demo_board = Board(
            self.workbench.create_temporary_workbench(),
            self.state.metrics.size_px,
            replace(self.state.preferences, hands_free=False, calibration=None),
        )
        demo_board.whiteboard.show_hint = False
        self.state.open_screen(TourScreen(self.state, demo_board, self.whiteboard))

    def recover_from_error(self, error: Exception) -> None:
        """Log the unexpected `error` and return to the whiteboard's default state. The page is unchanged."""
        del self.state.screens[1:]
        self.state.event_observers.clear()
        self.state.update_preferences()
        self.whiteboard.reset_state()
        self.state.show_notice(log_internal_error(error))
