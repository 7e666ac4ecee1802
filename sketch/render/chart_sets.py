"""Charts on one x scale that a cursor can read."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from recognizer.geometry import Point
from sketch.render.box import Box
from sketch.render.shapes import Circle, Path, Shape, Text
from sketch.render.stacked_charts import SIDE_MARGIN, TITLE_SIZE, Chart, create_point_mapping


class ChartReading(NamedTuple):
    """The `text` for one x of a chart, and the `ys` to mark: two at a jump."""

    text: str
    ys: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class ChartSet:
    """`charts` with one x range. `read_values`, which is picklable, returns a reading for each at an x."""

    charts: tuple[Chart, ...]
    read_values: Callable[[float], tuple[ChartReading, ...]]
    cursor_xs: tuple[float, ...]  # to which the cursor snaps
    initial_x: float | None = None  # of the cursor
    name: tuple[str, str] = ("", "")  # the owner and the quantity, if a step offers several sets
    is_printed: bool = True  # in the handout
    span: tuple[Point, Point] | None = None  # the ends on the page of the beam along which x runs
    driver_id: int | None = None  # the part whose frequency the cursor sets

    def snap_fraction(self, fraction: float) -> float:
        """Return the cursor's x that is nearest to `fraction` of the x range."""
        start, end = self.charts[0].points[0][0], self.charts[0].points[-1][0]
        return min(self.cursor_xs, key=lambda x: abs(start + fraction * (end - start) - x))

    def compute_fraction(self, x: float) -> float:
        """Return `x` as a fraction of the x range."""
        start, end = self.charts[0].points[0][0], self.charts[0].points[-1][0]
        return (x - start) / (end - start)


def compute_box_fraction(box: Box, x: float) -> float:
    """Return the fraction of the x range at the position `x` in `box`, which a chart fills."""
    return (x - box.left - SIDE_MARGIN) / (box.width - 2 * SIDE_MARGIN)


def build_cursor_shapes(
    chart_set: ChartSet, chart_index: int, box: Box, x: float, hide_results: bool
) -> list[Shape]:
    """Return the cursor at `x`, with its reading, over the chart `chart_index` of `chart_set` in `box`."""
    chart, reading = chart_set.charts[chart_index], chart_set.read_values(x)[chart_index]
    map_point, max_y = create_point_mapping(chart, box, hide_results), max(y for _, y in chart.points)
    cursor_x = map_point(x, 0)[0]
    shapes: list[Shape] = [Path(((cursor_x, box.top + 42), (cursor_x, box.bottom)), "red/70", 2.5)]
    if hide_results and reading.ys:
        return shapes
    shapes += [Circle(map_point(x, min(y, max_y)), 9, "red", 3, "panel") for y in reading.ys]
    return [
        *shapes,
        Text(reading.text, (box.right, box.top + 20), TITLE_SIZE + 2, "red", "right", True, "panel"),
    ]


def list_round_values(maximum: float, min_count: int) -> list[float]:
    """Return at least `min_count` steps from 0 to `maximum`, of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(maximum / min_count))
    step = max(digit * power for digit in (1, 2, 5) if digit * power <= maximum / min_count * (1 + 1e-9))
    return [round(index * step, 9) for index in range(int(maximum / step + 1e-9) + 1)]
