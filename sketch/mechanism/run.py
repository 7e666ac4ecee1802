"""Interactive simulation of a mechanism."""

from dataclasses import replace

from recognizer.geometry import Point
from recognizer.geometry.planar import to_complex
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import Frame
from sketch.mechanism.kinds import compute_part_distance
from sketch.mechanism.meshes import is_wheel
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.postprocessing.bending import compute_bending_diagrams
from sketch.mechanism.postprocessing.frames import create_frame

GRAB_TOLERANCE = 30.0


class Run:
    """A simulation that starts from the initial pose or a given frame. `frame` is the latest one."""

    frame: Frame
    _is_grabbed: bool

    def __init__(self, mechanism: Mechanism, frame: Frame | None = None) -> None:
        self._compiled_model = CompiledModel(mechanism)
        self._start_simulation(frame.state if frame else None)

    def advance(self, dt_s: float, budget_s: float | None = None) -> Frame:
        """Advance by `dt_s` and return the new frame.

        If `budget_s` of computation is spent first, stop early and set the frame's `slowed`.
        """
        was_stationary = self._simulation.is_still
        simulated_s = self._simulation.advance(dt_s, budget_s)
        if not (was_stationary and self.frame.state):
            return self._update_frame(slowed=simulated_s < dt_s * (1 - 1e-9) and not self._simulation.fault)
        state = replace(self.frame.state, time_s=self._simulation.time_s)
        self.frame = replace(self.frame, time_s=state.time_s, slowed=False, state=state)
        return self.frame

    def with_diagrams(self) -> Frame:
        """Return the latest frame with its diagrams, which are expensive and so computed only on request."""
        if self.frame.diagrams is None:
            diagrams = compute_bending_diagrams(
                self._compiled_model, self._simulation.diagrams(), self._simulation.measure()
            )
            self.frame = replace(self.frame, diagrams=diagrams)
        return self.frame

    def retune(self, mechanism: Mechanism) -> Frame:
        """Continue with the values of `mechanism`. Restart if parts were moved, added or removed."""
        previous_model, self._compiled_model = self._compiled_model, CompiledModel(mechanism)
        is_compatible = (
            _compute_state_signature(previous_model) == _compute_state_signature(self._compiled_model)
            and self.frame.time_s > 0
        )
        return self._start_simulation(self.frame.state if is_compatible else None)

    def pull(self, point: Point) -> bool:
        """Grab the movable part at `point`, or drag the grabbed part to it. Return False if there is none."""
        if self._is_grabbed:
            self._simulation.drag(self._compiled_model.scale.to_world(to_complex(point)))
        elif grab_target := self._find_grab_target(point):
            body, position = grab_target
            self._simulation.grab(body, self._compiled_model.scale.to_world(position))
            self._is_grabbed = True
        return self._is_grabbed

    def release(self) -> None:
        """Release the part that `pull` grabbed."""
        self._simulation.let_go()
        self._is_grabbed = False

    def _start_simulation(self, state: physics.State | None) -> Frame:
        self._simulation = physics.Simulation(self._compiled_model.model, state)
        self._is_grabbed = False
        return self._update_frame(slowed=False)

    def _update_frame(self, slowed: bool) -> Frame:
        snapshot = self._simulation.measure()
        self.frame = create_frame(self._compiled_model, snapshot, self._simulation.state, slowed)
        return self.frame

    def _find_grab_target(self, point: Point) -> tuple[physics.Id, complex] | None:
        """Return a body near `point`, else the nearest movable connector endpoint, such as a hand."""
        pose, poses = self.frame.pose, self._simulation.get_poses()
        distances = sorted((compute_part_distance(part, pose, point), part.id) for part in pose.parts)
        nearby_ids = [part_id for part_distance, part_id in distances if part_distance <= GRAB_TOLERANCE]
        if body_ids := [part_id for part_id in nearby_ids if part_id in self._compiled_model.bodies]:
            massive_ids = [body for body in body_ids if self._compiled_model.bodies[body].mass_kg]
            return (massive_ids or body_ids)[0], to_complex(point)
        anchors = [
            end
            for part_id in nearby_ids
            for end in self._compiled_model.connector_anchors.get(part_id, ())
            if end.body is not None
        ]
        endpoints = [(anchor.body, self._compiled_model.locate_anchor(anchor, poses)) for anchor in anchors]
        return min(endpoints, key=lambda end: abs(end[1] - to_complex(point)), default=None)


def _compute_state_signature(compiled_model: CompiledModel) -> object:
    """Return the properties of `compiled_model` that must be unchanged to reuse a simulation state."""
    wheels = [(rope, wraps) for rope, wraps in compiled_model.wraps.items() if wraps]
    return (
        [(body.id, body.centre) for body in compiled_model.model.bodies],
        compiled_model.connector_anchors,
        wheels,
        [
            (part.id, part.radius, part.inner_radii)
            for part in compiled_model.mechanism.parts
            if is_wheel(part)
        ],
        [replace(joint, typed={}, assumed={}) for joint in compiled_model.mechanism.joints],
    )
