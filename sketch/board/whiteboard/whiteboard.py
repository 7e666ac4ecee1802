"""The main screen: the open page with its controls."""

from collections.abc import Callable
from functools import partial

from recognizer.geometry import Point
from sketch.board.state import BoardState
from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.explain_panel import ExplainPanel
from sketch.board.whiteboard.gestures import build_selection_shapes
from sketch.board.whiteboard.page_navigator import lay_out_page_navigator
from sketch.board.whiteboard.recognition_popup import RecognitionPopup
from sketch.board.whiteboard.result_follower import ResultFollower
from sketch.board.whiteboard.scene import Scene
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.status import StatusDisplay
from sketch.board.whiteboard.tool_controller import ToolController
from sketch.board.whiteboard.toolbar import lay_out_floating_done, lay_out_hint, lay_out_toolbar
from sketch.board.whiteboard.trays.time import TimeTray
from sketch.board.whiteboard.trays.tools import QuitTray
from sketch.lesson.view import PageView
from sketch.render.overlays import OverlayBuilder
from sketch.render.shapes import Layer


class Whiteboard(BaseScreen):
    """The bottom screen of the stack: the open page, with its tools, trays and playback.

    It calls `on_done` before each recognition, and `on_start_tour` for the Tour button.
    """

    def __init__(
        self, board: BoardState, on_done: Callable[[], object], on_start_tour: Callable[[], object]
    ) -> None:
        self.state = WhiteboardState(board, on_done)
        self.page_scene = Scene(self.state)
        self.show_hint = True
        self._tool_controller = ToolController(self.state, self.page_scene)
        self._explain_panel = ExplainPanel(self.state)
        self._status = StatusDisplay(self.state)
        self._result_follower = ResultFollower(self.state)
        self._on_start_tour = on_start_tour
        self._previous_page = board.workbench.page
        self._previous_recognized_ids = board.workbench.last_read_source_ids
        self._previous_playback_state: tuple[object, ...] = ()

    def get_scene_layers(self) -> list[Layer]:
        """Return the layers of the open page."""
        return self.page_scene.get_layers()

    def build_layout(self, ui: Ui) -> None:
        """Add the status, the selection, the popup, the toolbar and the open tray to `ui`."""
        state = self.state
        self._sync_with_page()
        self._explain_panel.update_frame()
        if not state.viewport.is_moving:
            self.page_scene.invalidate_overlays()
        page = state.workbench.page
        if page.is_blank and self.show_hint and not (state.board.gestures or state.is_explaining):
            lay_out_hint(ui)
        self._status.build_layout(ui, self.page_scene.ink_layers.handwriting_index)
        state.control_boxes = [shape.bounds for shape in ui.shapes]
        if state.editor.selection and not state.board.gestures:
            ui.draw_shapes(
                Layer(
                    tuple(build_selection_shapes(state, state.editor.selection, "accent/30", 12)), state.view
                )
            )
        self._explain_panel.build_layout(ui)
        lay_out_floating_done(ui, state)
        if state.popup:
            state.popup.build_layout(ui)
        lay_out_toolbar(ui, state, self.page_scene, self._on_start_tour)
        tray_index = len(ui.panels)
        if tray := state.tray or (TimeTray(state) if state.playback.frame else None):
            tray.build_layout(ui)
        # Labels do not avoid a tray that the user opened, since they would move each time.
        tray_boxes = ui.panels[tray_index:] if state.tray else []
        lay_out_page_navigator(ui, state.workbench, self._explain_panel.covered_boxes)
        state.control_boxes += [box for box in ui.panels if box not in tray_boxes]

    def update_frame(self, now_ms: float) -> None:
        """Advance playback to `now_ms` and, in hands-free mode, recognize the pending ink after a pause."""
        state = self.state
        self._sync_with_page()
        self._explain_panel.update_frame()
        playback = state.playback
        playback.include_diagrams = state.overlay_options.diagram_kind is not None
        playback.update_frame(now_ms)
        frame = playback.frame
        playback_state = (
            playback.is_playing,
            state.viewport.is_moving,
            playback.latest_analysis,
            frame and (int(10 * frame.time_s), frame.slowed, frame.fault),
        )
        if playback_state != self._previous_playback_state:
            self._previous_playback_state = playback_state
            state.board.invalidate_layout()
        self._result_follower.update_frame()
        self.page_scene.chart_cards.update_frame(now_ms, self.page_scene.get_text_boxes())
        state.recognition.update_frame(now_ms)

    def create_gesture(self, position: Point) -> Gesture:
        """Return the active tool's gesture for a contact at `position`, in board units."""
        return self._explain_panel.create_gesture(position, self._tool_controller.create_gesture)

    def create_eraser_gesture(self, position: Point) -> Gesture:
        """Return the erase gesture for a contact at `position`, in board units."""
        return self._explain_panel.create_eraser_gesture(
            position, self._tool_controller.create_eraser_gesture
        )

    def handle_key(self, name: str, text: str) -> None:
        """Handle the shortcuts for redo, Escape and page navigation."""
        shortcuts = {"ctrl+shift+z": self.state.workbench.redo, "escape": self._handle_escape}
        shortcuts |= {"page up": partial(self._change_page, -1), "page down": partial(self._change_page, 1)}
        if name in shortcuts:
            shortcuts[name]()

    def reset_state(self) -> None:
        """Restore the default tool, playback state and overlay options."""
        state = self.state
        state.select_tool("draw")
        state.reset_playback()
        state.workbench.change_view(PageView(viewport=state.overlay_options.viewport))
        state.is_explaining = state.hide_results = False

    def _sync_with_page(self) -> None:
        """Drop references to objects that an edit, an undo or a page change removed."""
        state = self.state
        page, previous_page = state.workbench.page, self._previous_page
        if page is previous_page:
            return
        self._previous_page = page
        state.board.invalidate_layout()
        if page.id != previous_page.id:
            state.select_tool("draw")
            state.overlay_builder = OverlayBuilder()
            state.recognition.last_stroke_end = None
        if page.mechanism is not previous_page.mechanism:
            state.overlay_builder.reset_scales()
        if self._previous_recognized_ids is not state.workbench.last_read_source_ids:
            self._previous_recognized_ids = state.workbench.last_read_source_ids
            if page.id == previous_page.id and not state.board.gestures:
                state.viewport.keep_parts_visible(previous_page.mechanism)
            # A figure with values shows what was read through its type and its warnings.
            has_values = any(
                label.source in self._previous_recognized_ids and label.targets
                for label in page.mechanism.labels
            )
            state.popup = None if has_values else RecognitionPopup(state, self._previous_recognized_ids)
        state.editor.selection = state.editor.selection.restrict_to_page(page)
        if state.tray and state.tray.is_outdated():
            state.tray = None

    def _handle_escape(self) -> None:
        state = self.state
        is_idle = not (state.tray or state.popup) and state.tool == "draw"
        if is_idle and state.is_explaining:
            state.toggle_explanation()
            return
        state.select_tool("draw", QuitTray if is_idle and state.board.kiosk_code is None else None)

    def _change_page(self, page_offset: int) -> None:
        self.state.workbench.select_page(self.state.workbench.page_index + page_offset)
