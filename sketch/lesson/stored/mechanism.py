"""The stored form of a mechanism. `serialization` encodes its strokes."""

from typing import Self

from msgspec import Struct, field

from recognizer import Stroke
from recognizer.geometry import Point
from sketch.mechanism.annotations import Dimension, DimensionKind, Label, LabelTarget
from sketch.mechanism.parts import ContactSettings, Joint, JointKind, Mechanism, Part, Source, UnitSystem


class StoredPart(Struct, kw_only=True):
    """The stored form of `Part`."""

    id: int
    kind: str
    points: tuple[Point, ...]
    radius: float = 0.0
    typed: dict[str, float | str] = field(default_factory=dict)
    assumed: dict[str, float | str] = field(default_factory=dict)
    source: int | None = None
    inner_radii: tuple[float, ...] = ()

    @classmethod
    def from_runtime(cls, part: Part) -> Self:
        """Return the stored form of `part`."""
        return cls(
            id=part.id,
            kind=part.kind,
            points=part.points,
            radius=part.radius,
            typed=dict(part.typed),
            assumed=dict(part.assumed),
            source=part.source,
            inner_radii=part.inner_radii,
        )

    def to_runtime(self) -> Part:
        """Return the equivalent `Part`."""
        return Part(
            id=self.id,
            kind=self.kind,
            points=self.points,
            radius=self.radius,
            typed=self.typed,
            assumed=self.assumed,
            source=self.source,
            inner_radii=self.inner_radii,
        )


class StoredJoint(Struct, kw_only=True):
    """The stored form of `Joint`."""

    id: int
    kind: JointKind
    parts: tuple[int, ...]
    at: Point
    axis_rad: float = 0.0
    by_hand: bool = False
    typed: dict[str, float | str] = field(default_factory=dict)
    assumed: dict[str, float | str] = field(default_factory=dict)

    @classmethod
    def from_runtime(cls, joint: Joint) -> Self:
        """Return the stored form of `joint`."""
        return cls(
            id=joint.id,
            kind=joint.kind,
            parts=joint.parts,
            at=joint.at,
            axis_rad=joint.axis_rad,
            by_hand=joint.by_hand,
            typed=dict(joint.typed),
            assumed=dict(joint.assumed),
        )

    def to_runtime(self) -> Joint:
        """Return the equivalent `Joint`."""
        return Joint(
            id=self.id,
            kind=self.kind,
            parts=self.parts,
            at=self.at,
            axis_rad=self.axis_rad,
            by_hand=self.by_hand,
            typed=self.typed,
            assumed=self.assumed,
        )


class StoredSource(Struct, kw_only=True):
    """The stored form of `Source`."""

    id: int
    strokes: tuple[Stroke, ...]
    name: str | None
    ranked: tuple[tuple[str, float], ...] = ()
    picked: bool = False
    seen: str | None = None
    ports: dict[str, Point] = field(default_factory=dict)
    made: tuple[tuple[int, int], ...] = ()
    warning: str = ""

    @classmethod
    def from_runtime(cls, source: Source) -> Self:
        """Return the stored form of `source`."""
        return cls(
            id=source.id,
            strokes=source.strokes,
            name=source.name,
            ranked=source.ranked,
            picked=source.picked,
            seen=source.seen,
            ports=dict(source.ports),
            made=source.made,
            warning=source.warning,
        )

    def to_runtime(self) -> Source:
        """Return the equivalent `Source`."""
        return Source(
            id=self.id,
            strokes=self.strokes,
            name=self.name,
            ranked=self.ranked,
            picked=self.picked,
            seen=self.seen,
            ports=self.ports,
            made=self.made,
            warning=self.warning,
        )


class StoredContactSettings(Struct, kw_only=True):
    """The stored form of `ContactSettings`."""

    parts: tuple[int, int]
    typed: dict[str, float | str] = field(default_factory=dict)
    assumed: dict[str, float | str] = field(default_factory=dict)

    @classmethod
    def from_runtime(cls, contact: ContactSettings) -> Self:
        """Return the stored form of `contact`."""
        return cls(parts=contact.parts, typed=dict(contact.typed), assumed=dict(contact.assumed))

    def to_runtime(self) -> ContactSettings:
        """Return the equivalent `ContactSettings`."""
        return ContactSettings(parts=self.parts, typed=self.typed, assumed=self.assumed)


