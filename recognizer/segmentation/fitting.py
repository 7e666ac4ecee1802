"""Vectorized least-squares fitting of lines and circles. Points are complex numbers."""

import math
from functools import cache

import numpy as np

from recognizer.geometry import Arc, Floats, Line, Primitive
from recognizer.geometry.planar import ComplexPoints, compute_angle_rad, compute_principal_axis, to_point

FIT_EPSILON = 1e-12
FIT_POINT_COUNT = 96
MIN_ARC_SWEEP_RAD = math.radians(15)  # a large enough circle fits any line, so an arc needs a minimum sweep
LINE_TRIM_FRACTION = 0.08  # trimmed from each end of a line, where a rounded corner would bias its angle


class LeastSquaresFits:
    """The best-fit line and circle for each column of points, and their mean squared errors.

    The circle is Taubin's: A·|p|² + B·x + C·y + D = 0, with the mean squared gradient constrained to 1.
    Unlike a fit of centre and radius, it degenerates continuously to a line at A = 0.
    """

    def __init__(self, points: ComplexPoints) -> None:
        mean_weights = _create_mean_weights(len(points))
        self.centroid = mean_weights @ points
        self.offsets = offsets = points - self.centroid
        squared_radii = offsets.real**2 + offsets.imag**2
        self.variance = variance = mean_weights @ squared_radii + FIT_EPSILON
        self.second_moment = mean_weights @ (offsets * offsets)  # its angle is twice the line's
        self.third_moment = mean_weights @ (offsets * squared_radii)
        anisotropy = np.abs(self.second_moment)
        self.line_error = np.maximum(variance - anisotropy, 0) / 2

        # The circle's error is the smallest root of a cubic, found by Newton's method from 0.
        radial_variance = mean_weights @ (squared_radii * squared_radii) - variance**2
        determinant, skewness = (variance**2 - anisotropy**2) / 4, np.abs(self.third_moment) ** 2
        c0 = (
            radial_variance * determinant
            - (variance * skewness - (self.second_moment.conj() * self.third_moment**2).real) / 2
        )
        c1 = variance * (radial_variance + 4 * determinant) - skewness + FIT_EPSILON
        c2 = radial_variance + 4 * variance**2
        root = np.minimum(np.maximum(c0 / c1, 0), self.line_error)
        derivative = np.maximum(c1 - root * (2 * c2 - 12 * variance * root), FIT_EPSILON)
        root = root + (c0 - root * (c1 - root * (c2 - 4 * variance * root))) / derivative
        self.arc_error = np.minimum(np.maximum(root, 0), self.line_error)

    def compute_arc(self) -> Arc | None:
        """Return the fitted arc for a single column of points, or None if they are collinear."""
        variance = self.variance - 2 * self.arc_error
        determinant = variance**2 - abs(self.second_moment) ** 2
        if determinant <= 1e-9 * self.variance**2:
            return None
        centre = (
            variance * self.third_moment - self.second_moment * self.third_moment.conjugate()
        ) / determinant
        radial_vectors = self.offsets - centre
        sweep = float(np.angle(radial_vectors[1:] * radial_vectors[:-1].conj()).sum())
        radius = float(np.abs(radial_vectors).sum()) / len(radial_vectors)
        return Arc(to_point(self.centroid + centre), radius, compute_angle_rad(radial_vectors[0]), sweep)


def fit_line(points: ComplexPoints) -> Line:
    """Return the line fitted to uniformly spaced `points`, between the projections of their endpoints."""
    trim_count = int(LINE_TRIM_FRACTION * len(points))
    interior_points = points[trim_count : len(points) - trim_count]
    centroid, direction = (
        complex(interior_points.sum()) / len(interior_points),
        compute_principal_axis(interior_points),
    )
    start, end = (centroid + direction * ((points.item(k) - centroid) / direction).real for k in (0, -1))
    return Line(to_point(start), to_point(end))


def fit_primitive(points: ComplexPoints, min_sweep_rad: float) -> Primitive:
    """Return the arc or the line that fits `points` with less error.

    An arc must sweep at least `min_sweep_rad`.
    """
    fits = LeastSquaresFits(points)
    arc = fits.compute_arc()
    if arc and fits.arc_error < fits.line_error and abs(arc.sweep_rad) >= min_sweep_rad:
        return arc
    return fit_line(points)


@cache
def _create_mean_weights(count: int) -> Floats:
    return np.full(count, 1 / count)
