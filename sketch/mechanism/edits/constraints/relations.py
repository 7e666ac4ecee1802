"""Geometric relations that an edit preserves: horizontal, parallel, fixed and hanging elements."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from recognizer.geometry.planar import compute_cross_product, compute_dot_product, normalize_vector
from sketch.mechanism.connections import find_reachable_parts, get_joint_parts
from sketch.mechanism.edits.constraints.node_graph import (
    ENDPOINT_TOLERANCE,
    Attachment,
    Edge,
    Node,
    NodeGraph,
    get_mount_point,
    is_axis_aligned,
    is_single_node,
)
from sketch.mechanism.kinds import get_family, has_option, is_bar, is_surface

MAX_PARALLEL_SIN = 0.05
MAX_POLYGONAL_POINT_COUNT = 7  # ground with more points than this is a curve


def find_reference_edges(graph: NodeGraph) -> dict[Edge, Edge | None]:
    """Return the edges whose direction is significant, each mapped to the edge it rotates with, or None."""
    parts = graph.mechanism.parts
    guided_nodes = {
        node for part in parts if has_option(part, "motion", "guided") for node in graph.find_part_nodes(part)
    }
    reference_edges: dict[Edge, Edge | None] = {
        edge: None
        for edge in graph.member_edges
        if is_axis_aligned(edge.vector)
        or (get_family(edge.part) == "connector" and guided_nodes.intersection(edge.nodes))
    }
    return (
        reference_edges
        | dict(_find_surface_parallel_connectors(graph))
        | dict(_find_ground_clamped_edges(graph))
    )


def _find_surface_parallel_connectors(graph: NodeGraph) -> Iterator[tuple[Edge, Edge]]:
    """Yield each connector edge that is parallel to the surface under a connected body, with that surface."""
    for attachment in graph.attachments:
        if attachment.can_slide:
            connected_ids = find_reachable_parts(
                graph.mechanism,
                [attachment.parts[0].id],
                lambda joint, part: joint.kind != "rest" and get_family(part) != "fixed",
            )
            for edge in graph.member_edges:
                if (
                    edge.part.id in connected_ids
                    and get_family(edge.part) == "connector"
                    and _are_parallel(edge, attachment.parent_edge)
                ):
                    yield edge, attachment.parent_edge


def _find_ground_clamped_edges(graph: NodeGraph) -> Iterator[tuple[Edge, Edge]]:
    """Yield each bar welded to the ground, and each bracket perpendicular to it, with the ground edge."""
    for attachment in graph.attachments:
        if is_surface(attachment.parent_edge.part):
            for edge in (
                edge
                for part in attachment.parts
                if not is_single_node(part)
                for edge in graph.get_edges(part)
            ):
                is_stem = is_bracket(edge) and is_axis_aligned(
                    edge.vector / normalize_vector(attachment.parent_edge.vector)
                )
                if is_stem or (attachment.joint and attachment.joint.kind == "weld" and is_bar(edge.part)):
                    yield edge, attachment.parent_edge


def find_welded_pairs(graph: NodeGraph) -> Iterator[tuple[Edge, Edge]]:
    """Yield the pairs of bars in `graph` that are welded together."""
    for joint in graph.mechanism.joints:
        if joint.kind == "weld":
            bars = filter(is_bar, get_joint_parts(joint, graph.mechanism))
            yield from pairwise(graph.get_edges(bar)[0] for bar in bars)


def find_collinear_pairs(graph: NodeGraph) -> Iterator[tuple[Edge, Edge]]:
    """Yield the pairs of sloping bars in `graph` that are adjacent and collinear, as in a rafter."""
    sloping_bars = [
        edge for edge in graph.member_edges if is_bar(edge.part) and not is_axis_aligned(edge.vector)
    ]
    for first, second in combinations(sloping_bars, 2):
        has_common_node = first.nodes[0] in second.nodes or first.nodes[1] in second.nodes
        if has_common_node and _are_parallel(first, second):
            yield first, second


def _are_parallel(first: Edge, second: Edge) -> bool:
    return (
        abs(compute_cross_product(normalize_vector(first.vector), normalize_vector(second.vector)))
        < MAX_PARALLEL_SIN
    )


def is_bracket(edge: Edge) -> bool:
    """Return whether `edge` belongs to a fixed part other than ground."""
    return get_family(edge.part) == "fixed" and not is_surface(edge.part)


def find_bracket_nodes(graph: NodeGraph) -> set[Node]:
    """Return the nodes of all brackets in `graph`."""
    return {node for edge in graph.member_edges if is_bracket(edge) for node in edge.nodes}


def find_fixed_nodes(graph: NodeGraph) -> set[Node]:
    """Return the nodes of supports, fixed pulleys, brackets and cantilever roots in `graph`."""
    mount_nodes = {
        graph.find_node(part.id, 0) for part in graph.mechanism.parts if get_mount_point(part) is not None
    }
    return mount_nodes | find_bracket_nodes(graph)


def find_hanging_edges(graph: NodeGraph) -> dict[Edge, Node]:
    """Return the edges that only suspend a part or have a free end, each mapped to its outer node."""
    constrained_nodes = find_fixed_nodes(graph) | {attachment.node for attachment in graph.attachments}
    constrained_nodes.update(
        node
        for attachment in graph.attachments
        if is_bar(attachment.parent_edge.part)
        for node in attachment.parent_edge.nodes
    )
    hanging_edges: dict[Edge, Node] = {}
    while True:
        remaining_edges = [edge for edge in graph.member_edges if edge not in hanging_edges]
        node_degrees = Counter(node for edge in remaining_edges for node in edge.nodes)
        leaf_edges = {
            edge: node
            for edge in remaining_edges
            for node in edge.nodes
            if node_degrees[node] == 1 and node not in constrained_nodes
        }
        if not leaf_edges:
            return hanging_edges
        hanging_edges |= leaf_edges


def find_polygonal_ground_edges(graph: NodeGraph) -> list[Edge]:
    """Return the ground edges of `graph` that are not part of a curve."""
    return [edge for edge in graph.ground_edges if len(edge.part.points) <= MAX_POLYGONAL_POINT_COUNT]


def find_ground_junctions(graph: NodeGraph) -> list[Attachment]:
    """Return an attachment for each ground vertex that lies on another ground part."""
    edges = find_polygonal_ground_edges(graph)
    corners = {
        node: (position, edge.part)
        for edge in edges
        for node, position in zip(edge.nodes, (edge.start, edge.end), strict=True)
    }
    return [
        Attachment(node, position, edge, (part,))
        for node, (position, part) in corners.items()
        for edge in edges
        if edge.part is not part and edge.compute_distance(position) <= ENDPOINT_TOLERANCE
    ]


def is_end_wall(graph: NodeGraph, wall: Edge, slope: Edge) -> bool:
    """Return whether `wall` stands perpendicular on `slope`, and is not itself a slope."""
    is_closed = wall.part.points[0] == wall.part.points[-1]
    has_resting_body = any(
        attachment.parent_edge is wall and attachment.can_slide for attachment in graph.attachments
    )
    is_touching = (
        min(
            slope.compute_distance(wall.start),
            slope.compute_distance(wall.end),
            wall.compute_distance(slope.start),
            wall.compute_distance(slope.end),
        )
        <= ENDPOINT_TOLERANCE
    )
    is_perpendicular = (
        abs(compute_dot_product(normalize_vector(wall.vector), normalize_vector(slope.vector)))
        < 2 * MAX_PARALLEL_SIN
    )
    return (
        is_touching
        and is_perpendicular
        and abs(wall.vector) < abs(slope.vector)
        and not (is_closed or has_resting_body)
    )
