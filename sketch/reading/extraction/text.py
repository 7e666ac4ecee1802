"""Text hypotheses, and the transcription of the strokes that are selected as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from recognizer.geometry import Drawing, Stroke
from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size
from recognizer.geometry.planar import EPSILON
from recognizer.handwriting import Adaptation, Transcription, parse_label, transcribe_line
from recognizer.handwriting.vocabulary import UNITS
from recognizer.roles import StrokeRoles, group_text
from sketch.cooperative import iterate_cooperatively
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis
from sketch.reading.extraction.label_splitting import LabelSplitter
from sketch.reading.marks import Mark

TEXT_WEIGHT = 1.6  # per edge, times the probability of text
MIN_TEXT_PROBABILITY = 0.002
MIN_LEGIBLE_CONFIDENCE = 0.5
STRAIGHT_CHARACTERS = "1lI/_ "  # parallel lines read as these
MIN_PROSE_WIDTH = 8.0  # in capital heights
MAX_SPLIT_STROKE_COUNT = 40
# Factors on the score of a partition into labels: for a label with no reading, for a bare number or unit, and
# for leaving a line or a wide space inside one label.
ILLEGIBLE_SCORE, FRAGMENT_SCORE, UNSPLIT_SCORE = 0.05, 0.4, 0.3
TRANSCRIPTION_CACHE_SIZE = 512


def detect_text(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield a hypothesis for each stroke of `ink` that may be text. Labels are grouped after selection."""
    mark = Mark("text", ())
    for stroke, edges in ink.edges_by_stroke.items():
        probability = ink.roles[stroke]["text"]
        if probability > MIN_TEXT_PROBABILITY:
            yield MarkHypothesis(mark, tuple(edges), TEXT_WEIGHT * probability * len(edges))


def is_legible_value(strokes: Drawing) -> bool:
    """Return whether `strokes` read confidently as a label of several characters."""
    return len(strokes) > 1 and any(
        mark.ranked
        and mark.score > MIN_LEGIBLE_CONFIDENCE
        and len(text := mark.ranked[0][0]) > 2
        and text.strip(STRAIGHT_CHARACTERS)
        for mark in _transcribe_run(tuple(strokes), None)
    )


def transcribe_labels(
    strokes: Drawing, roles: StrokeRoles, text_indices: Sequence[int], adaptation: Adaptation | None = None
) -> list[Mark]:
    """Return one mark per label among the `strokes` at `text_indices`.

    `roles` are those of all `strokes`, and `adaptation` has the writer's corrections.
    """
    groups = group_text(roles, text_indices)
    text_strokes = dict.fromkeys(strokes[index] for index in text_indices)
    splitter = LabelSplitter(list(text_strokes), [stroke for stroke in strokes if stroke not in text_strokes])
    line_numbers = {strokes[index]: number for number, line in enumerate(groups.lines) for index in line}
    labels: list[list[Stroke]] = []
    for indices in groups.labels:
        label = [strokes[index] for index in indices]
        labels += [label] if len(label) > MAX_SPLIT_STROKE_COUNT else splitter.split_off_rings(label)
    marks_by_line: dict[int, list[Mark]] = {}
    for label in iterate_cooperatively(splitter.attach_dots(labels)):
        marks = _transcribe_group(label, splitter, adaptation)
        marks_by_line.setdefault(line_numbers[label[0]], []).extend(marks)
    return [
        replace(mark, ranked=()) if mark.score < MIN_LEGIBLE_CONFIDENCE and _is_prose(marks) else mark
        for marks in marks_by_line.values()
        for mark in marks
    ]


def _is_prose(line: Sequence[Mark]) -> bool:
    """Return whether `line` is long and mostly illegible, so that its doubtful readings are accidents."""
    illegible_width = sum(
        compute_box_size(compute_bounding_box(c for stroke in mark.strokes for c in stroke.bounding_box))
        / (2 * mark.radius + EPSILON)
        for mark in line
        if not mark.ranked and len(mark.strokes) > 2
    )
    return illegible_width > MIN_PROSE_WIDTH


def _transcribe_group(
    strokes: list[Stroke], splitter: LabelSplitter, adaptation: Adaptation | None
) -> list[Mark]:
    """Return the labels of `strokes`. They are split at lines and wide spaces if that reads better."""
    if len(strokes) > MAX_SPLIT_STROKE_COUNT:
        return _transcribe_run(tuple(strokes), adaptation)
    runs = [run for part in splitter.split_at_lines(strokes) for run in splitter.split_at_spaces(part)]
    marks = [mark for run in runs for mark in _transcribe_run(tuple(run), adaptation)]
    if len(runs) == 1:
        return marks
    return max(marks, _transcribe_run(tuple(strokes), adaptation), key=_score_partition)


def _score_partition(marks: Sequence[Mark]) -> float:
    """Return the probability of the best readings of `marks`, less for each that is a fragment of a value."""
    score = 1.0
    for mark in marks:
        reading = parse_label(mark.ranked[0][0]) if mark.ranked else None
        if reading is None:
            score *= ILLEGIBLE_SCORE
        else:
            is_bare_number = reading.number is not None and not (reading.unit or reading.name)
            is_bare_unit = reading.text in UNITS
            score *= max(mark.score, ILLEGIBLE_SCORE) * (
                FRAGMENT_SCORE if is_bare_number or is_bare_unit else 1
            )
    return score * (UNSPLIT_SCORE if len(marks) == 1 else 1)


@lru_cache(TRANSCRIPTION_CACHE_SIZE)
def _transcribe_run(strokes: tuple[Stroke, ...], adaptation: Adaptation | None) -> list[Mark]:
    return [
        create_text_mark([strokes[index] for index in indices], transcription)
        for indices, transcription in transcribe_line(strokes, adaptation)
    ]


def create_text_mark(strokes: Drawing, transcription: Transcription) -> Mark:
    """Return the mark of `strokes` with the readings of `transcription`."""
    min_corner, max_corner = compute_bounding_box(corner for s in strokes for corner in s.bounding_box)
    ranked = tuple((reading.text, float(reading.confidence)) for reading in transcription.readings)
    return Mark(
        "text",
        ((min_corner + max_corner) / 2,),
        (transcription.height or (max_corner - min_corner).imag) / 2,
        tuple(strokes),
        ranked=ranked,
        score=transcription.value_confidence,
        angle_rad=transcription.angle_rad,
    )
