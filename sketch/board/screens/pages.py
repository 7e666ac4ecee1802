"""The screen that lists the pages of the open lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sketch.board.screens.carousel import CarouselItem, CarouselScreen, Command
from sketch.board.screens.deleted_pages import DeletedPagesScreen
from sketch.board.screens.steps import StepsScreen
from sketch.board.toolkit.context import BoardContext
from sketch.lesson.page import Page
from sketch.lesson.store import Store
from sketch.render.box import ViewTransform
from sketch.workbench import pages


class PagesScreen(CarouselScreen):
    """A carousel of the open lesson's pages. `get_view` returns the view transform of the open page."""

    def __init__(self, board: BoardContext, get_view: Callable[[], ViewTransform]) -> None:
        super().__init__(board, board.workbench.page_index)
        self.workbench, self._get_view = board.workbench, get_view
        self._items: dict[str, CarouselItem] = {}

    def count_items(self) -> int:
        """Return the number of pages."""
        return len(self.workbench.lesson.pages)

    def get_item(self, index: int) -> CarouselItem:
        """Return the item of the page at `index`."""
        page = self.workbench.lesson.pages[index]
        if page.id not in self._items:
            self._items[page.id] = CarouselItem.from_page("", page)
        return replace(self._items[page.id], label=f"Page {index + 1}")

    def get_heading(self) -> tuple[str, str]:
        """Return the lesson's title and the selected page number."""
        return self.workbench.lesson.title, f"Page {self.selected_index + 1} of {self.count_items()}"

    def get_commands(self) -> list[Command]:
        """Return the commands for the selected page."""
        is_blank = self.workbench.lesson.pages[self.selected_index].is_blank
        store = self.workbench.store
        return [
            Command("Open", self._open_page, "check", "primary"),
            Command("New", self._create_page, "file-plus"),
            Command("Copy", self._copy_page, "copy"),
            Command("Steps", None if is_blank else self._open_steps_screen, "footprints"),
            Command("Delete", self._delete_page if self.count_items() > 1 else None, "trash-2", "danger"),
            Command(
                "Deleted", partial(self._show_deleted_pages, store) if store else None, "archive-restore"
            ),
        ]

    def _open_page(self) -> None:
        self.workbench.select_page(self.selected_index)
        self.close_screen()

    def _create_page(self) -> None:
        pages.insert_pages(self.workbench, self.selected_index + 1, Page())
        self.close_screen()

    def _copy_page(self) -> None:
        self.selected_index += 1
        pages.insert_pages(
            self.workbench, self.selected_index, self.workbench.lesson.pages[self.selected_index - 1]
        )

    def _open_steps_screen(self) -> None:
        self._open_page()
        self.board.open_screen(StepsScreen(self.board, self._get_view()))

    def _delete_page(self) -> None:
        pages.delete_page(self.workbench, self.selected_index)
        self.board.show_notice("The page is deleted. Undo brings it back, and so does Deleted.")

    def _show_deleted_pages(self, store: Store) -> None:
        self.board.open_screen(DeletedPagesScreen(self.board, store, on_restore=self.close_screen))
