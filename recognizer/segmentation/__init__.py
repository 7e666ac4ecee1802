"""Segmentation of strokes into lines and arcs.

resampling     decimation of pen samples, and detection of candidate cuts
fitting        least-squares lines and circles
features       features of the ink between two candidates
costs          the cost of that ink as a line or as an arc
optimizer      the minimum-cost path through the candidates
retraces       removal of retraced lines
strokes        segmentation of finished strokes
incremental    segmentation of a stroke in progress
alternatives   near-optimal segmentations, for a matcher that expects other primitive counts
paper          the segmenter of Calhoun et al., which the other modules do not use
"""

from recognizer.segmentation.incremental import LiveSegmenter
from recognizer.segmentation.strokes import (
    FittedInterval,
    compute_fitted_intervals,
    cuts,
    fit,
    segment,
    segment_drawing,
)

__all__ = [
    "FittedInterval",
    "LiveSegmenter",
    "compute_fitted_intervals",
    "cuts",
    "fit",
    "segment",
    "segment_drawing",
]
