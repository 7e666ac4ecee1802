import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from recognizer import Stroke
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import list_assumptions, setting
from sketch.mechanism.parts import Source
from tests.mechanism.examples import find_part_ids, load_all_examples, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81


def get_field_value(mechanism, part_id, key):
    return next(value for quantity, value in edits.fields(mechanism, part_id) if quantity.key == key)


def get_points(mechanism, part_id):
    return np.array(mechanism.parts_by_id[part_id].points)


def clear_typed_values(mechanism):
    return replace(mechanism, parts=tuple(replace(part, typed={}) for part in mechanism.parts))


def attach_source(mechanism, *part_ids):
    source = Source(mechanism.next_id, (Stroke([(0, 0), (9, 9)]),), "pulley", ports={"centre": (5.0, 5.0)})
    linked_mechanism = mechanism.with_parts(
        *(replace(mechanism.parts_by_id[part_id], source=source.id) for part_id in part_ids)
    )
    return replace(linked_mechanism, sources=(source,), next_id=source.id + 1)


def test_typed_value_takes_precedence_and_accepts_unit():
    (spring,), (block,) = find_part_ids(load_example(7), "spring"), find_part_ids(load_example(7), "block")
    changed = edits.set_value(
        edits.set_value(load_example(7), spring, "stiffness_n_m", 200), block, "mass_kg", "500 g"
    )
    assert analyse(changed).modes[0].frequency_rad_s == approx(20)


def test_rest_length_defaults_to_initial_length_and_preloads_spring():
    (spring,) = find_part_ids(load_example(7), "spring")
    assert get_field_value(load_example(7), spring, "rest_length_m") == approx(0.24)
    shorter = edits.set_value(load_example(7), spring, "rest_length_m", 0.2)
    assert analyse(shorter).release.readings[spring]["tension_n"].value == approx(4)


def test_typed_choice_overrides_assumption():
    (rod,) = find_part_ids(load_example(1), "rod")
    assert list_assumptions(load_example(1).parts_by_id[rod]) == [("mass", "massless")]
    with_uniform_rod = edits.set_value(load_example(1), rod, "mass", "uniform")
    assert list_assumptions(with_uniform_rod.parts_by_id[rod]) == []
    assert analyse(with_uniform_rod).modes[0].frequency_rad_s == approx(math.sqrt(1.5 * G / (4 / 3)))


def test_typed_mass_makes_massless_bar_uniform():
    (rod,) = find_part_ids(load_example(1), "rod")
    assert setting(edits.set_value(load_example(1), rod, "mass_kg", 2).parts_by_id[rod], "mass") == "uniform"


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("mass_kg", 0, "Mass must be between"),
        ("mass_kg", math.nan, "Mass must be between"),
        ("motion", "sideways", "choose from free, level, guided"),
        ("stiffness_n_m", 5, "no setting called"),
    ],
)
def test_invalid_setting_is_rejected(key, value, reason):
    with pytest.raises(ValueError, match=reason):
        edits.set_value(load_example(7), *find_part_ids(load_example(7), "block"), key, value)


def test_first_length_sets_scale_without_moving_parts():
    original = clear_typed_values(load_example(1))
    scaled = edits.set_value(original, *find_part_ids(original, "rod"), "length_m", 4)
    assert [part.points for part in scaled.parts] == [part.points for part in original.parts]
    assert analyse(scaled).modes[0].frequency_rad_s == approx(math.sqrt(G / 4))


def test_four_bar_lengths_are_set_sequentially():
    mechanism = clear_typed_values(load_example(14))
    links, pivots = find_part_ids(mechanism, "link"), find_part_ids(mechanism, "pivot")
    for link, length_m in zip(links, (1, 2.5, 2.4), strict=True):
        mechanism = edits.set_value(mechanism, link, "length_m", length_m)
    assert [get_field_value(mechanism, link, "length_m") for link in links] == approx([1, 2.5, 2.4], rel=1e-9)
    assert [mechanism.parts_by_id[pivot] for pivot in pivots] == [
        load_example(14).parts_by_id[pivot] for pivot in pivots
    ]
    assert all(
        joint.at in {mechanism.parts_by_id[joint.parts[-1]].points[end] for end in (0, -1)}
        for joint in mechanism.joints
    )


def test_infeasible_length_is_rejected():
    with pytest.raises(ValueError, match="conflicts with the values"):
        edits.set_value(load_example(13), find_part_ids(load_example(13), "rod")[2], "length_m", 6)


def test_longer_bottom_chord_moves_truss_supports():
    wider = edits.set_value(load_example(13), find_part_ids(load_example(13), "rod")[2], "length_m", 4.8)
    assert list(analyse(wider).axial_n.values())[2] == approx(6e3 * 2.4 / 0.7)


