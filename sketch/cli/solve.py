"""`mechboard solve`: prints the degrees of freedom, frequencies and forces of a sketch."""

import argparse
import json
import sys
from pathlib import Path

from recognizer import segment
from recognizer.geometry import Drawing
from recognizer.geometry.primitives import count_primitives
from sketch.lesson.paths import add_path_to_errors
from sketch.mechanism.analysis import analyse
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.report import report, report_text
from sketch.workbench import Workbench
from sketch.workbench.errors import format_error
from sketch.workbench.opening import create_command_workbench, finish, open_loaded_file, read_file


def run_command(args: argparse.Namespace) -> int:
    """Print the solution of each of `args.files`. Return 1 if any file failed, otherwise 0."""
    workbench, exit_status = create_command_workbench(), 0
    taught_symbols = workbench.taught
    for path in args.files:
        if workbench.taught is not taught_symbols:  # one lesson's symbols must not affect the next file
            workbench.set_taught_symbols(taught_symbols)
        try:
            solution_text = _solve_file(workbench, path, args.json)
        except Exception as error:
            _print_error(format_error(error), args.json)
            exit_status = 1
        else:
            print(f"{path}\n{solution_text}" if len(args.files) > 1 and not args.json else solution_text)
    return exit_status


def format_solution(mechanism: Mechanism, strokes: Drawing, as_json: bool) -> str:
    """Return the analysis of `mechanism` as text or, with `as_json`, as JSON.

    The JSON includes the line and arc counts of each of `strokes`.
    """
    analysis = analyse(mechanism)
    if not as_json:
        return report_text(mechanism, analysis)
    primitive_counts = [
        {"lines": line_count, "arcs": arc_count}
        for line_count, arc_count in map(count_primitives, map(segment, strokes))
    ]
    return json.dumps(report(mechanism, analysis) | {"strokes": primitive_counts}, allow_nan=False)


def _solve_file(workbench: Workbench, path: Path, as_json: bool) -> str:
    loaded_file = read_file(path)
    open_loaded_file(workbench, loaded_file)
    with add_path_to_errors(path):
        finish(workbench)
    return format_solution(workbench.mechanism, loaded_file.lesson.pages[0].strokes, as_json)  # in file order


def _print_error(message: str, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"error": message}))
    else:
        print(f"mechboard: {message}", file=sys.stderr)
