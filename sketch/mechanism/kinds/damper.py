"""The damper kind: a viscous dashpot."""

import math

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch import physics
from sketch.mechanism.kind import Geometry, Kind, Port, Ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_initial_points
from sketch.mechanism.schematic_geometry import Shape, create_polyline
from sketch.mechanism.settings import DAMPING

HALF_WIDTH = 18.0
# Fractions of the length. The whole figure stretches slightly, so the piston stays inside the cylinder.
CYLINDER_RANGE = (0.28, 0.72)
PISTON_TRAVEL = 0.19


class Damper(Kind):
    """A connector whose force is proportional to its rate of extension."""

    name, label = "damper", "Damper"
    family = "connector"
    shape = PartShape.SEGMENT
    is_elastic, force_name = True, ("Damper force", "Fd")
    ports = (Port("start", "the end on the cup's side"), Port("end", "the end on the piston's side"))
    quantities = (DAMPING,)

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the endpoints, with a constant half width as the radius."""
        return (ports["start"], ports["end"]), HALF_WIDTH

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a spring element with damping and no stiffness to `builder`."""
        if anchors := builder.register_connector(part, *builder.resolve_end_anchors(part)):
            builder.add_element(
                physics.Spring(part.id, *anchors, damping_n_s_m=self.get_number(part, "damping_n_s_m"))
            )

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the cylinder, the piston and their two leads."""
        start, end = to_complex_list(part.points)
        initial_length, length = math.dist(*get_initial_points(part)) or 1.0, abs(end - start)
        direction, figure_length = normalize_vector(end - start), min(length, (length + initial_length) / 2)
        lateral_offset = 1j * direction * (part.radius or HALF_WIDTH)
        closed_end, open_end = (start + direction * figure_length * fraction for fraction in CYLINDER_RANGE)
        piston = start + direction * figure_length * (
            0.5 + PISTON_TRAVEL * math.tanh(3 * (length - initial_length) / initial_length)
        )
        return [
            create_polyline([start, closed_end]),
            create_polyline(
                [
                    open_end + lateral_offset,
                    closed_end + lateral_offset,
                    closed_end - lateral_offset,
                    open_end - lateral_offset,
                ]
            ),
            create_polyline([piston + 0.68 * lateral_offset, piston - 0.68 * lateral_offset], "bar"),
            create_polyline([piston, end]),
        ]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the damping coefficient."""
        return self.format_quantity(part, "damping_n_s_m", mechanism.unit_system)


KIND = Damper()
