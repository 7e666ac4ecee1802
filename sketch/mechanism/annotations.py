"""Labels and dimension marks: what a figure says about its parts. Positions are in page units."""

from dataclasses import dataclass
from typing import Literal

from recognizer.geometry import Point

DimensionKind = Literal["length", "angle", "radius", "slope", "construction", "leader"]
# The target keys of questions about natural frequencies and periods.
FREQUENCY_KEY, CYCLE_FREQUENCY_KEY, PERIOD_KEY = "frequency_rad_s", "frequency_hz", "period_s"


@dataclass(frozen=True)
class LabelTarget:
    """The setting `key` of a part, a joint or a dimension, or of the contact between two parts.

    For a question, `key` is the reading of the part that answers it.
    """

    ids: tuple[int, ...]  # one id, or the two part ids of a contact
    key: str


@dataclass(frozen=True)
class Label:
    """One handwritten value, name or question, such as `m = 4 kg`, `A` or `a = ?`."""

    id: int
    text: str
    at: Point  # the centre of the text
    height: float  # of its capital letters
    angle_rad: float = 0.0  # clockwise on the page
    ranked: tuple[tuple[str, float], ...] = ()  # the best transcriptions and their probabilities
    picked: bool = False  # the user chose or typed `text`, so recognition does not modify it
    targets: tuple[LabelTarget, ...] = ()
    source: int | None = None

    @property
    def is_question(self) -> bool:
        """Whether it asks for a value."""
        return self.text.endswith("?")


@dataclass(frozen=True)
class Dimension:
    """A dimension mark. The label that targets it gives its value.

    length        `points` are the two ends of the dimension line
    angle         the vertex and the two ends of the arc
    radius        the centre and a point of the rim
    slope         the end of a slope triangle's horizontal leg, its corner, and the end of its vertical leg
    construction  the two ends of a dashed line, which has no value
    leader        the tail and tip of an arrow from a label to its part
    """

    id: int
    kind: DimensionKind
    points: tuple[Point, ...]
    parts: tuple[int, ...] = ()  # the parts that it measures
    source: int | None = None
