"""Whole sketches in one Done, where confusing two symbols would give a plausible but wrong result."""

import numpy as np
import pytest

from sketch.mechanism.analysis import analyse
from sketch.mechanism.report import report
from sketch.reading.symbols import split
from tests.reading.helpers import flatten_strokes, get_only_part, get_part_kinds, get_parts, read_sketch
from tests.simulated_hand import SimulatedHand


@pytest.fixture(params=range(4))
def hand(request):
    return SimulatedHand(request.param, jitter=1.5 + request.param % 3 / 2)


def draw_path(hand, *points):
    return hand.draw_polyline(*((point.real, point.imag) for point in points))


def draw_hatching(hand, start, end):
    axis = (end - start) / abs(end - start)
    mark_starts = start + axis * np.arange(22, abs(end - start), 38)
    return [draw_path(hand, mark_start, mark_start + axis * (-18 + 24j)) for mark_start in mark_starts]


def draw_ground(hand, start, end):
    """Return a line from `start` to `end`, hatched on the right of its direction."""
    return [draw_path(hand, start, end), *draw_hatching(hand, start, end)]


def draw_arrow(hand, tail, tip):
    barb_axis = (tail - tip) / abs(tail - tip) * 18
    return [
        draw_path(hand, tail, tip),
        draw_path(hand, tip + barb_axis * (1 + 0.55j), tip, tip + barb_axis * (1 - 0.55j)),
    ]


def draw_supported_line(hand):
    triangles = [hand.draw_polyline((x, 603), (x - 36, 663), (x + 36, 663), (x, 603)) for x in (500, 1300)]
    return [hand.draw_polyline((500, 600), (1300, 600)), *triangles]


def draw_load(hand, left, right, heights, xs):
    def compute_tail(x):
        return complex(x, 597 - np.interp(x, (left, right), heights))

    return [
        draw_path(hand, compute_tail(left), compute_tail(right)),
        *(s for x in xs for s in draw_arrow(hand, compute_tail(x), x + 597j)),
    ]


def compute_vertical_reactions_n(mechanism):
    return [
        reaction["fy_n"]
        for reaction in sorted(
            report(mechanism, analyse(mechanism))["reactions"], key=lambda reaction: reaction["x_m"]
        )
    ]


@pytest.mark.parametrize("last_strokes", [0, 1, 2])
def test_load_spans_its_line_with_incomplete_last_arrow(hand, last_strokes):
    ink = draw_load(hand, 500, 900, (80, 80), (500, 600, 700, 800))
    ink += draw_arrow(hand, 900 + 517j, 900 + 597j)[:last_strokes]
    assert compute_vertical_reactions_n(read_sketch(draw_supported_line(hand) + ink)) == pytest.approx(
        [15, 5], abs=0.5
    )


@pytest.mark.parametrize(
    ("heights", "xs", "expected"),
    [
        ((0, 200), (700, 850, 1000, 1150, 1300), [20 / 3, 40 / 3]),
        ((200, 0), (500, 650, 800, 950, 1100), [40 / 3, 20 / 3]),
        ((90, 180), (500, 700, 900, 1100, 1300), [40 / 3, 50 / 3]),
        ((100, 80), (500, 700, 900, 1100, 1300), [20, 20]),
    ],
    ids=["rising", "falling", "trapezoid", "unsteady hand"],
)
@pytest.mark.parametrize("arrow_by_arrow", [False, True])
def test_load_under_sloped_line_is_tapered(hand, heights, xs, expected, arrow_by_arrow):
    beam, (line, *arrows) = draw_supported_line(hand), draw_load(hand, 500, 1300, heights, xs)
    batches = [beam, *(arrows[k : k + 2] for k in range(0, len(arrows), 2)), [line]]
    mechanism = read_sketch(*batches) if arrow_by_arrow else read_sketch(flatten_strokes(batches))
    assert compute_vertical_reactions_n(mechanism) == pytest.approx(expected, abs=0.4)


