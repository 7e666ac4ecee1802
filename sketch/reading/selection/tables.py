"""Hypotheses that unhatched closed outlines are fixed: tables, pedestals and their legs."""

from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_segment_distance,
    find_nearest_segment,
)
from sketch.reading.candidates import PartCandidate, compute_outward_normal, get_opposite_endpoint
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.kind_groups import (
    BODY_KINDS,
    CONNECTOR_KINDS,
    SUPPORT_KINDS,
)
from sketch.reading.selection.hypothesis import (
    CERTAIN,
    DISTINCTIVE,
    SUPPORTED,
    Hypothesis,
    Shape,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.load_paths import is_member, is_pushed, pulls_upward
from sketch.reading.selection.scene import (
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    exclude,
    is_horizontal,
    is_vertical,
)
from sketch.reading.selection.shapes import get_corners


def detect_tables(scene: Scene) -> Iterator[Hypothesis]:
    """Yield ground for each closed outline that is a table or is labelled fixed, and for its legs."""
    for outline in scene.get_shapes("plate", "block", "beam"):
        if scene.has_name(outline, "fixed"):
            yield propose_solid(outline, CERTAIN)
        elif _is_table(scene, outline):
            yield (table := propose_solid(outline, DISTINCTIVE))
            yield from detect_legs(scene, table.candidates[0], [outline])


def detect_legs(scene: Scene, table: PartCandidate, table_shapes: list[Shape]) -> Iterator[Hypothesis]:
    """Yield ground for the vertical lines and beams below `table` that end on the floor or on nothing."""
    level_faces = [face for face in table.get_faces() if is_vertical(compute_outward_normal(face))]
    for leg in exclude(scene.get_shapes("line", "beam"), *table_shapes):
        upper_end, lower_end = sorted(leg.points, key=lambda end: end.imag)
        if (
            is_vertical(leg.direction_vector)
            and any(compute_segment_distance(upper_end, face) < UNIT for face in level_faces)
            and not is_member(scene, leg)
            and all(other.kind in ("ground", "line") for other in exclude(scene.find_near(lower_end), leg))
        ):
            yield (
                propose_solid(leg, DISTINCTIVE)
                if leg.kind == "beam"
                else Hypothesis(
                    [leg],
                    [create_ground([leg], [upper_end, lower_end], 2 * upper_end - table.centre)],
                    SUPPORTED,
                )
            )


def propose_solid(outline: Shape, score: float) -> Hypothesis:
    """Return the hypothesis that the closed `outline` is ground."""
    corners = get_corners(outline)
    return propose_part([outline], "ground", score, points=[*corners, corners[0]], radius=0.0)


def create_ground(lines: list[Shape], polyline: list[complex], exterior_point: complex) -> PartCandidate:
    """Return ground along `polyline`, solid on the side opposite `exterior_point`."""
    start, end = find_nearest_segment(exterior_point, polyline)
    is_solid_on_right = compute_cross_product(end - start, exterior_point - start) < 0
    owners = sorted(lines, key=lambda line: -line.length)
    return derive_candidate(owners, "ground", points=list(polyline) if is_solid_on_right else polyline[::-1])


def _is_table(scene: Scene, box: Shape) -> bool:
    """Return whether `box` carries a body, has no mass or force, and has a pulley or no support."""
    bodies = [
        body for body in exclude(scene.get_context(*BODY_KINDS), box) if find_supporting_contact(body, [box])
    ]
    if scene.has_mass(box) or is_pushed(scene, box) or scene.is_on_support(box):
        return False
    if not bodies:
        return scene.states_any("mass", "force") and _is_pedestal(scene, box)
    ends = [
        (connector, index)
        for connector, index in scene.find_ends_on(box, "line", *CONNECTOR_KINDS, tolerance=TOUCH_DISTANCE)
        if all(
            body.compute_distance(connector.points[index]) >= box.compute_distance(connector.points[index])
            for body in bodies
        )
    ]
    wheels = [
        wheel
        for wheel in scene.get_context("pulley", "ball")
        if box.compute_distance(wheel.centre) < wheel.radius + TOUCH_DISTANCE
    ]
    if any(wheel.kind == "pulley" for wheel in wheels) or any(
        connector.kind == "line" and scene.find_near(get_opposite_endpoint(connector, index), "pulley")
        for connector, index in ends
    ):
        return True
    is_built_in = box.kind == "beam" and any(scene.find_near(end, "ground") for end in box.points)
    is_suspended = any(
        connector.kind != "line" or pulls_upward(scene, connector, index) for connector, index in ends
    )
    is_only_one_without_mass = any(map(scene.has_mass, bodies)) and not scene.has_name(box, *"ABCD")
    is_stacked = (
        box.kind != "plate" and not is_only_one_without_mass and find_supporting_contact(box, scene.context)
    )
    return not (is_built_in or is_suspended or is_stacked or any(wheel.is_cart_wheel for wheel in wheels))


def _is_pedestal(scene: Scene, box: Shape) -> bool:
    """Return whether `box` stands on ground under a much longer bar, or is a large base for a support."""
    if box.kind == "beam" or not find_supporting_contact(box, scene.get_context("ground")):
        return False
    top_face = min(box.get_faces(), key=lambda face: compute_outward_normal(face).imag)
    top_centre, width = sum(top_face) / 2, abs(top_face[1] - top_face[0])
    return any(
        bar.length > 2 * width and is_horizontal(bar.direction_vector)
        for bar in scene.find_near(top_centre, "line", "beam")
    ) or any(
        box.compute_distance(support.points[1]) < UNIT / 2 for support in scene.get_context(*SUPPORT_KINDS)
    )
