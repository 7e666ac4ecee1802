"""Fitting of exact arcs and lines to a curved stroke.

Hand jitter would give a body in a bowl or on a ramp wrong natural frequencies.
"""

import math

from recognizer.geometry import Arc, Line, Primitive, Stroke
from recognizer.geometry.planar import compute_line_angle_deg, to_complex, to_complex_list
from recognizer.segmentation import segment
from recognizer.segmentation.fitting import fit_primitive
from sketch.reading.features.stroke_features import get_stroke_features

MAX_ARC_RESIDUAL_RATIO = 0.012  # mean residual, as a fraction of the stroke's size
ARC_STEP_RAD = math.radians(3)
HORIZONTAL_TOLERANCE_DEG = 6.5
MIN_POINT_SPACING = 6.0


def fit_curve(stroke: Stroke) -> list[complex]:
    """Return a polyline sampled from the arcs and lines fitted to `stroke`."""
    primitives = _fit_primitives(stroke)
    polylines = [_sample_primitive(primitive) for primitive in primitives]
    for index, (primitive, polyline) in enumerate(zip(primitives, polylines, strict=True)):
        if (
            isinstance(primitive, Line)
            and compute_line_angle_deg(polyline[1] - polyline[0], 1) < HORIZONTAL_TOLERANCE_DEG
        ):
            _make_horizontal(
                polyline,
                polylines[max(index - 1, 0) : index + 2],
                2 * MAX_ARC_RESIDUAL_RATIO * get_stroke_features(stroke).size,
            )
    path = polylines[0]
    for primitive, polyline in zip(primitives[1:], polylines[1:], strict=True):
        path = path[:-1] + polyline if isinstance(primitive, Line) else path + polyline[1:]
    return _remove_close_points(path)


def _make_horizontal(line: list[complex], adjacent_polylines: list[list[complex]], tolerance: float) -> None:
    """Make `line` horizontal, and flatten dips of `adjacent_polylines` less than `tolerance` below it."""
    line_y = (line[0].imag + line[1].imag) / 2
    line[:] = [complex(point.real, line_y) for point in line]
    for polyline in adjacent_polylines:
        if abs(max(point.imag for point in polyline) - line_y) < tolerance:
            polyline[:] = [complex(point.real, min(point.imag, line_y)) for point in polyline]


def _fit_primitives(stroke: Stroke) -> list[Primitive]:
    polyline = get_stroke_features(stroke).polyline
    single_primitive = fit_primitive(polyline.points, 0.0)
    if isinstance(single_primitive, Arc):
        residual = abs(
            abs(polyline.points - to_complex(single_primitive.centre)) - single_primitive.radius
        ).mean()
        if residual < MAX_ARC_RESIDUAL_RATIO * polyline.size:
            return [single_primitive]
    return segment(stroke)


def _sample_primitive(primitive: Primitive) -> list[complex]:
    step_count = math.ceil(abs(primitive.sweep_rad) / ARC_STEP_RAD) if isinstance(primitive, Arc) else 1
    return to_complex_list(primitive.sample_points(step_count + 1).tolist())


def _remove_close_points(path: list[complex]) -> list[complex]:
    spaced_points = path[:1]
    for point in path[1:]:
        if abs(point - spaced_points[-1]) > MIN_POINT_SPACING:
            spaced_points.append(point)
    return spaced_points
