"""The cantilever kind: a beam clamped to a wall at its start."""

from recognizer.geometry.planar import to_complex_list
from sketch.mechanism.kind import Port
from sketch.mechanism.kinds.beam import Beam
from sketch.mechanism.mass_properties import MASS_DISTRIBUTION
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Shape, create_ground_patch
from sketch.mechanism.settings import START_SPIN

WALL_OVERHANG = 50.0


class Cantilever(Beam):
    """A beam whose start is welded to the page without a joint."""

    name, label = "cantilever", "Cantilever"
    is_clamped = True
    ports = (Port("start", "where it leaves the wall"), Port("end", "its free end"))
    quantities = tuple(quantity for quantity in Beam.quantities if quantity is not START_SPIN)
    choices = (MASS_DISTRIBUTION,)

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a bar to `builder`, welded to the page at its start."""
        super().add_to_model(part, builder)
        builder.fix_to_page(part.id, part.id, complex(*part.points[0]), can_rotate=False)

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the hatched wall and the beam."""
        root, tip = to_complex_list(part.points)
        return [
            *create_ground_patch(root, root - tip, part.radius + WALL_OVERHANG),
            *super().create_figure(part, mechanism),
        ]


KIND = Cantilever()
