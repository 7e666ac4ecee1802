"""The constraints that keep joined and touching parts together while a figure is reshaped."""

import cmath

import numpy as np

from recognizer.geometry.planar import compute_line_angle_deg, to_complex, to_complex_list, to_line_frame
from recognizer.geometry.stroke import Floats
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_family, get_shape, has_option, is_bar, is_point_mass, is_surface
from sketch.mechanism.parts import Joint, Part
from sketch.reading.dimensions.skeleton import Edge, Skeleton, measure_angle
from sketch.reading.dimensions.solver import Expression, Priority, Values

END_TOLERANCE = 12.0  # page units, plus a bar's half thickness; a joint this near an end is at that end
TOUCH_TOLERANCE = 6.0
MAX_FOOT_CLEARANCE = 36.0  # a support this near the ground stands on it, on its wheels
MAX_HALF_THICKNESS = 8.0  # of a bar in a dimensioned figure, whose loads act on its centre line
MAX_MIDPOINT_ERROR = 0.025  # of an edge's length
MIDPOINT_RANK, END_RANK = 4.0, 2.0


def attach_parts(skeleton: Skeleton) -> None:
    """Add to `skeleton` a point for each joint, and the constraints that hold its parts there."""
    mechanism = skeleton.mechanism
    for joint in mechanism.joints:
        parts, at = get_joint_parts(joint, mechanism), to_complex(joint.at)
        if joint.kind == "wrap":
            skeleton.joint_points[joint.id] = skeleton.follow_disc(parts[1], at)
        elif joint.kind in ("pin", "weld"):
            _attach_pin(skeleton, joint, parts)
        elif joint.kind == "slot":
            _attach_slot(skeleton, joint, parts)
        else:
            _attach_contact(skeleton, joint, parts)
    surfaces = [part for part in mechanism.parts if is_surface(part)]
    for part in mechanism.parts:
        is_guided = any(joint.kind == "slide" for joint in mechanism.get_joints(part.id))
        if get_family(part) == "fixed" or is_guided:
            _attach_to_surfaces(skeleton, part, surfaces)


def get_half_thickness(part: Part) -> float:
    """Return the half thickness that `part` has after reshaping, or 0 if it is no bar."""
    return min(part.radius, MAX_HALF_THICKNESS) if get_shape(part) is PartShape.BAR else 0.0


def keep_on_edge(
    skeleton: Skeleton, point: Expression, drawn: complex, edge: Edge, offset: Expression
) -> None:
    """Keep `point` at `offset` to the right of `edge`, and prefer its drawn fraction of the way along it."""
    problem, length = skeleton.problem, abs(edge.drawn_vector)
    fraction = to_line_frame(drawn, edge.drawn_start, edge.drawn_end).real / length

    def measure_station(values: Values, fraction: float = fraction) -> Floats:
        return edge.to_local(point(values), values).real - fraction * np.abs(edge.compute_vector(values))

    problem.require(Priority.JOINT, lambda values: edge.to_local(point(values), values).imag - offset(values))
    nearest_end = float(fraction > 0.5)
    if edge.is_curved:
        problem.require(Priority.PRIOR, lambda values: 30 * measure_station(values))
    elif abs(fraction - nearest_end) * length < END_TOLERANCE + edge.part.radius:
        problem.require(Priority.CONVENTION, lambda values: measure_station(values, nearest_end), END_RANK)
    elif abs(fraction - 0.5) < MAX_MIDPOINT_ERROR and get_family(edge.part) == "body":
        problem.require(Priority.CONVENTION, lambda values: measure_station(values, 0.5), MIDPOINT_RANK)
    problem.require(Priority.PRIOR, lambda values: 0.5 * measure_station(values))


def _attach_slot(skeleton: Skeleton, joint: Joint, parts: list[Part]) -> None:
    """Keep the pin of a slot on its parts, and at its drawn distance from each wall of a fixed slot."""
    at = to_complex(joint.at)
    point = skeleton.joint_points[joint.id] = skeleton.problem.add_variable(at)
    for part in (part for part in parts if not is_surface(part)):
        _attach_point(skeleton, point, at, part)
    for wall in filter(is_surface, skeleton.mechanism.parts) if any(map(is_surface, parts)) else ():
        edge = min(skeleton.edges[wall.id], key=lambda edge: edge.compute_distance(at), default=None)
        if edge and (wall in parts or edge.compute_distance(at) < MAX_FOOT_CLEARANCE):
            _keep_touching(skeleton, point, at, edge, edge.compute_distance(at))


