"""Benchmarks of analysing, simulating, rendering and editing mechanisms."""

import cmath
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.speed import large_scenes
from benchmarks.speed.measurement import Benchmark, Workload
from sketch.explanation.derivation import explain_mechanism
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import create_caption, figure, find_part_at
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.period import measured_period
from sketch.mechanism.run import Run
from sketch.render.typesetting import typeset_math
from sketch.render.working import derive_preview, derive_working
from tests.mechanism.examples import find_part_ids
from tests.mechanism.mechanism_builder import MechanismBuilder

SceneFactory = Callable[[int, int], Mechanism]  # takes (scale, seed)
RandomGenerator = np.random.Generator
MechanismAdder = Callable[[MechanismBuilder, complex, RandomGenerator], None]

FRAME_S = 1 / 60
FRAME_COUNT = 60
SPACING = 900


def build_chain(scale: int, seed: int) -> Mechanism:
    """Return a chain of `3 * scale` rods, released far from the vertical."""
    builder, link_vector = MechanismBuilder(), cmath.rect(60, np.random.default_rng(seed).uniform(0.6, 1.0))
    pins = [200 + 100j + link_vector * n for n in range(3 * scale + 1)]
    rods = [builder.add_part("rod", *endpoints) for endpoints in pairwise(pins)]
    builder.add_support(pins[0], rods[0], base_offset=-50j)
    for pin, pair in zip(pins[1:], pairwise(rods), strict=False):
        builder.add_pin(pin, *pair)
    return builder.mechanism


def build_truss(scale: int, seed: int) -> Mechanism:
    builder, height, last_index = MechanismBuilder(), np.random.default_rng(seed).uniform(120, 180), 4 * scale
    nodes = [160 + 100 * n + 1j * (600 - height * (n % 2)) for n in range(last_index + 1)]
    pairs = [(n, n + index_offset) for index_offset in (1, 2) for n in range(len(nodes) - index_offset)]
    rods = {pair: builder.add_part("rod", nodes[pair[0]], nodes[pair[1]], mass="light") for pair in pairs}
    for n, node in enumerate(nodes):
        incident_rods = [rod for pair, rod in rods.items() if n in pair]
        if n in (0, last_index):
            builder.add_support(node, *incident_rods, kind="roller" if n else "pivot")
        else:
            builder.add_pin(
                node, *incident_rods, *([builder.add_part("force", node - 120j, node)] if n == 1 else [])
            )
    return builder.mechanism


def build_large_truss(scale: int, seed: int) -> Mechanism:
    return build_truss(4 * scale, seed)


def add_pendulum(builder: MechanismBuilder, origin: complex, rng: RandomGenerator) -> None:
    bob = origin + cmath.rect(rng.uniform(200, 300), rng.uniform(0.3, 1.2))
    rod = builder.add_part("rod", origin, bob, mass="light")
    builder.add_support(origin, rod, base_offset=-50j)
    builder.add_pin(bob, rod, builder.add_part("ball", bob, radius=30))


def add_spring(builder: MechanismBuilder, origin: complex, rng: RandomGenerator) -> None:
    block = builder.add_hanging_block(origin + 240j, mass_kg=rng.uniform(1, 2))
    builder.add_connector(
        "spring",
        origin,
        origin + 240j,
        builder.add_ceiling(origin),
        block,
        stiffness_n_m=rng.uniform(40, 120),
    )


def add_atwood(builder: MechanismBuilder, origin: complex, rng: RandomGenerator) -> None:
    builder.add_ceiling(origin)
    wheel = builder.add_pulley(origin + 100j, 70, mount=origin)
    left, right = origin - 70 + 300j, origin + 70 + 600j
    rope = builder.add_rope(left, [(wheel, -1j)], right)
    builder.add_hanging_block(left, rope, mass_kg=rng.uniform(1.2, 1.6))
    builder.add_hanging_block(right, rope)


def add_incline(builder: MechanismBuilder, origin: complex, rng: RandomGenerator) -> None:
    slope_direction, start = cmath.rect(1, rng.uniform(0.4, 0.6)), origin - 300 + 300j
    slope_end = start + 450 * slope_direction
    ground = builder.add_part("ground", start, slope_end, slope_end + 250, slope_end + 250 - 150j)
    builder.add_resting_box(
        ground,
        start + 70 * slope_direction,
        slope_direction,
        width=70,
        height=50,
        friction=rng.uniform(0.2, 0.3),
    )


def add_four_bar(builder: MechanismBuilder, origin: complex, rng: RandomGenerator) -> None:
    pins = [origin - 150 + 400j + 100 * offset for offset in (0, 1, 3.25 - 2j, 3)]
    links = [builder.add_part("link", *endpoints, radius=14) for endpoints in pairwise(pins)]
    for n, pair in enumerate(pairwise(links), 1):
        builder.add_pin(pins[n], *pair)
    builder.add_support(pins[0], links[0])
    builder.add_support(pins[3], links[2])
    builder.add_curved_arrow(pins[0], links[0], acts_as="motor", speed_rad_s=rng.uniform(1.5, 3))


