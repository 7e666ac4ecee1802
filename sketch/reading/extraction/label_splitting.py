"""Correction of the stroke classifier's groups of text strokes: at gaps, drawn lines and decimal points."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from recognizer.geometry import Drawing, Stroke
from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size
from recognizer.geometry.planar import ComplexPoints, to_complex_points
from recognizer.graph import find_connected_components
from recognizer.grouping.outlines import is_ring
from recognizer.grouping.polylines import Polyline

HEIGHT_PERCENTILE = 85  # of the text strokes' heights, as an estimate of a capital's
# In capital heights: the gap that a drawn line may cross within a label, and the widest ordinary space.
MAX_CROSSED_GAP, MAX_SPACE = 0.4, 1.0
MAX_STRAY_SIZE, MIN_STRAY_GAP = 0.8, 0.8  # likewise, for a ring that is a peg beside a label
MAX_POINT_SIZE, MAX_POINT_DEPTH = 0.3, 0.25  # likewise: a decimal point, and its offset below the baseline
OUTLINE_POINT_COUNT = 24


class LabelSplitter:
    """Splits groups of `text_strokes` that are too far apart, or have one of `drawn_strokes` between them."""

    def __init__(self, text_strokes: Drawing, drawn_strokes: Drawing) -> None:
        heights = [(stroke.bounding_box[1] - stroke.bounding_box[0]).imag for stroke in text_strokes]
        self._height = float(np.percentile(heights, HEIGHT_PERCENTILE)) if heights else 0.0
        self._outlines: ComplexPoints = np.array(
            [
                to_complex_points(stroke.sample_points(OUTLINE_POINT_COUNT))
                for stroke in drawn_strokes
                if stroke.length > 2 * self._height
            ]
        ).reshape(-1, OUTLINE_POINT_COUNT)

    def split_at_lines(self, strokes: Sequence[Stroke]) -> list[list[Stroke]]:
        """Return `strokes` in groups that no drawn line separates."""
        clusters = self._cluster_strokes(strokes, MAX_CROSSED_GAP)
        links = []
        for first, second in combinations(range(len(clusters)), 2):
            pair = min(
                ((a, b) for a in clusters[first] for b in clusters[second]), key=lambda p: _compute_gap(*p)
            )
            if not self._crosses_drawing(*(sum(stroke.bounding_box) / 2 for stroke in pair)):
                links.append((first, second))
        groups = (
            {stroke for index in component for stroke in clusters[index]}
            for component in find_connected_components(range(len(clusters)), links)
        )
        return [[stroke for stroke in strokes if stroke in group] for group in groups]

    def split_at_spaces(self, strokes: Sequence[Stroke]) -> list[list[Stroke]]:
        """Return `strokes` in groups that no wide space separates."""
        return self._cluster_strokes(strokes, MAX_SPACE)

    def split_off_rings(self, strokes: Sequence[Stroke]) -> list[list[Stroke]]:
        """Return each small ring or dot that is far from the other `strokes`, and the others together."""
        strays = [
            stroke
            for stroke, *others in self._cluster_strokes(strokes, MIN_STRAY_GAP)
            if not others
            and (size := compute_box_size(stroke.bounding_box)) < MAX_STRAY_SIZE * self._height
            and (size < MAX_STRAY_SIZE * self._height / 3 or is_ring(Polyline.from_stroke(stroke, 0)))
        ]
        groups = [[stroke for stroke in strokes if stroke not in strays], *([stroke] for stroke in strays)]
        return [group for group in groups if group]

    def attach_dots(self, groups: Sequence[Sequence[Stroke]]) -> list[list[Stroke]]:
        """Return `groups` with each lone dot moved into the first group whose bounds contain it."""
        dots = [
            stroke
            for stroke, *others in groups
            if not others and compute_box_size(stroke.bounding_box) < MAX_POINT_SIZE * self._height
        ]
        attached = [list(group) for group in groups if group[0] not in dots]
        boxes = [
            compute_bounding_box(c for stroke in group for c in stroke.bounding_box) for group in attached
        ]
        for dot in dots:
            point = sum(dot.bounding_box) / 2
            for group, (low, high) in zip(attached, boxes, strict=False):
                if (
                    low.real < point.real < high.real
                    and low.imag < point.imag < high.imag + MAX_POINT_DEPTH * self._height
                ):
                    group.append(dot)
                    break
            else:
                attached.append([dot])
        return attached

    def _cluster_strokes(self, strokes: Sequence[Stroke], max_gap: float) -> list[list[Stroke]]:
        pairs = (pair for pair in combinations(strokes, 2) if _compute_gap(*pair) < max_gap * self._height)
        return find_connected_components(strokes, pairs)

    def _crosses_drawing(self, start: complex, end: complex) -> bool:
        local_points = (self._outlines - start) / (end - start)
        before, after = local_points[:, :-1], local_points[:, 1:]
        is_crossing = before.imag * after.imag < 0
        before, after = before[is_crossing], after[is_crossing]
        positions = before.real - before.imag * (after - before).real / (after - before).imag
        return bool(((positions > 0) & (positions < 1)).any())


def _compute_gap(first: Stroke, second: Stroke) -> float:
    """Return the distance between the bounding boxes of `first` and `second`."""
    leading, trailing = (
        first.bounding_box[0] - second.bounding_box[1],
        second.bounding_box[0] - first.bounding_box[1],
    )
    return abs(complex(max(leading.real, trailing.real, 0), max(leading.imag, trailing.imag, 0)))
