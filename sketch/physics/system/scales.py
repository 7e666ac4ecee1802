"""The characteristic size, speed and masses of a model, and the tolerances derived from them."""

import math
from collections.abc import Iterable

import numpy as np

from sketch.physics.model import EARTH_GRAVITY_M_S2, Model
from sketch.physics.system.collision_shapes import compute_bounding_radius
from sketch.physics.system.constraints import MIN_LENGTH_M, Array, ConstraintRow
from sketch.physics.system.reference import ReferenceConfiguration

# Tolerances, relative to the model's characteristic size, speed and weight.
CONTACT_TOLERANCE = 1e-6
PENETRATION_TOLERANCE = 1e-8
VELOCITY_TOLERANCE = 1e-5
FORCE_TOLERANCE = 1e-7


class Scales:
    """The scales and tolerances of `model`, whose size includes the attachment points of `rows`."""

    def __init__(
        self, model: Model, reference: ReferenceConfiguration, rows: Iterable[ConstraintRow]
    ) -> None:
        centres = reference.centres
        points = centres[:-1] + [
            attachment_point
            for row in rows
            for attachment_point in (centres[row.body_a] + row.arm_a, centres[row.body_b] + row.arm_b)
        ]
        extents = [abs(point - points[0]) for point in points] + [*map(compute_bounding_radius, model.bodies)]
        self.size_m = max((extent for extent in extents if extent > MIN_LENGTH_M), default=1.0)
        self.speed_m_s = math.sqrt(EARTH_GRAVITY_M_S2 * self.size_m)
        self.coordinate_scale = np.tile([1.0, 1.0, self.size_m], len(centres))  # metres per coordinate unit
        masses = [body.mass_kg or body.inertia_kg_m2 / self.size_m**2 for body in model.bodies]
        masses = [mass for mass in masses if mass] or [1.0]
        self.min_mass_kg, self.max_mass_kg, self.total_mass_kg = min(masses), max(masses), sum(masses)
        self.contact_tolerance_m = CONTACT_TOLERANCE * self.size_m
        self.penetration_tolerance_m = PENETRATION_TOLERANCE * self.size_m
        self.velocity_tolerance_m_s = VELOCITY_TOLERANCE * self.speed_m_s

    def compute_force_tolerance(self, forces: Array) -> float:
        """Return the force, in newtons, that is negligible compared with `forces`."""
        return FORCE_TOLERANCE * (
            self.min_mass_kg * EARTH_GRAVITY_M_S2 + float(np.abs(forces).max(initial=0.0))
        )
