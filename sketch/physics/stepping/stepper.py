"""Adaptive time stepping, independent of the display's frame rate."""

import math
from collections import deque
from functools import cache

import numpy as np
lazy from scipy.integrate import DOP853, OdeSolver  # slow to import, and not needed until a simulation runs

from sketch.physics.stepping.events import VIOLATION_THRESHOLD, EventDetector
from sketch.physics.stepping.root_finding import Trajectory
from sketch.physics.stepping.singularities import (
    APPROACH_FRACTION,
    SingularityExtrapolator,
    has_nonlinear_loops,
)
from sketch.physics.stepping.stiffness import StiffIntegrator
from sketch.physics.stepping.tolerance import ToleranceController
from sketch.physics.stepping.transitions import begin_phase
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System, UnsolvableError

ERROR_ORDER = 8  # the step error is proportional to this power of the step size
RELATIVE_TOLERANCE = 1e-13  # allows for rounding error in large coordinates
INITIAL_STEP_S = 0.01
MIN_STEP_S, MAX_STEP_S = 1e-9, 0.2
MAX_STEP_GROWTH = 10.0  # the factor by which an adaptive step may exceed the one before it
# The integration has stalled if this many steps cover less time.
STALL_STEP_COUNT, STALL_DURATION_S = 200, 2e-4
SINGULARITY_APPROACH_STEP_COUNT = 5  # the tolerance is tightened this many steps before a singularity
SNAP_THROUGH_DISTANCE = 1e-5  # in model sizes; a massless part that moves further has changed equilibrium
MAX_SPEED = 1e6  # in model speeds
MAX_HEAP_CONTACT_COUNT = 30  # between moving bodies; each impact in a heap costs more, and causes others
STATIC_TOLERANCE = 1e-9  # in SI units; a smaller speed or acceleration is rounding error


