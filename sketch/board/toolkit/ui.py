"""Immediate-mode controls. A screen adds all of them again whenever its state may have changed.

Lengths are in board units: the board measures at least 1440 × 1080 units on any display.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from recognizer.geometry import Point
from sketch.cooperative import poll_events
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width, truncate_text
from sketch.render.markers import build_paragraph
from sketch.render.shapes import Alignment, Circle, Icon, Path, Rect, Shape, Text

ROW_HEIGHT = 64  # the minimum height of a control: over 5% of the screen height
GAP = 8
MARGIN = 12
FONT_SIZE = 24
MIN_FONT_SIZE = 17
HIT_TOLERANCE = 14  # a tap within this distance of a control presses it

ButtonStyle = Literal["plain", "primary", "quiet", "danger"]
ControlAction = Callable[[], object]
_BUTTON_COLOURS = {
    "plain": ("button", "ink"),
    "primary": ("accent", "on_accent"),
    "quiet": (None, "ink"),
    "danger": ("button", "red"),
}


@dataclass(frozen=True)
class Control:
    """A button or a slider: its hit area, callbacks and keyboard shortcut."""

    box: Box
    name: str  # the label, by which tests and the tour look it up
    action: ControlAction | None = None  # None: disabled
    key: str | None = None
    on_slide: Callable[[float, bool], object] | None = None  # (fraction from 0 to 1, is_released)
    passes_drags: bool = False  # if true, a drag that starts on it draws

    @property
    def track(self) -> Box:
        """The area along which a slider's knob moves."""
        return self.box.with_inset(24, 0)