def _attach_pin(skeleton: Skeleton, joint: Joint, parts: list[Part]) -> None:
    at = to_complex(joint.at)
    wrapped_wheels = [
        other.parts[1]
        for part in parts
        for other in skeleton.mechanism.get_joints(part.id)
        if other.kind == "wrap" and other.parts[0] in joint.parts and other.parts[1] in joint.parts
    ]
    if wrapped_wheels:  # the end of a wound rope, which already follows its drum
        skeleton.joint_points[joint.id] = skeleton.follow_disc(
            skeleton.mechanism.parts_by_id[wrapped_wheels[0]], at
        )
        return
    point = skeleton.joint_points[joint.id] = skeleton.problem.add_variable(at)
    is_axle = any(has_option(part, "acts_as", "wheel") for part in parts)  # which may be below its bar
    for part in parts:
        if get_shape(part) is PartShape.ARROW_ROW:
            _attach_distributed_load(skeleton, part, [other for other in parts if other is not part], point)
        elif (
            is_bar(part)
            and is_axle
            and (edge := skeleton.edges[part.id][0]).compute_distance(at) > END_TOLERANCE
        ):
            _keep_touching(skeleton, point, at, edge, edge.compute_distance(at))
        else:
            _attach_point(skeleton, point, at, part)
    # A disc on a bar's end is in line with the bar.
    discs = [part for part in parts if get_shape(part) is PartShape.DISC and not is_point_mass(part)]
    for edge in (edge for part in parts if is_bar(part) for edge in skeleton.edges[part.id]):
        for disc in discs:
            offset = to_complex(disc.points[0]) - at
            if abs(offset) > END_TOLERANCE and compute_line_angle_deg(offset, edge.drawn_vector) < 10:
                _align_with_edge(skeleton, skeleton.points[disc.id][0], edge)


def _align_with_edge(skeleton: Skeleton, point: Expression, edge: Edge) -> None:
    skeleton.problem.require(Priority.CONVENTION, lambda values: edge.to_local(point(values), values).imag)


def _attach_point(skeleton: Skeleton, point: Expression, at: complex, part: Part) -> None:
    """Keep `point`, which is drawn at `at`, on `part`."""
    shape, points, drawn = get_shape(part), skeleton.points[part.id], to_complex_list(part.points)
    problem = skeleton.problem

    def coincide(other: Expression, offset: complex = 0j) -> None:
        problem.require(Priority.JOINT, lambda values: point(values) - other(values) - offset)

    index = min(range(len(drawn)), key=lambda index: abs(drawn[index] - at))
    if shape is PartShape.DISC:
        _attach_to_disc(skeleton, point, at, part)
    elif shape is PartShape.CURVED_ARROW or has_option(part, "acts_as", "velocity"):
        index = index if shape is PartShape.ARROW else 0
        coincide(points[index], at - drawn[index] if abs(at - drawn[index]) > END_TOLERANCE else 0j)
    elif shape is PartShape.SUPPORT:
        coincide(points[0])
    elif shape in (PartShape.SEGMENT, PartShape.ARROW, PartShape.PATH) or get_family(part) == "connector":
        coincide(points[0 if abs(drawn[0] - at) < abs(drawn[-1] - at) else -1])
    elif abs(drawn[index] - at) < END_TOLERANCE + part.radius and shape is not PartShape.SURFACE:
        coincide(points[index])
    elif edges := skeleton.edges[part.id]:
        edge = min(edges, key=lambda edge: edge.compute_distance(at))
        local = to_line_frame(at, edge.drawn_start, edge.drawn_end)
        if shape is PartShape.BAR and not 0 < local.real < abs(edge.drawn_vector):
            coincide(points[index])
        elif not shape.is_polygon or edge.compute_distance(at) < TOUCH_TOLERANCE:
            keep_on_edge(skeleton, point, at, edge, lambda _: 0.0)
        else:
            basis = np.array([drawn[1] - drawn[0], drawn[-1] - drawn[0]])
            u, v = np.linalg.lstsq([basis.real, basis.imag], [(at - drawn[0]).real, (at - drawn[0]).imag])[0]
            origin, first, last = points[0], points[1], points[-1]
            problem.require(
                Priority.CONVENTION,
                lambda values: (
                    point(values) - ((1 - u - v) * origin(values) + u * first(values) + v * last(values))
                ),
                MIDPOINT_RANK,
            )


