"""The ink layers of the open page: static, pending and fading."""

from collections.abc import Sequence
from itertools import islice

from recognizer import Stroke
from sketch.board.toolkit.memoization import MemoizedFunction, MemoizedLayer
from sketch.board.whiteboard.fit_overlay import FitOverlay
from sketch.lesson.page import Note, Page
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.parts import Source
from sketch.render.box import ViewTransform, get_stroke_bounds
from sketch.render.ink_index import InkIndex
from sketch.render.page import (
    BodyLabels,
    DisplayMode,
    build_static_ink,
    find_body_labels,
    select_static_sources,
)
from sketch.render.shapes import Ink, Layer, Shape
from sketch.workbench import Workbench

FADE_DURATION_MS, MAX_FADING_STROKE_COUNT = 250.0, 40
RECENT_STROKE_COUNT = 40  # older pending strokes move to the static layer
MIN_FITTED_SIZE = 60.0  # page units; the fit of a smaller stroke would make handwriting illegible


class InkLayers:
    """Builds and memoizes the ink layers of the workbench's open page."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self.fit_overlay = FitOverlay(workbench)
        self._get_static_layer, self._get_recent_layer = (
            MemoizedLayer(self._build_static_shapes, cache_key="ink"),
            MemoizedLayer(self._build_recent_shapes),
        )
        self._get_keyed_layer = MemoizedFunction(
            lambda layer, page_id, is_moving: layer.with_options(cache_key=page_id, is_moving=is_moving)
        )
        self._get_body_labels, self._get_static_sources = (
            MemoizedFunction(find_body_labels),
            MemoizedFunction(select_static_sources),
        )
        self._get_handwriting, self._get_ink_index = (
            MemoizedFunction(lambda: workbench.page.handwriting_strokes),
            MemoizedFunction(InkIndex, compare_by_value=True),
        )
        self._fade_state = workbench.last_read_source_ids, -FADE_DURATION_MS  # (source ids, start time in ms)

    @property
    def body_labels(self) -> BodyLabels:
        """The handwritten labels inside bodies, each with its body."""
        return self._get_body_labels(self._workbench.mechanism)

    @property
    def handwriting_index(self) -> InkIndex:
        """The spatial index of the page's handwriting."""
        page = self._workbench.page
        return self._get_ink_index(
            self._get_handwriting(dependencies=(page.mechanism.sources, page.mechanism.labels, page.notes))
        )

    def get_static_layer(self, view: ViewTransform, display_mode: DisplayMode, is_moving: bool) -> Layer:
        """Return the pixel-cached layer of the recognized ink, the notes and the older pending strokes."""
        page = self._workbench.page
        sources, older_strokes = (
            self._get_static_sources(page.mechanism, self.body_labels, display_mode),
            page.pending[:-RECENT_STROKE_COUNT],
        )
        fit_revision = self.fit_overlay.revision if older_strokes or display_mode == "fit" else None
        layer = self._get_static_layer(
            view, sources, page.notes, older_strokes, display_mode, dependencies=(fit_revision,)
        )
        return self._get_keyed_layer(layer, page.id, is_moving)

    def get_dynamic_layers(
        self, view: ViewTransform, display_mode: DisplayMode, now_ms: float
    ) -> list[Layer]:
        """Return the layers of the recent pending strokes, their live fits, and ink fading at `now_ms`."""
        recent_layer = self._get_recent_layer(
            view, self._workbench.page, display_mode, dependencies=(self.fit_overlay.revision,)
        )
        return [recent_layer, *self.fit_overlay.live_layers.values(), self._build_fading_layer(view, now_ms)]

    def build_export_shapes(self, display_mode: DisplayMode) -> list[Shape]:
        """Return the static and pending ink for `display_mode`, without fitted primitives."""
        page = self._workbench.page
        sources = self._get_static_sources(page.mechanism, self.body_labels, display_mode)
        return [*build_static_ink(sources, page.notes, display_mode), *map(Ink, page.pending)]

    def _build_static_shapes(
        self,
        sources: Sequence[Source],
        notes: Sequence[Note],
        older_strokes: Sequence[Stroke],
        display_mode: DisplayMode,
    ) -> list[Shape]:
        primitive_shapes = self.fit_overlay.get_shapes(
            [*_get_strokes_to_fit(sources, display_mode), *_select_large_strokes(older_strokes, display_mode)]
        )
        return [*build_static_ink(sources, notes, display_mode), *map(Ink, older_strokes), *primitive_shapes]

    def _build_recent_shapes(self, page: Page, display_mode: DisplayMode) -> list[Shape]:
        self.fit_overlay.request_fits(
            [
                *_get_strokes_to_fit(page.mechanism.sources, display_mode),
                *_select_large_strokes(page.pending, display_mode),
            ]
        )
        recent_strokes = page.pending[-RECENT_STROKE_COUNT:]
        return [
            *map(Ink, recent_strokes),
            *self.fit_overlay.get_shapes(_select_large_strokes(recent_strokes, display_mode)),
        ]

    def _build_fading_layer(self, view: ViewTransform, now_ms: float) -> Layer:
        """Return the most recently recognized ink, which fades out over its symbol."""
        recognized_ids = self._workbench.last_read_source_ids
        if self._fade_state[0] is not recognized_ids:
            self._fade_state = recognized_ids, now_ms
        remaining_fraction = 1 - (now_ms - self._fade_state[1]) / FADE_DURATION_MS
        if remaining_fraction <= 0:
            return Layer()
        typeset_ids = set(get_annotation_outlines(self._workbench.mechanism).values())
        recognized_sources = (
            source
            for source in self._workbench.mechanism.sources
            if (source.name or source.id in typeset_ids) and source.id in recognized_ids
        )
        fading_ink = (
            Ink(stroke, f"ink/{int(60 * remaining_fraction)}")
            for source in recognized_sources
            for stroke in source.strokes
        )
        return Layer(tuple(islice(fading_ink, MAX_FADING_STROKE_COUNT)), view)


def build_static_layer(page: Page, view: ViewTransform) -> Layer:
    """Return the layer that `InkLayers.get_static_layer` will have for `page`, without its pending ink."""
    display_mode = page.view.display_mode
    sources = select_static_sources(page.mechanism, find_body_labels(page.mechanism), display_mode)
    return Layer(tuple(build_static_ink(sources, page.notes, display_mode)), view, cache_key=page.id)


def _select_large_strokes(strokes: Sequence[Stroke], display_mode: DisplayMode) -> list[Stroke]:
    """Return those of the pending `strokes` whose fit is displayed."""
    min_size = 0 if display_mode == "fit" else MIN_FITTED_SIZE
    return [stroke for stroke in strokes if max(get_stroke_bounds(stroke)[2:]) >= min_size]


def _get_strokes_to_fit(sources: Sequence[Source], display_mode: DisplayMode) -> list[Stroke]:
    return [stroke for source in sources for stroke in source.strokes] if display_mode == "fit" else []
