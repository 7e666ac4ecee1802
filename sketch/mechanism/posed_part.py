"""A part at one instant of a run."""

from dataclasses import dataclass

from recognizer.geometry import Point
from sketch.mechanism.parts import Part


@dataclass(frozen=True)
class PosedPart(Part):
    """A part at one instant of a run, with the state that its points alone do not determine."""

    initial_points: tuple[Point, ...] = ()  # its points before the run
    rotation_rad: float = 0.0  # clockwise on the page; for a torsion spring, that of its inner end
    span_slacks: tuple[float, ...] = ()  # excess length in each span of a rope, in page units
    wraps: tuple[tuple[int, float], ...] = ()  # of a rope or belt at this instant; see `rope_path.Wraps`
    caption_anchor_index: int = 0  # chosen in the initial pose, so that it is stable between frames


def get_rotation_rad(part: Part) -> float:
    """Return the clockwise rotation of `part` from its initial pose."""
    return part.rotation_rad if isinstance(part, PosedPart) else 0.0


def get_initial_points(part: Part) -> tuple[Point, ...]:
    """Return the points of `part` in its initial pose."""
    return part.initial_points if isinstance(part, PosedPart) else part.points
