"""The massless plate at a spring's free end, which makes unilateral contact with bodies."""

import cmath

from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    normalize_vector,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.kinds.registry import get_kind
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_initial_points
from sketch.physics import Anchor

PLATE_ID_PREFIX = "bumper"  # a plate's id is this and its spring's id
MAX_DOWNWARD_SIN = 0.9  # a spring that points down more steeply is hanging, and gets no plate
MAX_SEATING_GAP = 20.0  # page units
PLATE_HALF_WIDTH, PLATE_THICKNESS = 22.0, 2.0


def find_plate_end(spring: Part, mechanism: Mechanism) -> int | None:
    """Return the index, 0 or 1, of the only free end of `spring` if it faces a body that can hit it."""
    start_joint, end_joint = find_end_joints(spring, mechanism)
    if bool(start_joint) == bool(end_joint):
        return None
    free_end_index = 1 if start_joint else 0
    endpoints = to_complex_list(get_initial_points(spring))
    free_end, outward = (
        endpoints[free_end_index],
        normalize_vector(endpoints[free_end_index] - endpoints[1 - free_end_index]),
    )
    is_facing_body = any(
        compute_dot_product(compute_centroid(to_complex_list(get_initial_points(part))) - free_end, outward)
        > 0
        for part in find_colliding_parts(spring, mechanism)
    )
    return free_end_index if is_facing_body and outward.imag < MAX_DOWNWARD_SIN else None


def find_colliding_parts(spring: Part, mechanism: Mechanism) -> list[Part]:
    """Return the compact bodies, such as blocks and balls, that are not joined to `spring`."""
    joined_ids = {part_id for joint in mechanism.get_joints(spring.id) for part_id in joint.parts}
    return [part for part in mechanism.parts if get_kind(part).is_compact_body and part.id not in joined_ids]


def compute_plate_corners(spring: Part, free_end_index: int) -> list[complex]:
    """Return the corners of the plate at `free_end_index` of `spring`. The first two are its contact face."""
    endpoints = to_complex_list(spring.points)
    free_end, outward = (
        endpoints[free_end_index],
        normalize_vector(endpoints[free_end_index] - endpoints[1 - free_end_index]),
    )
    lateral_offset, depth_offset = 1j * outward * PLATE_HALF_WIDTH, -outward * PLATE_THICKNESS
    return [
        free_end - lateral_offset,
        free_end + lateral_offset,
        free_end + lateral_offset + depth_offset,
        free_end - lateral_offset + depth_offset,
    ]


def _compute_seating_shift(spring: Part, free_end_index: int, mechanism: Mechanism) -> complex:
    """Return the displacement that puts the plate of a compressed `spring` against an adjacent body."""
    endpoints = to_complex_list(spring.points)
    free_end = endpoints[free_end_index]
    outward = normalize_vector(free_end - endpoints[1 - free_end_index])
    gaps = (
        min(compute_dot_product(point - free_end, outward) for point in to_complex_list(body.points))
        - body.radius
        for body in find_colliding_parts(spring, mechanism)
    )
    gap = min(gaps, key=abs, default=0.0)
    is_compressed = bool(get_kind(spring).get_setting(spring, "compression_m"))
    return gap * outward if is_compressed and abs(gap) < MAX_SEATING_GAP else 0j


def add_plate(spring: Part, free_end_index: int, base_anchor: Anchor, builder: ModelBuilder) -> Anchor:
    """Add the plate at `free_end_index` of `spring` to `builder`, and return its anchor.

    The plate slides on the spring's axis, which rotates with the body of `base_anchor`, if any.
    """
    endpoints, plate_id = to_complex_list(spring.points), (PLATE_ID_PREFIX, spring.id)
    shift = _compute_seating_shift(spring, free_end_index, builder.mechanism)
    endpoints[free_end_index] += shift
    position, axis_rad = (
        builder.to_world(endpoints[free_end_index]),
        -cmath.phase(endpoints[1] - endpoints[0]),
    )
    builder.add_massless_node(
        plate_id,
        endpoints[free_end_index],
        spring.id,
        physics.Polygon(
            tuple(
                builder.to_world(corner + shift) for corner in compute_plate_corners(spring, free_end_index)
            )
        ),
    )
    if base_anchor.body in builder.mechanism.parts_by_id:
        builder.add_element(physics.Slider(plate_id, plate_id, base_anchor.body, position, axis_rad))
    else:
        builder.add_element(physics.Guide(plate_id, plate_id, axis_rad))
    for body in find_colliding_parts(spring, builder.mechanism):
        builder.add_element(physics.Contact((body.id, spring.id, 0), body.id, plate_id))
    return Anchor(plate_id, position)
