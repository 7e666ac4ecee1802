"""Written lengths and radii as measurements. A dimension line refers to what it lines up with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recognizer.geometry.planar import compute_centroid, to_complex, to_complex_list
from recognizer.graph import find_connected_components
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape, has_option, is_point_mass
from sketch.mechanism.parts import Part
from sketch.reading.dimensions.conventions import GUIDE_RANK, find_guide_direction
from sketch.reading.dimensions.measurement import Measurement, average_points
from sketch.reading.dimensions.skeleton import Edge, Skeleton
from sketch.reading.dimensions.solver import Expression, Priority, create_constant, create_normal
from sketch.reading.dimensions.track_measurements import list_track_particles, measure_track_radius
from sketch.reading.dimensions.tracks import find_extreme_indices, find_straight_end_indices
from sketch.reading.figure import Given
from sketch.reading.marks import Mark

ALIGNMENT_TOLERANCE = 14.0  # page units, for a feature beside its tick
ALIGNMENT_SLOPE = 0.03  # the tolerance grows by this much of the feature's distance from the tick
LOAD_END_TOLERANCE = 22.0  # the outer arrows of a distributed load are drawn a little inside its ends
MAX_SNAP_DISTANCE = 45.0  # that snapping moves a point
TICK_MERGE_DISTANCE = 16.0
HANGING_BOX_PENALTY = 0.8  # for the corners of a weight on a rope, which a dimension seldom measures
WALL_END_PENALTY = 1.5
LONE_TICK_TOLERANCE_RATIO = 1.8  # a dimension that lines up with nothing is otherwise unused
DISTANCE_COST = 1 / 500  # per page unit from the tick


@dataclass(frozen=True, eq=False)
class Feature:
    """A point that a dimension can refer to. `penalty` is low for the usual ones, such as joints."""

    drawn: complex
    point: Expression
    part: Part
    penalty: float
    snap_offset: complex = 0j  # from `drawn` back to where the ink has this point


def list_features(skeleton: Skeleton, part_ids: Mapping[Mark, Sequence[int]]) -> list[Feature]:
    """Return the joints, ends, corners and centres of `skeleton`. `part_ids` gives each mark's parts."""
    mechanism, features = skeleton.mechanism, []
    for joint in mechanism.joints:
        parts = [mechanism.parts_by_id[part_id] for part_id in joint.parts]
        if joint.kind in ("pin", "weld", "slot") and all(
            get_shape(part) is not PartShape.ARROW_ROW and not has_option(part, "acts_as", "velocity")
            for part in parts
        ):
            drawn = next(
                (to_complex(part.points[0]) for part in parts if is_point_mass(part)), to_complex(joint.at)
            )
            features.append(Feature(drawn, skeleton.joint_points[joint.id], parts[0], 0.0))
    for part in mechanism.parts:
        shape, points, drawn_points = get_shape(part), skeleton.points[part.id], to_complex_list(part.points)
        indices: Sequence[int] = range(len(points))
        if shape in (PartShape.SUPPORT, PartShape.CURVED_ARROW):
            indices = [0]
        elif shape is PartShape.ARROW_ROW:
            indices = [0, 1]
        elif shape is PartShape.PATH or part.id in skeleton.curve_scales:
            indices = [
                0,
                -1,
                *(
                    [
                        int(np.argmax(np.imag(drawn_points))),
                        *find_extreme_indices(drawn_points),
                        *find_straight_end_indices(drawn_points),
                    ]
                    if part.id in skeleton.curve_scales
                    else []
                ),
            ]
        is_attached_end = shape in (PartShape.BAR, PartShape.SEGMENT, PartShape.PATH)
        penalty = {PartShape.ARROW: 0.9, PartShape.SURFACE: 0.35}.get(shape, 0.3 if shape.is_polygon else 0.1)
        if shape is PartShape.BOX and has_option(part, "motion", "guided") and _is_hanging(skeleton, part):
            penalty = HANGING_BOX_PENALTY
        for index in indices:
            is_in_bob = is_attached_end and any(
                is_point_mass(other)
                and abs(to_complex(other.points[0]) - drawn_points[index]) < other.radius + 4
                for other in mechanism.parts
            )
            if not is_in_bob:
                features.append(Feature(drawn_points[index], points[index], part, penalty))
        if shape.is_polygon:
            features.append(Feature(compute_centroid(drawn_points), average_points(points), part, 0.25))
    mark_points: dict[int, list[complex]] = defaultdict(list)
    for mark, ids in part_ids.items():
        for part_id in ids:
            mark_points[part_id] += mark.points or to_complex_list(mark.ports.values())
    offsets = (
        min((point - feature.drawn for point in mark_points[feature.part.id]), key=abs, default=0j)
        for feature in features
    )
    return [
        replace(feature, snap_offset=offset)
        if abs(offset) < MAX_SNAP_DISTANCE and not get_shape(feature.part).is_polygon
        else feature
        for feature, offset in zip(features, offsets, strict=True)
    ]


