import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Library, Stroke
from recognizer.grouping.set_packing import solve_set_packing
from sketch.reading.symbols import read_symbol, shapes_library, split
from tests.reading.symbols import figures
from tests.simulated_hand import SimulatedHand

SPRING_PEAKS = [(22 * (-1) ** k, 50 + 16 * k) for k in range(7)]
SPRING_POINTS = [(0, 0), (0, 42), *SPRING_PEAKS, (0, 154), (0, 200)]


def get_names(groups):
    return [group.readings[0].name if group.readings else None for group in groups]


def draw_ceiling(hand):
    return [
        hand.draw_polyline((-120, 0), (120, 0)),
        *(hand.draw_polyline((x, 0), (x + 20, -25)) for x in range(-100, 101, 40)),
    ]


def draw_pivot(hand, x=0, y=0):
    return figures.draw_pinned_pivot(hand).apply_transform(complex(x, y)).strokes


def draw_letter_f(hand, x, y):
    return [
        hand.draw_polyline((x, y), (x, y + 50)),
        hand.draw_polyline((x, y), (x + 30, y)),
        hand.draw_polyline((x, y + 22), (x + 24, y + 22)),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_hanging_mass_splits_in_any_stroke_order(shared_library, seed):
    hand = SimulatedHand(seed)
    symbols = {
        "ground": draw_ceiling(hand),
        "spring": [hand.draw_polyline(*SPRING_POINTS)],
        "block": [hand.draw_box(-60, 200, 60, 300)],
    }
    strokes = [stroke for ink in symbols.values() for stroke in ink]
    groups = split(shared_library, [strokes[k] for k in hand.rng.permutation(len(strokes))])
    assert {g.readings[0].name: set(g.strokes) for g in groups} == {n: set(ink) for n, ink in symbols.items()}


def test_four_bar_splits_into_rods_and_pivots(shared_library):
    hand = SimulatedHand()
    rods = [
        hand.draw_polyline((0, 0), (60, -190)),
        hand.draw_polyline((60, -190), (480, -370)),
        hand.draw_polyline((480, -370), (600, 0)),
    ]
    groups = split(shared_library, [*draw_pivot(hand), *draw_pivot(hand, 600), *rods])
    assert get_names(groups) == ["pivot", "pivot", "rod", "rod", "rod"]


def test_link_and_pivot_are_each_assigned_their_circle(shared_library):
    hand = SimulatedHand()
    support, link = draw_pivot(hand), figures.draw_link(hand).apply_transform(rotation=-1j).strokes
    assert [list(group.strokes) for group in split(shared_library, support + link)] == [support, link]


def test_rod_to_bob_centre_is_not_a_pulley(shared_library):
    hand = SimulatedHand()
    assert get_names(
        split(shared_library, [hand.draw_polyline((0, 0), (120, 300)), hand.draw_arc((120, 300), 30)])
    ) == ["rod", "ball"]


def test_box_on_two_circles_is_not_a_beam(shared_library):
    hand = SimulatedHand()
    cart = [hand.draw_box(0, 0, 220, 100), hand.draw_arc((50, 122), 22), hand.draw_arc((170, 122), 22)]
    assert get_names(split(shared_library, cart)) == ["block", "ball", "ball"]


def test_boxes_on_beam_are_not_supports(shared_library):
    hand = SimulatedHand()
    ink = [hand.draw_box(0, 0, 700, 30), hand.draw_box(20, -70, 100, 0), hand.draw_box(600, -70, 680, 0)]
    assert get_names(split(shared_library, ink)) == ["beam", "block", "block"]


def test_open_box_on_ground_is_not_a_cantilever(shared_library):
    hand = SimulatedHand()
    ink = [
        *figures.draw_ground(hand, 260).strokes,
        hand.draw_polyline((70, 0), (70, -110), (190, -110), (190, 0)),
    ]
    assert get_names(split(shared_library, ink)) == ["ground", None]


def test_pivot_and_roller_under_beam_remain_separate(shared_library):
    hand = SimulatedHand()
    triangles = [hand.draw_polyline((x, 80), (x - 35, 140), (x + 35, 140), (x, 80)) for x in (30, 190)]
    base_strokes = [
        *figures.draw_hatching(hand, -10, 70, 140, 4, 20),
        hand.draw_arc((172, 150), 10),
        hand.draw_arc((208, 150), 10),
    ]
    assert get_names(split(shared_library, [hand.draw_box(0, 0, 220, 80), *triangles, *base_strokes])) == [
        "beam",
        "pivot",
        "roller",
    ]


def test_load_on_line_is_not_a_box(shared_library):
    hand = SimulatedHand()
    load = figures.draw_load(hand)
    assert get_names(
        split(shared_library, [hand.draw_polyline((0, 75), load.ports["end"]), *load.strokes])
    ) == ["rod", "load"]


def test_two_stroke_box_with_attached_line_is_not_a_damper(shared_library):
    hand = SimulatedHand()
    box = [hand.draw_polyline((0, 80), (0, 0), (90, 0), (90, 80)), hand.draw_polyline((0, 80), (90, 80))]
    assert get_names(split(shared_library, [*box, hand.draw_polyline((45, 80), (45, 220))])) == [
        "block",
        "rod",
    ]


def test_label_is_one_group_without_matches(shared_library):
    hand = SimulatedHand()
    label = draw_letter_f(hand, 45, 30)
    groups = split(shared_library, [hand.draw_box(0, 0, 130, 110), *label])
    assert get_names(groups) == ["block", None]
    assert list(groups[1].strokes) == label


@pytest.mark.parametrize(
    ("vertices", "expected"),
    [
        ([*SPRING_POINTS, (60, 200), (60, 300), (-60, 300), (-60, 200), (0, 200)], ["spring", "block"]),
        ([*SPRING_POINTS, *((x, y + 200) for x, y in SPRING_POINTS[1:])], ["spring", "spring"]),
        ([(0, 0), (0, 200), (50, 200), (50, 290), (-50, 290), (-50, 200), (0, 200)], ["rod", "block"]),
    ],
)
def test_stroke_through_two_symbols_is_split(shared_library, vertices, expected):
    stroke = SimulatedHand().draw_polyline(*vertices)
    groups = split(shared_library, [stroke])
    assert get_names(groups) == expected
    first, second = (group.strokes[0] for group in groups)
    assert np.array_equal(np.vstack([first.xy, second.xy[1:]]), stroke.xy)
    assert second.xy[0] == pytest.approx((0, 200), abs=25)


def test_stroke_split_within_one_symbol_is_restored(shared_library):
    hand = SimulatedHand()
    cylinder = [
        hand.draw_polyline((-90, 0), (0, 0), (0, 60), (80, 60)),
        hand.draw_polyline((0, 0), (0, -60), (80, -60)),
    ]
    ink = [*cylinder, hand.draw_polyline((40, -35), (40, 35)), hand.draw_polyline((40, 0), (190, 0))]
    (group,) = split(shared_library, ink)
    assert (group.readings[0].name, list(group.strokes)) == ("damper", ink)


def test_taught_symbol_is_detected_among_builtin_symbols(library):
    def draw_motor(hand):
        return [
            hand.draw_arc((0, 250), 50),
            hand.draw_polyline((-25, 225), (25, 275)),
            hand.draw_polyline((25, 225), (-25, 275)),
        ]

    library.teach("motor", [draw_motor(SimulatedHand(1))])
    hand = SimulatedHand(2)
    assert get_names(
        split(library, [*draw_ceiling(hand), hand.draw_polyline(*SPRING_POINTS), *draw_motor(hand)])
    ) == [
        "ground",
        "spring",
        "motor",
    ]


def test_taught_symbol_with_distant_strokes_is_one_group(library):
    def draw_warning(hand):
        return [hand.draw_polyline((0, 0), (0, 200)), hand.draw_arc((0, 280), 12)]

    library.teach("warning", [draw_warning(SimulatedHand(1))])
    assert get_names(split(library, draw_warning(SimulatedHand(2)))) == ["warning"]


def test_taught_line_does_not_split_hatching(library):
    hand = SimulatedHand()
    library.teach("rod", [[hand.draw_polyline((0, 0), (90, 5))]])
    assert get_names(split(library, [*draw_ceiling(hand), hand.draw_polyline(*SPRING_POINTS)])) == [
        "ground",
        "spring",
    ]


def test_line_ending_on_support_is_not_an_arrow(shared_library):
    hand = SimulatedHand()
    ink = [hand.draw_polyline((150, -300), (0, 0)), hand.draw_polyline((0, 0), (-35, 60), (35, 60), (0, 0))]
    assert get_names(split(shared_library, ink)) == ["rod", "pivot"]


def test_library_without_detectors_splits_by_template_score():
    hand = SimulatedHand()
    edges = [
        hand.draw_polyline((0, 0), (-80, 140)),
        hand.draw_polyline((-80, 140), (80, 140)),
        hand.draw_polyline((80, 140), (0, 0)),
    ]
    assert get_names(split(shapes_library(), [*edges, hand.draw_box(120, 0, 250, 130)])) == [
        "triangle",
        "square",
    ]


def test_twenty_symbols_are_returned_in_drawing_order(shared_library):
    page = figures.draw_page(SimulatedHand(), 20)
    assert get_names(split(shared_library, [s for figure in page for s in figure.strokes])) == [
        f.name for f in page
    ]


def test_random_overlapping_strokes_are_unclassified(shared_library):
    hand = SimulatedHand()
    random_strokes = [hand.draw_polyline(*hand.rng.uniform(0, 300, (4, 2))) for _ in range(120)]
    unclassified_strokes = [
        stroke
        for group in split(shared_library, random_strokes)
        if not group.readings
        for stroke in group.strokes
    ]
    assert len(unclassified_strokes) > 110


def test_split_handles_empty_ink_and_empty_library(shared_library):
    assert split(shared_library, []) == read_symbol(shared_library, []) == []
    assert get_names(split(Library(), [SimulatedHand().draw_box(0, 0, 90, 90)])) == [None]


polyline_strategy = st.lists(
    st.tuples(*[st.sampled_from([0, 1, 40, 100, 101, 300])] * 2), min_size=1, max_size=8
)


@pytest.mark.filterwarnings("error")
@given(st.lists(polyline_strategy, min_size=1, max_size=7))
def test_split_preserves_all_ink_and_ports_are_finite(shared_library, paths):
    strokes = [Stroke(path) for path in paths]
    groups = split(shared_library, strokes)
    output_strokes = [stroke for group in groups for stroke in group.strokes]
    assert len(output_strokes) == len(set(output_strokes)) >= len(strokes)
    assert sum(s.length for s in output_strokes) == pytest.approx(sum(s.length for s in strokes))
    assert all(np.isfinite(list(m.ports.values())).all() for group in groups for m in group.readings)


def test_set_packing_maximizes_total_weight():
    hypotheses = [(frozenset({1, 2}), 3.0), (frozenset({0, 1}), 2.0), (frozenset({2, 3}), 2.0)]
    assert sorted(solve_set_packing(hypotheses)) == [1, 2]
