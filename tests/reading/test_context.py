"""The classification of a shape depends on what it touches."""

import cmath
import math

import pytest
from pytest import approx

from recognizer import Library
from recognizer.geometry.planar import to_complex, to_complex_list
from sketch.mechanism.analysis import analyse
from sketch.mechanism.parts import Mechanism
from sketch.reading import read
from tests.reading.helpers import (
    flatten_strokes,
    get_library,
    get_only_part,
    get_part_kinds,
    get_parts,
    read_sketch,
    summarize_joints,
)
from tests.reading.problems import PROBLEMS
from tests.reading.problems.quantities import get_frequencies
from tests.reading.symbol_drawer import DOWN, UP, SymbolDrawer, create_direction


@pytest.fixture
def drawer():
    return SymbolDrawer(3)


def compute_slope_deg(part):
    start, end = to_complex_list(part.points[:2])
    return abs(math.degrees(math.remainder(cmath.phase(end - start), math.pi)))


def test_line_becomes_ground_under_box_and_rod_on_supports(drawer):
    mechanism = read_sketch(drawer.draw_line(500 + 600j, 1300 + 600j))
    line_id = get_only_part(mechanism, "rod").id
    mechanism = read_sketch(drawer.draw_box(800 + 550j, 120, 100), mechanism=mechanism)
    assert mechanism.parts_by_id[line_id].kind == "ground"
    mechanism = read_sketch(
        drawer.draw_triangle(600 + 600j), drawer.draw_triangle(1200 + 600j), mechanism=mechanism
    )
    assert mechanism.parts_by_id[line_id].kind == "rod"
    assert [pivot.assumed.get("holds") for pivot in get_parts(mechanism, "pivot")] == [None, "roller"]


def test_rod_becomes_string_when_bob_is_attached(drawer):
    mechanism = read_sketch(drawer.draw_pivot(900 + 200j, UP), drawer.draw_line(900 + 200j, 1100 + 500j))
    assert get_only_part(mechanism, "rod").assumed == {}
    mechanism = read_sketch(drawer.draw_arc(1118 + 527j, 33), mechanism=mechanism)
    assert get_only_part(mechanism, "rod").assumed["acts_as"] == "string"
    assert get_only_part(mechanism, "rod").points[1] == get_only_part(mechanism, "ball").points[0]


def test_inverted_pendulum_has_massless_rod(drawer):
    mechanism = read_sketch(
        drawer.draw_pivot(900 + 700j),
        drawer.draw_line(900 + 700j, 1000 + 400j),
        drawer.draw_arc(1010 + 370j, 33),
    )
    assert get_only_part(mechanism, "rod").assumed == {"mass": "light"}


@pytest.mark.parametrize("name", ["table_and_pulley", "movable_pulley", "simple_beam", "slider_crank"])
def test_result_is_independent_of_drawing_order(name, drawer):
    symbols = PROBLEMS[name][0](drawer)
    forward_result, reverse_result = read_sketch(*symbols), read_sketch(*reversed(symbols))
    assert summarize_joints(forward_result) == summarize_joints(reverse_result)
    for part in forward_result.parts:
        counterparts = [
            other for other in get_parts(reverse_result, part.kind) if other.assumed == part.assumed
        ]
        assert (
            min(
                abs(sum(to_complex_list(part.points)) - sum(to_complex_list(counterpart.points)))
                for counterpart in counterparts
            )
            < 1
        )


def test_short_line_is_a_note_until_it_connects_two_boxes(drawer):
    mechanism = read_sketch(drawer.draw_line(900 + 500j, 900 + 560j))
    assert [source.name for source in mechanism.sources] == [None]
    mechanism = read_sketch(
        drawer.draw_box(900 + 450j, 100, 100), drawer.draw_box(900 + 610j, 100, 100), mechanism=mechanism
    )
    assert get_only_part(mechanism, "rod").assumed["acts_as"] == "string"


