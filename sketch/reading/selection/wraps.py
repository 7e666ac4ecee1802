"""The evidence that a tangent line is a rope: it passes over the wheel, or is wound on it."""

from collections.abc import Sequence
from itertools import product

from recognizer.geometry.planar import compute_dot_product, compute_line_angle_deg, compute_vector_angle_deg
from sketch.reading.candidates import DOWN, PartCandidate, PointReference
from sketch.reading.contact_detection import find_supporting_contact, is_supporting_normal
from sketch.reading.kind_groups import (
    BODY_KINDS,
    CONNECTOR_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    THIN_BAR_KINDS,
)
from sketch.reading.selection.axles import is_mounted, is_resting
from sketch.reading.selection.scene import AXIS_TOLERANCE_DEG, UNIT, Scene, is_on_axle, is_vertical
from sketch.reading.selection.tangents import Tangent

MIN_DRUM_RADIUS = 1.6 * UNIT
MAX_DRUM_RESIDUAL_RATIO = 0.3  # fraction of the wheel's radius

# For each end on a wheel: its tangent, and the one by which the rope leaves, or None if it is wound on.
type Wraps = dict[PointReference, tuple[Tangent, Tangent | None]]


def pair_tangents(tangents: Sequence[Tangent]) -> list[tuple[Tangent, Tangent]]:
    """Return disjoint pairs of `tangents` that meet one rim or hub in opposite senses, best fit first."""
    pairs: list[tuple[Tangent, Tangent]] = []
    for first, second in sorted(
        product(tangents, repeat=2), key=lambda pair: pair[0].residual + pair[1].residual
    ):
        if (
            first.sense > second.sense
            and (first.wheel, first.hub_index) == (second.wheel, second.hub_index)
            and first.line is not second.line
            and not any(first in pair or second in pair for pair in pairs)
        ):
            pairs.append((first, second))
    return pairs


def create_wraps(pairs: Sequence[tuple[Tangent, Tangent]]) -> Wraps:
    """Return the wraps that pass from each tangent of `pairs` to its partner."""
    return {tangent.end: (tangent, other) for pair in pairs for tangent, other in (pair, pair[::-1])}


def find_rope_wraps(scene: Scene, tangents: Sequence[Tangent]) -> Wraps:
    """Return the wraps of those `tangents` that are ropes, rather than surfaces or props."""
    wraps = create_wraps([pair for pair in pair_tangents(tangents) if _passes_over(scene, *pair)])
    for tangent in sorted(tangents, key=lambda tangent: tangent.residual):
        is_rim_taken = any(
            (other.wheel, other.hub_index) == (tangent.wheel, tangent.hub_index)
            and (outgoing or other.sense == tangent.sense)
            and not _is_loaded_end(scene, tangent)
            for other, outgoing in wraps.values()
        )
        if tangent.end not in wraps and not is_rim_taken and _is_wound(scene, tangent):
            wraps[tangent.end] = tangent, None
    return wraps


def _has_axle(scene: Scene, wheel: PartCandidate) -> bool:
    return (
        wheel.kind in (*PULLEY_KINDS, "peg")
        or wheel.has_axle_dot
        or is_mounted(scene, wheel)
        or any(
            is_on_axle(line.points[index], wheel)
            for line, index in scene.find_ends_on(wheel, "line", tolerance=0)
        )
    )


def _passes_over(scene: Scene, first: Tangent, second: Tangent) -> bool:
    """Return whether the two tangents are one rope. A ball that only rests between two lines has none."""
    wheel, lines = first.wheel, [first.line, second.line]
    if all(line.kind != "line" for line in lines) and not _has_axle(scene, wheel):
        return False
    if (
        any(line.kind != "line" for line in lines)
        and find_supporting_contact(wheel, scene.get_context("ground", "line"))
        and not is_mounted(scene, wheel)
        and not all(is_vertical(line.direction_vector) for line in lines)
    ):
        return False
    if scene.has_mass(wheel) and _is_pulled(scene, first) and _is_pulled(scene, second):
        return False  # each side has its own tension
    if is_supporting_normal(first.direction + second.direction) and _is_groove(first, second):
        return False
    attached_parts = {
        other for other, _ in scene.find_ends_on(wheel, "line", "force", *CONNECTOR_KINDS, tolerance=UNIT / 2)
    }
    return bool(
        _has_axle(scene, wheel)
        or not is_supporting_normal(first.direction + second.direction)
        or all(is_vertical(line.direction_vector) for line in lines)
        or scene.find_near(wheel.points[0] + DOWN * wheel.radius, *POLYGON_KINDS)
        or attached_parts - set(lines)
    )


