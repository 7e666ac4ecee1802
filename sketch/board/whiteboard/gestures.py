"""The page gestures other than drawing: erasing, pulling, moving and panning."""

import math
from collections.abc import Callable
from dataclasses import replace

from recognizer.geometry import Point, Stroke
from sketch.board.toolkit.gesture import TAP_TOLERANCE, Gesture
from sketch.board.whiteboard.state import WhiteboardState
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism import edits
from sketch.mechanism.kinds import compute_part_distance
from sketch.mechanism.parts import Joint, Part
from sketch.pen import Sample
from sketch.render.box import ViewTransform
from sketch.render.ink_index import InkIndex
from sketch.render.schematic import build_tinted_shapes
from sketch.render.shapes import INK_WIDTH, Circle, Ink, Layer, Shape
from sketch.workbench.selection import Selection, translate_selection

ERASER_RADIUS = 20.0
LONG_PRESS_MS = 600.0


class DragGesture(Gesture):
    """Tracks the pen's position, and calls `handle_drag` at most once per frame."""

    def __init__(self, whiteboard: WhiteboardState, position: Point) -> None:
        self.whiteboard, self.workbench = whiteboard, whiteboard.workbench
        self.start_position = self.position = self._handled_position = position
        self.has_moved = False

    @property
    def offset(self) -> Point:
        """The displacement from the start of the contact, in page units."""
        scale = self.whiteboard.view.scale
        return (self.position[0] - self.start_position[0]) / scale, (
            self.position[1] - self.start_position[1]
        ) / scale

    def handle_move(self, samples: list[Sample]) -> None:
        """Store the last position of `samples`, and whether it exceeds the tap tolerance."""
        self.position = samples[-1][:2]
        self.has_moved |= math.dist(self.position, self.start_position) > TAP_TOLERANCE

    def update_frame(self, now_ms: float) -> None:
        """Call `handle_drag` if the position changed."""
        if self.position != self._handled_position:
            previous_position, self._handled_position = self._handled_position, self.position
            self.handle_drag(previous_position)

    def handle_end(self, stroke: Stroke) -> None:
        """Handle the final position."""
        self.update_frame(0.0)

    def handle_drag(self, previous_position: Point) -> None:
        """Handle a movement from `previous_position` to `self.position`, in board units."""


class EraseGesture(DragGesture):
    """Fades the crossed ink and parts, and deletes them on release, so a rejected palm erases nothing."""

    def __init__(self, whiteboard: WhiteboardState, position: Point) -> None:
        super().__init__(whiteboard, position)
        self._selection, self._preview_layer = Selection(), Layer()
        self._ink_index = InkIndex(self.workbench.page.freehand_strokes)
        self.handle_drag(position)

    def handle_drag(self, previous_position: Point) -> None:
        """Add the strokes, or otherwise the parts, along the movement to the selection."""
        page, view = self.workbench.page, self.whiteboard.view
        start, end, radius = (
            complex(*view.unmap_point(previous_position)),
            complex(*view.unmap_point(self.position)),
            ERASER_RADIUS / view.scale,
        )
        step_count = 1 + int(abs(end - start) / radius)
        path = [
            (point.real, point.imag)
            for point in (start + (end - start) * (k + 1) / step_count for k in range(step_count))
        ]
        strokes = {
            stroke
            for point in iterate_cooperatively(path)
            for stroke in self._ink_index.find_strokes_near(point, radius)
        }
        # Ink has priority, so that erasing a label does not delete the block that contains it.
        candidate_parts = [] if strokes or self._selection.strokes else page.mechanism.parts
        part_ids = {
            p.id
            for p in iterate_cooperatively(candidate_parts)
            if any(compute_part_distance(p, page.mechanism, point) <= radius / 2 for point in path)
        }
        selection = Selection(self._selection.part_ids | part_ids, self._selection.strokes | strokes)
        if selection != self._selection:
            self._selection = selection
            self._preview_layer = Layer(
                tuple(build_selection_shapes(self.whiteboard, selection, "paper/80", 3)), view
            )

    def handle_end(self, stroke: Stroke) -> None:
        """Delete the selection."""
        super().handle_end(stroke)
        self.whiteboard.editor.erase_selection(self._selection)

    def get_layers(self) -> list[Layer]:
        """Return the layers of the faded selection and the eraser cursor."""
        return [self._preview_layer, Layer((Circle(self.position, ERASER_RADIUS, "muted", 2, "paper/60"),))]


class PullGesture(DragGesture):
    """Pulls a part toward the pen during a simulation."""

    def handle_drag(self, previous_position: Point) -> None:
        """Move the pull target, first attaching at the start position if necessary."""
        if self.has_moved:
            playback, view = self.whiteboard.playback, self.whiteboard.view
            if playback.drag_target is None:
                playback.set_drag_target(view.unmap_point(self.start_position))
            playback.set_drag_target(view.unmap_point(self.position))

    def handle_end(self, stroke: Stroke) -> None:
        """Release the part."""
        self.handle_cancel()

    def handle_cancel(self) -> None:
        """Release the part."""
        self.whiteboard.playback.set_drag_target(None)

    def get_layers(self) -> list[Layer]:
        """Return the layer of the cursor."""
        return [Layer((Circle(self.position, 16, "accent", 3, "accent/25"),))]


class PanGesture(DragGesture):
    """Pans the view with one contact, and zooms it with two."""

    def handle_drag(self, previous_position: Point) -> None:
        """Zoom about another pan gesture's contact if there is one; otherwise pan."""
        other_gestures = [
            g for g in self.whiteboard.board.gestures.values() if isinstance(g, PanGesture) and g is not self
        ]
        if other_gestures:
            pivot = other_gestures[0].position
            self.whiteboard.viewport.zoom_view(
                math.dist(self.position, pivot) / max(1.0, math.dist(previous_position, pivot)), pivot
            )
        else:
            self.whiteboard.viewport.pan_view(previous_position, self.position)


