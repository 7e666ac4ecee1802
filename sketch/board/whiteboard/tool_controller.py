"""The effect of a contact on the page, for each tool."""

import math
from functools import partial

from recognizer.geometry import Point, Stroke
from sketch.board.toolkit.gesture import Gesture, TapOrDragGesture, is_tap
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.whiteboard import hit_testing
from sketch.board.whiteboard.card_gesture import PlotDragGesture
from sketch.board.whiteboard.gestures import (
    DragStartGesture,
    EraseGesture,
    LongPressMoveGesture,
    MoveSelectionGesture,
    PanGesture,
    PullGesture,
    build_selection_shapes,
)
from sketch.board.whiteboard.pointer_gesture import PointerGesture
from sketch.board.whiteboard.recognition_popup import RecognitionPopup
from sketch.board.whiteboard.scene import Scene
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.joint import JointTray
from sketch.board.whiteboard.trays.label import LabelTray
from sketch.board.whiteboard.trays.plot import PlotCardTray
from sketch.board.whiteboard.trays.values import ValuesTray
from sketch.lesson.body_notes import create_note
from sketch.mechanism.figure_report import list_warnings
from sketch.mechanism.kinds import find_part_at
from sketch.render.annotations import WARNING_RADIUS
from sketch.render.ink_index import InkIndex
from sketch.render.page import HIGHLIGHT_COLOUR, HIGHLIGHT_WIDTH
from sketch.render.shapes import INK_WIDTH, compute_shape_bounds
from sketch.workbench.selection import select_by_lasso, select_by_scratch_out

MAX_DOT_DISTANCE = 70.0  # a tap within this distance of pending ink is drawn as a dot


