"""Adapts the step error tolerance to the measured energy drift."""

import math

import numpy as np

from sketch.physics.model import EARTH_GRAVITY_M_S2
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System

BASE_TOLERANCE = 1e-10  # relative to the model's size and speed
MIN_TOLERANCE_FACTOR, MAX_TOLERANCE_FACTOR = 0.1, 1000.0
# With unilateral constraints, errors must stay well below the contact tolerance.
MAX_CONTACT_TOLERANCE_FACTOR = 30.0
# Fractions of the peak kinetic energy, which keep the drift below one part per million per minute.
MAX_DRIFT_PER_S = 2e-9
DRIFT_BUDGET = 1e-7  # errors that cancel do not consume it, so chaotic motion can use longer steps
DRIFT_BUDGET_STEP_COUNT = 30
DRIFT_BUDGET_MIN_BODY_COUNT = 10  # smaller models are fast enough without a budget
STATIC_DEFLECTION_MULTIPLE = 100.0


def _compute_state_scales(system: System, stiffness_n_m: float) -> Array:
    """Return the characteristic magnitude of each state component.

    A stiff spring turns a small position error into a large force, so the static deflection under
    `stiffness_n_m` limits the length scale.
    """
    weight_n = system.scales.max_mass_kg * EARTH_GRAVITY_M_S2 + np.abs(system.forces.constant_forces).max(
        initial=0.0
    )
    length_fraction = 1 / max(
        1.0,
        stiffness_n_m * system.scales.size_m / (STATIC_DEFLECTION_MULTIPLE * weight_n),
    )
    coordinate_scale = system.scales.coordinate_scale.copy()
    for body_index, body in enumerate(system.model.bodies):
        if body.mass_kg and body.inertia_kg_m2:  # scale a rotation by the radius of gyration
            coordinate_scale[3 * body_index + 2] = math.sqrt(body.inertia_kg_m2 / body.mass_kg)
    position_scales = length_fraction * system.scales.size_m / coordinate_scale
    velocity_scales = math.sqrt(length_fraction) * system.scales.speed_m_s / coordinate_scale
    energy_j = system.scales.max_mass_kg * system.scales.speed_m_s**2
    return np.concatenate((position_scales, velocity_scales, (energy_j, energy_j)))


class ToleranceController:
    """Scales the step tolerance of `system` to keep its energy drift within the limits."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.base_tolerance = BASE_TOLERANCE * _compute_state_scales(
            system, system.forces.stiffness.max(initial=0.0)
        )
        self._factor = 1.0
        self._max_factor = (
            MAX_CONTACT_TOLERANCE_FACTOR
            if system.constraints.non_contact_constraints or system.constraints.contacts.contacts
            else MAX_TOLERANCE_FACTOR
        )
        self._drift_budget = DRIFT_BUDGET if len(system.model.bodies) >= DRIFT_BUDGET_MIN_BODY_COUNT else 0.0
        self._peak_kinetic_j = self._total_drift_j = 0.0
        self._previous_sample: tuple[float, float] | None = None  # time and total energy

    @property
    def tolerance(self) -> Array:
        """The current absolute tolerance of each state component."""
        return self._factor * self.base_tolerance

    def compute_stiff_tolerance(self) -> Array:
        """Return the absolute tolerance of an exponential step, which replaces many Runge–Kutta steps."""
        max_tolerance = (
            MAX_CONTACT_TOLERANCE_FACTOR * BASE_TOLERANCE * _compute_state_scales(self._system, 0.0)
        )
        return np.minimum(MAX_TOLERANCE_FACTOR * self.base_tolerance, max_tolerance)

    def tighten_tolerance(self) -> None:
        """Set the tolerance to its minimum."""
        self._factor = MIN_TOLERANCE_FACTOR

    def update_tolerance(self, time_s: float, y: Array) -> float:
        """Adapt the tolerance to the state `y` at `time_s`, and return its ratio to the previous one.

        Call at the start of every step.
        """
        previous_factor = self._factor
        self._update_factor(time_s, y)
        return self._factor / previous_factor

    def _update_factor(self, time_s: float, y: Array) -> None:
        if self._system.drag_handle:
            self._factor = MAX_CONTACT_TOLERANCE_FACTOR  # pen input is less precise than this
            return
        coordinate_count = self._system.coordinate_count
        kinetic_j, *stored_j = self._system.compute_energies(y[:coordinate_count], y[coordinate_count:-2])
        total_j = kinetic_j + sum(stored_j) + y[-2] - y[-1]
        self._peak_kinetic_j = max(self._peak_kinetic_j, kinetic_j)
        if self._previous_sample:
            self._total_drift_j += total_j - self._previous_sample[1]
            remaining_budget_j = self._drift_budget * self._peak_kinetic_j - abs(self._total_drift_j)
            allowed_j = max(
                MAX_DRIFT_PER_S * self._peak_kinetic_j * (time_s - self._previous_sample[0]),
                remaining_budget_j / DRIFT_BUDGET_STEP_COUNT,
            )
            drift_j = abs(total_j - self._previous_sample[1])
            multiplier = 2.0 if 4 * drift_j <= allowed_j else max(0.25, math.sqrt(allowed_j / drift_j))
            self._factor = min(self._max_factor, max(MIN_TOLERANCE_FACTOR, self._factor * multiplier))
        self._previous_sample = time_s, total_j
