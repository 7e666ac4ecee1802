"""Hypotheses that tangent lines are ropes and belts, together with the wheels that they run on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from recognizer.geometry.planar import compute_vector_angle_deg
from recognizer.graph import find_connected_components
from sketch.mechanism.rope_path import compute_rim_points
from sketch.reading.candidates import PartCandidate, PointReference
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.kind_groups import BODY_KINDS, ELASTIC_KINDS, POLYGON_KINDS, ROUND_KINDS, SUPPORT_KINDS
from sketch.reading.selection.arrows import assume_arrow_role
from sketch.reading.selection.axles import find_brackets, is_mounted, is_resting
from sketch.reading.selection.circles import PEG_NAMES
from sketch.reading.selection.hypothesis import DISTINCTIVE, Hypothesis, Shape, derive_candidate
from sketch.reading.selection.scene import TOUCH_DISTANCE, UNIT, Scene, exclude
from sketch.reading.selection.tangents import Tangent, find_tangents
from sketch.reading.selection.wraps import Wraps, create_wraps, find_rope_wraps, pair_tangents

MAX_CONTINUATION_DEG = 25.0  # between a rope's end and a line that extends it
RIM_BAND = (0.5, 1.45)  # multiples of the radius; ink that stays in this range follows the rim
MAX_ARROW_LENGTH = 3.6 * UNIT  # of the part of an arrow that remains when its shaft is a rope
ROPE_FRACTION = 2 / 3  # of an arrow's length; the least that becomes rope
LEAD_FRACTION = 0.3  # of a spring's length; what becomes rope


@dataclass(frozen=True)
class _Route:
    """The `lines` of one rope or belt in order, and the tangent and sense at each of its wheels."""

    lines: list[Shape]
    turns: list[tuple[Tangent, int]]
    ends: tuple[PointReference | None, PointReference | None]  # None where it ends on a wheel
    is_closed: bool = False


def detect_ropes(scene: Scene) -> Iterator[Hypothesis]:
    """Yield one hypothesis for each connected system of ropes, belts and wheels."""
    wheels = [
        wheel
        for wheel in scene.get_context(*ROUND_KINDS)
        if wheel.kind != "ball"
        or (
            wheel in scene.shapes
            and wheel.is_reclassifiable
            and (wheel.radius > TOUCH_DISTANCE or scene.has_name(wheel, *PEG_NAMES))
        )
    ]
    lines = [
        line
        for line in scene.shapes
        if line.kind in ("line", "rope") and not any(_follows_rim(line, wheel) for wheel in wheels)
    ]
    ends = [(line, index) for line in lines for index in (0, 1)]
    ends += [(arrow, 0) for arrow in scene.get_shapes("force") if not scene.has_given(arrow, "acceleration")]
    ends += [
        (spring, index)
        for spring in scene.get_shapes(*ELASTIC_KINDS)
        if spring.kind != "torsion_spring"
        for index in (0, 1)
    ]
    tangents = find_tangents(scene, ends, wheels)
    if not tangents:
        return
    line_tangents = [tangent for tangent in tangents if tangent.line.kind == "line"]
    spanning_tangents = [
        tangent
        for tangent in line_tangents
        if sum(other.line is tangent.line for other in line_tangents) == 2
    ]
    belts = [
        route
        for route in _trace_routes(scene, create_wraps(pair_tangents(spanning_tangents)), [])
        if route.is_closed
    ]
    lines = [
        line
        for line in lines
        if not any(line in belt.lines for belt in belts) and not _is_surface(scene, line, wheels)
    ]
    rope_tangents = [
        tangent for tangent in tangents if tangent.line in lines or tangent.line.kind not in ("line", "rope")
    ]
    routes = belts + _trace_routes(scene, find_rope_wraps(scene, rope_tangents), lines)
    shared_pairs = [
        (first, second)
        for first, second in combinations(range(len(routes)), 2)
        if _get_members(routes[first]) & _get_members(routes[second])
    ]
    for indices in find_connected_components(range(len(routes)), shared_pairs):
        yield _propose_system(scene, [routes[index] for index in indices])


def _get_members(route: _Route) -> set[PartCandidate]:
    return {*route.lines, *(tangent.wheel for tangent, _ in route.turns)}


def _follows_rim(shape: Shape, wheel: PartCandidate) -> bool:
    points = [*shape.points, shape.centre] if shape.kind == "line" else shape.points
    return any(
        all(
            RIM_BAND[0] * radius - UNIT / 3
            < abs(point - wheel.points[0])
            < min(RIM_BAND[1] * radius + UNIT / 3, radius + UNIT)
            for point in points
        )
        for radius in (wheel.radius, *wheel.inner_radii)
    )


def _is_surface(scene: Scene, line: Shape, wheels: Sequence[PartCandidate]) -> bool:
    """Return whether a box rests on `line`, or a wheel's bracket starts at its end."""
    if any(find_supporting_contact(box, [line]) for box in scene.get_context(*POLYGON_KINDS)):
        return True
    return any(
        abs(end - bracket.sort_endpoints(wheel.points[0])[1]) < UNIT / 2
        for wheel in wheels
        for end in line.endpoints
        if wheel.compute_distance(end) < 2 * UNIT
        for bracket in exclude(find_brackets(scene, wheel), line)
    )


