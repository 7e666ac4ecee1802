"""The cost of an interval of ink as a line or an arc, and the cost of dropping adjacent ink as a hook.

A small neural network maps features to costs. `benchmarks.fitting.segmenter` fits its weights.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats, Indices
from recognizer.segmentation.features import extract_features
from recognizer.segmentation.resampling import ResampledStroke

type Layers = Sequence[Floats]  # each has one row per output: its weights, then its bias

LINE, ARC, DROP_HEAD, DROP_TAIL = range(4)
CONTEXT_CANDIDATE_COUNT = 4  # on each side of an interval; also the most candidates that a hook can span
# Hard limits on a primitive's RMS distance from its ink, as a fraction of the arc length.
MAX_LINE_ERROR = 0.05
MAX_ARC_ERROR = 0.034
MAX_RADIAL_ERROR = 0.22  # as a fraction of the ink's RMS radius, since a coil is long but compact
MIN_CHORD_RATIO = 0.5  # equal intervals of a line or circle have equal chords; ink that reverses does not
MAX_HOOK_RATIO = 0.3  # of the adjacent primitive's length
MAX_STRAY_LENGTH = 50.0  # arc length that a few stray samples can add beside a primitive of any length


@cache
def load_cost_layers() -> Layers:
    """Return the network layers stored in costs.json."""
    return [np.array(layer) for layer in json.loads(files(__package__).joinpath("costs.json").read_text())]


def compute_interval_features(
    resampled_stroke: ResampledStroke, starts: Indices, ends: Indices
) -> tuple[Floats, NDArray[np.bool_]]:
    """Return the features of the intervals between the breakpoint indices `starts` and `ends`.

    The second result is a mask of the costs that each interval allows: LINE, ARC, DROP_HEAD and DROP_TAIL.
    """
    arc_lengths = resampled_stroke.get_breakpoint_arc_lengths()
    last_index = len(arc_lengths) - 1
    start, end = arc_lengths[starts], arc_lengths[ends]
    context_start, context_end = (
        arc_lengths[np.maximum(starts - CONTEXT_CANDIDATE_COUNT, 0)],
        arc_lengths[np.minimum(ends + CONTEXT_CANDIDATE_COUNT, last_index)],
    )
    features, fits = extract_features(resampled_stroke, context_start, start, end, context_end)
    length = end - start
    max_hook_length = np.maximum(MAX_HOOK_RATIO * length, np.minimum(MAX_STRAY_LENGTH, 2 * length))
    chords = np.abs(fits.offsets[5:-1] - fits.offsets[1:-5])  # each spans a quarter of the interval
    max_radial_error = (
        MAX_RADIAL_ERROR**2 * fits.variance * (chords.min(axis=0) > MIN_CHORD_RATIO * chords.max(axis=0))
    )
    return features, np.array(
        [
            (fits.line_error < np.minimum(MAX_LINE_ERROR**2, max_radial_error)) | (ends == starts + 1),
            fits.arc_error < np.minimum(MAX_ARC_ERROR**2, max_radial_error),
            (starts > 0) & (starts <= CONTEXT_CANDIDATE_COUNT) & (start < max_hook_length),
            (ends < last_index)
            & (ends >= last_index - CONTEXT_CANDIDATE_COUNT)
            & (arc_lengths[last_index] - end < max_hook_length),
        ]
    )


def compute_interval_costs(
    resampled_stroke: ResampledStroke, starts: Indices, ends: Indices, layers: Layers
) -> Iterator[tuple[int, int, float, float, float, float]]:
    """Return (start, end, LINE, ARC, DROP_HEAD, DROP_TAIL) for each interval that can be a primitive.

    A cost that is not allowed is infinite.
    """
    activations, is_allowed = compute_interval_features(resampled_stroke, starts, ends)
    feasible_indices = (is_allowed[LINE] | is_allowed[ARC]).nonzero()[0]
    activations = activations.take(feasible_indices, 1)
    for layer in layers[:-1]:
        activations = np.maximum(layer[:, :-1] @ activations + layer[:, -1:], 0)
    costs = np.where(
        is_allowed.take(feasible_indices, 1), layers[-1][:, :-1] @ activations + layers[-1][:, -1:], np.inf
    )
    return zip(
        starts[feasible_indices].tolist(), ends[feasible_indices].tolist(), *costs.tolist(), strict=True
    )