def _is_pulled(scene: Scene, tangent: Tangent) -> bool:
    """Return whether `tangent` is an arrow with a written force, or leads to the tail of one."""
    return any(
        scene.has_value(arrow, "force")
        and (arrow is tangent.line or abs(arrow.points[0] - tangent.far_point) < UNIT)
        for arrow in scene.get_context("force")
    )


def _is_groove(first: Tangent, second: Tangent) -> bool:
    """Return whether the two lines continue past the wheel and meet."""
    return abs(first.point - second.point) < UNIT and first.wheel.compute_distance(first.point) > UNIT / 2


def _is_loaded_end(scene: Scene, tangent: Tangent) -> bool:
    """Return whether the far end of `tangent` is tied to a body or pulled, and it fits the rim closely."""
    is_pulled = any(abs(arrow.points[0] - tangent.far_point) < UNIT for arrow in scene.get_context("force"))
    return tangent.residual < MAX_DRUM_RESIDUAL_RATIO * tangent.radius and (
        is_pulled or bool(scene.find_near(tangent.far_point, *BODY_KINDS, *ELASTIC_KINDS))
    )


def _is_wound(scene: Scene, tangent: Tangent) -> bool:
    """Return whether the wheel of `tangent` is a drum on an axle, a spool on a surface, or a yo-yo."""
    wheel, line = tangent.wheel, tangent.line
    if wheel.kind == "peg" or (line.kind == "line" and scene.has_mass(line)):
        return False
    if line.kind == "force":
        return (
            scene.has_value(line, "force")
            and tangent.residual < MAX_DRUM_RESIDUAL_RATIO * tangent.radius
            and wheel.radius > MIN_DRUM_RADIUS
        )
    if line.kind in ELASTIC_KINDS:
        return (
            _has_axle(scene, wheel)
            and bool(scene.find_near(tangent.far_point, *BODY_KINDS))
            and is_vertical(tangent.direction)
            and wheel.radius > MIN_DRUM_RADIUS
        )
    if tangent.hub_index is not None:
        return True
    if is_resting(scene, wheel) and not is_mounted(scene, wheel):
        return _is_spool_cord(scene, tangent)
    if _has_axle(scene, wheel):
        return (
            wheel.kind in PULLEY_KINDS
            or tangent.residual < MAX_DRUM_RESIDUAL_RATIO * tangent.radius + UNIT / 2
        )
    if wheel.radius < MIN_DRUM_RADIUS or tangent.residual > MAX_DRUM_RESIDUAL_RATIO * wheel.radius:
        return False
    is_yoyo = compute_vector_angle_deg(tangent.direction, -DOWN) < AXIS_TOLERANCE_DEG and all(
        other is line for other, _ in scene.find_ends_on(wheel, *THIN_BAR_KINDS, *CONNECTOR_KINDS)
    )
    return is_yoyo or (scene.has_mass(wheel) and _is_loaded_end(scene, tangent))


def _is_spool_cord(scene: Scene, tangent: Tangent) -> bool:
    """Return whether the line of `tangent` is loaded, or leaves the spool's top along the surface.

    Neither holds for a wall or a prop.
    """
    contact = find_supporting_contact(tangent.wheel, scene.context)
    if not contact or contact.surface is tangent.line or tangent.radius < MIN_DRUM_RADIUS:
        return False
    leaves_top = (
        compute_dot_product(tangent.point - tangent.wheel.points[0], contact.normal) > 0
        and compute_line_angle_deg(tangent.direction, 1j * contact.normal) < AXIS_TOLERANCE_DEG
    )
    return leaves_top or _is_loaded_end(scene, tangent) or scene.has_name(tangent.line, "T")
