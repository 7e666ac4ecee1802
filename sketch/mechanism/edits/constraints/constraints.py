"""The hard and soft constraints of an edit, as prioritized equations on the nodes of a graph."""

import cmath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from recognizer.geometry.planar import compute_dot_product, normalize_vector, to_complex
from sketch.mechanism.edits.constraints import relations
from sketch.mechanism.edits.constraints.displacement import Displacement
from sketch.mechanism.edits.constraints.least_squares import Priority, SoftConstraint, Terms
from sketch.mechanism.edits.constraints.node_graph import (
    POSITION_KEY,
    Attachment,
    Edge,
    Node,
    NodeGraph,
    get_mount_point,
    is_axis_aligned,
    is_horizontal,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_family, get_kind, get_shape, is_bar, is_support, is_surface
from sketch.mechanism.settings import ANGLE, LENGTH

MAX_STEP_ROTATION_RAD = 0.3  # per iteration, so that a linkage does not snap through to its mirror image


@dataclass(frozen=True)
class EditRequest:
    """The requested translations, lengths and directions, and the `mode` in which other nodes follow.

    reshape  horizontal, vertical and parallel edges are preserved; anchors slide and lengths change
    move     kinematic motion: no bar changes length and no anchor slides
    stretch  neighbours stay fixed, and only hanging parts follow
    carry    neighbours keep their shape and follow
    """

    mode: Literal["reshape", "move", "stretch", "carry"] = "reshape"
    translations: Mapping[Node, complex] = field(default_factory=dict)
    lengths: Mapping[Edge, float] = field(default_factory=dict)  # in page units
    directions: Mapping[Edge, complex] = field(default_factory=dict)
    scale_factor: float = 1.0  # of typed distances in page units, when the page scale changes
    preserves_hanging_height: bool = False  # hanging parts keep their height, not their connector's length
    locked_edges: Collection[Edge] = ()  # edges whose alignment is required in every mode
    unconstrained_edges: Collection[Edge] = ()  # linkage bars that are axis-aligned only in the current pose
    driving_edges: Collection[
        Edge
    ] = ()  # cranks whose angle outranks the other bars' and a slider's position


def create_edge_terms(edge: Edge, direction: complex) -> Terms:
    """Return the terms for the change of the vector of `edge` along `direction`."""
    return (edge.nodes[1], direction), (edge.nodes[0], -direction)


def create_direction_constraint(
    priority: Priority, edge: Edge, reference_edge: Edge | None, displacement: Displacement
) -> SoftConstraint:
    """Return the constraint that `edge` keeps its angle to `reference_edge`, or else to the page."""
    vector = displacement.compute_vector(edge)
    normal = (
        1j
        * normalize_vector(edge.vector)
        * (displacement.compute_rotation(reference_edge) if reference_edge else 1)
    )
    terms = create_edge_terms(edge, normal)
    if reference_edge and (reference_vector := displacement.compute_vector(reference_edge)):
        terms += create_edge_terms(
            reference_edge, -1j * normalize_vector(reference_vector) * abs(vector) / abs(reference_vector)
        )
    return SoftConstraint(priority, terms, -compute_dot_product(normal, vector))


class ConstraintSet:
    """The constraints that an edit request imposes on a node graph."""

    def __init__(self, graph: NodeGraph, request: EditRequest) -> None:
        self.graph, self.request = graph, request
        self.edges = list(graph.member_edges)
        # A cart rotates with its floor, so one attachment per node and edge is sufficient.
        self.attachments = list(
            {
                (attachment.node, attachment.parent_edge): attachment for attachment in graph.attachments
            }.values()
        )
        self.reference_edges = relations.find_reference_edges(graph)
        self.reference_edges |= {edge: None for edge in self.edges if ANGLE.key in edge.part.typed}
        self._hanging_edges, fixed_node_set = (
            relations.find_hanging_edges(graph),
            relations.find_fixed_nodes(graph),
        )
        ground_nodes = {node for edge in graph.ground_edges for node in edge.nodes}
        self.prescribed_translations = {node: request.translations.get(node, 0j) for node in ground_nodes}
        for slope in set(request.directions).intersection(graph.ground_edges):
            self._unlock_ground_nodes(slope)
        nodes = [node for edge in self.edges for node in edge.nodes]
        nodes += [
            node
            for attachment in self.attachments
            for node in (attachment.node, *attachment.parent_edge.nodes)
        ]
        free_nodes = dict.fromkeys(
            node for node in (*nodes, *request.translations) if node not in self.prescribed_translations
        )
        self.column_indices = {node: index for index, node in enumerate(free_nodes)}
        bars = [edge for edge in self.edges if is_bar(edge.part) and edge not in self._hanging_edges]
        bar_attachment_nodes = {
            attachment.node for attachment in self.attachments if is_bar(attachment.parent_edge.part)
        }
        self._axis_aligned_nodes = {node for bar in bars if is_axis_aligned(bar.vector) for node in bar.nodes}
        self._frame_nodes = {node for bar in bars for node in bar.nodes} - bar_attachment_nodes
        connector_nodes = {
            node for edge in self.edges if get_family(edge.part) == "connector" for node in edge.nodes
        }
        self._bracket_nodes = relations.find_bracket_nodes(graph)
        dragged_mount_nodes = (fixed_node_set | bar_attachment_nodes).intersection(request.translations)
        self._follower_nodes = (
            (connector_nodes | self._bracket_nodes) - self._frame_nodes if dragged_mount_nodes else set()
        )
        self._position_targets = [*self._create_support_targets(), *self._create_node_targets()]
        self._angle_pairs = list(self._find_angle_pairs())

    def linearize_constraints(self, displacement: Displacement) -> Iterator[SoftConstraint]:
        """Yield every constraint, linearized at `displacement`."""
        for priority, node, direction, translation in self._position_targets:
            yield SoftConstraint(
                priority,
                ((node, direction),),
                compute_dot_product(direction, translation - displacement.translations.get(node, 0j)),
            )
        for edge in self.edges:
            yield from self._create_edge_constraints(edge, displacement)
        for priority, edge, reference_edge in self._angle_pairs:
            yield create_direction_constraint(priority, edge, reference_edge, displacement)
        for attachment in self.attachments:
            yield from self._create_attachment_constraints(attachment, displacement)

    def _find_angle_pairs(self) -> Iterator[tuple[Priority, Edge, Edge]]:
        """Yield the pairs of bars whose relative angle is constrained, each with its priority."""
        weld_priority = {"move": Priority.REQUIRED, "reshape": Priority.STRONG_DIRECTION}.get(
            self.request.mode, Priority.DRAGGED_ALIGNMENT
        )
        yield from ((weld_priority, *pair) for pair in relations.find_welded_pairs(self.graph))
        for first, second in (
            relations.find_collinear_pairs(self.graph) if self.request.mode == "reshape" else ()
        ):
            if first not in self.request.unconstrained_edges and first not in self.request.directions:
                yield Priority.REQUIRED, first, second

    def _unlock_ground_nodes(self, slope: Edge) -> None:
        """Let `slope` rotate about its foot with the walls on it. Other faces keep their direction."""
        faces = relations.find_polygonal_ground_edges(self.graph)
        foot_node = slope.nodes[(slope.end.imag, -slope.end.real) > (slope.start.imag, -slope.start.real)]
        for node in {node for face in faces for node in face.nodes} - {foot_node}:
            del self.prescribed_translations[node]
        self.edges += faces
        self.attachments += relations.find_ground_junctions(self.graph)
        self.reference_edges |= {
            face: slope if relations.is_end_wall(self.graph, face, slope) else None for face in faces
        }

    def _create_support_targets(self) -> Iterator[tuple[Priority, Node, complex, complex]]:
        """Yield position targets for supports off the ground, which prefer to slide along their base."""
        excluded_nodes = {
            attachment.node for attachment in self.attachments if is_surface(attachment.parent_edge.part)
        }
        excluded_nodes.update(self.request.translations, self._bracket_nodes)
        for part in self.graph.mechanism.parts:
            if (
                get_mount_point(part) is not None
                and (node := self.graph.find_node(part.id, 0)) not in excluded_nodes
            ):
                base_normal = (
                    normalize_vector(to_complex(part.points[-1]) - to_complex(part.points[0]))
                    if get_shape(part) is not PartShape.DISC
                    else 1j
                )
                is_roller = get_kind(part).is_roller(part)
                yield (
                    Priority.REQUIRED if self.request.mode == "move" else Priority.SUPPORT_BASE,
                    node,
                    base_normal,
                    0j,
                )
                yield (
                    Priority.SLIDING_POSITION if is_roller else self._get_anchor_priority(node),
                    node,
                    1j * base_normal,
                    0j,
                )

    def _create_node_targets(self) -> Iterator[tuple[Priority, Node, complex, complex]]:
        frame_priority = Priority.SUPPORT_BASE if self.request.locked_edges else Priority.FRAME_JOINT
        is_ground_static = self.request.mode != "carry" and len(self.edges) == len(self.graph.member_edges)
        for node in self.column_indices:
            priority = (
                frame_priority
                if self.request.mode == "stretch" and node in self._frame_nodes
                else Priority.INITIAL_POSITION
            )
            if node in self._bracket_nodes and node not in self._follower_nodes and is_ground_static:
                priority = self._get_anchor_priority(node)
            priority = Priority.DRAG_TARGET if node in self.request.translations else priority
            yield from (
                (priority, node, direction, self.request.translations.get(node, 0j))
                for direction in (1 + 0j, 1j)
            )

    def _get_anchor_priority(self, node: Node) -> Priority:
        if self.request.mode == "move":
            return Priority.REQUIRED
        if self.request.mode == "stretch" and node not in self._follower_nodes:
            return Priority.SUPPORT_BASE
        return Priority.AXIS_ALIGNED_ANCHOR if node in self._axis_aligned_nodes else Priority.ANCHOR

    def _create_edge_constraints(self, edge: Edge, displacement: Displacement) -> Iterator[SoftConstraint]:
        vector = displacement.compute_vector(edge)
        if edge in self.request.directions:
            rotation_rad = cmath.phase(self.request.directions[edge] / normalize_vector(vector))
            normal = (
                1j
                * normalize_vector(vector)
                * cmath.rect(1, min(max(rotation_rad, -MAX_STEP_ROTATION_RAD), MAX_STEP_ROTATION_RAD))
            )
            yield SoftConstraint(
                Priority.REQUIRED, create_edge_terms(edge, normal), -compute_dot_product(normal, vector)
            )
        elif priority := self._get_direction_priority(edge):
            yield create_direction_constraint(priority, edge, self.reference_edges.get(edge), displacement)
        if relations.is_bracket(edge):
            # A bracket's horizontal extent outranks its height, so that hanging parts clear the edge.
            yield SoftConstraint(
                Priority.STRONG_DIRECTION, create_edge_terms(edge, 1), (edge.vector - vector).real
            )
            yield SoftConstraint(Priority.LENGTH, create_edge_terms(edge, 1j), (edge.vector - vector).imag)
        elif priority := self._get_length_priority(edge):
            yield SoftConstraint(
                priority,
                create_edge_terms(edge, normalize_vector(vector)),
                self.request.lengths.get(edge, abs(edge.vector)) - abs(vector),
            )

    def _get_direction_priority(self, edge: Edge) -> Priority | None:
        request, is_bracket = self.request, relations.is_bracket(edge)
        if edge in request.driving_edges and ANGLE.key not in edge.part.typed:
            return Priority.STRONG_DIRECTION
        if request.driving_edges and edge in request.unconstrained_edges and not self._is_angle_fixed(edge):
            return Priority.WEAK_DIRECTION
        if edge not in self.reference_edges:
            if is_bracket or (request.mode == "stretch" and not self._is_passively_hanging(edge)):
                return None
            return (
                Priority.STRONG_DIRECTION
                if request.directions and request.mode == "reshape"
                else Priority.WEAK_DIRECTION
            )
        is_typed = ANGLE.key in edge.part.typed
        if edge in request.locked_edges or (is_typed and request.mode == "reshape"):
            return Priority.REQUIRED
        if request.mode == "reshape" and not is_bracket:
            return (
                Priority.STRONG_DIRECTION
                if edge in request.unconstrained_edges and not self.reference_edges[edge]
                else Priority.REQUIRED
            )
        if request.mode == "move" and is_bar(edge.part) and self.reference_edges[edge]:  # welded
            return Priority.REQUIRED
        return Priority.DRAGGED_ALIGNMENT if request.translations.keys() & edge.nodes else Priority.ALIGNMENT

    def _is_angle_fixed(self, edge: Edge) -> bool:
        """Return whether the angle of `edge` is typed, or relative to another edge."""
        return ANGLE.key in edge.part.typed or self.reference_edges.get(edge) is not None

    def _get_length_priority(self, edge: Edge) -> Priority | None:
        part, request = edge.part, self.request
        if is_surface(part):
            return (
                Priority.HORIZONTAL_LENGTH
                if edge in request.directions or self.reference_edges[edge]
                else Priority.LENGTH
            )
        is_inextensible = not get_kind(part).is_elastic and not any(edge.radii)
        if (
            edge in request.lengths
            or LENGTH.key in part.typed
            or (request.mode == "move" and is_inextensible)
        ):
            return Priority.REQUIRED
        if request.preserves_hanging_height and edge in self._hanging_edges:
            return None
        if request.mode == "stretch":
            return Priority.LENGTH if self._is_passively_hanging(edge) else None
        if is_bar(part) and is_axis_aligned(edge.vector):
            return Priority.HORIZONTAL_LENGTH if is_horizontal(edge.vector) else Priority.VERTICAL_LENGTH
        return Priority.WEAK_DIRECTION if any(edge.radii) else Priority.LENGTH

    def _is_passively_hanging(self, edge: Edge) -> bool:
        return edge in self._hanging_edges and self._hanging_edges[edge] not in self.request.translations

    def _create_attachment_constraints(
        self, attachment: Attachment, displacement: Displacement
    ) -> Iterator[SoftConstraint]:
        """Yield constraints that keep `attachment` on its edge, at the same fraction or typed distance."""
        parent_edge, (start, end) = (
            attachment.parent_edge,
            displacement.compute_endpoints(attachment.parent_edge),
        )
        fraction, tangent = parent_edge.compute_fraction(attachment.position), normalize_vector(end - start)
        offset = (
            attachment.position - parent_edge.start - fraction * parent_edge.vector
        ) * displacement.compute_rotation(parent_edge)
        if is_bar(parent_edge.part) and any(POSITION_KEY in part.typed for part in attachment.parts):
            fraction_scale = self.request.scale_factor * abs(parent_edge.vector) / (abs(end - start) or 1.0)
            fraction = (
                1 - (1 - fraction) * fraction_scale if parent_edge.is_reversed else fraction * fraction_scale
            )
        position = displacement.transform_point(attachment.node, attachment.position)
        residual = start + fraction * (end - start) + offset - position
        current_fraction = compute_dot_product(position - start, tangent) / (abs(end - start) or 1.0)
        is_standing = attachment.joint is None and self.request.mode != "move"
        if is_standing and attachment.node in self.request.translations:
            return
        for priority, direction, weight in (
            (Priority.SUPPORT_BASE if is_standing else Priority.REQUIRED, 1j * tangent, current_fraction),
            (self._get_tangential_priority(attachment), tangent, fraction),
        ):
            terms = (
                (attachment.node, direction),
                (parent_edge.nodes[0], (weight - 1) * direction),
                (parent_edge.nodes[1], -weight * direction),
            )
            if priority:
                yield SoftConstraint(priority, terms, compute_dot_product(direction, residual))

    def _get_tangential_priority(self, attachment: Attachment) -> Priority | None:
        """Return the priority with which `attachment` resists sliding along its edge, or None."""
        is_corner = all(is_surface(part) for part in attachment.parts)
        if attachment.node in self.request.translations or (
            is_corner and attachment.parent_edge not in self.request.directions
        ):
            return None
        if is_bar(attachment.parent_edge.part) and any(
            POSITION_KEY in part.typed for part in attachment.parts
        ):
            return Priority.REQUIRED
        if not is_surface(attachment.parent_edge.part):
            return Priority.HORIZONTAL_LENGTH if attachment.can_slide else Priority.REQUIRED
        if (
            attachment.can_slide
            and self.request.mode == "reshape"
            and self.request.directions.keys() & self.graph.member_edges
        ):
            return Priority.AXIS_ALIGNED_ANCHOR
        if attachment.can_slide or any(
            is_support(part) and get_kind(part).is_roller(part) for part in attachment.parts
        ):
            return Priority.SLIDING_POSITION
        return self._get_anchor_priority(attachment.node)
