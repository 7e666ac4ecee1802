"""Tests of pages, saved lessons, kiosk mode, exports and the tour."""

import pytest

from sketch.lesson.store import Store
from sketch.workbench.opening import load_example_lessons
from sketch.workbench.worker_state import WorkerState
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_pendulum, draw_spring_mass


@pytest.fixture
def stored_board(tmp_path):
    with Store() as store:
        board = BoardDriver(store=store)
        board.workbench.export_directory = tmp_path / "exports"
        yield board.draw_symbols(draw_spring_mass())


def rename_first_lesson(board, title):
    board.press_buttons("More", "Lessons", "Rename", "Clear")
    board.type_text(title)
    board.press_buttons("OK")


def test_pages_are_independent_and_undo_opens_changed_page(spring_board):
    spring_board.press_buttons("Pages", "New")
    spring_board.draw_symbols(draw_pendulum()).press_buttons("Pages", "Page 1", "Open")
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]
    spring_board.press_buttons("Undo")
    assert (spring_board.workbench.page_index, spring_board.get_part_kinds()) == (1, ["pivot", "rod"])


def test_undo_restores_deleted_page(spring_board):
    spring_board.press_buttons("Pages", "Copy", "Page 1", "Delete", "Back")
    assert len(spring_board.workbench.lesson.pages) == 1
    spring_board.press_buttons("Undo")
    assert len(spring_board.workbench.lesson.pages) == 2


def test_steps_screen_reveals_one_symbol_per_step(spring_board):
    spring_board.press_buttons("Pages", "Steps")
    visibility_by_step = []
    for button_name in ("Next", "Next", "Finish"):
        visibility_by_step.append(
            ("50 N/m" in spring_board.get_visible_text(), "1 kg" in spring_board.get_visible_text())
        )
        spring_board.press_buttons(button_name)
    assert visibility_by_step == [(False, False), (True, False), (True, True)]


def test_example_is_inserted_after_unchanged_current_page(spring_board):
    page, example = spring_board.workbench.page, load_example_lessons()[0]
    spring_board.press_buttons("More", "Examples", "Open")
    assert spring_board.workbench.lesson.pages[0] is page
    assert spring_board.workbench.mechanism == example.pages[0].mechanism


def test_lessons_screen_renames_deletes_restores_and_opens_lesson(stored_board):
    rename_first_lesson(stored_board, "springs 1")
    stored_board.press_buttons("Delete")
    assert stored_board.workbench.lesson.is_blank
    stored_board.press_buttons("Deleted", "Restore", "Lessons", "Open")
    assert (stored_board.workbench.lesson.title, stored_board.get_part_kinds()) == (
        "springs 1",
        ["ground", "spring", "block"],
    )


def test_kiosk_mode_blocks_quit_and_preserves_original_lesson(stored_board):
    original = stored_board.workbench.lesson
    stored_board.press_buttons("More", "Kiosk mode", "1", "2", "3", "OK", "Clear", "More")
    for name in ("Quit", "Lessons", "Teach a symbol", "My symbols", "Export", "Settings", "Open a file"):
        assert stored_board.find_control(name).action is None
    stored_board.press_buttons("Leave kiosk", "9", "9", "9", "OK")
    assert "not the code" in stored_board.get_visible_text()
    stored_board.press_buttons("Cancel", "More", "Leave kiosk", "1", "2", "3", "OK")
    assert stored_board.find_control("Quit").action
    assert len(stored_board.workbench.store.open_lesson(original.id).pages[0].mechanism.parts) == 3


def test_every_lock_of_kiosk_mode_copies_the_lesson(stored_board):
    workbench, code = stored_board.workbench, ("1", "2", "3", "OK")
    stored_board.press_buttons("More", "Kiosk mode", *code, "More", "Leave kiosk", *code)
    stored_board.draw_strokes(
        *(
            SimulatedHand(index).draw_polyline((900, 200 + 60 * index), (1200, 200 + 60 * index))
            for index in range(5)
        )
    )
    teacher_lesson = workbench.lesson
    stored_board.press_buttons("More", "Kiosk mode", *code, "Clear")
    assert workbench.page.is_blank
    assert len(workbench.store.open_lesson(teacher_lesson.id).pages[0].pending) == 5
    assert {entry.title for entry in workbench.store.list_lessons()} == {
        "Untitled lesson",
        "Untitled lesson (class copy)",
        "Untitled lesson (class copy 2)",
    }


