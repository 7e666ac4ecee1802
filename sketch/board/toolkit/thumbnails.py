"""Layers of ink at any scale."""

from functools import lru_cache

from recognizer.geometry import Stroke
from sketch.render.box import Box, ViewTransform
from sketch.render.shapes import INK_WIDTH, Ink, Layer

Strokes = tuple[Stroke, ...]


@lru_cache(64)
def build_ink_layer(
    strokes: Strokes, view: ViewTransform, colour: str = "ink", width: float = INK_WIDTH
) -> Layer:
    """Return a layer of `strokes` with `view`.

    The line `width` is in board units, independent of the scale.
    """
    return Layer(tuple(Ink(stroke, colour, width / view.scale) for stroke in strokes), view)


@lru_cache(64)
def build_thumbnail(strokes: Strokes, box: Box, colour: str = "ink", width: float = 2.5) -> Layer:
    """Return a layer of `strokes` scaled to fit `box`."""
    return (
        build_ink_layer(strokes, ViewTransform.from_fit(Box.from_strokes(strokes), box), colour, width)
        if strokes
        else Layer()
    )
