"""The screen that adds, moves, scales, crops and dims the backgrounds of the open page."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from recognizer import Stroke
from recognizer.geometry import Point
from sketch.board.screens.file_picker import FilePickerScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import TAP_TOLERANCE, Gesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.lesson.backgrounds import Background
from sketch.pen import Sample
from sketch.render.box import PAGE_BOX, Box, ViewTransform
from sketch.render.shapes import Circle, Picture, Rect, Shape
from sketch.workbench import Workbench, backgrounds
from sketch.workbench.opening import BACKGROUND_SUFFIXES, read_backgrounds_in_worker

HANDLE_RADIUS, HANDLE_HIT_RADIUS = 15.0, 40.0  # board units
MIN_OPACITY = 0.1  # so that a dimmed picture can still be found
CROPPED_OPACITY = 0.25
SCALE_HANDLES = [(x, y) for x, y in product((-1, 1), repeat=2)]
CROP_HANDLES = [(x, y) for x, y in product((-1, 0, 1), repeat=2) if x or y]


class PicturesScreen(Screen):
    """Edits the open page's backgrounds. `get_view` returns the view transform of that page."""

    is_overlay = True

    def __init__(self, board: BoardContext, get_view: Callable[[], ViewTransform]) -> None:
        super().__init__(board)
        self._workbench, self._get_view = board.workbench, get_view
        self._selected_index = -1  # negative: the frontmost
        self._is_cropping = False
        self._displayed_page = board.workbench.page
        self._slider_gesture = object()

    def build_layout(self, ui: Ui) -> None:
        """Add the handles of the selected background, and the commands, to `ui`."""
        workbench, selection = self._workbench, self._get_selection()
        if selection:
            ui.draw_shapes(*self._build_handle_shapes(selection[1]))
        back_box, add_box, crop_box, label_box, slider_box, undo_box, delete_box = ui.add_panel(
            ui.get_docked_box(1416, 92)
        ).split_columns(1, 1, 1, 0.5, 2.4, 1, 1)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left", style="primary")
        ui.add_button(add_box, "Add", self._open_file_picker, "image-plus")
        toggle_crop = partial(setattr, self, "_is_cropping", not self._is_cropping)
        ui.add_button(
            crop_box, "Crop", toggle_crop if selection else None, "crop", selected=self._is_cropping
        )
        if selection:
            ui.add_label(label_box, "Dim", colour="muted", align="right")
            ui.add_slider(
                slider_box, "Dim", (1 - selection[1].opacity) / (1 - MIN_OPACITY), self._set_dimming
            )
        else:
            hint_box = Box.from_boxes([label_box, slider_box])
            ui.add_label(hint_box, "Add a PNG or JPEG picture, or PDF slides", colour="muted", align="centre")
        ui.add_button(undo_box, "Undo", workbench.undo, "undo-2", key="ctrl+z")
        delete = partial(backgrounds.replace_background, workbench, selection[0], None) if selection else None
        ui.add_button(delete_box, "Delete", delete, "trash-2", style="danger", key="delete")

    def update_frame(self, now_ms: float) -> None:
        """Repeat the layout during a drag, so that the handles follow the background."""
        if self._displayed_page is not self._workbench.page:
            self._displayed_page = self._workbench.page
            self.board.invalidate_layout()

    def create_gesture(self, position: Point) -> Gesture:
        """Return the drag of the handle, or else of the frontmost background, at the board `position`."""
        view = self._get_view()
        if selection := self._get_selection():
            index, background = selection
            handle_positions = self._get_handle_positions(background)
            handle = min(handle_positions, key=lambda handle: math.dist(handle_positions[handle], position))
            if math.dist(handle_positions[handle], position) <= HANDLE_HIT_RADIUS:
                edit = backgrounds.crop_background if self._is_cropping else backgrounds.scale_background
                return _DragGesture(self._workbench, index, view, partial(edit, background, handle))
        for index, background in reversed(list(enumerate(self._workbench.page.backgrounds))):
            if view.map_box(Box(*background.box)).contains_point(position):
                self._selected_index = index
                move = partial(backgrounds.move_background, background)
                return _DragGesture(self._workbench, index, view, move)
        return Gesture()

    def load_file(self, path: Path) -> None:
        """Read the picture or PDF at `path` in a worker, and add it to the lesson."""
        lesson_id = self._workbench.lesson.id

        def add_backgrounds(new_backgrounds: list[Background]) -> None:
            if self._workbench.lesson.id != lesson_id:
                return
            if new_backgrounds[0].attachment.media_type == "application/pdf":
                self.close_screen()
            else:
                # Fit the picture to the visible region as it would fit the page.
                visible_area = self._get_view().unmap_box(self.board.metrics.area)
                box = ViewTransform.from_fit(PAGE_BOX, visible_area).map_box(Box(*new_backgrounds[0].box))
                new_backgrounds = [replace(new_backgrounds[0], box=box)]
            backgrounds.add_backgrounds(self._workbench, new_backgrounds)
            self._selected_index, self._is_cropping = -1, False

        self._workbench.submit_background_job(read_backgrounds_in_worker, path, on_success=add_backgrounds)

    def _open_file_picker(self) -> None:
        title = "Add a picture or PDF slides"
        self.board.open_screen(FilePickerScreen(self.board, title, BACKGROUND_SUFFIXES, self.load_file))

    def _get_selection(self) -> tuple[int, Background] | None:
        page_backgrounds = self._workbench.page.backgrounds
        if not page_backgrounds:
            return None
        is_valid = 0 <= self._selected_index < len(page_backgrounds)
        index = self._selected_index if is_valid else len(page_backgrounds) - 1
        return index, page_backgrounds[index]

    def _get_handle_positions(self, background: Background) -> dict[backgrounds.Handle, Point]:
        box = self._get_view().map_box(Box(*background.box))
        handles = CROP_HANDLES if self._is_cropping else SCALE_HANDLES
        return {handle: backgrounds.get_handle_position(box, handle) for handle in handles}

    def _build_handle_shapes(self, background: Background) -> list[Shape]:
        view = self._get_view()
        shapes: list[Shape] = [Rect(view.map_box(Box(*background.box)), "accent", 3)]
        positions = self._get_handle_positions(background).values()
        if not self._is_cropping:
            return [
                *shapes,
                *(Circle(position, HANDLE_RADIUS, "accent", 4, "panel") for position in positions),
            ]
        whole_box = view.map_box(backgrounds.compute_uncropped_box(background))
        whole_picture = Picture(
            Background(background.attachment, whole_box, background.page_index, opacity=CROPPED_OPACITY)
        )
        handle_boxes = (Box.from_centre(position, 0, 0).with_inset(-HANDLE_RADIUS) for position in positions)
        return [whole_picture, *shapes, *(Rect(box, "panel", 3, "accent", 4) for box in handle_boxes)]

    def _set_dimming(self, fraction: float, is_released: bool) -> None:
        if selection := self._get_selection():
            index, background = selection
            dimmed_background = replace(background, opacity=round(1 - fraction * (1 - MIN_OPACITY), 2))
            backgrounds.replace_background(self._workbench, index, dimmed_background, self._slider_gesture)
        if is_released:
            self._slider_gesture = object()


