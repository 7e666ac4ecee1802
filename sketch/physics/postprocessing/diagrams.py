"""Axial force, shear, moment and deflection diagrams."""

from collections.abc import Sequence

import numpy as np

from sketch.physics.dynamics.decomposition import RANK_TOLERANCE, decompose_matrix
from sketch.physics.model import Id
from sketch.physics.postprocessing.bar_loads import LoadedBar, compute_quadrature
from sketch.physics.results import Diagram
from sketch.physics.system.constraints import Array

UNIFORM_STATIONS = np.linspace(0, 1, 25)
FORCE_NOISE_RATIO = 1e-10  # of the largest force; a smaller force is rounding error
PEAK_ITERATION_COUNT = 3


class BarDiagramSolver:
    """Computes the diagram of one bar for given row forces."""

    def __init__(self, bar: LoadedBar, row_forces: Array, noise_n: float) -> None:
        self.bar, self._load_factors, self._noise_n = bar, bar.get_load_factors(row_forces), noise_n
        self._breakpoints = bar.breakpoints
        self._interior_stations = self._filter_distinct_stations(
            self._find_moment_extrema(), self._breakpoints
        )
        uniform_stations = self._filter_distinct_stations(
            UNIFORM_STATIONS * bar.length_m, np.append(self._breakpoints, self._interior_stations)
        )
        self._interior_stations = np.append(self._interior_stations, uniform_stations)
        self.stations = np.sort(np.append(self._breakpoints, self._interior_stations))
        self.bending_deflection, self._slope = self._compute_bending(self.stations)

    def _filter_distinct_stations(self, candidates: Array, existing_stations: Array) -> Array:
        return candidates[
            np.abs(candidates[:, None] - existing_stations).min(axis=1) > RANK_TOLERANCE * self.bar.length_m
        ]

    def _compute_internal_forces(self, x: Array, is_right_limit: Array | bool = True) -> Array:
        """Return rows of axial force, shear and moment at the sections `x`."""
        force, moment = (
            influence @ self._load_factors for influence in self.bar.compute_influence(x, is_right_limit)
        )
        internal_forces = np.array([-force.real, force.imag, moment])
        return np.where(np.abs(internal_forces) > self._noise_n, internal_forces, 0.0)

    def _find_moment_extrema(self) -> Array:
        """Return the zeros of the shear, which is at most quadratic between breakpoints."""
        if not self.bar.distributed_loads:
            return np.zeros(0)
        midpoints = (self._breakpoints[1:] + self._breakpoints[:-1]) / 2
        half_widths = np.diff(self._breakpoints) / 2
        shears = self._compute_internal_forces(
            (midpoints[:, None] + half_widths[:, None] * (-0.5, 0.0, 0.5)).ravel()
        )[1].reshape(-1, 3)
        extrema = []
        for midpoint, half_width, (left_shear, middle_shear, right_shear) in zip(
            midpoints, half_widths, shears, strict=True
        ):
            coefficients = [
                t if abs(t) > self._noise_n else 0.0
                for t in (2 * (left_shear + right_shear - 2 * middle_shear), right_shear - left_shear)
            ]
            extrema += [
                midpoint + half_width * root.real
                for root in np.roots([*coefficients, middle_shear])
                if not root.imag and abs(root) < 1
            ]
        return np.array(extrema)

    def _compute_bending(self, x: Array) -> tuple[Array, Array]:
        """Return the deflection and slope at `x`, with the bar clamped at its end."""
        # w(x) = ∫ₓᴸ (ξ − x) M(ξ) / EI dξ
        points, weights = compute_quadrature(np.sort(np.append(x, self._breakpoints)))
        weighted_curvatures = (
            self._compute_internal_forces(points)[2] * weights / self.bar.bar.bending_stiffness_n_m2
        )
        moment_arms = np.maximum(points - x[:, None], 0.0)
        return moment_arms @ weighted_curvatures, -np.sign(moment_arms) @ weighted_curvatures

    def _find_deflection_extrema(self, rotation_rad: float) -> Array:
        slope = self._slope + rotation_rad
        slope[np.abs(slope) < RANK_TOLERANCE * np.abs(slope).max()] = 0.0
        i = np.flatnonzero(slope[:-1] * slope[1:] < 0)
        x, y = np.array([self.stations[i], self.stations[i + 1]]), np.array([slope[i], slope[i + 1]])
        for _ in range(PEAK_ITERATION_COUNT if len(i) else 0):  # regula falsi
            estimate = (x[0] * y[1] - x[1] * y[0]) / (y[1] - y[0])
            estimate_slope = self._compute_bending(estimate)[1] + rotation_rad
            replaced_indices = (np.sign(estimate_slope) != np.sign(y[0])).astype(int), range(len(i))
            x[replaced_indices], y[replaced_indices] = estimate, estimate_slope
        return self._filter_distinct_stations((x[0] * y[1] - x[1] * y[0]) / (y[1] - y[0]), self.stations)

    def compute_transverse_jacobian(self, x: Array) -> Array:
        """Return the derivatives of the transverse displacement at stations `x` by the body's (x, y, θ)."""
        ones = np.ones(len(x))
        return np.array([-self.bar.axis.imag * ones, self.bar.axis.real * ones, x - self.bar.centre.real]).T

    def build_diagram(self, rigid_displacement: Array) -> Diagram:
        """Return the diagram, with the body's `rigid_displacement` (dx, dy, dθ) added to the deflection."""
        x = np.concatenate(
            (
                self._breakpoints[1:],
                self._breakpoints[:-1],
                self._interior_stations,
                self._find_deflection_extrema(rigid_displacement[2]),
            )
        )
        is_right_limit = np.arange(len(x)) >= len(self._breakpoints) - 1
        order = np.lexsort((is_right_limit, x))
        x = x[order]
        curves = (
            x,
            *self._compute_internal_forces(x, is_right_limit[order]),
            self._compute_bending(x)[0] + self.compute_transverse_jacobian(x) @ rigid_displacement,
        )
        return Diagram(*(tuple(curve.tolist()) for curve in curves))


