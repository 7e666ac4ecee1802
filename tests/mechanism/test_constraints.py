"""Typed values and drags preserve a sketch's geometric relations, so the results match closed forms."""

import math
from functools import cache

import pytest
from pytest import approx

from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.reading import settle
from tests.mechanism.examples import find_part_ids, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder
from tests.mechanism.test_edits import get_field_value
from tests.reading.helpers import flatten_strokes, read_sketch
from tests.reading.problems import PROBLEMS
from tests.reading.problems.quantities import (
    GRAVITY_M_S2,
    get_accelerations,
    get_frequencies,
    get_tensions,
    get_vertical_reactions,
)
from tests.reading.symbol_drawer import SymbolDrawer, create_direction


@cache
def recognize_problem(name):
    problem, _ = PROBLEMS[name]
    return read_sketch(flatten_strokes(problem(SymbolDrawer(1))))


def set_values(mechanism, *values):
    for part_id, key, value in values:
        mechanism = edits.set_value(mechanism, part_id, key, value)
    return mechanism


def compute_part_vector(mechanism, part_id):
    start, end = to_complex_list(mechanism.parts_by_id[part_id].points)
    return end - start


def compute_sin_deg(degrees):
    return math.sin(math.radians(degrees))


def compute_tan_deg(degrees):
    return math.tan(math.radians(degrees))


def build_boom():
    builder = MechanismBuilder()
    wall = builder.add_part("ground", 600 + 150j, 600 + 800j)
    bar = builder.add_part("rod", 600 + 600j, 1200 + 600j, mass="light")
    tie = builder.add_part("rod", 1200 + 600j, 600 + 250j, mass="light")
    string = builder.add_part("rod", 1200 + 600j, 1200 + 720j, acts_as="string")
    builder.add_pin(600 + 600j, bar, wall)
    builder.add_pin(600 + 250j, tie, wall)
    builder.add_pin(1200 + 600j, bar, tie, string)
    builder.add_pin(1200 + 720j, string, builder.add_block(1200 + 765j))
    return builder.mechanism, bar, tie


def build_loaded_beam(load_kind):
    """Build a 4 m beam on a pivot and a roller, with 10 N at its right end or 10 N/m on its left half."""
    builder = MechanismBuilder()
    bar = builder.add_part("beam", 500 + 500j, 1300 + 500j, radius=15, mass="light")
    builder.add_support(500 + 515j, bar)
    builder.add_support(1300 + 515j, bar, kind="roller")
    if load_kind == "force":
        arrow, position = builder.add_part("force", 1300 + 350j, 1300 + 485j), 1300 + 485j
    else:
        arrow, position = builder.add_part("load", 500 + 485j, 900 + 485j, 700 + 400j), 700 + 485j
    builder.add_pin(position, arrow, bar)
    return builder.mechanism, bar, arrow


def build_truss(joints, bars, loaded_joint_index):
    """Build a truss with a pivot at the first of `joints` and a roller at the second."""
    builder = MechanismBuilder()
    rods = [builder.add_part("rod", joints[a], joints[b], mass="light") for a, b in bars]
    for joint_index, position in enumerate(joints):
        joined_rods = [
            rod for rod, joint_indices in zip(rods, bars, strict=True) if joint_index in joint_indices
        ]
        if joint_index < 2:
            builder.add_support(position, *joined_rods, kind=("pivot", "roller")[joint_index])
        else:
            builder.add_pin(
                position,
                *joined_rods,
                *(
                    [builder.add_part("force", position, position + 150j)]
                    if joint_index == loaded_joint_index
                    else []
                ),
            )
    return builder.mechanism, rods


@pytest.mark.parametrize("degrees", [10, 40, 65])
def test_pulley_and_weight_follow_wedge_apex(degrees):
    mechanism = recognize_problem("pulley_on_an_incline")
    analysis = analyse(set_values(mechanism, (*find_part_ids(mechanism, "ground"), "angle_deg", degrees)))
    assert get_tensions(analysis) == approx([GRAVITY_M_S2 * (1 + compute_sin_deg(degrees)) / 2] * 2)


