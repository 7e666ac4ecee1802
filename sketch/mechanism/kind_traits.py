"""The shape and capabilities of a kind of part. Other code queries these, and never compares kind names."""

from enum import Enum, auto
from typing import Literal

from recognizer.geometry.planar import to_complex_list
from sketch.mechanism.mass_properties import WEIGHT
from sketch.mechanism.parts import Part, Setting
from sketch.mechanism.setting_table import SettingOwner, SettingTable
from sketch.mechanism.settings import MAGNITUDE, MASS, NAME
from sketch.physics import EARTH_GRAVITY_M_S2

# fixed: static geometry. body: rigid body. connector: joins two endpoints. load: acts on a body.
Family = Literal["fixed", "body", "connector", "load"]


class PartShape(Enum):
    """The meaning of the `points` and `radius` of a part."""

    DISC = auto()  # centre; radius, and `inner_radii` for hubs
    BAR = auto()  # the two ends of the centre line; half the thickness
    BOX = auto()  # the corners of a rectangle, in order
    POLYGON = auto()  # the vertices of any other simple polygon, in order
    SURFACE = auto()  # a polyline that is solid on its right; closed if the last point is the first
    SUPPORT = auto()  # the pin, and the midpoint of the base
    SEGMENT = auto()  # the two ends of a straight connector; half the width of its figure
    PATH = auto()  # start, a rim point on each wheel, end
    LOOP = auto()  # a rim point on each wheel, in order round the loop
    SPIRAL = auto()  # centre, anchor; radius
    ARROW = auto()  # tail, tip
    CURVED_ARROW = auto()  # centre, tail, tip; radius
    ARROW_ROW = auto()  # the first and last tips, and a point on the line of tails

    @property
    def is_polygon(self) -> bool:
        """Whether the points are the vertices of a solid polygon."""
        return self in (PartShape.BOX, PartShape.POLYGON)

    @property
    def is_linear(self) -> bool:
        """Whether the points are always the two ends of one straight segment."""
        return self in (PartShape.BAR, PartShape.SUPPORT, PartShape.SEGMENT, PartShape.ARROW)


class KindTraits(SettingTable):
    """The properties of a kind that do not depend on a physics model. `Kind` adds the others."""

    name: str
    family: Family
    shape: PartShape
    texts = (NAME,)
    is_elastic = False  # an extensible connector, such as a spring or a damper
    is_pulley = False  # a disc that redirects ropes, and neither rests on surfaces nor collides with bodies
    is_peg = False  # a fixed disc that ropes meet, slide over and leave
    is_beam = False  # a structural bar that is loaded on its sides, unlike a rod or link
    is_clamped = False  # a bar whose start is welded to the page without a joint
    is_slider = False  # a body that cannot lift off the surface that it slides on

    @property
    def is_compact_body(self) -> bool:
        """Whether parts of this kind are bodies other than bars and pulleys, such as boxes and balls."""
        return self.family == "body" and self.shape is not PartShape.BAR and not self.is_pulley

    @property
    def is_block(self) -> bool:
        """Whether parts of this kind are polygonal bodies other than sliders."""
        return self.shape.is_polygon and not self.is_slider

    @property
    def is_ball(self) -> bool:
        """Whether parts of this kind are discs other than pulleys and pegs."""
        return self.shape is PartShape.DISC and self.is_compact_body

    def get_setting(self, owner: SettingOwner, key: str) -> Setting | None:
        """Return the setting `key` of `owner`. A mass that is given as a weight is converted to kg."""
        if key == MASS.key:
            for values in owner.typed, owner.assumed:
                if key in values:
                    return values[key]
                if WEIGHT.key in values:
                    return float(values[WEIGHT.key]) / EARTH_GRAVITY_M_S2
        return super().get_setting(owner, key)

    def get_name(self, part: Part) -> str:
        """Return the name that the figure gives `part`, such as `P` or `m_1`, or "" if it has none."""
        return str(self.get_setting(part, NAME.key))

    def is_unknown_load(self, part: Part) -> bool:
        """Return whether `part` applies the load that equilibrium requires, instead of a given one."""
        return self.has_option(part, MAGNITUDE.key, "unknown")

    def get_load_name(self, part: Part) -> str:
        """Return the name of the load that `part` applies: its own, else M for a torque and F for a force."""
        return self.get_name(part) or ("M" if self.shape is PartShape.CURVED_ARROW else "F")

    def get_load_size(self, part: Part, key: str) -> float:
        """Return the quantity `key` of the load `part`, or 1 if its size is unknown."""
        return 1.0 if self.is_unknown_load(part) else self.get_number(part, key)

    def get_family(self, part: Part) -> Family:
        """Return the family of `part`: `family`, unless the part's choices change its role."""
        return self.family

    def get_title(self, part: Part) -> str:
        """Return the display name of `part`: `label`, unless the part's choices change its role."""
        return self.label

    def is_bar(self, part: Part) -> bool:
        """Return whether `part` is a body that extends between its two points: not a string or bracket."""
        return self.shape is PartShape.BAR and self.get_family(part) == "body"

    def is_straight(self, part: Part) -> bool:
        """Return whether `part` is one straight segment. A rope is, unless it passes over a wheel."""
        return self.shape.is_linear or (self.shape is PartShape.PATH and not part.points[1:-1])

    def is_roller(self, part: Part) -> bool:
        """Return whether `part` is a support that slides along its base."""
        return False

    def is_point_mass(self, part: Part) -> bool:
        """Return whether `part` is a body with no rotational inertia."""
        return False

    def compute_outline(self, part: Part) -> list[complex]:
        """Return the polyline of `part` on which other parts can rest; for a disc, its bounding square."""
        polyline = to_complex_list(part.points)
        if self.shape is PartShape.DISC:
            corners = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j)
            return [polyline[0] + part.radius * corner for corner in corners]
        return [*polyline, polyline[0]] if self.shape.is_polygon else polyline
