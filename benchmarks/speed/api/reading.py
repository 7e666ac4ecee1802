"""Benchmarks of interpreting strokes as parts and joints, including recognition."""

import math
from dataclasses import replace
from functools import cache
from itertools import cycle, islice

import numpy as np

from benchmarks.speed.measurement import Benchmark, Workload
from benchmarks.speed.textbook_figures import TYPICAL_FIGURE_SIZE, draw_figures, draw_shading
from recognizer.geometry import Drawing, Stroke
from sketch.mechanism.edits import translate
from sketch.mechanism.parts import Mechanism, Source
from sketch.reading import read, reread, settle
from sketch.reading.symbols import builtin_library, symbol_sheet
from tests.reading.helpers import flatten_strokes, get_library, get_parts, read_sketch
from tests.reading.problems import COMMON_PROBLEM_NAMES, PROBLEMS
from tests.reading.symbol_drawer import LETTER_STROKES, SymbolDrawer

FIRST_SEED = 7000  # above every seed that tests use
PROBLEM_SPACING = 1900
WORDS_PER_LINE, LETTER_HEIGHT = 10, 30


def create_stroke_generator(seed: int) -> SymbolDrawer:
    return SymbolDrawer(FIRST_SEED + seed, jitter=1.3)


def translate_strokes(strokes: Drawing, offset: complex) -> tuple[Stroke, ...]:
    return tuple(Stroke(np.add(stroke.xy, (offset.real, offset.imag)), stroke.t_ms) for stroke in strokes)


def draw_problems(problem_count: int, seed: int) -> list[Drawing]:
    """Return the symbols of `problem_count` problems in a row.

    The first is a block on a table, with a pulley.
    """
    generator = create_stroke_generator(seed)
    return [
        translate_strokes(symbol, PROBLEM_SPACING * index)
        for index, name in enumerate(islice(cycle(COMMON_PROBLEM_NAMES), problem_count))
        for symbol in PROBLEMS[name][0](generator)
    ]


def draw_handwriting(stroke_count: int, seed: int) -> list[Drawing]:
    """Return lines of words with at least `stroke_count` strokes, starting just below the first problem."""
    generator, lines = create_stroke_generator(seed), []
    while sum(map(len, lines)) < stroke_count:
        words = ("".join(generator.rng.choice(list(LETTER_STROKES), 3)) for _ in range(WORDS_PER_LINE))
        start = complex(400, 960 + 2 * LETTER_HEIGHT * len(lines))
        lines.append(
            flatten_strokes(
                generator.draw_text(word, start + 120 * k, LETTER_HEIGHT) for k, word in enumerate(words)
            )
        )
    return lines


def draw_truss(bay_count: int, seed: int) -> list[Drawing]:
    generator = create_stroke_generator(seed)
    nodes = [complex(100 * k, 700 - 170 * (k % 2)) for k in range(2 * bay_count + 1)]
    lines = generator.draw_line(nodes[0], nodes[-1]) + generator.draw_line(nodes[1], nodes[-2])
    lines += flatten_strokes(generator.draw_line(*nodes[2 * k : 2 * k + 3]) for k in range(bay_count))
    return [lines, generator.draw_pivot(nodes[0]), generator.draw_roller(nodes[-1])]


@cache
def build_problem_page(scale: int) -> Mechanism:
    return read_sketch(*draw_problems(2 * scale, 0))


@cache
def build_handwriting_page(scale: int) -> Mechanism:
    """Return the problem page with handwriting.

    Only one line is recognized; the others are copies, to save time.
    """
    mechanism = read_sketch(*draw_handwriting(1, 0), mechanism=build_problem_page(scale))
    line_strokes = [source.strokes for source in mechanism.sources[len(build_problem_page(scale).sources) :]]
    rows = range(1, math.ceil(200 * scale / len(flatten_strokes(line_strokes))))
    copies = [
        translate_strokes(strokes, 2j * LETTER_HEIGHT * row) for row in rows for strokes in line_strokes
    ]
    added_sources = tuple(Source(n, strokes, None) for n, strokes in enumerate(copies, mechanism.next_id))
    return replace(
        mechanism, sources=mechanism.sources + added_sources, next_id=mechanism.next_id + len(added_sources)
    )


