"""The symbol editor: examples, name, rotation and mirror options, and the part that the symbol represents."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from recognizer.errors import InputError
from recognizer.geometry import Point, Stroke
from recognizer.symbols import Example, Symbol
from sketch.board.screens.keyboard import KeyboardScreen
from sketch.board.teaching.annotations import LEGEND_TEXT, build_constraint_annotations, build_port_markers
from sketch.board.teaching.async_result import AsyncResult
from sketch.board.teaching.part_chooser import PartChooserScreen
from sketch.board.teaching.text_card import Sentence, TextCard, split_drawing_and_card_areas
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.thumbnails import build_ink_layer, build_thumbnail
from sketch.board.toolkit.ui import Ui, capitalise_first_letter
from sketch.mechanism.kind import Port
from sketch.render.box import Box, ViewTransform
from sketch.render.shapes import Layer
from sketch.workbench.teaching.draft import SymbolDraft
from sketch.workbench.teaching.example_analysis import ExampleAnalysis, analyse_example
from sketch.workbench.teaching.symbols import SymbolEditor
from sketch.workbench.teaching.validation import complete_symbol, is_builtin_name

PANEL_HEIGHT = 290
EXAMPLES_PER_PAGE = 4
SEGMENT_POINT_TOLERANCE, PORT_SNAP_DISTANCE = 16.0, 18.0


class SymbolEditorScreen(Screen):
    """Edits `symbol`, starting at its example `index`, or creates a new symbol if `symbol` is None."""

    def __init__(self, board: BoardContext, symbol: Symbol | None = None, index: int = 0) -> None:
        super().__init__(board)
        self._original_name = symbol.name if symbol else None
        self._draft_history = [
            SymbolDraft(symbol, index) if symbol else SymbolDraft(Symbol("", (Example(()),)))
        ]
        self._editor = SymbolEditor(board.workbench)
        self._analysis_result = AsyncResult(board.workbench, analyse_example)
        self._card = TextCard()
        self._drawing_area = board.metrics.area
        self._view_cache: dict[tuple[Stroke, Box], ViewTransform] = {}
        self._annotation_cache: tuple[object, Layer] = None, Layer()
        self._is_saving = self._has_warned = False

    @property
    def draft(self) -> SymbolDraft:
        """The current state of the symbol being edited."""
        return self._draft_history[-1]

    def build_layout(self, ui: Ui) -> None:
        """Add the instructions, the analysis card, the examples and the controls to `ui`."""
        panel = ui.get_docked_box(1416, PANEL_HEIGHT)
        self._drawing_area, card_box = split_drawing_and_card_areas(ui, panel)
        if self.draft.example.strokes:
            self._analysis_result.request_result(
                self.draft.symbol, self.draft.example_index, self._original_name
            )
        name = self.draft.symbol.name
        ui.add_title(
            f"Teach “{name}”" if name else "Teach a symbol",
            "" if self._next_port else self._get_instruction_text(),
        )
        if port := self._next_port:
            ui.add_label(Box(40, 88, ui.area.width - 80, 40), f"Tap {port.prompt}.", 30, "accent", bold=True)
        elif not self.draft.example.strokes:
            ui.add_label(self._drawing_area, "Draw it here", 44, "faint", "centre")
        elif self._analysis:
            ui.add_label(
                Box(
                    self._drawing_area.left + 28,
                    self._drawing_area.bottom - 36,
                    self._drawing_area.width - 40,
                    32,
                ),
                LEGEND_TEXT,
                21,
                "purple",
            )
        self._card.build_layout(ui, card_box, "What it has learned", self._build_card_sentences())
        upper_row, footer_box = ui.add_panel(panel).split_rows(3, 1)
        examples_box, settings_box = upper_row.split_columns(1.45, 1, gap=20)
        self._add_example_cards(ui, examples_box)
        self._add_setting_buttons(ui, settings_box)
        self._add_command_buttons(ui, footer_box)

    def get_scene_layers(self) -> list[Layer]:
        """Return the layers of the current example's ink and annotations."""
        analysis, view, example = self._analysis, self._view, self.draft.example
        ports = example.ports or (analysis.ports if analysis and not self._next_port else {})
        key = analysis, view, ports
        if key != self._annotation_cache[0]:
            annotations = build_constraint_annotations(analysis, view) if analysis else []
            self._annotation_cache = key, Layer((*annotations, *build_port_markers(ports, view)))
        return [build_ink_layer(example.strokes, view, "muted/70"), self._annotation_cache[1]]

    def create_gesture(self, position: Point) -> Gesture:
        """Return a gesture that adds a stroke, or on a tap sets a port or toggles a segment point."""
        return InkGesture(self._add_stroke, self._handle_tap)

    def close_screen(self) -> None:
        """Close the screen. If that would discard drawings, the first call only shows a warning."""
        if len(self._draft_history) > 1 and self.draft.nonempty_examples and not self._has_warned:
            self._has_warned = True
            self.board.show_notice("This is not saved yet. Cancel again to throw it away.")
        else:
            super().close_screen()

    @property
    def _analysis(self) -> ExampleAnalysis | None:
        """The latest analysis. It stays valid while strokes are only appended to the same example."""
        if self._analysis_result.resolved_arguments is None:
            return None
        symbol, index, _ = self._analysis_result.resolved_arguments
        analysed_strokes = symbol.examples[index].strokes
        return (
            self._analysis_result.value
            if self.draft.example.strokes[: len(analysed_strokes)] == analysed_strokes
            else None
        )

    @property
    def _next_port(self) -> Port | None:
        return next(iter(self.draft.unplaced_ports), None)

    @property
    def _view(self) -> ViewTransform:
        """The transform that fits a stored example to the drawing area; the identity for a new example."""
        strokes = self.draft.example.strokes
        if not strokes or not any(
            strokes[0] is e.strokes[0] for e in self._draft_history[0].nonempty_examples
        ):
            return ViewTransform()
        fitted_view = ViewTransform.from_fit(Box.from_strokes(strokes), self._drawing_area.with_inset(110))
        return self._view_cache.setdefault((strokes[0], self._drawing_area), fitted_view)

    def _get_instruction_text(self) -> str:
        if not self.draft.example.strokes:
            return "Draw it as you always do. One example is enough; more make it surer."
        return "Tap the ink to add a segment point, or tap one to remove it."

    def _build_card_sentences(self) -> list[Sentence]:
        analysis, symbol = self._analysis, self.draft.symbol
        if analysis is None:
            return [("Looking…" if self.draft.example.strokes else "Nothing yet.", "muted")]
        similar_symbols = [
            f"“{name}” ({score:.0%})" for name, score in analysis.similar_symbols if name != symbol.stands_for
        ]
        warning = (
            [(f"It resembles {' and '.join(similar_symbols[:2])}, so they may be mixed up.", "red")]
            if similar_symbols
            else []
        )
        rotation_note = [("It may turn. As drawn here:", "muted")] if symbol.any_angle else []
        return [*warning, *rotation_note, *((sentence, "ink") for sentence in analysis.sentences)]

    def _add_example_cards(self, ui: Ui, box: Box) -> None:
        draft, first_index = (
            self.draft,
            self.draft.example_index - self.draft.example_index % EXAMPLES_PER_PAGE,
        )
        *cells, pager_box = box.split_columns(*[1] * EXAMPLES_PER_PAGE, 0.55)
        for cell, (index, example) in zip(
            cells, list(enumerate(draft.symbol.examples))[first_index:], strict=False
        ):
            thumbnail_box = ui.add_card(
                cell,
                f"Example {index + 1}",
                partial(self._select_example, index),
                index == draft.example_index,
            )
            ui.draw_shapes(build_thumbnail(example.strokes, thumbnail_box.with_inset(6)))
        previous_box, next_box = pager_box.split_rows(1, 1)
        if len(draft.symbol.examples) > EXAMPLES_PER_PAGE:
            has_next_page = first_index + EXAMPLES_PER_PAGE < len(draft.symbol.examples)
            ui.add_button(
                previous_box,
                "Earlier",
                partial(self._select_example, first_index - 1) if first_index else None,
                "chevron-left",
            )
            ui.add_button(
                next_box,
                "Later",
                partial(self._select_example, first_index + EXAMPLES_PER_PAGE) if has_next_page else None,
                "chevron-right",
            )

    def _add_setting_buttons(self, ui: Ui, box: Box) -> None:
        symbol = self.draft.symbol
        upper_row, lower_row = box.split_rows(1, 1)
        name_box, rotation_box, mirror_box = upper_row.split_columns(1, 1, 1)
        part_box, ports_box = lower_row.split_columns(2.04, 1)
        ui.add_button(name_box, "Name", self._prompt_for_name, "keyboard")
        ui.add_button(
            rotation_box,
            "May turn",
            partial(self._update_symbol, any_angle=not symbol.any_angle),
            "rotate-cw",
            selected=symbol.any_angle,
        )
        ui.add_button(
            mirror_box,
            "May mirror",
            partial(self._update_symbol, mirrored=not symbol.mirrored),
            "flip-horizontal-2",
            selected=symbol.mirrored,
        )
        label = f"Stands for: {symbol.stands_for.capitalize()}" if symbol.stands_for else "Stands for a part"
        chooser = PartChooserScreen(self.board, symbol.stands_for, self._set_represented_part)
        ui.add_button(
            part_box, label, partial(self.board.open_screen, chooser), "cog", selected=bool(symbol.stands_for)
        )
        can_set_ports = symbol.stands_for and self.draft.example.strokes
        ui.add_button(
            ports_box,
            "Mark points",
            partial(self._push_draft, self.draft.restart_port_placement()) if can_set_ports else None,
            "crosshair",
        )

    def _add_command_buttons(self, ui: Ui, box: Box) -> None:
        draft, has_strokes = self.draft, bool(self.draft.example.strokes)
        cancel_box, undo_box, remove_box, add_box, next_page_box, save_box = box.split_columns(
            1, 1, 1.35, 1.5, 1, 1.2
        )
        ui.add_button(cancel_box, "Cancel", self.close_screen, "x")
        ui.add_button(
            undo_box,
            "Undo",
            self._draft_history.pop if len(self._draft_history) > 1 else None,
            "undo-2",
            key="ctrl+z",
        )
        can_remove = has_strokes or len(draft.symbol.examples) > 1
        ui.add_button(
            remove_box,
            "Remove example",
            partial(self._push_draft, draft.without_example()) if can_remove else None,
            "trash-2",
        )
        ui.add_button(
            add_box,
            "Another example",
            partial(self._push_draft, draft.with_new_example()) if has_strokes else None,
            "plus",
        )
        self._card.add_next_page_button(ui, next_page_box)
        can_save = draft.nonempty_examples and not self._is_saving
        ui.add_button(
            save_box, "Save", self._save_symbol if can_save else None, "check", style="primary", key="return"
        )

    def _push_draft(self, draft: SymbolDraft) -> None:
        self._draft_history.append(draft)
        self._has_warned = False

    def _update_symbol(self, **changes: Any) -> None:
        self._push_draft(self.draft.with_symbol_fields(**changes))

    def _select_example(self, index: int) -> None:
        self._draft_history[-1] = self.draft.with_selected_example(index)

    def _add_stroke(self, stroke: Stroke) -> None:
        self._push_draft(self.draft.with_stroke(self._view.unmap_stroke(stroke)))

    def _handle_tap(self, position: Point) -> None:
        view = self._view
        position = view.unmap_point(position)
        if self._next_port:
            landmarks = self._analysis.landmarks if self._analysis else ()
            nearby_landmarks = [
                landmark
                for landmark in landmarks
                if math.dist(landmark, position) * view.scale < PORT_SNAP_DISTANCE
            ]
            self._push_draft(
                self.draft.with_port(
                    min(nearby_landmarks, key=partial(math.dist, position), default=position)
                )
            )
        else:
            self._push_draft(
                self.draft.with_cut_toggled(position, SEGMENT_POINT_TOLERANCE / view.scale)
                or self.draft.with_stroke(Stroke([position]))
            )

    def _set_represented_part(self, part_name: str | None) -> None:
        draft = self.draft.with_part_kind(part_name)
        if draft.symbol.name:
            self._editor.validate_name(draft.symbol, self._original_name)
        self._push_draft(draft)

    def _prompt_for_name(self, save_afterwards: bool = False) -> None:
        def submit_name(name: str) -> None:
            draft = (
                self.draft.with_part_kind(name)
                if is_builtin_name(name) and not self.draft.symbol.stands_for
                else self.draft
            )
            self._editor.validate_name(replace(draft.symbol, name=name), self._original_name)
            self._push_draft(draft.with_symbol_fields(name=name))
            if save_afterwards:
                self._save_symbol()

        self.board.open_screen(
            KeyboardScreen(self.board, "What is it called?", submit_name, self.draft.symbol.name)
        )

    def _save_symbol(self) -> None:
        if self.board.kiosk_code is not None:
            raise InputError("symbols cannot be changed in kiosk mode")
        if not self.draft.symbol.name:
            self._prompt_for_name(save_afterwards=True)
        elif self.draft.lacks_ports:
            self._push_draft(self.draft.restart_port_placement())
            self.board.show_notice("Before saving, mark its attachment points.")
        else:
            self._is_saving = True
            symbol = replace(self.draft.symbol, examples=self.draft.nonempty_examples)
            self.board.workbench.submit_background_job(
                complete_symbol,
                symbol,
                on_success=partial(self._store_validated_symbol, self.draft),
                on_error=self._handle_save_error,
            )

    def _store_validated_symbol(self, saved_draft: SymbolDraft, symbol: Symbol) -> None:
        self._is_saving = False
        self._editor.save_symbol(
            symbol, self._original_name if self._original_name in self._editor.symbols else None
        )
        self._original_name = symbol.name
        if self.draft.symbol is saved_draft.symbol:  # otherwise stay open, to keep edits made during the save
            self.board.close_screen(self)
        self.board.show_notice(f"“{symbol.name}” is saved.")

    def _handle_save_error(self, message: str) -> None:
        self._is_saving = False
        self.board.show_notice(capitalise_first_letter(message))
