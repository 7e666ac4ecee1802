"""Fit the match classifier's weights on synthetic symbols. No real ink is used.

    python -m benchmarks.fitting.judge

Run it after any change to the features in recognizer/appearance. It takes a few minutes and 3 GB.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax
from tqdm import trange

from benchmarks.fitting.synthetic_symbols import Rng, draw_design, generate_family
from recognizer import Example, Stroke, Symbol
from recognizer.appearance.alignment import MAX_ALIGNMENT_COUNT, align_candidates
from recognizer.appearance.match_features import MatchFeatures
from recognizer.appearance.template_index import TemplateIndex
from recognizer.library import match_classifier
from recognizer.library.match_classifier import MatchClassifier

EPISODE_COUNT = 1800  # each trains on two families, with one example per symbol, and queries each symbol once
FAMILY_SIZE = 5
HIDDEN_UNIT_COUNT = 32
EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 6, 32, 0.01, 0.3
PAIRWISE_LOSS_WEIGHT = 0.3  # of the loss on each pair alone, which calibrates scores across symbols
LABEL_NOISE = 0.02  # some synthetic symbols are identical to others in their family


def generate_episode(rng: Rng) -> Iterator[tuple[MatchFeatures, list[bool]]]:
    is_upright, example_noise_level = rng.random() < 0.5, rng.uniform(0.1, 1.5)
    designs = {
        str(index): design
        for index, design in enumerate(
            generate_family(rng, FAMILY_SIZE, is_upright) + generate_family(rng, FAMILY_SIZE, is_upright)
        )
    }
    template_index = TemplateIndex(
        Symbol(
            name, (Example(tuple(draw_design(design, rng, example_noise_level))),), any_angle=not is_upright
        )
        for name, design in designs.items()
    )
    for name, design in designs.items():
        angle = 0 if is_upright else rng.uniform(0, 2 * np.pi)
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        drawing = [Stroke(stroke.xy @ rotation) for stroke in draw_design(design, rng, rng.uniform(0.5, 1.8))]
        alignments, features = align_candidates(template_index.find_candidates(drawing))
        if len(alignments) == MAX_ALIGNMENT_COUNT:
            labels = [alignment.candidate.symbol.name == name for alignment in alignments]
            yield features._replace(point_features=features.point_features.astype("f2")), labels


def compute_gradient(model: MatchClassifier, features: MatchFeatures, labels: np.ndarray) -> MatchClassifier:
    """Return the gradient of the softmax ranking loss plus the logistic loss of each pair."""
    activations = model.compute_activations(features)
    log_odds = model.compute_log_odds(features, activations)
    probabilities = softmax(log_odds, 1)
    correct_probability = (probabilities * labels).sum(1, keepdims=True)
    output_gradient = probabilities * (correct_probability - labels) / (correct_probability + LABEL_NOISE)
    output_gradient = (
        (output_gradient + PAIRWISE_LOSS_WEIGHT * (expit(log_odds) - labels) / MAX_ALIGNMENT_COUNT)
        / len(log_odds)
    ).astype("f4")
    point_gradients = (output_gradient[..., None] * features.weights).reshape(-1, 1)
    activations = activations.reshape(-1, HIDDEN_UNIT_COUNT)
    hidden_gradients = (activations > 0) * point_gradients
    return MatchClassifier(
        features.point_features.reshape(len(hidden_gradients), -1).T
        @ hidden_gradients
        * model.output_weights,
        hidden_gradients.sum(0) * model.output_weights,
        point_gradients[:, 0] @ activations,
        np.tensordot(output_gradient, features.global_features, 2),
        output_gradient.sum(keepdims=True)[0],
    )


def fit_classifier(cases: list[tuple[MatchFeatures, list[bool]]], rng: Rng) -> MatchClassifier:
    """Return a classifier fitted to `cases` by AdamW.

    Training uses standardized features; the standardization is then folded into the weights.
    """
    sample = MatchFeatures(
        *(np.array(field, "f4") for field in zip(*(case[0] for case in cases[::40]), strict=True))
    )
    mean, deviation = (
        sample.point_features.mean((0, 1, 2), "f8"),
        sample.point_features.std((0, 1, 2), "f8") + 0.03,
    )
    mean, deviation = mean.astype("f4"), deviation.astype("f4")
    global_mean, global_deviation = (
        sample.global_features.mean((0, 1)),
        sample.global_features.std((0, 1)) + 0.01,
    )
    shapes = (len(mean), HIDDEN_UNIT_COUNT), HIDDEN_UNIT_COUNT, HIDDEN_UNIT_COUNT, len(global_mean), 1
    model = MatchClassifier(*(rng.normal(0, 0.07, shape).astype("f4") for shape in shapes))
    moments = [np.zeros((2, *values.shape)) for values in model]
    step_count = EPOCH_COUNT * len(cases) // BATCH_SIZE
    for step in trange(1, step_count + 1, desc="fitting", disable=None):
        batch_features, labels = zip(
            *(cases[k] for k in rng.integers(len(cases), size=BATCH_SIZE)), strict=True
        )
        point_features, weights, global_features = (
            np.array(field, "f4") for field in zip(*batch_features, strict=True)
        )
        features = MatchFeatures(
            (point_features - mean) / deviation, weights, (global_features - global_mean) / global_deviation
        )
        learning_rate = LEARNING_RATE * min(step / (0.1 * step_count), 1 - step / step_count)
        gradients = compute_gradient(model, features, np.array(labels))
        for values, parameter_gradient, moment in zip(model, gradients, moments, strict=True):
            moment += [0.1 * (parameter_gradient - moment[0]), 0.002 * (parameter_gradient**2 - moment[1])]
            values -= learning_rate * (
                moment[0] / np.sqrt(moment[1] / (1 - 0.998**step) + 1e-16) + WEIGHT_DECAY * values
            )
    hidden_weights, global_weights = (
        model.hidden_weights / deviation[:, None],
        model.global_weights / global_deviation,
    )
    return MatchClassifier(
        hidden_weights,
        model.hidden_bias - mean @ hidden_weights,
        model.output_weights,
        global_weights,
        model.bias - global_mean @ global_weights,
    )


def save_classifier(model: MatchClassifier) -> None:
    rounded_weights = {
        name: values.astype(float).round(4).tolist() for name, values in model._asdict().items()
    }
    Path(match_classifier.__file__).with_suffix(".json").write_text(json.dumps(rounded_weights) + "\n")


def main() -> None:
    rng = np.random.default_rng(0)
    cases = [
        case for _ in trange(EPISODE_COUNT, desc="drawing", disable=None) for case in generate_episode(rng)
    ]
    save_classifier(fit_classifier(cases, rng))


if __name__ == "__main__":
    main()
