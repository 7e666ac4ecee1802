"""The path of a rope or belt around its wheels, in page units."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from recognizer.geometry import Point
from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.schematic_geometry import sample_arc, sample_sagging_span

# A centre and a signed radius: negative where the rope passes anticlockwise, and 0 at a rope's end.
Waypoint = tuple[complex, float]
Span = tuple[complex, complex]
# Each wheel's id, and the signed radius of its waypoint over the wheel's radius: ±1 on the rim.
Wraps = tuple[tuple[int, float], ...]

MAX_STUB_LENGTH = 12.0  # a rope that ends this near the circle that it wraps is wound on it
MAX_TANGENT_ERROR_RAD = 0.4  # how far short of its tangent point a wound rope may end


def compute_span(first: Waypoint, second: Waypoint) -> Span:
    """Return the tangent segment from the waypoint `first` to the waypoint `second`.

    If one waypoint is inside the other's wheel, the segment runs radially to the rim.
    """
    (start, start_radius), (end, end_radius) = first, second
    distance = abs(end - start)
    offset_sin = min(max((end_radius - start_radius) / distance, -1.0), 1.0) if distance else 0.0
    normal = -1j * normalize_vector(end - start) * complex(math.sqrt(1 - offset_sin**2), -offset_sin)
    return start + normal * start_radius, end + normal * end_radius


def compute_sweep_rad(waypoint: Waypoint, start: complex, end: complex) -> float:
    """Return the signed angle about `waypoint` from `start` to `end`, in the rope's direction."""
    centre, radius = waypoint
    sense = math.copysign(1, radius)
    angle_rad = cmath.phase((end - centre) * (start - centre).conjugate())
    return sense * ((sense * angle_rad + 1e-9) % math.tau)


def is_belt(part: Part) -> bool:
    """Return whether `part` is a closed loop, which has a rim point on each wheel and no ends."""
    return part.kind == "belt"


def find_wraps(rope: Part, mechanism: Mechanism) -> tuple[tuple[int, int], ...]:
    """Return each wheel id of `rope` in order, with 1 for a clockwise wrap and -1 otherwise."""
    return tuple((wheel_id, 1 if ratio > 0 else -1) for wheel_id, ratio in resolve_wraps(rope, mechanism))


def resolve_wraps(rope: Part, mechanism: Mechanism) -> Wraps:
    """Return the wraps of the rope or belt `rope` in order, each on its rim or hub."""
    if isinstance(rope, PosedPart):
        return rope.wraps
    joints = [joint for joint in mechanism.get_joints(rope.id) if joint.kind == "wrap"]
    if not joints or (is_belt(rope) and len(joints) < 2):
        return ()
    positions = to_complex_list(rope.points)
    if is_belt(rope):
        positions = [positions[-1], *positions, positions[0]]
    wraps: list[tuple[int, float]] = []
    for previous_point, rim_point, next_point in zip(positions, positions[1:], positions[2:], strict=False):
        joint = min(joints, key=lambda joint: abs(to_complex(joint.at) - rim_point))
        wheel = mechanism.parts_by_id[joint.parts[1]]
        radius = wheel.find_nearest_radius(joint.at)
        if is_belt(rope) and len(rope.points) == 2:
            is_crossed = {**rope.assumed, **rope.typed}.get("run") == "crossed"
            sense = -1 if wraps and is_crossed else 1
        else:
            sense = _select_sense(previous_point, rim_point, next_point, to_complex(wheel.points[0]), radius)
        wraps.append((wheel.id, sense * radius / wheel.radius if wheel.inner_radii else sense))
    return tuple(wraps)


def find_rim_index(rope: Part, point: Point) -> int:
    """Return the index in `rope.points` of the rim point nearest to `point`. `rope` must have one."""
    indices = range(len(rope.points)) if is_belt(rope) else range(1, len(rope.points) - 1)
    return min(indices, key=lambda index: math.dist(rope.points[index], point))


