"""The gesture of the pointer, which leaves no ink."""

from collections import deque

from sketch.board.toolkit.gesture import Gesture
from sketch.pen import Sample
from sketch.render.shapes import Circle, Layer, Path

TRAIL_SAMPLE_COUNT = 40


class PointerGesture(Gesture):
    """Shows a spot with a short trail at the pen, until the contact ends."""

    def __init__(self) -> None:
        self._samples: deque[Sample] = deque(maxlen=TRAIL_SAMPLE_COUNT)

    def handle_move(self, samples: list[Sample]) -> None:
        """Append `samples` to the trail."""
        self._samples += samples

    def get_layers(self) -> list[Layer]:
        """Return the layer of the trail and the spot. The halo is wide enough to show round a fingertip."""
        points = tuple(sample[:2] for sample in self._samples)
        if not points:
            return []
        halo, spot = Circle(points[-1], 34, None, fill="red/25"), Circle(points[-1], 11, None, fill="red")
        return [Layer((Path(points, "red/45", 8), halo, spot))]