def test_lower_pendulum_follows_upper_angle_and_length_edits():
    upper, lower = find_part_ids(load_example(9), "rod")
    changed = edits.set_value(
        edits.set_value(load_example(9), upper, "angle_deg", -50), upper, "length_m", 0.5
    )
    assert [get_field_value(changed, upper, key) for key in ("angle_deg", "length_m")] == approx([50, 0.5])
    assert get_field_value(changed, lower, "angle_deg") == approx(
        get_field_value(load_example(9), lower, "angle_deg"), abs=0.01
    )
    assert changed.parts_by_id[find_part_ids(changed, "ball")[1]].points[0] == approx(
        changed.parts_by_id[lower].points[1]
    )


@pytest.mark.parametrize("degrees", [10, 45])
def test_box_rotates_with_slope(degrees):
    (ground,), (block,) = find_part_ids(load_example(10), "ground"), find_part_ids(load_example(10), "block")
    steeper = edits.set_value(
        edits.set_value(load_example(10), block, "friction", 0), ground, "angle_deg", degrees
    )
    assert get_field_value(steeper, ground, "angle_deg") == approx(degrees)
    assert analyse(steeper).release.readings[block]["acceleration_m_s2"].value == approx(
        G * math.sin(math.radians(degrees))
    )


def test_ladder_angle_preserves_contacts_and_length():
    builder = MechanismBuilder()
    corner = builder.add_part("ground", 500 + 100j, 500 + 800j, 1300 + 800j)
    ladder = builder.add_part("rod", 500 + 400j, 800 + 800j, footing="just_enough")
    builder.add_joint("rest", 500 + 400j, ladder, corner)
    builder.add_joint("rest", 800 + 800j, ladder, corner)
    rotated = edits.set_value(builder.mechanism, ladder, "angle_deg", -45)
    assert max(contact.friction_needed or 0 for contact in analyse(rotated).touches) == approx(0.5)
    assert get_field_value(rotated, ladder, "length_m") == approx(2.5, rel=1e-3)


def test_load_is_positioned_on_beam_by_value_or_drag():
    (force,) = find_part_ids(load_example(11), "force")
    assert get_field_value(load_example(11), force, "position_m") == approx(2)
    for moved in (
        edits.set_value(load_example(11), force, "position_m", 4.5),
        edits.move_part(load_example(11), force, (500, -70)),
    ):
        assert [reaction.force_n[1] for reaction in analyse(moved).reactions] == approx([3e3, 9e3])


def test_arrow_rotates_about_application_point():
    rotated = edits.set_value(load_example(11), *find_part_ids(load_example(11), "force"), "angle_deg", -30)
    assert analyse(rotated).reactions[0].force_n[0] == approx(-12e3 * math.cos(math.pi / 6))


def test_dragged_bob_stretches_rod_unless_length_is_typed():
    (rod,), (bob,) = find_part_ids(load_example(1), "rod"), find_part_ids(load_example(1), "ball")
    assert get_field_value(
        edits.move_part(clear_typed_values(load_example(1)), bob, (0, 345)), rod, "length_m"
    ) == approx(1.25)
    rotated = edits.move_part(load_example(1), bob, (0, 460))
    assert [get_field_value(rotated, rod, key) for key in ("length_m", "angle_deg")] == approx(
        [1, 45], abs=1e-3
    )


def test_dragged_joint_moves_bar_endpoints():
    truss = clear_typed_values(load_example(13))
    apex = truss.joints[-1]
    moved = edits.move_joint(truss, apex.id, (900, 200))
    first, second, tie = find_part_ids(truss, "rod")
    assert (get_points(moved, first)[1], get_points(moved, second)[0]) == (approx([900, 200]),) * 2
    assert get_points(moved, *find_part_ids(truss, "force"))[1] == approx([900, 200])
    assert moved.parts_by_id[tie] is truss.parts_by_id[tie]


def test_dragged_beam_moves_supports_and_load():
    moved = edits.move_part(load_example(11), *find_part_ids(load_example(11), "beam"), (30, -40))
    for part in moved.parts:
        assert get_points(moved, part.id) == approx(
            get_points(load_example(11), part.id) + np.array([30, -40])
        )


def test_hanging_block_stays_guided_within_snap_distance():
    (block,) = find_part_ids(load_example(7), "block")
    lower = edits.move_part(load_example(7), block, (9, 80))
    assert get_points(lower, block) == approx(get_points(load_example(7), block) + np.array([0, 80]))
    assert setting(lower.parts_by_id[block], "motion") == "guided"
    assert setting(edits.move_part(load_example(7), block, (150, 0)).parts_by_id[block], "motion") == "free"


def test_weights_follow_moved_pulley():
    moved = edits.move_part(load_example(3), *find_part_ids(load_example(3), "pulley"), (-60, 10))
    assert [span.tension_n for span in analyse(moved).tensions] == approx([14.014286, 12.612857])


