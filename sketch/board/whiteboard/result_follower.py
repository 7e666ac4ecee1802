"""Zooms out, without changing the stored view, to keep results above the controls."""

import math

from sketch.board.whiteboard.panel import TIME_TRAY_HEIGHT, TOOLBAR_HEIGHT
from sketch.board.whiteboard.state import WhiteboardState
from sketch.mechanism.kinds import get_family
from sketch.mechanism.parts import Mechanism
from sketch.render.beam_diagrams import compute_diagram_bottom
from sketch.render.box import Box

MIN_FACTOR = 0.55  # of the stored view's scale; below it, labels are illegible
MAX_STEP_RATIO = 0.97  # between the scales of consecutive frames of a run
CLEARANCE = 24.0


class ResultFollower:
    """Keeps a beam's diagram, and each suspended body during a run, from going behind the toolbar.

    During a run it only zooms out, so a periodic motion is steady after its first cycle.
    """

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self._whiteboard = whiteboard
        self._subject: tuple[object, ...] = ()
        self._factor = 1.0
        self._is_suspended = False  # the user has moved the view since `_subject` changed

    def update_frame(self) -> None:
        """Reduce or restore the view for the displayed frame."""
        whiteboard = self._whiteboard
        page, playback, viewport = whiteboard.workbench.page, whiteboard.playback, whiteboard.viewport
        if viewport.is_moving:
            self._factor, self._is_suspended = 1.0, True
        if whiteboard.board.gestures or page.pending or whiteboard.is_explaining:
            return  # the page must not move under the pen
        subject = page.id, page.view.diagram_kind, playback.frame is None
        if subject != self._subject:
            self._subject, self._factor, self._is_suspended = subject, 1.0, False
        if self._is_suspended or not page.mechanism.parts:
            return
        area, view = whiteboard.board.metrics.area, viewport.get_page_view(page)
        figure_box = view.map_box(Box.from_points(p for part in page.mechanism.parts for p in part.points))
        max_y = area.bottom - TOOLBAR_HEIGHT - CLEARANCE - TIME_TRAY_HEIGHT * whiteboard.has_time_tray
        result_y = view.scale * self._compute_result_bottom() + view.y
        if result_y > max_y and area.contains_box(figure_box):
            min_factor = (
                MAX_STEP_RATIO * self._factor if playback.is_playing and whiteboard.has_time_tray else 0
            )
            self._factor = min(self._factor, max(max_y / result_y, min_factor, MIN_FACTOR))
        viewport.reduce_view(self._factor, (figure_box.centre[0], 0.0))

    def _compute_result_bottom(self) -> float:
        """Return the lowest y of the results to keep visible, in page units."""
        whiteboard = self._whiteboard
        playback, analysis = whiteboard.playback, whiteboard.playback.analysis
        bottom = _compute_body_bottom(playback.frame.pose) if playback.frame else -math.inf
        is_static = analysis and (not playback.frame or analysis.dof == 0)
        if analysis and is_static and analysis.diagrams and whiteboard.overlay_options.diagram_kind:
            return max(bottom, compute_diagram_bottom(analysis.diagrams, whiteboard.workbench.mechanism))
        return bottom


def _compute_body_bottom(pose: Mechanism) -> float:
    """Return the lowest y of the pinned bodies of `pose`. Any other body may fall without limit."""
    pinned_ids = {part_id for joint in pose.joints if joint.kind == "pin" for part_id in joint.parts}
    bodies = (part for part in pose.parts if part.id in pinned_ids and get_family(part) == "body")
    return max((y + part.radius for part in bodies for _, y in part.points), default=-math.inf)
