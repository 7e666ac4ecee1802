"""Normalization of ink to a standard scale and direction. All lengths in this package use that scale."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from recognizer.geometry import Drawing, Stroke
from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size
from recognizer.geometry.planar import EPSILON
from sketch.reading.marks import Mark

# The geometric mean of a figure's extent and of its small strokes' size, if the figure fills a board.
STANDARD_SIZE = 175.0
SMALL_STROKE_PERCENTILE = 30
MAX_TAP_SIZE_RATIO = 0.012  # of the largest stroke
MAX_EXTENT_RATIO = 4.0  # likewise; a greater extent is that of several figures, or of a stray tap
MAX_SMALL_STROKE_RATIO = 0.13  # of the extent, for a figure that has no small strokes
SCALE_STEPS_PER_OCTAVE = 2  # the scale is quantized, so that cached results survive a new stroke


def estimate_scale(strokes: Drawing) -> float:
    """Return the factor that brings `strokes`, at least one, to the size of a figure that fills a board."""
    sizes = np.array([compute_box_size(stroke.bounding_box) for stroke in strokes])
    if sizes.max() < EPSILON:
        return 1.0
    min_corner, max_corner = compute_bounding_box(corner for s in strokes for corner in s.bounding_box)
    extent = min(abs(max_corner - min_corner), MAX_EXTENT_RATIO * sizes.max())
    small_size = np.percentile(sizes[sizes > MAX_TAP_SIZE_RATIO * sizes.max()], SMALL_STROKE_PERCENTILE)
    octaves = math.log2(STANDARD_SIZE / math.sqrt(extent * min(small_size, MAX_SMALL_STROKE_RATIO * extent)))
    return float(2 ** (round(octaves * SCALE_STEPS_PER_OCTAVE) / SCALE_STEPS_PER_OCTAVE))


def normalize_stroke(stroke: Stroke, scale: float) -> Stroke:
    """Return `stroke` multiplied by `scale`, without times, in a direction that only its shape decides."""
    xy = stroke.xy if tuple(stroke.xy[0]) <= tuple(stroke.xy[-1]) else stroke.xy[::-1]
    return Stroke(xy * scale)


def transform_mark(mark: Mark, scale: float, map_stroke: Callable[[Stroke], Stroke]) -> Mark:
    """Return `mark` and its rivals multiplied by `scale`, with each stroke replaced by `map_stroke`."""
    return replace(
        mark,
        points=tuple(complex(point) * scale for point in mark.points),
        radius=float(mark.radius) * scale,
        strokes=tuple(map(map_stroke, mark.strokes)),
        ports={name: (float(x) * scale, float(y) * scale) for name, (x, y) in mark.ports.items()},
        score=float(mark.score),
        rivals=tuple(
            tuple(transform_mark(other, scale, map_stroke) for other in rival) for rival in mark.rivals
        ),
    )
