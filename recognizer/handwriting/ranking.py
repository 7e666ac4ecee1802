"""Turns the network's spellings into readings with calibrated probabilities, under the grammar."""

import math
import re
from collections import defaultdict

from recognizer.handwriting.grammar import parse_spelling
from recognizer.handwriting.readings import LabelReading

TEMPERATURE = 1.05  # each spelling's probability is raised to 1 / TEMPERATURE, to calibrate it on real ink
UNGRAMMATICAL_WEIGHT = 0.1  # how strongly a spelling that is no label competes with those that are
UNSEEN_WEIGHT = 0.001  # of all the spellings that the beam search missed
USUAL_REFERENCES = "mMkKLRrFPWwTadhvuθω"  # other letters after a number are usually misread digits or units
LOOKALIKE_PROBABILITY = 0.7  # that a letter which cannot follow a digit is the digit that it resembles

_DIGITS_BY_LOOKALIKE = dict(zip("oOlIzZyYSGbBqg", "00112244566899", strict=True))
# A letter within a number, or a last letter that is no unit.
_LOOKALIKE = re.compile(r"(?<=[\d.])(?:[oOlIzZyYSGbBqg](?=\d)|[oOIzZyYSGq]$)")
_SINGLE_BAR_EQUATION = re.compile(r"[^\W\d](_\w)?-\d")  # the bars of `=` have merged, or one is lost
_AMBIGUOUS_COMMA = re.compile(r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,.])")


# Patterns of canonical text that the network proposes too often, each with a factor on its probability.
_RARE_PATTERNS = [
    (re.compile(pattern), factor)
    for pattern, factor in (
        (r"^[^=]_\d+$", 0.3),  # a bare name with a subscript, against a number with a small last digit
        (r"^[bgGlIoOqQsSzZδ]_\d+$", 0.1),  # the same, where the letter resembles a digit
        (r"\d g$", 0.2),  # against a last digit 9
        (r"\d kW$", 0.1),  # against kN
        (r"\d s$", 0.3),  # against a last digit 5
        (r"(^|= )\d°", 0.3),  # against a last digit 0
        (r"(^|= )10[⁰¹²³⁴⁵⁶⁷⁸⁹]", 0.2),  # a power of ten without a mantissa
        (r"= [^\d?.-]", 0.2),  # a name after `=`
    )
]


def score_readings(spellings: dict[str, float]) -> dict[LabelReading, float]:
    """Return the probability of each reading of `spellings`. The remainder to 1 is that of no label."""
    weights: dict[LabelReading, float] = defaultdict(float)
    error_weight = max(0, 1 - sum(spellings.values()))
    for spelling, probability in spellings.items():
        for variant, fraction in _list_variants(spelling):
            weight = fraction * probability ** (1 / TEMPERATURE)
            if reading := parse_spelling(variant):
                plausibility = _get_plausibility(reading)
                prior = math.prod(
                    factor for pattern, factor in _RARE_PATTERNS if pattern.search(reading.text)
                )
                weights[reading] += weight * plausibility * prior
                weight *= 1 - plausibility
            error_weight += weight
    total_weight = sum(weights.values()) + UNGRAMMATICAL_WEIGHT * error_weight + UNSEEN_WEIGHT
    return {reading: weight / total_weight for reading, weight in weights.items()}


def _list_variants(spelling: str) -> list[tuple[str, float]]:
    """Return the meanings of `spelling` with their probabilities: `1,250` is either 1250 or 1.25."""
    if _SINGLE_BAR_EQUATION.match(spelling):
        return [(spelling, 0.9), (spelling.replace("-", "=", 1), 0.1)]
    if _LOOKALIKE.search(spelling):
        corrected = _LOOKALIKE.sub(lambda letter: _DIGITS_BY_LOOKALIKE[letter[0]], spelling)
        return [(spelling, 1 - LOOKALIKE_PROBABILITY), (corrected, LOOKALIKE_PROBABILITY)]
    if not (match := _AMBIGUOUS_COMMA.search(spelling)):
        return [(spelling, 1.0)]
    thousands_probability = {"000": 0.99, "00": 0.9, "0": 0.7}.get(match[2][len(match[2].rstrip("0")) :], 0.4)
    decimal_spelling = _AMBIGUOUS_COMMA.sub(r"\1.\2", spelling)
    return [(spelling, thousands_probability), (decimal_spelling, 1 - thousands_probability)]


def _get_plausibility(reading: LabelReading) -> float:
    """Return the fraction of a grammatical `reading` that does not count as an error."""
    if reading.reference and reading.reference[0] not in USUAL_REFERENCES:
        return 0.02
    if re.search(r"(^|= )-?0\d", reading.text):  # a leading zero suggests a missed decimal point
        return 0.3
    return 1.0
