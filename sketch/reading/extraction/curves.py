"""Detection of the marks of one edge or one stroke: dots, circles, spirals, lines, arcs and curves."""

import math
from collections.abc import Iterator

import numpy as np

from recognizer.geometry import Arc
from recognizer.geometry.planar import (
    ComplexPoints,
    resample_polyline,
    to_complex,
    to_complex_points,
)
from recognizer.grouping.outlines import Outline, is_ring, score_isolated_outline
from recognizer.grouping.polylines import Polyline, compute_ramp_score
from recognizer.segmentation.fitting import LeastSquaresFits
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import ROLE_WEIGHT, MarkHypothesis, create_hypothesis
from sketch.reading.marks import Mark

PLAIN_WEIGHT = 0.3  # of a long line or curve, which any mark that explains it outweighs
PLAIN_LENGTH_SCORE_RANGE = (60.0, 10.0)
MIN_PLAIN_LENGTH = 14.0
MAX_STRAY_SIZE, MIN_SHAPE_PROBABILITY = 45.0, 0.05  # a short line of another role is no part
MAX_PIN_SIZE, PIN_SCORE = 34.0, 0.6  # a small loop is a circle, however irregular
MIN_PIN_WIDTH_RATIO, MIN_PIN_LENGTH_RATIO = 0.5, 2.0
MAX_ARC_RESIDUAL, MAX_ARC_RESIDUAL_RATIO = 1.5, 0.012  # summed: root mean square; the ratio is of the size
MAX_UNEVEN_ARC_RESIDUAL, MIN_UNEVEN_TURN_RAD = 4.0, 0.3
MIN_CURVATURE_RATIO = 0.5  # between the two halves of an arc
MIN_CIRCLE_SWEEP_DEG = 315.0
MAX_LINE_SWEEP_DEG = 12.0  # a curve that fits so flat an arc is a line with a retraced end
CURVE_POINT_COUNT = 33
SPIRAL_REVOLUTION_SCORE_RANGE = (1.5, 1.2)
MIN_SPIRAL_GROWTH_RATIOS = 1.2, 1.5  # of the radius: over the last revolution; since the first half one
MIN_SPIRAL_SIZE, SPIRAL_POINT_COUNT = 30.0, 200
SPIRAL_BONUS = 1.0


def fit_arc(points: ComplexPoints) -> Arc | None:
    """Return the arc that fits `points` as closely as a hand draws one, or None."""
    fits = LeastSquaresFits(points)
    size = float(np.abs(points - points[0]).max())
    residual = math.sqrt(fits.arc_error)
    if residual > MAX_ARC_RESIDUAL + MAX_ARC_RESIDUAL_RATIO * size:
        return None
    # A ramp that runs straight and then bends is near an arc, but not near enough for a body to rest on it.
    chords = np.diff(resample_polyline(points, 4))
    lesser_rad, greater_rad = sorted(np.abs(np.angle(chords[1:] * chords[:-1].conj())))
    is_uneven = residual > MAX_UNEVEN_ARC_RESIDUAL and lesser_rad < MIN_CURVATURE_RATIO * greater_rad
    return None if is_uneven and greater_rad > MIN_UNEVEN_TURN_RAD else fits.compute_arc()


def get_arc_points(arc: Arc) -> tuple[complex, ...]:
    """Return the centre, start, middle and end of `arc`."""
    return to_complex(arc.centre), *to_complex_points(arc.sample_points(3)).tolist()


def smooth_curve(points: ComplexPoints) -> tuple[complex, ...]:
    """Return `CURVE_POINT_COUNT` points along `points` without jitter; on their arc if they have one."""
    if arc := fit_arc(points):
        return tuple(to_complex_points(arc.sample_points(CURVE_POINT_COUNT)).tolist())
    samples = resample_polyline(points, CURVE_POINT_COUNT)
    for gain in (0.5, -0.53) * 4:  # Taubin smoothing, which does not shrink the curve
        samples[1:-1] += gain * ((samples[2:] + samples[:-2]) / 2 - samples[1:-1])
    return tuple(samples.tolist())


