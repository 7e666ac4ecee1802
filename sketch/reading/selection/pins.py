"""Hypotheses that small circles are pins, which mark joints, and how a circle meets a bar."""

from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import compute_vector_angle_deg, project_onto_segment, to_line_frame
from sketch.reading.candidates import PIN, PartCandidate, compute_outward_normal, contains_kind
from sketch.reading.contact_detection import find_contacts, find_supporting_contact
from sketch.reading.kind_groups import (
    BAR_KINDS,
    CONNECTOR_KINDS,
    POLYGON_KINDS,
    ROUND_KINDS,
    THIN_BAR_KINDS,
)
from sketch.reading.selection.hypothesis import (
    AMBIGUITY_MARGIN,
    DISTINCTIVE,
    Hypothesis,
    Shape,
    propose_part,
)
from sketch.reading.selection.scene import (
    AXIS_TOLERANCE_DEG,
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    compute_end_distance,
    compute_lateral_offset,
    exclude,
)
from sketch.reading.selection.shapes import MAX_PIN_RADIUS

MAX_EYE_RADIUS = 1.35 * UNIT
MAX_ROLLER_RADIUS = 2.5 * UNIT
MIN_BOB_RADIUS_RATIO = 0.75  # fraction of a bob's radius; a larger circle may be another bob
MAX_WHEEL_INSET_RATIO = 0.3  # fraction of a wheel's radius that its centre may lie inside its cart
MIN_UNDERSIDE_NORMAL_Y = 0.7  # downward component of a face's unit normal
# Multiples of a circle's radius: its distance from a bar that points into it, and below a line on it.
MAX_RADIAL_OFFSET_RATIO, MIN_DEPTH_RATIO = 0.7, 0.6


