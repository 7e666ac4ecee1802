"""Finds each stroke's nearest strokes in near-linear time."""

import numpy as np
from numpy.typing import NDArray
lazy from scipy.spatial import KDTree

from recognizer.geometry.planar import ComplexPoints
from recognizer.geometry.stroke import Floats, Indices

NEIGHBOR_COUNT = 14
QUERY_POINT_COUNT = 48  # nearest indexed points that are examined for each indexed point
MIN_INDEXED_POINTS, MAX_INDEXED_POINTS = 3, 49  # per stroke


def find_neighbors(points: ComplexPoints, sizes: Floats) -> tuple[Indices, NDArray[np.bool_]]:
    """Return the indices of each stroke's `NEIGHBOR_COUNT` nearest strokes, and the mask of valid entries.

    `points` has a row of uniformly spaced samples for each stroke, and `sizes` has the strokes' positive
    diameters. Entries that are not valid hold the stroke's own index.
    """
    stroke_count = len(points)
    indexed_points, owners = _sample_indexed_points(points, sizes)
    xy = np.c_[indexed_points.real, indexed_points.imag]
    distances, point_indices = KDTree(xy).query(xy, min(QUERY_POINT_COUNT, len(xy)))
    sources, targets = np.broadcast_arrays(owners[:, None], owners[point_indices])
    is_link = sources != targets
    pair_keys, key_indices = np.unique((sources * stroke_count + targets)[is_link], return_inverse=True)
    pair_distances = np.full(len(pair_keys), np.inf)
    np.minimum.at(pair_distances, key_indices, distances[is_link])

    sources, targets = np.divmod(
        pair_keys[np.lexsort((pair_distances, pair_keys // stroke_count))], stroke_count
    )
    ranks = np.arange(len(sources)) - np.searchsorted(sources, sources)
    is_near = ranks < NEIGHBOR_COUNT
    own_indices = np.arange(stroke_count)[:, None]
    neighbors = own_indices.repeat(NEIGHBOR_COUNT, axis=1)
    neighbors[sources[is_near], ranks[is_near]] = targets[is_near]
    return neighbors, neighbors != own_indices


def _sample_indexed_points(points: ComplexPoints, sizes: Floats) -> tuple[ComplexPoints, Indices]:
    """Return points along the strokes, about half a median stroke size apart, and each one's stroke index."""
    lengths = np.minimum(np.abs(np.diff(points)).sum(axis=1), 3 * sizes)
    counts = np.clip(2.1 * lengths / np.median(sizes), MIN_INDEXED_POINTS, MAX_INDEXED_POINTS).astype(np.intp)
    owners = np.arange(len(points)).repeat(counts)
    ranks = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    positions = ranks / (counts[owners] - 1) * (points.shape[1] - 1)
    columns = np.minimum(positions.astype(np.intp), points.shape[1] - 2)
    starts, ends = points[owners, columns], points[owners, columns + 1]
    return starts + (positions - columns) * (ends - starts), owners
