"""The state that the whiteboard's toolbar, trays, gestures and scene share."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal

from sketch.board.state import BoardState
from sketch.board.whiteboard.page_editor import PageEditor
from sketch.board.whiteboard.panel import Panel
from sketch.board.whiteboard.recognition_trigger import RecognitionTrigger
from sketch.board.whiteboard.viewport import Viewport
from sketch.lesson.limits import MAX_VIEW_ENTRIES
from sketch.lesson.view import PageView, Plot, TracedPoint
from sketch.mechanism.readings import QuantityKey
from sketch.render.box import Box, ViewTransform
from sketch.render.overlays import OverlayBuilder
from sketch.workbench.playback import Playback
from sketch.workbench.selection import Selection

Tool = Literal["draw", "note", "erase", "select", "pan"]
NoteMode = Literal["pen", "highlighter", "pointer"]
MAX_PLOT_COUNT = 2


class WhiteboardState:
    """The active tool, the open panels and the playback. `on_done` is called before each recognition."""

    def __init__(self, board: BoardState, on_done: Callable[[], object]) -> None:
        self.board, self.workbench = board, board.workbench
        self.playback = Playback(self.workbench)
        self.overlay_builder = OverlayBuilder()
        self.viewport = Viewport(board, self.playback)
        self.editor = PageEditor(board, self.viewport)
        self.recognition = RecognitionTrigger(board, on_done)
        self.tool: Tool = "draw"
        self.note_colour = "blue"
        self.note_mode: NoteMode = "pen"
        self.tray: Panel | None = None
        self.popup: Panel | None = None
        self.control_boxes: list[Box] = []  # the status and the controls that labels avoid, in board units
        self.is_explaining = False
        self.hide_results = False  # so that the class can predict them

    @property
    def view(self) -> ViewTransform:
        """The transform from page units to board units."""
        return self.viewport.view

    @property
    def overlay_options(self) -> PageView:
        """The open page's view. `update_page_view` changes it."""
        return self.workbench.page.view

    @property
    def has_time_tray(self) -> bool:
        """Whether a run has playback controls. A static structure has them only while a plot is shown."""
        playback = self.playback
        is_static = playback.latest_analysis and playback.latest_analysis.dof == 0
        return bool(
            playback.frame and playback.recording.times_s and (self.overlay_options.plots or not is_static)
        )

    def update_page_view(self, **changes: Any) -> None:
        """Set the fields `changes` of the open page's view. This is no undo step, and keeps the run."""
        self.workbench.change_view(replace(self.overlay_options, **changes))

    def clear_part_overlays(self) -> None:
        """Turn off the equilibrium or mode view, the free-body diagram, the traces and the plots."""
        self.update_page_view(mode_number=None, free_body_ids=(), traces=(), plots=())

    def find_plot(self, quantity: QuantityKey) -> Plot | None:
        """Return the open page's plot of `quantity`, or None."""
        return next((plot for plot in self.overlay_options.plots if plot.key == quantity), None)

    def toggle_plot(self, quantity: QuantityKey) -> None:
        """Add or remove the plot of `quantity`, keeping the last `MAX_PLOT_COUNT` plots."""
        plots = tuple(plot for plot in self.overlay_options.plots if plot.key != quantity)
        self.update_page_view(
            plots=plots if self.find_plot(quantity) else (*plots, Plot(*quantity))[-MAX_PLOT_COUNT:]
        )

    def update_plot(self, quantity: QuantityKey, **changes: Any) -> None:
        """Set the fields `changes` of the plot of `quantity`."""
        plots = self.overlay_options.plots
        self.update_page_view(
            plots=tuple(replace(plot, **changes) if plot.key == quantity else plot for plot in plots)
        )

    def toggle_trace(self, point: TracedPoint) -> None:
        """Start or stop tracing `point`."""
        traces = self.overlay_options.traces
        other_traces = tuple(trace for trace in traces if trace != point)
        self.update_page_view(
            traces=other_traces if point in traces else (*traces, point)[-MAX_VIEW_ENTRIES:]
        )

    def toggle_explanation(self) -> None:
        """Close Explain, or recognize any pending ink and open it on the initial pose."""
        self.is_explaining = not self.is_explaining
        if self.is_explaining:
            if self.workbench.page.pending:
                self.recognition.recognize_pending_ink()
            self.select_tool("draw")
            self.reset_playback()

    def toggle_results(self) -> None:
        """Hide the computed results, or reveal them."""
        self.hide_results = not self.hide_results

    def select_tool(self, tool: Tool, tray_class: Callable[[WhiteboardState], Panel] | None = None) -> None:
        """Switch to `tool`, clear the selection and the popup, and show a `tray_class` or no tray."""
        self.tool, self.popup, self.editor.selection = tool, None, Selection()
        self.tray = tray_class(self) if tray_class else None

    def toggle_tray(self, tray_class: type[Panel], *args: object) -> None:
        """Open the tray `tray_class(self, *args)`, or close it if it is open."""
        if isinstance(self.tray, tray_class):
            self.tray = None
        else:
            self.open_tray(tray_class, *args)
        self.popup = None

    def open_tray(self, create_tray: Callable[..., Panel], *args: object) -> None:
        """Open the tray `create_tray(self, *args)`."""
        self.tray = create_tray(self, *args)

    def get_highlighted_part_ids(self) -> Iterable[int]:
        """Return the ids of the parts that the open tray highlights."""
        return self.tray.get_highlighted_part_ids() if self.tray else ()

    def toggle_playback(self) -> None:
        """Pause if playing; otherwise recognize any pending ink and play."""
        if self.playback.is_playing:
            self.playback.pause_playback()
            return
        if self.workbench.page.pending:
            self.recognition.recognize_pending_ink()
        self.select_tool("draw")
        self.update_page_view(mode_number=None)
        self.playback.start_playback()

    def reset_playback(self) -> None:
        """Return to the initial pose, and reset the overlay scales."""
        self.playback.reset_playback()
        self.update_page_view(mode_number=None)
        self.overlay_builder.reset_scales()
