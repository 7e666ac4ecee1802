"""Tests of the label grammar."""

import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fitting.handwriting.texts import sample_label
from recognizer.handwriting import parse_label
from recognizer.handwriting.vocabulary import ALPHABET, UNITS, WORDS


@pytest.mark.parametrize(
    ("text", "name", "number", "unit"),
    [
        ("k = 2.5 kN/m", "k", 2.5, "kN/m"),
        ("m₁=2,5Kg", "m_1", 2.5, "kg"),
        ("μk = .25", "μ_k", 0.25, None),
        ("v_max = −3 m s⁻¹", "v_max", -3, "m/s"),
        ("AB = 4 ft", "AB", 4, "ft"),
        ("mass = 12 lbs", "mass", 12, "lb"),
        ("150,000 kg", None, 150_000, "kg"),
        ("1 200.5 N", None, 1200.5, "N"),
        ("0,125 m", None, 0.125, "m"),
        ("3/4 in", None, 0.75, "in"),
        ("2.5×10³ N/m", None, 2500, "N/m"),
        ("10^-2 m", None, 0.01, "m"),
        ("θ = π/6 rad", "θ", math.pi / 6, "rad"),
        ("30 deg", None, 30, "°"),
        ("5 Nm", None, 5, "N·m"),
        ("I = 0.4 kg m^2", "I", 0.4, "kg·m²"),
        ("2m", None, 2, "m"),
        ("F = 10 N,", "F", 10, "N"),
        ("T_1", "T_1", None, None),
    ],
)
def test_label_gives_name_number_and_unit(text, name, number, unit):
    reading = parse_label(text)
    assert (reading.name, reading.number, reading.unit, reading.reference) == (name, number, unit, None)


@pytest.mark.parametrize(
    ("text", "number", "reference"),
    [("2M", 2, "M"), ("m_B = 3m_A", 3, "m_A"), ("L/4", 0.25, "L"), ("mg", 1, "mg"), ("2mg", 2, "mg")],
)
def test_multiple_gives_factor_and_reference(text, number, reference):
    reading = parse_label(text)
    assert (reading.number, reading.reference, reading.unit) == (number, reference, None)


def test_question_has_name_and_no_number():
    reading = parse_label("α=?")
    assert (reading.text, reading.name, reading.number, reading.is_question) == ("α = ?", "α", None, True)


def test_every_unit_and_word_parses_to_itself():
    assert [parse_label(f"7 {unit}").unit for unit in UNITS] == list(UNITS)
    assert [parse_label(word.upper()).word for word in WORDS] == list(WORDS)


@pytest.mark.parametrize(
    "text",
    ["", "=", "-", "m =", "= 5", "kg", "hello", "1.2.3", "1/0", "1 1/2", "5 parsecs", "a = b = 1", "9" * 400],
)
def test_other_text_is_no_label(text):
    assert parse_label(text) is None


def test_canonical_text_parses_to_same_reading():
    rng = Random(0)
    readings = [parse_label(sample_label(rng)) for _ in range(2000)]
    assert readings.count(None) < 20
    assert [reading for reading in readings if reading and parse_label(reading.text) != reading] == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(ALPHABET + "²٣ ", max_size=12) | st.text(max_size=12))
def test_any_text_gives_finite_number_or_none(text):
    reading = parse_label(text)
    assert reading is None or reading.number is None or math.isfinite(reading.number)
