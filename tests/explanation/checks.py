"""Checks that every explanation must pass, and figures that several test modules use."""

import math
import pickle
import re

import numpy as np

from sketch.explanation.derivation import explain_mechanism
from sketch.explanation.formatting import format_latex
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81
FUNCTIONS = {name: getattr(math, name) for name in ("sin", "cos", "pi")}


def compute_residuals(explanation, unknowns):
    values = FUNCTIONS | explanation.given | dict(zip(explanation.solution, unknowns, strict=True))
    sources = ("({}) - ({})".format(*equation.split("=")) for equation in explanation.equations)
    return np.array([eval(source, {"__builtins__": {}}, values) for source in sources])


def get_step(explanation, heading):
    return next(step for step in explanation.steps if step.heading.startswith(heading))


def list_line_texts(explanation, heading):
    return [line.text for line in get_step(explanation, heading).lines]


def build_truss(pairs, supports):
    """Return a unit square of light rods between the corners `pairs`, pushed sideways at the top left."""
    builder, corners = MechanismBuilder(), (400 + 700j, 600 + 700j, 600 + 500j, 400 + 500j)
    rods = {pair: builder.add_part("rod", *(corners[i] for i in pair), mass="light") for pair in pairs}
    for index, corner in enumerate(corners):
        part_ids = [rod for pair, rod in rods.items() if index in pair]
        if index in supports:
            builder.add_support(corner, *part_ids, kind=supports[index])
        else:
            builder.add_pin(corner, *part_ids)
    builder.add_arrow(corners[3] - 100, corners[3], rods[2, 3], force_n=1000)
    return builder.mechanism


def explain_completely(mechanism, section=None):
    """Return the explanation of `mechanism`, after asserting that its equations determine its solution."""
    explanation = explain_mechanism(mechanism, section)
    assert explanation.reason is None
    assert not any("not derived" in step.heading for step in explanation.steps)
    assert not any(re.search(r"\d\.\d", equation) for equation in explanation.equations)
    unknowns = np.array(list(explanation.solution.values()))
    residuals, increments = compute_residuals(explanation, unknowns), 1e-6 * np.maximum(np.abs(unknowns), 1)
    jacobian = np.transpose(
        [compute_residuals(explanation, unknowns + i) - residuals for i in np.diag(increments)]
    )
    row_norms = np.linalg.norm(jacobian, axis=1)
    assert np.all(np.abs(residuals) < 100 * row_norms)
    assert np.linalg.matrix_rank(jacobian / row_norms[:, None], 1e-9) == len(unknowns)
    for step in explanation.steps:
        arrow_ids = {arrow.id for arrow in getattr(step.diagram, "arrows", ())}
        assert {term.arrow_id for line in step.lines for term in line.terms} <= {None, *arrow_ids}
    assert format_latex(explanation).isascii()
    assert pickle.loads(pickle.dumps(explanation)) == explanation
    return explanation
