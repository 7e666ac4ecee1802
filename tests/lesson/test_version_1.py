"""Backward compatibility tests.

The version 1 files are never regenerated: every later version must open them.
"""

import json
import shutil
from pathlib import Path

import pytest

from recognizer import Library
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.store import Store
from sketch.mechanism.analysis import analyse
from sketch.mechanism.report import report
from tests.lesson.samples import assert_contains_values

FIXTURE_DIRECTORY = Path(__file__).with_name("version_1")


def assert_expected_lesson(lesson):
    first_page, second_page = lesson.pages
    assert (lesson.title, first_page.caption) == ("Schwingungen: ω² = k/m", "What is the period?")
    assert report(first_page.mechanism, analyse(first_page.mechanism))["modes_rad_s"][1] == pytest.approx(5)
    assert [note.colour for note in first_page.notes] == ["red", "ink"]
    assert first_page.mechanism.sources[0].ranked == (("my spring", 0.9), ("spring", 0.6))
    assert second_page.pending[0].length == pytest.approx(600, rel=0.03)


def assert_expected_symbols(symbols):
    (symbol,) = symbols
    assert (symbol.stands_for, symbol.any_angle) == ("spring", True)
    match = Library([symbol]).recognize(symbol.examples[0].strokes)
    assert match.name == "my spring"
    assert sorted(x for x, _ in match.ports.values()) == pytest.approx([0, 80], abs=3)


def test_version_1_lesson_file_loads():
    lesson, symbols = read_lesson(FIXTURE_DIRECTORY / "lesson.mechboard")
    assert_expected_lesson(lesson)
    assert_expected_symbols(symbols)


def test_version_1_lesson_file_keeps_every_value_in_version_2(tmp_path):
    old_path, new_path = FIXTURE_DIRECTORY / "lesson.mechboard", tmp_path / "lesson.mechboard"
    write_lesson(new_path, *read_lesson(old_path))
    new_data = json.loads(new_path.read_bytes())
    assert new_data["version"] == 2
    assert_contains_values(new_data, json.loads(old_path.read_bytes()))


def test_version_1_store_loads(user_directory):
    user_directory.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / "store.sqlite", user_directory)
    with Store() as store:
        lesson, page_index = store.open_last_lesson()
        assert (page_index, store.get_preference("board"), store.pop_notices()) == (1, {"theme": "dark"}, [])
        assert_expected_lesson(lesson)
        assert_expected_symbols(store.load_symbols())


def test_version_1_symbol_library_loads():
    assert_expected_symbols(Library.load(FIXTURE_DIRECTORY / "symbols.json").symbols.values())
