"""A spatial index of strokes, with their cached lines, outlines, bends and zigzags."""

from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Drawing
from recognizer.grouping.bends import Bend, fit_u_shape, fit_v_shape
from recognizer.grouping.chains import find_chains
from recognizer.grouping.outlines import Outline
from recognizer.grouping.polylines import BOUNDING_RADIUS_RATIO, Polyline, StrokeIds, collect_stroke_ids
from recognizer.grouping.zigzags import MIN_PEAK_COUNT, Zigzag, detect_zigzag
from recognizer.signals import compute_range

MAX_DOT_SIZE = 4.0  # page units: a smaller stroke is a dot, regardless of shape
MIN_LOOP_LENGTH_RATIO = 1.7  # length over size: about 2 or more for any closed outline
TAP_SIZE_RATIO, MAX_TAP_SIZE = 0.1, 14.0  # of the symbol's size, and in page units
OVERTRACE_SIZE_RATIO, MAX_OVERTRACE_DISTANCE = 0.035, 8.0  # likewise
MAX_OVERLAP_COUNT = 12
OVERLAP_BATCH_SIZE = 64  # strokes compared with all others at once; bounds the memory
MIN_ZIGZAG_WIDTH_RATIO = 0.015
MAX_LINE_PEAK_COUNT = 4  # a noisy line may have this many


