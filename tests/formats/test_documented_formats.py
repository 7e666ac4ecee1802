"""Tests that the manual's example of each file format loads as documented."""

from pathlib import Path

import pytest

from recognizer import Library, Stroke
from sketch.formats.inkml import read_inkml
from sketch.mechanism.analysis import analyse
from sketch.workbench.opening import open_file

CODE_BLOCKS = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8").split("```")[1::2]


def write_example_file(path, keyword):
    (block,) = [block for block in CODE_BLOCKS if keyword in block]
    path.write_text(block.partition("\n")[2])
    return path


def test_inkml_example_contains_rod_and_note(tmp_path):
    rod, note = read_inkml(write_example_file(tmp_path / "rod.inkml", "<ink "))
    assert (rod.label, rod.strokes[0].length, note.is_note) == ("rod", 300, True)


def test_lesson_example_has_frequency_of_one_metre_rod(tmp_path):
    mechanism = open_file(write_example_file(tmp_path / "rod.mechboard", "mechboard-lesson")).mechanism
    assert [mode.frequency_rad_s for mode in analyse(mechanism).modes] == pytest.approx([(1.5 * 9.81) ** 0.5])


def test_library_example_recognizes_its_symbol(tmp_path):
    library = Library.load(write_example_file(tmp_path / "vee.json", "mechboard-symbols"))
    assert library.recognize([Stroke([(300, 10), (325, 60), (352, 8)])]).name == "vee"
