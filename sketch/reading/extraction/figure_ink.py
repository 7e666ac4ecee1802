"""The input of every detector: a figure's normalized strokes, with their edges and role probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from recognizer.geometry import Stroke
from recognizer.geometry.planar import compute_line_angle_deg, compute_segment_distance, is_inside_polygon
from recognizer.grouping.outlines import Outline
from recognizer.grouping.polylines import Polyline, StrokeIds
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.cooperative import iterate_cooperatively
from sketch.reading.extraction.edges import Edge, create_whole_edge, split_into_edges
from sketch.reading.extraction.normalization import normalize_stroke
from sketch.reading.features.line_graph import build_line_graph

# Above this probability of a role, a stroke is left out of the searches for other roles, to save time.
CERTAIN_PROBABILITY = 0.97
MAX_CACHED_SCALE_COUNT = 3
MIN_MEMBER_LENGTH = 60.0
MIN_BOX_SCORE = 0.9
MIN_BAR_WIDTH, MAX_BAR_ANGLE_DEG = 16.0, 8.0  # between its two sides


class NormalizedStroke:
    """A stroke at the standard scale, with its lazily computed edges."""

    def __init__(self, original: Stroke, scale: float) -> None:
        self.stroke = normalize_stroke(original, scale)

    @cached_property
    def polyline(self) -> Polyline:
        """The resampled stroke."""
        return Polyline.from_stroke(self.stroke, 0)

    @cached_property
    def edges(self) -> list[Edge]:
        """The sections between the stroke's corners."""
        return split_into_edges(self.polyline, self.stroke)

    @cached_property
    def whole_edge(self) -> Edge:
        """The unsegmented stroke."""
        return create_whole_edge(self.polyline, self.stroke)


_normalized_strokes: WeakKeyDictionary[Stroke, dict[float, NormalizedStroke]] = WeakKeyDictionary()


def get_normalized_stroke(original: Stroke, scale: float) -> NormalizedStroke:
    """Return the cached form of `original` multiplied by `scale`."""
    stroke_by_scale = _normalized_strokes.setdefault(original, {})
    if scale not in stroke_by_scale:
        if len(stroke_by_scale) == MAX_CACHED_SCALE_COUNT:
            del stroke_by_scale[next(iter(stroke_by_scale))]
        stroke_by_scale[scale] = NormalizedStroke(original, scale)
    return stroke_by_scale[scale]


