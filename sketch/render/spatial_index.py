"""Bounding-box range queries over thousands of items."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from recognizer.geometry import Floats
from sketch.cooperative import iterate_cooperatively
from sketch.render.box import Box

MAX_LINEAR_SCAN_COUNT = 16  # up to this count, a Python loop is faster than numpy
BOUNDS_BATCH_SIZE = 100  # about as many bounding boxes as can be computed between two polls


class BoxIndex[T]:
    """Items, indexed by bounding box. The boxes are computed on the first query."""

    def __init__(self, items: Sequence[T], get_bounds: Callable[[T], Box]) -> None:
        self._items, self._get_bounds = items, get_bounds

    def find_intersecting_items(self, box: Box) -> list[T]:
        """Return the items whose bounding boxes intersect `box`, in their original order."""
        if len(self._items) <= MAX_LINEAR_SCAN_COUNT:
            return [item for item in self._items if self._get_bounds(item).intersects_box(box)]
        intersection_mask = (
            self._edges < np.array([[box.right], [box.bottom], [-box.left], [-box.top]])
        ).all(axis=0)
        return [self._items[index] for index in np.flatnonzero(intersection_mask).tolist()]

    @cached_property
    def extent(self) -> Box:
        """The bounding box of all items, or an empty box at the origin if there are none."""
        if not self._items:
            return Box(0, 0, 0, 0)
        if len(self._items) <= MAX_LINEAR_SCAN_COUNT:
            return Box.from_boxes(map(self._get_bounds, self._items))
        left, top, minus_right, minus_bottom = self._edges.min(axis=1).tolist()
        return Box(left, top, -minus_right - left, -minus_bottom - top)

    @cached_property
    def _edges(self) -> Floats:
        """Four rows: left, top, −right and −bottom, so that one comparison tests all four edges."""
        batches = (
            self._items[start : start + BOUNDS_BATCH_SIZE]
            for start in iterate_cooperatively(range(0, len(self._items), BOUNDS_BATCH_SIZE))
        )
        boxes = map(self._get_bounds, chain.from_iterable(batches))
        edges = np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4).T.copy()
        edges[2:] = -edges[:2] - edges[2:]
        return edges
