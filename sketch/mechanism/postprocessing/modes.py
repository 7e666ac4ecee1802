"""Natural modes, and poses along their shapes."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from recognizer.geometry.planar import to_complex, to_point
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel, Poses
from sketch.mechanism.parts import Mechanism
from sketch.physics import Id, Pose

DISPLAY_TRANSLATION = 55.0  # page units
DISPLAY_ROTATION_RAD = 0.28


@dataclass(frozen=True)
class Mode:
    """An undamped natural mode about the stable equilibrium."""

    frequency_rad_s: float
    shape: Mapping[int, tuple[float, float, float]]  # by part id: right and up in m, anticlockwise in rad
    _compiled_model: CompiledModel = field(repr=False, compare=False)
    _physics_mode: physics.Mode = field(repr=False, compare=False)
    _release: physics.Snapshot = field(repr=False, compare=False)

    @property
    def period_s(self) -> float:
        """The period, in seconds."""
        return math.tau / self.frequency_rad_s

    def compute_pose(self, amplitude: float) -> Mechanism:
        """Return the mechanism displaced from equilibrium. An `amplitude` from -1 to 1 is clearly visible."""
        displacements, equilibrium = self._physics_mode.shape, self._physics_mode.equilibrium
        max_translation = (
            max(math.hypot(dx, dy) for dx, dy, _ in displacements.values())
            * self._compiled_model.scale.units_per_m
        )
        rotations_rad = {
            body_id: abs(rotation_rad) for body_id, (_, _, rotation_rad) in displacements.items()
        }
        # Large rotations of a disc cause no visible distortion, so they have less weight.
        max_rotation_rad = max(
            t / 4 if isinstance(self._compiled_model.bodies[b].shape, physics.Disc) else t
            for b, t in rotations_rad.items()
        )
        scale_factor = amplitude / max(
            max_translation / DISPLAY_TRANSLATION, max_rotation_rad / DISPLAY_ROTATION_RAD, 1e-12
        )
        poses = {**self._release.poses, **equilibrium.poses}
        for body_id, (dx, dy, rotation_rad) in displacements.items():
            centre, angle_rad, initial_centre = poses[body_id]
            poses[body_id] = Pose(
                (centre[0] + scale_factor * dx, centre[1] + scale_factor * dy),
                angle_rad + scale_factor * rotation_rad,
                initial_centre,
            )
        return self._compiled_model.compute_pose(
            _close_pin_gaps(self._compiled_model.model, poses), {**self._release.spans, **equilibrium.spans}
        )


def convert_mode(compiled_model: CompiledModel, mode: physics.Mode, release: physics.Snapshot) -> Mode:
    """Return the physics `mode` by part id. Bodies with no equilibrium keep their poses in `release`."""
    shape = {part.id: mode.shape[part.id] for part in compiled_model.mechanism.parts if part.id in mode.shape}
    return Mode(mode.frequency_rad_s, shape, compiled_model, mode, release)


def _close_pin_gaps(model: physics.Model, poses: dict[Id, Pose]) -> Poses:
    """Translate each body in `poses` back onto its pin, outward from the ground, and return `poses`.

    A mode shape is linear, so a finite displacement along it separates the joints.
    """
    pins_by_body: dict[Id, list[tuple[Id, physics.Vec]]] = defaultdict(list)
    for pin in (element for element in model.elements if isinstance(element, physics.Pin | physics.Weld)):
        pins_by_body[pin.body].append((pin.on, pin.at))
        pins_by_body[pin.on].append((pin.body, pin.at))
    corrected_ids: list[Id] = [None]
    for parent_id in corrected_ids:
        for body_id, pin_position in pins_by_body[parent_id]:
            if body_id not in corrected_ids:
                correction = to_complex(
                    pin_position if parent_id is None else poses[parent_id].transform_point(pin_position)
                ) - to_complex(poses[body_id].transform_point(pin_position))
                poses[body_id] = poses[body_id]._replace(
                    centre=to_point(to_complex(poses[body_id].centre) + correction)
                )
                corrected_ids.append(body_id)
    return poses
