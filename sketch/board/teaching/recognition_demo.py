"""A recognition demonstration: scores the basic shapes after every stroke, with a selectable method."""

from functools import partial

from recognizer.geometry import Point, Stroke
from sketch.board.teaching.async_result import AsyncResult
from sketch.board.teaching.explanation import METHOD_LABELS, STATUS_COLOURS, ExplanationScreen
from sketch.board.teaching.text_card import split_drawing_and_card_areas
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.thumbnails import Strokes, build_ink_layer, build_thumbnail
from sketch.board.toolkit.ui import ROW_HEIGHT, Ui
from sketch.reading.templates import load_templates
from sketch.render.box import Box, ViewTransform
from sketch.render.markers import build_fit_shapes
from sketch.render.shapes import Layer, Rect
from sketch.workbench.teaching.explanations import MatchReport, explain_shape_matches


class RecognitionDemoScreen(Screen):
    """Shows the score of each basic shape for the drawn strokes."""

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self._strokes: Strokes = ()
        self._cleared_strokes: Strokes = ()
        self._method = ""
        self._result = AsyncResult(board.workbench, explain_shape_matches)

    def build_layout(self, ui: Ui) -> None:
        """Add the fitted primitives, the scores and the controls to `ui`."""
        ui.add_title(
            "How recognition works",
            "Draw one of these shapes, at any size and angle, in one stroke or several.",
        )
        panel = ui.get_docked_box(1416, ROW_HEIGHT + 28)
        drawing_area, card_box = split_drawing_and_card_areas(ui, panel)
        # Request a result even without strokes, so that the method is loaded before the first one.
        self._result.request_result(self._strokes, None, self._method or None)
        has_result = self._result.resolved_arguments and self._result.resolved_arguments[0] and self._strokes
        matches = (self._result.value or []) if has_result else []
        if not self._strokes:
            ui.add_label(drawing_area, "Draw here", 44, "faint", "centre")
        elif matches:
            ui.draw_shapes(
                *(
                    shape
                    for primitive in matches[0].explanation.drawn
                    for shape in build_fit_shapes([primitive], 2.5)
                )
            )
        self._add_scores(ui, ui.add_panel(card_box).with_inset(14), matches)
        back_box, undo_box, clear_box, methods_box, explain_box = ui.add_panel(panel).split_columns(
            1, 1, 1, 5.4, 1
        )
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_button(
            undo_box,
            "Undo",
            self._undo_edit if self._strokes or self._cleared_strokes else None,
            "undo-2",
            key="ctrl+z",
        )
        ui.add_button(
            clear_box, "Clear", self._clear_strokes if self._strokes else None, "eraser", key="delete"
        )
        ui.add_options(methods_box, METHOD_LABELS, self._method, partial(setattr, self, "_method"))
        ui.add_button(
            explain_box, "Why?", self._open_explanation if matches else None, "circle-help", style="primary"
        )

    def get_scene_layers(self) -> list[Layer]:
        """Return the layer of the drawn strokes."""
        return [build_ink_layer(self._strokes, ViewTransform())]

    def create_gesture(self, position: Point) -> Gesture:
        """Return a gesture that draws a stroke and ignores taps."""
        return InkGesture(self._add_stroke, on_tap=id)

    def _add_scores(self, ui: Ui, box: Box, matches: list[MatchReport]) -> None:
        shapes = load_templates("shapes")
        heading_box, *rows = box.split_rows(0.8, *[1] * len(shapes))
        best_match = matches[0] if matches and matches[0].status != "refused" else None
        result_text = (
            best_match.name.capitalize() + "?" * (best_match.status == "questionable")
            if best_match
            else "None of these"
        )
        ui.add_label(
            heading_box,
            result_text if matches else "The shapes",
            52,
            "ink" if best_match else "muted",
            "centre",
            bold=True,
        )
        matches_by_name = {match.name: match for match in matches}
        for row, shape in zip(rows, shapes, strict=True):
            thumbnail_box, score_box = row.split_columns(1, 3, gap=20)
            label_box, bar_box = score_box.with_inset(0, row.height / 2 - 34).split_rows(2.4, 1)
            ui.draw_shapes(
                build_thumbnail(shape.examples[0].strokes, thumbnail_box.with_inset(10, row.height / 2 - 36))
            )
            match = matches_by_name.get(shape.name)
            ui.add_label(label_box, shape.name, 28, bold=match is not None and match is best_match)
            ui.draw_shapes(Rect(bar_box, fill="button", corner_radius=8))
            if match:
                ui.add_label(label_box, f"{match.score:.0%}", 28, "muted", "right")
                fill = STATUS_COLOURS[match.status] if match is best_match else "faint"
                ui.draw_shapes(
                    Rect(bar_box._replace(width=bar_box.width * match.score), fill=fill, corner_radius=8)
                )

    def _add_stroke(self, stroke: Stroke) -> None:
        self._strokes, self._cleared_strokes = (*self._strokes, stroke), ()

    def _undo_edit(self) -> None:
        self._strokes, self._cleared_strokes = self._cleared_strokes or self._strokes[:-1], ()

    def _clear_strokes(self) -> None:
        self._strokes, self._cleared_strokes = (), self._strokes

    def _open_explanation(self) -> None:
        self.board.open_screen(
            ExplanationScreen(self.board, self._strokes, None, self._method, explain_shape_matches)
        )
