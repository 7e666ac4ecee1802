"""An explanation with its math typeset and its diagrams drawn. This is the slow part, for a worker."""

import re
from dataclasses import dataclass, replace

from recognizer.geometry import Point
from sketch.explanation.steps import Construction, Explanation, FreeBodyDiagram, Line, Step, Term
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.parts import Mechanism
from sketch.render.chart_sets import ChartSet
from sketch.render.constructions import draw_construction
from sketch.render.free_bodies import Picture, draw_free_body, draw_point_labels
from sketch.render.shapes import MathOutline, Shape
from sketch.render.typesetting import split_latex, typeset_runs
lazy from sketch.explanation.bare_names import bind_bare_names
lazy from sketch.explanation.derivation import explain_mechanism
lazy from sketch.render.chart_steps import generate_chart_steps

PENDING_SENTENCE = "Working it out…"
MIN_TRUSS_JOINT_COUNT = 3
TRUSS_HINT = "Tap a joint for its free body, or draw a line through the truss for a section."
_REMARK_PATTERN = re.compile(r"(.+?)\s*\\quad\s*\\text\{\(([^{}\\]*)\)\}")


@dataclass(frozen=True)
class TypesetLine:
    """A line of working as runs, between which it may break. A run is (outline, arrow id or None)."""

    runs: tuple[tuple[MathOutline, str | None], ...]
    question: tuple[MathOutline, ...] = ()  # of a result only: what shows while results are hidden
    remark: str = ""  # plain text after the math, such as the meaning of a symbol


@dataclass(frozen=True)
class TypesetStep:
    """A step of working. Its terms refer to the arrows of `picture`."""

    heading: str
    sentence: str
    lines: tuple[TypesetLine, ...] = ()
    picture: Picture | None = None
    chart_sets: tuple[ChartSet, ...] = ()  # the board shows one at a time, below the lines
    hint: str = ""  # what the pen can do with it on the board
    joint: Point | None = None  # the position of the pin that it isolates, in page units


@dataclass(frozen=True, eq=False)
class Working:
    """The typeset steps of an explanation, or the `reason` why there are none."""

    steps: tuple[TypesetStep, ...] = ()
    reason: str | None = None
    point_labels: tuple[Shape, ...] = ()  # in page units: the steps' names for the figure's points

    @property
    def has_truss(self) -> bool:
        """Whether it solves a truss at rest, which a section can cut."""
        return any(step.hint == TRUSS_HINT for step in self.steps)

    @property
    def pictures(self) -> list[Picture]:
        """The distinct pictures of the steps, in order of first use."""
        return list(dict.fromkeys(step.picture for step in self.steps if step.picture))


def derive_working(mechanism: Mechanism, section: tuple[Point, Point] | None = None) -> Working:
    """Return the typeset explanation of `mechanism` with any `section` through a truss, then its charts."""
    working = typeset_explanation(explain_mechanism(mechanism, section), mechanism)
    chart_steps = [
        TypesetStep(step.heading, step.sentence, chart_sets=step.chart_sets, hint=step.hint)
        for step in generate_chart_steps(CompiledModel(bind_bare_names(mechanism)))
    ]
    if not chart_steps:
        return working
    steps = working.steps or [TypesetStep("No equations", working.reason or "")]
    return replace(working, steps=(*steps, *chart_steps), reason=None)


def derive_preview(mechanism: Mechanism) -> Working:
    """Return the working of `mechanism` with only its first step complete, which is several times faster."""
    explanation = explain_mechanism(mechanism, is_preview=True)
    steps = [
        *explanation.steps[:1],
        *(Step(step.heading, PENDING_SENTENCE) for step in explanation.steps[1:]),
    ]
    return typeset_explanation(replace(explanation, steps=tuple(steps)), mechanism)


def typeset_explanation(explanation: Explanation, mechanism: Mechanism) -> Working:
    """Return `explanation`, which is of `mechanism`, ready to lay out."""
    diagrams = list(
        dict.fromkeys(s.diagram for s in explanation.steps if isinstance(s.diagram, FreeBodyDiagram))
    )
    is_truss = sum(not diagram.part_ids for diagram in diagrams) >= MIN_TRUSS_JOINT_COUNT
    steps, named_points = [], [point for diagram in diagrams for point in diagram.points]
    for step in explanation.steps:
        title = step.heading.removeprefix("Free body: ")
        title, picture, joint = title[:1].upper() + title[1:], None, None
        if isinstance(diagram := step.diagram, Construction):
            picture = draw_construction(diagram, title.partition(":")[0])
            named_points += [entry for entry in diagram.points if entry[0].isupper() and entry[0] != "I"]
        elif diagram:
            is_large = len(diagrams) == 1 or len(diagram.part_ids) > 2
            picture, joint = (
                draw_free_body(diagram, mechanism, title, is_large),
                None if diagram.part_ids else diagram.position,
            )
        hint = TRUSS_HINT if is_truss and step.heading == "Determinacy" else ""
        steps.append(
            TypesetStep(
                step.heading,
                step.sentence,
                tuple(map(_typeset_line, step.lines)),
                picture,
                hint=hint,
                joint=joint,
            )
        )
    labels = draw_point_labels(dict(named_points), mechanism)
    return Working(tuple(steps), explanation.reason, tuple(labels))


def _typeset_line(line: Line) -> TypesetLine:
    match = None if line.terms else _REMARK_PATTERN.fullmatch(line.latex)
    latex, remark = match.groups() if match else (line.latex, "")
    latex_runs = split_latex(latex)
    terms = [
        Term(run, term.arrow_id) for term in line.terms or [Term(latex)] for run in split_latex(term.latex)
    ]
    outlines = typeset_runs([term.latex for term in terms])
    runs = tuple(zip(outlines, (term.arrow_id for term in terms), strict=True))
    if not line.is_result:
        return TypesetLine(runs, remark=remark)
    name_runs = next((latex_runs[:index] for index, run in enumerate(latex_runs) if run.startswith("=")), [])
    question = typeset_runs([*name_runs, r"= \text{?}"] if name_runs else [r"\text{?}"])
    return TypesetLine(runs, tuple(question), remark)
