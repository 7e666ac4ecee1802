"""The drawing gesture: shows smoothed ink incrementally, with its fitted lines and arcs over it."""

import math
from collections.abc import Callable

from recognizer.geometry import Point, Primitive, Stroke
from recognizer.segmentation import LiveSegmenter
from sketch.board.toolkit.gesture import Gesture, is_tap
from sketch.pen import Sample
from sketch.render.markers import build_fit_shapes, to_points
from sketch.render.shapes import INK_WIDTH, Layer, Path
from sketch.render.smoothing import KERNEL_RADIUS, RESAMPLE_SPACING, smooth_stroke

CHUNK_POINT_COUNT = 24  # ink is committed in chunks, so a new sample repaints only the last
CHUNK_PRIMITIVE_COUNT = 6  # the fit is committed in chunks too
MAX_UNCACHED_CHUNK_COUNT = 24  # a longer stroke is cached as pixels
CONTEXT_LENGTH = 2 * KERNEL_RADIUS * RESAMPLE_SPACING  # of raw ink retained before the last committed point


class InkGesture(Gesture):
    """Draws a stroke in board units and passes it to `on_stroke`. Without `on_tap`, a tap is a stroke too."""

    def __init__(
        self,
        on_stroke: Callable[[Stroke], object],
        on_tap: Callable[[Point], object] | None = None,
        colour: str = "ink",
        width: float = INK_WIDTH,
        show_fit: bool = True,
    ) -> None:
        self._on_stroke, self._on_tap = on_stroke, on_tap
        self._colour, self._width = colour, width
        self._segmenter = LiveSegmenter() if show_fit else None
        self._recent_points: list[Point] = []
        self._overlap_count = 0  # smoothed points of `_recent_points` that a committed chunk already has
        self._seam_points: tuple[Point, ...] = ()
        self._chunks: list[Path] = []
        self._committed_primitives: list[Primitive] = []
        self._committed_layer = self._tail_layer = self._tail_fit_layer = Layer()
        self._unfitted_samples: list[Sample] = []

    def handle_move(self, samples: list[Sample]) -> None:
        """Append `samples` to the smoothed ink."""
        self._unfitted_samples += samples
        self._recent_points += [sample[:2] for sample in samples]
        recent_stroke = Stroke(self._recent_points)
        points = self._seam_points + to_points(smooth_stroke(recent_stroke)[self._overlap_count :])
        if len(points) > CHUNK_POINT_COUNT + 2 * KERNEL_RADIUS:
            chunk, points = points[: -2 * KERNEL_RADIUS], points[-2 * KERNEL_RADIUS - 1 :]
            self._commit_chunk(chunk, recent_stroke)
        self._tail_layer = Layer((Path(points, self._colour, self._width),))

    def update_frame(self, now_ms: float) -> None:
        """Pass the new samples to the segmenter, and update the fitted primitives."""
        if self._segmenter and self._unfitted_samples:
            for sample in self._unfitted_samples:
                self._segmenter.add(*sample)
            self._update_fit_layers(self._segmenter.pieces)
        self._unfitted_samples = []

    def handle_end(self, stroke: Stroke) -> None:
        """Call `on_tap` if it is set and `stroke` is a tap; otherwise call `on_stroke`."""
        if self._on_tap and is_tap(stroke):
            self._on_tap(to_points(stroke.xy[:1])[0])
        else:
            self._on_stroke(stroke)

    def get_layers(self) -> list[Layer]:
        """Return the layers of the ink and its fit."""
        return [self._committed_layer, self._tail_layer, self._tail_fit_layer]

    def build_fit_layer(self) -> Layer:
        """Return a layer with all the primitives fitted so far."""
        return Layer((*build_fit_shapes(self._committed_primitives), *self._tail_fit_layer.shapes))

    def _update_fit_layers(self, primitives: list[Primitive]) -> None:
        committed_count = max(0, len(primitives) // CHUNK_PRIMITIVE_COUNT - 1) * CHUNK_PRIMITIVE_COUNT
        if primitives[:committed_count] != self._committed_primitives:
            self._committed_primitives = primitives[:committed_count]
            self._update_committed_layer()
        self._tail_fit_layer = Layer(tuple(build_fit_shapes(primitives[committed_count:])))

    def _update_committed_layer(self) -> None:
        cache_key = id(self) if len(self._chunks) > MAX_UNCACHED_CHUNK_COUNT else None
        self._committed_layer = Layer(
            (*self._chunks, *build_fit_shapes(self._committed_primitives)), cache_key=cache_key
        )

    def _commit_chunk(self, chunk: tuple[Point, ...], recent_stroke: Stroke) -> None:
        self._chunks.append(Path(chunk, self._colour, self._width))
        self._seam_points = chunk[-1:]
        self._update_committed_layer()
        start_arc_length = max(0.0, recent_stroke.length - 2 * CONTEXT_LENGTH)
        self._recent_points = [
            *to_points(recent_stroke.interpolate_points([start_arc_length])),
            *to_points(recent_stroke.xy[recent_stroke.arc_lengths > start_arc_length]),
        ]
        self._overlap_count = math.ceil(CONTEXT_LENGTH / RESAMPLE_SPACING) + 1