def _attach_to_disc(skeleton: Skeleton, point: Expression, at: complex, disc: Part) -> None:
    problem, centre, offset = skeleton.problem, skeleton.points[disc.id][0], at - to_complex(disc.points[0])
    drawn_radius, radius = skeleton.find_radius(disc, abs(offset))
    if is_point_mass(disc) or abs(offset) < min(END_TOLERANCE, disc.radius / 2):
        problem.require(Priority.JOINT, lambda values: point(values) - centre(values))
        return

    def compute_offset(values: Values) -> Values:
        return point(values) - centre(values)

    if abs(abs(offset) - drawn_radius) < TOUCH_TOLERANCE:
        problem.require(Priority.JOINT, lambda values: np.abs(compute_offset(values)) - radius(values))
    follower = skeleton.follow_disc(disc, at)
    problem.require(Priority.PRIOR, lambda values: point(values) - follower(values))
    axis = 1j ** round(cmath.phase(offset) / (cmath.pi / 2))
    if compute_line_angle_deg(offset, axis) < 6:
        problem.require(Priority.CONVENTION, measure_angle(lambda _: axis, compute_offset, 1), 1.5)


def _attach_distributed_load(
    skeleton: Skeleton, load: Part, bodies: list[Part], joint_point: Expression
) -> None:
    start, end, _ = skeleton.points[load.id]
    skeleton.problem.require(
        Priority.PRIOR, lambda values: joint_point(values) - (start(values) + end(values)) / 2
    )
    edges = [edge for body in bodies for edge in skeleton.edges[body.id]]
    for point, drawn in zip((start, end), to_complex_list(load.points[:2]), strict=True):
        if edges:
            edge = min(edges, key=lambda edge: edge.compute_distance(drawn))
            _keep_touching(skeleton, point, drawn, edge, get_half_thickness(edge.part))


def _keep_touching(
    skeleton: Skeleton, point: Expression, drawn: complex, edge: Edge, distance: float
) -> None:
    """Keep `point` at `distance` from `edge`, on the side on which it is drawn."""
    offset = np.copysign(distance, to_line_frame(drawn, edge.drawn_start, edge.drawn_end).imag)
    keep_on_edge(skeleton, point, drawn, edge, lambda _: offset)


def _attach_contact(skeleton: Skeleton, joint: Joint, parts: list[Part]) -> None:
    """Keep the parts of a rest, slide or mesh joint in contact."""
    at, problem = to_complex(joint.at), skeleton.problem
    discs = [part for part in parts if get_shape(part) is PartShape.DISC]
    if len(discs) == 2:
        (first, (first_drawn, first_radius)), (second, (second_drawn, second_radius)) = (
            (skeleton.points[disc.id][0], skeleton.find_radius(disc, abs(at - to_complex(disc.points[0]))))
            for disc in discs
        )
        vector = to_complex(discs[1].points[0]) - to_complex(discs[0].points[0])
        sign = 1 if abs(vector) > max(first_drawn, second_drawn) else -1  # -1: one is inside the other
        problem.require(
            Priority.JOINT,
            lambda values: (
                np.abs(second(values) - first(values))
                - np.abs(first_radius(values) + sign * second_radius(values))
            ),
        )
        problem.require(
            Priority.PRIOR, measure_angle(lambda _: vector, lambda values: second(values) - first(values), 1)
        )
        skeleton.joint_points[joint.id] = skeleton.follow_disc(discs[0], at)
    elif discs and len(parts) == 2:
        skeleton.joint_points[joint.id] = _attach_wheel(skeleton, discs[0], parts[parts[0] is discs[0]], at)
    else:
        skeleton.joint_points[joint.id] = skeleton.points[parts[0].id][0]
        if edges := skeleton.edges[parts[0].id]:
            edge = min(edges, key=lambda edge: edge.compute_distance(at))
            relative = (at - edge.drawn_start) / edge.drawn_vector
            skeleton.joint_points[joint.id] = lambda values: (
                edge.start(values) + relative * edge.compute_vector(values)
            )
        if len(parts) == 2 and not _attach_vertices(skeleton, parts[0], parts[1], joint):
            _attach_vertices(skeleton, parts[1], parts[0], joint)