def detect_plain_marks(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield one hypothesis per edge of `ink`, so that no ink is lost."""
    for edge in ink.edges:
        mark = _classify_edge(edge)
        if (
            edge.size < MAX_STRAY_SIZE
            and ink.get_probability(edge, "shape") < MIN_SHAPE_PROBABILITY
            and mark.kind == "line"
        ):
            mark = Mark("unexplained", edge.segment, score=0.0)
        if mark.kind in ("dot", "circle"):
            yield create_hypothesis(ink, mark, [edge])
            continue
        weight = PLAIN_WEIGHT + ROLE_WEIGHT * ink.get_probability(edge, "shape")
        length_score = compute_ramp_score(edge.size, PLAIN_LENGTH_SCORE_RANGE)
        yield MarkHypothesis(
            mark, (edge,), 0.1 if mark.kind == "unexplained" else weight * (1 + length_score) / 2
        )


def _classify_edge(edge: Edge) -> Mark:
    if edge.is_dot:
        return Mark("dot", (complex(edge.points.mean()),), edge.size / 2, score=0.3)
    if edge.shape == "line" and edge.size > MIN_PLAIN_LENGTH:
        return Mark("line", edge.segment)
    polyline = edge.polyline
    if (
        edge.size < MAX_PIN_SIZE
        and polyline.width_ratio > MIN_PIN_WIDTH_RATIO
        and polyline.length > MIN_PIN_LENGTH_RATIO * edge.size
    ):
        outline = Outline.from_polyline(polyline)
        return Mark("circle", (outline.centre,), outline.radius, score=PIN_SCORE * (is_ring(polyline) or 0.3))
    if edge.size > MIN_PLAIN_LENGTH and (arc := fit_arc(edge.points)):
        if abs(math.degrees(arc.sweep_rad)) > MIN_CIRCLE_SWEEP_DEG:
            return Mark("circle", (to_complex(arc.centre),), arc.radius, score=PIN_SCORE)
        if edge.shape == "curve" and abs(math.degrees(arc.sweep_rad)) < MAX_LINE_SWEEP_DEG:
            return Mark("line", polyline.endpoints)
        return Mark("arc", get_arc_points(arc), arc.radius)
    if edge.shape == "curve":
        if is_ring(polyline):
            outline = Outline.from_polyline(polyline)
            if outline.circle_score:
                return Mark("circle", (outline.centre,), outline.radius, score=PIN_SCORE)
        return Mark("curve", smooth_curve(edge.points))
    return Mark("unexplained", tuple(edge.points.tolist()), score=0.0)


def detect_circles(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield the circles in `ink`, of one stroke or several."""
    for loop in ink.stroke_index.loops:
        edges = ink.get_edges(loop.stroke_ids)
        if loop.circle_score and not edges[0].is_dot:
            score = max(score_isolated_outline(loop.circle_score), 0.1)
            yield create_hypothesis(ink, Mark("circle", (loop.centre,), loop.radius, score=score), edges)


def detect_spirals(ink: FigureInk) -> Iterator[MarkHypothesis]:
    """Yield the strokes of `ink` that wind outwards from one of their ends."""
    for index, polyline in enumerate(ink.stroke_index.polylines):
        if polyline.size > MIN_SPIRAL_SIZE and polyline.length > 1.5 * polyline.size:
            for points in polyline.points, polyline.points[::-1]:
                if mark := _fit_spiral(resample_polyline(points, SPIRAL_POINT_COUNT)):
                    yield create_hypothesis(ink, mark, ink.get_edges([index]), bonus=SPIRAL_BONUS)


def _fit_spiral(points: ComplexPoints) -> Mark | None:
    """Return the spiral that starts at the first of `points`, or None."""
    steps = np.diff(points)
    rotations = np.abs(np.cumsum(np.angle(steps[1:] * steps[:-1].conj())))
    if rotations.max() < 2 * np.pi * SPIRAL_REVOLUTION_SCORE_RANGE[1]:
        return None
    first_revolution = Polyline(points[: int((rotations > 1.5 * np.pi).argmax()) + 2], frozenset())
    centre = (first_revolution.midpoint + complex(points[0])) / 2
    radii = np.abs(points - centre)
    angles = np.unwrap(np.angle(points - centre))
    angles = np.abs(angles - angles[0])
    last = int((angles > angles.max() - 0.15).argmax())
    previous = int((angles > angles[last] - 2 * np.pi).argmax())
    backward_angle = (np.abs(np.diff(angles)).sum() - angles[-1]) / 2
    is_growing = (
        radii[last] > MIN_SPIRAL_GROWTH_RATIOS[0] * radii[previous]
        and radii[last] > MIN_SPIRAL_GROWTH_RATIOS[1] * radii[(angles > np.pi).argmax()]
        and (np.maximum.accumulate(radii) - radii).max() < 0.3 * radii[last]
    )
    score = compute_ramp_score(angles[last] / (2 * np.pi), SPIRAL_REVOLUTION_SCORE_RANGE)
    if not (score and is_growing and backward_angle < 1):
        return None
    return Mark("spiral", (centre, complex(points[-1])), float(radii[last]), score=score)
