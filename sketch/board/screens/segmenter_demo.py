"""A demonstration of Calhoun's segmenter: a stroke's speed profile and segment points."""

from collections.abc import Callable

import numpy as np

from recognizer.geometry import Line, Point, Primitive, Stroke
from recognizer.geometry.primitives import format_primitive_counts
from recognizer.segmentation import cuts, segment
from recognizer.segmentation.paper import (
    CURVATURE_WINDOW,
    SPEED_THRESHOLD,
    PaperSegmentation,
    segment_as_paper,
)
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.pen import Sample
from sketch.render.box import Box
from sketch.render.markers import build_primitive_path, to_points
from sketch.render.shapes import Circle, Ink, Layer, Path, Shape, Text

MAX_SPEED_THRESHOLD = 0.8
WINDOW_SIZE_RANGE = 5, 60
MIN_REFRESH_INTERVAL_MS = 50.0
REFRESH_INTERVAL_PER_SAMPLE_MS = 0.1  # the paper's method reprocesses the whole stroke
PROFILE_POINT_COUNT = 400
SEGMENTER_LABELS = {"paper": "The paper's", "board": "The board's"}
MARKER_STYLES = {
    "speed": ("Slow pen", "red"),
    "curvature": ("Curvature changes", "purple"),
    "cut": ("Cut", "accent"),
}


