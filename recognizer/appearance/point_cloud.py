"""A drawing as a fixed number of oriented points, invariant to position, size, stroke order and direction.

Lengths are in cloud units, in which the drawing's RMS radius is 1.
"""

from dataclasses import dataclass

import numpy as np

from recognizer.appearance.paths import PackedPaths, enumerate_runs
from recognizer.geometry import Drawing, Floats, Indices
from recognizer.geometry.vectors import Float32s, compute_norms, compute_squared_distances, evaluate_gaussian
from recognizer.signals import compute_range

POINT_COUNT = 64  # a point's relations to all the others fit in one 64-bit word
DENSE_POINT_COUNT = 256
MAX_STROKE_COUNT = 48  # the longest strokes are kept
WHITENING = 0.5  # 0 preserves the aspect ratio, and 1 makes the drawing isotropic
MIN_ASPECT_RATIO = 0.2  # regularizes the whitening of thin drawings
ALLOCATION_EXPONENT = 0.45  # points per stroke ∝ length ** this, which favours small strokes
DOT_LENGTH = 0.05  # the length assigned to a tap
DOT_SIZE = 0.2  # below this size, a stroke's tangents shrink towards zero
TANGENT_HALF_WINDOW = 0.08
OVERTRACE_DISTANCE = 0.06  # parallel ink within this distance is the same line
MAX_TAP_SIZE_RATIO = 0.06  # of the largest stroke's size
MAX_OUTLIER_SIZE_RATIO, MIN_OUTLIER_DISTANCE_RATIO = 0.35, 0.8  # relative to the large strokes


@dataclass(frozen=True, eq=False)
class PointCloud:
    """The normalized, oriented points of a drawing."""

    paths: PackedPaths  # the same strokes, densely sampled
    stroke_indices: Indices  # per point
    arc_lengths: Floats  # from the start of each point's stroke
    xy: Float32s
    tangent: Float32s  # unit length, but shorter on a dot; the sign is arbitrary
    ink_lengths: Float32s  # the length that each point represents, with overtracing counted once
    weight: Float32s  # sums to 1
    origin: Floats
    scale: Floats  # (2, 2), from page units to cloud units
    dropped_stroke_count: int  # outlier strokes

    def from_page(self, xy: Floats) -> Floats:
        """Return the page coordinates `xy` in cloud units."""
        return (xy - self.origin) @ self.scale

    def to_page(self, xy: Floats) -> Floats:
        """Return the cloud coordinates `xy` in page units."""
        return xy @ np.linalg.inv(self.scale) + self.origin


def build_point_clouds(drawing: Drawing, is_template: bool = False) -> list[PointCloud]:
    """Return the point cloud of `drawing` and, if it has outlier strokes, a second one without them.

    Outliers are taps and small distant strokes. A drawing of only taps has no cloud. If `is_template` is
    true, a dot inside the drawing is never an outlier.
    """
    strokes = sorted(drawing, key=lambda stroke: -stroke.length)[:MAX_STROKE_COUNT]
    if not strokes or strokes[0].length == 0:
        return []
    xy = np.concatenate([stroke.xy for stroke in strokes])
    origin, size = xy[0], max(map(compute_range, xy.T))
    paths = PackedPaths((xy - origin) / size, np.array([len(stroke) for stroke in strokes])).resample_paths(
        DENSE_POINT_COUNT
    )
    paths = _remove_overtraces(paths)
    is_outlier = _find_outliers(paths, is_template)
    variants = (
        [(paths, 0), (paths.select_paths(~is_outlier), int(is_outlier.sum()))]
        if is_outlier.any()
        else [(paths, 0)]
    )
    return [
        _build_point_cloud(paths, origin, size, dropped_stroke_count)
        for paths, dropped_stroke_count in variants
    ]


def _remove_overtraces(paths: PackedPaths) -> PackedPaths:
    """Return `paths` without those that lie entirely on longer ones."""
    if len(paths.point_counts) == 1:
        return paths
    xy = _normalize_points(paths.xy)[0].astype("f4")
    longest_point_count = paths.point_counts[0]
    # Paths are sorted longest first, and every point is its own neighbour.
    first_neighbour = (
        compute_squared_distances(xy[longest_point_count:], xy) < OVERTRACE_DISTANCE**2
    ).argmax(1)
    is_covered = first_neighbour < paths.start_indices.repeat(paths.point_counts)[longest_point_count:]
    return paths.select_paths(
        np.append(True, ~np.logical_and.reduceat(is_covered, paths.start_indices[1:] - longest_point_count))
    )


