"""The tray that edits the values of a part."""

import math
from collections.abc import Iterable
from functools import partial

from recognizer.geometry import Point
from sketch.board.screens.keypad import KeypadScreen
from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.recognition_popup import RecognitionPopup
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.plot import PlotTray
from sketch.board.whiteboard.trays.tray import Tray
from sketch.mechanism import edits
from sketch.mechanism.kinds import KINDS, get_family, list_choices, setting
from sketch.mechanism.parts import Part, UnitSystem
from sketch.mechanism.settings import Choice, Quantity
from sketch.mechanism.units import extract_unit, format_value
from sketch.mechanism.us_units import US_UNITS
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width
from sketch.render.trace import create_traced_point
from sketch.workbench.selection import Selection

MIN_TAB_WIDTH = 125
MAX_TAB_COUNT = 5  # above it, the advanced settings are listed separately
MIN_LOG_SCALE_RATIO = 20  # a slider with at least this max/min ratio is logarithmic
ALTERNATIVE_UNITS = {
    "kg": ("g", "t"),
    "m": ("cm", "mm"),
    "N": ("kN",),
    "N/m": ("kN/m",),
    "N·m": ("kN·m",),
    "N·m²": ("kN·m²", "MN·m²"),
    "m/s": ("km/h",),
    "rad/s": ("Hz", "rpm"),
    "°": ("rad",),
}


