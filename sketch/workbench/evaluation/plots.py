"""PNG plots of an evaluation: the confusion matrix, and the misclassified drawings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, zip_longest

from sketch.render.box import Box, ViewTransform
from sketch.render.fonts import measure_text_width, truncate_text
from sketch.render.painter import render_image
from sketch.render.shapes import Ink, Rect, Shape, Text, compute_shape_bounds
from sketch.workbench.evaluation.scoring import REJECTED_LABEL, Prediction

MARGIN, TITLE_SIZE, TEXT_SIZE = 20, 20, 14
CELL_SIZE, NAME_WIDTH = 34, 170
MAX_LABEL_COUNT = 60  # the labels with the most errors are plotted
CARD_SIZE, CARD_COLUMN_COUNT, MAX_CARD_COUNT = 170, 10, 200
STROKE_COLOURS = ("ink", "blue", "green", "purple", "orange")


def render_confusion_png(predictions: Sequence[Prediction]) -> bytes:
    """Return the confusion matrix of `predictions` as PNG data.

    Rows are true labels and columns are predicted labels. Each column is headed by the number of its label's
    row.
    """
    error_counts = Counter({prediction.sample.label: 0 for prediction in predictions})
    error_counts.update(prediction.sample.label for prediction in predictions if prediction.is_error)
    labels = sorted(label for label, _ in error_counts.most_common(MAX_LABEL_COUNT))
    plotted_predictions = [prediction for prediction in predictions if prediction.sample.label in labels]
    other_label_counts = Counter(
        prediction.predicted_label
        for prediction in plotted_predictions
        if prediction.predicted_label and prediction.predicted_label not in labels
    )
    names = [*labels, *sorted(name for name, _ in other_label_counts.most_common(MAX_LABEL_COUNT))]
    columns = [
        name
        for name in names
        if any(name in (entry.expected_label, entry.predicted_label) for entry in plotted_predictions)
    ]
    shapes: list[Shape] = [_create_title("Drawn as (rows), read as (columns)", -NAME_WIDTH, -2 * CELL_SIZE)]
    for row, name in enumerate(names):
        text = f"{truncate_text(name, TEXT_SIZE, NAME_WIDTH - CELL_SIZE)}  {row + 1}"
        shapes.append(Text(text, (-8, (row + 0.5) * CELL_SIZE), TEXT_SIZE, align="right"))
        shapes += _draw_matrix_row(
            [prediction for prediction in plotted_predictions if prediction.sample.label == name],
            [*columns, None],
            row,
        )
    for column, heading in enumerate([*(str(names.index(name) + 1) for name in columns), "none"]):
        shapes.append(Text(heading, ((column + 0.5) * CELL_SIZE, -CELL_SIZE / 2), TEXT_SIZE))
    return _encode_png(shapes)


def render_failures_png(predictions: Sequence[Prediction]) -> bytes:
    """Return the misclassified drawings in `predictions` as PNG data.

    Above `MAX_CARD_COUNT`, drawings are taken in round-robin order from each pair of true and predicted
    labels.
    """
    errors = sorted((prediction for prediction in predictions if prediction.is_error), key=_get_label_pair)
    error_groups = [list(error_group) for _, error_group in groupby(errors, _get_label_pair)]
    plotted_predictions = sorted(
        [entry for entry in chain(*zip_longest(*error_groups)) if entry][:MAX_CARD_COUNT], key=_get_label_pair
    )
    title = f"{len(errors):,} of {len(predictions):,} drawings misread"
    shapes: list[Shape] = [
        _create_title(
            title + f", {len(plotted_predictions)} shown" * (len(plotted_predictions) < len(errors)),
            0,
            -MARGIN,
        )
    ]
    for index, prediction in enumerate(plotted_predictions):
        row, column = divmod(index, CARD_COLUMN_COUNT)
        shapes += _draw_card(
            prediction, Box(column * CARD_SIZE, row * CARD_SIZE, CARD_SIZE, CARD_SIZE).with_inset(3)
        )
    return _encode_png(shapes)


def _draw_matrix_row(
    row_predictions: Sequence[Prediction], columns: Sequence[str | None], row: int
) -> Iterator[Shape]:
    counts = Counter(prediction.predicted_label for prediction in row_predictions)
    for column, predicted_label in enumerate(columns if row_predictions else ()):
        box, count = Box(column * CELL_SIZE, row * CELL_SIZE, CELL_SIZE, CELL_SIZE), counts[predicted_label]
        colour = "blue" if predicted_label == row_predictions[0].expected_label else "red"
        # The square root keeps low error rates visible.
        opacity_percent = round(55 * math.sqrt(count / len(row_predictions)))
        yield Rect(box, "faint", 0.5, f"{colour}/{opacity_percent}")
        if count:
            size = TEXT_SIZE * min(1, (CELL_SIZE - 4) / measure_text_width(str(count), TEXT_SIZE))
            yield Text(str(count), box.centre, size)


def _draw_card(prediction: Prediction, box: Box) -> Iterator[Shape]:
    label, predicted_label = _get_label_pair(prediction)
    yield Rect(box, "faint", 1, corner_radius=6)
    for line_index, (text, colour) in enumerate([(label, "ink"), (f"as {predicted_label}", "red")]):
        position = box.left + 8, box.top + 14 + 18 * line_index
        yield Text(truncate_text(text, TEXT_SIZE, box.width - 16), position, TEXT_SIZE, colour, "left")
    if prediction.predicted_label:
        yield Text(f"{prediction.score:.0%}", (box.right - 6, box.bottom - 12), TEXT_SIZE, "muted", "right")
    if strokes := prediction.sample.drawing:
        drawing_box = Box(box.left, box.top + 38, box.width, box.height - 38).with_inset(10)
        ink_bounds = Box.from_strokes(strokes)
        view = ViewTransform(
            max(ink_bounds.width / drawing_box.width, ink_bounds.height / drawing_box.height) or 1
        ).with_anchor(drawing_box.centre, ink_bounds.centre)
        for index, stroke in enumerate(strokes):
            yield Ink(view.unmap_stroke(stroke), STROKE_COLOURS[index % len(STROKE_COLOURS)], 2)


def _get_label_pair(prediction: Prediction) -> tuple[str, str]:
    return prediction.sample.label, prediction.predicted_label or REJECTED_LABEL


def _create_title(text: str, x: float, y: float) -> Text:
    return Text(text, (x, y), TITLE_SIZE, align="left", bold=True)


def _encode_png(shapes: list[Shape]) -> bytes:
    return bytes(render_image(shapes, compute_shape_bounds(shapes).with_inset(-MARGIN)).encodeToData())