def test_isolated_line_is_read_alike_in_one_done_or_two(drawer):
    line, box = drawer.draw_line(300 + 300j, 600 + 300j), drawer.draw_box(1200 + 600j, 120, 100)
    assert get_part_kinds(read_sketch(line, box)) == get_part_kinds(read_sketch(line + box))
    assert "block" in get_part_kinds(read_sketch(line, box))


@pytest.mark.parametrize("word", ["m", "mg", "θ", "N", "L", "F", "A", "R", "x", "k", "T"])
def test_label_in_or_beside_box_changes_nothing(word, drawer):
    mechanism = read_sketch(
        drawer.draw_ground(500 + 700j, 1300 + 700j), drawer.draw_box(900 + 630j, 180, 140)
    )
    labelled_mechanism = read_sketch(
        drawer.draw_text(word, 900 + 625j), drawer.draw_text(word, 1080 + 600j), mechanism=mechanism
    )
    assert (labelled_mechanism.parts, labelled_mechanism.joints) == (mechanism.parts, mechanism.joints)


def test_box_around_text_is_a_note_but_labelled_box_is_a_block(drawer):
    assert (
        get_part_kinds(
            read_sketch(drawer.draw_box(900 + 300j, 300, 90), drawer.draw_text("TkxF", 900 + 300j))
        )
        == []
    )
    assert get_part_kinds(
        read_sketch(drawer.draw_box(900 + 300j, 140, 110), drawer.draw_text("F", 900 + 300j))
    ) == ["block"]


def test_dimension_and_extension_lines_are_notes(drawer):
    beam = [
        drawer.draw_box(900 + 500j, 800, 40),
        drawer.draw_triangle(700 + 520j),
        drawer.draw_triangle(1100 + 520j),
    ]
    extension_lines = drawer.draw_line(500 + 530j, 500 + 720j) + drawer.draw_line(1300 + 530j, 1300 + 720j)
    assert get_part_kinds(
        read_sketch(*beam, extension_lines + drawer.draw_dimension(500 + 700j, 1300 + 700j))
    ) == ["beam", "pivot", "pivot"]


def test_angle_arc_with_arrowhead_is_not_a_torque(drawer):
    top = 900 + 200j
    pendulum = [
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, top + 500 * create_direction(-45)),
        drawer.draw_dashes(top + 20j, top + 450j),
    ]
    assert get_part_kinds(read_sketch(*pendulum, drawer.draw_curved_arrow(top, 190, -90, 45))) == [
        "pivot",
        "rod",
    ]


def test_pendulum_trajectory_is_not_a_rope(drawer):
    top, direction = 900 + 200j, create_direction(-65)
    mechanism = read_sketch(
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, top + 370 * direction),
        drawer.draw_arc(top + 400 * direction, 30),
        drawer.draw_arc(top, 400, -125, 60),
    )
    assert get_part_kinds(mechanism) == ["ball", "pivot", "rod"]


def test_arrow_is_a_note_until_it_touches_a_part(drawer):
    mechanism = read_sketch(drawer.draw_arrow(600 + 500j, 800 + 500j))
    assert get_only_part(mechanism, "force").assumed == {"acts_as": "note"}
    mechanism = read_sketch(drawer.draw_box(865 + 500j, 120, 100), mechanism=mechanism)
    assert get_only_part(mechanism, "force").assumed == {}
    assert summarize_joints(mechanism) == [("pin", "block", "force")]


def test_arrow_parallel_to_box_top_is_a_note(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(500 + 700j, 1300 + 700j),
        drawer.draw_box(900 + 650j, 160, 100),
        drawer.draw_arrow(880 + 582j, 1040 + 582j),
    )
    assert get_only_part(mechanism, "force").assumed == {"acts_as": "note"}


