"""Computes forces, motions and energies at one instant of a phase."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sketch.physics.dynamics.phase import Phase
from sketch.physics.model import Id, Wrap
from sketch.physics.postprocessing.bar_loads import LoadedBar, create_loaded_bars
from sketch.physics.postprocessing.contact_patches import measure_contacts
from sketch.physics.postprocessing.diagrams import compute_diagrams
from sketch.physics.postprocessing.redundancy import (
    distribute_forces,
    has_self_stress,
    is_friction_indeterminate,
    share_with_springs,
)
from sketch.physics.postprocessing.row_forces import RowForces
from sketch.physics.results import (
    AppliedForce,
    Diagram,
    Energy,
    Finding,
    Motion,
    Pose,
    Snapshot,
    Span,
    SpringMeasurement,
    TorsionMeasurement,
)
from sketch.physics.system.constraints import (
    Array,
    DistanceRow,
    compute_body_frames,
    to_vec,
)
from sketch.physics.system.system import System

FORCE_NOISE_RATIO = 1e-12  # of the largest force; a smaller force is rounding error
DIFFERENCE_STEP_S = 1e-5


def _extract_poses(system: System, y: Array) -> dict[Id, Pose]:
    coordinates = y[: system.coordinate_count - 3].reshape(-1, 3).tolist()
    return {
        body.id: Pose((x, height), angle, body.centre)
        for body, (x, height, angle) in zip(system.model.bodies, coordinates, strict=True)
    }


def _extract_motions(system: System, v: Array, a: Array) -> dict[Id, Motion]:
    rates = zip(system.model.bodies, v.reshape(-1, 3).tolist(), a.reshape(-1, 3).tolist(), strict=False)
    return {
        body.id: Motion((vx, vy), spin, (ax, ay), angular_acceleration)
        for body, (vx, vy, spin), (ax, ay, angular_acceleration) in rates
    }


def _compute_energy(system: System, y: Array, stretch: Array | None = None) -> Energy:
    return Energy(
        *system.compute_energies(y[: system.coordinate_count], y[system.coordinate_count : -2], stretch),
        *y[-2:].tolist(),
    )


def build_kinematic_snapshot(system: System, time_s: float, y: Array, fault: Finding | None) -> Snapshot:
    """Return a snapshot of the state `y` with `fault`, without forces and with zero accelerations."""
    motions = _extract_motions(system, y[system.coordinate_count : -2], np.zeros(system.coordinate_count))
    return Snapshot(
        time_s,
        _extract_poses(system, y),
        motions,
        (),
        (),
        {},
        {},
        (),
        _compute_energy(system, y),
        fault=fault,
    )


class Measurement:
    """Solves `phase` for the state `y` at `time_s`, and derives the results on demand."""

    def __init__(self, phase: Phase, time_s: float, y: Array) -> None:
        self._phase, self._system, self._time_s, self._y = phase, phase.system, time_s, y
        self._q, self._rows = y[: phase.system.coordinate_count], phase.layout.batch.rows
        self._solution = solution = phase.solve_dynamics(
            time_s, self._q, y[phase.system.coordinate_count : -2]
        )
        self._body_frames = compute_body_frames(
            self._q, solution.velocity, range(len(phase.system.reference.body_ids))
        )
        multipliers, self._is_indeterminate = solution.multipliers, False
        if solution.equations.may_be_redundant:
            multipliers, self._is_indeterminate = distribute_forces(phase, solution, lambda: self._bars)
        self._is_indeterminate = self._is_indeterminate or (
            bool(phase.layout.friction_matrix.size) and is_friction_indeterminate(phase, solution)
        )
        if self._system.has_flexible_bars and self._system.forces.stiffness.any():
            multipliers, element_forces = share_with_springs(phase, solution, self._bars, multipliers)
            solution = solution._replace(element_forces=element_forces)
        self._forces = phase.solver.compute_row_forces(solution, multipliers)
        self._forces[phase.layout.gap_slice] = np.maximum(self._forces[phase.layout.gap_slice], 0.0)
        self._forces[np.abs(self._forces) <= FORCE_NOISE_RATIO * np.abs(self._forces).max(initial=0.0)] = 0.0
        self._row_forces = RowForces(phase, self._solution, self._forces, self._body_frames)
        self._force_by_row = self._row_forces.force_by_row

    @cached_property
    def _bars(self) -> list[LoadedBar]:
        solution = self._solution
        return create_loaded_bars(
            self._system, self._rows, self._body_frames, solution.jacobian, solution.acceleration
        )

    @cached_property
    def diagrams(self) -> dict[Id, Diagram]:
        """The diagram of each bar, by body id."""
        return compute_diagrams(
            self._bars, self._solution.jacobian[: self._phase.layout.constraint_count], self._forces
        )

    @cached_property
    def snapshot(self) -> Snapshot:
        """The poses, motions, forces and energies."""
        system, (patches, contact_forces) = self._system, measure_contacts(self._row_forces)
        forces = (*self._generate_weights(), *self._generate_element_forces(), *contact_forces)
        return Snapshot(
            self._time_s,
            _extract_poses(system, self._y),
            _extract_motions(system, self._solution.velocity, self._compute_acceleration()),
            forces,
            tuple(force for force in forces if force.source_body is None and force.kind in ("joint", "hand")),
            self._measure_spans(),
            self._measure_springs(),
            tuple(patches),
            _compute_energy(system, self._y, self._solution.value[self._phase.layout.force_slice]),
            self._is_indeterminate,
            torsion_springs=self._measure_torsion_springs(),
            has_self_stress=has_self_stress(self._phase, self._solution),
        )

    def _compute_acceleration(self) -> Array:
        """Return the accelerations, using central differences for the massless coordinates."""
        solution = self._solution
        if not (massless_dofs := self._phase.massless_dofs):
            return solution.acceleration
        previous_balance, next_balance = (
            massless_dofs.compute_balance(
                self._time_s + dt,
                self._q + dt * solution.velocity,
                solution.velocity + dt * solution.acceleration,
            )
            for dt in (-DIFFERENCE_STEP_S, DIFFERENCE_STEP_S)
        )
        central_difference = (next_balance.velocity - previous_balance.velocity) / (2 * DIFFERENCE_STEP_S)
        return np.where(self._system.inertia.is_massless, central_difference, solution.acceleration)

    def _generate_weights(self) -> Iterator[AppliedForce]:
        for body_index, body in enumerate(self._system.model.bodies):
            if weight := float(self._system.inertia.weight[3 * body_index + 1]):
                yield AppliedForce(
                    body.id, "weight", body.id, None, to_vec(self._body_frames[body_index][0]), (0.0, weight)
                )

    def _generate_element_forces(self) -> Iterator[AppliedForce]:
        """Yield the forces of all elements except contacts.

        Rows of one element at one point form one force.
        """
        non_contact_rows = [
            row
            for constraint in self._phase.active_set
            if constraint.pair_index is None
            for row in (constraint.gap, constraint.slip)
            if row
        ]
        groups = defaultdict(list)
        for row in (
            *self._system.constraints.joint_rows,
            *non_contact_rows,
            *self._rows[self._phase.layout.force_slice],
        ):
            groups[row.element_id, row.kind, row.body_a, row.arm_a, row.body_b, row.arm_b].append(row)
        for rows in groups.values():
            yield from self._row_forces.generate_action_reaction(
                rows, self._row_forces.compute_force_points(rows[0])
            )

    def _measure_span(self, row: DistanceRow, wrap: Wrap | None) -> Span:
        slack_m = (
            0.0
            if row in self._force_by_row or row.body_a == row.body_b
            else row.compute_derivatives(self._body_frames[row.body_a], self._body_frames[row.body_b])[0]
        )
        start, end = map(to_vec, self._row_forces.compute_force_points(row))
        return Span(start, end, self._force_by_row.get(row, 0.0), max(slack_m, 0.0), wrap)

    def _measure_spans(self) -> dict[Id, tuple[Span, ...]]:
        return {
            route.id: tuple(map(self._measure_span, route.spans, route.end_wraps, strict=True))
            for route in self._system.constraints.routes
        }

    def _measure_torsion_springs(self) -> dict[Id, TorsionMeasurement]:
        force_slice = self._phase.layout.force_slice
        return {
            row.element_id: TorsionMeasurement(float(twist_rad), 0.0 - self._force_by_row[row])
            for row, twist_rad in zip(self._rows[force_slice], self._solution.value[force_slice], strict=True)
            if row.kind == "spring" and not isinstance(row, DistanceRow)
        }

    def _measure_springs(self) -> dict[Id, SpringMeasurement]:
        force_slice, stiffness = self._phase.layout.force_slice, self._system.forces.stiffness
        stretches_m = self._solution.value[force_slice]
        if self._system.has_flexible_bars:  # add the deflection of the bars
            force_changes = self._forces[force_slice] - self._solution.element_forces
            stretches_m = stretches_m - force_changes / np.where(stiffness > 0, stiffness, np.inf)
        return {
            row.element_id: SpringMeasurement(
                stretch_m - row.offset, stretch_m, 0.0 - self._force_by_row[row]
            )
            for row, stretch_m in zip(self._rows[force_slice], stretches_m.tolist(), strict=True)
            if row.kind == "spring" and isinstance(row, DistanceRow)
        }
