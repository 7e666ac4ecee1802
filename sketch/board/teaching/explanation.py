"""The screen that explains a recognition result: the matched primitives and the violated constraints."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from recognizer.geometry import Drawing, Primitive
from recognizer.geometry.planar import to_point
from recognizer.symbols import Explanation
from sketch.board.teaching.annotations import place_outline_labels, transform_outline
from sketch.board.teaching.async_result import AsyncResult
from sketch.board.teaching.text_card import Sentence, TextCard, split_drawing_and_card_areas
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.thumbnails import Strokes, build_ink_layer
from sketch.board.toolkit.ui import GAP, MARGIN, ROW_HEIGHT, Ui, capitalise_first_letter
from sketch.render.box import Box, ViewTransform
from sketch.render.markers import ARC_POINT_COUNT, to_points
from sketch.render.shapes import Layer, Path, Rect, Shape
from sketch.workbench.teaching.explanations import MatchReport, explain_top_matches

METHOD_LABELS = {
    "": "Combined",
    "network": "Network",
    "network-ordered": "Ordered network",
    "perceptual": "Perceptual",
}
STATUS_COLOURS = {"accepted": "green", "questionable": "orange", "refused": "red"}
PAIR_COLOURS = ("blue", "green", "purple", "orange")
UNMATCHED_COLOUR = "red"
PICTURE_MARGIN = 70


class ExplanationScreen(Screen):
    """Compares `strokes` with each candidate symbol that `explain_matches` returns, starting with `name`."""

    def __init__(
        self,
        board: BoardContext,
        strokes: Drawing,
        name: str | None = None,
        method: str = "",
        explain_matches: Callable[..., list[MatchReport]] = explain_top_matches,
    ) -> None:
        super().__init__(board)
        self._strokes, self._initial_name, self._method = tuple(strokes), name, method
        self._selected_name = name
        self._result = AsyncResult(board.workbench, explain_matches)
        self._card = TextCard()

    def build_layout(self, ui: Ui) -> None:
        """Add the drawn and taught pictures, the explanation card and the controls to `ui`."""
        is_current = self._result.request_result(self._strokes, self._initial_name, self._method or None)
        matches = self._result.value or []
        selected_match = next(
            (match for match in matches if match.name == self._selected_name), next(iter(matches), None)
        )
        panel = ui.get_docked_box(1416, 2 * ROW_HEIGHT + GAP + 28)
        drawing_area, card_box = split_drawing_and_card_areas(ui, panel)
        picture_boxes = drawing_area.split_columns(1, 1, gap=MARGIN)
        subtitle = "Pieces that matched share a colour and a number. Dashed pieces have no partner."
        ui.add_title(f"Why “{selected_match.name}”?" if selected_match else "Why?", subtitle)
        for box, heading in zip(picture_boxes, ("Drawn", "Taught"), strict=True):
            ui.draw_shapes(Rect(box, "faint", corner_radius=18))
            ui.add_label(Box(box.left + 22, box.top + 11, box.width - 44, 50), heading, 27, bold=True)
        if self._strokes:
            explanation = selected_match.explanation if selected_match else Explanation((), (), ())
            ui.draw_shapes(
                _build_comparison_layer(
                    self._strokes, explanation, *(box.with_inset(PICTURE_MARGIN) for box in picture_boxes)
                )
            )
        self._card.build_layout(
            ui,
            card_box,
            f"{METHOD_LABELS[self._method]} method",
            _build_card_sentences(selected_match, is_current),
        )
        upper_row, lower_row = ui.add_panel(panel).split_rows(1, 1)
        for box, match in zip(upper_row.split_grid(max(3, len(matches)), 1), matches, strict=False):
            action = partial(setattr, self, "_selected_name", match.name)
            ui.add_button(box, f"{match.name}  {match.score:.0%}", action, selected=match is selected_match)
        back_box, methods_box, next_page_box = lower_row.split_columns(1, 5, 1)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_options(methods_box, METHOD_LABELS, self._method, partial(setattr, self, "_method"))
        self._card.add_next_page_button(ui, next_page_box)


def _build_card_sentences(match: MatchReport | None, is_current: bool) -> list[Sentence]:
    if not is_current or match is None:
        return [("There is nothing in this ink to match." if is_current else "Looking…", "muted")]
    explanation = match.explanation
    matched_count = len({drawn_index for drawn_index, _ in explanation.pairs})
    return [
        (f"{match.status.capitalize()}, at {match.score:.0%}.", STATUS_COLOURS[match.status]),
        (f"Drawn pieces with a partner: {matched_count} of {len(explanation.drawn)}.", "muted"),
        *(
            (capitalise_first_letter(violation), "ink")
            for violation in explanation.violations or ["Nothing was violated."]
        ),
    ]


@lru_cache(4)
def _build_comparison_layer(
    strokes: Strokes, explanation: Explanation, drawn_box: Box, taught_box: Box
) -> Layer:
    def get_pair_style(taught_index: int) -> tuple[str, str]:
        return str(taught_index + 1), PAIR_COLOURS[taught_index % len(PAIR_COLOURS)]

    taught_by_drawn_index, matched_indices = (
        dict(explanation.pairs),
        {taught_index for _, taught_index in explanation.pairs},
    )
    view = ViewTransform.from_fit(Box.from_strokes(strokes), drawn_box)
    styles = [
        get_pair_style(taught_by_drawn_index[k]) if k in taught_by_drawn_index else ("", UNMATCHED_COLOUR)
        for k in range(len(explanation.drawn))
    ]
    shapes = [
        build_ink_layer(strokes, view, "faint", 5),
        *_build_primitive_shapes(explanation.drawn, styles, view),
    ]
    if explanation.taught:
        extent = Box.from_points(
            position
            for primitive in explanation.taught
            for position in to_points(primitive.sample_points(ARC_POINT_COUNT))
        )
        styles = [
            get_pair_style(k) if k in matched_indices else (str(k + 1), UNMATCHED_COLOUR)
            for k in range(len(explanation.taught))
        ]
        shapes += _build_primitive_shapes(
            explanation.taught, styles, ViewTransform.from_fit(extent, taught_box)
        )
    return Layer(tuple(shapes))


def _build_primitive_shapes(
    primitives: Sequence[Primitive], styles: Sequence[tuple[str, str]], view: ViewTransform
) -> list[Shape]:
    outlines = [
        transform_outline(to_points(primitive.sample_points(ARC_POINT_COUNT)), view)
        for primitive in primitives
    ]
    paths = [
        Path(tuple(map(to_point, outline.tolist())), colour, 4.5, dashed=colour == UNMATCHED_COLOUR)
        for outline, (_, colour) in zip(outlines, styles, strict=True)
    ]
    return [*paths, *place_outline_labels(styles, outlines)]