def test_arrow_onto_box_is_a_load_but_from_centre_is_weight(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(500 + 700j, 1300 + 700j), drawer.draw_box(900 + 650j, 160, 100)
    )
    with_load, with_weight = (
        read_sketch(drawer.draw_arrow(900 + y, 900 + y + 170 * DOWN), mechanism=mechanism)
        for y in (430j, 650j)
    )
    assert sum(contact.normal_n for contact in analyse(with_load).touches) == approx(19.81)
    assert sum(contact.normal_n for contact in analyse(with_weight).touches) == approx(9.81)


def test_separate_arrows_under_line_merge_into_one_load(drawer):
    beam = [
        drawer.draw_line(500 + 600j, 1100 + 600j),
        drawer.draw_triangle(500 + 600j),
        drawer.draw_triangle(1100 + 600j),
    ]
    arrows = [drawer.draw_arrow(x + 490j, x + 597j) for x in (510, 700, 900, 1090)]
    mechanism = read_sketch(*beam, *arrows, drawer.draw_line(510 + 490j, 1090 + 490j))
    assert get_part_kinds(mechanism) == ["load", "pivot", "pivot", "rod"]
    assert to_complex_list(sorted(get_only_part(mechanism, "load").points[:2])) == approx(
        to_complex_list(sorted(get_only_part(mechanism, "rod").points))
    )


@pytest.mark.parametrize(("sweep_deg", "sense"), [(200, "anticlockwise"), (-200, "clockwise")])
def test_torque_sense_matches_drawn_direction(sweep_deg, sense, drawer):
    mechanism = read_sketch(
        drawer.draw_pivot(700 + 600j),
        drawer.draw_line(700 + 600j, 1000 + 500j),
        drawer.draw_curved_arrow(700 + 600j, 130, 90 - sweep_deg / 2, sweep_deg),
    )
    assert get_only_part(mechanism, "torque").assumed == {"sense": sense}
    assert ("pin", "rod", "torque") in summarize_joints(mechanism)


def test_large_triangle_is_three_rods_and_small_is_a_support(drawer):
    assert get_part_kinds(read_sketch(drawer.draw_triangle(900 + 300j, height=400))) == ["rod"] * 3
    assert get_part_kinds(read_sketch(drawer.draw_triangle(900 + 300j, height=80))) == ["pivot"]


def test_two_hatched_pivots_are_both_pins(drawer):
    mechanism = read_sketch(
        drawer.draw_line(500 + 600j, 1300 + 600j),
        drawer.draw_pivot(500 + 600j),
        drawer.draw_pivot(1300 + 600j),
    )
    assert [pivot.assumed for pivot in get_parts(mechanism, "pivot")] == [{}, {}]


def test_arch_on_bare_triangles_is_pinned_at_both(drawer):
    mechanism = read_sketch(
        drawer.draw_line(600 + 700j, 900 + 400j, 1200 + 700j),
        drawer.draw_triangle(600 + 700j),
        drawer.draw_triangle(1200 + 700j),
    )
    assert analyse(mechanism).dof == 0


def test_table_with_thick_top_and_legs_is_ground(drawer):
    legs = [drawer.draw_line(x + 530j, x + 850j) for x in (560, 1140)]
    mechanism = read_sketch(
        drawer.draw_box(850 + 515j, 700, 30), *legs, drawer.draw_box(800 + 450j, 120, 100)
    )
    assert get_part_kinds(mechanism) == ["block", "ground", "ground", "ground"]


@pytest.mark.parametrize("seed", range(8))
def test_jittery_ramp_is_solid_opposite_its_box(seed):
    drawer, down = SymbolDrawer(seed, jitter=3), create_direction(-30)
    ramp = drawer.draw_line(300 + 400j, 820 + 700j, 1500 + 700j, 1500 + 520j)
    mechanism = read_sketch(ramp, drawer.draw_box(300 + 400j + down * (170 + 45 * UP), 100, 90, down))
    assert summarize_joints(mechanism) == [("rest", "block", "ground")]
    assert get_only_part(mechanism, "ground").points[0][0] < 400


