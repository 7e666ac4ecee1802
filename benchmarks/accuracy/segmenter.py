"""Measure the segmenter's accuracy and stability.

Usage: python -m benchmarks.accuracy.segmenter INK_DIRECTORY

It reports how often a symbol gets its expected numbers of lines and arcs, as drawn and on simulated
devices, and how often the incremental fit reverts to its previous result.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from benchmarks.accuracy.labelled_ink import (
    PRIMITIVE_COUNTS,
    SCORED_LABELS,
    Sample,
    load_dataset,
    parse_ink_directory,
)
from recognizer.geometry import Primitive, Stroke
from recognizer.geometry.primitives import count_primitives
from recognizer.segmentation import LiveSegmenter, segment
from recognizer.segmentation.paper import segment_as_paper

FRAME_MS = 1000 / 60
MAX_FLICKER_FRAMES = 4  # a result that reverts to the previous one within this many frames is a flicker


def resample_stroke(stroke: Stroke, rate_hz: float) -> Stroke:
    assert stroke.t_ms is not None
    t_ms = np.maximum.accumulate(stroke.t_ms)
    sample_times_ms = np.append(np.arange(t_ms[0], t_ms[-1], 1000 / rate_hz), t_ms[-1])
    return Stroke(
        np.round(stroke.interpolate_points(np.interp(sample_times_ms, t_ms, stroke.arc_lengths))),
        sample_times_ms,
    )


DEVICE_TRANSFORMS: dict[str, Callable[[Stroke], Stroke]] = {
    "as drawn": lambda stroke: stroke,
    "half size": lambda stroke: Stroke(np.round(stroke.xy / 2), stroke.t_ms),
    "three times the size": lambda stroke: Stroke(stroke.xy * 3, stroke.t_ms),
    "40 Hz": lambda stroke: resample_stroke(stroke, 40),
    "1000 Hz": lambda stroke: resample_stroke(stroke, 1000),
    "no timestamps": lambda stroke: Stroke(stroke.xy),
}


def compute_accuracy_percent(
    samples: Sequence[Sample], segmenter: Callable[[Stroke], Sequence[Primitive]]
) -> float:
    primitive_counts = [
        count_primitives([primitive for stroke in sample.drawing for primitive in segmenter(stroke)])
        for sample in samples
    ]
    return 100 * float(
        np.mean(
            [
                count == PRIMITIVE_COUNTS["engineering"][sample.label]
                for count, sample in zip(primitive_counts, samples, strict=True)
            ]
        )
    )


def segment_incrementally(stroke: Stroke) -> Iterator[list[Primitive]]:
    """Yield the displayed primitives after each sample of `stroke`."""
    segmenter = LiveSegmenter()
    for sample in np.column_stack([stroke.xy, stroke.t_ms]).tolist():
        segmenter.add(*sample)
        yield segmenter.pieces


def count_flickers(stroke: Stroke) -> int:
    frame_types = [
        [type(primitive) for primitive in primitives]
        for primitives in segment_incrementally(resample_stroke(stroke, 1000 / FRAME_MS))
    ]
    runs = [(kinds, len(list(frames))) for kinds, frames in groupby(frame_types)]
    return sum(
        runs[k][1] <= MAX_FLICKER_FRAMES and runs[k - 1][0] == runs[k + 1][0] for k in range(1, len(runs) - 1)
    )


def main() -> None:
    samples = [
        sample
        for sample in load_dataset(parse_ink_directory(__doc__), "engineering")
        if sample.label in SCORED_LABELS
    ]
    for name, transform in DEVICE_TRANSFORMS.items():
        transformed_samples = [
            s._replace(drawing=[transform(stroke) for stroke in s.drawing]) for s in samples
        ]
        print(f"{name}: {compute_accuracy_percent(transformed_samples, segment):.1f}% correct")
    paper_accuracy = compute_accuracy_percent(samples, lambda stroke: segment_as_paper(stroke).primitives)
    print(f"the paper's segmenter: {paper_accuracy:.1f}% correct")
    strokes = [stroke for sample in samples[::5] for stroke in sample.drawing]
    print(f"{100 * sum(map(count_flickers, strokes)) / len(strokes):.1f} flickers in 100 strokes")


if __name__ == "__main__":
    main()
