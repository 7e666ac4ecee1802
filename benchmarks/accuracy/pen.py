"""Measure how the pen filters change real ink, which they should preserve."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.speed.ink import generate_events
from benchmarks.speed.table import Table
from recognizer import Stroke
from sketch.pen import Ended, Pen
from sketch.pen.scratch_out import find_scratched_out_strokes
from sketch.workbench.evaluation.samples import read_samples

MAX_DEVIATION = 1.0  # page units from an input sample to the output stroke
ORIGIN_OFFSET = 100.0  # the pen treats (0, 0) as a missing position
HEADINGS = ("Ink", "Strokes", "Drawings split or joined", "Strokes moved", "False scratch-outs")


def is_changed(input_stroke: Stroke, output_stroke: Stroke) -> bool:
    output_points = output_stroke.interpolate_points(
        np.linspace(0, output_stroke.length, int(output_stroke.length * 2) + 2)
    ) @ [1, 1j]
    return bool(
        np.abs((input_stroke.xy @ [1, 1j])[:, None] - output_points).min(axis=1).max() > MAX_DEVIATION
    )


def measure_dataset(path: Path, sample_stride: int) -> list[str]:
    stroke_count = miscounted_count = changed_count = scratch_out_count = 0
    for sample in read_samples(path)[::sample_stride]:
        drawing = [Stroke(stroke.xy + ORIGIN_OFFSET, stroke.t_ms) for stroke in sample.drawing]
        pen = Pen()
        actions = [action for event in generate_events([drawing]) for action in pen.feed(event)] + pen.flush()
        output_strokes = [action.stroke for action in actions if isinstance(action, Ended)]
        stroke_count += len(drawing)
        scratch_out_count += sum(
            bool(find_scratched_out_strokes(stroke, drawing[:n])) for n, stroke in enumerate(drawing)
        )
        if len(output_strokes) != len(drawing):
            miscounted_count += 1
        else:
            changed_count += sum(map(is_changed, drawing, output_strokes, strict=True))
    return [
        path.name.partition(".")[0],
        *(f"{n:,}" for n in (stroke_count, miscounted_count, changed_count, scratch_out_count)),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ink", type=Path, help="the directory of labelled ink, as NAME.jsonl.gz")
    parser.add_argument("--every", type=int, default=1, help="use every nth drawing")
    args = parser.parse_args()
    rows = [measure_dataset(path, args.every) for path in sorted(args.ink.glob("*.jsonl.gz"))]
    print(Table("pen", HEADINGS, rows).to_markdown())
