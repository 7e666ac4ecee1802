import json

import numpy as np
import pytest

from recognizer import Library, Stroke, storage
from recognizer.library import symbols_to_data
from recognizer.method_names import METHOD_NAMES
from tests.recognizer.library.helpers import draw_figure, train_library


def test_teach_appends_examples_and_preserves_settings():
    library = train_library("box", any_angle=True, stands_for="block")
    symbol = library.teach("box", [draw_figure("ring")])
    assert (len(symbol.examples), symbol.any_angle, symbol.stands_for) == (2, True, "block")
    assert library.recognize(draw_figure("ring", 2)).example is symbol.examples[1]


def test_removed_symbol_is_not_recognized():
    library = train_library("box", "ring")
    assert library.recognize(draw_figure("box"))
    library.forget("box")
    assert library.recognize(draw_figure("box")) is None


def test_rename_does_not_overwrite_existing_symbol():
    library = train_library("box", "ring")
    with pytest.raises(ValueError, match="already a symbol called 'ring'"):
        library.rename("box", "ring")
    library.rename("box", "crate")
    assert set(library.symbols) == {"crate", "ring"}
    assert library.recognize(draw_figure("box")).name == "crate"


@pytest.mark.parametrize("method", [None, *METHOD_NAMES])
def test_copy_is_independent_of_original(method):
    library = Library(train_library("box").symbols.values(), method=method)
    assert library.recognize(draw_figure("box"))
    copy = library.copy()
    copy.teach("ring", [draw_figure("ring", 0)])
    copy.forget("box")
    assert [match.name for match in copy.rank(draw_figure("ring"))] == ["ring"]
    assert [match.name for match in library.rank(draw_figure("ring"))] == ["box"]


@pytest.mark.parametrize("method", [None, *METHOD_NAMES])
def test_rank_among_includes_requested_symbol_despite_better_matches(method):
    library = Library(train_library("zigzag").symbols.values(), method=method)
    for seed in range(12):
        library.teach(f"box {seed}", [draw_figure("box", seed)])
    assert [match.name for match in library.rank(draw_figure("box"), among=["zigzag"])] == ["zigzag"]


def test_resembles_returns_only_accepted_matches():
    library = train_library("box", "zigzag", "E")
    assert [match.name for match in library.resembles(draw_figure("box"))] == ["box"]
    assert library.resembles(draw_figure("box"), but="box") == []


def test_glance_scores_every_symbol_and_among_filters_rank():
    library = train_library()
    similarities = library.glance(draw_figure("E"))
    assert (next(iter(similarities)), similarities.keys()) == ("E", library.symbols.keys())
    assert [match.name for match in library.rank(draw_figure("E"), among=["ring"])] == ["ring"]


@pytest.mark.parametrize(
    ("name", "drawings", "settings", "expected_message"),
    [
        (" ", [draw_figure("box")], {}, "needs a name"),
        ("a", [], {}, "at least one example"),
        ("a", draw_figure("box"), {}, "a list of drawings"),
        ("a", [[[(0, 0), (5, 5)]]], {}, "a list of strokes"),
        ("a", [draw_figure("box"), [Stroke([(1, 1)])]], {}, "example 2 of 'a' has no lines"),
        ("a", [[Stroke([(-1e308, 0), (1e308, 0)])]], {}, "a point beyond"),
        ("a", [draw_figure("box")], {"ports": [{}, {}]}, "one entry for each"),
        ("a", [draw_figure("box")], {"ports": {"pin": (np.nan, 0)}}, "not a finite"),
        ("a", [draw_figure("box")], {"cuts": [[[9999]]]}, "cuts that do not fit"),
    ],
)
def test_invalid_teach_arguments_raise_and_add_no_symbol(name, drawings, settings, expected_message):
    library = Library()
    with pytest.raises(ValueError, match=expected_message):
        library.teach(name, drawings, **settings)
    assert not library.symbols


def test_unknown_method_or_symbol_error_includes_name():
    with pytest.raises(ValueError, match="no method called 'guess'"):
        Library(method="guess")
    with pytest.raises(ValueError, match="no symbol called 'box'"):
        Library().explain(draw_figure("box"), "box")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_save_and_load_preserve_matches(tmp_path, encoding):
    library, path = train_library(), tmp_path / "symbols.json"
    ports, cuts = {"tip": (220, 0)}, [[None, [np.int64(7)]]]
    library.teach("Pfeil →", [draw_figure("arrow", 7)], True, True, ports, "force", cuts)
    library.save(path)
    path.write_text(path.read_text(), encoding)
    loaded_library = Library.load(path)
    assert loaded_library.rank(draw_figure("arrow")) == library.rank(draw_figure("arrow"))
    assert symbols_to_data(loaded_library.symbols.values()) == symbols_to_data(library.symbols.values())
    assert loaded_library.symbols["Pfeil →"].examples[0].cuts == (None, (7,))
    assert [file.name for file in tmp_path.iterdir()] == ["symbols.json"]


def test_version_1_file_loads(tmp_path):
    (tmp_path / "old.json").write_text(
        '{"format": "mechboard-symbols", "version": 1, "symbols": [{"name": "dash", "any_angle": true,'
        '"examples": [{"strokes": [{"xy": [[0, 0], [0, 90]], "t_ms": null}], "ports": {"end": [0, 90]}}]}]}'
    )
    assert set(Library.load(tmp_path / "old.json").recognize(draw_figure("bar")).ports) == {"end"}


def create_library_json(**fields):
    return json.dumps(symbols_to_data(train_library("bar").symbols.values()) | fields)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "damaged"),
        (create_library_json()[:-40], "damaged"),
        ("[" * 100_000, "damaged"),
        ("[]", "not a Mechboard symbol library"),
        (create_library_json(version=2), "newer Mechboard"),
        (create_library_json(symbols=[{"name": "a"}]), "missing required field `examples`"),
        (create_library_json(symbols=[{"name": 5, "examples": []}]), "damaged"),
        (
            create_library_json(symbols=[{"name": "a", "examples": [{"strokes": [{"xy": [[0, None]]}]}]}]),
            "finite",
        ),
        (create_library_json(symbols=json.loads(create_library_json())["symbols"] * 2), "same name"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_file_error_names_file_and_cause(tmp_path, text, expected_message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ValueError, match=rf"bad\.json.*{expected_message}"):
        Library.load(tmp_path / "bad.json")


def test_oversized_library_is_neither_loaded_nor_saved(tmp_path, monkeypatch):
    path = tmp_path / "symbols.json"
    train_library("bar").save(path)
    original_bytes = path.read_bytes()
    monkeypatch.setattr(storage, "MAX_FILE_BYTES", 100)
    for action in (Library.load, train_library().save):
        with pytest.raises(ValueError, match="larger than"):
            action(path)
    assert path.read_bytes() == original_bytes


def test_failed_save_names_path_and_removes_temporary_file(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(OSError, match=r"taken'$"):
        train_library("bar").save(tmp_path / "taken")
    assert [file.name for file in tmp_path.iterdir()] == ["taken"]


def test_save_to_symlink_updates_target(tmp_path):
    target_path, link_path = tmp_path / "shared.json", tmp_path / "mine.json"
    train_library("bar").save(target_path)
    link_path.symlink_to(target_path)
    train_library("box").save(link_path)
    assert list(Library.load(target_path).symbols) == ["box"]
