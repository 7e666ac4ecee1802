"""The input data types. SI units, y up, angles counter-clockwise.

Every point and direction is in world coordinates, in the initial configuration, so each body's initial angle
is zero. A body id of None denotes the fixed world.

The caller chooses the ids, and results refer to them. They must be unique among bodies, and among the
elements of one class.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass

Id = Hashable
Vec = tuple[float, float]

EARTH_GRAVITY_M_S2 = 9.81
MAX_RAMP_ANGLE_RAD = math.radians(85)  # a steeper face or a sharper corner causes an impact


@dataclass(frozen=True)
class Disc:
    """A circular collision shape."""

    centre: Vec
    radius_m: float


@dataclass(frozen=True)
class Polygon:
    """A convex or concave collision shape. `corners` may be in either winding order.

    Consecutive shallow corners form a smooth curve, as on a cam.
    """

    corners: tuple[Vec, ...]


@dataclass(frozen=True)
class Bar:
    """A straight member with round ends of `radius_m`. Its body's mass is distributed uniformly along it.

    It moves as a rigid body. The stiffnesses distribute redundant reactions and scale the deflection.
    """

    start: Vec
    end: Vec
    radius_m: float = 0.0
    bending_stiffness_n_m2: float = 1e4  # EI
    axial_stiffness_n: float = 1e11  # EA; large enough that frames deform only by bending
    is_flexible: bool = False  # the stiffnesses are data: springs share its load, and it adds to the modes


@dataclass(frozen=True)
class Body:
    """A rigid body: a point mass if `inertia_kg_m2` is zero, and a massless part if `mass_kg` is also zero.

    Initial velocities that violate the joints are resolved as an impact.
    """

    id: Id
    centre: Vec  # centre of mass
    mass_kg: float = 0.0
    inertia_kg_m2: float = 0.0
    shape: Disc | Polygon | Bar | None = None  # used for contacts and for a bar's diagrams
    velocity_m_s: Vec = (0.0, 0.0)
    spin_rad_s: float = 0.0


@dataclass(frozen=True)
class Anchor:
    """The point `at`, fixed in `body`."""

    body: Id | None
    at: Vec


@dataclass(frozen=True)
class Pin:
    """A revolute joint between `body` and `on`, at the point `at`."""

    id: Id
    body: Id
    on: Id | None
    at: Vec


@dataclass(frozen=True)
class Weld:
    """A rigid joint between `body` and `on`, at the point `at`."""

    id: Id
    body: Id
    on: Id | None
    at: Vec


@dataclass(frozen=True)
class Slider:
    """Constrains the point `at` of `body` to a line fixed in `on`. With `turns`, `body` may also rotate."""

    id: Id
    body: Id
    on: Id | None
    at: Vec
    axis_rad: float
    turns: bool = False
    friction: float = 0.0  # Coulomb coefficient μ, applied to the force normal to the axis
    static_friction: float = 0.0  # μ until it slips, if that is greater than `friction`


@dataclass(frozen=True)
class Guide:
    """An idealisation that prevents `body` from rotating and, given `axis_rad`, restricts it to that axis.

    It carries only the load that no other constraint can, and is excluded from the reactions.
    """

    id: Id
    body: Id
    axis_rad: float | None = None
    turns: bool = False  # True for a hanging pulley, which stays on its axis but rotates


@dataclass(frozen=True)
class Hold:
    """Keeps `body`, such as a rope's massless end, stationary except while the pen drags it."""

    id: Id
    body: Id


@dataclass(frozen=True)
class Motor:
    """Rotates `body` relative to `on` at a constant `speed_rad_s`, with unlimited torque."""

    id: Id
    body: Id
    on: Id | None
    speed_rad_s: float
    is_dof: bool = True  # whether the motion that it drives counts as a degree of freedom


@dataclass(frozen=True)
class Spring:
    """A spring, a damper, or both in parallel. It becomes rigid when compressed to its solid length."""

    id: Id
    start: Anchor
    end: Anchor
    stiffness_n_m: float = 0.0
    damping_n_s_m: float = 0.0
    rest_length_m: float | None = None  # None means the initial length; negative if stretched by more


@dataclass(frozen=True)
class TorsionSpring:
    """A torsion spring, a rotary damper, or both, between `body` and `on`. Its couple acts at `at`."""

    id: Id
    body: Id
    on: Id | None
    at: Vec
    stiffness_n_m_rad: float = 0.0
    damping_n_m_s_rad: float = 0.0
    twist_rad: float = 0.0  # initial rotation of `body` from where the spring is relaxed


@dataclass(frozen=True)
class Rim:
    """A circle fixed in `body`: a gear's pitch circle, or a wheel's rim or hub."""

    body: Id | None
    centre: Vec
    radius_m: float


@dataclass(frozen=True)
class Mesh:
    """Gears whose pitch circles roll on each other. The radii alone set the ratio, and either axle may move.

    With `keeps_distance` the mesh also holds the centres apart, with the force that nothing else can carry.
    """

    id: Id
    wheel: Rim
    other: Rim
    is_internal: bool = False  # the larger gear is a ring, with the other inside it
    keeps_distance: bool = False


