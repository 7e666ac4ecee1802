"""Export of a page's simulation as an animated GIF."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import skia
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from recognizer.errors import InputError
from sketch.formats.options import ProgressCallback
from sketch.formats.runs import Frames
from sketch.formats.still_images import PRINT_THEME
from sketch.lesson.page import Page
from sketch.render.box import PAGE_BOX, Box, ViewTransform
from sketch.render.page import PAGE_MARGIN, PageRenderer
from sketch.render.painter import Painter
from sketch.render.pictures import PicturePainter
from sketch.render.shapes import Shape, compute_shape_bounds

Pixels = NDArray[np.uint8]  # rows, columns, RGBA

FRAME_MS = 40  # GIF delays are multiples of 10 ms, so this plays in real time
MAX_IMAGE_BOX = Box(0, 0, 1280, 720)
MAX_DURATION_S = 30.0
PALETTE_SIZE = 128
WHITE_THRESHOLD = 246
SIMULATION_PROGRESS_FRACTION = 0.6  # the remainder is rendering and encoding


def write_gif(file: BinaryIO, page: Page, duration_s: float, progress: ProgressCallback) -> str:
    """Write `duration_s` seconds of the simulation of `page` to `file`.

    Returns the reason why the simulation stopped early, or an empty string.
    """
    if duration_s > MAX_DURATION_S:
        raise InputError(f"a GIF lasts at most {MAX_DURATION_S:g} seconds")
    frames = Frames(
        page.mechanism,
        duration_s,
        1000 / FRAME_MS,
        lambda fraction: progress(fraction * SIMULATION_PROGRESS_FRACTION),
    )
    shapes_by_frame = list(map(PageRenderer(page).build_shapes, frames))
    viewport = _compute_viewport(shapes_by_frame)
    picture_painter = PicturePainter()  # shared, so that each background is rasterized once
    for frame_index, block in enumerate(
        _encode_gif_blocks(_render_frame(shapes, viewport, picture_painter) for shapes in shapes_by_frame)
    ):
        file.writelines(block)
        progress(
            SIMULATION_PROGRESS_FRACTION
            + (1 - SIMULATION_PROGRESS_FRACTION) * frame_index / len(shapes_by_frame)
        )
    return frames.stopped


def _compute_viewport(shapes_by_frame: list[list[Shape]]) -> Box:
    """Return the bounds of all frames, clipped to the page so that a falling part does not enlarge them."""
    frame_bounds = [compute_shape_bounds(shapes) for shapes in shapes_by_frame]
    clip_box = (
        Box.from_boxes([frame_bounds[0], PAGE_BOX])
        if frame_bounds[0].intersects_box(PAGE_BOX)
        else frame_bounds[0].with_inset(-PAGE_BOX.height / 2)
    )
    swept_box = Box.from_boxes(frame_bounds)
    corners = (
        (max(swept_box.left, clip_box.left), max(swept_box.top, clip_box.top)),
        (min(swept_box.right, clip_box.right), min(swept_box.bottom, clip_box.bottom)),
    )
    return Box.from_points(corners).with_inset(-PAGE_MARGIN)


def _render_frame(shapes: list[Shape], viewport: Box, picture_painter: PicturePainter) -> Pixels:
    scale = ViewTransform.from_fit(viewport, MAX_IMAGE_BOX, max_scale=1.0).scale
    pixels = np.empty((round(viewport.height * scale), round(viewport.width * scale), 4), np.uint8)
    surface = skia.Surface(pixels, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    painter = Painter(surface.getCanvas(), PRINT_THEME, picture_painter)
    painter.clear_canvas()
    painter.paint_shapes(shapes, ViewTransform(scale).with_anchor(viewport[:2], (0, 0)))
    return pixels


def _encode_gif_blocks(images: Iterator[Pixels]) -> Iterator[list[bytes]]:
    """Yield the GIF data of each of `images`, encoding only the changed region.

    Pillow's `save` would hold every image in memory.
    """
    previous_pixels = next(images)
    palette = _build_palette(previous_pixels)  # a shared palette prevents flicker in static regions
    first_image = _quantize_image(previous_pixels, palette)
    header, _ = GifImagePlugin.getheader(first_image, info={"loop": 0, "optimize": False})
    yield header + GifImagePlugin.getdata(first_image, duration=FRAME_MS)
    for pixels in images:
        rows, columns = _find_changed_region(previous_pixels, pixels)
        patch = _quantize_image(pixels[rows, columns], palette)
        yield GifImagePlugin.getdata(patch, (columns.start, rows.start), duration=FRAME_MS)
        previous_pixels = pixels
    yield [b";"]  # GIF trailer


def _build_palette(pixels: Pixels) -> Image.Image:
    """Return a palette for `pixels`, with near-white entries set to white.

    Pillow's colour lookup is coarse, and would otherwise map the background to a near-white entry.
    """
    palette = Image.fromarray(pixels).convert("RGB").quantize(PALETTE_SIZE)
    colours = np.array(palette.getpalette(), np.uint8).reshape(-1, 3)
    colours[colours.min(axis=1) >= WHITE_THRESHOLD] = 255
    palette.putpalette(colours.tobytes())
    return palette


def _quantize_image(pixels: Pixels, palette: Image.Image) -> Image.Image:
    return Image.fromarray(pixels).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)


def _find_changed_region(old_pixels: Pixels, new_pixels: Pixels) -> tuple[slice, slice]:
    """Return the row and column slices that bound all changed pixels, or one pixel if none changed."""
    change_mask = (old_pixels.view(np.uint32) != new_pixels.view(np.uint32))[..., 0]
    if not change_mask.any():
        return slice(0, 1), slice(0, 1)
    rows, columns = (np.flatnonzero(change_mask.any(axis)).tolist() for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
