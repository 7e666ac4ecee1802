"""Explain: the working of the open page beside its figure, revealed a step at a tap."""

import math
from collections.abc import Callable
from functools import partial

from recognizer.geometry import Point, Stroke
from recognizer.geometry.planar import compute_segment_distance, to_complex, to_complex_list, to_point
from sketch.board.toolkit.gesture import Gesture, TapOrDragGesture, is_tap
from sketch.board.toolkit.memoization import MemoizedLayer
from sketch.board.toolkit.ui import GAP, Ui
from sketch.board.whiteboard import explain_layout
from sketch.board.whiteboard.explain_gestures import CursorGesture, StrokeFilterGesture, is_section
from sketch.board.whiteboard.explain_view import WorkingBoxes, WorkingView
from sketch.board.whiteboard.panel import TOOLBAR_HEIGHT
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.show import add_results_button
from sketch.mechanism.settings import FREQUENCY
from sketch.render.box import Box
from sketch.render.chart_sets import ChartSet, compute_box_fraction
from sketch.render.markers import build_paragraph
from sketch.render.schematic import build_tinted_shapes
from sketch.render.shapes import Circle, Path, Rect, Shape, Text
from sketch.render.working import PENDING_SENTENCE, TypesetStep, Working
from sketch.workbench.working_source import WorkingSource

BAR_WIDTH = 500
PROBE_TOLERANCE = 22.0  # board units, from a tap to the joint or the beam that it probes
SECTION_MARK_LENGTH = 90.0  # page units


