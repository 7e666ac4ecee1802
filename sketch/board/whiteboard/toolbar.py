"""The toolbar, the floating Done button, and the hint on a blank page."""

from functools import partial

from sketch.board.screens.pages import PagesScreen
from sketch.board.screens.symbol_sheet import SymbolSheetScreen
from sketch.board.toolkit.thumbnails import build_thumbnail
from sketch.board.toolkit.ui import ControlAction, Ui
from sketch.board.whiteboard.panel import TOOLBAR_HEIGHT, TOOLBAR_WIDTH, exclude_toolbar
from sketch.board.whiteboard.scene import Scene
from sketch.board.whiteboard.state import Tool, WhiteboardState
from sketch.board.whiteboard.trays.more import MoreTray
from sketch.board.whiteboard.trays.show import ShowTray
from sketch.board.whiteboard.trays.tools import NoteTray, PanTray, QuitTray, SelectTray
from sketch.board.whiteboard.trays.tray import Tray
from sketch.reading.templates import symbol_sheet
from sketch.render.box import Box, get_stroke_bounds
from sketch.render.ink_index import InkIndex

MAIN_BUTTON_WEIGHT, SEPARATOR_WEIGHT = 1.45, 0.12  # widths relative to a normal button
FLOATING_DONE_SIZE = (150, 72)
HINT_SYMBOL_NAMES = ("ground", "spring", "block", "pivot", "pulley")


def lay_out_toolbar(ui: Ui, whiteboard: WhiteboardState, scene: Scene, on_start_tour: ControlAction) -> None:
    """Add the toolbar to `ui`, with Done and Play nearest the dock side.

    `scene` and `on_start_tour` are passed to the More tray.
    """
    board, workbench, playback = whiteboard.board, whiteboard.workbench, whiteboard.playback
    page, history = workbench.page, workbench.history
    widths = [
        MAIN_BUTTON_WEIGHT,
        MAIN_BUTTON_WEIGHT,
        1,
        SEPARATOR_WEIGHT,
        1,
        1,
        SEPARATOR_WEIGHT,
        1,
        1,
        1,
        1,
        1,
        SEPARATOR_WEIGHT,
        1,
        1,
        1,
        1,
        1,
        SEPARATOR_WEIGHT,
        1,
        1,
    ]
    direction = 1 if ui.dock_left else -1
    cells = ui.add_panel(ui.get_docked_box(TOOLBAR_WIDTH, TOOLBAR_HEIGHT)).split_columns(
        *widths[::direction], gap=3
    )[::direction]
    boxes = (cell for cell, width in zip(cells, widths, strict=True) if width != SEPARATOR_WEIGHT)

    def add_tool_button(
        name: Tool, label: str, icon: str, key: str, tray_class: type[Tray] | None = None
    ) -> None:
        is_active = whiteboard.tool == name
        action = (
            partial(whiteboard.select_tool, "draw")
            if is_active
            else partial(whiteboard.select_tool, name, tray_class)
        )
        ui.add_button(next(boxes), label, action, icon, style="quiet", selected=is_active, key=key)

    def add_tray_button(
        label: str, icon: str, key: str, tray_class: type[Tray], *args: object, is_enabled: bool = True
    ) -> None:
        action = partial(whiteboard.toggle_tray, tray_class, *args) if is_enabled else None
        ui.add_button(
            next(boxes),
            label,
            action,
            icon,
            style="quiet",
            selected=isinstance(whiteboard.tray, tray_class),
            key=key,
        )

    # Done is enabled even with no pending ink, because a just-lifted stroke may not have ended yet.
    ui.add_button(
        next(boxes),
        "Done",
        whiteboard.recognition.recognize_pending_ink,
        "check",
        style="primary" if page.pending else "plain",
        key="return",
    )
    play_action = whiteboard.toggle_playback if page.mechanism.parts or page.pending else None
    label, icon = ("Pause", "pause") if playback.is_playing else ("Play", "play")
    ui.add_button(
        next(boxes), label, play_action, icon, style="plain" if page.pending else "primary", key="space"
    )
    reset_action = (
        whiteboard.reset_playback
        if playback.frame or whiteboard.overlay_options.mode_number is not None
        else None
    )
    ui.add_button(next(boxes), "Reset", reset_action, "skip-back", style="quiet", key="r")
    undo_box, redo_box = (next(boxes), next(boxes))[::direction]
    ui.add_button(
        undo_box, "Undo", workbench.undo if history.can_undo else None, "undo-2", style="quiet", key="ctrl+z"
    )
    ui.add_button(
        redo_box, "Redo", workbench.redo if history.can_redo else None, "redo-2", style="quiet", key="ctrl+y"
    )
    add_tool_button("draw", "Draw", "pen-tool", "d")
    add_tool_button("note", "Note", "pencil-line", "n", NoteTray)
    add_tool_button("erase", "Erase", "eraser", "e")
    add_tool_button("select", "Select", "lasso", "s", SelectTray)
    add_tool_button("pan", "Pan", "hand", "p", PanTray)
    ui.add_button(
        next(boxes),
        "Explain",
        whiteboard.toggle_explanation
        if page.mechanism.parts or page.pending or whiteboard.is_explaining
        else None,
        "sigma",
        style="quiet",
        selected=whiteboard.is_explaining,
        key="x",
    )
    add_tray_button("Show", "eye", "v", ShowTray)
    ui.add_button(
        next(boxes),
        "Pages",
        lambda: board.open_screen(PagesScreen(board, lambda: whiteboard.view)),
        "files",
        style="quiet",
        key="g",
    )
    add_tray_button("More", "menu", "m", MoreTray, scene, on_start_tour)
    ui.add_button(
        next(boxes),
        "Help",
        lambda: board.open_screen(SymbolSheetScreen(board)),
        "circle-help",
        style="quiet",
        key="f1",
    )
    ui.add_button(
        next(boxes),
        "Clear",
        whiteboard.editor.clear_page if page.has_foreground else None,
        "trash-2",
        style="quiet",
        key="delete",
    )
    add_tray_button("Quit", "power", "q", QuitTray, is_enabled=board.kiosk_code is None)