class ToolController:
    """Creates the active tool's gestures, and applies their finished strokes and taps to the page."""

    def __init__(self, state: WhiteboardState, scene: Scene) -> None:
        self._state, self._scene = state, scene

    def create_gesture(self, position: Point) -> Gesture:
        """Return the current tool's gesture for a contact at `position`, in board units."""
        state = self._state
        if state.tool == "note" and state.note_mode == "pointer":
            return PointerGesture()
        if card_gesture := self._create_card_gesture(position):
            return card_gesture
        if state.tool == "pan":
            return PanGesture(state, position)
        if state.tool == "note" and state.note_mode == "highlighter":
            return InkGesture(
                self._handle_highlight_stroke,
                colour=HIGHLIGHT_COLOUR,
                width=HIGHLIGHT_WIDTH * state.view.scale,
                show_fit=False,
            )
        if state.tool == "note":
            return InkGesture(
                self._handle_note_stroke,
                colour=state.note_colour,
                width=INK_WIDTH * state.view.scale,
                show_fit=False,
            )
        if state.tool == "draw":
            return self._create_draw_gesture(position)
        if state.tool == "erase":
            return self.create_eraser_gesture(position)
        state.playback.reset_playback()
        selection_bounds = compute_shape_bounds(
            build_selection_shapes(state, state.editor.selection, "ink", 0)
        ).with_inset(-20)
        if state.editor.selection and selection_bounds.contains_point(state.view.unmap_point(position)):
            return MoveSelectionGesture(state, position)
        return InkGesture(self._handle_select_stroke, colour="accent/60", width=2.5, show_fit=False)

    def create_eraser_gesture(self, position: Point) -> Gesture:
        """Reset playback, and return the erase gesture for a contact at `position`, in board units."""
        if self._scene.chart_cards.find_card_at(position):
            return Gesture()
        self._state.playback.reset_playback()
        return EraseGesture(self._state, position)

    def _create_card_gesture(self, position: Point) -> Gesture | None:
        """Return the gesture of the chart card at `position`, in board units, or None if there is none."""
        state, cards = self._state, self._scene.chart_cards
        if (key := cards.find_card_at(position)) is None:
            return None
        if state.find_plot(key) is None:  # the energy bars
            return Gesture()
        return TapOrDragGesture(
            partial(state.open_tray, PlotCardTray, key),
            PlotDragGesture(state, position, key, cards.boxes[key]),
        )

    def _create_draw_gesture(self, position: Point) -> Gesture:
        state = self._state
        page_point, pose = state.view.unmap_point(position), state.playback.pose
        part = find_part_at(pose, page_point, hit_testing.PART_HIT_TOLERANCE / state.view.scale)
        if part and state.playback.is_playing:
            return TapOrDragGesture(partial(self._open_editor_at, page_point), PullGesture(state, position))
        ink_gesture: InkGesture = InkGesture(
            lambda stroke: self._handle_draw_stroke(stroke, ink_gesture), width=INK_WIDTH * state.view.scale
        )
        target = hit_testing.find_joint_at(pose, page_point) or part
        is_initial_pose = state.playback.frame is None and state.overlay_options.mode_number is None
        return DragStartGesture(
            state,
            position,
            LongPressMoveGesture(state, position, target, ink_gesture)
            if target and is_initial_pose
            else ink_gesture,
            self._prepare_for_drawing,
        )

    def _prepare_for_drawing(self) -> None:
        """Close the popup and tray and, unless playing, show the initial pose, in which new parts join."""
        state = self._state
        state.popup, state.tray, state.recognition.last_stroke_end = None, None, None
        if not state.playback.is_playing:
            state.reset_playback()
        state.board.invalidate_layout()

    def _handle_draw_stroke(self, stroke: Stroke, ink_gesture: InkGesture) -> None:
        state = self._state
        page_stroke, page = state.view.unmap_stroke(stroke), state.workbench.page
        page_point: Point = tuple(page_stroke.xy[-1].tolist())
        if is_tap(stroke) and not InkIndex(page.pending).find_strokes_near(page_point, MAX_DOT_DISTANCE):
            if self._open_editor_at(page_point):
                return
            if state.tray or state.popup or state.overlay_options.free_body_ids:
                if not state.tray:
                    state.update_page_view(free_body_ids=())
                state.popup, state.tray = None, None
                return
        state.recognition.last_stroke_end = page_point
        if scratched_selection := select_by_scratch_out(
            page, page_stroke, notes_only=state.playback.frame is not None
        ):
            state.editor.erase_selection(scratched_selection)
            return
        state.workbench.draw(page_stroke)
        if not state.playback.is_playing:
            state.workbench.prefetch_reading()
        self._scene.ink_layers.fit_overlay.live_layers[page_stroke] = ink_gesture.build_fit_layer()
        state.recognition.restart_pause_timer()

    def _handle_note_stroke(self, stroke: Stroke) -> None:
        state = self._state
        page_stroke = state.view.unmap_stroke(stroke)
        if scratched_selection := select_by_scratch_out(state.workbench.page, page_stroke, notes_only=True):
            state.editor.erase_selection(scratched_selection)
        else:
            self._add_note(page_stroke, state.note_colour, is_highlight=False)

    def _handle_highlight_stroke(self, stroke: Stroke) -> None:
        self._add_note(self._state.view.unmap_stroke(stroke), "orange", is_highlight=True)

    def _add_note(self, page_stroke: Stroke, colour: str, is_highlight: bool) -> None:
        workbench, pose = self._state.workbench, self._state.playback.pose
        workbench.add_notes(create_note(page_stroke, colour, is_highlight, workbench.mechanism, pose))

    def _handle_select_stroke(self, stroke: Stroke) -> None:
        state = self._state
        lasso, page = state.view.unmap_stroke(stroke), state.workbench.page
        if is_tap(stroke):
            state.editor.selection = hit_testing.find_selection_at(page, tuple(lasso.xy[0].tolist()))
        else:
            state.editor.selection = select_by_lasso(page, lasso)

    def _find_correctable_source(self, page_point: Point) -> int | None:
        """Return the id of the source whose label or warning is at `page_point`, or None."""
        if label := self._scene.typesetter.find_label_at(page_point, self._state.playback.pose):
            return label.source
        warnings = list_warnings(self._state.workbench.mechanism)
        near = (
            entry
            for entry in warnings
            if entry.label is None and math.dist(entry.at, page_point) < 1.5 * WARNING_RADIUS
        )
        return next((warning.source for warning in near), None)

    def _open_editor_at(self, page_point: Point) -> bool:
        """Open the tray or popup for the object at `page_point`, and return whether there was one."""
        state = self._state
        pose = state.playback.pose
        part = find_part_at(
            pose, page_point, hit_testing.PART_HIT_TOLERANCE / state.view.scale
        ) or hit_testing.find_enclosing_part(pose, page_point)
        if state.tray and part and state.tray.handle_part_tap(part.id, page_point):
            return True
        if (source_id := self._find_correctable_source(page_point)) is not None:
            state.tray, state.popup = LabelTray(state, source_id), None
            return True
        caption_hit = (
            hit_testing.find_caption_at(self._scene.captions, pose, page_point)
            if state.overlay_options.show_values
            else None
        )
        joint = hit_testing.find_joint_at(pose, page_point)
        # Users tap a ball at its centre, so a joint there requires a second tap.
        wheel = hit_testing.find_wheel_at_joint(pose, joint) if joint else None
        if wheel and wheel.id not in state.get_highlighted_part_ids():
            state.tray = ValuesTray(state, wheel.id, page_point)
        elif joint:
            state.tray = JointTray(state, joint.id)
        elif caption_hit and not find_part_at(pose, page_point, 0):  # a tap on a body must not change a value
            state.tray = ValuesTray(state, caption_hit[0], page_point, assumption_key=caption_hit[1])
        elif part:
            state.tray = ValuesTray(state, part.id, page_point)
        else:
            source = hit_testing.find_unrecognized_source(state.workbench.mechanism, page_point)
            if source:
                state.popup, state.tray = RecognitionPopup(state, (source.id,)), None
            return source is not None
        state.popup = None
        return True
