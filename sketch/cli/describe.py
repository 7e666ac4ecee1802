"""`mechboard describe`: reports what is learned from ink or a symbol, or why ink matches a symbol."""

import argparse
import json
from typing import Any

from recognizer.errors import InputError
from recognizer.storage import load_symbols
from recognizer.symbols import Example, Symbol
from sketch.formats.inkml import read_inkml
from sketch.workbench.opening import load_taught_symbols
from sketch.workbench.teaching.example_analysis import ExampleAnalysis, analyse_example
from sketch.workbench.teaching.explanations import MatchReport, explain_top_matches
from sketch.workbench.worker_state import WorkerState


def run_command(args: argparse.Namespace) -> int:
    """Print the analysis of `args.symbol`, or of each group in `args.file`, and return the exit status."""
    if (args.file is None) == (args.symbol is None):
        raise InputError("describe takes an InkML file or --symbol NAME, and not both")
    if (args.why and not args.file) or (args.method and not args.why):
        raise InputError("--why needs an InkML file, and --method needs --why")
    groups = [group for group in read_inkml(args.file) if not group.is_note] if args.file else []
    if args.file and not groups:
        raise InputError(f"{args.file} has no ink to describe")
    worker_state = WorkerState()
    worker_state.set_teaching(tuple(load_symbols(args.library)) if args.library else load_taught_symbols())
    symbols_by_name = worker_state.library.symbols
    if (name := args.symbol or args.why) is not None and name not in symbols_by_name:
        raise InputError(f"there is no symbol called {name!r}")
    if args.symbol:
        _print_analysis_report(
            args, f"“{name}”", {"name": name}, analyse_example(worker_state, symbols_by_name[name], 0)
        )
    for group_number, group in enumerate(groups, 1):
        if args.why:
            _print_match_report(
                args, group_number, explain_top_matches(worker_state, group.strokes, args.why, args.method)[0]
            )
        else:
            analysis = analyse_example(worker_state, Symbol("", (Example(group.strokes),)), 0)
            _print_analysis_report(
                args, f"{group_number}: {group.label or 'ink'}", {"name": group.label}, analysis
            )
    return 0


def serialize_analysis(analysis: ExampleAnalysis) -> dict[str, Any]:
    """Return the JSON fields of `analysis`."""
    labels = [shape.label for shape in analysis.shapes]
    return {
        "shapes": {shape.label: shape.kind for shape in analysis.shapes},
        "constraints": [
            [constraint.term, *(labels[index] for index in constraint.shape_indices)]
            for constraint in analysis.constraints
        ],
        "words": analysis.sentences,
        "ports": {name: [round(x, 1), round(y, 1)] for name, (x, y) in analysis.ports.items()},
        "resembles": [{"name": name, "score": round(score, 4)} for name, score in analysis.similar_symbols],
    }


def print_analysis(heading: str, analysis: ExampleAnalysis) -> None:
    """Print `heading`, then the similar symbols, description and ports of `analysis`."""
    port_lines = [f"Its port {name} is at {x:.0f},{y:.0f}." for name, (x, y) in analysis.ports.items()]
    similarity_lines = [f"It resembles “{name}” ({score:.0%})." for name, score in analysis.similar_symbols]
    print(heading, *similarity_lines, *analysis.sentences, *port_lines, sep="\n  ")


def _print_analysis_report(
    args: argparse.Namespace, heading: str, record: dict[str, Any], analysis: ExampleAnalysis
) -> None:
    if args.json:
        print(json.dumps(record | serialize_analysis(analysis) | {"description": analysis.report}))
    else:
        print_analysis(heading, analysis)
        print(analysis.report, end="\n\n")


def _print_match_report(args: argparse.Namespace, group_number: int, report: MatchReport) -> None:
    name, score, status, explanation = report
    pairs = [
        (query_index + 1, template_index + 1) for query_index, template_index in sorted(explanation.pairs)
    ]
    if args.json:
        record = {"name": name, "score": round(score, 4), "standing": status}
        print(json.dumps(record | {"pairs": pairs, "violations": explanation.violations}))
    else:
        pair_lines = [
            f"Drawn piece {query_index} is the symbol's piece {template_index}."
            for query_index, template_index in pairs
        ]
        violation_lines = explanation.violations or ["Nothing was violated."]
        print(
            f"{group_number}: as “{name}”, {status} at {score:.0%}", *pair_lines, *violation_lines, sep="\n  "
        )
