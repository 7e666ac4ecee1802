"""Coarse alignment of a drawing with an example, for the shortlist, initial assignment and rotation."""

from collections.abc import Iterator

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import ComplexPoints
from recognizer.geometry.vectors import DistanceTargets
from recognizer.perceptual.figure import Figure
from recognizer.perceptual.shapes import ShapeKind

ROTATIONS = np.exp(2j * np.pi * np.arange(24) / 24)
COARSE_POINT_COUNT = 32
ORIENTATION_WEIGHT = 0.13  # perpendicular lines are twice this far apart, in figure sizes
RMS_RADIUS = 0.3  # of the normalized points
WHITENING = 0.6  # 0 preserves the aspect ratio, and 1 equalizes width and height


def compute_oriented_points(figure: Figure) -> tuple[ComplexPoints, ComplexPoints]:
    """Return the points of `figure`, scaled to `RMS_RADIUS`, and their undirected orientations.

    Both arrays are indexed by shape, then by point.
    """
    points, orientations = figure.outlines.copy(), figure.tangents**2
    for index in np.flatnonzero(figure.is_repeat):
        normal = 1j * figure.tangents[index, 0]
        points[index] += normal * figure.widths[index] / 3 * np.resize([0, 1, 0, -1], points.shape[1])
        orientations[index] = (
            figure.mark_directions[index] ** 2 if figure.shapes[index].kind is ShapeKind.ROW else normal**2
        )
    rms_radius = np.sqrt(np.average((np.abs(points) ** 2).mean(axis=1), weights=figure.weights))
    return points * RMS_RADIUS / (rms_radius + 1e-9), orientations * ORIENTATION_WEIGHT


def compute_point_cloud(figure: Figure) -> Floats:
    """Return the oriented points of `figure` as [shape, point, 4], with a partly normalized aspect ratio."""
    points, orientations = compute_oriented_points(figure)
    x_variance, y_variance = (
        np.average((axis**2).mean(axis=1), weights=figure.weights) + (RMS_RADIUS / 4) ** 2
        for axis in (points.real, points.imag)
    )
    x_scale, y_scale = (RMS_RADIUS**2 / 2 / np.array([x_variance, y_variance])) ** (WHITENING / 2)
    return _pack_vectors(points.real * x_scale + 1j * points.imag * y_scale, orientations)


def sample_coarse_points(figure: Figure) -> tuple[ComplexPoints, ComplexPoints]:
    """Return `COARSE_POINT_COUNT` points and orientations, uniformly spaced along the ink of `figure`."""
    points, orientations = compute_oriented_points(figure)
    arc_lengths = np.cumsum(np.repeat(figure.weights, points.shape[1]))
    indices = np.searchsorted(
        arc_lengths, (np.arange(COARSE_POINT_COUNT) + 0.5) / COARSE_POINT_COUNT * arc_lengths[-1]
    )
    return points.ravel()[indices], orientations.ravel()[indices]


def compute_coarse_vectors(figure: Figure) -> Floats:
    """Return the coarse oriented points of `figure` as rows of four floats."""
    return _pack_vectors(*sample_coarse_points(figure))


def _pack_vectors(points: ComplexPoints, orientations: ComplexPoints) -> Floats:
    return np.stack([points, orientations], axis=-1, dtype=np.complex64).view(np.float32)


class PoseEstimator:
    """A drawing's coarse points in every pose that may align it with an example."""

    def __init__(self, figure: Figure) -> None:
        self._coarse_points = sample_coarse_points(figure)
        self._targets: dict[tuple[bool, bool], tuple[ComplexPoints, DistanceTargets]] = {}

    def find_best_poses(
        self, example_vectors: Floats, any_angle: bool, mirrored: bool
    ) -> Iterator[tuple[float, complex, bool]]:
        """Yield (distance, rotation, is flipped) at each local minimum of the distance to an example.

        `example_vectors` is from `compute_coarse_vectors`. `any_angle` allows rotations, and `mirrored`
        allows reflection.
        """
        for is_flipped in (False, True) if mirrored else (False,):
            rotations, targets = self._get_rotated_targets(any_angle, is_flipped)
            squared_distances = targets.compute_squared_distances(example_vectors).reshape(
                len(example_vectors), COARSE_POINT_COUNT, len(rotations)
            )
            transposed_distances = squared_distances.swapaxes(0, 1).copy()
            min_distances = squared_distances.min(axis=0) + transposed_distances.min(axis=0)
            distances = (min_distances.sum(axis=0) / COARSE_POINT_COUNT).tolist()
            for k, distance in enumerate(distances):
                if distances[k - 1] >= distance <= distances[(k + 1) % len(distances)]:
                    yield distance, complex(rotations[k]), is_flipped

    def _get_rotated_targets(
        self, any_angle: bool, is_flipped: bool
    ) -> tuple[ComplexPoints, DistanceTargets]:
        """Return the rotations, and the coarse points under each, ordered by point and then by rotation."""
        if (any_angle, is_flipped) not in self._targets:
            # The flip is vertical, so a left-right reflection also needs a rotation of 180°.
            rotations = ROTATIONS if any_angle else ROTATIONS[[is_flipped * len(ROTATIONS) // 2]]
            points, orientations = np.conj(self._coarse_points) if is_flipped else self._coarse_points
            vectors = _pack_vectors(np.outer(points, rotations), np.outer(orientations, rotations**2))
            self._targets[any_angle, is_flipped] = rotations, DistanceTargets(vectors.reshape(-1, 4))
        return self._targets[any_angle, is_flipped]
