"""Positions of loads, supports, boxes and hangers along a bar, measured from its left end."""

from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_points,
)
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.edits.constraints.node_graph import (
    POSITION_KEY,
    Attachment,
    Edge,
    NodeGraph,
    is_horizontal,
)
from sketch.mechanism.edits.constraints.relations import find_hanging_edges
from sketch.mechanism.kinds import get_family, is_bar, is_distributed_load
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.settings import Quantity

POSITION = Quantity(POSITION_KEY, "Distance along the bar", "a", "m", None, (0, 1e3), (0, 1))
LOAD_END_POSITIONS = (
    replace(POSITION, key="from_m", label="Starts at"),
    replace(POSITION, key="to_m", label="Ends at"),
)
RELATIVE_TOLERANCE = 1e-9
MIN_LOAD_LENGTH = 4.0


def compute_distance_along(bar: Edge, position: complex) -> float:
    """Return the distance of `position` along `bar` from its left end, in page units."""
    return abs(bar.vector) * (
        1 - bar.compute_fraction(position) if bar.is_reversed else bar.compute_fraction(position)
    )


def compute_positive_direction(bar: Edge) -> complex:
    """Return the unit direction in which distances along `bar` increase."""
    return -normalize_vector(bar.vector) if bar.is_reversed else normalize_vector(bar.vector)


def resolve_hanger(graph: NodeGraph, part: Part) -> Part:
    """Return the vertical connector by which `part` hangs from a bar, or else `part` itself."""
    if get_family(part) == "body" and not is_bar(part):
        for edge, node in find_hanging_edges(graph).items():
            if (
                node == graph.find_node(part.id)
                and is_horizontal(1j * edge.vector)
                and graph.find_parent_bar(edge.part)
            ):
                return edge.part
    return part


def list_position_fields(graph: NodeGraph, part: Part) -> list[tuple[Quantity, float]]:
    """Return the quantities that position `part` along its bar, with their values in metres."""
    if not (bar_joint := graph.find_parent_bar(resolve_hanger(graph, part))):
        return []
    bar, units_per_m = graph.get_edges(bar_joint[1])[0], graph.mechanism.units_per_m
    length_m = abs(bar.vector) / units_per_m
    positions = (
        to_complex_list(part.points[:2]) if is_distributed_load(part) else [to_complex(bar_joint[0].at)]
    )
    distances_m = sorted(
        round(compute_distance_along(bar, position) / units_per_m, 12) + 0.0 for position in positions
    )
    allowed_range = min(0, distances_m[0]), max(length_m, distances_m[-1]) * (1 + RELATIVE_TOLERANCE)
    quantities = LOAD_END_POSITIONS if is_distributed_load(part) else (POSITION,)
    return [
        (replace(quantity, allowed_range=allowed_range, slider_range=(0, length_m)), distance_m)
        for quantity, distance_m in zip(quantities, distances_m, strict=True)
    ]


def isolate_attachment(graph: NodeGraph, part: Part) -> tuple[NodeGraph, Attachment] | None:
    """Return a graph in which `part` can slide along its bar alone, and its attachment there, or None.

    Other parts that shared its pin stay on the original joint.
    """
    if not (bar_joint := graph.find_parent_bar(part)):
        return None
    (joint, bar), mechanism = bar_joint, graph.mechanism
    if len(joint.parts) > 2:
        remaining_joint = replace(
            joint, parts=tuple(part_id for part_id in joint.parts if part_id != part.id)
        )
        joint = replace(joint, id=mechanism.next_id, parts=(part.id, bar.id))
        joints = (
            *(
                remaining_joint if old_joint.id == remaining_joint.id else old_joint
                for old_joint in mechanism.joints
            ),
            joint,
        )
        mechanism = replace(mechanism, joints=joints, next_id=joint.id + 1)
    graph = NodeGraph(mechanism, [part.id])
    return next(
        (
            (graph, attachment)
            for attachment in graph.attachments
            if attachment.joint is joint and attachment.parent_edge.part is bar
        ),
        None,
    )