def build_mechanism_row(adders: Sequence[MechanismAdder], scale: int, seed: int) -> Mechanism:
    builder, rng = MechanismBuilder(), np.random.default_rng(seed)
    for n, add_mechanism in enumerate([*adders] * scale):
        add_mechanism(builder, 500 + SPACING * n + 120j, rng)
    return builder.mechanism


build_page = partial(build_mechanism_row, (add_pendulum, add_spring, add_atwood))
build_pendulums = partial(build_mechanism_row, (add_pendulum,))
build_inclines = partial(build_mechanism_row, (add_incline,))
build_four_bars = partial(build_mechanism_row, (add_four_bar,))


def build_masses_on_springs(scale: int, seed: int) -> Mechanism:
    builder, rng = MechanismBuilder(), np.random.default_rng(seed)
    floor = previous_part = builder.add_part("ground", 100 + 300j, 100 + 600j, 700 + 800 * scale + 600j)
    for n in range(2 * scale):
        start = 100 + 400 * n + 555j
        box = builder.add_resting_box(floor, start + 345 + 45j, vx_m_s=0 if n else rng.uniform(1, 2))
        builder.add_connector(
            "spring", start, start + 290, previous_part, box, stiffness_n_m=rng.uniform(60, 120)
        )
        previous_part = box
    return builder.mechanism


def build_springs_in_series(scale: int, seed: int) -> Mechanism:
    builder, rng = MechanismBuilder(), np.random.default_rng(seed)
    nodes = [900 + 100j + 200j * n for n in range(2 * scale + 1)]
    springs = [
        builder.add_connector("spring", *endpoints, stiffness_n_m=scale * rng.uniform(80, 160))
        for endpoints in pairwise(nodes)
    ]
    for node, pair in zip(nodes, pairwise([builder.add_ceiling(nodes[0]), *springs]), strict=False):
        builder.add_pin(node, *pair)
    builder.add_hanging_block(nodes[-1], springs[-1])
    return builder.mechanism


def prepare_analysis(build_scene: SceneFactory, scale: int, seed: int) -> Workload:
    return partial(analyse, build_scene(scale, seed))


def prepare_working(
    derive: Callable[[Mechanism], object], build_scene: SceneFactory, scale: int, seed: int
) -> Workload:
    mechanism = build_scene(scale, seed)
    return lambda: (typeset_math.cache_clear(), derive(mechanism))


def prepare_run_start(build_scene: SceneFactory, scale: int, seed: int) -> Workload:
    return partial(Run, build_scene(scale, seed))


def advance_frames(run: Run, frame_count: int) -> None:
    for _ in range(frame_count):
        if fault := run.advance(FRAME_S).fault:
            raise RuntimeError(fault.message)


def prepare_simulation(build_scene: SceneFactory, scale: int, seed: int) -> Workload:
    return partial(advance_frames, Run(build_scene(scale, seed)), FRAME_COUNT)


def prepare_long_simulation(scale: int, seed: int) -> Workload:
    return partial(advance_frames, Run(build_pendulums(1, seed)), 2 * FRAME_COUNT * scale)


def prepare_simulation_drag(scale: int, seed: int) -> Workload:
    mechanism = build_pendulums(scale, seed)
    run, (x, y) = Run(mechanism), mechanism.parts_by_id[find_part_ids(mechanism, "ball")[0]].points[0]

    def drag_ball() -> None:
        for n in range(FRAME_COUNT):
            run.pull((x - 3 * n, y))
            advance_frames(run, 1)

    return drag_ball


def prepare_beam_diagrams(scale: int, seed: int) -> Workload:
    run = Run(build_chain(scale, seed))
    advance_frames(run, 10)
    return run.with_diagrams


def prepare_figures(scale: int, seed: int) -> Workload:
    run = Run(build_page(scale, seed))
    poses = [run.advance(FRAME_S).pose for _ in range(10)]
    return lambda: [(figure(part, pose), create_caption(part, pose)) for pose in poses for part in pose.parts]


def prepare_hit_test(scale: int, seed: int) -> Workload:
    mechanism = build_page(scale, seed)
    return lambda: edits.fields(mechanism, find_part_at(mechanism, (500, 420), math.inf).id)


def prepare_part_drag(build_scene: SceneFactory, scale: int, seed: int) -> Workload:
    """Prepare to move a part and recompute the captions, as the display requires."""
    mechanism = build_scene(scale, seed)

    def drag_part() -> None:
        moved_mechanism = edits.move_part(mechanism, min(find_part_ids(mechanism, "rod")), (12, 30))
        create_caption(moved_mechanism.parts[0], moved_mechanism)

    return drag_part


