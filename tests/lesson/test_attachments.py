"""The store keeps each attachment once, while a page refers to it, and limits the cost of damage."""

from dataclasses import replace

import pytest

from sketch.lesson.page import Lesson, Page
from sketch.lesson.store import Store
from tests.lesson.complete_sample import PICTURE, SLIDES, create_complete_entry, create_complete_lesson
from tests.lesson.samples import serialize_contents
from tests.lesson.test_store import execute_sql, store_lesson


def read_stored_digests(store):
    assert store.flush()
    return {digest for (digest,) in execute_sql(store.directory, "SELECT sha256 FROM attachments")}


def test_attachment_is_deleted_with_its_last_reference_and_restored_by_undo():
    lesson, entry = create_complete_lesson(), create_complete_entry()
    first_page, *other_pages = lesson.pages
    with Store() as store:
        store.save_lesson(lesson)
        assert read_stored_digests(store) == {SLIDES.sha256, PICTURE.sha256}
        store.save_lesson(replace(lesson, pages=(replace(first_page, backgrounds=()), *other_pages)))
        assert read_stored_digests(store) == {SLIDES.sha256}
        store.save_lesson(lesson)
        assert read_stored_digests(store) == {SLIDES.sha256, PICTURE.sha256}
        store.add_deleted_page(entry, first_page)
        store.save_lesson(blank_lesson := replace(lesson, pages=(Page(),)))
        assert read_stored_digests(store) == {SLIDES.sha256, PICTURE.sha256}
        store.remove_deleted_page(entry.id, blank_lesson)
        assert read_stored_digests(store) == set()


def test_attachment_of_another_lesson_is_not_deleted():
    lesson = store_lesson(create_complete_lesson())
    copy = store_lesson(Lesson("Copy", lesson.pages))
    store_lesson(replace(copy, pages=(Page(),)))
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)


@pytest.mark.parametrize(
    "statement",
    ["UPDATE attachments SET data = x'00'", "UPDATE attachments SET data = 7", "DELETE FROM attachments"],
)
def test_damaged_attachment_costs_only_its_backgrounds_and_can_be_added_again(user_directory, statement):
    lesson = store_lesson(create_complete_lesson())
    execute_sql(user_directory, f"{statement} WHERE media_type = 'image/png'")
    first_page, *other_pages = lesson.pages
    expected = replace(
        lesson, pages=(replace(first_page, backgrounds=first_page.backgrounds[:1]), *other_pages)
    )
    with Store() as store:
        assert serialize_contents(store.open_lesson(lesson.id))[1] == serialize_contents(expected)[1]
        assert "is damaged" in store.pop_notices()[0]
        store.save_lesson(Lesson("Again", lesson.pages))
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)


def test_rescue_recovers_attachments(user_directory):
    lesson, path = store_lesson(create_complete_lesson()), user_directory / "store.sqlite"
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    with Store() as store:
        assert "rescued" in store.pop_notices()[0]
        assert serialize_contents(store.open_lesson(lesson.id)) == serialize_contents(lesson)
