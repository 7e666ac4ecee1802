"""The undoable edits of the open page."""

from collections.abc import Hashable
from dataclasses import replace
from operator import attrgetter

from sketch.board.state import BoardState
from sketch.board.whiteboard.viewport import Viewport
from sketch.lesson.page import Page
from sketch.mechanism import edits
from sketch.mechanism.kinds import get_kind
from sketch.mechanism.parts import Mechanism, Setting
from sketch.mechanism.settings import Choice
from sketch.workbench.selection import Selection, delete_selection


class PageEditor:
    """Stores the selection, and applies edits to the open page."""

    def __init__(self, board: BoardState, viewport: Viewport) -> None:
        self.selection = Selection()
        self._board, self._workbench, self._viewport = board, board.workbench, viewport

    def clear_page(self) -> None:
        """Clear the open page, as an undoable edit."""
        self._workbench.clear_page()
        self._board.show_notice("The page is cleared. Undo brings it back.")

    def erase_selection(self, selection: Selection) -> None:
        """Delete the parts and strokes of `selection` from the page."""
        self.selection = Selection()
        self.apply_page_edit(delete_selection(self._workbench.page, selection))

    def apply_page_edit(self, page: Page) -> None:
        """Replace the open page with `page`, and join the parts that now touch, as one undo step."""
        undo_token, previous_mechanism = object(), self._workbench.mechanism
        self._workbench.change_page(page, undo_token)
        get_content = attrgetter("parts", "joints", "labels", "dimensions")
        if get_content(page.mechanism) != get_content(previous_mechanism):
            self._workbench.settle_mechanism(undo_token)

    def apply_mechanism_edit(self, mechanism: Mechanism) -> None:
        """Apply `mechanism` to the open page with `apply_page_edit`."""
        self.apply_page_edit(replace(self._workbench.page, mechanism=mechanism))

    def set_value(self, part_id: int, key: str, value: Setting, undo_token: Hashable = None) -> None:
        """Set the setting `key` of the part `part_id` to `value`.

        Numeric edits with one `undo_token` are one undo step.
        A choice can change the assumptions about other parts, so they are inferred again; a number cannot.
        """
        previous_mechanism = self._workbench.mechanism
        mechanism = edits.set_value(previous_mechanism, part_id, key, value)
        if isinstance(get_kind(mechanism.parts_by_id[part_id]).setting_specs.get(key), Choice):
            self.apply_mechanism_edit(mechanism)
        elif mechanism != previous_mechanism:
            self._workbench.change(mechanism, undo_token)
            self._viewport.keep_parts_visible(previous_mechanism)
