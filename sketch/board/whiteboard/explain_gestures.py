"""The gestures of Explain: moving a chart's cursor, and probing the figure."""

import math
from collections.abc import Callable, Sequence

from recognizer.geometry import Point, Stroke
from recognizer.geometry.planar import (
    are_segments_crossing,
    compute_segment_distance,
    to_complex,
    to_complex_list,
)
from sketch.board.toolkit.gesture import Gesture, TapOrDragGesture
from sketch.board.whiteboard.gestures import DragGesture
from sketch.board.whiteboard.state import WhiteboardState
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape
from sketch.mechanism.parts import Mechanism

MAX_SECTION_LENGTH_RATIO = 1.15  # of a stroke's length to its chord
MEMBER_CLEARANCE = 14.0  # page units; a stroke that ends nearer to a member is a new member


class CursorGesture(DragGesture):
    """Calls `on_move` with the contact's position, and `on_end` when it is over."""

    def __init__(
        self,
        whiteboard: WhiteboardState,
        position: Point,
        on_move: Callable[[Point], object],
        on_end: Callable[[], object],
    ) -> None:
        super().__init__(whiteboard, position)
        self._on_move, self._on_end = on_move, on_end

    def handle_drag(self, previous_position: Point) -> None:
        """Report the new position."""
        self._on_move(self.position)

    def handle_end(self, stroke: Stroke) -> None:
        """Report the last position, which for a tap is the only one, and the end."""
        self._on_move(self.position)
        self._on_end()

    def handle_cancel(self) -> None:
        """Report the end."""
        self._on_end()


class StrokeFilterGesture(TapOrDragGesture):
    """Offers each finished contact to `claim_stroke`, and passes it to `gesture` unless that returns True."""

    def __init__(self, claim_stroke: Callable[[Stroke], bool], gesture: Gesture) -> None:
        super().__init__(lambda: None, gesture)
        self._claim_stroke = claim_stroke

    def handle_end(self, stroke: Stroke) -> None:
        """Cancel the inner gesture if `stroke` is claimed; otherwise end it."""
        if self._claim_stroke(stroke):
            self._drag_gesture.handle_cancel()
        else:
            self._drag_gesture.handle_end(stroke)


def is_section(
    mechanism: Mechanism, joints: Sequence[Point], start: Point, end: Point, length: float
) -> bool:
    """Return whether a stroke of `length` from `start` to `end` cuts members between the truss `joints`.

    All are in page units.
    """
    members = [
        to_complex_list(part.points)
        for part in mechanism.parts
        if get_shape(part) is PartShape.BAR
        and all(any(math.dist(point, joint) < MEMBER_CLEARANCE for joint in joints) for point in part.points)
    ]
    ends = to_complex(start), to_complex(end)
    return (
        length < MAX_SECTION_LENGTH_RATIO * math.dist(start, end)
        and sum(are_segments_crossing(a, b, *ends) for a, b in members) > 1
        and all(
            compute_segment_distance(point, (a, b)) > MEMBER_CLEARANCE for a, b in members for point in ends
        )
    )
