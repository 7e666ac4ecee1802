"""The block kind: a rectangular body."""

from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    normalize_vector,
    to_complex,
    to_points,
)
from sketch.mechanism.kind import Geometry, Port, Ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.polygon_body import PolygonBody


class Block(PolygonBody):
    """A rectangular body, defined by four corners."""

    name, label = "block", "Block"
    shape = PartShape.BOX
    ports = (Port("corner_1", "a corner"), *(Port(f"corner_{n}", "the next corner round") for n in (2, 3, 4)))

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the rectangle that best fits the four corners in `ports`."""
        a, b, c, d = corners = [to_complex(ports[port.name]) for port in self.ports]
        first_side, second_side = (b - a + c - d) / 2, (d - a + c - b) / 2
        quarter_rotation = 1j if compute_dot_product(second_side, 1j * first_side) >= 0 else -1j
        axis = normalize_vector(first_side + second_side / quarter_rotation)
        half_first, half_second = (
            axis * compute_dot_product(first_side, axis) / 2,
            axis * quarter_rotation * compute_dot_product(second_side, axis * quarter_rotation) / 2,
        )
        return to_points(
            compute_centroid(corners) + offset
            for offset in (
                -half_first - half_second,
                half_first - half_second,
                half_first + half_second,
                half_second - half_first,
            )
        ), 0.0


KIND = Block()
