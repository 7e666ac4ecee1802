"""Tests of which handwritten values are marked as hard to read, from ink to warnings."""

import pytest

from recognizer import Stroke
from sketch.mechanism.analysis import analyse
from sketch.mechanism.report import report
from tests.reading.helpers import flatten_strokes, read_sketch
from tests.sketches import draw_spring_mass
from tests.stroke_font import write_label

MASS_ORIGIN = (1000, 545)


def list_warnings(mass_strokes):
    stiffness_strokes = write_label("k = 200 N/m", (970, 350))
    mechanism = read_sketch([*flatten_strokes(draw_spring_mass()), *stiffness_strokes, *mass_strokes])
    return [warning["message"] for warning in report(mechanism, analyse(mechanism))["warnings"]]


@pytest.mark.parametrize("text", ["12 kg", "1.2 kg", "27 kg", "M = 40 kg"])
def test_clear_value_is_not_marked(text):
    assert list_warnings(write_label(text, MASS_ORIGIN)) == []


@pytest.mark.parametrize("text", ["12 kg", "27 kg", "25 kg"])
def test_dot_that_is_either_a_bounce_or_a_decimal_point_is_marked(text):
    strokes = write_label(text, MASS_ORIGIN)
    (warning,) = list_warnings([*strokes, Stroke(strokes[0].xy[-1:] + 1)])
    assert "hard to read" in warning
