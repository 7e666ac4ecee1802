"""Correction of the border between writing and drawing, once both have been selected.

A fraction bar, a box around a formula, or one stroke of a letter can be a valid mark by its own shape.
"""

from collections.abc import Iterator, Sequence
from statistics import median

from recognizer.geometry.bounding_boxes import (
    BoundingBox,
    compute_bounding_box,
    compute_box_size,
    find_nearby_box_indices,
    find_nearby_pairs,
)
from recognizer.geometry.planar import compute_polyline_distances, is_inside_polygon, to_complex_points
from recognizer.graph import find_connected_components
from recognizer.grouping.outlines import Outline, is_ring
from recognizer.grouping.polylines import Polyline
from recognizer.handwriting import Transcription, parse_label
from sketch.reading.extraction.edges import MAX_DOT_SIZE
from sketch.reading.extraction.text import create_text_mark
from sketch.reading.marks import Mark

CONTACT_GAP = 14.0  # between the marks of one cluster
PLAIN_KINDS = ("line", "arc", "curve", "unexplained")
# In letter sizes: from a cluster to the writing that it belongs to, and the cluster's size.
MAX_LETTER_GAP, MAX_WRITING_GAP = 0.45, 1.5
MAX_LETTER_SIZE, MAX_LOOP_SIZE, MAX_WORD_SIZE, MAX_WRITING_HEIGHT = 1.7, 2.2, 4.0, 5.0
MAX_LETTER_POLYGON_SIZE = 1.3  # a D or a 4 that touches nothing
MIN_FORMULA_STROKE_COUNT = 5
OUTLINE_POINT_COUNT = 32
RING_TEXTS = ("o", "O", "0")
MIN_LEGIBLE_SCORE = 0.3
MAX_RING_HEIGHT_RATIO = 0.7  # of a capital's height; a smaller lone ring is a peg or a pin, not an O