def test_box_between_two_guides_gets_slide_joint(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(600 + 650j, 1200 + 650j),
        drawer.draw_ground(1200 + 550j, 600 + 550j),
        drawer.draw_box(900 + 600j, 150, 92),
    )
    assert summarize_joints(mechanism) == [("slide", "block", "ground")]


def test_circle_is_a_pulley_under_rope_and_a_ball_in_groove(drawer):
    circle = drawer.draw_arc(900 + 500j, 50)
    with_rope = read_sketch(
        circle, drawer.draw_line(850 + 500j, 850 + 800j), drawer.draw_line(950 + 500j, 950 + 800j)
    )
    with_groove = read_sketch(circle, drawer.draw_line(650 + 320j, 900 + 571j, 1150 + 320j))
    assert (get_part_kinds(with_rope), get_part_kinds(with_groove)) == (
        ["pulley", "rope"],
        ["ball", "ground"],
    )


def test_retraced_line_is_one_rod(drawer):
    assert get_part_kinds(
        read_sketch(drawer.draw_line(500 + 500j, 900 + 400j), drawer.draw_line(900 + 402j, 600 + 477j))
    ) == ["rod"]


def test_chord_is_split_at_joints_but_crossing_diagonals_are_not(drawer):
    a, b, c, d, e = 500 + 700j, 800 + 700j, 1100 + 700j, 800 + 450j, 500 + 450j
    lines = [
        drawer.draw_line(c, a),
        drawer.draw_line(b, e),
        drawer.draw_line(a, e, d, c),
        drawer.draw_line(d, b),
        drawer.draw_line(a, d),
        drawer.draw_line(a, b),
        drawer.draw_dot(1500 + 900j),
    ]
    for mechanism in read_sketch(flatten_strokes(lines)), read_sketch(*lines):
        assert (len(mechanism.joints), get_part_kinds(mechanism)) == (5, ["rod"] * 8)


@pytest.mark.parametrize(
    ("drawn_deg", "expected_deg"), [(4, 0), (86, 90), (32, 30), (43.5, 45), (20, approx(20, abs=1))]
)
def test_ground_snaps_to_axes_and_standard_slopes(drawn_deg, expected_deg, drawer):
    mechanism = read_sketch(drawer.draw_ground(600 + 800j, 600 + 800j + 600 * create_direction(drawn_deg)))
    assert round(compute_slope_deg(get_only_part(mechanism, "ground")), 9) == expected_deg


@pytest.mark.parametrize("swing_deg", [4, 32, 87])
def test_pendulum_angle_is_not_snapped(swing_deg, drawer):
    top, direction = 900 + 200j, create_direction(swing_deg - 90)
    mechanism = read_sketch(
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, top + 470 * direction),
        drawer.draw_arc(top + 500 * direction, 30),
    )
    assert 90 - compute_slope_deg(get_only_part(mechanism, "rod")) == approx(swing_deg, abs=0.7)


def test_endpoint_joins_only_within_tolerance(drawer):
    pivot = drawer.draw_pivot(900 + 200j, UP)
    near_result, far_result = (
        read_sketch(pivot, drawer.draw_line(900 + 200j + distance * create_direction(-60), 1150 + 630j))
        for distance in (18, 50)
    )
    assert to_complex(get_only_part(near_result, "rod").points[0]) == approx(
        to_complex(get_only_part(near_result, "pivot").points[0])
    )
    assert not far_result.joints


def test_taught_symbol_produces_its_part_kind(drawer):
    def draw_custom_spring(top):
        return drawer.draw_line(top, top + 70j, top + 70j - 40, top + 130j + 40, top + 130j, top + 200j)

    taught_library = get_library().copy()
    ports = {"start": (300, 300), "end": (300, 500)}
    taught_library.teach(
        "my spring", [draw_custom_spring(300 + 300j)], any_angle=True, ports=ports, stands_for="spring"
    )
    mechanism = read_sketch(
        drawer.draw_ground(1050 + 200j, 750 + 200j), drawer.draw_box(900 + 450j, 120, 100)
    )
    mechanism = read(mechanism, draw_custom_spring(900 + 200j), taught_library)
    assert mechanism.sources[-1].name == "my spring"
    assert get_frequencies(analyse(mechanism)) == approx([50**0.5])


