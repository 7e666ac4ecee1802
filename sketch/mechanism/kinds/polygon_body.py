"""The base class of bodies whose points are the vertices of a simple polygon."""

import math
from dataclasses import replace
from itertools import pairwise

from recognizer.geometry.planar import to_complex_list
from sketch import physics
from sketch.mechanism.kind import CaptionAnchor, Kind, compute_box_anchors
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.mass_properties import HAS_MASS, INERTIA_AXIS, MASS_DISTRIBUTION, create_mass_quantities
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.polygon_geometry import compute_polygon_distribution
from sketch.mechanism.posed_part import get_initial_points
from sketch.mechanism.schematic_geometry import Shape, create_polygon
from sketch.mechanism.settings import (
    BOUNCE,
    FRICTION,
    IMPACT,
    MASS,
    MOTION,
    START_VX,
    START_VY,
    STATIC_FRICTION,
)

MIN_SIDE_FOR_INNER_CAPTION = 40.0  # page units


class PolygonBody(Kind):
    """A uniform polygonal body. A subclass defines its name and ports."""

    family = "body"
    shape = PartShape.POLYGON
    layer = 3
    quantities = (
        replace(MASS, condition=HAS_MASS),
        FRICTION,
        STATIC_FRICTION,
        BOUNCE,
        START_VX,
        START_VY,
        *create_mass_quantities(HAS_MASS, HAS_MASS),
    )
    choices = (MOTION, replace(MASS_DISTRIBUTION, is_advanced=True), INERTIA_AXIS, IMPACT)

    def compute_mass_distribution(self, part: Part) -> tuple[complex, float]:
        """Return the centre of mass of `part` and its radius of gyration about it, in page units."""
        return compute_polygon_distribution(to_complex_list(part.points))

    def compute_centroid(self, part: Part) -> complex:
        """Return the centroid of the area of `part`, in page units."""
        return self.compute_mass_distribution(part)[0]

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a polygonal body and its initial velocity to `builder`."""
        corners, mass_kg = to_complex_list(part.points), self.get_mass_kg(part)
        centre, gyration_radius = self.compute_mass_distribution(part)
        inertia_kg_m2 = mass_kg * builder.to_metres(gyration_radius) ** 2
        builder.add_body(
            part,
            centre,
            mass_kg,
            inertia_kg_m2,
            physics.Polygon(tuple(map(builder.to_world, corners))),
        )
        add_initial_velocity(self, part, builder)

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the polygon of `part`."""
        return [create_polygon(to_complex_list(part.points))]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the mass and surface coefficients."""
        return "\n".join(
            [
                *self.format_mass_properties(part, mechanism.unit_system),
                *self.format_surface_coefficients(part),
            ]
        )

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return the centre of `part` if the caption fits inside, then anchors around it."""
        corners = to_complex_list(part.points)
        centre = self.compute_mass_distribution(part)[0]
        half_width, half_height = (
            max(corner.real - centre.real for corner in corners),
            max(corner.imag - centre.imag for corner in corners),
        )
        outer_anchors = compute_box_anchors(centre, half_width, half_height)
        side_lengths = [math.dist(*side) for side in pairwise(get_initial_points(part))]
        return (
            [(centre, 0j), *outer_anchors]
            if min(side_lengths) >= MIN_SIDE_FOR_INNER_CAPTION
            else outer_anchors
        )


def add_initial_velocity(kind: Kind, part: Part, builder: ModelBuilder) -> None:
    """Add the initial velocity of the body `part` to `builder`, if it is nonzero."""
    velocity = kind.get_number(part, START_VX.key), kind.get_number(part, START_VY.key)
    if any(velocity):
        builder.add_element(physics.Launch(part.id, part.id, builder.bodies[part.id].centre, velocity))