def _trace_routes(scene: Scene, wraps: Wraps, lines: Sequence[Shape]) -> list[_Route]:
    """Return the routes through `wraps`, extended at their ends by any of `lines` that continue them."""
    routes: list[_Route] = []
    visited_ends: set[PointReference] = set()
    for start in wraps:
        if start in visited_ends:
            continue
        line, route_lines = start[0], [start[0]]
        forward, last_end, is_closed = _follow_rope(scene, start, wraps, lines, route_lines)
        opposite_end = line, 1 - start[1]
        backward, first_end, _ = (
            ([], None, True)
            if is_closed
            else _follow_rope(
                scene,
                opposite_end,
                wraps if line.kind in ("line", "rope") else {},
                lines if line.kind in ("line", "rope") else [],
                route_lines,
            )
        )
        turns = [(tangent, -tangent.sense) for tangent in reversed(backward)]
        turns += [(tangent, tangent.sense) for tangent in forward]
        visited_ends.update(end.end for tangent, _ in turns for end in wraps[tangent.end] if end)
        routes.append(_Route(route_lines, turns, (first_end, last_end), is_closed))
    return routes


def _follow_rope(
    scene: Scene, end: PointReference, wraps: Wraps, lines: Sequence[Shape], route_lines: list[Shape]
) -> tuple[list[Tangent], PointReference | None, bool]:
    """Return the tangents reached from `end`, the rope's last end, and whether it returns to its start.

    The lines that it passes are appended to `route_lines`.
    """
    tangents: list[Tangent] = []
    while True:
        if end in wraps:
            tangent, outgoing = wraps[end]
            tangents.append(tangent)
            if outgoing is None or outgoing.line in route_lines:
                return tangents, None, outgoing is not None and outgoing.line is route_lines[0]
            next_end = outgoing.end
        elif continuation := _find_continuation(scene, end, exclude(lines, *route_lines)):
            next_end = continuation
        else:
            return tangents, end, False
        route_lines.append(next_end[0])
        end = next_end[0], 1 - next_end[1]
        if end[0].kind not in ("line", "rope"):
            return tangents, end, False


def _find_continuation(scene: Scene, end: PointReference, lines: Sequence[Shape]) -> PointReference | None:
    line, index = end
    point = line.points[index]
    if scene.find_near(point, *BODY_KINDS, *SUPPORT_KINDS, *ROUND_KINDS, "ground", tolerance=UNIT / 2):
        return None
    touching_lines = [other for other in lines if other.compute_distance(point) < UNIT]
    if len(touching_lines) != 1:
        return None
    near_end, far_end = touching_lines[0].sort_endpoints(point)
    is_aligned = (
        compute_vector_angle_deg(far_end - near_end, -line.compute_end_span(index)) < MAX_CONTINUATION_DEG
    )
    return (touching_lines[0], touching_lines[0].points.index(near_end)) if is_aligned else None


