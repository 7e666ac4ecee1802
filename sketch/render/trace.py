"""The trajectory of a point on a moving part."""

from collections import deque
from dataclasses import dataclass, field

from recognizer.geometry import Point
from sketch.lesson.view import TracedPoint
from sketch.mechanism.frame import Frame
from sketch.mechanism.parts import Mechanism
from sketch.render.charts import CHUNK_POINT_COUNT
from sketch.render.shapes import Path, Shape

MAX_CHUNK_COUNT = 120  # about 48 s of motion
TRACE_COLOUR = "trace"


@dataclass
class Trace:
    """The recent trajectory of one point of a part, stored in chunks."""

    point: TracedPoint
    chunks: deque[Path] = field(default_factory=lambda: deque(maxlen=MAX_CHUNK_COUNT))
    tail_points: tuple[Point, ...] = ()
    time_s: float = 0.0

    def append_frame(self, frame: Frame, show_position: bool = True) -> list[Shape]:
        """Append the position in `frame`, and return the trace's shapes, with a dot there if `show_position`.

        A rewind or a time of zero clears the trace.
        """
        if frame.time_s < self.time_s or not frame.time_s:
            self.chunks.clear()
            self.tail_points = ()
        origin, axis = _get_local_frame(frame.pose, self.point.part_id)
        position = origin + axis * complex(*self.point.local_position)
        if frame.time_s != self.time_s or not self.tail_points:
            self.tail_points, self.time_s = (*self.tail_points, (position.real, position.imag)), frame.time_s
        if len(self.tail_points) > CHUNK_POINT_COUNT:
            self.chunks.append(Path(self.tail_points, TRACE_COLOUR, 2.5))
            self.tail_points = self.tail_points[-1:]
        dots = [Path(self.tail_points[-1:], TRACE_COLOUR, 12)] * show_position
        return [*self.chunks, Path(self.tail_points, TRACE_COLOUR, 2.5), *dots]


def create_traced_point(mechanism: Mechanism, part_id: int, position: Point) -> TracedPoint:
    """Return the point of the part `part_id` that is at `position` in `mechanism`."""
    origin, axis = _get_local_frame(mechanism, part_id)
    local_position = (complex(*position) - origin) / axis if axis else 0j
    return TracedPoint(part_id, (local_position.real, local_position.imag))


def _get_local_frame(mechanism: Mechanism, part_id: int) -> tuple[complex, complex]:
    first, second, *_ = [complex(*point) for point in mechanism.parts_by_id[part_id].points * 2]
    return first, second - first