class Stepper:
    """Integrates a system. The last step is available up to `end_s`, which is inf in static equilibrium."""

    def __init__(self, system: System, time_s: float, y: Array) -> None:
        self._system = system
        self.end_s, self._step_s = time_s, INITIAL_STEP_S
        self._solver: OdeSolver | None = None  # cached between its first and second steps
        self._path: Trajectory | None = None
        self._recent_step_times: deque[float] = deque(maxlen=STALL_STEP_COUNT)
        self._tolerance_controller = ToleranceController(system)
        self.stiff_integrator = StiffIntegrator(system, self._tolerance_controller)
        self._ignored_pairs: list[int] = []
        self._begin_phase(y)
        self.start_state = self.end_state  # the states at the ends of the last step

    def _begin_phase(self, y: Array) -> None:
        self.phase, self.end_state = begin_phase(self._system, self.end_s, y, self._ignored_pairs)
        self._ignored_pairs = self._system.constraints.contacts.find_other_strands(self.phase.active_set)
        self._solver = None
        self._event_detector, self._has_phase_ended, self._path = EventDetector(self.phase), False, None
        self._extrapolator = (
            SingularityExtrapolator(self.phase, self._tolerance_controller.base_tolerance)
            if has_nonlinear_loops(self.phase)
            else None
        )

    def interpolate_state(self, time_s: float) -> Array:
        """Return (q, v, lost energy, work) at `time_s`, which must lie within the last step."""
        return self.end_state if self._path is None else self._path(time_s)

    def restart_from_state(self, time_s: float, y: Array) -> None:
        """Discard the motion after the state `y` at `time_s`, because the drag target has moved."""
        coordinate_count = self._system.coordinate_count
        self.end_s, self._has_phase_ended, self._solver = time_s, False, None
        self._prepare_next_step(y)
        self._event_detector.clear_cached_margins()
        self._recent_step_times.clear()
        if (
            self.phase.active_set
            and self.phase.compute_margins(time_s, y[:coordinate_count], y[coordinate_count:-2]).min()
            < -VIOLATION_THRESHOLD
        ):
            self._begin_phase(y)
        elif self._extrapolator:
            self._extrapolator.clear_history()

    def integrate_step(self) -> None:
        """Advance `end_s` by one step, or to the first event.

        Raise UnsolvableError if the integration fails.
        """
        if self._path:
            self._prepare_next_step(self.end_state)
        start_s, self.start_state = self.end_s, self.end_state
        if self._is_static():
            self.end_s = math.inf
            return
        self._step_s *= min(1.0, self._tolerance_controller.update_tolerance(start_s, self.end_state)) ** (
            1 / ERROR_ORDER
        )
        self._recent_step_times.append(start_s)
        if (
            len(self._recent_step_times) == STALL_STEP_COUNT
            and start_s - self._recent_step_times[0] < STALL_DURATION_S
        ):
            raise self._create_integration_error()
        time_to_singularity_s = (
            self._extrapolator.estimate_time_to_singularity(start_s, self.end_state)
            if self._extrapolator
            else math.inf
        )
        extrapolation = (
            self._extrapolator.extrapolate_path(self.end_state, time_to_singularity_s)
            if self._extrapolator and time_to_singularity_s < 2 * self._step_s
            else None
        )
        if time_to_singularity_s < SINGULARITY_APPROACH_STEP_COUNT * self._step_s:
            # Extrapolation amplifies the errors of the preceding steps.
            self._tolerance_controller.tighten_tolerance()
            self._solver = None
        try:
            path, end_s = extrapolation or self._take_step(
                max(APPROACH_FRACTION * time_to_singularity_s, MIN_STEP_S)
            )
        except np.linalg.LinAlgError:  # the speed of a massless part has overflowed
            raise self._create_integration_error() from None
        event_s = self._event_detector.find_first_event(path, start_s, end_s)
        self._path, self._has_phase_ended, self.end_s = path, event_s <= end_s, min(event_s, end_s)
        self.end_state = path(self.end_s)

    def _is_static(self) -> bool:
        system = self._system
        if (
            system.drag_handle
            or system.forces.has_harmonic_forcing
            or np.abs(self.end_state[system.coordinate_count : -2]).max() >= STATIC_TOLERANCE
        ):
            return False
        return bool(
            np.abs(self.phase.compute_state_derivative(self.end_s, self.end_state)[:-2]).max()
            < STATIC_TOLERANCE
        )

    def _take_step(self, max_step_s: float) -> tuple[Trajectory, float]:
        """Take one step of at most `max_step_s`, and return its interpolant and its end time in seconds."""
        if step := self.stiff_integrator.take_step(
            self.phase, self._event_detector, self.end_s, self.end_state, min(max_step_s, MAX_STEP_S)
        ):
            self._solver = None
            return step.evaluate_path, step.end_s
        return self._take_runge_kutta_step(max_step_s)

    def _take_runge_kutta_step(self, max_step_s: float) -> tuple[Trajectory, float]:
        """Take one step, and return its interpolant and its end time in seconds.

        scipy reports the size of a step only after taking it, so each solver takes two: the first from the
        projected state, and the second at the size that it chooses, which the next solver starts with.
        A step that could exceed `max_step_s` always uses a new solver.
        """
        step_s = min(self._step_s, max_step_s)
        is_limited = max_step_s < min(MAX_STEP_S, MAX_STEP_GROWTH * step_s)
        solver, self._solver = self._solver, None
        if solver is None or is_limited:
            solver = DOP853(
                self.phase.compute_state_derivative,
                self.end_s,
                self.end_state,
                math.inf,
                max_step=MAX_STEP_S,
                first_step=step_s,
                rtol=RELATIVE_TOLERANCE,
                atol=self._tolerance_controller.tolerance,
            )
            self._solver = None if is_limited else solver
        solver.step()
        speed_m_s = np.abs(
            solver.y[self._system.coordinate_count : -2] * self._system.scales.coordinate_scale
        ).max()
        if solver.status == "failed" or not speed_m_s < MAX_SPEED * self._system.scales.speed_m_s:
            raise self._create_integration_error()
        if not is_limited or solver.step_size < step_s:
            self._step_s = solver.step_size
            self.stiff_integrator.record_explicit_step(solver.step_size)
        # Costs three more evaluations, which short steps rarely need.
        get_dense_output = cache(solver.dense_output)

        def evaluate_path(time_s: float | Array) -> Array:
            return solver.y if np.ndim(time_s) == 0 and time_s == solver.t else get_dense_output()(time_s).T

        return evaluate_path, solver.t

    def _prepare_next_step(self, y: Array) -> None:
        """Start the next step from `y`: project it on the constraints, or begin a new phase."""
        coordinate_count, massless_dofs = self._system.coordinate_count, self.phase.massless_dofs
        q, v = y[:coordinate_count], y[coordinate_count:-2]
        self._system.constraints.update_span_headings(q)
        if not (self._has_phase_ended or (massless_dofs and massless_dofs.has_rank_changed(q))):
            projected_q, v = self.phase.project_state(self.end_s, q, v)
            if (
                not massless_dofs
                or np.abs(projected_q - q).max() < SNAP_THROUGH_DISTANCE * self._system.scales.size_m
            ):
                self.end_state, self._path = np.concatenate((projected_q, v, y[-2:])), None
                return
        self._check_heap_size(q, v)
        self._begin_phase(y)

    def _check_heap_size(self, q: Array, v: Array) -> None:
        """Raise UnsolvableError if too many pairs of bodies touch for the motion to be followed."""
        world_index = self._system.reference.index_by_id[None]
        contact_ids = {
            constraint.gap.element_id
            for constraint in self.phase.active_set
            if constraint.pair_index is not None
            and world_index not in (constraint.gap.body_a, constraint.gap.body_b)
        }
        if len(contact_ids) > MAX_HEAP_CONTACT_COUNT:
            message = (
                f"{len(contact_ids)} pairs of bodies press on each other in this moving heap; "
                f"the limit is {MAX_HEAP_CONTACT_COUNT}."
            )
            raise UnsolvableError(self._system.create_finding("unsolvable", message, q, v))

    def _create_integration_error(self) -> UnsolvableError:
        """Return the error that describes why the integration cannot continue from `end_state`."""
        system = self._system
        q, v = self.end_state[: system.coordinate_count], self.end_state[system.coordinate_count : -2]
        if self.phase.layout.rates.any():
            message = "The motor has driven the linkage as far as it can go."
            return UnsolvableError(system.create_finding("locked", message, q, v))
        if system.inertia.is_massless[np.abs(v * system.scales.coordinate_scale).argmax()]:
            message = "This part has no mass, and would have to move infinitely fast here. Give it a mass."
            return UnsolvableError(system.create_finding("massless", message, q, v))
        message = "The motion cannot be followed further: parts jam here, or forces grow without limit."
        return UnsolvableError(system.create_finding("unsolvable", message, q, v))
