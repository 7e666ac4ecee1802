"""Tests of the transcription of labels and lines, with the shipped weights."""

import math
from random import Random

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.handwriting import Transcription, parse_label, transcribe, transcribe_line
from recognizer.handwriting.network import WEIGHTS_PATH
from tests.sketches import draw_spring_mass
from tests.stroke_font import write_label

TEXTS = [
    "5 kg",
    "100 N",
    "k = 2.5 kN/m",
    "m_1 = 4 kg",
    "μ_k = 0.3",
    "θ = 37°",
    "a = ?",
    "-9.8 m/s^2",
    "2M",
    "A",
    "smooth",
    "rough",
]


def get_best_text(strokes):
    return transcribe(strokes).readings[0].text


@pytest.mark.parametrize("text", TEXTS)
def test_label_is_read(text):
    assert get_best_text(write_label(text)) == parse_label(text).text


def test_readings_are_ranked_and_clear_value_is_accepted():
    transcription = transcribe(write_label("m = 25 kg"))
    confidences = [reading.confidence for reading in transcription.readings]
    assert confidences == sorted(confidences, reverse=True)
    assert confidences[0] <= transcription.value_confidence <= sum(confidences) <= 1
    assert transcription.is_accepted


@pytest.mark.parametrize("height", [20, 130])
@pytest.mark.parametrize("angle_deg", [-90, -35, -15, 0, 25, 50])
def test_size_and_slope_are_measured(height, angle_deg):
    transcription = transcribe(write_label("2.5 kg", height=height, angle_rad=math.radians(angle_deg)))
    assert transcription.readings[0].text == "2.5 kg"
    assert transcription.height == pytest.approx(height, rel=0.2)
    assert math.degrees(transcription.angle_rad) == pytest.approx(angle_deg, abs=7)


def test_stroke_order_and_timing_have_no_effect():
    strokes = write_label("F = 7.45 kN")
    shuffled = [
        Stroke(stroke.xy, np.arange(len(stroke))) for stroke in Random(0).sample(strokes, len(strokes))
    ]
    expected, actual = transcribe(strokes).readings[0], transcribe(shuffled).readings[0]
    assert (actual.text, actual.confidence) == (expected.text, pytest.approx(expected.confidence, abs=1e-4))


def test_reversed_strokes_are_read():
    assert get_best_text([Stroke(stroke.xy[::-1]) for stroke in write_label("F = 60 N")]) == "F = 60 N"


def test_joined_letters_are_read():
    *printed, arm, bowl = write_label("3 kg")
    assert get_best_text([*printed, Stroke(np.concatenate([arm.xy, bowl.xy]))]) == "3 kg"


@pytest.mark.parametrize(
    "strokes", [draw_spring_mass()[0], write_label("the huge mast"), write_label("2 = 4 = 6")]
)
def test_drawing_or_prose_is_declined(strokes):
    transcription = transcribe(strokes)
    assert (transcription.readings, transcription.is_accepted) == ((), False)


@pytest.mark.parametrize(
    "point_lists",
    [
        [],
        [[(5, 5)]],
        [[(5, 5), (5, 5)], [(9, 9)]],
        [[(0, 0), (100, 0)]],
        [[(0, 0), (1e300, -1e300)]],
        [[(0, 0), (1e-300, 1e-300)]],
        [[(0, 0), (1, 1)], [(1e8, 0)]],
        [[(x, 0), (x, 9)] for x in range(5000)],
        [np.random.default_rng(0).uniform(0, 50, (20_000, 2))],
    ],
)
@pytest.mark.filterwarnings("error")
def test_absurd_ink_gives_empty_transcription(point_lists):
    strokes = [Stroke(points) for points in point_lists]
    assert transcribe(strokes) == Transcription()
    assert [entry for _, entry in transcribe_line(strokes) if entry.readings] == []


@pytest.mark.parametrize(
    "parts", [["F = 10 N,", "M = 2 kg"], ["smooth", "peg"], ["4 kg,", "θ = 30°,", "a = ?"], ["k = 2,5 N/m"]]
)
@pytest.mark.parametrize("angle_rad", [0, -0.5])
def test_line_is_split_into_labels(parts, angle_rad):
    entries = transcribe_line(write_label(" ".join(parts), angle_rad=angle_rad))
    assert [entry.readings[0].text for _, entry in entries] == [parse_label(part).text for part in parts]
    assert [len(indices) for indices, _ in entries] == [len(write_label(part)) for part in parts]


def test_weights_are_under_four_megabytes():
    assert WEIGHTS_PATH.stat().st_size < 4_000_000


@pytest.mark.parametrize("strokes", draw_spring_mass())
def test_drawing_is_not_accepted(strokes):
    transcription = transcribe(strokes)
    assert not transcription.is_accepted
    assert sum(reading.confidence for reading in transcription.readings if reading.number is not None) < 0.5


def test_dot_at_end_of_stroke_gives_both_readings():
    strokes = write_label("27 kg")
    transcription = transcribe([*strokes, Stroke(strokes[0].xy[-1:] + 1)])
    assert {reading.text for reading in transcription.readings[:2]} == {"27 kg", "2.7 kg"}
    assert not transcription.is_accepted
