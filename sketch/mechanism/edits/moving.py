"""Dragging of a part or a joint, with connected parts following."""

from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry import Point
from recognizer.geometry.planar import compute_dot_product, normalize_vector, to_complex, to_complex_list
from sketch.mechanism.edits import bar_positions
from sketch.mechanism.edits.annotation_motion import move_annotations_with_parts
from sketch.mechanism.edits.constraints.constraints import (
    ConstraintSet,
    EditRequest,
    create_direction_constraint,
)
from sketch.mechanism.edits.constraints.least_squares import Priority
from sketch.mechanism.edits.constraints.node_graph import Attachment, Edge, Node, NodeGraph
from sketch.mechanism.edits.constraints.relations import find_hanging_edges
from sketch.mechanism.edits.constraints.solver import RESIDUAL_TOLERANCE, solve_edit
from sketch.mechanism.kinds import get_family, is_bar, is_distributed_load, is_support, is_surface
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.references import remove_dangling_references
from sketch.mechanism.settings import ANGLE, LENGTH

SNAP_DISTANCE = 22.0  # a part dragged less than this from its surface or axis stays on it
DRAG_FRACTIONS = (1.0, 0.75, 0.5, 0.25)  # tried in order until the constraints can be satisfied


def move_part(mechanism: Mechanism, part_id: int, offset: Point) -> Mechanism:
    """Drag the part `part_id` by `offset`, in page units. Return `mechanism` unchanged if it cannot move."""
    graph, part = NodeGraph(mechanism), mechanism.parts_by_id[part_id]
    sliding_part = bar_positions.resolve_hanger(graph, part)
    bar_joint = graph.find_parent_bar(part)
    cannot_stretch = is_support(part) and bar_joint is not None and LENGTH.key in bar_joint[1].typed
    should_slide = sliding_part is not part or get_family(part) in ("load", "connector") or cannot_stretch
    if should_slide and (isolation := bar_positions.isolate_attachment(graph, sliding_part)):
        graph, attachment = isolation
        translations = {attachment.node: _project_offset(attachment, to_complex(offset))}
        if sliding_part is not part:
            translations[graph.find_node(part_id)] = translations[attachment.node] + 1j * offset[1]
        return (
            _apply_drag(graph, EditRequest("stretch", translations)) if any(translations.values()) else None
        ) or mechanism
    if is_surface(part):
        return (
            _apply_drag(
                graph, EditRequest("carry", dict.fromkeys(graph.find_part_nodes(part), to_complex(offset)))
            )
            or mechanism
        )
    nodes = {
        *graph.find_part_nodes(part),
        *(attachment.node for attachment in graph.attachments if attachment.parent_edge.part is part),
    }
    nodes = nodes - {node for edge, node in find_hanging_edges(graph).items() if edge.part is part} or nodes
    return _apply_drag(graph, EditRequest("stretch", dict.fromkeys(nodes, to_complex(offset)))) or mechanism


def move_joint(mechanism: Mechanism, joint_id: int, to: Point) -> Mechanism:
    """Drag the joint `joint_id` to the point `to`. Return `mechanism` unchanged if it cannot move."""
    graph, joint = NodeGraph(mechanism), mechanism.joints_by_id[joint_id]
    offset = to_complex(to) - to_complex(joint.at)
    load_ids = [part_id for part_id in joint.parts if get_family(mechanism.parts_by_id[part_id]) == "load"]
    if load_ids and len(joint.parts) == 2:
        return move_part(mechanism, load_ids[0], (offset.real, offset.imag))
    return _apply_drag(graph, EditRequest("stretch", {graph.find_node(joint_id): offset})) or mechanism


