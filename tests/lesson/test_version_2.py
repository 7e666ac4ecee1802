"""The version 2 files keep every value, and the fields that version 2 adds are validated.

Once version 2 is released, its files are never regenerated.
"""

import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from sketch.board.preferences import Preferences
from sketch.lesson import limits
from sketch.lesson.backgrounds import Attachment, Background
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.lesson.store import Store
from tests.lesson.complete_sample import PICTURE, SLIDES, create_complete_entry, create_complete_lesson
from tests.lesson.samples import assert_contains_values, set_json_value

FIXTURE_DIRECTORY = Path(__file__).with_name("version_2")
LESSON_PATH = FIXTURE_DIRECTORY / "lesson.mechboard"


def test_version_2_lesson_file_keeps_every_value(tmp_path):
    write_lesson(path := tmp_path / "copy.mechboard", *read_lesson(LESSON_PATH))
    assert_contains_values(json.loads(path.read_bytes()), json.loads(LESSON_PATH.read_bytes()))


def test_version_2_store_keeps_every_value(user_directory, tmp_path):
    user_directory.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / "store.sqlite", user_directory)
    expected = json.loads(LESSON_PATH.read_bytes())
    with Store() as store:
        write_lesson(path := tmp_path / "copy.mechboard", store.open_last_lesson()[0], store.load_symbols())
        assert_contains_values(json.loads(path.read_bytes()), expected)
        assert store.list_deleted_pages() == [create_complete_entry()]
        write_lesson(path, Lesson(pages=(store.read_deleted_page("entry"),)))
        assert_contains_values(json.loads(path.read_bytes())["pages"], expected["pages"][:1])
        preferences_data = store.get_preference("board")
        assert_contains_values(Preferences.from_data(preferences_data).to_data(), preferences_data)
        assert store.pop_notices() == []
    assert not list(user_directory.glob("*backup*"))


@pytest.mark.parametrize(
    ("json_path", "value", "expected_message"),
    [
        ("mechanism parts 1 inner_radii", [70], "inner_radii of part 2 do not decrease"),
        ("mechanism parts 1 inner_radii", [30, 0], "inner_radii of part 2 do not decrease"),
        ("mechanism parts 1 inner_radii", list(range(50, 40, -1)), "limit of 8 inner radii"),
        ("mechanism contacts 0 parts", [2, 1], "not in increasing order"),
        ("mechanism contacts 0 parts", [1, 8], r"parts \[1, 8\] refers to a missing part"),
        ("mechanism contacts", [{"parts": [1, 2]}] * 2, "listed 2 times"),
        ("mechanism contacts 0 typed friction", -1, "friction of the contact .* is not between 0 and 10"),
        ("mechanism contacts 0 assumed bounce", "high", "bounce of the contact .* is not a number"),
        (
            "mechanism joints 0",
            {"id": 3, "kind": "slide", "parts": [2], "at": [0, 0], "typed": {"friction": 11}},
            "friction of joint 3 is not between",
        ),
        ("mechanism labels 0 id", 3, "an id is used twice: 3"),
        ("mechanism labels 0 id", 9, "next_id is 9"),
        ("mechanism labels 0 text", "x" * 201, "limit of 200 characters"),
        ("mechanism labels 0 height", 0, "height of label 6 is 0"),
        ("mechanism labels 0 at", [1e9, 0], "limit of 10,000,000 page units"),
        ("mechanism labels 0 targets 0 ids", [], "has 0 ids"),
        ("mechanism labels 0 targets 0 ids", [8], "label 6 refers to a missing target"),
        ("mechanism dimensions 0 kind", "area", r"damaged .*dimensions\[0\].kind"),
        ("mechanism dimensions 0 kind", "angle", "2 points instead of 3"),
        ("mechanism dimensions 0 parts", [8], "dimension 7 refers to a missing part"),
        ("view viewport", [0, 0, 0, 10], "viewport .* positive width"),
        ("view mode_number", -1, "mode_number is -1"),
        ("view free_body_ids", [2] * 101, "limit of 100 plots"),
        ("view plots 0 box", [0.9, 0, 0.5, 0.5], "plot's box .* outside"),
        ("backgrounds 0 attachment", "abc", "attachment 'abc' is not in the file"),
        ("backgrounds 0 box", [0, 0, 10, -10], "box .* positive width"),
        ("backgrounds 0 crop", [-0.5, 0, 1, 1], "crop .* outside"),
        ("backgrounds 0 opacity", 2, "opacity is 2"),
        ("backgrounds 0 page_index", -1, "no page_index -1"),
        ("backgrounds 1 page_index", 1, "no page_index 1"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_invalid_page_field_is_refused(tmp_path, json_path, value, expected_message):
    data = json.loads(LESSON_PATH.read_bytes())
    set_json_value(data["pages"][0], json_path, value)
    (path := tmp_path / "invalid.mechboard").write_text(json.dumps(data))
    with pytest.raises(ValueError, match=f"invalid.mechboard: .*{expected_message}"):
        read_lesson(path)


@pytest.mark.parametrize(
    ("key", "value", "expected_message"),
    [
        ("data", "AAAA", "does not match its sha256"),
        ("media_type", "image/jpeg", "not of the type image/jpeg"),
        ("media_type", "text/html", "damaged"),
    ],
)
def test_invalid_attachment_is_refused(tmp_path, key, value, expected_message):
    data = json.loads(LESSON_PATH.read_bytes())
    data["attachments"][0][key] = value
    (path := tmp_path / "invalid.mechboard").write_text(json.dumps(data))
    with pytest.raises(ValueError, match=expected_message):
        read_lesson(path)


def test_attachments_over_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ATTACHMENT_BYTES", len(SLIDES.data) + len(PICTURE.data) - 1)
    with pytest.raises(ValueError, match="bytes of pictures and PDF files"):
        read_lesson(LESSON_PATH)


def test_equal_attachments_are_written_once_and_shared_after_reading(tmp_path):
    copies = [Attachment(SLIDES.media_type, SLIDES.data) for _ in range(3)]
    pages = tuple(Page(backgrounds=(Background(copy, (0, 0, 10, 10)),)) for copy in copies)
    write_lesson(path := tmp_path / "slides.mechboard", Lesson(pages=pages))
    assert path.read_bytes().count(base64.b64encode(SLIDES.data)) == 1
    assert len({id(page.backgrounds[0].attachment) for page in read_lesson(path)[0].pages}) == 1


def test_references_to_a_deleted_part_do_not_prevent_writing(tmp_path):
    page = create_complete_lesson().pages[0]
    mechanism = replace(page.mechanism, parts=page.mechanism.parts[:1], joints=())
    write_lesson(path := tmp_path / "edited.mechboard", Lesson(pages=(replace(page, mechanism=mechanism),)))
    loaded = read_lesson(path)[0].pages[0].mechanism
    assert (loaded.contacts, loaded.dimensions[0].parts) == ((), ())
    assert [target.ids for target in loaded.labels[0].targets] == [(7,)]
