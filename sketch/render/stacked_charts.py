"""Annotated curves that are stacked on one x scale."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recognizer.geometry import Arc, Point
from sketch.render.box import Box
from sketch.render.ink_index import count_points_in_box
from sketch.render.markers import build_arrow, to_points
from sketch.render.shapes import Circle, Path, Shape, Text

CHART_HEIGHT = 188.0
TITLE_SIZE, NOTE_SIZE = 24, 24
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 54.0, 68.0, 33.0  # round the curve, for the title and the notes
COUPLE_RADIUS = 28.0
CURVE_SAMPLE_COUNT = 120  # that a note avoids
NOTE_OFFSETS = ((0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1), (0, -1))  # (to the right, away from the axis)


class ChartNote(NamedTuple):
    """A marked point of a chart, with its `text`. A zero crossing has `y` = 0."""

    x: float
    y: float
    text: str


class ChartArrow(NamedTuple):
    """A vertical force that ends on the axis at `x` or, if `is_couple`, a couple about that point."""

    x: float
    is_positive: bool  # upward, or clockwise
    text: str
    is_couple: bool = False


@dataclass(frozen=True)
class Chart:
    """A curve over its whole x range, with `notes` in order of priority.

    Dashed lines at `guide_xs` join it to the charts above and below.
    """

    title: str
    points: tuple[Point, ...]
    notes: tuple[ChartNote, ...] = ()
    guide_xs: tuple[float, ...] = ()
    arrows: tuple[ChartArrow, ...] = ()
    colour: str = "accent"


def create_point_mapping(chart: Chart, box: Box, hide_results: bool) -> Callable[[float, float], Point]:
    """Return the function from the x and y of `chart` to a position in `box`."""
    area = Box(
        box.left + SIDE_MARGIN,
        box.top + TOP_MARGIN,
        box.width - 2 * SIDE_MARGIN,
        box.height - TOP_MARGIN - BOTTOM_MARGIN,
    )
    xs, ys = np.array(chart.points).T
    min_y, max_y = min(ys.min(), 0.0), max(ys.max(), 0.0)
    if chart.arrows or hide_results or min_y == max_y:
        max_y = 1.6 * max(max_y, -min_y) or 1.0
        min_y = -max_y

    def map_point(x: float, y: float) -> Point:
        return (
            float(area.left + area.width * (x - xs[0]) / (xs[-1] - xs[0])),
            float(area.bottom - area.height * (y - min_y) / (max_y - min_y)),
        )

    return map_point


def build_chart_shapes(chart: Chart, box: Box, hide_results: bool = False) -> list[Shape]:
    """Return the shapes of `chart` in `box`. `hide_results` leaves an empty axis, for the class to fill."""
    map_point, (xs, ys) = create_point_mapping(chart, box, hide_results), np.array(chart.points).T
    axis = map_point(xs[0], 0), map_point(xs[-1], 0)
    title = Text(chart.title, (box.left, box.top + 20), TITLE_SIZE, chart.colour, "left", True, "panel")
    shapes: list[Shape] = [
        Path(((x, box.top), (x, box.bottom)), "faint", 1.5, dashed=True)
        for x, _ in (map_point(guide_x, 0) for guide_x in chart.guide_xs)
    ]
    if hide_results:
        return [*shapes, Path(axis, "ink", 2), title]
    curve = tuple(map(map_point, xs, ys, strict=True))
    shapes += [
        Path((axis[0], *curve, axis[1]), None, fill=f"{chart.colour}/16", closed=True),
        Path((axis[0], *curve, axis[1]), chart.colour, 3),
        Path(axis, "ink", 5 if chart.arrows else 2),
    ]
    notes = [(map_point(note.x, note.y), note.y > 0, note.text, note.y == 0) for note in chart.notes]
    for arrow in chart.arrows:
        x, y = map_point(arrow.x, 0)
        sign = 1 if arrow.is_positive else -1
        if arrow.is_couple:
            arc = to_points(
                Arc((x, y), COUPLE_RADIUS, -math.pi / 2 - 1.4 * sign, 2.8 * sign).sample_points(16)
            )
            shapes += [Path(arc[:-2], chart.colour, 3.5), build_arrow(arc[-5], arc[-1], chart.colour, 4)[1]]
            notes.insert(0, ((x, y - COUPLE_RADIUS), True, arrow.text, False))
        else:
            tail = x, y + sign * (box.height - TOP_MARGIN - BOTTOM_MARGIN) / 2
            shapes += build_arrow(tail, (x, y + 3 * sign), chart.colour, 4)
            notes.insert(0, (tail, not arrow.is_positive, arrow.text, False))
    shapes += [Circle(map_point(note.x, note.y), 4.5, None, fill="ink") for note in chart.notes]
    sample_xs = np.linspace(xs[0], xs[-1], CURVE_SAMPLE_COUNT)
    samples = np.array([*curve, *map(map_point, sample_xs, np.interp(sample_xs, xs, ys), strict=True)])
    texts = [title]
    for point, is_above, text, is_on_axis in notes:
        candidates = _list_note_texts(point, is_above, text, "muted" if is_on_axis else "ink", box)
        free_candidates = [
            c for c in candidates if not any(c.box.with_inset(-5, 1).intersects_box(t.box) for t in texts)
        ]
        texts += sorted(free_candidates, key=lambda candidate: count_points_in_box(samples, candidate.box))[
            :1
        ]
    return [*shapes, *texts]


def _list_note_texts(point: Point, is_above: bool, text: str, colour: str, box: Box) -> list[Text]:
    """Return `text` at each candidate position round `point`, within `box`."""
    width, height = Text(text, point, NOTE_SIZE).box[2:]
    centres = np.add(
        point, np.multiply(NOTE_OFFSETS, (width / 2 + 6, (height / 2 + 4) * (-1 if is_above else 1)))
    )
    return [
        Text(text, Box.from_centre(centre, width, height).clamp_to_box(box).centre, NOTE_SIZE, colour)
        for centre in to_points(centres)
    ]
