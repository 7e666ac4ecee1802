"""Placement of the value labels on arrows and diagrams."""

import cmath
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recognizer.geometry import Floats, Point
from recognizer.geometry.planar import to_point
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.kinds import get_family
from sketch.mechanism.parts import Mechanism, Part
from sketch.render.annotations import build_dimension_shapes, split_subscripts
from sketch.render.box import Box
from sketch.render.captions import align_box
from sketch.render.fonts import measure_text_width
from sketch.render.ink_index import InkIndex
from sketch.render.obstacles import (
    build_leader,
    collect_body_boxes,
    collect_segments,
    compute_leader_end,
    count_crossings,
    count_overlaps,
)
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Shape, Text

LABEL_FONT_SIZE = 28
LINE_SPACING = 1.3  # includes the drop of a subscript
LINE_HEIGHT = LINE_SPACING * LABEL_FONT_SIZE
MIN_LEADER_DISTANCE = 30.0  # a label farther than this from its anchor has a leader
LEADER_EXTENSION = 12.0  # of every distance, for a label that always has a leader
# (angle from the preferred direction, distance from the anchor), in order of preference
CANDIDATE_POSITIONS = [
    (step * math.pi / 8, distance)
    for distance in (12.0, 26.0, 55.0, 90.0, 135.0, 190.0, 260.0, 340.0)
    for step in (0, 8, 4, -4, 2, -2, 6, -6, 1, -1, 3, -3, 5, -5, 7, -7)
]
# Costs, in page units of distance from the anchor
TEXT_OVERLAP_COST, OFF_SCREEN_COST, LINE_OVERLAP_COST = 5000.0, 3000.0, 600.0
INK_PROBE_COST, LEADER_CROSSING_COST, HYSTERESIS_COST = 100.0, 150.0, 60.0
PLAYING_HYSTERESIS_COST = 2000.0  # in a run, a label does not move for the few lines that pass under it
POSITION_COSTS = np.array([distance + index % 16 for index, (_, distance) in enumerate(CANDIDATE_POSITIONS)])
CLEARANCE = 5.0
MAX_ANCHOR_OVERHANG = 60.0  # a label whose anchor is farther off screen stays beside it
UPDATE_INTERVAL_FRAMES = 10


@dataclass(frozen=True)
class _Label:
    """A label that awaits placement."""

    key: Hashable
    text: str
    anchor: complex
    preferred_direction: complex
    colour: str
    font_size: float
    needs_leader: bool

    @cached_property
    def lines(self) -> list[list[tuple[str, float, float, float]]]:
        """The runs of each line, as (text, font size, downward offset, width)."""
        return [
            [
                (run, size, drop, measure_text_width(run, size))
                for run, size, drop, _ in split_subscripts(line, self.font_size)
            ]
            for line in self.text.splitlines()
        ]

    @cached_property
    def width(self) -> float:
        """The width of the longest line."""
        return max(sum(run[-1] for run in runs) for runs in self.lines)

    def compute_box(self, position_index: int) -> Box:
        """Return the box of the text at `CANDIDATE_POSITIONS[position_index]`."""
        angle, distance = CANDIDATE_POSITIONS[position_index]
        direction = cmath.rect(1, cmath.phase(self.preferred_direction) + angle)
        distance += LEADER_EXTENSION * self.needs_leader
        position = to_point(self.anchor + distance * direction)
        height = LINE_SPACING * self.font_size * len(self.lines)
        return align_box(self.width, height, position, to_point(direction))

    def build_texts(self, box: Box) -> list[Shape]:
        """Return the runs of the text, left-aligned in `box`."""
        texts: list[Shape] = []
        for line_index, runs in enumerate(self.lines):
            x, y = box.left, box.top + (line_index + 0.5) * LINE_SPACING * self.font_size
            background = "paper/85" if len(runs) == 1 else None  # it would cover the neighbouring run
            for run, size, drop, width in runs:
                texts.append(Text(run, (x, y + drop), size, self.colour, "left", background=background))
                x += width
        return texts


