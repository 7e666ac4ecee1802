"""Maps reported pen positions to true positions, using taps on known targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry import Floats, Point

MAX_RESIDUAL_RATIO = 0.06  # leave-one-out residual over the targets' half-width; above it, a tap missed
MAX_CORRECTION_RATIO = 0.35
MAX_NORMALIZED_COORDINATE = 1.25  # limits extrapolation beyond the outer targets
MIN_TAPS_PER_TERM = 1.5
_TERM_COUNTS = (1, 3, 6, 10)  # a translation, then polynomials of degree 1, 2 and 3


def _compute_monomials(u: Any, v: Any) -> tuple[Any, ...]:
    return 1.0 + 0 * u, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v


def _clamp_coordinate(value: Any) -> Any:
    """Clamp a scalar or array `value` to ±MAX_NORMALIZED_COORDINATE. `np.clip` is slow on scalars."""
    return (abs(value + MAX_NORMALIZED_COORDINATE) - abs(value - MAX_NORMALIZED_COORDINATE)) / 2


@dataclass(frozen=True)
class Calibration:
    """A polynomial position correction. With 16 taps it is cubic, so it also corrects edge distortion."""

    centre: Point
    half_size: Point
    x_coefficients: tuple[float, ...]
    y_coefficients: tuple[float, ...]

    @classmethod
    def from_taps(cls, tap_positions: Sequence[Point], targets: Sequence[Point]) -> Self:
        """Return the least-squares correction that maps `tap_positions` to `targets`.

        Raise InputError if their counts differ, or if a tap is too far from its target.
        """
        taps, target_positions = np.array(tap_positions, float), np.array(targets, float)
        if not len(taps) or taps.shape != target_positions.shape:
            raise InputError(
                f"calibration needs one tap for each target: got {len(taps)} taps and {len(targets)} targets"
            )
        centre, half_size = taps.mean(axis=0), np.maximum(np.ptp(taps, axis=0) / 2, 1.0)
        term_count = max(n for n in _TERM_COUNTS if n == 1 or n * MIN_TAPS_PER_TERM <= len(taps))
        design_matrix = np.column_stack(_compute_monomials(*((taps - centre) / half_size).T)[:term_count])
        pseudoinverse = np.linalg.pinv(design_matrix, rcond=1e-2)
        coefficients = pseudoinverse @ (target_positions - taps)
        target_half_width = max(np.ptp(target_positions, axis=0).max() / 2, 1.0)
        # Dividing by 1 - leverage gives leave-one-out residuals. Leverage is highest in the corners.
        leverage_complement = np.maximum(1 - np.diag(design_matrix @ pseudoinverse), 1e-3)
        max_residual = (
            np.hypot(*(taps + design_matrix @ coefficients - target_positions).T) / leverage_complement
        ).max()
        if (
            max_residual > MAX_RESIDUAL_RATIO * target_half_width
            or np.abs(target_positions - taps).max() > MAX_CORRECTION_RATIO * target_half_width
        ):
            raise InputError("a tap was too far from its target")
        x_coefficients, y_coefficients = coefficients.T.tolist()
        return cls(
            tuple(centre.tolist()), tuple(half_size.tolist()), tuple(x_coefficients), tuple(y_coefficients)
        )

    def correct_position[Coordinate: (float, Floats)](
        self, x: Coordinate, y: Coordinate
    ) -> tuple[Coordinate, Coordinate]:
        """Return the true position for the reported `x` and `y` (scalars or arrays), in page units."""
        u, v = (x - self.centre[0]) / self.half_size[0], (y - self.centre[1]) / self.half_size[1]
        for monomial, x_coefficient, y_coefficient in zip(
            _compute_monomials(_clamp_coordinate(u), _clamp_coordinate(v)),
            self.x_coefficients,
            self.y_coefficients,
            strict=False,
        ):
            x, y = x + monomial * x_coefficient, y + monomial * y_coefficient
        return x, y

    def to_data(self) -> list[list[float]]:
        """Return the fields as nested lists, for storage in the preferences."""
        return [list(self.centre), list(self.half_size), list(self.x_coefficients), list(self.y_coefficients)]

    @classmethod
    def from_data(cls, data: Any) -> Self | None:
        """Return the calibration that `to_data` serialized as `data`, or None if `data` is invalid."""
        try:
            (x, y), (width, height), x_coefficients, y_coefficients = (tuple(map(float, row)) for row in data)
        except TypeError, ValueError:
            return None
        is_valid = (
            np.isfinite([x, y, width, height, *x_coefficients, *y_coefficients]).all()
            and min(width, height) > 0
        )
        return cls((x, y), (width, height), x_coefficients, y_coefficients) if is_valid else None
