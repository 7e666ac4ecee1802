"""Degrees of freedom without inertia, such as a massless node between two springs.

Forces along them balance at every instant. Where a damper acts, the balance determines the velocity.
Elsewhere the velocity is the one that maintains the balance, or zero if no force acts.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from sketch.physics.dynamics.decomposition import RANK_TOLERANCE, compute_rank
from sketch.physics.dynamics.dynamics_solver import DynamicsSolution, DynamicsSolver
from sketch.physics.dynamics.row_layout import RowLayout
from sketch.physics.system.constraints import Array
from sketch.physics.system.row_batch import BatchDerivatives
from sketch.physics.system.system import System, UnsolvableError

MAX_RELAXATION_STEP = 0.25  # in model sizes
RANK_CHANGE_TOLERANCE = 1e-4  # for a singular value that was zero at the start of the phase


class ForceBalance(NamedTuple):
    """The velocities that keep the massless parts in force balance, with the intermediate results."""

    derivatives: BatchDerivatives
    velocity: Array
    virtual_mass: Array
    undamped_basis: Array  # basis of the undamped degrees of freedom, as columns
    stiffness: Array  # in that basis


def create_unbalanced_error(system: System, q: Array, motion: Array) -> UnsolvableError:
    """Return the error for an unbalanced load that moves massless parts along `motion` from `q`."""
    message = "This part has no mass, and nothing balances the load on it. Give it a mass or a support."
    return UnsolvableError(system.create_finding("massless", message, q, motion))


def _compute_massless_rank(system: System, layout: RowLayout, q: Array, tolerance: float) -> int:
    jacobian = layout.batch.compute_derivatives(q, q)[1][: layout.constraint_count]
    indices = layout.massless_indices
    return compute_rank(jacobian.take(indices, axis=1) / system.scales.coordinate_scale[indices], tolerance)


class MasslessDofs:
    """Solves the quasi-static motion of the massless degrees of freedom of a phase."""

    def __init__(self, system: System, layout: RowLayout, solver: DynamicsSolver, rank: int) -> None:
        self._system, self._layout, self._solver, self._rank = system, layout, solver, rank
        self._coordinate_scale = system.scales.coordinate_scale[layout.massless_indices]
        self._is_damped = bool(system.forces.damping.any())
        # Number of undamped degrees of freedom with nonzero stiffness.
        self._stiffness_rank: int | None = None
        self._cached_basis: tuple[bytes, tuple[Array, Array, Array]] | None = None

    @classmethod
    def from_configuration(
        cls, system: System, layout: RowLayout, solver: DynamicsSolver, q: Array
    ) -> MasslessDofs | None:
        """Return the solver for `layout` at `q`, or None if the constraints fix every massless coordinate."""
        rank = _compute_massless_rank(system, layout, q, RANK_TOLERANCE)
        return cls(system, layout, solver, rank) if rank < len(layout.massless_indices) else None

    def has_rank_changed(self, q: Array) -> bool:
        """Return whether `q` constrains a degree of freedom that was free at the start of the phase."""
        return _compute_massless_rank(self._system, self._layout, q, RANK_CHANGE_TOLERANCE) > self._rank

    def solve_dynamics(self, time_s: float, q: Array, v: Array) -> DynamicsSolution:
        """Return the accelerations and forces at `time_s` and `q`, balancing the massless part of `v`."""
        return self._solve_from_balance(time_s, q, self.compute_balance(time_s, q, v))

    def _solve_from_balance(self, time_s: float, q: Array, balance: ForceBalance) -> DynamicsSolution:
        layout = self._layout
        derivatives = (
            balance.derivatives if layout.is_linear else layout.batch.compute_derivatives(q, balance.velocity)
        )
        return self._solver.solve_from_derivatives(
            time_s, derivatives, balance.velocity, balance.virtual_mass
        )

    def compute_relaxation_step(self, time_s: float, q: Array, v: Array) -> tuple[Array, Array]:
        """Return a Newton step from `q` towards force balance at `time_s`, and the balanced form of `v`."""
        system = self._system
        self._stiffness_rank = None
        balance = self.compute_balance(time_s, q, v)
        solution, undamped_basis = self._solve_from_balance(time_s, q, balance), balance.undamped_basis
        forces = self._solver.compute_row_forces(solution)
        eigenvalues, eigenvectors = np.linalg.eigh(balance.stiffness)
        directions = undamped_basis @ eigenvectors
        net_forces = forces @ solution.jacobian @ directions
        force_tolerance_n = system.scales.compute_force_tolerance(forces)
        min_stiffness = force_tolerance_n / system.scales.size_m
        displacements = np.where(
            (eigenvalues > min_stiffness) | (np.abs(net_forces) > force_tolerance_n), net_forces, 0
        ) / np.maximum(eigenvalues, min_stiffness)
        max_step_m = MAX_RELAXATION_STEP * system.scales.size_m
        has_spring = (
            system.forces.stiffness @ (solution.jacobian[self._layout.force_slice] @ directions) ** 2
            > min_stiffness
        )
        is_unbounded = (np.abs(displacements) > max_step_m) & ~has_spring
        if is_unbounded.any() and not (np.abs(net_forces[has_spring]) > force_tolerance_n).any():
            raise create_unbalanced_error(system, q, directions @ is_unbounded)
        return directions @ np.clip(displacements * ~is_unbounded, -max_step_m, max_step_m), solution.velocity

    def compute_balance(self, time_s: float, q: Array, v: Array) -> ForceBalance:
        """Return the force balance at `time_s` and `q`, which replaces the massless components of `v`."""
        layout = self._layout
        derivatives = value, jacobian, _ = layout.batch.compute_derivatives(q, v)
        undamped_basis, pseudoinverse, virtual_mass = self._get_basis(jacobian[: layout.constraint_count])
        v = v + pseudoinverse.dot(layout.rates - jacobian[: layout.constraint_count].dot(v))
        if self._is_damped:
            v, undamped_basis = self._balance_dampers(
                time_s, value[layout.force_slice], jacobian[layout.force_slice], v, undamped_basis
            )
        balance = ForceBalance(derivatives, v, virtual_mass, undamped_basis, np.zeros((0, 0)))
        return self._balance_springs(time_s, q, balance) if undamped_basis.size else balance

    def _balance_dampers(
        self, time_s: float, value: Array, gradients: Array, v: Array, basis: Array
    ) -> tuple[Array, Array]:
        """Return the velocities that balance the dampers, and a basis of the undamped part of `basis`."""
        # Zᵀ f(q, v) = 0, which is linear in v
        system, projected_gradients = self._system, gradients @ basis
        damping, eigenvectors = np.linalg.eigh(
            (projected_gradients.T * system.forces.damping) @ projected_gradients
        )
        is_damped = damping > RANK_TOLERANCE**2 * system.forces.damping.max()
        damped_basis = basis @ eigenvectors[:, is_damped]
        element_forces = system.forces.compute_element_forces(time_s, value, gradients @ v)
        return v + damped_basis @ (
            element_forces @ gradients @ damped_basis / damping[is_damped]
        ), basis @ eigenvectors[:, ~is_damped]

    def _balance_springs(self, time_s: float, q: Array, balance: ForceBalance) -> ForceBalance:
        # d/dt Zᵀ f = Zᵀ (∂f/∂t − K v) = 0
        layout, system = self._layout, self._system
        (value, jacobian, _), v, virtual_mass, undamped_basis, _ = balance
        gradients = jacobian[layout.force_slice]
        # Linear constraints add no geometric stiffness.
        if layout.is_linear and self._stiffness_rank is not None:
            forces = np.zeros(len(value))
            forces[layout.force_slice] = system.forces.compute_element_forces(
                time_s, value[layout.force_slice], gradients.dot(v)
            )
        else:
            forces = self._solver.compute_row_forces(self._solve_from_balance(time_s, q, balance))
        projected_stiffness = undamped_basis.T.dot(layout.compute_stiffness_matrix(q, jacobian, forces))
        stiffness, force_rate = projected_stiffness.dot(undamped_basis), -projected_stiffness.dot(v)
        if system.forces.has_harmonic_forcing:
            force_rate += system.forces.compute_forcing_rates(time_s) @ gradients @ undamped_basis
        eigenvalues, eigenvectors, _ = lapack.dsyev(stiffness)
        # Fixed once per step, so that rounding cannot change it within a step.
        if self._stiffness_rank is None:
            min_stiffness = system.scales.compute_force_tolerance(
                forces
            ) / system.scales.size_m + RANK_TOLERANCE * system.forces.stiffness.max(initial=0.0)
            self._stiffness_rank = int(np.count_nonzero(np.abs(eigenvalues) > min_stiffness))
        modal_force_rate = force_rate.dot(eigenvectors)
        # The velocity along zero-stiffness directions is removed.
        if neutral_count := len(eigenvalues) - self._stiffness_rank:
            neutral_indices = np.argsort(np.abs(eigenvalues))[:neutral_count]
            modal_force_rate[neutral_indices], eigenvalues[neutral_indices] = (
                -(v * system.scales.coordinate_scale**2)
                .dot(undamped_basis)
                .dot(eigenvectors[:, neutral_indices]),
                1.0,
            )
        return ForceBalance(
            balance.derivatives,
            v + undamped_basis.dot(eigenvectors.dot(modal_force_rate / eigenvalues)),
            virtual_mass,
            undamped_basis,
            stiffness,
        )

    def _get_basis(self, constraint_jacobian: Array) -> tuple[Array, Array, Array]:
        """Return the null-space basis Z, the pseudoinverse and the virtual mass for `constraint_jacobian`.

        The pseudoinverse maps constraint rates to massless velocities. The result is cached while the
        massless columns of `constraint_jacobian` are unchanged.
        """
        massless_indices, rank = self._layout.massless_indices, self._rank
        key = b"" if self._layout.is_linear else constraint_jacobian[:, massless_indices].tobytes()
        if self._cached_basis is None or self._cached_basis[0] != key:
            left, singular_values, right = np.linalg.svd(
                constraint_jacobian[:, massless_indices] / self._coordinate_scale
            )
            right = right / self._coordinate_scale
            basis = np.zeros((constraint_jacobian.shape[1], len(massless_indices) - rank))
            pseudoinverse = np.zeros(constraint_jacobian.shape[::-1])
            basis[massless_indices], pseudoinverse[massless_indices] = (
                right[rank:].T,
                (right[:rank].T / singular_values[:rank]) @ left[:, :rank].T,
            )
            scaled_basis = basis[massless_indices] * self._coordinate_scale[:, None] ** 2
            # Any mass is valid where the net force is zero.
            virtual_mass = self._system.scales.max_mass_kg * scaled_basis @ scaled_basis.T
            self._cached_basis = key, (basis, pseudoinverse, virtual_mass)
        return self._cached_basis[1]
