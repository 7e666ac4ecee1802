"""Fit the model that chooses among the readings of a label, sketch/reading/binding/context_model.json.

Usage: python -m benchmarks.fitting.label_context SHARED_DIRECTORY

The labels are those of the figures in SHARED_DIRECTORY/textbook and in benchmarks/accuracy/figures.jsonl,
synthesized from real strokes by SHARED_DIRECTORY/bench/figure_ink.py. Run it again after the label network
has been fitted, since it also calibrates that network's probabilities.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from tqdm import tqdm

from recognizer import Stroke
from recognizer.geometry import Floats
from recognizer.handwriting import parse_label
from sketch.reading.binding import context_model
from sketch.reading.binding.choices import choose_statements
from sketch.reading.binding.context_model import Features
from sketch.reading.binding.figures import sort_marks
from sketch.reading.extraction import extract_marks
from sketch.reading.symbols import builtin_library

OWN_FIGURES_PATH = Path(__file__).parents[1] / "accuracy/figures.jsonl"
HAND_COUNT, FOLD_COUNT = 4, 4
PRIOR_VARIANCE = 1.0  # of each weight, about its value in `PRIOR_WEIGHTS` or else 0
PRIOR_WEIGHTS = {
    "log probability": 1.0,
    "drawing": 1.0,
    "no target": -3.0,
    "high friction": -2.0,
    "habit": 2.0,
}
MIN_WEIGHT = 0.02  # smaller weights are not stored
LABELLED_MARKS = ("text", "dimension", "angle")


class Example(NamedTuple):
    """The alternatives of one label, with the last for a reading that is not listed."""

    figure_index: int
    features: Sequence[Features]
    is_correct: Sequence[bool]


def import_figure_ink(shared_directory: Path) -> Any:
    """Return the module that synthesizes ink for a figure."""
    sys.path.append(str(shared_directory / "bench"))
    return import_module("figure_ink")


def load_figures(shared_directory: Path) -> list[list[Any]]:
    """Return the marks of each figure of the textbook and of `OWN_FIGURES_PATH`."""
    return [
        json.loads(line)["figure"]
        for path in (shared_directory / "textbook/problems.jsonl", OWN_FIGURES_PATH)
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def synthesize_figure(
    figure_ink: Any, figure: list[Any], seed: str
) -> tuple[list[Stroke], list[tuple[str, set[Stroke]]]]:
    """Return the strokes of `figure`, and the text and strokes of each of its labels."""
    synthesizer, label_counts = figure_ink.InkSynthesizer(seed), []
    draw_text = synthesizer.draw_text

    def record_text(text: str, *arguments: Any) -> list[Any]:
        traces = draw_text(text, *arguments)
        label_counts.append((text, len(traces)))
        return traces

    synthesizer.draw_text = record_text
    drawings = [
        [Stroke(trace[:, :2], trace[:, 2]) for trace in traces] for traces in synthesizer.draw_figure(figure)
    ]
    labelled = [drawing for mark, drawing in zip(figure, drawings, strict=True) if mark[0] in LABELLED_MARKS]
    labels = [
        (text, set(drawing[-count:])) for (text, count), drawing in zip(label_counts, labelled, strict=True)
    ]
    return [stroke for drawing in drawings for stroke in drawing], labels


def generate_examples(figure_ink: Any, figures: Sequence[list[Any]]) -> Iterator[Example]:
    """Yield an example for each label of `figures` that is found, in each of `HAND_COUNT` hands."""
    library = builtin_library()
    for figure_index, figure in enumerate(tqdm(figures, desc="reading", disable=None)):
        for hand_index in range(HAND_COUNT):
            strokes, labels = synthesize_figure(
                figure_ink, figure, f"label context {figure_index} {hand_index}"
            )
            sorted_marks = sort_marks(extract_marks(strokes, library, []))
            features = choose_statements(sorted_marks.statements, sorted_marks.index).features
            for mark, statements in sorted_marks.statements.items():
                text, label_strokes = max(labels, key=lambda label: len(label[1].intersection(mark.strokes)))
                is_found = 2 * len(label_strokes.intersection(mark.strokes)) > len(label_strokes)
                if is_found and (expected := parse_label(text)):
                    is_correct = [statement.reading.text == expected.text for statement in statements]
                    yield Example(figure_index, features[mark], [*is_correct, not any(is_correct)])


class Problem:
    """The conditional likelihood of `examples`, as a function of the weights of the features `names`."""

    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        column_indices = {name: index for index, name in enumerate(names)}
        rows = [features for example in examples for features in example.features]
        values, row_indices, columns = zip(
            *(
                (float(value), index, column_indices[name])
                for index, row in enumerate(rows)
                for name, value in row.items()
            ),
            strict=True,
        )
        self.matrix = csr_array((values, (row_indices, columns)), (len(rows), len(names)))
        self.is_correct = np.concatenate([example.is_correct for example in examples])
        self.example_indices = np.repeat(
            np.arange(len(examples)), [len(example.features) for example in examples]
        )
        self.prior = np.array([PRIOR_WEIGHTS.get(name, 0.0) for name in names])

    def compute_probabilities(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the probability of each alternative, and that of the correct ones of each example."""
        scores = np.exp(self.matrix @ weights)
        probabilities = scores / np.bincount(self.example_indices, scores)[self.example_indices]
        return probabilities, np.bincount(self.example_indices, probabilities * self.is_correct)

    def fit_weights(self) -> Floats:
        """Return the weights of maximum posterior probability."""

        def compute_loss(weights: Floats) -> tuple[float, Floats]:
            probabilities, likelihoods = self.compute_probabilities(weights)
            residuals = probabilities * (1 - self.is_correct / likelihoods[self.example_indices])
            offsets = (weights - self.prior) / PRIOR_VARIANCE
            loss = -np.log(likelihoods).sum() + offsets @ (weights - self.prior) / 2
            return loss, self.matrix.T @ residuals + offsets

        return minimize(compute_loss, self.prior, jac=True, method="L-BFGS-B").x


def report_held_out_accuracy(examples: Sequence[Example], names: Sequence[str]) -> None:
    """Print the errors on figures that are left out of the fit, with the prior and the fitted weights."""
    prior_likelihoods, likelihoods = [], []
    for fold_index in range(FOLD_COUNT):
        training, test = (
            Problem(
                [
                    example
                    for example in examples
                    if (example.figure_index % FOLD_COUNT == fold_index) == is_test
                ],
                names,
            )
            for is_test in (False, True)
        )
        prior_likelihoods += test.compute_probabilities(training.prior)[1].tolist()
        likelihoods += test.compute_probabilities(training.fit_weights())[1].tolist()
    for title, values in ("prior", np.array(prior_likelihoods)), ("fitted", np.array(likelihoods)):
        print(
            f"{title}: of {len(values)} held-out labels, {np.mean(values < 0.5):.2%} give the right text "
            f"under 0.5 and {np.mean(values < 0.05):.2%} under 0.05; "
            f"log loss {-np.log(values).mean():.4f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared_directory = parser.parse_args().shared
    examples = list(generate_examples(import_figure_ink(shared_directory), load_figures(shared_directory)))
    names = sorted({name for example in examples for features in example.features for name in features})
    report_held_out_accuracy(examples, names)
    weights = zip(names, Problem(examples, names).fit_weights().round(2).tolist(), strict=True)
    stored_weights = {name: weight for name, weight in weights if abs(weight) >= MIN_WEIGHT}
    text = json.dumps(stored_weights, ensure_ascii=False, indent=0)
    Path(context_model.__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
