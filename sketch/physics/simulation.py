"""Time simulation of a mechanism."""

import cmath
import math
import time
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from recognizer.errors import InputError
from sketch.physics.island import Island, measure_islands
from sketch.physics.model import Id, Model, Vec
from sketch.physics.partition import IslandKey, Partition
from sketch.physics.results import Diagram, Energy, Finding, Pose, Snapshot, State
from sketch.physics.system.force_set import DragHandle
from sketch.physics.validation import validate_model


class Simulation:
    """Simulates `model` from its initial configuration, or from `state`.

    Raises InputError if `model` has invalid values.

    >>> from sketch.physics import Body, Model
    >>> stone = Simulation(Model((Body("stone", (0, 0), mass_kg=1),)))
    >>> stone.advance(2.0)
    2.0
    >>> round(stone.get_poses()["stone"].centre[1], 6)
    -19.62
    """

    launch_error: Finding | None = None

    def __init__(self, model: Model, state: State | None = None) -> None:
        validate_model(model)
        self._model, self._has_target_moved = model, False
        self._drag_handle: DragHandle | None = None
        if state:
            self.restore(state)
            return
        self.time_s = self._lost_j = self._work_j = 0.0  # the energy totals exclude the current islands
        self._partition = Partition(model)
        self._islands = {key: Island(island_model) for key, island_model in self._partition.islands.items()}
        self.launch_error = next(
            filter(None, (island.launch_error for island in self._islands.values())), None
        )

    @property
    def fault(self) -> Finding | None:
        """The finding that permanently stopped the simulation, or None."""
        return next((island.fault for island in self._islands.values() if island.fault), None)

    @property
    def is_still(self) -> bool:
        """Whether every island is in static equilibrium under constant loads."""
        return all(island.end_s == math.inf for island in self._islands.values())

    @property
    def state(self) -> State:
        """The current state, which `restore` accepts."""
        return self._merge_states(self._islands.values(), self.time_s)

    def _merge_states(self, islands: Collection[Island], time_s: float) -> State:
        states = [island.state for island in islands]
        return State(
            time_s,
            {body: body_state for state in states for body, body_state in state.bodies.items()},
            {rope: route for state in states for rope, route in state.routes.items()},
            sum((state.lost_j for state in states), self._lost_j),
            sum((state.work_j for state in states), self._work_j),
        )

    def restore(self, state: State) -> None:
        """Reset the simulation to `state`. Raise InputError if `state` lacks a body of the model."""
        bodies = self._model.bodies
        for body in bodies:
            if body.id not in state.bodies:
                raise InputError(f"state.bodies has no body {body.id!r}, so the state is of another model.")
        self._partition, self._islands = Partition(self._model), {}
        self._partition.update_bounds(
            range(len(bodies)), np.array([[state.bodies[b.id][:2] for b in bodies]])
        )
        self.time_s, self._has_target_moved = state.time_s, False
        self._start_islands(state)

    def _start_islands(self, state: State) -> None:
        """Create, from `state`, the islands of the partition that do not exist yet."""
        self._lost_j, self._work_j = state.lost_j, state.work_j
        self._islands = {
            key: self._islands.get(key)
            or Island(model, state, self._drag_handle if self._is_dragged(key) else None)
            for key, model in self._partition.islands.items()
        }

    def _restart_islands(self, keys: Collection[IslandKey], time_s: float) -> None:
        removed_islands = [self._islands.pop(key) for key in keys]
        for island in removed_islands:
            island.set_time(time_s)
        self._start_islands(self._merge_states(removed_islands, time_s))

    def advance(self, duration_s: float, budget_s: float | None = None) -> float:
        """Advance by `duration_s`, and return the simulated time in seconds.

        The result is less than `duration_s` after a fault, or after `budget_s` seconds of computation. The
        budget never changes the trajectory, and is exceeded by at most one step.
        """
        if not 0 <= duration_s < math.inf:
            raise InputError(f"duration_s must be finite and non-negative, got {duration_s}")
        deadline = math.inf if budget_s is None else time.perf_counter() + budget_s
        start_s, target_s = self.time_s, self.time_s + duration_s
        if self.fault:
            return 0.0
        if self._has_target_moved:
            self._has_target_moved = False
            for island in self._islands.values():
                if island.system.drag_handle:
                    island.apply_drag_target()
        while self._get_integrated_time_s() < target_s and not self.fault:
            self._step_earliest_island()
            if time.perf_counter() > deadline:
                break
        self.time_s = float(min(target_s, self._get_integrated_time_s()))
        with np.errstate(all="ignore"):
            for island in self._islands.values():
                island.set_time(self.time_s)
        return duration_s if self.time_s == target_s else self.time_s - start_s

    def _get_integrated_time_s(self) -> float:
        return min((island.end_s for island in self._islands.values()), default=math.inf)

    def _step_earliest_island(self) -> None:
        """Step the island with the minimum `end_s`.

        The last step of every other island contains that time, so islands that meet can merge there.
        """
        (body_indices, _), island = min(self._islands.items(), key=lambda item: item[1].end_s)
        start_s, partition = island.end_s, self._partition
        island.integrate_step()
        if (
            partition.has_sleeping_contacts
            and not island.fault
            and partition.update_bounds(body_indices, island.compute_step_hull(start_s))
        ):
            self._restart_islands([key for key in self._islands if key not in partition.islands], start_s)

    def get_poses(self) -> Mapping[Id, Pose]:
        """Return the current pose of each body by id, without computing forces."""
        body_states = self.state.bodies
        return {
            body.id: Pose(
                (body_states[body.id][0], body_states[body.id][1]), body_states[body.id][2], body.centre
            )
            for body in self._model.bodies
        }

    def measure(self) -> Snapshot:
        """Return the poses, motions, forces and energies at the current time."""
        snapshot = measure_islands(list(self._islands.values()), self.time_s)
        if not (self._lost_j or self._work_j):
            return snapshot
        *stored_j, lost_j, work_j = snapshot.energy
        return replace(
            snapshot, energy=Energy._make((*stored_j, lost_j + self._lost_j, work_j + self._work_j))
        )

    def diagrams(self) -> Mapping[Id, Diagram]:
        """Return the current diagram of each bar by body id, or {} after a fault."""
        diagrams_by_id = {
            bar: diagram
            for island in self._islands.values()
            for bar, diagram in island.get_diagrams().items()
        }
        return {} if self.fault else diagrams_by_id

    def grab(self, body: Id, at: Vec) -> None:
        """Attach the pen's drag spring to the point of `body` that is currently at `at`."""
        poses, target = self.get_poses(), _validate_pen_position(at)
        if body not in poses:
            raise InputError(f"cannot grab: the model has no body {body!r}")
        centre, angle_rad, initial_centre = poses[body]
        self._set_drag_handle(
            DragHandle(
                body,
                complex(*initial_centre) + (target - complex(*centre)) * cmath.rect(1, -angle_rad),
                target,
            )
        )

    def drag(self, to: Vec) -> None:
        """Set the drag target to `to`. It takes effect at the next `advance`, so each call is cheap."""
        target = _validate_pen_position(to)
        if self._drag_handle and self._drag_handle.target != target:
            self._drag_handle.target, self._has_target_moved = target, True

    def let_go(self) -> None:
        """Detach the pen's drag spring, if it is attached."""
        if self._drag_handle:
            self._set_drag_handle(None)

    def _is_dragged(self, key: IslandKey) -> bool:
        return self._drag_handle is not None and any(
            self._model.bodies[n].id == self._drag_handle.body for n in key[0]
        )

    def _set_drag_handle(self, drag_handle: DragHandle | None) -> None:
        self._drag_handle, self._has_target_moved = drag_handle, False
        self._restart_islands(
            [k for k, island in self._islands.items() if island.system.drag_handle or self._is_dragged(k)],
            self.time_s,
        )


def _validate_pen_position(position: Vec) -> complex:
    if not cmath.isfinite(complex(*position)):
        raise InputError(f"the pen position must be finite, got {position}")
    return complex(*position)
