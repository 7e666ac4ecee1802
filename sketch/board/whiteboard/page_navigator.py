"""The lesson's title and the page number, between the buttons that turn the page."""

from collections.abc import Sequence
from functools import partial

from sketch.board.toolkit.ui import GAP, MARGIN, ROW_HEIGHT, Ui
from sketch.board.whiteboard.panel import TOOLBAR_HEIGHT, TOOLBAR_WIDTH
from sketch.render.box import Box
from sketch.render.shapes import Icon
from sketch.workbench import Workbench

MIN_WIDTH, MAX_WIDTH, STACKED_WIDTH = 280, 480, 308
BUTTON_WIDTH = 56


def is_navigator_stacked(ui: Ui) -> bool:
    """Return whether the navigator is above the toolbar, because `ui` is too narrow for both."""
    return _get_free_width(ui) < MIN_WIDTH


def _get_free_width(ui: Ui) -> float:
    return ui.area.width - 2 * MARGIN - TOOLBAR_WIDTH - GAP


def lay_out_page_navigator(ui: Ui, workbench: Workbench, covered_boxes: Sequence[Box] = ()) -> None:
    """Add the navigator to `ui` beside the toolbar or, on a narrow board, above its far end.

    It is omitted while a panel of `ui` or one of `covered_boxes` covers that position.
    """
    if not is_navigator_stacked(ui):
        box, offset = (
            ui.get_docked_box(min(_get_free_width(ui), MAX_WIDTH), TOOLBAR_HEIGHT),
            TOOLBAR_WIDTH + GAP,
        )
    else:
        box = ui.get_docked_box(STACKED_WIDTH, ROW_HEIGHT + 20, TOOLBAR_HEIGHT + GAP)
        offset = TOOLBAR_WIDTH - STACKED_WIDTH
    box = box._replace(left=box.left + (offset if ui.dock_left else -offset))
    if any(map(box.intersects_box, (*ui.panels, *covered_boxes))):
        return
    content_box = ui.add_panel(box)
    previous_box, text_box, next_box = content_box.split_columns(
        BUTTON_WIDTH, content_box.width - 2 * BUTTON_WIDTH, BUTTON_WIDTH, gap=2
    )
    page_count = len(workbench.lesson.pages)
    for button_box, name, icon, key, index in (
        (previous_box, "Previous page", "chevron-left", "page up", workbench.page_index - 1),
        (next_box, "Next page", "chevron-right", "page down", workbench.page_index + 1),
    ):
        action = partial(workbench.select_page, index) if 0 <= index < page_count else None
        ui.add_swatch(button_box, name, action, selected=False, key=key)
        ui.draw_shapes(Icon(icon, button_box.centre, 32, "ink" if action else "muted/55"))
    title_box, number_box = text_box.with_inset(6, text_box.height / 2 - 30).split_rows(1, 1, gap=0)
    ui.add_label(title_box, workbench.lesson.title, 21, "muted", "centre")
    ui.add_label(number_box, f"Page {workbench.page_index + 1} of {page_count}", align="centre", bold=True)
