"""The state that the board's screens, input dispatcher and compositor share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from recognizer.errors import InputError
from sketch.board.notices import Notices
from sketch.board.preferences import Preferences
from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.gesture import Gesture
from sketch.board.toolkit.metrics import DisplayMetrics
from sketch.board.toolkit.ui import capitalise_first_letter
from sketch.pen import Calibration, Pen, PointerEvent
from sketch.render.theme import THEMES, Theme
from sketch.workbench import Workbench
from sketch.workbench.errors import format_input_error


class BoardState:
    """The settings, screen stack, active gestures and notices. Screens use it as a `BoardContext`."""

    def __init__(self, workbench: Workbench, size_px: tuple[int, int], preferences: Preferences) -> None:
        self.workbench, self.preferences = workbench, preferences
        self.metrics = DisplayMetrics(size_px)
        self.is_running = True
        self.kiosk_code: str | None = None
        self.now_ms = 0.0
        self.event_observers: list[Callable[[PointerEvent], object]] = []
        self.pen = Pen(Calibration.from_data(preferences.calibration))
        self.gestures: dict[int, Gesture] = {}  # by contact id
        self.screens: list[BaseScreen] = []  # from bottom to top
        self.needs_layout = True  # if true, the next frame repeats the layout
        self.notices = Notices()

    @property
    def theme(self) -> Theme:
        """The theme that the preferences select."""
        return THEMES[self.preferences.theme]

    def update_preferences(self, **changes: Any) -> None:
        """Apply `changes` to the preferences and the pen calibration, and save them if there is a store."""
        self.preferences = replace(self.preferences, **changes)
        self.pen.calibration = Calibration.from_data(self.preferences.calibration)
        if self.workbench.store:
            self.workbench.store.set_preference("board", self.preferences.to_data())

    def open_screen(self, screen: BaseScreen) -> None:
        """Push `screen` onto the screen stack."""
        self.screens.append(screen)
        self.invalidate_layout()

    def close_screen(self, screen: BaseScreen) -> None:
        """Remove `screen` from the screen stack, unless it is the whiteboard."""
        if screen in self.screens[1:]:
            self.screens.remove(screen)
        self.invalidate_layout()

    def request_quit(self) -> None:
        """Make the event loop exit."""
        self.is_running = False

    def invalidate_layout(self) -> None:
        """Make the next frame repeat the layout."""
        self.needs_layout = True

    def show_notice(self, message: str) -> None:
        """Show `message` for a few seconds."""
        self.notices.add_message(message, self.now_ms)
        self.invalidate_layout()

    @contextmanager
    def report_input_errors(self) -> Iterator[None]:
        """Return a context manager that shows an input error as a notice instead of raising it."""
        try:
            yield
        except (InputError, OSError) as error:
            message = format_input_error(error)
            if message is None:
                raise
            self.show_notice(capitalise_first_letter(message))
