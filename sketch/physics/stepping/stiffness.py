"""Replaces Runge–Kutta steps by exponential ones while a stiff spring or damper keeps them short."""

import math
from functools import cache

import numpy as np

from sketch.physics.dynamics.phase import Phase
from sketch.physics.stepping.events import VIOLATION_THRESHOLD, EventDetector
from sketch.physics.stepping.exponential import DEGREE, ExponentialStep, Linearization
from sketch.physics.stepping.tolerance import ToleranceController
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System

MAX_STIFF_STEP_S = 4e-3  # longer Runge–Kutta steps run well within real time
MAX_BODY_COUNT = 40  # the cost of a matrix exponential is cubic
BASE_COST_RATIO = 4  # an exponential step costs this many Runge–Kutta steps, plus one for each body
MIN_BACKOFF, MAX_BACKOFF = 2, 512  # short Runge–Kutta steps before the next attempt
MAX_FAST_ITERATION_COUNT, TARGET_ITERATION_COUNT = 3, 7
MIN_STEP_FACTOR, MAX_STEP_FACTOR, SAFETY_FACTOR = 0.2, 5.0, 0.8


class StiffIntegrator:
    """Takes exponential steps of `system` while they cost less than explicit ones.

    `vibration_amplitudes` bounds the part of each state component that the last step did not resolve.
    """

    def __init__(self, system: System, tolerance_controller: ToleranceController) -> None:
        self._get_tolerance = cache(tolerance_controller.compute_stiff_tolerance)
        self._cost_ratio = BASE_COST_RATIO + len(system.model.bodies)
        self._is_enabled = system.forces.is_spring.any() and len(system.model.bodies) <= MAX_BODY_COUNT
        self._backoff = self._countdown = MIN_BACKOFF
        self._min_step_s = self._step_s = 0.0
        self.vibration_amplitudes = np.zeros(len(tolerance_controller.base_tolerance))

    def record_explicit_step(self, step_s: float) -> None:
        """Note that a Runge–Kutta step of `step_s` was taken."""
        if self._is_enabled and step_s < MAX_STIFF_STEP_S:
            self._countdown -= 1
            self._min_step_s = self._cost_ratio * step_s
            self._step_s = 2 * self._min_step_s

    def take_step(
        self, phase: Phase, event_detector: EventDetector, time_s: float, y: Array, max_step_s: float
    ) -> ExponentialStep | None:
        """Return a step of at most `max_step_s` from `y` at `time_s`, or None if an explicit one is due."""
        if self._countdown > 0:
            return None
        linearization = Linearization(phase, time_s, y, self._get_tolerance())
        step_s = min(self._step_s, max_step_s) if np.isfinite(linearization.jacobian).all() else 0.0
        while step_s >= self._min_step_s:
            step = ExponentialStep(linearization, step_s)
            factor = _compute_step_factor(step)
            if step.error <= 1:
                rates, amplitudes = linearization.compute_fast_modes(step_s)
                if not _may_skip_event(event_detector, step, time_s, rates, amplitudes):
                    self._step_s, self.vibration_amplitudes = factor * step_s, np.abs(amplitudes).sum(axis=0)
                    self._backoff = max(MIN_BACKOFF, self._backoff - 1)
                    return step
                factor = MIN_STEP_FACTOR
            step_s *= factor
        self._countdown, self._backoff = self._backoff, min(MAX_BACKOFF, 2 * self._backoff)
        self.vibration_amplitudes = np.zeros(len(y))
        return None


def _compute_step_factor(step: ExponentialStep) -> float:
    """Return the ratio of the next step size to that of `step`. Slow convergence also limits it."""
    if not math.isfinite(step.error):
        return 2 * MIN_STEP_FACTOR
    convergence_factor = (TARGET_ITERATION_COUNT / step.iteration_count) ** 0.5
    max_factor = MAX_STEP_FACTOR if step.iteration_count <= MAX_FAST_ITERATION_COUNT else convergence_factor
    error_factor = SAFETY_FACTOR * step.error ** (-1 / (DEGREE + 1)) if step.error else math.inf
    return max(MIN_STEP_FACTOR, min(max_factor, error_factor))


def _may_skip_event(
    event_detector: EventDetector, step: ExponentialStep, start_s: float, rates: Array, amplitudes: Array
) -> bool:
    """Return whether the envelope of the fast modes with `rates` and `amplitudes` reaches an event."""
    if not len(rates):
        return False
    times_s = np.linspace(start_s, step.end_s, 3)
    mean_states = step.evaluate_path(times_s) - (np.exp(np.outer(times_s - start_s, rates)) @ amplitudes).real
    offsets = np.concatenate([(1j**quarter * amplitudes).real for quarter in range(4)])
    clearances = event_detector.compute_clearances(
        np.append(times_s, [start_s] * len(offsets)), np.vstack((mean_states, mean_states[0] + offsets))
    )
    mean_clearances, offset_clearances = clearances[: len(times_s)], clearances[len(times_s) :]
    # Indexed [sign, real or imaginary part, mode, clearance].
    changes = np.abs(offset_clearances - mean_clearances[0]).reshape(2, 2, len(rates), clearances.shape[1])
    envelope = np.hypot(*changes.max(axis=0)).sum(axis=0)
    distance = (mean_clearances * np.sign(mean_clearances[0])).min(axis=0)
    return bool((envelope > np.maximum(distance, 0.0) + VIOLATION_THRESHOLD).any())
