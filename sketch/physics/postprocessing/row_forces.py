"""Converts the scalar forces of rows to forces and couples on bodies."""

from collections.abc import Iterator

from sketch.physics.dynamics.dynamics_solver import DynamicsSolution
from sketch.physics.dynamics.phase import Phase
from sketch.physics.results import AppliedForce
from sketch.physics.system.constraints import Array, BodyFrame, ConstraintRow, to_vec


class RowForces:
    """The `forces` of the rows of `phase`, with the gradients of `solution` and bodies at `body_frames`."""

    def __init__(
        self, phase: Phase, solution: DynamicsSolution, forces: Array, body_frames: dict[int, BodyFrame]
    ) -> None:
        self.phase, self.body_frames, self._solution = phase, body_frames, solution
        self.force_by_row = dict(zip(phase.layout.batch.rows, forces.tolist(), strict=True))
        self._index_by_row = {row: index for index, row in enumerate(phase.layout.batch.rows)}

    def compute_force_points(self, row: ConstraintRow) -> tuple[complex, complex]:
        """Return the world points at which `row` acts on its two bodies."""
        return row.compute_force_points(self.body_frames[row.body_a], self.body_frames[row.body_b])

    def compute_rate(self, row: ConstraintRow) -> float:
        """Return the time derivative of the value of `row`."""
        return float(self._solution.jacobian[self._index_by_row[row]].dot(self._solution.velocity))

    def get_gradient(self, row: ConstraintRow, body: int) -> tuple[complex, float]:
        """Return the force and the torque on the body index `body`, per unit force of `row`."""
        x, y, torque = self._solution.jacobian[self._index_by_row[row], 3 * body : 3 * body + 3].tolist()
        return complex(x, y), torque

    def generate_action_reaction(
        self, rows: list[ConstraintRow], points: tuple[complex, complex]
    ) -> Iterator[AppliedForce]:
        """Yield the resultant of `rows` on each of their two bodies, at the corresponding one of `points`."""
        first_row, body_ids = rows[0], self.phase.system.reference.body_ids
        has_couple = any(
            (row.angle_coefficient_a or row.angle_coefficient_b) and row.kind not in ("rope", "friction")
            for row in rows
        )
        for body, other, point in (
            (first_row.body_a, first_row.body_b, points[0]),
            (first_row.body_b, first_row.body_a, points[1]),
        ):
            if body_ids[body] is None or body == other:
                continue
            force, torque = 0j, 0.0
            for row in rows:
                unit_force, unit_torque = self.get_gradient(row, body)
                force += self.force_by_row[row] * unit_force
                torque += self.force_by_row[row] * unit_torque
            moment = ((point - self.body_frames[body][0]).conjugate() * force).imag
            yield AppliedForce(
                first_row.element_id,
                first_row.kind,
                body_ids[body],
                body_ids[other],
                to_vec(point),
                to_vec(force),
                torque - moment if has_couple else 0.0,
            )