def lay_out_floating_done(ui: Ui, whiteboard: WhiteboardState) -> None:
    """Add a Done button near the end of the last pending stroke. It is hidden during a stroke."""
    pending, board, view = whiteboard.workbench.page.pending, whiteboard.board, whiteboard.view
    if (
        not pending
        or not whiteboard.recognition.last_stroke_end
        or whiteboard.tool != "draw"
        or board.preferences.hands_free
    ):
        return
    x, y = view.map_point(whiteboard.recognition.last_stroke_end)
    ink_boxes = [view.map_box(get_stroke_bounds(stroke)).with_inset(-45) for stroke in pending[-12:]]
    available_area = exclude_toolbar(ui.area).with_inset(20)
    dock_direction = 1 if ui.dock_left else -1
    offsets = [
        (direction * x_distance, y_distance)
        for x_distance in (170, 260, 380)
        for y_distance in (70, 160, -90)
        for direction in (dock_direction, -dock_direction)
    ]
    candidate_boxes = [
        Box.from_centre((x + dx, y + dy), *FLOATING_DONE_SIZE).clamp_to_box(available_area)
        for dx, dy in offsets
    ]
    # Only the latest strokes are tested, so that the cost is independent of the page's size.
    ink_index = InkIndex(pending[-100:])
    box = min(
        candidate_boxes,
        key=lambda box: (
            any(map(box.intersects_box, ink_boxes))
            + ink_index.count_probes(view.unmap_box(box.with_inset(-30)))
        ),
    )
    ui.add_button(
        box, "Done", whiteboard.recognition.recognize_pending_ink, "check", style="primary", passes_drags=True
    )


def lay_out_hint(ui: Ui) -> None:
    """Add the instruction and example symbols of a blank page to `ui`."""
    x, y = ui.area.centre[0], 0.38 * ui.area.height
    ui.add_label(
        Box.from_centre((x, y + 110), 1200, 50), "Draw a part, then press Done", 36, "muted/75", "centre"
    )
    examples = {template.name: template.examples[0].strokes for template in symbol_sheet()}
    for cell, name in zip(
        Box.from_centre((x, y - 10), 900, 110).split_grid(len(HINT_SYMBOL_NAMES), 1, gap=50),
        HINT_SYMBOL_NAMES,
        strict=True,
    ):
        ui.draw_shapes(build_thumbnail(examples[name], cell, "faint", 3))
