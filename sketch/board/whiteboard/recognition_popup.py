"""The popup beside recognized ink that shows the result and its alternatives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from recognizer import Stroke
from recognizer.geometry import Point
from recognizer.symbols import ACCEPTANCE_SCORE
from sketch.board.screens.symbol_sheet import SymbolNameScreen
from sketch.board.teaching import ExplanationScreen, create_correction_command
from sketch.board.toolkit.ui import FONT_SIZE, ROW_HEIGHT, Ui, capitalise_first_letter
from sketch.board.whiteboard.panel import Panel, exclude_toolbar
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.viewport import list_label_boxes
from sketch.mechanism.kinds import get_family, list_choices, setting
from sketch.mechanism.parts import Source
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width
from sketch.render.obstacles import count_overlaps
from sketch.render.shapes import Rect
from sketch.workbench.worker_state import WorkerState

ALTERNATIVE_COUNT = 2
INK_CLEARANCE = 70  # leaves space to start the next part
CAPTION_SIZE = (110, 50)  # the room beside a part that its caption may take
LABEL_OPTIONS = ("weight", "normal", "reaction")  # listed only if inferred from context


class PopupOption(NamedTuple):
    """One button of the popup."""

    label: str
    action: Callable[[], object]
    selected: bool = False


class RecognitionPopup(Panel):
    """Labels each symbol in `source_ids`, and shows options for the last.

    A tap on another opens its own popup.
    """

    def __init__(self, whiteboard: WhiteboardState, source_ids: Sequence[int]) -> None:
        self._whiteboard, self._board, self._workbench = whiteboard, whiteboard.board, whiteboard.workbench
        self._source_ids = source_ids
        self._initial_names: dict[int, str | None] = {}
        self._selected_names: dict[int, str | None] = {}
        self._ranked_names: dict[tuple[Stroke, ...], list[str] | None] = {}  # None until the worker responds

    def build_layout(self, ui: Ui) -> None:
        """Add the option buttons to `ui`, unless a simulation is playing."""
        if not (sources := self._list_sources()):
            return
        source = sources[-1]
        if (ranked_names := self._request_ranked_names(source.strokes)) is None:
            return
        symbol_options = self._build_symbol_options(source, ranked_names)
        rows = [row for row in (symbol_options, self._build_role_options(source)) if row]
        widths = [
            [min(220, measure_text_width(option.label, FONT_SIZE, True)) + 34 for option in row]
            for row in rows
        ]
        box = self._choose_popup_box(
            ui, source, max(sum(row) + 4 * len(row) for row in widths) + 8, len(rows) * (ROW_HEIGHT + 4) + 8
        )
        self._whiteboard.control_boxes.append(box)
        ui.draw_shapes(Rect(box, "faint", fill="panel", corner_radius=16))
        for row_box, row, weights in zip(
            box.with_inset(6).split_rows(*[1] * len(rows), gap=4), rows, widths, strict=True
        ):
            for cell, option in zip(row_box.split_columns(*weights, gap=4), row, strict=True):
                ui.add_button(cell, option.label, option.action, selected=option.selected, passes_drags=True)

    def _request_ranked_names(self, strokes: tuple[Stroke, ...]) -> list[str] | None:
        """Return the symbols that `strokes` resemble, best first, or None while the worker ranks them."""
        if strokes not in self._ranked_names:
            self._ranked_names[strokes] = None
            self._workbench.submit_job(
                WorkerState.rank_symbol_names,
                strokes,
                on_success=lambda names: self._ranked_names.update({strokes: names}),
                on_error=lambda _: self._ranked_names.update({strokes: []}),
            )
        return self._ranked_names[strokes]

    def list_name_tags(self) -> list[tuple[str, Point]]:
        """Return the name of each symbol but the last, anchored at the middle of its longest stroke."""
        tags = []
        for source in self._list_sources()[:-1]:
            stroke = max(source.strokes, key=lambda stroke: stroke.length)
            x, y = stroke.interpolate_points(np.array([stroke.length / 2]))[0].tolist()
            tags.append((_format_name(self._get_symbol_name(source)), (x, y)))
        return tags

    def _list_sources(self) -> list[Source]:
        """Return the named sources or, if there are none, the last one. None are shown in a run."""
        if self._whiteboard.playback.is_playing:
            return []
        sources = [s for s in self._workbench.mechanism.sources if s.id in self._source_ids and s.strokes]
        return [source for source in sources if self._get_symbol_name(source)] or sources[-1:]

    def _get_symbol_name(self, source: Source) -> str | None:
        """Return the symbol name of `source`.

        A taught symbol that represents no part stays ink, but has a name.
        """
        if source.name:
            return source.name
        accepted_name = next((name for name, score in source.ranked[:1] if score >= ACCEPTANCE_SCORE), None)
        candidate_name = self._selected_names.get(source.id) if source.picked else accepted_name
        return (
            candidate_name
            if any(s.name == candidate_name and not s.stands_for for s in self._workbench.taught)
            else None
        )

    def _build_symbol_options(self, source: Source, ranked_names: list[str]) -> list[PopupOption]:
        current_name = self._get_symbol_name(source)
        # Keeps the option order stable.
        initial_name = self._initial_names.setdefault(source.id, current_name)
        alternative_names = [name for name in ranked_names if name != initial_name][:ALTERNATIVE_COUNT]
        names = dict.fromkeys([initial_name, *alternative_names, current_name, None])
        options = [
            PopupOption(_format_name(name), partial(self._select_name, source, name), name == current_name)
            for name in names
        ]
        options.append(
            PopupOption(
                "Other…",
                lambda: self._board.open_screen(
                    SymbolNameScreen(self._board, partial(self._select_name, source))
                ),
            )
        )
        options.append(
            PopupOption(
                "Why?",
                lambda: self._board.open_screen(ExplanationScreen(self._board, source.strokes, current_name)),
            )
        )
        teach_command = (
            create_correction_command(self._board, replace(source, name=current_name))
            if source.picked
            else None
        )
        return options + (
            [PopupOption(teach_command.label, teach_command.action)]
            if teach_command and teach_command.action
            else []
        )

    def _build_role_options(self, source: Source) -> list[PopupOption]:
        """Return the role options of an arrow: a force, an initial velocity, a motor or an annotation."""
        for part in self._workbench.mechanism.parts:
            for choice in list_choices(part) if part.source == source.id else ():
                if choice.key == "acts_as" and (get_family(part) == "load"):
                    current_role = setting(part, choice.key)
                    options = [
                        o
                        for o in choice.options
                        if o.key not in LABEL_OPTIONS or o.key == part.assumed.get(choice.key)
                    ]
                    return [
                        PopupOption(o.label, partial(self._set_role, part.id, o.key), o.key == current_role)
                        for o in options
                    ]
        return []

    def _select_name(self, source: Source, name: str | None) -> None:
        if name == self._get_symbol_name(source):
            self._whiteboard.popup = None
        else:
            self._selected_names[source.id] = name
            self._workbench.reread_source(source.id, name)

    def _set_role(self, part_id: int, role: str) -> None:
        self._whiteboard.editor.set_value(part_id, "acts_as", role)

    def _compute_ink_box(self, source: Source) -> Box:
        return self._whiteboard.view.map_box(Box.from_strokes(source.strokes))

    def _choose_popup_box(self, ui: Ui, source: Source, width: float, height: float) -> Box:
        """Return the `width` by `height` box beside the ink of `source` that overlaps the drawing least."""
        ink_box, view = self._compute_ink_box(source), self._whiteboard.view
        (x, y), x_offset, y_offset = (
            ink_box.centre,
            (ink_box.width + width) / 2 + 2 * INK_CLEARANCE,
            (ink_box.height + height) / 2 + INK_CLEARANCE,
        )
        available_area = exclude_toolbar(ui.area).with_inset(20)
        offsets = [
            (factor * x_sign * x_offset, factor * y_sign * y_offset)
            for factor in (1, 1.5, 2.2)
            for x_sign, y_sign in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
        ]
        mechanism = self._workbench.mechanism
        figure_boxes = [
            *(Box.from_points(part.points).with_inset(-part.radius - 20) for part in mechanism.parts),
            *list_label_boxes(mechanism),
        ]
        figure_boxes = [ink_box, ink_box, *map(view.map_box, figure_boxes), *self._whiteboard.control_boxes]
        boxes = [
            Box.from_centre((x + dx, y + dy), width, height).clamp_to_box(available_area)
            for dx, dy in offsets
        ]
        costs = 10 * count_overlaps(boxes, figure_boxes) + count_overlaps(
            [box.with_inset(-CAPTION_SIZE[0], -CAPTION_SIZE[1]) for box in boxes], figure_boxes
        )
        return boxes[int(costs.argmin())]


def _format_name(name: str | None) -> str:
    return capitalise_first_letter(name) if name else "Ink"