class ValuesTray(Tray):
    """Edits the part `part_id`.

    If `assumption_key` is given, that choice advances to its next option immediately.
    """

    def __init__(
        self,
        whiteboard: WhiteboardState,
        part_id: int,
        tap_position: Point,
        assumption_key: str | None = None,
    ) -> None:
        super().__init__(whiteboard)
        self._part_id, self._selected_key = part_id, assumption_key
        self._traced_point = create_traced_point(whiteboard.playback.pose, part_id, tap_position)
        self._slider_range: tuple[float, float] | None = None  # fixed during a drag
        self._undo_token = object()
        self._is_joining = False
        self._shows_advanced = any(
            c.key == assumption_key and c.is_advanced for c in list_choices(self._part)
        )
        for choice in list_choices(self._part):
            if choice.key == assumption_key:
                keys = [option.key for option in choice.options]
                self._set_value(
                    choice.key, keys[(keys.index(str(setting(self._part, choice.key))) + 1) % len(keys)]
                )

    @property
    def _part(self) -> Part:
        return self.workbench.mechanism.parts_by_id[self._part_id]

    def is_outdated(self) -> bool:
        """Return whether the part no longer exists."""
        return self._part_id not in self.workbench.mechanism.parts_by_id

    def get_highlighted_part_ids(self) -> Iterable[int]:
        """Return the id of the edited part."""
        return (self._part_id,)

    def handle_part_tap(self, part_id: int, position: Point) -> bool:
        """Join the edited part to `part_id` at `position` if Join is active, and return whether it was."""
        was_joining, self._is_joining = self._is_joining, False
        if was_joining:
            self.whiteboard.editor.apply_mechanism_edit(
                edits.join(self.workbench.mechanism, self._part_id, part_id, position)
            )
        return was_joining

    def build_layout(self, ui: Ui) -> None:
        """Add a tab for each value, the editor of the selected one, and the commands to `ui`."""
        part, unit_system = self._part, self.workbench.mechanism.unit_system
        fields = edits.fields(self.workbench.mechanism, part.id)
        tabs: list[tuple[Quantity | Choice, str]] = [
            (q, format_value(value, q.unit, unit_system)) for q, value in fields
        ]
        tabs += [
            (choice, choice.get_option(setting(part, choice.key)).label) for choice in list_choices(part)
        ]
        has_more_tab = len(tabs) > MAX_TAB_COUNT and any(tab.is_advanced for tab, _ in tabs)
        tabs = [tab for tab in tabs if not has_more_tab or tab[0].is_advanced == self._shows_advanced]
        # Widths depend only on the labels, so that tabs do not move when a value changes.
        widths = [max(MIN_TAB_WIDTH, measure_text_width(tab.label, 18) + 20) for tab, _ in tabs]
        widths += [MIN_TAB_WIDTH] * has_more_tab
        *value_rows, command_row = self.add_panel_rows(
            ui, max(1416, sum(widths) + 4 * len(widths) + 20), 3 if tabs else 1
        )
        self._add_command_buttons(ui, command_row, part)
        if not tabs:
            return
        entry = next((entry for entry, _ in tabs if entry.key == self._selected_key), tabs[0][0])
        boxes = value_rows[0].split_columns(*widths, *[MIN_TAB_WIDTH] * (6 - len(widths)), gap=4)
        for box, (tab, value) in zip(boxes, tabs, strict=False):
            ui.add_tab(box, tab.label, value, partial(self._select_tab, tab.key), selected=tab is entry)
        if has_more_tab:
            more_text = "Back" if self._shows_advanced else "More"
            ui.add_tab(boxes[len(tabs)], "Settings", more_text, self._toggle_advanced, selected=False)
        if isinstance(entry, Choice):
            labels = {option.key: option.label for option in entry.options}
            row = value_rows[1]._replace(width=min(value_rows[1].width, 260 * len(labels)))
            ui.add_options(row, labels, str(setting(part, entry.key)), partial(self._set_value, entry.key))
        else:
            self._add_number_editor(ui, value_rows[1], entry, dict(fields)[entry])

    def _add_number_editor(self, ui: Ui, row: Box, quantity: Quantity, value: float) -> None:
        keypad_box, slider_box = row.split_columns(1, 3.4)
        min_value, max_value = self._slider_range or (
            min(quantity.slider_range[0], value),
            max(quantity.slider_range[1], value),
        )
        is_logarithmic = min_value > 0 and max_value / min_value >= MIN_LOG_SCALE_RATIO

        def handle_slide(fraction: float, is_released: bool) -> None:
            exact_value = (
                min_value * (max_value / min_value) ** fraction
                if is_logarithmic
                else min_value + fraction * (max_value - min_value)
            )
            step = 10 ** math.floor(
                math.log10(exact_value / 10 if is_logarithmic else (max_value - min_value) / 20)
            )
            self._slider_range = None if is_released else (min_value, max_value)
            self._set_value(
                quantity.key,
                min(max_value, max(min_value, round(round(exact_value / step) * step, 9))),
                self._undo_token,
            )
            self._undo_token = object() if is_released else self._undo_token

        fraction = (
            math.log(value / min_value, max_value / min_value)
            if is_logarithmic and value > 0
            else (value - min_value) / (max_value - min_value)
        )
        ui.add_button(
            keypad_box, "Type a value", partial(self._open_keypad, quantity, value), "calculator", key="k"
        )
        ui.add_slider(slider_box, quantity.label, fraction, handle_slide)

    def _add_command_buttons(self, ui: Ui, row: Box, part: Part) -> None:
        whiteboard, overlay_options = self.whiteboard, self.whiteboard.overlay_options
        title_box, plot_box, free_body_box, trace_box, join_box, read_as_box, delete_box = row.split_columns(
            1.3, 0.85, 1.2, 0.9, 0.85, 1.1, 1
        )
        name = "Tap the other part" if self._is_joining else KINDS[part.kind].get_title(part)
        ui.add_label(
            title_box.with_inset(12, 0), name, 28, "accent" if self._is_joining else "ink", bold=True
        )
        is_body = get_family(part) == "body"
        ui.add_button(plot_box, "Plot", partial(whiteboard.open_tray, PlotTray, part.id), "chart-spline")
        is_free_body = part.id in overlay_options.free_body_ids
        ui.add_button(
            free_body_box,
            "Free body",
            self._toggle_free_body if is_body else None,
            "move",
            selected=is_free_body,
        )
        ui.add_button(
            trace_box,
            "Trace",
            self._toggle_trace if is_body else None,
            "spline",
            selected=any(trace.part_id == part.id for trace in overlay_options.traces),
        )
        ui.add_button(join_box, "Join", self._toggle_joining, "link", selected=self._is_joining)
        ui.add_button(
            read_as_box,
            "Read as",
            None if part.source is None else partial(self._open_recognition_popup, part.source),
            "shapes",
        )
        ui.add_button(
            delete_box,
            "Delete",
            partial(whiteboard.editor.erase_selection, Selection(frozenset([part.id]))),
            "trash-2",
            style="danger",
            key="delete",
        )

    def _toggle_advanced(self) -> None:
        self._shows_advanced, self._slider_range = not self._shows_advanced, None

    def _select_tab(self, key: str) -> None:
        self._selected_key, self._slider_range = key, None

    def _set_value(self, key: str, value: float | str, undo_token: object = None) -> None:
        self.whiteboard.editor.set_value(self._part_id, key, value, undo_token)

    def _open_keypad(self, quantity: Quantity, value: float) -> None:
        unit_system = self.workbench.mechanism.unit_system
        prompt = f"{quantity.label}, now {format_value(value, quantity.unit, unit_system)}"
        units = _list_keypad_units(quantity.unit, unit_system)

        def submit_text(text: str) -> None:
            needs_unit = unit_system == "us" and units and not extract_unit(text)
            self._set_value(quantity.key, f"{text} {units[0]}" if needs_unit else text)

        self.board.open_screen(KeypadScreen(self.board, prompt, submit_text, units))

    def _toggle_free_body(self) -> None:
        is_free_body = self._part_id in self.whiteboard.overlay_options.free_body_ids
        self.whiteboard.update_page_view(free_body_ids=() if is_free_body else (self._part_id,))
        self.close_tray()  # the tray would cover the arrows

    def _toggle_trace(self) -> None:
        traces = self.whiteboard.overlay_options.traces
        for point in [trace for trace in traces if trace.part_id == self._part_id] or [self._traced_point]:
            self.whiteboard.toggle_trace(point)

    def _toggle_joining(self) -> None:
        self.whiteboard.reset_playback()
        self._is_joining = not self._is_joining

    def _open_recognition_popup(self, source_id: int) -> None:
        self.whiteboard.reset_playback()
        self.close_tray()
        self.whiteboard.popup = RecognitionPopup(self.whiteboard, (source_id,))


def _list_keypad_units(si_unit: str, unit_system: UnitSystem) -> list[str]:
    """Return the keypad's units for a quantity in `si_unit`. A bare number is in the first."""
    if unit_system == "us" and si_unit in US_UNITS:
        return [*(unit.symbol for unit in US_UNITS[si_unit]), si_unit]
    return [si_unit, *ALTERNATIVE_UNITS.get(si_unit, ())] if si_unit else []
