"""Converts the damaged regions of the screen to small rectangles to repaint."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sketch.cooperative import iterate_cooperatively
from sketch.render.box import Box

BAND_HEIGHT_PX, MAX_RECT_WIDTH_PX = 128, 2048  # a rectangle of this size takes about 1 ms to repaint
TALL_BAND_HEIGHT_PX = 540
MAX_MERGE_GAP_PX = 48  # a narrower gap is faster to repaint than to skip

PixelRect = tuple[int, int, int, int]  # left, top, width, height
_Edges = tuple[int, int, int, int]  # left, right, top, bottom


def compute_damage_rects(boxes: Iterable[Box], width_px: int, height_px: int) -> list[PixelRect]:
    """Return disjoint rectangles that cover `boxes`, clipped to `width_px` by `height_px`.

    The rectangles lie in horizontal bands, so a diagonal line costs much less than its bounding box.
    """
    bands: defaultdict[int, list[_Edges]] = defaultdict(list)
    for box in iterate_cooperatively(boxes):
        left, right = max(0, math.floor(box.left)), min(width_px, math.ceil(box.right))
        top, bottom = max(0, math.floor(box.top)), min(height_px, math.ceil(box.bottom))
        if left < right and top < bottom:
            for band in range(top - top % BAND_HEIGHT_PX, bottom, BAND_HEIGHT_PX):
                bands[band].append((left, right, max(top, band), min(bottom, band + BAND_HEIGHT_PX)))
    return [
        (x, top, min(MAX_RECT_WIDTH_PX, right - x), bottom - top)
        for band in sorted(bands)
        for left, right, top, bottom in _merge_band(bands[band])
        for x in range(left, right, MAX_RECT_WIDTH_PX)
    ]


def split_screen(width_px: int, height_px: int) -> list[PixelRect]:
    """Return a few large rectangles that cover the screen. They suit a pan or zoom, which draws no ink."""
    tops = range(0, height_px, TALL_BAND_HEIGHT_PX)
    return [(0, top, width_px, min(TALL_BAND_HEIGHT_PX, height_px - top)) for top in tops]


def _merge_band(band: list[_Edges]) -> Iterator[_Edges]:
    (left, right, top, bottom), *others = sorted(band)
    for other in others:
        if other[0] <= right + MAX_MERGE_GAP_PX:
            right, top, bottom = max(right, other[1]), min(top, other[2]), max(bottom, other[3])
        else:
            yield left, right, top, bottom
            left, right, top, bottom = other
    yield left, right, top, bottom
