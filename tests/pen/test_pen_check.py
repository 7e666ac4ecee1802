import numpy as np
import pytest

from sketch.board.screens.pen_check import PenCheckScreen
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand


@pytest.fixture
def driver():
    driver = BoardDriver((1024, 768))
    driver.board.state.open_screen(PenCheckScreen(driver.board.state))
    driver.advance_time()
    return driver


def distort_position(position):
    return np.multiply(position, 1.03) - 20


def test_pen_check_shows_rate_without_modifying_lesson(driver):
    driver.draw_strokes(SimulatedHand(rate_hz=200).draw_arc((700, 400), 150))
    assert "200 Hz" in driver.get_visible_text()
    driver.press_buttons("Back")
    assert driver.workbench.lesson.is_blank
    assert driver.board.state.event_observers == []


def test_calibration_from_taps_persists_until_reset(driver):
    board = driver.board.state
    driver.press_buttons("Calibrate")
    for target in board.screens[-1].targets:
        driver.tap_point(*distort_position(target))
        driver.tap_point(*distort_position(target))  # a double tap must not count for the next target
    assert isinstance(board.screens[-1], PenCheckScreen)
    calibration = board.pen.calibration
    assert calibration.correct_position(*distort_position((1300, 200))) == pytest.approx((1300, 200), abs=0.5)
    driver.press_buttons("Calibrate", "Cancel")
    assert board.pen.calibration == calibration
    driver.press_buttons("Reset calibration")
    assert board.pen.calibration is board.preferences.calibration is None


def test_calibration_restarts_after_missed_target(driver):
    driver.press_buttons("Calibrate")
    for index, (x, y) in enumerate(driver.board.state.screens[-1].targets):
        driver.tap_point(x + 70 * (index == 6), y)
    assert "missed" in driver.get_visible_text()
    assert "1 of 16" in driver.get_visible_text()
    assert driver.board.state.preferences.calibration is None
