"""A stroke: the pen samples between pen-down and pen-up."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recognizer.errors import InputError

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Point = tuple[float, float]


def create_linspace(start: float, stop: float, count: int) -> Floats:
    """Return `np.linspace(start, stop, count)` without its checks, which take ten times the arithmetic."""
    return start + np.arange(count) * ((stop - start) / max(count - 1, 1))


class Stroke:
    """An immutable sequence of raw pen samples. Strokes compare and hash by identity.

    >>> Stroke([(0, 0), (3, 4)]).length
    5.0
    """

    def __init__(self, xy: ArrayLike, t_ms: ArrayLike | None = None) -> None:
        self.xy: Floats = np.array(xy, dtype=float, order="C")
        self.t_ms: Floats | None = None if t_ms is None else np.array(t_ms, dtype=float)
        if self.xy.ndim != 2 or self.xy.shape[1] != 2 or not len(self.xy):
            raise InputError(f"a stroke needs one or more (x, y) points, but xy has shape {self.xy.shape}")
        if not np.isfinite(self.xy).all():
            raise InputError("a stroke's points must be finite numbers")
        if self.t_ms is not None and self.t_ms.shape != (len(self.xy),):
            raise InputError(f"a stroke of {len(self.xy)} points has t_ms of shape {self.t_ms.shape}")
        self.xy.flags.writeable = False

    def __len__(self) -> int:
        return len(self.xy)

    def __repr__(self) -> str:
        return f"<Stroke of {len(self)} points from {self.xy[0]} to {self.xy[-1]}>"

    @cached_property
    def arc_lengths(self) -> Floats:
        """The cumulative arc length at each sample."""
        return np.concatenate([[0.0], np.hypot(*(self.xy[1:] - self.xy[:-1]).T).cumsum()])

    @cached_property
    def bounding_box(self) -> tuple[complex, complex]:
        """The minimum and maximum corners of the axis-aligned bounding box, as x + iy."""
        x, y = self.xy.T
        return complex(x.min(), y.min()), complex(x.max(), y.max())

    @property
    def length(self) -> float:
        """The total arc length."""
        return float(self.arc_lengths[-1])

    def interpolate_points(self, distances: ArrayLike) -> Floats:
        """Return the points at the arc lengths `distances`, clamped to the endpoints."""
        distance_array = np.asarray(distances, dtype=float)
        return np.interp(distance_array[..., None], self.arc_lengths, self.xy.view(complex)[:, 0]).view(float)

    def sample_points(self, point_count: int) -> Floats:
        """Return `point_count` points uniformly spaced by arc length, including both endpoints."""
        return self.interpolate_points(create_linspace(0, self.length, point_count))


type Drawing = Sequence[Stroke]
