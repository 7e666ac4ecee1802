"""Tests of probing the figure and the charts while Explain is open, on a headless board."""

import pytest

from sketch.lesson.page import Lesson, Page
from sketch.mechanism.kinds import get_number
from tests.board.test_explain import get_visible_latex
from tests.board_driver import BoardDriver
from tests.explanation.checks import build_truss
from tests.mechanism.examples import load_example


def open_explanation(mechanism, should_reveal_all=False):
    board = BoardDriver()
    board.workbench.open_lesson(Lesson(pages=(Page(mechanism),)))
    board.advance_time()
    board.press_buttons("Explain")
    while should_reveal_all and board.find_control("Next").action:
        board.press_key("right")
    return board


def get_working_view(board):
    return board.board.whiteboard._explain_panel._view


@pytest.fixture
def truss_board():
    return open_explanation(build_truss([(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)], {0: "pivot", 1: "roller"}))


def test_tapping_a_joint_shows_its_free_body(truss_board):
    truss_board.tap_point(*truss_board.whiteboard.view.map_point((600, 500)))
    assert get_working_view(truss_board).active_step.heading == "Free body: joint D"
    assert truss_board.whiteboard.tray is None


def test_a_line_through_a_truss_is_a_section_and_any_other_is_ink(truss_board):
    map_point = truss_board.whiteboard.view.map_point
    truss_board.drag_pointer(map_point((370, 620)), map_point((630, 620)))
    assert get_working_view(truss_board).active_step.heading == "Free body: section"
    assert "1.414" in get_visible_latex(truss_board)
    assert not truss_board.workbench.page.pending
    truss_board.drag_pointer(map_point((400, 500)), map_point((600, 700)))  # a second diagonal
    assert len(truss_board.workbench.page.pending) == 1


def test_tapping_a_beam_shows_the_values_at_that_section_unless_results_are_hidden():
    board = open_explanation(load_example(12))  # V = 5 − 2x and M = −4 + 5x − x², over 4 m
    (left, y), (right, _) = sorted(board.find_part("cantilever").points)
    board.tap_point(*board.whiteboard.view.map_point((left + 0.375 * (right - left), y)))
    assert all(text in board.get_visible_text() for text in ("x = 1.5 m", "V = 2 kN", "M = 1.25 kN·m"))
    board.press_buttons("Hide results")
    assert "x = 1.5 m" in board.get_visible_text()
    assert "V = " not in board.get_visible_text()


def test_dragging_the_frequency_marker_drives_the_run_as_one_edit():
    board = open_explanation(mechanism := load_example(7, 3), should_reveal_all=True)
    box = get_working_view(board).chart_box
    board.drag_pointer(box.centre, (box.left + 0.8 * box.width, box.centre[1]))
    frequency_rad_s = get_number(board.find_part("force"), "frequency_rad_s")
    assert 17 < frequency_rad_s < 19
    assert board.whiteboard.playback.is_playing
    assert f"at {frequency_rad_s:g} rad/s" in board.get_visible_text()
    board.press_buttons("Undo")
    assert board.workbench.mechanism == mechanism
    assert "0.05 m at 10 rad/s" in board.get_visible_text()


def test_any_quantity_can_be_charted_against_crank_angle():
    board = open_explanation(load_example(14), should_reveal_all=True)
    assert "Angular velocity of link 3" in board.get_visible_text()
    chart_sets, view = (
        board.board.whiteboard._explain_panel._source.working.steps[-1].chart_sets,
        get_working_view(board),
    )
    board.tap_point(
        *next(box for box, index in view._choice_boxes if chart_sets[index].name[0] == "Linkage").centre
    )
    board.tap_point(*view.chart_box.centre)
    assert "104.5° at 180°" in board.get_visible_text()
