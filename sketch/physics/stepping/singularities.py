"""Carries a linkage through a singular configuration (dead point), such as a flat parallelogram.

The motion is smooth there but the equations are singular, so error-controlled steps converge on the
singularity and stall. Instead, the steps stop before it, and the state derivatives are extrapolated across
it.
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from recognizer.graph import find_connected_components
from sketch.physics.dynamics.decomposition import RANK_TOLERANCE
from sketch.physics.dynamics.phase import Phase
from sketch.physics.stepping.root_finding import Trajectory
from sketch.physics.system.constraints import Array

HISTORY_LENGTH = 7
APPROACH_FRACTION = 0.5  # of the remaining time, covered by each step
EXTRAPOLATION_RATIO = 2.4  # times the remaining time; 2 would put the midpoint on the singularity
TARGET_EXTRAPOLATION_ERROR, MAX_EXTRAPOLATION_ERROR = 10.0, 1e4  # in step tolerances


class StepSample(NamedTuple):
    """The state derivative at the start of one step."""

    time_s: float
    derivative: Array
    min_singular_value: float  # of the constraint Jacobian


def has_nonlinear_loops(phase: Phase) -> bool:
    """Return whether `phase` has nonlinear constraints and a kinematic loop, which a singularity requires."""
    node_count = phase.system.coordinate_count // 3
    edges = {
        (min(row.body_a, row.body_b), max(row.body_a, row.body_b))
        for row in phase.layout.batch.rows[: phase.layout.constraint_count]
    }
    is_forest = len(edges) == node_count - len(find_connected_components(range(node_count), edges))
    return not is_forest and not phase.layout.batch.is_linear(phase.layout.constraint_count)


class SingularityExtrapolator:
    """Predicts the next singularity of `phase`, and extrapolates the state across it."""

    def __init__(self, phase: Phase, tolerance: Array) -> None:
        self._phase, self._tolerance = phase, tolerance
        self._history: deque[StepSample] = deque(maxlen=HISTORY_LENGTH)
        self._rank, self._error = 0, math.inf

    def clear_history(self) -> None:
        """Discard the recorded steps and the error estimate."""
        self._history.clear()
        self._error = math.inf

    def estimate_time_to_singularity(self, time_s: float, y: Array) -> float:
        """Record the state `y` at `time_s`, and return the seconds to the next singularity, or inf.

        Call at the start of every step.
        """
        phase, q = self._phase, y[: self._phase.system.coordinate_count]
        constraint_jacobian = (
            phase.layout.batch.compute_derivatives(q, q)[1][: phase.layout.constraint_count]
            / phase.system.scales.coordinate_scale
        )[:, :-3]
        singular_values = np.linalg.svd(constraint_jacobian, compute_uv=False)
        self._rank = max(self._rank, int(np.count_nonzero(singular_values > RANK_TOLERANCE)))
        self._history.append(
            StepSample(time_s, phase.compute_state_derivative(time_s, y), singular_values[self._rank - 1])
        )
        if len(self._history) < 2:
            return math.inf
        previous, current = self._history[-2], self._history[-1]
        decrease = previous.min_singular_value - current.min_singular_value
        return (
            current.min_singular_value * (current.time_s - previous.time_s) / decrease
            if decrease > 0
            else math.inf
        )

    def extrapolate_path(self, y: Array, remaining_s: float) -> tuple[Trajectory, float] | None:
        """Return a path from `y` across the singularity `remaining_s` ahead, and its end time in seconds.

        Return None if the estimated extrapolation error is too large.
        """
        start_s, span_s = self._history[-1].time_s, EXTRAPOLATION_RATIO * remaining_s
        normalized_times = np.array([(sample.time_s - start_s) / span_s for sample in self._history])
        derivatives = np.array([sample.derivative for sample in self._history])
        if not np.diff(normalized_times).min() > 0:
            return None
        coefficients, lower_order_coefficients = (
            _integrate_interpolant(normalized_times[skip_count:], derivatives[skip_count:] * span_s)
            for skip_count in (0, 1)
        )
        error = (
            np.abs(coefficients.sum(axis=0) - lower_order_coefficients.sum(axis=0)) / self._tolerance
        ).max()
        previous_error = self._error
        self._error = error
        # Once rounding error dominates, a closer approach only increases the error.
        if not (error < TARGET_EXTRAPOLATION_ERROR or previous_error < error < MAX_EXTRAPOLATION_ERROR):
            return None
        self._error = math.inf
        coefficients[0] = y
        return (
            lambda time_s: polynomial.polyval((time_s - start_s) / span_s, coefficients).T
        ), start_s + span_s


def _integrate_interpolant(normalized_times: Array, derivatives: Array) -> Array:
    """Return the coefficients of the integral from zero of the polynomial through `derivatives`."""
    return polynomial.polyint(
        np.linalg.solve(polynomial.polyvander(normalized_times, len(normalized_times) - 1), derivatives)
    )
