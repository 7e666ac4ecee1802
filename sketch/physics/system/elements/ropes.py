"""The rows of a rope or belt: one for each span between its ends and wheels, and their travel stops."""

import math
from collections.abc import Iterator

from sketch.physics.model import Id, Wrap
from sketch.physics.system.constraints import AxisRow, BodyFrame, ConstraintRow, DistanceRow
from sketch.physics.system.reference import ReferenceConfiguration

MIN_SPAN_RADII = 0.5  # minimum distance from a rope's end to its wheel, in wheel radii


def get_signed_radius(wrap: Wrap) -> float:
    """Return the radius of `wrap` in metres, negative if it is clockwise."""
    return wrap.radius_m if wrap.counter_clockwise else -wrap.radius_m


def build_span(rope_id: Id, start: Wrap, end: Wrap, reference: ReferenceConfiguration) -> DistanceRow:
    """Return the row for the slack of the span from `start` to `end`, with zero offset and heading."""
    # slack = unwound length − L − ra (φ − θa) + rb (φ − θb) ≥ 0, with radii signed by wrap direction
    ra, rb = get_signed_radius(start), get_signed_radius(end)
    return DistanceRow(
        rope_id,
        "rope",
        *reference.get_attachment(start.body, start.centre),
        *reference.get_attachment(end.body, end.centre),
        angle_coefficient_a=ra,
        angle_coefficient_b=-rb,
        length_coefficient=-1.0,
        radius_difference=rb - ra,
        force_offset_a=-1j * ra,
        force_offset_b=-1j * rb,
    )


def build_span_stops(span: DistanceRow, a: BodyFrame, b: BodyFrame) -> Iterator[ConstraintRow]:
    """Yield the stops that keep the length of `span` positive, starting from the body frames `a` and `b`."""
    attachments = (span.body_a, span.arm_a, span.body_b, span.arm_b)
    radii = (abs(span.angle_coefficient_a), abs(span.angle_coefficient_b))
    length_m, direction = span.compute_tangent(a, b)
    min_length_m = min(length_m, MIN_SPAN_RADII * max(radii))
    # |B − A| ≥ the distance at contact
    contact_distance_m = min(
        math.hypot(sum(radii), min_length_m / 2), math.hypot(length_m, span.radius_difference)
    )
    yield DistanceRow(span.element_id, "normal", *attachments, offset=-contact_distance_m)
    if all(radii):
        return
    # An end approaches its wheel tangentially, so a circular stop at the tangent point blocks it head-on.
    world_offset = (span.force_offset_b - span.force_offset_a) * direction
    yield DistanceRow(
        span.element_id, "normal", *attachments, offset=-min_length_m, world_offset=world_offset
    )
    # unwound length ≥ 0; otherwise an end that orbits its wheel would be pulled through it
    unwound_length_m = span.offset + span.radius_difference * span.heading
    yield AxisRow(
        span.element_id,
        "normal",
        *attachments,
        unwound_length_m,
        span.angle_coefficient_a,
        span.angle_coefficient_b,
    )
