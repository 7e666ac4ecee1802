"""Closed convex outlines, classified by the fraction of their hull that three or four corners span.

Area ratios are insensitive to the start point, to rounded corners and to overtracing.
"""

from functools import cached_property, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from recognizer.geometry.planar import (
    EPSILON,
    ComplexPoints,
    compute_polyline_distances,
    compute_vector_angle_deg,
    normalize_vector,
    resample_polyline,
)
from recognizer.grouping.polylines import CACHE_SIZE, Polyline, compute_ramp_score, find_junction_indices
from recognizer.signals import compute_differences, compute_range

DIRECTIONS = np.exp(-2j * np.pi * (np.arange(24) + 0.5) / 24)
SAMPLE_COUNT = 48
MAX_OVERSHOOT_FRACTION = 0.13  # of the points: overshoot beyond the self-intersection is trimmed
INTERSECTION_TOLERANCE_STEPS = 1.2  # in sample spacings
SPIRAL_REVOLUTION_RANGE, MAX_SPIRAL_PITCH_RATIO = (1.15, 1.9), 0.25  # the pitch is a fraction of the size
RING_LENGTH_RATIO_RANGE, MIN_RING_WIDTH_RATIO = (2.2, 4.8), 0.5  # longer ink is a filled blob
END_FRACTION = 0.3  # the opening is measured between this fraction of each end, which may overshoot

# Each `_LIMITS` pair is (value that scores 1, value that scores 0).
OPENING_LIMITS = (0.3, 0.65)  # of the width
CONCAVITY_LIMITS = (0.13, 0.27)  # depth of the ink inside the hull, over the width
CONCAVITY_ALLOWANCE = 0.03  # of the size: the additional curvature that a long edge may have
TRIANGLE_AREA_LIMITS = (0.8, 0.64)  # hull fraction in three corners: 0.41 for a circle, 0.5 for a box
QUADRILATERAL_AREA_LIMITS = (0.86, 0.76)  # in four corners: 0.64 for a circle
OVAL_AREA_LIMITS = (0.72, 0.8)
OVAL_ASPECT_LIMITS = (1.6, 2.2)
BOX_ANGLE_LIMITS_DEG = (17, 34)
BOX_TAPER_LIMITS = (0.66, 0.45)  # the shorter of two opposite edges over the longer
ISOLATED_SCORE_LIMITS = (1.0, 0.4)
BAR_FILL_LIMITS = (0.72, 0.58)
MIN_SLENDER_ASPECT_RATIO = 7.0  # size over width
MIN_WIDTH_RATIO = 0.015  # width over size


class _Polygon(NamedTuple):
    area_fraction: float  # of the hull's area
    corners: list[complex]


