"""Null spaces and least-squares solutions of constraint Jacobians, which may be rank-deficient.

A small matrix uses the singular value decomposition. A large one uses a sparse factorization, whose cost is
nearly linear in the size of a truss or chain.
"""

from typing import Protocol

import numpy as np
lazy from scipy.sparse import block_array, csr_array, eye_array
lazy from scipy.sparse.linalg import splu

from sketch.physics.system.constraints import Array

RANK_TOLERANCE = 1e-7  # singular values below this fraction of the largest count as zero
MIN_SPARSE_SIZE = 120  # rows and columns; below this, dense algebra is as fast
SHIFT_RATIO = 1e-2  # of the rank threshold
SPARE_VECTOR_COUNT = 4  # in the subspace iteration, beyond the expected nullity
SUBSPACE_ITERATION_COUNT = 3


class Decomposition(Protocol):
    """A rank-revealing decomposition of a matrix A."""

    @property
    def null_basis(self) -> Array:
        """An orthonormal basis, as columns, of the x for which A x = 0."""

    def solve_least_squares(self, target: Array) -> Array:
        """Return the least x that minimizes |A x − `target`|."""

    def solve_transposed(self, target: Array) -> Array:
        """Return the least y that minimizes |Aᵀ y − `target`|."""


def decompose_matrix(matrix: Array, tolerance: float | None = None) -> Decomposition:
    """Return the decomposition of `matrix`.

    Singular values up to `tolerance` count as zero. The default is RANK_TOLERANCE times the largest.
    """
    if _is_large(matrix):
        sparse_matrix = to_sparse(matrix)
        # The subspace iteration is slower if most of the space is null, or if the matrix is dense.
        if 0 < sparse_matrix.nnz < matrix.size / 10 and max(matrix.shape) < 2 * min(matrix.shape):
            return SparseDecomposition(sparse_matrix, tolerance)
    return DenseDecomposition(matrix, tolerance)


def compute_null_space(matrix: Array, tolerance: float | None = None) -> Array:
    """Return an orthonormal basis of the null space of `matrix`, as columns.

    `tolerance` is as for `decompose_matrix`.
    """
    return decompose_matrix(matrix, tolerance).null_basis


def compute_rank(matrix: Array, tolerance: float) -> int:
    """Return the number of singular values of `matrix` above `tolerance`."""
    if _is_large(matrix):
        return matrix.shape[1] - compute_null_space(matrix, tolerance).shape[1]
    return int(np.count_nonzero(np.linalg.svd(matrix, compute_uv=False) > tolerance))


def to_sparse(matrix: Array) -> csr_array:
    """Return the dense `matrix` in compressed rows. This is several times faster than scipy's conversion."""
    if matrix.strides[0] < matrix.strides[1]:
        return to_sparse(matrix.T).T.tocsr()
    rows, columns = np.divmod(np.flatnonzero(matrix != 0), matrix.shape[1])
    return csr_array((matrix[rows, columns], (rows, columns)), matrix.shape)


def _is_large(matrix: Array) -> bool:
    return min(matrix.shape) >= MIN_SPARSE_SIZE


class DenseDecomposition:
    """The singular value decomposition of `matrix`, truncated at `tolerance`."""

    def __init__(self, matrix: Array, tolerance: float | None = None) -> None:
        left, values, right = np.linalg.svd(matrix, full_matrices=len(matrix) < matrix.shape[1])
        threshold = RANK_TOLERANCE * values.max(initial=0.0) if tolerance is None else tolerance
        rank = np.count_nonzero(values > threshold)
        self._left, self._values, self._right = left[:, :rank], values[:rank], right[:rank]
        self.null_basis = right[rank:].T

    def solve_least_squares(self, target: Array) -> Array:
        """Return the least x that minimizes |A x − `target`|."""
        return target @ self._left / self._values @ self._right

    def solve_transposed(self, target: Array) -> Array:
        """Return the least y that minimizes |Aᵀ y − `target`|."""
        return self._left @ (self._right @ target / self._values)


class SparseDecomposition:
    """The sparse LU factors of [[δ, A], [Aᵀ, −δ]], where A is `matrix` and δ is well below `tolerance`.

    They apply (AᵀA + δ²)⁻¹ without squaring the condition number, and inverse subspace iteration then gives
    the null space.
    """

    def __init__(self, matrix: csr_array, tolerance: float | None = None) -> None:
        if tolerance is None:  # the product of these norms bounds the largest singular value squared
            tolerance = RANK_TOLERANCE * np.sqrt(
                abs(matrix).sum(axis=0).max() * abs(matrix).sum(axis=1).max()
            )
        self._matrix, self._tolerance, shift = matrix, tolerance, SHIFT_RATIO * tolerance
        row_count, column_count = matrix.shape
        self._rows, self._columns = slice(row_count), slice(row_count, None)
        blocks = [[shift * eye_array(row_count), matrix], [matrix.T, -shift * eye_array(column_count)]]
        self._factors = splu(block_array(blocks, format="csc"))
        self.null_basis = self._find_null_basis(matrix, self._columns, max(column_count - row_count, 0))
        self._left_nullity = self.null_basis.shape[1] + row_count - column_count

    def _solve_block(self, target: Array, target_block: slice, solution_block: slice) -> Array:
        right_hand_side = np.zeros((self._factors.shape[0], *target.shape[1:]))
        right_hand_side[target_block] = target
        return self._factors.solve(right_hand_side)[solution_block]

    def _find_null_basis(self, matrix: csr_array, block: slice, min_nullity: int) -> Array:
        rng, size = np.random.default_rng(0), matrix.shape[1]
        vector_count = min_nullity + SPARE_VECTOR_COUNT
        while True:
            vectors = rng.standard_normal((size, min(vector_count, size)))
            for _ in range(SUBSPACE_ITERATION_COUNT):
                vectors = np.linalg.qr(self._solve_block(vectors, block, block)).Q
            basis = vectors @ DenseDecomposition(matrix @ vectors, self._tolerance).null_basis
            if basis.shape[1] < vector_count:
                return basis
            vector_count *= 4

    def _find_left_null_basis(self) -> Array:
        return self._find_null_basis(self._matrix.T, self._rows, self._left_nullity)

    def solve_least_squares(self, target: Array) -> Array:
        """Return the least x that minimizes |A x − `target`|."""
        target = _remove_components(target, self._find_left_null_basis())
        solution = self._solve_block(target, self._rows, self._columns)
        solution += self._solve_block(target - self._matrix @ solution, self._rows, self._columns)
        return _remove_components(solution, self.null_basis)

    def solve_transposed(self, target: Array) -> Array:
        """Return the least y that minimizes |Aᵀ y − `target`|."""
        target = _remove_components(target, self.null_basis)
        solution = self._solve_block(target, self._columns, self._rows)
        solution += self._solve_block(target - self._matrix.T @ solution, self._columns, self._rows)
        return _remove_components(solution, self._find_left_null_basis())


def _remove_components(vector: Array, basis: Array) -> Array:
    return vector - basis @ (vector @ basis)
