"""The surfaces of a belt that carries a body."""

from collections.abc import Iterator
from typing import NamedTuple

from recognizer.geometry.planar import compute_centroid, compute_segment_distance, to_complex_list
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.friction import read_friction
from sketch.mechanism.kinds import get_kind
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Part


class Conveyance(NamedTuple):
    """The span of `belt` that carries `body`."""

    body: Part
    belt: Part
    surface: physics.Ground
    drive: physics.Wrap  # a wheel that moves with `surface`, as `physics.Contact.conveyor`
    end_wheel_ids: list[int]  # those on whose rims the span ends, and over which `body` leaves it


def find_conveyances(builder: ModelBuilder) -> Iterator[Conveyance]:
    """Yield the nearest span for each body that rests on a belt, and each loose block if it is rough."""
    mechanism = builder.mechanism
    for element in [element for element in builder.elements if isinstance(element, physics.Belt)]:
        belt = next(part for part in mechanism.parts if part.id == element.id)
        resting_ids = {joint.parts[0] for joint in mechanism.get_joints(belt.id) if joint.kind == "rest"}
        for body in mechanism.parts:
            is_loose_block = get_kind(body).is_block and not mechanism.get_joints(body.id)
            if body.id in builder.bodies and (
                body.id in resting_ids or (is_loose_block and read_friction([belt]))
            ):
                yield _create_conveyance(body, belt, element, builder)


def _create_conveyance(body: Part, belt: Part, element: physics.Belt, builder: ModelBuilder) -> Conveyance:
    centre = compute_centroid(to_complex_list(body.points))
    spans = rope_path.compute_spans(rope_path.compute_waypoints(belt, builder.mechanism))
    index = min(range(len(spans)), key=lambda n: compute_segment_distance(centre, spans[n]))
    # The body's friction acts on an undriven wheel, so that the belt's tension shows it.
    drive = min(element.wraps, key=lambda wrap: _has_load(wrap, builder))
    start, end = spans[index]
    if end.real < start.real:
        start, end = end, start
        drive = physics.Wrap(drive.body, drive.centre, drive.radius_m, not drive.counter_clockwise)
    wraps = rope_path.resolve_wraps(belt, builder.mechanism)
    end_wraps = wraps[index], wraps[(index + 1) % len(wraps)]
    return Conveyance(
        body,
        belt,
        physics.Ground(("ground", belt.id, index), (builder.to_world(start), builder.to_world(end))),
        drive,
        [wheel_id for wheel_id, ratio in end_wraps if abs(ratio) == 1 and wheel_id in builder.bodies],
    )


def _has_load(wrap: physics.Wrap, builder: ModelBuilder) -> bool:
    joints = builder.mechanism.get_joints(builder.owner_part_ids[wrap.body])
    return any(builder.filter_joint_parts(joint, "load") for joint in joints)