@pytest.mark.parametrize(
    ("outline", "xs", "expected"),
    [
        ([(500, 0), (500, 85), (1300, 85), (1300, 0)], range(600, 1201, 150), [20, 20]),
        ([(500, 0), (1300, 180), (1300, 0), (500, 0)], range(750, 1201, 150), [20 / 3, 40 / 3]),
        ([(500, 0), (900, 170), (1300, 0)], range(660, 1141, 120), [10, 10]),
    ],
    ids=["box", "closed triangle", "peak"],
)
def test_load_with_single_stroke_outline_is_detected(hand, outline, xs, expected):
    heights = np.interp(xs, *zip(*outline[:3], strict=True))
    arrows = [
        draw_arrow(hand, complex(x, 597 - height), x + 597j) for x, height in zip(xs, heights, strict=True)
    ]
    mechanism = read_sketch(
        [
            *draw_supported_line(hand),
            hand.draw_polyline(*((x, 597 - height) for x, height in outline)),
            *flatten_strokes(arrows),
        ]
    )
    assert compute_vertical_reactions_n(mechanism) == pytest.approx(expected, abs=0.5)


def test_force_through_load_remains_separate(hand):
    ink = draw_load(hand, 500, 1300, (85, 85), range(500, 1301, 160)) + draw_arrow(
        hand, 900 + 380j, 900 + 597j
    )
    assert get_part_kinds(read_sketch(draw_supported_line(hand) + ink)) == [
        "force",
        "load",
        "pivot",
        "pivot",
        "rod",
    ]


def test_forces_below_supported_beam_are_not_a_load(hand):
    force_strokes = [stroke for x in (620, 900, 1180) for stroke in draw_arrow(hand, x + 602j, x + 740j)]
    assert compute_vertical_reactions_n(
        read_sketch(draw_supported_line(hand) + force_strokes)
    ) == pytest.approx([15, 15], abs=0.5)


def test_forces_below_cantilever_are_not_a_load(hand):
    force_strokes = [stroke for x in (700, 900, 1100) for stroke in draw_arrow(hand, x + 602j, x + 740j)]
    mechanism = read_sketch(
        [
            *draw_ground(hand, 500 + 450j, 500 + 750j),
            hand.draw_polyline((502, 600), (1100, 600)),
            *force_strokes,
        ]
    )
    assert len(get_parts(mechanism, "force")) == 3


def test_small_detached_arrowhead_forms_an_arrow(hand):
    force = [
        hand.draw_polyline((1118, 650), (1400, 650)),
        hand.draw_polyline((1378, 646), (1402, 658), (1380, 671)),
    ]
    assert "force" in get_part_kinds(
        read_sketch(
            [*draw_ground(hand, 700 + 700j, 1600 + 700j), hand.draw_box(1005, 598, 1115, 698), *force]
        )
    )


def test_spiral_bob_is_a_ball(shared_library, hand):
    turns = np.linspace(0, 1.4, 80)
    bob = 300j + 40 * (1 - 0.5 * (turns / 1.4) ** 4) * np.exp(2j * np.pi * turns)
    groups = split(
        shared_library,
        [hand.draw_polyline((0, 0), (0, 260)), hand.draw_sections(np.column_stack([bob.real, bob.imag]))],
    )
    assert [group.readings[0].name for group in groups] == ["rod", "ball"]


@pytest.mark.parametrize("in_one_stroke", [False, True])
def test_short_floor_preserves_adjacent_ramp_angle(hand, in_one_stroke):
    corners = 200 + 800j, 400 + 800j, 1180 + 350j
    lines = (
        [draw_path(hand, *corners)]
        if in_one_stroke
        else [draw_path(hand, *corners[:2]), draw_path(hand, *corners[1:])]
    )
    mechanism = read_sketch(lines + draw_hatching(hand, *corners[:2]) + draw_hatching(hand, *corners[1:]))
    edge_vectors = np.concatenate(
        [np.diff(np.array(part.points) @ [1, 1j]) for part in get_parts(mechanism, "ground")]
    )
    assert sorted(-np.angle(edge_vectors, deg=True)) == pytest.approx([0, 30], abs=1.5)