class Outline:
    """The convex hull of a polyline, with its scores as a closed triangle, box or circle."""

    def __init__(self, polyline: Polyline) -> None:
        self.untrimmed_points = polyline.points  # including overshoot
        last, first = find_junction_indices(polyline.points, polyline.points, MAX_OVERSHOOT_FRACTION)
        tolerance = INTERSECTION_TOLERANCE_STEPS * polyline.length / len(polyline.points)
        if (
            abs(polyline.points[last] - polyline.points[first])
            < tolerance
            < abs(polyline.end - polyline.start) / 2
        ):
            polyline = Polyline(
                polyline.points[first : last + 1], polyline.stroke_ids, polyline.bridged_length
            )
        elif len(polyline.stroke_ids) == 1 and polyline.width_ratio > MIN_RING_WIDTH_RATIO:
            polyline = _extract_outer_revolution(polyline)
        self.polyline, self.stroke_ids, self.size = polyline, polyline.stroke_ids, polyline.size
        # Hull directions are uniform in a frame where the outline's width equals its length.
        local_points = (polyline.points - polyline.midpoint) / polyline.axis
        isotropic_points = local_points.real + 1j * local_points.imag * polyline.size / (
            compute_range(local_points.imag) + EPSILON
        )
        self.hull: ComplexPoints = polyline.points[
            (isotropic_points * DIRECTIONS[:, None]).real.argmax(axis=1)
        ]
        closed_hull = np.concatenate([self.hull, self.hull[:1]])
        radial_vectors = closed_hull - polyline.midpoint
        sector_areas = (radial_vectors[:-1].conj() * radial_vectors[1:]).imag / 2
        self.area = float(sector_areas.sum()) + EPSILON
        self.centre = complex(
            polyline.midpoint
            + (sector_areas * (radial_vectors[:-1] + radial_vectors[1:])).sum() / (3 * self.area)
        )
        self.radius = (self.area / np.pi) ** 0.5
        edges = compute_differences(closed_hull)
        edges = edges[np.abs(edges) > EPSILON] if polyline.size > 100 * EPSILON else DIRECTIONS
        widths = np.ptp((self.hull / (edges / np.abs(edges))[:, None]).imag, axis=1)
        self.width = float(widths.min()) + EPSILON
        self.axis = complex(normalize_vector(edges[widths.argmin()]))
        self._closed_hull = closed_hull

    @staticmethod
    @lru_cache(CACHE_SIZE)
    def from_polyline(polyline: Polyline) -> Outline:
        """Return the cached outline of `polyline`."""
        return Outline(polyline)

    @cached_property
    def closure_score(self) -> float:
        """The confidence that the polyline is one closed convex outline, from 0 to 1."""
        if self.width < MIN_WIDTH_RATIO * self.size:
            return 0
        points, end_count = (
            resample_polyline(self.polyline.points, SAMPLE_COUNT),
            int(SAMPLE_COUNT * END_FRACTION),
        )
        opening = min(
            compute_polyline_distances(points[:1], points[-end_count:])[0],
            compute_polyline_distances(points[-1:], points[:end_count])[0],
        )
        if not (
            opening_score := compute_ramp_score(
                (opening + self.polyline.bridged_length) / self.width, OPENING_LIMITS
            )
        ):
            return 0
        concavity = (
            compute_polyline_distances(points[2:-2], self._closed_hull).max()
            - CONCAVITY_ALLOWANCE * self.size
        )
        return min(opening_score, compute_ramp_score(concavity / self.width, CONCAVITY_LIMITS))

    @cached_property
    def _largest_polygons(self) -> tuple[_Polygon, _Polygon]:
        """The largest triangle and the largest quadrilateral with vertices on the hull."""
        radial_vectors = self.hull - self.centre
        cross_products = (radial_vectors.conj()[:, None] * radial_vectors).imag / (2 * self.area)
        # [k, i, j] is the signed area of the triangle i, j, k, as a fraction of the hull's area.
        signed_areas = cross_products + cross_products.T[:, None, :] + cross_products[:, :, None]
        max_areas, min_areas = signed_areas.max(axis=0), signed_areas.min(axis=0)
        i, j = divmod(int(max_areas.argmax()), len(cross_products))
        triangle = _Polygon(
            float(max_areas[i, j]), self.hull[[i, j, int(signed_areas[:, i, j].argmax())]].tolist()
        )
        i, j = divmod(int((max_areas - min_areas).argmax()), len(cross_products))
        corners = self.hull[
            [i, int(signed_areas[:, i, j].argmin()), j, int(signed_areas[:, i, j].argmax())]
        ].tolist()
        return triangle, _Polygon(float(max_areas[i, j] - min_areas[i, j]), corners)

    @property
    def _largest_triangle(self) -> _Polygon:
        return self._largest_polygons[0]

    @property
    def _largest_quadrilateral(self) -> _Polygon:
        return self._largest_polygons[1]

    @property
    def triangle_area_fraction(self) -> float:
        """The fraction of the hull's area that the largest inscribed triangle covers."""
        return self._largest_triangle.area_fraction

    @property
    def triangle_corners(self) -> list[complex]:
        """The corners of the largest inscribed triangle."""
        return self._largest_triangle.corners

    @cached_property
    def quadrilateral_corners(self) -> list[complex]:
        """The intersections of the four fitted edges, so that rounded corners do not shrink a box."""
        if self.is_slender:
            return self._bar_fit[1]
        initial_corners, points = self._largest_quadrilateral.corners, self.polyline.points
        pairs = list(zip(initial_corners, initial_corners[1:] + initial_corners[:1], strict=True))
        nearest_edge_indices = np.argmin([compute_polyline_distances(points, pair) for pair in pairs], axis=0)
        edges = [_fit_edge(points[nearest_edge_indices == k], *pair) for k, pair in enumerate(pairs)]
        return [_intersect_edges(*edges[k - 1], *edges[k]) for k in range(4)]

    @property
    def is_slender(self) -> bool:
        """Whether the size exceeds `MIN_SLENDER_ASPECT_RATIO` times the width."""
        return self.size > MIN_SLENDER_ASPECT_RATIO * self.width

    @cached_property
    def _bar_fit(self) -> tuple[float, list[complex]]:
        """The filled fraction of the oriented bounding box, and the corners of the bar through both ends."""
        local_points = (self.polyline.points - self.centre) / self.axis
        length, end_centres = float(np.ptp(local_points.real)), []
        for end_position in local_points.real.min(), local_points.real.max():
            lateral_offsets = local_points.imag[np.abs(local_points.real - end_position) < self.width]
            end_centres.append(complex(end_position, (lateral_offsets.min() + lateral_offsets.max()) / 2))
        half_width = 1j * float(np.median(np.abs(local_points.imag)))
        corners = (
            end_centres[0] - half_width,
            end_centres[1] - half_width,
            end_centres[1] + half_width,
            end_centres[0] + half_width,
        )
        return self.area / (length * self.width), [self.centre + self.axis * corner for corner in corners]

    @property
    def hull_triangle_score(self) -> float:
        """The triangle score of the hull alone, from 0 to 1, ignoring closure and interior ink."""
        return compute_ramp_score(self._largest_triangle.area_fraction, TRIANGLE_AREA_LIMITS)

    @cached_property
    def triangle_score(self) -> float:
        """The score as a closed triangle, from 0 to 1."""
        return min(self.closure_score, self.hull_triangle_score)

    @property
    def hull_oval_score(self) -> float:
        """The oval score of the hull alone, from 0 to 1."""
        return min(
            compute_ramp_score(self._largest_quadrilateral.area_fraction, OVAL_AREA_LIMITS),
            compute_ramp_score(self.size / self.width, OVAL_ASPECT_LIMITS),
        )

    @cached_property
    def circle_score(self) -> float:
        """The score as a closed circle, from 0 to 1."""
        return min(self.closure_score, self.hull_oval_score)

    @cached_property
    def box_score(self) -> float:
        """The score as a closed rectangle, from 0 to 1."""
        if self.is_slender:  # its short edges are too noisy to measure corner angles
            return min(self.closure_score, compute_ramp_score(self._bar_fit[0], BAR_FILL_LIMITS))
        if not (
            quadrilateral_score := min(
                self.closure_score,
                compute_ramp_score(self._largest_quadrilateral.area_fraction, QUADRILATERAL_AREA_LIMITS),
                1 - self.triangle_score,
            )
        ):
            return 0
        corners = self.quadrilateral_corners
        edges = [corners[k] - corners[k - 1] for k in range(4)]
        mean_angle_error_deg = fmean(
            abs(90 - compute_vector_angle_deg(edges[k - 1], edges[k])) for k in range(4)
        )
        taper = min(abs(edges[k]) / (abs(edges[k - 2]) + EPSILON) for k in range(4))
        return min(
            quadrilateral_score,
            compute_ramp_score(mean_angle_error_deg, BOX_ANGLE_LIMITS_DEG),
            compute_ramp_score(taper, BOX_TAPER_LIMITS),
        )

    def contains_point(self, point: complex) -> bool:
        """Return whether `point` is inside the hull or on its boundary."""
        radial_vectors = self._closed_hull - point
        return bool(((radial_vectors[:-1].conj() * radial_vectors[1:]).imag > -EPSILON * self.area).all())


