"""The screens that open a saved lesson or a file."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sketch.board.screens.carousel import CarouselItem, CarouselScreen, Command
from sketch.board.screens.file_picker import FilePickerScreen
from sketch.board.screens.keyboard import KeyboardScreen
from sketch.board.screens.pictures import PicturesScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.ui import ControlAction
from sketch.lesson.page import Lesson
from sketch.lesson.store import LessonEntry, Store
from sketch.render.box import ViewTransform
from sketch.workbench.opening import (
    PICTURE_SUFFIXES,
    SUPPORTED_SUFFIXES,
    LoadedFile,
    open_loaded_file,
    read_file_in_worker,
)


class LessonsScreen(CarouselScreen):
    """A carousel of the saved or the deleted lessons in `store`."""

    def __init__(self, board: BoardContext, store: Store) -> None:
        super().__init__(board)
        self.workbench, self._store = board.workbench, store
        self._shows_deleted = False
        self._reload_entries()

    def count_items(self) -> int:
        """Return the number of listed lessons."""
        return len(self._entries)

    def get_item(self, index: int) -> CarouselItem:
        """Return the preview item of the lesson at `index`."""
        entry = self._entries[index]
        if entry.id not in self._items:
            self._items[entry.id] = CarouselItem.from_page(
                entry.title, self._store.read_preview_page(entry.id)
            )
        return self._items[entry.id]

    def get_heading(self) -> tuple[str, str]:
        """Return the list's title, and a summary of the selected lesson."""
        title = "Deleted lessons" if self._shows_deleted else "Lessons"
        if not self._entries:
            return title, ""
        entry = self._entries[self.selected_index]
        modified_time_text = time.strftime("%d %B %Y at %H:%M", time.localtime(entry.modified_time_s)).lstrip(
            "0"
        )
        page_count_text = f"{entry.page_count} page{'s' * (entry.page_count != 1)}"
        return title, f"{entry.title}: {page_count_text}, last changed on {modified_time_text}"

    def get_commands(self) -> list[Command]:
        """Return the commands for the saved or the deleted lessons."""

        def bind_selected_entry(action: Callable[[LessonEntry], None]) -> ControlAction | None:
            return partial(action, self._entries[self.selected_index]) if self._entries else None

        if self._shows_deleted:
            return [
                Command("Restore", bind_selected_entry(self._restore_lesson), "undo-2", "primary"),
                Command("Lessons", self._toggle_deleted_list, "library"),
            ]
        return [
            Command("Open", bind_selected_entry(self._open_lesson), "check", "primary"),
            Command("New", self._create_lesson, "file-plus"),
            Command("Rename", bind_selected_entry(self._prompt_for_title), "text-cursor-input"),
            Command("Delete", bind_selected_entry(self._delete_lesson), "trash-2", "danger"),
            Command("Deleted", self._toggle_deleted_list, "archive-restore"),
        ]

    def _reload_entries(self) -> None:
        self._entries = self._store.list_lessons(deleted=self._shows_deleted)
        self._items: dict[str, CarouselItem] = {}

    def _toggle_deleted_list(self) -> None:
        self._shows_deleted, self.selected_index = not self._shows_deleted, 0
        self._reload_entries()

    def _is_current_lesson(self, entry: LessonEntry) -> bool:
        return entry.id == self.workbench.lesson.id

    def _open_lesson(self, entry: LessonEntry) -> None:
        if not self._is_current_lesson(entry):
            self.workbench.open_lesson(self._store.open_lesson(entry.id))
        self.close_screen()

    def _create_lesson(self) -> None:
        self.workbench.open_lesson(Lesson())
        self.close_screen()

    def _prompt_for_title(self, entry: LessonEntry) -> None:
        self.board.open_screen(
            KeyboardScreen(self.board, "The lesson's title", partial(self._rename_lesson, entry), entry.title)
        )

    def _rename_lesson(self, entry: LessonEntry, title: str) -> None:
        if self._is_current_lesson(entry):
            self.workbench.change_lesson(replace(self.workbench.lesson, title=title))
        else:
            self._store.rename_lesson(entry.id, title)
        self._reload_entries()

    def _delete_lesson(self, entry: LessonEntry) -> None:
        self._store.delete_lesson(entry.id)
        if self._is_current_lesson(entry):
            self.workbench.open_lesson(Lesson())
        self._reload_entries()
        self.board.show_notice(f"“{entry.title}” is now under Deleted, where it can be restored.")

    def _restore_lesson(self, entry: LessonEntry) -> None:
        self._store.restore_lesson(entry.id)
        self._reload_entries()


def create_open_file_screen(board: BoardContext, get_view: Callable[[], ViewTransform]) -> FilePickerScreen:
    """Return a file picker that loads a file in the background and opens it on `board`.

    A picture is added to the open page, whose view transform `get_view` returns.
    """

    def handle_contents(contents: LoadedFile) -> None:
        open_loaded_file(board.workbench, contents)

    def load_file(path: Path) -> None:
        if path.suffix.lower() in PICTURE_SUFFIXES:
            board.open_screen(pictures_screen := PicturesScreen(board, get_view))
            pictures_screen.load_file(path)
        else:
            board.workbench.submit_background_job(read_file_in_worker, path, on_success=handle_contents)

    return FilePickerScreen(
        board, "Open a lesson, PDF slides, a picture or InkML", SUPPORTED_SUFFIXES, load_file
    )
