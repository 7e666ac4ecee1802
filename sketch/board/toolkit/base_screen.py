"""The interface through which the board lays out a screen and sends input to it."""

from recognizer.geometry import Point
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ui import Ui
from sketch.render.shapes import Layer


class BaseScreen:
    """An entry of the board's screen stack. Only the top screen receives input."""

    is_overlay = False  # if true, the scene of the screen below stays visible, without its controls

    def build_layout(self, ui: Ui) -> None:
        """Add the screen's controls and shapes to `ui`."""

    def get_scene_layers(self) -> list[Layer]:
        """Return the layers below the active gestures and the layout. Called once per frame."""
        return []

    def create_gesture(self, position: Point) -> Gesture:
        """Return the gesture for a contact that starts at `position`, outside every control and panel."""
        return Gesture()

    def create_eraser_gesture(self, position: Point) -> Gesture:
        """Return the gesture for a stylus eraser contact that starts at `position`, outside every panel."""
        return Gesture()

    def handle_key(self, name: str, text: str) -> None:
        """Handle a key that is bound to no control.

        (`name`, `text`) is, for example, ("ctrl+z", "") or ("a", "A").
        """

    def update_frame(self, now_ms: float) -> None:
        """Update the screen once per frame, at the time `now_ms`, while it is on top."""