class SegmenterDemoScreen(Screen):
    """Segments a stroke with the paper's method or the board's, and plots its speed."""

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self.speed_threshold, self.window_size, self.method = SPEED_THRESHOLD, CURVATURE_WINDOW, "paper"
        self._stroke: Stroke | None = None
        self._paper_segmentation: PaperSegmentation | None = None
        self._is_finished = False
        self._ink_layer = self._fit_layer = Layer()

    def get_scene_layers(self) -> list[Layer]:
        """Return the layer of the last stroke."""
        return [self._ink_layer]

    def create_gesture(self, position: Point) -> Gesture:
        """Return a gesture that draws a stroke and segments it while it is drawn."""
        return _ObservedInkGesture(
            self._handle_partial_stroke, self._handle_finished_stroke, show_fit=self.method == "board"
        )

    def build_layout(self, ui: Ui) -> None:
        """Add the fitted primitives, the controls and the speed profile to `ui`."""
        ui.add_title(
            "How a stroke is cut", "Draw a square, an S or a J in one stroke, and watch the pen's speed."
        )
        ui.draw_shapes(self._fit_layer)
        content_box = ui.add_panel(ui.get_docked_box(ui.area.width, 330))
        controls_box, chart_box = (
            content_box.split_columns(2, 3, gap=32)
            if ui.dock_left
            else content_box.split_columns(3, 2, gap=32)[::-1]
        )
        self._add_controls(ui, controls_box)
        legend_box, plot_box, summary_box = chart_box.split_rows(1, 5.6, 1)
        self._add_legend(ui, legend_box)
        area = Box(plot_box.left + 8, plot_box.top + 8, plot_box.width - 24, plot_box.height - 36)
        ui.draw_shapes(Path((area[:2], (area.left, area.bottom), (area.right, area.bottom)), "muted", 1.5))
        if self._paper_segmentation:
            ui.draw_shapes(*self._build_speed_profile(self._paper_segmentation, area))
            ui.add_label(summary_box, self._format_summary(self._paper_segmentation))
        else:
            ui.add_label(area, "The speed of your stroke will appear here.", colour="muted", align="centre")

    def _add_controls(self, ui: Ui, box: Box) -> None:
        method_row, threshold_row, window_row, button_row = box.split_rows(1, 1, 1, 1, gap=12)
        label_box, options_box = method_row.split_columns(1, 1.9)
        ui.add_label(label_box.with_inset(12, 0), "Segmenter")
        ui.add_options(options_box, SEGMENTER_LABELS, self.method, self._set_method)
        min_size, max_size = WINDOW_SIZE_RANGE
        _add_parameter_slider(
            ui,
            threshold_row,
            ("Speed threshold", f"{self.speed_threshold:.0%}"),
            self.speed_threshold / MAX_SPEED_THRESHOLD,
            lambda fraction: self._set_parameters(round(fraction * MAX_SPEED_THRESHOLD, 2), self.window_size),
        )
        _add_parameter_slider(
            ui,
            window_row,
            ("Curvature window", f"{self.window_size} points"),
            (self.window_size - min_size) / (max_size - min_size),
            lambda fraction: self._set_parameters(
                self.speed_threshold, round(min_size + fraction * (max_size - min_size))
            ),
        )
        back_box, reset_box = button_row.split_columns(1, 1.5)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        is_modified = (self.speed_threshold, self.window_size) != (SPEED_THRESHOLD, CURVATURE_WINDOW)
        ui.add_button(
            reset_box,
            "Reset settings",
            self._reset_parameters if is_modified else None,
            "rotate-ccw",
            key="r",
        )

    def _add_legend(self, ui: Ui, box: Box) -> None:
        heading_box, *cells = box.split_columns(1.6, 1, 1.5)
        ui.add_label(heading_box, "Pen speed", bold=True)
        for cell, kind in zip(cells[::-1], list(self._get_segment_point_indices())[::-1], strict=False):
            ui.draw_shapes(_build_marker(kind, (cell.left + 10, cell.centre[1])))
            ui.add_label(cell.with_inset(28, 0), MARKER_STYLES[kind][0], 21, "muted")

    def _build_speed_profile(self, segmentation: PaperSegmentation, area: Box) -> list[Shape]:
        duration_s = max(segmentation.t_ms[-1], 1) / 1000
        max_speed = 1.05 * max(segmentation.speeds.max(), segmentation.threshold_speed, 1e-6)

        def compute_plot_points(indices: np.ndarray) -> tuple[Point, ...]:
            t_ms, speeds = (np.take(values, indices) for values in (segmentation.t_ms, segmentation.speeds))
            x, y = (
                area.left + area.width * t_ms / 1000 / duration_s,
                area.bottom - area.height * speeds / max_speed,
            )
            return to_points(np.column_stack([x, y]))

        indices_by_kind = {
            kind: np.searchsorted(segmentation.sample_indices, point_indices, "right") - 1
            for kind, point_indices in self._get_segment_point_indices().items()
        }
        uniform_indices = np.linspace(0, len(segmentation.sample_indices) - 1, PROFILE_POINT_COUNT, dtype=int)
        curve = compute_plot_points(np.unique(np.concatenate([uniform_indices, *indices_by_kind.values()])))
        shapes: list[Shape] = [
            Path(
                ((area.left, area.bottom), *curve, (curve[-1][0], area.bottom)),
                None,
                fill="accent/10",
                closed=True,
            ),
            Path(curve, "ink", 2.5),
            Text("0 s", (area.left, area.bottom + 20), 19, "muted", "left"),
            Text(f"{duration_s:.1f} s", (area.right, area.bottom + 20), 19, "muted", "right"),
        ]
        if self.method == "paper":
            y = area.bottom - area.height * segmentation.threshold_speed / max_speed
            shapes.append(Path(((area.left, y), (area.right, y)), "red", 2, dashed=True))
            caption = f"Dashed: {self.speed_threshold:.0%} of the average speed"
            shapes.append(Text(caption, (area.centre[0], area.bottom + 20), 19, "red"))
        return shapes + [
            _build_marker(kind, position)
            for kind, indices in indices_by_kind.items()
            for position in compute_plot_points(indices)
        ]

    def _format_summary(self, segmentation: PaperSegmentation) -> str:
        summary = f"The paper's: {format_primitive_counts(segmentation.primitives)}."
        return (
            f"{summary}   The board's: {format_primitive_counts(self._compute_board_primitives())}."
            if self._is_finished
            else summary
        )

    def _compute_board_primitives(self) -> list[Primitive]:
        """Return the primitives of the board's segmenter; none during a stroke, whose gesture draws them."""
        return segment(self._stroke) if self._stroke and self._is_finished else []

    def _get_segment_point_indices(self) -> dict[str, tuple[int, ...]]:
        """Return the sample indices of the segment points, by kind."""
        if self.method == "board":
            return {"cut": cuts(self._stroke) if self._stroke and self._is_finished else ()}
        segmentation = self._paper_segmentation
        return {
            "speed": segmentation.speed_cut_indices if segmentation else (),
            "curvature": segmentation.curvature_cut_indices if segmentation else (),
        }

    def _handle_partial_stroke(self, stroke: Stroke) -> None:
        self._stroke, self._is_finished, self._ink_layer = stroke, False, Layer()
        self._update_segmentation()

    def _handle_finished_stroke(self, stroke: Stroke) -> None:
        self._stroke, self._is_finished, self._ink_layer = stroke, True, Layer((Ink(stroke, "muted/60"),))
        self._update_segmentation()

    def _reset_parameters(self) -> None:
        self._set_parameters(SPEED_THRESHOLD, CURVATURE_WINDOW)

    def _set_parameters(self, speed_threshold: float, window_size: int) -> None:
        self.speed_threshold, self.window_size = speed_threshold, window_size
        self._set_method("paper")

    def _set_method(self, method: str) -> None:
        self.method = method
        self._update_segmentation()

    def _update_segmentation(self) -> None:
        if stroke := self._stroke:
            self._paper_segmentation = segment_as_paper(stroke, self.speed_threshold, self.window_size)
            primitives = (
                self._paper_segmentation.primitives
                if self.method == "paper"
                else self._compute_board_primitives()
            )
            shapes: list[Shape] = [
                build_primitive_path(p, "blue" if isinstance(p, Line) else "green") for p in primitives
            ]
            for kind, sample_indices in self._get_segment_point_indices().items():
                shapes += [
                    _build_marker(kind, position) for position in to_points(stroke.xy[list(sample_indices)])
                ]
            self._fit_layer = Layer(tuple(shapes))
        self.board.invalidate_layout()


