"""Every runtime field is stored and read back, by structs that contain no runtime dataclass."""

import json
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import get_args, get_type_hints

import msgspec
import pytest

from recognizer import Stroke
from recognizer.storage import StoredSymbol, load_symbols, save_symbols
from sketch.board.preferences import Preferences, StoredPreferences
from sketch.lesson.deleted_pages import StoredDeletedPageEntry
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Page
from sketch.lesson.store import Store
from sketch.lesson.stored.page import StoredPage
from tests.lesson.complete_sample import (
    create_complete_entry,
    create_complete_lesson,
    create_complete_preferences,
    create_complete_symbol,
)


def extract_values(value):
    """Return `value` as plain data that compares by value and type, using only the runtime fields."""
    if is_dataclass(value):
        return type(value), {
            field.name: extract_values(getattr(value, field.name)) for field in fields(value)
        }
    if isinstance(value, Stroke):
        return value.xy.tolist(), None if value.t_ms is None else value.t_ms.tolist()
    if isinstance(value, tuple | list):
        return type(value)(map(extract_values, value))
    return value


def find_reachable_types(annotation):
    """Return `annotation` and the types of its arguments and fields, recursively."""
    children = get_args(annotation) or [getattr(annotation, "__value__", None)]
    if isinstance(annotation, type) and (is_dataclass(annotation) or issubclass(annotation, msgspec.Struct)):
        children = get_type_hints(annotation).values()
    return {annotation}.union(*(find_reachable_types(child) for child in children if child is not None))


def iterate_non_default_fields(value):
    if isinstance(value, tuple):
        for element in value:
            yield from iterate_non_default_fields(element)
    elif is_dataclass(value):
        for field in fields(value):
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if (field_value := getattr(value, field.name)) != default:
                yield f"{type(value).__name__}.{field.name}"
            yield from iterate_non_default_fields(field_value)


@pytest.mark.parametrize(
    "create_sample",
    [create_complete_lesson, create_complete_symbol, create_complete_entry, create_complete_preferences],
)
def test_sample_sets_every_runtime_field(create_sample):
    sample = create_sample()
    runtime_types = filter(is_dataclass, find_reachable_types(type(sample)))
    expected = {f"{cls.__name__}.{field.name}" for cls in runtime_types for field in fields(cls)}
    assert set(iterate_non_default_fields(sample)) == expected


@pytest.mark.parametrize("stored_type", [StoredPage, StoredSymbol, StoredDeletedPageEntry, StoredPreferences])
def test_stored_struct_contains_no_runtime_dataclass(stored_type):
    assert not list(filter(is_dataclass, find_reachable_types(stored_type)))


def test_stored_defaults_equal_runtime_defaults():
    assert StoredPage(id="page").to_runtime({}.__getitem__) == Page(id="page")
    assert StoredPreferences().to_runtime() == Preferences()


def test_lesson_file_preserves_every_field(tmp_path):
    lesson, symbol = create_complete_lesson(), create_complete_symbol()
    write_lesson(tmp_path / "lesson.mechboard", lesson, [symbol])
    loaded_lesson, symbols = read_lesson(tmp_path / "lesson.mechboard")
    assert extract_values((replace(loaded_lesson, id=lesson.id), *symbols)) == extract_values(
        (lesson, symbol)
    )


def test_symbol_library_preserves_every_field_in_version_1(tmp_path):
    save_symbols([create_complete_symbol()], path := tmp_path / "symbols.json")
    assert extract_values(load_symbols(path)) == extract_values([create_complete_symbol()])
    assert json.loads(path.read_bytes())["version"] == 1


def test_store_preserves_every_field():
    lesson, entry = create_complete_lesson(), create_complete_entry()
    with Store() as store:
        store.save_lesson(lesson)
        store.add_deleted_page(entry, lesson.pages[0])
        store.save_symbols([create_complete_symbol()])
        store.set_preference("board", create_complete_preferences().to_data())
    with Store() as store:
        assert extract_values(store.open_lesson(lesson.id)) == extract_values(lesson)
        assert store.list_deleted_pages() == [entry]
        assert extract_values(store.read_deleted_page(entry.id)) == extract_values(lesson.pages[0])
        assert extract_values(store.load_symbols()) == extract_values([create_complete_symbol()])
        assert Preferences.from_data(store.get_preference("board")) == create_complete_preferences()
