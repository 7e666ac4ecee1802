"""Hypotheses for lines and curves that are not fixed: a bar with its hinges and slots, or a slack rope."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from recognizer.geometry.planar import (
    compute_centroid,
    compute_dot_product,
    compute_line_angle_deg,
    compute_polyline_length,
    compute_vector_angle_deg,
    project_onto_segment,
    simplify_polyline,
)
from sketch.mechanism.parts import Setting
from sketch.reading.candidates import DOWN, PIN, PartCandidate
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.figure import STRING_NAMES
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BAR_KINDS,
    BODY_KINDS,
    CONNECTOR_KINDS,
    SUPPORT_KINDS,
)
from sketch.reading.proximity import find_touching_components
from sketch.reading.selection.hypothesis import (
    DEFAULT,
    SUPPORTED,
    Hypothesis,
    Shape,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.scene import (
    UNIT,
    Scene,
    compute_end_distance,
    compute_lateral_offset,
    exclude,
)
from sketch.reading.selection.shapes import MIN_BEAM_ASPECT_RATIO

MIN_LONE_LINE_LENGTH = 3.6 * UNIT  # a shorter line needs a part at both ends
MAX_COLLINEAR_DEG = 7.0
MAX_OPEN_BEAM_THICKNESS = 2.2 * UNIT
ARCH_TOLERANCE = 0.5 * UNIT  # between a curved bar and the straight bars that replace it
MIN_SAG_RATIO = 0.04  # fraction of the chord


def detect_bars(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a rod for each line that belongs to the mechanism, split at its hinges."""
    lines = scene.get_shapes("line")
    parts = [other for other in scene.context if other.kind not in (*ARROW_KINDS, "curve", "dot")]
    # In a labelled figure, a line that touches no part is a reference line or an underline.
    is_unlabelled = all(other.kind == "line" for other in parts) or not scene.figure.annotations
    for component in find_touching_components(parts, set(lines)):
        is_anchored = any(other.kind != "line" or scene.has_mass(other) for other in component)
        for line in (line for line in component if line in lines):
            if (is_anchored or is_unlabelled) and not _is_stray(scene, line):
                yield Hypothesis([line], _split_at_hinges(scene, line, "rod"), DEFAULT)
    for beam in scene.get_shapes("beam"):
        if len(segments := _split_at_hinges(scene, beam, "beam")) > 1:
            yield Hypothesis([beam], segments, SUPPORTED)


def detect_continuous_bars(scene: Scene) -> Iterator[Hypothesis]:
    """Yield one rod for collinear lines that stop at a pin circle where another part is pinned."""
    for pin in scene.get_context(PIN):
        lines = [
            line
            for line in scene.get_shapes("line")
            if compute_end_distance(pin.centre, line) < pin.radius + UNIT / 2
        ]
        for first, second in combinations(lines, 2):
            start, end = (line.sort_endpoints(pin.centre)[1] for line in (first, second))
            if (
                compute_vector_angle_deg(pin.centre - start, end - pin.centre) < MAX_COLLINEAR_DEG
                and _has_attachment(scene, pin, [first, second])
                and not any(is_named_string(scene, line) for line in (first, second))
                and not (scene.has_mass(first) and scene.has_mass(second))
                and not any(
                    scene.find_near(point, "block", "plate", tolerance=UNIT / 2) for point in (start, end)
                )
            ):
                bar = derive_candidate([first, second], "line", points=[start, end])
                yield Hypothesis(
                    [first, second], _split_at_hinges(scene, bar, "rod", [first, second]), SUPPORTED
                )


