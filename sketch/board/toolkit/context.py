"""The part of the application that a screen may use."""

from collections.abc import Callable
from typing import Any, Protocol

from sketch.board.preferences import Preferences
from sketch.board.toolkit.base_screen import BaseScreen
from sketch.board.toolkit.metrics import DisplayMetrics
from sketch.pen import Pen, PointerEvent
from sketch.workbench import Workbench


class BoardContext(Protocol):
    """The state and services that screens depend on. `BoardState` implements it."""

    workbench: Workbench
    preferences: Preferences
    metrics: DisplayMetrics
    now_ms: float
    kiosk_code: str | None  # None outside kiosk mode; "" disables the on-screen exit
    pen: Pen
    event_observers: list[Callable[[PointerEvent], object]]  # called before calibration

    def update_preferences(self, **changes: Any) -> None:
        """Apply `changes` to the preferences, and save them."""

    def open_screen(self, screen: BaseScreen) -> None:
        """Push `screen` onto the screen stack."""

    def close_screen(self, screen: BaseScreen) -> None:
        """Remove `screen` from the screen stack."""

    def invalidate_layout(self) -> None:
        """Make the next frame repeat the layout."""

    def show_notice(self, message: str) -> None:
        """Show `message` for a few seconds."""