def test_double_incline_slopes_are_set_independently():
    builder, apex, left, right = MechanismBuilder(), 1100 + 400j, create_direction(30), create_direction(-60)
    wedge = builder.add_part(
        "ground", apex, apex + right * 400 / compute_sin_deg(60), apex - left * 800, apex
    )
    wheel = builder.add_part("pulley", apex, radius=45, axle="fixed")
    feet = apex - 350 * left, apex + 280 * right
    boxes = [
        builder.add_resting_box(wedge, foot, direction)
        for foot, direction in zip(feet, (left, right), strict=True)
    ]
    endpoints = feet[0] + (55 - 45j) * left, feet[1] - (55 + 45j) * right
    rope = builder.add_part("rope", endpoints[0], apex + 45 * create_direction(75), endpoints[1])
    builder.add_joint("wrap", apex + 45 * create_direction(75), rope, wheel)
    for end, box in zip(endpoints, boxes, strict=True):
        builder.add_pin(end, rope, box)
    changed = set_values(builder.mechanism, (wedge, "angle_deg", 45), (wedge, "right_deg", 35))
    assert [get_field_value(changed, wedge, key) for key in ("angle_deg", "right_deg")] == approx([45, 35])
    assert get_tensions(analyse(changed)) == approx(
        [GRAVITY_M_S2 * (compute_sin_deg(45) + compute_sin_deg(35)) / 2] * 2
    )


def test_spring_wall_rotates_with_slope():
    builder, foot, direction = MechanismBuilder(), 400 + 800j, create_direction(30)
    slope = builder.add_part("ground", foot, foot + 900 * direction)
    wall = builder.add_part("ground", foot + 900 * direction, foot + (900 - 160j) * direction)
    box = builder.add_resting_box(slope, foot + 450 * direction, direction)
    endpoints = foot + (505 - 45j) * direction, foot + (900 - 45j) * direction
    spring = builder.add_part("spring", *endpoints, radius=18)
    builder.add_pin(endpoints[0], spring, box)
    builder.add_pin(endpoints[1], spring, wall)
    flatter = set_values(builder.mechanism, (slope, "angle_deg", 20))
    assert get_frequencies(analyse(flatter)) == approx([math.sqrt(50)])
    assert compute_part_vector(flatter, wall) == approx(-160j * create_direction(20))


def test_string_stays_parallel_to_slope():
    mechanism = recognize_problem("box_tied_on_a_slope")
    slope = min(
        find_part_ids(mechanism, "ground"),
        key=lambda ground: min(x for x, _ in mechanism.parts_by_id[ground].points),
    )
    assert get_tensions(analyse(set_values(mechanism, (slope, "angle_deg", 50)))) == approx(
        [GRAVITY_M_S2 * compute_sin_deg(50)]
    )


def test_weight_arrow_stays_vertical_when_slope_changes():
    mechanism = recognize_problem("incline")
    steeper = set_values(mechanism, (*find_part_ids(mechanism, "ground"), "angle_deg", 50))
    directions = sorted(
        (
            normalize_vector(compute_part_vector(steeper, arrow))
            for arrow in find_part_ids(mechanism, "force")
        ),
        key=lambda direction: direction.imag,
    )
    assert directions == approx([create_direction(140), 1j])


def test_boom_stays_horizontal_when_lengths_are_set():
    mechanism, bar, tie = build_boom()
    analysis = analyse(set_values(mechanism, (bar, "length_m", 4), (tie, "length_m", 5)))
    assert [analysis.axial_n[bar], analysis.axial_n[tie]] == approx(
        [-GRAVITY_M_S2 * 4 / 3, GRAVITY_M_S2 * 5 / 3]
    )


