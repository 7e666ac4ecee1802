"""How much of a working is revealed and selected, and the shapes that show it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from recognizer.geometry import Point
from sketch.board.toolkit.memoization import MemoizedFunction
from sketch.board.toolkit.ui import HIT_TOLERANCE
from sketch.board.whiteboard import explain_layout
from sketch.render.box import Box, ViewTransform
from sketch.render.chart_sets import ChartSet, build_cursor_shapes
from sketch.render.free_bodies import build_arrow_highlight
from sketch.render.shapes import Layer, Rect, Shape
from sketch.render.working import TypesetStep, Working
from sketch.render.working_layout import (
    Row,
    build_picture_shapes,
    group_pictures,
    lay_out_rows,
    place_pictures,
)

TEXT_INSET = (22, 8)

type TermKey = tuple[int, str]  # (step index, arrow id)


class WorkingBoxes(NamedTuple):
    """The boxes for the `pictures`, for the `text` beside them, and for the text when none is shown."""

    pictures: Box
    text: Box
    full_text: Box


class WorkingView:
    """The state of one showing of a working. Boxes and positions are in board units."""

    def __init__(self) -> None:
        self.position = (0, 0)  # (step index, number of further taps within that step)
        self.positions: list[tuple[int, int]] = []  # of every tap, in order
        self.cursor_xs: dict[int, float] = {}  # by step index, where the user has set one
        self.covered_boxes: list[Box] = []
        self.active_step = TypesetStep("", "")  # the one whose picture is marked
        self.chart_set: ChartSet | None = None  # the one in view, which fills `chart_box`
        self.chart_box = Box(0, 0, 0, 0)
        self._selected_term: TermKey | None = None
        self._chart_index = 0  # in a step that offers several
        self._term_boxes: list[tuple[Box, TermKey]] = []
        self._choice_boxes: list[tuple[Box, int]] = []
        self._get_rows = MemoizedFunction(lay_out_rows, compare_by_value=True)
        self._get_shapes = MemoizedFunction(self._build_shapes, compare_by_value=True)

    @property
    def position_index(self) -> int:
        """The index in `positions` of the current tap."""
        return min(bisect_left(self.positions, self.position), len(self.positions) - 1)

    @property
    def step_index(self) -> int:
        """The index of the last revealed step."""
        return self.positions[self.position_index][0]

    @property
    def cursor_x(self) -> float | None:
        """The x of the cursor of `chart_set`, if it has one."""
        if not self.chart_set:
            return None
        x = self.cursor_xs.get(self.step_index)
        return x if x in self.chart_set.cursor_xs else self.chart_set.initial_x

    def move_position(self, tap_count: int) -> None:
        """Reveal `tap_count` more taps of the working, or fewer if it is negative."""
        index = min(self.position_index + tap_count, len(self.positions) - 1)
        self.position, self._selected_term = self.positions[index], None

    def show_step(self, step_index: int) -> None:
        """Reveal the working up to the start of the step at `step_index`."""
        self.position, self._selected_term = (step_index, 0), None

    def handle_tap(self, position: Point) -> None:
        """Choose the chart, or toggle the term, at `position`; elsewhere, reveal the next step."""
        distances = [(box.compute_distance(position), term) for box, term in self._term_boxes]
        distance, term = min(distances, default=(0.0, None))
        choices = [(box.compute_distance(position), index) for box, index in self._choice_boxes]
        if choices and min(choices)[0] <= HIT_TOLERANCE:
            self._chart_index = min(choices)[1]
        elif term and distance <= HIT_TOLERANCE:
            self._selected_term = None if term == self._selected_term else term
        else:
            self.move_position(1)

    def get_shapes(self, working: Working, boxes: WorkingBoxes, hide_results: bool) -> list[Shape]:
        """Return the revealed rows and pictures of `working`, and record where they are."""
        state = self.position, self._selected_term, self._chart_index, *self.cursor_xs.items()
        return self._get_shapes(working, boxes, hide_results, dependencies=state)

    def _build_shapes(self, working: Working, boxes: WorkingBoxes, hide_results: bool) -> list[Shape]:
        first_picture_index = next(
            (i for i, step in enumerate(working.steps) if step.picture), len(working.steps)
        )
        has_pictures = [
            index >= first_picture_index and not (step.chart_sets and boxes.text != boxes.full_text)
            for index, step in enumerate(working.steps)
        ]
        text_boxes = [boxes.text if has_picture else boxes.full_text for has_picture in has_pictures]
        content_boxes = [box.with_inset(*TEXT_INSET) for box in text_boxes]
        rows = self._get_rows(working, content_boxes[0].width, hide_results, self._chart_index)
        counts = explain_layout.list_reveal_counts(rows, [box.height for box in content_boxes])
        step_indices = [rows[row_count - 1].step_index for row_count in counts]
        self.positions = [(step, index - step_indices.index(step)) for index, step in enumerate(step_indices)]
        step_index, rows = self.step_index, rows[: counts[self.position_index]]
        if working.steps[
            step_index
        ].chart_sets:  # earlier numbers are out of date while a cursor drives the run
            rows = [row for row in rows if row.step_index == step_index]
        rows = rows[explain_layout.find_first_visible_row(rows, content_boxes[step_index].height) :]
        self.covered_boxes = [text_boxes[step_index], *[boxes.pictures] * has_pictures[step_index]]
        shapes = self._build_row_shapes(rows, content_boxes[step_index], hide_results)
        is_selected = self._selected_term and self._selected_term[0] <= step_index
        active_index = self._selected_term[0] if self._selected_term and is_selected else step_index
        self.active_step = working.steps[active_index]
        if has_pictures[step_index]:
            shapes += self._build_picture_shapes(working, active_index, boxes.pictures.with_inset(10))
        return shapes

    def _build_row_shapes(self, rows: Sequence[Row], box: Box, hide_results: bool) -> list[Shape]:
        shapes, chart_boxes, view = list[Shape](), list[Box](), ViewTransform(1, box.left, box.top)
        self._term_boxes, self._choice_boxes, self.chart_set = [], [], None
        for row in rows:
            self._term_boxes += [
                (view.map_box(box), (row.step_index, arrow_id)) for box, arrow_id in row.terms
            ]
            self._choice_boxes += [(view.map_box(box), index) for box, index in row.choices]
            if row.chart_set and row.step_index == self.step_index:
                self.chart_set = row.chart_set
                chart_boxes.append(Box(box.left, view.y, box.width, row.height))
            shapes.append(Layer(row.shapes, view))
            view = view._replace(y=view.y + row.height)
        if self.chart_set:
            self.chart_box = chart_boxes[0]._replace(height=chart_boxes[-1].bottom - chart_boxes[0].top)
            if (x := self.cursor_x) is not None:
                for index, chart_box in enumerate(chart_boxes, len(self.chart_set.charts) - len(chart_boxes)):
                    shapes += build_cursor_shapes(self.chart_set, index, chart_box, x, hide_results)
        highlights: list[Shape] = [
            Rect(term_box.with_inset(-3, 2), "accent", 2, "accent/16", 10)
            for term_box, term in self._term_boxes
            if term == self._selected_term
        ]
        return highlights + shapes

    def _build_picture_shapes(self, working: Working, active_index: int, box: Box) -> list[Shape]:
        """Return the revealed pictures of the group that holds the one last used up to `active_index`."""
        last_picture = next(step.picture for step in working.steps[active_index::-1] if step.picture)
        group = next(g for g in group_pictures(working, box.width, box.height) if last_picture in g)
        revealed = {step.picture for step in working.steps[: self.step_index + 1]}
        shapes: list[Shape] = []
        for picture, (cell, view) in zip(group, place_pictures(group, box), strict=True):
            is_active = picture is self.active_step.picture
            if is_active and len(group) > 1:
                shapes.append(Rect(cell.with_inset(2, -2), "accent/45", 2, corner_radius=12))
            if picture in revealed:
                shapes += build_picture_shapes(picture, cell, view, "accent" if is_active else "muted")
            if is_active and self._selected_term:
                shapes.append(Layer(tuple(build_arrow_highlight(picture, self._selected_term[1])), view))
        return shapes