def test_an_unedited_class_copy_is_not_stored_and_the_original_resumes(stored_board):
    original = stored_board.workbench.lesson
    stored_board.press_buttons("More", "Kiosk mode", "1", "2", "3", "OK")
    stored_board.workbench.close()
    with Store() as store:
        assert [entry.id for entry in store.list_lessons()] == [original.id]
        assert store.open_last_lesson()[0].id == original.id


def test_undoing_the_only_edit_of_a_class_copy_is_saved(stored_board):
    stored_board.press_buttons("More", "Kiosk mode", "1", "2", "3", "OK", "Clear", "Undo")
    assert (
        len(
            stored_board.workbench.store.open_lesson(stored_board.workbench.lesson.id)
            .pages[0]
            .mechanism.parts
        )
        == 3
    )


def test_quit_requires_confirmation(board):
    board.press_buttons("Quit")
    assert board.board.state.is_running
    board.press_buttons("Quit now")
    assert not board.board.state.is_running


def test_exported_lesson_opens_from_file_picker(stored_board):
    stored_board.press_buttons("More", "Export", "Lesson as a file")
    (path,) = stored_board.workbench.export_directory.iterdir()
    assert "Saved as" in stored_board.get_visible_text()
    stored_board.press_buttons("More", "Lessons", "New", "More", "Open a file", path.name)
    assert stored_board.get_part_kinds() == ["ground", "spring", "block"]


def test_exported_image_includes_enabled_overlays(stored_board):
    stored_board.press_buttons("Show", "Acceleration", "More", "Export", "Page as SVG")
    (path,) = stored_board.workbench.export_directory.iterdir()
    assert "a = 9.81 m/s²" in path.read_text(encoding="utf-8")


def test_malformed_file_is_reported_and_page_is_unchanged(stored_board):
    stored_board.workbench.export_directory.mkdir()
    (stored_board.workbench.export_directory / "truncated.inkml").write_text("<ink><trace>1 2,")
    stored_board.press_buttons("More", "Open a file", "truncated.inkml")
    assert "truncated.inkml" in stored_board.get_visible_text()
    assert len(stored_board.get_part_kinds()) == 3


def test_recognition_exception_is_reported_and_logged_and_preserves_ink(board, monkeypatch, user_directory):
    monkeypatch.setattr(WorkerState, "read_strokes", lambda *_: 1 / 0)
    board.draw_symbols([[SimulatedHand().draw_box(300, 300, 450, 420)]])
    assert "Something went wrong" in board.get_visible_text()
    assert "ZeroDivisionError" in (user_directory / "mechboard.log").read_text()
    assert len(board.workbench.page.pending) == 1
    monkeypatch.undo()
    board.press_buttons("Done")
    assert board.get_part_kinds() == ["block"]


@pytest.mark.parametrize("size_px", [(1920, 1080), (1024, 768)])
def test_tour_simulates_pendulum_without_changing_lesson(size_px):
    board = BoardDriver(size_px)
    board.board.start_tour()
    for _ in range(40):
        board.advance_time(500)
        if "Pause" in board.get_visible_text():
            break
    assert "1 degree of freedom" in board.get_visible_text()
    assert "Pause" in board.get_visible_text()
    assert board.workbench.lesson.is_blank


def test_tap_ends_tour_without_drawing(board):
    board.board.start_tour()
    board.advance_time(1500)
    board.tap_point(1400, 600)
    assert board.board.state.screens == [board.board.whiteboard]
    assert board.workbench.lesson.is_blank


def test_toolbar_button_ends_tour_and_runs_its_action(board):
    button_position = board.find_control("Note").box.centre
    board.board.start_tour()
    board.advance_time(1500)
    board.tap_point(*button_position)
    assert (board.board.state.screens, board.whiteboard.tool) == ([board.board.whiteboard], "note")


def test_stroke_ends_tour_and_is_added_to_page(board):
    board.board.start_tour()
    board.advance_time(1500)
    board.draw_strokes(SimulatedHand().draw_polyline((300, 300), (600, 300)))
    assert board.board.state.screens == [board.board.whiteboard]
    assert [round(stroke.length, -2) for stroke in board.workbench.page.pending] == [300]
