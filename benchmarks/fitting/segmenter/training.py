"""Fitting of the costs to maximize the likelihood of each stroke's known segmentation.

A segmentation's likelihood is proportional to exp(-cost): a semi-Markov conditional random field.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from tqdm import trange

from benchmarks.fitting.segmenter.augmentation import LabelledStroke
from recognizer.geometry import Floats, Indices
from recognizer.segmentation.alternatives import MAX_CANDIDATE_COUNT
from recognizer.segmentation.costs import ARC, DROP_HEAD, DROP_TAIL, LINE, Layers, compute_interval_features
from recognizer.segmentation.resampling import ResampledStroke

HIDDEN_LAYER_SIZES = 40, 24
BOUNDARY_TOLERANCE_RATIO = 0.12  # fraction of the shorter adjacent primitive's length
BATCH_SIZE = 48
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.03


@dataclass(frozen=True)
class TrainingCase:
    """The candidate spans of one stroke, with masks of each span's allowed and correct cost types."""

    starts: Indices
    ends: Indices
    features: NDArray[np.float32]
    allowed_mask: NDArray[np.bool_]
    correct_mask: NDArray[np.bool_]


def build_case(labelled_stroke: LabelledStroke) -> TrainingCase | None:
    """Return the training case for `labelled_stroke`.

    Return None if it is a dot, has too many candidates, or has no correct segmentation among them.
    """
    resampled_stroke = ResampledStroke.from_stroke(labelled_stroke.stroke)
    if len(resampled_stroke.points) < 3 or len(resampled_stroke.candidate_indices) > MAX_CANDIDATE_COUNT:
        return None
    arc_lengths = resampled_stroke.get_breakpoint_arc_lengths()
    starts, ends = np.triu_indices(len(arc_lengths), 1)
    features, allowed_mask = compute_interval_features(resampled_stroke, starts, ends)
    boundaries = np.interp(
        labelled_stroke.boundaries, resampled_stroke.sample_indices, resampled_stroke.arc_lengths
    )
    lengths = np.diff(boundaries)
    tolerances = BOUNDARY_TOLERANCE_RATIO * np.minimum(np.append(lengths, np.inf), np.append(np.inf, lengths))
    distances = np.abs(arc_lengths - boundaries[:, None])
    near_mask = distances <= np.maximum(tolerances, distances.min(axis=1) + 1)[:, None]
    near_mask[1:-1, [0, -1]] = False
    near_mask &= distances <= distances.min(axis=0)
    # A hook may remain part of its primitive.
    near_mask[0, : distances[0].argmin()] = near_mask[-1, distances[-1].argmin() :] = True
    correct_mask = np.zeros_like(allowed_mask)
    for primitive_index, is_arc in enumerate(labelled_stroke.arc_flags):
        correct_mask[ARC if is_arc else LINE] |= (
            near_mask[primitive_index, starts] & near_mask[primitive_index + 1, ends]
        )
    correct_mask[DROP_HEAD], correct_mask[DROP_TAIL] = near_mask[0, starts], near_mask[-1, ends]
    span_mask = allowed_mask[LINE] | allowed_mask[ARC]
    case = TrainingCase(
        starts[span_mask],
        ends[span_mask],
        features.T[span_mask].astype("f4"),
        allowed_mask[:, span_mask],
        (allowed_mask & correct_mask)[:, span_mask],
    )
    return case if _compute_marginals([case], case.correct_mask * 1.0)[1][0] > 0 else None


