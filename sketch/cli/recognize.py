"""`mechboard recognize`: classifies each stroke group as a single symbol."""

import argparse
import json

from recognizer.symbols import Match
from sketch.formats.inkml import read_inkml
from sketch.reading.symbols import read_symbol
from sketch.workbench.opening import load_taught_symbols
from sketch.workbench.worker_state import WorkerState

RUNNER_UP_COUNT = 2


def run_command(args: argparse.Namespace) -> int:
    """Print the best matches for each group in `args.file`, and return the exit status."""
    groups = read_inkml(args.file)
    worker_state = WorkerState()
    worker_state.set_teaching(load_taught_symbols())
    for group_number, group in enumerate(groups, 1):
        matches = (
            [] if group.is_note else read_symbol(worker_state.library, group.strokes)[: 1 + RUNNER_UP_COUNT]
        )
        summary = ", or ".join(f"{match.name} {match.score:.0%}" for match in matches) or "no symbol"
        print(json.dumps(_serialize_matches(matches)) if args.json else f"{group_number}: {summary}")
    return 0


def _serialize_matches(matches: list[Match]) -> dict[str, object]:
    best_match = matches[0] if matches else Match("", 0.0)
    return {
        "name": best_match.name or None,
        "score": round(best_match.score, 4),
        "questionable": best_match.questionable,
        "ports": {name: [round(x, 1), round(y, 1)] for name, (x, y) in best_match.ports.items()},
        "runners_up": [{"name": match.name, "score": round(match.score, 4)} for match in matches[1:]],
    }
