"""A part's length, angle and position along a bar, which are stored as geometry, not as settings.

Each is also recorded in the part's typed values, so that later edits preserve it.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list, to_points
from sketch.mechanism.edits import angles, bar_positions, wheel_sizes
from sketch.mechanism.edits.constraints.constraints import ConstraintSet, EditRequest
from sketch.mechanism.edits.constraints.node_graph import Edge, NodeGraph, is_single_node
from sketch.mechanism.edits.constraints.relations import find_collinear_pairs
from sketch.mechanism.edits.constraints.solver import find_rotatable_edges, solve_edit
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    get_family,
    get_kind,
    get_shape,
    is_bar,
    is_distributed_load,
    is_surface,
)
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.settings import ANGLE, LENGTH, Quantity

POSITION_TOLERANCE = 1e-4  # page units


def list_dimensions(mechanism: Mechanism, part: Part) -> list[tuple[Quantity, float]]:
    """Return the geometric quantities that can be set on `part`, with their current values."""
    graph, dimensions = NodeGraph(mechanism), []
    if get_shape(part) is PartShape.ARROW:
        tail, tip = to_complex_list(part.points)
        dimensions.append(
            (angles.ARROW_ANGLE, angles.compute_display_angle_deg(angles.ARROW_ANGLE, tip - tail))
        )
    elif is_surface(part):
        dimensions += [
            (q, angles.compute_display_angle_deg(q, face.vector))
            for q, face in angles.find_adjustable_slopes(graph, part).items()
        ]
    elif get_kind(part).is_straight(part) and not is_single_node(part) and get_family(part) != "fixed":
        edge = graph.get_edges(part)[0]
        angle_quantity = angles.select_angle_quantity(graph, edge)
        dimensions.append((LENGTH, abs(edge.vector) / mechanism.units_per_m))
        dimensions.append(
            (
                angle_quantity,
                angles.compute_display_angle_deg(
                    angle_quantity, edge.vector * angles.compute_outward_sign(graph, edge)
                ),
            )
        )
    dimensions += wheel_sizes.list_radius_fields(mechanism, part).items()
    return dimensions + bar_positions.list_position_fields(graph, part)


def set_dimension(mechanism: Mechanism, part: Part, quantity: Quantity, value: float) -> Mechanism:
    """Return `mechanism` reshaped so that the geometric `quantity` of `part` equals `value`."""
    if quantity in wheel_sizes.list_radius_fields(mechanism, part):
        return wheel_sizes.set_radius(mechanism, part, quantity, value)
    graph = NodeGraph(mechanism)
    if is_surface(part):
        face = angles.find_adjustable_slopes(graph, part)[quantity]
        sign = -1 if face.is_reversed else 1
        return _reshape_mechanism(
            graph,
            EditRequest(
                directions={face: sign * angles.compute_target_direction(quantity, sign * face.vector, value)}
            ),
        )
    if quantity.key == LENGTH.key:
        mechanism = _set_length(graph, part, value)
    elif quantity.key == ANGLE.key and get_shape(part) is PartShape.ARROW:
        mechanism = _set_arrow_angle(mechanism, part, value)
    elif quantity.key == ANGLE.key:
        mechanism = _set_angle(graph, graph.get_edges(part)[0], quantity, value)
    elif is_distributed_load(part):
        mechanism = bar_positions.set_load_end(graph, part, quantity.key, value * mechanism.units_per_m)
    else:
        part = bar_positions.resolve_hanger(graph, part)
        mechanism = _set_position(graph, part, value * mechanism.units_per_m)
    part = mechanism.parts_by_id[part.id]
    return mechanism.with_parts(replace(part, typed={**part.typed, quantity.key: value}))


def _set_length(graph: NodeGraph, part: Part, length_m: float) -> Mechanism:
    """Set the length of `part`. The first typed length sets the page scale; later ones reshape."""
    mechanism, edge = graph.mechanism, graph.get_edges(part)[0]
    if any(LENGTH.key in other.typed for other in mechanism.parts if other is not part):
        return _reshape_mechanism(graph, EditRequest(lengths={edge: length_m * mechanism.units_per_m}))
    units_per_m = abs(edge.vector) / length_m
    scale_factor = units_per_m / mechanism.units_per_m
    mechanism = _reshape_mechanism(
        graph, EditRequest(lengths={edge: abs(edge.vector)}, scale_factor=scale_factor)
    )
    rescaled_parts = (
        replace(
            p, assumed={k: float(v) / scale_factor if _is_length(p, k) else v for k, v in p.assumed.items()}
        )
        for p in mechanism.parts
    )
    return replace(mechanism, parts=tuple(rescaled_parts), units_per_m=units_per_m)


def _is_length(part: Part, key: str) -> bool:
    return any(quantity.key == key and quantity.unit == "m" for quantity in get_kind(part).quantities)


def _set_angle(graph: NodeGraph, edge: Edge, quantity: Quantity, degrees: float) -> Mechanism:
    """Set the angle of `edge` by moving the mechanism if `edge` can rotate, and otherwise by reshaping it."""
    sign = angles.compute_outward_sign(graph, edge)
    directions = {edge: sign * angles.compute_target_direction(quantity, sign * edge.vector, degrees)}
    if edge in find_rotatable_edges(graph):
        typed_angle_edges = [other for other in graph.member_edges if ANGLE.key in other.part.typed]
        with suppress(InputError):
            return solve_edit(
                ConstraintSet(
                    graph, EditRequest("move", directions=directions, locked_edges=typed_angle_edges)
                )
            ).to_mechanism()
    rotation, collinear_pairs = (
        directions[edge] / normalize_vector(edge.vector),
        list(find_collinear_pairs(graph)),
    )
    while pair := next(
        (pair for pair in collinear_pairs if (pair[0] in directions) != (pair[1] in directions)), None
    ):
        directions |= {bar: normalize_vector(bar.vector) * rotation for bar in pair}
    return _reshape_mechanism(graph, EditRequest(directions=directions))


def _set_position(graph: NodeGraph, part: Part, distance: float) -> Mechanism:
    input_error = InputError("It cannot slide there and keep the values already set")
    if not (isolation := bar_positions.isolate_attachment(graph, part)):
        raise input_error
    graph, attachment = isolation
    bar = attachment.parent_edge
    translation = bar_positions.compute_positive_direction(bar) * (
        distance - bar_positions.compute_distance_along(bar, attachment.position)
    )
    translations = {**dict.fromkeys(bar.nodes, 0j), attachment.node: translation}
    typed_angle_edges = [edge for edge in graph.member_edges if ANGLE.key in edge.part.typed]
    displacement = solve_edit(
        ConstraintSet(graph, EditRequest("stretch", translations, locked_edges=typed_angle_edges))
    )
    if any(
        abs(displacement.translations.get(node, 0j) - requested) > POSITION_TOLERANCE
        for node, requested in translations.items()
    ):
        raise input_error
    return bar_positions.rescale_loads(graph, displacement.to_mechanism())


def _reshape_mechanism(graph: NodeGraph, request: EditRequest) -> Mechanism:
    bars = [edge for edge in find_rotatable_edges(graph) if is_bar(edge.part)]
    node_degrees = Counter(node for bar in bars for node in bar.nodes)
    linkage_bars = [bar for bar in bars if any(node_degrees[node] > 1 for node in bar.nodes)]
    cranks = _find_driving_cranks(graph, linkage_bars) if request.lengths else []
    request = replace(request, unconstrained_edges=linkage_bars, driving_edges=cranks)
    displacement = solve_edit(ConstraintSet(graph, request))
    return bar_positions.rescale_loads(graph, displacement.to_mechanism(), request.scale_factor)


def _find_driving_cranks(graph: NodeGraph, linkage_bars: list[Edge]) -> list[Edge]:
    """Return the cranks among `linkage_bars` that have a typed angle or a curved arrow, else the shortest."""
    mechanism = graph.mechanism
    cranks = [bar for bar in linkage_bars if angles.select_angle_quantity(graph, bar) is ANGLE]
    driven_ids = {
        part_id
        for part in mechanism.parts
        if get_shape(part) is PartShape.CURVED_ARROW
        for joint in mechanism.get_joints(part.id)
        for part_id in joint.parts
    }
    driven_cranks = [bar for bar in cranks if bar.part.id in driven_ids or ANGLE.key in bar.part.typed]
    return driven_cranks or sorted(cranks, key=lambda bar: abs(bar.vector))[:1]


def _set_arrow_angle(mechanism: Mechanism, arrow: Part, degrees: float) -> Mechanism:
    tail, tip = to_complex_list(arrow.points)
    centre = next((to_complex(joint.at) for joint in mechanism.get_joints(arrow.id)), tip)
    rotation = angles.compute_target_direction(angles.ARROW_ANGLE, tip - tail, degrees) / normalize_vector(
        tip - tail
    )
    return mechanism.with_parts(
        replace(arrow, points=to_points(centre + (end - centre) * rotation for end in (tail, tip)))
    )
