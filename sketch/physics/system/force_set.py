"""The force laws of springs, dampers, applied loads and the pen's drag spring."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketch.physics.model import EARTH_GRAVITY_M_S2, Id, Model, Vec
from sketch.physics.system.constraints import Array, AxisRow, ConstraintRow, to_vec
from sketch.physics.system.reference import ReferenceConfiguration
from sketch.physics.system.row_batch import RowBatch
from sketch.physics.system.scales import Scales

DRAG_FREQUENCY_RAD_S = 20.0  # natural frequency of the dragged body on the critically damped drag spring
MAX_DRAG_FORCE_RATIO = 30.0  # maximum drag force over the total weight of the mechanism


class ForceElement(NamedTuple):
    """A row with a prescribed force: magnitude × (sin ωt, or 1 if ω = 0) − stiffness g − damping ġ."""

    row: ConstraintRow
    magnitude: float = 0.0
    frequency_rad_s: float = 0.0
    stiffness: float = 0.0
    damping: float = 0.0


@dataclass
class DragHandle:
    """The pen's drag spring, from the point of `body` initially at `initial_point` to `target`."""

    body: Id
    initial_point: complex
    target: complex


class DragSpring:
    """A critically damped, saturating spring that pulls a body of `model` towards the target of `handle`."""

    def __init__(
        self, handle: DragHandle, model: Model, reference: ReferenceConfiguration, scales: Scales
    ) -> None:
        self._handle = handle
        body_index, arm = reference.get_attachment(handle.body, handle.initial_point)
        dragged_mass_kg = model.bodies[body_index].mass_kg or scales.max_mass_kg
        self._stiffness_n_m = dragged_mass_kg * DRAG_FREQUENCY_RAD_S**2
        self._max_force_n = MAX_DRAG_FORCE_RATIO * EARTH_GRAVITY_M_S2 * scales.total_mass_kg
        # The rows are the x and y of the dragged point.
        self.elements = [
            ForceElement(
                AxisRow("pen", "pen", body_index, arm, reference.index_by_id[None], 0j, axis=axis),
                damping=2 * dragged_mass_kg * DRAG_FREQUENCY_RAD_S,
            )
            for axis in (1 + 0j, 1j)
        ]

    def compute_elastic_force(self, position: complex) -> Vec:
        """Return the force, in newtons and without damping, on the dragged point at `position`."""
        force_n = self._stiffness_n_m * (self._handle.target - position)
        return to_vec(force_n / math.hypot(1, abs(force_n) / self._max_force_n))


class ForceSet:
    """Evaluates `elements`, followed by those of `drag_spring`. Each array has one entry per element."""

    def __init__(
        self, elements: Sequence[ForceElement], coordinate_count: int, drag_spring: DragSpring | None
    ) -> None:
        self._drag_spring = drag_spring
        elements = [*elements, *(drag_spring.elements if drag_spring else ())]
        self.batch = RowBatch([element.row for element in elements], coordinate_count)
        self.stiffness = np.array([element.stiffness for element in elements], float)
        self.damping = np.array([element.damping for element in elements], float)
        self.is_spring = np.array([element.row.kind == "spring" for element in elements], bool)
        magnitude = np.array([element.magnitude for element in elements], float)
        self._frequency = np.array([element.frequency_rad_s for element in elements], float)
        self._amplitude = magnitude * (self._frequency != 0)
        self.constant_forces = magnitude * (self._frequency == 0)
        self.has_harmonic_forcing = bool(self._amplitude.any())

    def compute_element_forces(self, time_s: float, value: Array, rate: Array) -> Array:
        """Return the scalar force of each force element at `time_s`, given its row's `value` and `rate`."""
        force = self.constant_forces - self.stiffness * value - self.damping * rate
        if self.has_harmonic_forcing:
            force += self._amplitude * np.sin(self._frequency * time_s)
        if self._drag_spring:
            force[-2:] += self._drag_spring.compute_elastic_force(complex(*value[-2:]))
        return force

    def compute_forcing_rates(self, time_s: float) -> Array:
        """Return the time derivative of the harmonic force of each force element at `time_s`."""
        return self._amplitude * self._frequency * np.cos(self._frequency * time_s)