def detect_open_beams(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a beam for two long lines that run side by side on a support, with the ends left open."""
    for first, second in combinations(scene.get_shapes("line"), 2):
        ends = list(zip(first.endpoints, second.sort_endpoints(first.points[0]), strict=True))
        thickness = compute_lateral_offset(second.centre, first)
        if (
            MIN_BEAM_ASPECT_RATIO * thickness < first.length
            and all(abs(end - other_end) < MAX_OPEN_BEAM_THICKNESS for end, other_end in ends)
            and first.length > MIN_BEAM_ASPECT_RATIO * UNIT
            and any(map(scene.is_on_support, (first, second)))
        ):
            points = [compute_centroid(pair) for pair in ends]
            yield propose_part([first, second], "beam", SUPPORTED, points=points, radius=thickness / 2)


def detect_curves(scene: Scene) -> Iterator[Hypothesis]:
    """Yield an arch for each curve between pins, and a slack rope for one that is tied or that sags."""
    pins = scene.support_pins + [pin.centre for pin in scene.get_context(PIN)]
    bodies = scene.get_context(*BODY_KINDS)
    for curve in scene.get_shapes("curve"):
        is_path = any(
            curve.compute_distance(body.centre) < UNIT < min(map(body.compute_distance, curve.endpoints))
            or find_supporting_contact(body, [curve])
            for body in bodies
        )
        if is_path or curve.length < MIN_LONE_LINE_LENGTH:
            continue
        points = np.array(curve.points)
        sag_ratio = compute_dot_product(curve.centre - compute_centroid(curve.endpoints), DOWN) / curve.length
        attached_count = sum(bool(exclude(scene.find_near(end), curve)) for end in curve.endpoints)
        pinned_count = sum(any(abs(pin - end) < UNIT for pin in pins) for end in curve.endpoints)
        if pinned_count == attached_count == 2 and sag_ratio < MIN_SAG_RATIO:
            vertices = [curve.points[index] for index in simplify_polyline(points, ARCH_TOLERANCE)]
            bars = [derive_candidate([curve], "rod", points=list(edge)) for edge in pairwise(vertices)]
            yield Hypothesis([curve], bars, DEFAULT)
        elif attached_count == 2 or (attached_count == 0 and sag_ratio > MIN_SAG_RATIO):
            slack_m = max(0.0, compute_polyline_length(points) - curve.length) / scene.units_per_m
            yield propose_part(
                [curve], "rope", DEFAULT, points=list(curve.endpoints), assumed={"slack_m": slack_m}
            )


def _is_stray(scene: Scene, line: Shape) -> bool:
    """Return whether `line` has a free end and is too short for a bar, or leads to a dimension."""
    free_ends = [end for end in line.endpoints if not exclude(scene.find_near(end), line)]
    if not free_ends or scene.has_mass(line) or scene.find_ends_on(line, *CONNECTOR_KINDS):
        return False
    is_extension_line = any(
        mark.kind == "dimension"
        and abs(point - end) < 1.5 * UNIT
        and compute_line_angle_deg(line.direction_vector, mark.points[1] - mark.points[0])
        > 90 - 2 * MAX_COLLINEAR_DEG
        for mark in scene.figure.annotations
        for point in mark.points
        for end in free_ends
    )
    is_stem = any(scene.find_near(end, "pulley", tolerance=0) for end in line.endpoints)
    return is_extension_line or (line.length < MIN_LONE_LINE_LENGTH and not is_stem)


def is_named_string(scene: Scene, line: Shape) -> bool:
    """Return whether `line` has a name, a word or a tension that marks it as a string."""
    return scene.has_name(line, *STRING_NAMES) or any(
        given.name.partition("_")[0] == "T"
        for mark in line.marks
        for given in scene.figure.get_givens(mark, "force")
    )


def assume_bar_settings(scene: Scene, line: Shape) -> dict[str, Setting]:
    """Return the settings that labels give to the bar `line`."""
    return {"mass": "uniform"} if scene.has_mass(line) else {}


def _has_attachment(scene: Scene, pin: PartCandidate, bars: list[Shape]) -> bool:
    """Return whether a support, a surface, a connector or a bar other than `bars` is pinned at `pin`."""
    others = scene.find_near(
        pin.centre,
        *BAR_KINDS,
        *CONNECTOR_KINDS,
        *SUPPORT_KINDS,
        "ground",
        "block",
        "pulley",
        tolerance=pin.radius + UNIT / 2,
    )
    return bool(exclude(others, *bars))


def _split_at_hinges(
    scene: Scene, bar: Shape, kind: str, shapes: list[Shape] | None = None
) -> list[PartCandidate]:
    """Return `bar`, which `shapes` depict if given, as parts of `kind` that end at each of its hinges."""
    hinges = [
        project_onto_segment(pin.centre, *bar.endpoints)
        for pin in scene.get_context(PIN)
        if bar.compute_distance(pin.centre) < pin.radius + UNIT / 4
        and compute_end_distance(pin.centre, bar) > 2 * UNIT + bar.radius
        and not _has_attachment(scene, pin, shapes or [bar])
    ]
    vertices = [bar.points[0], *sorted(hinges, key=lambda hinge: abs(hinge - bar.points[0])), bar.points[1]]
    return [
        derive_candidate([bar], kind, points=list(edge), assumed=assume_bar_settings(scene, bar))
        for edge in pairwise(vertices)
    ]
