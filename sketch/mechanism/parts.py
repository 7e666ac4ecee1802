"""The stored form of a mechanism: parts, joints, and the ink that they were recognized from.

Positions are in page units with y down. Settings are SI, and their names include the unit.
All objects are immutable, so an edit shares its unchanged objects and undo needs no copy.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from recognizer import Stroke
from recognizer.geometry import Point
from sketch.mechanism.annotations import Dimension, Label

PAGE_SIZE = (1920, 1080)
UNITS_PER_M = 200.0
MAX_INNER_RADII = 8  # per part

Setting = float | str
UnitSystem = Literal["si", "us"]
JointKind = Literal["pin", "weld", "slide", "slot", "rest", "wrap", "mesh"]


@dataclass(frozen=True)
class Source:
    """The ink of one symbol. It may produce several parts, as a pulley with its ropes does."""

    id: int
    strokes: tuple[Stroke, ...]
    name: str | None  # None for an annotation, which remains ink
    ranked: tuple[tuple[str, float], ...] = ()  # the best candidate names and their scores
    picked: bool = False  # the user chose `name`, so context rules never change it
    seen: str | None = None  # the ink's classification without context; None for unclassified lines
    # Of the `seen` symbol, in the coordinates of the original ink.
    ports: Mapping[str, Point] = field(default_factory=dict)
    made: tuple[tuple[int, int], ...] = ()  # (id, checksum) of each part as recognized, to detect later edits
    warning: str = ""  # why the answer may be wrong about this ink


@dataclass(frozen=True)
class Part:
    """One component of a mechanism. Its kind defines `points`, `radius` and the available settings."""

    id: int
    kind: str
    points: tuple[Point, ...]
    radius: float = 0.0
    typed: Mapping[str, Setting] = field(default_factory=dict)  # entered by the user; highest precedence
    # Inferred from context; overrides the default.
    assumed: Mapping[str, Setting] = field(default_factory=dict)
    source: int | None = None
    inner_radii: tuple[float, ...] = ()  # of a stepped wheel's hubs, largest first; each is below `radius`

    def find_nearest_radius(self, point: Point) -> float:
        """Return the radius of this wheel's rim or hub that passes nearest to `point`, in page units."""
        distance = math.dist(self.points[0], point)
        return min((self.radius, *self.inner_radii), key=lambda radius: abs(radius - distance))

    def with_radius(self, radius: float) -> Part:
        """Return a copy with `radius`, in page units, and with its hubs scaled in proportion."""
        if radius == self.radius:
            return self
        inner_radii = tuple(inner_radius * radius / self.radius for inner_radius in self.inner_radii)
        return replace(self, radius=radius, inner_radii=inner_radii)


@dataclass(frozen=True)
class Joint:
    """A connection between parts at a point.

    pin    all of `parts` share `at` and rotate freely; also attaches springs, dampers, ropes and loads
    weld   all of `parts` share `at` and rotate together
    slide  parts[0] translates along `axis_rad` on parts[1], or on the page if alone, without rotating
    slot   the point `at` of parts[0] slides along `axis_rad` on parts[1], or on the page, and rotates freely
    rest   parts[0] is in unilateral contact with parts[1]: compression only
    wrap   the rope or belt parts[0] passes over the wheel parts[1]; `at` is on the rim or hub that it touches
    mesh   the wheel parts[0] is geared to the wheel or rack parts[1]; `at` is the pitch point
    """

    id: int
    kind: JointKind
    parts: tuple[int, ...]
    at: Point
    axis_rad: float = 0.0
    by_hand: bool = False  # the user created or changed it, so context rules do not modify it
    typed: Mapping[str, Setting] = field(default_factory=dict)  # as for `Part`
    assumed: Mapping[str, Setting] = field(default_factory=dict)


@dataclass(frozen=True)
class ContactSettings:
    """The settings of the contact between two parts, whether they touch as drawn or meet during a run."""

    parts: tuple[int, int]  # in increasing order
    typed: Mapping[str, Setting] = field(default_factory=dict)  # as for `Part`
    assumed: Mapping[str, Setting] = field(default_factory=dict)


@dataclass(frozen=True)
class Mechanism:
    """Parts, joints and source ink, with the page's scale and whether gravity is enabled."""

    parts: tuple[Part, ...] = ()
    joints: tuple[Joint, ...] = ()
    sources: tuple[Source, ...] = ()
    parted: tuple[tuple[int, int], ...] = ()  # id pairs of parts that the user disconnected
    units_per_m: float = UNITS_PER_M
    gravity: bool = True
    next_id: int = 1  # every object with an id shares one counter, and ids are never reused
    contacts: tuple[ContactSettings, ...] = ()
    labels: tuple[Label, ...] = ()
    dimensions: tuple[Dimension, ...] = ()
    unit_system: UnitSystem = "si"  # of displayed values only

    @cached_property
    def parts_by_id(self) -> Mapping[int, Part]:
        """The parts, indexed by id."""
        return {part.id: part for part in self.parts}

    @cached_property
    def joints_by_id(self) -> Mapping[int, Joint]:
        """The joints, indexed by id."""
        return {joint.id: joint for joint in self.joints}

    def with_parts(self, *replacements: Part) -> Mechanism:
        """Return a copy in which each of `replacements` replaces the part with the same id."""
        replacements_by_id = {part.id: part for part in replacements}
        return replace(self, parts=tuple(replacements_by_id.get(part.id, part) for part in self.parts))

    def with_joint(self, replacement: Joint) -> Mechanism:
        """Return a copy in which `replacement` replaces the joint with the same id."""
        return replace(
            self, joints=tuple(replacement if joint.id == replacement.id else joint for joint in self.joints)
        )

    def get_contact(self, first_id: int, second_id: int) -> ContactSettings:
        """Return the settings of the contact between two parts, in either order; empty if none is stored."""
        part_ids = min(first_id, second_id), max(first_id, second_id)
        return self._contacts_by_parts.get(part_ids) or ContactSettings(part_ids)

    def with_contact(self, replacement: ContactSettings) -> Mechanism:
        """Return a copy with `replacement` as the contact of its parts. An empty one is not stored."""
        contacts = {**self._contacts_by_parts, replacement.parts: replacement}.values()
        return replace(self, contacts=tuple(entry for entry in contacts if entry.typed or entry.assumed))

    def get_joints(self, part_id: int) -> list[Joint]:
        """Return the joints that include the part `part_id`."""
        return list(self._joints_by_part.get(part_id, ()))

    @cached_property
    def _contacts_by_parts(self) -> Mapping[tuple[int, int], ContactSettings]:
        return {contact.parts: contact for contact in self.contacts}

    @cached_property
    def _joints_by_part(self) -> Mapping[int, list[Joint]]:
        joints_by_part: dict[int, list[Joint]] = {}
        for joint in self.joints:
            for part_id in set(joint.parts):
                joints_by_part.setdefault(part_id, []).append(joint)
        return joints_by_part
