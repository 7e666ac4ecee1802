"""The forces at one instant, with labels and page positions."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from recognizer.geometry.planar import compute_dot_product, normalize_vector, to_complex, to_point, to_y_up
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import BodyState, ContactState, PointForce, Tension
from sketch.mechanism.kinds.spring_plates import PLATE_ID_PREFIX
from sketch.physics import Id, Snapshot, Vec

FORCE_LABELS = {
    "weight": ("Weight", "mg"),
    "joint": ("Joint force", "R"),
    "guide": ("Guide", "G"),
    "hand": ("Hand", "F"),
    "motor": ("Motor", "M"),
    "spring": ("Spring force", "Fs"),
    "rope": ("Tension", "T"),
    "mesh": ("Tooth force", "Ft"),
    "normal": ("Normal force", "N"),
    "friction": ("Friction", "f"),
    "applied": ("Applied load", "F"),
    "pen": ("Pen", "P"),
}
RELATIVE_NOISE = 1e-9  # relative to the largest force; smaller values are rounding error and are set to 0
ANGULAR_TOLERANCE_RAD = 1e-5  # the accuracy of a drawing; a smaller fraction of a vector is set to 0


def compute_noise_floor_n(snapshot: Snapshot) -> float:
    """Return the magnitude below which a force in `snapshot` is rounding error."""
    return RELATIVE_NOISE * max(
        (abs(complex(*force.force_n)) + abs(force.torque_n_m) for force in snapshot.forces), default=0.0
    )


def denoise_scalar(value: float, noise_floor: float) -> float:
    """Return `value`, or 0 if its magnitude is at most `noise_floor`."""
    return float(value) if abs(value) > noise_floor else 0.0


def denoise_vector(x: float, y: float, noise_floor: float) -> Vec:
    """Return (`x`, `y`), zeroing components below `noise_floor` or negligible relative to the vector."""
    noise_floor = max(noise_floor, ANGULAR_TOLERANCE_RAD * math.hypot(x, y))
    return denoise_scalar(x, noise_floor), denoise_scalar(y, noise_floor)


def compute_free_body_forces(
    compiled_model: CompiledModel, snapshot: Snapshot, noise_floor_n: float
) -> dict[Id, tuple[PointForce, ...]]:
    """Return the nonzero forces in `snapshot` by body id, summed by position and label."""
    forces_by_body: dict[Id, list[PointForce]] = defaultdict(list)
    for force in snapshot.forces:
        # A particle has no moments, so the couple that keeps it from turning is no part of its diagram.
        if not (force.kind == "guide" and force.body in compiled_model.particles and not any(force.force_n)):
            forces_by_body[force.body].append(_convert_force(compiled_model, force))
    return {
        body_id: tuple(
            point_force
            for point_force in _sum_coincident_forces(point_forces, noise_floor_n, group_by_label=True)
            if any(point_force.force_n) or point_force.torque_n_m
        )
        for body_id, point_forces in forces_by_body.items()
    }


def compute_reactions(
    compiled_model: CompiledModel, snapshot: Snapshot, noise_floor_n: float
) -> tuple[PointForce, ...]:
    """Return one reaction for each support, fixed connector end, hand and ground contact, left to right."""
    if snapshot.fault:
        return ()
    support_forces = [_convert_force(compiled_model, force) for force in snapshot.reactions]
    ground_forces = [
        _convert_force(compiled_model, f)
        for f in snapshot.forces
        if f.kind in ("normal", "friction") and f.source_body not in compiled_model.bodies
    ]
    resultants = _sum_coincident_forces(
        [*support_forces, *_compute_fixed_end_reactions(compiled_model, snapshot), *ground_forces],
        noise_floor_n,
        group_by_label=False,
    )
    labelled_forces = (
        point_force if point_force.kind == "hand" else point_force._replace(label="Reaction", symbol="R")
        for point_force in resultants
    )
    return tuple(sorted(labelled_forces, key=lambda point_force: point_force.position))


def compute_tensions(
    compiled_model: CompiledModel, snapshot: Snapshot, noise_floor_n: float
) -> tuple[Tension, ...]:
    """Return the tension in each free span of each rope, string and belt in `snapshot`."""
    to_page = compiled_model.scale.to_page
    return tuple(
        Tension(
            connector_id,
            to_point((to_page(span.start) + to_page(span.end)) / 2),
            denoise_scalar(span.tension_n, noise_floor_n),
        )
        for connector_id in (*compiled_model.connector_anchors, *compiled_model.belt_ids)
        for span in (() if snapshot.fault else compiled_model.get_free_spans(connector_id, snapshot))
    )


def compute_contact_states(
    compiled_model: CompiledModel, snapshot: Snapshot, noise_floor_n: float
) -> tuple[ContactState, ...]:
    """Return the contacts between parts in `snapshot`, excluding those with spring plates."""
    return _merge_coincident_contacts(
        ContactState(
            contact_result.contact[0],
            contact_result.contact[1],
            to_point(compiled_model.scale.to_page(contact_result.at)),
            contact_result.normal,
            denoise_scalar(contact_result.normal_n, noise_floor_n),
            denoise_scalar(contact_result.friction_n, noise_floor_n),
            contact_result.sliding,
            contact_result.friction_needed and denoise_scalar(contact_result.friction_needed, RELATIVE_NOISE),
        )
        for contact_result in snapshot.contact_patches
        if isinstance(contact_result.contact, tuple)
        and contact_result.contact[1] not in compiled_model.connector_anchors
    )


def _merge_coincident_contacts(contacts: Iterable[ContactState]) -> tuple[ContactState, ...]:
    """Return `contacts`, summing those of one part at one point, as on a corner that two surfaces share."""
    merged_contacts: dict[tuple[float, ...], ContactState] = {}
    for contact in contacts:
        key = (contact.part, *(round(x, 1) for x in contact.position), *(round(x, 3) for x in contact.normal))
        if other := merged_contacts.get(key):
            contact = other._replace(
                normal_n=other.normal_n + contact.normal_n, friction_n=other.friction_n + contact.friction_n
            )
        merged_contacts[key] = contact
    return tuple(merged_contacts.values())


def compute_axial_force_n(
    compiled_model: CompiledModel, snapshot: Snapshot, bar_id: int, body: BodyState
) -> float:
    """Return the tension at the midpoint of `bar_id`: the load on one half minus its inertial force."""
    bar, pose = compiled_model.bodies[bar_id], snapshot.poses[bar_id]
    assert isinstance(bar.shape, physics.Bar)
    centre_to_end = to_complex(pose.transform_point(bar.shape.end)) - to_complex(pose.centre)
    centre_to_start = to_complex(pose.transform_point(bar.shape.start)) - to_complex(pose.centre)
    axis, axial_load_n = normalize_vector(centre_to_end - centre_to_start), 0.0
    for point_force in body.forces:
        axial_offset = compute_dot_product(
            to_complex(to_y_up(to_complex(point_force.position) - to_complex(body.centre))), axis
        )
        # A force at the midpoint, such as the weight, is split equally between the two halves.
        axial_load_n += compute_dot_product(to_complex(point_force.force_n), axis) * (
            0.5 if abs(axial_offset) < 1e-6 else axial_offset > 0
        )
    outward_m_s2 = (
        compute_dot_product(to_complex(body.acceleration_m_s2), axis)
        - snapshot.motions[bar_id].spin_rad_s ** 2 * abs(centre_to_end) / 2
    )
    return axial_load_n - bar.mass_kg / 2 * outward_m_s2


def _convert_force(compiled_model: CompiledModel, force: physics.AppliedForce) -> PointForce:
    is_from_plate = (
        force.kind == "normal"
        and isinstance(force.source_body, tuple)
        and force.source_body[0] == PLATE_ID_PREFIX
    )
    kind = "spring" if is_from_plate else force.kind
    if kind == "guide" and force.element_id in compiled_model.meshes:
        kind = "mesh"
    label, symbol = FORCE_LABELS[kind]
    if force.kind == "spring":
        label, symbol = compiled_model.force_names.get(force.element_id) or (label, symbol)
    return PointForce(
        kind, label, symbol, to_point(compiled_model.scale.to_page(force.at)), force.force_n, force.torque_n_m
    )


def _compute_fixed_end_reactions(compiled_model: CompiledModel, snapshot: Snapshot) -> Iterator[PointForce]:
    for spring_id, (_, anchor) in compiled_model.torsion_anchors.items():
        if anchor.body is None:
            point = to_point(compiled_model.scale.to_page(anchor.at))
            yield PointForce(
                "joint", "", "", point, (0.0, 0.0), -snapshot.torsion_springs[spring_id].torque_n_m
            )
    for connector_id, anchors in compiled_model.connector_anchors.items():
        for end_index, anchor in zip((0, -1), anchors, strict=True):
            if anchor.body is not None:
                continue
            position = compiled_model.scale.to_page(anchor.at)
            if connector_id in snapshot.springs:
                tension_n, target = (
                    snapshot.springs[connector_id].tension_n,
                    compiled_model.locate_anchor(anchors[end_index + 1], snapshot.poses),
                )
            else:
                span = snapshot.spans[connector_id][end_index]
                tension_n, target = (
                    span.tension_n,
                    compiled_model.scale.to_page(span.start if end_index else span.end),
                )
            yield PointForce(
                "joint", "", "", to_point(position), to_y_up(tension_n * normalize_vector(position - target))
            )


def _sum_coincident_forces(
    point_forces: Iterable[PointForce], noise_floor_n: float, group_by_label: bool
) -> list[PointForce]:
    """Return one resultant for each position in `point_forces`, or each position and label."""
    sums: dict[object, tuple[PointForce, float, float, float]] = {}
    for point_force in point_forces:
        key = (
            round(100 * point_force.position[0]),
            round(100 * point_force.position[1]),
            group_by_label and point_force.label,
        )
        first_force, fx, fy, torque = sums.get(key) or (point_force, 0.0, 0.0, 0.0)
        sums[key] = (
            first_force,
            fx + point_force.force_n[0],
            fy + point_force.force_n[1],
            torque + point_force.torque_n_m,
        )
    return [
        PointForce(
            *point_force[:4], denoise_vector(fx, fy, noise_floor_n), denoise_scalar(torque, noise_floor_n)
        )
        for point_force, fx, fy, torque in sums.values()
    ]
