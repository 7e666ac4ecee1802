"""The More menu, with lessons, symbols and export, and the settings tray."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sketch.board.screens import kiosk
from sketch.board.screens.examples import ExamplesScreen
from sketch.board.screens.lessons import LessonsScreen, create_open_file_screen
from sketch.board.screens.pen_check import PenCheckScreen
from sketch.board.screens.pictures import PicturesScreen
from sketch.board.screens.segmenter_demo import SegmenterDemoScreen
from sketch.board.teaching import GalleryScreen, RecognitionDemoScreen, SymbolEditorScreen
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import ControlAction, Ui
from sketch.board.whiteboard.scene import Scene
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.export import ExportTray
from sketch.board.whiteboard.trays.tray import Tray
from sketch.render.theme import THEMES


class MoreTray(Tray):
    """The menu of the other screens and trays. Export saves the shapes of `scene`."""

    def __init__(self, whiteboard: WhiteboardState, scene: Scene, on_start_tour: ControlAction) -> None:
        super().__init__(whiteboard)
        self._scene, self._on_start_tour = scene, on_start_tour

    def build_layout(self, ui: Ui) -> None:
        """Add the menu's buttons to `ui`. Kiosk mode disables those that change saved data."""
        board, store = self.board, self.workbench.store
        is_unlocked = board.kiosk_code is None
        can_save = is_unlocked and store is not None
        get_view = partial(getattr, self.whiteboard, "view")
        entries: list[tuple[str, str, ControlAction | None]] = [
            ("Examples", "book-open", self._create_open_action(ExamplesScreen)),
            ("Lessons", "library", self._create_open_action(LessonsScreen, store) if can_save else None),
            (
                "Open a file",
                "folder-open",
                self._create_open_action(create_open_file_screen, get_view) if is_unlocked else None,
            ),
            (
                "Pictures",
                "image",
                self._create_open_action(PicturesScreen, get_view) if is_unlocked else None,
            ),
            (
                "Export",
                "share",
                partial(self.whiteboard.toggle_tray, ExportTray, self._scene) if can_save else None,
            ),
            (
                "Teach a symbol",
                "graduation-cap",
                self._create_open_action(SymbolEditorScreen) if is_unlocked else None,
            ),
            ("My symbols", "shapes", self._create_open_action(GalleryScreen) if is_unlocked else None),
            ("Recognition demo", "scan-search", self._create_open_action(RecognitionDemoScreen)),
            ("Segmenter", "activity", self._create_open_action(SegmenterDemoScreen)),
            (
                "Settings",
                "settings",
                partial(self.whiteboard.toggle_tray, SettingsTray) if is_unlocked else None,
            ),
            ("Pen check", "crosshair", self._create_open_action(PenCheckScreen) if is_unlocked else None),
            ("Tour", "presentation", self._create_menu_action(lambda _board: self._on_start_tour())),
            ("Kiosk mode", "lock", self._create_menu_action(kiosk.prompt_for_lock_code))
            if is_unlocked
            else (
                "Leave kiosk",
                "lock-open",
                self._create_menu_action(kiosk.prompt_for_unlock_code) if board.kiosk_code else None,
            ),
        ]
        cells = (cell for row in self.add_panel_rows(ui, 1416, 3) for cell in row.split_grid(5, 1))
        for cell, (label, icon, action) in zip(cells, entries, strict=False):
            ui.add_button(cell, label, action, icon)

    def _create_open_action(self, create_screen: Callable[..., Screen], *args: object) -> ControlAction:
        return self._create_menu_action(lambda board: board.open_screen(create_screen(board, *args)))

    def _create_menu_action(self, action: Callable[..., object]) -> ControlAction:
        def run_action() -> None:
            self.close_tray()
            self.whiteboard.reset_playback()
            action(self.board)

        return run_action


class SettingsTray(Tray):
    """Edits the board's preferences."""

    def build_layout(self, ui: Ui) -> None:
        """Add the options of each preference to `ui`."""
        settings: list[tuple[str, str, Mapping[Any, str]]] = [
            ("theme", "Theme", {name: theme.label for name, theme in THEMES.items()}),
            ("dock", "Controls", {"left": "Left", "right": "Right"}),
            ("hands_free", "Done", {False: "By button", True: "After a pause"}),
            (
                "monitor",
                "Monitor",
                {index: str(index + 1) for index in range(self.board.metrics.monitor_count)},
            ),
        ]
        cells = (cell for row in self.add_panel_rows(ui, 1300, 2) for cell in row.split_grid(2, 1, gap=24))
        for cell, (name, label, options) in zip(cells, settings, strict=True):
            label_box, options_box = cell.split_columns(1, 3.8)
            ui.add_label(label_box.with_inset(10, 0), label, colour="muted")
            selected_value = getattr(self.board.preferences, name)
            if selected_value not in options:  # a disconnected monitor: the board is on the first
                selected_value = next(iter(options))
            ui.add_options(options_box, options, selected_value, partial(self._set_preference, name))

    def _set_preference(self, name: str, value: object) -> None:
        self.board.update_preferences(**{name: value})
