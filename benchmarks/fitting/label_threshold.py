"""Print the costs of each confidence below which a figure's label is marked as hard to read.

Usage: python -m benchmarks.fitting.label_threshold SHARED_DIRECTORY HALF

The figures are those of `benchmarks.fitting.label_context`, with other seeds, in the glyphs of the writers of
HALF. The cheapest threshold on the tuning half guides `MIN_LABEL_CONFIDENCE` of
`sketch.reading.binding.uncertainty`.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from benchmarks.accuracy.handwriting import HALVES, get_half
from benchmarks.fitting.label_context import import_figure_ink, load_figures, synthesize_figure
from recognizer import Stroke
from sketch.reading.binding.choices import choose_statements
from sketch.reading.binding.figures import sort_marks
from sketch.reading.binding.statements import create_statement
from sketch.reading.extraction import extract_marks
from sketch.reading.symbols import builtin_library

THRESHOLDS = (0.5, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99)
SILENT_ERROR_COST = 15  # of a figure with an unmarked wrong value, relative to one that is marked needlessly


class Outcome(NamedTuple):
    """The value that was chosen for one label."""

    expected_text: str
    text: str
    confidence: float
    is_correct: bool


def read_values(strokes: list[Stroke], labels: Sequence[tuple[str, set[Stroke]]]) -> Iterator[Outcome]:
    """Yield an outcome for each value that is read in `strokes`. `labels` are the true texts and strokes."""
    sorted_marks = sort_marks(extract_marks(strokes, builtin_library(), []))
    choices = choose_statements(sorted_marks.statements, sorted_marks.index)
    for mark, statement in choices.best.items():
        if statement.values and statement.reading.number and not statement.reference and labels:
            text, _ = max(labels, key=lambda label: len(label[1].intersection(mark.strokes)))
            candidates = (create_statement(part, 1.0) for part in text.split(", "))
            is_correct = any(
                expected
                and (
                    statement.has_same_value(expected)
                    if expected.values
                    else expected.reading.number == statement.reading.number
                )
                for expected in candidates
            )
            yield Outcome(text, statement.reading.text, choices.confidences[mark], is_correct)


def print_costs(figures: Sequence[Sequence[Outcome]]) -> None:
    """Print a row for each of `THRESHOLDS`, given the outcomes of each of `figures`."""
    outcomes = [outcome for figure in figures for outcome in figure]
    error_count = sum(not outcome.is_correct for outcome in outcomes)
    expected_count = sum(1 - outcome.confidence for outcome in outcomes)
    print(
        f"Of {len(outcomes)} values, {error_count} are wrong; the confidences predict {expected_count:.0f}.\n"
    )
    print(f"| Threshold | Of {len(figures)} figures: marked needlessly | Wrong and unmarked | Cost |")
    print("|---" * 4 + "|")
    for threshold in THRESHOLDS:
        needless_count = silent_count = 0
        for figure in figures:
            is_marked = any(outcome.confidence < threshold for outcome in figure)
            is_correct = all(outcome.is_correct for outcome in figure)
            needless_count += is_marked and is_correct
            silent_count += any(
                outcome.confidence >= threshold and not outcome.is_correct for outcome in figure
            )
        cost = needless_count + SILENT_ERROR_COST * silent_count
        print(f"| {threshold} | {needless_count} | {silent_count} | {cost} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("half", choices=HALVES)
    parser.add_argument("--hands", type=int, default=4, help="in which each figure is written")
    parser.add_argument("--verbose", action="store_true", help="print each wrong or doubtful value")
    args = parser.parse_args()
    figure_ink = import_figure_ink(args.shared)
    glyphs = figure_ink.load_glyphs()  # cached, so the synthesizer sees the deletions
    for writer in [writer for writer in glyphs if writer and get_half(writer) != args.half]:
        del glyphs[writer]
    figures = [
        list(read_values(*synthesize_figure(figure_ink, figure, f"label threshold {index} {hand_index}")))
        for index, figure in enumerate(tqdm(load_figures(args.shared), desc="reading", disable=None))
        for hand_index in range(args.hands)
    ]
    for outcome in (outcome for figure in figures for outcome in figure) if args.verbose else ():
        if not outcome.is_correct or outcome.confidence < 0.95:
            print(outcome)
    print_costs(figures)


if __name__ == "__main__":
    main()