def _find_outliers(paths: PackedPaths, is_template: bool) -> np.ndarray:
    if len(paths.point_counts) == 1:
        return np.zeros(1, bool)
    size_ratios = paths.sizes / (paths.sizes.max() + 1e-12)
    (min_corners, max_corners), is_large = (
        paths.bounding_boxes,
        paths.sizes >= MAX_OUTLIER_SIZE_RATIO * paths.sizes.max(),
    )
    min_corner, max_corner = min_corners[is_large].min(0), max_corners[is_large].max(0)
    outside_distances = compute_norms(
        np.maximum(0, np.maximum(min_corner - max_corners, min_corners - max_corner))
    )
    is_tap = (size_ratios < MAX_TAP_SIZE_RATIO) & ((outside_distances > 0) | (not is_template))
    return ~is_large & (
        is_tap | (outside_distances > MIN_OUTLIER_DISTANCE_RATIO * compute_norms(max_corner - min_corner))
    )


def _build_point_cloud(
    dense_paths: PackedPaths, origin: Floats, size: float, dropped_stroke_count: int
) -> PointCloud:
    normalized_xy, centre, scale = _normalize_points(dense_paths.xy)
    paths = PackedPaths(normalized_xy, dense_paths.point_counts)
    cumulative_weights = np.cumsum((paths.lengths + DOT_LENGTH) ** ALLOCATION_EXPONENT)
    point_counts = 1 + np.diff(
        np.round(cumulative_weights / cumulative_weights[-1] * (POINT_COUNT - len(cumulative_weights))),
        prepend=0,
    ).astype(np.intp)
    stroke_indices, point_indices = enumerate_runs(point_counts)
    arc_lengths = paths.lengths[stroke_indices] * (point_indices + 0.5) / point_counts[stroke_indices]
    xy, previous_xy, next_xy = paths.interpolate_points(
        stroke_indices, np.add.outer([0, -TANGENT_HALF_WINDOW, TANGENT_HALF_WINDOW], arc_lengths)
    ).astype("f4")
    tangent_norms = np.minimum(paths.sizes / DOT_SIZE, 1)[stroke_indices]
    tangent = (
        (next_xy - previous_xy) * (tangent_norms / (compute_norms(next_xy - previous_xy) + 1e-6))[:, None]
    ).astype("f4")
    step_lengths = ((paths.lengths + DOT_LENGTH) / point_counts)[stroke_indices]
    overtrace_weights = 1 / (
        1 + _compute_overtrace_density(xy, tangent, arc_lengths + 1e3 * stroke_indices) @ step_lengths
    )
    ink_lengths, weight = (
        (overtrace_weights * step_lengths).astype("f4"),
        (overtrace_weights / overtrace_weights.sum()).astype("f4"),
    )
    return PointCloud(
        paths,
        stroke_indices,
        arc_lengths,
        xy,
        tangent,
        ink_lengths,
        weight,
        origin + size * centre,
        scale / size,
        dropped_stroke_count,
    )


def _compute_overtrace_density(xy: Float32s, tangent: Float32s, arc_lengths: Floats) -> Float32s:
    """Return [i, j]: how many times a unit length of ink at point j overtraces point i."""
    is_other_pass = np.abs(arc_lengths[:, None] - arc_lengths) > 5 * OVERTRACE_DISTANCE
    similarity = (
        evaluate_gaussian(compute_squared_distances(xy, xy), OVERTRACE_DISTANCE) * (tangent @ tangent.T) ** 2
    )
    return similarity * is_other_pass / (2.5 * OVERTRACE_DISTANCE)


def _normalize_points(xy: Floats) -> tuple[Floats, Floats, Floats]:
    """Return `xy` in cloud units, and the centre and scale matrix of that transformation."""
    centre = np.ones(len(xy)) @ xy / len(xy)
    centred_xy = xy - centre
    variances, axes = np.linalg.eigh(centred_xy.T @ centred_xy / len(xy))
    variances = np.maximum(variances, 0) + MIN_ASPECT_RATIO**2 * variances[1] + 1e-18
    gains = variances ** (-WHITENING / 2)
    scale = (axes * gains) @ axes.T / np.sqrt(variances @ gains**2)
    return centred_xy @ scale, centre, scale
