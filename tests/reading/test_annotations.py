"""Labels, dimensions, hubs, and joint and contact settings through edits and later Dones."""

import random
from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

from sketch.lesson.page import Page
from sketch.mechanism import edits
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.annotations import Dimension, Label, LabelTarget
from sketch.mechanism.parts import Source
from sketch.mechanism.references import remove_dangling_references
from sketch.reading import reread, settle
from sketch.workbench.selection import Selection, delete_selection, duplicate_selection, translate_selection
from tests.mechanism.mechanism_builder import MechanismBuilder
from tests.mechanism.random_edits import apply_random_edit
from tests.reading.helpers import get_library, get_only_part, read_sketch
from tests.reading.symbol_drawer import SymbolDrawer


@cache
def create_annotated_box():
    """Return a box on a floor with a mass label in ink, a contact label and a dimension, and their ids."""
    drawer = SymbolDrawer(0)
    mechanism = read_sketch(
        drawer.draw_ground(300 + 700j, 1500 + 700j), drawer.draw_box(700 + 640j, 160, 120)
    )
    floor, box = (get_only_part(mechanism, kind).id for kind in ("ground", "block"))
    source_id, mass_id, friction_id, dimension_id = range(mechanism.next_id, mechanism.next_id + 4)
    ink = Source(source_id, tuple(drawer.draw_text("m", 700 + 640j)), None)
    labels = (
        Label(
            mass_id,
            "4 kg",
            (700, 640),
            40,
            targets=(LabelTarget((box,), "mass_kg"),),
            source=source_id,
            picked=True,
        ),
        Label(friction_id, "μ = 0.2", (1200, 740), 40, targets=(LabelTarget((floor, box), "friction"),)),
    )
    mechanism = replace(
        edits.set_contact_value(mechanism, floor, box, "friction", 0.2),
        sources=(*mechanism.sources, ink),
        labels=labels,
        dimensions=(Dimension(dimension_id, "length", ((620, 550), (780, 550)), (box,)),),
        next_id=dimension_id + 1,
    )
    return mechanism, floor, box


def get_label_ink(mechanism, label):
    return next(source.strokes for source in mechanism.sources if source.id == label.source)


def compute_ink_offset(mechanism, label):
    return get_label_ink(mechanism, label)[0].xy[0] - label.at


@pytest.mark.parametrize(
    "move", [edits.move_part, lambda mechanism, box, offset: edits.translate(mechanism, [box], offset)]
)
def test_annotations_and_their_ink_move_with_their_part(move):
    mechanism, _, box = create_annotated_box()
    moved = move(mechanism, box, (150, 0))
    assert [label.at for label in moved.labels] == [approx((850, 640), abs=0.1), approx((1200, 740))]
    assert moved.dimensions[0].points[0] == approx((770, 550), abs=0.1)
    assert compute_ink_offset(moved, moved.labels[0]) == approx(
        compute_ink_offset(mechanism, mechanism.labels[0])
    )
    assert moved.contacts == mechanism.contacts


def test_dimension_and_its_label_follow_a_bar_that_rotates():
    builder = MechanismBuilder()
    bar = builder.add_part("rod", 500 + 500j, 900 + 500j)
    builder.add_support(500 + 500j, bar)
    mechanism = replace(
        builder.mechanism,
        dimensions=(Dimension(10, "length", ((500, 450), (900, 450)), (bar,)),),
        labels=(Label(11, "2 m", (700, 420), 40, targets=(LabelTarget((10,), "length_m"),)),),
        next_id=12,
    )
    rotated = edits.set_value(mechanism, bar, "angle_deg", 90)
    assert rotated.dimensions[0].points == (approx((450, 500)), approx((450, 100)))
    assert rotated.labels[0].at == approx((420, 300))


def test_removing_a_part_removes_its_annotations_and_unbinds_shared_ones():
    mechanism, _, box = create_annotated_box()
    remaining = edits.remove(mechanism, [box])
    assert remaining.labels == (replace(mechanism.labels[1], targets=()),)
    assert (remaining.contacts, remaining.dimensions) == ((), ())
    assert [source.name for source in remaining.sources] == ["ground"]


