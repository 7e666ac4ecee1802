"""A hand-written explanation, so that tests of its presentation do not depend on the derivation."""

import math

import numpy as np

from sketch.explanation.steps import Arrow, Explanation, FreeBodyDiagram, Line, Step, Term

RESULT_LATEX = r"a = 2.99\,\mathrm{m/s^2}"


def create_line(*terms):
    terms = tuple(Term(*term) for term in terms)
    return Line(" ".join(term.latex for term in terms), "", terms)


def create_explanation(mechanism, extra_line_count=0):
    """Return four steps, with one diagram each for the first two, both of the first block of `mechanism`."""
    block = next(part for part in mechanism.parts if part.kind == "block")
    centre = tuple(np.mean(block.points, axis=0).tolist())
    along, normal = (math.cos(0.5), -math.sin(0.5)), (-math.sin(0.5), -math.cos(0.5))
    against = (-along[0], -along[1])
    on_slope = FreeBodyDiagram(
        (block.id,),
        centre,
        (
            Arrow("W", "m_1 g", "m_1 g", centre, (0, 1)),
            Arrow("W", r"m_1 g \sin\theta", "", centre, against, "component"),
            Arrow("W", r"m_1 g \cos\theta", "", centre, (-normal[0], -normal[1]), "component"),
            Arrow("N", "N", "N", centre, normal, is_pushing=True),
            Arrow("T", "T", "T", centre, along),
            Arrow("f", "f", "f", centre, against),
            Arrow("a", "a", "a", centre, along, "acceleration"),
        ),
        (along, normal),
    )
    hanging = FreeBodyDiagram(
        (block.id,),
        centre,
        (
            Arrow("W", "m_2 g", "m_2 g", centre, (0, 1)),
            Arrow("T", "T", "T", centre, (0, -1)),
            Arrow("M", "M_A", "M_A", centre, kind="moment"),
        ),
    )
    slope_line = create_line(("T", "T"), (r"- m_1 g \sin\theta", "W"), ("- f", "f"), ("=",), ("m_1 a", "a"))
    solution_latex = r"a = \frac{g\left(m_2 - m_1 \sin\theta - \mu m_1 \cos\theta\right)}{m_1 + m_2}"
    return Explanation(
        steps=(
            Step("Block 1", "Resolve along the slope.", (slope_line,), on_slope),
            Step(
                "Block 2", "It descends.", (create_line(("m_2 g", "W"), ("- T", "T"), ("= m_2 a",)),), hanging
            ),
            Step(
                "Solve",
                "",
                (Line(solution_latex, ""), *(Line(f"x_{{{n}}} = y", "") for n in range(extra_line_count))),
            ),
            Step("Answer", "Substitute the values.", (Line(RESULT_LATEX, "", is_result=True),)),
        )
    )
