"""The screen that restores a cleared or deleted page."""

import time
from collections.abc import Callable

from sketch.board.screens.carousel import CarouselItem, CarouselScreen, Command
from sketch.board.toolkit.context import BoardContext
from sketch.lesson.store import Store
from sketch.workbench import pages


class DeletedPagesScreen(CarouselScreen):
    """Lists the open lesson's pages, then those of other lessons, which kiosk mode hides."""

    empty_message = "Pages that you clear or delete are kept here"

    def __init__(self, board: BoardContext, store: Store, on_restore: Callable[[], object]) -> None:
        super().__init__(board)
        self._store, self._on_restore = store, on_restore
        self._lesson_id = board.workbench.lesson.id
        entries = store.list_deleted_pages()
        self._entries = [entry for entry in entries if entry.lesson_id == self._lesson_id]
        if board.kiosk_code is None:
            self._entries += [entry for entry in entries if entry.lesson_id != self._lesson_id]
        self._items: dict[int, CarouselItem] = {}

    def count_items(self) -> int:
        """Return the number of listed pages."""
        return len(self._entries)

    def get_item(self, index: int) -> CarouselItem:
        """Return the item of the page at `index`, labelled with its deletion time or its lesson's title."""
        if index not in self._items:
            entry = self._entries[index]
            label = entry.lesson_title
            if entry.lesson_id == self._lesson_id:
                label = time.strftime("%d %b, %H:%M", time.localtime(entry.deleted_s)).lstrip("0")
            self._items[index] = CarouselItem.from_page(label, self._store.preview_deleted_page(entry.id))
        return self._items[index]

    def get_heading(self) -> tuple[str, str]:
        """Return the title, and the origin and deletion time of the selected page."""
        title = "Cleared and deleted pages"
        if not self._entries:
            return title, ""
        entry = self._entries[self.selected_index]
        date = time.strftime("%d %B %Y at %H:%M", time.localtime(entry.deleted_s)).lstrip("0")
        origin = f"Page {entry.page_index + 1} of “{entry.lesson_title}”, {entry.reason} on {date}"
        if entry.lesson_id != self._lesson_id:
            origin += ". Restore adds it to the open lesson."
        return title, origin

    def get_commands(self) -> list[Command]:
        """Return the Restore command."""
        return [Command("Restore", self._restore_page if self._entries else None, "undo-2", "primary")]

    def _restore_page(self) -> None:
        workbench, entry = self.board.workbench, self._entries[self.selected_index]
        pages.restore_page(workbench, entry, self._store.read_deleted_page(entry.id))
        self.close_screen()
        self._on_restore()
        self.board.show_notice(f"The page is restored, as page {workbench.page_index + 1}.")
