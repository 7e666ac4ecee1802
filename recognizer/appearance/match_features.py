"""Per-point and global features of the differences between a warped template and a drawing.

Each point of either is compared with its corresponding point in the other, so missing and extra ink count
equally. The features do not depend on the symbol's identity.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.appearance.point_cloud import POINT_COUNT
from recognizer.appearance.point_features import RELATIONS, PointFeatures
from recognizer.appearance.warp import RBF_GRID_SIZE, Warps
from recognizer.geometry import Indices
from recognizer.geometry.vectors import Float32s, compute_norms, double_angles, evaluate_gaussian

CORRESPONDENCE_SIGMA = 0.1


class MatchFeatures(NamedTuple):
    """The classifier's input for a batch of alignments."""

    point_features: Float32s  # (candidates, 2 * POINT_COUNT, features): template points, then query points
    weights: Float32s  # (candidates, 2 * POINT_COUNT)
    global_features: Float32s  # (candidates, features)


def extract_match_features(
    template: PointFeatures, query: PointFeatures, warps: Warps, similarity: Float32s
) -> MatchFeatures:
    """Return the features that compare `template`, deformed by `warps`, with `query`."""
    # Both directions form one batch: template to query, then query to template.
    source = PointFeatures._make(
        np.concatenate([getattr(template, name), getattr(query, name)]) for name in PointFeatures._fields
    )
    xy, tangent = np.concatenate([warps.xy, query.xy]), np.concatenate([warps.tangent, query.tangent])
    squared_distances = np.concatenate([warps.squared_distances, warps.squared_distances.swapaxes(1, 2)])
    nearest_indices = squared_distances.argmin(2)
    min_squared_distances = np.take_along_axis(squared_distances, nearest_indices[..., None], 2)
    correspondence = evaluate_gaussian(squared_distances - min_squared_distances, CORRESPONDENCE_SIGMA)
    correspondence /= correspondence @ np.ones((POINT_COUNT, 1), "f4")
    distances = np.sqrt(min_squared_distances)
    feature_blocks: list[NDArray] = [
        distances,
        _compute_offset_features(source, xy, tangent, correspondence),
        _compute_difference_features(source, correspondence),
        _compute_density_features(source, correspondence, warps.stretch),
        _compute_relation_mismatch(source.relations, nearest_indices),
    ]
    features = np.concatenate(feature_blocks, -1)
    weights = np.concatenate([template.weight, query.weight], 1)
    point_features = np.concatenate([features[: len(weights)], features[len(weights) :]], 1)
    return MatchFeatures(
        point_features,
        weights,
        _compute_global_features(template, query, warps, similarity, point_features[..., 0], weights),
    )


def _swap_halves(batch: NDArray) -> NDArray:
    half = len(batch) // 2
    return np.concatenate([batch[half:], batch[:half]])


def _compute_offset_features(
    source: PointFeatures, xy: Float32s, tangent: Float32s, correspondence: Float32s
) -> Float32s:
    """Return the position and orientation offsets of corresponding points, after and before the warp."""
    coordinates = np.concatenate([xy, double_angles(tangent), source.xy, double_angles(source.tangent)], -1)
    offsets = correspondence @ _swap_halves(coordinates) - coordinates
    position_offset = offsets[..., :2]
    features = [
        np.abs(position_offset[..., 0] * tangent[..., 1] - position_offset[..., 1] * tangent[..., 0]),
        np.abs(position_offset[..., 0] * tangent[..., 0] + position_offset[..., 1] * tangent[..., 1]),
        *(compute_norms(offsets[..., k : k + 2]) for k in (2, 4, 6)),
    ]
    return np.stack(features, -1)


def _compute_difference_features(source: PointFeatures, correspondence: Float32s) -> Float32s:
    """Return each point feature, and its difference from that of the corresponding point."""
    matched_vectors = (
        correspondence @ _swap_halves(source.vectors).reshape(len(correspondence), POINT_COUNT, -1)
    ).reshape(source.vectors.shape)
    differences = source.scalars - correspondence @ _swap_halves(source.scalars)
    norms = (
        compute_norms(source.vectors),
        compute_norms(matched_vectors),
        compute_norms(source.vectors - matched_vectors),
    )
    return np.concatenate([*norms, source.scalars, differences, np.abs(differences)], -1)


def _compute_density_features(source: PointFeatures, correspondence: Float32s, stretch: Float32s) -> Float32s:
    """Return features that measure how far `correspondence` is from one-to-one, and the local `stretch`."""
    incoming_weights = _swap_halves(np.ones((1, POINT_COUNT), "f4") @ correspondence).swapaxes(1, 2)
    log_stretch = np.log(stretch + 0.1)[..., None]
    log_stretch = np.concatenate([log_stretch, -correspondence[len(stretch) :] @ log_stretch])
    is_query = np.concatenate([np.zeros_like(stretch), np.ones_like(stretch)])[..., None]
    counts = np.concatenate(
        [
            incoming_weights,
            correspondence @ _swap_halves(incoming_weights),
            POINT_COUNT * source.weight[..., None],
        ],
        -1,
    )
    return np.concatenate([np.log(counts + 0.2), log_stretch, np.abs(log_stretch), is_query], -1)


def _compute_relation_mismatch(relations: NDArray[np.uint8], nearest_indices: Indices) -> Float32s:
    """Return, per point and relation, the fraction of related pairs that its corresponding point lacks.

    The fractions in the opposite direction follow on the last axis.
    """
    rows = (nearest_indices + POINT_COUNT * np.arange(len(nearest_indices))[:, None]).ravel()
    target_relations = _swap_halves(relations)
    for _ in range(2):  # rows, then columns; relations are symmetric
        target_relations = (
            target_relations.reshape(-1, POINT_COUNT).take(rows, 0).reshape(relations.shape).swapaxes(1, 2)
        )
    source_relations, target_relations = (
        _pack_relation_bits(relations),
        _pack_relation_bits(np.ascontiguousarray(target_relations)),
    )
    common_count, *total_counts = (
        np.bitwise_count(bitsets) + np.float32(0.1)
        for bitsets in (source_relations & target_relations, source_relations, target_relations)
    )
    return 1 - np.concatenate([common_count / count for count in total_counts], -1)


def _pack_relation_bits(relations: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Return, per point and relation, a 64-bit set of the related points."""
    bitsets = [np.packbits(relations & bit).view(np.uint64) for bit in RELATIONS]
    return np.stack(bitsets, -1).reshape(*relations.shape[:2], -1)


def _compute_global_features(
    template: PointFeatures,
    query: PointFeatures,
    warps: Warps,
    similarity: Float32s,
    distances: Float32s,
    weights: Float32s,
) -> Float32s:
    squared_norms = (warps.coefficients**2).sum(-1)
    affine, radial_basis, strokes = (
        block.sum(1) for block in np.split(squared_norms[:, 1:], [2, 2 + RBF_GRID_SIZE**2], 1)
    )
    rms_values = np.sqrt(
        [(distances**2 * weights).sum(1), affine, radial_basis, strokes, np.abs(1 - similarity)]
    )
    features = [
        (distances * weights).sum(1),
        *rms_values,
        template.global_features[:, -1],
        query.global_features[:, -1],
    ]
    return np.column_stack([*features, np.abs(template.global_features - query.global_features)])
