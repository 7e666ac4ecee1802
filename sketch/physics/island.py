"""The simulation of one set of interacting bodies."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from sketch.physics.model import Id, Model
from sketch.physics.postprocessing.measurement import Measurement, build_kinematic_snapshot
from sketch.physics.results import Diagram, Finding, Snapshot, State
from sketch.physics.stepping.stepper import Stepper
from sketch.physics.stepping.transitions import compute_launch_velocities, compute_seated_positions
from sketch.physics.system.constraints import Array
from sketch.physics.system.force_set import DragHandle
from sketch.physics.system.system import System, UnsolvableError


class Island:
    """Simulates `model` from its initial configuration, or from the positions and velocities of `state`.

    Its lost energy and work start at zero.
    """

    fault: Finding | None = None
    launch_error: Finding | None = None

    def __init__(
        self, model: Model, state: State | None = None, drag_handle: DragHandle | None = None
    ) -> None:
        self.system = system = System(model, drag_handle)
        self._time_s = state.time_s if state else 0.0
        self._y = np.concatenate(
            (*(self._load_state(state) if state else self._compute_initial_state()), (0.0, 0.0))
        )
        self._stepper: Stepper | None = None
        self._cached_measurement: Measurement | None = None
        with self._capture_faults():
            self._stepper = Stepper(system, self._time_s, self._y)
            self._y = self._stepper.end_state
        if not state:
            self._y[-2:] = 0.0  # lost energy and work are counted from after the initial impact

    def _compute_initial_state(self) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            q = compute_seated_positions(self.system)
            v, self.launch_error = compute_launch_velocities(self.system, q)
        return q, v

    def _load_state(self, state: State) -> tuple[Array, Array]:
        body_states = np.array([*(state.bodies[body.id] for body in self.system.model.bodies), (0.0,) * 6])
        q = body_states[:, :3].ravel()
        self.system.constraints.restore_routes(state.routes, q)
        return q, body_states[:, 3:].ravel()

    @contextmanager
    def _capture_faults(self) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):  # a trial step may overflow; it is then rejected
                yield
        except UnsolvableError as error:
            self.fault = error.finding

    @property
    def end_s(self) -> float:
        """The time up to which the motion has been integrated."""
        return self._stepper.end_s if self._stepper else self._time_s

    @property
    def state(self) -> State:
        """The state at the current time."""
        y, coordinate_count = self._y.tolist(), self.system.coordinate_count
        bodies = {
            body.id: (*y[i : i + 3], *y[coordinate_count + i : coordinate_count + i + 3])
            for body, i in zip(self.system.model.bodies, range(0, coordinate_count, 3), strict=False)
        }
        routes = {route.id: route.state for route in self.system.constraints.routes}
        return State(self._time_s, bodies, routes, *y[-2:])

    def integrate_step(self) -> None:
        """Integrate one step beyond `end_s`, and set `fault` if that fails."""
        if self._stepper:
            with self._capture_faults():
                self._stepper.integrate_step()

    def compute_step_hull(self, start_s: float) -> Array:
        """Return points that bound the path of each body's centre in the step from `start_s`.

        The result is in metres, indexed [point, body, axis].
        """
        assert self._stepper
        endpoint_states = np.array((self._stepper.start_state, self._stepper.end_state))[:, :-2].reshape(
            2, 2, -1, 3
        )[..., :-1, :2]
        half_step_s = (self.end_s - start_s) / 2 if self.end_s < math.inf else 0.0
        (start_position, start_velocity), (end_position, end_velocity) = endpoint_states
        amplitudes = self._stepper.stiff_integrator.vibration_amplitudes
        amplitude_m = amplitudes[: self.system.coordinate_count].reshape(-1, 3)[:-1, :2]
        hull = np.array(
            (
                start_position,
                start_position + half_step_s * start_velocity,
                end_position - half_step_s * end_velocity,
                end_position,
            )
        )
        return np.concatenate((hull - 2 * amplitude_m, hull + 2 * amplitude_m))

    def apply_drag_target(self) -> None:
        """Restart the integration from the current time, after the drag target has moved."""
        if self._stepper:
            with self._capture_faults():
                self._stepper.restart_from_state(self._time_s, self._y)

    def set_time(self, time_s: float) -> None:
        """Interpolate the state at `time_s`, which must lie within the last step."""
        self._time_s = time_s
        if self._stepper and (y := self._stepper.interpolate_state(time_s)) is not self._y:
            self._y, self._cached_measurement = y, None

    def _get_measurement(self) -> Measurement | None:
        if self._cached_measurement is None and self._stepper and not self.fault:
            with self._capture_faults():
                self._cached_measurement = Measurement(self._stepper.phase, self._time_s, self._y)
        return None if self.fault else self._cached_measurement

    def measure_snapshot(self) -> Snapshot:
        """Return the snapshot at the current time. After a fault it has no forces."""
        measurement = self._get_measurement()
        return measurement.snapshot if measurement else self.measure_kinematics()

    def measure_kinematics(self) -> Snapshot:
        """Return a snapshot of the poses, velocities and energies at the current time, without forces."""
        return build_kinematic_snapshot(self.system, self._time_s, self._y, self.fault)

    def get_diagrams(self) -> Mapping[Id, Diagram]:
        """Return the diagram of each bar by body id, or {} after a fault."""
        measurement = self._get_measurement()
        return measurement.diagrams if measurement else {}


def measure_islands(islands: list[Island], time_s: float) -> Snapshot:
    """Return the merged snapshot of `islands` at `time_s`.

    If any island has a fault, all forces are omitted.
    """
    snapshots = [island.measure_snapshot() for island in islands]
    if any(island.fault for island in islands):
        snapshots = [island.measure_kinematics() for island in islands]
    return Snapshot.from_snapshots(snapshots, time_s)
