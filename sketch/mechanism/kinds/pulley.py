"""The pulley kind: a wheel that a rope passes over without slipping."""

from dataclasses import replace

from sketch.mechanism.kinds.ball import Ball
from sketch.mechanism.mass_properties import DISTRIBUTION, HAS_MASS, create_mass_quantities
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Shape
from sketch.mechanism.settings import MASS, MOTION, START_SPIN, Choice, Option
from sketch.mechanism.wheel_figure import create_wheel_figure


class Pulley(Ball):
    """A massless or uniform wheel on a fixed or movable axle."""

    name, label, layer = "pulley", "Pulley", 1
    is_pulley = True
    quantities = (
        replace(MASS, condition=HAS_MASS),
        *create_mass_quantities(HAS_MASS, HAS_MASS),
        START_SPIN,
    )
    choices = (
        Choice("mass", "Wheel", (Option("light", "Light", "light wheel"), Option("uniform", "Uniform disc"))),
        Choice("axle", "Axle", (Option("fixed", "Fixed", "fixed"), Option("free", "Movable", "movable"))),
        replace(MOTION, options=MOTION.options[:3:2], condition=("axle", ("free",))),
        replace(DISTRIBUTION, condition=HAS_MASS),
    )

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a disc to `builder`, pinned to the page if its axle is fixed."""
        super().add_to_model(part, builder)
        if self.get_setting(part, "axle") == "fixed":
            builder.fix_to_page(part.id, part.id, complex(*part.points[0]), can_rotate=True)

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a spoked wheel."""
        is_hoop = self.has_option(part, DISTRIBUTION.key, "hoop")
        return create_wheel_figure(part, mechanism, self.get_mass_kg(part) > 0, is_hoop)

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the mass, or "" for a massless pulley."""
        return "\n".join(self.format_mass_properties(part, mechanism.unit_system))


KIND = Pulley()