def _apply_drag(graph: NodeGraph, request: EditRequest) -> Mechanism | None:
    """Apply the drag `request`, or return None if it is infeasible.

    A pin on an edge slides along it, and a body that is lifted off its surface loses its rest joint.
    """
    translations, lifted_joint_ids = dict(request.translations), set()
    for attachment in graph.attachments:
        if (
            attachment.joint
            and attachment.node in translations
            and not translations.keys() >= set(attachment.parent_edge.nodes)
        ):
            tangential_offset = _project_offset(attachment, translations[attachment.node])
            if (
                attachment.joint.kind == "rest"
                and abs(tangential_offset - translations[attachment.node]) > SNAP_DISTANCE
            ):
                lifted_joint_ids.add(attachment.joint.id)
            else:
                translations[attachment.node] = tangential_offset
    graph.attachments = [
        attachment
        for attachment in graph.attachments
        if not (attachment.joint and attachment.joint.id in lifted_joint_ids)
    ]
    for fraction in DRAG_FRACTIONS:
        try:
            moved_mechanism = _solve_drag(
                graph,
                replace(
                    request,
                    translations={node: translation * fraction for node, translation in translations.items()},
                ),
            )
        except InputError:
            continue
        moved_mechanism = move_annotations_with_parts(graph.mechanism, moved_mechanism)
        joints = tuple(joint for joint in moved_mechanism.joints if joint.id not in lifted_joint_ids)
        return remove_dangling_references(replace(moved_mechanism, joints=joints))
    return None


def _project_offset(attachment: Attachment, offset: complex) -> complex:
    """Return the component of `offset` along the parent edge of `attachment`, clamped to the edge's ends."""
    parent_edge, direction = attachment.parent_edge, normalize_vector(attachment.parent_edge.vector)
    load_endpoints = [
        position
        for part in attachment.parts
        if is_distributed_load(part)
        for position in to_complex_list(part.points[:2])
    ]
    fractions = [
        parent_edge.compute_fraction(position) for position in load_endpoints or [attachment.position]
    ]
    max_backward, max_forward = (
        max(min(fractions), 0) * abs(parent_edge.vector),
        max(1 - max(fractions), 0) * abs(parent_edge.vector),
    )
    return direction * min(max(compute_dot_product(offset, direction), -max_backward), max_forward)


def _solve_drag(graph: NodeGraph, request: EditRequest) -> Mechanism:
    """Solve the drag `request`, snapping edges that are nearly horizontal, vertical or parallel."""
    constraints = ConstraintSet(graph, request)
    displacement = solve_edit(constraints)
    deviations = {
        edge: abs(create_direction_constraint(Priority.REQUIRED, edge, reference_edge, displacement).residual)
        for edge, reference_edge in constraints.reference_edges.items()
    }
    if request.mode == "stretch" and any(
        RESIDUAL_TOLERANCE < deviation < SNAP_DISTANCE for deviation in deviations.values()
    ):
        displacement = solve_edit(
            ConstraintSet(
                graph,
                replace(
                    request,
                    locked_edges={
                        edge for edge, deviation in deviations.items() if deviation < SNAP_DISTANCE
                    },
                ),
            )
        )
    moved_mechanism = bar_positions.rescale_loads(graph, displacement.to_mechanism())
    rotated_edges = [edge for edge, deviation in deviations.items() if deviation >= SNAP_DISTANCE]
    return moved_mechanism.with_parts(
        *(
            _release_constraints(part, graph, rotated_edges, set(request.translations))
            for part in moved_mechanism.parts
            if rotated_edges
        )
    )


def _release_constraints(
    part: Part, graph: NodeGraph, rotated_edges: list[Edge], dragged_nodes: set[Node]
) -> Part:
    """Return `part` without its typed angle if it was rotated, or its assumed guide if dragged laterally."""
    if ANGLE.key in part.typed and any(edge.part.id == part.id for edge in rotated_edges):
        return replace(part, typed={key: value for key, value in part.typed.items() if key != ANGLE.key})
    connector_nodes = {node for edge in rotated_edges if not is_bar(edge.part) for node in edge.nodes}
    if part.assumed.get("motion") == "guided" and connector_nodes & dragged_nodes & set(
        graph.find_part_nodes(part)
    ):
        return replace(part, assumed={key: value for key, value in part.assumed.items() if key != "motion"})
    return part
