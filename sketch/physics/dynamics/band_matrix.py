"""Banded storage for long chains, in which each constraint shares a body with only a few others."""

import numpy as np

from sketch.physics.system.constraints import Array

MIN_ROW_COUNT = 20  # below this, a dense matrix is as fast
MIN_ROWS_PER_DIAGONAL = 4


class BandStructure:
    """Assembles the lower diagonals of J M⁻¹ Jᵀ from the structurally nonzero entries of J."""

    def __init__(self, sparsity: Array, inverse_mass: Array) -> None:
        """Precompute the indices for `sparsity`, the mask of the coordinates on which each row depends."""
        row_count, coordinate_count = sparsity.shape
        rows, columns = np.nonzero(sparsity & (inverse_mass > 0))
        row_entries, column_entries = np.nonzero((columns[:, None] == columns) & (rows[:, None] >= rows))
        flat_indices = rows * coordinate_count + columns
        diagonal_offsets = rows[row_entries] - rows[column_entries]
        self._row_entries = flat_indices[row_entries]
        self._column_entries = flat_indices[column_entries]
        self._weights = inverse_mass[columns[row_entries]]
        self._shape = row_count, int(diagonal_offsets.max(initial=0)) + 1
        self._band_indices = rows[column_entries] * self._shape[1] + diagonal_offsets

    @classmethod
    def from_sparsity(cls, sparsity: Array, inverse_mass: Array) -> BandStructure | None:
        """Return the band structure for `sparsity`, or None if a dense factorization would be as fast."""
        if len(sparsity) < MIN_ROW_COUNT:
            return None
        band = cls(sparsity, inverse_mass)
        return band if MIN_ROWS_PER_DIAGONAL * band._shape[1] <= len(sparsity) else None

    def compute_diagonals(self, jacobian: Array) -> Array:
        """Return J M⁻¹ Jᵀ for `jacobian` in LAPACK lower band storage, with the main diagonal first."""
        terms = jacobian.take(self._row_entries) * jacobian.take(self._column_entries) * self._weights
        return np.bincount(self._band_indices, terms, self._shape[0] * self._shape[1]).reshape(self._shape).T