def set_load_end(graph: NodeGraph, load: Part, key: str, distance: float) -> Mechanism:
    """Move the end `key` of `load` to `distance` along its bar, in page units.

    If it passes the other end, that end moves too, unless its position was typed.
    """
    bar = _find_loaded_bar(graph, load)
    end_distances, end_index = _compute_end_distances(bar, load), int(key == LOAD_END_POSITIONS[1].key)
    other_end_distance = min(
        max(end_distances[1 - end_index] + distance - end_distances[end_index], 0), abs(bar.vector)
    )
    end_distances[end_index] = distance
    if (
        end_distances[1] - end_distances[0] < MIN_LOAD_LENGTH
        and LOAD_END_POSITIONS[1 - end_index].key not in load.typed
    ):
        end_distances[1 - end_index] = other_end_distance
    return _set_load_extent(graph.mechanism, load, bar, end_distances)


def rescale_loads(old_graph: NodeGraph, mechanism: Mechanism, scale_factor: float = 1.0) -> Mechanism:
    """Return `mechanism` with the distributed loads adjusted on bars whose length differs from `old_graph`.

    Each load end keeps its fraction of the bar. A typed distance is multiplied by `scale_factor` instead.
    """
    loads = [
        part
        for part in old_graph.mechanism.parts
        if is_distributed_load(part) and old_graph.find_parent_bar(part)
    ]
    new_graph = NodeGraph(mechanism) if loads else old_graph
    for load in loads:
        old_bar = _find_loaded_bar(old_graph, load)
        bar = new_graph.get_edges(mechanism.parts_by_id[old_bar.part.id])[0]
        length_ratio = abs(bar.vector) / abs(old_bar.vector)
        if abs(length_ratio - 1) + abs(scale_factor - 1) > RELATIVE_TOLERANCE:
            end_fields = zip(_compute_end_distances(old_bar, load), LOAD_END_POSITIONS, strict=True)
            new_distances = [
                end_distance * (scale_factor if quantity.key in load.typed else length_ratio)
                for end_distance, quantity in end_fields
            ]
            if new_distances[1] > max(
                abs(bar.vector), _compute_end_distances(old_bar, load)[1] * length_ratio
            ) * (1 + RELATIVE_TOLERANCE):
                raise InputError("That would take the load off the end of its bar")
            mechanism = _set_load_extent(mechanism, mechanism.parts_by_id[load.id], bar, new_distances)
    return mechanism


def _find_loaded_bar(graph: NodeGraph, load: Part) -> Edge:
    joined_parts = (
        part
        for joint in graph.mechanism.get_joints(load.id)
        for part in get_joint_parts(joint, graph.mechanism)
    )
    return graph.get_edges(next(filter(is_bar, joined_parts)))[0]


def _compute_end_distances(bar: Edge, load: Part) -> list[float]:
    return sorted(compute_distance_along(bar, position) for position in to_complex_list(load.points[:2]))


def _set_load_extent(mechanism: Mechanism, load: Part, bar: Edge, end_distances: list[float]) -> Mechanism:
    if end_distances[1] - end_distances[0] < MIN_LOAD_LENGTH:
        raise InputError("A load must end to the right of where it starts")
    (start, end, tail), direction = to_complex_list(load.points), compute_positive_direction(bar)
    target_distances = (
        end_distances if compute_dot_product(end - start, direction) > 0 else end_distances[::-1]
    )
    tips = [
        tip + direction * (target_distance - compute_distance_along(bar, tip))
        for tip, target_distance in zip((start, end), target_distances, strict=True)
    ]
    joints = tuple(
        replace(joint, at=to_point(compute_centroid(tips)))
        if load.id in joint.parts and len(joint.parts) == 2
        else joint
        for joint in mechanism.joints
    )
    return replace(mechanism, joints=joints).with_parts(
        replace(load, points=to_points([*tips, tail + tips[0] - start]))
    )
