"""Iterative solution of the node translations that satisfy the constraints of an edit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from recognizer.errors import InputError
from recognizer.geometry.planar import are_segments_crossing, compute_dot_product, normalize_vector
from sketch.mechanism.edits.constraints.constraints import ConstraintSet, EditRequest, create_edge_terms
from sketch.mechanism.edits.constraints.displacement import Displacement
from sketch.mechanism.edits.constraints.least_squares import (
    Priority,
    SoftConstraint,
    find_unconstrained,
    solve_steps,
)
from sketch.mechanism.edits.constraints.node_graph import (
    Attachment,
    Edge,
    NodeGraph,
    is_horizontal,
    is_single_node,
)
from sketch.mechanism.edits.constraints.relations import find_hanging_edges
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import compute_outline, get_family, get_kind, get_shape
from sketch.mechanism.parts import Part

MAX_ITERATION_COUNT = 30
STEP_TOLERANCE = 1e-7  # this and the following constants are in page units
RESIDUAL_TOLERANCE = 1e-5
MIN_EDGE_LENGTH = 4.0
MAX_TRANSLATION = 2e4
GROUND_MARGIN = 30.0


def solve_edit(constraints: ConstraintSet) -> Displacement:
    """Return the displacement that satisfies `constraints`. Raise InputError if they are infeasible."""
    displacement = _solve_and_validate(constraints)
    if _find_penetrating_body(displacement, constraints.request):
        displacement = _solve_and_validate(
            ConstraintSet(constraints.graph, replace(constraints.request, preserves_hanging_height=True))
        )
        if hanging_body := _find_penetrating_body(displacement, constraints.request):
            raise InputError(f"That would push the {_format_part_name(hanging_body)} into the ground")
    return displacement


def _find_penetrating_body(displacement: Displacement, request: EditRequest) -> Part | None:
    """Return a hanging body that `displacement` moves into the ground or through a floor, or None."""
    graph = displacement.graph
    carried_nodes = set(find_hanging_edges(graph).values()).intersection(displacement.translations) - set(
        request.translations
    )
    for part in graph.mechanism.parts:
        if (
            get_family(part) == "body"
            and is_single_node(part)
            and (node := graph.find_node(part.id)) in carried_nodes
        ):
            initial_outline, translation = compute_outline(part), displacement.translations[node]
            trajectory = [initial_outline[0], initial_outline[0] + translation]
            for ground in graph.ground_edges:
                endpoints = displacement.compute_endpoints(ground)
                can_tunnel = (
                    translation.imag > 0
                    and endpoints == (ground.start, ground.end)
                    and is_horizontal(ground.vector)
                )
                is_colliding = _is_crossing_segment(
                    [position + translation for position in initial_outline], *endpoints
                ) or (can_tunnel and _is_crossing_segment(trajectory, *endpoints))
                if is_colliding and not _is_crossing_segment(initial_outline, ground.start, ground.end):
                    return part
    return None


def _is_crossing_segment(polyline: list[complex], start: complex, end: complex) -> bool:
    return any(are_segments_crossing(*segment, start, end) for segment in pairwise(polyline))


def _solve_and_validate(constraints: ConstraintSet) -> Displacement:
    displacement = _run_newton_iterations(
        constraints,
        Displacement(constraints.graph, constraints.prescribed_translations),
        lambda constraint: True,
    )
    # Infeasible soft constraints keep perturbing the required ones.
    if not _is_feasible(constraints, displacement):
        displacement = _run_newton_iterations(
            constraints, displacement, lambda constraint: constraint.priority == Priority.REQUIRED
        )
    if not _is_feasible(constraints, displacement) or any(
        abs(translation) > MAX_TRANSLATION for translation in displacement.translations.values()
    ):
        raise InputError("That conflicts with the values already set, or with a horizontal or vertical part")
    for edge in constraints.edges:
        reference_edge = constraints.reference_edges.get(edge)
        is_direction_constrained = (
            edge in constraints.reference_edges
            and edge not in constraints.request.directions
            and constraints.request.mode == "reshape"
        )
        expected_direction = normalize_vector(edge.vector) * (
            displacement.compute_rotation(reference_edge) if reference_edge else 1
        )
        length = (
            compute_dot_product(displacement.compute_vector(edge), expected_direction)
            if is_direction_constrained
            else abs(displacement.compute_vector(edge))
        )
        can_collapse = edge in constraints.request.unconstrained_edges or (
            any(edge.radii) and constraints.request.mode == "stretch"
        )
        if length < min(MIN_EDGE_LENGTH, abs(edge.vector) / 2) and not can_collapse:
            raise InputError(f"That would leave no room for the {_format_part_name(edge.part)}")
    for attachment in constraints.graph.attachments:
        displacement = _extend_ground(attachment, displacement, constraints)
    return displacement


def find_rotatable_edges(graph: NodeGraph) -> set[Edge]:
    """Return the bars and strings of `graph` that can rotate when the mechanism moves."""
    constraints = ConstraintSet(graph, EditRequest("move"))
    edges = [edge for edge in graph.member_edges if get_shape(edge.part) in (PartShape.BAR, PartShape.PATH)]
    if not edges:
        return set()
    required_terms = [
        constraint.terms
        for constraint in constraints.linearize_constraints(Displacement(graph, {}))
        if constraint.priority == Priority.REQUIRED
    ]
    unconstrained_flags = find_unconstrained(
        [create_edge_terms(edge, 1j * normalize_vector(edge.vector)) for edge in edges],
        required_terms,
        constraints.column_indices,
    )
    return {edge for edge, can_rotate in zip(edges, unconstrained_flags, strict=True) if can_rotate}


def _run_newton_iterations(
    constraints: ConstraintSet, displacement: Displacement, is_included: Callable[[SoftConstraint], bool]
) -> Displacement:
    for _ in range(MAX_ITERATION_COUNT if constraints.column_indices else 0):
        steps = solve_steps(
            filter(is_included, constraints.linearize_constraints(displacement)), constraints.column_indices
        )
        if not STEP_TOLERANCE < max(map(abs, steps)) < MAX_TRANSLATION:
            break
        translations = {
            node: displacement.translations.get(node, 0j) + step
            for node, step in zip(constraints.column_indices, steps, strict=True)
        }
        displacement = Displacement(constraints.graph, constraints.prescribed_translations | translations)
    return displacement


def _is_feasible(constraints: ConstraintSet, displacement: Displacement) -> bool:
    return all(
        abs(constraint.residual) < RESIDUAL_TOLERANCE
        for constraint in constraints.linearize_constraints(displacement)
        if constraint.priority == Priority.REQUIRED
    )


def _extend_ground(
    attachment: Attachment, displacement: Displacement, constraints: ConstraintSet
) -> Displacement:
    """Extend a free end of a wall or floor if `attachment` has slid past it.

    Raise InputError if a joint has slid past any other end.
    """
    parent_edge, (start, end) = attachment.parent_edge, displacement.compute_endpoints(attachment.parent_edge)
    direction, position = (
        normalize_vector(end - start),
        displacement.transform_point(attachment.node, attachment.position),
    )
    initial_distance = parent_edge.compute_fraction(attachment.position) * abs(parent_edge.vector)
    for node, outward, overshoot, initial_overshoot in (
        (
            parent_edge.nodes[0],
            -direction,
            compute_dot_product(start - position, direction),
            -initial_distance,
        ),
        (
            parent_edge.nodes[1],
            direction,
            compute_dot_product(position - end, direction),
            initial_distance - abs(parent_edge.vector),
        ),
    ):
        if overshoot <= max(initial_overshoot, 0) + MIN_EDGE_LENGTH:
            continue
        if Counter(n for edge in constraints.graph.ground_edges for n in edge.nodes)[node] != 1:
            if attachment.joint is None:
                continue
            part_name, parent_name = map(_format_part_name, (attachment.parts[0], parent_edge.part))
            raise InputError(f"That would take the {part_name} off the end of the {parent_name}")
        extended_translation = displacement.translations.get(node, 0j) + outward * (overshoot + GROUND_MARGIN)
        return Displacement(displacement.graph, displacement.translations | {node: extended_translation})
    return displacement


def _format_part_name(part: Part) -> str:
    return get_kind(part).get_title(part).lower()
