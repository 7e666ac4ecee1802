"""The order of the rows for a fixed active set, and the matrices that follow from it."""

from collections.abc import Mapping

import numpy as np

from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.system import System

# The slip direction of each active constraint: −1, +1, or 0 if not sliding. It is multiplied by
# STATIC_LIMIT if the constraint is stationary, with the most friction that its static coefficient allows.
ActiveSet = Mapping[UnilateralConstraint, int]
STATIC_LIMIT = 2


class RowLayout:
    """The rows of `system` for one `active_set`.

    The constraints (joints, active gaps, sticking slips) come first, then the sliding slips, then the force
    elements.
    """

    def __init__(self, system: System, active_set: ActiveSet) -> None:
        self._system, joint_rows = system, system.constraints.joint_rows
        frictional_entries = [
            (i, constraint, constraint.slip)
            for i, constraint in enumerate(active_set, len(joint_rows))
            if constraint.slip
        ]
        sticking_entries = [entry for entry in frictional_entries if not active_set[entry[1]]]
        sliding_entries = [entry for entry in frictional_entries if active_set[entry[1]]]
        constraint_rows = [
            *joint_rows,
            *(constraint.gap for constraint in active_set),
            *(slip for *_, slip in sticking_entries),
        ]
        self.constraint_count = len(constraint_rows)
        self.gap_slice = slice(len(joint_rows), len(joint_rows) + len(active_set))
        self.slip_slice = slice(self.constraint_count, self.constraint_count + len(sliding_entries))
        self.force_slice = slice(self.slip_slice.stop, None)
        self.batch = system.build_batch(
            [
                *constraint_rows,
                *(slip for *_, slip in sliding_entries),
                *system.forces.batch.rows,
            ]
        )
        self.is_linear = self.batch.is_linear(self.slip_slice.stop)  # force elements excluded
        self.rates = np.array([row.rate or 0.0 for row in constraint_rows])
        self.massless_indices = np.flatnonzero(system.inertia.is_massless & self.batch.coordinate_mask)
        # 1 for a row that constrains g, 0 for one that constrains only ġ.
        self.position_mask = np.array([row.rate is None for row in constraint_rows], float)
        self.is_adhesive = np.array([constraint.is_adhesive for constraint in active_set], bool)
        self.is_sticking_adhesive = np.array([entry[1].is_adhesive for entry in sticking_entries], bool)
        self.sticking_gap_indices = [index for index, *_ in sticking_entries]
        self.sticking_friction = np.array([constraint.max_friction for _, constraint, _ in sticking_entries])
        slip_states = np.array([active_set[constraint] for _, constraint, _ in sliding_entries])
        self.slip_directions, self.static_limit_mask = (
            np.sign(slip_states),
            np.abs(slip_states) == STATIC_LIMIT,
        )
        # friction = −μ N × slip direction
        self.friction_matrix = np.zeros((self.constraint_count, len(sliding_entries)))
        for column, (index, constraint, _) in enumerate(sliding_entries):
            friction = constraint.max_friction if self.static_limit_mask[column] else constraint.friction
            self.friction_matrix[index, column] = -friction * self.slip_directions[column]

    def compute_force_jacobian(self, jacobian: Array) -> Array:
        """Return G from `jacobian`: the generalized force per unit multiplier, with sliding friction."""
        constraint_jacobian = jacobian[: self.constraint_count]
        return (
            constraint_jacobian + self.friction_matrix.dot(jacobian[self.slip_slice])
            if self.friction_matrix.size
            else constraint_jacobian
        )

    def compute_stiffness_matrix(self, q: Array, jacobian: Array, row_forces: Array) -> Array:
        """Return the tangent stiffness matrix at `q`, including the geometric stiffness of `row_forces`."""
        # K = Σ k ∇g ∇gᵀ − Σ force ∇²g
        gradients = jacobian[self.force_slice]
        return (gradients.T * self._system.forces.stiffness) @ gradients - self.batch.compute_hessian(
            q, row_forces
        )
