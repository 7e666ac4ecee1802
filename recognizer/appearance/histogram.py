"""A coarse histogram of ink position and orientation. Two are compared by one dot product."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from recognizer.appearance.point_cloud import POINT_COUNT, PointCloud
from recognizer.geometry import Indices
from recognizer.geometry.vectors import Float32s, double_angles, evaluate_gaussian

GRID_SIZE = 8
ORIENTATION_COUNT = 6
GRID_HALF_WIDTH = 1.6  # to the outermost cell centres, in cloud units
BLUR_SIGMA = 0.33
ORIENTATION_CONCENTRATION = 3
ROTATION_COUNT = 24

_CELL_CENTRES = np.linspace(-GRID_HALF_WIDTH, GRID_HALF_WIDTH, GRID_SIZE, dtype="f4")[:, None]
_DOUBLED_ANGLES = 2 * np.pi * np.arange(ORIENTATION_COUNT) / ORIENTATION_COUNT
_BIN_VECTORS = np.column_stack([np.cos(_DOUBLED_ANGLES), np.sin(_DOUBLED_ANGLES)]).astype("f4")
_ROTATIONS = [
    [[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]
    for a in 2 * np.pi * np.arange(ROTATION_COUNT) / ROTATION_COUNT
]
# All poses, as matrices for row vectors: the rotations, then their reflections.
POSES = np.concatenate([_ROTATIONS, np.diag([-1, 1]) @ np.array(_ROTATIONS)]).astype("f4")


@cache
def compute_pose_mask(any_angle: bool, mirrored: bool) -> NDArray[np.bool_]:
    """Return the mask of `POSES` that a symbol allows. One rotation step each way is always allowed."""
    rotation_mask = np.full(ROTATION_COUNT, any_angle)
    rotation_mask[[-1, 0, 1]] = True
    return np.concatenate([rotation_mask, rotation_mask & mirrored])


def compute_histogram(cloud: PointCloud) -> Float32s:
    """Return the histogram of `cloud`, as a unit vector."""
    return _compute_histograms(cloud, POSES[:1])[0]


def compute_pose_histograms(cloud: PointCloud) -> Float32s:
    """Return one histogram of `cloud` for each of `POSES`.

    Only the first quadrant of rotations is computed, since the other poses permute its cells.
    """
    return _compute_histograms(cloud, POSES[: ROTATION_COUNT // 4]).take(_compute_cell_permutation())


@cache
def _compute_cell_permutation() -> Indices:
    """Return, per pose and cell, its flat index in the histograms of the first quadrant of rotations."""
    quadrants = [
        np.arange(ROTATION_COUNT // 4 * ORIENTATION_COUNT * GRID_SIZE**2).reshape(
            -1, ORIENTATION_COUNT, GRID_SIZE, GRID_SIZE
        )
    ]
    for _ in range(3):
        quadrants.append(np.roll(np.rot90(quadrants[-1], -1, (2, 3)), ORIENTATION_COUNT // 2, 1))
    rotated_indices = np.concatenate(quadrants)
    mirrored_indices = rotated_indices[-np.arange(ROTATION_COUNT)][:, -np.arange(ORIENTATION_COUNT), :, ::-1]
    return np.concatenate([rotated_indices, mirrored_indices]).reshape(len(POSES), -1)


def _compute_histograms(cloud: PointCloud, poses: Float32s) -> Float32s:
    position_weights = evaluate_gaussian(
        ((cloud.xy @ poses).swapaxes(1, 2)[:, :, None] - _CELL_CENTRES) ** 2, BLUR_SIGMA
    )
    orientation_weights = (
        np.exp(ORIENTATION_CONCENTRATION * _BIN_VECTORS @ double_angles(cloud.tangent @ poses).swapaxes(1, 2))
        * cloud.weight
    )
    rows = (orientation_weights[:, :, None] * position_weights[:, 1, None]).reshape(
        len(poses), -1, POINT_COUNT
    )
    counts = (rows @ position_weights[:, 0].swapaxes(1, 2)).reshape(len(poses), -1)
    return np.sqrt(counts / counts.sum(1, keepdims=True))
