"""The mutable part and joint candidates that the stages of an interpretation modify in turn.

Points are complex numbers, in page units.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from recognizer.geometry import Stroke
from recognizer.geometry.bounding_boxes import (
    BoundingBox,
    compute_bounding_box,
)
from recognizer.geometry.planar import (
    Segment,
    compute_centroid,
    compute_cross_product,
    compute_dot_product,
    compute_segment_distance,
    is_inside_polygon,
    normalize_vector,
    sort_endpoints_by_distance,
)
from sketch.mechanism import rope_path
from sketch.mechanism.parts import Joint, JointKind, Part, Setting
from sketch.reading.kind_groups import (
    BAR_KINDS,
    CONNECTOR_KINDS,
    FIXED_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    SURFACE_KINDS,
)
from sketch.reading.marks import Mark

JOIN_TOLERANCE = 22.0  # page units; endpoints within this distance are joined
TOUCH_TOLERANCE = 0.7 * JOIN_TOLERANCE  # page units; for rules that require unambiguous contact
MAX_LETTER_SIZE = 80.0  # page units; smaller ink is text, unless it has a mechanical role
# An m or a w resembles a spring, and is wider than other letters.
MAX_WIDE_LETTER_SIZE = 1.4 * MAX_LETTER_SIZE
# Fraction of a wheel's radius; a point within this distance of its centre is on the axle.
AXLE_RADIUS_RATIO = 0.45
# Fraction of the drum's radius; the free length that a wound rope needs before its end pin.
WOUND_END_LENGTH_RATIO = 0.2
MIN_FACING_COSINE = 0.9
DOWN = 1j
PIN = "pin"  # the kind of a candidate that is a pin circle, which marks a joint and is no part


def compute_outward_normal(face: Segment) -> complex:
    """Return the unit normal on the left of the direction of `face`."""
    return -1j * normalize_vector(face[1] - face[0])


@dataclass(eq=False)
class PartCandidate:
    """A mutable part of an interpretation, or unclassified ink that may become one."""

    kind: str
    points: list[complex]
    radius: float = 0.0
    assumed: dict[str, Setting] = field(default_factory=dict)
    part: Part | None = None  # the matching part of the previous interpretation
    is_locked: bool = False  # positioned by the user, so its position and kind are locked
    is_picked: bool = False  # classified by the user, so its kind is locked
    is_bare_triangle: bool = False  # drawn as a triangle with no hatching, pin or wheels
    is_truss_member: bool = False
    # For a rope: each wheel, with 1 for clockwise or -1.
    wheels: list[tuple[PartCandidate, int]] = field(default_factory=list)
    # For a rope: the indices (0 or -1) of the ends fixed to their wheels.
    wound_end_indices: list[int] = field(default_factory=list)
    # The drawn directions of its edges that a written angle sets, which snapping leaves alone.
    angled_directions: list[complex] = field(default_factory=list)
    plate_index: int | None = None  # for a spring: the end that has a plate, and so is joined to nothing
    has_axle_dot: bool = False  # for a wheel: a dot or a pin circle is drawn at its centre
    slots: list[Segment] = field(default_factory=list)  # for a bar: the centre line of each slot in it
    marks: list[Mark] = field(default_factory=list)  # what it was drawn as; the first mark owns the part
    inner_radii: list[float] = field(default_factory=list)  # of a stepped wheel's hubs, largest first
    # For a rope or a belt: the radius that it runs on, by index into `wheels`, where that is not the rim.
    wrap_radii: dict[int, float] = field(default_factory=dict)

    @property
    def is_drawn(self) -> bool:
        """Whether it comes from ink. Any other part keeps its stored assumptions and joints."""
        return not (self.is_locked and self.part and self.part.source is None)

    @property
    def strokes(self) -> list[Stroke]:
        """The strokes of its marks."""
        return [stroke for mark in self.marks for stroke in mark.strokes]

    @property
    def is_reclassifiable(self) -> bool:
        """Whether an interpretation may change its kind."""
        return not (self.is_locked or self.is_picked)

    @property
    def is_connector(self) -> bool:
        """Whether it is a spring, a damper, a rope, or a rod that acts as a string."""
        return self.kind in CONNECTOR_KINDS or (
            self.kind == "rod" and self.get_setting("acts_as") == "string"
        )

    @property
    def is_fixed(self) -> bool:
        """Whether it is immovable: ground, a support, a bracket or a pulley with a fixed axle."""
        if self.kind in ("rod", *PULLEY_KINDS):
            return self.get_setting("acts_as") == "bracket" or self.get_setting("axle") == "fixed"
        return self.kind in FIXED_KINDS

    @property
    def is_bar(self) -> bool:
        """Whether it is a rigid, movable bar: neither a string nor a bracket."""
        return self.kind in BAR_KINDS and (self.kind != "rod" or self.get_setting("acts_as") in (None, "rod"))

    @property
    def is_cart_wheel(self) -> bool:
        """Whether it acts as the wheel of a cart."""
        return self.get_setting("acts_as") == "wheel"

    def get_setting(self, key: str) -> Setting | None:
        """Return the value that the user typed for `key`, or else the assumed value, or None."""
        return self.part.typed[key] if self.part and key in self.part.typed else self.assumed.get(key)

    @property
    def centre(self) -> complex:
        """The mean of its points."""
        return compute_centroid(self.points)

    @property
    def bounding_box(self) -> BoundingBox:
        """The bounding box of its points, expanded by its radius."""
        return compute_bounding_box(self.points, self.radius)

    @property
    def endpoints(self) -> Segment:
        """Its first and last points."""
        return self.points[0], self.points[-1]

    @property
    def direction_vector(self) -> complex:
        """The vector from its first point to its last."""
        return self.points[-1] - self.points[0]

    @property
    def length(self) -> float:
        """The distance between its endpoints, in page units."""
        return abs(self.direction_vector)

    def sort_endpoints(self, point: complex) -> Segment:
        """Return its two endpoints, the one nearer to `point` first."""
        return sort_endpoints_by_distance(self.endpoints, point)

    @property
    def wound_ends(self) -> dict[PointReference, PartCandidate]:
        """The drum of each end of this rope that is wound on one."""
        return {
            (self, end_index % len(self.points)): self.wheels[end_index][0]
            for end_index in self.wound_end_indices
        }

    def find_nearest_radius(self, point: complex) -> float:
        """Return the radius of this wheel's rim or hub that passes nearest to `point`."""
        distance = abs(point - self.points[0])
        return min([self.radius, *self.inner_radii], key=lambda radius: abs(radius - distance))

    def get_wrap_radius(self, wheel_index: int) -> float:
        """Return the radius at which this rope or belt runs on `wheels[wheel_index]`."""
        return self.wrap_radii.get(wheel_index % len(self.wheels), self.wheels[wheel_index][0].radius)

    def get_waypoints(self) -> list[rope_path.Waypoint]:
        """Return a connector's endpoints and the wheels between them, as (centre, signed radius) pairs."""
        wheel_waypoints = [
            (wheel.points[0], sense * self.get_wrap_radius(index))
            for index, (wheel, sense) in enumerate(self.wheels)
        ]
        return [(self.points[0], 0.0), *wheel_waypoints, (self.points[-1], 0.0)]

    def compute_end_span(self, index: int) -> complex:
        """Return the vector along the free span from the first point if `index` is 0, else the last."""
        start, end = (
            rope_path.compute_spans(self.get_waypoints())[0 if index == 0 else -1]
            if self.wheels
            else self.endpoints
        )
        return end - start if index == 0 else start - end

    def update_rope_path(self) -> None:
        """Recompute a rope's rim points from its endpoints and wheels.

        A wound end is positioned half a revolution around its drum.
        """
        for end_index in self.wound_end_indices:
            spans, wheel = rope_path.compute_spans(self.get_waypoints()), self.wheels[end_index][0]
            rim_point, far_point = spans[1] if end_index == 0 else spans[-2][::-1]
            self.points[end_index] = (
                2 * wheel.points[0]
                - rim_point
                + normalize_vector(far_point - rim_point)
                * WOUND_END_LENGTH_RATIO
                * self.get_wrap_radius(end_index)
            )
        self.points = [self.points[0], *rope_path.compute_rim_points(self.get_waypoints()), self.points[-1]]

    def compute_distance(self, point: complex) -> float:
        """Return the distance from `point` to this candidate, in page units; 0 inside a body."""
        if len(self.points) == 1:
            return max(0.0, abs(point - self.points[0]) - self.radius)
        if self.kind in BAR_KINDS:
            return max(0.0, compute_segment_distance(point, self.endpoints) - self.radius)
        if self.kind in (*POLYGON_KINDS, "triangle"):
            edges = pairwise([*self.points, self.points[0]])
            return (
                0.0
                if is_inside_polygon(point, self.points)
                else min([compute_segment_distance(point, edge) for edge in edges])
            )
        if self.kind == "belt" and self.wheels:
            return min(compute_segment_distance(point, span) for span in self.get_faces())
        if len(self.points) == 2:
            return compute_segment_distance(point, self.endpoints)
        return min([compute_segment_distance(point, edge) for edge in pairwise(self.points)])

    def get_faces(self) -> list[Segment]:
        """Return the segments that a body can touch, each with the solid on the right of its direction."""
        if self.kind in (*POLYGON_KINDS, "triangle"):
            area = sum(compute_cross_product(*edge) for edge in pairwise([*self.points, self.points[0]]))
            vertices = self.points if area > 0 else self.points[::-1]
            return list(pairwise([*vertices, vertices[0]]))
        if self.kind in BAR_KINDS:
            (start, end), offset = self.points, -1j * normalize_vector(self.direction_vector) * self.radius
            return [(start + offset, end + offset), (end - offset, start - offset)]
        if self.kind == "belt" and self.wheels:
            waypoints = self.get_waypoints()[1:-1]
            spans = rope_path.compute_spans([*waypoints, waypoints[0]])
            return spans if self.wheels[0][1] > 0 else [(end, start) for start, end in spans]
        if self.kind == "curve":
            return [*pairwise(self.points), *pairwise(self.points[::-1])]
        return list(pairwise(self.points)) if self.kind in SURFACE_KINDS else []

    def find_facing_face(self, point: complex, normal: complex) -> Segment:
        """Return the face nearest to `point` among those whose outward normal is roughly `normal`."""
        return min(
            self.get_faces(),
            key=lambda face: (
                compute_dot_product(compute_outward_normal(face), normal) < MIN_FACING_COSINE,
                compute_segment_distance(point, face),
            ),
        )

    def find_nearest_face(self, point: complex) -> Segment:
        """Return the face nearest to `point`."""
        return min(self.get_faces(), key=lambda face: compute_segment_distance(point, face))


