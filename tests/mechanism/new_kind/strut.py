"""A gas strut, which pushes its ends apart with a nearly constant force."""

import math

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch import physics
from sketch.mechanism.kind import Kind, create_endpoint_ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Shape, create_polygon, create_polyline
from sketch.mechanism.settings import Quantity

EXTENSION_FORCE = Quantity(
    "push_n", "Push", "F", "N", default=20.0, allowed_range=(0.1, 1e6), slider_range=(1, 100)
)
ZERO_FORCE_EXTENSION_M = 5.0  # the extension at which the force would fall to zero


class Strut(Kind):
    """An elastic connector, modelled as a soft, preloaded spring."""

    name, label = "strut", "Gas strut"
    family = "connector"
    shape = PartShape.SEGMENT
    ports = create_endpoint_ports("strut")
    quantities = (EXTENSION_FORCE,)
    is_elastic, force_name = True, ("Strut force", "Fg")

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        if anchors := builder.register_connector(part, *builder.resolve_end_anchors(part)):
            rest_length_m = math.dist(anchors[0].at, anchors[1].at) + ZERO_FORCE_EXTENSION_M
            stiffness_n_m = self.get_number(part, EXTENSION_FORCE.key) / ZERO_FORCE_EXTENSION_M
            builder.add_element(physics.Spring(part.id, *anchors, stiffness_n_m, rest_length_m=rest_length_m))

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        start, end = to_complex_list(part.points)
        tube = [
            start + normalize_vector(end - start) * corner
            for corner in (30 - 12j, 130 - 12j, 130 + 12j, 30 + 12j)
        ]
        return [create_polyline([start, end]), create_polygon(tube)]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        return self.format_quantity(part, EXTENSION_FORCE.key)


KIND = Strut()
