"""The forces inside joints: on the bodies at each pin, and across each roller, slide and slot."""

import cmath
import math
from collections.abc import Iterator

from recognizer.geometry.planar import to_complex, to_point
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS
from sketch.mechanism.frame import ContactState, PinForce
from sketch.mechanism.parts import Joint
from sketch.mechanism.postprocessing.forces import compute_noise_floor_n, denoise_scalar, denoise_vector
from sketch.physics import AppliedForce, Id, Slider, Snapshot

POSITION_TOLERANCE = 0.5  # page units
MIN_SLIP_SPEED_M_S = 1e-6
_PIN_FORCE_KINDS = ("joint", "spring", "rope", "applied")


def compute_pin_forces(compiled_model: CompiledModel, snapshot: Snapshot) -> Iterator[PinForce]:
    """Yield the force of each pin between bodies in `snapshot`.

    A pin that joins only two bodies has one entry, since the two forces are opposite. A pin that also carries
    a third body, a support or a load has one for each body.
    """
    noise_floor_n = compute_noise_floor_n(snapshot)
    for joint in () if snapshot.fault else compiled_model.mechanism.joints:
        body_ids = [part_id for part_id in joint.parts if part_id in compiled_model.bodies]
        if joint.kind not in ("pin", "slot") or len(body_ids) < 2:
            continue
        position = compiled_model.locate_anchor(compiled_model.translation_anchors[joint.id], snapshot.poses)
        forces = [
            force
            for force in snapshot.forces
            if force.kind in _PIN_FORCE_KINDS
            and (_is_from_joint(force, joint) or force.element_id in joint.parts)
            and abs(compiled_model.scale.to_page(force.at) - position) < POSITION_TOLERANCE
        ]
        for body_id in body_ids[:1] if len(joint.parts) == 2 else body_ids:
            total_n = sum((to_complex(force.force_n) for force in forces if force.body == body_id), 0j)
            force_n = denoise_vector(total_n.real, total_n.imag, noise_floor_n)
            yield PinForce(joint.id, body_id, to_point(position), force_n)


def compute_sliding_contacts(compiled_model: CompiledModel, snapshot: Snapshot) -> Iterator[ContactState]:
    """Yield the normal and friction force of each roller, slide and slot in `snapshot`.

    `other` is the part itself where it slides on the page.
    """
    noise_floor_n, mechanism = compute_noise_floor_n(snapshot), compiled_model.mechanism
    for slider in compiled_model.model.elements:
        if not (isinstance(slider, Slider) and isinstance(slider.id, tuple) and isinstance(slider.body, int)):
            continue
        forces = [f for f in snapshot.forces if (f.element_id, f.body) == (slider.id, slider.body)]
        if not forces or not (joint := mechanism.joints_by_id.get(slider.id[0])):
            continue
        axis = cmath.rect(1, slider.axis_rad + (snapshot.poses[slider.on].angle_rad if slider.on else 0.0))
        local_force_n = sum((to_complex(force.force_n) for force in forces), 0j) / axis
        side = math.copysign(1, local_force_n.imag)
        position = to_complex(forces[0].at)
        slip_m_s = _compute_velocity(snapshot, slider.body, position) - _compute_velocity(
            snapshot, slider.on, position
        )
        yield ContactState(
            slider.body,
            slider.id[1] if joint.kind in COINCIDENT_JOINT_KINDS else joint.parts[-1],
            to_point(compiled_model.scale.to_page(forces[0].at)),
            to_point(1j * side * axis),
            denoise_scalar(abs(local_force_n.imag), noise_floor_n),
            denoise_scalar(side * local_force_n.real, noise_floor_n),
            abs(slip_m_s) > MIN_SLIP_SPEED_M_S,
            None,
        )


def _compute_velocity(snapshot: Snapshot, body_id: Id, position: complex) -> complex:
    """Return the velocity of the point of `body_id` at the world `position`; 0 for the page."""
    if body_id is None:
        return 0j
    motion, arm = snapshot.motions[body_id], position - to_complex(snapshot.poses[body_id].centre)
    return to_complex(motion.velocity_m_s) + 1j * motion.spin_rad_s * arm


def _is_from_joint(force: AppliedForce, joint: Joint) -> bool:
    return force.kind == "joint" and isinstance(force.element_id, tuple) and force.element_id[0] == joint.id
