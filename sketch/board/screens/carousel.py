"""A row of thumbnails at the bottom of the board, with a large preview of the selected one above it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import ButtonStyle, ControlAction, Ui
from sketch.lesson.page import Page
from sketch.render.box import Box
from sketch.render.page import PageRenderer
from sketch.render.shapes import Layer, Shape

ITEMS_PER_PAGE = 6
CAROUSEL_HEIGHT = 290


class Command(NamedTuple):
    """The specification of a button. An `action` of None disables it."""

    label: str
    action: ControlAction | None
    icon: str | None = None
    style: ButtonStyle = "plain"


@dataclass(frozen=True)
class CarouselItem:
    """The label and picture of one carousel entry."""

    label: str
    shapes: tuple[Shape, ...] = ()
    thumbnail: tuple[Shape, ...] | None = None  # used where `shapes` is too detailed

    @classmethod
    def from_page(cls, label: str, page: Page) -> CarouselItem:
        """Return the item for `page`, whose thumbnail omits the text."""
        renderer = PageRenderer(page)
        return cls(label, tuple(renderer.build_shapes()), tuple(renderer.build_shapes(include_text=False)))


class CarouselScreen(Screen):
    """The base of carousels. A tap selects an item, and a second tap runs the first command."""

    empty_message = "Nothing here yet"

    def __init__(self, board: BoardContext, selected_index: int = 0) -> None:
        super().__init__(board)
        self.selected_index = selected_index
        self._preview_layer = Layer()
        self._layer_cache: dict[tuple[int, Box], tuple[object, Layer]] = {}

    def count_items(self) -> int:
        """Return the number of items."""
        raise NotImplementedError

    def get_item(self, index: int) -> CarouselItem:
        """Return the visible item at `index`.

        Return the identical shapes tuple while its content is unchanged.
        """
        raise NotImplementedError

    def get_heading(self) -> tuple[str, str]:
        """Return the screen's title and subtitle."""
        raise NotImplementedError

    def get_commands(self) -> Sequence[Command]:
        """Return the commands for the selected item, with the default command first."""
        raise NotImplementedError

    def get_scene_layers(self) -> list[Layer]:
        """Return the layer of the heading and the preview."""
        return [self._preview_layer]

    def build_layout(self, ui: Ui) -> None:
        """Add the thumbnails and the commands to `ui`, and update the preview."""
        item_count = self.count_items()
        self.selected_index = max(0, min(self.selected_index, item_count - 1))
        preview_ui = Ui(ui.area)  # a separate layer, so that it stays visible under a keyboard
        preview_ui.add_title(*self.get_heading())
        panel = ui.get_docked_box(1416, CAROUSEL_HEIGHT)
        if item_count:
            self._draw_fitted_shapes(
                preview_ui,
                self.get_item(self.selected_index).shapes,
                Box(60, 150, ui.area.width - 120, panel.top - 180),
                1.2,
            )
        self._preview_layer = Layer(tuple(preview_ui.shapes))
        row, footer_box = ui.add_panel(panel).split_rows(3, 1)
        first_index = self.selected_index - self.selected_index % ITEMS_PER_PAGE
        for box, index in zip(
            row.split_grid(ITEMS_PER_PAGE, 1), range(first_index, item_count), strict=False
        ):
            item = self.get_item(index)
            thumbnail_box = ui.add_card(
                box, item.label, partial(self._handle_item_tap, index), selected=index == self.selected_index
            )
            self._draw_fitted_shapes(ui, item.thumbnail or item.shapes, thumbnail_box, 0.5)
        if not item_count:
            ui.add_label(row, self.empty_message, 28, "muted", "centre")
        self._add_footer(ui, footer_box, item_count)

    def _add_footer(self, ui: Ui, footer_box: Box, item_count: int) -> None:
        commands = [Command("Back", self.close_screen, "arrow-left"), *self.get_commands()]
        empty_slot_count = max(0, 6 - len(commands))
        *boxes, _, pager_box = footer_box.split_columns(*[1] * len(commands), empty_slot_count + 0.01, 2.7)
        for box, command in zip(boxes, commands, strict=True):
            ui.add_button(box, command.label, command.action, command.icon, style=command.style)
        if item_count > ITEMS_PER_PAGE:
            ui.add_pager(
                pager_box,
                self.selected_index // ITEMS_PER_PAGE,
                math.ceil(item_count / ITEMS_PER_PAGE),
                self._go_to_page,
            )

    def _go_to_page(self, page_index: int) -> None:
        self.selected_index = page_index * ITEMS_PER_PAGE

    def _handle_item_tap(self, index: int) -> None:
        if index == self.selected_index and (action := self.get_commands()[0].action):
            action()
        else:
            self.selected_index = index

    def _draw_fitted_shapes(self, ui: Ui, shapes: tuple[Shape, ...], box: Box, max_scale: float) -> None:
        key = id(shapes), box
        if key not in self._layer_cache:
            self._layer_cache[key] = shapes, Layer.from_fit(list(shapes), box, max_scale)
        ui.draw_shapes(self._layer_cache[key][1])
