"""Measure the error rates of the semantic network methods.

Usage: python -m benchmarks.accuracy.network INK_DIRECTORY

Each writer in turn supplies three upright examples of every engineering symbol, and the others supply the
queries. A drawing is correctly segmented if it has its class's number of lines and arcs.
"""

import random

import numpy as np

from benchmarks.accuracy.labelled_ink import PRIMITIVE_COUNTS, Sample, load_dataset, parse_ink_directory
from recognizer import Library
from recognizer.geometry.primitives import count_primitives
from recognizer.segmentation import segment_drawing

EXAMPLE_COUNT = 3
QUERIES_PER_WRITER = 200


def print_report(samples: list[Sample], method: str) -> None:
    rng, rows = random.Random(0), []
    for training_writer in sorted({sample.writer for sample in samples}):
        library = Library(method=method)
        for label in sorted({sample.label for sample in samples}):
            training_samples = [
                sample for sample in samples if (sample.writer, sample.label) == (training_writer, label)
            ]
            library.teach(label, [sample.drawing for sample in rng.sample(training_samples, EXAMPLE_COUNT)])
        query_samples = [sample for sample in samples if sample.writer != training_writer]
        for label, _, drawing in rng.sample(query_samples, QUERIES_PER_WRITER):
            is_incorrect = [match.name for match in library.rank(drawing)[:1]] != [label]
            rows.append(
                (
                    is_incorrect,
                    count_primitives(segment_drawing(drawing)) == PRIMITIVE_COUNTS["engineering"].get(label),
                )
            )
    errors, segmented_mask = np.transpose(rows)
    print(
        f"{method}: {errors.mean():.1%} error, "
        f"{errors[segmented_mask].mean():.1%} on the {segmented_mask.sum()} "
        f"correctly segmented of {len(rows)}"
    )


if __name__ == "__main__":
    engineering_samples = load_dataset(parse_ink_directory(__doc__), "engineering")
    for name in "network", "network-ordered":
        print_report(engineering_samples, name)
