"""Messages that are shown at the top of the board for a few seconds."""

from sketch.board.toolkit.ui import Ui
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width, wrap_text
from sketch.render.markers import LINE_SPACING, build_paragraph
from sketch.render.shapes import Rect

FONT_SIZE = 27
MAX_VISIBLE_COUNT, MAX_LINE_COUNT = 2, 3
MIN_DURATION_MS, DURATION_PER_CHARACTER_MS = 3000, 55


class Notices:
    """The current messages, each with its expiry time."""

    def __init__(self) -> None:
        self.expiry_times_ms: dict[str, float] = {}

    def add_message(self, message: str, now_ms: float) -> None:
        """Show `message` from `now_ms`, for a duration that increases with its length."""
        self.expiry_times_ms[message] = (
            now_ms + MIN_DURATION_MS + DURATION_PER_CHARACTER_MS * min(len(message), 200)
        )

    def remove_expired_messages(self, now_ms: float) -> bool:
        """Remove the messages that have expired at `now_ms`, and return whether there were any."""
        previous_count = len(self.expiry_times_ms)
        self.expiry_times_ms = {
            message: expiry_ms for message, expiry_ms in self.expiry_times_ms.items() if expiry_ms > now_ms
        }
        return len(self.expiry_times_ms) < previous_count

    def build_layout(self, ui: Ui) -> None:
        """Draw the most recent messages into `ui`."""
        top = 20.0
        for message in list(self.expiry_times_ms)[-MAX_VISIBLE_COUNT:]:
            width = min(measure_text_width(message, FONT_SIZE) + 2, 0.7 * ui.area.width)
            height = min(len(wrap_text(message, FONT_SIZE, width)), MAX_LINE_COUNT) * LINE_SPACING * FONT_SIZE
            box = Box(ui.area.centre[0] - width / 2, top + 14, width, height)
            ui.draw_shapes(
                Rect(box.with_inset(-26, -14), fill="ink", corner_radius=16),
                *build_paragraph(message, box, FONT_SIZE, "paper", "centre"),
            )
            top += height + 38
