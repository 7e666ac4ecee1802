"""The capabilities that the paper claims for its recognizer, and its future work."""

import numpy as np
import pytest

from recognizer import Library, Stroke
from recognizer.network import NetworkMethod
from recognizer.network.attributes import AttributeKind
from recognizer.segmentation import cuts, segment
from recognizer.symbols import Example, Match, Symbol
from tests.recognizer.network.helpers import (
    SHAPES,
    SQUARE,
    create_symbol,
    draw_shape,
    reverse_drawing,
    rotate_drawing,
    train_method,
)
from tests.simulated_hand import SimulatedHand


@pytest.fixture(scope="module")
def method():
    return train_method(any_angle=True)


def recognize_name(method, drawing):
    match = method.rank_symbols(drawing)[0]
    return match.name if method.is_accepted(match) else None


@pytest.mark.parametrize("ordered", [False, True])
def test_three_examples_recognize_every_shape(ordered):
    method = train_method(method=NetworkMethod(ordered))
    for seed, size in (10, 0.7), (11, 1), (12, 2):
        assert [recognize_name(method, draw_shape(name, seed, size, noise=1.5)) for name in SHAPES] == list(
            SHAPES
        )


@pytest.mark.parametrize("pair", [("square", "rectangle"), ("triangle", "u")])
def test_similar_shapes_are_distinguished(pair):
    method = train_method(pair, any_angle=True)
    for name in pair:
        assert {
            recognize_name(method, rotate_drawing(draw_shape(name, seed, noise=2), 37 * seed))
            for seed in range(10)
        } == {name}


@pytest.mark.parametrize("angle_deg", [20, 90, 135, 250])
def test_recognition_is_invariant_to_rotation_and_stroke_order(method, angle_deg):
    assert [
        recognize_name(method, reverse_drawing(rotate_drawing(draw_shape(name, 9), angle_deg)))
        for name in SHAPES
    ] == list(SHAPES)


def test_fixed_orientation_symbols_are_distinguished_by_slope():
    method = train_method(["square"])
    method.learn_symbol(create_symbol("diamond", [rotate_drawing(draw_shape("square"), 45)]))
    assert [recognize_name(method, rotate_drawing(draw_shape("square", 7), angle)) for angle in (2, 47)] == [
        "square",
        "diamond",
    ]


@pytest.mark.parametrize("split_indices", [[0, 4], [0, 2, 4], [0, 1, 2, 4], [0, 1, 2, 3, 4]])
def test_recognition_is_invariant_to_stroke_count(split_indices):
    drawing = [
        SimulatedHand(k).draw_polyline(*SQUARE[split_indices[k] : split_indices[k + 1] + 1])
        for k in range(len(split_indices) - 1)
    ]
    assert (
        recognize_name(train_method(["square", "rectangle"], method=NetworkMethod(ordered=True)), drawing)
        == "square"
    )


def test_only_search_matcher_accepts_different_stroke_order():
    edges = [SimulatedHand(k).draw_polyline(*SQUARE[k : k + 2]) for k in (0, 2, 1, 3)]
    search_match, ordered_match = (
        train_method(["square"], method=NetworkMethod(is_ordered)).rank_symbols(edges)[0]
        for is_ordered in (False, True)
    )
    assert search_match.score > 0.95
    assert ordered_match.score < 0.7


def test_equal_sized_examples_constrain_size():
    method = NetworkMethod()
    for name, size in ("small", 0.5), ("large", 2):
        method.learn_symbol(
            create_symbol(name, [draw_shape("square", seed, size, noise=0.5) for seed in range(3)])
        )
    assert [recognize_name(method, draw_shape("square", 8, size)) for size in (0.55, 1.9)] == [
        "small",
        "large",
    ]


def test_single_example_does_not_constrain_size():
    assert train_method(["triangle"], sizes=[1]).rank_symbols(draw_shape("triangle", 5, 4))[0].score > 0.95


def test_mirrored_symbol_matches_its_reflection():
    tick = [(0, 120), (60, 180), (200, 0)]
    reflection = [SimulatedHand(1).draw_polyline(*np.multiply(tick, [-1, 1]))]
    scores = []
    for mirrored in False, True:
        method = NetworkMethod()
        method.learn_symbol(
            create_symbol("tick", [[SimulatedHand().draw_polyline(*tick)]], mirrored=mirrored)
        )
        scores.append(method.rank_symbols(reflection)[0].score)
    assert scores[1] > 0.97 > scores[0]


