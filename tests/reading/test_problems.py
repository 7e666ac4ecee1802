"""End-to-end tests from ink to the textbook result."""

import random

import pytest

from sketch.mechanism.analysis import analyse
from tests.reading.helpers import flatten_strokes, read_sketch
from tests.reading.problems import COMMON_PROBLEM_NAMES, PROBLEMS
from tests.reading.symbol_drawer import SymbolDrawer, perturb_symbols

DRAWING_STYLES = {
    "neat": lambda draw: draw(SymbolDrawer(0)),
    "small and mirrored": lambda draw: draw(SymbolDrawer(1, jitter=1.3, scale=0.8, mirrored=True)),
    "large, sloppy and out of order": lambda draw: shuffle_symbols(
        perturb_symbols(draw(SymbolDrawer(2, jitter=1.8, scale=1.2)), 2)
    ),
}


def shuffle_symbols(symbols):
    return random.Random(0).sample(symbols, len(symbols))


@pytest.mark.parametrize("single_batch", [False, True], ids=["a Done each", "one Done"])
@pytest.mark.parametrize("style", DRAWING_STYLES)
@pytest.mark.parametrize("name", COMMON_PROBLEM_NAMES)
def test_common_problem_gives_expected_result(name, style, single_batch):
    draw, check = PROBLEMS[name]
    symbols = DRAWING_STYLES[style](draw)
    mechanism = read_sketch(flatten_strokes(symbols)) if single_batch else read_sketch(*symbols)
    check(mechanism, analyse(mechanism))


@pytest.mark.parametrize("name", [name for name in PROBLEMS if name not in COMMON_PROBLEM_NAMES])
def test_other_problem_gives_expected_result_in_each_style(name):
    draw, check = PROBLEMS[name]
    for mechanism in (
        read_sketch(flatten_strokes(draw(SymbolDrawer(0)))),
        read_sketch(*shuffle_symbols(perturb_symbols(draw(SymbolDrawer(1, mirrored=True)), 1))),
    ):
        check(mechanism, analyse(mechanism))
