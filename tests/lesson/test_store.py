import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from recognizer import Stroke
from sketch.lesson import database, writer
from sketch.lesson.page import Lesson, Page
from sketch.lesson.store import Store
from tests.board_driver import BoardDriver
from tests.lesson.samples import append_stroke, create_sample_lesson, create_taught_symbol, serialize_contents
from tests.simulated_hand import SimulatedHand


def execute_sql(directory, statement):
    with closing(sqlite3.connect(directory / "store.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def store_lesson(lesson):
    with Store() as store:
        store.save_lesson(lesson)
        store.save_last_position(lesson.id, len(lesson.pages) - 1)
    return lesson


def create_random_stroke(seed, point_count=3000):
    return Stroke(np.random.default_rng(seed).uniform(0, 1000, (point_count, 2)))


def limit_database_size(store, page_count):
    with store._writer.acquire_connection() as connection:
        connection.execute(f"PRAGMA max_page_count = {page_count}")


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_reopened_store_has_lesson_page_index_preferences_and_symbols():
    lesson = store_lesson(create_sample_lesson())
    with Store() as store:
        store.set_preference("theme", {"name": "dark"})
        store.save_symbols([create_taught_symbol(), create_taught_symbol("other")])
        store.save_symbols(store.load_symbols()[:1])
    with Store() as store:
        loaded_lesson, page_index = store.open_last_lesson()
        assert (serialize_contents(loaded_lesson), loaded_lesson.id, page_index) == (
            serialize_contents(lesson),
            lesson.id,
            1,
        )
        assert store.get_preference("theme") == {"name": "dark"}
        assert [symbol.name for symbol in store.load_symbols()] == ["my spring"]
        assert store.pop_notices() == []


def test_edit_is_written_without_flush_and_only_changed_rows_are_written(user_directory):
    store_lesson(create_sample_lesson())
    original_contents = execute_sql(user_directory, "SELECT * FROM items")
    with Store() as store:
        store.save_lesson(append_stroke(store.open_last_lesson()[0]))
        wait_until(lambda: execute_sql(user_directory, "SELECT * FROM items") != original_contents)
    assert execute_sql(user_directory, "SELECT * FROM items")[:-1] == original_contents


def test_random_edit_sequence_round_trips_without_orphan_rows(user_directory):
    rng, states = np.random.default_rng(0), [create_sample_lesson()]
    edits = [
        append_stroke,
        lambda lesson: replace(lesson, pages=(*lesson.pages, Page())),
        lambda lesson: replace(lesson, pages=lesson.pages[1:] or lesson.pages),
        lambda lesson: replace(lesson, pages=lesson.pages[::-1]),
        lambda lesson: replace(lesson, pages=(lesson.pages[-1], *lesson.pages)),
        lambda lesson: replace(
            lesson, pages=tuple(replace(p, pending=p.pending[1:] * 2) for p in lesson.pages)
        ),
        lambda lesson: states[rng.integers(len(states))],
    ]
    with Store() as store:
        for step in range(150):
            states.append(edits[rng.integers(len(edits))](states[-1]))
            store.save_lesson(states[-1])
            assert store.flush()
            if step % 10 == 9:
                states.append(store.open_lesson(states[0].id))
                assert serialize_contents(states[-1]) == serialize_contents(states[-2])
        store.save_lesson(replace(states[0], pages=(Page(),)))
    assert execute_sql(user_directory, "SELECT (SELECT count(*) FROM items), count(*) FROM pages") == [(0, 1)]


def test_lessons_are_listed_renamed_deleted_and_restored():
    first, second = store_lesson(create_sample_lesson()), store_lesson(create_sample_lesson())
    with Store() as store:
        store.save_lesson(Lesson())
        store.rename_lesson(first.id, "Robert'); DROP TABLE lessons")
        assert [(e.id, e.page_count) for e in store.list_lessons()] == [(second.id, 2), (first.id, 2)]
        assert store.read_preview_page(first.id).caption == "What is the period?"
        assert store.read_preview_page("no such lesson").is_blank
        store.delete_lesson(second.id)
        assert [entry.title for entry in store.list_lessons()] == ["Robert'); DROP TABLE lessons"]
        assert store.open_last_lesson()[0].is_blank
        store.restore_lesson(store.list_lessons(deleted=True)[0].id)
        assert serialize_contents(store.open_lesson(second.id)) == serialize_contents(second)


def test_second_store_cannot_modify_locked_lesson():
    store_lesson(create_sample_lesson())
    with Store() as first_store, Store() as second_store:
        original_lesson, copied_lesson = first_store.open_last_lesson()[0], second_store.open_last_lesson()[0]
        assert "open in another" in second_store.pop_notices()[0]
        second_store.save_lesson(copied_lesson)
        assert len(second_store.list_lessons()) == 1
        first_store.save_lesson(original_lesson := append_stroke(original_lesson))
        second_store.save_lesson(copied_lesson := replace(copied_lesson, pages=copied_lesson.pages[:1]))
        first_store.save_symbols([create_taught_symbol("mine")])
        second_store.save_symbols([create_taught_symbol("theirs")])
        with pytest.raises(ValueError, match="open in another"):
            second_store.delete_lesson(original_lesson.id)
    with Store() as store:
        assert serialize_contents(store.open_lesson(original_lesson.id)) == serialize_contents(
            original_lesson
        )
        assert serialize_contents(store.open_lesson(copied_lesson.id)) == serialize_contents(copied_lesson)
        assert {symbol.name for symbol in store.load_symbols()} == {"mine", "theirs"}


def corrupt_middle_page(path):
    data = bytearray(path.read_bytes())
    data[-4096 * 3 : -4096 * 2] = b"\xab" * 4096
    path.write_bytes(data)


def create_long_lesson():
    return Lesson("long", (Page(pending=tuple(create_random_stroke(n, 100) for n in range(100))),))


@pytest.mark.parametrize(
    ("corrupt_store", "expected_message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (corrupt_middle_page, "damaged"),
        (lambda path: execute_sql(path.parent, "DROP TABLE pages"), "damaged"),
        (lambda path: execute_sql(path.parent, "PRAGMA user_version = 3"), "from a newer"),
    ],
    ids=["garbage", "truncated", "bad sector", "table lost", "newer"],
)
def test_unusable_store_is_reported_and_unchanged_and_new_store_is_used(
    user_directory, corrupt_store, expected_message
):
    store_lesson(create_long_lesson())
    corrupt_store(path := user_directory / "store.sqlite")
    original_contents = path.read_bytes()
    with Store() as store:
        assert f"{path} is {expected_message}" in store.pop_notices()[0]
        store.open_last_lesson()
    lesson = store_lesson(create_sample_lesson())
    with Store() as store:
        assert serialize_contents(store.open_last_lesson()[0]) == serialize_contents(lesson)
        assert store.pop_notices() == []
    assert path.read_bytes() == original_contents


@pytest.mark.parametrize("checked_bytes", [10**9, 0], ids=["detected at startup", "detected on opening"])
def test_bad_sector_loses_few_strokes(user_directory, monkeypatch, checked_bytes):
    monkeypatch.setattr(database, "MAX_INTEGRITY_CHECK_BYTES", checked_bytes)
    intact_lesson, corrupt_lesson = store_lesson(create_sample_lesson()), store_lesson(create_long_lesson())
    corrupt_middle_page(user_directory / "store.sqlite")
    with Store() as store:
        store.open_last_lesson()
        assert serialize_contents(store.open_lesson(intact_lesson.id)) == serialize_contents(intact_lesson)
        assert 90 <= len(store.open_lesson(corrupt_lesson.id).pages[0].pending) < 100


def test_a_damaged_row_is_unchanged_and_the_other_rows_open_as_a_copy(user_directory):
    lesson = store_lesson(create_sample_lesson())
    execute_sql(user_directory, "UPDATE items SET json = '{' WHERE key = 1")
    with Store() as store:
        copy = store.open_last_lesson()[0]
        assert "damaged" in store.pop_notices()[0]
        assert copy.id != lesson.id
        expected = serialize_contents(lesson)
        del expected[1][0]["mechanism"]["parts"][0], expected[1][0]["mechanism"]["joints"][0]
        assert serialize_contents(copy)[1] == expected[1]
        store.save_lesson(append_stroke(copy))
    assert execute_sql(user_directory, "SELECT json FROM items WHERE key = 1") == [("{",)]


def test_full_disk_adds_notice_and_saving_resumes_automatically(monkeypatch):
    monkeypatch.setattr(writer, "RETRY_INTERVAL_S", 0.02)
    store_lesson(create_sample_lesson())
    with Store() as store:
        lesson = store.open_last_lesson()[0]
        limit_database_size(store, 1)
        store.save_lesson(lesson := append_stroke(lesson, create_random_stroke(0)))
        wait_until(lambda: store.error_message)
        store.save_lesson(lesson := append_stroke(lesson, create_random_stroke(1)))
        assert store.open_lesson(lesson.id) is lesson
        assert [notice[:16] for notice in store.pop_notices()] == ["The disk is full"]
        limit_database_size(store, 10**6)
        wait_until(lambda: not store.error_message)
        assert "works again" in store.pop_notices()[0]
    with Store() as store:
        assert serialize_contents(store.open_last_lesson()[0]) == serialize_contents(lesson)


def test_board_displays_full_disk_notice_and_retains_strokes():
    with Store() as store:
        driver = BoardDriver(store=store)
        limit_database_size(store, 1)
        driver.draw_strokes(SimulatedHand(rate_hz=1000).draw_box(200, 200, 1200, 700))
        store.flush()
        driver.advance_time()
        assert "The disk is full" in driver.get_visible_text()
        assert len(driver.workbench.page.pending) == 1


def test_store_opens_without_directory_and_saves_once_it_can_be_created(user_directory):
    user_directory.write_text("a file at the directory's path")
    with Store() as store:
        assert store.open_last_lesson()[0].is_blank
        store.save_lesson(lesson := create_sample_lesson())
        assert not store.flush()
        assert [entry.id for entry in store.list_lessons()] == [lesson.id]
        user_directory.unlink()
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)