class ExplainPanel:
    """Shows the working while `whiteboard.is_explaining`, and moves the figure aside for it."""

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self._whiteboard, self._workbench = whiteboard, whiteboard.workbench
        self._source = WorkingSource(self._workbench, self._handle_result)
        self._subject: tuple[str, Box] | None = None  # the page id and the board's area, while open
        self._view = WorkingView()
        self._is_section_pending = False
        self.covered_boxes: list[Box] = []  # the working and its pictures, in board units
        self._figure_layer = MemoizedLayer(self._build_figure_shapes)

    def update_frame(self) -> None:
        """Follow the opening and closing of Explain, and derive the working again after an edit."""
        whiteboard, page = self._whiteboard, self._workbench.page
        subject = (page.id, whiteboard.board.metrics.area) if whiteboard.is_explaining else None
        if subject != self._subject:
            self._subject, self._view, self._is_section_pending = subject, WorkingView(), False
            self._source.reset_request()
            if subject:
                self._areas = explain_layout.arrange_page(subject[1], page)
            whiteboard.viewport.set_figure_area(self._areas.figure if subject else None)
        if subject:
            self._source.request_working()

    def build_layout(self, ui: Ui) -> None:
        """Add the working, the free-body diagrams and the bar of controls to `ui`, if Explain is open."""
        if not self._subject:
            self.covered_boxes = []
            return
        whiteboard, working, view = self._whiteboard, self._source.working, self._view
        bottom_offset = TOOLBAR_HEIGHT + GAP + (explain_layout.BAR_HEIGHT + GAP) * whiteboard.has_time_tray
        bar = ui.get_docked_box(BAR_WIDTH, explain_layout.BAR_HEIGHT, bottom_offset)
        # The time tray is below the bar, and spans both columns.
        reserved = Box(0, bar.bottom + GAP, ui.area.width, TOOLBAR_HEIGHT)
        _, pictures, text = self._areas
        column = Box.from_boxes((pictures, text)) if pictures.left == text.left else text
        boxes = WorkingBoxes._make(
            explain_layout.trim_above_bar(explain_layout.trim_above_bar(box, bar), reserved)
            for box in (pictures, text, column)
        )
        has_steps = bool(working and working.steps)
        shapes = view.get_shapes(working, boxes, whiteboard.hide_results) if working and has_steps else []
        self.covered_boxes = view.covered_boxes if has_steps else [boxes.full_text]
        if has_steps and not whiteboard.playback.frame:  # the working is of the initial pose
            arguments = working, view.active_step, view.chart_set, view.cursor_x, self._source.section
            ui.draw_shapes(self._figure_layer(whiteboard.view, *arguments))
        ui.draw_shapes(
            *(Rect(box, "faint", fill="panel", corner_radius=18) for box in self.covered_boxes), *shapes
        )
        if not has_steps:
            _lay_out_message(ui, boxes.full_text.with_inset(36), working)
        self._lay_out_bar(ui, bar, has_steps)

    def create_gesture(self, position: Point, create_page_gesture: Callable[[Point], Gesture]) -> Gesture:
        """Return the gesture for a contact at `position`, in board units, or else `create_page_gesture`'s."""
        view, working = self._view, self._source.working
        is_ready = self._subject and working and working.steps and view.positions
        if not any(box.contains_point(position) for box in self.covered_boxes):
            gesture, whiteboard = create_page_gesture(position), self._whiteboard
            can_probe = is_ready and whiteboard.tool == "draw" and not whiteboard.playback.frame
            return StrokeFilterGesture(self._claim_stroke, gesture) if can_probe else gesture
        if not is_ready:
            return Gesture()
        if view.chart_set and view.chart_box.contains_point(position):
            on_move = partial(self._move_cursor, view.chart_set, view.chart_box, object())
            return CursorGesture(self._whiteboard, position, on_move, self._source.resume_requests)
        return TapOrDragGesture(partial(view.handle_tap, position), Gesture())

    def create_eraser_gesture(
        self, position: Point, create_page_gesture: Callable[[Point], Gesture]
    ) -> Gesture:
        """Return `create_page_gesture` at `position`, in board units, unless the working covers it."""
        is_covered = any(box.contains_point(position) for box in self.covered_boxes)
        return Gesture() if is_covered else create_page_gesture(position)

    def _handle_result(self) -> None:
        working = self._source.working
        if self._is_section_pending and working and self._source.is_current:
            self._is_section_pending = False
            self._view.show_step(max((i for i, s in enumerate(working.steps) if not s.chart_sets), default=0))
        if (
            working and self._source.is_current
        ):  # a cursor that drives the run is at the mechanism's frequency
            for index, step in enumerate(working.steps):
                if any(chart_set.driver_id for chart_set in step.chart_sets):
                    self._view.cursor_xs.pop(index, None)
        self._whiteboard.board.invalidate_layout()

    def _move_cursor(self, chart_set: ChartSet, box: Box, undo_token: object, position: Point) -> None:
        """Move the cursor to `position`. If it is a forcing frequency, set that and play the run."""
        whiteboard, x = self._whiteboard, chart_set.snap_fraction(compute_box_fraction(box, position[0]))
        self._view.cursor_xs[self._view.step_index] = x
        if chart_set.driver_id and chart_set.driver_id in self._workbench.mechanism.parts_by_id:
            self._source.pause_requests()
            whiteboard.editor.set_value(chart_set.driver_id, FREQUENCY.key, x, undo_token)
            if not whiteboard.playback.is_playing:
                whiteboard.toggle_playback()
        whiteboard.board.invalidate_layout()

    def _claim_stroke(self, stroke: Stroke) -> bool:
        """Handle `stroke` if it taps a truss joint or a beam, or cuts a truss. Return whether it does."""
        working, view = self._source.working, self._whiteboard.view
        if not working:
            return False
        start, end = (view.unmap_point(to_point(complex(*xy))) for xy in stroke.xy[[0, -1]].tolist())
        if is_tap(stroke):
            return self._probe_point(working, start, PROBE_TOLERANCE / view.scale)
        joints = [step.joint for step in working.steps if step.joint] if working.has_truss else []
        if not is_section(self._workbench.mechanism, joints, start, end, stroke.length / view.scale):
            return False
        self._source.set_section((start, end))
        self._is_section_pending = True
        return True

    def _probe_point(self, working: Working, point: Point, tolerance: float) -> bool:
        """Show the step of a joint or a beam within `tolerance` of `point`, and return whether any is."""
        for index, step in enumerate(working.steps):
            if step.joint and math.dist(step.joint, point) < tolerance:
                self._view.show_step(index)
                return True
            for chart_set in (chart_set for chart_set in step.chart_sets if chart_set.span):
                start, end = to_complex_list(chart_set.span or ())
                if compute_segment_distance(to_complex(point), (start, end)) < tolerance:
                    self._view.cursor_xs[index] = chart_set.snap_fraction(
                        ((to_complex(point) - start) / (end - start)).real
                    )
                    self._view.show_step(index)
                    return True
        return False

    def _lay_out_bar(self, ui: Ui, bar: Box, has_steps: bool) -> None:
        whiteboard, view = self._whiteboard, self._view
        back_box, count_box, next_box, results_box, close_box = ui.add_panel(bar).split_columns(
            0.85, 0.95, 1.15, 1.25, 0.85, gap=4
        )
        has_previous, has_next = view.position_index > 0, view.position_index + 1 < len(view.positions)
        back_action = partial(view.move_position, -1) if has_steps and has_previous else None
        next_action = partial(view.move_position, 1) if has_steps and has_next else None
        ui.add_button(back_box, "Back", back_action, "chevron-left", key="left")
        if has_steps:
            count_text = f"{view.step_index + 1} / {view.positions[-1][0] + 1}"
            ui.add_label(count_box, count_text, colour="muted", align="centre")
        ui.add_button(next_box, "Next", next_action, "chevron-right", style="primary", key="right")
        add_results_button(ui, results_box, whiteboard)
        ui.add_button(close_box, "Close", whiteboard.toggle_explanation, "x")

    def _build_figure_shapes(
        self,
        working: Working,
        step: TypesetStep,
        chart_set: ChartSet | None,
        cursor_x: float | None,
        section: tuple[Point, Point] | None,
    ) -> list[Shape]:
        """Return what marks the figure: the names of its points, what `step` isolates, and any section."""
        mechanism = self._workbench.mechanism
        parts = [
            mechanism.parts_by_id.get(part_id) for part_id in (step.picture.part_ids if step.picture else ())
        ]
        shapes = [
            shape for part in parts if part for shape in build_tinted_shapes(part, mechanism, "accent/30", 14)
        ]
        shapes += [Circle(step.joint, 24, None, fill="accent/30")] if step.joint else []
        if chart_set and chart_set.span and cursor_x is not None:
            start, end = to_complex_list(chart_set.span)
            point = start + chart_set.compute_fraction(cursor_x) * (end - start)
            section = (
                to_point(point - 0.5j * SECTION_MARK_LENGTH),
                to_point(point + 0.5j * SECTION_MARK_LENGTH),
            )
        shapes += [Path(section, "red", 4, dashed=True)] if section else []
        return [*shapes, *working.point_labels]


def _lay_out_message(ui: Ui, box: Box, working: Working | None) -> None:
    """Add why `working` has no steps to `ui`, or that it is being derived if it is None."""
    heading = "No working for this page" if working else PENDING_SENTENCE
    ui.draw_shapes(Text(heading, (box.left, box.top + 18), 34, "ink" if working else "muted", "left", True))
    if working and working.reason:
        ui.draw_shapes(*build_paragraph(working.reason, box.with_inset(0, 60), 30, "muted"))
