"""An opaque picture of the layers that are slow to paint, which is stretched in their place during a zoom."""

import math
from collections.abc import Callable

import skia

from sketch.render.box import Box, ViewTransform

MAX_WIDTH_PX = 2560  # a wider screen is captured at a fraction of its resolution, to limit memory use


class ZoomSnapshot:
    """What `paint_content` paints on a canvas of `size_px`, with the page at `view`, in pixels."""

    def __init__(
        self, size_px: tuple[int, int], view: ViewTransform, paint_content: Callable[[skia.Canvas], object]
    ) -> None:
        divisor = math.ceil(size_px[0] / MAX_WIDTH_PX)
        width, height = (length // divisor for length in size_px)
        # Skia stretches quickly only an opaque image in the screen's channel order.
        surface = skia.Surface.MakeRaster(
            skia.ImageInfo.Make(width, height, skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType)
        )
        surface.getCanvas().scale(1 / divisor, 1 / divisor)
        paint_content(surface.getCanvas())
        self._image = surface.makeImageSnapshot()
        self._page_box = view.unmap_box(Box(0, 0, divisor * width, divisor * height))

    def compute_box(self, view: ViewTransform) -> Box:
        """Return the whole pixels that the snapshot covers at `view`."""
        return Box(*map(round, view.map_box(self._page_box)))

    def paint_image(self, canvas: skia.Canvas, view: ViewTransform) -> None:
        """Paint the snapshot on `canvas`, stretched to `view`."""
        canvas.drawImageRect(self._image, skia.Rect.MakeXYWH(*self.compute_box(view)))
