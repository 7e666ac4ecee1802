"""Painting of backgrounds, from rasters that have exactly the resolution of the canvas."""

import math
from collections import OrderedDict
from concurrent.futures import Future
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np
import skia

from recognizer.errors import InputError
from sketch.lesson.backgrounds import Background
from sketch.render.box import Box
from sketch.render.rasterization import RasterRequest, rasterize_region
from sketch.render.theme import Theme

MAX_CACHE_BYTES = 42_000_000  # a whole 4K screen, and a slide at half its resolution
MAX_CACHE_ENTRY_COUNT = 256
REGION_DECIMAL_COUNT = 9  # so that rounding errors do not make equal requests differ
_NEAREST_SAMPLING = skia.SamplingOptions()  # stretches seven times as fast
_LINEAR_SAMPLING = skia.SamplingOptions(skia.FilterMode.kLinear)


class PicturePainter:
    """Paints backgrounds for exports, and blocks while it rasterizes them.

    `oversampling` is the number of raster pixels per canvas unit, for a vector canvas.
    """

    def __init__(self, oversampling: float = 1.0) -> None:
        self._oversampling = oversampling
        self._cache = RasterCache()

    def paint_background(self, canvas: skia.Canvas, background: Background, theme: Theme) -> None:
        """Paint `background` on `canvas`. Raises InputError if its attachment cannot be decoded."""
        if placement := _compute_placement(
            *_locate_background(canvas, background), background, theme, self._oversampling
        ):
            request, visible_box = placement
            self._cache.pinned_requests.clear()
            if (image := self._cache.get_image(request)) is None:
                self._cache.add_image(request, image := _create_image(request))
            _draw_rasters(canvas, [(request.region, image)], request.region, visible_box, background.opacity)


class AsyncPicturePainter(PicturePainter):
    """Paints backgrounds for the screen, and rasterizes them on a thread, one at a time.

    Until a raster is ready, cached rasters of the same picture are stretched in its place.
    """

    def __init__(self) -> None:
        super().__init__()
        self.is_moving = False  # if true, any cached raster of a picture suffices
        self._executor: ThreadPoolExecutor | None = None
        self._job: tuple[RasterRequest, Future[skia.Image]] | None = None
        self._provisional_boxes: set[Box] = set()  # canvas areas that were painted without their raster
        self._error_messages: dict[tuple[str, int], str] = {}  # by digest and page index

    @property
    def is_busy(self) -> bool:
        """Whether a raster has been requested, and not yet collected by `pop_damaged_boxes`."""
        return self._job is not None

    def pop_damaged_boxes(self) -> set[Box]:
        """Collect a finished raster, and return the pixel boxes to repaint.

        Repainting them requests the next missing raster, so outdated requests are never queued.
        """
        if self._job is None or not self._job[1].done():
            return set()
        (request, future), self._job = self._job, None
        try:
            self._cache.add_image(request, future.result())
        except (InputError, MemoryError) as error:
            message = str(error) or "there is not enough memory"
            self._error_messages[request.attachment.sha256, request.page_index] = message
        damaged_boxes, self._provisional_boxes = self._provisional_boxes, set()
        self.unpin_rasters()
        return damaged_boxes

    def paint_background(self, canvas: skia.Canvas, background: Background, theme: Theme) -> None:
        """Paint `background` on `canvas` without blocking. Raises InputError if decoding has failed."""
        if message := self._error_messages.get((background.attachment.sha256, background.page_index)):
            raise InputError(message)
        if not (
            placement := _compute_placement(*_locate_background(canvas, background), background, theme, 1.0)
        ):
            return
        request, visible_box = placement
        if (image := self._cache.get_image(request)) is not None:
            rasters = [(request.region, image)]
        else:
            rasters = self._cache.find_substitutes(request)
            if not (self.is_moving and rasters):
                self._provisional_boxes.add(visible_box)
                self._submit_request(request)
        sampling = _NEAREST_SAMPLING if self.is_moving else _LINEAR_SAMPLING
        _draw_rasters(canvas, rasters, request.region, visible_box, background.opacity, sampling)

    def prefetch_background(
        self, background: Background, box: Box, canvas_size_px: tuple[int, int], theme: Theme
    ) -> None:
        """Start to rasterize `background` for the pixel `box`, if the thread and cache are free."""
        if placement := _compute_placement(box, canvas_size_px, background, theme, 1.0):
            request, _ = placement
            if not self._cache.has_room(request):
                request = _halve_request(request)  # a substitute, so that the slide is never blank
            if self._cache.has_room(request) and request not in self._cache:
                self._submit_request(request)

    def unpin_rasters(self) -> None:
        """Allow the eviction of every raster that is not painted again."""
        self._cache.pinned_requests.clear()

    def _submit_request(self, request: RasterRequest) -> None:
        if self._job is None:
            self._cache.reserve_bytes(request)
            self._executor = self._executor or ThreadPoolExecutor(1, "rasterizer")
            self._job = request, self._executor.submit(_create_image, request)


