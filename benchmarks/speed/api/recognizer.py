"""Benchmarks of segmentation, and of symbol recognition by each method."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from benchmarks.fitting.synthetic_symbols import Design, draw_design, generate_family
from benchmarks.speed.measurement import Benchmark, Workload, get_temporary_path
from benchmarks.speed.recognizing import FIRST_SEED, generate_long_stroke
from recognizer import Library, Stroke, segment
from recognizer.geometry import Drawing
from recognizer.library import METHOD_NAMES
from recognizer.roles import classify_strokes
from recognizer.segmentation.paper import segment_as_paper
from sketch.reading.symbols import builtin_library, split
from tests.reading.symbols import figures
from tests.recognizer.roles.role_figures import draw_figure, flatten_figure
from tests.simulated_hand import SimulatedHand

SYMBOL_COUNT, EXAMPLE_COUNT = 20, 3


def create_rng(seed: int) -> np.random.Generator:
    return np.random.default_rng(FIRST_SEED + seed)


@cache
def generate_design(symbol_index: int) -> Design:
    return generate_family(create_rng(symbol_index), 1, is_upright=False)[0]


def get_example_count(method: str | None) -> int:
    """Return the examples per symbol.

    The papers' methods train eagerly, so more would make preparation slow.
    """
    return 1 if method else EXAMPLE_COUNT


@cache
def build_synthetic_library(symbol_count: int, method: str | None) -> Library:
    library, rng = Library(method=method), create_rng(0)
    for symbol_index in range(symbol_count):
        examples = [
            draw_design(generate_design(symbol_index), rng, 1) for _ in range(get_example_count(method))
        ]
        library.teach(str(symbol_index), examples, any_angle=True)
    library.rank(draw_query(0))
    return library


def draw_query(seed: int) -> Drawing:
    return draw_design(generate_design(seed % SYMBOL_COUNT), create_rng(seed), 1)


def draw_random_lines(line_count: int, rng: np.random.Generator) -> Drawing:
    return [Stroke(rng.uniform(0, 600, (2, 2))) for _ in range(line_count)]


def prepare_rank_by_symbol_count(method: str | None, scale: int, seed: int) -> Workload:
    return partial(build_synthetic_library(SYMBOL_COUNT * scale, method).rank, draw_query(seed))


def prepare_rank_by_stroke_count(method: str | None, scale: int, seed: int) -> Workload:
    return partial(
        build_synthetic_library(SYMBOL_COUNT, method).rank, draw_random_lines(4 * scale, create_rng(seed))
    )


def prepare_rank_by_point_count(method: str | None, scale: int, seed: int) -> Workload:
    drawing = figures.draw_damper(SimulatedHand(FIRST_SEED + seed, rate_hz=120 * scale)).strokes
    return partial(build_synthetic_library(SYMBOL_COUNT, method).rank, drawing)


def prepare_scribble_training(method: str | None, scale: int, seed: int) -> Workload:
    """Prepare to teach random lines.

    The default method trains lazily, so a one-line query forces the training.
    """
    rng, library = create_rng(seed), Library(method=method)
    examples = [draw_random_lines(4 * scale, rng) for _ in range(EXAMPLE_COUNT)]
    return lambda: (library.teach("scribble", examples), method or library.glance(examples[0][:1]))


def prepare_incremental_training(method: str | None, scale: int, seed: int) -> Workload:
    library, example = build_synthetic_library(SYMBOL_COUNT * scale, method), draw_query(seed)
    return lambda: (library.teach("new", [example]), library.rank(example), library.forget("new"))


def prepare_match_details(scale: int, seed: int) -> Workload:
    match = get_builtin_library().rank(
        figures.draw_damper(SimulatedHand(FIRST_SEED + seed, rate_hz=120 * scale)).strokes
    )[0]
    return lambda: (dict(match.ports), match.explanation)


def prepare_library_save(scale: int, _: int) -> Workload:
    return partial(
        build_synthetic_library(SYMBOL_COUNT * scale, None).save, get_temporary_path("symbols.json")
    )


def prepare_load_and_rank(scale: int, seed: int) -> Workload:
    prepare_library_save(scale, seed)()
    drawing = draw_query(seed)
    return lambda: Library.load(get_temporary_path("symbols.json")).rank(drawing)


def draw_separate_symbols(hand: SimulatedHand, scale: int) -> Drawing:
    return [stroke for figure in figures.draw_page(hand, 5 * scale) for stroke in figure.strokes]


def draw_connected_symbols(hand: SimulatedHand, scale: int) -> Drawing:
    strokes = []
    for left in range(0, 600 * scale, 300):
        zigzag_points = [(left + x, 22 * (-1) ** n) for n, x in enumerate(range(40, 170, 18))]
        strokes.append(
            hand.draw_polyline((left, 0), (left + 30, 0), *zigzag_points, (left + 176, 0), (left + 200, 0))
        )
        strokes.append(hand.draw_box(left + 200, -50, left + 300, 50))
    return strokes


def draw_letters(hand: SimulatedHand, scale: int) -> Drawing:
    corners = [(45 * (k % 40), 70 * (k // 40)) for k in range(10 * scale)]
    return [hand.draw_polyline(*np.add(corner, hand.rng.uniform(0, 40, (4, 2)))) for corner in corners]


def draw_overlapping_strokes(hand: SimulatedHand, scale: int) -> Drawing:
    return [hand.draw_polyline(*hand.rng.uniform(0, 500, (3, 2))) for _ in range(10 * scale)]


def draw_long_scribble(hand: SimulatedHand, scale: int) -> Drawing:
    return [hand.draw_polyline(*hand.rng.uniform(0, 500, (30 * scale, 2)))]


get_builtin_library = cache(builtin_library)


def create_split_preparer(
    draw_strokes: Callable[[SimulatedHand, int], Drawing],
) -> Callable[[int, int], Workload]:
    return lambda scale, seed: partial(
        split, get_builtin_library(), draw_strokes(SimulatedHand(FIRST_SEED + seed), scale)
    )


def create_segmentation_preparer(
    segmenter: Callable[[Stroke], object], trajectory_name: str
) -> Callable[[int, int], Workload]:
    return lambda scale, seed: partial(segmenter, generate_long_stroke(trajectory_name, 3 * scale, seed))


def create_method_benchmarks(method: str | None) -> list[Benchmark]:
    method_name, size_label = (
        method or "default",
        f"{SYMBOL_COUNT} symbols, {SYMBOL_COUNT * get_example_count(method)} examples",
    )
    return [
        Benchmark(
            f"Rank, {method_name}: more symbols", size_label, partial(prepare_rank_by_symbol_count, method)
        ),
        Benchmark(
            f"Rank, {method_name}: more strokes",
            "4 random lines",
            partial(prepare_rank_by_stroke_count, method),
        ),
        Benchmark(
            f"Rank, {method_name}: more points",
            "a damper at 120 Hz",
            partial(prepare_rank_by_point_count, method),
        ),
        Benchmark(
            f"Teach three scribbles, {method_name}",
            "4 random lines each",
            partial(prepare_scribble_training, method),
        ),
        Benchmark(
            f"Teach one more symbol and rank, {method_name}",
            size_label,
            partial(prepare_incremental_training, method),
        ),
    ]


def prepare_role_classification(scale: int, seed: int) -> Workload:
    strokes, _ = flatten_figure(draw_figure(FIRST_SEED + seed))
    page = [Stroke(np.add(stroke.xy, (0, 500 * row))) for row in range(scale) for stroke in strokes]
    return partial(classify_strokes, page)


BENCHMARKS = [
    Benchmark("Segment a scribble", "3 s at 200 Hz", create_segmentation_preparer(segment, "scribble")),
    Benchmark("Segment circles", "3 s at 200 Hz", create_segmentation_preparer(segment, "circles")),
    Benchmark(
        "Segment a scribble as the paper does",
        "3 s at 200 Hz",
        create_segmentation_preparer(segment_as_paper, "scribble"),
    ),
    *(benchmark for method in (None, *METHOD_NAMES) for benchmark in create_method_benchmarks(method)),
    Benchmark("Ports and explanation of a match", "a damper at 120 Hz", prepare_match_details),
    Benchmark("Save a library", f"{SYMBOL_COUNT * EXAMPLE_COUNT} examples", prepare_library_save),
    Benchmark("Load a library and rank", f"{SYMBOL_COUNT * EXAMPLE_COUNT} examples", prepare_load_and_rank),
    Benchmark("Classify stroke roles", "52 strokes", prepare_role_classification),
    Benchmark("Split symbols that lie apart", "5 symbols", create_split_preparer(draw_separate_symbols)),
    Benchmark("Split symbols joined in a row", "4 symbols", create_split_preparer(draw_connected_symbols)),
    Benchmark("Split writing", "10 letters", create_split_preparer(draw_letters)),
    Benchmark("Split a tangle", "10 strokes", create_split_preparer(draw_overlapping_strokes)),
    Benchmark("Split one scribble", "30 turns", create_split_preparer(draw_long_scribble)),
]
