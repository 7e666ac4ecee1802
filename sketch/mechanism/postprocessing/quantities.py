"""The measurements of bodies, arrows and supports in a physics snapshot."""

import math
from bisect import bisect

from recognizer.geometry.planar import (
    compute_dot_product,
    to_complex,
    to_point,
)
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import BodyState, ContactState, Measurement, PointForce
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape
from sketch.mechanism.mass_properties import CENTRE_X, CENTRE_Y
from sketch.mechanism.parts import Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.mechanism.postprocessing import forces
from sketch.mechanism.postprocessing.forces import denoise_scalar
from sketch.mechanism.postprocessing.labels import (
    compute_arrow_direction,
)
from sketch.physics import Snapshot

MOTION_EPSILON = 1e-9  # in SI units; smaller motion is rounding error
ANGULAR_NOISE_RAD_S2 = 1e-5  # a smaller angular acceleration is inaccuracy of the drawing
DRIFT_TIME_S = 0.5  # approximate time for which a weight that hangs slightly off vertical accelerates
ANGLE_LABELS = {"angle_deg": "Angle", "swing_deg": "Angle from vertical"}
Measurements = dict[str, Measurement]


def compute_body_state(
    compiled_model: CompiledModel, snapshot: Snapshot, body_id: int, point_forces: tuple[PointForce, ...]
) -> BodyState:
    """Return the centre and the denoised motion of `body_id` in `snapshot`, with its `point_forces`."""
    motion, noise_floor_m_s2 = (
        snapshot.motions[body_id],
        max(MOTION_EPSILON, forces.ANGULAR_TOLERANCE_RAD * compiled_model.model.gravity_m_s2),
    )
    velocity = forces.denoise_vector(
        *motion.velocity_m_s, max(MOTION_EPSILON, noise_floor_m_s2 * DRIFT_TIME_S)
    )
    acceleration = forces.denoise_vector(*motion.acceleration_m_s2, noise_floor_m_s2)
    return BodyState(
        to_point(compiled_model.scale.to_page(snapshot.poses[body_id].centre)),
        velocity,
        acceleration,
        point_forces,
    )


def measure_body(
    compiled_model: CompiledModel,
    snapshot: Snapshot,
    part: Part,
    body: BodyState,
    contacts: tuple[ContactState, ...],
    noise_floor_n: float,
) -> Measurements:
    """Return the measurements of `part` in display order, omitting those for motion that it cannot have."""
    pose, motion = snapshot.poses[part.id], snapshot.motions[part.id]
    measurements = {}
    if angle := compiled_model.initial_angles.get(part.id):
        key, initial_rad = angle
        # A particle turns only for display.
        rotation_rad = -get_rotation_rad(part) if part.id in compiled_model.particles else pose.angle_rad
        measurements[key] = Measurement(
            ANGLE_LABELS[key], "°", math.degrees(denoise_scalar(initial_rad + rotation_rad, MOTION_EPSILON))
        )
        measurements["spin_rad_s"] = Measurement(
            "Angular velocity", "rad/s", denoise_scalar(motion.spin_rad_s, MOTION_EPSILON)
        )
        if not snapshot.fault:
            alpha_rad_s2 = denoise_scalar(motion.angular_acceleration_rad_s2, ANGULAR_NOISE_RAD_S2)
            measurements["alpha_rad_s2"] = Measurement("Angular acceleration", "rad/s²", alpha_rad_s2)
    is_unbalanced = any(part.typed.get(key, part.assumed.get(key)) for key in (CENTRE_X.key, CENTRE_Y.key))
    if part.id in compiled_model.fixed_axle_ids and not is_unbalanced:
        return measurements
    measurements["x_m"] = Measurement(
        "Travel right", "m", denoise_scalar(pose.centre[0] - pose.initial_centre[0], MOTION_EPSILON)
    )
    measurements["y_m"] = Measurement(
        "Travel up", "m", denoise_scalar(pose.centre[1] - pose.initial_centre[1], MOTION_EPSILON)
    )
    measurements["vx_m_s"] = Measurement("Velocity right", "m/s", body.velocity_m_s[0])
    measurements["vy_m_s"] = Measurement("Velocity up", "m/s", body.velocity_m_s[1])
    measurements["speed_m_s"] = Measurement("Speed", "m/s", math.hypot(*body.velocity_m_s))
    if snapshot.fault:
        return measurements
    measurements["ax_m_s2"] = Measurement("Acceleration right", "m/s²", body.acceleration_m_s2[0])
    measurements["ay_m_s2"] = Measurement("Acceleration up", "m/s²", body.acceleration_m_s2[1])
    measurements["acceleration_m_s2"] = Measurement(
        "Acceleration", "m/s²", math.hypot(*body.acceleration_m_s2)
    )
    if isinstance(compiled_model.bodies[part.id].shape, physics.Bar):
        measurements["axial_n"] = Measurement(
            "Tension",
            "N",
            denoise_scalar(
                forces.compute_axial_force_n(compiled_model, snapshot, part.id, body), noise_floor_n
            ),
        )
    if part.id in compiled_model.contact_body_ids:
        measurements |= _measure_contacts(compiled_model, part, contacts)
    return measurements