class RasterCache:
    """A least-recently-used cache of at most `max_bytes` of pixels.

    `get_image` pins an entry. If only pinned entries remain, they lose resolution instead of being evicted,
    since evicting a displayed raster would request it again indefinitely.
    """

    def __init__(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self.pinned_requests: set[RasterRequest] = set()
        self._max_bytes = max_bytes
        self._images: OrderedDict[RasterRequest, skia.Image] = OrderedDict()

    @property
    def byte_count(self) -> int:
        """The total size of the cached pixels."""
        return sum(4 * image.width() * image.height() for image in self._images.values())

    def get_image(self, request: RasterRequest) -> skia.Image | None:
        """Return the image for `request` and pin it, or return None if it is not cached."""
        if request not in self._images:
            return None
        self._images.move_to_end(request)
        self.pinned_requests.add(request)
        return self._images[request]

    def __contains__(self, request: RasterRequest) -> bool:
        return request in self._images

    def has_room(self, request: RasterRequest) -> bool:
        """Return whether the image for `request` fits beside the pinned entries."""
        sizes_px = [key.size_px for key in {request, *self.pinned_requests}]
        return 4 * sum(map(math.prod, sizes_px)) <= self._max_bytes

    def reserve_bytes(self, request: RasterRequest) -> None:
        """Make room for `request` by eviction, and then by downsampling the substitutes for it."""
        reserved_bytes = 4 * math.prod(request.size_px)
        self.evict_images(reserved_bytes)
        for key in self._list_same_picture(request):
            if self.byte_count + reserved_bytes > self._max_bytes:
                half_key = _halve_request(key)
                self._images[half_key] = self._images.pop(key).resize(*half_key.size_px, _LINEAR_SAMPLING)
                self.pinned_requests = self.pinned_requests - {key} | {half_key}

    def add_image(self, request: RasterRequest, image: skia.Image) -> None:
        """Cache `image` for `request`, and evict or downsample entries until the limits hold."""
        self._images[request] = image
        self.pinned_requests.add(request)
        self.evict_images()
        while self.byte_count > self._max_bytes:
            key, largest = max(self._images.items(), key=lambda item: item[1].width() * item[1].height())
            half_size_px = _halve_size((largest.width(), largest.height()))
            self._images[key] = largest.resize(*half_size_px, _LINEAR_SAMPLING)

    def evict_images(self, reserved_bytes: int = 0) -> None:
        """Evict unpinned entries until the limits hold, with `reserved_bytes` to spare."""
        for request in [key for key in self._images if key not in self.pinned_requests]:
            if (
                self.byte_count + reserved_bytes > self._max_bytes
                or len(self._images) > MAX_CACHE_ENTRY_COUNT
            ):
                del self._images[request]

    def find_substitutes(self, request: RasterRequest) -> list[tuple[Box, skia.Image]]:
        """Return (region, image) of the newest raster of the same picture, then of the most complete one."""
        candidates = self._list_same_picture(request)
        if not candidates:
            return []
        most_complete = max(candidates, key=lambda key: (key.region.width * key.region.height, key.size_px))
        self.get_image(most_complete)  # pins it
        return [(key.region, self._images[key]) for key in dict.fromkeys([candidates[0], most_complete])]

    def _list_same_picture(self, request: RasterRequest) -> list[RasterRequest]:
        """Return the cached requests for any region and size of the picture of `request`, newest first."""
        return [
            key
            for key in reversed(self._images)
            if key._replace(region=request.region, size_px=request.size_px) == request
        ]


def _halve_size(size_px: tuple[int, int]) -> tuple[int, int]:
    return math.ceil(size_px[0] / 2), math.ceil(size_px[1] / 2)


def _halve_request(request: RasterRequest) -> RasterRequest:
    return request._replace(size_px=_halve_size(request.size_px))


def _create_image(request: RasterRequest) -> skia.Image:
    bitmap = skia.Bitmap()
    bitmap.allocPixels(
        skia.ImageInfo.Make(*request.size_px, skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType)
    )
    rasterize_region(request, np.asarray(bitmap, copy=False))
    bitmap.setImmutable()  # so that the image shares its pixels
    return skia.Image.MakeFromBitmap(bitmap)


def _locate_background(canvas: skia.Canvas, background: Background) -> tuple[Box, tuple[int, int]]:
    """Return the box of `background` on `canvas`, and the size of `canvas`."""
    rect = canvas.getTotalMatrix().mapRect(skia.Rect.MakeXYWH(*background.box))
    size = canvas.getBaseLayerSize()
    return Box(rect.x(), rect.y(), rect.width(), rect.height()), (size.width(), size.height())


def _compute_placement(
    canvas_box: Box, canvas_size: tuple[int, int], background: Background, theme: Theme, oversampling: float
) -> tuple[RasterRequest, Box] | None:
    """Return the request and the pixel box for the part of `canvas_box` within `canvas_size`, or None."""
    box = Box(*(round(oversampling * value) for value in canvas_box))
    left, right = max(box.left, 0), min(box.right, round(oversampling * canvas_size[0]))
    top, bottom = max(box.top, 0), min(box.bottom, round(oversampling * canvas_size[1]))
    if left >= right or top >= bottom:
        return None
    visible_box = Box(left, top, right - left, bottom - top)
    region = visible_box.map_between(box, Box(*background.crop))
    request = RasterRequest(
        background.attachment,
        background.page_index,
        Box(*(round(value, REGION_DECIMAL_COUNT) for value in region)),
        (int(visible_box.width), int(visible_box.height)),
        is_dark_theme=theme.rgb["paper"] < theme.rgb["ink"],
    )
    return request, Box(*(value / oversampling for value in visible_box))


def _draw_rasters(
    canvas: skia.Canvas,
    rasters: list[tuple[Box, skia.Image]],
    region: Box,
    box: Box,
    opacity: float,
    sampling: skia.SamplingOptions = _LINEAR_SAMPLING,
) -> None:
    """Draw the (region, image) `rasters` so that `region` fills the pixel `box`. The first is on top."""
    with skia.AutoCanvasRestore(canvas):
        canvas.resetMatrix()
        canvas.clipRect(skia.Rect.MakeXYWH(*box))
        for index, (raster_region, image) in enumerate(rasters, 1):
            rect = skia.Rect.MakeXYWH(*(round(value, 3) for value in raster_region.map_between(region, box)))
            canvas.drawImageRect(image, rect, sampling, skia.Paint(Alphaf=opacity))
            if index < len(rasters):
                canvas.clipRect(rect, skia.ClipOp.kDifference)
