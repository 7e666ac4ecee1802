"""Hypotheses that unhatched lines are fixed: floors, ramps, tracks, ceilings, walls and guides."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from recognizer.geometry.planar import (
    normalize_vector,
)
from sketch.reading.candidates import DOWN, PIN, PartCandidate, get_opposite_endpoint
from sketch.reading.contact_detection import find_contacts, find_supporting_contact, is_supporting_normal
from sketch.reading.kind_groups import (
    BODY_KINDS,
    CONNECTOR_KINDS,
    FIXED_KINDS,
    SUPPORT_KINDS,
)
from sketch.reading.selection.hypothesis import (
    SUPPORTED,
    Hypothesis,
    Shape,
    propose_part,
)
from sketch.reading.selection.load_paths import is_held, is_member, pulls_upward
from sketch.reading.selection.pins import find_slot_walls
from sketch.reading.selection.scene import (
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    compute_end_distance,
    exclude,
    is_horizontal,
    is_vertical,
)
from sketch.reading.selection.tables import create_ground, detect_legs


def detect_surfaces(scene: Scene) -> Iterator[Hypothesis]:
    """Yield ground for each unsupported outline of lines that carries a load, and for the legs under it."""
    lines = [line for line in scene.get_shapes("line", "curve") if not is_member(scene, line)]
    outlined_lines: set[Shape] = set()
    for line in sorted(lines, key=lambda line: -line.length):
        if line in outlined_lines or (exterior_point := _find_loaded_side(scene, line, lines)) is None:
            continue
        outline, polyline = _trace_outline(line, exclude(lines, *outlined_lines))
        if not is_held(scene, outline, line):
            outlined_lines.update(outline)
            ground = create_ground(outline, polyline, exterior_point)
            yield Hypothesis(outline, [ground], SUPPORTED)
            yield from detect_legs(scene, ground, outline)
    for line in exclude(lines, *outlined_lines):
        if _extends_ground(scene, line, lines):
            yield Hypothesis(
                [line], [create_ground([line], line.points, line.centre - UNIT * DOWN)], SUPPORTED
            )


def detect_ground_gaps(scene: Scene) -> Iterator[Hypothesis]:
    """Yield ground for each plain line from the end of one hatched surface to the start of another."""
    for before, after in permutations(scene.get_context("ground"), 2):
        for line in scene.get_shapes("line", "curve"):
            start, end = line.sort_endpoints(before.points[-1])
            if max(abs(start - before.points[-1]), abs(end - after.points[0])) < UNIT and not is_member(
                scene, line
            ):
                points = line.points if start == line.points[0] else line.points[::-1]
                yield propose_part([line], "ground", SUPPORTED, points=list(points))


def _trace_outline(line: Shape, available_lines: Sequence[Shape]) -> tuple[list[Shape], list[complex]]:
    """Return the chain of `available_lines` that extends both ends of `line`, and the polyline along it."""
    lines, polyline = [line], list(line.points)

    def is_closed() -> bool:
        return len(lines) > 2 and abs(polyline[0] - polyline[-1]) < UNIT

    for _ in range(2):
        while not is_closed() and (
            adjacent_lines := [
                other
                for other in exclude(available_lines, *lines)
                if compute_end_distance(polyline[-1], other) < UNIT
            ]
        ):
            next_line = max(adjacent_lines, key=lambda other: other.length)
            is_forward = next_line.endpoints == next_line.sort_endpoints(polyline[-1])
            points = next_line.points if is_forward else next_line.points[::-1]
            lines.append(next_line)
            polyline[-1:] = [(polyline[-1] + points[0]) / 2, *points[1:]]
        lines.reverse()
        polyline.reverse()
    if is_closed():
        polyline[0] = polyline[-1] = (polyline[0] + polyline[-1]) / 2
    return lines, polyline


def _find_loaded_side(scene: Scene, line: Shape, plain_lines: list[Shape]) -> complex | None:
    """Return a point on the side of `line` on which it carries or guides something, or None."""
    contacts = [
        contact
        for body in scene.get_context(*BODY_KINDS)
        for contact in find_contacts(body, [line])
        if contact.is_supporting
        or (abs(contact.gap) < TOUCH_DISTANCE and (line.kind == "line" or _meets_ground(scene, line)))
    ]
    if contacts:
        contact = min(contacts, key=lambda contact: contact.normal.imag)
        return contact.point + contact.normal * UNIT  # with a margin, since closing corners moves the line
    for pin in scene.get_context(PIN):
        if line in find_slot_walls(scene, pin):
            return pin.centre
    for support in scene.get_context(*SUPPORT_KINDS):
        if line.compute_distance(support.points[1]) < UNIT < line.compute_distance(support.points[0]):
            return support.points[0]
    for connector, index in scene.find_ends_on(line, "line", "beam", *CONNECTOR_KINDS):
        point = connector.points[index]
        is_interior = compute_end_distance(point, line) > UNIT
        is_suspended = (
            (connector not in plain_lines or _is_only_anchor(scene, line, connector))
            and connector.kind != "beam"
            and (is_interior or scene.find_near(get_opposite_endpoint(connector, index), "pulley"))
            and not pulls_upward(scene, connector, index)
        )
        if is_suspended or (is_interior and _leans_in_corner(line, connector, index, plain_lines)):
            return point + normalize_vector(connector.compute_end_span(index)) * 2 * UNIT
    if (
        scene.has_given(line, "friction", "static_friction")
        and not is_vertical(line.direction_vector)
        and line.kind == "curve"
    ):
        return line.points[len(line.points) // 2] - UNIT * DOWN
    return None


def _meets_ground(scene: Scene, curve: Shape) -> bool:
    """Return whether an end of `curve` is at an end of a surface, as that of a chute is."""
    return any(
        compute_end_distance(end, ground) < UNIT
        for end in curve.endpoints
        for ground in scene.get_context("ground")
    )


def _is_only_anchor(scene: Scene, line: Shape, connector: PartCandidate) -> bool:
    """Return whether `line` is a ceiling or a wall for a slanted `connector`, with nothing else fixed."""
    return (
        (is_horizontal(line.direction_vector) or is_vertical(line.direction_vector))
        and not (is_horizontal(connector.direction_vector) or is_vertical(connector.direction_vector))
        and not scene.get_context(*FIXED_KINDS)
        and bool(scene.get_context(*BODY_KINDS, "force"))
        and not any(exclude(scene.find_near(end), line) for end in line.endpoints)
    )


def _extends_ground(scene: Scene, line: Shape, plain_lines: list[Shape]) -> bool:
    """Return whether `line` starts at a vertex of ground and carries nothing: a base or a run-out."""
    is_at_vertex = any(
        abs(end - vertex) < UNIT
        for ground in scene.get_context("ground")
        for vertex in (ground.points if len(ground.points) < 8 else ground.endpoints)
        for end in line.endpoints
    )
    is_bare = not any(
        line.compute_distance(point) < UNIT and not scene.find_near(point, "ground")
        for other in exclude(scene.context, *plain_lines)
        if other.kind != "ground"
        for point in other.endpoints
    )
    has_free_joint = any(
        not is_vertical(other.direction_vector) and not is_horizontal(other.direction_vector)
        for other, _ in scene.find_ends_on(line, "line")
    )
    is_level_or_curved = (
        line.kind == "curve" or is_horizontal(line.direction_vector) or is_vertical(line.direction_vector)
    )
    carries_body = any(
        find_supporting_contact(body, scene.get_context("ground")) for body in scene.get_context(*BODY_KINDS)
    )
    return is_at_vertex and is_bare and is_level_or_curved and carries_body and not has_free_joint


def _leans_in_corner(floor: Shape, ladder: PartCandidate, foot_index: int, plain_lines: list[Shape]) -> bool:
    if not is_horizontal(floor.direction_vector) or not is_supporting_normal(
        normalize_vector(ladder.compute_end_span(foot_index))
    ):
        return False
    top = get_opposite_endpoint(ladder, foot_index)
    return any(
        wall.compute_distance(top) < UNIT < compute_end_distance(top, wall)
        and abs(wall.sort_endpoints(floor.centre)[0].imag - floor.centre.imag) < 2 * UNIT
        and is_vertical(wall.direction_vector)
        for wall in exclude(plain_lines, ladder)
    )
