"""The link kind: a bar with rounded ends and a hole at each end."""

import math

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch.mechanism.kind import Geometry, Port, Ports
from sketch.mechanism.kinds.beam import Bar
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import PIN_RADIUS, Shape, create_circle, create_polygon, sample_arc

HALF_THICKNESS = 18.0
_UNIT_END_CAP = sample_arc(0j, 1.0, -math.pi / 2, math.pi)


class Link(Bar):
    """A rounded bar whose points are the centres of its holes."""

    name, label = "link", "Link"
    ports = (Port("start", "one hole"), Port("end", "the other hole"))

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the hole centres, with a constant half thickness as the radius."""
        return (ports["start"], ports["end"]), HALF_THICKNESS

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the rounded outline and the two holes."""
        start, end = to_complex_list(part.points)
        cap_offset = normalize_vector(end - start) * part.radius
        vertices = [end + cap_offset * cap_point for cap_point in _UNIT_END_CAP] + [
            start - cap_offset * cap_point for cap_point in _UNIT_END_CAP
        ]
        return [
            create_polygon(vertices),
            create_circle(start, PIN_RADIUS, "paper"),
            create_circle(end, PIN_RADIUS, "paper"),
        ]


KIND = Link()