class LabelLayout:
    """Places the labels of a frame together, once all its arrows are known.

    For legibility, a label keeps its position between frames unless another is clearly better.
    """

    def __init__(self) -> None:
        self._position_indices: dict[Hashable, int] = {}
        self._arrow_indices: dict[Hashable, int] = {}
        self._outline_cache: dict[int, tuple[Part, Floats, list[Box]]] = {}
        self._frame_count = 0
        self.begin_frame(Mechanism(), Mechanism(), InkIndex(), (), Box(0, 0, 0, 0), is_playing=False)

    def begin_frame(
        self,
        mechanism: Mechanism,
        pose: Mechanism,
        handwriting: InkIndex,
        occupied_boxes: Iterable[Box],
        visible_area: Box,
        is_playing: bool,
    ) -> None:
        """Start a frame whose labels avoid `pose`, `handwriting` and `occupied_boxes`.

        `mechanism` is the figure as drawn, which has the dimensions and point names. Labels stay in
        `visible_area`. While `is_playing`, they search for a better position only every
        `UPDATE_INTERVAL_FRAMES` frames.
        """
        self._pose, self._occupied_boxes, self._visible_area = pose, list(occupied_boxes), visible_area
        self._handwriting, self._is_playing = handwriting, is_playing
        self.mechanism = mechanism
        self._pending_labels: list[_Label] = []
        self._frame_count += 1

    def add_label(
        self,
        key: Hashable,
        text: str,
        anchor: complex,
        preferred_direction: complex,
        colour: str,
        font_size: float = LABEL_FONT_SIZE,
        needs_leader: bool = False,
    ) -> None:
        """Queue `text` for placement near `anchor`, in `preferred_direction` if possible.

        `key` identifies it across frames. In `text`, "_" starts a subscript. With `needs_leader`, it has a
        leader even when it is close.
        """
        self._pending_labels.append(
            _Label(key, text, anchor, preferred_direction, colour, font_size, needs_leader)
        )

    def choose_arrow(
        self, key: Hashable, candidates: Sequence[tuple[complex, complex]]
    ) -> tuple[complex, complex]:
        """Return the first (tail, tip) of `candidates` if it is visible and crosses no text, else the best.

        In a run, the arrow `key` keeps its candidate while that is clear.
        """

        def is_covered(index: int) -> bool:
            segment = segments[index : index + 1]
            is_visible = self._visible_area.contains_box(
                Box.from_points((x, y) for x, y in segment.reshape(2, 2))
            )
            return not is_visible or bool(count_crossings(self._occupied_boxes, segment, CLEARANCE).any())

        segments = np.array(candidates, complex).view(float)
        index = self._arrow_indices.get(key, 0) if self._is_playing else 0
        if is_covered(index) and (indices := [k for k in range(len(candidates)) if not is_covered(k)]):
            boxes = [Box.from_points(map(to_point, candidates[k])) for k in indices]
            counts = count_crossings(boxes, self._collect_obstacles(())[0], CLEARANCE)
            index = indices[int(counts.argmin())]
        self._arrow_indices[key] = index
        return candidates[index]

    def is_point_visible(self, point: Point) -> bool:
        """Return whether `point` is within the visible area."""
        return self._visible_area.contains_point(point)

    def place_labels(self, overlay_shapes: Sequence[Shape]) -> list[Shape]:
        """Return the texts and leaders of the queued labels, placed clear of `overlay_shapes` too."""
        shapes: list[Shape] = []
        obstacles: tuple[Floats, list[Box]] | None = None
        for order, label in enumerate(iterate_cooperatively(self._pending_labels)):
            index = self._position_indices.get(label.key)
            is_due = not self._is_playing or (self._frame_count + order) % UPDATE_INTERVAL_FRAMES == 0
            if index is None or is_due:
                obstacles = obstacles or self._collect_obstacles(overlay_shapes)
                segments = np.vstack([obstacles[0], collect_segments(shapes)])
                index = self._choose_position(label, index, segments, obstacles[1])
                self._position_indices[label.key] = index
            box = label.compute_box(index)
            if label.needs_leader or CANDIDATE_POSITIONS[index][1] > MIN_LEADER_DISTANCE:
                shapes.append(build_leader(to_point(label.anchor), box, label.colour))
            shapes += label.build_texts(box)
            self._occupied_boxes.append(box)
        self._pending_labels = []
        return shapes

    def compute_exit_point(self, origin: complex, direction: complex) -> complex:
        """Return where the ray from `origin` in `direction` leaves the caption on `origin`, if any."""
        reach = Box.from_centre(to_point(origin), 2, LINE_HEIGHT)
        boxes = [
            box for box in self._occupied_boxes if box.height < 2 * LINE_HEIGHT and box.intersects_box(reach)
        ]
        if not boxes or not (box := Box.from_boxes(boxes).with_inset(-CLEARANCE)).contains_point(
            reach.centre
        ):
            return origin
        axes = (
            (direction.real, box.left - origin.real, box.right - origin.real),
            (direction.imag, box.top - origin.imag, box.bottom - origin.imag),
        )
        return origin + direction * min(max(low / step, high / step) for step, low, high in axes if step)

    def _collect_obstacles(self, overlay_shapes: Sequence[Shape]) -> tuple[Floats, list[Box]]:
        """Return the segments of the parts, dimensions and `overlay_shapes`, and the bodies' interiors."""
        previous_cache, self._outline_cache = self._outline_cache, {}
        for part in iterate_cooperatively(self._pose.parts):
            entry = previous_cache.get(part.id)
            # A connector's shapes also depend on its wheels and on the parts at its ends.
            if entry is None or entry[0] != part or get_family(part) == "connector":
                shapes = build_part_shapes(part, self._pose)
                entry = part, collect_segments(shapes), collect_body_boxes(shapes)
            self._outline_cache[part.id] = entry
        dimensions = [shape for mark in self.mechanism.dimensions for shape in build_dimension_shapes(mark)]
        entries = self._outline_cache.values()
        segments = np.vstack([collect_segments([*overlay_shapes, *dimensions]), *(e[1] for e in entries)])
        return segments, [box for entry in entries for box in entry[2]]

    def _choose_position(
        self, label: _Label, current_index: int | None, segments: Floats, body_boxes: list[Box]
    ) -> int:
        is_near_view = self._visible_area.compute_distance(to_point(label.anchor)) < MAX_ANCHOR_OVERHANG
        off_screen_cost = OFF_SCREEN_COST * is_near_view

        def compute_overlap_costs(boxes: list[Box]) -> Floats:
            line_counts = count_crossings(boxes, segments, CLEARANCE) + count_overlaps(boxes, body_boxes)
            return (
                LINE_OVERLAP_COST * np.log2(1 + line_counts)
                + TEXT_OVERLAP_COST * count_overlaps(boxes, self._occupied_boxes, CLEARANCE)
                + off_screen_cost * np.array([not self._visible_area.contains_box(box) for box in boxes])
            )

        def compute_ink_cost(box: Box) -> float:
            return INK_PROBE_COST * self._handwriting.count_probes(box.with_inset(-CLEARANCE))

        best_index = current_index or 0
        box = label.compute_box(best_index)
        best_cost = compute_overlap_costs([box])[0] + compute_ink_cost(box) + POSITION_COSTS[best_index]
        if current_index is not None:
            best_cost -= PLAYING_HYSTERESIS_COST if self._is_playing else HYSTERESIS_COST
        if best_cost <= POSITION_COSTS[0]:
            return best_index
        boxes = [label.compute_box(index) for index in range(len(CANDIDATE_POSITIONS))]
        costs, anchor = compute_overlap_costs(boxes) + POSITION_COSTS, to_point(label.anchor)
        for index in iterate_cooperatively(np.argsort(costs, kind="stable").tolist()):
            if costs[index] >= best_cost:
                break
            cost = costs[index] + compute_ink_cost(boxes[index])
            if cost < best_cost and CANDIDATE_POSITIONS[index][1] > MIN_LEADER_DISTANCE:
                leader = np.array([[*anchor, *compute_leader_end(anchor, boxes[index])]])
                cost += (
                    LEADER_CROSSING_COST * count_crossings([*self._occupied_boxes, *body_boxes], leader).sum()
                )
            if cost < best_cost:
                best_index, best_cost = index, cost
        return best_index