def fit_layers(cases: Sequence[TrainingCase], epoch_count: int, rng: Generator) -> Layers:
    """Return layers fitted to `cases` by Adam with weight decay, on batches of strokes of similar length."""
    sizes = cases[0].features.shape[1], *HIDDEN_LAYER_SIZES, 4
    layers = [
        rng.normal(0, input_count**-0.5, (output_count, input_count + 1)).astype("f4")
        for input_count, output_count in pairwise(sizes)
    ]
    first_moments, second_moments = [0 * layer for layer in layers], [0 * layer for layer in layers]
    step, step_count = 0, epoch_count * len(cases) / BATCH_SIZE
    for _ in trange(epoch_count, desc="fitting", disable=None):
        order = np.argsort([case.ends[-1] * rng.uniform(1, 1.5) for case in cases])
        for batch_start in rng.permutation(range(0, len(cases), BATCH_SIZE)):
            step += 1
            learning_rate = LEARNING_RATE * min(step / 100, max(0.01, 1 - step / step_count))
            gradients = _compute_gradients(
                [cases[k] for k in order[batch_start : batch_start + BATCH_SIZE]], layers
            )
            for layer, gradient, first_moment, second_moment in zip(
                layers, gradients, first_moments, second_moments, strict=True
            ):
                first_moment += 0.1 * (gradient - first_moment)
                second_moment += 0.01 * (gradient**2 - second_moment)
                layer -= learning_rate * (
                    first_moment / (np.sqrt(second_moment / (1 - 0.99**step)) + 1e-6) + WEIGHT_DECAY * layer
                )
    return [layer.astype(float) for layer in layers]


def _compute_gradients(
    cases: Sequence[TrainingCase], layers: Sequence[NDArray[np.float32]]
) -> list[NDArray[np.float32]]:
    """Return the gradients of the negative log likelihood with respect to `layers`, by backpropagation."""
    activations = [np.vstack([case.features for case in cases])]
    for layer in layers[:-1]:
        activations.append(np.maximum(activations[-1] @ layer[:, :-1].T + layer[:, -1], 0))
    costs = (activations[-1] @ layers[-1][:, :-1].T + layers[-1][:, -1]).T.astype(float)
    weights = np.exp(-np.clip(costs, -30, 60))
    correct_marginals, _ = _compute_marginals(
        cases, weights * np.hstack([case.correct_mask for case in cases])
    )
    all_marginals, _ = _compute_marginals(cases, weights * np.hstack([case.allowed_mask for case in cases]))
    gradient, gradients = ((correct_marginals - all_marginals).T / len(cases)).astype("f4"), []
    for layer, activation in zip(layers[::-1], activations[::-1], strict=True):
        gradients.append(np.column_stack([gradient.T @ activation, gradient.sum(axis=0)]))
        gradient = (gradient @ layer[:, :-1]) * (activation > 0)
    return gradients[::-1]


def _compute_marginals(cases: Sequence[TrainingCase], weights: Floats) -> tuple[Floats, Floats]:
    """Return each cost's marginal probability and each stroke's partition function, by forward-backward."""
    case_indices = np.repeat(np.arange(len(cases)), [len(case.ends) for case in cases])
    starts, ends = np.hstack([case.starts for case in cases]), np.hstack([case.ends for case in cases])
    last_indices, size = np.array([case.ends[-1] for case in cases]), ends.max() + 1
    primitive_weights = weights[LINE] + weights[ARC]
    head_weights, tail_weights = (
        weights[DROP_HEAD] + (starts == 0),
        weights[DROP_TAIL] + (ends == last_indices[case_indices]),
    )
    transitions = np.zeros((len(cases), size, size))
    transitions[case_indices, starts, ends] = primitive_weights
    forward, backward = np.zeros((2, len(cases), size))
    np.add.at(forward, (case_indices, ends), head_weights * primitive_weights)
    np.add.at(backward, (case_indices, starts), primitive_weights * tail_weights)
    for k in range(1, size):
        forward[:, k] += np.einsum("ij,ij->i", forward, transitions[:, :, k])
        backward[:, -1 - k] += np.einsum("ij,ij->i", backward, transitions[:, -1 - k])
    prefix_weights, suffix_weights = (
        forward[case_indices, starts] + head_weights,
        backward[case_indices, ends] + tail_weights,
    )
    totals = np.bincount(case_indices, prefix_weights * primitive_weights * tail_weights)
    context_weights = prefix_weights * suffix_weights
    marginals = weights * [
        context_weights,
        context_weights,
        primitive_weights * suffix_weights,
        prefix_weights * primitive_weights,
    ]
    return marginals / (totals[case_indices] + 1e-300), totals