def find_writing(drawn_marks: Sequence[Mark], labels: Sequence[Mark]) -> tuple[list[Mark], list[Mark]]:
    """Return the `drawn_marks` that are strokes of letters in `labels`, and those that are in formulas."""
    letter_marks: list[Mark] = []
    formula_marks: list[Mark] = []
    text_strokes = [(stroke, label) for label in labels for stroke in label.strokes]
    if not text_strokes:
        return letter_marks, formula_marks
    text_boxes = [stroke.bounding_box for stroke, _ in text_strokes]
    letter_size = sorted(map(compute_box_size, text_boxes))[4 * len(text_boxes) // 5]
    clusters = _cluster_marks(drawn_marks)
    formula_boxes = [_compute_bounds(cluster) for cluster in clusters if _is_formula_box(cluster, labels)]
    small_clusters, has_figure = [], False
    for cluster in clusters:
        box = _compute_bounds(cluster)
        if any(compute_bounding_box([*box, *outer_box]) == outer_box for outer_box in formula_boxes):
            formula_marks += cluster
        elif _is_figure(cluster, letter_size):
            has_figure = True
        else:
            small_clusters.append((cluster, box))
    is_mostly_prose = 2 * sum(_is_legible(label) for _, label in text_strokes) < len(text_strokes) > 4
    for cluster, box in small_clusters:
        close_indices, near_indices = (
            [index for _, index in find_nearby_box_indices([box], text_boxes, gap * letter_size)]
            for gap in (MAX_LETTER_GAP, MAX_WRITING_GAP)
        )
        near_labels = [text_strokes[index][1] for index in near_indices]
        is_in_prose = 2 * sum(map(_is_legible, near_labels)) < len(near_labels)
        is_plain = all(mark.kind in PLAIN_KINDS for mark in cluster)
        is_small = compute_box_size(box) < MAX_LETTER_SIZE * letter_size
        is_plain |= (
            compute_box_size(box) < MAX_LETTER_POLYGON_SIZE * letter_size and cluster[0].kind == "polygon"
        )
        if cluster[0].kind == "dot" and len(cluster) == 1:
            letter_marks += cluster if any(_is_in_label(cluster[0], label) for label in near_labels) else []
        elif (is_small and is_plain) or (
            compute_box_size(box) < MAX_LOOP_SIZE * letter_size
            and close_indices
            and _are_letter_shapes(cluster)
        ):
            letter_marks += (
                cluster
                if near_labels or not has_figure or len(cluster) > 1 or cluster[0].kind != "line"
                else []
            )
        elif has_figure:
            is_in_formula = is_plain and is_in_prose and len(near_labels) > MIN_FORMULA_STROKE_COUNT
            formula_marks += cluster if is_in_formula else []
        elif is_small:
            letter_marks += cluster
        elif (
            is_mostly_prose
            or is_in_prose
            or (
                is_plain
                and len(near_labels) > MIN_FORMULA_STROKE_COUNT
                and compute_box_size(box) < MAX_WORD_SIZE * letter_size
            )
            or _is_fraction_bar(cluster, box, text_boxes)
            or (near_labels and all(mark.kind == "curve" for mark in cluster))
        ):
            formula_marks += cluster
    return letter_marks, formula_marks


def _compute_bounds(marks: Sequence[Mark]) -> BoundingBox:
    return compute_bounding_box(corner for mark in marks for s in mark.strokes for corner in s.bounding_box)


def _cluster_marks(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Return the connected components of the `marks` that touch."""
    entries = [(mark, stroke) for mark in marks for stroke in mark.strokes]
    outlines = {stroke: to_complex_points(stroke.sample_points(OUTLINE_POINT_COUNT)) for _, stroke in entries}
    links: set[tuple[Mark, Mark]] = set()
    for (mark, stroke), (other, other_stroke) in find_nearby_pairs(
        entries, [stroke.bounding_box for _, stroke in entries], CONTACT_GAP
    ):
        short, long = sorted((stroke, other_stroke), key=lambda stroke: stroke.length)
        if (
            mark is not other
            and (mark, other) not in links
            and compute_polyline_distances(outlines[short], outlines[long]).min() < CONTACT_GAP
        ):
            links.add((mark, other))
    return find_connected_components(marks, links)


def _is_legible(label: Mark) -> bool:
    return bool(label.ranked) and label.score > MIN_LEGIBLE_SCORE


def _is_in_label(dot: Mark, label: Mark) -> bool:
    """Return whether `dot` lies within the width of `label`, and at most half a capital over or under it."""
    (low, high), point = _compute_bounds([label]), dot.points[0]
    margin = label.radius
    return low.real < point.real < high.real and low.imag - margin < point.imag < high.imag + margin


def _are_letter_shapes(cluster: Sequence[Mark]) -> bool:
    return all(mark.kind not in ("dashed_line", "dimension", "arrow", "curved_arrow") for mark in cluster)


def _is_figure(cluster: Sequence[Mark], letter_size: float) -> bool:
    """Return whether `cluster` has a mark that is too mechanical or too large to be writing."""
    for mark in cluster:
        low, high = _compute_bounds([mark])
        size = compute_box_size((low, high))
        if mark.kind in PLAIN_KINDS:
            is_large = (high - low).imag > MAX_WRITING_HEIGHT * letter_size
        elif mark.kind == "ground" or mark.name not in ("", "spring", "damper"):
            is_large = size > letter_size
        else:
            is_large = size > (MAX_WORD_SIZE if mark.name else MAX_LOOP_SIZE) * letter_size
        if is_large:
            return True
    return False


def _is_fraction_bar(cluster: Sequence[Mark], box: BoundingBox, text_boxes: Sequence[BoundingBox]) -> bool:
    """Return whether some of `text_boxes` lie over a mark of `cluster`, and some under it."""
    centres = [(low + high) / 2 for low, high in text_boxes]
    offsets = [(centre - sum(box) / 2).imag for centre in centres if box[0].real < centre.real < box[1].real]
    return bool(offsets) and min(offsets) < 0 < max(offsets) and all(m.kind in PLAIN_KINDS for m in cluster)


def _is_formula_box(cluster: Sequence[Mark], labels: Sequence[Mark]) -> bool:
    """Return whether `cluster` is one outline, perhaps with fraction bars, around a formula or prose."""
    outlines = [mark for mark in cluster if mark.kind not in (*PLAIN_KINDS, "dot")]
    if (
        len(outlines) != 1
        or outlines[0].kind != "polygon"
        or _compute_bounds(outlines) != _compute_bounds(cluster)
    ):
        return False
    contents = [label for label in labels if is_inside_polygon(label.points[0], outlines[0].points)]
    return sum(len(label.strokes) for label in contents) > 2 and not all(map(_can_label_body, contents))


def _can_label_body(label: Mark) -> bool:
    reading = parse_label(label.ranked[0][0]) if _is_legible(label) else None
    return reading is not None and not (reading.name and reading.reference and reading.number is None)


def create_formula_marks(formula_marks: Sequence[Mark], labels: Sequence[Mark]) -> list[Mark]:
    """Return `labels` and `formula_marks` as text. A label in or beside a formula loses its readings."""
    marks = [*formula_marks, *labels]
    boxes = [_compute_bounds([mark]) for mark in marks]
    margin = (
        median(compute_box_size(s.bounding_box) for mark in labels for s in mark.strokes) if labels else 0
    )
    links = find_nearby_box_indices(boxes[: len(formula_marks)], boxes, MAX_LETTER_GAP * margin)
    return [
        marks[group[0]]
        if group[0] >= len(formula_marks)
        else create_text_mark(
            list(dict.fromkeys(s for i in group for s in marks[i].strokes)), Transcription()
        )
        for group in find_connected_components(
            range(len(marks)), ((first, second) for first, second in links)
        )
    ]


def release_dots_and_rings(labels: Sequence[Mark]) -> Iterator[Mark]:
    """Yield `labels`, with each lone dot or small lone ring as a drawn mark."""
    heights = [2 * label.radius for label in labels if _is_legible(label) and len(label.strokes) > 1]
    for label in labels:
        polyline = Polyline.from_stroke(label.strokes[0], 0)
        is_round = not _is_legible(label) or label.ranked[0][0] in RING_TEXTS
        if len(label.strokes) > 1 or not heights:
            yield label
        elif (
            is_round
            and is_ring(polyline)
            and MAX_DOT_SIZE < polyline.size < MAX_RING_HEIGHT_RATIO * median(heights)
        ):
            outline = Outline.from_polyline(polyline)
            yield Mark("circle", (outline.centre,), outline.radius, label.strokes, rivals=((label,),))
        elif polyline.size <= MAX_DOT_SIZE:
            yield Mark("dot", label.points, polyline.size / 2, label.strokes)
        else:
            yield label
