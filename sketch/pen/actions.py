"""The output of `Pen`. Each contact that begins is later ended or cancelled exactly once."""

from dataclasses import dataclass

from recognizer import Stroke

Sample = tuple[float, float, float]  # x, y, t_ms


@dataclass(frozen=True, slots=True)
class Began:
    """The contact with id `contact` started at (`x`, `y`), in page units, at time `t_ms`."""

    contact: int
    x: float
    y: float
    t_ms: float
    is_eraser: bool = False


@dataclass(frozen=True, slots=True)
class Moved:
    """The contact with id `contact` produced new `samples`."""

    contact: int
    samples: tuple[Sample, ...]


@dataclass(frozen=True, slots=True)
class Ended:
    """The contact ended. `stroke` supersedes its earlier samples, with stalls and quantization repaired."""

    contact: int
    stroke: Stroke
    is_eraser: bool = False


@dataclass(frozen=True, slots=True)
class Cancelled:
    """The contact was a palm or a spurious start. The receiver must undo its effects."""

    contact: int


Action = Began | Moved | Ended | Cancelled
