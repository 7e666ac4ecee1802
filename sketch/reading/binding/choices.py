"""The choice of one statement for each label, jointly with the assignment of the values."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sketch.reading.binding.assignment import assign_values
from sketch.reading.binding.context_model import (
    Features,
    compute_context_features,
    compute_probabilities,
    compute_unlisted_features,
)
from sketch.reading.binding.plausibility import (
    compute_drawing_features,
    compute_scale_likelihood,
    find_digit_substitutions,
)
from sketch.reading.binding.statements import Statement, create_statement
from sketch.reading.binding.targets import TargetIndex
from sketch.reading.figure import Given, Measure
from sketch.reading.marks import Mark

ROUND_COUNT = 3
MIN_NAME_CONFIDENCE = 0.5  # a less certain name or word stays ink, and says nothing about its part
MAX_IMPLIED_UNIT_COST = 0.8  # of the dimension line or arc that a number without a unit stands by
_COEFFICIENT = re.compile(r"\w((_[sk])? = 0?\.\d+)")  # a fraction without a unit, whatever its letter seems
_DOTLESS_QUESTION = re.compile(r"(.+ = )[127]")  # what a question mark resembles without its dot


@dataclass(frozen=True)
class Choices:
    """The most probable statement of each label, and the values that those statements give."""

    best: Mapping[Mark, Statement]
    confidences: Mapping[Mark, float]  # the probability of each best statement's value
    givens: Sequence[Given]
    features: Mapping[Mark, Sequence[Features]]  # of each statement, and last of a reading that is not listed


def add_implied_statements(
    statements: Mapping[Mark, list[Statement]], index: TargetIndex
) -> dict[Mark, list[Statement]]:
    """Return `statements` with completions of the readings whose number means nothing as it stands.

    A number by a dimension line has the unit of the other lengths, and one by an arc is in degrees.
    A named fraction may be a coefficient of friction, and a lone digit a question mark.
    """
    length_units = Counter(
        entries[0].reading.unit for entries in statements.values() if "length" in entries[0].values
    )
    units: dict[Measure, str | None] = {
        "angle": "°",
        "length": max(length_units, key=length_units.__getitem__, default=None),
    }

    def complete_text(label: Mark, statement: Statement) -> Iterator[str]:
        reading = statement.reading
        if statement.values or reading.unit or reading.reference or not reading.number:
            return
        if not label.picked and (match := _DOTLESS_QUESTION.fullmatch(reading.text)):
            yield f"{match[1]}?"
        if not label.picked and (match := _COEFFICIENT.fullmatch(reading.text)):
            yield f"μ{match[1]}"
        for measure, unit in units.items():
            if unit and any(
                target.mark.kind in ("dimension", "arc") and target.cost < MAX_IMPLIED_UNIT_COST
                for target in index.list_targets(label, measure, "", False)
            ):
                yield f"{reading.text} {unit}"

    return {
        label: entries
        + [
            implied
            for entry in entries
            for text in complete_text(label, entry)
            if (implied := create_statement(text, entry.probability, is_implied=True))
        ]
        for label, entries in statements.items()
    }


def choose_statements(statements: Mapping[Mark, Sequence[Statement]], index: TargetIndex) -> Choices:
    """Return the choice among the `statements` of each label, whose targets are in `index`.

    A first assignment shows what each label measures, and so which of its readings fit the drawing. A digit
    that the drawing corrects in one label is then doubted in the others.
    """
    context_features = compute_context_features(statements, index)
    choices = Choices({}, {}, [], {})
    for _ in range(ROUND_COUNT):
        givens = {
            given.label: given
            for given in choices.givens
            if given.value == choices.best[given.label].values[given.measure]
        }
        scale_likelihoods = {
            label: compute_scale_likelihood(given, statements[label]) for label, given in givens.items()
        }
        substitutions = {
            label: find_digit_substitutions(statements[label][0], entry)
            for label, entry in choices.best.items()
        }
        best, confidences, features = {}, {}, {}
        for label, entries in statements.items():
            others = [likelihood for other, likelihood in scale_likelihoods.items() if other is not label]
            habits = {pair for other, pairs in substitutions.items() if other is not label for pair in pairs}
            features[label] = [
                context | compute_drawing_features(entry, entries[0], givens.get(label), others, habits)
                for context, entry in zip(context_features[label], entries, strict=True)
            ] + [compute_unlisted_features(entries)]
            best[label], confidence = _choose_statement(entries, features[label])
            confidences[label] = 1.0 if label.picked else confidence
        new_givens = choices.givens if best == choices.best else assign_values(best, statements, index)
        choices = Choices(best, confidences, new_givens, features)
    return choices


def _choose_statement(
    statements: Sequence[Statement], features: Sequence[Features]
) -> tuple[Statement, float]:
    """Return the most probable statement of the most probable value, and the probability of that value."""
    probabilities = compute_probabilities(features)[:-1]
    is_same = np.array([[first.has_same_value(second) for first in statements] for second in statements])
    value_probabilities = is_same @ probabilities
    index = max(range(len(statements)), key=lambda index: (value_probabilities[index], probabilities[index]))
    return statements[index], float(value_probabilities[index])
