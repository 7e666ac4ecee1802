"""A log-linear model of which reading of a label is meant, given the rest of its figure.

It combines the recognizer's probability with how labels are usually written: `I` names an inertia, and
`180 rpm` is more common than `1.80 rpm`. `benchmarks.fitting.label_context` fits context_model.json.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
lazy from scipy.special import softmax

from recognizer.geometry import Floats
from sketch.reading.binding.assignment import list_statement_targets
from sketch.reading.binding.statements import MAX_MULTIPLE, Statement
from sketch.reading.binding.targets import NEAR_DISTANCE, TargetIndex
from sketch.reading.marks import Mark

MIN_UNLISTED_PROBABILITY = 1e-4

type Features = dict[str, float]


def compute_probabilities(alternatives: Sequence[Features]) -> Floats:
    """Return the probability of each of `alternatives`, of which exactly one is right."""
    weights = _load_weights()
    return softmax(
        [sum(weights.get(name, 0.0) * value for name, value in features.items()) for features in alternatives]
    )


def compute_unlisted_features(statements: Sequence[Statement]) -> Features:
    """Return the features of the hypothesis that a label says none of its `statements`."""
    probability = 1 - sum(entry.probability for entry in statements if not entry.is_implied)
    return {"log probability": math.log(max(probability, MIN_UNLISTED_PROBABILITY)), "unlisted": 1.0}


def compute_context_features(
    statements: Mapping[Mark, Sequence[Statement]], index: TargetIndex
) -> dict[Mark, list[Features]]:
    """Return the features of each of `statements` that do not depend on how the other labels are bound."""
    token_counts = {label: _count_tokens(entries) for label, entries in statements.items()}

    def compute_features(label: Mark, statement: Statement) -> Features:
        def count_elsewhere(token: str) -> float:
            return min(
                1.0,
                sum(counts.get(token, 0.0) for other, counts in token_counts.items() if other is not label),
            )

        reading, name = statement.reading, statement.reference or statement.name
        features = dict.fromkeys(_list_spelling_features(statement), 1.0)
        features["log probability"] = math.log(statement.probability)
        if reading.unit:
            features["unit elsewhere"] = count_elsewhere(f"unit {reading.unit}")
        if name:
            features["name linked"] = count_elsewhere(
                f"{'definition' if statement.reference else 'use'} {name}"
            )
            features["letter elsewhere"] = count_elsewhere(f"letter {name[0]}")
        if subscript := name.partition("_")[2]:
            features["subscript names a part"] = count_elsewhere(f"use {subscript}")
        if name and not statement.reference:
            features["name defined elsewhere"] = count_elsewhere(f"definition {name}")
        if reading.reference:
            features["reference elsewhere"] = count_elsewhere(f"letter {name[0]}")
        if statement.values and "restitution" not in statement.values:
            costs = [target.cost for target in list_statement_targets(label, statement, index)]
            if not costs:
                features["no target"] = 1.0
            else:  # a named value may stand anywhere; an unnamed one stands by its part
                key = "question" if reading.is_question else "named" if name else "unnamed"
                features[f"{key} target cost"] = float(np.clip(min(costs), 0, NEAR_DISTANCE + 1))
        return features

    return {
        label: [compute_features(label, entry) for entry in entries] for label, entries in statements.items()
    }


def _count_tokens(statements: Sequence[Statement]) -> dict[str, float]:
    """Return the probability that a label with `statements` has each unit, name and initial letter."""
    counts: dict[str, float] = defaultdict(float)
    for entry in statements:
        tokens = [f"unit {entry.reading.unit}"]
        if name := entry.reference or entry.name:
            tokens += [f"{'use' if entry.reference else 'definition'} {name}", f"letter {name[0]}"]
        for token in tokens:
            counts[token] += entry.probability
    return counts


def _list_spelling_features(statement: Statement) -> list[str]:
    """Return the names of the indicator features of the text of `statement`."""
    reading = statement.reading
    if reading.word:
        return ["word"]
    if reading.is_question:
        kind = "question"
    elif reading.reference:
        kind = "large multiple" if (reading.number or 1) > MAX_MULTIPLE else "multiple"
    elif reading.number is None:
        kind = "name"
    else:
        kind = next(iter(statement.values), "other unit" if reading.unit else "number")
    names = [kind, *["implied"] * statement.is_implied]
    if name := statement.reference or statement.name:
        letter, _, subscript = name.partition("_")
        names += [f"{kind} named {letter}", *[f"subscript {subscript}"] * bool(subscript)]
        names += [f"letter {letter}"] * (not reading.unit)  # a unit says more about the name
    if reading.unit:
        names.append(f"unit {reading.unit}")
    if reading.number is not None and (match := re.match(r"-?[\d.]+", reading.text.rpartition("= ")[2])):
        pattern = re.sub("[1-9]", "d", match[0])
        names += [f"digits {pattern}", f"first character {match[0][0]}"]
        names += ["leading point"] * pattern.startswith(".") + ["negative"] * pattern.startswith("-")
    return names


@cache
def _load_weights() -> dict[str, float]:
    return json.loads(files(__package__).joinpath("context_model.json").read_bytes())
