"""Hypotheses that lines and narrow boxes guide a collar or a pin."""

from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
)
from sketch.reading.candidates import PIN, PartCandidate
from sketch.reading.joints.pin_parents import passes_through
from sketch.reading.kind_groups import (
    BAR_KINDS,
    CONNECTOR_KINDS,
    ROUND_KINDS,
)
from sketch.reading.selection.bars import MAX_COLLINEAR_DEG, assume_bar_settings, is_named_string
from sketch.reading.selection.hypothesis import (
    DISTINCTIVE,
    SUPPORTED,
    Hypothesis,
    Shape,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.scene import (
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    compute_end_distance,
    compute_lateral_offset,
)
from sketch.reading.selection.shapes import compute_aspect_ratio, compute_axis

MIN_SLOT_ASPECT_RATIO = 2.5  # length / width
MAX_SLOT_WIDTH = 2.5 * UNIT


def detect_guide_rods(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a bracket for each massless line through a box that meets only ground and other such lines."""
    guides = [
        line
        for line in scene.get_shapes("line")
        if not scene.has_mass(line) and any(passes_through(line, box) for box in scene.get_context("block"))
    ]
    for guide in guides:
        neighbours = {
            other for end in guide.endpoints for other in scene.find_near(end) if other.kind != "ground"
        }
        if len(neighbours) > 1 and neighbours.issubset(guides) and not scene.is_on_support(guide):
            yield propose_part([guide], "rod", SUPPORTED, assumed={"acts_as": "bracket"})


def detect_hidden_guides(scene: Scene) -> Iterator[Hypothesis]:
    """Yield one bracket for two lines that continue each other behind a box, and meet only ground."""
    for box in scene.get_context("block"):
        stubs = [
            (line, line.points[1 - index])
            for line, index in scene.find_ends_on(box, "line", tolerance=TOUCH_DISTANCE)
            if line in scene.shapes
            and not (scene.has_mass(line) or is_named_string(scene, line))
            and all(
                other is line or other.kind == "ground" for other in scene.find_near(line.points[1 - index])
            )
        ]
        for (first, start), (second, end) in combinations(stubs, 2):
            guide = derive_candidate(
                [first, second], "rod", points=[start, end], assumed={"acts_as": "bracket"}
            )
            if passes_through(guide, box) and all(
                compute_line_angle_deg(line.direction_vector, end - start) < MAX_COLLINEAR_DEG
                for line in (first, second)
            ):
                yield Hypothesis([first, second], [guide], SUPPORTED)


def detect_slots(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a slot for each narrow box with a pin inside, in one rod with the lines that it continues."""
    for box in scene.get_shapes("block", "beam"):
        ends, half_width = compute_axis(box)
        axis = PartCandidate("line", ends)
        has_pin = any(
            box.compute_distance(pin.centre) == 0
            and compute_end_distance(pin.centre, axis) > pin.radius + UNIT / 2
            for pin in scene.get_context(PIN)
        )
        if (
            not has_pin
            or compute_aspect_ratio(box) < MIN_SLOT_ASPECT_RATIO
            or 2 * half_width > MAX_SLOT_WIDTH
        ):
            continue
        lines = [
            line
            for line in scene.get_shapes("line")
            if compute_line_angle_deg(line.direction_vector, axis.direction_vector) < MAX_COLLINEAR_DEG
            and compute_lateral_offset(box.centre, line) < UNIT
            and any(compute_end_distance(end, line) < UNIT for end in ends)
            and line.compute_distance(box.centre) > UNIT
        ]
        if lines:
            points = sorted(
                [*ends, *(point for line in lines for point in line.points)],
                key=lambda point: compute_dot_product(point, axis.direction_vector),
            )
            shapes = [*lines, box]
            bar = derive_candidate(shapes, "rod", points=[points[0], points[-1]], slots=[axis.endpoints])
            bar.assumed = assume_bar_settings(scene, bar)
            yield Hypothesis(shapes, [bar], DISTINCTIVE)
        elif not scene.is_on_support(box) and not scene.has_mass(box):
            yield from _propose_separate_slot(scene, box, axis)


def _propose_separate_slot(scene: Scene, box: Shape, axis: PartCandidate) -> Iterator[Hypothesis]:
    """Yield `box` as two fixed walls if only its pin's bar touches it, or as a yoke if a stem does too."""
    pins = [pin for pin in scene.get_context(PIN) if box.compute_distance(pin.centre) == 0]
    others = [
        other
        for other, index in scene.find_ends_on(box, *BAR_KINDS, *CONNECTOR_KINDS, "force")
        if abs(other.points[index] - pins[0].centre) > UNIT
    ]
    is_linked = any(compute_end_distance(pins[0].centre, line) < UNIT for line in scene.get_context("line"))
    if (
        len(pins) > 1
        or not is_linked
        or any(scene.find_near(end, "ground", *ROUND_KINDS) for end in axis.points)
    ):
        return
    if not others:
        beam = derive_candidate([box], "beam", points=axis.points, radius=compute_axis(box)[1])
        walls = [
            derive_candidate([box], "ground", points=[end, start], radius=0.0)
            for start, end in beam.get_faces()
        ]
        yield Hypothesis([box], walls, DISTINCTIVE)
    elif scene.get_context("torque") and all(
        other.kind == "line"
        and compute_line_angle_deg(other.direction_vector, axis.direction_vector) > 90 - MAX_COLLINEAR_DEG
        for other in others
    ):
        yield propose_part(
            [box], "rod", DISTINCTIVE, points=list(axis.points), radius=0.0, slots=[axis.endpoints]
        )
