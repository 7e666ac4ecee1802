"""The equations of smooth motion for a fixed active set."""

import numpy as np

from sketch.physics.dynamics.dynamics_solver import DynamicsSolution, DynamicsSolver
from sketch.physics.dynamics.linear_solver import KktSystem
from sketch.physics.dynamics.massless import MasslessDofs, create_unbalanced_error
from sketch.physics.dynamics.row_layout import ActiveSet, RowLayout
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System, UnsolvableError

MAX_PROJECTION_ITERATIONS = 12
PROJECTION_TOLERANCE = 1e-8  # in model sizes; one more Newton step then leaves only rounding error
MAX_RELAXATION_ITERATIONS = 60
MAX_CREEP_SPEED = 2.0  # in velocity tolerances


class Phase:
    """The state derivative, validity margins and constraint projection of `system` for one `active_set`."""

    def __init__(self, system: System, active_set: ActiveSet) -> None:
        self.system, self.active_set = system, active_set
        self.layout = RowLayout(system, active_set)
        self.solver = DynamicsSolver(system, self.layout)
        self.massless_dofs: MasslessDofs | None = None
        self._is_driven = bool(self.layout.rates.any())
        self._damping = system.forces.damping * system.forces.is_spring
        self._load_mask = 1.0 * ~system.forces.is_spring
        self._is_damped, self._is_loaded = bool(self._damping.any()), bool(self._load_mask.any())
        self.is_dissipative = self._is_damped or bool(self.layout.friction_matrix.size)
        self.has_power_input = self._is_loaded or self._is_driven
        self._zero_virtual_mass = np.zeros(len(self.layout.massless_indices))

    def solve_dynamics(self, time_s: float, q: Array, v: Array) -> DynamicsSolution:
        """Return the accelerations and forces at `time_s`, for coordinates `q` and velocities `v`."""
        if self.massless_dofs is None:
            return self.solver.solve_from_derivatives(
                time_s, self.layout.batch.compute_derivatives(q, v), v, self._zero_virtual_mass
            )
        return self.massless_dofs.solve_dynamics(time_s, q, v)

    def compute_state_derivative(self, time_s: float, y: Array) -> Array:
        """Return the time derivative of `y` = (q, v, lost energy, work) at `time_s`."""
        coordinate_count = self.system.coordinate_count
        solution = self.solve_dynamics(time_s, y[:coordinate_count], y[coordinate_count:-2])
        dissipated_power = input_power = 0.0
        if self._is_damped:
            dissipated_power = (self._damping * solution.element_rates).dot(solution.element_rates)
        if self._is_loaded:
            input_power = (self._load_mask * solution.element_forces).dot(solution.element_rates)
        if self.layout.friction_matrix.size:
            dissipated_power -= solution.multipliers.dot(self.layout.friction_matrix).dot(
                solution.jacobian[self.layout.slip_slice].dot(solution.velocity)
            )
        if self._is_driven:
            input_power += solution.multipliers.dot(self.layout.rates)
        return np.concatenate((solution.velocity, solution.acceleration, (dissipated_power, input_power)))

    def compute_margins(self, time_s: float, q: Array, v: Array, force_tolerance_n: float = 0.0) -> Array:
        """Return the margin of each active-set condition at `time_s`, `q` and `v`, in tolerances.

        A negative margin is a violation. The default `force_tolerance_n` is relative to the forces.
        """
        solution = self.solve_dynamics(time_s, q, v)
        forces = solution.multipliers
        friction_margins = self.layout.sticking_friction * forces[self.layout.sticking_gap_indices] - np.abs(
            forces[self.layout.gap_slice.stop :]
        )
        slip_speeds = self.layout.slip_directions * solution.jacobian[self.layout.slip_slice].dot(
            solution.velocity
        )
        velocity_tolerance_m_s = self.system.scales.velocity_tolerance_m_s
        # A contact at its static limit must change to kinetic friction once it moves.
        creep_margins = MAX_CREEP_SPEED * velocity_tolerance_m_s - slip_speeds[self.layout.static_limit_mask]
        force_tolerance_n = force_tolerance_n or self.system.scales.compute_force_tolerance(forces)
        return np.concatenate(
            (
                forces[self.layout.gap_slice][~self.layout.is_adhesive] / force_tolerance_n,
                friction_margins[~self.layout.is_sticking_adhesive] / force_tolerance_n,
                np.append(slip_speeds, creep_margins) / (velocity_tolerance_m_s / 1e3),
            )
        )

    def project_positions(self, q: Array) -> tuple[Array, KktSystem]:
        """Return the coordinates nearest to `q` that satisfy the constraints, and the equations there.

        Raise UnsolvableError if the projection does not converge.
        """
        for _ in range(MAX_PROJECTION_ITERATIONS):
            value, jacobian, _ = self.layout.batch.compute_derivatives(q, q)
            equations = self.solver.build_frictionless_equations(jacobian)
            error = value[: self.layout.constraint_count] * self.layout.position_mask
            max_error_m = np.abs(error).max(initial=0.0)
            q = q + equations.solve_system(np.zeros(len(q)), -error)[0]
            if max_error_m < PROJECTION_TOLERANCE * self.system.scales.size_m:
                break
        if not max_error_m < self.system.scales.contact_tolerance_m:
            message = "The joints cannot all hold here."
            raise UnsolvableError(
                self.system.create_finding(
                    "locked", message, self.system.initial_q, error @ jacobian[: self.layout.constraint_count]
                )
            )
        return q, equations

    def project_state(self, time_s: float, q: Array, v: Array) -> tuple[Array, Array]:
        """Return `q` and `v` with the constraint drift removed, and with massless parts in force balance."""
        for _ in range(MAX_RELAXATION_ITERATIONS):
            q, equations = self.project_positions(q)
            jacobian = self.layout.batch.compute_derivatives(q, q)[1]
            v = (
                v
                + equations.solve_system(
                    np.zeros(len(q)), self.layout.rates - jacobian[: self.layout.constraint_count].dot(v)
                )[0]
            )
            if self.massless_dofs is None:
                return q, v
            step, v = self.massless_dofs.compute_relaxation_step(time_s, q, v)
            q = q + step
            if (
                np.abs(step * self.system.scales.coordinate_scale).max()
                < self.system.scales.penetration_tolerance_m
            ):
                return q, v
        raise create_unbalanced_error(self.system, q, step)

    def initialize_state(self, time_s: float, q: Array, v: Array) -> tuple[Array, Array]:
        """Prepare the solver for the initial `q` and `v`, and return their projection.

        Call before `solve_dynamics`.
        """
        q, equations = self.project_positions(q)
        if not equations.may_be_redundant:
            self.solver.assume_full_rank()
        if len(self.layout.massless_indices):
            self.massless_dofs = MasslessDofs.from_configuration(self.system, self.layout, self.solver, q)
        return self.project_state(time_s, q, v)
