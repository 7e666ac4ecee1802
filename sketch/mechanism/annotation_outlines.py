"""Strokes that stand in for typeset labels and dimensions, so that tools find them as displayed."""

from collections.abc import Mapping

from recognizer import Stroke
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.parts import Mechanism

CHARACTER_WIDTH_RATIO = 0.55  # of the font size
FONT_SIZE_RANGE = 26.0, 40.0  # page units; legible from the back row, and no larger than the writing


def get_font_size(label: Label) -> float:
    """Return the font size of `label` in page units, which follows the size of its handwriting."""
    return round(min(max(label.height, FONT_SIZE_RANGE[0]), FONT_SIZE_RANGE[1]))


def get_annotation_outlines(mechanism: Mechanism) -> Mapping[Stroke, int]:
    """Return the source id for the stand-in stroke of each label and dimension, cached on `mechanism`."""
    cache = vars(mechanism)
    if "annotation_outlines" not in cache:
        entries: list[Label | Dimension] = [*mechanism.labels, *mechanism.dimensions]
        cache["annotation_outlines"] = {
            _create_outline(entry): entry.source for entry in entries if entry.source is not None
        }
    return cache["annotation_outlines"]


def _create_outline(entry: Label | Dimension) -> Stroke:
    if isinstance(entry, Dimension):
        return Stroke(entry.points[entry.kind == "angle" :])
    (x, y), size = entry.at, get_font_size(entry)
    half_width = CHARACTER_WIDTH_RATIO * size * len(entry.text.replace("_", "")) / 2
    return Stroke([(x + half_width * (-1) ** row, y + size * (row / 5 - 0.3)) for row in range(4)])