def _measure_contacts(
    compiled_model: CompiledModel, part: Part, contacts: tuple[ContactState, ...]
) -> Measurements:
    """Return the normal and friction force of each of the `contacts` of `part`, the one beneath it first.

    There is one pair for each rest joint, so that a run has the same keys throughout.
    """

    def compute_rank(contact: ContactState) -> tuple[float, float]:
        upward_n = contact.normal_n * contact.normal[1] * (1 if contact.part == part.id else -1)
        return max(upward_n, 0.0), contact.normal_n

    ranked = sorted((c for c in contacts if part.id in (c.part, c.other)), key=compute_rank, reverse=True)
    rest_count = sum(joint.kind == "rest" for joint in compiled_model.mechanism.get_joints(part.id))
    measurements = {}
    for index in range(max(1, rest_count)):
        values_n = (
            (ranked[index].normal_n, abs(ranked[index].friction_n)) if index < len(ranked) else (0.0, 0.0)
        )
        key_suffix, label_suffix = (f"_{index + 1}", f" {index + 1}") if index else ("", "")
        for kind, value_n in zip(("normal", "friction"), values_n, strict=True):
            label = forces.FORCE_LABELS[kind][0] + label_suffix
            measurements[f"{kind}{key_suffix}_n"] = Measurement(label, "N", value_n)
    return measurements


def measure_arrow(arrow: Part, applied_force: physics.AppliedForce) -> Measurements:
    """Return the torque or force that `arrow` applies as `applied_force`; {} for a distributed load."""
    if get_shape(arrow) is PartShape.CURVED_ARROW:
        return {"torque_n_m": Measurement("Torque", "N·m", applied_force.torque_n_m)}
    if get_shape(arrow) is PartShape.ARROW:
        return {
            "force_n": Measurement(
                "Force",
                "N",
                compute_dot_product(to_complex(applied_force.force_n), compute_arrow_direction(arrow)),
            )
        }
    return {}


def measure_support(reaction: PointForce) -> Measurements:
    """Return the components and the magnitude of `reaction`, in newtons."""
    return {
        "fx_n": Measurement("Reaction right", "N", reaction.force_n[0]),
        "fy_n": Measurement("Reaction up", "N", reaction.force_n[1]),
        "reaction_n": Measurement("Reaction", "N", math.hypot(*reaction.force_n)),
    }


def find_support_reaction(
    compiled_model: CompiledModel, support: Part, reactions: tuple[PointForce, ...]
) -> PointForce | None:
    """Return the reaction nearest to the pin of `support`, within its height. `reactions` are sorted by x."""
    pin, height = support.points[0], math.dist(*support.points)
    start_index, end_index = (
        bisect(reactions, pin[0] + x_offset, key=lambda reaction: reaction.position[0])
        for x_offset in (-height, height)
    )
    nearby_reactions = [
        reaction
        for reaction in reactions[start_index:end_index]
        if math.dist(reaction.position, pin) < height
    ]
    is_joined = bool(compiled_model.mechanism.get_joints(support.id))
    return (
        min(nearby_reactions, key=lambda reaction: math.dist(reaction.position, pin))
        if nearby_reactions and is_joined
        else None
    )
