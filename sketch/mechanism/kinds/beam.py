"""The beam kind: a rigid bar with thickness, and the base class of the other bars."""

from dataclasses import replace

from recognizer.geometry.planar import compute_cross_product, normalize_vector, to_complex, to_complex_list
from sketch import physics
from sketch.mechanism.kind import Geometry, Kind, Port, Ports, create_endpoint_ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.mass_properties import HAS_MASS, INERTIA_AXIS, MASS_DISTRIBUTION, create_mass_quantities
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Shape, create_polygon
from sketch.mechanism.settings import (
    BOUNCE,
    FRICTION,
    MASS,
    MOTION,
    START_SPIN,
    STATIC_FRICTION,
    Choice,
    Option,
    Quantity,
)
from sketch.mechanism.units import format_value

DEFAULT_HALF_THICKNESS = 10.0  # used when the ink has no "edge" port
MIN_HALF_THICKNESS = 5.0

FOOTING = Choice(
    "footing",
    "Friction at base",
    (
        Option("friction", "As set"),
        Option("just_enough", "No slipping", "rough floor, smooth wall"),
    ),
)
BENDING_STIFFNESS = Quantity("bending_n_m2", "Bending stiffness", "EI", "N·m²", 1e6, (1e-3, 1e13), (1e3, 1e7))
AXIAL_STIFFNESS = Quantity(
    "axial_n", "Axial stiffness", "EA", "N", 1e12, (1, 1e14), (1e6, 1e12), is_advanced=True
)


class Bar(Kind):
    """The base class of rigid bars. The radius of a bar is half its thickness."""

    family = "body"
    shape = PartShape.BAR
    ports: tuple[Port, ...] = (*create_endpoint_ports("centre line"), Port("edge", "one of its long sides"))
    quantities: tuple[Quantity, ...] = (
        replace(MASS, condition=HAS_MASS),
        FRICTION,
        STATIC_FRICTION,
        BOUNCE,
        START_SPIN,
        BENDING_STIFFNESS,
        AXIAL_STIFFNESS,
        *create_mass_quantities(HAS_MASS, HAS_MASS),
    )
    choices: tuple[Choice, ...] = (
        MASS_DISTRIBUTION,
        replace(MOTION, options=MOTION.options[:3]),
        FOOTING,
        INERTIA_AXIS,
    )

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the endpoints, and the distance from the centre line to the "edge" port as the radius."""
        start, end = ports["start"], ports["end"]
        if "edge" not in ports:
            return (start, end), DEFAULT_HALF_THICKNESS
        offset = abs(
            compute_cross_product(
                normalize_vector(to_complex(end) - to_complex(start)),
                to_complex(ports["edge"]) - to_complex(start),
            )
        )
        return (start, end), max(offset, MIN_HALF_THICKNESS)

    def compute_corners(self, part: Part) -> list[complex]:
        """Return the four corners of `part`, in page units."""
        start, end = to_complex_list(part.points)
        lateral_offset = 1j * normalize_vector(end - start) * part.radius
        return [start - lateral_offset, end - lateral_offset, end + lateral_offset, start + lateral_offset]

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a bar-shaped body and its initial angular velocity to `builder`."""
        start, end = sorted(
            builder.compute_bar_endpoints(part),
            key=lambda endpoint: (round(endpoint.real, 6), -endpoint.imag),
        )
        stiffnesses = self.get_number(part, "bending_n_m2"), self.get_number(part, "axial_n")
        is_flexible = any(key in part.typed or key in part.assumed for key in ("bending_n_m2", "axial_n"))
        shape = physics.Bar(
            builder.to_world(start),
            builder.to_world(end),
            builder.to_metres(part.radius),
            *stiffnesses,
            is_flexible,
        )
        mass_kg, centre = self.get_mass_kg(part), (start + end) / 2
        builder.add_body(
            part, centre, mass_kg, mass_kg * builder.to_metres(abs(end - start)) ** 2 / 12, shape
        )
        if START_SPIN.key in part.typed and self.get_number(part, START_SPIN.key):
            builder.add_element(
                physics.Launch(
                    part.id,
                    part.id,
                    builder.to_world(centre),
                    (0, 0),
                    self.get_number(part, START_SPIN.key),
                )
            )

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the rectangle of `part`."""
        return [create_polygon(self.compute_corners(part))]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the typed length, the mass and the surface coefficients, where present."""
        length = (
            [format_value(float(part.typed["length_m"]), "m", mechanism.unit_system)]
            if "length_m" in part.typed
            else []
        )
        mass = (
            self.format_mass_properties(part, mechanism.unit_system)
            if self.get_family(part) == "body"
            else []
        )
        return ", ".join([*length, *mass, *self.format_surface_coefficients(part)])


class Beam(Bar):
    """A rectangular bar that is loaded on its sides."""

    name, label = "beam", "Beam"
    is_beam = True


KIND = Beam()
