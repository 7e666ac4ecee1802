"""The base class of gestures, and tap detection."""

from collections.abc import Callable

from recognizer import Stroke
from sketch.pen import Sample
from sketch.render.shapes import Layer

TAP_TOLERANCE = 12.0  # the maximum movement of a tap, in board units


class Gesture:
    """The handler of one pen or finger contact, from down to up. This base class does nothing."""

    def handle_move(self, samples: list[Sample]) -> None:
        """Handle new `samples`, including the first.

        This may run during a frame, so modify only the gesture itself.
        """

    def handle_end(self, stroke: Stroke) -> None:
        """Handle the end of the contact, whose complete path is `stroke`."""

    def handle_cancel(self) -> None:
        """Handle the cancellation of the contact, such as by palm rejection."""

    def update_frame(self, now_ms: float) -> None:
        """Update the gesture once per frame, at the time `now_ms`."""

    def get_layers(self) -> list[Layer]:
        """Return the layers to draw over the screen's scene during the contact."""
        return []


class TapOrDragGesture(Gesture):
    """Calls `on_tap` for a tap. A longer contact is handled by `drag_gesture`, from its first sample."""

    def __init__(self, on_tap: Callable[[], object], drag_gesture: Gesture) -> None:
        self._on_tap, self._drag_gesture = on_tap, drag_gesture

    def handle_move(self, samples: list[Sample]) -> None:
        """Forward `samples` to the drag gesture."""
        self._drag_gesture.handle_move(samples)

    def update_frame(self, now_ms: float) -> None:
        """Update the drag gesture."""
        self._drag_gesture.update_frame(now_ms)

    def handle_end(self, stroke: Stroke) -> None:
        """Cancel the drag gesture and call `on_tap` if `stroke` is a tap; otherwise end the drag gesture."""
        if is_tap(stroke):
            self._drag_gesture.handle_cancel()
            self._on_tap()
        else:
            self._drag_gesture.handle_end(stroke)

    def handle_cancel(self) -> None:
        """Cancel the drag gesture."""
        self._drag_gesture.handle_cancel()

    def get_layers(self) -> list[Layer]:
        """Return the layers of the drag gesture."""
        return self._drag_gesture.get_layers()


def is_tap(stroke: Stroke) -> bool:
    """Return whether `stroke` stays within `TAP_TOLERANCE` of its first point on both axes."""
    return float(abs(stroke.xy - stroke.xy[0]).max()) <= TAP_TOLERANCE
