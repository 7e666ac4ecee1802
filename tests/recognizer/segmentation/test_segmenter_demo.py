import numpy as np
import pytest

from sketch.board.screens.segmenter_demo import SegmenterDemoScreen
from tests.board_driver import BoardDriver
from tests.recognizer.segmentation.helpers import sample_arc
from tests.simulated_hand import SimulatedHand


@pytest.fixture
def driver():
    driver = BoardDriver()
    driver.board.state.open_screen(SegmenterDemoScreen(driver.board.state))
    driver.advance_time()
    return driver


def test_speed_profile_updates_before_pen_up(driver):
    driver.draw_strokes(
        SimulatedHand(jitter=0.3).draw_polyline((400, 250), (400, 600), (900, 600)), lift=False
    )
    assert "The paper's: 2 lines." in driver.get_visible_text()


def test_zero_threshold_misses_square_corners_until_reset(driver):
    driver.draw_strokes(SimulatedHand(jitter=0.3).draw_box(500, 200, 900, 600))
    assert "The paper's: 4 lines.   The board's: 4 lines." in driver.get_visible_text()
    driver.drag_slider("Speed threshold", 0)
    assert "Dashed: 0% of" in driver.get_visible_text()
    assert "The paper's: 4 lines." not in driver.get_visible_text()
    driver.press_buttons("Reset settings")
    assert "The paper's: 4 lines." in driver.get_visible_text()


def test_maximum_window_misses_inflection_of_s_curve(driver):
    path = np.vstack([sample_arc((700, 300), 40, -90, -180), sample_arc((700, 380), 40, -90, 180)])
    driver.draw_strokes(SimulatedHand(jitter=0.2).draw_sections(path))
    assert "The paper's: 2 arcs." in driver.get_visible_text()
    driver.drag_slider("Curvature window", 1)
    assert "60 points" in driver.get_visible_text()
    assert "The paper's: 2 arcs." not in driver.get_visible_text()


def test_default_segmenter_view_shows_cuts_without_threshold(driver):
    driver.press_buttons("The board's")
    driver.draw_strokes(SimulatedHand().draw_box(500, 200, 900, 600))
    assert "Cut" in driver.get_visible_text()
    assert "Dashed" not in driver.get_visible_text()


def test_tap_has_no_primitives(driver):
    driver.tap_point(800, 400)
    assert "The paper's: no pieces." in driver.get_visible_text()
