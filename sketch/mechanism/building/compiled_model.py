"""A mechanism compiled to a physics model, with the mapping from body poses back to parts on the page."""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list, to_point, to_points
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.building.capstans import add_capstans
from sketch.mechanism.building.contacts import add_contacts
from sketch.mechanism.building.guides import add_guides
from sketch.mechanism.building.joints import add_joints
from sketch.mechanism.building.meshes import add_meshes
from sketch.mechanism.building.particles import add_particles, compute_display_rotation
from sketch.mechanism.building.shakers import add_shakers
from sketch.mechanism.building.unknown_loads import resolve_unknown_loads
from sketch.mechanism.kinds import (
    KINDS,
    get_caption_anchor_indices,
    get_family,
    get_kind,
    has_option,
    is_point_mass,
)
from sketch.mechanism.meshes import compute_pitch_point, list_meshes, transfer_mesh
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.posed_part import PosedPart
from sketch.physics import Anchor, Id, Pose

CONTACT_TOLERANCE = 10.0  # a gap or overlap of up to this many page units is treated as contact
Poses = Mapping[Id, Pose]


def _build_model(mechanism: Mechanism) -> ModelBuilder:
    builder = ModelBuilder(mechanism, KINDS)
    # Loads are added last, because they query the bodies that they act on.
    for part in sorted(mechanism.parts, key=lambda part: get_family(part) == "load"):
        get_kind(part).add_to_model(part, builder)
    physics.validate_body_count(len(builder.bodies))  # before the contacts, whose number is quadratic
    add_joints(builder)
    add_meshes(builder)
    add_capstans(builder)
    add_guides(builder)
    add_contacts(builder)
    add_shakers(builder)
    return builder