def measure_dimension_lines(
    skeleton: Skeleton, lines: Sequence[Mark], features: Sequence[Feature]
) -> dict[Mark, Measurement]:
    """Return the measurement of each of the dimension `lines` whose ends line up with `features`.

    Ticks that a chain shares are one variable, so an end that lines up with nothing still adds its lengths.
    """
    directions = {
        line: find_guide_direction(skeleton, *line.points)
        or create_constant(np.sign(line.points[1] - line.points[0]))
        for line in lines
    }
    ends = [(line, index) for line in lines for index in (0, 1)]
    drawn_directions = {
        line: skeleton.problem.evaluate_initial(direction) for line, direction in directions.items()
    }
    shared_ends = [
        (first, second)
        for first in ends
        for second in ends
        if abs(first[0].points[first[1]] - second[0].points[second[1]]) < TICK_MERGE_DISTANCE
        and abs((drawn_directions[first[0]] / drawn_directions[second[0]]).imag) < 0.2
    ]
    ticks: dict[tuple[Mark, int], tuple[Expression, Feature | None, bool]] = {}
    for group in find_connected_components(ends, shared_ends):
        drawn = compute_centroid([line.points[index] for line, index in group])
        tick, feature = _anchor_tick(skeleton, drawn, directions[group[0][0]], features, 1.0)
        if feature is None and len(group) == 1:
            tick, feature = _anchor_tick(
                skeleton, drawn, directions[group[0][0]], features, LONE_TICK_TOLERANCE_RATIO
            )
        ticks |= dict.fromkeys(group, (tick, feature, len(group) > 1))
    measurements = {}
    for line in lines:
        (start, first, is_start_shared), (end, second, is_end_shared) = ticks[line, 0], ticks[line, 1]
        if (first or is_start_shared) and (second or is_end_shared):
            expression = _project_difference(
                start, end, directions[line], _find_clearance(skeleton, first, second, drawn_directions[line])
            )
            skeleton.problem.require(
                Priority.CONVENTION, _project_difference(start, end, create_normal(directions[line])), 9
            )
            part_ids = tuple(dict.fromkeys(feature.part.id for feature in (first, second) if feature))
            measurements[line] = Measurement(expression, part_ids, (start, end))
    return measurements


def measure_part(
    skeleton: Skeleton, given: Given, part_ids: Mapping[Mark, Sequence[int]], is_alone: bool
) -> Measurement | None:
    """Return the measurement of a length or radius that is written by its part, or None without one.

    Unless `given` is alone on its mark, a length runs only between the joints on either side of it.
    """
    if given.mark is None:
        return None
    parts = [skeleton.mechanism.parts_by_id[part_id] for part_id in part_ids.get(given.mark, ())]
    if given.measure == "length":
        edges = [edge for part in parts for edge in skeleton.edges[part.id] if not edge.is_curved]
        edge = min(edges, key=lambda edge: edge.compute_distance(given.at), default=None)
        if edge is None:
            return None
        start, end = (edge.start, edge.end) if is_alone else _find_span(skeleton, edge, given.at)
        return Measurement(lambda values: np.abs(end(values) - start(values)), (edge.part.id,))
    for part in parts:
        if part.id in skeleton.radii:
            drawn_radius, radius = skeleton.find_radius(part, given.mark.radius)
            drawn_centre = to_complex(part.points[0])
            ends = given.via.points if given.via else (given.at,)
            direction = np.sign(max(ends, key=lambda end: abs(end - drawn_centre)) - drawn_centre)
            rim = skeleton.follow_disc(part, drawn_centre + drawn_radius * direction)
            return Measurement(radius, (part.id,), (skeleton.points[part.id][0], rim))
        if part.id in skeleton.curve_scales:
            return measure_track_radius(skeleton, part)
    return None


def _find_span(skeleton: Skeleton, edge: Edge, point: complex) -> tuple[Expression, Expression]:
    """Return the nearest joint or end of `edge` on each side of `point`."""

    def compute_station(drawn: complex) -> float:
        return ((drawn - edge.drawn_start) / edge.drawn_vector).real

    stations = {0.0: edge.start, 1.0: edge.end} | {
        compute_station(at): skeleton.joint_points[joint.id]
        for joint in skeleton.mechanism.get_joints(edge.part.id)
        if edge.compute_distance(at := to_complex(joint.at)) < ALIGNMENT_TOLERANCE
        and joint.kind in ("pin", "weld")
    }
    before = max((station for station in stations if station < compute_station(point)), default=0.0)
    return stations[before], stations[min((station for station in stations if station > before), default=1.0)]


