"""The division of a physics model into the free bodies that a textbook draws.

Welded bodies are one free body, and a point mass belongs to the body that it is pinned to. A light bar
loaded only at two pins is a two-force member, and a pin between such members is a joint.
"""

import cmath
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from sketch import physics
from sketch.explanation.dimensions import Span, is_axis_aligned
from sketch.explanation.expressions import ZERO, Expression, add_all
from sketch.explanation.symbol_table import SymbolTable
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.physics import Id

type ConstraintKind = Literal["pin", "rope", "member", "normal", "friction", "mesh", "guide", "motor"]


@dataclass(eq=False)
class FreeBody:
    """A rigid group of bodies, or a joint if `bodies` is empty. Points are in world coordinates."""

    title: str
    bodies: list[physics.Body]
    origin: complex  # the fixed pivot if there is one, else the centre of mass or a pin
    is_pivoted: bool = False
    axis: complex = 1  # the direction of x
    loads: list[Load] = field(default_factory=list)
    has_unknown_couple: bool = False  # a guide or a flat contact supplies whatever moment stops it turning

    @property
    def bar(self) -> physics.Bar | None:
        """The shape of its first bar, if any."""
        return next((body.shape for body in self.bodies if isinstance(body.shape, physics.Bar)), None)

    @property
    def has_mass(self) -> bool:
        """Whether it has mass or rotational inertia."""
        return any(body.mass_kg or body.inertia_kg_m2 for body in self.bodies)


@dataclass(frozen=True, eq=False)
class Load:
    """A force of `magnitude` along the unit `direction`, or a couple in the sense of `couple_sign`."""

    body: FreeBody
    magnitude: Expression
    point: complex
    direction: complex = 0j
    couple_sign: int = 0
    name: str = "the force"  # for the descriptions of its angle and moment arm
    is_pushing: bool = False
    is_material: bool = True  # `point` turns with the body, unlike a contact point on a wheel's rim
    # Of a distributed load: its two ends and their intensities. `magnitude` is then its resultant.
    distribution: tuple[complex, complex, Expression, Expression] | None = None
    weight_of: Id | None = None  # the body whose weight it is


@dataclass(eq=False)
class Interaction:
    """The loads of one element that share a magnitude. A constraint's loads also define its kinematics."""

    kind: ConstraintKind | Literal["spring"]
    title: str
    magnitude: Expression
    loads: list[Load] = field(default_factory=list)
    element: physics.Element | None = None
    # Of a straight connector: the loads at its two ends, where None is the world, and their positions.
    spans: list[tuple[Load | None, Load | None, Span]] = field(default_factory=list)


