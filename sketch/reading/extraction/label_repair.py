"""Repair of doubtful labels, by returning to them the letters that were taken for drawing.

The 0 and the ° of an angle that touch its lines are valid circles.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

from recognizer.geometry.bounding_boxes import compute_box_size, find_nearby_box_indices
from recognizer.handwriting import parse_label
from sketch.reading.marks import Mark

MIN_VALUE_SCORE, MIN_REPAIRED_SCORE = 0.5, 0.8
MAX_LABEL_STROKE_COUNT, MAX_ADDED_MARK_COUNT, MAX_TRIAL_COUNT = 12, 3, 12
MAX_GAP, MAX_LETTER_SIZE, MAX_RISE = 1.3, 1.5, 0.7  # in capital heights; the rise is from centre to centre
LETTER_KINDS = ("circle", "dot", "line", "arc", "curve", "unexplained")

type LabelReader = Callable[[Sequence[Mark]], list[Mark]]  # groups and transcribes the strokes of marks


def repair_labels(marks: Sequence[Mark], read_labels: LabelReader) -> list[Mark]:
    """Return `marks` after each change to a doubtful label that makes it a legible value with a unit."""
    if not any(map(_is_legible_value, marks)):
        return list(marks)  # a page of writing has too many doubtful labels, and no figure needs them
    doubtful_labels = [
        mark
        for mark in marks
        if mark.kind == "text" and len(mark.strokes) <= MAX_LABEL_STROKE_COUNT and _is_doubtful(mark)
    ]
    for label in doubtful_labels[:MAX_TRIAL_COUNT]:
        if value := _add_letters(label, _find_neighbours(label, marks), read_labels):
            marks = [*(mark for mark in marks if not set(value.strokes).issuperset(mark.strokes)), value]
    return list(marks)


def _is_legible_value(mark: Mark) -> bool:
    """Return whether `mark` is a label that reads confidently as a number with a unit."""
    reading = parse_label(mark.ranked[0][0]) if mark.kind == "text" and mark.ranked else None
    return bool(reading and reading.number and reading.unit) and mark.score > MIN_REPAIRED_SCORE


def _is_doubtful(label: Mark) -> bool:
    """Return whether `label` is illegible, or a number with no name or unit."""
    reading = parse_label(label.ranked[0][0]) if label.ranked else None
    if reading is None or label.score < MIN_VALUE_SCORE:
        return True
    return reading.number is not None and not (reading.name or reading.unit or reading.reference)


def _find_neighbours(label: Mark, marks: Sequence[Mark]) -> list[Mark]:
    """Return the letter-sized, one-stroke drawn `marks` in line with `label`, nearest first."""
    height = 2 * label.radius
    letters = [
        mark
        for mark in marks
        if mark.kind in LETTER_KINDS
        and len(mark.strokes) == 1
        and compute_box_size(mark.strokes[0].bounding_box) < MAX_LETTER_SIZE * height
        and abs((sum(mark.strokes[0].bounding_box) / 2 - label.points[0]).imag) < MAX_RISE * height
    ]
    pairs = find_nearby_box_indices(
        [mark.strokes[0].bounding_box for mark in letters],
        [stroke.bounding_box for stroke in label.strokes],
        MAX_GAP * height,
    )
    nearby = dict.fromkeys(letters[row] for row, _ in pairs)
    return sorted(nearby, key=lambda mark: abs(sum(mark.strokes[0].bounding_box) / 2 - label.points[0]))


def _add_letters(label: Mark, neighbours: list[Mark], read_labels: LabelReader) -> Mark | None:
    """Return `label` with the most `neighbours` that make it a legible value, or None."""
    for count in range(MAX_ADDED_MARK_COUNT, 0, -1):
        for letters in combinations(neighbours[:MAX_ADDED_MARK_COUNT], count):
            labels = read_labels([label, *letters])
            if len(labels) == 1 and _is_legible_value(labels[0]):
                return labels[0]
    return None
