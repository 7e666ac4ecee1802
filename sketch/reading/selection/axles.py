"""The evidence of what holds a wheel: a fixed axle, a surface, a bar or a connector."""

from sketch.reading.candidates import PIN, PartCandidate
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.joints.pin_parents import passes_through
from sketch.reading.kind_groups import (
    BAR_KINDS,
    CONNECTOR_KINDS,
    POLYGON_KINDS,
    ROUND_KINDS,
    TORQUE_KINDS,
)
from sketch.reading.selection.hypothesis import (
    Shape,
)
from sketch.reading.selection.pins import MAX_RADIAL_OFFSET_RATIO, is_below_body
from sketch.reading.selection.scene import (
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    compute_end_distance,
    compute_lateral_offset,
    exclude,
    is_horizontal,
    is_on_axle,
    is_vertical,
)
from sketch.reading.selection.shapes import MAX_PIN_RADIUS, MIN_STRUCTURAL_ASPECT_RATIO, compute_aspect_ratio

MAX_BRACKET_LENGTH_RATIO = 3.0  # multiple of the wheel's radius


def find_brackets(scene: Scene, wheel: Shape) -> list[PartCandidate]:
    """Return the short lines from the axle of `wheel` to a surface, a line or a wedge."""
    return [
        line
        for line, index in scene.find_ends_on(wheel, "line", tolerance=0)
        if is_on_axle(line.points[index], wheel)
        and line.length < MAX_BRACKET_LENGTH_RATIO * wheel.radius + UNIT
        and exclude(scene.find_near(line.points[1 - index], "ground", "line", "beam"), line)
    ]


def is_mounted(scene: Scene, wheel: Shape) -> bool:
    """Return whether a support or a bracket holds the axle of `wheel`."""
    return any(is_on_axle(pin, wheel) for pin in scene.support_pins) or bool(find_brackets(scene, wheel))


def is_resting(scene: Scene, wheel: Shape) -> bool:
    """Return whether a surface, a line or a plank carries `wheel`. A curve along its rim is a rope."""
    surfaces = [
        surface
        for surface in scene.get_context("ground", "line", "curve", "beam", *POLYGON_KINDS)
        if surface.kind != "curve" or max(map(wheel.compute_distance, surface.points)) > TOUCH_DISTANCE
    ]
    contact = find_supporting_contact(wheel, surfaces)
    return contact is not None and (
        contact.surface.kind != "line" or compute_end_distance(contact.point, contact.surface) > UNIT
    )


def is_on_fixed_axle(scene: Scene, wheel: Shape) -> bool:
    """Return whether `wheel` turns about a fixed centre: no surface, bar or connector carries it."""
    if wheel.radius <= MAX_PIN_RADIUS:
        return False
    if any(is_on_axle(pin, wheel) for pin in scene.support_pins):
        return True
    crossing_bars = scene.find_near(wheel.centre, *BAR_KINDS, tolerance=UNIT / 2)
    if scene.is_on_support(wheel) or any(
        compute_end_distance(wheel.centre, bar) > wheel.radius for bar in crossing_bars
    ):
        return False
    if brackets := find_brackets(scene, wheel):
        is_upright = all(
            is_vertical(line.direction_vector) or is_horizontal(line.direction_vector) for line in brackets
        )
        is_idle = is_upright and not scene.has_mass(wheel) and not is_resting(scene, wheel)
        return is_idle or _is_geared(scene, wheel) or _has_torque(scene, wheel)
    if (
        wheel.has_axle_dot
        and (_has_torque(scene, wheel) or _is_geared(scene, wheel))
        and _touches_rack(scene, wheel)
    ):
        return True
    is_carried = is_resting(scene, wheel) or any(
        compute_lateral_offset(wheel.centre, other) < MAX_RADIAL_OFFSET_RATIO * wheel.radius
        and not (
            wheel.compute_distance(other.points[index]) == 0
            and not is_on_axle(other.points[index], wheel)
            and scene.find_near(other.points[index], PIN)
        )
        for other, index in scene.find_ends_on(wheel, *BAR_KINDS, *CONNECTOR_KINDS)
        if other.kind != "torsion_spring"
    )
    has_axle = wheel.has_axle_dot or wheel.kind == "pulley" or _has_torque(scene, wheel)
    return has_axle and not is_carried and not is_below_body(scene, wheel)


def _is_geared(scene: Scene, wheel: Shape) -> bool:
    return any(
        other.radius > MAX_PIN_RADIUS
        and abs(other.centre - wheel.centre) < other.radius + wheel.radius + TOUCH_DISTANCE
        for other in exclude(scene.get_context(*ROUND_KINDS), wheel)
    )


def _has_torque(scene: Scene, wheel: Shape) -> bool:
    return any(wheel.compute_distance(arrow.points[0]) == 0 for arrow in scene.get_context(*TORQUE_KINDS))


def _touches_rack(scene: Scene, wheel: Shape) -> bool:
    """Return whether `wheel` touches a slender box, or a line that has a value or passes through a box."""
    return any(
        compute_aspect_ratio(bar) > MIN_STRUCTURAL_ASPECT_RATIO
        if bar.kind != "line"
        else scene.has_mass(bar) or any(passes_through(bar, box) for box in scene.get_context("block"))
        for bar in scene.find_near(
            wheel.centre, "line", "beam", "block", tolerance=wheel.radius + TOUCH_DISTANCE
        )
    )
