"""Elastic warping of a batch of templates onto a drawing.

Each iteration computes soft point correspondences in both directions, then solves for the warp:

    minimize  Σ weight · |x + basis(x) C − target|²  +  Σ stiffness · |C|²
"""

from typing import NamedTuple

import numpy as np

from recognizer.appearance.point_cloud import POINT_COUNT
from recognizer.appearance.point_features import INDEPENDENT_STROKE_COUNT, PointFeatures
from recognizer.geometry import Indices
from recognizer.geometry.vectors import (
    DistanceTargets,
    Float32s,
    compute_norms,
    double_angles,
    evaluate_gaussian,
)

CORRESPONDENCE_SIGMAS = (0.35, 0.22, 0.14)  # one per iteration, in cloud units
# Weights of feature differences, relative to a distance of one cloud unit.
ORIENTATION_WEIGHT, SIZE_WEIGHT = 0.3, 0.15
VECTOR_WEIGHTS = np.array([0.3, 0.3, 0.4], "f4")[:, None]  # the neighbourhood and two curvature vectors
RBF_GRID_SIZE, RBF_HALF_WIDTH, RBF_SIGMA = 4, 1.35, 0.65
TRANSLATION_STIFFNESS, AFFINE_STIFFNESS, DEFORMATION_STIFFNESS = 0.001, 0.007, 0.02
MIN_AFFINITY = 1e-6  # a point with no neighbour within a few sigmas has no influence

_RBF_CENTRES = np.linspace(-RBF_HALF_WIDTH, RBF_HALF_WIDTH, RBF_GRID_SIZE, dtype="f4")
_STIFFNESS = np.diag(
    np.repeat(
        [TRANSLATION_STIFFNESS, AFFINE_STIFFNESS, DEFORMATION_STIFFNESS],
        [1, 2, RBF_GRID_SIZE**2 + INDEPENDENT_STROKE_COUNT],
    )
).astype("f4")
_DIFFERENCE_STEP = np.float32(0.05)


class Warps(NamedTuple):
    """The fitted warps of a batch of templates."""

    coefficients: Float32s  # (candidates, basis, 2)
    xy: Float32s  # the warped template points
    tangent: Float32s
    stretch: Float32s  # local scale factor along the tangent
    squared_distances: Float32s  # (candidates, template points, query points), in position and features

    def select_rows(self, rows: Indices) -> Warps:
        """Return the batch restricted to the indices `rows`."""
        return Warps._make(field[rows] for field in self)


def evaluate_basis(xy: Float32s, stroke_one_hot: Float32s) -> Float32s:
    """Return the warp basis at the points `xy`, whose strokes are given by `stroke_one_hot`.

    Its columns are a translation, the linear terms, a Gaussian RBF grid and one translation per stroke.
    """
    axis_weights = evaluate_gaussian((xy[..., None] - _RBF_CENTRES) ** 2, RBF_SIGMA)
    radial_basis = (axis_weights[..., 0, :, None] * axis_weights[..., 1, None, :]).reshape(*xy.shape[:-1], -1)
    return np.concatenate([np.ones_like(xy[..., :1]), xy, radial_basis, stroke_one_hot], -1)


def compute_warp_bases(features: PointFeatures) -> Float32s:
    """Return the basis at each point of `features`, and its derivative along the tangent."""
    basis = evaluate_basis(features.xy, features.stroke_one_hot)
    return np.array(
        [
            basis,
            (
                evaluate_basis(features.xy + _DIFFERENCE_STEP * features.tangent, features.stroke_one_hot)
                - basis
            )
            / _DIFFERENCE_STEP,
        ]
    )


def fit_warps(template: PointFeatures, bases: Float32s, query: PointFeatures) -> Warps:
    """Return the warps that deform each `template` onto its `query`. `bases` is from `compute_warp_bases`."""
    basis, basis_derivative = bases.swapaxes(0, 1)
    weighted_points = query.weight[..., None] * np.concatenate(
        [query.xy, np.ones_like(query.xy[..., :1])], -1
    )
    descriptors, tangent_norms = _compute_descriptors(template), compute_norms(template.tangent)
    targets = DistanceTargets(
        np.concatenate([query.xy, _encode_orientation(query.tangent), _compute_descriptors(query)], -1)
    )
    squared_distances = targets.compute_squared_distances(
        template.xy, _encode_orientation(template.tangent), descriptors
    )
    for sigma in CORRESPONDENCE_SIGMAS:
        coefficients = _solve_coefficients(
            basis, template, weighted_points, evaluate_gaussian(squared_distances, sigma)
        )
        xy, tangent = template.xy + basis @ coefficients, basis_derivative @ coefficients
        tangent += template.tangent
        stretch = (compute_norms(tangent) + 1e-3) / (tangent_norms + 1e-3)
        tangent /= stretch[..., None]
        squared_distances = targets.compute_squared_distances(xy, _encode_orientation(tangent), descriptors)
    return Warps(coefficients, xy, tangent, stretch, squared_distances)


def _solve_coefficients(
    basis: Float32s, template: PointFeatures, weighted_points: Float32s, affinity: Float32s
) -> Float32s:
    """Return the least-squares warp coefficients.

    `weighted_points` are the query points as weight · (x, y, 1).
    """
    template_weights = template.weight[..., None]
    target_sums = affinity @ weighted_points
    incoming_weights = affinity.swapaxes(1, 2) @ template_weights + MIN_AFFINITY / POINT_COUNT
    sums = (
        template_weights
        / 2
        * (
            target_sums / (target_sums[..., 2:] + MIN_AFFINITY / POINT_COUNT)
            + affinity @ (weighted_points / incoming_weights)
        )
    )
    weight, basis_transposed = sums[..., 2:], basis.swapaxes(1, 2)
    return np.linalg.solve(
        basis_transposed @ (weight * basis) + _STIFFNESS,
        basis_transposed @ (sums[..., :2] - weight * template.xy),
    )


def _compute_descriptors(features: PointFeatures) -> Float32s:
    vectors = (features.vectors[:, :, 1:4] * VECTOR_WEIGHTS).reshape(*features.weight.shape, -1)
    return np.concatenate([vectors, SIZE_WEIGHT * features.scalars[..., :1]], -1)


def _encode_orientation(tangent: Float32s) -> Float32s:
    return ORIENTATION_WEIGHT * double_angles(tangent)
