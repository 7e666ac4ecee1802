"""Measure the default method's acceptance and rejection rates.

Usage: python -m benchmarks.accuracy.declining INK_DIRECTORY
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy.labelled_ink import parse_ink_directory
from recognizer import Library
from sketch.workbench.evaluation.samples import Sample, read_samples
from sketch.workbench.evaluation.scoring import build_folds

EXAMPLE_COUNT = 3
QUERIES_PER_WRITER = 20


def evaluate_queries(samples: list[Sample]) -> Iterator[tuple[bool, bool, bool, bool]]:
    """Yield (is correct, is accepted, is questionable, is rejected) for each query from `samples`.

    A query is rejected if no symbol is accepted when its own symbol is excluded.
    """
    for training_examples, queries in build_folds(samples, EXAMPLE_COUNT):
        library = Library()
        for label, drawings in training_examples.items():
            library.teach(label, drawings)
        for label, _, drawing in random.Random(0).choices(queries, k=QUERIES_PER_WRITER):
            for best_match in library.rank(drawing)[:1]:
                is_rejected = not library.resembles(drawing, but=label)
                yield (
                    best_match.name == label,
                    library.accepts(best_match),
                    best_match.questionable,
                    is_rejected,
                )


def print_report(ink_directory: Path) -> None:
    print(f"{'%':14}{'correct, accepted':>19}{'unknown, rejected':>20}{'questionable':>14}{'of errors':>11}")
    for path in sorted(ink_directory.glob("*.jsonl.gz")):
        samples = read_samples(path)
        if len({sample.label for sample in samples}) > 1:
            correct_mask, accepted_mask, questionable_mask, rejected_mask = np.array(
                list(evaluate_queries(samples))
            ).T
            flagged_errors = f"{questionable_mask[~correct_mask].sum()}/{(~correct_mask).sum()}"
            rate_columns = (
                f"{(correct_mask & accepted_mask).mean():19.0%}"
                f"{rejected_mask.mean():20.0%}{questionable_mask.mean():14.0%}"
            )
            print(f"{path.name.split('.')[0]:14}{rate_columns}{flagged_errors:>11}")


if __name__ == "__main__":
    print_report(parse_ink_directory(__doc__))