def _find_clearance(
    skeleton: Skeleton, first: Feature | None, second: Feature | None, direction: complex
) -> float:
    """Return the length that a height between a particle's centre and a floor leaves out."""
    if not (first and second):
        return 0.0
    for body, clearance in list_track_particles(skeleton):
        for particle, floor in (first, second), (second, first):
            is_height = floor.drawn.imag - particle.drawn.imag > 2 * clearance
            if particle.part is body and get_shape(floor.part) is PartShape.SURFACE and is_height:
                return clearance
    for centre, floor in (first, second), (second, first):
        ball = centre.part
        is_centre = is_point_mass(ball) and abs(centre.drawn - to_complex(ball.points[0])) < ball.radius / 2
        is_height = abs(direction.real) < 0.1 and floor.drawn.imag - centre.drawn.imag > 2 * ball.radius
        if is_centre and is_height and _is_in_free_flight(skeleton, ball):
            return ball.radius
    return 0.0


def _is_hanging(skeleton: Skeleton, body: Part) -> bool:
    """Return whether a rope holds `body`."""
    mechanism = skeleton.mechanism
    return any(
        get_shape(part) is PartShape.PATH
        for joint in mechanism.get_joints(body.id)
        for part in get_joint_parts(joint, mechanism)
    )


def _is_in_free_flight(skeleton: Skeleton, body: Part) -> bool:
    """Return whether nothing but arrows is joined to `body`."""
    mechanism = skeleton.mechanism
    return all(
        part is body or get_shape(part) is PartShape.ARROW
        for joint in mechanism.get_joints(body.id)
        for part in get_joint_parts(joint, mechanism)
    )


def _anchor_tick(
    skeleton: Skeleton,
    drawn: complex,
    direction: Expression,
    features: Sequence[Feature],
    tolerance_ratio: float,
) -> tuple[Expression, Feature | None]:
    """Return a variable for the tick at `drawn`, tied to the feature that it lines up with best."""
    problem, drawn_direction = skeleton.problem, skeleton.problem.evaluate_initial(direction)
    clearances = {body.id: clearance for body, clearance in list_track_particles(skeleton)}
    costs = {}
    for feature in [*features, *_list_rim_features(skeleton, drawn_direction)]:
        offsets = ((feature.drawn + shift - drawn) / drawn_direction for shift in (0, feature.snap_offset))
        offset = min(offsets, key=lambda offset: abs(offset.real))
        tolerance = tolerance_ratio * (ALIGNMENT_TOLERANCE + ALIGNMENT_SLOPE * abs(offset.imag))
        tolerance += LOAD_END_TOLERANCE * (get_shape(feature.part) is PartShape.ARROW_ROW)
        if feature.part.id in clearances:  # a height runs to a particle's centre, wherever on it the tick is
            if abs(feature.drawn - compute_centroid(to_complex_list(feature.part.points))) > 1:
                continue
            tolerance += clearances[feature.part.id]
        if abs(offset.real) < tolerance + feature.part.radius * (get_shape(feature.part) is PartShape.BAR):
            costs[feature] = (
                (offset.real / tolerance) ** 2
                + feature.penalty
                + DISTANCE_COST * abs(offset.imag)
                + WALL_END_PENALTY * _is_wall_end(feature, drawn_direction)
            )
    tick = problem.add_variable(drawn)
    if not costs:
        return tick, None
    best, *others = sorted(costs, key=costs.__getitem__)
    problem.require(Priority.JOINT, _project_difference(best.point, tick, direction))
    drawn_offset = ((drawn - best.drawn) / drawn_direction).imag
    problem.require(
        Priority.PRIOR, _project_difference(best.point, tick, create_normal(direction), drawn_offset)
    )
    for feature in others:
        tolerance = ALIGNMENT_TOLERANCE + LOAD_END_TOLERANCE * (
            get_shape(feature.part) is PartShape.ARROW_ROW
        )
        if feature.penalty <= 0.1 and abs(((feature.drawn - best.drawn) / drawn_direction).real) < tolerance:
            problem.require(
                Priority.CONVENTION,
                _project_difference(best.point, feature.point, direction),
                GUIDE_RANK + 0.5,
            )
    return tick, best


def _is_wall_end(feature: Feature, direction: complex) -> bool:
    """Return whether `feature` is where a vertical wall happens to stop, along the unit `direction`."""
    points = to_complex_list(feature.part.points)
    if get_shape(feature.part) is not PartShape.SURFACE or len(points) > 2 or abs(direction.real) > 0.1:
        return False
    return abs((points[1] - points[0]).real) < 0.1 * abs(points[1] - points[0])


def _list_rim_features(skeleton: Skeleton, direction: complex) -> Iterator[Feature]:
    for part_id, radii in skeleton.radii.items():
        disc = skeleton.mechanism.parts_by_id[part_id]
        is_bob = is_point_mass(disc) and not _is_in_free_flight(skeleton, disc)
        for radius, _ in () if is_bob else radii:
            for sign in 1, -1:
                drawn = to_complex(disc.points[0]) + sign * radius * direction
                yield Feature(drawn, skeleton.follow_disc(disc, drawn), disc, 0.2)


def _project_difference(
    start: Expression, end: Expression, direction: Expression, offset: float = 0.0
) -> Expression:
    return lambda values: ((end(values) - start(values)) / direction(values)).real - offset
