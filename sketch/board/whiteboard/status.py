"""The status text of the mechanism: degrees of freedom, natural frequencies and diagnostics."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from recognizer.geometry import Floats
from sketch.board.toolkit.memoization import MemoizedFunction
from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.page_navigator import is_navigator_stacked
from sketch.board.whiteboard.panel import TIME_TRAY_HEIGHT, TOOLBAR_HEIGHT
from sketch.board.whiteboard.state import WhiteboardState
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.frame import Diagnostic
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.units import format_value
from sketch.render.box import Box, ViewTransform
from sketch.render.ink_index import InkIndex
from sketch.render.markers import LINE_SPACING, build_paragraph
from sketch.render.obstacles import collect_segments, count_crossings, count_overlaps
from sketch.render.overlays import should_show_forces
from sketch.render.page import HEADING_HEIGHT, list_title_boxes
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Circle, Icon, Rect, Shape, Text, compute_shape_bounds
from sketch.workbench.playback import Playback

MAX_DIAGNOSTIC_COUNT, MAX_FREQUENCY_COUNT = 3, 3
MIN_WIDTH, MAX_WIDTH, MARGIN, INDENT, ENTRY_GAP = 440, 640, 24, 44, 8
FONT_SIZE, NOTE_FONT_SIZE, MAX_LINE_COUNT = 25, 21, 6
CLEARANCE = 20.0  # page units
TITLE_OVERLAP_COST = 10  # a line over the figure or over ink costs 1


class StatusEntry(NamedTuple):
    """One paragraph of the status. A diagnostic has a nonzero `number`."""

    text: str
    colour: str = "muted"
    size: int = FONT_SIZE
    number: int = 0


def collect_diagnostics(playback: Playback) -> list[Diagnostic]:
    """Return up to `MAX_DIAGNOSTIC_COUNT` distinct diagnostics: the run's error, then the analysis's."""
    run_error = playback.frame and playback.frame.fault
    diagnostics = [
        *([run_error] if run_error else []),
        *(playback.latest_analysis.findings if playback.latest_analysis else ()),
    ]
    return list({diagnostic.message: diagnostic for diagnostic in diagnostics}.values())[
        :MAX_DIAGNOSTIC_COUNT
    ]


def build_diagnostic_markers(playback: Playback) -> list[Shape]:
    """Return a numbered ring at the position of each diagnostic of `playback`."""
    shapes: list[Shape] = []
    for number, (x, y) in enumerate((diagnostic.position for diagnostic in collect_diagnostics(playback)), 1):
        shapes += [Circle((x, y), 44, "orange", 4), *_build_number_badge(number, (x + 33, y - 33))]
    return shapes


def list_status_entries(whiteboard: WhiteboardState) -> list[StatusEntry]:
    """Return the summary, the diagnostics and the notes of the open page.

    Diagnostics appear only after Play, because an unfinished sketch is normally underconstrained.
    """
    playback, page_view = whiteboard.playback, whiteboard.overlay_options
    analysis, has_started = playback.latest_analysis, playback.frame is not None
    if analysis is None or not (analysis.release.bodies or has_started):
        return []
    summary = (
        "Results are hidden" if whiteboard.hide_results else _format_summary(analysis, page_view.mode_number)
    )
    shows_forces = page_view.diagram_kind or should_show_forces(page_view, analysis, has_started)
    notes = (
        analysis.stiffness_note if shows_forces else None,
        analysis.deflection_note if page_view.diagram_kind == "deflection" else None,
    )
    return [
        *([] if whiteboard.is_explaining else [StatusEntry(summary)]),
        *(
            StatusEntry(diagnostic.message, "ink", number=number)
            for number, diagnostic in enumerate(collect_diagnostics(playback) if has_started else [], 1)
        ),
        *(StatusEntry(note, size=NOTE_FONT_SIZE) for note in notes if note),
    ]


class StatusDisplay:
    """Shows the status in the first of several corners where it covers the least of the page."""

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self._whiteboard = whiteboard
        self._get_segments = MemoizedFunction(_collect_figure_segments)
        self._get_shapes = MemoizedFunction(self._choose_shapes, compare_by_value=True)
        self._view = ViewTransform()

    def build_layout(self, ui: Ui, handwriting: InkIndex) -> None:
        """Add any error of the store, and the status clear of the figure and `handwriting`, to `ui`."""
        whiteboard = self._whiteboard
        page, store = whiteboard.workbench.page, whiteboard.workbench.store
        top = 20.0 + HEADING_HEIGHT * bool(page.caption)
        if store and store.error_message:
            lines = _build_entry(
                StatusEntry(store.error_message, "red"), Box(MARGIN + INDENT, top, MAX_WIDTH - INDENT, 0)
            )
            ui.draw_shapes(Icon("triangle-alert", (MARGIN + 16, top + 17), 28, "red"), *lines)
            top = lines[-1].box.bottom + ENTRY_GAP
        if not whiteboard.viewport.is_moving and not whiteboard.playback.is_playing:
            self._view = whiteboard.view  # so that the status stays in its corner while the page moves
        if entries := list_status_entries(whiteboard):
            bottom = ui.area.bottom - TOOLBAR_HEIGHT - TIME_TRAY_HEIGHT * is_navigator_stacked(ui) - MARGIN
            area = Box(MARGIN, top, ui.area.width - 2 * MARGIN, bottom - top)
            figure, title_boxes = self._get_segments(page.mechanism), list_title_boxes(page)
            shapes = self._get_shapes(
                entries, area, ui.dock_left, self._view, figure, title_boxes, handwriting
            )
            if page.backgrounds:  # their text would show between the lines
                ui.draw_shapes(
                    Rect(
                        compute_shape_bounds(shapes).with_inset(-6, -2),
                        "faint",
                        fill="panel",
                        corner_radius=12,
                    )
                )
            ui.draw_shapes(*shapes)

    def _choose_shapes(
        self,
        entries: list[StatusEntry],
        area: Box,
        dock_left: bool,
        view: ViewTransform,
        figure: _Figure,
        title_boxes: list[Box],
        handwriting: InkIndex,
    ) -> list[Shape]:
        best_shapes, best_cost = list[Shape](), math.inf
        for width, is_right, is_bottom in (
            (MAX_WIDTH, False, False),
            (MIN_WIDTH, False, False),
            (MIN_WIDTH, True, False),
            (MIN_WIDTH, dock_left, True),  # on the side that the playback controls leave free
        ):
            shapes = _build_entries(entries, area._replace(width=width))
            bounds = compute_shape_bounds(shapes)
            left = area.left + (area.right - bounds.right) * is_right
            shapes = _build_entries(
                entries, Box(left, area.top + (area.bottom - bounds.bottom) * is_bottom, width, 0)
            )
            boxes = [view.unmap_box(shape.bounds) for shape in shapes]
            cost = (
                (count_crossings(boxes, figure.segments, CLEARANCE) > 0).sum()
                + TITLE_OVERLAP_COST * count_overlaps(boxes, title_boxes).sum()
                + sum(handwriting.count_probes(box.with_inset(-CLEARANCE)) > 0 for box in boxes)
            )
            if not cost:
                return shapes
            if cost < best_cost:
                best_shapes, best_cost = shapes, cost
        return best_shapes


@dataclass(frozen=True, eq=False)
class _Figure:
    """The lines of a mechanism as drawn. It compares by identity, which an array does not."""

    segments: Floats


def _collect_figure_segments(mechanism: Mechanism) -> _Figure:
    parts = iterate_cooperatively(mechanism.parts)
    return _Figure(collect_segments(shape for part in parts for shape in build_part_shapes(part, mechanism)))


def _format_summary(analysis: Analysis, mode_number: int | None) -> str:
    static_text = "Statically indeterminate" if analysis.is_indeterminate else "Statically determinate"
    dof_text = {0: static_text, 1: "1 degree of freedom"}.get(
        analysis.dof, f"{analysis.dof} degrees of freedom"
    )
    modes = analysis.modes[mode_number - 1 : mode_number] if mode_number else analysis.modes
    if len(modes) == 1:
        frequency, period = (
            format_value(modes[0].frequency_rad_s, "rad/s"),
            format_value(modes[0].period_s, "s"),
        )
        label = f"Mode {mode_number}" if mode_number else "Small vibrations"
        return f"{dof_text}\n{label}: ω = {frequency}, period {period}"
    if not modes:
        return dof_text
    frequency_list = ", ".join(format_value(mode.frequency_rad_s, "") for mode in modes[:MAX_FREQUENCY_COUNT])
    ellipsis = ", …" if len(modes) > MAX_FREQUENCY_COUNT else ""
    return f"{dof_text}\nSmall vibrations: ω = {frequency_list}{ellipsis} rad/s"


def _build_entries(entries: list[StatusEntry], box: Box) -> list[Shape]:
    """Return the shapes of `entries`, downward from the top of `box`."""
    shapes: list[Shape] = []
    for entry in entries:
        indent = INDENT * bool(entry.number)
        lines = _build_entry(entry, box._replace(left=box.left + indent, width=box.width - indent))
        shapes += _build_number_badge(entry.number, (box.left + 16, box.top + 17)) if entry.number else []
        shapes += lines
        box = box._replace(top=box.top + len(lines) * LINE_SPACING * entry.size + ENTRY_GAP)
    return shapes


def _build_entry(entry: StatusEntry, box: Box) -> list[Text]:
    box = box._replace(height=MAX_LINE_COUNT * LINE_SPACING * entry.size)
    return [
        replace(line, background="paper/85")
        for line in build_paragraph(entry.text, box, entry.size, entry.colour)
    ]


def _build_number_badge(number: int, position: tuple[float, float]) -> list[Shape]:
    return [Circle(position, 16, None, fill="orange"), Text(str(number), position, 22, "paper", bold=True)]