def is_ring(polyline: Polyline) -> bool:
    """Return whether `polyline` makes one revolution around a non-triangular region, closed or not."""
    if (
        not RING_LENGTH_RATIO_RANGE[0] < polyline.length / polyline.size < RING_LENGTH_RATIO_RANGE[1]
        or polyline.width_ratio < MIN_RING_WIDTH_RATIO
    ):
        return False
    outline = Outline.from_polyline(polyline)
    return outline.closure_score > 0.5 > outline.triangle_score or (
        outline.hull_oval_score == 1 and not outline.hull_triangle_score
    )


def _extract_outer_revolution(polyline: Polyline) -> Polyline:
    """Return the outermost revolution of `polyline` if it is a circle that spirals; otherwise `polyline`."""
    radial_vectors = polyline.points - polyline.points.mean()
    revolutions = np.abs(np.unwrap(np.angle(radial_vectors)) - np.angle(radial_vectors[0])) / (2 * np.pi)
    if not SPIRAL_REVOLUTION_RANGE[0] < revolutions[-1] < SPIRAL_REVOLUTION_RANGE[1]:
        return polyline
    first, last = (
        slice(int((revolutions > 1).argmax())),
        slice(int((revolutions > revolutions[-1] - 1).argmax()), None),
    )
    outer_polyline = Polyline(
        polyline.points[max(first, last, key=lambda revolution: np.abs(radial_vectors[revolution]).mean())],
        polyline.stroke_ids,
    )
    return (
        outer_polyline
        if abs(outer_polyline.end - outer_polyline.start) < MAX_SPIRAL_PITCH_RATIO * outer_polyline.size
        else polyline
    )


def score_isolated_outline(shape_score: float) -> float:
    """Return the score of an outline with `shape_score` that no other feature supports."""
    return compute_ramp_score(shape_score, ISOLATED_SCORE_LIMITS)


def _fit_edge(points: ComplexPoints, start: complex, end: complex) -> tuple[complex, complex]:
    """Return a point and the direction of the edge from `start` to `end`, fitted to its central `points`."""
    local_points = (points - start) / (end - start + EPSILON)
    first, second = (points[np.abs(local_points.real - window_centre) < 0.2] for window_centre in (0.3, 0.7))
    if not len(first) or not len(second):
        return start, end - start
    return complex(first.mean()), complex(second.mean() - first.mean())


def _intersect_edges(
    first_point: complex, first_direction: complex, second_point: complex, second_direction: complex
) -> complex:
    determinant = (second_direction.conjugate() * first_direction).imag + EPSILON
    return (
        first_point
        + first_direction * (second_direction.conjugate() * (second_point - first_point)).imag / determinant
    )