class StrokeIndex:
    """The polylines of a drawing and their shape fits, with proximity queries for detectors.

    The strokes `unchained_ids` are never joined end to end with others.
    """

    def __init__(self, drawing: Drawing, unchained_ids: StrokeIds = frozenset()) -> None:
        self.polylines = [Polyline.from_stroke(stroke, index) for index, stroke in enumerate(drawing)]
        self._midpoints = np.array([polyline.midpoint for polyline in self.polylines])
        self._sizes = np.array([polyline.size for polyline in self.polylines])
        is_sparse = ~self._compute_overlap_mask()
        self._radii = np.where(is_sparse, BOUNDING_RADIUS_RATIO * self._sizes, -np.inf)
        self.detectable_polylines = [
            polyline for polyline in compress(self.polylines, is_sparse) if polyline.size >= MAX_DOT_SIZE
        ]
        self._single_stroke_zigzags = [
            zigzag
            for candidate in self.detectable_polylines
            if candidate.width_ratio > MIN_ZIGZAG_WIDTH_RATIO and (zigzag := detect_zigzag(candidate))
        ]
        # A zigzag is never chained as an edge, even if it is straight overall.
        self.zigzag_ids = collect_stroke_ids(
            [
                zigzag.polyline
                for zigzag in self._single_stroke_zigzags
                if zigzag.score == 1 and len(zigzag.peak_indices) > MIN_PEAK_COUNT
            ]
        )
        # A long narrow spring is not a line.
        oscillating_ids = collect_stroke_ids(
            [
                zigzag.polyline
                for zigzag in self._single_stroke_zigzags
                if len(zigzag.peak_indices) > MAX_LINE_PEAK_COUNT
            ]
        )
        self.lines = [
            polyline
            for polyline in self.detectable_polylines
            if polyline.is_straight and not polyline.stroke_ids & oscillating_ids
        ]
        self._line_ids = collect_stroke_ids(self.lines)
        self.paths = self.detectable_polylines + find_chains(
            [
                candidate
                for candidate in self.detectable_polylines
                if not candidate.stroke_ids & (self.zigzag_ids | unchained_ids)
            ]
        )

    def _compute_overlap_mask(self) -> NDArray[np.bool_]:
        """Return the mask of strokes that overlap more than `MAX_OVERLAP_COUNT` strokes of similar size.

        No symbol has such strokes, and detection on them would be slow.
        """
        overlap_counts = np.zeros(len(self.polylines), int)
        for batch_start in range(0, len(overlap_counts), OVERLAP_BATCH_SIZE):
            batch = slice(batch_start, batch_start + OVERLAP_BATCH_SIZE)
            sizes, midpoints = self._sizes[batch, None], self._midpoints[batch, None]
            is_similar_size = (self._sizes < 2 * sizes + MAX_DOT_SIZE) & (
                sizes < 2 * self._sizes + MAX_DOT_SIZE
            )
            overlap_counts[batch] = (
                is_similar_size & (np.abs(self._midpoints - midpoints) < sizes / 2 + MAX_DOT_SIZE)
            ).sum(axis=1)
        return overlap_counts > MAX_OVERLAP_COUNT

    def find_nearby_polylines(
        self, point: complex, max_distance: float, excluded_ids: StrokeIds
    ) -> list[Polyline]:
        """Return the strokes that may be within `max_distance` of `point`, except `excluded_ids`.

        This is a broad-phase test on bounding circles.
        """
        is_near = np.abs(self._midpoints - point) < max_distance + self._radii
        return [self.polylines[index] for index in is_near.nonzero()[0].tolist() if index not in excluded_ids]

    def find_nearby_lines(
        self, point: complex, max_distance: float, excluded_ids: StrokeIds
    ) -> list[Polyline]:
        """Return the straight strokes that may be within `max_distance` of `point`, except `excluded_ids`."""
        return [
            polyline
            for polyline in self.find_nearby_polylines(point, max_distance, excluded_ids)
            if polyline.stroke_ids <= self._line_ids
        ]

    def find_nearby_loops(
        self, point: complex, max_distance: float, excluded_ids: StrokeIds
    ) -> list[Outline]:
        """Return the closed outlines centred within `max_distance` of `point`, except `excluded_ids`."""
        return [
            loop
            for loop in self.loops
            if abs(loop.centre - point) < max_distance and not loop.stroke_ids & excluded_ids
        ]

    def compute_extent(self, stroke_ids: StrokeIds) -> float:
        """Return the longer edge of the axis-aligned bounding box of the strokes `stroke_ids`."""
        points = np.concatenate([self.polylines[index].points for index in stroke_ids])
        return max(compute_range(points.real), compute_range(points.imag))

    def is_overtrace(self, polyline: Polyline, stroke_ids: StrokeIds) -> bool:
        """Return whether `polyline` only retraces the strokes `stroke_ids`, or is a dot on them."""
        parents = [self.polylines[index] for index in stroke_ids]
        tolerance = (
            min(OVERTRACE_SIZE_RATIO * max(parent.size for parent in parents), MAX_OVERTRACE_DISTANCE)
            + MAX_DOT_SIZE / 2
        )
        distances = np.min([parent.compute_distances(polyline.points) for parent in parents], axis=0)
        return bool(distances.max() < (tolerance if polyline.size > 2 * tolerance else 2 * tolerance))

    def are_taps_or_overtraces(self, extra_ids: StrokeIds, stroke_ids: StrokeIds) -> bool:
        """Return whether every stroke in `extra_ids` is a stray tap or an overtrace of `stroke_ids`."""
        size = max(self.polylines[index].size for index in stroke_ids)
        max_tap_size = max(MAX_DOT_SIZE, min(TAP_SIZE_RATIO * size, MAX_TAP_SIZE))
        polylines = sorted(
            (self.polylines[index] for index in extra_ids), key=lambda polyline: -polyline.size
        )
        return all(
            polyline.size < max_tap_size or self.is_overtrace(polyline, stroke_ids) for polyline in polylines
        )

    @cached_property
    def loops(self) -> list[Outline]:
        """The closed outlines, of one stroke or a chain."""
        outlines = [
            Outline.from_polyline(path)
            for path in self.paths
            if path.length > MIN_LOOP_LENGTH_RATIO * path.size
        ]
        closed_outlines = [outline for outline in outlines if outline.closure_score]
        # Exclude chains that only append a line to a fully closed outline.
        fully_closed_sets = [loop.stroke_ids for loop in closed_outlines if loop.closure_score == 1]
        return [
            loop
            for loop in closed_outlines
            if len(loop.stroke_ids) == 1
            or not any(stroke_ids < loop.stroke_ids for stroke_ids in fully_closed_sets)
        ]

    @cached_property
    def open_curves(self) -> list[Polyline]:
        """The paths that are neither straight nor fully closed."""
        closed_sets = {loop.stroke_ids for loop in self.loops if loop.closure_score == 1}
        excluded_ids = self.zigzag_ids.union(
            *(stroke_ids for stroke_ids in closed_sets if len(stroke_ids) == 1)
        )
        return [
            path
            for path in self.paths
            if not (path.is_straight or path.stroke_ids in closed_sets or path.stroke_ids & excluded_ids)
        ]

    @cached_property
    def u_shapes(self) -> list[Bend]:
        """The U fits with a positive score."""
        return [bend for bend in map(fit_u_shape, self.open_curves) if bend.score]

    @cached_property
    def v_shapes(self) -> list[Bend]:
        """The V fits with a positive score, of one stroke or two straight strokes."""
        paths = [
            path
            for path in self.open_curves
            if len(path.stroke_ids) == 1 or (len(path.stroke_ids) == 2 and path.stroke_ids <= self._line_ids)
        ]
        return [bend for bend in map(fit_v_shape, paths) if bend.score]

    @cached_property
    def zigzag_fits(self) -> list[Zigzag]:
        """The zigzags of one stroke, and of two curved strokes that are not zigzags individually."""
        excluded_ids = collect_stroke_ids(
            [zigzag.polyline for zigzag in self._single_stroke_zigzags] + self.lines
        )
        two_stroke_paths = [
            path for path in self.paths if len(path.stroke_ids) == 2 and not path.stroke_ids & excluded_ids
        ]
        return self._single_stroke_zigzags + [
            zigzag for zigzag in map(detect_zigzag, two_stroke_paths) if zigzag
        ]
