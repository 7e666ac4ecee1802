"""A file picker that needs no keyboard."""

import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.lesson.volumes import list_drives
from sketch.workbench.opening import PICTURE_SUFFIXES

COLUMN_COUNT, ROW_COUNT = 4, 3


class FilePickerScreen(Screen):
    """Lists directories and the files with one of `suffixes`, and passes the selected path to `on_select`."""

    def __init__(
        self, board: BoardContext, title: str, suffixes: tuple[str, ...], on_select: Callable[[Path], object]
    ) -> None:
        super().__init__(board)
        self._title, self._suffixes, self._on_select = title, suffixes, on_select
        export_directory = board.workbench.export_directory
        self._directory: Path | None = Path.home()  # None while the drives are listed
        self._entries, self._page_index = list[tuple[bool, Path]](), 0
        self._enter_directory(export_directory if export_directory.is_dir() else Path.home())

    def build_layout(self, ui: Ui) -> None:
        """Add one page of directory entries and the navigation buttons to `ui`."""
        ui.add_title(self._title, str(self._directory or "Drives"))
        list_box, footer_box = ui.add_panel(ui.get_docked_box(1400, 316)).split_rows(ROW_COUNT, 1.05)
        visible_entries = self._entries[self._page_index * COLUMN_COUNT * ROW_COUNT :]
        for box, (is_file, path) in zip(
            list_box.split_grid(COLUMN_COUNT, ROW_COUNT), visible_entries, strict=False
        ):
            action = partial(self._select_file if is_file else self._enter_directory, path)
            file_icon = "image" if path.suffix.lower() in PICTURE_SUFFIXES else "file"
            icon = file_icon if is_file else "folder" if self._directory else "hard-drive"
            ui.add_button(box, path.name or str(path), action, icon)
        if not visible_entries:
            ui.add_label(
                list_box,
                f"No files here to open ({', '.join(self._suffixes)})",
                colour="muted",
                align="centre",
            )
        back_box, parent_box, home_box, drives_box, _, pager_box = footer_box.split_columns(
            1, 1.3, 1, 1, 0.1, 2.6
        )
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        ui.add_button(
            parent_box,
            "Up a folder",
            partial(self._enter_parent_directory, self._directory) if self._directory else None,
            "folder-up",
        )
        ui.add_button(home_box, "Home", partial(self._enter_directory, Path.home()), "house")
        ui.add_button(drives_box, "Drives", self._show_drives, "hard-drive", selected=self._directory is None)
        page_count = math.ceil(len(self._entries) / (COLUMN_COUNT * ROW_COUNT))
        ui.add_pager(pager_box, self._page_index, page_count, partial(setattr, self, "_page_index"))

    def _enter_parent_directory(self, directory: Path) -> None:
        if directory.parent == directory:
            self._show_drives()
        else:
            self._enter_directory(directory.parent)

    def _show_drives(self) -> None:
        self._entries = [(False, drive) for drive in list_drives()]
        self._directory, self._page_index = None, 0

    def _enter_directory(self, directory: Path) -> None:
        try:
            with os.scandir(directory) as directory_iterator:
                paths = [Path(entry) for entry in directory_iterator if not entry.name.startswith(".")]
        except OSError as error:
            self.board.show_notice(f"{directory.name or directory} cannot be opened: {error.strerror}")
            return
        # Unlike DirEntry.is_dir, Path.is_dir does not raise for an entry that cannot be accessed.
        entries = [(not path.is_dir(), path) for path in paths]
        matching_entries = [
            (is_file, path)
            for is_file, path in entries
            if not is_file or path.suffix.lower() in self._suffixes
        ]
        self._entries = sorted(matching_entries, key=lambda entry: (not entry[0], entry[1].name.casefold()))
        self._directory, self._page_index = directory, 0

    def _select_file(self, path: Path) -> None:
        self.close_screen()
        self._on_select(path)
