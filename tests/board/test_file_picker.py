"""Tests of drive navigation in the file picker."""

from sketch.board.screens import file_picker
from sketch.lesson.file import write_lesson
from tests.lesson.samples import create_sample_lesson


def test_a_file_on_another_drive_opens(board, tmp_path, monkeypatch):
    drive = tmp_path / "USB STICK"
    drive.mkdir()
    write_lesson(drive / "springs.mechboard", create_sample_lesson())
    monkeypatch.setattr(file_picker, "list_drives", lambda: [tmp_path / "card reader", drive])
    board.workbench.export_directory = tmp_path
    board.press_buttons("More", "Open a file", "Drives", "card reader")
    assert "card reader cannot be opened" in board.get_visible_text()
    board.press_buttons("USB STICK", "springs.mechboard")
    assert board.get_part_kinds() == ["ground", "spring", "block"]


def test_going_up_from_a_root_directory_lists_the_drives(board, tmp_path):
    board.workbench.export_directory = tmp_path
    board.press_buttons("More", "Open a file", *["Up a folder"] * len(tmp_path.parts))
    assert board.find_control(tmp_path.anchor).action
    assert board.find_control("Up a folder").action is None
