"""Synchronizes the pixels of a surface with a stack of layers, repainting only what changed."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import NamedTuple

import skia

from sketch.cooperative import iterate_cooperatively, poll_events
from sketch.render.box import Box, ViewTransform
from sketch.render.damage import PixelRect, compute_damage_rects, split_screen
from sketch.render.painter import ANTIALIAS_MARGIN_PX, Painter
from sketch.render.pictures import AsyncPicturePainter
from sketch.render.shapes import Layer, Picture
from sketch.render.theme import Theme
from sketch.render.tiles import TileCache
from sketch.render.zoom_snapshot import ZoomSnapshot

BYTES_PER_PIXEL = 4


class _Placement(NamedTuple):
    """A layer and its transform to pixels, whose translation is whole so that a pan can copy pixels."""

    layer: Layer
    view: ViewTransform

    def compute_extent(self) -> Box:
        """Return the pixel box of the layer's shapes."""
        return self.view.map_box(self.layer.spatial_index.extent).with_inset(-ANTIALIAS_MARGIN_PX)


class Display:
    """An incrementally repainted surface. `paint_layers` is re-entrant whenever `is_busy` is false."""

    def __init__(self, surface: skia.Surface) -> None:
        self.is_busy = False
        self.picture_painter = AsyncPicturePainter()
        self._surface = surface
        self._size_px = surface.width(), surface.height()
        self._area = Box(0, 0, *self._size_px)
        self._extents: dict[_Placement, Box] = {}  # of the displayed layers, from back to front
        self._theme: Theme | None = None
        self._tile_caches: dict[Hashable, TileCache] = {}
        self._prefetched_caches: dict[Hashable, TileCache] = {}
        self._snapshot: ZoomSnapshot | None = None  # replaces the moving layers

    def invalidate_pixels(self) -> None:
        """Make the next `paint_layers` repaint everything, because the window's pixels were lost."""
        self._theme = None

    def paint_layers(self, layers: Sequence[Layer], scale: float, theme: Theme) -> list[PixelRect]:
        """Repaint the surface to show `layers`, and return the rectangles whose pixels changed.

        `scale` is in pixels per layer unit.
        """
        placements = [_place_layer(layer, scale) for layer in layers if layer.shapes]
        with self._block_reentry():
            self._tile_caches = {
                key: self._tile_caches.get(key)
                or self._prefetched_caches.pop(key, None)
                or TileCache(self._area)
                for layer, _ in placements
                if (key := layer.cache_key)
            }
            is_incremental = self._update_snapshot(placements, theme) and theme is self._theme
            is_stretched = self._snapshot and any(
                p.layer.is_moving and p not in self._extents for p in placements
            )
            offset = self._find_scroll_offset(placements) if is_incremental and not is_stretched else (0, 0)
            damaged_boxes = self._find_damaged_boxes(placements, offset) if is_incremental else [self._area]
            boxes = chain(
                self._scroll_pixels(*offset), damaged_boxes, self.picture_painter.pop_damaged_boxes()
            )
            rects = (
                split_screen(*self._size_px) if is_stretched else compute_damage_rects(boxes, *self._size_px)
            )
            if any(
                isinstance(old.layer.shapes[0], Picture) and old not in placements for old in self._extents
            ):
                self.picture_painter.unpin_rasters()
            self._theme = theme
            self._extents = {
                entry: self._extents.get(entry) or entry.compute_extent() for entry in placements
            }
        for rect in rects:
            with self._block_reentry():
                self._repaint_rect(rect, theme)
            poll_events()
        return split_screen(*self._size_px) if any(offset) else rects

    def prefetch_layers(self, layers: Iterable[Layer], scale: float, theme: Theme) -> Iterator[None]:
        """Render the cached ones of `layers` and the first picture, to show later. Yield after each step."""
        old_caches, self._prefetched_caches = self._prefetched_caches, {}
        has_picture = False
        for layer, view in (_place_layer(layer, scale) for layer in layers):
            if layer.cache_key:
                cache = old_caches.pop(layer.cache_key, None) or TileCache(self._area)
                self._prefetched_caches[layer.cache_key] = cache
                yield from cache.prefetch_tiles(layer, view, theme)
            elif not has_picture and layer.shapes and isinstance(picture := layer.shapes[0], Picture):
                has_picture, box = True, view.map_box(picture.bounds)
                self.picture_painter.prefetch_background(picture.background, box, self._size_px, theme)
            yield

    @contextmanager
    def _block_reentry(self) -> Iterator[None]:
        self.is_busy = True
        try:
            yield
        finally:
            self.is_busy = False

    def _update_snapshot(self, placements: list[_Placement], theme: Theme) -> bool:
        """Capture or discard the zoom snapshot. Return whether the pixels on the surface are still valid."""
        moving = [entry for entry in placements if entry.layer.is_moving]
        was_moving = any(layer.is_moving for layer, _ in self._extents)
        self.picture_painter.is_moving = bool(moving)
        previous = [
            old for entry in moving for old in self._extents if old.layer.shapes is entry.layer.shapes
        ]
        if not moving or len(previous) != len(moving) or theme is not self._theme:
            self._snapshot = None
            return not was_moving
        if self._snapshot is None and previous[0].view.scale != moving[0].view.scale:
            paint_content = partial(self._paint_placements, self._area, previous, theme)
            self._snapshot = ZoomSnapshot(self._size_px, previous[0].view, paint_content)
        return True

    def _find_scroll_offset(self, placements: list[_Placement]) -> tuple[int, int]:
        """Return the translation in pixels of the first moving layer, if it is still partly in view."""
        for layer, view in (entry for entry in placements if entry.layer.is_moving):
            for old_layer, old_view in self._extents:
                x, y = int(view.x - old_view.x), int(view.y - old_view.y)
                is_translation = old_layer.shapes is layer.shapes and old_view.scale == view.scale
                if is_translation and abs(x) < self._size_px[0] and abs(y) < self._size_px[1]:
                    return x, y
        return 0, 0

    def _scroll_pixels(self, x: int, y: int) -> list[Box]:
        """Translate the surface's pixels by (`x`, `y`), and return the boxes that this exposes."""
        if not (x or y):
            return []
        self._surface.peekPixels(pixmap := skia.Pixmap())
        data, shift = (
            memoryview(pixmap.writable_addr()).cast("B"),
            y * pixmap.rowBytes() + x * BYTES_PER_PIXEL,
        )
        # Pixels that wrap to another row land in an exposed box.
        if shift > 0:
            data[shift:] = data[:-shift]
        else:
            data[:shift] = data[-shift:]
        width, height = self._size_px
        return [
            Box(0 if x > 0 else width + x, 0, abs(x), height),
            Box(0, 0 if y > 0 else height + y, width, abs(y)),
        ]

    def _find_damaged_boxes(self, placements: list[_Placement], offset: tuple[int, int]) -> Iterator[Box]:
        """Yield pixel boxes that cover each shape that `placements` adds or removes.

        The surface has been scrolled by `offset`. A shape that only moved to another layer is not damage.
        """
        translation = ViewTransform(1, *offset)
        displayed = [_Placement(layer, view.compose_transform(translation)) for layer, view in self._extents]
        removed = [entry for entry in displayed if entry not in placements]
        added = [entry for entry in placements if entry not in displayed]
        for sources, others in ((removed, added), (added, removed)):
            for layer, view in iterate_cooperatively(sources):
                boxes = layer.compute_difference_boxes(other.layer for other in others if other.view == view)
                yield from (view.map_box(box).with_inset(-ANTIALIAS_MARGIN_PX) for box in boxes)

    def _repaint_rect(self, rect: PixelRect, theme: Theme) -> None:
        canvas, area = self._surface.getCanvas(), Box(*rect)
        placements = [entry for entry, extent in self._extents.items() if extent.intersects_box(area)]
        with skia.AutoCanvasRestore(canvas):
            canvas.clipRect(skia.Rect.MakeXYWH(*rect))
            if self._snapshot is None:
                self._paint_placements(area, placements, theme, canvas)
                return
            view = next(view for layer, view in self._extents if layer.is_moving)
            if not (box := self._snapshot.compute_box(view)).contains_box(area):
                with skia.AutoCanvasRestore(canvas):
                    canvas.clipRect(skia.Rect.MakeXYWH(*box), skia.ClipOp.kDifference)
                    pictures = [
                        entry for entry in placements if entry.layer.is_moving and not entry.layer.cache_key
                    ]
                    self._paint_placements(area, pictures, theme, canvas)
            self._snapshot.paint_image(canvas, view)
            others = [entry for entry in placements if not entry.layer.is_moving]
            self._paint_placements(area, others, theme, canvas, should_clear=False)

    def _paint_placements(
        self,
        area: Box,
        placements: list[_Placement],
        theme: Theme,
        canvas: skia.Canvas,
        should_clear: bool = True,
    ) -> None:
        painter = Painter(canvas, theme, self.picture_painter)
        if should_clear:
            painter.clear_canvas()
        for layer, view in placements:
            if layer.cache_key:
                self._tile_caches[layer.cache_key].paint_region(canvas, area, layer, view, theme)
            else:
                painter.paint_region(area, layer, view)


def _place_layer(layer: Layer, scale: float) -> _Placement:
    view = layer.view
    return _Placement(layer, ViewTransform(scale * view.scale, round(scale * view.x), round(scale * view.y)))
