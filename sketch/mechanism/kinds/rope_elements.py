"""Conversion of ropes, strings and belts to physics elements, with the wheels and pegs that they touch."""

import math
from collections.abc import Sequence
from itertools import pairwise

from recognizer.geometry.planar import normalize_vector, to_complex, to_point
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.frame import Diagnostic
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Part
from sketch.mechanism.rope_path import Waypoint

MIN_SPAN_LENGTH = 1e-3
STUB_RADIUS_RATIO = 1.001  # a wound rope ends at least this far from its drum's centre, in radii
MIN_PEG_WRAP_RAD = 0.1  # a rope within this angle of straight at a peg starts beside it


def add_rope(
    part: Part, builder: ModelBuilder, anchors: Sequence[physics.Anchor | None], slack_m: float
) -> None:
    """Add the rope or string `part` between `anchors` to `builder`, with `slack_m` of excess length.

    Record a diagnostic instead if an anchor is missing or two waypoints are too close for a span.
    """
    end_anchors = builder.register_connector(part, *anchors)
    if not end_anchors:
        return
    start, end = end_anchors
    wheels = _list_wheels(part, builder)
    waypoints = rope_path.compute_waypoints(part, builder.mechanism)[1:-1]
    if wheels:
        start = _move_outside_drum(start, part, wheels[0], waypoints[0], builder)
        end = _move_outside_drum(end, part, wheels[-1], waypoints[-1], builder)
    waypoints = [(builder.scale.to_page(start.at), 0.0), *waypoints, (builder.scale.to_page(end.at), 0.0)]
    if not _check_span_lengths(part, waypoints, builder):
        del builder.connector_anchors[part.id]
        return
    builder.connector_anchors[part.id] = start, end
    spans = rope_path.compute_spans(waypoints)
    wraps = tuple(
        _create_wrap(part, wheel, waypoint, builder)
        for wheel, waypoint, (before, after) in zip(wheels, waypoints[1:-1], pairwise(spans), strict=True)
        if not (builder.get_kind(wheel).is_peg and _is_nearly_straight(waypoint, before[1], after[0]))
    )
    length = sum(abs(b - a) for (a, _), (b, _) in pairwise(waypoints)) + slack_m * builder.scale.units_per_m
    pegs = tuple(
        physics.Rim(
            _resolve_wheel_body(part, peg, builder),
            builder.to_world(to_complex(peg.points[0])),
            builder.to_metres(peg.radius),
        )
        for peg in builder.mechanism.parts
        if builder.get_kind(peg).is_peg and _can_meet_peg(part, peg, waypoints, length, builder)
    )
    builder.add_element(physics.Rope(part.id, start, end, wraps, slack_m, pegs))


def add_belt(part: Part, builder: ModelBuilder) -> None:
    """Add the belt `part` to `builder`, or a diagnostic if it does not run between two wheels."""
    wheels = _list_wheels(part, builder)
    if len(wheels) < 2:
        message = "This belt is not on two wheels, so it does nothing."
        builder.diagnostics.append(Diagnostic("loose", message, part.points[0], (part.id,)))
        return
    waypoints = rope_path.compute_waypoints(part, builder.mechanism)
    if _check_span_lengths(part, waypoints, builder):
        wraps = (_create_wrap(part, *pair, builder) for pair in zip(wheels, waypoints, strict=False))
        builder.add_element(physics.Belt(part.id, tuple(wraps)))
        builder.belt_ids.append(part.id)


def _list_wheels(part: Part, builder: ModelBuilder) -> list[Part]:
    mechanism = builder.mechanism
    return [mechanism.parts_by_id[wheel_id] for wheel_id, _ in rope_path.find_wraps(part, mechanism)]


def _check_span_lengths(part: Part, waypoints: Sequence[Waypoint], builder: ModelBuilder) -> bool:
    """Return whether each pair of `waypoints` has room for a span, and record a diagnostic if not."""
    for (centre, radius), (other_centre, other_radius) in pairwise(waypoints):
        if abs(other_centre - centre) <= abs(other_radius - radius) + MIN_SPAN_LENGTH:
            name = builder.get_kind(part).get_title(part).lower()
            message = (
                f"The {name} has no room to run here, so it does nothing. Move these parts further apart."
            )
            builder.diagnostics.append(
                Diagnostic("loose", message, to_point((centre + other_centre) / 2), (part.id,))
            )
            return False
    return True


def _are_pinned(rope: Part, wheel: Part, builder: ModelBuilder) -> bool:
    return any(
        joint.kind == "pin" and wheel.id in joint.parts for joint in builder.mechanism.get_joints(rope.id)
    )


def _move_outside_drum(
    anchor: physics.Anchor, rope: Part, wheel: Part, waypoint: Waypoint, builder: ModelBuilder
) -> physics.Anchor:
    """Return `anchor`, moved just outside the circle `waypoint` if it ties `rope` to `wheel` within it."""
    centre, min_distance = waypoint[0], abs(waypoint[1]) * STUB_RADIUS_RATIO + 2 * MIN_SPAN_LENGTH
    offset = builder.scale.to_page(anchor.at) - centre
    if (
        abs(offset) >= min_distance
        or anchor.body not in (wheel.id, None)
        or not _are_pinned(rope, wheel, builder)
    ):
        return anchor
    return physics.Anchor(anchor.body, builder.to_world(centre + normalize_vector(offset) * min_distance))


def _is_nearly_straight(waypoint: Waypoint, entry_point: complex, exit_point: complex) -> bool:
    sweep_rad = rope_path.compute_sweep_rad(waypoint, entry_point, exit_point)
    return abs(math.remainder(sweep_rad, math.tau)) < MIN_PEG_WRAP_RAD


def _can_meet_peg(
    rope: Part, peg: Part, waypoints: Sequence[Waypoint], length: float, builder: ModelBuilder
) -> bool:
    """Return whether `peg` is within `length` of `waypoints`, and not tied to or parted from `rope`."""
    centre = to_complex(peg.points[0])
    return (
        peg.radius > 0
        and min(abs(position - centre) for position, _ in waypoints) < length + peg.radius
        and not _are_pinned(rope, peg, builder)
        and {rope.id, peg.id} not in map(set, builder.mechanism.parted)
    )


def _resolve_wheel_body(rope: Part, wheel: Part, builder: ModelBuilder) -> physics.Id:
    """Return the id of the body that turns with `rope` on `wheel`.

    For a peg it is a massless wheel of the rope's own, created on first use, so that the rope can slide.
    """
    if not builder.get_kind(wheel).is_peg:
        return wheel.id
    body_id, centre = ("sheave", rope.id, wheel.id), to_complex(wheel.points[0])
    if body_id not in builder.bodies:
        builder.add_massless_node(body_id, centre, wheel.id)
        builder.fix_to_page(body_id, body_id, centre, can_rotate=True)
    return body_id


def _create_wrap(rope: Part, wheel: Part, waypoint: Waypoint, builder: ModelBuilder) -> physics.Wrap:
    centre, radius = waypoint
    return physics.Wrap(
        _resolve_wheel_body(rope, wheel, builder),
        builder.to_world(centre),
        builder.to_metres(abs(radius)),
        counter_clockwise=radius < 0,
    )
