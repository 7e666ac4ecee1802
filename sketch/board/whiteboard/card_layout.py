"""The boxes of the chart cards: where the user put them, or else clear of the page's content."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats
from sketch.render.box import Box

DEFAULT_CARD_SIZE, MIN_CARD_SIZE = (560, 340), (420, 226)
CARD_SIZES = (DEFAULT_CARD_SIZE, (560, 226), MIN_CARD_SIZE)  # in order of preference
CELL_SIZE = 16  # board units; also the minimum clearance around a card
MARGIN_CELL_COUNT = 9  # the preferred clearance, which leaves room for arrows and their labels
MAX_MARGIN_COST = 12  # more occupied cells than this in its margin make a smaller card preferable


class CardLayout:
    """Places cards in `area` on the least occupied cells. Lengths are in board units.

    Cells stay occupied, so a card leaves the path of a moving part once, and does not return.
    """

    def __init__(self, area: Box) -> None:
        self.area = area
        self._cells = np.zeros((int(area.height // CELL_SIZE), int(area.width // CELL_SIZE)), bool)
        self._reserved_cells = np.zeros_like(self._cells)

    def mark_points(self, points: Floats) -> None:
        """Mark the cells that contain `points`, an array of shape (n, 2), as occupied."""
        indices = np.floor((points - self.area[:2]) / CELL_SIZE)[:, ::-1]
        rows, columns = indices[((indices >= 0) & (indices < self._cells.shape)).all(axis=1)].astype(int).T
        self._cells[rows, columns] = True

    def mark_boxes(self, boxes: Iterable[Box]) -> None:
        """Mark the cells that intersect `boxes` as occupied."""
        for box in boxes:
            self._cells[self._get_slices(box)] = True

    def reserve_boxes(self, boxes: Iterable[Box]) -> None:
        """Mark `boxes` as occupied by something that needs no margin, such as a control."""
        for box in boxes:
            self._cells[self._get_slices(box)] = self._reserved_cells[self._get_slices(box)] = True

    def count_covered_cells(self, box: Box) -> int:
        """Return the number of occupied cells under `box`."""
        return int(self._cells[self._get_slices(box)].sum())

    def place_cards[Key: Hashable](
        self, previous_boxes: Mapping[Key, Box | None], fixed_boxes: Iterable[Box]
    ) -> dict[Key, Box]:
        """Return a box for each key of `previous_boxes`, clear of the others and of `fixed_boxes`.

        The previous boxes are kept unless other ones cover less than half as many occupied cells.
        """
        fixed_boxes = list(fixed_boxes)
        kept_boxes = {
            key: box
            for key, box in previous_boxes.items()
            if box and not any(map(box.intersects_box, fixed_boxes))
        }
        is_complete = len(kept_boxes) == len(previous_boxes)
        if is_complete and not self._compute_cost(kept_boxes):
            return kept_boxes
        candidates = (self._place_equal_cards(previous_boxes, fixed_boxes, size) for size in CARD_SIZES)
        best_boxes, best_cost = min(candidates, key=lambda candidate: candidate[1])
        return kept_boxes if is_complete and 2 * best_cost >= self._compute_cost(kept_boxes) else best_boxes

    def _compute_cost[Key](self, boxes: Mapping[Key, Box]) -> int:
        return sum(map(self.count_covered_cells, boxes.values()))

    def _place_equal_cards[Key](
        self, keys: Iterable[Key], fixed_boxes: list[Box], size: tuple[int, int]
    ) -> tuple[dict[Key, Box], float]:
        """Return the cheapest boxes of `size`, and their total cost.

        Ties go to the box with the emptiest margin, then to the rightmost, then to the highest.
        """
        costs, boxes, total_cost = self._cells.astype(int), dict[Key, Box](), 0.0
        column_count, row_count = (length // CELL_SIZE + 2 for length in size)
        margin_costs = _sum_windows(
            np.pad(costs - self._reserved_cells, MARGIN_CELL_COUNT),
            row_count + 2 * MARGIN_CELL_COUNT,
            column_count + 2 * MARGIN_CELL_COUNT,
        )
        for key in keys:
            for box in (*fixed_boxes, *boxes.values()):
                costs[self._get_slices(box.with_inset(1))] = costs.size
            window_costs = _sum_windows(costs, row_count, column_count)
            ranks = (window_costs + margin_costs / costs.size).T[::-1]
            column_from_right, row = divmod(int(ranks.argmin()), ranks.shape[1])
            column = len(ranks) - 1 - column_from_right
            boxes[key] = Box(
                self.area.left + (column + 1) * CELL_SIZE, self.area.top + (row + 1) * CELL_SIZE, *size
            )
            total_cost += int(window_costs.min()) + 0.1 * (margin_costs[row, column] > MAX_MARGIN_COST)
        return boxes, total_cost

    def _get_slices(self, box: Box) -> tuple[slice, slice]:
        def get_slice(start: float, end: float) -> slice:
            return slice(max(0, int(start // CELL_SIZE)), max(0, int(-(-end // CELL_SIZE))))

        left, top = self.area[:2]
        return get_slice(box.top - top, box.bottom - top), get_slice(box.left - left, box.right - left)


def _sum_windows(cells: NDArray[np.int_], row_count: int, column_count: int) -> NDArray[np.int_]:
    """Return the sum of each window of `cells`, indexed by its top left cell."""
    sums = np.pad(cells.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    row_sums = sums[row_count:] - sums[:-row_count]
    return np.asarray(row_sums[:, column_count:] - row_sums[:, :-column_count])
