"""Stroke roles and labels of whole pages."""

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.errors import InputError
from recognizer.roles import ROLES, classify_strokes, group_text
from recognizer.roles.model import WEIGHTS_PATH
from tests.recognizer.roles.role_figures import draw_figure, flatten_figure, write_text
from tests.simulated_hand import SimulatedHand


def get_role_names(strokes):
    return [ROLES[index] for index in classify_strokes(strokes).probabilities.argmax(axis=1)]


@pytest.mark.parametrize("seed", range(3))
def test_figure_gets_its_roles_and_labels(seed):
    strokes, keys = flatten_figure(draw_figure(seed))
    assert get_role_names(strokes) == [key if key in ROLES else "text" for key in keys]
    texts = [key for key in dict.fromkeys(keys) if key not in ROLES]
    expected_labels = [[index for index, key in enumerate(keys) if key == text] for text in texts]
    assert classify_strokes(strokes).labels == expected_labels


def test_context_decides_between_a_zero_and_a_ball():
    one, zero, *others = write_text("100 N", 0, 0)
    assert get_role_names([one, zero, *others])[1] == "text"
    hand = SimulatedHand()
    x = zero.xy[0, 0]
    pendulum = [
        zero,
        hand.draw_polyline((x, -200), (x, 0)),
        hand.draw_polyline((x - 70, -200), (x + 70, -200)),
    ]
    assert get_role_names(pendulum)[0] == "shape"


LONE_DASH = pytest.param(23, marks=pytest.mark.xfail(reason="a lone vertical dash is read as 1", strict=True))


@pytest.mark.parametrize("stroke_count", [*range(1, 23), LONE_DASH, *range(24, 29)])
def test_unfinished_drawing_has_no_text(stroke_count):
    figure = draw_figure()
    strokes = [stroke for role in ("shape", "arrowhead", "hatching", "dash") for stroke in figure[role]]
    assert classify_strokes(strokes[:stroke_count]).labels == []


def test_fraction_bar_is_text():
    bar = SimulatedHand().draw_polyline((85, 18), (200, 18))
    strokes = [bar, *write_text("m =", 0, 0), *write_text("20 N", 95, -25), *write_text("5 g", 110, 28)]
    assert classify_strokes(strokes).labels == [list(range(len(strokes)))]


@pytest.mark.parametrize("scale", [1e-3, 0.5, 4, 1e200])
def test_scale_position_order_direction_and_time_do_not_matter(scale):
    strokes, _ = flatten_figure(draw_figure())
    rng = np.random.default_rng(0)
    order = rng.permutation(len(strokes))
    transformed = [Stroke((strokes[index].xy[:: rng.choice([-1, 1])] - 3000) * scale) for index in order]
    expected, actual = classify_strokes(strokes), classify_strokes(transformed)
    assert actual.probabilities == pytest.approx(expected.probabilities[order], abs=0.01)
    assert sorted(sorted(order[label]) for label in actual.labels) == expected.labels


def test_page_of_2000_strokes_gets_the_labels_of_its_figures():
    strokes, _ = flatten_figure(draw_figure())
    offsets = [(1500 * column, 800 * row) for row in range(7) for column in range(6)]
    page = [Stroke(stroke.xy + offset) for offset in offsets for stroke in strokes]
    labels = classify_strokes(strokes).labels
    assert len(page) >= 2000
    assert classify_strokes(page).labels == [
        [start + index for index in label] for start in range(0, len(page), len(strokes)) for label in labels
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "polylines",
    [
        [],
        [[(0, 0)]],
        [[(5, 5), (5, 5)]] * 60,
        [[(0, 0)], [(10, 0)], [(0, 0), (1e-30, 0)]],
        [[(0, 0), (100, 0)]] * 60,
        [[(-1e308, 0), (1e308, 1e308)], [(0, 0), (1, 1)], [(3, 3)]],
    ],
)
def test_degenerate_ink_gets_probabilities(polylines):
    probabilities = classify_strokes([Stroke(polyline) for polyline in polylines]).probabilities
    assert probabilities.shape == (len(polylines), len(ROLES))
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(len(polylines)))


def test_group_text_partitions_exactly_the_chosen_strokes():
    strokes, keys = flatten_figure(draw_figure())
    roles = classify_strokes(strokes)
    mass, force = ([index for index, key in enumerate(keys) if key == text] for text in ("5 kg", "100 N"))
    assert group_text(roles, force[1:] + mass).labels == [mass, force[1:]]
    assert group_text(roles, [0]).labels == [[0]]
    assert group_text(roles, []).lines == []
    with pytest.raises(InputError, match=r"text_indices \[-1\]"):
        group_text(roles, [-1])


def test_weights_are_under_one_megabyte():
    assert WEIGHTS_PATH.stat().st_size < 1_000_000
