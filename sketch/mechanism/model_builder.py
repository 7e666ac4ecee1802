"""The builder through which each kind of part adds itself to a physics model.

A body's id is its part's id. A massless node is a point where only springs, ropes and arrows meet.
"""

from collections.abc import Mapping
from dataclasses import replace

from recognizer.geometry.planar import (
    compute_centroid,
    compute_cross_product,
    normalize_vector,
    project_onto_segment,
    to_complex,
    to_complex_list,
    to_point,
)
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS, find_end_joints, get_joint_parts
from sketch.mechanism.frame import Diagnostic
from sketch.mechanism.kind_traits import Family, KindTraits, PartShape
from sketch.mechanism.mass_properties import apply_mass_settings
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.scale import Scale
from sketch.physics import Anchor, Id

SUPPORT_MERGE_DISTANCE = 20.0  # supports of one body that are closer than this are merged
INERTIA_TOLERANCE = 1e-6  # relative to the inertia of the uniform body
MAX_COLLINEAR_SIN = 0.12  # connectors within 7° of each other are collinear


class ModelBuilder:
    """Accumulates the bodies, elements and diagnostics of the physics model of one mechanism."""

    def __init__(self, mechanism: Mechanism, kinds: Mapping[str, KindTraits]) -> None:
        self.mechanism, self.kinds = mechanism, kinds
        self.scale = Scale(mechanism.units_per_m)
        self.to_world = self.scale.to_world
        self.bodies: dict[Id, physics.Body] = {}
        self.elements: list[physics.Element] = []
        self.diagnostics: list[Diagnostic] = []
        self.owner_part_ids: dict[Id, int] = {}  # the part id of each body or massless node
        self.parent_body_ids: dict[int, Id] = {}  # parts that translate and rotate with a body
        # Parts and joints that follow a point without rotating.
        self.translation_anchors: dict[int, Anchor] = {}
        self.connector_anchors: dict[int, tuple[Anchor, Anchor]] = {}
        # Loads of unit size, which equilibrium scales, and the part that applies each.
        self.unknown_loads: dict[physics.Force | physics.Torque, Part] = {}
        self.torsion_anchors: dict[int, tuple[Anchor, Anchor]] = {}  # of the centre, and of the outer end
        self.belt_ids: list[int] = []
        self._point_mass_centres = {
            p.id: to_complex(p.points[0]) for p in mechanism.parts if self.get_kind(p).is_point_mass(p)
        }
        self._fixed_points: dict[Id, list[tuple[complex, bool]]] = {}

    def to_metres(self, page_length: float) -> float:
        """Return `page_length` in metres."""
        return page_length / self.scale.units_per_m

    def get_kind(self, part: Part) -> KindTraits:
        """Return the kind of `part`."""
        return self.kinds[part.kind]

    def filter_joint_parts(self, joint: Joint, family: Family) -> list[Part]:
        """Return the parts of `joint` that belong to `family`."""
        return [
            part
            for part in get_joint_parts(joint, self.mechanism)
            if self.get_kind(part).get_family(part) == family
        ]

    def add_element(self, element: physics.Element) -> None:
        """Append `element` to the model."""
        self.elements.append(element)

    def add_load(self, part: Part, load: physics.Force | physics.Torque) -> None:
        """Add `load`, which `part` applies. If the size of `part` is unknown, that of `load` must be 1."""
        self.add_element(load)
        if self.get_kind(part).is_unknown_load(part):
            self.unknown_loads[load] = part

    def add_body(
        self,
        part: Part,
        centre: complex,
        mass_kg: float,
        inertia_kg_m2: float,
        shape: physics.Disc | physics.Polygon | physics.Bar,
    ) -> None:
        """Add a body for `part`, with its centroid at the page position `centre`.

        The settings of `part` may override the centre of mass and `inertia_kg_m2`.
        """
        body = physics.Body(part.id, self.to_world(centre), mass_kg, inertia_kg_m2, shape)
        body = apply_mass_settings(body, part, self.get_kind(part), self.list_pivots(part))
        if body.inertia_kg_m2 < -INERTIA_TOLERANCE * inertia_kg_m2:
            message = "This inertia about the pivot is less than the body's mass alone gives it. Check both."
            self.diagnostics.append(Diagnostic("conflict", message, to_point(centre), (part.id,)))
        self.bodies[part.id] = replace(body, inertia_kg_m2=max(body.inertia_kg_m2, 0.0))
        self.owner_part_ids[part.id] = self.parent_body_ids[part.id] = part.id

    def list_pivots(self, part: Part) -> list[physics.Vec]:
        """Return the world position of each pin between `part` and a fixed part."""
        return [
            self.to_world(self.locate_joint(joint))
            for joint in self.mechanism.get_joints(part.id)
            if joint.kind == "pin" and self.filter_joint_parts(joint, "fixed")
        ]

    def add_massless_node(
        self, node_id: Id, position: complex, owner_part_id: int, shape: physics.Polygon | None = None
    ) -> None:
        """Add the massless body `node_id` at the page `position`, owned by the part `owner_part_id`."""
        self.bodies[node_id] = physics.Body(node_id, self.to_world(position), shape=shape)
        self.owner_part_ids[node_id] = owner_part_id

    def fix_to_page(self, element_id: Id, body_id: Id, position: complex, can_rotate: bool) -> None:
        """Fix `body_id` to the page at `position`, with a pin if `can_rotate` and otherwise a weld.

        Do nothing if an equal or stronger support already exists there.
        """
        fixed_points = self._fixed_points.setdefault(body_id, [])
        if not any(
            abs(position - other_position) < SUPPORT_MERGE_DISTANCE and can_rotate >= other_can_rotate
            for other_position, other_can_rotate in fixed_points
        ):
            fixed_points.append((position, can_rotate))
            self.add_element(
                (physics.Pin if can_rotate else physics.Weld)(
                    element_id, body_id, None, self.to_world(position)
                )
            )

    def locate_joint(self, joint: Joint) -> complex:
        """Return the page position of the pin or weld `joint`: the centre of its point mass, if any."""
        return next(
            (
                self._point_mass_centres[part_id]
                for part_id in joint.parts
                if part_id in self._point_mass_centres
            ),
            to_complex(joint.at),
        )

    def is_fixed(self, joint: Joint) -> bool:
        """Return whether `joint` includes a fixed part that is not a roller."""
        return any(
            not self.get_kind(part).is_roller(part) for part in self.filter_joint_parts(joint, "fixed")
        )

    def resolve_parent_body(self, joint: Joint, needs_rotation: bool = False) -> Id | None:
        """Return the id of the body that carries `joint`, or None if there is none.

        A block or ball is preferred to a bar; the reverse if `needs_rotation`, as for a couple. An unfixed
        joint between connectors gets a massless node, which is created on first use.
        """
        bodies = self.filter_joint_parts(joint, "body")
        if bodies:
            return max(bodies, key=lambda part: self.get_kind(part).is_bar(part) == needs_rotation).id
        connectors = self.filter_joint_parts(joint, "connector")
        if self.is_fixed(joint) or not connectors:
            return None
        node_id = ("knot", joint.id)
        if node_id not in self.bodies:
            self.add_massless_node(node_id, to_complex(joint.at), connectors[0].id)
        return node_id

    def resolve_end_anchors(self, connector: Part) -> list[Anchor | None]:
        """Return the anchors of the start and end of `connector`, with None for an unattached end."""
        return [
            Anchor(
                None if self.is_fixed(joint) else self.resolve_parent_body(joint),
                self.to_world(self.locate_joint(joint)),
            )
            if joint
            else None
            for joint in find_end_joints(connector, self.mechanism)
        ]

    def register_connector(
        self, part: Part, start: Anchor | None, end: Anchor | None
    ) -> tuple[Anchor, Anchor] | None:
        """Record that the connector `part` joins the anchors `start` and `end`, and return them.

        If either is None, record a diagnostic and return None.
        """
        if start and end:
            self.connector_anchors[part.id] = start, end
            return start, end
        if attached_anchor := start or end:
            self.translation_anchors[part.id] = attached_anchor
        name = self.get_kind(part).get_title(part).lower()
        message = f"This end of the {name} is tied to nothing, so the {name} does nothing."
        self.diagnostics.append(Diagnostic("loose", message, part.points[-1 if start else 0], (part.id,)))
        return None

    def attach_load(self, arrow: Part, is_required: bool, needs_rotation: bool = False) -> Anchor | None:
        """Return the anchor that `arrow` acts on. If there is none, record a diagnostic if `is_required`."""
        for joint in self.mechanism.get_joints(arrow.id):
            if (body_id := self.resolve_parent_body(joint, needs_rotation)) is not None:
                self.translation_anchors[arrow.id] = Anchor(body_id, self.to_world(self.locate_joint(joint)))
                return self.translation_anchors[arrow.id]
        if is_required:
            message = "This arrow touches nothing that can move, so it does nothing."
            self.diagnostics.append(
                Diagnostic(
                    "loose", message, to_point(compute_centroid(to_complex_list(arrow.points))), (arrow.id,)
                )
            )
        return None

    def compute_bar_endpoints(self, bar: Part) -> list[complex]:
        """Return the endpoints of `bar`, extending one on the rim of a point mass to its centre."""
        endpoints = to_complex_list(bar.points)
        for joint in self.mechanism.get_joints(bar.id):
            joint_position = self.locate_joint(joint)
            if (
                joint.kind in COINCIDENT_JOINT_KINDS
                and joint_position != to_complex(joint.at)
                and (projection := project_onto_segment(joint_position, *endpoints)) in endpoints
            ):
                endpoints[endpoints.index(projection)] = joint_position
        return endpoints

    def find_rotation_centre(self, body_id: Id, arrow: Part) -> complex:
        """Return the joint or axle of `body_id` that the curved `arrow` encircles, else its centre."""
        centre = to_complex(arrow.points[0])
        joints = self.mechanism.get_joints(self.owner_part_ids[body_id])
        joint_positions = [
            self.locate_joint(joint)
            for joint in joints
            if set(joint.parts) != {arrow.id, body_id} and joint.kind not in ("wrap", "mesh")
        ]
        owner = self.mechanism.parts_by_id[self.owner_part_ids[body_id]]
        if self.get_kind(owner).is_pulley or owner.inner_radii:
            joint_positions.append(to_complex(owner.points[0]))
        return min(
            [
                joint_position
                for joint_position in joint_positions
                if abs(joint_position - centre) < arrow.radius
            ],
            key=lambda joint_position: abs(joint_position - centre),
            default=centre,
        )

    def project_onto_axis(self, body_id: Id, position: complex, direction: complex) -> complex:
        """Return `position` moved along `direction` onto the centre line of `body_id`, if that is a bar."""
        part = self.mechanism.parts_by_id[self.owner_part_ids[body_id]]
        if not self.get_kind(part).is_bar(part):
            return position
        start, end = to_complex_list(part.points)
        if abs(incidence := compute_cross_product(end - start, direction)) > MAX_COLLINEAR_SIN * abs(
            (end - start) * direction
        ):
            position -= direction * compute_cross_product(end - start, position - start) / incidence
        return project_onto_segment(position, start, end)

    def compute_end_direction(self, connector: Part, end_index: int) -> complex:
        """Return the direction in which `connector` leaves its start (`end_index` 0) or its end (-1)."""
        waypoints = rope_path.compute_waypoints(connector, self.mechanism)
        for index, joint in zip((0, -1), find_end_joints(connector, self.mechanism), strict=True):
            if joint:
                waypoints[index] = self.locate_joint(joint), 0.0
        span_start, span_end = rope_path.compute_spans(waypoints)[end_index]
        return normalize_vector(span_start - span_end if end_index else span_end - span_start)

    def compute_connector_directions(self, joint: Joint) -> list[complex]:
        """Return the directions in which connectors leave `joint`."""
        return [
            self.compute_end_direction(connector, end_index)
            for connector in self.filter_joint_parts(joint, "connector")
            if self.get_kind(connector).shape is not PartShape.SPIRAL
            for end_index, end_joint in zip((0, -1), find_end_joints(connector, self.mechanism), strict=True)
            if end_joint is joint
        ]

    def find_common_axis(self, node_id: Id) -> complex | None:
        """Return the direction of the connectors at `node_id` if they are all collinear, else None."""
        joints = [
            joint
            for joint in self.mechanism.get_joints(self.owner_part_ids[node_id])
            if ("knot", joint.id) == node_id
        ]
        directions = self.compute_connector_directions(joints[0]) if joints else []
        return (
            directions[0]
            if directions
            and all(
                abs(compute_cross_product(directions[0], direction)) < MAX_COLLINEAR_SIN
                for direction in directions
            )
            else None
        )
