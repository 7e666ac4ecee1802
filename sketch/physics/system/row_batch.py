"""Evaluates the values, Jacobian and Hessian of many rows together."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sketch.physics.system.constraints import Array, AxisRow, ConstraintRow, compute_body_frames

BatchDerivatives = tuple[Array, Array, Array]  # values g, Jacobian J, bias J̇v


class RowBatch:
    """Evaluates many rows together.

    Fixed-axis rows are vectorized as g = linear q + Re(arms e^iθ) + offset.
    """

    def __init__(self, rows: Sequence[ConstraintRow], coordinate_count: int) -> None:
        self.rows = rows
        self._linear = np.zeros((len(rows), coordinate_count))
        self._arms = np.zeros((len(rows), coordinate_count // 3), complex)
        self._offset = np.zeros(len(rows))
        self._scalar_rows: list[tuple[int, ConstraintRow]] = []
        axis_rows: dict[int, AxisRow] = {}
        for index, row in enumerate(rows):
            if isinstance(row, AxisRow) and not row.axis_rotates:
                axis_rows[index] = row
            else:
                self._scalar_rows.append((index, row))
        if axis_rows:
            self._add_axis_rows(axis_rows)
        self._has_arms, self._ones = bool(self._arms.any()), np.ones(coordinate_count // 3)
        self._has_duplicate_indices = any(row.body_a == row.body_b for _, row in self._scalar_rows)
        self._body_indices = {body for _, row in self._scalar_rows for body in (row.body_a, row.body_b)}
        body_starts = [
            i * coordinate_count + 3 * body
            for i, row in self._scalar_rows
            for body in (row.body_a, row.body_b)
        ]
        self._flat_indices = np.add.outer(np.array(body_starts, int), (0, 1, 2)).ravel()

    def _add_axis_rows(self, rows: dict[int, AxisRow]) -> None:
        indices = np.array(list(rows))
        a, b = np.array([(row.body_a, row.body_b) for row in rows.values()]).T
        axis, arm_a, arm_b = np.array([(row.axis, row.arm_a, row.arm_b) for row in rows.values()], complex).T
        coefficient_a, coefficient_b, offset = np.array(
            [(row.angle_coefficient_a, row.angle_coefficient_b, row.offset) for row in rows.values()]
        ).T
        linear = self._linear.reshape(len(self.rows), -1, 3)
        linear[indices, a] = np.array((axis.real, axis.imag, coefficient_a)).T
        linear[indices, b] += np.array((-axis.real, -axis.imag, coefficient_b)).T
        self._arms[indices, a] = arm_a * axis.conj()
        self._arms[indices, b] -= arm_b * axis.conj()
        self._offset[indices] = offset + self._arms[indices, -1].real  # the world does not rotate
        self._arms[:, -1] = 0

    @cached_property
    def sparsity(self) -> Array:
        """The mask of the coordinates on which each row depends."""
        sparsity = self._linear != 0
        sparsity[:, 2::3] |= self._arms != 0
        dependencies = [
            (
                (True, True, bool(row.arm_a or row.angle_coefficient_a)),
                (True, True, bool(row.arm_b or row.angle_coefficient_b) or isinstance(row, AxisRow)),
            )
            for _, row in self._scalar_rows
        ]
        sparsity.put(self._flat_indices[np.array(dependencies, bool).ravel()], True)
        return sparsity

    @property
    def coordinate_mask(self) -> Array:
        """The mask of the coordinates on which any row depends."""
        return self.sparsity.any(axis=0)

    @property
    def nonlinear_rotation_mask(self) -> Array:
        """The mask of the bodies in whose angle a row is nonlinear, because its point is off centre."""
        mask = np.count_nonzero(self._arms, axis=0) > 0
        for _, row in self._scalar_rows:
            mask[row.body_a] |= bool(row.arm_a)
            mask[row.body_b] |= bool(row.arm_b) or isinstance(row, AxisRow)
        return mask

    def is_linear(self, row_count: int) -> bool:
        """Return whether the gradients of the first `row_count` rows are constant."""
        return not self._arms[:row_count].any() and all(index >= row_count for index, _ in self._scalar_rows)

    def compute_derivatives(self, q: Array, v: Array) -> BatchDerivatives:
        """Return the values g, the Jacobian J and the bias J̇v at `q` and `v`.

        They satisfy ġ = Jv and g̈ = Ja + J̇v.
        """
        value = self._linear.dot(q) + self._offset
        jacobian = self._linear.copy()
        if self._has_arms:
            rotations, spin = np.exp(1j * q[2::3]), v[2::3]
            arms = self._arms * rotations
            axial_arms = arms.real.copy()
            value += axial_arms.dot(self._ones)
            jacobian[:, 2::3] -= arms.imag
            bias = axial_arms.dot(-spin * spin)
        else:
            bias = np.zeros(len(value))
        if self._scalar_rows:
            body_frames = compute_body_frames(q, v, self._body_indices)
            gradients: list[float] = []
            for index, row in self._scalar_rows:
                value[index], gradient, bias[index] = row.compute_derivatives(
                    body_frames[row.body_a], body_frames[row.body_b]
                )
                gradients += gradient
            if self._has_duplicate_indices:
                jacobian += self._scatter_entries(gradients)
            else:
                jacobian.put(self._flat_indices, gradients)
        return value, jacobian, bias

    def compute_hessian(self, q: Array, weights: Array) -> Array:
        """Return Σ weightsᵢ ∂²gᵢ/∂q² at `q`."""
        diagonal = np.zeros(len(q))
        if self._has_arms:
            diagonal[2::3] = -(weights.dot(self._arms) * np.exp(1j * q[2::3])).real
        if not self._scalar_rows:
            return np.diag(diagonal)
        body_frames, weight_list = compute_body_frames(q, q, self._body_indices), weights.tolist()
        u_entries: list[float] = []
        w_entries: list[float] = []
        for index, row in self._scalar_rows:
            u, w, diagonal_a, diagonal_b = row.compute_hessian_terms(
                body_frames[row.body_a], body_frames[row.body_b], weight_list[index]
            )
            u_entries += u
            w_entries += w
            diagonal[3 * row.body_a + 2] += diagonal_a
            diagonal[3 * row.body_b + 2] += diagonal_b
        outer_products = self._scatter_entries(u_entries).T.dot(self._scatter_entries(w_entries))
        hessian = outer_products + outer_products.T
        hessian.ravel()[:: len(q) + 1] += diagonal
        return hessian

    def _scatter_entries(self, entries: list[float]) -> Array:
        """Return a matrix shaped like J, from `entries`, which has six values for each scalar row."""
        return np.bincount(self._flat_indices, entries, self._linear.size).reshape(self._linear.shape)
