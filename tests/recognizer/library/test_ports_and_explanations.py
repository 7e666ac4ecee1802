import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Library, Stroke
from tests.recognizer.library.helpers import (
    draw_figure,
    draw_zigzag,
    train_library,
    transform_drawing,
    transform_points,
)
from tests.simulated_hand import SimulatedHand

PORT_TOLERANCE = 7  # pixels; the simulated drawing noise is up to 5


def train_library_with_ports(name, **ports):
    return train_library(name, any_angle=True, mirrored=True, ports=ports)


@given(st.floats(0, 360), st.booleans(), st.integers(3, 9), st.floats(25, 90))
def test_spring_ports_are_endpoints_for_any_lead_length(degrees, mirrored, period_count, lead_length):
    drawing = transform_drawing(
        draw_zigzag(SimulatedHand(period_count), period_count, lead_length),
        degrees,
        1.3,
        (500, 400),
        mirrored,
    )
    ports = train_library_with_ports("zigzag", start=(0, 0), end=(220, 0)).rank(drawing)[0].ports
    for endpoint in drawing[0].xy[[0, -1]]:
        assert min(math.dist(endpoint, port) for port in ports.values()) < PORT_TOLERANCE


@given(st.floats(0, 360), st.floats(150, 600))
def test_arrow_tip_and_tail_ports_are_not_swapped(degrees, length):
    hand = SimulatedHand(4)
    arrow = [hand.draw_polyline((-35, -22), (0, 0), (-35, 22)), hand.draw_polyline((0, 0), (-length, 0))]
    ports = (
        train_library_with_ports("arrow", tail=(0, 0), tip=(220, 0))
        .rank(transform_drawing(arrow, degrees))[0]
        .ports
    )
    assert math.dist(ports["tip"], (0, 0)) < PORT_TOLERANCE
    assert math.dist(ports["tail"], transform_points((-length, 0), degrees)) < PORT_TOLERANCE


def test_ports_snap_to_corner_and_edge_midpoint():
    library = train_library("triangle", ports={"pin": (103, 4), "foot": (97, 172)})
    triangle = SimulatedHand(2).draw_polyline((360, 100), (300, 300), (560, 300), (360, 100))
    ports = library.rank([triangle])[0].ports
    assert math.dist(ports["pin"], (360, 100)) < PORT_TOLERANCE
    assert math.dist(ports["foot"], (430, 300)) < PORT_TOLERANCE


def test_ports_snap_to_circle_centre_and_rim():
    ports = (
        train_library_with_ports("ring", centre=(100, 100), rim=(190, 100))
        .rank([SimulatedHand(2).draw_arc((700, 300), 60, 40)])[0]
        .ports
    )
    assert math.dist(ports["centre"], (700, 300)) < 3
    assert math.dist(ports["rim"], (700, 300)) == pytest.approx(60, abs=3)


def test_outlier_tap_in_example_does_not_move_ports():
    library = Library()
    library.teach("box", [[*draw_figure("box", 0), Stroke([(1800, 900)])]], ports={"spot": (50, 40)})
    assert math.dist(library.rank(draw_figure("box"))[0].ports["spot"], (50, 40)) < PORT_TOLERANCE


def test_port_without_landmark_keeps_relative_position():
    ports = (
        train_library("box", ports={"spot": (50, 40)})
        .rank([SimulatedHand(2).draw_box(400, 400, 800, 600)])[0]
        .ports
    )
    assert math.dist(ports["spot"], (500, 450)) < 15


@pytest.mark.parametrize("method", ["network", "perceptual"])
def test_paper_methods_return_ports(method):
    library = Library(method=method)
    library.teach("arrow", [draw_figure("arrow", seed) for seed in (2, 3, 4)], ports={"tip": (220, 0)})
    match = library.rank(transform_drawing(draw_figure("arrow"), translation=(100, 100)))[0]
    assert math.dist(match.ports["tip"], (320, 100)) < 2 * PORT_TOLERANCE
    assert len(match.explanation.pairs) == 3


def test_primitives_are_paired_by_position():
    hand = SimulatedHand(2)
    reversed_drawing = [
        hand.draw_polyline((100, 100), (0, 100)),
        hand.draw_polyline((0, 200), (0, 0), (120, 0)),
    ]
    explanation = train_library("F").rank(reversed_drawing)[0].explanation
    assert (explanation.pairs, explanation.violations) == (((0, 2), (1, 1), (2, 0)), ())


def test_missing_and_extra_primitives_are_reported():
    library = train_library("E", "F")
    assert "line 3 is missing" in library.explain(draw_figure("F"), "E").violations
    assert "there is an extra line" in library.explain(draw_figure("E"), "F").violations


def test_violated_relation_is_reported():
    parallelogram = [SimulatedHand(2).draw_polyline((90, 0), (0, 160), (200, 160), (290, 0), (90, 0))]
    assert (
        "line 1 and line 2 should be at right angles"
        in train_library("box").explain(parallelogram, "box").violations
    )


def test_pickled_match_includes_ports_and_excludes_library():
    match = train_library_with_ports("arrow", tip=(220, 0)).rank(draw_figure("arrow"))[0]
    pickled_bytes = pickle.dumps(match)
    assert pickle.loads(pickled_bytes) == match
    assert len(pickled_bytes) < 500
