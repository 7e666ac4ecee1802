"""`mechboard evaluate`: measures recognition accuracy on labelled ink."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from recognizer import Library
from recognizer.atomic_file import open_atomic
from recognizer.errors import InputError
from sketch.cli.progress import iterate_with_progress
from sketch.reading.symbols import builtin_library
from sketch.workbench.evaluation.samples import Sample, read_samples
from sketch.workbench.evaluation.scoring import (
    REJECTED_LABEL,
    LabelSummary,
    Prediction,
    build_folds,
    evaluate_few_shot,
    evaluate_library,
    summarize_by_label,
)
lazy from sketch.workbench.evaluation.plots import render_confusion_png, render_failures_png

MAX_LISTED_CONFUSION_COUNT = 3


def run_command(args: argparse.Namespace) -> int:
    """Print the error rate per label of `args.files`, save plots in `args.out`; return the exit status."""
    if args.shots is not None and args.library:
        raise InputError("--shots teaches from the ink itself, so it cannot go with --library")
    if args.any_angle and args.shots is None:
        raise InputError("--any-angle is for what --shots teaches; a library's symbols say whether they turn")
    samples = [sample for path in args.files for sample in read_samples(path)]
    prediction_iterator, test_count = _create_predictions(samples, args)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    predictions = list(iterate_with_progress(prediction_iterator, test_count, "drawings"))
    plot_paths = _save_plots(predictions, args.out) if args.out else []
    summaries = summarize_by_label(predictions)
    print(
        _format_json(summaries)
        if args.json
        else _format_table(summaries, len(samples) - test_count, plot_paths)
    )
    return 0


def _create_predictions(samples: list[Sample], args: argparse.Namespace) -> tuple[Iterator[Prediction], int]:
    if args.shots is not None:
        folds = build_folds(samples, args.shots)
        test_count = sum(len(fold.test_samples) for fold in folds)
        return evaluate_few_shot(folds, args.any_angle, args.method), test_count
    symbols = (Library.load(args.library) if args.library else builtin_library()).symbols
    return evaluate_library(Library(symbols.values(), method=args.method), samples), len(samples)


def _save_plots(predictions: list[Prediction], output_directory: Path) -> list[Path]:
    renderers = {
        output_directory / "confusion.png": render_confusion_png,
        output_directory / "failures.png": render_failures_png,
    }
    for path, render in renderers.items():
        with open_atomic(path) as file:
            file.write(render(predictions))
    return list(renderers)


def _format_json(summaries: list[LabelSummary]) -> str:
    drawing_count = sum(summary.drawing_count for summary in summaries)
    error_count = sum(summary.error_count for summary in summaries)
    labels = {
        summary.label: {
            "is_symbol": summary.is_symbol,
            "drawings": summary.drawing_count,
            "wrong": summary.error_count,
            "mistaken_for": [
                {"name": name, "count": count} for name, count in summary.confusion_counts.items()
            ],
        }
        for summary in summaries
    }
    return json.dumps(
        {
            "drawings": drawing_count,
            "wrong": error_count,
            "error": error_count / drawing_count,
            "labels": labels,
        }
    )


def _format_table(summaries: list[LabelSummary], untested_count: int, plot_paths: list[Path]) -> str:
    total = LabelSummary(
        "all",
        True,
        sum(summary.drawing_count for summary in summaries),
        sum(summary.error_count for summary in summaries),
        {},
    )
    width = max(len("symbol"), *(len(summary.label) + 2 for summary in summaries))
    lines = [f"{'symbol':{width}}  drawings  wrong   error  read as"]
    for summary in [*summaries, total]:
        label = summary.label if summary.is_symbol else f"{summary.label} *"
        top_confusions = list(summary.confusion_counts.items())[:MAX_LISTED_CONFUSION_COUNT]
        confusion_text = ", ".join(f"{name or REJECTED_LABEL} ×{count}" for name, count in top_confusions)
        error_rate = summary.error_count / summary.drawing_count
        count_columns = f"{summary.drawing_count:8}  {summary.error_count:5}  {error_rate:6.1%}"
        lines.append(f"{label:{width}}  {count_columns}  {confusion_text}".rstrip())
    if not all(summary.is_symbol for summary in summaries):
        lines.append("* not in the library, so right when declined")
    if untested_count:
        lines.append(f"Not asked: {untested_count} that only taught, or whose label no other writer drew")
    path_text = " and ".join(map(str, plot_paths))
    return "\n".join(
        [*lines, f"Wrote {path_text}" if path_text else "For pictures of the mistakes, add --out FOLDER"]
    )