def test_copy_refers_only_to_itself():
    mechanism, floor, box = create_annotated_box()
    copied = edits.duplicate(mechanism, [floor, box], (0, -400))
    new_floor, new_box = (part.id for part in copied.parts[2:])
    assert copied.get_contact(new_floor, new_box).typed == {"friction": 0.2}
    assert [label.targets[0].ids for label in copied.labels[2:]] == [(new_box,), (new_floor, new_box)]
    assert (copied.labels[2].at, copied.dimensions[1].parts) == ((700, 240), (new_box,))
    assert compute_ink_offset(copied, copied.labels[2]) == approx(
        compute_ink_offset(copied, copied.labels[0])
    )
    box_copy = edits.duplicate(mechanism, [box], (0, -400))
    assert (box_copy.contacts, len(box_copy.labels)) == (mechanism.contacts, 3)


def get_label_outlines(mechanism, label):
    outlines = get_annotation_outlines(mechanism)
    return frozenset(outline for outline, source_id in outlines.items() if source_id == label.source)


def test_board_selection_edits_a_label_and_its_ink_once():
    mechanism, _, box = create_annotated_box()
    page, label = Page(mechanism), mechanism.labels[0]
    ink = get_label_outlines(mechanism, label)
    for selection in Selection(strokes=ink), Selection(frozenset([box]), ink):
        for edit, label_index in (translate_selection, 0), (duplicate_selection, 2):
            new_page, new_selection = edit(page, selection, (0, -200))
            new_label = new_page.mechanism.labels[label_index]
            assert new_label.at == (700, 440)
            assert compute_ink_offset(new_page.mechanism, new_label) == approx(
                compute_ink_offset(mechanism, label)
            )
            assert new_selection.strokes == get_label_outlines(new_page.mechanism, new_label)
        assert label.id not in [entry.id for entry in delete_selection(page, selection).mechanism.labels]


def test_later_done_preserves_annotations_and_contact_settings():
    mechanism, _, _ = create_annotated_box()
    updated = read_sketch(SymbolDrawer(1).draw_arrow(440 + 640j, 620 + 640j), mechanism=mechanism)
    assert len(updated.parts) == 3
    assert [(label.id, label.text, label.targets) for label in updated.labels] == [
        (label.id, label.text, label.targets) for label in mechanism.labels
    ]
    assert updated.dimensions == mechanism.dimensions
    assert updated.contacts == mechanism.contacts


def test_later_done_preserves_hubs_and_the_settings_of_an_inferred_joint():
    drawer = SymbolDrawer(0)
    mechanism = read_sketch(
        drawer.draw_ground(300 + 700j, 1500 + 700j),
        drawer.draw_ground(1000 + 580j, 400 + 580j),
        drawer.draw_box(700 + 640j, 160, 120),
        drawer.draw_arc(1300 + 640j, 60),
    )
    slide, ball = (
        next(joint for joint in mechanism.joints if joint.kind == "slide"),
        get_only_part(mechanism, "ball"),
    )
    mechanism = edits.set_hub_radii(
        edits.set_joint_value(mechanism, slide.id, "friction", 0.3), ball.id, [0.1]
    )
    updated = read_sketch(drawer.draw_arrow(440 + 640j, 620 + 640j), mechanism=mechanism)
    assert updated.joints_by_id[slide.id].typed == {"friction": 0.3}
    assert updated.parts_by_id[ball.id].inner_radii == approx((20,))
    assert reread(updated, ball.source, "block", get_library()).parts_by_id[ball.id].inner_radii == ()


def test_reclassification_removes_what_no_longer_applies():
    mechanism, _, box = create_annotated_box()
    without_box = reread(mechanism, mechanism.parts_by_id[box].source, None, get_library())
    assert [label.targets for label in without_box.labels] == [(), ()]
    assert (without_box.contacts, without_box.dimensions[0].parts) == ((), ())
    assert (
        reread(mechanism, mechanism.labels[0].source, "spring", get_library()).labels == mechanism.labels[1:]
    )


@pytest.mark.parametrize("seed", range(10))
def test_random_edits_leave_no_dangling_reference(seed):
    (mechanism, _, _), rng = create_annotated_box(), random.Random(seed)
    joint_label = Label(
        mechanism.next_id, "A", (700, 720), 40, targets=(LabelTarget((mechanism.joints[0].id,), ""),)
    )
    mechanism = replace(mechanism, labels=(*mechanism.labels, joint_label), next_id=joint_label.id + 1)
    for step in range(12):
        mechanism = settle(mechanism) if step % 4 == 3 else apply_random_edit(mechanism, rng)
        assert remove_dangling_references(mechanism) == mechanism
        assert {label.source for label in mechanism.labels} <= {None, *(ink.id for ink in mechanism.sources)}
