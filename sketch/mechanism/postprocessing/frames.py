"""Conversion of a physics snapshot to a frame: the pose, forces, measurements and computed captions."""

from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    to_complex,
    to_point,
)
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import Diagnostic, Frame, Measurement
from sketch.mechanism.kinds import has_option, is_support
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.postprocessing import forces
from sketch.mechanism.postprocessing.connector_quantities import (
    measure_belt,
    measure_connector,
    measure_torsion_spring,
)
from sketch.mechanism.postprocessing.labels import (
    compute_arrow_direction,
    compute_force_label,
    format_hand_caption,
    format_ladder_caption,
    format_unknown_load,
)
from sketch.mechanism.postprocessing.quantities import (
    Measurements,
    compute_body_state,
    find_support_reaction,
    measure_arrow,
    measure_body,
    measure_support,
)
from sketch.mechanism.units import format_value
from sketch.physics import Snapshot


def create_frame(
    compiled_model: CompiledModel,
    snapshot: Snapshot,
    state: physics.State | None = None,
    slowed: bool = False,
) -> Frame:
    """Return the frame for `snapshot`, with `state` to resume from and the `slowed` flag."""
    noise_floor_n = forces.compute_noise_floor_n(snapshot)
    forces_by_body = forces.compute_free_body_forces(compiled_model, snapshot, noise_floor_n)
    reactions, contacts = (
        forces.compute_reactions(compiled_model, snapshot, noise_floor_n),
        forces.compute_contact_states(compiled_model, snapshot, noise_floor_n),
    )
    applied_forces = {
        force.element_id: force for force in snapshot.forces if force.kind in ("applied", "motor")
    }
    pose = compiled_model.compute_pose(snapshot.poses, snapshot.spans)
    measurements_by_part: dict[int, Measurements] = {}
    bodies, captions = {}, {}
    for part in pose.parts:
        if part.id in compiled_model.bodies:
            bodies[part.id] = body = compute_body_state(
                compiled_model, snapshot, part.id, forces_by_body.get(part.id, ())
            )
            measurements_by_part[part.id] = measure_body(
                compiled_model, snapshot, part, body, contacts, noise_floor_n
            )
            if part.id in compiled_model.ladder_ids and (
                caption_text := format_ladder_caption(compiled_model, part, contacts)
            ):
                captions[part.id] = caption_text
        elif part.id in compiled_model.connector_anchors:
            measurements_by_part[part.id] = measure_connector(compiled_model, snapshot, part, noise_floor_n)
            if caption_text := format_hand_caption(compiled_model, part, snapshot, noise_floor_n):
                captions[part.id] = caption_text
        elif snapshot.fault:
            continue
        elif part.id in compiled_model.belt_ids:
            measurements_by_part[part.id] = measure_belt(snapshot, part, noise_floor_n)
        elif torsion := snapshot.torsion_springs.get(part.id):
            measurements_by_part[part.id] = measure_torsion_spring(torsion, noise_floor_n)
        elif part.id in applied_forces:
            measurements_by_part[part.id] = measure_arrow(part, applied_forces[part.id])
        elif has_option(part, "acts_as", "shaker") and isinstance(part, PosedPart):
            travel = to_complex(part.points[0]) - to_complex(part.initial_points[0])
            travel_m = (
                compute_dot_product(travel.conjugate(), compute_arrow_direction(part)) / pose.units_per_m
            )
            measurements_by_part[part.id] = {"travel_m": Measurement("Travel", "m", travel_m)}
        elif is_support(part):
            if reaction := find_support_reaction(compiled_model, part, reactions):
                measurements_by_part[part.id] = measure_support(reaction)
        elif label := compute_force_label(compiled_model, part, reactions, contacts):
            measurements_by_part[part.id] = {"label_n": Measurement("Force", "N", label.value_n)}
            captions[part.id] = f"{label.symbol} = {format_value(label.value_n, 'N', pose.unit_system)}"
    for unknown in compiled_model.unknowns:
        captions |= dict.fromkeys(unknown.parts, format_unknown_load(unknown, pose.unit_system))
    return Frame(
        snapshot.time_s,
        pose,
        snapshot.energy._replace(gravity_j=snapshot.energy.gravity_j - compiled_model.initial_gravity_j),
        {
            part_id: measurements
            for part_id, measurements in measurements_by_part.items()
            if measurements or part_id in bodies
        },
        bodies,
        reactions,
        forces.compute_tensions(compiled_model, snapshot, noise_floor_n),
        contacts,
        captions,
        convert_diagnostic(compiled_model, snapshot.fault, snapshot) if snapshot.fault else None,
        slowed,
        state,
    )


def convert_diagnostic(
    compiled_model: CompiledModel, diagnostic: physics.Finding, snapshot: Snapshot
) -> Diagnostic:
    """Return the physics `diagnostic` with part ids and a page position."""
    centres = [snapshot.poses[body_id].centre for body_id in diagnostic.bodies or compiled_model.bodies]
    position = compute_centroid(
        [
            compiled_model.scale.to_page(position)
            for position in ([diagnostic.at] if diagnostic.at else centres)
        ]
        or [0j]
    )
    part_ids = tuple(dict.fromkeys(compiled_model.owner_part_ids[body_id] for body_id in diagnostic.bodies))
    return Diagnostic(diagnostic.kind, diagnostic.message, to_point(position), part_ids)
