"""The composition of the screens, gestures and controls into one list of layers."""

from sketch.board.state import BoardState
from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.press_gesture import PressGesture
from sketch.board.toolkit.ui import Ui
from sketch.render.shapes import Layer


class Compositor:
    """Lays out the top screen, and stores the layers of the last frame."""

    def __init__(self, state: BoardState) -> None:
        self.ui = Ui(state.metrics.area)
        self._state = state
        self._scene_layers: list[Layer] = []
        self._control_layer = Layer()

    def update_layout(self) -> None:
        """Replace `ui` with a new layout of the top screen and the notices."""
        state = self._state
        state.needs_layout = False
        pressed_boxes = frozenset(
            gesture.control.box for gesture in state.gestures.values() if isinstance(gesture, PressGesture)
        )
        self.ui = Ui(state.metrics.area, state.preferences.dock == "left", pressed_boxes)
        state.screens[-1].build_layout(self.ui)
        state.notices.build_layout(self.ui)

    def update_layers(self) -> None:
        """Update the scene and control layers, after repeating the layout if it is invalid."""
        state = self._state
        if state.notices.remove_expired_messages(state.now_ms) or state.needs_layout:
            self.update_layout()
        self._scene_layers = [
            layer for screen in self._get_visible_screens() for layer in screen.get_scene_layers()
        ]
        self._control_layer = self._control_layer.with_shapes(self.ui.shapes)
        # Over a moving page, the controls are repainted in every frame.
        cache_key = "controls" if any(layer.is_moving for layer in self._scene_layers) else None
        if cache_key != self._control_layer.cache_key:
            self._control_layer = self._control_layer.with_options(cache_key=cache_key)

    def get_layers(self) -> list[Layer]:
        """Return the layers from back to front: the scene, the active gestures and the controls."""
        gesture_layers = [
            layer for gesture in self._state.gestures.values() for layer in gesture.get_layers()
        ]
        return [*self._scene_layers, *gesture_layers, self._control_layer]

    def _get_visible_screens(self) -> list[BaseScreen]:
        screens = self._state.screens
        bottom_index = max(index for index, screen in enumerate(screens) if not screen.is_overlay)
        return screens[bottom_index:]