class _ObservedInkGesture(InkGesture):
    """Draws a stroke, and passes the partial stroke to `on_progress` several times per second."""

    def __init__(
        self, on_progress: Callable[[Stroke], None], on_finish: Callable[[Stroke], None], show_fit: bool
    ):
        super().__init__(on_finish, colour="muted/60", show_fit=show_fit)
        self._on_progress = on_progress
        self._samples: list[Sample] = []
        self._reported_count, self._next_report_ms = 0, 0.0

    def handle_move(self, samples: list[Sample]) -> None:
        super().handle_move(samples)
        self._samples += samples

    def update_frame(self, now_ms: float) -> None:
        super().update_frame(now_ms)
        if now_ms >= self._next_report_ms and len(self._samples) > self._reported_count:
            self._reported_count = len(self._samples)
            self._next_report_ms = now_ms + max(
                MIN_REFRESH_INTERVAL_MS, REFRESH_INTERVAL_PER_SAMPLE_MS * self._reported_count
            )
            sample_array = np.array(self._samples)
            self._on_progress(Stroke(sample_array[:, :2], sample_array[:, 2]))


def _add_parameter_slider(
    ui: Ui, box: Box, texts: tuple[str, str], fraction: float, on_change: Callable[[float], None]
) -> None:
    text_box, slider_box = box.split_columns(1, 1.75, gap=0)
    name_box, value_box = (
        text_box._replace(left=text_box.left + 12).with_inset(0, 2).split_rows(1, 1.3, gap=0)
    )
    ui.add_label(name_box, texts[0], 18, "muted")
    ui.add_label(value_box, texts[1], 26, bold=True)
    ui.add_slider(slider_box, texts[0], fraction, lambda fraction, _is_released: on_change(fraction))


def _build_marker(kind: str, position: Point) -> Shape:
    """Return the marker of `kind` at `position`. Kinds differ in shape as well as in colour."""
    (x, y), colour = position, MARKER_STYLES[kind][1]
    if kind == "curvature":
        return Path(((x - 11, y), (x, y - 11), (x + 11, y), (x, y + 11)), "paper", 2, colour, closed=True)
    return Circle(position, 9, "paper", 2, colour)
