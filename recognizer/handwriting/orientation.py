"""Runs the network on a label at each baseline angle that it may have, and with small distortions."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.geometry.stroke import Drawing
from recognizer.handwriting.features import Polyline, compute_features
from recognizer.handwriting.network import NetworkOutput, run_network

MAX_STROKE_COUNT = 100
MAX_COORDINATE = 1e9
MAX_ANGLE_RAD = math.radians(110)  # text is never upside down
ANGLE_TOLERANCE_RAD = math.radians(12)  # the network reads text this far from horizontal at full accuracy
MIN_ELONGATION = 1.5  # the ratio of principal axes above which the longer one suggests the baseline
ROTATED_PRIOR = 0.5  # relative to horizontal text
COMPACT_ROTATED_PRIOR = 0.05  # the same for ink that is not elongated: many shapes resemble a rotated letter
DISTORTION_FRAME_BUDGET = 90  # bounds the time spent on a long label; a character has about 7 frames
BOUNCE_TOLERANCE = 0.09  # the size of a bounce and its distance from a stroke, in capital heights
DISTORTIONS = ((1.15, 0.12), (0.87, -0.12))  # horizontal stretch and shear


@dataclass(frozen=True)
class OrientedOutput:
    """The network's output for ink whose baseline is assumed to lie at `rotation_rad`."""

    output: NetworkOutput
    rotation_rad: float
    prior: float

    @property
    def weight(self) -> float:
        """The unnormalized probability that the ink is text at this angle."""
        return self.prior * self.output.text_probability


def to_polylines(strokes: Drawing) -> list[Polyline]:
    """Return the points of `strokes`, or an empty list if they are too many or too large for a label."""
    if len(strokes) > MAX_STROKE_COUNT or any(np.abs(stroke.xy).max() > MAX_COORDINATE for stroke in strokes):
        return []
    return [stroke.xy.view(np.complex128)[:, 0] for stroke in strokes]


def run_orientations(polylines: Sequence[Polyline]) -> list[OrientedOutput]:
    """Return the outputs for horizontal text and, unless it clearly is that, for up to two other angles."""
    if not polylines or (features := compute_features(polylines)) is None:
        return []
    horizontal = run_network(features)
    outputs = [OrientedOutput(horizontal, 0.0, 1.0)]
    if horizontal.text_probability > 0.9 and abs(horizontal.angle_rad) < ANGLE_TOLERANCE_RAD:
        return outputs
    axis_rad, elongation = _compute_principal_axis(polylines)
    prior = ROTATED_PRIOR if elongation > MIN_ELONGATION else COMPACT_ROTATED_PRIOR
    # The principal axis is more precise for long text, but only the network knows the direction of reading.
    axis_rad += math.pi * round((horizontal.angle_rad - axis_rad) / math.pi)
    for angle_rad in (
        [axis_rad, horizontal.angle_rad] if elongation > MIN_ELONGATION else [horizontal.angle_rad]
    ):
        is_new = all(abs(angle_rad - tried.rotation_rad) > ANGLE_TOLERANCE_RAD for tried in outputs)
        if is_new and abs(angle_rad) <= MAX_ANGLE_RAD:
            rotation = cmath.rect(1, -angle_rad)
            if features := compute_features([polyline * rotation for polyline in polylines]):
                outputs.append(OrientedOutput(run_network(features), angle_rad, prior))
    return outputs


def run_distortions(polylines: Sequence[Polyline], oriented: OrientedOutput) -> list[NetworkOutput]:
    """Return the outputs for as many of `DISTORTIONS` as `DISTORTION_FRAME_BUDGET` allows."""
    distortion_count = DISTORTION_FRAME_BUDGET // len(oriented.output.logits)
    horizontal = [polyline * cmath.rect(1, -oriented.rotation_rad) for polyline in polylines]
    variants = (
        compute_features([stretch * z.real + complex(shear, 1) * z.imag for z in horizontal])
        for stretch, shear in DISTORTIONS[:distortion_count]
    )
    return [run_network(features) for features in variants if features]


def run_without_bounces(polylines: Sequence[Polyline], oriented: OrientedOutput) -> list[NetworkOutput]:
    """Return the output for the ink without the dots at the ends of other strokes, if there are such dots.

    Such a dot is either a decimal point or a bounce of the pen.
    """
    tolerance = BOUNCE_TOLERANCE * oriented.output.height
    is_dot = [np.abs(polyline - polyline[0]).max() < tolerance for polyline in polylines]
    endpoints = np.array(
        [polyline[[0, -1]] for polyline, dot in zip(polylines, is_dot, strict=True) if not dot]
    )
    remaining = [
        polyline * cmath.rect(1, -oriented.rotation_rad)
        for polyline, dot in zip(polylines, is_dot, strict=True)
        if not (dot and (np.abs(endpoints - polyline[0]) < tolerance).any())
    ]
    features = compute_features(remaining) if len(remaining) < len(polylines) else None
    return [run_network(features)] if features else []


def _compute_principal_axis(polylines: Sequence[Polyline]) -> tuple[float, float]:
    """Return the angle of the ink's principal axis, and the ratio of its deviations along and across that."""
    middles = np.concatenate([(polyline[1:] + polyline[:-1]) / 2 for polyline in polylines])
    segments = np.concatenate([np.diff(polyline) for polyline in polylines])
    lengths = np.abs(segments)
    offsets = middles - np.average(middles, weights=lengths)
    moment = complex(np.average(offsets**2 + segments**2 / 12, weights=lengths))
    variance = float(np.average(np.abs(offsets) ** 2 + lengths**2 / 12, weights=lengths))
    return cmath.phase(moment) / 2, math.sqrt((variance + abs(moment)) / max(variance - abs(moment), 1e-12))
