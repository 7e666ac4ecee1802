"""The belt kind: a closed, massless loop round two or more wheels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch.mechanism import rope_path
from sketch.mechanism.kind import Kind, Port
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.rope_elements import add_belt
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.mechanism.schematic_geometry import Shape, create_circle, create_polyline
from sketch.mechanism.settings import BOUNCE, FRICTION, STATIC_FRICTION, Choice, Option

MARK_SPACING, MARK_RADIUS = 120.0, 4.5
MAX_MARK_COUNT = 100


class Belt(Kind):
    """A belt or chain, defined by a rim point on each wheel. Its friction acts on what it carries."""

    name, label = "belt", "Belt"
    family = "connector"
    shape = PartShape.LOOP
    ports = (Port("start", "where the belt lies on one wheel"), Port("end", "where it lies on the other"))
    quantities = (FRICTION, STATIC_FRICTION, BOUNCE)
    choices = (Choice("run", "Belt", (Option("open", "Open"), Option("crossed", "Crossed"))),)

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the belt to `builder`. The contacts of what it carries are added separately."""
        add_belt(part, builder)

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the loop round its wheels, with marks that show its travel."""
        wraps = rope_path.find_wraps(part, mechanism)
        waypoints = rope_path.compute_waypoints(part, mechanism)
        if len(wraps) < 2:
            return [create_polyline(to_complex_list(part.points), "rope")]
        polyline = rope_path.sample_path([*waypoints, waypoints[1]], [0.0] * len(waypoints))[:-1]
        travel = get_rotation_rad(mechanism.parts_by_id[wraps[0][0]]) * waypoints[0][1]
        return [create_polyline(polyline), *_create_marks(polyline, travel)]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the friction coefficients, if any."""
        return "\n".join(self.format_surface_coefficients(part))


def _create_marks(polyline: Sequence[complex], travel: float) -> Iterator[Shape]:
    """Yield evenly spaced dots on the closed `polyline`, shifted along it by `travel` page units."""
    length = sum(abs(end - start) for start, end in pairwise(polyline))
    spacing = length / min(max(round(length / MARK_SPACING), 1), MAX_MARK_COUNT) or MARK_SPACING
    distance = travel % spacing
    for start, end in pairwise(polyline):
        while distance < abs(end - start):
            yield create_circle(start + distance * normalize_vector(end - start), MARK_RADIUS, "solid")
            distance += spacing
        distance -= abs(end - start)


KIND = Belt()
