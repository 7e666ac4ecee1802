"""The peg kind: a fixed circle that ropes and strings meet, slide over and leave."""

import math

from recognizer.geometry.planar import to_complex
from sketch.mechanism.gear_teeth import get_toothed_circles
from sketch.mechanism.kind import CaptionAnchor, Geometry, Kind, Port, Ports, compute_box_anchors
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import HATCH_SPACING, Shape, create_circle, create_polyline
from sketch.mechanism.settings import FRICTION, STATIC_FRICTION
from sketch.mechanism.wheel_figure import create_rim_figure

MAX_SOLID_RADIUS = 14.0  # a larger peg is hatched


class Peg(Kind):
    """A circle that is fixed to the page. It is smooth unless it has a coefficient of friction."""

    name, label, layer = "peg", "Peg", 1
    family = "fixed"
    shape = PartShape.DISC
    is_peg = True
    ports = (Port("centre", "the centre"), Port("rim", "the rim"))
    quantities = (FRICTION, STATIC_FRICTION)

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the centre, and the distance from it to the "rim" port as the radius."""
        return (ports["centre"],), math.dist(ports["centre"], ports["rim"])

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a solid dot, a hatched circle if `part` is large, or a fixed ring gear."""
        centre = to_complex(part.points[0])
        if part.radius <= MAX_SOLID_RADIUS:
            return [create_circle(centre, part.radius, "solid")]
        if any(teeth.circle.is_ring for teeth in get_toothed_circles(part, mechanism).values()):
            return create_rim_figure(part, mechanism, "paper")
        line_count = min(round(2 * part.radius / (0.7 * HATCH_SPACING)), 200)
        diagonal = part.radius * (1 + 1j) / math.sqrt(2)
        chord_ends = [
            complex(offset, math.sqrt(1 - offset**2))
            for offset in ((2 * index + 1) / line_count - 1 for index in range(line_count))
        ]
        return [
            *create_rim_figure(part, mechanism, "paper"),
            *(
                create_polyline([centre + diagonal * end, centre + diagonal * end.conjugate()], "hatching")
                for end in chord_ends
            ),
        ]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the nonzero coefficients of friction."""
        return ", ".join(self.format_surface_coefficients(part))

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors around `part`."""
        return compute_box_anchors(to_complex(part.points[0]), part.radius, part.radius)


KIND = Peg()