PointReference = tuple[PartCandidate, int]  # a candidate and an index into its points


@dataclass(eq=False)
class JointCandidate:
    """A mutable joint: the candidate points that meet at it, and the `parents` that they lie on."""

    kind: JointKind
    point: complex
    point_references: list[PointReference]
    parents: list[PartCandidate] = field(default_factory=list)
    normal: complex = -DOWN  # the surface's outward normal, for a rest, a slide or a weld on a surface
    has_pin_circle: bool = False  # drawn with a small circle
    is_detached: bool = False  # an arrow that acts on its part without touching it
    corner_index: int | None = None  # for a rest of a face on a corner or a circle: that point of the parent
    # For a mesh: the radius of each part at the pitch point, negative for a gear inside a ring.
    pitch_radii: tuple[float, float] = (0.0, 0.0)
    locked_joint: Joint | None = None  # an existing joint that is locked as the user left it

    @property
    def candidates(self) -> list[PartCandidate]:
        """The distinct part candidates that it connects, with `parents` last."""
        referenced_parts = [candidate for candidate, _ in self.point_references if candidate.kind != PIN]
        return list(dict.fromkeys(referenced_parts + self.parents))


def contains_kind(candidates: Iterable[PartCandidate], *kinds: str) -> bool:
    """Return whether any of `candidates` has a kind in `kinds`."""
    return any(candidate.kind in kinds for candidate in candidates)


def get_opposite_endpoint(candidate: PartCandidate, index: int) -> complex:
    """Return the last point of `candidate` if `index` is 0, or else its first."""
    return candidate.points[-1 if index == 0 else 0]
