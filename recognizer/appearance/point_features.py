"""Local features at each point of a cloud, and the pairwise relations between points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.appearance.point_cloud import POINT_COUNT, PointCloud
from recognizer.geometry import Indices
from recognizer.geometry.vectors import Float32s, compute_norms, compute_squared_distances, evaluate_gaussian
from recognizer.signals import compute_range

SMALL_SIGMA, LARGE_SIGMA = 0.15, 0.35  # Gaussian widths of a point's neighbourhood
SHORT_WINDOW, LONG_WINDOW = 0.25, 0.6  # half-widths of the arc-length windows along its stroke
CONTACT_DISTANCE = 0.2
ADJACENCY_DISTANCE = 0.3
INDEPENDENT_STROKE_COUNT = 7  # the longest strokes translate independently; the others move with the last

# Relations between points, one bit each. Unlike relations between primitives, they need no segmentation.
RELATIONS = SAME_STROKE, CONNECTED, ADJACENT = np.uint8(1), np.uint8(2), np.uint8(4)


class PointFeatures(NamedTuple):
    """The features of one cloud, or of a batch of clouds along the first axis."""

    xy: Float32s
    tangent: Float32s
    weight: Float32s
    stroke_one_hot: Float32s  # (POINT_COUNT, INDEPENDENT_STROKE_COUNT)
    vectors: Float32s  # (POINT_COUNT, 6, 2): they rotate with the drawing
    scalars: Float32s  # (POINT_COUNT, 15): rotation invariant; the first is the size of the point's stroke
    relations: NDArray[np.uint8]  # (POINT_COUNT, POINT_COUNT)
    global_features: Float32s

    def apply_poses(self, poses: Float32s) -> PointFeatures:
        """Return the batch with each cloud transformed by its matrix in `poses`."""
        vectors = (self.vectors.reshape(len(poses), -1, 2) @ poses).reshape(self.vectors.shape)
        return self._replace(xy=self.xy @ poses, tangent=self.tangent @ poses, vectors=vectors)

    def select_rows(self, rows: Indices) -> PointFeatures:
        """Return the batch restricted to the indices `rows`."""
        return PointFeatures._make(field[rows] for field in self)


def stack_features(features: Sequence[PointFeatures]) -> PointFeatures:
    """Return `features` stacked into one batch."""
    return PointFeatures(*map(np.array, zip(*features, strict=True)))


def extract_point_features(cloud: PointCloud) -> PointFeatures:
    """Return the point features of `cloud`."""
    squared_distances = compute_squared_distances(cloud.xy, cloud.xy)
    is_same_stroke = cloud.stroke_indices[:, None] == cloud.stroke_indices
    is_connected = _compute_connectivity(cloud, squared_distances)
    component_weight = is_connected @ cloud.weight
    neighbourhood_vectors, neighbourhood_scalars = _compute_neighbourhood_features(cloud, squared_distances)
    stroke_vectors, stroke_scalars = _compute_stroke_features(cloud, is_same_stroke)
    global_features = [
        compute_range(np.log(np.linalg.eigvalsh(cloud.xy.T @ cloud.xy / POINT_COUNT) + 0.01)),
        np.log(len(cloud.paths.point_counts)),
        np.log((cloud.weight / component_weight).sum()),  # number of connected components
        np.log(cloud.ink_lengths.sum()),
        cloud.dropped_stroke_count > 0,
    ]
    return PointFeatures(
        cloud.xy,
        cloud.tangent,
        cloud.weight,
        np.eye(INDEPENDENT_STROKE_COUNT, dtype="f4")[
            np.minimum(cloud.stroke_indices, INDEPENDENT_STROKE_COUNT - 1)
        ],
        np.stack([*neighbourhood_vectors, *stroke_vectors], 1, dtype="f4"),
        np.array([*stroke_scalars, *neighbourhood_scalars, component_weight], "f4").T.copy(),
        SAME_STROKE * is_same_stroke
        | CONNECTED * is_connected
        | ADJACENT * (squared_distances < ADJACENCY_DISTANCE**2),
        np.array(global_features, "f4"),
    )


def _compute_connectivity(cloud: PointCloud, squared_distances: Float32s) -> np.ndarray:
    """Return [i, j]: whether a chain of touching strokes connects points i and j."""
    membership = np.eye(len(cloud.paths.point_counts), dtype="f4")[cloud.stroke_indices]
    reachability = membership.T @ (squared_distances < CONTACT_DISTANCE**2) @ membership > 0
    for _ in range(len(reachability).bit_length()):
        reachability = reachability @ reachability
    return reachability[cloud.stroke_indices][:, cloud.stroke_indices]


def _compute_neighbourhood_features(cloud: PointCloud, squared_distances: Float32s) -> tuple[list, list]:
    """Return the vector and scalar features that do not depend on how the ink is divided into strokes."""
    xy, vectors, scalars = cloud.xy, [], []
    for sigma in (SMALL_SIGMA, LARGE_SIGMA):
        kernel = evaluate_gaussian(squared_distances, sigma) * cloud.ink_lengths
        mass = kernel.sum(1)
        vectors.append((kernel @ xy / mass[:, None] - xy) / sigma)  # large at endpoints and corners
        scalars.append(np.log(mass / (2.5 * sigma) + 0.1))
    distance, arc_lengths = np.sqrt(squared_distances), cloud.arc_lengths + 1e3 * cloud.stroke_indices
    is_other_pass = np.abs(arc_lengths[:, None] - arc_lengths) > 2 * distance + SHORT_WINDOW
    normal = cloud.tangent[:, ::-1] * np.array([-1, 1], "f4")
    lateral_signs = np.tanh(5 * (normal @ xy.T - (normal * xy).sum(1, keepdims=True)))
    orientation_coherence = (kernel * (cloud.tangent @ cloud.tangent.T) ** 2).sum(1) / mass  # at LARGE_SIGMA
    return vectors, [
        *scalars,
        orientation_coherence,
        np.where(is_other_pass, distance, LONG_WINDOW).min(1),
        np.abs(lateral_signs @ cloud.weight),  # 1 on the outline, 0 with equal ink on both sides
        compute_norms(xy),
    ]


def _compute_stroke_features(cloud: PointCloud, is_same_stroke: np.ndarray) -> tuple[list, list]:
    """Return the vector and scalar features of the pen trajectory around each point."""
    paths, stroke_indices, arc_lengths, xy = cloud.paths, cloud.stroke_indices, cloud.arc_lengths, cloud.xy
    length, size = paths.lengths[stroke_indices], paths.sizes[stroke_indices]
    windows = np.array([SHORT_WINDOW, LONG_WINDOW, np.inf])[:, None]
    previous_xy, next_xy = paths.interpolate_points(
        stroke_indices, arc_lengths + np.array([-windows, windows])
    )
    window_lengths = np.minimum(arc_lengths + windows, length) - np.maximum(arc_lengths - windows, 0)
    straightness = compute_norms(next_xy - previous_xy) / (window_lengths + 0.02)
    curvature_vectors = ((next_xy + previous_xy) / 2 - xy)[:2] / windows[:2, None]
    centre = is_same_stroke @ xy / is_same_stroke.sum(1, keepdims=True)
    turning_angles = np.arccos(np.clip((cloud.tangent[1:] * cloud.tangent[:-1]).sum(1), -1, 1))
    total_angle = np.bincount(
        stroke_indices[1:], turning_angles * (stroke_indices[1:] == stroke_indices[:-1])
    )[stroke_indices] * compute_norms(cloud.tangent)
    return [*curvature_vectors, centre - xy, (next_xy[2] + previous_xy[2]) / 2 - centre], [
        np.log(size + 0.3),
        np.log(length + 0.2),
        compute_norms(cloud.tangent),
        np.minimum(np.minimum(arc_lengths, length - arc_lengths), 0.5),
        *straightness,
        np.log1p(total_angle),
    ]
