"""A rocker bearing: a support that either rolls along its base or is locked."""

import cmath

from recognizer.geometry.planar import to_complex_list
from sketch.mechanism.kind import Kind, Port
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Shape, create_polygon, sample_arc
from sketch.mechanism.settings import Choice, Option


class Rocker(Kind):
    """A circular sector with its pin at the centre."""

    name, label = "rocker", "Rocker"
    family = "fixed"
    shape = PartShape.SUPPORT
    ports = (Port("pin", "the pin"), Port("foot", "the middle of the arc"))
    choices = (Choice("state", "State", (Option("locked", "Locked"), Option("rolling", "Rolling"))),)

    def is_roller(self, part: Part) -> bool:
        return self.has_option(part, "state", "rolling")

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        pin, foot = to_complex_list(part.points)
        return [create_polygon([pin, *sample_arc(pin, abs(foot - pin), cmath.phase(foot - pin) - 0.8, 1.6)])]


KIND = Rocker()