def test_dragged_box_slides_on_floor_or_loses_rest_joint():
    second = find_part_ids(load_example(8), "block")[1]
    slid, lifted = (edits.move_part(load_example(8), second, (60, dy)) for dy in (-10, -200))
    assert get_points(slid, second) == approx(get_points(load_example(8), second) + np.array([60, 0]))
    assert [sum(joint.kind == "rest" for joint in after.joints) for after in (slid, lifted)] == [2, 1]


@pytest.mark.parametrize("name", load_all_examples())
def test_setting_current_value_preserves_geometry(name):
    mechanism = load_all_examples()[name]
    for part in mechanism.parts:
        for quantity, value in edits.fields(mechanism, part.id):
            after = edits.set_value(mechanism, part.id, quantity.key, value)
            assert after.units_per_m == approx(mechanism.units_per_m)
            assert all(get_points(after, other.id) == approx(np.array(other.points)) for other in after.parts)


def test_duplicate_is_independent_and_has_unique_ids():
    original = attach_source(load_example(3), *find_part_ids(load_example(3), "pulley"))
    duplicated = edits.duplicate(original, list(original.parts_by_id), (600, 0))
    all_ids = [entry.id for entry in (*duplicated.parts, *duplicated.joints, *duplicated.sources)]
    assert len(set(all_ids)) == len(all_ids) and max(all_ids) < duplicated.next_id
    assert duplicated.sources[1].ports == {"centre": (605, 5)}
    assert [span.tension_n for span in analyse(duplicated).tensions] == approx([14.014286, 12.612857] * 2)


def test_translate_moves_ink_and_disconnects_selection():
    (block,), (spring,) = find_part_ids(load_example(7), "block"), find_part_ids(load_example(7), "spring")
    moved = edits.translate(attach_source(load_example(7), block, spring), [block, spring], (300, 0))
    assert [set(joint.parts) for joint in moved.joints] == [{block, spring}]
    assert moved.sources[0].strokes[0].xy[0] == approx([300, 0])


def test_handwriting_inside_box_follows_drag():
    (block,) = find_part_ids(load_example(7), "block")
    centre = get_points(load_example(7), block).mean(axis=0)
    letter = Source(load_example(7).next_id, (Stroke([centre, centre + 9]),), None)
    moved = edits.move_part(replace(load_example(7), sources=(letter,)), block, (0, 80))
    assert moved.sources[0].strokes[0].xy[0] == approx(centre + np.array([0, 80]))


def test_removing_pulley_removes_rope_rim_point():
    (pulley,), (rope,) = find_part_ids(load_example(3), "pulley"), find_part_ids(load_example(3), "rope")
    original = attach_source(load_example(3), pulley, rope)
    without_pulley = edits.remove(original, [pulley])
    assert len(without_pulley.parts_by_id[rope].points) == 2 and without_pulley.sources
    assert all(pulley not in joint.parts for joint in without_pulley.joints)
    without_source = edits.remove(original, [original.sources[0].id])
    assert not without_source.sources and not {pulley, rope} & set(without_source.parts_by_id)


def test_join_reverses_unjoin():
    (block,), (spring,) = find_part_ids(load_example(7), "block"), find_part_ids(load_example(7), "spring")
    (joint,) = load_example(7).get_joints(block)
    disconnected = edits.unjoin(load_example(7), joint.id)
    assert disconnected.parted == ((spring, block),)
    assert "loose" in {diagnostic.kind for diagnostic in analyse(disconnected).findings}
    rejoined = edits.join(disconnected, block, spring, joint.at)
    assert not rejoined.parted and rejoined.joints[-1].by_hand
    assert analyse(rejoined).modes[0].frequency_rad_s == approx(10)


def test_join_restores_wrap_joint():
    wrap = next(joint for joint in load_example(3).joints if joint.kind == "wrap")
    rejoined = edits.join(edits.unjoin(load_example(3), wrap.id), *wrap.parts, wrap.at)
    assert [span.tension_n for span in analyse(rejoined).tensions] == approx([14.014286, 12.612857])


def test_weld_removes_one_degree_of_freedom():
    middle_joint = next(joint for joint in load_example(9).joints if len(joint.parts) == 3)
    assert edits.list_joint_kinds(load_example(9), middle_joint.id) == ["pin", "weld"]
    assert analyse(edits.set_joint_kind(load_example(9), middle_joint.id, "weld")).dof == 1
    with pytest.raises(ValueError, match="can only be"):
        edits.set_joint_kind(load_example(9), middle_joint.id, "wrap")


def test_rest_joint_converted_to_slide_keeps_friction():
    (rest_joint,), (block,) = load_example(10).joints, find_part_ids(load_example(10), "block")
    converted = edits.set_joint_kind(load_example(10), rest_joint.id, "slide")
    assert analyse(converted).release.readings[block]["acceleration_m_s2"].value == approx(2.356287)


def test_spring_has_no_static_deflection_without_gravity():
    equilibrium = analyse(edits.set_gravity(load_example(7), False)).equilibrium
    assert equilibrium.readings[find_part_ids(load_example(7), "block")[0]]["y_m"].value == 0
