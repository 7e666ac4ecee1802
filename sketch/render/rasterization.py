"""Decoding of a region of a picture or PDF page to pixels. PDFium and Pillow release the GIL meanwhile."""

import math
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import pypdfium2 as pdfium
lazy from PIL import Image, ImageOps

from recognizer.errors import InputError
from sketch.lesson.backgrounds import Attachment
from sketch.lesson.limits import MAX_PICTURE_PIXELS, check_limit
from sketch.render.box import Box
from sketch.render.pdf_documents import load_pdf_page, open_pdf

Pixels = NDArray[np.uint8]  # rows, columns, BGRA as on the screen; opaque
WHOLE_REGION = Box(0, 0, 1, 1)
LIGHTNESS_SAMPLE_SIZE_PX = (32, 32)
EXIF_ORIENTATION_TAG = 0x0112
TRANSPOSED_ORIENTATIONS = (5, 6, 7, 8)  # these exchange width and height


class RasterRequest(NamedTuple):
    """A region of a picture or PDF page, and the size at which to rasterize it."""

    attachment: Attachment
    page_index: int
    region: Box  # in fractions of the upright picture's size
    size_px: tuple[int, int]
    is_dark_theme: bool = False  # if true, a light picture is inverted so that light ink is visible on it


def rasterize_region(request: RasterRequest, output: Pixels | None = None) -> Pixels:
    """Return the pixels for `request`, written to `output` if it is given.

    Raises InputError if its attachment cannot be decoded.
    """
    is_pdf = request.attachment.media_type == "application/pdf"
    rasterize = _rasterize_pdf_page if is_pdf else _rasterize_picture
    pixels = np.empty((*request.size_px[::-1], 4), np.uint8) if output is None else output
    rasterize(request, pixels)
    if request.is_dark_theme:
        sample = rasterize_region(
            RasterRequest(request.attachment, request.page_index, WHOLE_REGION, LIGHTNESS_SAMPLE_SIZE_PX)
        )
        if np.median(sample[..., :3]) > 127:
            _invert_lightness(pixels)
    return pixels


def read_picture_size(data: bytes) -> tuple[int, int]:
    """Return the upright (width, height) in pixels of the PNG or JPEG in `data`."""
    with _open_picture(data) as image:
        return (image.height, image.width) if _is_transposed(image) else image.size


@contextmanager
def _open_picture(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(data), formats=("PNG", "JPEG"))
        with closing(image):
            check_limit(image.width * image.height, MAX_PICTURE_PIXELS, "pixels")
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"it has more than the limit of {MAX_PICTURE_PIXELS:,} pixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError("the picture is damaged") from error


def _is_transposed(image: Image.Image) -> bool:
    return image.getexif().get(EXIF_ORIENTATION_TAG) in TRANSPOSED_ORIENTATIONS


def _rasterize_picture(request: RasterRequest, pixels: Pixels) -> None:
    region, (width_px, height_px) = request.region, request.size_px
    whole_width_px, whole_height_px = math.ceil(width_px / region.width), math.ceil(height_px / region.height)
    with _open_picture(request.attachment.data) as image:
        # A JPEG decodes at the smallest sufficient scale.
        image.draft(
            None,
            (whole_height_px, whole_width_px) if _is_transposed(image) else (whole_width_px, whole_height_px),
        )
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # `convert` would clip 16-bit grey to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:  # transparent figures assume white paper
            foreground, image = image.convert("RGBA"), Image.new("RGB", image.size, "white")
            image.paste(foreground, mask=foreground)
        elif image.mode not in ("RGB", "L"):
            image = image.convert("RGB")
        left, top, right, bottom = np.clip([region.left, region.top, region.right, region.bottom], 0, 1)
        box_px = left * image.width, top * image.height, right * image.width, bottom * image.height
        resized_image = image.resize(request.size_px, Image.Resampling.BICUBIC, box_px, reducing_gap=3.0)
        data = resized_image.convert("RGBA").tobytes("raw", "BGRA")
        np.copyto(pixels, np.frombuffer(data, np.uint8).reshape(pixels.shape))


def _rasterize_pdf_page(request: RasterRequest, pixels: Pixels) -> None:
    region, (width_px, height_px) = request.region, request.size_px
    page_width_px, page_height_px = width_px / region.width, height_px / region.height
    page_box_px = -region.left * page_width_px, -region.top * page_height_px, page_width_px, page_height_px
    raw = pdfium.raw
    pixels.fill(255)
    with open_pdf(request.attachment.data) as document:
        page = load_pdf_page(document, request.page_index)
        # `PdfPage.render` cannot scale the axes separately, and rounds the size of a cropped bitmap.
        bitmap = raw.FPDFBitmap_CreateEx(
            width_px, height_px, raw.FPDFBitmap_BGRA, pixels.ctypes.data, pixels.strides[0]
        )
        try:
            raw.FPDF_RenderPageBitmap(bitmap, page, *map(round, page_box_px), 0, raw.FPDF_ANNOT)
        finally:
            raw.FPDFBitmap_Destroy(bitmap)


def _invert_lightness(pixels: Pixels) -> None:
    """Invert the HSL lightness of `pixels` in place, which preserves hue and saturation."""
    channels = [pixels[..., index] for index in range(3)]
    blue, green, red = channels
    # The intermediate values wrap modulo 256, and the results are in range.
    offset = 255 - np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    for channel in channels:
        channel += offset
