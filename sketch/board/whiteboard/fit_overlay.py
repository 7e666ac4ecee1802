"""The lines and arcs fitted to finished strokes, which the worker computes in small batches."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from recognizer.geometry import Primitive, Stroke
from sketch.render.markers import build_fit_shapes
from sketch.render.shapes import Layer, Shape
from sketch.workbench import Workbench
from sketch.workbench.worker_state import WorkerState

BATCH_SIZE = 20  # strokes per job, so that a Done job is not delayed for long


class FitOverlay:
    """A cache of the fit shapes of strokes, filled asynchronously."""

    def __init__(self, workbench: Workbench) -> None:
        self.revision = 0  # incremented for each batch, to invalidate memoized layers
        # A stroke's live fit stays visible until the worker's result arrives, to avoid flicker at pen-up.
        self.live_layers: dict[Stroke, Layer] = {}
        self._workbench = workbench
        self._shape_cache: WeakKeyDictionary[Stroke, list[Shape]] = WeakKeyDictionary()
        self._is_pending = False

    def get_shapes(self, strokes: Sequence[Stroke]) -> list[Shape]:
        """Return the fit shapes of those `strokes` that are cached."""
        return [shape for stroke in strokes for shape in self._shape_cache.get(stroke, ())]

    def request_fits(self, strokes: Sequence[Stroke]) -> None:
        """Submit a batch of the uncached `strokes`, starting from the end, unless a job is pending."""
        uncached_strokes = [stroke for stroke in strokes if stroke not in self._shape_cache][-BATCH_SIZE:]
        self.live_layers = {
            stroke: layer for stroke, layer in self.live_layers.items() if stroke in uncached_strokes
        }
        if uncached_strokes and not self._is_pending:
            self._is_pending = True
            self._workbench.submit_job(
                WorkerState.segment_strokes,
                uncached_strokes,
                on_success=lambda fits: self._store_fits(uncached_strokes, fits),
                on_error=lambda _: self._store_fits(uncached_strokes, [[]] * len(uncached_strokes)),
            )

    def _store_fits(self, strokes: list[Stroke], fits: list[list[Primitive]]) -> None:
        self._shape_cache.update(zip(strokes, map(build_fit_shapes, fits), strict=True))
        self._is_pending = False
        self.revision += 1
