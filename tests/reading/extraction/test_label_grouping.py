"""Tests of the corrections to the stroke classifier's labels."""

from dataclasses import replace

import numpy as np

from recognizer import Stroke
from recognizer.roles import classify_strokes
from sketch.reading.extraction.text import transcribe_labels
from tests.stroke_font import write_label


def transcribe_with_unlinked_stroke(strokes, index):
    roles = classify_strokes(strokes)
    link_scores = np.where((roles.links == index).any(axis=1), -1.0, 1.0)
    return transcribe_labels(strokes, replace(roles, link_scores=link_scores), range(len(strokes)))


def test_unlinked_decimal_point_joins_its_number():
    strokes = write_label("2.6 m")
    point_index = min(range(len(strokes)), key=lambda index: strokes[index].length)
    (label,) = transcribe_with_unlinked_stroke(strokes, point_index)
    assert label.ranked[0][0] == "2.6 m"


def test_unlinked_dot_beside_a_label_stays_separate():
    strokes = [Stroke([(370, 300), (371, 301)]), *write_label("26 m", origin=(400, 300))]
    labels = transcribe_with_unlinked_stroke(strokes, 0)
    assert sorted(len(label.strokes) for label in labels) == [1, len(strokes) - 1]


def test_decimal_point_that_is_linked_to_a_distant_label_joins_its_own():
    upper, lower = write_label("2.6 m", origin=(400, 300)), write_label("40 kg", origin=(300, 420))
    strokes = [*upper, *lower]
    roles = classify_strokes(strokes)
    point_index = min(range(len(upper)), key=lambda index: upper[index].length)
    is_lower = np.array([index >= len(upper) or index == point_index for index in range(len(strokes))])
    link_scores = np.where(is_lower[roles.links[:, 0]] == is_lower[roles.links[:, 1]], 1.0, -1.0)
    labels = transcribe_labels(strokes, replace(roles, link_scores=link_scores), range(len(strokes)))
    assert sorted(label.ranked[0][0] for label in labels) == ["2.6 m", "40 kg"]
