"""A damaged store loses only the rows that had bytes in the damaged range."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from sketch.lesson import database
from sketch.lesson.page import Lesson, Page
from sketch.lesson.store import Store
from sketch.lesson.view import PageView
from sketch.workbench import Workbench
from tests.board_driver import BoardDriver
from tests.lesson.complete_sample import create_complete_lesson
from tests.lesson.samples import create_sample_lesson, create_taught_symbol, serialize_contents
from tests.lesson.test_store import create_random_stroke, execute_sql, store_lesson

PAGE_BYTES = 4096
TABLES = ("lessons", "pages", "items", "symbols", "preferences", "deleted_pages", "attachments")


def fill_store(store):
    """Save eight lessons, a taught symbol and a cleared page, with overflow pages and free pages."""
    store.save_symbols([create_taught_symbol()])
    workbench = Workbench(store)
    workbench.open_lesson(create_sample_lesson())
    workbench.clear_page()
    store.delete_lesson(workbench.lesson.id)
    for index in range(8):
        strokes = [create_random_stroke(100 * index + seed, 1500 if seed == 0 else 60) for seed in range(12)]
        lesson = Lesson(f"Lesson {index}", (create_sample_lesson().pages[0], Page(pending=tuple(strokes))))
        workbench.open_lesson(lesson)
        store.flush()
    workbench.draw(*(create_random_stroke(seed, 400) for seed in range(5)))
    store.flush()
    workbench.undo()
    store.flush()


@pytest.fixture
def store_path(user_directory):
    with Store() as store:
        fill_store(store)
    return user_directory / "store.sqlite"


def read_all_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        return {(table, *row) for table in TABLES for row in connection.execute(f"SELECT * FROM {table}")}


def rescue_bytes(directory, data):
    """Return the rows that are rescued from a store with the content `data`."""
    directory.mkdir()
    (directory / "store.sqlite").write_bytes(data)
    database.open_database(directory, lambda _: None, latest_is_corrupt=True).close()
    assert (directory / "store.sqlite").read_bytes() == data
    return read_all_rows(directory / "store-2.sqlite")


def has_overlap(row, damaged_bytes):
    """Return whether part of the longest value of `row` is in `damaged_bytes`."""
    value = max(
        (value.encode() if isinstance(value, str) else value for value in row[1:]), key=get_byte_count
    )
    return any(value[start : start + 12] in damaged_bytes for start in range(max(1, len(value) - 11)))


def get_byte_count(value):
    return len(value) if isinstance(value, bytes) else 0


def test_overwriting_any_page_of_the_file_loses_only_its_rows(store_path, tmp_path):
    expected, data = read_all_rows(store_path), store_path.read_bytes()
    for start in range(0, len(data), PAGE_BYTES):
        end = start + PAGE_BYTES
        rescued = rescue_bytes(tmp_path / str(start), data[:start] + b"\xab" * PAGE_BYTES + data[end:])
        lost = expected - rescued
        assert all(has_overlap(row, data[start:end]) for row in lost), start
        assert len(lost) <= 40, start


@pytest.mark.parametrize("byte_count", [1, 4000, 4096, 40_000, 100_000])
def test_truncation_loses_only_the_rows_that_were_removed(store_path, tmp_path, byte_count):
    expected, data = read_all_rows(store_path), store_path.read_bytes()
    rescued = rescue_bytes(tmp_path / "truncated", data[:-byte_count])
    assert all(has_overlap(row, data[-byte_count - 11 :]) for row in expected - rescued)
    assert rescued <= expected


def test_the_board_lists_and_opens_eight_lessons_after_truncation_by_4_kb(store_path):
    store_path.write_bytes(store_path.read_bytes()[:-4096])
    with Store() as store:
        driver = BoardDriver(store=store)
        assert "is damaged" in driver.get_visible_text()
        assert len(store.list_lessons()) == 8
        driver.press_buttons("More", "Lessons", "Lesson 3", "Open")
        assert driver.get_part_kinds() == ["ground", "spring", "block"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"SQLite format 3", b"\0" * 15),
        (b"\x02\0\0\0\0Mech", b"\xab\0\0\0\0Mech"),
        (b"changed_s REAL", b"chXnged_s REAL"),
        (b"CREATE", b"\xff" * 6),
    ],
    ids=["header", "version", "column name", "schema"],
)
def test_damage_to_the_header_or_schema_loses_no_row(store_path, old, new):
    expected = read_all_rows(store_path)
    store_path.write_bytes(store_path.read_bytes().replace(old, new, 1))
    with Store() as store:
        assert "is damaged" in store.pop_notices()[0]
    assert read_all_rows(store_path.with_name("store-2.sqlite")) == expected


def test_a_table_is_rescued_when_the_header_and_its_schema_row_are_lost(store_path, tmp_path):
    data = bytes(100) + store_path.read_bytes()[100:].replace(b"tablelessons", b"\xff" * 12, 1)
    assert rescue_bytes(tmp_path / "damaged", data) >= read_all_rows(store_path)


def test_pages_whose_lesson_row_is_lost_are_collected_in_a_new_lesson(user_directory):
    lesson, path = store_lesson(create_sample_lesson()), user_directory / "store.sqlite"
    data = path.read_bytes()
    path.write_bytes(data[:PAGE_BYTES] + bytes(PAGE_BYTES) + data[2 * PAGE_BYTES :])
    with Store() as store:
        (entry,) = store.list_lessons()
        assert serialize_contents(store.open_lesson(entry.id)) == serialize_contents(
            replace(lesson, title="Rescued pages")
        )


def test_a_lesson_with_an_unreadable_title_is_rescued_with_a_notice(user_directory):
    lesson = store_lesson(create_sample_lesson())
    execute_sql(user_directory, "UPDATE lessons SET title = x'22ff'")
    with Store() as store:
        assert "is damaged" in store.pop_notices()[0]
        assert (
            serialize_contents(store.open_lesson(store.list_lessons()[0].id))[1]
            == serialize_contents(lesson)[1]
        )


def test_a_page_whose_own_row_is_lost_keeps_its_items(user_directory):
    lesson = store_lesson(create_sample_lesson())
    execute_sql(user_directory, "DELETE FROM pages WHERE key = 1")
    with Store() as store:
        copy = store.open_lesson(lesson.id)
    assert serialize_contents(copy)[1][0] == serialize_contents(lesson)[1][0] | {
        "id": copy.pages[0].id,
        "caption": "",
    }


def test_the_ink_of_a_lost_part_is_pending_again(user_directory):
    lesson = store_lesson(create_sample_lesson())
    execute_sql(user_directory, "DELETE FROM items WHERE key = 2")
    with Store() as store:
        page = store.open_lesson(lesson.id).pages[0]
    assert [part.kind for part in page.mechanism.parts] == ["ground", "block"]
    assert (len(page.pending), page.mechanism.joints, page.mechanism.sources) == (1, (), ())


def test_a_lost_part_is_removed_from_contacts_labels_and_dimensions(user_directory):
    lesson = store_lesson(create_complete_lesson())
    execute_sql(user_directory, "DELETE FROM items WHERE key = 2")
    with Store() as store:
        mechanism = store.open_lesson(lesson.id).pages[0].mechanism
    assert (mechanism.contacts, mechanism.dimensions[0].parts) == ((), ())
    assert [target.ids for target in mechanism.labels[0].targets] == [(7,)]


def test_an_invalid_view_loses_no_other_field_of_its_page():
    page = create_complete_lesson().pages[0]
    lesson = store_lesson(Lesson(pages=(replace(page, view=PageView(viewport=(float("nan"), 0, 1, 1))),)))
    expected = replace(lesson, pages=(replace(page, view=PageView()),))
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id))[1] == serialize_contents(expected)[1]


def test_a_store_of_zero_bytes_gives_a_notice_on_the_board(store_path):
    store_path.write_bytes(b"")
    with Store() as store:
        assert "is empty (0 bytes)" in BoardDriver(store=store).get_visible_text()
    assert store_path.read_bytes() == b""


def test_rows_in_the_write_ahead_log_are_rescued_up_to_the_last_commit(user_directory, tmp_path):
    crash_directory = tmp_path / "crashed"
    crash_directory.mkdir()
    with Store() as store:
        store.save_lesson(lesson := create_sample_lesson())
        store.flush()
        store.save_lesson(replace(lesson, title="Torn commit"))
        store.flush()
        wal = (user_directory / "store.sqlite-wal").read_bytes()
    (crash_directory / "store.sqlite-wal").write_bytes(wal[:-100] + b"\xab" * 100)
    (crash_directory / "store.sqlite").write_bytes(b"")
    with Store(crash_directory) as store:
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)


def test_an_interrupted_rescue_is_repeated_at_the_next_start(store_path, monkeypatch):
    def fail_rescue(*_):
        raise OSError("No space left on device")

    store_path.write_bytes(store_path.read_bytes()[:-4096])
    with monkeypatch.context() as patch:
        patch.setattr(database, "rescue_rows", fail_rescue)
        with Store() as store:
            assert "No space left" in store.pop_notices()[0]
    with Store() as store:
        assert len(store.list_lessons()) == 8


def test_the_log_of_a_removed_store_is_not_applied_to_a_new_one(user_directory, tmp_path):
    (other_directory := tmp_path / "other").mkdir()
    with Store() as store:
        fill_store(store)
        shutil.copy(user_directory / "store.sqlite-wal", other_directory)
    with Store(other_directory) as store:
        assert (store.list_lessons(), store.pop_notices()) == ([], [])
