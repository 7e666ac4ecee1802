"""Proximity queries on axis-aligned bounding boxes."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry.planar import ComplexPoints

type BoundingBox = tuple[complex, complex]  # minimum corner, maximum corner
type BoundingBoxes = Sequence[BoundingBox] | ComplexPoints


def compute_bounding_box(points: Iterable[complex], margin: float = 0.0) -> BoundingBox:
    """Return the bounding box of `points`, expanded by `margin` on every side."""
    points = list(points)
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs) - margin, min(ys) - margin), complex(max(xs) + margin, max(ys) + margin)


def compute_box_size(box: BoundingBox) -> float:
    """Return the length of the longer edge of `box`."""
    diagonal = box[1] - box[0]
    return max(diagonal.real, diagonal.imag)


def find_nearby_box_indices(
    first: BoundingBoxes, second: BoundingBoxes, max_distance: float
) -> list[list[int]]:
    """Return each index pair [i, j] for which `first[i]` is within `max_distance` of `second[j]`."""
    return np.argwhere(
        _are_within_distance(_to_box_array(first)[:, None], _to_box_array(second), max_distance)
    ).tolist()


def find_nearby_pairs[Node: Hashable](
    nodes: Sequence[Node], boxes: BoundingBoxes, max_distance: float
) -> list[tuple[Node, Node]]:
    """Return the pairs of `nodes` whose `boxes` are within `max_distance`, in input order.

    A sweep along x avoids testing most pairs.

    >>> find_nearby_pairs("abc", [(9, 12 + 1j), (20, 21 + 1j), (0, 7 + 1j)], 3)
    [('a', 'c')]
    """
    box_array = _to_box_array(boxes)
    order = box_array[:, 0].real.argsort()
    ranks = np.arange(len(box_array))
    overlap_counts = (
        box_array[order, 0].real.searchsorted(box_array[order, 1].real + max_distance, "right") - ranks - 1
    )
    left_ranks = ranks.repeat(overlap_counts)
    right_ranks = (
        left_ranks
        + 1
        + np.arange(len(left_ranks))
        - (overlap_counts.cumsum() - overlap_counts).repeat(overlap_counts)
    )
    left_indices, right_indices = order[left_ranks], order[right_ranks]
    is_near = _are_within_distance(box_array[left_indices], box_array[right_indices], max_distance)
    index_pairs = zip(
        np.minimum(left_indices, right_indices)[is_near].tolist(),
        np.maximum(left_indices, right_indices)[is_near].tolist(),
        strict=True,
    )
    return [(nodes[first], nodes[second]) for first, second in sorted(index_pairs)]


def _to_box_array(boxes: BoundingBoxes) -> ComplexPoints:
    return np.asarray(boxes, complex).reshape(-1, 2)


def _are_within_distance(
    first: ComplexPoints, second: ComplexPoints, max_distance: float
) -> NDArray[np.bool_]:
    min_corner, max_corner = first[..., 0] - max_distance * (1 + 1j), first[..., 1] + max_distance * (1 + 1j)
    other_min, other_max = second[:, 0], second[:, 1]
    overlaps_in_x = (min_corner.real <= other_max.real) & (other_min.real <= max_corner.real)
    return overlaps_in_x & (min_corner.imag <= other_max.imag) & (other_min.imag <= max_corner.imag)
