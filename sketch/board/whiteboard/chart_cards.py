"""The plots and energy bars of a run, as cards over the page."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from recognizer.geometry import Floats, Point
from sketch.board.whiteboard.card_layout import DEFAULT_CARD_SIZE, MIN_CARD_SIZE, CardLayout
from sketch.board.whiteboard.panel import TIME_TRAY_HEIGHT, exclude_toolbar
from sketch.board.whiteboard.state import WhiteboardState
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.view import Plot, Rectangle
from sketch.mechanism.frame import Frame
from sketch.mechanism.kinds import get_family
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.period import measured_period
from sketch.mechanism.readings import MECHANISM_ID, QuantityKey, iterate_readings
from sketch.mechanism.units import format_value, get_display_unit
from sketch.render.box import Box, ViewTransform, get_stroke_bounds
from sketch.render.captions import sample_part_outline
from sketch.render.charts import build_energy_card, build_plot_card, format_plot_title, round_up_axis_limit
from sketch.render.page import HEADING_HEIGHT, list_title_boxes
from sketch.render.shapes import Path, Shape
from sketch.workbench.playback import Playback
from sketch.workbench.recording import Recording

ENERGY_CARD_KEY: QuantityKey = MECHANISM_ID, "energy_bars"
LAYOUT_INTERVAL_MS = 200.0
CARD_MARGIN = 40
WINDOW_S, WINDOW_STEP_S = 10.0, 5.0
PERIOD_UPDATE_INTERVAL_S, PERIOD_WINDOW_S = 0.5, 30.0


class ChartCards:
    """The cards of the open page. `boxes` has the box of each, in board units."""

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self.boxes: dict[QuantityKey, Box] = {}
        self._whiteboard = whiteboard
        self._layout = CardLayout(whiteboard.board.metrics.area)
        self._automatic_boxes: dict[QuantityKey, Box] = {}
        self._layout_inputs: tuple[object, ...] = ()
        # The page id and the view when a card was last added. A view that the user sets later is kept.
        self._shrinkable_view: tuple[str, ViewTransform] | None = None
        self._text_boxes: list[Box] = []
        self._marked_pose: Mechanism | None = None
        self._page_id, self._card_count, self._next_layout_ms = "", 0, 0.0

    def find_card_at(self, position: Point) -> QuantityKey | None:
        """Return the key of the front card at `position`, in board units, or None."""
        return next((key for key, box in reversed(self.boxes.items()) if box.contains_point(position)), None)

    def update_frame(self, now_ms: float, text_boxes: list[Box]) -> None:
        """Update `boxes` at `now_ms`. `text_boxes` are the page's texts to avoid, in page units."""
        whiteboard = self._whiteboard
        page, area = whiteboard.workbench.page, whiteboard.board.metrics.area
        stored_boxes = {
            plot.key: plot.box
            for plot in page.view.plots
            if plot.part_id == MECHANISM_ID or plot.part_id in page.mechanism.parts_by_id
        }
        if page.view.show_energy:
            stored_boxes[ENERGY_CARD_KEY] = None
        if page.id == self._page_id and len(stored_boxes) > self._card_count:
            self._shrinkable_view = page.id, whiteboard.view
        if page.id != self._page_id or not area.contains_box(self._layout.area):
            self._automatic_boxes = {}
        self._page_id, self._card_count = page.id, len(stored_boxes)
        if whiteboard.hide_results or whiteboard.is_explaining or not page.mechanism.parts:
            stored_boxes = {}
        fixed_boxes = {key: _scale_box(box, area) for key, box in stored_boxes.items() if box}
        previous_boxes = {
            key: self._automatic_boxes.get(key) for key in stored_boxes if key not in fixed_boxes
        }
        # While the page is still, each change of its texts is followed at once.
        is_due = now_ms >= self._next_layout_ms or (
            not whiteboard.playback.is_playing and text_boxes != self._text_boxes
        )
        is_due &= not (whiteboard.board.gestures or whiteboard.viewport.is_moving)
        if previous_boxes and (is_due or None in previous_boxes.values()):
            self._next_layout_ms = now_ms + LAYOUT_INTERVAL_MS
            self._text_boxes = text_boxes
            self._mark_content(text_boxes)
            self._automatic_boxes = self._layout.place_cards(previous_boxes, fixed_boxes.values())
            if self._shrinkable_view == (page.id, whiteboard.view) and any(
                map(self._layout.count_covered_cells, self._automatic_boxes.values())
            ):
                self._make_room(text_boxes, previous_boxes, fixed_boxes.values())
        boxes = {key: self._automatic_boxes[key] for key in previous_boxes} | fixed_boxes
        if boxes != self.boxes:
            self.boxes = boxes
            whiteboard.board.invalidate_layout()

    def build_shapes(self, frame: Frame | None) -> list[Shape]:
        """Return the shapes of the cards for `frame`."""
        if frame is None or not self.boxes:
            return []
        readings, playback = dict(iterate_readings(frame)), self._whiteboard.playback
        unit_system = frame.pose.unit_system
        shapes: list[Shape] = []
        for key, box in self.boxes.items():
            if key == ENERGY_CARD_KEY:
                max_energy_j = max(playback.recording.peaks.get("E", 0.0), *map(abs, frame.energy))
                shapes += build_energy_card(box, frame.energy, max_energy_j, unit_system)
            elif (reading := readings.get(key)) and (plot := self._whiteboard.find_plot(key)):
                title = format_plot_title(frame.pose, plot.part_id, reading)
                value = format_value(reading.value, reading.unit, unit_system)
                _, unit_size = get_display_unit(reading.unit, unit_system)
                shapes += _build_plot(box, title, value, plot, unit_size, frame.time_s, playback)
                x, y = box.right - 7, box.bottom - 7
                shapes += [Path(((x - size, y), (x, y - size)), "muted", 2) for size in (9, 17)]
        return shapes

    def _make_room(
        self, text_boxes: Iterable[Box], keys: Iterable[QuantityKey], fixed_boxes: Iterable[Box]
    ) -> None:
        """Zoom out until a column on the right is empty, and place the cards `keys` again."""
        area, self._shrinkable_view = self._layout.area, None
        self._whiteboard.viewport.shrink_into_area(
            area._replace(width=area.width - DEFAULT_CARD_SIZE[0] - CARD_MARGIN)
        )
        self._mark_content(text_boxes)
        self._automatic_boxes = self._layout.place_cards(dict.fromkeys(keys), fixed_boxes)

    def _mark_content(self, text_boxes: Iterable[Box]) -> None:
        """Mark the displayed pose and `text_boxes`, in a new layout if the page or the view has changed."""
        whiteboard = self._whiteboard
        page, view, pose = whiteboard.workbench.page, whiteboard.view, whiteboard.playback.pose
        board_area, analysis = whiteboard.board.metrics.area, whiteboard.playback.analysis
        equilibrium = analysis.equilibrium.pose if analysis and analysis.equilibrium else None
        inputs = page.id, page.mechanism, page.notes, page.pending, view, board_area, equilibrium
        if inputs != self._layout_inputs:
            top, area = HEADING_HEIGHT * bool(page.caption), exclude_toolbar(board_area)
            area = area._replace(top=top, height=area.height - top - TIME_TRAY_HEIGHT)
            self._layout, self._layout_inputs, self._marked_pose = CardLayout(area), inputs, None
            self._layout.reserve_boxes(map(view.map_box, list_title_boxes(page)))
            strokes = iterate_cooperatively(page.freehand_strokes)
            self._layout.mark_boxes(view.map_box(get_stroke_bounds(stroke)) for stroke in strokes)
            for points in _predict_outlines(page.mechanism, equilibrium) if equilibrium else ():
                self._layout.mark_points(points * view.scale + np.array(view[1:]))
        if pose is not self._marked_pose:
            self._marked_pose = pose
            for part in iterate_cooperatively(pose.parts):
                self._layout.mark_points(sample_part_outline(part) * view.scale + np.array(view[1:]))
        self._layout.mark_boxes(map(view.map_box, text_boxes))
        self._layout.reserve_boxes(whiteboard.control_boxes)


