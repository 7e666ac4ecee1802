"""A drawing as a graph of nodes and edges, on which the constraints of an edit are defined.

A node is a set of objects that translate together: a rigid part with its joints, or the endpoints that
meet at a pin. A joint in the interior of a bar or on the ground is a node with an attachment to that
edge. A fixed part that stands on the ground also has an attachment, although it has no joint.
"""

import math
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_polyline_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch.mechanism import rope_path
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS, find_end_joints, get_joint_parts
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    KINDS,
    compute_outline,
    get_family,
    get_kind,
    get_shape,
    has_option,
    is_bar,
    is_support,
    is_surface,
)
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Joint, Mechanism, Part

Node = Hashable
# A joint within this distance plus the half thickness of a bar's end is at that end.
ENDPOINT_TOLERANCE = 12.0
# A foot this close to the ground stands on it; the clearance allows for a roller's wheels.
MAX_GROUND_CLEARANCE = 36.0
MAX_AXIS_ALIGNED_SIN = 0.01  # a smaller deviation from horizontal or vertical counts as aligned
POSITION_KEY = "position_m"


@dataclass(frozen=True, eq=False)
class Edge:
    """A straight segment between two nodes. A rope's edge is tangent to wheels with the signed `radii`."""

    part: Part
    nodes: tuple[Node, Node]
    start: complex
    end: complex
    radii: tuple[float, float] = (0.0, 0.0)

    def compute_span(self, start: complex, end: complex) -> tuple[complex, complex]:
        """Return the endpoints of this edge when its nodes are at `start` and `end`."""
        return (
            rope_path.compute_span((start, self.radii[0]), (end, self.radii[1]))
            if any(self.radii)
            else (start, end)
        )

    @cached_property
    def vector(self) -> complex:
        """The vector from the start to the end of the span."""
        start, end = self.compute_span(self.start, self.end)
        return end - start

    @property
    def is_reversed(self) -> bool:
        """Whether the edge opposes the direction of measurement: left to right, or upward if vertical."""
        return round(self.vector.real, 6) < 0 or (round(self.vector.real, 6) == 0 and self.vector.imag > 0)

    def compute_fraction(self, position: complex) -> float:
        """Return the projection of `position` onto this edge, as a fraction of its length from `start`."""
        return compute_dot_product(position - self.start, normalize_vector(self.vector)) / (
            abs(self.vector) or 1.0
        )

    def compute_distance(self, position: complex) -> float:
        """Return the distance from `position` to this edge, in page units."""
        return compute_polyline_distance(position, [self.start, self.end])


@dataclass(frozen=True, eq=False)
class Attachment:
    """A node that lies on `parent_edge` at `position`."""

    node: Node
    position: complex
    parent_edge: Edge
    parts: tuple[Part, ...]  # the parts attached there, excluding the parent
    joint: Joint | None = None

    @property
    def can_slide(self) -> bool:
        """Whether the attachment has a joint other than a pin or weld."""
        return self.joint is not None and self.joint.kind not in COINCIDENT_JOINT_KINDS


def is_single_node(part: Part) -> bool:
    """Return whether `part` only moves as a whole, and never stretches between its points."""
    if get_kind(part).is_peg:
        return True
    return is_support(part) or (get_family(part) in ("load", "body") and not is_bar(part))


def is_horizontal(vector: complex) -> bool:
    """Return whether `vector` is horizontal, within tolerance."""
    return abs(normalize_vector(vector).imag) < MAX_AXIS_ALIGNED_SIN


def is_axis_aligned(vector: complex) -> bool:
    """Return whether `vector` is horizontal or vertical, within tolerance."""
    return is_horizontal(vector) or is_horizontal(1j * vector)


def get_mount_point(part: Part) -> complex | None:
    """Return where a support, fixed pulley or cantilever `part` is fixed to the page, else None."""
    if is_support(part):
        return to_complex(part.points[1])
    is_fixed = get_kind(part).is_clamped or has_option(part, "axle", "fixed")
    return to_complex(part.points[0]) if is_fixed else None


