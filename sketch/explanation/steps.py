"""The result of an explanation: steps, equations and free-body diagrams, as plain picklable data.

Positions are in page units with y down, and directions are unit vectors in the same axes. LaTeX is math-mode
source without delimiters.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

type Point = tuple[float, float]
type ArrowKind = Literal["force", "component", "moment", "distributed", "acceleration", "velocity"]


@dataclass(frozen=True)
class Arrow:
    """A named vector or couple on a free-body diagram.

    force         acts at `position` along `direction`
    component     a force's component along an axis, such as m g sin θ; it has the `id` of that force
    moment        a couple about `position`, in the sense of `is_counterclockwise`
    distributed   the resultant of a distributed load, at its centroid
    acceleration  the positive sense of the body's acceleration; not a force
    velocity      the velocity of the point `position`; not a force
    """

    id: str  # unique among the forces and moments of one diagram, unless they are equal
    latex: str
    text: str
    position: Point
    direction: Point = (0.0, 0.0)  # zero for a moment
    kind: ArrowKind = "force"
    is_counterclockwise: bool = True  # as seen on the page
    is_pushing: bool = False  # the arrow's head, rather than its tail, belongs at `position`


@dataclass(frozen=True)
class FreeBodyDiagram:
    """A body or a joint in isolation, with everything that acts on it."""

    part_ids: tuple[int, ...]  # the parts to draw; empty for a joint, which is a dot at `position`
    position: Point  # the centre of mass, or the joint
    arrows: tuple[Arrow, ...]
    axes: tuple[Point, Point] | None = ((1.0, 0.0), (0.0, -1.0))  # the directions of positive x and y
    points: tuple[tuple[str, Point], ...] = ()  # (name, position) of the points that the equations mention


@dataclass(frozen=True)
class Segment:
    """A line of a construction: a link, a dashed guide, or a vector with its head at `end`."""

    start: Point
    end: Point
    kind: Literal["link", "guide", "vector"]
    latex: str = ""


@dataclass(frozen=True)
class Construction:
    """A drawing to scale, such as a velocity polygon."""

    segments: tuple[Segment, ...]
    points: tuple[tuple[str, Point], ...] = ()  # (LaTeX name, position)
    angles: tuple[tuple[str, Point, Point, Point], ...] = ()  # (LaTeX name, vertex, a point on each side)


@dataclass(frozen=True)
class Term:
    """A run of a line's LaTeX, such as one signed term of an equation."""

    latex: str  # valid on its own
    arrow_id: str | None = None  # the arrow of the step's diagram that it stands for


@dataclass(frozen=True)
class Line:
    """One line of working."""

    latex: str
    text: str
    terms: tuple[Term, ...] = ()  # if any, their LaTeX joined by spaces is `latex`
    is_result: bool = False  # it reveals a numeric answer


@dataclass(frozen=True)
class Step:
    """A heading, a sentence of plain text, and the lines of working that follow from it."""

    heading: str
    sentence: str
    lines: tuple[Line, ...] = ()
    diagram: FreeBodyDiagram | Construction | None = None


@dataclass(frozen=True)
class Explanation:
    """The worked solution of a mechanism, or the `reason` why there is none.

    `given` and `solution` are in SI units and radians. `equations` are Python expressions in their names,
    and determine every name in `solution`.
    """

    given: Mapping[str, float] = field(default_factory=dict)
    equations: tuple[str, ...] = ()
    solution: Mapping[str, float] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    reason: str | None = None  # set exactly when `steps` is empty