class CompiledModel:
    """The physics model of a mechanism, and the lookup tables that map its results to parts."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = replace(mechanism, sources=())
        builder, parts = _build_model(self.mechanism), mechanism.parts
        self._caption_anchor_indices = get_caption_anchor_indices(mechanism)
        mechanism = self.mechanism
        gravity = physics.EARTH_GRAVITY_M_S2 if mechanism.gravity else 0.0
        bodies = tuple(builder.bodies.values())
        model = physics.Model(bodies, tuple(builder.elements), gravity, builder.to_metres(CONTACT_TOLERANCE))
        self.particles = add_particles(builder, model)
        elements = tuple(builder.elements)
        self.model, self.unknowns = resolve_unknown_loads(replace(model, elements=elements), builder)
        self.scale, self.bodies, self.owner_part_ids = builder.scale, builder.bodies, builder.owner_part_ids
        self.parent_body_ids, self.translation_anchors, self.connector_anchors = (
            builder.parent_body_ids,
            builder.translation_anchors,
            builder.connector_anchors,
        )
        self.torsion_anchors, self.belt_ids = builder.torsion_anchors, builder.belt_ids
        self.diagnostics = tuple(builder.diagnostics)

        # Lookup tables that every frame uses.
        self.initial_gravity_j = gravity * sum(body.mass_kg * body.centre[1] for body in bodies)
        self.contact_body_ids = {
            b for e in elements if isinstance(e, physics.Contact) for b in (e.body, e.other)
        }
        self.wraps = {
            part.id: rope_path.resolve_wraps(part, mechanism)
            for part in parts
            if get_family(part) == "connector"
        }
        self.meshes = {mesh.joint.id: mesh for mesh in list_meshes(mechanism)}
        self.force_names: dict[Id, tuple[str, str] | None] = {p.id: get_kind(p).force_name for p in parts}
        self.fixed_axle_ids = {part.id for part in parts if has_option(part, "axle", "fixed")}
        self.ladder_ids = {part.id for part in parts if has_option(part, "footing", "just_enough")}
        non_rotating_ids = {e.body for e in elements if isinstance(e, physics.Guide) and not e.turns}
        non_rotating_ids -= {part_id for part_id, particle in self.particles.items() if particle.track_ids}
        self.initial_angles = {
            part.id: angle
            for part in parts
            if (angle := _compute_initial_angle(part, builder, non_rotating_ids))
        }
        moving_ids = {*self.parent_body_ids, *self.connector_anchors, *self.translation_anchors}
        moving_ids |= {*self.torsion_anchors, *self.belt_ids}
        self._static_parts = {
            part.id: self._create_posed_part(part, to_complex_list(part.points))
            for part in parts
            if part.id not in moving_ids
        }

    def compute_pose(self, poses: Poses, spans: Mapping[Id, Sequence[physics.Span]]) -> Mechanism:
        """Return the mechanism with its bodies at `poses` and its ropes as in `spans`."""
        initial, poses = self.mechanism, self._align_particles(poses)
        parts = {
            part.id: self._static_parts.get(part.id)
            or self._transform_part(part, poses, spans.get(part.id, ()))
            for part in initial.parts
        }
        joints = tuple(self._transform_joint(joint, poses, parts) for joint in initial.joints)
        return Mechanism(
            tuple(parts.values()),
            joints,
            (),
            (),
            initial.units_per_m,
            initial.gravity,
            initial.next_id,
            initial.contacts,
            unit_system=initial.unit_system,
        )

    def locate_anchor(self, anchor: Anchor, poses: Poses) -> complex:
        """Return the page position of `anchor` when the bodies are at `poses`."""
        return self.scale.to_page(
            anchor.at if anchor.body is None else poses[anchor.body].transform_point(anchor.at)
        )

    def get_free_spans(self, connector_id: int, snapshot: physics.Snapshot) -> Sequence[physics.Span]:
        """Return the spans of `connector_id` in `snapshot`, except a stub that fixes it to its drum."""
        spans = snapshot.spans.get(connector_id, ())
        if len(spans) < 2 or connector_id in self.belt_ids:
            return spans
        start, end = self.connector_anchors[connector_id]
        first_wrap, last_wrap = spans[0].wrap, spans[-2].wrap
        assert first_wrap and last_wrap
        return spans[start.body == first_wrap.body : len(spans) - (end.body == last_wrap.body)]

    def _align_particles(self, poses: Poses) -> Poses:
        """Return `poses` with each particle rotated, for display only, to lie along its surface."""
        aligned_poses = dict(poses)
        for part_id, particle in self.particles.items():
            tracks = [
                self._static_parts.get(track_id)
                or self._transform_part(self.mechanism.parts_by_id[track_id], poses, ())
                for track_id in particle.track_ids
            ]
            rotation_rad = compute_display_rotation(
                particle, self.scale.to_page(poses[part_id].centre), tracks
            )
            if tracks:
                aligned_poses[part_id] = poses[part_id]._replace(angle_rad=-rotation_rad)
        return aligned_poses

    def _transform_part(self, part: Part, poses: Poses, spans: Sequence[physics.Span]) -> PosedPart:
        if part.id in self.parent_body_ids:
            pose = poses[self.parent_body_ids[part.id]]
            centre, initial_centre = self.scale.to_page(pose.centre), self.scale.to_page(pose.initial_centre)
            rotation = cmath.rect(1, -pose.angle_rad)
            return self._create_posed_part(
                part,
                [
                    centre + (position - initial_centre) * rotation
                    for position in to_complex_list(part.points)
                ],
                -pose.angle_rad,
            )
        if part.id in self.connector_anchors or part.id in self.belt_ids:
            wraps = self._find_current_wraps(part, spans)
            span_slacks = tuple(span.slack_m * self.scale.units_per_m for span in spans)
            positions = self._compute_connector_points(part, wraps, poses)
            return self._create_posed_part(part, positions, span_slacks=span_slacks, wraps=wraps)
        if part.id in self.torsion_anchors:
            anchors = self.torsion_anchors[part.id]
            inner_rad, outer_rad = (0.0 if end.body is None else poses[end.body].angle_rad for end in anchors)
            positions = [self.locate_anchor(anchor, poses) for anchor in anchors]
            return self._create_posed_part(part, positions, outer_rad - inner_rad)
        translation = self._compute_translation(self.translation_anchors[part.id], poses)
        return self._create_posed_part(
            part, [position + translation for position in to_complex_list(part.points)]
        )

    def _create_posed_part(
        self,
        part: Part,
        positions: list[complex],
        rotation_rad: float = 0.0,
        span_slacks: tuple[float, ...] = (),
        wraps: rope_path.Wraps | None = None,
    ) -> PosedPart:
        stored_fields = part.radius, part.typed, part.assumed, part.source, part.inner_radii
        wraps = self.wraps.get(part.id, ()) if wraps is None else wraps
        anchor_index = self._caption_anchor_indices.get(part.id, 0)
        return PosedPart(
            part.id,
            part.kind,
            to_points(positions),
            *stored_fields,
            part.points,
            rotation_rad,
            span_slacks,
            wraps,
            anchor_index,
        )

    def _compute_translation(self, anchor: Anchor, poses: Poses) -> complex:
        return self.locate_anchor(anchor, poses) - self.scale.to_page(anchor.at)

    def _find_current_wraps(self, connector: Part, spans: Sequence[physics.Span]) -> rope_path.Wraps:
        """Return the wraps of `connector` that `spans` lie between, or the initial ones if there are none."""
        if not spans or connector.id in self.belt_ids:
            return self.wraps[connector.id]
        wraps = []
        for wrap in (span.wrap for span in spans if span.wrap):
            wheel = self.mechanism.parts_by_id[self.owner_part_ids[wrap.body]]
            radius_ratio = wrap.radius_m * self.scale.units_per_m / wheel.radius
            wraps.append((wheel.id, -radius_ratio if wrap.counter_clockwise else radius_ratio))
        return tuple(wraps)

    def _locate_centre(self, wheel: Part, poses: Poses) -> complex:
        centre = self.scale.to_world(to_complex(wheel.points[0]))
        return self.locate_anchor(Anchor(self.parent_body_ids.get(wheel.id), centre), poses)

    def _compute_connector_points(
        self, connector: Part, wraps: rope_path.Wraps, poses: Poses
    ) -> list[complex]:
        wheels = [(self.mechanism.parts_by_id[wheel_id], radius_ratio) for wheel_id, radius_ratio in wraps]
        waypoints = [(self._locate_centre(wheel, poses), ratio * wheel.radius) for wheel, ratio in wheels]
        if connector.id in self.belt_ids:
            return rope_path.compute_rim_points([waypoints[-1], *waypoints, waypoints[0]])
        anchors = self.connector_anchors[connector.id]
        start, end = (self.locate_anchor(anchor, poses) for anchor in anchors)
        if len(connector.points) > 2:
            return [start, *rope_path.compute_rim_points([(start, 0.0), *waypoints, (end, 0.0)]), end]
        if wraps:
            return [start, end]
        # An endpoint on the rim of a point mass keeps its distance from the centre.
        initial_start, initial_end = (self.scale.to_page(anchor.at) for anchor in anchors)
        rotation = normalize_vector(end - start) / normalize_vector(initial_end - initial_start)
        return [
            start + (to_complex(connector.points[0]) - initial_start) * rotation,
            end + (to_complex(connector.points[-1]) - initial_end) * rotation,
        ]

    def _transform_joint(self, joint: Joint, poses: Poses, parts: Mapping[int, Part]) -> Joint:
        if joint.kind == "wrap" and joint.parts[0] not in self._static_parts:
            initial_points = to_complex_list(self.mechanism.parts_by_id[joint.parts[0]].points)
            index = min(
                range(len(initial_points)), key=lambda n: abs(initial_points[n] - to_complex(joint.at))
            )
            position = parts[joint.parts[0]].points[min(index, len(parts[joint.parts[0]].points) - 1)]
        elif mesh := self.meshes.get(joint.id):
            position = to_point(compute_pitch_point(transfer_mesh(mesh, parts)))
        elif joint.id in self.translation_anchors:
            position = to_point(self.locate_anchor(self.translation_anchors[joint.id], poses))
        else:
            return joint
        return Joint(
            joint.id,
            joint.kind,
            joint.parts,
            position,
            joint.axis_rad,
            joint.by_hand,
            joint.typed,
            joint.assumed,
        )


def _compute_initial_angle(
    part: Part, builder: ModelBuilder, non_rotating_ids: set[Id]
) -> tuple[str, float] | None:
    """Return the measurement key of the angle of `part` and its initial value in radians.

    Return None if `part` cannot rotate.
    """
    is_body = part.id in builder.bodies
    if not get_kind(part).is_straight(part) or get_family(part) not in ("body", "connector"):
        return (
            ("angle_deg", 0.0)
            if is_body and part.id not in non_rotating_ids and not is_point_mass(part)
            else None
        )
    start, end = to_complex_list(part.points)
    joined_bodies = [
        body
        for joint in builder.mechanism.get_joints(part.id)
        for body in builder.filter_joint_parts(joint, "body")
    ]
    bobs = [to_complex(body.points[0]) for body in joined_bodies if is_point_mass(body)]
    if not bobs:
        return ("angle_deg", -cmath.phase(end - start)) if is_body else None
    bob = max(bobs, key=lambda position: (position.imag, position.real))
    towards_bob = end - start if abs(bob - end) < abs(bob - start) else start - end
    return "swing_deg", -cmath.phase(towards_bob / 1j)
