"""The mass distribution of a uniform simple polygon, convex or concave."""

import math
from collections.abc import Sequence
from itertools import pairwise

from recognizer.geometry.planar import compute_centroid, compute_cross_product, compute_dot_product

MIN_AREA_RATIO = 1e-9  # area over squared size; a thinner polygon is degenerate


def compute_polygon_distribution(vertices: Sequence[complex]) -> tuple[complex, float]:
    """Return the area centroid of the polygon `vertices`, and its radius of gyration about that point.

    The mass of a degenerate polygon is taken to be at its vertices.
    """
    mean = compute_centroid(vertices)
    offsets = [vertex - mean for vertex in vertices]
    mean_square = sum(abs(offset) ** 2 for offset in offsets) / len(offsets)
    # Each edge forms a triangle with `mean`, whose signed area is its weight.
    triangles = [(compute_cross_product(a, b) / 2, a, b) for a, b in pairwise([*offsets, offsets[0]])]
    area = sum(weight for weight, _, _ in triangles)
    if abs(area) <= MIN_AREA_RATIO * mean_square:
        return mean, math.sqrt(mean_square)
    centroid = sum(weight * (a + b) for weight, a, b in triangles) / (3 * area)
    second_moment = sum(
        weight * (abs(a) ** 2 + compute_dot_product(a, b) + abs(b) ** 2) for weight, a, b in triangles
    ) / (6 * area)
    return mean + centroid, math.sqrt(abs(second_moment - abs(centroid) ** 2))
