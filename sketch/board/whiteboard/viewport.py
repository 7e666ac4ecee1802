"""The visible region of each page, which is stored in its view."""

from dataclasses import replace

from recognizer.geometry import Point
from sketch.board.state import BoardState
from sketch.board.whiteboard.panel import exclude_toolbar
from sketch.lesson.page import Page
from sketch.lesson.view import Rectangle
from sketch.mechanism.annotation_outlines import CHARACTER_WIDTH_RATIO, get_font_size
from sketch.mechanism.parts import Mechanism
from sketch.render.box import PAGE_BOX, Box, ViewTransform
from sketch.workbench.playback import Playback

MIN_SCALE, MAX_SCALE = 0.1, 8.0
MARGIN = 90
FIGURE_PADDING = 70  # page units round the content in a figure area, for its captions
MAX_LABEL_DISTANCE = 600.0  # the figure is not reduced for a label that is farther from it
ZOOM_DEBOUNCE_MS = 200.0


class Viewport:
    """Converts the stored viewport of each page to a transform for the board's size."""

    def __init__(self, board: BoardState, playback: Playback) -> None:
        self._board, self._playback = board, playback
        self._views: dict[tuple[str, Box], tuple[Rectangle | None, ViewTransform]] = {}
        self._change_end_ms = self._move_end_ms = 0.0
        self._reduction = ViewTransform()  # in board units; applied after the page's view, and not stored
        self._reduced_page_id = ""
        self._figure_area: Box | None = None
        self._figure_view: ViewTransform | None = None  # overrides the page's view while it is set

    @property
    def is_changing(self) -> bool:
        """Whether the last pan, zoom or reduction was within `ZOOM_DEBOUNCE_MS`."""
        return self._board.now_ms < self._change_end_ms

    @property
    def is_moving(self) -> bool:
        """Whether the user's last pan or zoom was within `ZOOM_DEBOUNCE_MS`."""
        return self._board.now_ms < self._move_end_ms

    @property
    def view(self) -> ViewTransform:
        """The displayed transform from page units to board units."""
        if self._figure_view:
            return self._figure_view
        page = self._board.workbench.page
        view = self.get_page_view(page)
        return view.compose_transform(self._reduction) if page.id == self._reduced_page_id else view

    @view.setter
    def view(self, view: ViewTransform) -> None:
        if self._figure_area:
            self._figure_view = view
        else:
            page, area = self._board.workbench.page, self._board.metrics.area
            left, top, width, height = view.unmap_box(area)
            viewport = left, top, width, height
            self._views[page.id, area] = viewport, view  # a round trip would perturb the scale
            self._reduced_page_id = ""
            self._board.workbench.change_view(replace(page.view, viewport=viewport))
        self._board.invalidate_layout()

    def get_page_view(self, page: Page) -> ViewTransform:
        """Return the stored view of `page`. By default it fits the page, and any content beyond it."""
        area = self._board.metrics.area
        viewport, cached = page.view.viewport, self._views.get((page.id, area))
        if cached and cached[0] == viewport:
            return cached[1]
        if viewport:
            view = ViewTransform.from_fit(Box(*viewport), area)
        else:
            extent = compute_content_bounds(page)
            is_within_page = extent is None or PAGE_BOX.contains_box(extent)
            view = self._compute_page_view() if is_within_page else self._compute_extent_view(extent)
        self._views[page.id, area] = viewport, view
        self._board.invalidate_layout()
        return view

    def reduce_view(self, factor: float, pivot: Point) -> None:
        """Display the stored view scaled by `factor` about `pivot`, in board units, without storing that."""
        previous_view = self.view
        self._reduction = ViewTransform(factor).with_anchor(pivot, pivot)
        self._reduced_page_id = self._board.workbench.page.id
        if self.view != previous_view:
            self._change_end_ms = self._board.now_ms + ZOOM_DEBOUNCE_MS
            self._board.invalidate_layout()

    def pan_view(self, start: Point, end: Point) -> None:
        """Move the page's point that is at `start` to `end`, both in board units."""
        self.view = self.view.with_anchor(self.view.unmap_point(start), end)
        self._change_end_ms = self._move_end_ms = self._board.now_ms + ZOOM_DEBOUNCE_MS

    def set_figure_area(self, area: Box | None) -> None:
        """Fit the content into `area`, in board units. None returns to the view from before."""
        self._figure_area, self._figure_view = area, None
        if area:
            self.fit_content()

    def zoom_view(self, factor: float, pivot: Point | None = None) -> None:
        """Multiply the scale by `factor`, within its limits, about `pivot` (default: the board's centre)."""
        view, pivot = self.view, pivot or self._board.metrics.area.centre
        scale = max(min(MIN_SCALE, view.scale), min(view.scale * factor, MAX_SCALE))
        self.view = ViewTransform(scale).with_anchor(view.unmap_point(pivot), pivot)
        self._change_end_ms = self._move_end_ms = self._board.now_ms + ZOOM_DEBOUNCE_MS

    def fit_page(self) -> None:
        """Show the whole page."""
        self.view = self._compute_page_view()

    def fit_content(self) -> None:
        """Show all the parts, in their current pose, and all the ink."""
        self.view = self._compute_extent_view(
            compute_content_bounds(self._board.workbench.page, self._playback.pose)
        )

    def shrink_into_area(self, area: Box) -> None:
        """Show all the parts and ink in `area`, in board units, at no more than the current scale."""
        if extent := compute_content_bounds(self._board.workbench.page):
            self.view = ViewTransform.from_fit(extent.with_inset(-FIGURE_PADDING), area, self.view.scale)

    def keep_parts_visible(self, previous_mechanism: Mechanism) -> None:
        """Zoom out if an edit moved a part or a label out of view, and `previous_mechanism` was visible."""
        page = self._board.workbench.page
        visible_area = self.view.unmap_box(self._figure_area or self._board.metrics.area)
        was_visible, is_visible = (
            all(visible_area.contains_point(position) for part in mechanism.parts for position in part.points)
            and all(map(visible_area.contains_box, list_label_boxes(mechanism)))
            for mechanism in (previous_mechanism, page.mechanism)
        )
        if was_visible and not is_visible:
            self.view = self._compute_extent_view(compute_content_bounds(page))

    def _compute_page_view(self) -> ViewTransform:
        """Return the view of the whole page, top-aligned to leave space for controls on a tall screen."""
        return ViewTransform.from_fit(PAGE_BOX, self._board.metrics.area)._replace(y=0.0)

    def _compute_extent_view(self, extent: Box | None) -> ViewTransform:
        if self._figure_area:
            return ViewTransform.from_fit(
                (extent or PAGE_BOX).with_inset(-FIGURE_PADDING), self._figure_area, 1
            )
        available_area = exclude_toolbar(self._board.metrics.area).with_inset(MARGIN)
        return ViewTransform.from_fit(extent, available_area, 1.5) if extent else self._compute_page_view()


def list_label_boxes(mechanism: Mechanism) -> list[Box]:
    """Return the approximate box, in page units, of each label within `MAX_LABEL_DISTANCE` of the parts."""
    if not mechanism.parts:
        return []
    area = Box.from_points(point for part in mechanism.parts for point in part.points)
    return [
        Box.from_centre(label.at, CHARACTER_WIDTH_RATIO * size * len(label.text), size)
        for label in mechanism.labels
        if area.compute_distance(label.at) < MAX_LABEL_DISTANCE
        for size in [get_font_size(label)]
    ]


def compute_content_bounds(page: Page, pose: Mechanism | None = None) -> Box | None:
    """Return the bounds of the content of `page`, in `pose` if given, or None if it is blank."""
    boxes = [Box.from_points(part.points).with_inset(-part.radius) for part in (pose or page.mechanism).parts]
    boxes += list_label_boxes(page.mechanism)
    boxes += [Box.from_strokes(strokes)] if (strokes := page.strokes) else []
    return Box.from_boxes(boxes) if boxes else None
