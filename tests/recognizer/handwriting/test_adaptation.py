"""Tests of the adaptation to one writer's corrections."""

import pickle

import pytest

from recognizer.errors import InputError
from recognizer.handwriting import Adaptation, transcribe
from tests import stroke_font
from tests.stroke_font import write_label


@pytest.fixture
def ambiguous_one(monkeypatch):
    """Makes the font's 1 resemble an uncrossed 7."""
    monkeypatch.setitem(stroke_font.GLYPHS, "1", "00 40;40 16")


def get_confidence(text, adaptation=None):
    return sum(
        reading.confidence
        for reading in transcribe(write_label(text), adaptation).readings
        if reading.text == text
    )


def test_corrections_carry_over_to_other_labels_with_that_glyph(ambiguous_one):
    adaptation = Adaptation()
    for text in ("12 kg", "F = 310 N"):
        adaptation = adaptation.add_correction(write_label(text), text)
    assert get_confidence("1.5 m") < 0.5 < get_confidence("1.5 m", adaptation)
    assert get_confidence("7.5 m", adaptation) > 0.9


def test_corrected_ink_reads_as_its_text_in_any_stroke_order():
    strokes = write_label("5 kg")
    adaptation = Adaptation().add_correction(strokes, "6kg").add_correction(strokes, "8kg")
    assert len(adaptation.corrections) == 1
    assert [
        (reading.text, reading.confidence) for reading in transcribe(strokes[::-1], adaptation).readings
    ] == [("8 kg", 1)]


def test_text_that_does_not_fit_the_ink_affects_no_other_label():
    adaptation = Adaptation().add_correction(write_label("25 kg"), "80 kg")
    assert transcribe(write_label("52 N"), adaptation) == transcribe(write_label("52 N"))


def test_removal_undoes_a_correction(ambiguous_one):
    strokes, original = write_label("12 kg"), Adaptation()
    restored = original.add_correction(strokes, "12 kg").remove_correction(strokes)
    assert restored == original == Adaptation()
    assert transcribe(strokes, restored) == transcribe(strokes)


def test_adaptation_survives_json_and_pickle():
    adaptation = Adaptation().add_correction(write_label("μ = 0.2"), "μ = 0.2")
    assert Adaptation.from_json(adaptation.to_json()) == pickle.loads(pickle.dumps(adaptation)) == adaptation


@pytest.mark.parametrize("text", ["", "[]", '{"corrections": [{"strokes": [[]], "text": "5"}]}'])
def test_malformed_json_raises_input_error(text):
    with pytest.raises(InputError, match="handwriting adaptation"):
        Adaptation.from_json(text)


def test_correction_needs_ink_and_a_label():
    with pytest.raises(InputError, match="'five' is not a label"):
        Adaptation().add_correction(write_label("5"), "five")
    with pytest.raises(InputError, match="0 corrected strokes"):
        Adaptation().add_correction([], "5")
