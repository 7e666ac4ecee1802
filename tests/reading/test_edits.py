"""Reinterpretation never overrides the user's values, classifications, joints, separations or moves."""

from dataclasses import replace

import pytest
from pytest import approx

from recognizer import Stroke
from sketch.mechanism.analysis import analyse
from sketch.mechanism.edits import duplicate, move_part, remove, set_joint_kind, set_value, translate, unjoin
from sketch.reading import reread, settle
from tests.reading.helpers import (
    flatten_strokes,
    get_library,
    get_only_part,
    get_part_kinds,
    get_parts,
    list_drawable_kinds,
    read_sketch,
    summarize_joints,
)
from tests.reading.problems import PROBLEMS, pulleys, surfaces, trusses
from tests.reading.problems.quantities import get_frequencies
from tests.reading.symbol_drawer import UP, SymbolDrawer


@pytest.fixture
def drawer():
    return SymbolDrawer(4)


@pytest.fixture
def hanging_mass(drawer):
    return read_sketch(
        drawer.draw_ground(1050 + 200j, 750 + 200j),
        drawer.draw_spring(900 + 200j, 900 + 450j),
        drawer.draw_box(900 + 505j, 130, 110),
    )


@pytest.mark.parametrize("name", PROBLEMS)
def test_problem_is_invariant_under_settle_and_translation(name):
    mechanism = read_sketch(*PROBLEMS[name][0](SymbolDrawer(5)))
    assert settle(mechanism) == mechanism
    moved_mechanism = settle(translate(mechanism, [source.id for source in mechanism.sources], (37, -21)))
    assert summarize_joints(moved_mechanism) == summarize_joints(mechanism)
    assert [part.assumed for part in moved_mechanism.parts] == [part.assumed for part in mechanism.parts]
    assert settle(moved_mechanism) == moved_mechanism


def test_new_ink_preserves_ids_and_typed_values(drawer, hanging_mass):
    spring_id = get_only_part(hanging_mass, "spring").id
    mechanism = set_value(hanging_mass, spring_id, "stiffness_n_m", 200)
    extended_mechanism = read_sketch(
        drawer.draw_line(900 + 560j, 900 + 680j), drawer.draw_box(900 + 730j, 110, 100), mechanism=mechanism
    )
    assert extended_mechanism.parts_by_id[spring_id].typed == {"stiffness_n_m": 200}
    assert {joint.id: joint.parts for joint in mechanism.joints}.items() <= {
        j.id: j.parts for j in extended_mechanism.joints
    }.items()
    assert get_frequencies(analyse(extended_mechanism)) == approx([10])


def test_typing_current_length_preserves_geometry_and_joints():
    mechanism = read_sketch(flatten_strokes(pulleys.draw_movable_pulley(SymbolDrawer(1))))
    (string,) = [rod for rod in get_parts(mechanism, "rod") if rod.assumed["acts_as"] == "string"]
    settled_mechanism = settle(set_value(mechanism, string.id, "length_m", 0.78))
    assert settled_mechanism.joints == mechanism.joints
    assert [part.points for part in settled_mechanism.parts] == [part.points for part in mechanism.parts]


def test_moved_part_is_locked_and_new_ink_snaps_to_it(drawer, hanging_mass):
    mechanism = settle(move_part(hanging_mass, get_only_part(hanging_mass, "block").id, (0, 120)))
    extended_mechanism = read_sketch(
        drawer.draw_line(905 + 690j, 905 + 800j), drawer.draw_box(905 + 850j, 110, 100), mechanism=mechanism
    )
    assert [extended_mechanism.parts_by_id[part.id].points for part in mechanism.parts] == [
        part.points for part in mechanism.parts
    ]
    assert get_frequencies(analyse(extended_mechanism)) == approx([5])


def test_ink_added_after_move_is_reclassifiable(drawer, hanging_mass):
    mechanism = settle(move_part(hanging_mass, get_only_part(hanging_mass, "block").id, (0, 20)))
    mechanism = read_sketch(
        drawer.draw_line(1020 + 200j, 1200 + 480j),
        drawer.draw_text("m", 900 + 520j),
        drawer.draw_arc(1218 + 508j, 33),
        mechanism=mechanism,
    )
    assert get_only_part(mechanism, "rod").assumed["acts_as"] == "string"


