"""Hypotheses that shapes depict no part: writing that was taken for lines, and marks of slopes and angles."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size
from recognizer.geometry.planar import compute_centroid, compute_polyline_length, compute_segment_distance
from recognizer.grouping.zigzags import Zigzag
from sketch.reading.features.stroke_features import get_stroke_features
from sketch.reading.kind_groups import ARROW_KINDS, POLYGON_KINDS, ROUND_KINDS, TORQUE_KINDS
from sketch.reading.proximity import find_touching_components
from sketch.reading.selection.hypothesis import DEFAULT, SUPPORTED, Hypothesis, Shape
from sketch.reading.selection.scene import (
    UNIT,
    Scene,
    compute_end_distance,
    exclude,
    is_horizontal,
    is_on_axle,
    is_vertical,
)

MAX_LETTER_SIZE = 3.6 * UNIT
MAX_CLOSED_LETTER_SIZE = 2 * UNIT
MAX_LONE_CAPITAL_SIZE = 6.4 * UNIT
MAX_CAPITAL_SIZE = 12 * UNIT  # in a row with others
MAX_TICK_LENGTH, MAX_SLOPE_LEG_LENGTH = 1.5 * UNIT, 10 * UNIT
MIN_PEAK_COUNT = 4  # of a cursive stroke
MAX_ZIGZAG_LENGTH_RATIO = 1.08  # arc length / length of the polyline through the peaks
MAX_AMPLITUDE_VARIATION, MAX_PITCH_VARIATION = 0.12, 0.2  # of a coil: standard deviation / mean


def detect_enclosed_writing(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each letter-sized line or curve that lies wholly inside a box and joins nothing."""
    boxes = scene.get_context(*POLYGON_KINDS)
    small_shapes = [
        shape for shape in scene.get_shapes("line", "curve") if _compute_size([shape]) < MAX_LETTER_SIZE
    ]
    for shape in small_shapes:
        for box in (box for box in boxes if not any(map(box.compute_distance, shape.points))):
            if not any(
                exclude(scene.find_near(end, tolerance=UNIT / 2), box, *small_shapes)
                for end in shape.endpoints
            ):
                yield Hypothesis([shape], [], SUPPORTED)


