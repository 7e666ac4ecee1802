"""The base class of trays."""

from sketch.board.toolkit.ui import GAP, ROW_HEIGHT, Ui
from sketch.board.whiteboard.panel import TOOLBAR_HEIGHT, TOOLBAR_WIDTH, Panel
from sketch.board.whiteboard.state import WhiteboardState
from sketch.render.box import Box

CLOSE_BUTTON_WIDTH = 72


class Tray(Panel):
    """A panel directly above the toolbar."""

    has_close_button = True

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self.whiteboard, self.board, self.workbench = whiteboard, whiteboard.board, whiteboard.workbench

    def add_panel_rows(self, ui: Ui, width: float, row_count: int) -> list[Box]:
        """Add the panel and its Close button to `ui`, and return `row_count` rows, up to `width` wide."""
        height = row_count * (ROW_HEIGHT + GAP) - GAP + 20
        close_width = (CLOSE_BUTTON_WIDTH + GAP) * self.has_close_button
        panel_width = min(width + close_width, max(width, TOOLBAR_WIDTH))
        box = ui.add_panel(ui.get_docked_box(panel_width, height, bottom_offset=TOOLBAR_HEIGHT + GAP))
        if self.has_close_button:
            close_box = Box(box.right - CLOSE_BUTTON_WIDTH, box.top, CLOSE_BUTTON_WIDTH, box.height)
            ui.add_button(close_box, "Close", self.close_tray, "x", style="quiet")
        return box._replace(width=box.width - close_width).split_rows(*[1] * row_count)

    def close_tray(self) -> None:
        """Close this tray if it is the open one."""
        if self.whiteboard.tray is self:
            self.whiteboard.tray = None