class Ui:
    """Collects the shapes, controls and panels of one layout pass."""

    def __init__(
        self, area: Box, dock_left: bool = True, pressed_boxes: frozenset[Box] = frozenset()
    ) -> None:
        self.area, self.dock_left = area, dock_left
        self.shapes: list[Shape] = []
        self.controls: list[Control] = []
        self.panels: list[Box] = []
        self._pressed_boxes = pressed_boxes

    def get_docked_box(self, width: float, height: float, bottom_offset: float = 0) -> Box:
        """Return a `width` by `height` box on the dock side, `bottom_offset` above the bottom margin.

        Controls belong in the lower third of the board.
        """
        width = min(width, self.area.width - 2 * MARGIN)
        left = MARGIN if self.dock_left else self.area.right - MARGIN - width
        return Box(left, self.area.bottom - MARGIN - bottom_offset - height, width, height)

    def find_control(self, point: Point) -> Control | None:
        """Return the nearest control within `HIT_TOLERANCE` of `point`, or None.

        The last one added wins a tie.
        """
        candidates = [c for c in reversed(self.controls) if c.box.compute_distance(point) <= HIT_TOLERANCE]
        return min(candidates, key=lambda control: control.box.compute_distance(point), default=None)

    def has_panel_at(self, point: Point) -> bool:
        """Return whether a panel contains `point`."""
        return any(panel.contains_point(point) for panel in self.panels)

    def draw_shapes(self, *shapes: Shape) -> None:
        """Append `shapes` to the layout."""
        self.shapes.extend(shapes)
        poll_events()

    def add_panel(self, box: Box) -> Box:
        """Add a panel at `box` that blocks drawing and removes the controls under it.

        Return its content area.
        """
        self.controls = [control for control in self.controls if not control.box.intersects_box(box)]
        self.panels.append(box)
        self.draw_shapes(Rect(box, "faint", fill="panel", corner_radius=18))
        return box.with_inset(GAP + 2)

    def add_title(self, text: str, subtitle: str = "") -> None:
        """Add the screen's heading `text`, with `subtitle` below it."""
        self.add_label(Box(40, 30, self.area.width - 80, 56), text, 40, bold=True)
        self.add_label(Box(40, 88, self.area.width - 80, 40), subtitle, 26, "muted")

    def add_label(
        self,
        box: Box,
        text: str,
        size: float = FONT_SIZE,
        colour: str = "ink",
        align: Alignment = "left",
        bold: bool = False,
    ) -> None:
        """Add `text` as one line in `box`.

        If it is too wide, reduce the font size by up to 25%, then truncate it.
        """
        if not text:
            return
        fitting_size = math.floor(size * box.width / max(1.0, measure_text_width(text, size, bold)))
        size = min(size, max(fitting_size, round(0.75 * size), MIN_FONT_SIZE))
        x = {"left": box.left, "centre": box.centre[0], "right": box.right}[align]
        self.draw_shapes(
            Text(truncate_text(text, size, box.width, bold), (x, box.centre[1]), size, colour, align, bold)
        )

    def add_paragraph(self, box: Box, text: str, size: float = FONT_SIZE, colour: str = "ink") -> None:
        """Add `text` wrapped to `box`."""
        self.draw_shapes(*build_paragraph(text, box, size, colour))

    def add_button(
        self,
        box: Box,
        label: str,
        action: ControlAction | None,
        icon: str | None = None,
        *,
        style: ButtonStyle = "plain",
        selected: bool = False,
        key: str | None = None,
        passes_drags: bool = False,
    ) -> None:
        """Add a button at `box` that calls `action`, or is disabled if `action` is None.

        `icon` is drawn beside `label`, or above it if `box` is nearly square.
        """
        self.controls.append(Control(box, label, action, key, passes_drags=passes_drags))
        fill, colour = _BUTTON_COLOURS[style]
        if action is None:
            fill, colour = fill and "button/60", "muted/55"
        elif box in self._pressed_boxes:
            fill, colour = "accent/45", "ink"
        elif selected:
            fill, colour = "accent/16", "accent"
        self.draw_shapes(Rect(box, "accent" if selected else None, 2.5, fill, corner_radius=12))
        bold, (x, y) = selected or style == "primary", box.centre
        if icon is None:
            self.add_label(box.with_inset(GAP, 0), label, colour=colour, align="centre", bold=bold)
        elif box.width < 1.9 * box.height:
            size = min(34, 0.42 * box.height)
            self.draw_shapes(Icon(icon, (x, y - 12), size, colour))
            self.add_label(
                Box.from_centre((x, y + size / 2 + 4), box.width - 4, 20), label, 19, colour, "centre", bold
            )
        else:
            width = min(measure_text_width(label, FONT_SIZE, bold) + 1, box.width - 58)
            left = x - (width + 38) / 2
            self.draw_shapes(Icon(icon, (left + 14, y), 28, colour))
            self.add_label(Box(left + 38, box.top, width, box.height), label, colour=colour, bold=bold)

    def add_swatch(
        self, box: Box, name: str, action: ControlAction | None, selected: bool, key: str | None = None
    ) -> None:
        """Add an unlabelled button with the control name `name`, for the caller to draw on."""
        self.add_button(box, "", action, selected=selected, key=key)
        self.controls[-1] = replace(self.controls[-1], name=name)

    def add_tab(self, box: Box, label: str, value: str, action: ControlAction, selected: bool) -> None:
        """Add a button that shows `value` below `label`."""
        self.add_swatch(box, label, action, selected)
        label_box, value_box = box.with_inset(GAP, 5).split_rows(1, 1.4, gap=0)
        self.add_label(label_box, label, 18, "muted", "centre")
        self.add_label(value_box, value, 26, "accent" if selected else "ink", "centre", bold=True)

    def add_card(self, box: Box, label: str, action: ControlAction | None, selected: bool = False) -> Box:
        """Add a button with `label` at the bottom, and return the area for its picture."""
        self.controls.append(Control(box, label, action))
        is_highlighted = selected or box in self._pressed_boxes
        self.draw_shapes(
            Rect(
                box,
                "accent" if is_highlighted else "faint",
                3.5 if is_highlighted else 1.5,
                "paper",
                corner_radius=12,
            )
        )
        label_box = Box(box.left + GAP, box.bottom - 40, box.width - 2 * GAP, 36)
        self.add_label(label_box, label, 21, "accent" if is_highlighted else "ink", "centre", selected)
        return Box(box.left, box.top, box.width, box.height - 32).with_inset(12)

    def add_options[T](
        self, box: Box, labels: Mapping[T, str], selected_value: T, on_select: Callable[[T], object]
    ) -> None:
        """Add a row of mutually exclusive buttons. `labels` maps each value to its label."""
        widths = [measure_text_width(label, FONT_SIZE) + 40 for label in labels.values()]
        for cell, (value, label) in zip(box.split_columns(*widths, gap=4), labels.items(), strict=True):
            self.add_button(cell, label, partial(on_select, value), selected=value == selected_value)

    def add_slider(
        self, box: Box, name: str, fraction: float, on_slide: Callable[[float, bool], object]
    ) -> None:
        """Add a slider with its knob at `fraction`, from 0 to 1.

        It calls `on_slide(fraction, is_released)`.
        """
        control = Control(box, name, on_slide=on_slide)
        self.controls.append(control)
        track, y = control.track, box.centre[1]
        knob = track.left + track.width * min(1.0, max(0.0, fraction)), y
        self.draw_shapes(
            Path(((track.left, y), (track.right, y)), "faint", 8),
            Path(((track.left, y), knob), "accent", 8),
            Circle(knob, 19, "accent", 4, "panel"),
        )

    def add_pager(
        self, box: Box, page_index: int, page_count: int, on_page_change: Callable[[int], object]
    ) -> None:
        """Add Earlier and Later buttons with the page number between them. `page_index` is zero-based."""
        previous_box, label_box, next_box = box.split_columns(1, 0.9, 1)
        self.add_button(
            previous_box,
            "Earlier",
            partial(on_page_change, page_index - 1) if page_index > 0 else None,
            "chevron-left",
        )
        self.add_label(label_box, f"{page_index + 1} / {max(page_count, 1)}", colour="muted", align="centre")
        self.add_button(
            next_box,
            "Later",
            partial(on_page_change, page_index + 1) if page_index + 1 < page_count else None,
            "chevron-right",
        )


def capitalise_first_letter(text: str) -> str:
    """Return `text` with its first letter in upper case. Unlike `str.capitalize`, keep the other letters."""
    return text[:1].upper() + text[1:]
