"""Outlines of marks, and distances from labels to them, in page units."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from recognizer.geometry.planar import (
    ComplexPoints,
    compute_polyline_distances,
    is_inside_polygon,
    to_complex,
    to_complex_points,
)
from sketch.reading.marks import Mark

DEFAULT_TEXT_HEIGHT = 35.0  # page units; the length unit of a figure without text
CIRCLE_POINT_COUNT = 33
ARC_POINT_COUNT = 9


def estimate_text_height(marks: Iterable[Mark]) -> float:
    """Return the median capital height of the labels among `marks`, which is the unit of all tolerances."""
    heights = [2 * mark.radius for mark in marks if mark.kind == "text" and mark.ranked and mark.radius]
    return float(np.median(heights)) if heights else DEFAULT_TEXT_HEIGHT


@lru_cache(1024)
def get_outline(mark: Mark) -> ComplexPoints:
    """Return `mark` as a polyline of two or more points. For text, these are the points of its ink."""
    points = np.array(mark.points, complex)
    if mark.kind == "text" and mark.strokes:
        points = np.concatenate(
            [to_complex_points(stroke.xy[:: 1 + len(stroke.xy) // 6]) for stroke in mark.strokes]
        )
    elif mark.kind in ("circle", "dot", "spiral"):
        points = points[0] + mark.radius * np.exp(1j * np.linspace(0, math.tau, CIRCLE_POINT_COUNT))
    elif mark.kind in ("arc", "curved_arrow"):
        centre, start, middle, end = mark.points
        sweep_rad = sum(
            cmath.phase((b - centre) * (a - centre).conjugate()) for a, b in ((start, middle), (middle, end))
        )
        points = centre + (start - centre) * np.exp(1j * np.linspace(0, sweep_rad, ARC_POINT_COUNT))
    elif mark.kind == "polygon":
        points = np.append(points, points[0])
    elif mark.kind == "symbol":
        points = _get_symbol_outline(mark)
    return points if len(points) > 1 else np.repeat(points, 2)


def _get_symbol_outline(mark: Mark) -> ComplexPoints:
    ports = {name: to_complex(point) for name, point in mark.ports.items()}
    if "tail" in ports and "start" in ports:  # a distributed load, which is labelled along its tails
        low = ports.get("low", ports["start"] + ports["tail"] - ports["end"])
        return np.array([ports["start"], low, ports["tail"], ports["end"]])
    if "start" in ports and "end" in ports:
        return np.array([ports["start"], ports["end"]])
    if "centre" in ports and "rim" in ports:
        return get_outline(Mark("circle", (ports["centre"],), abs(ports["rim"] - ports["centre"])))
    points = list(ports.values()) or [to_complex(stroke.xy[0]) for stroke in mark.strokes]
    return np.array([*points, points[0]])


def compute_mark_distance(points: ComplexPoints | complex, mark: Mark) -> float:
    """Return the least distance from `points` to the outline of `mark`."""
    return float(compute_polyline_distances(np.atleast_1d(points), get_outline(mark)).min())


def compute_label_distance(label: Mark, point: complex) -> float:
    """Return the distance from the ink of `label` to `point`."""
    return float(np.abs(get_outline(label) - point).min())


def encloses_point(mark: Mark, point: complex) -> bool:
    """Return whether `mark` is a closed outline with `point` inside it."""
    outline = get_outline(mark)
    is_closed = mark.kind in ("circle", "polygon", "symbol") and len(outline) > 3
    return is_closed and is_inside_polygon(point, outline.tolist())


def compute_mark_size(mark: Mark) -> float:
    """Return the longer side of the bounding box of `mark`."""
    outline = get_outline(mark)
    return float(max(np.ptp(outline.real), np.ptp(outline.imag)))
