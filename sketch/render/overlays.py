"""The shapes of the overlays that a page's view enables, for the screen and the handout."""

import math
from collections.abc import Mapping

from sketch.lesson.view import PageView, TracedPoint
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.frame import Frame
from sketch.mechanism.parts import Mechanism
from sketch.render.beam_diagrams import BeamDiagramBuilder, build_axial_force_shapes
from sketch.render.labels import LabelLayout
from sketch.render.shapes import Shape
from sketch.render.trace import Trace
from sketch.render.vectors import ArrowBuilder


class OverlayBuilder:
    """Builds overlays. It keeps their scales, label positions and trajectories between frames."""

    def __init__(self) -> None:
        self.traces: dict[TracedPoint, Trace] = {}
        self.reset_scales()

    def reset_scales(self) -> None:
        """Reset the arrow and diagram scales and the label positions, after the mechanism has changed."""
        self.labels = LabelLayout()
        self._arrow_builder, self._diagram_builder = (
            ArrowBuilder(self.labels),
            BeamDiagramBuilder(self.labels),
        )

    def extend_traces(self, view: PageView, frame: Frame, show_position: bool = True) -> list[Shape]:
        """Append `frame` to the trajectory of each traced point of `view`, and return their shapes."""
        self.traces = {
            point: self.traces.get(point) or Trace(point)
            for point in view.traces
            if point.part_id in frame.pose.parts_by_id
        }
        return [shape for trace in self.traces.values() for shape in trace.append_frame(frame, show_position)]

    def build_shapes(
        self,
        view: PageView,
        frame: Frame,
        analysis: Analysis | None,
        has_started: bool,
        peaks: Mapping[str, float],
        sagging_positive: bool,
    ) -> list[Shape]:
        """Return the arrows and diagrams that `view` enables, for `frame`. Call `labels.begin_frame` first.

        `peaks` has the maximum magnitudes of the run so far, which scale the arrows.
        """
        self._arrow_builder.update_scales(peaks)
        shapes: list[Shape] = []
        if free_body_ids := list_free_body_ids(view, frame):
            for body_id in free_body_ids:
                shapes += self._arrow_builder.build_free_body_arrows(
                    frame.bodies[body_id].forces, frame.pose.unit_system
                )
            return shapes + self.labels.place_labels(shapes)
        is_static = not has_started or (analysis is not None and analysis.dof == 0)
        if frame.diagrams and view.diagram_kind:
            shapes += self._diagram_builder.build_shapes(
                frame.diagrams,
                view.diagram_kind,
                sagging_positive,
                offset_below=is_static,
                unit_system=frame.pose.unit_system,
            )
        if should_show_forces(view, analysis, has_started):
            shapes += build_axial_force_shapes(frame, analysis.diagrams, self.labels) if analysis else []
            shapes += self._arrow_builder.build_reaction_arrows(frame, show_components=is_static)
        if view.show_velocity:
            shapes += self._arrow_builder.build_motion_arrows(frame, use_acceleration=False)
        if view.show_acceleration:
            shapes += self._arrow_builder.build_motion_arrows(
                frame, use_acceleration=True, is_offset=view.show_velocity
            )
        return shapes + self.labels.place_labels(shapes)


def list_free_body_ids(view: PageView, frame: Frame | None) -> tuple[int, ...]:
    """Return the ids of the free bodies of `view` that exist in `frame`."""
    return tuple(body_id for body_id in view.free_body_ids if frame and body_id in frame.bodies)


def should_show_forces(view: PageView, analysis: Analysis | None, has_started: bool) -> bool:
    """Return whether `view` shows forces, or a run `has_started` with zero degrees of freedom."""
    return view.show_forces or (has_started and analysis is not None and analysis.dof == 0)


def compute_mode_pose(mode_number: int | None, analysis: Analysis | None, now_ms: float) -> Mechanism | None:
    """Return the equilibrium or mode-shape pose that `mode_number` selects at `now_ms`, or None."""
    if mode_number is None or not analysis or not analysis.equilibrium or mode_number > len(analysis.modes):
        return None
    if not mode_number:
        return analysis.equilibrium.pose
    # Animate at the true frequency, limited to one that is visible.
    mode = analysis.modes[mode_number - 1]
    return mode.compute_pose(math.sin(min(mode.frequency_rad_s, 18.0) * now_ms / 1000))
