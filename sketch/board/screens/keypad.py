"""The on-screen keypad, for values with units."""

from collections.abc import Callable, Sequence
from functools import partial

from sketch.board.screens.keyboard import TextEntryScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.ui import GAP, ROW_HEIGHT, Ui

DIGIT_ROWS = ("789−", "456.", "1230")


class KeypadScreen(TextEntryScreen):
    """A numeric keypad. A unit key submits the value in that unit; OK submits it as typed."""

    def __init__(
        self, board: BoardContext, prompt: str, on_submit: Callable[[str], object], units: Sequence[str] = ()
    ) -> None:
        super().__init__(board, prompt, on_submit)
        self._units = units

    def build_layout(self, ui: Ui) -> None:
        """Add the text field and the digit, unit and command keys to `ui`."""
        field_box, *rows = ui.add_panel(ui.get_docked_box(920, 4 * ROW_HEIGHT + 3 * GAP + 20)).split_rows(
            1, 1, 1, 1
        )
        self.add_text_field(ui, field_box, prompt_weight=2)
        unit_boxes, command_boxes = [], []
        for row, digits in zip(rows, DIGIT_ROWS, strict=True):
            *key_boxes, unit_box, command_box = row.split_columns(1, 1, 1, 1, 1.5, 1.7)
            unit_boxes.append(unit_box)
            command_boxes.append(command_box)
            for box, digit in zip(key_boxes, digits, strict=True):
                ui.add_button(box, digit, partial(self.append_text, digit))
        for box, unit_name in zip(unit_boxes, self._units, strict=False):
            ui.add_button(
                box,
                unit_name,
                partial(self._submit_with_unit, unit_name) if self.text else None,
                selected=unit_name == self._units[0],
            )
        ui.add_button(command_boxes[0], "Delete", self.delete_last_character, "delete", key="backspace")
        ui.add_button(command_boxes[1], "Cancel", self.close_screen)
        ui.add_button(
            command_boxes[2],
            "OK",
            self.submit_text if self.text else None,
            "check",
            style="primary",
            key="return",
        )

    def _submit_with_unit(self, unit: str) -> None:
        number_text, self.text = self.text, f"{self.text} {unit}"
        self.submit_text()
        self.text = number_text
