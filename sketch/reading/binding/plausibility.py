"""The likelihood of each transcription of a label, given the drawing and the usual ranges of values.

Figures are not to scale, but they are seldom wrong by the factor that separates a 1 from a 7.
"""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from recognizer.geometry import Floats
from sketch.reading.binding.context_model import Features
from sketch.reading.binding.statements import Statement
from sketch.reading.figure import Given

MIN_LIKELIHOOD = 0.02  # of a value that contradicts the drawing
ANGLE_SIGMA_RAD = math.radians(18)
LOG_LENGTH_SIGMA = 0.35
LOG_SCALES = np.arange(-3.0, 14.0, 0.1)  # logarithms of page units per metre
MAX_USUAL_FRICTION = 1.2


def compute_scale_likelihood(given: Given, statements: Sequence[Statement]) -> Floats:
    """Return the likelihood of each of `LOG_SCALES`, if the label of `given` is one of `statements`."""
    terms = (entry.probability * _compute_scale_kernel(given, entry) for entry in statements)
    return sum(terms, np.full(len(LOG_SCALES), MIN_LIKELIHOOD))


def compute_drawing_features(
    statement: Statement,
    top: Statement,
    given: Given | None,
    scale_likelihoods: Sequence[Floats],
    habits: set[tuple[str, str]],
) -> Features:
    """Return the features of how well `statement` fits the drawn size of `given`, and the writer's `habits`.

    `top` is the label's first statement, and `scale_likelihoods` are those of the other labels.
    """
    likelihood = 1.0
    drawn, value = given and _measure_drawn(given), given and statement.values.get(given.measure)
    if given and drawn and value and given.measure == "angle":
        likelihood = math.exp(-(((value - drawn) / ANGLE_SIGMA_RAD) ** 2) / 2)
    elif given and drawn and value and scale_likelihoods:
        posterior = np.prod([entry / entry.max() for entry in scale_likelihoods], axis=0)
        likelihood = float(np.max(posterior * _compute_scale_kernel(given, statement)) / posterior.max())
    friction = statement.values.get("friction") or statement.values.get("static_friction") or 0.0
    substitutions = find_digit_substitutions(top, statement)
    return {
        "drawing": math.log(max(MIN_LIKELIHOOD, likelihood)),
        "high friction": friction > MAX_USUAL_FRICTION,
        "habit": bool(substitutions) and substitutions <= habits,
    }


def find_digit_substitutions(first: Statement, second: Statement) -> set[tuple[str, str]]:
    """Return the pairs of digits in which the text of `first` differs from that of `second`."""
    texts = first.reading.text, second.reading.text
    if len(texts[0]) != len(texts[1]):
        return set()
    return {(a, b) for a, b in zip(*texts, strict=True) if a != b and a.isdigit() and b.isdigit()}


def _compute_scale_kernel(given: Given, statement: Statement) -> Floats:
    drawn, value = _measure_drawn(given), statement.values.get(given.measure)
    if given.measure == "angle" or not drawn or not value or value < 0:
        return np.zeros(len(LOG_SCALES))
    return np.exp(-(((LOG_SCALES - math.log(drawn / value)) / LOG_LENGTH_SIGMA) ** 2) / 2)


def _measure_drawn(given: Given) -> float | None:
    """Return the drawn size of what `given` measures, in page units or radians, or None."""
    mark = given.mark
    match given.measure, mark and mark.kind:
        case "angle", "arc" if mark:
            centre, start, _, end = mark.points
            return abs(cmath.phase((end - centre) * (start - centre).conjugate()))
        case "length", "dimension" if mark:
            return abs(mark.points[1] - mark.points[0]) or None
        case "radius", "circle" if mark and given.name[:1] not in ("d", "D"):
            return mark.radius or None
    return None
