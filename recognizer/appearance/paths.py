"""All strokes of a drawing packed in one array, for vectorized measurement and sampling."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats, Indices
from recognizer.geometry.vectors import compute_norms


class PackedPaths:
    """Polylines concatenated in `xy`, with `point_counts` points each."""

    def __init__(self, xy: Floats, point_counts: Indices) -> None:
        self.xy, self.point_counts = np.ascontiguousarray(xy), point_counts
        self.start_indices = point_counts.cumsum() - point_counts
        step_lengths = compute_norms(xy[1:] - xy[:-1])
        # Any positive length separates one path's end from the next start.
        step_lengths[self.start_indices[1:] - 1] = 1
        self._arc_lengths = np.concatenate([[0], step_lengths.cumsum()])
        self.lengths = (
            self._arc_lengths[self.start_indices + point_counts - 1] - self._arc_lengths[self.start_indices]
        )

    @cached_property
    def bounding_boxes(self) -> tuple[Floats, Floats]:
        """The minimum and maximum corners of each path's bounding box."""
        min_corners = np.minimum.reduceat(self.xy, self.start_indices)
        return min_corners, np.maximum.reduceat(self.xy, self.start_indices)

    @cached_property
    def sizes(self) -> Floats:
        """The diameter of each path about its centroid, which is rotation invariant."""
        centres = np.add.reduceat(self.xy, self.start_indices) / self.point_counts[:, None]
        return 2 * np.maximum.reduceat(
            compute_norms(self.xy - centres.repeat(self.point_counts, 0)), self.start_indices
        )

    def interpolate_points(self, path_indices: Indices, distances: Floats) -> Floats:
        """Return the points at the arc lengths `distances` along `path_indices`, clamped to the endpoints."""
        arc_lengths = self._arc_lengths[self.start_indices[path_indices]] + np.minimum(
            np.maximum(distances, 0), self.lengths[path_indices]
        )
        return np.interp(arc_lengths[..., None], self._arc_lengths, self.xy.view(complex)[:, 0]).view(float)

    def resample_paths(self, total_point_count: int) -> PackedPaths:
        """Return the paths with about `total_point_count` uniformly spaced points, endpoints included."""
        point_counts = np.maximum(
            2, np.round(total_point_count * self.lengths / (self.lengths.sum() + 1e-9))
        ).astype(np.intp)
        path_indices, point_indices = enumerate_runs(point_counts)
        return PackedPaths(
            self.interpolate_points(
                path_indices, self.lengths[path_indices] * point_indices / (point_counts[path_indices] - 1)
            ),
            point_counts,
        )

    def select_paths(self, mask: NDArray[np.bool_]) -> PackedPaths:
        """Return the paths for which `mask` is true."""
        return (
            self
            if mask.all()
            else PackedPaths(self.xy[mask.repeat(self.point_counts)], self.point_counts[mask])
        )


def enumerate_runs(run_lengths: Indices) -> tuple[Indices, Indices]:
    """Return each element's run index and its index within that run, for consecutive `run_lengths`."""
    run_indices = np.arange(len(run_lengths)).repeat(run_lengths)
    return run_indices, np.arange(len(run_indices)) - (run_lengths.cumsum() - run_lengths)[run_indices]
