"""Strokes with known primitives, and simulation of hand and device noise on them."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from benchmarks.fitting.segmenter.figures import TurtlePath, sample_log_uniform, sample_signed_uniform
from recognizer import Stroke
from recognizer.geometry import Floats
from recognizer.geometry.planar import ComplexPoints


@dataclass(frozen=True)
class LabelledStroke:
    points: ComplexPoints
    t_ms: Floats
    boundaries: Floats  # fractional sample indices of the first primitive's start and each primitive's end
    arc_flags: tuple[bool, ...]

    @property
    def stroke(self) -> Stroke:
        return Stroke(np.column_stack([self.points.real, self.points.imag]), self.t_ms)

    def resample_at_indices(self, sample_indices: Floats) -> LabelledStroke:
        original_indices = np.arange(len(self.points))
        points, t_ms = (
            np.interp(sample_indices, original_indices, self.points),
            np.interp(sample_indices, original_indices, self.t_ms),
        )
        return LabelledStroke(
            points,
            t_ms,
            np.interp(self.boundaries, sample_indices, np.arange(len(sample_indices))),
            self.arc_flags,
        )

    def resample_at_rate(self, rate_hz: float) -> LabelledStroke:
        t_ms = np.maximum.accumulate(self.t_ms) + 1e-3 * np.arange(len(self.t_ms))
        sample_times_ms = np.linspace(t_ms[0], t_ms[-1], max(3, round((t_ms[-1] - t_ms[0]) * rate_hz / 1000)))
        return replace(self, t_ms=t_ms).resample_at_indices(
            np.interp(sample_times_ms, t_ms, np.arange(len(t_ms)))
        )

    def reverse_direction(self) -> LabelledStroke:
        boundaries = len(self.points) - 1 - self.boundaries[::-1]
        return LabelledStroke(self.points[::-1], -self.t_ms[::-1], boundaries, self.arc_flags[::-1])


def simulate_drawing(figure: TurtlePath, rng: Generator) -> LabelledStroke:
    """Return `figure` as a stroke with random jitter, and with or without deceleration at its corners."""
    points = np.array(figure.points) * cmath.exp(1j * rng.uniform(0, math.tau))
    arc_lengths = np.concatenate([[0], np.cumsum(np.abs(np.diff(points)))])
    t_ms = np.concatenate(
        [[0], np.cumsum(np.diff(arc_lengths) / _simulate_speeds(arc_lengths, figure.corners, rng))]
    )
    jitter = min(rng.choice([0, 0.5, 1, 1.5]), arc_lengths[-1] / len(figure.arc_flags) / 45)
    for wavelength, amplitude in (
        (sample_log_uniform(rng, 200, 500), 1.2),
        (sample_log_uniform(rng, 70, 140), 0.4),
        (arc_lengths[-1] * 0.7, 0.8),
    ):
        phases = math.tau * (arc_lengths[:, None] / wavelength + rng.random(2))
        points = points + jitter * amplitude * (np.sin(phases) @ [1, 1j])
    labelled_stroke = LabelledStroke(
        points, t_ms, np.array(figure.boundaries, float), tuple(figure.arc_flags)
    ).resample_at_rate(250)
    if not jitter and not any(figure.arc_flags) and rng.random() < 0.1:
        # Vertices only, as in program-generated ink.
        return labelled_stroke.resample_at_indices(labelled_stroke.boundaries)
    if jitter:
        # Smoothing rounds the corners.
        smoothing_sigma = rng.uniform(0.1, min(4, np.diff(labelled_stroke.boundaries).min() / 9 + 0.1))
        labelled_stroke = replace(
            labelled_stroke, points=gaussian_filter1d(labelled_stroke.points, smoothing_sigma, mode="nearest")
        )
    min_duration_ms = 4 * np.diff(labelled_stroke.boundaries).min()
    labelled_stroke = labelled_stroke.resample_at_rate(
        max(rng.choice([40, 60, 120, 120, 200, 1000]), 4000 / min_duration_ms)
    )
    noise = rng.normal(0, 0.2 * jitter, (len(labelled_stroke.points), 2)) @ [1, 1j]
    return replace(labelled_stroke, points=labelled_stroke.points + noise)


def _simulate_speeds(arc_lengths: Floats, corners: list[int], rng: Generator) -> Floats:
    """Return the speed between each point and the next, in page units per millisecond."""
    midpoints, base_speed = (arc_lengths[1:] + arc_lengths[:-1]) / 2, sample_log_uniform(rng, 0.15, 0.9)
    if rng.random() < 0.25:
        return np.full(len(midpoints), base_speed)
    corner_positions = np.unique(arc_lengths[[*corners, -1]])
    section_indices = np.clip(np.searchsorted(corner_positions, midpoints) - 1, 0, len(corner_positions) - 2)
    lengths = np.diff(corner_positions)[section_indices]
    fractions = (midpoints - corner_positions[section_indices]) / lengths
    min_speeds = np.interp(
        midpoints, corner_positions, [sample_log_uniform(rng, 0.04, 0.5) for _ in corner_positions]
    )
    speeds = base_speed * (lengths / 150) ** 0.45 * (min_speeds + np.abs(np.sin(math.pi * fractions)) ** 0.6)
    return speeds * np.exp(
        rng.uniform(0, 0.4) * np.sin(midpoints / sample_log_uniform(rng, 15, 100) + rng.uniform(0, 7))
    )


def add_device_faults(labelled_stroke: LabelledStroke, rng: Generator) -> LabelledStroke:
    for _ in range(2):
        if rng.random() < 0.22:
            labelled_stroke = _add_hook(labelled_stroke, rng)
        labelled_stroke = labelled_stroke.reverse_direction()
    if rng.random() < 0.2 and len(labelled_stroke.points) > 12:
        labelled_stroke = _add_stall(labelled_stroke, rng)
    if rng.random() < 0.5:
        labelled_stroke = replace(labelled_stroke, points=np.round(labelled_stroke.points))
    if rng.random() < 0.1:
        labelled_stroke = replace(
            labelled_stroke,
            t_ms=labelled_stroke.t_ms // 16 * 16 if rng.random() < 0.6 else labelled_stroke.t_ms * 0,
        )
    return labelled_stroke.reverse_direction() if rng.random() < 0.5 else labelled_stroke


def _add_hook(labelled_stroke: LabelledStroke, rng: Generator) -> LabelledStroke:
    """Return `labelled_stroke` with outliers as its first samples, or with a short initial hook."""
    arc_lengths = np.concatenate([[0], np.cumsum(np.abs(np.diff(labelled_stroke.points)))])
    first_primitive_length = np.diff(
        np.interp(labelled_stroke.boundaries[:2], np.arange(len(arc_lengths)), arc_lengths)
    )[0]
    if first_primitive_length < 30 or len(arc_lengths) < 8 or labelled_stroke.boundaries[0] > 0:
        return labelled_stroke
    size = min(rng.uniform(5, 16), first_primitive_length / 4.5)
    direction = cmath.exp(
        1j * cmath.phase(np.interp(12, arc_lengths, labelled_stroke.points) - labelled_stroke.points[0])
    )
    step_ms, sample_count = max(1, float(np.median(np.diff(labelled_stroke.t_ms)))), rng.integers(1, 4)
    if rng.random() < 0.5 and labelled_stroke.boundaries[1] > 9:
        offset_directions = np.exp(1j * rng.uniform(0, math.tau, sample_count if rng.random() < 0.3 else 1))
        sizes = rng.uniform(0.35, 1, sample_count) if rng.random() < 0.5 else np.ones(sample_count)
        points = labelled_stroke.points.copy()
        points[:sample_count] += size * offset_directions * sizes
        return replace(
            labelled_stroke,
            points=points,
            boundaries=np.concatenate([[sample_count], labelled_stroke.boundaries[1:]]),
        )
    sample_count = max(sample_count, round(rng.uniform(0, 45) / step_ms))
    hook_vector = size * direction * cmath.exp(1j * math.radians(sample_signed_uniform(rng, 5, 140)))
    steps_back = np.arange(sample_count, 0, -1)
    points = np.concatenate(
        [labelled_stroke.points[0] + hook_vector * steps_back / sample_count, labelled_stroke.points]
    )
    return LabelledStroke(
        points,
        np.concatenate([labelled_stroke.t_ms[0] - step_ms * steps_back, labelled_stroke.t_ms]),
        labelled_stroke.boundaries + sample_count,
        labelled_stroke.arc_flags,
    )


def _add_stall(labelled_stroke: LabelledStroke, rng: Generator) -> LabelledStroke:
    """Return `labelled_stroke` with a pause of the hand, or a device dropout that may lose samples."""
    sample_indices = np.arange(len(labelled_stroke.points), dtype=float)
    stall_index = rng.choice([0, rng.integers(len(sample_indices) - 1)], p=[0.2, 0.8])
    if rng.random() < 0.4:
        labelled_stroke = labelled_stroke.resample_at_indices(
            np.sort(np.concatenate([sample_indices, np.full(rng.integers(5, 40), stall_index)]))
        )
        return replace(
            labelled_stroke,
            t_ms=np.arange(len(labelled_stroke.points)) * np.ptp(labelled_stroke.t_ms) / len(sample_indices),
        )
    next_boundary = labelled_stroke.boundaries[np.searchsorted(labelled_stroke.boundaries[:-1], stall_index)]
    dropped_mask = (
        (sample_indices > stall_index)
        & (sample_indices < next_boundary)
        & (np.abs(labelled_stroke.points - labelled_stroke.points[stall_index]) < 30)
    )
    dropped_mask &= (np.cumsum(~dropped_mask & (sample_indices > stall_index)) == 0) & (
        sample_indices < stall_index + len(sample_indices) / 8
    )
    labelled_stroke = replace(
        labelled_stroke, t_ms=labelled_stroke.t_ms + rng.uniform(100, 300) * (sample_indices > stall_index)
    )
    return (
        labelled_stroke.resample_at_indices(sample_indices[~dropped_mask])
        if rng.random() < 0.5
        else labelled_stroke
    )
