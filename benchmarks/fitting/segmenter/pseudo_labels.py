"""Pseudo-labelling of real ink by the segmenter, constrained by each symbol's known primitive count."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from benchmarks.fitting.segmenter.augmentation import LabelledStroke
from benchmarks.fitting.segmenter.figures import sample_log_uniform
from recognizer.geometry import Drawing
from recognizer.geometry.planar import to_complex_points
from recognizer.geometry.primitives import PrimitiveCounts
from recognizer.segmentation.alternatives import find_alternative_segmentations
from recognizer.segmentation.costs import Layers

ZIGZAG_CLASSES = {("engineering", "spring"), ("circuits", "Resistor")}  # any number of lines


def label_drawing(
    drawing: Drawing, expected_count: PrimitiveCounts | None, layers: Layers
) -> Iterator[LabelledStroke]:
    """Yield the strokes of `drawing` in the lowest-cost segmentation with `expected_count`.

    If `expected_count` is None, any segmentation without arcs qualifies. A drawing with no plausible such
    segmentation is assumed to differ from its class, and yields nothing.
    """
    matching_segmentations = [
        segmentation
        for actual_count, segmentation in find_alternative_segmentations(drawing, layers).items()
        if actual_count == (expected_count or (actual_count[0], 0))
    ]
    if not matching_segmentations:
        return
    for stroke, stroke_segmentation in zip(
        drawing,
        min(matching_segmentations, key=lambda segmentation: segmentation.excess_cost).stroke_segmentations,
        strict=True,
    ):
        if spans := stroke_segmentation.spans:
            boundaries = np.array(stroke_segmentation.resampled_stroke.sample_indices, float)[
                [spans[0].first_index, *(span.last_index for span in spans)]
            ]
            t_ms = np.zeros(len(stroke)) if stroke.t_ms is None else stroke.t_ms
            yield LabelledStroke(
                to_complex_points(stroke.xy), t_ms, boundaries, tuple(span.is_arc for span in spans)
            )


def augment_stroke(labelled_stroke: LabelledStroke, rng: Generator) -> LabelledStroke:
    """Return `labelled_stroke` with a random scale, rotation, sample rate and direction."""
    if rng.random() < 0.5 and np.ptp(labelled_stroke.t_ms) > 0:
        labelled_stroke = labelled_stroke.resample_at_rate(rng.choice([40, 60, 100, 250, 1000]))
    points = labelled_stroke.points * sample_log_uniform(rng, 0.45, 3.5) * np.exp(1j * rng.uniform(0, 7))
    t_ms = labelled_stroke.t_ms * rng.choice([0, sample_log_uniform(rng, 0.7, 2)], p=[0.1, 0.9])
    labelled_stroke = replace(
        labelled_stroke, points=np.round(points) if rng.random() < 0.5 else points, t_ms=t_ms
    )
    return labelled_stroke.reverse_direction() if rng.random() < 0.2 else labelled_stroke