class _DragGesture(Gesture):
    """Replaces the background at `index` with `edit(offset)`, where `offset` is the drag in page units."""

    def __init__(
        self, workbench: Workbench, index: int, view: ViewTransform, edit: Callable[[Point], Background]
    ) -> None:
        self._workbench, self._index, self._view, self._edit = workbench, index, view, edit
        self._original_background = workbench.page.backgrounds[index]
        self._last_page = workbench.page
        self._start: Point | None = None
        self._offset: Point | None = None  # None while the contact is a tap

    def handle_move(self, samples: list[Sample]) -> None:
        self._start = self._start or samples[0][:2]
        (start_x, start_y), (x, y) = self._start, samples[-1][:2]
        if self._offset or math.dist(self._start, (x, y)) > TAP_TOLERANCE:
            self._offset = (x - start_x) / self._view.scale, (y - start_y) / self._view.scale

    def update_frame(self, now_ms: float) -> None:
        if self._offset:
            self._apply_background(self._edit(self._offset))

    def handle_end(self, stroke: Stroke) -> None:
        if self._offset:
            self._apply_background(self._edit(self._offset))

    def handle_cancel(self) -> None:
        self._apply_background(self._original_background)

    def _apply_background(self, background: Background) -> None:
        # After another edit, such as Undo or Delete, the index may denote a different background.
        if self._workbench.page.backgrounds is self._last_page.backgrounds:
            backgrounds.replace_background(self._workbench, self._index, background, gesture=self)
            self._last_page = self._workbench.page