@pytest.mark.parametrize("degrees", [40, -40, 55])
def test_tie_rod_angle_preserves_quadrant_and_extends_wall(degrees):
    mechanism, bar, tie = build_boom()
    changed = set_values(mechanism, (tie, "angle_deg", degrees))
    assert analyse(changed).axial_n[tie] == approx(GRAVITY_M_S2 / compute_sin_deg(abs(degrees)))
    assert changed.parts_by_id[bar] == mechanism.parts_by_id[bar]
    assert changed.parts[0].points[0][1] < changed.parts_by_id[tie].points[1][1]


def test_tie_rod_shorter_than_horizontal_boom_is_rejected():
    mechanism, bar, tie = build_boom()
    with pytest.raises(ValueError, match="conflicts with the values"):
        set_values(mechanism, (bar, "length_m", 4), (tie, "length_m", 3))


def test_typed_angle_is_preserved_by_later_length_edit():
    mechanism, bar, tie = build_boom()
    (string,) = set(find_part_ids(mechanism, "rod")) - {bar, tie}
    changed = set_values(mechanism, (string, "length_m", 1), (tie, "angle_deg", 35), (bar, "length_m", 4))
    assert [get_field_value(changed, tie, "angle_deg"), get_field_value(changed, bar, "length_m")] == approx(
        [35, 4]
    )


@pytest.mark.parametrize("degrees", [70, -70, 35])
def test_ladder_angle_preserves_wall_and_floor_contacts(degrees):
    mechanism = recognize_problem("ladder")
    (ladder,) = [part.id for part in mechanism.parts if "footing" in part.assumed]
    changed = set_values(mechanism, (ladder, "angle_deg", degrees))
    required_friction = max(contact.friction_needed or 0 for contact in analyse(changed).touches)
    assert required_friction == approx(0.5 / compute_tan_deg(abs(degrees)))
    assert get_field_value(changed, ladder, "angle_deg") == approx(abs(degrees))


def test_chord_stays_horizontal_and_roller_slides():
    joints = [500 + 650j, 1300 + 650j, 900 + 650j, 700 + 304j, 1100 + 304j]
    mechanism, rods = build_truss(
        joints, [(0, 2), (2, 1), (0, 3), (3, 2), (2, 4), (4, 1), (3, 4)], loaded_joint_index=2
    )
    changed = set_values(mechanism, (rods[0], "length_m", 3), (rods[1], "length_m", 4))
    assert get_vertical_reactions(analyse(changed)) == approx([40 / 7, 30 / 7])
    assert [compute_part_vector(changed, rods[n]).imag for n in (0, 1, 6)] == approx([0, 0, 0], abs=1e-6)


def test_rafter_segments_stay_collinear():
    joints = [500 + 700j, 1300 + 700j, 900 + 700j, 700 + 550j, 900 + 400j]
    mechanism, rods = build_truss(
        joints, [(0, 3), (3, 4), (4, 1), (0, 2), (2, 1), (2, 4), (2, 3)], loaded_joint_index=4
    )
    for rafter, other in (rods[0], rods[1]), (rods[1], rods[0]):
        assert get_field_value(
            set_values(mechanism, (rafter, "angle_deg", 45)), other, "angle_deg"
        ) == approx(45)


def test_roof_pitch_can_be_set_on_any_rafter_segment():
    mechanism = recognize_problem("roof_truss")
    for rod in [
        rod
        for rod in find_part_ids(mechanism, "rod")
        if get_field_value(mechanism, rod, "angle_deg") not in (0, 90)
    ]:
        steeper = set_values(mechanism, (rod, "angle_deg", 45))
        assert get_field_value(steeper, rod, "angle_deg") == approx(45)
        assert (
            max(
                abs(compute_part_vector(steeper, other) / compute_part_vector(mechanism, other))
                for other in find_part_ids(mechanism, "rod")
            )
            < 2
        )


