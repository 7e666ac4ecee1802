"""Exponential collocation: a step that is exact for the linearized motion, however stiff it is.

With τ the fraction of the step and u the change of state, u′ = A u + r(τ). The remainder r is interpolated
by a polynomial and refined by fixed-point iteration. A matrix exponential solves each linear system.
"""

from functools import cache

import numpy as np
from numpy.polynomial import polynomial
from scipy.linalg import eig, expm

from sketch.physics.dynamics.phase import Phase
from sketch.physics.system.constraints import Array

DEGREE = 5  # of the remainder's polynomial
MAX_ITERATION_COUNT = 12
ITERATION_TOLERANCE = 0.3  # in step tolerances
POSITION_DIFFERENCE, VELOCITY_DIFFERENCE = 1e-5, 1e-3  # in model sizes and speeds
ROUNDING_RATIO = 3e-14  # of the largest coordinate
MAX_RESOLVED_PHASE_RAD = 2.0  # a mode that turns or decays further in one step is not seen by sampling

_NODES = np.linspace(0, 1, DEGREE + 1)
_INTERPOLATION_MATRIX = np.linalg.inv(polynomial.polyvander(_NODES, DEGREE))
# The interpolant minus the one that omits an interior node, for a unit leading coefficient.
_ERROR_POLYNOMIAL = polynomial.polyfromroots(np.delete(_NODES, DEGREE // 2))
_CHECK_FRACTION = (
    3 - 5**0.5
) / 4  # irrational, so that no vibration has the same phase there and at the nodes


class Linearization:
    """The Jacobian of `phase` at the state `y` and `time_s`, with each component in units of its tolerance.

    A vibration's losses or work vary as fast as it does, so one of the two follows from the energy balance.
    """

    def __init__(self, phase: Phase, time_s: float, y: Array, tolerance: Array) -> None:
        self.phase, self.time_s, self.y = phase, time_s, y
        scales, count = phase.system.scales, phase.system.coordinate_count
        self.balanced_index = -2 if phase.is_dissipative else -1 if phase.has_power_input else None
        differences = np.outer(
            (POSITION_DIFFERENCE * scales.size_m, VELOCITY_DIFFERENCE * scales.speed_m_s),
            1 / scales.coordinate_scale,
        ).ravel()
        jacobian = np.zeros((len(y), len(y)))
        for index in (*range(count - 3), *range(count, 2 * count - 3)):
            lower, upper = y.copy(), y.copy()
            lower[index] -= differences[index]
            upper[index] += differences[index]
            change = self.compute_derivative(time_s, upper) - self.compute_derivative(time_s, lower)
            jacobian[:, index] = change / (upper[index] - lower[index])
        # A stiff spring turns the rounding error of a position into an error of velocity.
        rounding = ROUNDING_RATIO * max(np.abs(y[:count]).max(), scales.size_m)
        frequency_rad_s = np.sqrt(np.abs(jacobian[count:-2, :count].diagonal()).max())
        self.tolerance = tolerance + rounding * np.repeat((1, frequency_rad_s, 0), (count, count, 2))
        self.jacobian = jacobian * self.tolerance / self.tolerance[:, None]
        self.derivative = self.compute_derivative(time_s, y) / self.tolerance

    def compute_derivative(self, time_s: float, y: Array) -> Array:
        """Return the derivative of `y` at `time_s`, with zero for the energy that is balanced instead."""
        derivative = self.phase.compute_state_derivative(time_s, y)
        if self.balanced_index:
            derivative[self.balanced_index] = 0.0
        return derivative

    def compute_fast_modes(self, step_s: float) -> tuple[Array, Array]:
        """Return the rates λ and the amplitudes a, as rows, of the terms Re(a e^λt) that `step_s` skips."""
        rates, left, right = eig(self.jacobian, left=True)
        is_fast = np.abs(rates) * step_s > MAX_RESOLVED_PHASE_RAD
        rates, left, right = rates[is_fast], left[:, is_fast].conj().T, right[:, is_fast]
        amplitudes = (right * np.linalg.lstsq(left @ right, left @ self.derivative)[0] / rates).T
        # One of each conjugate pair stands for both.
        is_kept = (rates.imag >= 0) & (np.abs(amplitudes).max(axis=1, initial=0.0) > 1)
        amplitudes = amplitudes * np.where(rates.imag > 0, 2, 1)[:, None] * self.tolerance
        return rates[is_kept], amplitudes[is_kept]


class ExponentialStep:
    """One step of `step_s` from `linearization`. It is valid if `error`, in tolerances, is at most 1."""

    def __init__(self, linearization: Linearization, step_s: float) -> None:
        self._start, self._step_s, self.end_s = linearization, step_s, linearization.time_s + step_s
        self._matrix = step_s * linearization.jacobian
        self._evaluate_state = cache(self._compute_state)
        self._coefficients = np.outer(np.eye(1, DEGREE + 1), step_s * linearization.derivative)
        self._node_changes = self._propagate_remainder(self._coefficients)
        self.error, self.iteration_count = np.inf, 0
        corrections = [
            np.inf,
            np.inf,
        ]  # they alternate between stiff and soft directions, so compare every other
        while self.iteration_count < MAX_ITERATION_COUNT and np.isfinite(self._node_changes).all():
            previous_changes, self.iteration_count = self._node_changes, self.iteration_count + 1
            remainders = [
                self._coefficients[0],
                *map(self._compute_remainder, _NODES[1:], previous_changes[1:], strict=True),
            ]
            self._coefficients = _INTERPOLATION_MATRIX @ remainders
            self._node_changes = self._propagate_remainder(self._coefficients)
            corrections.append(np.abs(self._node_changes - previous_changes).max())
            if corrections[-1] <= ITERATION_TOLERANCE:
                self.error = self._estimate_error()
            if not ITERATION_TOLERANCE < corrections[-1] < corrections[-3]:
                break

    def _compute_remainder(self, fraction: float, change: Array) -> Array:
        start = self._start
        y = start.y + change * start.tolerance
        derivative = start.compute_derivative(start.time_s + fraction * self._step_s, y)
        return self._step_s * derivative / start.tolerance - self._matrix.dot(change)

    def _estimate_error(self) -> float:
        """Return the effect of the leading term and of the defect between the nodes, in tolerances."""
        remainder = self._compute_remainder(_CHECK_FRACTION, self._compute_change(_CHECK_FRACTION))
        defect = remainder - polynomial.polyval(_CHECK_FRACTION, self._coefficients)
        factors = self._coefficients[-1] + defect / polynomial.polyval(_CHECK_FRACTION, _ERROR_POLYNOMIAL)
        return float(np.abs(self._propagate_remainder(np.outer(_ERROR_POLYNOMIAL, factors))).max())

    def _augment_system(self, coefficients: Array) -> tuple[Array, Array]:
        """Return the matrix and the initial value of (u, c, cτ, cτ², …), for r with `coefficients`."""
        size, scale = len(self._matrix), np.abs(coefficients).max() or 1.0
        matrix = np.zeros((size + DEGREE + 1,) * 2)
        matrix[:size, :size], matrix[:size, size:] = self._matrix, coefficients.T / scale
        matrix[size:, size:] = np.diag(np.arange(1, DEGREE + 1), -1)
        return matrix, scale * np.eye(1, len(matrix), size)[0]

    def _propagate_remainder(self, coefficients: Array) -> Array:
        """Return u at each node, for the remainder with `coefficients`."""
        matrix, state = self._augment_system(coefficients)
        transition, states = expm(matrix / DEGREE), [state]
        for _ in range(DEGREE):
            states.append(transition.dot(states[-1]))
        return np.array(states)[:, : len(self._matrix)]

    def _compute_change(self, fraction: float) -> Array:
        matrix, state = self._augment_system(self._coefficients)
        return expm(matrix * fraction).dot(state)[: len(self._matrix)]

    def _compute_state(self, time_s: float) -> Array:
        start = self._start
        if time_s in (start.time_s, self.end_s):
            change = self._node_changes[0 if time_s == start.time_s else -1]
        else:
            change = self._compute_change((time_s - start.time_s) / self._step_s)
        y = start.y + change * start.tolerance
        if start.balanced_index:
            system = start.phase.system
            excess_j = system.compute_total_energy(y) - system.compute_total_energy(start.y)
            y[start.balanced_index] += excess_j if start.balanced_index == -1 else -excess_j
        return y

    def evaluate_path(self, time_s: float | Array) -> Array:
        """Return the state at `time_s`, or one row for each of its times, within the step."""
        if isinstance(time_s, np.ndarray):
            return np.array([self._evaluate_state(time) for time in time_s.tolist()])
        return self._evaluate_state(time_s)