def test_wedge_remains_ground_when_box_is_moved_away(drawer):
    mechanism = read_sketch(*surfaces.draw_incline(drawer)[:4])
    moved_mechanism = settle(translate(mechanism, [get_only_part(mechanism, "block").id], (-200, -200)))
    assert (get_part_kinds(moved_mechanism), moved_mechanism.joints) == (["block", "ground"], ())


def test_box_moved_onto_ground_gets_rest_joint(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(500 + 700j, 1300 + 700j), drawer.draw_box(900 + 400j, 120, 100)
    )
    assert summarize_joints(
        settle(translate(mechanism, [get_only_part(mechanism, "block").id], (0, 248)))
    ) == [("rest", "block", "ground")]


def test_string_reverts_to_rod_when_bob_is_removed(drawer):
    mechanism = read_sketch(
        drawer.draw_pivot(900 + 200j, UP),
        drawer.draw_line(900 + 200j, 1100 + 500j),
        drawer.draw_arc(1118 + 527j, 33),
    )
    assert (
        get_only_part(settle(remove(mechanism, [get_only_part(mechanism, "ball").id])), "rod").assumed == {}
    )


def test_removing_part_removes_all_its_sources(drawer):
    edges = [
        drawer.draw_line(800 + 700j, 800 + 600j),
        drawer.draw_line(800 + 600j, 940 + 600j),
        drawer.draw_line(940 + 600j, 940 + 700j),
    ]
    mechanism = read_sketch(drawer.draw_ground(500 + 700j, 1300 + 700j), *edges)
    erased_mechanism = settle(remove(mechanism, [get_only_part(mechanism, "block").id]))
    assert (
        [source.name for source in erased_mechanism.sources] == get_part_kinds(erased_mechanism) == ["ground"]
    )


def test_removed_truss_member_is_not_recreated(drawer):
    mechanism = read_sketch(trusses.draw_warren_truss(drawer)[0])
    mechanism = read_sketch(
        drawer.draw_triangle(400 + 700j), mechanism=settle(remove(mechanism, [mechanism.parts[4].id]))
    )
    assert get_part_kinds(mechanism) == ["pivot"] + ["rod"] * 10


def test_removing_chord_preserves_other_members_and_adds_dof(drawer):
    lines, *other_symbols = trusses.draw_warren_truss(drawer)
    mechanism = read_sketch(*([line] for line in lines), *other_symbols)
    top_chord_ids = [rod.id for rod in get_parts(mechanism, "rod") if max(y for _, y in rod.points) < 500]
    erased_mechanism = settle(remove(mechanism, top_chord_ids))
    assert get_part_kinds(erased_mechanism).count("rod") == 9
    assert get_only_part(erased_mechanism, "force").assumed == {}
    assert analyse(erased_mechanism).dof > 0


def test_arrow_set_to_velocity_gives_box_initial_velocity(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(400 + 700j, 1400 + 700j),
        drawer.draw_box(700 + 650j, 120, 100),
        drawer.draw_arrow(640 + 555j, 780 + 555j),
    )
    arrow_id = get_only_part(mechanism, "force").id
    mechanism = set_value(
        settle(set_value(mechanism, arrow_id, "acts_as", "velocity")), arrow_id, "speed_m_s", 3
    )
    assert [body.velocity_m_s for body in analyse(mechanism).release.bodies.values()] == [approx((3, 0))]


def test_duplicate_has_same_frequency_as_original(hanging_mass):
    mechanism = settle(duplicate(hanging_mass, [source.id for source in hanging_mass.sources], (500, 0)))
    assert get_frequencies(analyse(mechanism)) == approx([50**0.5] * 2)
    assert settle(mechanism) == mechanism


def test_unjoined_parts_are_not_rejoined(drawer, hanging_mass):
    (joint,) = hanging_mass.get_joints(get_only_part(hanging_mass, "block").id)
    mechanism = read_sketch(
        drawer.draw_text("m", 900 + 500j), mechanism=settle(unjoin(hanging_mass, joint.id))
    )
    assert summarize_joints(mechanism) == [("pin", "ground", "spring")]
    assert get_only_part(mechanism, "block").assumed.get("motion") != "guided"


