"""The help sheet of built-in symbols, and the list for naming a symbol manually."""

import math
from collections.abc import Callable
from functools import partial

from recognizer.geometry import Point
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.thumbnails import build_ink_layer
from sketch.board.toolkit.ui import Ui, capitalise_first_letter
from sketch.reading.templates import symbol_sheet
from sketch.render.box import Box, ViewTransform
from sketch.render.markers import build_paragraph
from sketch.render.shapes import Rect

SHEET_COLUMN_COUNT = 6
NAME_COLUMN_COUNT, NAME_ROW_COUNT = 7, 3


class SymbolSheetScreen(Screen):
    """Shows how to draw each built-in symbol."""

    def build_layout(self, ui: Ui) -> None:
        """Add a card for each symbol to `ui`."""
        ui.add_title(
            "How to draw",
            "Any size, any angle, in any order. Press Done after each symbol, or after them all.",
        )
        templates = symbol_sheet()
        footer_box = ui.get_docked_box(240, 100)
        area = Box(30, 146, ui.area.width - 60, footer_box.top - 160)
        for cell, template in zip(
            area.split_grid(SHEET_COLUMN_COUNT, math.ceil(len(templates) / SHEET_COLUMN_COUNT), gap=12),
            templates,
            strict=False,
        ):
            picture_box, name_box, description_box = cell.with_inset(12).split_rows(4.3, 1.3, 3, gap=0)
            strokes = template.examples[0].strokes
            view = ViewTransform.from_fit(Box.from_strokes(strokes), picture_box.with_inset(10, 8), 1.0)
            ui.draw_shapes(Rect(cell, "faint", fill="panel", corner_radius=14))
            ui.draw_shapes(build_ink_layer(strokes, view, "accent", 3))
            ui.add_label(name_box, template.name.capitalize(), 27, align="centre", bold=True)
            ui.draw_shapes(*build_paragraph(template.drawn_as, description_box, 18, "muted", "centre"))
        ui.add_button(ui.add_panel(footer_box), "Back", self.close_screen, "arrow-left", key="f1")

    def create_gesture(self, position: Point) -> Gesture:
        """Close the screen, and ignore the contact."""
        self.close_screen()
        return Gesture()


class SymbolNameScreen(Screen):
    """Lists the built-in and taught symbol names, and passes the selected one to `on_select`."""

    is_overlay = True
    _page_index = 0

    def __init__(self, board: BoardContext, on_select: Callable[[str], object]) -> None:
        super().__init__(board)
        self._on_select = on_select
        taught_names = [symbol.name for symbol in board.workbench.taught]
        self._names = list(dict.fromkeys([template.name for template in symbol_sheet()] + taught_names))

    def build_layout(self, ui: Ui) -> None:
        """Add one page of name buttons to `ui`."""
        list_box, footer_box = ui.add_panel(ui.get_docked_box(1300, 308)).split_rows(NAME_ROW_COUNT, 0.95)
        page_size = NAME_COLUMN_COUNT * NAME_ROW_COUNT
        for box, name in zip(
            list_box.split_grid(NAME_COLUMN_COUNT, NAME_ROW_COUNT),
            self._names[self._page_index * page_size :],
            strict=False,
        ):
            ui.add_button(box, capitalise_first_letter(name), partial(self._select_name, name))
        back_box, prompt_box, pager_box = footer_box.split_columns(1, 3.4, 2.6)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_label(prompt_box, "What did you draw?", colour="muted", align="centre")
        if len(self._names) > page_size:
            ui.add_pager(
                pager_box,
                self._page_index,
                math.ceil(len(self._names) / page_size),
                partial(setattr, self, "_page_index"),
            )

    def _select_name(self, name: str) -> None:
        self.close_screen()
        self._on_select(name)
