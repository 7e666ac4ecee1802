"""A paginated text card beside a drawing area."""

from collections.abc import Sequence
from functools import lru_cache

from sketch.board.toolkit.ui import MARGIN, Ui
from sketch.render.box import Box
from sketch.render.fonts import wrap_text
from sketch.render.markers import LINE_SPACING
from sketch.render.shapes import Rect

CARD_TOP, CARD_WIDTH = 140, 468
FONT_SIZE = 23
SENTENCE_SPACING = 7
PADDING = 22
HEADING_HEIGHT = 50

Sentence = tuple[str, str]  # text, colour


def split_drawing_and_card_areas(ui: Ui, panel: Box) -> tuple[Box, Box]:
    """Return the drawing area, above `panel` on the dock side, and the box for a card on the other side."""
    content_box = Box(MARGIN, CARD_TOP, ui.area.width - 2 * MARGIN, panel.top - CARD_TOP - MARGIN)
    widths = content_box.width - CARD_WIDTH - MARGIN, CARD_WIDTH
    if ui.dock_left:
        drawing_area, card_box = content_box.split_columns(*widths, gap=MARGIN)
    else:
        card_box, drawing_area = content_box.split_columns(*widths[::-1], gap=MARGIN)
    if card_box.left > panel.right or card_box.right < panel.left:
        card_box = card_box._replace(height=panel.bottom - CARD_TOP)
    return drawing_area, card_box


class TextCard:
    """Shows sentences one page at a time."""

    def __init__(self) -> None:
        self._page_index, self._page_count = 0, 1

    def build_layout(self, ui: Ui, box: Box, heading: str, sentences: Sequence[Sentence]) -> None:
        """Add the card to `ui` at `box`, with `heading` and the current page of `sentences`."""
        ui.panels.append(box)
        ui.draw_shapes(Rect(box, "faint", fill="panel", corner_radius=18))
        content_box = box.with_inset(PADDING, PADDING / 2)
        pages = _paginate_sentences(tuple(sentences), content_box.width, content_box.height - HEADING_HEIGHT)
        self._page_count = len(pages)
        self._page_index %= self._page_count
        heading_box = content_box._replace(height=HEADING_HEIGHT)
        ui.add_label(heading_box._replace(width=heading_box.width - 70), heading, 27, bold=True)
        if self._page_count > 1:
            ui.add_label(heading_box, f"{self._page_index + 1} / {self._page_count}", 21, "muted", "right")
        for (text, colour), top, height in pages[self._page_index]:
            ui.add_paragraph(
                Box(content_box.left, heading_box.bottom + top, content_box.width, height),
                text,
                FONT_SIZE,
                colour,
            )

    def add_next_page_button(self, ui: Ui, box: Box) -> None:
        """Add the next-page button at `box`.

        It belongs with the controls, because the card is too high to reach.
        """
        ui.add_button(
            box, "Next page", self._go_to_next_page if self._page_count > 1 else None, "chevrons-down"
        )

    def _go_to_next_page(self) -> None:
        self._page_index += 1


@lru_cache(8)
def _paginate_sentences(
    sentences: tuple[Sentence, ...], width: float, page_height: float
) -> list[list[tuple[Sentence, float, float]]]:
    pages: list[list[tuple[Sentence, float, float]]] = [[]]
    top = 0.0
    for sentence in sentences:
        height = min(page_height, len(wrap_text(sentence[0], FONT_SIZE, width)) * LINE_SPACING * FONT_SIZE)
        if top + height > page_height:
            pages.append([])
            top = 0.0
        pages[-1].append((sentence, top, height))
        top += height + SENTENCE_SPACING
    return pages
