"""Public pen datasets: a directory of NAME.jsonl.gz, each line a label, a writer and [x, y, t_ms] strokes."""

import argparse
from pathlib import Path

from recognizer.geometry.primitives import PrimitiveCounts
from sketch.workbench.evaluation.samples import Sample, read_samples

# (lines, arcs), labelled by a model per class rather than per drawing, so some drawings validly differ.
PRIMITIVE_COUNTS: dict[str, dict[str, PrimitiveCounts]] = {
    "engineering": {
        "arrow": (5, 0), "beam": (10, 0), "brackets": (6, 0), "cantilever": (7, 0), "capacitor": (4, 0),
        "current": (5, 1), "dashpot": (6, 0), "ground": (4, 0), "link": (2, 4), "moment": (2, 1),
        "pi": (3, 0), "piston": (5, 0), "pivot": (6, 1), "pound": (4, 0), "pulley": (3, 1), "sqrt": (4, 0),
        "square": (4, 0), "sum": (6, 0), "throttle": (4, 0), "triangle": (3, 0), "turbine": (4, 0),
        "voltage": (4, 1),
    },
    "gestures": {
        "D": (1, 1), "H": (3, 0), "I": (3, 0), "N": (3, 0), "T": (2, 0), "X": (2, 0), "arrowhead": (3, 0),
        "asterisk": (3, 0), "five_point_star": (5, 0), "half_note": (1, 1), "line": (1, 0), "null": (1, 1),
        "six_point_star": (6, 0),
    },
    "statics": {
        "X": (2, 0), "equals": (2, 0), "minus": (1, 0), "plus": (2, 0), "sigma": (4, 0), "square": (4, 0),
    },
    "gates": {"NOT": (3, 1)},
    "circuits": {"Battery": (2, 0), "Capacitor": (2, 0), "VoltageSource": (3, 1)},
}  # fmt: skip
# The labels on which public segmenters were scored.
SCORED_LABELS = PRIMITIVE_COUNTS["engineering"].keys() - {"capacitor", "link"}


def load_dataset(ink_directory: Path, name: str) -> list[Sample]:
    return read_samples(ink_directory / f"{name}.jsonl.gz")


def parse_ink_directory(description: str | None) -> Path:
    """Return the ink directory given on the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("ink", type=Path)
    return parser.parse_args().ink