def detect_pins(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a pin for each small circle that marks a joint."""
    pins = [
        circle
        for circle in scene.get_shapes("ball")
        if not scene.has_mass(circle)
        and (_is_at_joint(scene, circle) if circle.radius <= MAX_PIN_RADIUS else _is_pivot_eye(scene, circle))
    ]
    bob_radii = [
        ball.radius for ball in exclude(scene.get_context("ball"), *pins) if find_radial_bars(scene, ball)
    ]
    for circle in pins:
        yield propose_part([circle], PIN, DISTINCTIVE)
        is_bob_sized = any(
            MIN_BOB_RADIUS_RATIO * radius < circle.radius <= MAX_PIN_RADIUS for radius in bob_radii
        )
        is_on_bars_only = all(
            other.kind in THIN_BAR_KINDS
            for other in exclude(scene.find_near(circle.centre, tolerance=circle.radius), circle)
        )
        if is_bob_sized and is_on_bars_only and not scene.states_any("mass", "angular_speed", "force"):
            yield propose_part([circle], "ball", DISTINCTIVE + 2 * AMBIGUITY_MARGIN)


def _is_pivot_eye(scene: Scene, circle: Shape) -> bool:
    """Return whether `circle` is the oversized pin of a support, with a bar's end in it and no value."""
    return (
        circle.radius < MAX_EYE_RADIUS
        and not scene.has_given(circle)
        and any(circle.compute_distance(pin) < UNIT / 2 for pin in scene.support_pins)
        and any(
            circle.compute_distance(bar.points[index]) == 0
            for bar, index in scene.find_ends_on(circle, *BAR_KINDS)
        )
    )


def find_radial_bars(scene: Scene, circle: Shape) -> list[PartCandidate]:
    """Return the bars that end at `circle` and point into it, excluding those that rest on it."""
    return [
        bar
        for bar, _ in scene.find_ends_on(circle, *BAR_KINDS)
        if circle.radius < TOUCH_DISTANCE
        or compute_lateral_offset(circle.centre, bar)
        < max(MAX_RADIAL_OFFSET_RATIO * circle.radius, TOUCH_DISTANCE)
    ]


def find_slot_walls(scene: Scene, pin: PartCandidate) -> list[PartCandidate]:
    """Return the two parallel lines that pass closely on either side of `pin`, or an empty list."""
    lines = [
        line
        for line in scene.find_near(pin.centre, "line", tolerance=pin.radius + TOUCH_DISTANCE)
        if compute_end_distance(pin.centre, line) > pin.radius + UNIT
    ]
    for first, second in combinations(lines, 2):
        first_offset, second_offset = (
            project_onto_segment(pin.centre, *line.endpoints) - pin.centre for line in (first, second)
        )
        if (
            compute_vector_angle_deg(first_offset, -second_offset) < AXIS_TOLERANCE_DEG
            and abs(first_offset - second_offset) > pin.radius
        ):
            return [first, second]
    return []


def is_below_body(scene: Scene, circle: Shape) -> bool:
    """Return whether `circle` is small and directly below a box or a beam."""
    return circle.radius < MAX_ROLLER_RADIUS and any(
        is_directly_below(scene, circle, upper) for upper in scene.get_context(*POLYGON_KINDS, "beam")
    )


def is_directly_below(scene: Scene, circle: Shape, upper: PartCandidate) -> bool:
    """Return whether `circle` is directly below the bar or box `upper`, with nothing else attached."""
    min_depth = circle.radius * (MIN_DEPTH_RATIO if upper.kind in THIN_BAR_KINDS else -MAX_WHEEL_INSET_RATIO)
    for face in upper.get_faces():
        local_centre = to_line_frame(circle.centre, *face)
        if (
            compute_outward_normal(face).imag > MIN_UNDERSIDE_NORMAL_Y
            and -UNIT < local_centre.real < abs(face[1] - face[0]) + UNIT
            and min_depth < -local_centre.imag < circle.radius + TOUCH_DISTANCE
        ):
            return all(
                other is upper or other.length < 2 * circle.radius or find_supporting_contact(circle, [other])
                for other, _ in scene.find_ends_on(
                    circle, *THIN_BAR_KINDS, *CONNECTOR_KINDS, tolerance=UNIT / 2
                )
            )
    return False


def _is_at_joint(scene: Scene, circle: Shape) -> bool:
    centre, radial_bars = circle.centre, find_radial_bars(scene, circle)
    if any(circle.compute_distance(pin) < circle.radius for pin in scene.support_pins):
        return True
    if any(
        other.radius > 2 * circle.radius
        for other in scene.find_near(centre, *ROUND_KINDS, "torsion_spring", tolerance=circle.radius / 2)
    ):
        return True
    enclosing_boxes = scene.find_near(centre, *POLYGON_KINDS, "beam", tolerance=0)
    crossing_bars = scene.find_near(centre, *BAR_KINDS, tolerance=circle.radius / 2)
    connectors = [
        connector
        for connector, _ in scene.find_ends_on(circle, *CONNECTOR_KINDS, "force", tolerance=UNIT / 2)
    ]
    is_hinge_sized = circle.radius < TOUCH_DISTANCE
    touching_bars = scene.find_near(centre, *BAR_KINDS, tolerance=circle.radius + UNIT / 4)
    if (
        is_hinge_sized
        and radial_bars
        and len({*radial_bars, *touching_bars}) > 1
        and not find_supporting_contact(circle, scene.get_context("ground"))
    ):
        return True
    # In a figure that states its masses, an unlabelled circle on a bar is no bob.
    is_massless = is_hinge_sized and scene.states_any("mass", "force", "torque", "load_intensity")
    if (
        is_massless
        and touching_bars
        and not radial_bars
        and not find_contacts(circle, scene.get_context("ground"))
    ):
        return True
    if len(radial_bars) == 1 and not enclosing_boxes and is_directly_below(scene, circle, radial_bars[0]):
        return False
    tolerance = UNIT if contains_kind(radial_bars, "beam") else UNIT / 2
    touched_parts = scene.find_near(centre, *POLYGON_KINDS, "ground", tolerance=circle.radius + tolerance)
    return (
        len({*radial_bars, *crossing_bars}) > 1
        or (is_hinge_sized and len(scene.find_ends_on(circle, "curve", "line", tolerance=UNIT / 2)) > 1)
        or bool((radial_bars or (connectors and enclosing_boxes)) and touched_parts)
        or bool(is_hinge_sized and crossing_bars and (connectors or not radial_bars))
        or bool(is_massless and (radial_bars or len(connectors) > 1))
        or bool(radial_bars and find_slot_walls(scene, circle))
        or bool(is_hinge_sized and enclosing_boxes and not is_below_body(scene, circle))
    )