def test_roof_stays_symmetric_when_pitch_changes():
    mechanism = recognize_problem("roof_truss")
    rafter = min(
        find_part_ids(mechanism, "rod"),
        key=lambda rod: (
            min(mechanism.parts_by_id[rod].points),
            -abs(compute_part_vector(mechanism, rod).imag),
        ),
    )
    assert get_vertical_reactions(analyse(set_values(mechanism, (rafter, "angle_deg", 45)))) == approx([5, 5])


def test_cart_keeps_both_wheel_contacts_when_floor_rotates():
    mechanism = recognize_problem("cart")
    analysis = analyse(
        set_values(
            mechanism,
            (*find_part_ids(mechanism, "ground"), "angle_deg", 15),
            (*find_part_ids(mechanism, "force"), "force_n", 0),
        )
    )
    assert get_accelerations(analysis) == approx([GRAVITY_M_S2 * compute_sin_deg(15)] * 3)


def test_string_angle_slides_anchor_along_wall():
    mechanism = recognize_problem("box_tied_on_a_slope")
    steeper = set_values(mechanism, (*find_part_ids(mechanism, "rod"), "angle_deg", 45))
    assert get_tensions(analyse(steeper)) == approx(
        [GRAVITY_M_S2 * compute_sin_deg(30) / compute_sin_deg(75)]
    )


def test_hanging_weight_does_not_penetrate_floor():
    lower = find_part_ids(load_example(3), "block")[1]
    moved = edits.move_part(load_example(3), *find_part_ids(load_example(3), "pulley"), (0, 30))
    assert moved != load_example(3) and moved.parts_by_id[lower] == load_example(3).parts_by_id[lower]


def test_two_cable_angles_are_set_sequentially():
    mechanism = recognize_problem("two_cables")
    cables = [
        rod
        for rod in find_part_ids(mechanism, "rod")
        if get_field_value(mechanism, rod, "angle_deg") not in (0, 90)
    ]
    changed = set_values(mechanism, (cables[0], "angle_deg", 30), (cables[1], "angle_deg", 60))
    reactions_n = sorted(math.hypot(*reaction.force_n) for reaction in analyse(changed).reactions)
    assert reactions_n == approx([GRAVITY_M_S2 * compute_sin_deg(30), GRAVITY_M_S2 * compute_sin_deg(60)])


def test_crank_angle_has_full_range_and_preserves_link_lengths():
    mechanism = recognize_problem("parallelogram")
    rods = find_part_ids(mechanism, "rod")
    crank = next(rod for rod in rods if abs(compute_part_vector(mechanism, rod).imag) > 1)
    rotated = set_values(mechanism, (crank, "angle_deg", 55))
    assert [abs(compute_part_vector(rotated, rod)) for rod in rods] == approx(
        [abs(compute_part_vector(mechanism, rod)) for rod in rods]
    )
    link = find_part_ids(load_example(14), "link")[0]
    assert get_field_value(
        set_values(load_example(14), (link, "angle_deg", 160)), link, "angle_deg"
    ) == approx(160)


def test_arrow_angle_preserves_quadrant():
    mechanism, _, force = build_loaded_beam("force")
    leftward = set_values(mechanism, (force, "angle_deg", -150), (force, "angle_deg", 60))
    assert normalize_vector(compute_part_vector(leftward, force)) == approx(create_direction(-120))


@pytest.mark.parametrize("offset", [(90, 20), (-140, -30)])
def test_weights_hang_vertically_from_dragged_pulley(offset):
    mechanism = recognize_problem("atwood_on_a_plain_circle")
    moved = settle(edits.move_part(mechanism, *find_part_ids(mechanism, "pulley"), offset))
    assert get_tensions(analyse(moved)) == approx(get_tensions(analyse(mechanism)))
    assert analyse(moved).dof == analyse(mechanism).dof


def test_dragged_wedge_translates_all_attached_parts():
    mechanism = recognize_problem("pulley_on_an_incline")
    moved = edits.move_part(mechanism, *find_part_ids(mechanism, "ground"), (100, -50))
    for part in mechanism.parts:
        assert to_complex_list(moved.parts_by_id[part.id].points) == approx(
            [position + 100 - 50j for position in to_complex_list(part.points)]
        )


