"""A pixel cache for a layer that rarely changes, so that repainting costs the same for any shape count."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import skia
from numpy.typing import NDArray

from sketch.render.box import Box, ViewTransform
from sketch.render.painter import ANTIALIAS_MARGIN_PX, Painter
from sketch.render.shapes import Layer
from sketch.render.theme import Theme

TILE_SIZE_PX = 256

TileIndex = tuple[int, int]  # (column, row) from the layer's origin, so tiles stay valid after a pan
SparseTile = tuple[NDArray[np.uint16], NDArray[np.uint32]]  # the indices and values of the painted pixels


class TileCache:
    """Transparent square tiles, each rendered on first use. Empty tiles are not stored."""

    def __init__(self, screen_area: Box) -> None:
        self._screen_area = screen_area
        self._tiles: dict[TileIndex, skia.Surface] = {}
        self._sparse_tiles: dict[TileIndex, SparseTile] = {}  # prefetched, and not yet displayed
        self._layer = Layer()
        self._scale = 1.0
        self._theme: Theme | None = None

    def paint_region(
        self, canvas: skia.Canvas, area: Box, layer: Layer, view: ViewTransform, theme: Theme
    ) -> None:
        """Paint `layer` into `area` of `canvas`.

        `area` is in pixels, and `view` maps layer coordinates to pixels, with a whole translation.
        """
        translation = view._replace(scale=1)
        self._update_tiles(layer, view, theme)
        for tile_index in _iterate_tile_indices(translation.unmap_box(area)):
            if self._load_tile(tile_index, layer, view.scale, theme):
                self._tiles[tile_index].draw(canvas, *translation.map_point(_get_tile_box(tile_index)[:2]))

    def prefetch_tiles(self, layer: Layer, view: ViewTransform, theme: Theme) -> Iterator[None]:
        """Render the tiles of `layer` that `view` shows, and store them sparsely. Yield after each."""
        self._update_tiles(layer, view, theme)
        for tile_index in _iterate_tile_indices(view._replace(scale=1).unmap_box(self._screen_area)):
            if tile_index not in self._sparse_tiles and self._load_tile(tile_index, layer, view.scale, theme):
                tile = self._tiles.pop(tile_index)
                indices = np.flatnonzero((pixels := _get_pixels(tile)) != 0)
                self._sparse_tiles[tile_index] = indices.astype(np.uint16), pixels[indices]
                yield

    def _load_tile(self, tile_index: TileIndex, layer: Layer, scale: float, theme: Theme) -> bool:
        """Expand or render the tile at `tile_index` if it is missing, and return whether it has content."""
        if tile_index in self._sparse_tiles:
            indices, values = self._sparse_tiles.pop(tile_index)
            self._tiles[tile_index] = skia.Surface(TILE_SIZE_PX, TILE_SIZE_PX)
            _get_pixels(self._tiles[tile_index])[indices] = values
        elif tile_index not in self._tiles and layer.spatial_index.find_intersecting_items(
            _get_tile_layer_box(tile_index, scale)
        ):
            self._tiles[tile_index] = skia.Surface(TILE_SIZE_PX, TILE_SIZE_PX)
            self._render_tile(tile_index, layer, scale, theme)
        return tile_index in self._tiles

    def _update_tiles(self, layer: Layer, view: ViewTransform, theme: Theme) -> None:
        """Discard the tiles that lost a shape, and paint the new shapes of `layer` over the others."""
        scale, visible_area = view.scale, view._replace(scale=1).unmap_box(self._screen_area)
        if (self._layer, self._scale, self._theme) == (layer, scale, theme):
            return
        is_same_content = layer.shapes is self._layer.shapes or layer.shapes == self._layer.shapes
        if not is_same_content or (self._scale, self._theme) != (scale, theme):
            self._sparse_tiles = {}
        removed_boxes = [] if is_same_content else self._layer.compute_difference_boxes([layer])
        reusable_indices = (
            set(_iterate_tile_indices(visible_area))
            if (self._scale, self._theme) == (scale, theme)
            else set()
        )
        self._tiles = {
            tile_index: tile
            for tile_index, tile in self._tiles.items()
            if tile_index in reusable_indices
            and not any(map(_get_tile_layer_box(tile_index, scale).intersects_box, removed_boxes))
        }
        if self._tiles and not is_same_content and (added_shapes := layer.shape_set - self._layer.shape_set):
            added_layer = Layer(tuple(filter(added_shapes.__contains__, layer.shapes)))
            for tile_index in self._tiles:
                self._render_tile(tile_index, added_layer, scale, theme)
        self._layer, self._scale, self._theme = layer, scale, theme

    def _render_tile(self, tile_index: TileIndex, layer: Layer, scale: float, theme: Theme) -> None:
        left, top = _get_tile_box(tile_index)[:2]
        painter = Painter(self._tiles[tile_index].getCanvas(), theme)
        painter.paint_region(_get_tile_box((0, 0)), layer, ViewTransform(scale, -left, -top))


def _get_pixels(tile: skia.Surface) -> NDArray[np.uint32]:
    """Return a flat view of the pixels of `tile`, which is valid only while `tile` exists."""
    tile.peekPixels(pixmap := skia.Pixmap())
    return np.frombuffer(pixmap.writable_addr(), np.uint32)


def _get_tile_box(tile_index: TileIndex) -> Box:
    return Box(tile_index[0] * TILE_SIZE_PX, tile_index[1] * TILE_SIZE_PX, TILE_SIZE_PX, TILE_SIZE_PX)


def _get_tile_layer_box(tile_index: TileIndex, scale: float) -> Box:
    """Return the area of the tile at `tile_index` in layer coordinates."""
    return ViewTransform(scale).unmap_box(_get_tile_box(tile_index).with_inset(-ANTIALIAS_MARGIN_PX))


def _iterate_tile_indices(area: Box) -> Iterator[TileIndex]:
    columns = range(int(area.left // TILE_SIZE_PX), int((area.right - 1) // TILE_SIZE_PX) + 1)
    return product(columns, range(int(area.top // TILE_SIZE_PX), int((area.bottom - 1) // TILE_SIZE_PX) + 1))
