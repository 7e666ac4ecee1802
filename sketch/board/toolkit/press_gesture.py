"""The gesture that operates a control."""

from recognizer import Stroke
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ui import HIT_TOLERANCE, Control
from sketch.pen import Sample
from sketch.render.markers import to_points


class PressGesture(Gesture):
    """Operates `control`.

    A button fires on release over it, so a stroke that only starts there has no effect.
    """

    def __init__(self, control: Control) -> None:
        self.control = control
        self._pending_x: float | None = None

    def handle_move(self, samples: list[Sample]) -> None:
        """Store the last x coordinate of `samples` for the next frame."""
        self._pending_x = samples[-1][0]

    def update_frame(self, now_ms: float) -> None:
        """Move a slider to the stored x coordinate."""
        x, self._pending_x = self._pending_x, None
        if x is not None:
            self._update_slider(x, is_released=False)

    def handle_end(self, stroke: Stroke) -> None:
        """Commit a slider's value, or fire a button if `stroke` ends on it."""
        end_point = to_points(stroke.xy[-1:])[0]
        self._update_slider(end_point[0], is_released=True)
        if self.control.action and self.control.box.compute_distance(end_point) <= 2 * HIT_TOLERANCE:
            self.control.action()

    def _update_slider(self, x: float, is_released: bool) -> None:
        if self.control.on_slide:
            track = self.control.track
            self.control.on_slide(min(1.0, max(0.0, (x - track.left) / track.width)), is_released)
