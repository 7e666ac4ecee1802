"""What is drawn in a figure, before any mechanical meaning. Points are complex, in page units with y down."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from recognizer import Stroke
from recognizer.geometry import Point

type MarkKind = Literal[
    "line",
    "curve",
    "arc",
    "circle",
    "dot",
    "polygon",
    "ground",
    "spiral",
    "arrow",
    "curved_arrow",
    "dashed_line",
    "dimension",
    "slope",
    "symbol",
    "text",
    "unexplained",
]


@dataclass(frozen=True, eq=False)
class Mark:
    """One drawn element. Its geometry does not depend on stroke order or on where the pen was lifted.

    line          the two ends of one maximal straight run
    curve         a smooth open curve, as a polyline
    arc           centre, start, middle, end; `radius`. An angle mark or a rope over a wheel, for example
    circle, dot   centre; `radius`
    polygon       the corners of a closed outline, or of a box that a surface closes. An oval has many
    ground        a hatched line, polyline or curve, hatched on the right of travel; closed if the last point
                  is the first
    spiral        centre, far end of the lead; `radius`
    arrow         tail, tip
    curved_arrow  centre, tail, middle, tip; `radius`
    dashed_line   the two ends
    dimension     the two ends of one span between ticks or arrowheads; a chain has one mark per span
    slope         a slope triangle, which binding makes of lines: horizontal end, corner, vertical end
    symbol        no points: `name` is the kind of part, and `ports` are that kind's ports. Supports, springs,
                  dampers, distributed loads, links, taught symbols and whatever the user picked
    text          centre; `radius` is half the capital height. One label, or prose if `ranked` is empty
    unexplained   ink that fits nothing else; its points are those of its strokes

    Marks may share a stroke, as the two lines of an L do.
    """

    kind: MarkKind
    points: tuple[complex, ...]
    radius: float = 0.0
    strokes: tuple[Stroke, ...] = ()
    name: str = ""
    ports: Mapping[str, Point] = field(default_factory=dict)
    ranked: tuple[tuple[str, float], ...] = ()  # symbol names or transcriptions with their scores, best first
    score: float = 1.0  # from 0 to 1
    angle_rad: float = 0.0  # of a text's baseline, clockwise on the page
    picked: bool = False  # the user chose `name`, or the first of `ranked`
    rivals: tuple[tuple[Mark, ...], ...] = ()  # close runners-up: other marks for the same strokes
