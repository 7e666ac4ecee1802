"""The tray that corrects a label, or mends what a warning is about."""

from collections.abc import Callable, Iterable
from functools import partial

from sketch.board.screens.keyboard import LabelKeyboardScreen
from sketch.board.screens.keypad import KeypadScreen
from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.recognition_popup import RecognitionPopup
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.tray import Tray
from sketch.board.whiteboard.trays.values import ValuesTray
from sketch.mechanism import edits
from sketch.mechanism.annotations import Label
from sketch.mechanism.parts import Part, Source
lazy from recognizer.handwriting import parse_label

MAX_ALTERNATIVE_COUNT = 4


class LabelTray(Tray):
    """Offers the other readings of the ink of the source `source_id`, one tap each."""

    def __init__(self, whiteboard: WhiteboardState, source_id: int) -> None:
        super().__init__(whiteboard)
        self._source_id = source_id

    @property
    def _source(self) -> Source | None:
        return next(
            (source for source in self.workbench.mechanism.sources if source.id == self._source_id), None
        )

    @property
    def _label(self) -> Label | None:
        return next(
            (label for label in self.workbench.mechanism.labels if label.source == self._source_id), None
        )

    @property
    def _part(self) -> Part | None:
        return next((part for part in self.workbench.mechanism.parts if part.source == self._source_id), None)

    def is_outdated(self) -> bool:
        """Return whether the source no longer exists."""
        return self._source is None

    def get_highlighted_part_ids(self) -> Iterable[int]:
        """Return the ids of the parts that the label sets, or of the source's own part."""
        if label := self._label:
            return [part_id for target in label.targets for part_id in target.ids]
        return [part.id] if (part := self._part) else []

    def build_layout(self, ui: Ui) -> None:
        """Add the warning, the alternative readings and the commands to `ui`."""
        source, label = self._source, self._label
        assert source is not None
        message_row, *alternative_rows, command_row = self.add_panel_rows(ui, 1200, 3 if label else 2)
        message = source.warning or "Tap what this should say."
        ui.add_label(message_row.with_inset(12, 0), message, 28, colour="ink" if source.warning else "muted")
        if label:
            texts = dict.fromkeys([label.text, *(text for text, _ in label.ranked)])
            for box, text in zip(
                alternative_rows[0].split_grid(MAX_ALTERNATIVE_COUNT, 1), texts, strict=False
            ):
                ui.add_button(
                    box,
                    text.replace("_", ""),
                    partial(self._choose_alternative, text),
                    selected=text == label.text,
                )
        commands = self._list_commands(label)
        for box, (name, action, icon) in zip(command_row.split_grid(len(commands), 1), commands, strict=True):
            ui.add_button(box, name, action, icon)

    def _list_commands(self, label: Label | None) -> list[tuple[str, Callable[[], object], str | None]]:
        commands: list[tuple[str, Callable[[], object], str | None]] = []
        if part := self._part:
            commands.append(
                ("Set value", partial(self.whiteboard.open_tray, ValuesTray, part.id, part.points[0]), None)
            )
        else:
            reading = parse_label(label.text) if label else None
            if reading and reading.number is not None:
                prefix = f"{reading.name} = " if reading.name else ""
                commands.append(
                    (
                        "Number",
                        partial(self._open_keypad, prefix, reading.unit or reading.reference or ""),
                        "calculator",
                    )
                )
            commands.append(("Type", partial(self._open_keyboard, label.text if label else ""), "keyboard"))
            part_ids = [
                part_id
                for part_id in self.get_highlighted_part_ids()
                if part_id in self.workbench.mechanism.parts_by_id
            ]
            if label and part_ids:
                commands.append(
                    (
                        "Part",
                        partial(self.whiteboard.open_tray, ValuesTray, part_ids[0], label.at),
                        "sliders-horizontal",
                    )
                )
            commands.append(("Keep as ink", self._keep_as_ink, "pencil"))
        if not label:
            commands.append(("Read as", self._open_symbol_choices, "shapes"))
        return commands

    def _open_keypad(self, prefix: str, unit: str) -> None:
        def submit_number(text: str) -> None:
            has_unit = text[-1:].isalpha() or text.endswith(unit)
            self._set_text(prefix + text + ("" if has_unit else f" {unit}"))

        self.board.open_screen(
            KeypadScreen(self.board, prefix.replace("_", "") or "Value", submit_number, (unit,) * bool(unit))
        )

    def _open_keyboard(self, text: str) -> None:
        self.board.open_screen(LabelKeyboardScreen(self.board, "Label", self._set_text, text))

    def _open_symbol_choices(self) -> None:
        self.whiteboard.popup, self.whiteboard.tray = (
            RecognitionPopup(self.whiteboard, (self._source_id,)),
            None,
        )

    def _keep_as_ink(self) -> None:
        self.workbench.reread_source(self._source_id, None)
        self.close_tray()

    def _choose_alternative(self, text: str) -> None:
        """Set `text` and learn from it. A typed text may be a new value, so it teaches nothing."""
        source = self._source
        self._set_text(text)
        if source and self.board.kiosk_code is None:
            self.workbench.handwriting.add_correction(source.strokes, text)

    def _set_text(self, text: str) -> None:
        self.whiteboard.editor.apply_mechanism_edit(
            edits.set_label_text(self.workbench.mechanism, self._source_id, text)
        )
        self.close_tray()
