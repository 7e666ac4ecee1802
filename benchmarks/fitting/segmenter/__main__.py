"""Fit the segmenter's cost network.

Usage: python -m benchmarks.fitting.segmenter INK_DIRECTORY [--hold-out]

The first pass trains on synthetic ink with known primitives. Later rounds add real ink, each drawing
labelled with the lowest-cost segmentation so far that has its symbol's number of lines and arcs.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks.accuracy.labelled_ink import PRIMITIVE_COUNTS, SCORED_LABELS, Sample, load_dataset
from benchmarks.fitting.segmenter.augmentation import LabelledStroke, add_device_faults, simulate_drawing
from benchmarks.fitting.segmenter.figures import FIGURE_GENERATORS
from benchmarks.fitting.segmenter.pseudo_labels import ZIGZAG_CLASSES, augment_stroke, label_drawing
from benchmarks.fitting.segmenter.training import TrainingCase, build_case, fit_layers
from recognizer.geometry.primitives import count_primitives
from recognizer.segmentation import costs
from recognizer.segmentation.alternatives import StrokeSegmentation
from recognizer.segmentation.optimizer import SegmentationOptimizer
from recognizer.segmentation.resampling import ResampledStroke

SYNTHETIC_STROKE_COUNT = 15_000
ROUND_EPOCHS = 4, 14


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ink", type=Path)
    parser.add_argument(
        "--hold-out", action="store_true", help="score each half of the writers; save nothing"
    )
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    datasets = {name: load_dataset(args.ink, name) for name in PRIMITIVE_COUNTS}
    synthetic_cases = build_cases(
        add_device_faults(simulate_drawing(FIGURE_GENERATORS[k % len(FIGURE_GENERATORS)](rng), rng), rng)
        for k in range(SYNTHETIC_STROKE_COUNT)
    )
    initial_layers = fit_layers(synthetic_cases, ROUND_EPOCHS[0], rng)
    if not args.hold_out:
        layers_json = json.dumps(
            [
                np.round(layer, 4).tolist()
                for layer in refine_layers(initial_layers, synthetic_cases, datasets, rng)
            ]
        )
        Path(costs.__file__).with_suffix(".json").write_text(layers_json.replace("], ", "],\n") + "\n")
        return
    writers, outcomes = sorted({sample.writer for sample in datasets["engineering"]}), []
    for held_out_writers in writers[::2], writers[1::2]:
        training_samples = [
            sample for sample in datasets["engineering"] if sample.writer not in held_out_writers
        ]
        layers = refine_layers(
            initial_layers, synthetic_cases, datasets | {"engineering": training_samples}, rng
        )
        test_samples = [sample for sample in datasets["engineering"] if sample.writer in held_out_writers]
        outcomes += [is_correct(sample, layers) for sample in test_samples if sample.label in SCORED_LABELS]
    print(f"{100 * np.mean(outcomes):.1f}% of symbols segmented correctly, on held-out writers")


def build_cases(labelled_strokes: Iterable[LabelledStroke]) -> list[TrainingCase]:
    return [case for labelled_stroke in labelled_strokes if (case := build_case(labelled_stroke))]


def refine_layers(
    layers: costs.Layers,
    synthetic_cases: list[TrainingCase],
    datasets: dict[str, list[Sample]],
    rng: Generator,
) -> costs.Layers:
    for epoch_count in ROUND_EPOCHS:
        labelled_strokes = [
            labelled_stroke
            for name, samples in datasets.items()
            for sample in samples
            if sample.label in PRIMITIVE_COUNTS[name] or (name, sample.label) in ZIGZAG_CLASSES
            for labelled_stroke in label_drawing(
                sample.drawing, PRIMITIVE_COUNTS[name].get(sample.label), layers
            )
        ]
        layers = fit_layers(
            synthetic_cases
            + build_cases(labelled_strokes)
            + build_cases(augment_stroke(labelled_stroke, rng) for labelled_stroke in labelled_strokes),
            epoch_count,
            rng,
        )
    return layers


def is_correct(sample: Sample, layers: costs.Layers) -> bool:
    resampled_strokes = map(ResampledStroke.from_stroke, sample.drawing)
    primitives = [
        primitive
        for resampled_stroke in resampled_strokes
        for primitive in StrokeSegmentation(
            resampled_stroke, SegmentationOptimizer(resampled_stroke, layers).compute_spans()
        ).primitives
    ]
    return count_primitives(primitives) == PRIMITIVE_COUNTS["engineering"][sample.label]


if __name__ == "__main__":
    main()