def compute_diagrams(
    bars: Sequence[LoadedBar], constraint_jacobian: Array, row_forces: Array
) -> dict[Id, Diagram]:
    """Return the diagram of each of `bars` by body id. The constraints are the first rows of `row_forces`."""
    if not bars:
        return {}
    noise_n = FORCE_NOISE_RATIO * np.abs(row_forces).max(initial=0.0)
    solvers = [BarDiagramSolver(bar, row_forces, noise_n) for bar in bars]
    rigid_displacements = _compute_rigid_displacements(
        solvers, constraint_jacobian[:, :-3], row_forces
    ).reshape(-1, 3)
    return {
        solver.bar.body.id: solver.build_diagram(rigid_displacements[solver.bar.body_index])
        for solver in solvers
    }


def _compute_rigid_displacements(
    solvers: Sequence[BarDiagramSolver], constraint_jacobian: Array, row_forces: Array
) -> Array:
    """Return the rigid-body displacements that restore compatibility at the joints of the bent bars."""
    # By Castigliano's theorem, the relative displacement at each constraint is ∂U/∂λ.
    joint_residuals = np.zeros(len(row_forces))
    for bar in (solver.bar for solver in solvers):
        strain_matrix = bar.compute_strain_matrix()
        joint_residuals[bar.row_indices] += (
            strain_matrix @ bar.get_load_factors(row_forces) @ strain_matrix[:, :-1]
        )
    decomposition = decompose_matrix(constraint_jacobian)
    displacements = decomposition.solve_least_squares(-joint_residuals[: len(constraint_jacobian)])
    null_basis = decomposition.null_basis
    if not null_basis.size:
        return displacements
    # Remove the rigid-body motions of the mechanism, which are not deflection.
    mobility_blocks, deflections = [], []
    for solver in solvers:
        jacobian = solver.compute_transverse_jacobian(solver.stations)
        coordinates = slice(3 * solver.bar.body_index, 3 * solver.bar.body_index + 3)
        line_basis = np.linalg.qr(np.vander(solver.stations, 2)).Q.T  # a rigid motion is linear along a bar
        mobility_blocks.append(line_basis @ jacobian @ null_basis[coordinates])
        deflections.append(line_basis @ (solver.bending_deflection + jacobian @ displacements[coordinates]))
    mobility = decompose_matrix(np.vstack(mobility_blocks), RANK_TOLERANCE)
    return displacements - null_basis @ mobility.solve_least_squares(np.concatenate(deflections))