class StoredLabelTarget(Struct, kw_only=True):
    """The stored form of `LabelTarget`."""

    ids: tuple[int, ...]
    key: str

    @classmethod
    def from_runtime(cls, target: LabelTarget) -> Self:
        """Return the stored form of `target`."""
        return cls(ids=target.ids, key=target.key)

    def to_runtime(self) -> LabelTarget:
        """Return the equivalent `LabelTarget`."""
        return LabelTarget(ids=self.ids, key=self.key)


class StoredLabel(Struct, kw_only=True):
    """The stored form of `Label`."""

    id: int
    text: str
    at: Point
    height: float
    angle_rad: float = 0.0
    ranked: tuple[tuple[str, float], ...] = ()
    picked: bool = False
    targets: tuple[StoredLabelTarget, ...] = ()
    source: int | None = None

    @classmethod
    def from_runtime(cls, label: Label) -> Self:
        """Return the stored form of `label`."""
        return cls(
            id=label.id,
            text=label.text,
            at=label.at,
            height=label.height,
            angle_rad=label.angle_rad,
            ranked=label.ranked,
            picked=label.picked,
            targets=tuple(map(StoredLabelTarget.from_runtime, label.targets)),
            source=label.source,
        )

    def to_runtime(self) -> Label:
        """Return the equivalent `Label`."""
        return Label(
            id=self.id,
            text=self.text,
            at=self.at,
            height=self.height,
            angle_rad=self.angle_rad,
            ranked=self.ranked,
            picked=self.picked,
            targets=tuple(map(StoredLabelTarget.to_runtime, self.targets)),
            source=self.source,
        )


class StoredDimension(Struct, kw_only=True):
    """The stored form of `Dimension`."""

    id: int
    kind: DimensionKind
    points: tuple[Point, ...]
    parts: tuple[int, ...] = ()
    source: int | None = None

    @classmethod
    def from_runtime(cls, dimension: Dimension) -> Self:
        """Return the stored form of `dimension`."""
        return cls(
            id=dimension.id,
            kind=dimension.kind,
            points=dimension.points,
            parts=dimension.parts,
            source=dimension.source,
        )

    def to_runtime(self) -> Dimension:
        """Return the equivalent `Dimension`."""
        return Dimension(id=self.id, kind=self.kind, points=self.points, parts=self.parts, source=self.source)


class StoredMechanism(Struct, kw_only=True):
    """The stored form of `Mechanism`."""

    parts: tuple[StoredPart, ...] = ()
    joints: tuple[StoredJoint, ...] = ()
    sources: tuple[StoredSource, ...] = ()
    parted: tuple[tuple[int, int], ...] = ()
    units_per_m: float = 200.0
    gravity: bool = True
    next_id: int = 1
    contacts: tuple[StoredContactSettings, ...] = ()
    labels: tuple[StoredLabel, ...] = ()
    dimensions: tuple[StoredDimension, ...] = ()
    unit_system: UnitSystem = "si"

    @classmethod
    def from_runtime(cls, mechanism: Mechanism) -> Self:
        """Return the stored form of `mechanism`."""
        return cls(
            parts=tuple(map(StoredPart.from_runtime, mechanism.parts)),
            joints=tuple(map(StoredJoint.from_runtime, mechanism.joints)),
            sources=tuple(map(StoredSource.from_runtime, mechanism.sources)),
            parted=mechanism.parted,
            units_per_m=mechanism.units_per_m,
            gravity=mechanism.gravity,
            next_id=mechanism.next_id,
            contacts=tuple(map(StoredContactSettings.from_runtime, mechanism.contacts)),
            labels=tuple(map(StoredLabel.from_runtime, mechanism.labels)),
            dimensions=tuple(map(StoredDimension.from_runtime, mechanism.dimensions)),
            unit_system=mechanism.unit_system,
        )

    def to_runtime(self) -> Mechanism:
        """Return the equivalent `Mechanism`."""
        return Mechanism(
            parts=tuple(map(StoredPart.to_runtime, self.parts)),
            joints=tuple(map(StoredJoint.to_runtime, self.joints)),
            sources=tuple(map(StoredSource.to_runtime, self.sources)),
            parted=self.parted,
            units_per_m=self.units_per_m,
            gravity=self.gravity,
            next_id=self.next_id,
            contacts=tuple(map(StoredContactSettings.to_runtime, self.contacts)),
            labels=tuple(map(StoredLabel.to_runtime, self.labels)),
            dimensions=tuple(map(StoredDimension.to_runtime, self.dimensions)),
            unit_system=self.unit_system,
        )
