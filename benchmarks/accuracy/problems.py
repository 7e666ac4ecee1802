"""Measure the accuracy on perturbed textbook problems.

Usage: python -m benchmarks.accuracy.problems

The ink is simulated, in small, medium and large scales in turn. Every second drawing is mirrored, and some
are shuffled or read in a single Done.
"""

import random

from sketch.mechanism.analysis import analyse
from tests.reading.helpers import flatten_strokes, read_sketch
from tests.reading.problems import PROBLEMS
from tests.reading.symbol_drawer import SymbolDrawer, perturb_symbols

SEEDS = range(200, 209)  # disjoint from the tests' seeds
SCALES, JITTER = (0.7, 1, 1.25), 1.6


def is_correct(name: str, seed: int) -> bool:
    draw, check = PROBLEMS[name]
    symbols = perturb_symbols(
        draw(SymbolDrawer(seed, JITTER, SCALES[seed % 3], mirrored=bool(seed % 2))), seed
    )
    if seed % 4 == 1:
        random.Random(seed).shuffle(symbols)
    mechanism = read_sketch(flatten_strokes(symbols)) if seed % 4 == 0 else read_sketch(*symbols)
    analysis = analyse(mechanism)
    try:
        check(mechanism, analysis)
    except AssertionError, ValueError, LookupError, TypeError:  # a check unpacks its expected parts
        return False
    return True


def main() -> None:
    failures = [(name, seed) for name in PROBLEMS for seed in SEEDS if not is_correct(name, seed)]
    for name, seed in failures:
        print(f"  {name}, seed {seed}")
    drawing_count = len(PROBLEMS) * len(SEEDS)
    print(
        f"{drawing_count - len(failures)} of {drawing_count} drawings of {len(PROBLEMS)} problems are correct"
    )


if __name__ == "__main__":
    main()
