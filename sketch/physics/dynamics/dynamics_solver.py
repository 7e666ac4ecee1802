"""Solves for the accelerations and constraint forces of a fixed active set."""

from typing import NamedTuple

import numpy as np

from sketch.physics.dynamics.band_matrix import BandStructure
from sketch.physics.dynamics.linear_solver import KktSystem, get_regularization
from sketch.physics.dynamics.row_layout import RowLayout
from sketch.physics.system.constraints import Array
from sketch.physics.system.row_batch import BatchDerivatives
from sketch.physics.system.system import System

# Without redundancy, less regularization is more accurate near singularities.
FULL_RANK_REGULARIZATION_FACTOR = 1e-4


class DynamicsSolution(NamedTuple):
    """The row values, accelerations and forces at one instant."""

    value: Array
    jacobian: Array
    velocity: Array
    acceleration: Array
    multipliers: Array  # constraint forces
    element_forces: Array
    element_rates: Array
    equations: KktSystem


class DynamicsSolver:
    """Factors and solves the equations of `system` for the rows of `layout`."""

    def __init__(self, system: System, layout: RowLayout) -> None:
        self._system, self._layout = system, layout
        self._regularization = get_regularization(layout.batch.rows[: layout.constraint_count])
        self._band: BandStructure | None = None
        self._cached_factorization: tuple[bytes, KktSystem] | None = None

    def assume_full_rank(self) -> None:
        """Reduce the regularization, and use a banded factorization if possible.

        Call only if the constraint rows are linearly independent.
        """
        layout = self._layout
        self._regularization = self._regularization * FULL_RANK_REGULARIZATION_FACTOR
        if not (len(layout.massless_indices) or layout.friction_matrix.size):
            self._band = BandStructure.from_sparsity(
                layout.batch.sparsity[: layout.constraint_count], self._system.inertia.inverse_mass
            )

    def _get_equations(self, jacobian: Array, virtual_mass: Array) -> KktSystem:
        """Return the factored equations, cached while the constraint rows of `jacobian` are unchanged."""
        key = b"" if self._layout.is_linear else jacobian[: self._layout.slip_slice.stop].tobytes()
        if self._cached_factorization is None or self._cached_factorization[0] != key:
            constraint_jacobian = jacobian[: self._layout.constraint_count]
            force_jacobian = self._layout.compute_force_jacobian(jacobian)
            equations = KktSystem(
                self._system,
                constraint_jacobian,
                force_jacobian,
                self._regularization,
                self._layout.massless_indices,
                virtual_mass,
                self._band,
            )
            self._cached_factorization = key, equations
        return self._cached_factorization[1]

    def build_frictionless_equations(self, jacobian: Array) -> KktSystem:
        """Return the factored equations for `jacobian`, without sliding friction."""
        constraint_jacobian = jacobian[: self._layout.constraint_count]
        return KktSystem(
            self._system,
            constraint_jacobian,
            constraint_jacobian,
            self._regularization,
            self._layout.massless_indices,
            band=self._band,
        )

    def solve_from_derivatives(
        self, time_s: float, derivatives: BatchDerivatives, v: Array, virtual_mass: Array
    ) -> DynamicsSolution:
        """Return the accelerations and forces at `time_s`, for the row `derivatives` and velocities `v`.

        `virtual_mass` is the mass matrix of the massless coordinates.
        """
        # M a = weight + Jᵀ element_forces + Gᵀλ        J a + J̇ v = 0
        value, jacobian, bias = derivatives
        force, element_forces = self._system.inertia.weight, value[self._layout.force_slice]
        element_rates = element_forces
        if len(element_forces):
            gradients = jacobian[self._layout.force_slice]
            element_rates = gradients.dot(v)
            element_forces = self._system.forces.compute_element_forces(time_s, element_forces, element_rates)
            force = force + element_forces.dot(gradients)
        equations = self._get_equations(jacobian, virtual_mass)
        target = -bias[: self._layout.constraint_count]
        return DynamicsSolution(
            value,
            jacobian,
            v,
            *equations.solve_system(force, target),
            element_forces,
            element_rates,
            equations,
        )

    def compute_row_forces(self, solution: DynamicsSolution, multipliers: Array | None = None) -> Array:
        """Return the scalar force of every row for `solution`.

        `multipliers` overrides those of `solution` if they are not unique.
        """
        multipliers = solution.multipliers if multipliers is None else multipliers
        return np.concatenate(
            (
                multipliers,
                multipliers.dot(self._layout.friction_matrix),
                solution.element_forces,
            )
        )
