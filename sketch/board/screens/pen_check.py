"""The screen that measures the pen's sample rate and jitter."""

from recognizer.geometry import Point, Stroke
from sketch.board.screens.calibration import CalibrationScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.pen.rate_statistics import PenMeter, PenStatistics
from sketch.render.shapes import Ink, Layer

REFRESH_INTERVAL_MS = 250.0  # faster updates would be illegible
MAX_STROKE_COUNT = 30
MIN_ACCEPTABLE_RATE_HZ = 55.0
MAX_ACCEPTABLE_JITTER = 1.5  # board units


class PenCheckScreen(Screen):
    """Shows the pen's statistics while the user draws, with buttons for calibration."""

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self._meter = PenMeter()
        self._statistics: PenStatistics | None = None
        self._last_update_ms = 0.0
        self._ink_layer = Layer()
        board.event_observers.append(self._meter.add_event)

    def close_screen(self) -> None:
        """Stop observing pointer events, and close the screen."""
        if self._meter.add_event in self.board.event_observers:
            self.board.event_observers.remove(self._meter.add_event)
        super().close_screen()

    def get_scene_layers(self) -> list[Layer]:
        """Return the layer of the most recent strokes."""
        return [self._ink_layer]

    def create_gesture(self, position: Point) -> Gesture:
        """Return a gesture that draws a stroke."""
        return InkGesture(self._add_stroke)

    def update_frame(self, now_ms: float) -> None:
        """Update the statistics every `REFRESH_INTERVAL_MS`."""
        if now_ms - self._last_update_ms >= REFRESH_INTERVAL_MS:
            self._last_update_ms, statistics = now_ms, self._meter.compute_statistics()
            if statistics and statistics != self._statistics:
                self._statistics = statistics
                self.board.invalidate_layout()

    def build_layout(self, ui: Ui) -> None:
        """Add the statistics, the assessment and the buttons to `ui`."""
        ui.add_title("Pen check", "Draw large, steady circles. If the ink lands beside the pen, calibrate.")
        statistics_box, assessment_box, button_row = ui.add_panel(ui.get_docked_box(900, 290)).split_rows(
            1.9, 0.8, 1.1
        )
        value_texts = self._format_statistics()
        for cell, (name, value) in zip(
            statistics_box.split_grid(len(value_texts), 1), value_texts.items(), strict=True
        ):
            value_box, name_box = cell.split_rows(2, 1, gap=0)
            ui.add_label(value_box, value, 44, align="centre", bold=True)
            ui.add_label(name_box, name, colour="muted", align="centre")
        ui.add_label(assessment_box, self._format_assessment(), align="centre")
        back_box, calibrate_box, reset_box = button_row.split_columns(1, 1.2, 1.5)
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_button(
            calibrate_box,
            "Calibrate",
            lambda: self.board.open_screen(CalibrationScreen(self.board)),
            "crosshair",
            key="c",
        )
        is_calibrated = self.board.preferences.calibration is not None
        ui.add_button(
            reset_box,
            "Reset calibration",
            self._reset_calibration if is_calibrated else None,
            "rotate-ccw",
            key="r",
        )

    def _add_stroke(self, stroke: Stroke) -> None:
        self._ink_layer = Layer((*self._ink_layer.shapes, Ink(stroke))[-MAX_STROKE_COUNT:])

    def _reset_calibration(self) -> None:
        self.board.update_preferences(calibration=None)
        self.board.show_notice("The pen is no longer corrected.")

    def _format_statistics(self) -> dict[str, str]:
        names = ("Reports as", "Rate", "Timing jitter", "Position jitter")
        if (statistics := self._statistics) is None:
            return dict.fromkeys(names, "–")
        values = (
            self._meter.device,
            f"{statistics.rate_hz:.0f} Hz",
            f"{statistics.timing_jitter_ms:.1f} ms",
            f"{statistics.position_jitter * self.board.metrics.scale:.1f} px",
        )
        return dict(zip(names, values, strict=True))

    def _format_assessment(self) -> str:
        if self._statistics is None:
            return "Draw anywhere to measure the pen."
        if self._statistics.rate_hz < MIN_ACCEPTABLE_RATE_HZ:
            return "A slow pen: draw large, and take your time at corners."
        if self._statistics.position_jitter > MAX_ACCEPTABLE_JITTER:
            return "A shaky pen: draw large, and check the tip and the sensor."
        return "This pen is quick and steady enough."
