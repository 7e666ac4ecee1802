"""The screen that selects the part that a taught symbol represents."""

from collections.abc import Callable
from functools import partial

from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.reading.templates import symbol_sheet

COLUMN_COUNT, ROW_COUNT = 6, 3


class PartChooserScreen(Screen):
    """Lists the built-in parts, and passes the selected name, or None for no part, to `on_select`."""

    is_overlay = True

    def __init__(
        self, board: BoardContext, selected_name: str | None, on_select: Callable[[str | None], object]
    ) -> None:
        super().__init__(board)
        self._selected_name, self._on_select = selected_name, on_select

    def build_layout(self, ui: Ui) -> None:
        """Add a button for each part to `ui`."""
        ui.add_title("What does it stand for?", "It will be read, drawn and simulated as that part.")
        grid_box, footer_box = ui.add_panel(ui.get_docked_box(1416, 316)).split_rows(ROW_COUNT, 1)
        templates = symbol_sheet()
        for box, template in zip(grid_box.split_grid(COLUMN_COUNT, ROW_COUNT), templates, strict=False):
            action = partial(self._select_part, template.name)
            ui.add_button(
                box, template.name.capitalize(), action, selected=template.name == self._selected_name
            )
        back_box, no_part_box, *_ = footer_box.split_grid(COLUMN_COUNT, 1)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_button(
            no_part_box, "No part", partial(self._select_part, None), selected=self._selected_name is None
        )

    def _select_part(self, name: str | None) -> None:
        self.close_screen()
        self._on_select(name)