def _predict_outlines(mechanism: Mechanism, equilibrium: Mechanism) -> Iterator[Floats]:
    """Yield outline points of each body of `mechanism` on a swing that is centred on `equilibrium`."""
    for part in iterate_cooperatively(mechanism.parts):
        if get_family(part) == "body":
            start, middle = sample_part_outline(part), sample_part_outline(equilibrium.parts_by_id[part.id])
            yield from (start + fraction * (middle - start) for fraction in (0.5, 1, 1.5, 2))


def _scale_box(fractions: Rectangle, area: Box) -> Box:
    """Return the box that has `fractions` of `area`, enlarged to at least `MIN_CARD_SIZE`."""
    left, top, width, height = fractions
    size = max(width * area.width, MIN_CARD_SIZE[0]), max(height * area.height, MIN_CARD_SIZE[1])
    return Box(left * area.width, top * area.height, *size).clamp_to_box(area)


def _build_plot(
    box: Box, title: str, value: str, plot: Plot, unit_size: float, time_s: float, playback: Playback
) -> list[Shape]:
    # The window changes in steps, so that the curve is stationary and recent samples stay visible.
    quantity, times_s = plot.key, playback.recording.times_s
    if plot.show_whole_run:
        start_s, end_s = 0.0, times_s[-1] if times_s else 0.0
        window_s = start_s, max(1.0, round_up_axis_limit(end_s))
    else:
        start_s, end_s = max(0.0, time_s // WINDOW_STEP_S * WINDOW_STEP_S + WINDOW_STEP_S - WINDOW_S), time_s
        window_s = start_s, start_s + WINDOW_S
    current_recording, previous_recording = playback.recording, playback.previous_recording
    periods = (
        (
            "period",
            _estimate_recorded_period(
                current_recording, quantity, time_s // PERIOD_UPDATE_INTERVAL_S * PERIOD_UPDATE_INTERVAL_S
            ),
        ),
        (
            "before",
            _estimate_recorded_period(
                previous_recording,
                quantity,
                previous_recording.times_s[-1] if previous_recording.times_s else 0,
            ),
        ),
    )
    note = "   ".join(f"{name} {format_value(period_s, 's')}" for name, period_s in periods if period_s)
    curves = (
        current_recording.get_series(quantity, start_s, end_s),
        previous_recording.get_series(quantity, *window_s),
    )
    return build_plot_card(
        box, title, value, note, window_s, *((times, values / unit_size) for times, values in curves)
    )


@lru_cache(4)
def _estimate_recorded_period(recording: Recording, quantity: QuantityKey, end_s: float) -> float | None:
    return measured_period(*recording.get_series(quantity, end_s - PERIOD_WINDOW_S, end_s))
