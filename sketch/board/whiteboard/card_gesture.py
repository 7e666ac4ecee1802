"""The gesture that moves or resizes a plot."""

from recognizer.geometry import Point
from sketch.board.whiteboard.card_layout import MIN_CARD_SIZE
from sketch.board.whiteboard.gestures import DragGesture
from sketch.board.whiteboard.panel import exclude_toolbar
from sketch.board.whiteboard.state import WhiteboardState
from sketch.mechanism.readings import QuantityKey
from sketch.render.box import Box

RESIZE_HANDLE_SIZE = 64


class PlotDragGesture(DragGesture):
    """Moves the plot of `quantity` from `box`, or resizes it if `position` is in its bottom right corner."""

    def __init__(self, whiteboard: WhiteboardState, position: Point, quantity: QuantityKey, box: Box) -> None:
        super().__init__(whiteboard, position)
        self._quantity, self._initial_box = quantity, box
        self._is_resizing = max(box.right - position[0], box.bottom - position[1]) <= RESIZE_HANDLE_SIZE

    def handle_drag(self, previous_position: Point) -> None:
        """Store the plot's new box in the page's view."""
        if not self.has_moved:
            return
        box, area = self._initial_box, self.whiteboard.board.metrics.area
        bounds = exclude_toolbar(area)
        dx, dy = self.position[0] - self.start_position[0], self.position[1] - self.start_position[1]
        if self._is_resizing:
            box = box._replace(
                width=max(MIN_CARD_SIZE[0], min(box.width + dx, bounds.right - box.left)),
                height=max(MIN_CARD_SIZE[1], min(box.height + dy, bounds.bottom - box.top)),
            )
        else:
            box = box._replace(left=box.left + dx, top=box.top + dy)
        left, top, width, height = box.clamp_to_box(bounds)
        self.whiteboard.update_plot(
            self._quantity,
            box=(left / area.width, top / area.height, width / area.width, height / area.height),
        )
