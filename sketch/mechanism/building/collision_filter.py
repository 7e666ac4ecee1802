"""The rules for which parts pass through each other, as if they were in different planes."""

import cmath
from functools import lru_cache
from itertools import pairwise

from recognizer.geometry import Point
from recognizer.geometry.planar import (
    are_segments_crossing,
    compute_centroid,
    compute_cross_product,
    compute_polyline_distance,
    is_inside_polygon,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism.connections import find_reachable_parts
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    get_kind,
    get_shape,
    has_option,
    is_bar,
    is_surface,
)
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Part

MAX_OVERLAP = 8.0  # parts that initially overlap by more than this are in different planes
BAR_OVERLAP_TOLERANCE = 4 * MAX_OVERLAP


def can_collide(body: Part, other: Part, builder: ModelBuilder) -> bool:
    """Return whether `body` and `other`, which share no joint, are in one plane."""
    if _are_on_separate_guides(body, other, builder):
        return False
    return _are_bounds_disjoint(body, other, BAR_OVERLAP_TOLERANCE) or not _are_overlapping(
        body, other, _get_overlap_tolerance(body, other)
    )


def find_linkages(builder: ModelBuilder) -> dict[int, frozenset[int]]:
    """Return, by body id, the ids of all bodies connected to it through pins, welds and slides."""
    linkages: dict[int, frozenset[int]] = {}
    for part in builder.mechanism.parts:
        if part.id in builder.bodies and part.id not in linkages:
            group = frozenset(
                find_reachable_parts(
                    builder.mechanism,
                    [part.id],
                    lambda joint, other: joint.kind not in ("rest", "wrap") and other.id in builder.bodies,
                )
            )
            linkages |= dict.fromkeys(group, group)
    return linkages


def find_non_colliding_bars(linkage: frozenset[int], builder: ModelBuilder) -> list[int]:
    """Return the ids of the bars of `linkage` that pass in front of the ground, by textbook convention.

    They are cantilevers, the bars of a mounted linkage, and a driven crank.
    """
    mechanism = builder.mechanism
    joints = [joint for part_id in linkage for joint in mechanism.get_joints(part_id) if joint.kind != "rest"]
    is_mounted = any(builder.filter_joint_parts(joint, "fixed") for joint in joints)
    is_driven = any(
        get_shape(mechanism.parts_by_id[part_id]) is PartShape.CURVED_ARROW
        for joint in joints
        for part_id in joint.parts
    )
    bars = [mechanism.parts_by_id[part_id] for part_id in linkage if is_bar(mechanism.parts_by_id[part_id])]
    return [
        bar.id for bar in bars if get_kind(bar).is_clamped or (is_mounted and (len(linkage) > 1 or is_driven))
    ]


def should_ignore_ground(body: Part, ground: Part, builder: ModelBuilder) -> bool:
    """Return whether `body` is joined to `ground`, slides along it, is hinged on it, or overlaps it."""
    polyline = to_complex_list(ground.points)
    for joint in builder.mechanism.get_joints(body.id):
        axis = cmath.rect(1, joint.axis_rad)
        is_guide = joint.kind in ("slide", "slot") and all(
            abs(compute_cross_product(axis, normalize_vector(b - a))) < 0.1 for a, b in pairwise(polyline)
        )
        is_hinged = (
            builder.is_fixed(joint)
            and compute_polyline_distance(to_complex(joint.at), polyline) < body.radius + MAX_OVERLAP
        )
        if joint.kind != "rest" and (ground.id in joint.parts or is_guide or is_hinged):
            return True
    return _are_overlapping(body, ground, 0.0)


def _are_on_separate_guides(first: Part, second: Part, builder: ModelBuilder) -> bool:
    """Return whether `first` and `second` are guided on separate lines, so that they pass at any width."""
    if not (has_option(first, "motion", "guided") and has_option(second, "motion", "guided")):
        return False
    offset = compute_centroid(to_complex_list(first.points)) - compute_centroid(
        to_complex_list(second.points)
    )
    guides = [e for e in builder.elements if isinstance(e, physics.Guide) and e.id in (first.id, second.id)]
    return all(
        abs(compute_cross_product(cmath.rect(1, -(guide.axis_rad or 0)), offset)) > 3 * MAX_OVERLAP
        for guide in guides
    )


def _compute_inset_shape(part: Part) -> tuple[list[complex], float]:
    """Return a polyline and a radius around it that together are slightly smaller than `part`."""
    polyline = to_complex_list(part.points)
    if is_surface(part):
        return polyline, 0.0
    centre = compute_centroid(polyline)
    if get_shape(part) is PartShape.DISC:
        return polyline * 2, part.radius - MAX_OVERLAP
    polyline = [
        position + normalize_vector(centre - position) * min(1.4 * MAX_OVERLAP, abs(centre - position))
        for position in polyline
    ]
    if get_shape(part).is_polygon:
        return [*polyline, polyline[0]], 0.0
    return polyline, part.radius - MAX_OVERLAP


def _get_overlap_tolerance(first: Part, second: Part) -> float:
    """Return the distance within which `first` and `second` are treated as overlapping.

    Two bars that touch initially with no rest joint are in different planes.
    """
    return BAR_OVERLAP_TOLERANCE if is_bar(first) and is_bar(second) else 0.0


def _are_bounds_disjoint(first: Part, second: Part, tolerance: float) -> bool:
    """Return whether the bounding boxes are more than `tolerance` apart: a fast rejection for most pairs."""
    tolerance += first.radius + second.radius
    (left, top, right, bottom), other = _compute_bounds(first.points), _compute_bounds(second.points)
    return max(left - other[2], other[0] - right, top - other[3], other[1] - bottom) > tolerance


@lru_cache(maxsize=1024)
def _compute_bounds(points: tuple[Point, ...]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _are_overlapping(first: Part, second: Part, tolerance: float) -> bool:
    if _are_bounds_disjoint(first, second, tolerance):
        return False
    (polyline, radius), (other_polyline, other_radius) = (
        _compute_inset_shape(first),
        _compute_inset_shape(second),
    )
    for inner, outer in (polyline, other_polyline), (other_polyline, polyline):
        if (
            len(outer) > 3
            and outer[0] == outer[-1]
            and not is_surface(second)
            and is_inside_polygon(inner[0], outer)
        ):
            return True
        if any(
            compute_polyline_distance(position, outer) < radius + other_radius + tolerance
            for position in inner
        ):
            return True
    return any(
        are_segments_crossing(*segment, *other_segment)
        for segment in pairwise(polyline)
        for other_segment in pairwise(other_polyline)
    )
