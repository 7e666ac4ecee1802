"""Candidate points at which to split a stroke that passes through two symbols."""

import numpy as np

from recognizer.geometry import Stroke
from recognizer.geometry.planar import ComplexPoints, normalize_vector, simplify_polyline, to_complex_points
from recognizer.geometry.stroke import create_linspace
from recognizer.segmentation import cuts

SAMPLE_COUNT = 160
MAX_LOOP_OPENING_RATIO = 0.25  # of a loop's size
MIN_SUBSTROKE_LENGTH = 20.0  # page units, on each side of a split
LARGE_SUBSTROKE_FRACTION = 0.28  # of the stroke's length
INTERSECTION_SAMPLE_COUNT, MAX_INTERSECTION_COUNT = 60, 2
MAX_CORNER_COUNT = 5
LEAD_TOLERANCE = 8.0  # page units


def find_split_indices(stroke: Stroke, include_corners: bool) -> list[int]:
    """Return the sample indices at which to try splitting `stroke`, most likely first.

    Loop closures come first, then corners by the length of their adjacent primitives. Unless
    `include_corners` is true, only closures between a large loop and a long tail are returned.
    """
    distances = [*_find_loop_closure(stroke, 0, stroke.length), *_find_loop_closure(stroke, stroke.length, 0)]
    distances += _find_lead_junction(stroke) + _find_corner_distances(stroke) if include_corners else []
    min_length = MIN_SUBSTROKE_LENGTH if include_corners else LARGE_SUBSTROKE_FRACTION * stroke.length
    interior_distances = [
        distance for distance in distances if min_length < distance < stroke.length - min_length
    ]
    indices = [int(np.abs(stroke.arc_lengths - distance).argmin()) for distance in interior_distances]
    return [index for index in dict.fromkeys(indices) if 0 < index < len(stroke) - 1]


def split_stroke(stroke: Stroke, index: int) -> list[Stroke]:
    """Return the two substrokes of `stroke` that share the sample at `index`."""
    sample_slices = slice(None, index + 1), slice(index, None)
    return [
        Stroke(stroke.xy[sample_slice], None if stroke.t_ms is None else stroke.t_ms[sample_slice])
        for sample_slice in sample_slices
    ]


def has_many_intersections(first: Stroke, second: Stroke) -> bool:
    """Return whether `first` and `second` intersect more than `MAX_INTERSECTION_COUNT` times.

    The halves of a scribble do, and two adjacent symbols do not.
    """
    first_points, second_points = (
        to_complex_points(substroke.sample_points(INTERSECTION_SAMPLE_COUNT)) for substroke in (first, second)
    )
    is_crossing = (
        _compute_straddle_matrix(first_points, second_points)
        & _compute_straddle_matrix(second_points, first_points).T
    )
    return int(is_crossing.sum()) > MAX_INTERSECTION_COUNT


def _compute_straddle_matrix(first_points: ComplexPoints, second_points: ComplexPoints) -> np.ndarray:
    """Return [i, j]: whether edge j of `second_points` crosses the line through edge i of `first_points`."""
    is_left = (np.diff(first_points).conj()[:, None] * (second_points - first_points[:-1, None])).imag > 0
    return is_left[:, 1:] != is_left[:, :-1]


def _find_loop_closure(stroke: Stroke, start: float, end: float) -> list[float]:
    """Return the arc length, if any, at which `stroke` first returns to the point at `start`.

    The stroke is traversed from the arc length `start` to the arc length `end`.
    """
    distances = create_linspace(start, end, SAMPLE_COUNT)
    points = to_complex_points(stroke.interpolate_points(distances))
    start_distances = np.abs(points - points[0])
    running_max = np.maximum.accumulate(start_distances)
    is_near_start = (start_distances < MAX_LOOP_OPENING_RATIO * running_max) & (
        running_max > MIN_SUBSTROKE_LENGTH / 2
    )
    if not is_near_start.any():
        return []
    first = int(is_near_start.argmax())
    stop = first + int(np.append(is_near_start[first:], False).argmin())
    return [float(distances[first + start_distances[first:stop].argmin()])]


def _find_corner_distances(stroke: Stroke) -> list[float]:
    breakpoints = stroke.arc_lengths[[0, *cuts(stroke), -1]]
    lengths = np.diff(breakpoints)
    adjacent_lengths = np.maximum(lengths[1:], lengths[:-1])
    return breakpoints[1:-1][np.argsort(-adjacent_lengths)[:MAX_CORNER_COUNT]].tolist()


def _find_lead_junction(stroke: Stroke) -> list[float]:
    """Return the arc length, if any, at which the collinear leads of two symbols in `stroke` may meet.

    It is the midpoint of the interior edge with the longest projection on the stroke's chord.
    """
    distances = create_linspace(0, stroke.length, SAMPLE_COUNT)
    points = to_complex_points(stroke.interpolate_points(distances))
    vertex_indices = simplify_polyline(points, LEAD_TOLERANCE)
    interior_edges = np.diff(points[vertex_indices])[1:-1]
    projected_lengths = (interior_edges / normalize_vector(points[-1] - points[0])).real
    if not len(projected_lengths):
        return []
    longest_index = 1 + int(projected_lengths.argmax())
    return [float(distances[vertex_indices[longest_index : longest_index + 2]].mean())]
