"""Measure the accuracy on built-in symbols.

Usage: python -m benchmarks.accuracy.builtin INK_DIRECTORY
"""

from pathlib import Path

import numpy as np

from benchmarks.accuracy.labelled_ink import load_dataset, parse_ink_directory
from sketch.reading.symbols import builtin_library, read_symbol
from tests.reading.symbols import figures

SYMBOL_BY_LABEL = {"dashpot": "damper", "square": "block", "moment": "torque"} | {
    name: name for name in ("pivot", "spring", "beam", "pulley", "ground", "cantilever", "link")
}
# The expected symbol name, by report row, dataset and label.
EXPECTED_SYMBOLS: dict[str, dict[str, dict[str, str | None]]] = {
    "engineering symbols": {"engineering": SYMBOL_BY_LABEL},
    "resistors and arrows": {"circuits": {"Resistor": "spring"}, "statics": {"straight_arrow": "force"}},
    "letters and signs": {
        "engineering": dict.fromkeys(["sqrt", "pound", "throttle", "current", "voltage"]),
        "statics": dict.fromkeys(["E", "F", "G", "question", "one_half"]),
    },
}


def print_report(ink_directory: Path) -> None:
    """Print each row's accuracy.

    Symbols are randomly rotated, mirrored and reordered; other ink is unchanged.
    """
    library, rng = builtin_library(), np.random.default_rng(0)
    for row_name, datasets in EXPECTED_SYMBOLS.items():
        outcomes = []
        for dataset_name, expected in datasets.items():
            for label, _, drawing in (
                sample for sample in load_dataset(ink_directory, dataset_name) if sample.label in expected
            ):
                ink = (
                    figures.LabelledFigure(label, drawing, {}).randomize_presentation(rng).strokes
                    if expected[label]
                    else drawing
                )
                outcomes.append(
                    next((match.name for match in read_symbol(library, ink)), None) == expected[label]
                )
        print(f"{row_name:30}{100 * np.mean(outcomes):8.1f}% of {len(outcomes)}")


if __name__ == "__main__":
    print_report(parse_ink_directory(__doc__))
