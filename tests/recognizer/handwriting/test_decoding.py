"""Tests of the CTC algorithms against enumeration of all paths, and of the ranking of spellings."""

from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest

from recognizer.handwriting import ACCEPTANCE_THRESHOLD
from recognizer.handwriting.ctc import align_classes, search_spellings
from recognizer.handwriting.ranking import score_readings
from recognizer.handwriting.vocabulary import ALPHABET

FRAME_COUNT, CLASS_COUNT = 4, 3


@pytest.fixture
def probabilities():
    weights = np.random.default_rng(0).uniform(0.2, 1, (FRAME_COUNT, CLASS_COUNT))
    return weights / weights.sum(1, keepdims=True)


def enumerate_paths(probabilities):
    for path in product(range(CLASS_COUNT), repeat=FRAME_COUNT):
        classes = [index for index, _ in groupby(path) if index]
        yield list(path), classes, probabilities[range(FRAME_COUNT), path].prod()


def score_texts(spellings):
    return {reading.text: confidence for reading, confidence in score_readings(spellings).items()}


def test_beam_search_sums_over_all_alignments(probabilities):
    expected = Counter()
    for _, classes, probability in enumerate_paths(probabilities):
        expected["".join(ALPHABET[index] for index in classes)] += probability
    actual = {spelling: value for spelling, value in search_spellings(probabilities).items() if value}
    assert actual == pytest.approx(dict(expected))


@pytest.mark.parametrize("classes", [[1], [1, 1], [2, 1, 2]])
def test_alignment_finds_most_probable_path(probabilities, classes):
    probability, expected_path = max(
        (p, path) for path, spelled, p in enumerate_paths(probabilities) if spelled == classes
    )
    path, log_probability = align_classes(probabilities, classes)
    assert (path.tolist(), log_probability) == (expected_path, pytest.approx(np.log(probability)))


def test_alignment_is_impossible_with_too_few_frames(probabilities):
    assert align_classes(probabilities, [1, 1, 1])[1] == -np.inf


def test_spellings_of_one_reading_are_merged():
    assert score_texts({"2.5kg": 0.5, "2,5Kg": 0.5}) == {"2.5 kg": pytest.approx(1, abs=0.01)}


def test_comma_before_three_digits_is_never_accepted_unless_they_are_zeros():
    confidences = score_texts({"1,250kg": 1.0})
    assert confidences.keys() == {"1250 kg", "1.250 kg"}
    assert max(confidences.values()) < ACCEPTANCE_THRESHOLD < score_texts({"15,000kg": 1.0})["15000 kg"]


@pytest.mark.parametrize("spellings", [{"05kg": 1.0}, {"2l": 1.0}, {"m-5kg": 1.0}, {"5kq": 0.9, "5kg": 0.1}])
def test_suspicious_spelling_is_not_accepted(spellings):
    assert 0 < max(score_texts(spellings).values()) < ACCEPTANCE_THRESHOLD


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [("2O4g7", "20497"), ("1.S5kg", "1.55 kg"), ("18y", "184"), ("5g", "5 g"), ("2lb", "2 lb")],
)
def test_letter_that_cannot_follow_a_digit_is_read_as_a_digit(spelling, expected):
    scores = score_readings({spelling: 1.0})
    assert max(scores, key=scores.get).text == expected
