"""Labels are read again with their region, and what the user typed, picked or moved still stands."""

from dataclasses import replace

import pytest
from pytest import approx

from sketch.mechanism.edits import move_part, remove, set_value
from sketch.mechanism.kinds import setting
from sketch.reading import settle
from sketch.reading.incremental.change_detection import find_locked_part_ids
from tests.reading.binding.labelled_figure import LabelledFigure
from tests.reading.helpers import get_only_part, read_sketch


@pytest.fixture
def figure(monkeypatch):
    """A block on a spring, whose marks are extracted only while their strokes are in the region."""
    figure = LabelledFigure()

    def extract_marks(strokes, library, picks, *options):
        unpicked_strokes = set(strokes) - {stroke for pick in picks for stroke in pick.strokes}
        return [*picks, *(mark for mark in figure.marks if mark.strokes[0] in unpicked_strokes)]

    monkeypatch.setattr("sketch.reading.stages.extract_marks", extract_marks)
    figure.add_ground(400 + 400j, 400 + 700j, 1300 + 700j)
    figure.add_mark(
        "symbol", [400 + 650j, 800 + 650j], symbol="spring", ports={"start": 400 + 650j, "end": 800 + 650j}
    )
    figure.add_box(900 + 650j, 200, 100)
    figure.add_text("4 kg", 900 + 650j)
    return figure


def get_label(mechanism, text):
    return next(label for label in mechanism.labels if label.text == text)


def get_mass(mechanism):
    return setting(get_only_part(mechanism, "block"), "mass_kg")


def write_text(figure, mechanism, text, centre):
    figure.add_text(text, centre)
    return read_sketch(figure.marks[-1].strokes, mechanism=mechanism)


def test_erasing_a_label_takes_its_value_away(figure):
    mechanism = figure.read_mechanism()
    erased = settle(remove(mechanism, [get_label(mechanism, "4 kg").source]))
    assert (get_mass(mechanism), get_mass(erased), erased.labels) == (4, 1, ())
    assert get_mass(write_text(figure, erased, "2 kg", 900 + 650j)) == 2


def test_distant_list_belongs_to_the_figure(figure):
    mechanism = write_text(figure, figure.read_mechanism(), "k = 300 N/m", 2600 + 100j)
    assert setting(get_only_part(mechanism, "spring"), "stiffness_n_m") == 300
    assert settle(mechanism) == mechanism


def test_typed_value_stands_over_a_label(figure):
    mechanism = figure.read_mechanism()
    mechanism = set_value(mechanism, get_only_part(mechanism, "block").id, "mass_kg", 7)
    assert get_mass(write_text(figure, settle(mechanism), "300 N/m", 600 + 590j)) == 7


def test_picked_reading_stands(figure):
    mechanism = figure.read_mechanism()
    mechanism = replace(mechanism, labels=(replace(get_label(mechanism, "4 kg"), text="9 kg", picked=True),))
    assert get_mass(write_text(figure, mechanism, "300 N/m", 600 + 590j)) == 9


def test_label_binds_to_a_moved_part(figure):
    mechanism = figure.read_mechanism()
    mechanism = settle(move_part(mechanism, get_only_part(mechanism, "block").id, (0.001, 0)))
    updated = write_text(figure, mechanism, "300 N/m", 600 + 590j)
    assert setting(get_only_part(updated, "spring"), "stiffness_n_m") == 300
    assert [part.points for part in updated.parts] == [part.points for part in mechanism.parts]


def test_reshaped_parts_do_not_count_as_moved(figure):
    figure.add_dimension(400 + 780j, 800 + 780j, "1 m")
    figure.add_dimension(800 + 780j, 1000 + 780j, "0.8 m")
    mechanism = figure.read_mechanism()
    xs = [x for x, _ in get_only_part(mechanism, "block").points]
    assert (max(xs) - min(xs)) / mechanism.units_per_m == approx(0.8)
    assert find_locked_part_ids(mechanism, set()) == set()
    assert settle(mechanism) == mechanism