def test_taught_symbol_without_kind_produces_no_part(drawer):
    taught_library = Library()
    taught_library.teach("zed", [drawer.draw_line(300 + 300j, 500 + 300j, 300 + 500j, 500 + 500j)])
    mechanism = read(
        Mechanism(), drawer.draw_line(700 + 300j, 900 + 300j, 700 + 500j, 900 + 500j), taught_library
    )
    assert not mechanism.parts
    assert mechanism.sources[0].ranked[0][0] == "zed"


@pytest.mark.parametrize("along", [1, 1j], ids=["lengthwise", "crosswise"])
@pytest.mark.parametrize(("length", "width"), [(46, 18), (70, 28), (110, 40)])
def test_narrow_oval_on_string_is_a_bob(length, width, along, drawer):
    top, direction = 900 + 200j, create_direction(-65)
    centre = top + direction * (400 + (length if along == 1 else width) / 2)
    symbols = [
        drawer.draw_pivot(top, UP),
        drawer.draw_line(top, top + 400 * direction),
        drawer.draw_oval(centre, length, width, direction * along),
    ]
    for mechanism in read_sketch(*symbols), read_sketch(flatten_strokes(symbols)):
        assert summarize_joints(mechanism) == [("pin", "ball", "rod"), ("pin", "pivot", "rod")]
        assert to_complex(get_only_part(mechanism, "ball").points[0]) == approx(centre, abs=5)


def test_narrow_oval_beside_string_is_text(drawer):
    mechanism = read_sketch(
        drawer.draw_pivot(900 + 200j, UP),
        drawer.draw_line(900 + 200j, 900 + 600j),
        drawer.draw_oval(935 + 560j, 60, 24, DOWN),
    )
    assert get_part_kinds(mechanism) == ["pivot", "rod"]


def test_drum_becomes_massless_pulley_with_second_rope_span(drawer):
    mechanism = read_sketch(
        drawer.draw_arc(900 + 350j, 60) + drawer.draw_dot(900 + 350j),
        drawer.draw_line(840 + 350j, 840 + 650j),
    )
    assert get_only_part(mechanism, "pulley").assumed == {"axle": "fixed", "mass": "uniform"}
    mechanism = read_sketch(drawer.draw_line(960 + 350j, 960 + 600j), mechanism=mechanism)
    assert (get_only_part(mechanism, "pulley").assumed, summarize_joints(mechanism)) == (
        {"axle": "fixed"},
        [("wrap", "pulley", "rope")],
    )


def test_rope_with_short_free_end_is_not_wound(drawer):
    wheel = 900 + 350j
    rope = drawer.draw_line(840 + 350j, 840 + 650j) + drawer.draw_line(960 + 350j, 960 + 415j)
    assert summarize_joints(read_sketch(drawer.draw_arc(wheel, 60) + drawer.draw_dot(wheel), rope)) == [
        ("wrap", "pulley", "rope")
    ]


def test_angle_arc_to_inclined_dashes_is_a_note(drawer):
    corner = 350 + 750j  # the midpoint of these dashes is their nearest point to the page's origin
    bar = [drawer.draw_pivot(corner), drawer.draw_line(corner, corner + 500 * create_direction(5))]
    mechanism = read_sketch(
        *bar, drawer.draw_dashes(corner + 30 * create_direction(45), corner + 600 * create_direction(45))
    )
    assert get_part_kinds(read_sketch(drawer.draw_curved_arrow(corner, 150, 5, 40), mechanism=mechanism)) == [
        "pivot",
        "rod",
    ]
