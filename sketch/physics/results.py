"""The output data types. They are immutable, comparable and picklable."""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sketch.physics.model import Id, Vec, Wrap

ForceKind = Literal[
    "weight",
    "joint",
    "guide",
    "hand",
    "motor",
    "spring",
    "rope",
    "mesh",
    "normal",
    "friction",
    "applied",
    "pen",
]
FindingKind = Literal[
    "loose", "locked", "unsupported", "unstable", "no_equilibrium", "squashed", "massless", "unsolvable"
]


class Pose(NamedTuple):
    """The pose of a body, rotated by `angle_rad` and translated from `initial_centre` to `centre`."""

    centre: Vec
    angle_rad: float
    initial_centre: Vec

    def transform_point(self, initial_point: Vec) -> Vec:
        """Return the current world position of the body point that was initially at `initial_point`."""
        arm = (complex(*initial_point) - complex(*self.initial_centre)) * cmath.rect(1.0, self.angle_rad)
        return (self.centre[0] + arm.real, self.centre[1] + arm.imag)


class Motion(NamedTuple):
    """The velocity and acceleration of a body, at its centre of mass."""

    velocity_m_s: Vec
    spin_rad_s: float
    acceleration_m_s2: Vec
    angular_acceleration_rad_s2: float


class AppliedForce(NamedTuple):
    """One entry of a free-body diagram: a force at the point `at`, and a couple."""

    element_id: Id  # for a weight, the body's id
    kind: ForceKind
    body: Id  # the body on which it acts
    source_body: Id | None  # the body that exerts it; None for the world
    at: Vec
    force_n: Vec
    torque_n_m: float = 0.0


class Span(NamedTuple):
    """A free length of rope between two tangent points."""

    start: Vec
    end: Vec
    tension_n: float
    slack_m: float
    wrap: Wrap | None = None  # of the wheel at `end`; None at the end of a rope


class RouteState(NamedTuple):
    """The wheels that a rope or belt wraps at one instant, and the state of the spans between them."""

    wraps: tuple[Wrap, ...]
    headings_rad: tuple[float, ...]  # unwrapped
    offsets_m: tuple[float, ...]  # the constant term of each span's slack, excluding `Rope.slack_m`


class TorsionMeasurement(NamedTuple):
    """The twist of a torsion spring, and the spring and damper torque that resists it."""

    twist_rad: float
    torque_n_m: float


class SpringMeasurement(NamedTuple):
    """The length, extension and tension of a spring."""

    length_m: float
    stretch_m: float
    tension_n: float  # sum of the spring and damper forces


class ContactPatch(NamedTuple):
    """One contact region between two shapes. A box lying flat has one, at its centre of pressure."""

    contact: Id
    at: Vec
    normal: Vec  # unit direction of the normal force on Contact.body
    normal_n: float
    friction_n: float  # on Contact.body, positive along `normal` rotated 90° clockwise
    sliding: bool
    friction_needed: float | None  # minimum μ that prevents slip; None while sliding


class LoadRange(NamedTuple):
    """The factors on an unknown load that give equilibrium. A limit may be infinite."""

    value: float  # the least that holds; where none is needed, the one at which motion starts
    minimum: float
    maximum: float
    is_definite: bool  # False if `value` is an arbitrary choice


class Energy(NamedTuple):
    """The energy balance of a mechanism, in joules."""

    kinetic_j: float
    gravity_j: float  # zero at y = 0
    spring_j: float
    lost_j: float  # dissipated by dampers, friction and impacts
    work_j: float  # done by applied loads, motors and the pen

    @property
    def total_j(self) -> float:
        """Stored energy plus losses minus work, which is constant over a simulation."""
        return self.kinetic_j + self.gravity_j + self.spring_j + self.lost_j - self.work_j


@dataclass(frozen=True)
class Finding:
    """A diagnostic for the user, with the bodies and the position concerned. `kind` is one of these.

    loose           a body is unconnected, or the position of a massless part is undetermined
    locked          a motor or an initial velocity violates the joints
    unsupported     the bodies have no support, so they fall
    unstable        the initial configuration is an unstable equilibrium
    no_equilibrium  no equilibrium was found
    squashed        the equilibrium has a spring at its solid length
    massless        a massless part has an unbalanced load, so its motion is undefined
    unsolvable      the integration cannot continue
    """

    kind: FindingKind
    message: str
    bodies: tuple[Id, ...] = ()
    at: Vec | None = None


