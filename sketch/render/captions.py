"""Layout of part captions: the values of a part, with its assumptions below them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from types import MappingProxyType

import numpy as np

from recognizer.geometry import Floats, Point
from recognizer.geometry.planar import compute_centroid, to_complex, to_complex_list, to_point
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.kind import CAPTION_MARGIN, Caption
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import create_caption, get_kind, get_shape, list_assumptions
from sketch.mechanism.parts import Mechanism, Part
from sketch.render.annotations import build_dimension_shapes
from sketch.render.box import PAGE_BOX, Box
from sketch.render.fonts import measure_text_width
from sketch.render.ink_index import PROBE_FRACTIONS, InkIndex
from sketch.render.obstacles import (
    build_leader,
    collect_body_boxes,
    collect_segments,
    count_crossings,
    count_overlaps,
)
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Shape, Text

VALUE_FONT_SIZE, ASSUMPTION_FONT_SIZE = 29, 22
MAX_DUPLICATE_COUNT = 4  # of bars with the same caption; above it, as in a truss, only one is captioned
MIN_SHARED_COUNT = 3  # an assumption that holds for all parts of a kind, and for this many, is shown once
CLEARANCE = 6.0
# Costs, in page units of displacement
LINE_OVERLAP_COST, INK_PROBE_COST, TEXT_OVERLAP_COST, OFF_PAGE_COST = 300.0, 60.0, 10_000.0, 100_000.0
MAX_INK_TEST_COUNT = 32  # of candidates; on a page that is full of handwriting, none is clear
MIN_LEADER_DISTANCE = 30.0  # a caption that is displaced farther than this has a leader
OFFSETS = (0j, *(distance * 1j ** (octant / 2) for distance in (24, 60, 110, 170) for octant in range(8)))
ANSWER_PLACEHOLDER = "00.00 N·m"  # reserves the width of a value that is not computed yet
# Alternative positions: beside a bar as (side, fraction along it), and around a body as a direction.
BAR_POSITIONS = ((-1, 0.0), (1, 0.28), (1, -0.28), (-1, 0.28), (-1, -0.28))
BODY_DIRECTIONS = (1, -1, -1j, 1j, 0.7 - 0.7j)
FIXED_CAPTION_SHAPES = (PartShape.SURFACE, PartShape.PATH, PartShape.ARROW_ROW, PartShape.CURVED_ARROW)
UNCAPTIONED_KEYS = ("length_m", "angle_deg", "radius_m", "acceleration_m_s2", "alpha_rad_s2", "normal_n")

TextLines = list[tuple[str, int, str]]  # text, size, colour
Placement = tuple[int | None, complex]  # the index of an alternative position, and an offset from it
DEFAULT_PLACEMENT: Placement = (None, 0j)


class CaptionLayout:
    """The caption positions of `mechanism`, clear of `handwriting` and of `label_boxes`."""

    def __init__(self, mechanism: Mechanism, handwriting: InkIndex, label_boxes: Sequence[Box] = ()) -> None:
        self._mechanism, self._handwriting = mechanism, handwriting
        written_keys = {(target.ids[0], target.key) for label in mechanism.labels for target in label.targets}
        # A label replaces its part's caption, unless another value of that part was typed.
        self._labelled_ids = {
            part.id
            for part in mechanism.parts
            if any(part_id == part.id for part_id, key in written_keys if key not in UNCAPTIONED_KEYS)
            and all(
                (part.id, key) in written_keys or isinstance(value, str) for key, value in part.typed.items()
            )
        }
        self._value_colours = {
            part.id: "accent" if part.typed else "muted" for part in mechanism.parts if written_keys
        }
        lines_by_bar_id = {
            p.id: tuple(_build_caption_lines(create_caption(p, mechanism).text, _list_assumption_texts(p)))
            for p in mechanism.parts
            if get_kind(p).merges_equal_captions
        }
        duplicate_counts, representative_by_lines = (
            Counter(lines_by_bar_id.values()),
            {lines: bar_id for bar_id, lines in reversed(lines_by_bar_id.items())},
        )
        duplicate_ids = {
            bar_id
            for bar_id, lines in lines_by_bar_id.items()
            if lines and duplicate_counts[lines] > MAX_DUPLICATE_COUNT
        }
        self._representative_ids = duplicate_ids.intersection(representative_by_lines.values())
        self._suppressed_ids = duplicate_ids - self._representative_ids
        self._assumption_texts = _merge_assumptions(mechanism, duplicate_ids)
        self._placements: dict[int, Placement] = {}
        self._initial_placements = self._placements
        self.place_captions(mechanism, {}, label_boxes, is_moving=False)
        self._initial_placements = self._placements

    def build_texts(
        self, part: Part, pose: Mechanism, computed_captions: Mapping[int, str] = MappingProxyType({})
    ) -> list[Text]:
        """Return the caption texts of `part` in `pose`.

        `computed_captions` maps the id of each part that shows a computed value to its text.
        """
        default_caption = create_caption(part, pose)
        lines = self._get_visible_lines(part, computed_captions.get(part.id, default_caption.text))
        placement = self._placements.get(part.id, DEFAULT_PLACEMENT)
        return stack_text_lines(lines, *_compute_placed_anchor(part, default_caption, placement))

    def build_shapes(self, part: Part, pose: Mechanism, computed_captions: Mapping[int, str]) -> list[Shape]:
        """Return the result of `build_texts`, and a leader if the caption is displaced from `part`."""
        texts = self.build_texts(part, pose, computed_captions)
        position_index, offset = self._placements.get(part.id, DEFAULT_PLACEMENT)
        if not texts or abs(offset) <= MIN_LEADER_DISTANCE:
            return [*texts]
        anchor, direction = _compute_anchor(part, create_caption(part, pose), position_index)
        start = to_point(to_complex(anchor) - CAPTION_MARGIN * to_complex(direction))
        return [build_leader(start, Box.from_boxes(text.box for text in texts), "muted"), *texts]

    def _get_visible_lines(self, part: Part, value_text: str) -> TextLines:
        if part.id in self._suppressed_ids:
            return []
        value_text = "" if part.id in self._labelled_ids else value_text
        colour = self._value_colours.get(part.id, "ink")
        lines = _build_caption_lines(value_text, self._assumption_texts.get(part.id, []), colour)
        if lines and part.id in self._representative_ids:
            lines.append(("each bar", ASSUMPTION_FONT_SIZE, "muted"))
        return lines

    def place_captions(
        self,
        pose: Mechanism,
        computed_captions: Mapping[int, str],
        label_boxes: Sequence[Box],
        is_moving: bool,
    ) -> None:
        """Place the captions in `pose`. Each keeps its initial or its current placement if that is clear.

        While `is_moving`, a placement is clear unless it covers another caption or one of `label_boxes`.
        """
        if is_moving and not self._has_text_overlap(pose, computed_captions, label_boxes):
            return
        figures = {p.id: build_part_shapes(p, pose) for p in iterate_cooperatively(pose.parts)}
        dimensions = [shape for mark in self._mechanism.dimensions for shape in build_dimension_shapes(mark)]
        outlines = [
            collect_segments(shapes) for shapes in iterate_cooperatively([dimensions, *figures.values()])
        ]
        segments, owner_ids = np.vstack(outlines), np.repeat([-1, *figures], [len(rows) for rows in outlines])
        body_boxes = [box for shapes in figures.values() for box in collect_body_boxes(shapes)]
        text_boxes, placements = list(label_boxes), {}
        previous_layouts = (self._placements,) if is_moving else (self._initial_placements, self._placements)
        captions = [(part, create_caption(part, pose)) for part in iterate_cooperatively(pose.parts)]
        # Captions inside their parts go first, so that the others avoid them.
        for part, caption in iterate_cooperatively(sorted(captions, key=lambda pair: any(pair[1].direction))):
            text = computed_captions.get(part.id, caption.text).replace("?", ANSWER_PLACEHOLDER)
            if not (lines := self._get_visible_lines(part, text)):
                continue
            size, is_inside = _measure_lines(lines), not any(caption.direction)
            other_segments, own_segments = segments[owner_ids != part.id], segments[owner_ids == part.id]
            indices = (
                [None] if get_shape(part) in FIXED_CAPTION_SHAPES else [None, *range(len(BAR_POSITIONS))]
            )
            anchors = {index: _compute_anchor(part, caption, index) for index in indices}
            base_boxes = {index: align_box(*size, *anchor) for index, anchor in anchors.items()}
            # `pose` lags an edit by a frame, so this id may have been placed as a part of another shape.
            previous_placements = [layout.get(part.id) for layout in previous_layouts]
            for candidates in (
                *([placement] for placement in previous_placements if placement and placement[0] in anchors),
                *(
                    [(index, offset) for offset, index in product(offsets, indices)]
                    for offsets in (OFFSETS[:1], OFFSETS)
                ),
            ):
                boxes = [_translate_box(base_boxes[index], offset) for index, offset in candidates]
                own_counts = count_crossings(boxes, own_segments) + count_overlaps(boxes, body_boxes)
                own_counts[0] *= not (is_inside and candidates[0] == DEFAULT_PLACEMENT)
                line_counts = own_counts + count_crossings(boxes, other_segments, CLEARANCE)
                costs = LINE_OVERLAP_COST * np.log2(1 + line_counts)
                costs += TEXT_OVERLAP_COST * count_overlaps(boxes, text_boxes, CLEARANCE)
                costs += [abs(offset) for _, offset in candidates]
                if PAGE_BOX.contains_point(part.points[0]) and not is_moving:
                    costs += [OFF_PAGE_COST * (not PAGE_BOX.contains_box(box)) for box in boxes]
                best_index, best_cost = _find_cheapest_box(boxes, costs, self._handwriting)
                if best_cost < (TEXT_OVERLAP_COST if is_moving and len(boxes) == 1 else LINE_OVERLAP_COST):
                    break
            placements[part.id] = candidates[best_index]
            text_boxes.append(boxes[best_index])
        self._placements = placements

    def _has_text_overlap(
        self, pose: Mechanism, computed_captions: Mapping[int, str], label_boxes: Sequence[Box]
    ) -> bool:
        boxes = [
            Box.from_boxes(text.box for text in texts)
            for part in iterate_cooperatively(pose.parts)
            if (texts := self.build_texts(part, pose, computed_captions))
        ]
        return bool((count_overlaps(boxes, [*boxes, *label_boxes]) > 1).any())


def _find_cheapest_box(boxes: list[Box], costs: Floats, handwriting: InkIndex) -> tuple[int, float]:
    """Return the index and cost of the best of `boxes`, after adding its overlap with `handwriting`."""
    best_index, best_cost = 0, np.inf
    for index in iterate_cooperatively(np.argsort(costs, kind="stable")[:MAX_INK_TEST_COUNT].tolist()):
        if costs[index] >= best_cost:
            break
        cost = costs[index] + INK_PROBE_COST * handwriting.count_probes(boxes[index].with_inset(-CLEARANCE))
        if cost < best_cost:
            best_index, best_cost = index, cost
    return best_index, best_cost


def _merge_assumptions(mechanism: Mechanism, merged_ids: set[int]) -> dict[int, list[str]]:
    """Return the assumptions to display, by part id. One that a whole kind shares is on one part only.

    That part is not in `merged_ids`, whose captions are already merged.
    """
    texts_by_id = {part.id: _list_assumption_texts(part) for part in mechanism.parts}
    for kind in {part.kind for part in mechanism.parts}:
        parts = [part for part in mechanism.parts if part.kind == kind]
        if len(parts) < MIN_SHARED_COUNT or all(part.id in merged_ids for part in parts):
            continue
        # The topmost part is on the outside of the figure, where there is room.
        representative = min(
            (part for part in parts if part.id not in merged_ids),
            key=lambda part: sum(y for _, y in part.points),
        )
        for text in _list_assumption_texts(representative):
            if all(text in texts_by_id[part.id] for part in parts):
                for part in parts:
                    texts_by_id[part.id].remove(text)
                texts_by_id[representative.id].append(f"{text} (all {len(parts)})")
    return texts_by_id


def _list_assumption_texts(part: Part) -> list[str]:
    return [text for _, text in list_assumptions(part)]


def _translate_box(box: Box, offset: complex) -> Box:
    return Box(box.left + offset.real, box.top + offset.imag, box.width, box.height)


def _compute_placed_anchor(part: Part, default_caption: Caption, placement: Placement) -> tuple[Point, Point]:
    anchor, direction = _compute_anchor(part, default_caption, placement[0])
    return to_point(to_complex(anchor) + placement[1]), direction


def stack_text_lines(
    lines: TextLines, anchor: Point, direction: Point, background: str | None = None
) -> list[Text]:
    """Return `lines` as one block of texts, offset from `anchor` in `direction`.

    A direction of (0, 0) centres it.
    """
    text_box = align_box(*_measure_lines(lines), anchor, direction)
    texts, y = [], text_box.top
    for text, size, colour in lines:
        texts.append(Text(text, (text_box.centre[0], y + 0.6 * size), size, colour, background=background))
        y += 1.2 * size
    return texts


def _measure_lines(lines: TextLines) -> tuple[float, float]:
    width = max((measure_text_width(text, size) for text, size, _ in lines), default=0)
    return width, sum(1.2 * size for _, size, _ in lines)


def align_box(width: float, height: float, anchor: Point, direction: Point) -> Box:
    """Return a box of `width` by `height` that has `anchor` on its boundary and extends in `direction`."""
    x_factor, y_factor = (max(-1.0, min(1.0, 2.5 * component)) for component in direction)
    return Box.from_centre(
        (anchor[0] + x_factor * width / 2, anchor[1] + y_factor * height / 2), width, height
    )


def sample_part_outline(part: Part) -> Floats:
    """Return points along the segments between the points of `part`, or on its rim if it has only one."""
    vertices = np.array(to_complex_list(part.points))
    if get_shape(part) is PartShape.DISC:
        samples = vertices + part.radius * np.exp(2j * np.pi * PROBE_FRACTIONS)
    else:
        segment_ends = np.roll(vertices, -1)[: len(vertices) - (not get_shape(part).is_polygon)]
        samples = (
            vertices[: len(segment_ends), None]
            + np.outer(segment_ends - vertices[: len(segment_ends)], PROBE_FRACTIONS)
        ).ravel()
    return np.column_stack([samples.real, samples.imag])


def _compute_anchor(part: Part, default_caption: Caption, position_index: int | None) -> tuple[Point, Point]:
    """Return the anchor and outward direction for `position_index`.

    None selects those of `default_caption`.
    """
    if position_index is None:
        return default_caption.position, default_caption.direction
    vertices = to_complex_list(part.points)
    centre = compute_centroid(vertices)
    if get_shape(part).is_linear:
        side, fraction = BAR_POSITIONS[position_index]
        return to_point(
            centre
            + side * (to_complex(default_caption.position) - centre)
            + fraction * (vertices[1] - vertices[0])
        ), to_point(side * to_complex(default_caption.direction))
    direction = complex(BODY_DIRECTIONS[position_index])
    offset = max(((vertex - centre) / direction).real for vertex in vertices) + part.radius + CAPTION_MARGIN
    return to_point(centre + direction * offset), to_point(direction)


def _build_caption_lines(value_text: str, assumption_texts: list[str], colour: str = "ink") -> TextLines:
    lines = [(text, VALUE_FONT_SIZE, colour) for text in value_text.splitlines() if text]
    return lines + [(assumption_text, ASSUMPTION_FONT_SIZE, "muted") for assumption_text in assumption_texts]