def _propose_system(scene: Scene, routes: list[_Route]) -> Hypothesis:
    wheel_shapes = list(dict.fromkeys(tangent.wheel for route in routes for tangent, _ in route.turns))
    wheels = {
        wheel: wheel if wheel.is_locked else _create_wheel(scene, wheel, routes) for wheel in wheel_shapes
    }
    shapes = [wheel for wheel in wheel_shapes if not wheel.is_locked]
    candidates = [wheels[wheel] for wheel in shapes]
    # The arrows and springs whose shaft or lead is part of a rope.
    terminals = {
        line: derive_candidate(
            [line], line.kind, assumed=assume_arrow_role(scene, line) if line.kind == "force" else {}
        )
        for route in routes
        for line in route.lines
        if line.kind not in ("line", "rope")
    }
    for route in routes:
        rim_shapes = [
            shape
            for shape in exclude(scene.get_shapes("line", "curve"), *shapes, *route.lines)
            if any(_follows_rim(shape, tangent.wheel) for tangent, _ in route.turns)
        ]
        shapes += [*route.lines, *rim_shapes]
        owners = sorted(route.lines, key=lambda line: (line in terminals, -line.length)) + rim_shapes
        candidates.append(_create_rope(route, owners, wheels, terminals))
    return Hypothesis(list(dict.fromkeys(shapes)), [*candidates, *terminals.values()], DISTINCTIVE)


def _create_wheel(scene: Scene, wheel: Shape, routes: list[_Route]) -> PartCandidate:
    if wheel.is_picked or wheel.kind == "peg":
        return derive_candidate([wheel], wheel.kind)
    if (
        not wheel.has_axle_dot
        and not is_mounted(scene, wheel)
        and not scene.has_mass(wheel)
        and (scene.has_name(wheel, *PEG_NAMES) or scene.has_given(wheel, "friction", "static_friction"))
    ):
        return derive_candidate([wheel], "peg")
    has_belt = any(route.is_closed and wheel in _get_members(route) for route in routes)
    if (
        is_resting(scene, wheel)
        and not is_mounted(scene, wheel)
        and not has_belt
        and (
            scene.has_mass(wheel)
            or any(
                end is None and route.turns[index][0].wheel is wheel
                for route in routes
                for index, end in zip((0, -1), route.ends, strict=True)
            )
        )
    ):
        return derive_candidate([wheel], "ball")
    return derive_candidate([wheel], "pulley")


def _create_rope(
    route: _Route,
    owners: list[Shape],
    wheels: dict[PartCandidate, PartCandidate],
    terminals: dict[Shape, PartCandidate],
) -> PartCandidate:
    """Return the rope or belt along `route`, and shorten those of `terminals` that it ends in."""
    rope = derive_candidate(
        owners,
        "belt" if route.is_closed else "rope",
        radius=0.0,
        assumed={},
        wheels=[(wheels[tangent.wheel], sense) for tangent, sense in route.turns],
        wrap_radii={
            index: tangent.radius
            for index, (tangent, _) in enumerate(route.turns)
            if tangent.hub_index is not None
        },
        wound_end_indices=[],
    )
    if route.is_closed:
        waypoints = rope.get_waypoints()[1:-1]
        rope.points = compute_rim_points([waypoints[-1], *waypoints, waypoints[0]])
        is_crossed = len(route.turns) == 2 and any(
            first != second for (_, first), (_, second) in pairwise(route.turns)
        )
        rope.assumed["run"] = "crossed" if is_crossed else "open"
        return rope
    end_points = []
    for index, end in zip((0, -1), route.ends, strict=True):
        if end is None:
            tangent = route.turns[index][0]
            rope.wound_end_indices.append(index)
            end_points.append(
                2 * tangent.wheel.points[0] - tangent.point + 2 * tangent.direction * tangent.radius
            )
        elif end[0] in terminals:
            line, far_index = end
            fraction = (
                max(ROPE_FRACTION, 1 - MAX_ARROW_LENGTH / line.length)
                if line.kind == "force"
                else LEAD_FRACTION
            )
            near_point = line.points[1 - far_index]
            terminals[line].points[1 - far_index] = near_point + fraction * (
                line.points[far_index] - near_point
            )
            end_points.append(terminals[line].points[1 - far_index])
        else:
            end_points.append(end[0].points[end[1]])
    rope.points = end_points
    rope.update_rope_path()
    return rope
