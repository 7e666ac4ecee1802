"""The on-screen keyboard, for names and titles."""

from collections.abc import Callable
from functools import partial

from recognizer.errors import InputError
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import GAP, ROW_HEIGHT, Ui
from sketch.render.box import Box
from sketch.render.shapes import Rect

LETTER_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.'")
SPECIAL_CHARACTER_ROWS = ("αβγθλμπτωΩ", "áàâäãåçñßø", "éèêëíìîïóò", "ôöõúùü()?°")
MAX_TEXT_LENGTH = 60


class TextEntryScreen(Screen):
    """Text input over another screen.

    `on_submit` may reject the text with a InputError, whose message is shown.
    """

    is_overlay = True

    def __init__(
        self, board: BoardContext, prompt: str, on_submit: Callable[[str], object], text: str = ""
    ) -> None:
        super().__init__(board)
        self.prompt, self.text, self.error_message = prompt, text, ""
        self._on_submit = on_submit

    def add_text_field(self, ui: Ui, box: Box, prompt_weight: float = 1) -> None:
        """Add the prompt or error message, and the text field, to `ui` at `box`.

        `prompt_weight` is the prompt's width relative to the field's.
        """
        prompt_box, field_box = box.split_columns(prompt_weight, 1)
        ui.add_label(
            prompt_box.with_inset(GAP, 0),
            self.error_message or self.prompt,
            colour="red" if self.error_message else "muted",
        )
        ui.draw_shapes(Rect(field_box, "accent", 2, "paper", corner_radius=10))
        ui.add_label(field_box.with_inset(16, 0), self.text + "|", 32)

    def append_text(self, text: str) -> None:
        """Append `text`, up to a total of `MAX_TEXT_LENGTH` characters."""
        self.text, self.error_message = (self.text + text)[:MAX_TEXT_LENGTH], ""

    def delete_last_character(self) -> None:
        """Delete the last character of the text."""
        self.text, self.error_message = self.text[:-1], ""

    def submit_text(self) -> None:
        """Pass the stripped text to `on_submit`, and close the screen unless that raises InputError."""
        try:
            self._on_submit(self.text.strip())
        except InputError as error:
            self.error_message = str(error)
        else:
            self.close_screen()

    def handle_key(self, name: str, text: str) -> None:
        """Close the screen on Escape, and append `text` if it is printable."""
        super().handle_key(name, text)
        if text.isprintable():
            self.append_text(text)


class KeyboardScreen(TextEntryScreen):
    """A QWERTY keyboard with a second layout of Greek and accented letters."""

    letter_rows = LETTER_ROWS
    is_shifted = False
    shows_special_characters = False

    def build_layout(self, ui: Ui) -> None:
        """Add the text field and the keys to `ui`."""
        content_box = ui.add_panel(ui.get_docked_box(1240, 5 * ROW_HEIGHT + 4 * GAP + 20))
        field_box, *rows = content_box.split_rows(1, 1, 1, 1, 1)
        self.add_text_field(ui, field_box)
        command_boxes = []
        for row, letters in zip(
            rows, SPECIAL_CHARACTER_ROWS if self.shows_special_characters else self.letter_rows, strict=True
        ):
            *key_boxes, first, second = row.split_columns(*[1] * len(letters), 1.8, 1.8)
            command_boxes += [first, second]
            for box, letter in zip(key_boxes, letters, strict=True):
                letter = letter.upper() if self.is_shifted else letter
                ui.add_button(box, letter, partial(self._type_letter, letter))
        delete_box, clear_box, shift_box, special_box, space_box, space_end_box, cancel_box, ok_box = (
            command_boxes
        )
        ui.add_button(delete_box, "Delete", self.delete_last_character, "delete", key="backspace")
        ui.add_button(clear_box, "Clear", partial(setattr, self, "text", ""))
        ui.add_button(
            shift_box,
            "Shift",
            partial(setattr, self, "is_shifted", not self.is_shifted),
            selected=self.is_shifted,
        )
        ui.add_button(
            special_box,
            "é θ °",
            partial(setattr, self, "shows_special_characters", not self.shows_special_characters),
            selected=self.shows_special_characters,
        )
        ui.add_button(Box.from_boxes([space_box, space_end_box]), "Space", partial(self.append_text, " "))
        ui.add_button(cancel_box, "Cancel", self.close_screen)
        ui.add_button(
            ok_box,
            "OK",
            self.submit_text if self.text.strip() else None,
            "check",
            style="primary",
            key="return",
        )

    def _type_letter(self, letter: str) -> None:
        self.append_text(letter)
        self.is_shifted = False


class LabelKeyboardScreen(KeyboardScreen):
    """A keyboard with the signs of a label, such as `k_1 = 2.5 kN/m`."""

    letter_rows = (*LETTER_ROWS[:2], "asdfghjkl=", "zxcvbnm_./")
