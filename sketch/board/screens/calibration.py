"""The calibration screen, for a device that reports incorrect positions."""

import math
from collections.abc import Callable

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry import Point, Stroke
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.pen import Calibration
from sketch.render.box import Box
from sketch.render.shapes import Circle, Path

TARGET_X_FRACTIONS = (0.07, 0.36, 0.64, 0.93)  # of the screen width
TARGET_Y_FRACTIONS = (0.91, 0.64, 0.36, 0.09)  # bottom to top, so that an extra tap hits no button
MAX_TARGET_DISTANCE = 170.0  # a tap farther from the target is ignored


class CalibrationScreen(Screen):
    """Collects a tap on each target, with the previous calibration disabled.

    The stored calibration is replaced only if the fit succeeds.
    """

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self._tap_points: list[Point] = []
        board.pen.calibration = None

    @property
    def targets(self) -> list[Point]:
        """The target positions in serpentine order, so that consecutive targets are adjacent."""
        area = self.board.metrics.area
        rows = [[(x * area.width, y * area.height) for x in TARGET_X_FRACTIONS] for y in TARGET_Y_FRACTIONS]
        return [target for row_index, row in enumerate(rows) for target in row[:: (-1) ** row_index]]

    def close_screen(self) -> None:
        """Apply the calibration in the preferences, and close the screen."""
        self.board.pen.calibration = Calibration.from_data(self.board.preferences.calibration)
        super().close_screen()

    def create_gesture(self, position: Point) -> Gesture:
        """Return a gesture that records a tap."""
        return _MedianTapGesture(self._record_tap)

    def build_layout(self, ui: Ui) -> None:
        """Add the targets, the progress label and the buttons to `ui`."""
        targets, tap_count = self.targets, len(self._tap_points)
        ui.draw_shapes(
            *(
                Circle(position, 7, None, fill="green" if n < tap_count else "faint")
                for n, position in enumerate(targets)
            )
        )
        x, y = targets[tap_count]
        ui.draw_shapes(Circle((x, y), 34, "accent", 4, "paper"), Circle((x, y), 4, None, fill="accent"))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            ui.draw_shapes(Path(((x + 14 * dx, y + 14 * dy), (x + 56 * dx, y + 56 * dy)), "accent"))
        heading_box, count_box = Box.from_centre(ui.area.centre, 1000, 110).split_rows(1.3, 1)
        ui.add_label(heading_box, "Tap the very centre of the target", 40, align="centre", bold=True)
        ui.add_label(count_box, f"{tap_count + 1} of {len(targets)}", 28, "muted", "centre")
        retry_box, cancel_box = Box.from_centre(
            (ui.area.centre[0], 0.775 * ui.area.height), 440, 68
        ).split_columns(1, 1)
        ui.add_button(
            retry_box, "Tap again", self._tap_points.pop if tap_count else None, "undo-2", key="backspace"
        )
        ui.add_button(cancel_box, "Cancel", self.close_screen, "x")

    def _record_tap(self, position: Point) -> None:
        targets = self.targets
        if (
            len(self._tap_points) == len(targets)
            or math.dist(position, targets[len(self._tap_points)]) > MAX_TARGET_DISTANCE
        ):
            return
        self._tap_points.append(position)
        if len(self._tap_points) < len(targets):
            return
        try:
            calibration = Calibration.from_taps(self._tap_points, targets)
        except InputError:
            self._tap_points.clear()
            self.board.show_notice("A tap missed its target. Please go round once more.")
            return
        self.board.update_preferences(calibration=calibration.to_data())
        self.board.show_notice("The pen is calibrated.")
        self.close_screen()


class _MedianTapGesture(Gesture):
    """Reports the median position of a contact, which ignores the movement at pen-down and pen-up."""

    def __init__(self, on_tap: Callable[[Point], None]) -> None:
        self._on_tap = on_tap

    def handle_end(self, stroke: Stroke) -> None:
        x, y = np.median(stroke.xy, axis=0).tolist()
        self._on_tap((x, y))
