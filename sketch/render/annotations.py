"""Labels as type, and dimension marks as crisp lines."""

import cmath
from collections.abc import Mapping

import numpy as np

from recognizer.geometry import Point
from recognizer.geometry.planar import (
    compute_centroid,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_points,
)
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.annotation_outlines import get_font_size
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.figure_report import list_warnings
from sketch.mechanism.kinds import compute_part_distance, get_family, get_kind, get_shape
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.settings import Quantity
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width
from sketch.render.markers import build_arrow
from sketch.render.obstacles import collect_segments, count_crossings, count_overlaps
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Circle, Path, Rect, Shape, Text

LINE_WIDTH, TICK_LENGTH = 2.0, 13.0
ARC_POINT_COUNT = 20
SUBSCRIPT_SCALE, SUBSCRIPT_DROP = 0.7, 0.24  # relative to the font size
MAX_FOLLOW_DISTANCE = 90.0  # page units; a label farther from its part is in a list, and stays there
WARNING_RADIUS, BADGE_RADIUS = 44.0, 15.0
# Offsets from the written position, in order of preference. They are small, to keep the meaning.
LABEL_OFFSETS = (0j, *(distance * 1j ** (k / 2) for distance in (6, 12, 18, 28, 42, 60) for k in range(8)))
# Costs, in page units of offset
DIMENSION_OVERLAP_COST, PART_OVERLAP_COST, LABEL_OVERLAP_COST = 30.0, 500.0, 2000.0


class LabelTypesetter:
    """Sets the labels of `mechanism` in type, with room for `answers`, by label id.

    A label by a part follows that part during a run.
    """

    def __init__(self, mechanism: Mechanism, answers: Mapping[int, str]) -> None:
        self._mechanism, self._answers = mechanism, answers
        self._parent_parts = {label.id: _find_parent_part(label, mechanism) for label in mechanism.labels}
        self._offsets: dict[int, complex] = {}
        self.place_labels(mechanism)

    def place_labels(self, pose: Mechanism) -> None:
        """Offset each label as little as clears the parts of `pose` and the other labels."""
        labels, self._offsets = self._mechanism.labels, {}
        if not labels:
            return
        part_segments = collect_segments(
            shape for part in iterate_cooperatively(pose.parts) for shape in build_part_shapes(part, pose)
        )
        dimension_segments = collect_segments(
            shape for dimension in self._mechanism.dimensions for shape in build_dimension_shapes(dimension)
        )
        boxes_by_id = {label.id: self.compute_box(label, pose) for label in labels}
        for label in iterate_cooperatively(labels):
            left, top, width, height = boxes_by_id.pop(label.id)
            # An answer extends to the right of the question, so its label may also end where that did.
            extension = 2 * (left + width / 2 - self._follow_part(label, pose).real)
            offsets = [*LABEL_OFFSETS, *(offset - extension for offset in LABEL_OFFSETS if extension > 1)]
            boxes = [Box(left + offset.real, top + offset.imag, width, height) for offset in offsets]
            costs = (
                np.abs(offsets).round(3)
                + DIMENSION_OVERLAP_COST * (count_crossings(boxes, dimension_segments) > 0)
                + PART_OVERLAP_COST * (count_crossings(boxes, part_segments) > 0)
                + LABEL_OVERLAP_COST * count_overlaps(boxes, list(boxes_by_id.values()))
            )
            index = int(costs.argmin())
            self._offsets[label.id], boxes_by_id[label.id] = offsets[index], boxes[index]

    def build_texts(self, label: Label, pose: Mechanism, show_answer: bool = True) -> list[Text]:
        """Return the runs of `label` in `pose`. A question keeps its question mark unless `show_answer`.

        Written text is in ink; an answer, and a value that was typed over a written one, are accented.
        """
        answer = self._answers.get(label.id) if show_answer else None
        text, value = label.text, answer or _format_typed_value(label, self._mechanism)
        if value:
            text = text[: text.find("=") + 1] + " " * ("=" in text)
        size = get_font_size(label)
        runs = split_subscripts(text, size) + [(value, size, 0.0, "accent")] * bool(value)
        widths = [measure_text_width(run, run_size, colour == "accent") for run, run_size, _, colour in runs]
        centre = self._follow_part(label, pose) + self._offsets.get(label.id, 0j)
        x = centre.real - sum(widths) / 2
        if value and label.is_question:  # the answer replaces the question mark, and the name stays put
            x = centre.real - measure_text_width(label.text.replace("_", ""), size) / 2
        texts = []
        for (run, run_size, drop, colour), width in zip(runs, widths, strict=True):
            texts.append(Text(run, (x, centre.imag + drop), run_size, colour, "left", colour == "accent"))
            x += width
        return texts

    def compute_box(self, label: Label, pose: Mechanism) -> Box:
        """Return the box of `label` in `pose`, with its answer, in page units."""
        boxes = [text.box for text in self.build_texts(label, pose)]
        return Box.from_boxes(boxes) if boxes else Box.from_centre(label.at, 0, 0)  # its text may be empty

    def list_boxes(self, pose: Mechanism) -> list[Box]:
        """Return the boxes of all labels in `pose`, and of the question marks of the warnings."""
        badges = (shape.bounds for shape in self.build_warning_shapes(pose) if isinstance(shape, Circle))
        return [*(self.compute_box(label, pose) for label in self._mechanism.labels), *badges]

    def find_label_at(self, point: Point, pose: Mechanism) -> Label | None:
        """Return the label that is displayed at `point` in `pose`, or None."""
        labels = self._mechanism.labels
        return next(
            (label for label in labels if self.compute_box(label, pose).with_inset(-6).contains_point(point)),
            None,
        )

    def build_shapes(self, pose: Mechanism, show_answers: bool = True) -> list[Shape]:
        """Return the texts of all labels in `pose`."""
        labels = self._mechanism.labels
        return [text for label in labels for text in self.build_texts(label, pose, show_answers)]

    def build_warning_shapes(self, pose: Mechanism) -> list[Shape]:
        """Return an outline and a question mark for each warning."""
        labels, shapes = {label.id: label for label in self._mechanism.labels}, list[Shape]()
        for warning in list_warnings(self._mechanism):
            if warning.label is None:
                box = Box.from_centre(warning.at, 2 * WARNING_RADIUS, 2 * WARNING_RADIUS)
            else:
                box = self.compute_box(labels[warning.label], pose).with_inset(-10, -4)
            corner = box.right, box.top
            shapes += [
                Rect(box, "orange", 3, corner_radius=14),
                Circle(corner, BADGE_RADIUS, None, fill="orange"),
                Text("?", corner, 22, "paper", bold=True),
            ]
        return shapes

    def _follow_part(self, label: Label, pose: Mechanism) -> complex:
        at, part = to_complex(label.at), self._parent_parts[label.id]
        if part is None or (moved_part := pose.parts_by_id.get(part.id, part)) is part:
            return at
        points, moved_points = to_complex_list(part.points), to_complex_list(moved_part.points)
        if get_shape(part).is_linear and points[0] != points[1]:
            fraction = min(max(((at - points[0]) / (points[1] - points[0])).real, 0.0), 1.0)
            return (
                at + (1 - fraction) * (moved_points[0] - points[0]) + fraction * (moved_points[1] - points[1])
            )
        return at + compute_centroid(moved_points) - compute_centroid(points)


