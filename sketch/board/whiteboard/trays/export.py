"""The tray that exports the page, the run or the lesson to a file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.scene import Scene
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.tray import Tray
from sketch.lesson.file import LESSON_SUFFIX
from sketch.lesson.view import PageView
from sketch.render.box import Box
from sketch.render.shapes import Rect
from sketch.workbench.worker_state import WorkerState

WORKING_LABEL = "PDF with working"
EXPORT_FORMATS = (
    (".png", "Page as PNG", "image"),
    (".svg", "Page as SVG", "spline"),
    (".inkml", "Ink as InkML", "pen-tool"),
    (".pdf", "Handout as PDF", "file-text"),
    (".pdf", WORKING_LABEL, "sigma"),
    (".gif", "Run as GIF", "film"),
    (".csv", "Run as CSV", "table"),
    (".mechboard", "Lesson as a file", "package"),
)


class ExportTray(Tray):
    """Starts an export of `scene` or the lesson in the background, and shows its progress."""

    def __init__(self, whiteboard: WhiteboardState, scene: Scene) -> None:
        super().__init__(whiteboard)
        self._scene = scene
        self._progress_fraction: float | None = None  # from 0 to 1; None if no export is running

    def build_layout(self, ui: Ui) -> None:
        """Add a button for each format, and the output directory or a progress bar, to `ui`."""
        *rows, footer_box = self.add_panel_rows(ui, 1200, 3)
        cells = (cell for row in rows for cell in row.split_grid(4, 1))
        for cell, (suffix, label, icon) in zip(cells, EXPORT_FORMATS, strict=False):
            ui.add_button(
                cell,
                label,
                partial(self._start_export, suffix, label == WORKING_LABEL)
                if self._progress_fraction is None
                else None,
                icon,
            )
        if self._progress_fraction is None:
            ui.add_label(
                footer_box.with_inset(12, 0), f"Files go to {self.workbench.export_directory}", colour="muted"
            )
        else:
            bar_box: Box = footer_box.with_inset(12, 24)
            ui.draw_shapes(
                Rect(bar_box, fill="button", corner_radius=8),
                Rect(
                    bar_box._replace(width=bar_box.width * self._progress_fraction),
                    fill="accent",
                    corner_radius=8,
                ),
            )

    def _start_export(self, suffix: str, include_working: bool) -> None:
        workbench, whiteboard = self.workbench, self.whiteboard
        lesson = workbench.lesson
        if whiteboard.hide_results and suffix != LESSON_SUFFIX:  # overlays and plots are results
            lesson = replace(lesson, pages=tuple(replace(page, view=PageView()) for page in lesson.pages))
        # Before a run the screen has no traces, so the handout computes the open page like the others.
        use_screen = suffix != ".pdf" or whiteboard.hide_results or whiteboard.playback.frame is not None
        self._progress_fraction = 0.02
        arguments = (
            workbench.export_directory,
            suffix,
            lesson,
            workbench.page_index,
            self._scene.get_export_shapes() if use_screen else None,
            include_working,
            self.board.preferences.sagging_positive,
        )
        workbench.submit_background_job(
            WorkerState.export_lesson,
            *arguments,
            on_success=self._handle_export_result,
            on_error=self._finish_export,
            on_progress=self._update_progress,
        )

    def _update_progress(self, fraction: float) -> None:
        self._progress_fraction = max(fraction, 0.02)
        self.board.invalidate_layout()

    def _handle_export_result(self, result: tuple[Path, str | None]) -> None:
        path, stop_message = result
        self._finish_export(f"Saved as {path}. {stop_message or ''}".strip())

    def _finish_export(self, message: str) -> None:
        self._progress_fraction = None
        self.board.show_notice(message)