@dataclass(frozen=True)
class Snapshot:
    """All result quantities at one instant.

    If `fault` is set, forces are omitted and accelerations are zero.
    """

    time_s: float
    poses: Mapping[Id, Pose]
    motions: Mapping[Id, Motion]
    forces: tuple[AppliedForce, ...]  # every force on every body
    reactions: tuple[AppliedForce, ...]  # one for each pin, weld, slider and hold attached to the world
    spans: Mapping[Id, tuple[Span, ...]]  # by rope id, in order from the rope's start
    springs: Mapping[Id, SpringMeasurement]
    contact_patches: tuple[ContactPatch, ...]
    energy: Energy
    assumed_stiffness: bool = False  # the forces are statically indeterminate
    fault: Finding | None = None
    torsion_springs: Mapping[Id, TorsionMeasurement] = field(default_factory=dict)
    has_self_stress: bool = False  # the constraints could carry forces under no load

    @staticmethod
    def from_snapshots(snapshots: Sequence[Snapshot], time_s: float) -> Snapshot:
        """Return the union at `time_s` of `snapshots`, which cover disjoint sets of bodies."""
        if len(snapshots) == 1 and snapshots[0].time_s == time_s:
            return snapshots[0]
        return Snapshot(
            time_s,
            {body: pose for snapshot in snapshots for body, pose in snapshot.poses.items()},
            {body: motion for snapshot in snapshots for body, motion in snapshot.motions.items()},
            tuple(force for snapshot in snapshots for force in snapshot.forces),
            tuple(force for snapshot in snapshots for force in snapshot.reactions),
            {rope: spans for snapshot in snapshots for rope, spans in snapshot.spans.items()},
            {
                spring: measurement
                for snapshot in snapshots
                for spring, measurement in snapshot.springs.items()
            },
            tuple(patch for snapshot in snapshots for patch in snapshot.contact_patches),
            Energy._make(
                sum((snapshot.energy[n] for snapshot in snapshots), 0.0) for n in range(len(Energy._fields))
            ),
            any(snapshot.assumed_stiffness for snapshot in snapshots),
            next((snapshot.fault for snapshot in snapshots if snapshot.fault), None),
            {key: entry for snapshot in snapshots for key, entry in snapshot.torsion_springs.items()},
            any(snapshot.has_self_stress for snapshot in snapshots),
        )


@dataclass(frozen=True)
class State:
    """A restorable simulation state. It is also valid for the same geometry with other parameter values."""

    time_s: float
    bodies: Mapping[Id, tuple[float, ...]]  # x, y, θ and their time derivatives
    routes: Mapping[Id, RouteState]  # by rope or belt id
    lost_j: float
    work_j: float


@dataclass(frozen=True)
class Diagram:
    """Internal forces and deflection along a bar, from its start.

    A station is listed twice at a discontinuity, and every extremum is a station. With the start on the left,
    tension, sagging and upward deflection are positive, and shear is the derivative of the moment.
    """

    station_m: tuple[float, ...]
    axial_n: tuple[float, ...]
    shear_n: tuple[float, ...]
    moment_n_m: tuple[float, ...]
    deflection_m: tuple[float, ...]  # always depends on the bars' stiffness


@dataclass(frozen=True)
class Mode:
    """An undamped vibration mode about `equilibrium`."""

    frequency_rad_s: float
    # Each body's (dx, dy, dθ); the largest displacement is 1 m.
    shape: Mapping[Id, tuple[float, float, float]]
    # Covers only the mode's island if another island has no equilibrium.
    equilibrium: Snapshot = field(repr=False)


@dataclass(frozen=True)
class Analysis:
    """The result of `analyse`."""

    dof: int  # includes motor-driven motion; excludes massless spins and massless nodes between springs
    release: Snapshot  # at t = 0
    diagrams: Mapping[Id, Diagram]  # at t = 0, for each body whose shape is a Bar
    equilibrium: Snapshot | None  # the stable equilibrium reached by energy descent, under constant loads
    modes: tuple[Mode, ...]  # undamped, by ascending frequency, for islands with a stable equilibrium
    findings: tuple[Finding, ...]
