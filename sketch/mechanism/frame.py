"""The state of a mechanism at one instant.

Positions are in page units. Vectors are SI with y up, and rotations are positive anticlockwise.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from recognizer.geometry import Point
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.physics import Energy, State, Vec


class Measurement(NamedTuple):
    """A labelled value in `unit`, for plots and CSV."""

    label: str
    unit: str
    value: float


class PointForce(NamedTuple):
    """A force at a point, and a couple."""

    kind: str  # weight, joint, guide, hand, motor, spring, rope, normal, friction, applied or pen
    label: str  # such as "Tension"
    symbol: str  # such as "T"
    position: Point
    force_n: Vec
    torque_n_m: float = 0.0


class BodyState(NamedTuple):
    """The motion of one body and the forces on it."""

    centre: Point
    velocity_m_s: Vec
    acceleration_m_s2: Vec
    forces: tuple[PointForce, ...]  # its free-body diagram


class Tension(NamedTuple):
    """The tension in one free span of a rope or string."""

    part: int
    position: Point  # the midpoint of the span
    tension_n: float


class ContactState(NamedTuple):
    """The forces at one contact between the parts `part` and `other`."""

    part: int
    other: int
    position: Point
    normal: Vec  # the unit direction of the normal force on `part`
    normal_n: float
    friction_n: float
    sliding: bool
    friction_needed: float | None  # the minimum μ that prevents sliding; None while sliding


class PinForce(NamedTuple):
    """The force of the pin `joint` on the body `part`."""

    joint: int
    part: int
    position: Point
    force_n: Vec


class UnknownLoad(NamedTuple):
    """The size, along its arrow, of an unknown force or torque that holds equilibrium, and its range.

    `value` is the least that holds or, where none is needed, the one at which motion starts. A limit may be
    infinite. All three are None if statics gives no definite value.
    """

    name: str
    parts: tuple[int, ...]  # the arrows or ropes that bear `name`
    unit: str  # "N" or "N·m"
    value: float | None
    minimum: float | None
    maximum: float | None


class Diagram(NamedTuple):
    """Internal forces and deflection along a bar. A station is listed twice at a discontinuity.

    With `start` on the left, tension, sagging and upward deflection are positive, and shear is the
    derivative of the moment. `start` is the left end, or the lower end of a vertical bar.
    """

    start: Point
    end: Point
    station_m: tuple[float, ...]
    axial_n: tuple[float, ...]
    shear_n: tuple[float, ...]
    moment_n_m: tuple[float, ...]
    deflection_m: tuple[float, ...]


@dataclass(frozen=True)
class Diagnostic:
    """A message for the user about a problem at `position`."""

    kind: str  # a kind of `physics.Finding`, or guided, conflict or unknown
    message: str
    position: Point
    parts: tuple[int, ...] = ()


@dataclass(frozen=True)
class Frame:
    """The pose, energy, forces and measurements of a mechanism at `time_s`."""

    time_s: float
    pose: Mechanism  # the displaced parts and joints, with no sources
    energy: Energy  # gravitational energy is zero in the initial pose
    readings: Mapping[int, Mapping[str, Measurement]]  # by part id, then by a key such as "speed_m_s"
    bodies: Mapping[int, BodyState]
    reactions: tuple[PointForce, ...]  # of supports, ground and hands on the mechanism, sorted left to right
    tensions: tuple[Tension, ...]
    touches: tuple[ContactState, ...]
    captions: Mapping[int, str]  # caption overrides for label arrows, hands and ladders: "N = 8.496 N"
    fault: Diagnostic | None = None  # why the simulation stopped; forces are omitted when set
    slowed: bool = False  # the last advance covered less time than requested
    state: State | None = None  # the state to resume from; None: the initial state
    diagrams: Mapping[int, Diagram] | None = None  # of each bar in bending; None unless requested

    @property
    def parts(self) -> tuple[Part, ...]:
        """The parts of `pose`."""
        return self.pose.parts

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The joints of `pose`."""
        return self.pose.joints
