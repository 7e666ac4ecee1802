"""Correction of the learned text probabilities by two kinds of evidence: contact and transcription.

Parts touch one another, and writing seldom touches them. A label that reads as a value is text anyway.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from recognizer.geometry import Drawing, Floats
from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size, find_nearby_pairs
from recognizer.geometry.planar import compute_line_angle_deg
from recognizer.graph import find_connected_components
from recognizer.grouping.outlines import Outline
from recognizer.grouping.zigzags import detect_zigzag
from recognizer.roles import ROLES, StrokeRoles
from sketch.reading.extraction.dashed_lines import are_consecutive_dashes
from sketch.reading.extraction.figure_ink import NormalizedStroke
from sketch.reading.extraction.text import is_legible_value

TEXT, HATCHING, ARROWHEAD, DASH, SHAPE = map(ROLES.index, ("text", "hatching", "arrowhead", "dash", "shape"))
MAX_HATCH_LENGTH, MAX_SCRIBBLE_EDGE_LENGTH = 400.0, 160.0  # of one mark; of one pass of a zigzag
CONTACT_GAP, CONTACT_GAP_RATIO = 5.0, 0.06  # summed; the ratio is of the smaller stroke
MIN_SHAPE_SIZE, MAX_LETTER_SIZE = 24.0, 70.0
MAX_LETTER_GAP = 16.0
MAX_LONE_STROKE_COUNT = 9  # so few strokes give the model too little context
# Of text, for a stroke of a letter's size and for a larger one. A well-formed symbol outweighs either.
DOUBTFUL_PROBABILITIES = (0.45, 0.3)
MIN_ROLE_SHARE = 0.1  # of the probability that a doubtful stroke loses, for each other role
# Factors on the odds of text, for a small stroke that touches no shape: alone, and beside other text.
ISOLATED_ODDS, ADJACENT_ODDS = 3.0, 30.0
MAX_LARGE_HEAD_PROBABILITY = 0.55  # a large head is as often half of a box
MIN_CURSIVE_LENGTH_RATIO, MAX_CURSIVE_SLOPE_DEG = 1.8, 25.0
MIN_BASELINE_OFFSET = 0.3  # from the axis of a coil to its ends, in amplitudes
MIN_FIGURE_STROKE_COUNT = 5
CONSTRUCTION_PROBABILITY = 0.9
MIN_WHEEL_SIZE = 45.0
CAPITAL_PERCENTILE, MIN_BALL_HEIGHT_RATIO, MIN_BALL_SCORE = 85, 1.45, 0.6
MAX_AXLE_OFFSET, MAX_ARC_LENGTH_RATIO = 12.0, 1.5
MAX_DOT_SIZE = 11.0  # an isolated dot is as often an axle as a full stop


def correct_roles(roles: StrokeRoles, originals: Drawing, entries: Sequence[NormalizedStroke]) -> Floats:
    """Return the probabilities of `roles` after correction. `entries` are the normalized `originals`."""
    probabilities = roles.probabilities.copy()
    is_text = probabilities[:, TEXT] > 0.5
    pairs = find_nearby_pairs(
        range(len(entries)), [entry.stroke.bounding_box for entry in entries], MAX_LETTER_GAP
    )
    touching_shapes: dict[int, list[int]] = {index: [] for index in range(len(entries))}
    is_near_text = np.zeros(len(entries), bool)
    for pair in pairs:
        for index, other in pair, pair[::-1]:
            is_near_text[index] |= is_text[other]
            if (
                probabilities[index, TEXT] > 1e-3
                and not is_text[other]
                and entries[other].polyline.size > MIN_SHAPE_SIZE
                and _are_touching(entries[index], entries[other])
            ):
                touching_shapes[index].append(other)
    doubtful_indices = [
        index
        for label in _find_doubtful_labels(roles, originals, entries, touching_shapes, pairs)
        for index in label
    ]
    for index, shapes in touching_shapes.items():
        size = entries[index].polyline.size if not is_text[index] else 0
        is_attached = any(entries[other].polyline.size > MAX_LETTER_SIZE for other in shapes)
        if 0 < size < MAX_LETTER_SIZE and not is_attached and probabilities[index, TEXT] > 1e-3:
            odds = ADJACENT_ODDS if is_near_text[index] else ISOLATED_ODDS if size > MAX_DOT_SIZE else 1
            probabilities[index] /= np.where(np.isin(range(len(ROLES)), (TEXT, DASH)), 1, odds)
    for index in np.flatnonzero(probabilities[:, ARROWHEAD] > MAX_LARGE_HEAD_PROBABILITY).tolist():
        if entries[index].polyline.size > MAX_LETTER_SIZE:
            probabilities[index, SHAPE] += probabilities[index, ARROWHEAD] - MAX_LARGE_HEAD_PROBABILITY
            probabilities[index, ARROWHEAD] = MAX_LARGE_HEAD_PROBABILITY
    for index in np.flatnonzero(probabilities[:, HATCHING] > 0.1).tolist():
        if entries[index].polyline.size > MAX_SCRIBBLE_EDGE_LENGTH and _is_too_long_for_hatching(
            entries[index]
        ):
            probabilities[index, [SHAPE, HATCHING]] = probabilities[index, [SHAPE, HATCHING]].sum(), 0
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    for index in doubtful_indices:
        others = np.delete(probabilities[index], TEXT) + 1e-12
        shares = MIN_ROLE_SHARE + (1 - MIN_ROLE_SHARE * len(others)) * others / others.sum()
        probability = DOUBTFUL_PROBABILITIES[entries[index].polyline.size > MAX_LETTER_SIZE]
        probabilities[index] = np.insert((1 - probability) * shares, TEXT, probability)
    cursive = [(index, TEXT) for index in _find_cursive_words(probabilities, entries, pairs)]
    balls = [(index, SHAPE) for index in _find_oversized_rings(probabilities, entries)]
    for index, role in [*_find_constructions(probabilities, entries, touching_shapes), *cursive, *balls]:
        probabilities[index] = (1 - CONSTRUCTION_PROBABILITY) * probabilities[index]
        probabilities[index, role] += CONSTRUCTION_PROBABILITY
    return probabilities


def _is_too_long_for_hatching(entry: NormalizedStroke) -> bool:
    max_length = MAX_HATCH_LENGTH if len(entry.edges) < 3 else MAX_SCRIBBLE_EDGE_LENGTH
    return any(edge.shape == "line" and edge.size > max_length for edge in entry.edges)


def _find_constructions(
    probabilities: Floats, entries: Sequence[NormalizedStroke], touching_shapes: dict[int, list[int]]
) -> Iterator[tuple[int, int]]:
    """Yield the index and true role of each likely text stroke that is an arc, axle, bracket or dash."""
    dashes = [entries[index].whole_edge for index in np.flatnonzero(probabilities[:, DASH] > 0.5).tolist()]
    wheel_centres = [
        sum(entry.stroke.bounding_box) / 2
        for entry, row in zip(entries, probabilities, strict=True)
        if row[SHAPE] > 0.5 and entry.polyline.size > MIN_WHEEL_SIZE and entry.edges[0].shape == "other"
    ]
    for index in np.flatnonzero(probabilities[:, TEXT] > 0.1).tolist():
        stroke = entries[index].stroke
        size = compute_box_size(stroke.bounding_box)
        if size < MAX_DOT_SIZE:
            if any(abs(stroke.bounding_box[0] - centre) < MAX_AXLE_OFFSET for centre in wheel_centres):
                yield index, SHAPE
        elif stroke.length < MAX_ARC_LENGTH_RATIO * size:
            edge = entries[index].whole_edge
            shapes = [
                entries[i].polyline
                for i in touching_shapes[index]
                if entries[i].polyline.size > MAX_LETTER_SIZE
            ]
            # A wheel's bracket ends at its centre.
            if all(
                any(shape.compute_distance(end) < 2 * CONTACT_GAP for shape in shapes)
                or any(abs(end - centre) < MAX_AXLE_OFFSET for centre in wheel_centres)
                for end in edge.segment
            ):
                yield index, SHAPE
            elif edge.shape == "line" and any(
                0.5 < dash.size / edge.size < 2 and dash is not edge and are_consecutive_dashes(dash, edge)
                for dash in dashes
            ):
                yield index, DASH


def _find_oversized_rings(probabilities: Floats, entries: Sequence[NormalizedStroke]) -> Iterator[int]:
    """Yield each likely text stroke that is a circle much taller than the capitals of the other text."""
    indices = np.flatnonzero(probabilities[:, TEXT] > 0.5).tolist()
    if len(indices) > MAX_LONE_STROKE_COUNT:
        heights = np.diff([entries[index].stroke.bounding_box for index in indices]).imag[:, 0]
        is_tall = heights > MIN_BALL_HEIGHT_RATIO * np.percentile(heights, CAPITAL_PERCENTILE)
        for index in compress(indices, is_tall):
            if Outline.from_polyline(entries[index].polyline).circle_score > MIN_BALL_SCORE:
                yield index


def _find_cursive_words(
    probabilities: Floats, entries: Sequence[NormalizedStroke], nearby_pairs: list[tuple[int, int]]
) -> Iterator[int]:
    """Yield each horizontal coil that starts and ends on its baseline, and is attached to nothing."""
    for index in np.flatnonzero(probabilities[:, SHAPE] > 0.1).tolist():
        polyline = entries[index].polyline
        zigzag = (
            detect_zigzag(polyline) if polyline.length > MIN_CURSIVE_LENGTH_RATIO * polyline.size else None
        )
        if not zigzag or compute_line_angle_deg(zigzag.axis, 1) > MAX_CURSIVE_SLOPE_DEG:
            continue
        down = 1j * zigzag.axis * np.sign(zigzag.axis.real)
        ends = polyline.start, polyline.end
        neighbours = (entries[sum(pair) - index].polyline for pair in nearby_pairs if index in pair)
        if all(
            ((end - zigzag.centre) / down).real > MIN_BASELINE_OFFSET * zigzag.amplitude for end in ends
        ) and not any(other.compute_distance(end) < MAX_LETTER_GAP for other in neighbours for end in ends):
            yield index


def _are_touching(first: NormalizedStroke, second: NormalizedStroke) -> bool:
    gap = CONTACT_GAP + CONTACT_GAP_RATIO * min(first.polyline.size, second.polyline.size)
    return bool(first.polyline.compute_distances(second.polyline.points).min() < gap)


def _find_doubtful_labels(
    roles: StrokeRoles,
    originals: Drawing,
    entries: Sequence[NormalizedStroke],
    touching_shapes: dict[int, list[int]],
    nearby_pairs: list[tuple[int, int]],
) -> list[list[int]]:
    """Return the illegible labels that touch a shape, directly or through other illegible labels."""
    labels = [label for label in roles.labels if not is_legible_value([originals[index] for index in label])]
    if len(entries) <= MAX_LONE_STROKE_COUNT and (roles.probabilities[:, TEXT] > 0.5).all():
        return labels
    label_by_stroke = {index: number for number, label in enumerate(labels) for index in label}
    links = [
        (label_by_stroke[first], label_by_stroke[second])
        for first, second in nearby_pairs
        if first in label_by_stroke
        and label_by_stroke.get(second, label_by_stroke[first]) != label_by_stroke[first]
        and _are_touching(entries[first], entries[second])
    ]
    groups = (
        [index for number in component for index in labels[number]]
        for component in find_connected_components(range(len(labels)), links)
    )
    has_shapes = (roles.probabilities[:, TEXT] < 0.5).sum() >= MIN_FIGURE_STROKE_COUNT
    return [
        group
        for group in groups
        if len(group) <= MAX_LONE_STROKE_COUNT
        and (any(touching_shapes[index] for index in group) or (has_shapes and _is_oversized(entries, group)))
    ]


def _is_oversized(entries: Sequence[NormalizedStroke], indices: list[int]) -> bool:
    """Return whether the strokes at `indices` are taller and longer than the letters of a figure."""
    low, high = compute_bounding_box(c for index in indices for c in entries[index].stroke.bounding_box)
    return (high - low).imag > MAX_LETTER_SIZE and max(
        entries[i].polyline.size for i in indices
    ) > 1.5 * MAX_LETTER_SIZE