def detect_capitals(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each small group of lines that touches nothing else, alone or in a row of others."""
    lines = scene.get_shapes("line", "curve")
    context = [other for other in scene.context if other.kind not in ARROW_KINDS]
    letters = [
        component
        for component in find_touching_components(context, set(lines))
        if _compute_size(component) < MAX_CAPITAL_SIZE
        and any(shape in lines for shape in component)
        and all(
            shape in lines or _is_round_letter(shape, component) for shape in component if not shape.is_locked
        )
        and not any(shape.is_locked or scene.has_given(shape) for shape in component)
    ]
    for letter in letters:
        size, centre = _compute_size(letter), _compute_centre(letter)
        is_in_row = any(
            abs((offset := _compute_centre(other) - centre).real) < 1.5 * size and abs(offset.imag) < size / 2
            for other in letters
            if other is not letter
        )
        if (is_in_row and any(len(other) > 1 for other in letters)) or (
            len(letter) > 1 and size < MAX_LONE_CAPITAL_SIZE
        ):
            yield Hypothesis(letter, [], SUPPORTED)


def detect_cursive_words(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each level, uneven spring, or row of loops and lines, that touches no other part."""
    for stroke in dict.fromkeys(
        stroke for shape in scene.get_shapes("spring", "curve") for stroke in shape.strokes
    ):
        shapes = [
            shape for shape in scene.get_shapes("spring", "curve", "line", "ball") if stroke in shape.strokes
        ]
        others = exclude(scene.context, *shapes)
        if any(
            scene.has_given(shape)
            or (
                shape.kind == "spring" and any(name != "spring" for name, _ in shape.marks[0].ranked[:1])
            )  # taught
            or any(other.compute_distance(end) < 1.5 * UNIT for other in others for end in shape.endpoints)
            for shape in shapes
        ):
            continue
        zigzag = get_stroke_features(stroke).zigzag
        if (
            zigzag
            and len(zigzag.peak_indices) >= MIN_PEAK_COUNT
            and is_horizontal(zigzag.axis)
            and not _is_regular_zigzag(zigzag)
        ):
            yield Hypothesis(shapes, [], SUPPORTED)


def detect_closed_letters(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each letter-sized circle or outline that has no value and touches no part's edge.

    A figure without values may be unfinished, so it has none but the limits of integrals.
    """
    for circle in scene.get_shapes("ball"):
        if _is_integral_limit(scene, circle):
            yield Hypothesis([circle], [], (DEFAULT + SUPPORTED) / 2)
    for shape in scene.get_shapes("ball", "block", "plate") if scene.figure.givens else ():
        size = _compute_size([shape])
        if (
            size < MAX_CLOSED_LETTER_SIZE
            and not scene.has_value(shape)
            and not any(
                other.kind not in ROUND_KINDS or abs(other.centre - shape.centre) + size > other.radius
                for other in exclude(scene.find_near(shape.centre, tolerance=size / 2 + UNIT), shape)
                if other.kind != "dot"
            )
        ):
            yield Hypothesis([shape], [], (DEFAULT + SUPPORTED) / 2)


def _is_integral_limit(scene: Scene, circle: Shape) -> bool:
    """Return whether `circle` is a letter-sized 0 at the end of an upright, untied curve beside writing."""
    size = _compute_size([circle])
    neighbours = exclude(scene.find_near(circle.centre, tolerance=size / 2 + UNIT), circle)
    if size > MAX_CLOSED_LETTER_SIZE or scene.has_value(circle) or [n.kind for n in neighbours] != ["curve"]:
        return False
    (curve,) = neighbours
    near_end, far_end = curve.sort_endpoints(circle.centre)
    chord, midpoint = far_end - near_end, (far_end + near_end) / 2
    return (
        abs(chord.real) < abs(chord.imag) / 2
        and not exclude(scene.find_near(far_end, tolerance=UNIT), curve)
        and any(
            mark.kind == "text" and abs(mark.points[0] - midpoint) < abs(chord) / 2
            for mark in scene.figure.annotations
        )
    )


def detect_slope_marks(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each short level and plumb pair of lines that forms a triangle on a long line."""
    legs = [line for line in scene.get_shapes("line") if line.length < MAX_SLOPE_LEG_LENGTH]
    for run, rise in permutations(legs, 2):
        if not (is_horizontal(run.direction_vector) and is_vertical(rise.direction_vector)):
            continue
        corner = min(run.endpoints, key=lambda end: compute_end_distance(end, rise))
        far_ends = [line.sort_endpoints(corner)[1] for line in (run, rise)]
        if (
            compute_end_distance(corner, rise) < UNIT / 2
            and any(
                all(side.compute_distance(end) < UNIT < compute_end_distance(end, side) for end in far_ends)
                for side in exclude(scene.get_context("line", "force", "ground"), run, rise)
            )
            and not exclude(scene.find_near(corner, tolerance=UNIT / 2), run, rise)
        ):
            yield Hypothesis([run, rise], [], SUPPORTED)


def detect_ticks(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each very short line on only lines and ground: a tick, or a stroke of hatching."""
    for line in scene.get_shapes("line"):
        if (
            line.length < MAX_TICK_LENGTH
            and all(
                other.kind in ("line", "ground")
                for end in line.endpoints
                for other in scene.find_near(end, tolerance=UNIT / 4)
            )
            and not scene.find_near(line.centre, *ROUND_KINDS, *POLYGON_KINDS)
        ):
            yield Hypothesis([line], [], SUPPORTED)


def detect_angle_arrows(scene: Scene) -> Iterator[Hypothesis]:
    """Yield no part for each curved arrow without a value that runs from a dashed line to a solid one."""
    dashed_lines = [mark.points for mark in scene.figure.annotations if mark.kind == "dashed_line"]
    for arrow in scene.get_shapes(*TORQUE_KINDS):
        ends = arrow.points[1:]
        if not scene.has_value(arrow, "torque", "angular_speed") and any(
            compute_segment_distance(first, (points[0], points[-1])) < UNIT
            and scene.find_near(second, "line", "beam", "ground")
            for first, second in (ends, ends[::-1])
            for points in dashed_lines
        ):
            yield Hypothesis([arrow], [], SUPPORTED)


def _is_regular_zigzag(zigzag: Zigzag) -> bool:
    """Return whether `zigzag` has straight segments, or is a coil of uniform amplitude and pitch."""
    local_points = zigzag.polyline.points / zigzag.axis
    peaks = local_points[zigzag.peak_indices]
    if compute_polyline_length(
        local_points[zigzag.peak_indices[0] : zigzag.peak_indices[-1] + 1]
    ) < MAX_ZIGZAG_LENGTH_RATIO * compute_polyline_length(peaks):
        return True
    amplitudes, pitches = np.abs(np.diff(peaks.imag)), (peaks[2:] - peaks[:-2]).real
    return bool(
        amplitudes.std() < MAX_AMPLITUDE_VARIATION * amplitudes.mean()
        and pitches.std() < MAX_PITCH_VARIATION * pitches.mean()
    )


def _is_round_letter(shape: Shape, component: list[Shape]) -> bool:
    """Return whether `shape` is a circle in a letter-sized `component`, or crossed by one line like a θ."""
    others = exclude(component, shape)
    is_crossed = len(others) == 1 and is_on_axle(others[0].centre, shape)
    return (
        shape.kind == "ball"
        and shape.is_reclassifiable
        and (is_crossed or _compute_size(component) < MAX_LETTER_SIZE)
    )


def _compute_size(shapes: list[Shape]) -> float:
    return compute_box_size(compute_bounding_box(corner for shape in shapes for corner in shape.bounding_box))


def _compute_centre(shapes: list[Shape]) -> complex:
    return compute_centroid(compute_bounding_box(corner for shape in shapes for corner in shape.bounding_box))