def build_dimension_shapes(dimension: Dimension, colour: str = "muted") -> list[Shape]:
    """Return the lines of `dimension` in `colour`."""
    points = to_complex_list(dimension.points)
    start, end = points[0], points[-1]
    match dimension.kind:
        case "length":
            tick, middle = 1j * TICK_LENGTH * normalize_vector(end - start), to_point((start + end) / 2)
            return [
                *(Path(to_points((point - tick, point + tick)), colour, LINE_WIDTH) for point in points),
                *(shape for point in dimension.points for shape in _build_thin_arrow(middle, point, colour)),
            ]
        case "angle":
            first_arm, second_arm = points[1] - start, end - start
            angles_rad = np.linspace(0, cmath.phase(second_arm * first_arm.conjugate()), ARC_POINT_COUNT)
            return [
                Path(to_points((start + first_arm * np.exp(1j * angles_rad)).tolist()), colour, LINE_WIDTH)
            ]
        case "radius" | "leader":
            return _build_thin_arrow(dimension.points[0], dimension.points[1], colour)
    return [Path(dimension.points, colour, LINE_WIDTH, dashed=dimension.kind == "construction")]


def _build_thin_arrow(tail: Point, tip: Point, colour: str) -> list[Shape]:
    return [Path((tail, tip), colour, LINE_WIDTH), *build_arrow(tail, tip, colour, 3.2)[1:]]


def split_subscripts(text: str, size: float) -> list[tuple[str, float, float, str]]:
    """Return the runs of `text`, each with its font size, its offset downward and its colour."""
    head, *tails = text.replace("-", "−").split("_")
    runs = [(head, size, 0.0)]
    for tail in tails:
        subscript, space, remainder = tail.partition(" ")
        runs += [
            (subscript, round(SUBSCRIPT_SCALE * size), SUBSCRIPT_DROP * size),
            (space + remainder, size, 0.0),
        ]
    return [(*run, "ink") for run in runs if run[0]]


def _format_typed_value(label: Label, mechanism: Mechanism) -> str:
    """Return the value that was typed over the one that `label` states, or "" if there is none."""
    if any(character.isdigit() for character in label.text.rpartition("_")[2][1:] or label.text):
        for target in label.targets:
            part = mechanism.parts_by_id.get(target.ids[0]) if len(target.ids) == 1 else None
            if (
                part
                and target.key in part.typed
                and isinstance(get_kind(part).setting_specs.get(target.key), Quantity)
            ):
                return get_kind(part).format_quantity(part, target.key, mechanism.unit_system)
    return ""


def _find_parent_part(label: Label, mechanism: Mechanism) -> Part | None:
    """Return the part that `label` moves with: its nearby target or, for a bare name, the nearest part."""
    target_ids = {target.ids[0] for target in label.targets}
    parts = [part for part in mechanism.parts if part.id in target_ids or not target_ids]
    distances = {part.id: compute_part_distance(part, mechanism, label.at) for part in parts}
    part = min(parts, key=lambda part: distances[part.id], default=None)
    max_distance = MAX_FOLLOW_DISTANCE + measure_text_width(label.text, get_font_size(label)) / 2
    return part if part and distances[part.id] < max_distance and get_family(part) != "fixed" else None
