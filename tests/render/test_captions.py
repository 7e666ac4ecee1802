"""Tests of caption placement."""

from itertools import combinations, product

import numpy as np
import pytest

from sketch.mechanism.annotations import Label
from sketch.mechanism.parts import Mechanism
from sketch.render.captions import CaptionLayout
from sketch.render.figure_text import FigureText
from sketch.render.ink_index import InkIndex
from sketch.workbench.opening import load_example_lessons
from tests.simulated_hand import SimulatedHand


def create_dense_handwriting():
    hand = SimulatedHand(5)
    corners = product(range(20, 1900, 64), range(110, 940, 44))
    return [
        hand.draw_polyline(*(corner + hand.rng.random((4, 2)) * (22, 28)))
        for corner in map(np.array, corners)
    ]


@pytest.mark.parametrize("create_strokes", [list, create_dense_handwriting])
def test_captions_do_not_overlap_in_example_lessons(create_strokes):
    handwriting = InkIndex(create_strokes())
    for mechanism in (page.mechanism for lesson in load_example_lessons() for page in lesson.pages):
        captions = CaptionLayout(mechanism, handwriting)
        for first_texts, second_texts in combinations(
            (captions.build_texts(part, mechanism) for part in mechanism.parts), 2
        ):
            assert not [
                (a.text, b.text)
                for a, b in product(first_texts, second_texts)
                if a.box.with_inset(6).intersects_box(b.box)
            ]


def test_layout_accepts_a_pose_whose_ids_denote_other_parts():
    mechanisms = [page.mechanism for lesson in load_example_lessons() for page in lesson.pages]
    shapes = []
    for mechanism, pose in product(mechanisms[::2], mechanisms[1::12]):
        captions = CaptionLayout(mechanism, InkIndex([]))
        shapes += [shape for part in pose.parts for shape in captions.build_shapes(part, pose, {})]
        captions.place_captions(pose, {}, [], is_moving=False)
    assert shapes


def test_label_with_empty_text_has_an_empty_box():
    mechanism = Mechanism(labels=(Label(1, "", (300.0, 200.0), 30.0),), next_id=2)
    assert (
        FigureText(mechanism, InkIndex([]), {}).typesetter.compute_box(mechanism.labels[0], mechanism).width
        == 0
    )
