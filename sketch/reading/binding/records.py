"""Application of a figure's labels to its mechanism, and the `Label` and `Dimension` records of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from recognizer import Stroke
from recognizer.geometry.planar import to_complex, to_point, to_points
from sketch.mechanism.annotations import Dimension, DimensionKind, Label, LabelTarget
from sketch.mechanism.edits.label_text import remove_typed_values
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.settings import ANGLE, LENGTH
from sketch.reading.binding.choices import MIN_NAME_CONFIDENCE
from sketch.reading.binding.load_sections import interpolate_load_sections
from sketch.reading.binding.questions import find_question_targets
from sketch.reading.binding.settings import SettingWriter
from sketch.reading.binding.uncertainty import find_warnings
from sketch.reading.dimensions.conventions import MAX_GUIDE_SKEW_DEG, snap_to_axis
from sketch.reading.dimensions.reshaping import Reshaping, reshape_to_dimensions
from sketch.reading.figure import Figure, Given
from sketch.reading.mark_geometry import estimate_text_height
from sketch.reading.marks import Mark

US_UNITS = ("lb", "kip", "ft", "in", "slug", "mph")
MAX_VERTEX_OFFSET = 30.0  # page units
TYPE_SIZE_RATIOS = (0.45, 0.65, 1.0, 1.8, 3.0)  # of the median height of a figure's labels
MAX_ALTERNATIVE_COUNT = 5
_DIMENSION_KINDS: Mapping[str, DimensionKind] = {
    "dimension": "length",
    "slope": "slope",
    "dashed_line": "construction",
    "arrow": "leader",
}
_GEOMETRIC_KEYS = {"length": LENGTH.key, "angle": ANGLE.key, "radius": "radius_m"}


def apply_labels(
    mechanism: Mechanism, figure: Figure, part_ids_by_mark: Mapping[Mark, Sequence[int]]
) -> Mechanism:
    """Return `mechanism` with the values of `figure` set, its dimensions met, and its labels and warnings.

    `part_ids_by_mark` gives the parts that each mark became. Without parts, all writing stays ink.
    """
    source_ids = {stroke: source.id for source in mechanism.sources for stroke in source.strokes}
    if not mechanism.parts:
        return _set_warnings(replace(mechanism, labels=(), dimensions=()), {})
    writer = SettingWriter(mechanism, figure, part_ids_by_mark)
    is_scale_fixed = any(LENGTH.key in part.typed for part in mechanism.parts)
    reshaping = reshape_to_dimensions(writer.mechanism, figure, part_ids_by_mark, is_scale_fixed)
    builder = _RecordBuilder(mechanism, figure, reshaping, source_ids)
    targets = {**writer.targets, **builder.add_dimensions()}
    labels = tuple(builder.create_labels(targets))
    units = [
        choice.reading.unit or ""
        for label, choice in figure.choices.items()
        if any(given.label is label for given in targets)
    ]
    is_us = any(symbol in unit for unit in units for symbol in US_UNITS if unit != "min")
    labelled = replace(
        interpolate_load_sections(reshaping.mechanism, part_ids_by_mark),
        labels=labels,
        dimensions=tuple(builder.dimensions.values()),
        next_id=next(builder.id_counter),
        unit_system="us" if is_us else "si" if any(units) else mechanism.unit_system,
    )
    previous_texts = {label.text for label in mechanism.labels}
    for label in labels:  # a value that has just been written replaces one that was typed before
        if label.text not in previous_texts and label.id >= mechanism.next_id and not label.is_question:
            labelled = remove_typed_values(labelled, label)
    errors = writer.errors | dict.fromkeys(
        reshaping.conflicts, "This value disagrees with the other dimensions."
    )
    warnings = find_warnings(labelled, figure, part_ids_by_mark, targets, errors)
    return _set_warnings(
        labelled,
        {
            source_ids[mark.strokes[0]]: text
            for mark, text in reversed(warnings)
            if mark.strokes and mark.strokes[0] in source_ids
        },
    )


def _set_warnings(mechanism: Mechanism, warnings: Mapping[int, str]) -> Mechanism:
    sources = tuple(
        source
        if source.warning == warnings.get(source.id, "")
        else replace(source, warning=warnings.get(source.id, ""))
        for source in mechanism.sources
    )
    return replace(mechanism, sources=sources)


class _RecordBuilder:
    """Creates the labels and dimensions of one figure, keeping the ids that their sources had before."""

    def __init__(
        self, previous: Mechanism, figure: Figure, reshaping: Reshaping, source_ids: Mapping[Stroke, int]
    ) -> None:
        self._figure, self._reshaping, self._source_ids = figure, reshaping, source_ids
        self._label_ids = {label.source: label.id for label in previous.labels}
        self._dimension_ids = {dimension.source: dimension.id for dimension in previous.dimensions}
        self.id_counter = count(previous.next_id)
        self.dimensions: dict[Mark, Dimension] = {}

    def add_dimensions(self) -> dict[Given, list[LabelTarget]]:
        """Create each annotation's record, and return the targets of the geometric values."""
        targets, reshaping = {}, self._reshaping
        for given, part_ids in reshaping.part_ids.items():
            mark, key, points = (
                given.via or given.mark,
                _GEOMETRIC_KEYS[given.measure],
                reshaping.points.get(given),
            )
            if (
                mark in self._figure.annotations
                and mark
                and points
                and not (mark.kind == "arrow" and len(points) > 2)
            ):
                kind = "radius" if given.measure == "radius" else _DIMENSION_KINDS.get(mark.kind, "angle")
                is_leader = (
                    given.via and given.mark and kind == "radius" and not _starts_at_centre(mark, given.mark)
                )
                if not is_leader:
                    self._add_dimension(mark, kind, points, part_ids)
            ids = (self.dimensions[mark].id,) if mark in self.dimensions and mark else part_ids[:1]
            targets[given] = [LabelTarget(ids, key)] if ids else []
        leaders = {given.via for given in self._figure.givens}
        for mark in self._figure.annotations:
            if mark.kind in _DIMENSION_KINDS and (mark.kind != "arrow" or mark in leaders):
                self._add_dimension(mark, _DIMENSION_KINDS[mark.kind], self._move_annotation(mark), ())
        return targets

    def create_labels(self, targets: Mapping[Given, Sequence[LabelTarget]]) -> Iterator[Label]:
        """Yield the record of each text that was read: a value, a question, or a name."""
        usual_height = estimate_text_height(self._figure.annotations)
        for mark, (reading, confidence) in (
            (mark, (c.reading, c.confidence)) for mark, c in self._figure.choices.items()
        ):
            givens = [given for given in targets if mark in (given.label, given.site)]
            label_targets = [target for given in givens for target in targets[given]]
            if reading.is_question and not label_targets:
                label_targets = find_question_targets(self._reshaping.mechanism, self._figure, mark)
            if not (label_targets or confidence > MIN_NAME_CONFIDENCE or mark.picked):
                continue
            source_id = self._find_source_id(mark)
            yield Label(
                self._label_ids.pop(source_id, 0) or next(self.id_counter),
                reading.text,
                to_point(self._move_label(mark, givens)),
                _regularize_height(2 * mark.radius, usual_height),
                mark.angle_rad,
                mark.ranked[:MAX_ALTERNATIVE_COUNT],
                mark.picked,
                tuple(dict.fromkeys(label_targets)),
                source_id,
            )

    def _move_annotation(self, mark: Mark) -> list[complex]:
        """Return the points of `mark` after reshaping. A dashed line meets its angle's vertex."""
        points = [self._reshaping.move_point(point) for point in mark.points]
        axis = snap_to_axis(mark.points[-1] - mark.points[0], MAX_GUIDE_SKEW_DEG)
        if mark.kind not in ("dashed_line", "dimension") or axis is None:
            return points
        middle = sum(points) / 2
        vertices = [
            to_complex(entry.points[0]) for entry in self.dimensions.values() if entry.kind == "angle"
        ]
        origin = next(
            (vertex for vertex in vertices if abs(((vertex - middle) / axis).imag) < MAX_VERTEX_OFFSET),
            middle,
        )
        return [origin + axis * ((point - origin) / axis).real for point in points]

    def _move_label(self, mark: Mark, givens: Sequence[Given]) -> complex:
        """Return the position of the text `mark` after reshaping: it follows its dimension line or arc."""
        for given in givens:
            points = self._reshaping.points.get(given)
            if points and given.site is mark and given.mark and given.mark.kind == "dimension":
                return mark.points[0] + (sum(points) - sum(given.mark.points)) / 2
            if points and given.site is mark and given.mark and given.mark.kind == "arc":
                vertex, start, end = points
                bisector = (start + end) / 2 - vertex
                distance = abs(start - vertex) + abs(mark.points[0] - given.mark.points[2])
                # A narrow angle has room for its text only further out.
                distance = max(
                    distance,
                    min(3 * mark.radius * abs(start - vertex) / abs(end - start), 10 * 2 * mark.radius)
                    + 3 * mark.radius,
                )
                return vertex + distance * bisector / abs(bisector) if bisector else mark.points[0]
        return self._reshaping.move_point(mark.points[0])

    def _add_dimension(
        self, mark: Mark, kind: DimensionKind, points: Sequence[complex], part_ids: tuple[int, ...]
    ) -> None:
        if mark not in self.dimensions:
            source_id = self._find_source_id(mark)
            dimension_id = self._dimension_ids.pop(source_id, None) or next(self.id_counter)
            self.dimensions[mark] = Dimension(dimension_id, kind, to_points(points), part_ids, source_id)

    def _find_source_id(self, mark: Mark) -> int | None:
        return self._source_ids.get(mark.strokes[0]) if mark.strokes else None


def _starts_at_centre(arrow: Mark, circle: Mark) -> bool:
    return min(abs(point - circle.points[0]) for point in arrow.points) < circle.radius / 2


def _regularize_height(height: float, usual_height: float) -> float:
    """Return the type size nearest to a handwritten `height`, so that a figure has few sizes."""
    ratio = min(TYPE_SIZE_RATIOS, key=lambda ratio: abs(math.log(height / usual_height / ratio)))
    return ratio * usual_height
