"""The geometry of Explain: how the board is divided, and which rows of working are in view."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sketch.board.toolkit.ui import GAP, MARGIN, ROW_HEIGHT
from sketch.board.whiteboard.panel import TOOLBAR_HEIGHT
from sketch.board.whiteboard.viewport import FIGURE_PADDING, compute_content_bounds
from sketch.lesson.page import Page
from sketch.render.box import Box, ViewTransform
from sketch.render.page import PageRenderer
from sketch.render.shapes import Text
from sketch.render.working_layout import Row

BAR_HEIGHT = ROW_HEIGHT + 20  # of a panel with one row of controls
FIGURE_COLUMN_FRACTION = 0.36  # of the board's width, for a tall figure
TEXT_COLUMN_FRACTION = 0.44  # of the board's width, beside a wide figure
PICTURE_HEIGHT = 400.0


class ExplainAreas(NamedTuple):
    """The parts of the board, in board units, for the `figure`, the free-body `pictures` and the `text`."""

    figure: Box
    pictures: Box
    text: Box


def arrange_page(area: Box, page: Page) -> ExplainAreas:
    """Return the division of `area` for `page`, with a figure box that leaves room for long captions."""
    if not (content := compute_content_bounds(page)):
        return divide_board(area, None)
    padded = content.with_inset(-FIGURE_PADDING)
    shapes = PageRenderer(Page(replace(page.mechanism, sources=()))).build_shapes()
    captions = [shape.box for shape in shapes if isinstance(shape, Text) and shape.box.intersects_box(padded)]
    areas = divide_board(area, bounds := Box.from_boxes((padded, *captions)))
    if bounds == padded:
        return areas
    return areas._replace(figure=ViewTransform.from_fit(bounds, areas.figure, 1).map_box(padded))


def divide_board(area: Box, figure_bounds: Box | None) -> ExplainAreas:
    """Return the division of `area` that shows `figure_bounds` larger.

    The pictures are below the text beside a tall figure, and below a wide figure.
    """
    usable = area._replace(height=area.height - TOOLBAR_HEIGHT - GAP).with_inset(MARGIN)
    left, right = usable.split_columns(FIGURE_COLUMN_FRACTION, 1 - FIGURE_COLUMN_FRACTION, gap=GAP)
    text, pictures = right.split_rows(right.height - GAP - PICTURE_HEIGHT, PICTURE_HEIGHT, gap=GAP)
    tall_areas = ExplainAreas(left._replace(height=left.height - BAR_HEIGHT - GAP), pictures, text)
    left, right = usable.split_columns(1 - TEXT_COLUMN_FRACTION, TEXT_COLUMN_FRACTION, gap=GAP)
    left = left._replace(height=left.height - BAR_HEIGHT - GAP)
    figure, pictures = left.split_rows(left.height - GAP - PICTURE_HEIGHT, PICTURE_HEIGHT, gap=GAP)
    return max(
        (tall_areas, ExplainAreas(figure, pictures, right)),
        key=lambda areas: (
            ViewTransform.from_fit(figure_bounds, areas.figure, 1).scale if figure_bounds else 0
        ),
    )


def trim_above_bar(box: Box, bar: Box) -> Box:
    """Return `box` with its bottom raised clear of `bar`, if they overlap."""
    return box._replace(height=bar.top - GAP - box.top) if box.intersects_box(bar) else box


def list_reveal_counts(rows: Sequence[Row], heights: Sequence[float]) -> list[int]:
    """Return the number of `rows` revealed after each tap: a step, or what fits its entry in `heights`."""
    counts, new_height = [], 0.0
    for index, row in enumerate(rows):
        # The charts of a step are revealed together, even if that scrolls its heading out of view.
        is_full = new_height + row.height > heights[row.step_index] and not (row.chart_set or row.choices)
        if index and (row.step_index != rows[index - 1].step_index or is_full):
            counts.append(index)
            new_height = 0.0
        new_height += row.height
    return [*counts, len(rows)]


def find_first_visible_row(rows: Sequence[Row], height: float) -> int:
    """Return the index from which the last of `rows` fit `height`, at the start of a step if possible."""
    first_index, total_height = len(rows) - 1, rows[-1].height
    while first_index and (total_height := total_height + rows[first_index - 1].height) <= height:
        first_index -= 1
    step_starts = (
        index
        for index in range(first_index, len(rows))
        if index == 0 or rows[index].step_index != rows[index - 1].step_index
    )
    return next(step_starts, first_index)