@cache
def build_truss_page(scale: int) -> Mechanism:
    return read_sketch(*draw_truss(5 * scale, 0))


def prepare_read(mechanism: Mechanism, strokes: Drawing) -> Workload:
    return lambda: read(mechanism, strokes, get_library())


def draw_second_weight(seed: int) -> Drawing:
    """Return a block below the weight of the first problem."""
    return create_stroke_generator(seed).draw_box(1200 + 880j, 100, 100)


def prepare_reread(scale: int, seed: int) -> Workload:
    mechanism = build_handwriting_page(scale)
    block = get_parts(mechanism, "block")[seed % 2]
    return lambda: reread(mechanism, block.source, "ball", get_library())


def prepare_settle(scale: int, seed: int) -> Workload:
    mechanism = build_handwriting_page(scale)
    moved_mechanism = translate(mechanism, [get_parts(mechanism, "block")[0].id], (-10 - seed, 0))
    return lambda: settle(moved_mechanism)


def prepare_last_stroke(scale: int, seed: int) -> Workload:
    """Prepare to read a figure beside `scale` - 1 others, after the prefetch of all but its last stroke."""
    *other_figures, strokes = draw_figures(scale, seed)
    mechanism = read_sketch(*other_figures)
    read(mechanism, strokes[:-1], get_library())
    return prepare_read(mechanism, strokes)


def prepare_library_build(scale: int, _: int) -> Workload:
    """Prepare to build the built-in library and rank one drawing, which forces its lazy training."""
    example = symbol_sheet()[0].examples[0].strokes
    return lambda: [builtin_library().rank(example) for _ in range(scale)]


BENCHMARKS = [
    Benchmark(
        "Done on one symbol, on a full page",
        "2 problems, 200 strokes of notes",
        lambda scale, seed: prepare_read(build_handwriting_page(scale), draw_second_weight(seed)),
    ),
    Benchmark(
        "Done on a word, on a full page",
        "2 problems, 200 strokes of notes",
        lambda scale, seed: prepare_read(
            build_handwriting_page(scale), create_stroke_generator(seed).draw_text("mg", 330 + 1080j, 30)
        ),
    ),
    Benchmark(
        "Done on whole problems",
        "2 problems",
        lambda scale, seed: prepare_read(Mechanism(), flatten_strokes(draw_problems(2 * scale, seed))),
    ),
    Benchmark(
        "Done on textbook figures, from cold",
        TYPICAL_FIGURE_SIZE,
        lambda scale, seed: prepare_read(Mechanism(), flatten_strokes(draw_figures(scale, seed))),
    ),
    Benchmark("Done on the last figure, read as it was drawn", TYPICAL_FIGURE_SIZE, prepare_last_stroke),
    Benchmark(
        "Done on shading",
        "20 passes",
        lambda scale, seed: prepare_read(Mechanism(), [draw_shading(scale, seed)]),
    ),
    Benchmark(
        "Done on writing",
        "40 strokes",
        lambda scale, seed: prepare_read(
            Mechanism(), flatten_strokes(draw_handwriting(40 * scale, seed))[: 40 * scale]
        ),
    ),
    Benchmark(
        "Done on a whole truss",
        "19 members",
        lambda scale, seed: prepare_read(Mechanism(), flatten_strokes(draw_truss(5 * scale, seed))),
    ),
    Benchmark(
        "Done on a truss's load",
        "19 members",
        lambda scale, seed: prepare_read(
            build_truss_page(scale), create_stroke_generator(seed).draw_arrow(300 + 380j, 300 + 530j)
        ),
    ),
    Benchmark("Pick another reading", "2 problems, 200 strokes of notes", prepare_reread),
    Benchmark("Settle after a move", "2 problems, 200 strokes of notes", prepare_settle),
    Benchmark("Build the built-in library", "once", prepare_library_build),
]
