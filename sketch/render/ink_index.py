"""A spatial index of strokes, for label placement and hit testing."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from recognizer.geometry import Floats, Point, Stroke
from sketch.render.box import Box, get_stroke_bounds
from sketch.render.spatial_index import BoxIndex

PROBE_FRACTIONS = np.linspace(0, 1, 16)  # of a line's length
HIT_TEST_SPACING, MAX_HIT_TEST_POINT_COUNT = 5.0, 2000


class InkIndex(BoxIndex[Stroke]):
    """Strokes, indexed by their bounding boxes."""

    def __init__(self, strokes: Sequence[Stroke] = ()) -> None:
        super().__init__(strokes, get_stroke_bounds)
        self.count_probes = lru_cache(1024)(self._count_probes_uncached)  # an edit moves few captions

    def find_strokes_near(self, point: Point, max_distance: float) -> list[Stroke]:
        """Return the strokes that pass within `max_distance` of `point`."""
        candidates = self.find_intersecting_items(Box.from_centre(point, 2 * max_distance, 2 * max_distance))
        return [
            stroke
            for stroke in candidates
            if np.hypot(*(_sample_hit_test_points(stroke) - point).T).min() <= max_distance
        ]

    def _count_probes_uncached(self, box: Box) -> int:
        """Return the number of the strokes' probe points inside `box`."""
        candidates = self.find_intersecting_items(box)
        return (
            count_points_in_box(np.concatenate([*map(_sample_probes, candidates)]), box) if candidates else 0
        )


def count_points_in_box(points: Floats, box: Box) -> int:
    """Return the number of `points` strictly inside `box`."""
    x, y = points.T
    return int(np.count_nonzero((x > box.left) & (x < box.right) & (y > box.top) & (y < box.bottom)))


@lru_cache(2048)
def _sample_probes(stroke: Stroke) -> Floats:
    return stroke.interpolate_points(stroke.length * PROBE_FRACTIONS)


def _sample_hit_test_points(stroke: Stroke) -> Floats:
    point_count = min(MAX_HIT_TEST_POINT_COUNT, 2 + int(stroke.length / HIT_TEST_SPACING))
    return stroke.interpolate_points(np.linspace(0, stroke.length, point_count))