def test_low_score_is_rejected_and_marginal_score_is_questionable():
    method = train_method(["square"])
    extra_strokes = [Stroke([(900, 900 + 90 * k), (925, 900 + 90 * k)]) for k in range(3)]
    matches = [
        method.rank_symbols(draw_shape("square", 4, noise=0.5) + extra_strokes[:count])[0]
        for count in (1, 2, 3)
    ]
    assert [(method.is_accepted(m), m.questionable) for m in matches] == [
        (True, False),
        (True, True),
        (False, True),
    ]
    assert not NetworkMethod(max_error=0.1).is_accepted(Match("square", 0.85))


def test_training_aligns_examples_in_any_order_and_direction():
    method = NetworkMethod()
    method.learn_symbol(
        create_symbol(
            "pivot",
            [
                draw_shape("pivot", 0),
                reverse_drawing(draw_shape("pivot", 1, 1.4)),
                draw_shape("pivot", 2, 0.8),
            ],
        )
    )
    (definition,) = method.definitions["pivot"]
    assert sum(attribute.kind == AttributeKind.ANGLE for attribute in definition.attributes) == 3


def test_training_accepts_different_primitive_counts():
    def draw_zigzag(segment_count, seed):
        return [
            SimulatedHand(seed).draw_polyline(*((40 * k, 110 * (k % 2)) for k in range(segment_count + 1)))
        ]

    method = train_method(["square", "beam"])
    method.learn_symbol(
        create_symbol("zigzag", [draw_zigzag(segment_count, segment_count) for segment_count in (4, 7, 10)])
    )
    assert [recognize_name(method, draw_zigzag(segment_count, 0)) for segment_count in (4, 7, 10)] == [
        "zigzag"
    ] * 3


def test_drawing_is_resegmented_to_match_definition_counts():
    method = NetworkMethod()
    method.learn_symbol(
        create_symbol("roof", [[SimulatedHand().draw_polyline((0, 0), (150, -30), (300, 0))]])
    )
    roofs = [
        [SimulatedHand(jitter=0.3).draw_polyline((0, 0), (150, -rise), (300, 0))] for rise in range(30, 0, -2)
    ]
    shallow_roof = next(roof for roof in roofs if len(segment(roof[0])) == 1)
    assert len(method.rank_symbols(shallow_roof)[0].explanation.drawn) == 2


def test_manual_cuts_determine_definition():
    (stroke,) = draw_shape("u")
    method = NetworkMethod()
    method.learn_symbol(Symbol("u", (Example((stroke,), cuts=((*cuts(stroke), len(stroke) // 2),)),)))
    assert method.describe_symbol("u")[0].startswith("Drawn as 4 lines")


def test_explanation_pairs_beam_supports(method):
    explanation = method.explain_match(reverse_drawing(draw_shape("beam", 6)), "beam")
    support_indices = {
        query_index for query_index, template_index in explanation.pairs if template_index >= 4
    }
    assert (support_indices, explanation.violations) == (set(range(6)), ())


def test_explanation_lists_violations(method):
    triangle_violations = method.explain_match(draw_shape("u"), "triangle").violations
    assert sum("does not meet" in violation for violation in triangle_violations) == 1
    square_violations = method.explain_match(draw_shape("u"), "square").violations
    assert square_violations[0] == "It has 3 lines, not 4 lines."
    assert square_violations[1].endswith("is missing.")


def test_definition_is_formatted_as_sentences():
    method = NetworkMethod()
    method.learn_symbol(create_symbol("tee", [[Stroke([(0, 0), (100, 0)]), Stroke([(50, 0), (50, 100)])]]))
    assert method.describe_symbol("tee") == [
        "Drawn as 2 lines, at any size, as it stands.",
        "Line 1 is 50% of the ink.",
        "Line 2 is 50% of the ink.",
        "Line 1 is level.",
        "Line 2 is upright.",
        "Line 1 meets line 2.",
        "Line 2 meets line 1 in the middle.",
        "Line 1 meets line 2 at its start.",
        "Line 2 turns 90° from line 1.",
    ]


def test_taps_and_large_scribbles_have_no_matches(method):
    scribble = [Stroke(np.random.default_rng(0).uniform(0, 900, (300, 2)))]
    for drawing in [], [Stroke([(4, 4)])], scribble:
        assert method.rank_symbols(drawing) == []
        assert method.explain_match(drawing, "square").pairs == ()


@pytest.mark.parametrize("name", ["network", "network-ordered"])
def test_library_adds_and_removes_symbols_with_network_method(name):
    library = Library(method=name)
    for shape in "square", "pulley":
        library.teach(shape, [draw_shape(shape)])
    assert library.recognize(draw_shape("pulley", 3)).name == "pulley"
    library.forget("pulley")
    assert library.recognize(draw_shape("pulley", 3)) is None