def test_small_lateral_pulley_drag_keeps_rope_parallel():
    mechanism = recognize_problem("pulley_on_an_incline")
    (wheel,) = find_part_ids(mechanism, "pulley")
    moved = edits.move_part(mechanism, wheel, (60, -45))
    assert normalize_vector(
        to_complex(moved.parts_by_id[wheel].points[0]) - to_complex(mechanism.parts_by_id[wheel].points[0])
    ) == approx(create_direction(30))
    assert get_accelerations(analyse(moved)) == approx(get_accelerations(analyse(mechanism)))


def test_force_at_beam_end_slides_along_beam():
    mechanism, bar, force = build_loaded_beam("force")
    for moved in (
        settle(edits.move_part(mechanism, force, (-600, 5))),
        set_values(mechanism, (force, "position_m", 1)),
    ):
        assert get_vertical_reactions(analyse(moved)) == approx([7.5, 2.5])
        assert moved.parts_by_id[bar] == mechanism.parts_by_id[bar]


def test_length_edit_preserves_typed_distances_or_is_rejected():
    mechanism, bar, force = build_loaded_beam("force")
    positioned = set_values(
        mechanism, (force, "position_m", 3), (*find_part_ids(mechanism, "roller"), "position_m", 3.5)
    )
    assert get_vertical_reactions(analyse(set_values(positioned, (bar, "length_m", 10)))) == approx(
        [10 / 7, 60 / 7]
    )
    with pytest.raises(ValueError, match="off the end"):
        set_values(positioned, (bar, "length_m", 2))


def test_distributed_load_spans_typed_distances():
    mechanism, bar, load = build_loaded_beam("load")
    changed = set_values(mechanism, (load, "to_m", 3), (load, "from_m", 1), (bar, "length_m", 8))
    assert get_vertical_reactions(analyse(changed)) == approx([15, 5])
    with pytest.raises(ValueError, match="must end to the right"):
        set_values(changed, (load, "from_m", 5))


def test_load_start_beyond_end_translates_load():
    mechanism, _, load = build_loaded_beam("load")
    assert get_vertical_reactions(analyse(set_values(mechanism, (load, "from_m", 3)))) == approx([1.25, 8.75])


def test_first_field_is_length_for_massless_bar_and_slope_for_ground():
    mechanism, bar, _ = build_boom()
    assert [
        edits.fields(mechanism, part)[0][0].label for part in (bar, *find_part_ids(mechanism, "ground"))
    ] == [
        "Length",
        "Slope",
    ]


def test_distributed_load_drag_is_clamped_to_beam():
    mechanism, _, load = build_loaded_beam("load")
    assert get_vertical_reactions(analyse(edits.move_part(mechanism, load, (900, 0)))) == approx([5, 15])


def test_hanging_weight_moves_to_typed_distance():
    mechanism = recognize_problem("lever_with_hanging_boxes")
    boxes = sorted(find_part_ids(mechanism, "block"), key=lambda box: mechanism.parts_by_id[box].points[0])
    pivot_m = get_field_value(mechanism, *find_part_ids(mechanism, "pivot"), "position_m")
    positioned = set_values(
        mechanism, (boxes[0], "position_m", pivot_m - 0.6), (boxes[1], "position_m", pivot_m + 0.6)
    )
    assert get_tensions(analyse(positioned)) == approx([GRAVITY_M_S2, GRAVITY_M_S2])


def test_repositioned_weight_leaves_tie_rod_at_boom_tip():
    mechanism, _, tie = build_boom()
    halfway = set_values(
        mechanism, (tie, "angle_deg", 30), (*find_part_ids(mechanism, "block"), "position_m", 1.5)
    )
    assert analyse(halfway).axial_n[tie] == approx(GRAVITY_M_S2)
