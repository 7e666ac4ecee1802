"""Tests of restoring cleared and deleted pages."""

import shutil

import pytest

from sketch.lesson.store import Store
from tests.board_driver import BoardDriver
from tests.lesson.samples import serialize_contents
from tests.lesson.test_store import execute_sql, limit_database_size
from tests.lesson.test_version_1 import FIXTURE_DIRECTORY, assert_expected_lesson
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_pendulum, draw_spring_mass

SPRING_MASS_KINDS = ["ground", "spring", "block"]


@pytest.fixture
def start_board():
    """Return a function that closes the running board, if any, and starts another on the same store."""
    drivers = []

    def restart_board():
        if drivers:
            assert drivers.pop().workbench.close()
        driver = BoardDriver(store=Store())
        driver.workbench.open_lesson(*driver.workbench.store.open_last_lesson())
        driver.advance_time()
        drivers.append(driver)
        return driver

    yield restart_board
    drivers.pop().workbench.close()


def count_deleted_pages(driver):
    return len(driver.workbench.store.list_deleted_pages())


def get_first_kind_by_page(driver):
    return [page.mechanism.parts[0].kind for page in driver.workbench.lesson.pages]


def test_a_cleared_page_is_restored_unchanged_after_a_restart(start_board):
    driver = start_board().draw_symbols(draw_spring_mass())
    (expected,) = serialize_contents(driver.workbench.lesson)[1]
    driver.press_buttons("Clear")
    driver = start_board()
    driver.press_buttons("Pages", "Deleted")
    assert "Page 1 of “Untitled lesson”, cleared on" in driver.get_visible_text()
    driver.press_buttons("Restore")
    assert driver.board.state.screens == [driver.board.whiteboard]
    driver = start_board()
    (restored,) = serialize_contents(driver.workbench.lesson)[1]
    assert restored | {"id": expected["id"]} == expected
    assert count_deleted_pages(driver) == 0


def test_a_deleted_page_is_restored_at_its_index_after_a_restart(start_board):
    driver = start_board().draw_symbols(draw_spring_mass())
    driver.press_buttons("Pages", "New")
    driver.draw_symbols(draw_pendulum()).press_buttons("Pages", "Page 1", "Delete")
    driver = start_board()
    driver.press_buttons("Pages", "Deleted", "Restore")
    assert (get_first_kind_by_page(driver), driver.workbench.page_index) == (["ground", "pivot"], 0)


def test_a_page_of_another_lesson_is_restored_into_the_open_lesson(start_board):
    driver = start_board().draw_symbols(draw_spring_mass())
    driver.press_buttons("Clear", "More", "Lessons", "New", "Pages", "Deleted", "Restore")
    assert driver.get_part_kinds() == SPRING_MASS_KINDS


def test_restoring_a_cleared_page_keeps_later_strokes(start_board):
    driver = start_board().draw_symbols(draw_spring_mass())
    driver.press_buttons("Clear")
    driver.draw_symbols(draw_pendulum()).press_buttons("Pages", "Deleted", "Restore")
    assert get_first_kind_by_page(driver) == ["ground", "pivot"]


def test_undo_and_redo_keep_the_page_in_either_the_lesson_or_the_deleted_pages(start_board, user_directory):
    driver = start_board().draw_symbols(draw_spring_mass())
    driver.workbench.store.flush()
    expected_item_count = execute_sql(user_directory, "SELECT count(*) FROM items")
    for names, is_deleted in [
        (["Clear"], True),
        (["Undo"], False),
        (["Redo"], True),
        (["Pages", "Deleted", "Restore"], False),
        (["Undo"], True),
        (["Redo"], False),
    ]:
        driver.press_buttons(*names)
        assert (count_deleted_pages(driver), driver.workbench.page.is_blank) == (is_deleted, is_deleted)
        assert execute_sql(user_directory, "SELECT count(*) FROM items") == expected_item_count


def test_a_blank_page_is_not_kept(start_board):
    driver = start_board()
    driver.press_buttons("Pages", "New", "Pages", "Delete", "Deleted")
    assert driver.find_control("Restore").action is None


def test_kiosk_mode_lists_only_the_pages_of_the_class_copy(start_board):
    driver = start_board().draw_symbols(draw_pendulum())
    driver.press_buttons("Clear")
    driver.draw_symbols(draw_spring_mass()).press_buttons("More", "Kiosk mode", "1", "2", "3", "OK", "Clear")
    driver.press_buttons("Pages", "Deleted", "Restore")
    assert driver.get_part_kinds() == SPRING_MASS_KINDS
    driver.press_buttons("Pages", "Deleted")
    assert (driver.find_control("Restore").action, count_deleted_pages(driver)) == (None, 1)


def test_on_a_full_disk_the_stored_page_stays_until_its_copy_is_written(start_board, user_directory):
    driver = start_board()
    driver.draw_strokes(SimulatedHand(rate_hz=1000).draw_box(200, 200, 1200, 700))
    store = driver.workbench.store
    store.flush()
    limit_database_size(store, 1)
    driver.press_buttons("Clear")
    assert not store.flush()
    assert execute_sql(user_directory, "SELECT count(*) FROM items") == [(1,)]
    driver.press_buttons("Pages", "Deleted", "Restore")
    assert (len(driver.workbench.page.pending), count_deleted_pages(driver)) == (1, 0)
    limit_database_size(store, 10**6)
    driver = start_board()
    assert (len(driver.workbench.page.pending), count_deleted_pages(driver)) == (1, 0)


def test_a_version_1_store_is_migrated_and_keeps_deleted_pages(start_board, user_directory):
    user_directory.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / "store.sqlite", user_directory)
    start_board().press_buttons("Pages", "Page 1", "Delete")
    driver = start_board()
    driver.press_buttons("Pages", "Deleted", "Restore")
    assert_expected_lesson(driver.workbench.lesson)
    assert execute_sql(user_directory, "PRAGMA user_version") == [(2,)]