class MoveSelectionGesture(DragGesture):
    """Drags a preview of the selection, and moves the selection on release."""

    def __init__(self, whiteboard: WhiteboardState, position: Point) -> None:
        super().__init__(whiteboard, position)
        self._preview_layer = Layer(
            tuple(build_selection_shapes(whiteboard, whiteboard.editor.selection, "accent", 0)),
            whiteboard.view,
        )

    def handle_drag(self, previous_position: Point) -> None:
        """Move the preview."""
        self._preview_layer = replace(
            self._preview_layer, view=ViewTransform(1, *self.offset).compose_transform(self.whiteboard.view)
        )

    def handle_end(self, stroke: Stroke) -> None:
        """Move the selection, unless the contact was a tap."""
        if self.has_moved:
            page, self.whiteboard.editor.selection = translate_selection(
                self.workbench.page, self.whiteboard.editor.selection, self.offset
            )
            self.whiteboard.editor.apply_page_edit(page)

    def get_layers(self) -> list[Layer]:
        """Return the layer of the preview."""
        return [self._preview_layer]


class LongPressMoveGesture(DragGesture):
    """Moves the part or joint `target` after a long press; otherwise delegates to `draw_gesture`."""

    def __init__(
        self, whiteboard: WhiteboardState, position: Point, target: Part | Joint, draw_gesture: Gesture
    ) -> None:
        super().__init__(whiteboard, position)
        self._target, self._draw_gesture = target, draw_gesture
        self._start_ms, self._initial_mechanism = whiteboard.board.now_ms, self.workbench.mechanism
        self._is_moving = False

    def handle_move(self, samples: list[Sample]) -> None:
        """Track `samples`, and forward them to the draw gesture unless a move has started."""
        super().handle_move(samples)
        if not self._is_moving:
            self._draw_gesture.handle_move(samples)

    def update_frame(self, now_ms: float) -> None:
        """Start a move after `LONG_PRESS_MS` without movement, and update the move or the draw gesture."""
        if not self._is_moving and not self.has_moved and now_ms - self._start_ms > LONG_PRESS_MS:
            self._is_moving, self._initial_mechanism = True, self.workbench.mechanism
        if self._is_moving:
            super().update_frame(now_ms)
        else:
            self._draw_gesture.update_frame(now_ms)

    def handle_drag(self, previous_position: Point) -> None:
        """Move the target by the drag offset."""
        target, (dx, dy) = self._target, self.offset
        if not self.has_moved:
            return
        if isinstance(target, Joint) and any(
            joint.id == target.id for joint in self._initial_mechanism.joints
        ):
            self.workbench.change(
                edits.move_joint(self._initial_mechanism, target.id, (target.at[0] + dx, target.at[1] + dy)),
                self,
            )
        elif target.id in self._initial_mechanism.parts_by_id:
            self.workbench.change(edits.move_part(self._initial_mechanism, target.id, self.offset), self)

    def handle_end(self, stroke: Stroke) -> None:
        """Commit the move, or end the draw gesture if nothing moved."""
        if self._is_moving and self.has_moved:
            super().handle_end(stroke)
            self.workbench.settle_mechanism(self)
        else:
            self._draw_gesture.handle_end(stroke)

    def get_layers(self) -> list[Layer]:
        """Return the layer of the move cursor, or the layers of the draw gesture."""
        if not self._is_moving:
            return self._draw_gesture.get_layers()
        return [Layer((Circle(self.position, 34, "accent", 3, "accent/20"),))]


class DragStartGesture(DragGesture):
    """Delegates to `inner_gesture`, and calls `on_drag_start` once the contact exceeds `TAP_TOLERANCE`."""

    def __init__(
        self,
        whiteboard: WhiteboardState,
        position: Point,
        inner_gesture: Gesture,
        on_drag_start: Callable[[], object],
    ) -> None:
        super().__init__(whiteboard, position)
        self._inner_gesture, self._on_drag_start, self._has_notified = inner_gesture, on_drag_start, False

    def handle_move(self, samples: list[Sample]) -> None:
        """Track `samples`, and forward them to the inner gesture."""
        super().handle_move(samples)
        self._inner_gesture.handle_move(samples)

    def update_frame(self, now_ms: float) -> None:
        """Report the start of a drag, and update the inner gesture."""
        self._notify_drag_start()
        self._inner_gesture.update_frame(now_ms)

    def handle_end(self, stroke: Stroke) -> None:
        """Report the start of a drag, and end the inner gesture."""
        self._notify_drag_start()
        self._inner_gesture.handle_end(stroke)

    def get_layers(self) -> list[Layer]:
        """Return the layers of the inner gesture."""
        return self._inner_gesture.get_layers()

    def _notify_drag_start(self) -> None:
        if self.has_moved and not self._has_notified:
            self._has_notified = True
            self._on_drag_start()


def build_selection_shapes(
    whiteboard: WhiteboardState, selection: Selection, colour: str, extra_width: float
) -> list[Shape]:
    """Return the parts and strokes of `selection` in `colour`, with lines wider by `extra_width`."""
    mechanism = whiteboard.workbench.mechanism
    parts = [
        mechanism.parts_by_id[part_id] for part_id in selection.part_ids if part_id in mechanism.parts_by_id
    ]
    shapes = [shape for part in parts for shape in build_tinted_shapes(part, mechanism, colour, extra_width)]
    return shapes + [Ink(stroke, colour, INK_WIDTH + extra_width) for stroke in selection.strokes]
