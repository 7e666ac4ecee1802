"""Fits of open polylines with two or three straight edges: a V or a U."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from recognizer.geometry.planar import compute_polyline_distances, compute_vector_angle_deg, normalize_vector
from recognizer.grouping.polylines import CACHE_SIZE, Polyline, compute_ramp_score

SAMPLE_COUNT = 48
# Each pair is (value that scores 1, value that scores 0).
V_RESIDUAL_LIMITS = (0.05, 0.1)  # maximum distance from the edges, over the size
U_RESIDUAL_LIMITS = (0.08, 0.16)
U_ARM_ANGLE_LIMITS_DEG = (30, 60)  # between its two arms
U_BASE_ANGLE_LIMITS_DEG = (20, 40)  # of the arms from perpendicular to the base
U_SHEAR_ALLOWANCE_DEG = 20  # subtracted from that angle if the arms are longer than the base
U_ARM_RATIO_LIMITS = (0.5, 0.2)  # shorter arm over longer arm
U_MIN_EDGE_RATIO = 0.015  # of the size


@dataclass(frozen=True)
class Bend:
    """A V or U fitted to a polyline, with its score from 0 to 1."""

    polyline: Polyline
    corners: list[complex]  # in order, including both endpoints
    score: float


@lru_cache(CACHE_SIZE)
def fit_v_shape(polyline: Polyline) -> Bend:
    """Return the V fitted to `polyline`."""
    points = polyline.points
    apex = points[(np.abs(points - polyline.start) + np.abs(points - polyline.end)).argmax()]
    corners = [polyline.start, complex(apex), polyline.end]
    return Bend(
        polyline,
        corners,
        compute_ramp_score(
            compute_polyline_distances(points, corners).max() / polyline.size, V_RESIDUAL_LIMITS
        ),
    )


@lru_cache(CACHE_SIZE)
def fit_u_shape(polyline: Polyline) -> Bend:
    """Return the U fitted to `polyline`, whose two inner corners maximize the enclosed area."""
    points = polyline.points[:: len(polyline.points) // SAMPLE_COUNT + 1] - polyline.start
    areas = np.triu(
        np.abs(
            (points.conj()[:, None] * points).imag + (points.conj() * (polyline.end - polyline.start)).imag
        )
    )
    first, second = np.unravel_index(areas.argmax(), areas.shape)
    # That pair gives the axis. On a long thin U, only the diagonal extremes separate corners from noise.
    local_points = polyline.points / normalize_vector(
        points[first] + points[second] + polyline.start - polyline.end
    )
    corner_indices = sorted(int((local_points.real + sign * local_points.imag).argmax()) for sign in (1, -1))
    corners = polyline.points[[0, *corner_indices, -1]].tolist()
    arms, base = (corners[0] - corners[1], corners[3] - corners[2]), corners[2] - corners[1]
    shorter, longer = sorted(map(abs, arms))
    if min(shorter, abs(base)) < U_MIN_EDGE_RATIO * polyline.size:
        return Bend(polyline, corners, 0)
    shear_deg = abs(90 - compute_vector_angle_deg(sum(arms), base))
    shape_score = min(
        compute_ramp_score(compute_vector_angle_deg(*arms), U_ARM_ANGLE_LIMITS_DEG),
        compute_ramp_score(shear_deg - U_SHEAR_ALLOWANCE_DEG * (longer > abs(base)), U_BASE_ANGLE_LIMITS_DEG),
        compute_ramp_score(shorter / longer, U_ARM_RATIO_LIMITS),
    )
    residual = compute_polyline_distances(polyline.points, corners).max() if shape_score else 0
    return Bend(
        polyline, corners, min(shape_score, compute_ramp_score(residual / polyline.size, U_RESIDUAL_LIMITS))
    )
