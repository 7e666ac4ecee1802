"""Spatial clustering of strokes."""

from collections.abc import Iterator, Sequence

from recognizer.geometry import Drawing
from recognizer.geometry.bounding_boxes import BoundingBox, compute_box_size, find_nearby_pairs
from recognizer.graph import find_connected_components
from recognizer.grouping.polylines import BOUNDING_RADIUS_RATIO, Polyline, StrokeIds

CLUSTER_DISTANCE, CLUSTER_SIZE_RATIO = 25.0, 0.6  # page units, plus a fraction of the smaller stroke
CONTACT_DISTANCE, CONTACT_SIZE_RATIO = 8.0, 0.3  # likewise, for touching strokes
CONTACT_SAMPLE_STRIDE = 2


def cluster_strokes(drawing: Drawing) -> list[list[int]]:
    """Return the stroke indices of `drawing` in clusters so far apart that no built-in symbol spans two."""
    boxes = [stroke.bounding_box for stroke in drawing]
    margins = [(1 + 1j) * CLUSTER_SIZE_RATIO * compute_box_size(box) / 2 for box in boxes]
    expanded_boxes = [
        (min_corner - margin, max_corner + margin)
        for (min_corner, max_corner), margin in zip(boxes, margins, strict=True)
    ]
    pairs = find_nearby_pairs(range(len(boxes)), expanded_boxes, CLUSTER_DISTANCE)
    return find_connected_components(
        range(len(boxes)), ((j, k) for j, k in pairs if _are_boxes_adjacent(boxes[j], boxes[k]))
    )


def _are_boxes_adjacent(first: BoundingBox, second: BoundingBox) -> bool:
    leading_offset, trailing_offset = first[0] - second[1], second[0] - first[1]
    distance = max(leading_offset.real, leading_offset.imag, trailing_offset.real, trailing_offset.imag)
    return distance < CLUSTER_DISTANCE + CLUSTER_SIZE_RATIO * min(
        compute_box_size(first), compute_box_size(second)
    )


def are_touching(first: Polyline, second: Polyline, size_ratio: float) -> bool:
    """Return whether `first` and `second` are within the contact tolerance of each other.

    The tolerance is `CONTACT_DISTANCE` plus `size_ratio` times the smaller size.
    """
    tolerance = CONTACT_DISTANCE + size_ratio * min(first.size, second.size)
    if abs(first.midpoint - second.midpoint) > tolerance + BOUNDING_RADIUS_RATIO * (first.size + second.size):
        return False
    return bool(first.compute_distances(second.points[::CONTACT_SAMPLE_STRIDE]).min() < tolerance)


def generate_consecutive_unions(
    stroke_sets: Sequence[StrokeIds], max_stroke_count: int
) -> Iterator[StrokeIds]:
    """Yield each union of consecutively drawn `stroke_sets` with at most `max_stroke_count` strokes."""
    sorted_sets = sorted(stroke_sets, key=min)
    for first in range(len(sorted_sets)):
        stroke_ids = StrokeIds()
        for last in range(first, len(sorted_sets)):
            if len(stroke_ids := stroke_ids | sorted_sets[last]) > max_stroke_count:
                break
            yield stroke_ids