def test_wall_and_floor_sharing_a_mark_are_both_detected(shared_library, hand):
    ink = draw_ground(hand, 200 + 400j, 600 + 400j) + draw_ground(hand, 600 + 400j, 600 + 800j)
    groups = split(shared_library, [*ink, hand.draw_polyline((598, 403), (578, 424))])
    assert [group.readings[0].name for group in groups] == ["ground", "ground"]


def test_hatched_pivot_with_extra_stroke_is_not_ground(shared_library, hand):
    hatch_marks = [hand.draw_polyline((x, 60), (x - 14, 80)) for x in (-26, -6, 14, 32)]
    ink = [
        hand.draw_polyline((0, 0), (-36, 60), (36, 60), (0, 0)),
        *hatch_marks,
        hand.draw_polyline((-30, 45), (-52, 60)),
    ]
    assert split(shared_library, ink)[0].readings[0].name == "pivot"


def test_floor_with_end_marks_is_not_a_dimension_line(hand):
    end_marks = [hand.draw_polyline((x + 12, 686), (x - 12, 714)) for x in (400, 900)]
    assert get_part_kinds(read_sketch([*draw_ground(hand, 400 + 700j, 900 + 700j), *end_marks])) == ["ground"]


def test_long_floor_ports_ignore_end_mark(shared_library, hand):
    ink = [*draw_ground(hand, 300 + 700j, 1600 + 700j), hand.draw_polyline((304, 700), (286, 724))]
    ports = split(shared_library, ink)[0].readings[0].ports
    assert [ports["start"][1], ports["end"][1]] == pytest.approx([700, 700], abs=9)


def test_long_narrow_spring_on_wall_is_not_a_line(hand):
    teeth = [(486 + 43 * k, 645 + 22 * (-1) ** k) for k in range(7)]
    spring = hand.draw_polyline((402, 645), (465, 645), *teeth, (766, 645), (832, 645))
    ground_strokes = draw_ground(hand, 400 + 450j, 400 + 700j) + draw_ground(hand, 400 + 700j, 1400 + 700j)
    mechanism = read_sketch([*ground_strokes, hand.draw_box(835, 592, 965, 698), spring])
    assert get_part_kinds(mechanism) == ["block", "ground", "spring"]
    wall_and_floor = np.array(get_only_part(mechanism, "ground").points)
    assert wall_and_floor == pytest.approx(np.array([(400, 450), (400, 700), (1400, 700)]), abs=8)


def test_beam_between_two_walls_is_fixed_to_both(hand):
    walls = draw_ground(hand, 500 + 400j, 500 + 700j) + draw_ground(hand, 1300 + 700j, 1300 + 400j)
    mechanism = read_sketch(
        [*walls, hand.draw_box(502, 533, 1298, 567), *draw_arrow(hand, 900 + 380j, 900 + 530j)]
    )
    assert get_part_kinds(mechanism) == ["beam", "force", "ground", "ground"]
    assert compute_vertical_reactions_n(mechanism) == pytest.approx([5, 5], abs=0.2)


@pytest.mark.parametrize(("top", "cable_too"), [(150, False), (150, True), (380, True)])
def test_wall_with_attached_cable_retains_its_length(hand, top, cable_too):
    ink = [*draw_ground(hand, complex(600, top), 600 + 720j), hand.draw_box(602, 586, 1200, 614)]
    cable = [hand.draw_polyline((1198, 586), (602, top + 30))]
    mechanism = read_sketch(ink + cable) if cable_too else read_sketch(ink, cable)
    assert np.array(get_only_part(mechanism, "ground").points)[:, 1] == pytest.approx([top, 720], abs=15)
