"""The recording of a session's input events, for `mechboard replay`."""

from collections.abc import Callable
from dataclasses import replace

from sketch.board.state import BoardState
from sketch.pen import EventRecorder, PointerEvent
from sketch.render.box import ViewTransform


class SessionRecording:
    """Writes events to `recorder`, if any. `get_view` returns the transform from page to board units."""

    def __init__(
        self, state: BoardState, recorder: EventRecorder | None, get_view: Callable[[], ViewTransform]
    ) -> None:
        self.recorder = recorder
        self._state, self._get_view = state, get_view

    def record_event(self, event: PointerEvent) -> None:
        """Write `event` to the recorder, if any, in page coordinates.

        An OSError ends the recording with a notice.
        """
        if self.recorder:
            if event.type in ("down", "move", "up"):
                x, y = self._get_view().unmap_point((event.x, event.y))
                event = replace(event, x=x, y=y)
            try:
                self.recorder.write_event(event)
            except OSError as error:
                self.recorder = None
                self._state.show_notice(f"The recording has stopped: {error.strerror}.")

    def record_screen_event(self) -> None:
        """Record the window size and the preferences."""
        self.record_event(
            PointerEvent(
                self._state.now_ms,
                "screen",
                screen=self._state.metrics.size_px,
                preferences=self._state.preferences.to_data(),
            )
        )

    def record_done_event(self) -> None:
        """Record that recognition of the pending ink was requested."""
        self.record_event(PointerEvent(self._state.now_ms, "done"))
