"""Fit the perceptual method's cost weights.

Usage: python -m benchmarks.fitting.perceptual INK_DIRECTORY

It trains on one-shot episodes of real ink, and also reports the error of each feature group alone.
"""

import random
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.accuracy.labelled_ink import load_dataset, parse_ink_directory
from recognizer.perceptual.method import ACCEPTANCE_SCORE, ERROR_WEIGHTS
from tests.recognizer.perceptual.helpers import train_method

DATASET_NAMES = ("engineering", "icons", "gates", "gestures", "statics")
WRITER_COUNT, QUERY_COUNT = 6, 50
ACCEPTED_PERCENTILE = 95  # of the correct matches in the engineering dataset; sets the scale of the costs


def build_episodes(ink_directory: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the errors of each shortlisted symbol and the index of the correct one, per query.

    Queries whose shortlist omits the correct symbol are skipped.
    """
    samples, rng = load_dataset(ink_directory, name), random.Random(0)
    penalties, correct_indices = [], []
    rng.shuffle(samples)
    for writer in sorted({sample.writer for sample in samples})[:WRITER_COUNT]:
        examples = {sample.label: sample.drawing for sample in samples if sample.writer == writer}
        method = train_method(**examples)
        for query in rng.sample(
            [s for s in samples if s.writer != writer and s.label in examples], QUERY_COUNT
        ):
            comparisons = method.compare_with_symbols(query.drawing)
            if query.label in comparisons:
                penalties.append([comparison.errors for comparison in comparisons.values()])
                correct_indices.append(list(comparisons).index(query.label))
    min_shortlist_size = min(map(len, penalties))
    valid_indices = [k for k in range(len(correct_indices)) if correct_indices[k] < min_shortlist_size]
    valid_penalties = np.array([penalties[k][:min_shortlist_size] for k in valid_indices])
    return valid_penalties, np.array(correct_indices)[valid_indices]


def fit_costs(ink_directory: Path) -> None:
    datasets = {name: build_episodes(ink_directory, name) for name in DATASET_NAMES}

    def compute_correct_costs(name: str, weights: np.ndarray) -> np.ndarray:
        penalties, correct_indices = datasets[name]
        return penalties[np.arange(len(correct_indices)), correct_indices] @ weights

    def compute_cross_entropy(weights: np.ndarray) -> float:
        return sum(
            np.mean(compute_correct_costs(name, weights) + logsumexp(-datasets[name][0] @ weights, axis=1))
            for name in DATASET_NAMES
        )

    print("current weights", ERROR_WEIGHTS)
    for title, feature_indices in {
        "all": (0, 1, 2, 3),
        "description only": (0, 1, 2),
        "ink only": (3,),
    }.items():
        weights = minimize(
            compute_cross_entropy,
            np.zeros(4),
            bounds=[(0, None if k in feature_indices else 0) for k in range(4)],
        ).x
        weights *= -np.log(ACCEPTANCE_SCORE) / np.percentile(
            compute_correct_costs("engineering", weights), ACCEPTED_PERCENTILE
        )
        errors = [
            f"{name} {100 * np.mean((penalties @ weights).argmin(axis=1) != correct_indices):.1f}"
            for name, (penalties, correct_indices) in datasets.items()
        ]
        print(f"{title}: costs {weights.round(2)}; error % within the shortlist: {', '.join(errors)}")


if __name__ == "__main__":
    fit_costs(parse_ink_directory(__doc__))
