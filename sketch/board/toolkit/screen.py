"""The base class of the screens that open over the whiteboard.

A screen draws itself and its controls in `build_layout`, which runs again after every press, stroke, key
and finished job, and after `board.invalidate_layout()`. Only differences are repainted. A screen must not
block: work that takes more than a millisecond or two belongs in a background job of `board.workbench`.

    class Counter(Screen):
        count = 0

        def build_layout(self, ui):
            ui.add_title(f"{self.count} strokes")
            ui.add_button(ui.add_panel(ui.get_docked_box(220, 84)), "Back", self.close_screen)

        def create_gesture(self, position):
            return InkGesture(self.count_stroke)
"""

from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.context import BoardContext


class Screen(BaseScreen):
    """A screen that can be closed, and that accesses the application through `board`."""

    def __init__(self, board: BoardContext) -> None:
        self.board = board

    def handle_key(self, name: str, text: str) -> None:
        """Close the screen if `name` is "escape"."""
        if name == "escape":
            self.close_screen()

    def close_screen(self) -> None:
        """Remove this screen from the board's stack."""
        self.board.close_screen(self)
