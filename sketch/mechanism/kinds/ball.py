"""The ball kind: a point mass, a disc, or a cart's wheel."""

import math
from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list
from sketch import physics
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.kind import CaptionAnchor, Geometry, Kind, Port, Ports, compute_box_anchors
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.polygon_body import add_initial_velocity
from sketch.mechanism.mass_properties import (
    DISTRIBUTION,
    INERTIA_AXIS,
    INERTIA_FACTORS,
    create_mass_quantities,
)
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_initial_points
from sketch.mechanism.schematic_geometry import Shape
from sketch.mechanism.settings import (
    BOUNCE,
    FRICTION,
    IMPACT,
    MASS,
    MOTION,
    START_SPIN,
    START_VX,
    START_VY,
    STATIC_FRICTION,
    Choice,
    Option,
    Quantity,
)
from sketch.mechanism.wheel_figure import create_rim_figure, create_wheel_figure

_STEPPED_WHEEL_LAYER = 1
_HAS_MASS = ("acts_as", ("point", "disc", "rolling"))
_HAS_EXTENT = ("acts_as", ("disc", "rolling"))
_ACTS_AS_OPTIONS = (
    Option("point", "Point mass", "point mass"),
    Option("disc", "Disc", "uniform disc"),
    Option("rolling", "Rolling disc", "rolls without slipping"),
    Option("wheel", "Light wheel", "light wheel"),
)


class Ball(Kind):
    """A circular body."""

    name, label, layer = "ball", "Ball", 4
    family = "body"
    shape = PartShape.DISC
    ports = (Port("centre", "the centre"), Port("rim", "the rim"))
    quantities: tuple[Quantity, ...] = tuple(
        replace(q, condition=_HAS_MASS) for q in (MASS, FRICTION, STATIC_FRICTION, BOUNCE, START_VX, START_VY)
    ) + create_mass_quantities(_HAS_MASS, _HAS_EXTENT, ("acts_as", ("disc", "rolling", "wheel")))
    quantities += (replace(START_SPIN, condition=_HAS_EXTENT),)
    choices: tuple[Choice, ...] = (
        Choice("acts_as", "Acts as", _ACTS_AS_OPTIONS),
        replace(MOTION, condition=_HAS_MASS),
        replace(DISTRIBUTION, condition=_HAS_EXTENT),
        replace(INERTIA_AXIS, condition=_HAS_EXTENT),
        replace(IMPACT, condition=_HAS_MASS),
    )

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the centre, and the distance from it to the "rim" port as the radius."""
        return (ports["centre"],), math.dist(ports["centre"], ports["rim"])

    def is_point_mass(self, part: Part) -> bool:
        """Return whether `part` acts as a point mass."""
        return self.has_option(part, "acts_as", "point")

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a disc-shaped body and its initial velocity to `builder`."""
        centre, radius_m, mass_kg = (
            to_complex(part.points[0]),
            builder.to_metres(part.radius),
            self.get_mass_kg(part),
        )
        inertia_factor = INERTIA_FACTORS[str(self.get_setting(part, DISTRIBUTION.key))]
        inertia_kg_m2 = 0.0 if self.is_point_mass(part) else inertia_factor * mass_kg * radius_m**2
        builder.add_body(
            part, centre, mass_kg, inertia_kg_m2, physics.Disc(builder.to_world(centre), radius_m)
        )
        if START_VX.key in self.setting_specs and mass_kg:
            add_initial_velocity(self, part, builder)
        if self.is_applicable(part, self.get_setting_spec(START_SPIN.key)) and (
            spin_rad_s := self.get_number(part, START_SPIN.key)
        ):
            position = builder.to_world(centre)
            builder.add_element(
                physics.Launch(("spin", part.id), part.id, position, spin_rad_s=spin_rad_s, is_steady=True)
            )

    def get_layer(self, part: Part) -> int:
        """Return the z-order of `part`. A stepped wheel is behind the ropes and belts on its hubs."""
        return _STEPPED_WHEEL_LAYER if part.inner_radii else self.layer

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a circle for a point mass, and a spoked wheel otherwise."""
        if self.get_setting(part, "acts_as") == "point":
            return create_rim_figure(part, mechanism, "body")
        is_hoop = self.has_option(part, DISTRIBUTION.key, "hoop")
        return create_wheel_figure(part, mechanism, self.get_mass_kg(part) > 0, is_hoop)

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the mass and surface coefficients, or "" for a massless wheel."""
        option = DISTRIBUTION.get_option(part.typed.get(DISTRIBUTION.key, DISTRIBUTION.default))
        coefficients = self.format_surface_coefficients(part) if self.get_mass_kg(part) else []
        return "\n".join(
            [
                *self.format_mass_properties(part, mechanism.unit_system),
                *filter(None, [option.assumption]),
                *coefficients,
            ]
        )

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors around `part`. A bob's rotate with its rod or string, to avoid overlap."""
        centre, rotation = to_complex(part.points[0]), 1 + 0j
        joined_parts = [
            other
            for joint in mechanism.get_joints(part.id)
            if joint.kind != "rest"
            for other in get_joint_parts(joint, mechanism)
        ]
        arms = [other for other in joined_parts if other.kind in ("rod", "link", "spring")]
        if arms and self.is_point_mass(part):
            (start, end), (initial_start, initial_end) = (
                to_complex_list(arms[0].points),
                to_complex_list(get_initial_points(arms[0])),
            )
            rotation = normalize_vector(end - start) / normalize_vector(initial_end - initial_start)
        return [
            (centre + offset * rotation, direction * rotation)
            for offset, direction in compute_box_anchors(0j, part.radius, part.radius)
        ]


KIND = Ball()
