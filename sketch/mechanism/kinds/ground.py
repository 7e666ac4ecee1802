"""The ground kind: a fixed floor, wall, ceiling, incline or wedge."""

from functools import lru_cache
from itertools import pairwise

from recognizer.geometry import Point
from recognizer.geometry.planar import (
    are_segments_crossing,
    compute_cross_product,
    compute_polyline_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch.mechanism.kind import (
    CAPTION_MARGIN,
    CaptionAnchor,
    Geometry,
    Kind,
    Port,
    Ports,
    create_endpoint_ports,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import HATCH_DEPTH, Shape, create_hatched_surface, create_polygon
from sketch.mechanism.settings import BOUNCE, FRICTION, STATIC_FRICTION

MAX_CLIPPED_VERTEX_COUNT = 12


class Ground(Kind):
    """A fixed polyline that is solid on its right-hand side."""

    name, label, layer = "ground", "Ground", 0
    family = "fixed"
    shape = PartShape.SURFACE
    ports = (*create_endpoint_ports("surface"), Port("inside", "the solid side"))
    quantities = (FRICTION, STATIC_FRICTION, BOUNCE)

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the endpoints, ordered so that the "inside" port is on the right-hand side."""
        start, end = ports["start"], ports["end"]
        is_solid_on_right = (
            compute_cross_product(
                to_complex(end) - to_complex(start), to_complex(ports["inside"]) - to_complex(start)
            )
            >= 0
        )
        return ((start, end) if is_solid_on_right else (end, start)), 0.0

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the hatched surface, filled if it is closed."""
        return list(_create_ground_figure(part.points))

    def compute_distance(self, part: Part, mechanism: Mechanism, point: Point) -> float:
        """Return the distance from `point` to the surface line, ignoring hatching and fill."""
        return compute_polyline_distance(to_complex(point), to_complex_list(part.points))

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the nonzero surface coefficients."""
        return ", ".join(self.format_surface_coefficients(part))

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return one anchor on the solid side of the longest segment."""
        start, end = max(
            pairwise(to_complex_list(part.points)), key=lambda segment: abs(segment[1] - segment[0])
        )
        inward_normal = 1j * normalize_vector(end - start)
        return [((start + end) / 2 + inward_normal * (HATCH_DEPTH + CAPTION_MARGIN), inward_normal)]


@lru_cache(maxsize=256)
def _create_ground_figure(points: tuple[Point, ...]) -> tuple[Shape, ...]:
    polyline = to_complex_list(points)
    *hatching, outline = create_hatched_surface(polyline)
    # Near a sharp corner, a hatch mark would cross the next segment.
    if 2 < len(polyline) <= MAX_CLIPPED_VERTEX_COUNT:
        hatching = [
            mark for mark in hatching if not _is_crossing_outline(to_complex_list(mark.points), polyline)
        ]
    fill = (
        [create_polygon(polyline[:-1], "earth")] if len(polyline) > 3 and polyline[0] == polyline[-1] else []
    )
    return (*fill, *hatching, outline)


def _is_crossing_outline(mark: list[complex], polyline: list[complex]) -> bool:
    mark_start, mark_end = mark
    return any(
        are_segments_crossing(mark_start + 0.05 * (mark_end - mark_start), mark_end, *segment)
        for segment in pairwise(polyline)
    )


KIND = Ground()
