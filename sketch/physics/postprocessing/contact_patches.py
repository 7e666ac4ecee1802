"""Groups active contact points into patches, each with one resultant at its centre of pressure."""

from collections import defaultdict

from sketch.physics.model import Id
from sketch.physics.postprocessing.row_forces import RowForces
from sketch.physics.results import AppliedForce, ContactPatch
from sketch.physics.system.constraints import UnilateralConstraint, to_vec

NORMAL_TOLERANCE = 1e-4


def measure_contacts(row_forces: RowForces) -> tuple[list[ContactPatch], list[AppliedForce]]:
    """Return the contact patches of `row_forces`, and their normal and friction forces on each body."""
    patches, forces = list[ContactPatch](), list[AppliedForce]()
    for normal, constraints in _group_contact_points(row_forces):
        point = _compute_centre_of_pressure(row_forces, constraints)
        patches.append(_measure_patch(row_forces, constraints, point, normal))
        for rows in [c.gap for c in constraints], [c.slip for c in constraints if c.slip]:
            if rows:
                forces += row_forces.generate_action_reaction(rows, (point, point))
    return patches, forces


def _group_contact_points(row_forces: RowForces) -> list[tuple[complex, list[UnilateralConstraint]]]:
    """Return the normal on `Contact.body` and the active points of each patch."""
    system = row_forces.phase.system
    patches: list[tuple[complex, list[UnilateralConstraint]]] = []
    indices_by_contact: dict[Id, list[int]] = defaultdict(list)
    for constraint in row_forces.phase.active_set:
        if constraint.pair_index is None:
            continue
        contact = system.constraints.contacts.pairs[constraint.pair_index].contact
        normal = row_forces.get_gradient(constraint.gap, system.reference.index_by_id[contact.body])[0]
        for index in indices_by_contact[contact.id]:
            if abs(patches[index][0] - normal) < NORMAL_TOLERANCE:
                patches[index][1].append(constraint)
                break
        else:
            indices_by_contact[contact.id].append(len(patches))
            patches.append((normal, [constraint]))
    return patches


def _compute_centre_of_pressure(row_forces: RowForces, constraints: list[UnilateralConstraint]) -> complex:
    weights = [row_forces.force_by_row[constraint.gap] for constraint in constraints]
    weights = weights if any(weights) else [1.0] * len(constraints)
    return sum(
        weight * row_forces.compute_force_points(constraint.gap)[0]
        for weight, constraint in zip(weights, constraints, strict=True)
    ) / sum(weights)


def _measure_patch(
    row_forces: RowForces, constraints: list[UnilateralConstraint], point: complex, normal: complex
) -> ContactPatch:
    phase, gap, slip = row_forces.phase, constraints[0].gap, constraints[0].slip
    normal_n = sum(row_forces.force_by_row[constraint.gap] for constraint in constraints)
    friction_n = sum(
        row_forces.force_by_row[constraint.slip] for constraint in constraints if constraint.slip
    )
    if slip:  # its rate includes the speed of a conveyor
        slip_speed_m_s = abs(row_forces.compute_rate(slip))
    else:
        velocity_a, velocity_b = (
            frame[3] + 1j * frame[4] * (point - frame[0])
            for frame in (row_forces.body_frames[gap.body_a], row_forces.body_frames[gap.body_b])
        )
        slip_speed_m_s = abs(velocity_a - velocity_b)
    is_at_friction_limit = slip is not None and all(
        phase.active_set[constraint] for constraint in constraints
    )
    is_sliding = bool(is_at_friction_limit or slip_speed_m_s > phase.system.scales.velocity_tolerance_m_s)
    required_friction = abs(friction_n) / normal_n if normal_n and slip and not is_sliding else None
    return ContactPatch(
        gap.element_id, to_vec(point), to_vec(normal), normal_n, friction_n, is_sliding, required_friction
    )
