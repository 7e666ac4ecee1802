"""Linear solvers for constrained motion, including massless coordinates."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack
lazy from scipy.sparse import block_array, diags_array
lazy from scipy.sparse.linalg import splu

from sketch.physics.dynamics.band_matrix import BandStructure
from sketch.physics.dynamics.decomposition import MIN_SPARSE_SIZE, to_sparse
from sketch.physics.system.constraints import Array, ConstraintRow
from sketch.physics.system.system import System

# Relative diagonal regularization, so that redundant constraints can be factored. The noise in their forces
# is the rounding error divided by it, and must be too small to change the active set. Guides have the largest
# value, so that real supports carry all the load that they can.
JOINT_REGULARIZATION = 1e-10
REGULARIZATION_BY_KIND = {"rope": 1e-8, "normal": 1e-8, "friction": 1e-8, "guide": 1e-7}
VIRTUAL_MASS_RATIO = 1e-10  # of the minimum mass; determines the direction in which a massless part moves

BackSubstitution = Callable[[Array], tuple[Array, int]]


def get_regularization(rows: Sequence[ConstraintRow]) -> Array:
    """Return the relative diagonal regularization for each of `rows`."""
    return np.array([REGULARIZATION_BY_KIND.get(row.kind, JOINT_REGULARIZATION) for row in rows])


class KktSystem:
    """The factored system M x = f + Gᵀλ, J x = b. G, `force_jacobian`, is J plus the sliding friction terms.

    Coordinates with mass are eliminated. Those in `massless_indices` remain unknowns, with `virtual_mass` (a
    matrix or its diagonal, by default negligible) instead of M. `band` is valid only if G = J and no
    coordinate is massless.
    """

    def __init__(
        self,
        system: System,
        jacobian: Array,
        force_jacobian: Array,
        regularization: Array,
        massless_indices: Array,
        virtual_mass: Array | None = None,
        band: BandStructure | None = None,
    ) -> None:
        self._system, self._massless_indices = system, massless_indices
        self._jacobian, self.force_jacobian = jacobian, force_jacobian
        self._row_count = len(jacobian)
        if virtual_mass is None:
            scales = system.scales
            virtual_mass = (
                VIRTUAL_MASS_RATIO * scales.min_mass_kg * scales.coordinate_scale[massless_indices] ** 2
            )
        is_large = self._row_count + len(massless_indices) >= 2 * MIN_SPARSE_SIZE
        self._back_substitute = (
            (band and self._factor_banded(band, regularization))
            or (self._factor_sparse(regularization, virtual_mass) if is_large else None)
            or self._factor_dense(regularization, virtual_mass)
        )

    def _scale_regularization(self, regularization: Array, diagonal: Array) -> Array:
        return regularization * (np.abs(diagonal) + 1 / self._system.scales.max_mass_kg)

    def _factor_banded(self, band: BandStructure, regularization: Array) -> BackSubstitution | None:
        """Return a banded Cholesky solver, or None if the matrix is indefinite, as at a singularity."""
        diagonals = band.compute_diagonals(self._jacobian)
        self._regularization = self._scale_regularization(regularization, diagonals[0])
        diagonals[0] += self._regularization
        factor, error_code = lapack.dpbtrf(diagonals, lower=1)
        return None if error_code else partial(lapack.dpbtrs, factor, lower=1)

    def _factor_sparse(self, regularization: Array, virtual_mass: Array) -> BackSubstitution | None:
        """Return a sparse LU solver, or None if the matrix is singular."""
        massless_indices, jacobian = self._massless_indices, to_sparse(self._jacobian)
        force_jacobian = jacobian if self.force_jacobian is self._jacobian else to_sparse(self.force_jacobian)
        matrix = (jacobian * self._system.inertia.inverse_mass) @ force_jacobian.T
        regularization = self._scale_regularization(regularization, matrix.diagonal())
        self._regularization = np.pad(regularization, (0, len(massless_indices)))
        mass_block = diags_array(virtual_mass) if virtual_mass.ndim == 1 else to_sparse(virtual_mass)
        blocks = [
            [matrix + diags_array(regularization), jacobian[:, massless_indices]],
            [force_jacobian[:, massless_indices].T, -mass_block],
        ]
        try:
            factors = splu(block_array(blocks, format="csc"))
        except RuntimeError:
            return None
        return lambda right_hand_side: (factors.solve(right_hand_side), 0)

    def _factor_dense(self, regularization: Array, virtual_mass: Array) -> BackSubstitution | None:
        system, row_count, massless_indices = self._system, self._row_count, self._massless_indices
        matrix = (self._jacobian * system.inertia.inverse_mass).dot(self.force_jacobian.T)
        self._regularization = self._scale_regularization(regularization, matrix.diagonal())
        matrix.flat[:: row_count + 1] += self._regularization
        if len(massless_indices):
            schur_complement, matrix = matrix, np.zeros((row_count + len(massless_indices),) * 2)
            matrix[:row_count, :row_count] = schur_complement
            matrix[:row_count, row_count:] = self._jacobian.take(massless_indices, axis=1)
            matrix[row_count:, :row_count] = self.force_jacobian.take(massless_indices, axis=1).T
            matrix[row_count:, row_count:] = -(
                np.diag(virtual_mass) if virtual_mass.ndim == 1 else virtual_mass
            )
            self._regularization = np.concatenate((self._regularization, np.zeros(len(massless_indices))))
        return partial(lapack.dgetrs, *lapack.dgetrf(matrix)[:2]) if len(matrix) else None

    def solve_system(self, force: Array, target: Array) -> tuple[Array, Array]:
        """Return x and λ for f = `force` and b = `target`."""
        inverse_mass = self._system.inertia.inverse_mass
        if self._back_substitute is None:
            return force * inverse_mass, target
        right_hand_side = target - self._jacobian.dot(force * inverse_mass)
        if len(self._massless_indices):
            right_hand_side = np.concatenate((right_hand_side, -force[self._massless_indices]))
        solution = self._back_substitute(right_hand_side)[0]
        # Iterative refinement removes the regularization error.
        solution += self._back_substitute(self._regularization * solution)[0]
        multipliers = solution[: self._row_count]
        motion = (force + multipliers.dot(self.force_jacobian)) * inverse_mass
        if len(self._massless_indices):
            motion[self._massless_indices] = solution[self._row_count :]
        return motion, multipliers

    @cached_property
    def may_be_redundant(self) -> bool:
        """Whether the constraints may be linearly dependent.

        Only the regularization resists a self-stress, so inverse iteration preserves its magnitude.
        """
        if not self._row_count or self._back_substitute is None:
            return False
        probe = np.sin(np.arange(1.0, len(self._regularization) + 1) ** 2)
        for _ in range(4):
            probe = self._back_substitute(self._regularization * probe)[0]
        return bool(np.abs(probe[: self._row_count]).max() > 1e-6)