class FigureInk:
    """The edges of `strokes`, with proximity queries. `roles` has each stroke's probability per role."""

    def __init__(
        self, strokes: Sequence[NormalizedStroke], roles: Mapping[Stroke, Mapping[str, float]]
    ) -> None:
        self.roles = roles
        self.edges_by_stroke: dict[Stroke, list[Edge]] = {}
        self.text_strokes: list[Stroke] = []  # certain text, which no detector of drawn marks examines
        for entry in iterate_cooperatively(strokes):
            probabilities = roles[entry.stroke]
            if probabilities["text"] > CERTAIN_PROBABILITY:
                self.text_strokes.append(entry.stroke)
            is_whole = max(probabilities["text"], probabilities["arrowhead"]) > CERTAIN_PROBABILITY
            self.edges_by_stroke[entry.stroke] = [entry.whole_edge] if is_whole else entry.edges
        self.edges = [
            edge
            for stroke, edges in self.edges_by_stroke.items()
            if roles[stroke]["text"] <= CERTAIN_PROBABILITY
            for edge in edges
        ]
        self.lines = [edge for edge in self.edges if edge.shape == "line"]
        self._midpoints = np.array([edge.midpoint for edge in self.edges])
        self._radii = np.array([edge.size / 2 if edge.shape == "line" else edge.size for edge in self.edges])

    def get_probability(self, edge: Edge, role: str) -> float:
        """Return the probability that the stroke of `edge` has `role`."""
        return self.roles[edge.stroke][role]

    def find_nearby_edges(self, point: complex, max_distance: float) -> list[Edge]:
        """Return the edges within `max_distance` of `point`. The distance to a line is that to its chord."""
        is_near = np.abs(self._midpoints - point) < self._radii + max_distance
        return [
            edge
            for edge in map(self.edges.__getitem__, is_near.nonzero()[0].tolist())
            if max_distance
            > (
                compute_segment_distance(point, edge.segment)
                if edge.shape == "line"
                else edge.compute_distance(point)
            )
        ]

    def has_text_in(self, corners: Sequence[complex]) -> bool:
        """Return whether the centre of a stroke of certain text lies in the polygon `corners`."""
        return any(is_inside_polygon(sum(stroke.bounding_box) / 2, corners) for stroke in self.text_strokes)

    @cached_property
    def truss_members(self) -> set[Edge]:
        """The lines that belong to two or more adjacent triangles, and so to no outline or support."""
        lines = [
            line
            for line in self.lines
            if line.size > MIN_MEMBER_LENGTH and self.get_probability(line, "shape") > 1 - CERTAIN_PROBABILITY
        ]
        boxes = {stroke for stroke in {line.stroke for line in lines} if self._is_empty_box(stroke, lines)}
        bar_sides = {line for pair in combinations(lines, 2) if _are_bar_sides(*pair) for line in pair}
        lines = [line for line in lines if line.stroke not in boxes and line not in bar_sides]
        graph = build_line_graph([line.segment for line in lines])
        return {
            line
            for index, line in enumerate(lines)
            if graph.triangulated_edges.intersection(graph.get_edges(index))
        }

    def _is_empty_box(self, stroke: Stroke, lines: Sequence[Edge]) -> bool:
        """Return whether `stroke` is a closed box that none of `lines` braces: a body, not a truss panel."""
        if len(self.edges_by_stroke[stroke]) < 4:
            return False
        outline = Outline.from_polyline(Polyline.from_stroke(stroke, 0))
        return outline.box_score > MIN_BOX_SCORE and not any(
            line.stroke is not stroke and outline.contains_point(line.midpoint) for line in lines
        )

    @cached_property
    def indexed_strokes(self) -> list[Stroke]:
        """The strokes of `stroke_index`: all but certain text, hatching and dashes."""
        return [
            stroke
            for stroke, edges in self.edges_by_stroke.items()
            if self.roles[stroke]["text"] <= CERTAIN_PROBABILITY
            and (
                max(self.roles[stroke]["hatching"], self.roles[stroke]["dash"]) <= CERTAIN_PROBABILITY
                or edges[0].shape != "line"
                or len(edges) > 1
            )
        ]

    @cached_property
    def stroke_index(self) -> StrokeIndex:
        """The index that the detectors of whole symbols query."""
        unchained_ids = StrokeIds(
            index
            for index, stroke in enumerate(self.indexed_strokes)
            if self.roles[stroke]["shape"] < 1 - CERTAIN_PROBABILITY
            or self.truss_members.issuperset(self.edges_by_stroke[stroke])
        )
        return StrokeIndex(self.indexed_strokes, unchained_ids)

    def get_edges(self, stroke_ids: Iterable[int]) -> tuple[Edge, ...]:
        """Return the edges of the strokes `stroke_ids` of `stroke_index`."""
        return tuple(
            edge for index in sorted(stroke_ids) for edge in self.edges_by_stroke[self.indexed_strokes[index]]
        )


def _are_bar_sides(first: Edge, second: Edge) -> bool:
    """Return whether the lines `first` and `second` lie side by side, too close for a member to join them."""
    offset = second.midpoint - first.midpoint
    return (
        abs(offset) < MIN_MEMBER_LENGTH
        and abs((offset / first.direction).imag) > MIN_BAR_WIDTH
        and abs(first.size - second.size) < MIN_MEMBER_LENGTH / 2
        and compute_line_angle_deg(first.direction, second.direction) < MAX_BAR_ANGLE_DEG
    )
