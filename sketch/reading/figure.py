"""A figure's marks, with what its labels say about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from recognizer.handwriting import LabelReading
from sketch.reading.marks import Mark

STRING_NAMES = ("T", "string", "rope", "cable", "cord", "wire", "chain", "thread")

type Measure = Literal[
    "mass",  # also from a weight that is written on a body
    "inertia",
    "gyration",
    "force",
    "torque",
    "stiffness",
    "torsion_stiffness",
    "damping",
    "load_intensity",
    "speed",
    "angular_speed",
    "acceleration",
    "friction",
    "static_friction",
    "restitution",
    "compression",
    "length",
    "radius",
    "angle",
]


@dataclass(frozen=True, eq=False)
class Given:
    """One value that a label gives to a mark."""

    measure: Measure
    value: float | None  # SI and radians; None for a question such as `P = ?`, or a name without a value
    label: Mark  # the text that holds the number or the question
    mark: Mark | None  # None: it applies to the whole figure, as a listed `μ` or `e` does
    at: complex  # the point of `mark` that the label refers to
    name: str = ""
    is_question: bool = False
    site: Mark | None = None  # the text that stands by `mark`: `label` itself, or a use of its name
    via: Mark | None = None  # the leader or radius arrow that leads to `mark`
    rivals: tuple[Mark, ...] = ()  # other marks without such a value that fit about as well
    is_shared: bool = False  # copied from a like mark


@dataclass(frozen=True)
class LabelChoice:
    """The transcription of a text mark that fits the figure best, and the probability of its value."""

    reading: LabelReading
    confidence: float


@dataclass(frozen=True)
class Figure:
    """The marks of one region, and their labels' meaning."""

    marks: tuple[Mark, ...]  # without the annotations
    # Text, dimensions, dashed lines, angle arcs, slope triangles, leaders, radius arrows and axes.
    annotations: tuple[Mark, ...] = ()
    givens: tuple[Given, ...] = ()
    # The bare names and words beside each mark, such as `T`, `A_y`, `G`, `string`, `fixed` or `peg`.
    names: Mapping[Mark, tuple[str, ...]] = field(default_factory=dict)
    choices: Mapping[Mark, LabelChoice] = field(default_factory=dict)

    def get_givens(self, mark: Mark, *measures: Measure) -> list[Given]:
        """Return the values of `mark` that are one of `measures`, or all of its values."""
        return [
            given
            for given in self.givens
            if given.mark is mark and (not measures or given.measure in measures)
        ]