def _attach_wheel(skeleton: Skeleton, disc: Part, other: Part, at: complex) -> Expression:
    """Keep `disc` tangent to the edge of `other` at `at`, and return the point of contact."""
    centre, drawn_centre = skeleton.points[disc.id][0], to_complex(disc.points[0])
    if not (edges := skeleton.edges[other.id]):
        return skeleton.follow_disc(disc, at)
    edge = min(edges, key=lambda edge: edge.compute_distance(at))
    _, radius = skeleton.find_radius(disc, abs(at - drawn_centre))
    sign = np.copysign(1, to_line_frame(drawn_centre, edge.drawn_start, edge.drawn_end).imag)
    keep_on_edge(
        skeleton,
        centre,
        drawn_centre,
        edge,
        lambda values: sign * (radius(values) + get_half_thickness(other)),
    )
    return lambda values: centre(values) - 1j * sign * radius(values) * np.sign(edge.compute_vector(values))


def _attach_vertices(skeleton: Skeleton, part: Part, other: Part, joint: Joint) -> bool:
    """Keep the vertices of `part` that touch `other` near `joint` on it. Return whether there are any."""
    edges, at, has_contact = skeleton.edges[other.id], to_complex(joint.at), False
    thickness = sum(entry.radius for entry in (part, other) if get_shape(entry) is PartShape.BAR)
    for point, drawn in zip(skeleton.points[part.id], to_complex_list(part.points), strict=True):
        if not edges or (not get_shape(part).is_polygon and abs(drawn - at) > thickness + 2 * END_TOLERANCE):
            continue
        edge = min(edges, key=lambda edge: edge.compute_distance(drawn))
        if joint.kind == "slide":  # a collar keeps its offsets from the rod that passes through it
            offset = abs(to_line_frame(drawn, edge.drawn_start, edge.drawn_end).imag)
            _keep_touching(skeleton, point, drawn, edge, offset)
        elif edge.compute_distance(drawn) < thickness + 2 * TOUCH_TOLERANCE:
            _keep_touching(skeleton, point, drawn, edge, get_half_thickness(part) + get_half_thickness(other))
        else:
            continue
        has_contact = True
    return has_contact


def _attach_to_surfaces(skeleton: Skeleton, part: Part, surfaces: list[Part]) -> None:
    """Keep the points of the fixed or guided `part` on the `surfaces` that they touch without a joint."""
    edges = [edge for surface in surfaces if surface is not part for edge in skeleton.edges[surface.id]]
    is_support = get_shape(part) is PartShape.SUPPORT
    entries = list(zip(skeleton.points[part.id], to_complex_list(part.points), strict=True))
    if part.id in skeleton.curve_scales:
        entries = [entries[0], entries[-1]]
    for point, drawn in entries[is_support:]:
        for surface in surfaces:
            own_edges = [edge for edge in edges if edge.part is surface]
            edge = min(own_edges, key=lambda edge: edge.compute_distance(drawn), default=None)
            if edge and edge.compute_distance(drawn) < (
                MAX_FOOT_CLEARANCE if is_support else TOUCH_TOLERANCE
            ):
                offset = abs(to_line_frame(drawn, edge.drawn_start, edge.drawn_end).imag)
                _keep_touching(skeleton, point, drawn, edge, offset if is_support else 0.0)
                for axis in skeleton.edges[part.id] if is_support else ():
                    if compute_line_angle_deg(axis.drawn_vector, edge.drawn_vector) > 70:
                        turn = 1j * np.sign((axis.drawn_vector / edge.drawn_vector).imag)
                        skeleton.problem.require(
                            Priority.JOINT, measure_angle(edge.compute_vector, axis.compute_vector, turn)
                        )
