"""Tests that the guides match the board. In the guides, bold text denotes the name of a control."""

import re

import pytest

from docs.make_pictures import screenshots, symbols
from sketch.lesson.store import Store
from tests.board.teaching.sample_symbols import draw_coil_box
from tests.board_driver import BoardDriver
from tests.docs.markdown_pages import DOCS_DIRECTORY, extract_text, find_nodes
from tests.reading.symbol_drawer import SymbolDrawer
from tests.sample_backgrounds import write_picture
from tests.sketches import draw_loaded_beam, draw_spring_mass

GUIDE_FILE_NAMES = ["guide.md", "symbols.md", "teaching.md", "setup.md"]


class ControlRecordingDriver(BoardDriver):
    """A driver that records the name of every control that has been displayed."""

    def __init__(self, directory):
        self.control_names = set()
        super().__init__(store=Store(directory))

    def advance_time(self, duration_ms=100):
        super().advance_time(duration_ms)
        self.control_names |= {control.name for control in self.board.ui.controls}


def find_bold_text(guide):
    """Return the bold text in `guide`, excluding whole sentences, which are warnings."""
    return {
        text
        for text in map(extract_text, find_nodes(DOCS_DIRECTORY / guide, "strong"))
        if not text.endswith(".")
    }


def visit_part_controls(board):
    board.draw_symbols(draw_loaded_beam())
    board.tap_point(*board.get_part_centre("force"))
    board.tap_point(*board.whiteboard.view.map_point(board.find_part("pivot").points[0]))
    board.press_buttons("Clear")
    board.draw_symbols(draw_spring_mass())
    board.press_buttons("Other…", "Ball", "Teach this", "Unteach", "Block", "Why?", "Back")
    board.tap_point(*board.get_part_centre("spring"))
    board.press_buttons("Length", "Type a value", "Cancel")
    board.tap_point(*board.get_part_centre("block"))
    board.press_buttons("Plot", "Travel up")
    (plot_box,) = board.board.whiteboard.page_scene.chart_cards.boxes.values()
    board.tap_point(*plot_box.centre)
    board.press_buttons("Play", "Pause", "Reset", "Note", "Select", "Draw", "Show")
    board.press_buttons("Hide results", "Reveal", "Explain", "Close", "Pages", "New")
    board.draw_symbols(symbols.draw_symbols(SymbolDrawer())["torque"])


def visit_menu_controls(board):
    board.press_buttons(
        "More", "Settings", "More", "Export", "More", "Lessons", "Back", "More", "Pen check", "Back"
    )
    board.press_buttons("Pages", "Deleted", "Back", "Back", "More", "Open a file", "Back")
    write_picture(board.workbench.export_directory / "photo.png")
    board.press_buttons("More", "Pictures", "Add", "photo.png", "Back")
    board.press_buttons("More", "Teach a symbol")
    board.draw_strokes(*draw_coil_box())
    board.press_buttons("Save", "c", "OK", "More", "My symbols", "Examples", "Back", "Back")
    board.press_buttons("More", "Kiosk mode", "1", "2", "3", "OK", "More")


@pytest.fixture
def board(tmp_path):
    board = ControlRecordingDriver(tmp_path / "store")
    board.workbench.export_directory = tmp_path
    yield board
    board.workbench.close()


def test_bold_names_match_board_controls(board):
    visit_part_controls(board)
    visit_menu_controls(board)
    documented_names = {
        name for guide in GUIDE_FILE_NAMES for text in find_bold_text(guide) for name in text.split(" > ")
    }
    assert not documented_names - board.control_names


@pytest.mark.parametrize(
    "menu_path",
    sorted({text for guide in GUIDE_FILE_NAMES for text in find_bold_text(guide) if " > " in text}),
)
def test_menu_path_ends_at_enabled_button(menu_path, board):
    *menus, button = menu_path.split(" > ")
    board.draw_symbols(draw_spring_mass()).press_buttons(*menus)
    assert board.find_control(button).action


def test_documented_shortcuts_match_toolbar(board):
    rows = [
        [extract_text(cell) for cell in row.children] for row in find_nodes(DOCS_DIRECTORY / "guide.md", "tr")
    ]
    documented_keys = {
        name: key.lower().replace("enter", "return")
        for row in rows
        if len(row) == 3
        for name, key in zip(row[0].split(", "), row[1].split(", "), strict=False)
    }
    assert {
        control.name: control.key for control in board.board.ui.controls
    }.items() <= documented_keys.items()


def test_first_lesson_measures_documented_periods(tmp_path):
    board = screenshots.ScreenshotDriver(tmp_path)
    screenshots.capture_first_lesson(board)
    long_period, short_period = re.findall(
        r"\d\.\d{4} s", (DOCS_DIRECTORY / "guide.md").read_text(encoding="utf-8")
    )
    assert f"period {short_period}" in board.get_visible_text()
    assert f"before {long_period}" in board.get_visible_text()


def test_every_still_image_can_be_regenerated(tmp_path):
    screenshots.generate_pictures(tmp_path)
    symbols.generate_pictures(tmp_path)
    generated_paths, committed_paths = (
        {path.relative_to(root) for path in root.rglob("*.png")}
        for root in (tmp_path, DOCS_DIRECTORY / "pictures")
    )
    assert generated_paths == committed_paths
