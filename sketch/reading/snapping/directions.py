"""Inference of the intended exact direction of each surface, bar, connector and arrow."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from recognizer.geometry.planar import (
    Segment,
    compute_dot_product,
    compute_line_angle_deg,
    compute_vector_angle_deg,
    normalize_vector,
)
from sketch.mechanism import rope_path
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, PartCandidate, contains_kind
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import BALL_KINDS, BODY_KINDS, CLAMPED_KINDS, SUPPORT_KINDS, SURFACE_KINDS
from sketch.reading.snapping.written_angles import is_angled

AXIS_TOLERANCE_DEG = 6.5  # from horizontal or vertical
ENDPOINT_TOLERANCE = 14.0  # page units at one end, which is a larger angle on a short line
WIDE_TOLERANCE_DEG = 14.0  # for a pulley's ropes, a connector along a slope, a box, and a beam on supports
HANGING_TOLERANCE_DEG = 26.0  # for the rope of a load with no lateral force
SUPPORT_TOLERANCE_DEG = 24.0  # a small triangle's direction is imprecise
SLOPE_TOLERANCE_DEG = 3.0
PENDULUM_TOLERANCE_DEG = 1.5  # a smaller initial angle cannot be drawn intentionally
MAX_CURVE_BEND_DEG, MIN_CURVE_BEND_COUNT = 40.0, 3  # ground with this many smaller bends is a curve

AXIS_DIRECTIONS = (1 + 0j, 1j)
SLOPE_DIRECTIONS = tuple(
    cmath.rect(1, math.radians(direction * deg)) for deg in (30, 45, 60) for direction in (1, -1)
)


def snap_direction(vector: complex, directions: Sequence[complex], tolerance_deg: float) -> complex | None:
    """Return the one of `directions` most nearly parallel to `vector`, signed to match it.

    Return None if none is within `tolerance_deg`.

    >>> snap_direction(-100 + 3j, AXIS_DIRECTIONS, 6) == -1, snap_direction(100 + 30j, AXIS_DIRECTIONS, 6)
    (True, None)
    """
    nearest_direction = min(
        directions, key=lambda direction: compute_line_angle_deg(vector, direction), default=None
    )
    if nearest_direction is None or compute_line_angle_deg(vector, nearest_direction) > tolerance_deg:
        return None
    return nearest_direction if compute_dot_product(nearest_direction, vector) > 0 else -nearest_direction


def snap_to_axis(vector: complex, tolerance_deg: float = AXIS_TOLERANCE_DEG) -> complex | None:
    """Return the horizontal or vertical unit vector within `tolerance_deg` of `vector`, or None.

    A short `vector` has a larger tolerance, up to `WIDE_TOLERANCE_DEG`.
    """
    endpoint_tolerance_deg = min(
        math.degrees(math.atan2(ENDPOINT_TOLERANCE, abs(vector))), WIDE_TOLERANCE_DEG
    )
    return snap_direction(vector, AXIS_DIRECTIONS, max(tolerance_deg, endpoint_tolerance_deg))


def snap_to_slope(vector: complex) -> complex | None:
    """Return the unit vector at 30°, 45° or 60° within `SLOPE_TOLERANCE_DEG` of `vector`, or None."""
    return snap_direction(vector, SLOPE_DIRECTIONS, SLOPE_TOLERANCE_DEG)


def is_curved(ground: PartCandidate) -> bool:
    """Return whether the polyline of `ground` approximates a smooth curve."""
    vectors = [end - start for start, end in pairwise(ground.points)]
    return (
        sum(
            compute_vector_angle_deg(first, second) < MAX_CURVE_BEND_DEG
            for first, second in pairwise(vectors)
        )
        >= MIN_CURVE_BEND_COUNT
    )


def infer_surface_direction(ground: PartCandidate, face: Segment) -> complex:
    """Return the intended unit direction of `face` of `ground`."""
    vector = face[1] - face[0]
    return (
        normalize_vector(vector)
        if ground.is_locked or is_curved(ground) or is_angled(ground, vector)
        else snap_to_axis(vector) or snap_to_slope(vector) or normalize_vector(vector)
    )


def has_free_initial_angle(
    interpretation: Interpretation, bar: PartCandidate, static_bars: set[PartCandidate]
) -> bool:
    """Return whether the drawn angle of `bar` is an initial condition, which must not be snapped.

    It is for a pendulum or a link of a linkage, but not for a lever, a bar on a spring, or `static_bars`.
    """
    joint_candidates = interpretation.get_joints(bar)
    if (
        bar in static_bars
        or bar.is_truss_member
        or bar.is_fixed
        or {joint_candidate.kind for joint_candidate in joint_candidates} != {"pin"}
    ):
        return False
    is_lever = any(
        bar in joint_candidate.parents and contains_kind(joint_candidate.candidates, *SUPPORT_KINDS)
        for joint_candidate in joint_candidates
    )
    return not is_lever and not any(
        connector.kind != "rod" or interpretation.is_anchored(connector)
        for connector, _ in interpretation.get_attached_connectors(bar)
    )


def infer_bar_direction(interpretation: Interpretation, bar: PartCandidate) -> complex | None:
    """Return the intended unit direction of `bar`, horizontal or vertical, or None to leave it unconstrained.

    A bar that supports a body has a direction at any slope, since the body is aligned with it.
    """
    if bar.is_locked or is_angled(bar, bar.direction_vector):
        return normalize_vector(bar.direction_vector)
    has_two_supports = (
        bar.kind == "beam"
        and sum(candidate.kind in SUPPORT_KINDS for candidate in interpretation.get_neighbours(bar)) > 1
    )
    direction = snap_to_axis(
        bar.direction_vector,
        WIDE_TOLERANCE_DEG if has_two_supports or bar.kind in CLAMPED_KINDS else AXIS_TOLERANCE_DEG,
    )
    supports_body = any(
        bar in joint_candidate.parents
        for joint_candidate in interpretation.get_joints(bar, "rest", "slide", "weld")
    )
    return direction or (
        (snap_to_slope(bar.direction_vector) or normalize_vector(bar.direction_vector))
        if supports_body
        else None
    )


def _get_surface_tangents(interpretation: Interpretation, bodies: Sequence[PartCandidate]) -> list[complex]:
    return [
        1j * resting_joint.normal
        for carried_body in bodies
        for body in (
            carried_body,
            *(other for other in interpretation.get_neighbours(carried_body) if other.is_cart_wheel),
        )
        if body.kind in BODY_KINDS
        for resting_joint in interpretation.get_resting_joints(body)
    ]


def _is_restrained(interpretation: Interpretation, body: PartCandidate) -> bool:
    """Return whether `body` is a bar, rests on a surface or has several anchored connectors."""
    anchored_count = sum(
        interpretation.is_anchored(connector) for connector, _ in interpretation.get_attached_connectors(body)
    )
    return anchored_count > 1 or body.is_bar or bool(interpretation.get_resting_joints(body))


def _is_hanging_freely(interpretation: Interpretation, body: PartCandidate, rope: PartCandidate) -> bool:
    """Return whether only `rope`, gravity and connectors that hang below it act on `body`."""
    hanging_connectors = [
        connector
        for connector, end_index in interpretation.get_attached_connectors(body)
        if compute_vector_angle_deg(connector.compute_end_span(end_index), DOWN) < HANGING_TOLERANCE_DEG
    ]
    others = [
        candidate
        for candidate in interpretation.get_neighbours(body)
        if candidate is not rope and candidate not in hanging_connectors
    ]
    return body.kind in BODY_KINDS and all(
        candidate.get_setting("acts_as") in ("weight", "note") for candidate in others
    )


def infer_span_directions(interpretation: Interpretation, connector: PartCandidate) -> list[complex | None]:
    """Return the intended unit direction of each free span of `connector`, or None where it is unconstrained.

    A connector on a resting body is parallel to the surface; a pendulum's string keeps its angle.
    """
    vectors = [end - start for start, end in rope_path.compute_spans(connector.get_waypoints())]
    start_bodies, end_bodies = (
        [
            neighbour
            for neighbour in interpretation.get_neighbours_at(connector, end_index)
            if not neighbour.is_fixed and not neighbour.is_connector
        ]
        for end_index in (0, -1)
    )
    is_restrained = any(_is_restrained(interpretation, body) for body in start_bodies + end_bodies)
    is_free_string = connector.kind == "rod" and not is_restrained
    if connector.assumed.get("slack_m"):
        return [None] * len(vectors)
    if is_free_string and all(body.kind in BALL_KINDS for body in start_bodies + end_bodies):
        return [snap_direction(vectors[0], [DOWN], PENDULUM_TOLERANCE_DEG)]
    tolerance_deg = (
        WIDE_TOLERANCE_DEG
        if connector.wheels or (is_free_string and not interpretation.is_anchored(connector))
        else AXIS_TOLERANCE_DEG
    )
    directions = []
    for index, vector in enumerate(vectors):
        bodies = (start_bodies if index == 0 else []) + (end_bodies if index == len(vectors) - 1 else [])
        adjacent_wheels = [wheel for wheel, _ in connector.wheels[max(index - 1, 0) : index + 1]]
        direction = snap_direction(
            vector, _get_surface_tangents(interpretation, bodies + adjacent_wheels), WIDE_TOLERANCE_DEG
        ) or snap_to_axis(vector, tolerance_deg)
        if (
            not direction
            and connector.wheels
            and any(_is_hanging_freely(interpretation, body, connector) for body in bodies)
        ):
            direction = snap_direction(vector, [DOWN], HANGING_TOLERANCE_DEG)
        direction = direction or (snap_to_slope(vector) if is_restrained and not connector.wheels else None)
        directions.append(None if is_angled(connector, vector) else direction)
    return directions


def infer_force_direction(interpretation: Interpretation, arrow: PartCandidate) -> complex:
    """Return the intended unit direction of the force `arrow`."""
    tangents = _get_surface_tangents(interpretation, interpretation.get_neighbours(arrow))
    normals, role = [1j * direction for direction in tangents], arrow.assumed.get("acts_as")
    if role == "weight":
        return DOWN
    if is_angled(arrow, arrow.direction_vector):
        return snap_direction(arrow.direction_vector, tangents, SLOPE_TOLERANCE_DEG) or normalize_vector(
            arrow.direction_vector
        )
    if role == "velocity" and (
        direction := snap_direction(arrow.direction_vector, tangents, WIDE_TOLERANCE_DEG)
    ):
        return direction
    if role == "normal" and normals:
        return snap_direction(arrow.direction_vector, normals, 90) or normalize_vector(arrow.direction_vector)
    direction = snap_direction(
        arrow.direction_vector, [*tangents, *normals], AXIS_TOLERANCE_DEG
    ) or snap_to_axis(arrow.direction_vector, AXIS_TOLERANCE_DEG + SLOPE_TOLERANCE_DEG)
    return direction or snap_to_slope(arrow.direction_vector) or normalize_vector(arrow.direction_vector)


def infer_support_direction(interpretation: Interpretation, support: PartCandidate) -> complex:
    """Return the intended unit direction from the pin of `support` to its base."""
    vector, base_centre = support.direction_vector, support.points[1]
    normals = [
        1j * infer_surface_direction(ground, ground.find_nearest_face(base_centre))
        for ground in interpretation.find_candidates_near(
            base_centre, *SURFACE_KINDS, tolerance=1.3 * JOIN_TOLERANCE
        )
    ]
    direction = snap_direction(vector, normals, SUPPORT_TOLERANCE_DEG) or snap_direction(
        vector, AXIS_DIRECTIONS, SUPPORT_TOLERANCE_DEG
    )
    return (
        direction
        or snap_direction(vector, SLOPE_DIRECTIONS, SUPPORT_TOLERANCE_DEG / 3)
        or normalize_vector(vector)
    )