def compute_wheel_waypoints(wraps: Wraps, mechanism: Mechanism) -> list[Waypoint]:
    """Return the waypoint of each of `wraps`, on the wheels of `mechanism`."""
    wheels = [(mechanism.parts_by_id[wheel_id], radius_ratio) for wheel_id, radius_ratio in wraps]
    return [(to_complex(wheel.points[0]), radius_ratio * wheel.radius) for wheel, radius_ratio in wheels]


def compute_waypoints(rope: Part, mechanism: Mechanism) -> list[Waypoint]:
    """Return the start, wheels and end of `rope`; for a belt, its wheels and then the first again."""
    waypoints = compute_wheel_waypoints(resolve_wraps(rope, mechanism), mechanism)
    if is_belt(rope) and waypoints:
        return [*waypoints, waypoints[0]]
    return [(to_complex(rope.points[0]), 0.0), *waypoints, (to_complex(rope.points[-1]), 0.0)]


def sample_path(waypoints: Sequence[Waypoint], span_slacks: Sequence[float]) -> list[complex]:
    """Return a polyline along the spans and wrapped arcs of `waypoints`. Each span sags by its slack."""
    spans = compute_spans(waypoints)
    polyline = sample_sagging_span(*spans[0], span_slacks[0])
    for waypoint, (start, end), slack in zip(waypoints[1:], spans[1:], span_slacks[1:], strict=False):
        sweep_rad = compute_sweep_rad(waypoint, polyline[-1], start)
        start_rad = cmath.phase(polyline[-1] - waypoint[0])
        polyline += sample_arc(waypoint[0], abs(waypoint[1]), start_rad, sweep_rad)[1:-1]
        polyline += sample_sagging_span(start, end, slack)
    return polyline


def compute_spans(waypoints: Sequence[Waypoint]) -> list[Span]:
    """Return the tangent segment between each consecutive pair of `waypoints`."""
    return [compute_span(*pair) for pair in pairwise(waypoints)]


def compute_rim_points(waypoints: Sequence[Waypoint]) -> list[complex]:
    """Return the midpoint of the wrapped arc on each wheel of `waypoints`."""
    return [
        waypoint[0]
        + (entry_point - waypoint[0])
        * cmath.rect(1, compute_sweep_rad(waypoint, entry_point, exit_point) / 2)
        for waypoint, ((_, entry_point), (exit_point, _)) in zip(
            waypoints[1:], pairwise(compute_spans(waypoints)), strict=False
        )
    ]


def _select_sense(
    previous_point: complex, rim_point: complex, next_point: complex, centre: complex, radius: float
) -> int:
    """Return 1 if a rope through the three points passes the circle of `radius` clockwise, else -1."""
    # A wound rope that is drawn only as far as its tangent point has no arc to show its sense.
    for free_point, end_point, sign in (previous_point, next_point, 1), (next_point, previous_point, -1):
        if max(abs(end_point - rim_point), abs(end_point - centre) - radius) < MAX_STUB_LENGTH:
            for sense in 1, -1:
                tangent_point = compute_span((free_point, 0.0), (centre, sense * radius))[1]
                if abs(tangent_point - rim_point) < MAX_TANGENT_ERROR_RAD * radius:
                    return sign * sense
    return min(
        (1, -1),
        key=lambda sense: _compute_penalized_length(
            previous_point, rim_point, next_point, (centre, sense * radius)
        ),
    )


def _compute_penalized_length(
    previous_point: complex, rim_point: complex, next_point: complex, waypoint: Waypoint
) -> float:
    """Return the rope length around `waypoint`, plus a penalty for the arc by which it misses `rim_point`."""
    entry_point, exit_point = (
        compute_span((previous_point, 0.0), waypoint)[1],
        compute_span(waypoint, (next_point, 0.0))[0],
    )
    wrapped_rad, to_rim_rad = (
        abs(compute_sweep_rad(waypoint, entry_point, exit_point)),
        abs(compute_sweep_rad(waypoint, entry_point, rim_point)),
    )
    miss_rad = max(0.0, min(to_rim_rad - wrapped_rad, math.tau - to_rim_rad))
    return (
        abs(entry_point - previous_point)
        + abs(waypoint[1]) * (wrapped_rad + 4 * miss_rad)
        + abs(next_point - exit_point)
    )