class NodeGraph:
    """The nodes, edges and attachments of a mechanism."""

    def __init__(self, mechanism: Mechanism, positioned_ids: Collection[int] = ()) -> None:
        """Build the graph of `mechanism`.

        A part that is in `positioned_ids` or has a typed distance is an attachment on its bar, even at its
        end.
        """
        self.mechanism = mechanism
        self._builder = ModelBuilder(mechanism, KINDS)
        self._positioned_ids = {part.id for part in mechanism.parts if POSITION_KEY in part.typed}.union(
            positioned_ids
        )
        self._single_node_ids = {part.id for part in mechanism.parts if is_single_node(part)}
        self._parent_nodes: dict[Node, Node] = {}
        self._edges_by_part: dict[int, list[Edge]] = {}
        attached_joints = [
            (joint, part) for joint in mechanism.joints for part in self._merge_joint_nodes(joint)
        ]
        self.ground_edges = [
            edge for part in mechanism.parts if is_surface(part) for edge in self.get_edges(part)
        ]
        self.member_edges = [
            edge
            for part in mechanism.parts
            if not is_surface(part) and part.id not in self._single_node_ids
            for edge in self.get_edges(part)
        ]
        self.attachments = [self._create_attachment(joint, part) for joint, part in attached_joints]
        self.attachments += self._find_standing_attachments()

    def find_node(self, object_id: int, point_index: int | None = None) -> Node:
        """Return the node of `object_id`: a joint, a single-node part, or `point_index` of another part."""
        if point_index and object_id not in self._single_node_ids:
            points = self.mechanism.parts_by_id[object_id].points
            point_index = 0 if len(points) > 3 and points[point_index] == points[0] else point_index
        key: Node = (
            object_id
            if point_index is None or object_id in self._single_node_ids
            else (object_id, point_index)
        )
        while key in self._parent_nodes:
            key = self._parent_nodes[key]
        return key

    def find_part_nodes(self, part: Part) -> list[Node]:
        """Return the node of each point of `part`, of a connector's two ends, or of a belt's wheels."""
        if rope_path.is_belt(part) and (wraps := rope_path.find_wraps(part, self.mechanism)):
            return [self.find_node(wheel_id) for wheel_id, _ in wraps]
        point_indices = (
            (0, len(part.points) - 1) if get_family(part) == "connector" else range(len(part.points))
        )
        return [self.find_node(part.id, point_index) for point_index in point_indices]

    def locate_joint(self, joint: Joint) -> complex:
        """Return the page position where `joint` acts."""
        return (
            self._builder.locate_joint(joint)
            if joint.kind in COINCIDENT_JOINT_KINDS
            else to_complex(joint.at)
        )

    def compute_positions(self, part: Part) -> list[complex]:
        """Return the points of `part`, with an endpoint that carries a point mass extended to its centre."""
        if (
            not get_kind(part).is_straight(part)
            or part.id in self._single_node_ids
            or get_family(part) == "fixed"
        ):
            return to_complex_list(part.points)
        if get_family(part) == "body":
            return self._builder.compute_bar_endpoints(part)
        joints_and_points = zip(find_end_joints(part, self.mechanism), part.points, strict=True)
        return [
            self._builder.locate_joint(joint) if joint else to_complex(point)
            for joint, point in joints_and_points
        ]

    def get_edges(self, part: Part) -> list[Edge]:
        """Return the edges of `part`: a bar, each side of ground or a box, or a connector's spans."""
        if part.id not in self._edges_by_part:
            self._edges_by_part[part.id] = self._create_edges(part)
        return self._edges_by_part[part.id]

    def find_parent_bar(self, part: Part) -> tuple[Joint, Part] | None:
        """Return the joint and bar along which `part`, a load, support, box or connector, can slide."""
        for joint in self.mechanism.get_joints(part.id):
            joined_parts = [other for other in get_joint_parts(joint, self.mechanism) if other.id != part.id]
            bars = [other for other in joined_parts if is_bar(other)]
            interior_bars = [bar for bar in bars if self._find_endpoint_index(bar, joint) is None]
            horizontal_bars = [
                bar for bar in bars if is_horizontal(to_complex(bar.points[1]) - to_complex(bar.points[0]))
            ]
            if interior_bars and (joint.kind in COINCIDENT_JOINT_KINDS or joint.parts[0] == part.id):
                return joint, interior_bars[0]
            if is_bar(part) or any(
                get_family(other) == "body" and not is_bar(other) for other in joined_parts
            ):
                continue
            if get_family(part) in ("load", "connector") and len(horizontal_bars or bars) == 1:
                return joint, (horizontal_bars or bars)[0]
            if len(bars) == 1 and (
                part.id in self._positioned_ids
                or (horizontal_bars and (is_support(part) or joint.kind == "rest"))
            ):
                return joint, bars[0]
        return None

    def _create_edges(self, part: Part) -> list[Edge]:
        if get_family(part) == "connector" and not get_kind(part).is_straight(part):
            nodes = self.find_part_nodes(part)
            wheel_nodes = [self.find_node(wheel) for wheel, _ in rope_path.find_wraps(part, self.mechanism)]
            nodes = (
                [*nodes, nodes[0]]
                if rope_path.is_belt(part) and wheel_nodes
                else [nodes[0], *wheel_nodes, nodes[-1]]
            )
            waypoint_pairs = pairwise(rope_path.compute_waypoints(part, self.mechanism))
            return [
                Edge(part, pair, start, end, (start_radius, end_radius))
                for pair, ((start, start_radius), (end, end_radius)) in zip(
                    pairwise(nodes), waypoint_pairs, strict=True
                )
            ]
        if part.id in self._single_node_ids:
            return [
                Edge(part, (self.find_node(part.id),) * 2, *endpoints)
                for endpoints in pairwise(compute_outline(part))
            ]
        pairs = zip(pairwise(self.find_part_nodes(part)), pairwise(self.compute_positions(part)), strict=True)
        return [Edge(part, nodes, *endpoints) for nodes, endpoints in pairs]

    def _create_attachment(self, joint: Joint, parent: Part) -> Attachment:
        attached_parts = tuple(part for part in get_joint_parts(joint, self.mechanism) if part is not parent)
        edge = min(self.get_edges(parent), key=lambda edge: edge.compute_distance(to_complex(joint.at)))
        is_ball = joint.kind == "rest" and get_shape(attached_parts[0]) is PartShape.DISC
        return Attachment(
            self.find_node(joint.id),
            to_complex(attached_parts[0].points[0] if is_ball else joint.at),
            edge,
            attached_parts,
            joint,
        )

    def _find_standing_attachments(self) -> Iterator[Attachment]:
        grounded_nodes = {
            attachment.node for attachment in self.attachments if is_surface(attachment.parent_edge.part)
        }
        brackets = [edge for edge in self.member_edges if get_family(edge.part) == "fixed"]
        feet = [
            (
                edge.part,
                *min(
                    enumerate((edge.start, edge.end)), key=lambda end: self._compute_ground_clearance(end[1])
                ),
            )
            for edge in brackets
        ]
        bracket_nodes = {node for edge in brackets for node in edge.nodes}
        for part in self.mechanism.parts:
            if (foot := get_mount_point(part)) is not None and self.find_node(
                part.id, 0
            ) not in bracket_nodes:
                feet.append((part, 0, foot))
        for part, point_index, foot in feet:
            node = self.find_node(part.id, point_index)
            if (
                node not in grounded_nodes
                and self._compute_ground_clearance(foot) <= part.radius + MAX_GROUND_CLEARANCE
            ):
                ground_edge = min(self.ground_edges, key=lambda edge: edge.compute_distance(foot))
                yield Attachment(node, to_complex(part.points[point_index]), ground_edge, (part,))

    def _compute_ground_clearance(self, position: complex) -> float:
        return min((edge.compute_distance(position) for edge in self.ground_edges), default=math.inf)

    def _merge_joint_nodes(self, joint: Joint) -> list[Part]:
        """Merge the nodes of `joint` and its parts. Return the parts on whose edges it lies instead."""
        parents = []
        bar_joints = [
            self.find_parent_bar(self.mechanism.parts_by_id[part_id])
            for part_id in self._positioned_ids.intersection(joint.parts)
        ]
        for index, part in enumerate(get_joint_parts(joint, self.mechanism)):
            if joint.kind == "wrap" and not index:
                continue
            is_parent = (joint.kind in ("rest", "slide", "slot") and index) or (joint, part) in bar_joints
            point_index = None if is_parent else self._find_joined_point_index(part, joint)
            if point_index is None:
                parents.append(part)
            elif self.find_node(part.id, point_index) != self.find_node(joint.id):
                self._parent_nodes[self.find_node(part.id, point_index)] = self.find_node(joint.id)
        return parents

    def _find_joined_point_index(self, part: Part, joint: Joint) -> int | None:
        if part.id in self._single_node_ids:
            return 0
        if get_family(part) == "connector":
            return 0 if find_end_joints(part, self.mechanism)[0] is joint else len(part.points) - 1
        return None if is_surface(part) else self._find_endpoint_index(part, joint)

    def _find_endpoint_index(self, bar: Part, joint: Joint) -> int | None:
        distances = [
            abs(position - self._builder.locate_joint(joint)) for position in self.compute_positions(bar)
        ]
        return distances.index(min(distances)) if min(distances) <= bar.radius + ENDPOINT_TOLERANCE else None
