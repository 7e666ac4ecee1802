"""The working of a page, flowed into the columns of the handout's sheets."""

from collections.abc import Iterator
from itertools import batched, groupby

from sketch.render.box import Box, ViewTransform
from sketch.render.markers import build_paragraph
from sketch.render.shapes import Layer, Shape
from sketch.render.working import Working
from sketch.render.working_layout import (
    STEP_GAP,
    TITLE_HEIGHT,
    Row,
    build_picture_shapes,
    group_pictures,
    lay_out_rows,
    place_pictures,
)

PRINT_SCALE = 0.34  # points per unit of working, which sets its math at about 14 points
COLUMN_COUNT, COLUMN_GAP = 2, 28.0  # the gap is in points
MAX_PICTURE_HEIGHT = 440.0


def build_working_sheets(working: Working, box: Box) -> list[list[Shape]]:
    """Return the shapes of each sheet that `working` fills, within `box`, which is in points."""
    if not working.steps:
        return [[*build_paragraph(f"No working for this page. {working.reason}", box, 12, "muted")]]
    column_boxes = box.split_columns(*[1] * COLUMN_COUNT, gap=COLUMN_GAP)
    width, height = column_boxes[0].width / PRINT_SCALE, box.height / PRINT_SCALE
    columns: list[list[tuple[float, Row]]] = [[]]
    y = 0.0
    for rows in _iterate_step_rows(working, width):
        step_height = sum(row.height for row in rows)
        for row in rows:
            # A step is split between columns only if it is taller than one.
            required_height = step_height if row is rows[0] and step_height <= height else row.height
            if y and y + required_height > height:
                columns.append([])
                y = 0.0
            columns[-1].append((y, row))
            y += row.height
    return [
        [
            Layer(row.shapes, ViewTransform(PRINT_SCALE, column_box.left, column_box.top + PRINT_SCALE * y))
            for column, column_box in zip(sheet_columns, column_boxes, strict=False)
            for y, row in column
        ]
        for sheet_columns in batched(columns, COLUMN_COUNT, strict=False)
    ]


def _iterate_step_rows(working: Working, width: float) -> Iterator[list[Row]]:
    """Yield the rows of each step, after a row for each group of pictures that it is the first to use."""
    groups = {group[0]: group for group in group_pictures(working, width, MAX_PICTURE_HEIGHT)}
    for step_index, rows in groupby(lay_out_rows(working, width), lambda row: row.step_index):
        picture, picture_rows = working.steps[step_index].picture, []
        if picture and (group := groups.pop(picture, None)):
            height = min(MAX_PICTURE_HEIGHT, TITLE_HEIGHT + max(picture.bounds.height for picture in group))
            placements = zip(group, place_pictures(group, Box(0, STEP_GAP, width, height)), strict=True)
            shapes = [
                shape
                for picture, placement in placements
                for shape in build_picture_shapes(picture, *placement)
            ]
            picture_rows = [Row(step_index, height + STEP_GAP, tuple(shapes))]
        yield [*picture_rows, *rows]
