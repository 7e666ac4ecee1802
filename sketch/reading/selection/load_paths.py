"""The evidence that a line or an outline is a moving member: something suspends, supports or loads it."""

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
    normalize_vector,
)
from sketch.reading.candidates import PIN, PartCandidate, compute_outward_normal, get_opposite_endpoint
from sketch.reading.contact_detection import find_contacts, is_supporting_normal
from sketch.reading.kind_groups import (
    BODY_KINDS,
    CONNECTOR_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    SUPPORT_KINDS,
)
from sketch.reading.selection.hypothesis import (
    Shape,
)
from sketch.reading.selection.pins import find_slot_walls
from sketch.reading.selection.scene import (
    AXIS_TOLERANCE_DEG,
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    compute_end_distance,
    compute_lateral_offset,
    exclude,
    is_vertical,
)

MAX_PLATE_LENGTH_RATIO = 0.65  # fraction of the length of the line at the spring's other end


def is_pushed(scene: Scene, shape: Shape) -> bool:
    """Return whether an arrow with a written force touches `shape` and no other body."""
    bodies = exclude(scene.get_context(*BODY_KINDS), shape)
    return any(
        min(map(shape.compute_distance, arrow.points)) < UNIT
        and all(body.compute_distance(end) > UNIT for body in bodies for end in arrow.points)
        for arrow in scene.get_context("force")
        if scene.has_value(arrow, "force")
    )


def is_member(scene: Scene, line: Shape) -> bool:
    """Return whether `line` has a mass or a pin, or ends on a body as a string, a bracket or a link does.

    A floor that ends under a box, or a table that ends beside its pulley, is no member.
    """
    if scene.has_mass(line) or any(
        line.compute_distance(pin.centre) < pin.radius and line not in find_slot_walls(scene, pin)
        for pin in scene.get_context(PIN)
    ):
        return True
    if _carries_body(scene, line):
        return False
    return any(
        body.kind != "pulley"
        or (
            compute_lateral_offset(body.centre, line) < body.radius / 2
            and not _has_bracket_at(scene, end, line, body)
        )
        for end in line.endpoints
        for body in scene.find_near(end, *BODY_KINDS, "pulley", tolerance=TOUCH_DISTANCE)
        if body is not line and not (body.kind in POLYGON_KINDS and line.kind == "beam")
    )


def is_held(scene: Scene, outline: list[Shape], loaded_line: Shape) -> bool:
    """Return whether something supports or loads `outline` as it would a structure."""
    if any(loaded_line in find_slot_walls(scene, pin) for pin in scene.get_context(PIN)):
        return any(map(scene.is_on_support, outline))
    if any(
        _is_suspended(scene, line, outline)
        or scene.is_on_support(line)
        or is_pushed(scene, line)
        or any(
            line.compute_distance((load.points[0] + load.points[1]) / 2) < UNIT
            for load in scene.get_context("load")
        )
        for line in outline
    ):
        return True
    anchors = [
        end
        for line in outline
        for end in line.endpoints
        if scene.find_near(end, "ground", "rod", "link", "beam", "cantilever")
        or any(map(scene.is_on_support, exclude(scene.find_near(end, "line"), *outline)))
    ]
    if not _carries_body(scene, loaded_line):
        # A boom or a bracket with a suspended load, unless it is a wall that stands at the end of a floor.
        is_wall = any(
            _is_end_wall(loaded_line, anchor, ground)
            for anchor in anchors
            for ground in scene.get_context("ground")
        )
        return bool(anchors) and not is_wall
    top_y = min(point.imag for point in loaded_line.points)
    return len(outline) > 1 and any(end.imag < top_y - UNIT for end in anchors)


def pulls_upward(scene: Scene, connector: PartCandidate, index: int) -> bool:
    """Return whether `connector` suspends the part at its point `index`, rather than standing on it."""
    if not is_supporting_normal(normalize_vector(connector.compute_end_span(index))):
        return False
    if connector.wheels:
        return True
    top = get_opposite_endpoint(connector, index)
    has_plate = any(
        _is_spring_plate(scene, line, connector, 1 - index) for line in scene.find_near(top, "line")
    )
    return not (has_plate or scene.find_near(top, *BODY_KINDS, "pulley"))


def _carries_body(scene: Scene, line: Shape) -> bool:
    """Return whether a body rests on `line`, or touches it if it is a curve, whose top may be vertical."""
    return any(
        contact.is_supporting or line.kind == "curve"
        for body in scene.get_context(*BODY_KINDS)
        for contact in find_contacts(body, [line])
    )


def _is_end_wall(line: Shape, foot: complex, ground: PartCandidate) -> bool:
    """Return whether `line` stands with its `foot` at an end of the floor `ground`, plumb or square to it."""
    normal = compute_outward_normal(ground.find_nearest_face(foot))
    is_square = compute_line_angle_deg(normal, line.direction_vector) < AXIS_TOLERANCE_DEG
    return (
        compute_end_distance(foot, ground) < UNIT
        and is_supporting_normal(normal)
        and (is_square or is_vertical(line.direction_vector))
    )


def _has_bracket_at(scene: Scene, end: complex, line: Shape, wheel: PartCandidate) -> bool:
    """Return whether another line runs from `end` of `line` to the axle of `wheel`."""
    return abs(end - wheel.centre) > wheel.radius / 2 and any(
        compute_end_distance(wheel.centre, other) < wheel.radius / 2
        for other in exclude(scene.find_near(end, "line"), line)
    )


def _is_spring_plate(scene: Scene, line: PartCandidate, spring: PartCandidate, index: int) -> bool:
    """Return whether `line` lies across point `index` of a `spring`, and is no anchor for it.

    The spring then starts at ground or a much longer line, or is a bumper that faces another body.
    """
    base, outward = get_opposite_endpoint(spring, index), -spring.compute_end_span(index)
    is_bumper = (
        scene.states_any("speed")
        and not any(scene.find_near(end, "ground") for end in line.endpoints)
        and any(
            compute_dot_product(body.centre - line.centre, outward) > 0
            for body in scene.get_context(*BODY_KINDS)
        )
    )
    return (
        spring.kind in ELASTIC_KINDS
        and compute_line_angle_deg(line.direction_vector, spring.direction_vector) > 90 - AXIS_TOLERANCE_DEG
        and (
            is_bumper
            or any(
                anchor.kind != "line" or MAX_PLATE_LENGTH_RATIO * anchor.length > line.length
                for anchor in scene.find_near(base, "ground", "line", *SUPPORT_KINDS)
            )
        )
    )


def _is_suspended(scene: Scene, line: Shape, outline: list[Shape]) -> bool:
    """Return whether `line` hangs from a part above it, or is a plate on the end of a spring."""
    for connector, index in scene.find_ends_on(line, "line", *CONNECTOR_KINDS):
        anchors = scene.find_near(get_opposite_endpoint(connector, index), "ground", "line", *SUPPORT_KINDS)
        if _is_spring_plate(scene, line, connector, index) or (
            connector not in outline
            and (connector.kind != "line" or exclude(anchors, connector, *outline))
            and pulls_upward(scene, connector, index)
        ):
            return True
    return False
