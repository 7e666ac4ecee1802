"""Inference of gear meshes between wheels on axles, and of racks."""

from collections.abc import Iterator
from itertools import combinations, product

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
    normalize_vector,
    to_line_frame,
)
from sketch.reading.candidates import (
    JOIN_TOLERANCE,
    TOUCH_TOLERANCE,
    JointCandidate,
    PartCandidate,
    contains_kind,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import BAR_KINDS, PULLEY_KINDS, ROUND_KINDS, SUPPORT_KINDS, SURFACE_KINDS

MESH_TOLERANCE_RATIO = 0.03  # fraction of the two radii, added to `TOUCH_TOLERANCE`
MAX_WALL_SKEW_DEG = 10.0
HUB_PENALTY = 2.0  # page units of gap; rims that fit as well as hubs are preferred


def infer_mesh_joints(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a mesh for each pair of wheels on axles whose rims or hubs touch, and for each rack."""
    wheels = [
        wheel for wheel in interpretation.get_candidates(*ROUND_KINDS) if _is_on_axle(interpretation, wheel)
    ]
    suns = [
        peg
        for peg in interpretation.get_candidates("peg")
        if contains_kind(interpretation.get_neighbours_at(peg, 0), *SUPPORT_KINDS)
    ]
    for first, second in combinations(sorted(wheels + suns, key=lambda wheel: wheel.radius), 2):
        shares_rope = set(interpretation.get_neighbours(first, "wrap")) & set(
            interpretation.get_neighbours(second, "wrap")
        )
        if not shares_rope and (mesh := _find_gear_mesh(first, second)):
            yield mesh
    for wheel, bar in product(wheels, interpretation.get_candidates(*BAR_KINDS)):
        if bar not in interpretation.get_neighbours(wheel) and (
            mesh := _find_rack_mesh(interpretation, wheel, bar)
        ):
            yield mesh


def _is_on_axle(interpretation: Interpretation, wheel: PartCandidate) -> bool:
    if wheel.is_fixed and wheel.kind not in PULLEY_KINDS:
        return False
    neighbours = interpretation.get_neighbours_at(wheel, 0)
    return (
        wheel.kind in PULLEY_KINDS
        or contains_kind(neighbours, *SUPPORT_KINDS)
        or (wheel.has_axle_dot and wheel.radius > JOIN_TOLERANCE and contains_kind(neighbours, *BAR_KINDS))
    )


def _find_gear_mesh(small: PartCandidate, large: PartCandidate) -> JointCandidate | None:
    """Return the best-fitting mesh of two wheels, outside each other or with `small` inside `large`."""
    offset = large.centre - small.centre
    pitch_pairs = list(product([small.radius, *small.inner_radii], [large.radius, *large.inner_radii]))
    if abs(offset) < large.radius - small.radius + TOUCH_TOLERANCE:
        pitch_pairs += [(-small.radius, radius) for radius in (large.radius, *large.inner_radii)]
    small_radius, large_radius = min(
        pitch_pairs,
        key=lambda radii: (
            abs(abs(offset) - sum(radii)) + HUB_PENALTY * (radii != (small.radius, large.radius))
        ),
    )
    tolerance = TOUCH_TOLERANCE + MESH_TOLERANCE_RATIO * (abs(small_radius) + large_radius)
    if abs(offset) < JOIN_TOLERANCE or abs(abs(offset) - small_radius - large_radius) > tolerance:
        return None
    normal = -normalize_vector(offset)
    point = small.centre - normal * small_radius
    return JointCandidate(
        "mesh", point, [(small, 0)], [large], normal, pitch_radii=(small_radius, large_radius)
    )


def _find_rack_mesh(
    interpretation: Interpretation, wheel: PartCandidate, bar: PartCandidate
) -> JointCandidate | None:
    """Return the mesh of `wheel` with `bar`, if that touches its rim along its length and has no pivot."""
    local_centre = to_line_frame(wheel.centre, *bar.endpoints)
    radius = min(
        [wheel.radius, *wheel.inner_radii],
        key=lambda radius: abs(abs(local_centre.imag) - bar.radius - radius),
    )
    is_pivoted = any(
        contains_kind(joint.candidates, *SUPPORT_KINDS)
        or (joint.has_pin_circle and contains_kind(joint.parents, *SURFACE_KINDS))
        for joint in interpretation.get_joints(bar, "pin")
    )
    if (
        is_pivoted
        or (interpretation.get_joints(wheel, "wrap") and not bar.radius)
        or not JOIN_TOLERANCE < local_centre.real < bar.length - JOIN_TOLERANCE
        or abs(abs(local_centre.imag) - bar.radius - radius) > TOUCH_TOLERANCE
    ):
        return None
    normal = 1j * normalize_vector(bar.direction_vector)
    normal *= 1 if compute_dot_product(wheel.centre - bar.centre, normal) > 0 else -1
    return JointCandidate(
        "mesh", wheel.centre - normal * radius, [(wheel, 0)], [bar], normal, pitch_radii=(radius, bar.radius)
    )


def _is_between_walls(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether a face of the ground runs closely along each side of `bar`, which has no fixed pin."""
    sides = {
        middle.imag > 0
        for ground in interpretation.get_candidates(*SURFACE_KINDS)
        for start, end in ground.get_faces()
        for middle in [to_line_frame((start + end) / 2, *bar.endpoints)]
        if 0 < middle.real < bar.length
        and abs(middle.imag) < bar.radius + JOIN_TOLERANCE
        and compute_line_angle_deg(end - start, bar.direction_vector) < MAX_WALL_SKEW_DEG
    }
    return len(sides) == 2 and not interpretation.get_fixed_pins(bar)


def infer_rack_guides(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a slide on the page for each rack or bar between walls that has none, in place of its rests."""
    for rack in interpretation.get_candidates(*BAR_KINDS):
        if (
            rack.is_drawn
            and (interpretation.get_joints(rack, "mesh") or _is_between_walls(interpretation, rack))
            and not interpretation.get_joints(rack, "slide")
        ):
            for rest in interpretation.get_resting_joints(rack):
                interpretation.remove_joint(rest)
            yield JointCandidate(
                "slide", rack.centre, [(rack, 0)], [], -1j * normalize_vector(rack.direction_vector)
            )
