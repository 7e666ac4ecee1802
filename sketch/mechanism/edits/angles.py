"""Displayed angles: unsigned, measured from horizontal or vertical, and independent of the quadrant."""

import cmath
import math
from dataclasses import replace

from sketch.mechanism.connections import find_reachable_parts
from sketch.mechanism.edits.constraints.node_graph import Edge, NodeGraph, is_axis_aligned, is_horizontal
from sketch.mechanism.edits.constraints.relations import (
    find_fixed_nodes,
    find_hanging_edges,
    find_polygonal_ground_edges,
    is_end_wall,
)
from sketch.mechanism.edits.constraints.solver import find_rotatable_edges
from sketch.mechanism.kinds import get_family, get_kind, is_bar
from sketch.mechanism.parts import Part
from sketch.mechanism.settings import ANGLE, Quantity

# The slider ranges exclude horizontal and vertical, where the quadrant would be lost.
INCLINATION = replace(ANGLE, allowed_range=(-90, 90), slider_range=(5, 85))
ARROW_ANGLE = replace(ANGLE, slider_range=(5, 85))
PENDULUM_ANGLE = replace(ANGLE, label="Angle from vertical", allowed_range=(-180, 180), slider_range=(5, 90))
SLOPE = replace(ANGLE, label="Slope", allowed_range=(0, 90), slider_range=(5, 60))
WEDGE_SLOPE = replace(SLOPE, allowed_range=(1, 85))
DOUBLE_INCLINE_SLOPES = (
    replace(WEDGE_SLOPE, label="Left slope"),
    replace(WEDGE_SLOPE, key="right_deg", label="Right slope"),
)


def compute_display_angle_deg(quantity: Quantity, vector: complex) -> float:
    """Return the angle of `vector` in the convention of `quantity`."""
    if quantity is PENDULUM_ANGLE:
        return abs(_compute_angle_deg(vector / 1j))
    return _compute_angle_deg(vector if quantity is ANGLE else complex(abs(vector.real), -abs(vector.imag)))


def compute_target_direction(quantity: Quantity, vector: complex, degrees: float) -> complex:
    """Return the direction of `vector` after its angle `quantity` is set to `degrees`.

    The quadrant is preserved. For a horizontal `vector`, negative `degrees` point downward.
    """
    unit_vector = cmath.rect(1, -math.radians(degrees))
    is_leftward = vector.real < 0 and not is_horizontal(1j * vector)
    if quantity is PENDULUM_ANGLE:
        return 1j * (unit_vector.conjugate() if is_leftward and degrees > 0 else unit_vector)
    if quantity is ANGLE or abs(degrees) > 90:
        return unit_vector
    is_downward = (
        degrees < 0 if is_horizontal(vector) else vector.imag > 0 or (quantity is ARROW_ANGLE and degrees < 0)
    )
    return complex(
        -unit_vector.real if is_leftward else unit_vector.real,
        abs(unit_vector.imag) * (1 if is_downward else -1),
    )


def select_angle_quantity(graph: NodeGraph, edge: Edge) -> Quantity:
    """Return the angle convention of `edge`.

    It is from vertical if `edge` carries a ball, and a full circle anticlockwise from horizontal for a crank.
    """
    balls = [part for part in graph.mechanism.parts if get_kind(part).is_ball]
    if any(graph.find_node(ball.id) in edge.nodes for ball in balls):
        return PENDULUM_ANGLE
    linked_nodes = {
        node
        for other in graph.member_edges
        if other is not edge and is_bar(other.part)
        for node in other.nodes
    }
    fixed_node_set = find_fixed_nodes(graph)
    is_mounted = any(
        inner_node in fixed_node_set and outer_node in linked_nodes
        for inner_node, outer_node in (edge.nodes, edge.nodes[::-1])
    )
    is_crank = is_mounted and is_bar(edge.part) and edge not in find_hanging_edges(graph)
    return ANGLE if is_crank and edge in find_rotatable_edges(graph) else INCLINATION


def compute_outward_sign(graph: NodeGraph, edge: Edge) -> int:
    """Return 1 if the start of `edge` is the end nearer to a support, else -1."""
    mechanism = graph.mechanism
    fixed_ids = [part.id for part in mechanism.parts if get_family(part) == "fixed"]
    joints, kind = mechanism.get_joints(edge.part.id), get_kind(edge.part)
    if kind.is_beam and not kind.is_clamped:
        joints = []  # a beam is measured from its left end, wherever its supports are
    for part_id in find_reachable_parts(mechanism, fixed_ids, lambda joint, part: part.id != edge.part.id):
        for joint in joints:
            if part_id in joint.parts and graph.find_node(joint.id) in edge.nodes:
                return 1 if graph.find_node(joint.id) == edge.nodes[0] else -1
    return 1 if kind.is_clamped or edge.end.real >= edge.start.real else -1


def find_adjustable_slopes(graph: NodeGraph, ground: Part) -> dict[Quantity, Edge]:
    """Return the faces of `ground` whose slope can be set, indexed by quantity."""
    faces = [edge for edge in find_polygonal_ground_edges(graph) if edge.part is ground]
    if len(faces) == 1:
        inclines = [edge for edge in graph.ground_edges if not is_axis_aligned(edge.vector)]
        return {} if any(is_end_wall(graph, faces[0], edge) for edge in inclines) else {SLOPE: faces[0]}
    sloping_faces = [face for face in faces if not is_axis_aligned(face.vector)]
    sloping_faces = [
        face for face in sloping_faces if not any(is_end_wall(graph, face, other) for other in sloping_faces)
    ]
    sloping_faces.sort(key=lambda face: (face.start + face.end).real)
    quantities = {1: (WEDGE_SLOPE,), 2: DOUBLE_INCLINE_SLOPES}.get(len(sloping_faces), ())
    return dict(zip(quantities, sloping_faces, strict=False))


def _compute_angle_deg(vector: complex) -> float:
    """Return the angle of the page-space `vector`, anticlockwise on screen from horizontal."""
    return round(-math.degrees(cmath.phase(vector)), 6) + 0.0
