"""The screen that lists the example lessons."""

from sketch.board.screens.carousel import CarouselItem, CarouselScreen, Command
from sketch.board.toolkit.context import BoardContext
from sketch.workbench import pages
from sketch.workbench.opening import load_example_lessons


class ExamplesScreen(CarouselScreen):
    """A carousel of the example lessons."""

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self._lessons = load_example_lessons()
        self._items: dict[int, CarouselItem] = {}

    def count_items(self) -> int:
        """Return the number of example lessons."""
        return len(self._lessons)

    def get_item(self, index: int) -> CarouselItem:
        """Return the item for the first page of the lesson at `index`."""
        if index not in self._items:
            self._items[index] = CarouselItem.from_page(
                self._lessons[index].title, self._lessons[index].pages[0]
            )
        return self._items[index]

    def get_heading(self) -> tuple[str, str]:
        """Return the selected lesson's title, and a subtitle with its page count."""
        lesson = self._lessons[self.selected_index]
        page_count_text = f"{len(lesson.pages)} new pages" if len(lesson.pages) > 1 else "a new page"
        return lesson.title, f"It opens as {page_count_text} of your lesson."

    def get_commands(self) -> list[Command]:
        """Return the Open command."""
        return [Command("Open", self._open_selected_example, "check", "primary")]

    def _open_selected_example(self) -> None:
        pages.import_pages(self.board.workbench, self._lessons[self.selected_index].pages)
        self.close_screen()