def test_manual_weld_is_preserved_and_forms_structure(drawer):
    mechanism = read_sketch(
        drawer.draw_ground(1100 + 200j, 700 + 200j), drawer.draw_line(900 + 200j, 1150 + 550j)
    )
    mechanism = set_joint_kind(mechanism, mechanism.joints[0].id, "weld")
    mechanism = read_sketch(drawer.draw_arrow(1150 + 550j, 1320 + 550j), mechanism=mechanism)
    assert summarize_joints(mechanism) == [("pin", "force", "rod"), ("weld", "ground", "rod")]
    assert get_only_part(mechanism, "rod").assumed == {"mass": "light"}


def test_typed_rod_role_overrides_string_assumption(drawer):
    mechanism = read_sketch(
        drawer.draw_pivot(900 + 200j, UP),
        drawer.draw_line(900 + 200j, 1100 + 500j),
        drawer.draw_arc(1118 + 527j, 33),
    )
    mechanism = settle(set_value(mechanism, get_only_part(mechanism, "rod").id, "acts_as", "rod"))
    assert (get_only_part(mechanism, "rod").typed, get_only_part(mechanism, "rod").assumed["mass"]) == (
        {"acts_as": "rod"},
        "light",
    )


def test_parts_without_sources_are_unchanged_but_joinable(drawer, hanging_mass):
    parts = tuple(replace(part, source=None, assumed={}) for part in hanging_mass.parts)
    lesson = replace(hanging_mass, parts=parts, sources=())
    assert settle(lesson) == lesson
    mechanism = read_sketch(drawer.draw_arrow(965 + 505j, 1130 + 505j), mechanism=lesson)
    assert mechanism.parts[:3] == parts
    assert mechanism.joints[:2] == lesson.joints
    assert ("pin", "block", "force") in summarize_joints(mechanism)


def test_picked_classification_is_not_changed_by_context(drawer):
    mechanism = read_sketch(drawer.draw_line(500 + 600j, 1300 + 600j), drawer.draw_box(800 + 550j, 120, 100))
    mechanism = reread(mechanism, get_only_part(mechanism, "ground").source, "rod", get_library())
    assert get_part_kinds(read_sketch(drawer.draw_box(1100 + 550j, 120, 100), mechanism=mechanism)) == [
        "block",
        "block",
        "rod",
    ]


def test_reread_as_note_and_back_restores_joints(hanging_mass):
    source_id = get_only_part(hanging_mass, "spring").source
    note_mechanism = reread(hanging_mass, source_id, None, get_library())
    assert (get_part_kinds(settle(note_mechanism)), note_mechanism.joints) == (["block", "ground"], ())
    assert summarize_joints(reread(note_mechanism, source_id, "spring", get_library())) == summarize_joints(
        hanging_mass
    )


def test_reread_of_one_edge_applies_to_whole_box(drawer):
    edges = [
        drawer.draw_line(800 + 700j, 800 + 600j),
        drawer.draw_line(800 + 600j, 940 + 600j),
        drawer.draw_line(940 + 600j, 940 + 700j),
    ]
    mechanism = read_sketch(drawer.draw_ground(500 + 700j, 1300 + 700j), *edges)
    note_mechanism = reread(mechanism, get_only_part(mechanism, "block").source, None, get_library())
    assert get_part_kinds(note_mechanism) == ["ground"]
    assert len(note_mechanism.sources[-1].strokes) == 3


@pytest.mark.parametrize("name", list_drawable_kinds())
def test_reread_accepts_any_symbol_for_any_source(name, hanging_mass):
    for source in hanging_mass.sources[1:]:
        mechanism = reread(hanging_mass, source.id, name, get_library())
        assert [s.name for s in mechanism.sources if s.id == source.id] == [name]
        assert any(part.source == source.id for part in get_parts(mechanism, name))
        analyse(mechanism)


def test_reread_rejects_unknown_symbol_unknown_source_and_dot(hanging_mass):
    mechanism = read_sketch([Stroke([(50, 50)])], mechanism=hanging_mass)
    for source_id, name, expected_message in (
        (1, "zebra", "zebra"),
        (999, "rod", "999"),
        (mechanism.sources[-1].id, "rod", "dot"),
    ):
        with pytest.raises(ValueError, match=expected_message):
            reread(mechanism, source_id, name, get_library())
