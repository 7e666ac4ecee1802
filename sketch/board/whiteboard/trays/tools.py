"""The trays of the note, select and pan tools, and the quit confirmation."""

from functools import partial

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.state import NoteMode
from sketch.board.whiteboard.trays.tray import Tray
from sketch.lesson.page import NOTE_COLOURS
from sketch.render.shapes import Circle
from sketch.workbench.selection import duplicate_selection

COPY_OFFSET = (60.0, 60.0)
ZOOM_STEP = 1.3
NOTE_MODE_LABELS: dict[NoteMode, str] = {"pen": "Pen", "highlighter": "Highlighter", "pointer": "Pointer"}


class NoteTray(Tray):
    """Selects the pen and its colour, the highlighter or the pointer."""

    def build_layout(self, ui: Ui) -> None:
        """Add the note modes and a swatch for each pen colour to `ui`."""
        whiteboard = self.whiteboard
        modes_box, *swatch_boxes = self.add_panel_rows(ui, 960, 1)[0].split_columns(
            6, *[1] * len(NOTE_COLOURS)
        )
        ui.add_options(
            modes_box, NOTE_MODE_LABELS, whiteboard.note_mode, partial(setattr, whiteboard, "note_mode")
        )
        for box, colour in zip(swatch_boxes, NOTE_COLOURS, strict=True):
            is_selected = whiteboard.note_mode == "pen" and colour == whiteboard.note_colour
            ui.add_swatch(box, colour, partial(self._select_colour, colour), selected=is_selected)
            ui.draw_shapes(Circle(box.centre, 18, None, fill=colour))

    def _select_colour(self, colour: str) -> None:
        self.whiteboard.note_mode, self.whiteboard.note_colour = "pen", colour


class SelectTray(Tray):
    """Duplicates or deletes the selection."""

    def build_layout(self, ui: Ui) -> None:
        """Add the instruction and the selection commands to `ui`."""
        whiteboard, selection = self.whiteboard, self.whiteboard.editor.selection
        label_box, duplicate_box, delete_box = self.add_panel_rows(ui, 860, 1)[0].split_columns(2.1, 1.1, 1)
        ui.add_label(
            label_box.with_inset(12, 0),
            "Drag to move it" if selection else "Draw a loop round things, or tap one",
            colour="muted",
        )
        ui.add_button(
            duplicate_box, "Duplicate", self._duplicate_selection if selection else None, "copy", key="ctrl+d"
        )
        ui.add_button(
            delete_box,
            "Delete",
            partial(whiteboard.editor.erase_selection, selection) if selection else None,
            "trash-2",
            style="danger",
            key="delete",
        )

    def _duplicate_selection(self) -> None:
        # Joints are not inferred until the copy is moved, because it overlaps the original.
        page, self.whiteboard.editor.selection = duplicate_selection(
            self.workbench.page, self.whiteboard.editor.selection, COPY_OFFSET
        )
        self.workbench.change_page(page)


class PanTray(Tray):
    """Zooms the view."""

    def build_layout(self, ui: Ui) -> None:
        """Add the zoom buttons to `ui`."""
        viewport = self.whiteboard.viewport
        zoom_in_box, zoom_out_box, fit_content_box, fit_page_box = self.add_panel_rows(ui, 860, 1)[
            0
        ].split_grid(4, 1)
        ui.add_button(zoom_in_box, "Zoom in", partial(viewport.zoom_view, ZOOM_STEP), "zoom-in", key="=")
        ui.add_button(
            zoom_out_box, "Zoom out", partial(viewport.zoom_view, 1 / ZOOM_STEP), "zoom-out", key="-"
        )
        ui.add_button(fit_content_box, "Fit all", viewport.fit_content, "scan")
        ui.add_button(fit_page_box, "Whole page", viewport.fit_page, "rectangle-horizontal", key="0")


class QuitTray(Tray):
    """Asks for confirmation before quitting."""

    has_close_button = False  # Stay closes it

    def build_layout(self, ui: Ui) -> None:
        """Add the save status and the confirmation buttons to `ui`."""
        save_error = self.workbench.store and self.workbench.store.error_message
        cells = self.add_panel_rows(ui, 1416, 1)[0].split_columns(
            *[4.4, 1.1, 1.1][:: 1 if ui.dock_left else -1]
        )
        label_box, cancel_box, quit_box = cells if ui.dock_left else cells[::-1]
        status_text = (
            "Your last changes are not saved, and would be lost." if save_error else "Everything is saved."
        )
        ui.add_label(
            label_box.with_inset(12, 0),
            status_text,
            colour="red" if save_error else "muted",
            align="right" if ui.dock_left else "left",
        )
        ui.add_button(cancel_box, "Stay", self.close_tray)
        ui.add_button(quit_box, "Quit now", self.board.request_quit, "power", style="danger", key="return")
