"""The rod kind: a straight line that is a rigid rod, a string, or a bracket fixed to the ground."""

from dataclasses import replace

from recognizer.geometry.planar import to_complex_list
from sketch.mechanism import rope_path
from sketch.mechanism.kind import Geometry, Ports, create_endpoint_ports
from sketch.mechanism.kind_traits import Family
from sketch.mechanism.kinds.beam import Bar
from sketch.mechanism.kinds.rope_elements import add_rope
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.schematic_geometry import Shape, create_polyline
from sketch.mechanism.settings import Choice, Option

_IS_RIGID = ("acts_as", ("rod",))
_FAMILIES: dict[object, Family] = {"rod": "body", "string": "connector", "bracket": "fixed"}


class Rod(Bar):
    """A line of zero thickness whose "acts_as" choice selects its family."""

    name, label = "rod", "Rod"
    merges_equal_captions = True
    ports = create_endpoint_ports("rod")
    quantities = tuple(
        replace(quantity, condition=quantity.condition or _IS_RIGID) for quantity in Bar.quantities
    )
    choices = (
        Choice(
            "acts_as",
            "Acts as",
            (
                Option("rod", "Rod"),
                Option("string", "String", "string"),
                Option("bracket", "Bracket"),
            ),
        ),
        *(replace(choice, condition=_IS_RIGID) for choice in Bar.choices),
    )

    def get_family(self, part: Part) -> Family:
        """Return "body" for a rod, "connector" for a string, and "fixed" for a bracket."""
        return _FAMILIES[self.get_setting(part, "acts_as")]

    def get_title(self, part: Part) -> str:
        """Return "Rod", "String" or "Bracket", according to the "acts_as" choice."""
        return str(self.get_setting(part, "acts_as")).capitalize()

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the endpoints and a radius of 0."""
        return (ports["start"], ports["end"]), 0.0

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a bar for a rod, a rope for a string, or nothing for a bracket to `builder`."""
        if self.get_family(part) == "body":
            super().add_to_model(part, builder)
        elif self.get_family(part) == "connector":
            add_rope(part, builder, builder.resolve_end_anchors(part), slack_m=0.0)

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a thick line, or for a string a line that sags when slack and bends round pegs."""
        if self.get_family(part) != "connector":
            return [create_polyline(to_complex_list(part.points), "bar")]
        waypoints = rope_path.compute_waypoints(part, mechanism)
        span_slacks = (isinstance(part, PosedPart) and part.span_slacks) or (0.0,) * len(waypoints)
        return [create_polyline(rope_path.sample_path(waypoints, span_slacks), "rope")]


KIND = Rod()
