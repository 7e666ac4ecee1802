"""The start of recognition: on Done or, in hands-free mode, after a pause."""

from collections.abc import Callable

from recognizer.geometry import Point
from sketch.board.state import BoardState

HANDS_FREE_PAUSE_MS = 1500.0


class RecognitionTrigger:
    """Tracks the last stroke, and starts recognition. It calls `on_done` before each recognition."""

    def __init__(self, board: BoardState, on_done: Callable[[], object]) -> None:
        self.last_stroke_end: Point | None = None  # in page units; positions the floating Done button
        self._board, self._on_done = board, on_done
        self._last_stroke_ms: float | None = None

    def restart_pause_timer(self) -> None:
        """Start measuring the hands-free pause from the current time."""
        self._last_stroke_ms = self._board.now_ms

    def recognize_pending_ink(self) -> None:
        """Start recognition of the pending ink."""
        self._last_stroke_ms = None
        self._on_done()
        self._board.workbench.read_pending_strokes()

    def update_frame(self, now_ms: float) -> None:
        """In hands-free mode, start recognition if the pause at `now_ms` exceeds `HANDS_FREE_PAUSE_MS`."""
        has_paused = self._last_stroke_ms is not None and now_ms - self._last_stroke_ms > HANDS_FREE_PAUSE_MS
        if has_paused and self._board.preferences.hands_free and not self._board.pen.has_contacts:
            self.recognize_pending_ink()