def prepare_length_edit(build_scene: SceneFactory, scale: int, seed: int) -> Workload:
    """Prepare to set a second length, which reshapes the mechanism; the first length only sets the scale."""
    mechanism = build_scene(scale, seed)
    first_id, second_id = [*find_part_ids(mechanism, "rod"), *find_part_ids(mechanism, "link")][:2]
    mechanism = edits.set_value(mechanism, first_id, "length_m", 1.0)
    length_m = {quantity.key: value for quantity, value in edits.fields(mechanism, second_id)}["length_m"]
    return partial(edits.set_value, mechanism, second_id, "length_m", 1.1 * length_m)


def prepare_period_measurement(scale: int, seed: int) -> Workload:
    times_s = np.arange(600 * scale) * FRAME_S
    return partial(measured_period, times_s, np.sin(np.random.default_rng(seed).uniform(3, 9) * times_s))


BENCHMARKS = [
    Benchmark("Analyse a page", "3 mechanisms", partial(prepare_analysis, build_page)),
    Benchmark("Analyse a chain", "3 bars", partial(prepare_analysis, build_chain)),
    Benchmark("Analyse a truss", "7 bars", partial(prepare_analysis, build_truss)),
    Benchmark("Analyse a large truss", "31 bars", partial(prepare_analysis, build_large_truss)),
    Benchmark("Analyse a heap", "10 balls", partial(prepare_analysis, large_scenes.build_heap)),
    Benchmark("Analyse loose rods", "20 rods", partial(prepare_analysis, large_scenes.build_loose_rods)),
    Benchmark("Explain a page", "3 mechanisms", partial(prepare_working, explain_mechanism, build_page)),
    Benchmark(
        "Explain: first step, typeset", "3 mechanisms", partial(prepare_working, derive_preview, build_page)
    ),
    Benchmark(
        "Explain: all steps, typeset", "3 mechanisms", partial(prepare_working, derive_working, build_page)
    ),
    Benchmark(
        "Explain four-bars, typeset", "1 linkage", partial(prepare_working, derive_working, build_four_bars)
    ),
    Benchmark("Start a run", "3 mechanisms", partial(prepare_run_start, build_page)),
    Benchmark("60 frames of a page", "3 mechanisms", partial(prepare_simulation, build_page)),
    Benchmark("60 frames of inclines", "1 block", partial(prepare_simulation, build_inclines)),
    Benchmark("60 frames of four-bars", "1 linkage", partial(prepare_simulation, build_four_bars)),
    Benchmark("60 frames of a chain", "3 bars", partial(prepare_simulation, build_chain)),
    Benchmark("60 frames of a truss", "7 bars", partial(prepare_simulation, build_truss)),
    Benchmark(
        "60 frames of masses on springs", "2 masses", partial(prepare_simulation, build_masses_on_springs)
    ),
    Benchmark(
        "60 frames of springs in series", "2 springs", partial(prepare_simulation, build_springs_in_series)
    ),
    Benchmark(
        "60 frames of colliding balls", "10 balls", partial(prepare_simulation, large_scenes.build_gas)
    ),
    Benchmark(
        "60 frames of a stiff spring",
        "100 MN/m",
        partial(prepare_simulation, large_scenes.build_stiff_spring),
    ),
    Benchmark(
        "60 frames of a stiff damper",
        "100 kN·s/m",
        partial(prepare_simulation, large_scenes.build_stiff_damper),
    ),
    Benchmark("60 frames of pulling with the pen", "1 pendulum", prepare_simulation_drag),
    Benchmark("A longer run of a pendulum", "2 s", prepare_long_simulation),
    Benchmark("Bending diagrams of a frame", "3 bars", prepare_beam_diagrams),
    Benchmark("Figures and captions of 10 frames", "3 mechanisms", prepare_figures),
    Benchmark("Find a tapped part and its values", "3 mechanisms", prepare_hit_test),
    Benchmark("Drag on a page", "3 mechanisms", partial(prepare_part_drag, build_page)),
    Benchmark("Drag in a chain", "3 bars", partial(prepare_part_drag, build_chain)),
    Benchmark("Drag in a truss", "7 bars", partial(prepare_part_drag, build_truss)),
    Benchmark("Type a length on a page", "1 four-bar", partial(prepare_length_edit, build_four_bars)),
    Benchmark("Type a length in a chain", "3 bars", partial(prepare_length_edit, build_chain)),
    Benchmark("Type a length in a truss", "7 bars", partial(prepare_length_edit, build_truss)),
    Benchmark("Measure a period", "10 s of samples", prepare_period_measurement),
]
