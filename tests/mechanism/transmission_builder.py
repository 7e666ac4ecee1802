"""A builder of exact mechanisms with hubs, gears, belts and torsion springs."""

from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex
from tests.mechanism.mechanism_builder import MechanismBuilder


class TransmissionBuilder(MechanismBuilder):
    def add_wheel(self, centre, radius, *inner_radii, kind="pulley", **settings):
        """Add a wheel with hubs. A pulley with a `mass_kg` is uniform."""
        if kind == "pulley" and "mass_kg" in settings:
            settings["mass"] = "uniform"
        wheel = self.add_part(kind, centre, radius=radius, **settings)
        self.parts[wheel] = replace(self.parts[wheel], inner_radii=tuple(map(float, inner_radii)))
        return wheel

    def add_wound_rope(self, wheel, tangent_point, end, **settings):
        """Add a rope that is wound on `wheel`, and drawn from `tangent_point` to `end`."""
        rope = self.add_part("rope", tangent_point, tangent_point, end, **settings)
        self.add_joint("wrap", tangent_point, rope, wheel)
        self.add_pin(tangent_point, rope, wheel)
        return rope

    def add_belt(self, first, first_radius, second, second_radius, **settings):
        """Add a belt on the circles of the given radii of the wheels `first` and `second`."""
        first_centre, second_centre = (to_complex(self.parts[wheel].points[0]) for wheel in (first, second))
        direction = normalize_vector(second_centre - first_centre)
        rim_points = first_centre - first_radius * direction, second_centre + second_radius * direction
        belt = self.add_part("belt", *rim_points, **settings)
        for wheel, rim_point in zip((first, second), rim_points, strict=True):
            self.add_joint("wrap", rim_point, belt, wheel)
        return belt

    def add_torsion_spring(self, centre, anchor, body, holder=None, radius=55, **settings):
        spring = self.add_part("torsion_spring", centre, anchor, radius=radius, **settings)
        self.add_pin(centre, spring, body)
        if holder:
            self.add_pin(anchor, spring, holder)
        return spring