@dataclass(frozen=True)
class Rack:
    """A gear that rolls on a straight rack fixed in `on`. `keeps_distance` is as for a Mesh."""

    id: Id
    wheel: Rim
    on: Id | None
    normal_rad: float  # the direction from the wheel's centre to the pitch point
    keeps_distance: bool = False


@dataclass(frozen=True)
class Wrap:
    """The path of a rope or belt around a wheel, directed from its start. It does not slip on the wheel."""

    body: Id  # a fixed pulley is a body pinned to the world
    centre: Vec
    radius_m: float
    counter_clockwise: bool


@dataclass(frozen=True)
class PegFriction:
    """Capstan friction: the tensions either side of the peg `body` differ by a factor of at most e^μβ."""

    body: Id
    friction: float  # μ; β is the wrapped angle
    static_friction: float = 0.0  # μ until it slips, if that is greater than `friction`


@dataclass(frozen=True)
class Rope:
    """An inextensible tension-only element. An end that reaches its wheel stops there.

    It leaves a wheel when the wrapped angle falls to zero, and wraps that wheel or one of `pegs` when a span
    meets it. A peg is a massless wheel pinned to the world.
    """

    id: Id
    start: Anchor
    end: Anchor
    wraps: tuple[Wrap, ...] = ()
    slack_m: float = 0.0  # length in excess of the initial taut path
    pegs: tuple[Rim, ...] = ()
    frictions: tuple[PegFriction, ...] = ()  # of those pegs, wrapped or not, that are rough


@dataclass(frozen=True)
class Belt:
    """A closed rope round `wraps`, with no initial tension, so that its slack side carries nothing."""

    id: Id
    wraps: tuple[Wrap, ...]


@dataclass(frozen=True)
class Force:
    """A force of fixed direction. With a nonzero frequency it is `force_n` × sin(`frequency_rad_s` × t).

    It acts at the offset `aside_m` from `at`. The offset does not rotate with `body`, as for a cord on a
    wheel.
    """

    id: Id
    body: Id
    at: Vec
    force_n: Vec
    frequency_rad_s: float = 0.0
    aside_m: Vec = (0.0, 0.0)


@dataclass(frozen=True)
class Torque:
    """A couple on `body`. With a nonzero frequency it is `torque_n_m` × sin(`frequency_rad_s` × t).

    `at` gives its position on a bar's diagram.
    """

    id: Id
    body: Id
    at: Vec
    torque_n_m: float
    frequency_rad_s: float = 0.0


@dataclass(frozen=True)
class Load:
    """A distributed load from `start` to `end`, in N/m.

    It varies linearly if `end_intensity_n_m` is given.
    """

    id: Id
    body: Id
    start: Vec
    end: Vec
    intensity_n_m: Vec
    end_intensity_n_m: Vec | None = None


@dataclass(frozen=True)
class Launch:
    """An initial impulse along `velocity_m_s` that gives the point `at` that velocity component.

    An angular impulse likewise sets `spin_rad_s`. If either value is zero, the joints determine it.
    """

    id: Id
    body: Id
    at: Vec
    velocity_m_s: Vec = (0.0, 0.0)
    spin_rad_s: float = 0.0
    is_steady: bool = False  # the motion is already under way, so taut ropes stay taut if they can


@dataclass(frozen=True)
class Ground:
    """A fixed polyline, solid on the right of its direction: a floor runs from left to right.

    It is closed if the last of `points` equals the first. Consecutive shallow corners form a smooth curve.
    """

    id: Id
    points: tuple[Vec, ...]


@dataclass(frozen=True)
class Contact:
    """Enables collision between `body` and `other`, a body or a Ground. Unlisted pairs do not collide.

    Shapes initially within `Model.seating_m` of contact are moved into exact contact before the start.
    """

    id: Id
    body: Id
    other: Id
    friction: float = 0.0  # kinetic Coulomb coefficient μ; math.inf never slips
    restitution: float = 0.0
    nook_radius_m: float = (
        0.0  # if positive, `other` is a track: `body` keeps its speed at the foot of a ramp
    )
    static_friction: float = 0.0  # μ until it slips, if that is greater than `friction`
    foot: Vec | None = None  # if given, `body` is a particle: it collides as a disc that reaches this point
    is_head_on: bool = False  # an impact between the two bodies acts along their tracks, with no moment
    is_rolling: bool = False  # a launch or a head-on impact does not make it slip
    # If given, the flat faces of the Ground `other` are a belt on this wheel, whose axle is fixed.
    conveyor: Wrap | None = None
    is_adhesive: bool = False  # once the bodies touch, they neither slip nor separate

    @property
    def keeps_rolling(self) -> bool:
        """Whether `body` rolls through a launch or a head-on impact."""
        return self.is_rolling or self.friction == math.inf


Joint = Pin | Weld | Slider | Guide | Hold | Motor
Transmission = Mesh | Rack | Rope | Belt
Element = Joint | Transmission | TorsionSpring | Spring | Force | Torque | Load | Launch | Ground | Contact


@dataclass(frozen=True)
class Model:
    """A mechanism: its bodies, the elements that act on them, and gravity."""

    bodies: tuple[Body, ...] = ()
    elements: tuple[Element, ...] = ()
    gravity_m_s2: float = EARTH_GRAVITY_M_S2  # downward
    seating_m: float = 0.02  # limited to a fifth of the smaller shape's bounding radius