class BodyPartition:
    """The free bodies of `body_ids` at the instant of `snapshot`."""

    def __init__(
        self,
        compiled_model: CompiledModel,
        snapshot: physics.Snapshot,
        body_ids: Collection[Id],
        table: SymbolTable,
        has_members: bool,
    ) -> None:
        self.compiled_model, self.snapshot, self.table = compiled_model, snapshot, table
        self.bodies = {body.id: body for body in compiled_model.model.bodies if body.id in body_ids}
        self.forces = [force for force in snapshot.forces if force.body in self.bodies]
        self.elements = [e for e in compiled_model.model.elements if self._involves_bodies(e)]
        self.pins = [element for element in self.elements if isinstance(element, physics.Pin)]
        self.members = {
            body_id: ends for body_id in self.bodies if has_members and (ends := self._find_ends(body_id))
        }
        self.free_bodies: list[FreeBody] = []
        self._owners: dict[Id, FreeBody] = {}
        self._group_bodies()
        self.free_bodies.sort(key=lambda body: body.title)
        # Each pin's position, the free bodies that it joins, and whether it is fixed. The first owns the pin.
        self.hinges: list[tuple[complex, list[FreeBody], bool]] = []
        self._hosts: list[tuple[complex, set[Id | None], FreeBody]] = []
        self._group_pins()

    def _involves_bodies(self, element: physics.Element) -> bool:
        match element:
            case physics.Spring() | physics.Rope() | physics.Belt() | physics.Mesh() | physics.Rack():
                return any(f.element_id == element.id and f.kind != "weight" for f in self.forces)
        return not isinstance(element, physics.Ground) and element.body in self.bodies

    def locate(self, body_id: Id | None, point: physics.Vec) -> complex:
        """Return the current position of the point of `body_id` that is initially at `point`."""
        return complex(*(point if body_id is None else self.snapshot.poses[body_id].transform_point(point)))

    def get_rotation(self, body_id: Id | None) -> complex:
        """Return the rotation of `body_id` from its initial pose, as a unit complex number."""
        return 1 if body_id is None else cmath.rect(1, self.snapshot.poses[body_id].angle_rad)

    def get_part_id(self, body_id: Id) -> int:
        """Return the id of the part that owns `body_id`."""
        return self.compiled_model.owner_part_ids[body_id]

    def get_title(self, body_id: Id) -> str:
        """Return the lower-case display name of `body_id`, such as "block 1"."""
        title = self.table.titles[self.get_part_id(body_id)].text
        return title if isinstance(body_id, int) else f"the end of {title}"

    def find_owner(self, body_id: Id | None, point: complex) -> FreeBody | None:
        """Return the free body on which a load at `point` of `body_id` acts; None for the world."""
        if body_id not in self.members:
            return self._owners.get(body_id)
        hosts = [entry for entry in self._hosts if body_id in entry[1]]
        return min(hosts, key=lambda entry: abs(entry[0] - point))[2]

    def _find_ends(self, body_id: Id) -> tuple[complex, complex] | None:
        """Return the two pins of `body_id` if it is a two-force member."""
        body = self.bodies[body_id]
        if body.mass_kg or body.inertia_kg_m2 or not isinstance(body.shape, physics.Bar):
            return None
        ends: list[complex] = []
        for element in self.elements:
            if body_id in (getattr(element, "body", None), getattr(element, "on", None)):
                is_pinned = isinstance(element, physics.Slider) and element.turns and element.body == body_id
                if not (is_pinned or isinstance(element, physics.Pin | physics.Force | physics.Contact)):
                    return None
        for point in (complex(*force.at) for force in self.forces if force.body == body_id):
            if not any(self.table.is_coincident(point, end) for end in ends):
                ends.append(point)
        return (ends[0], ends[1]) if len(ends) == 2 else None

    def _is_particle(self, body_id: Id, point: complex) -> bool:
        """Return whether `body_id` has no rotation of its own and all its forces act at `point`."""
        forces = [force for force in self.forces if force.body == body_id]
        return not self.bodies[body_id].inertia_kg_m2 and all(
            self.table.is_coincident(complex(*force.at), point)
            and force.kind in ("joint", "weight", "applied")
            and not force.torque_n_m
            for force in forces
        )

    def _group_bodies(self) -> None:
        pairs = [(e.body, e.on) for e in self.elements if isinstance(e, physics.Weld) and e.on is not None]
        for body_id in self.bodies.keys() - self.members.keys():
            for pin in (pin for pin in self.pins if body_id in (pin.body, pin.on)):
                other_id = pin.on if pin.body == body_id else pin.body
                is_bob = self.bodies[body_id].mass_kg and self._is_particle(
                    body_id, self.locate(pin.body, pin.at)
                )
                if is_bob and other_id is not None and other_id not in self.members:
                    pairs.append((body_id, other_id))
                    break
        for group in find_groups([key for key in self.bodies if key not in self.members], pairs):
            bodies = [self.bodies[body_id] for body_id in group]
            bodies.sort(key=lambda body: (not isinstance(body.shape, physics.Bar), not body.inertia_kg_m2))
            heaviest = max(bodies, key=lambda body: body.mass_kg)
            title = " with ".join(self.get_title(body.id) for body in bodies[:2])
            if len(bodies) > 2 and all(isinstance(body.shape, physics.Bar) for body in bodies[:3]):
                title = (
                    f"the frame of {self.get_title(bodies[0].id)}"
                    if len(group) < len(self.bodies)
                    else "the frame"
                )
            free_body = FreeBody(title, bodies, self.locate(heaviest.id, heaviest.centre))
            self.free_bodies.append(free_body)
            self._owners |= dict.fromkeys(group, free_body)

    def _group_pins(self) -> None:
        sites: list[tuple[complex, set[Id | None]]] = []
        entries = [(self.locate(pin.body, pin.at), {pin.body, pin.on}) for pin in self.pins]
        entries += [(end, {member_id}) for member_id, ends in self.members.items() for end in ends]
        for point, body_ids in entries:
            for site in [s for s in sites if self.table.is_coincident(s[0], point) and s[1] & body_ids]:
                sites.remove(site)
                body_ids |= site[1]
            sites.append((point, body_ids))
        sites.sort(key=lambda site: (round(site[0].real, 6), site[0].imag))
        self.table.candidate_points += [complex(*force.at) for force in self.forces if force.kind != "weight"]
        for point, body_ids in sites:
            owners = [self._owners[key] for key in self._owners if key in body_ids]
            owners = list(dict.fromkeys(owners))
            if not owners:
                owners = [FreeBody(f"joint {self.table.get_point_name(point)}", [], point)]
                self.free_bodies += owners
            self._hosts.append((point, body_ids, owners[0]))
            self.hinges.append((point, owners, None in body_ids))
            for owner in owners:
                if not owner.is_pivoted and (None in body_ids or (owner.bar and not owner.has_mass)):
                    owner.origin, owner.is_pivoted = point, None in body_ids
        # The supports of one body are lettered from the left, whichever the working mentions first.
        reactions = [force for force in self.forces if force.kind == "joint" and force.source_body is None]
        for xy in sorted(force.at for force in reactions) if len(self.free_bodies) == 1 else ():
            self.table.get_point_name(complex(*xy))

    def get_bar_length(self, body: physics.Body) -> Expression:
        """Return the length of `body` if it is a bar, else zero."""
        if not isinstance(bar := body.shape, physics.Bar):
            return ZERO
        span = self.locate(body.id, bar.start), self.locate(body.id, bar.end)
        meaning = f"length of {self.get_title(body.id)}"
        length = self.table.dimensions.get_length(abs(span[1] - span[0]), meaning, "L", span=span)
        return self.table.mark_owner(length, self.get_part_id(body.id))

    def _is_dimensioned_by_offsets(self, body: FreeBody, span: complex) -> bool:
        """Return whether the figure gives the horizontal and vertical extents of the light bar `span`."""
        dimensions = self.table.dimensions
        return bool(dimensions.length_marks) and not (
            body.has_mass
            or is_axis_aligned(span / abs(span))
            or dimensions.find_length_mark(abs(span))
            or dimensions.has_marked_angle(span)
        )

    def compute_arm(
        self, body: FreeBody, start: complex, end: complex, name: str, is_centroid: bool = False
    ) -> tuple[complex, Expression, Expression]:
        """Return an axis, and the components along and across it of the vector from `start` to `end`.

        The axis is that of a bar of `body` if the vector lies along it. `name` describes `end`.
        """
        table, offset, axis, whole = self.table, end - start, 1 + 0j, ZERO
        for member in body.bodies:
            if isinstance(bar := member.shape, physics.Bar):
                span = self.locate(member.id, bar.end) - self.locate(member.id, bar.start)
                is_along = abs((offset / span).imag * abs(span)) < table.length_tolerance_m
                if is_along and not self._is_dimensioned_by_offsets(body, span):
                    axis, whole = span / abs(span), self.get_bar_length(member)
                    if is_centroid and round(3 * abs(offset / span), 4) in (1, 2):  # of a triangular load
                        whole = whole * 2 / 3
        origin = table.find_point_name(start) or f"the centre of {body.title}"
        meaning, local = f"distance from {origin} to {name}", offset / axis
        get_length = partial(
            table.dimensions.get_length, owner="" if body.bar or not body.bodies else body.title
        )
        if abs(local.imag) < table.length_tolerance_m:
            return axis, get_length(local.real, meaning, whole=whole, span=(start, end)), ZERO
        corner = start + local.real
        return (
            axis,
            get_length(local.real, f"horizontal {meaning}", span=(start, corner)),
            get_length(local.imag, f"vertical {meaning}", "h", span=(corner, end)),
        )

    def compute_moment(self, load: Load, centre: complex) -> Expression:
        """Return the anticlockwise moment of `load` about `centre`, per unit of its magnitude."""
        if load.couple_sign:
            return ZERO + load.couple_sign
        return self.compute_projection(load, centre, -1j * load.direction)

    def compute_projection(self, load: Load, centre: complex, direction: complex) -> Expression:
        """Return the component along `direction` of the vector from `centre` to the point of `load`."""
        table, body = self.table, load.body
        local = (load.point - centre) / direction
        if abs(local.real) < table.length_tolerance_m:
            return ZERO
        if not load.is_material and abs(local.imag) < table.length_tolerance_m:
            return table.dimensions.get_length(local.real, f"radius of {body.title}", "r", owner=body.title)
        if body.bodies and not body.bar and abs(local.imag) < table.length_tolerance_m:
            return table.dimensions.get_length(
                local.real, f"arm of {load.name} on {body.title}", owner=body.title
            )
        axis, *arm = self.compute_arm(
            body, centre, load.point, table.find_point_name(load.point) or load.name, bool(load.distribution)
        )
        if load.direction:  # so that the angle is measured to the force, and not to its normal
            table.dimensions.resolve_direction(load.direction, axis, load.name, body.title)
        components = table.dimensions.resolve_direction(direction, axis, load.name, body.title)
        return add_all(length * component for length, component in zip(arm, components, strict=True))


def find_groups[T](keys: Iterable[T], pairs: Iterable[tuple[T, T]]) -> list[list[T]]:
    """Return the connected components of `keys` under the edges `pairs`, in the order of `keys`."""
    roots = {key: key for key in keys}
    for first, second in pairs:
        old_root, new_root = roots[first], roots[second]
        roots = {key: new_root if root == old_root else root for key, root in roots.items()}
    groups = defaultdict(list)
    for key, root in roots.items():
        groups[root].append(key)
    return list(groups.values())
