"""Tests of Explain and of hidden results, on a headless board."""

from functools import partial

import pytest

from sketch.explanation.steps import Explanation
from sketch.lesson.file import read_lesson
from sketch.mechanism import edits
from sketch.render import working
from sketch.render.box import Box
from sketch.render.shapes import Formula, Layer
from sketch.resources import ASSET_DIRECTORY
from tests.board.test_screen_invariants import assert_controls_reachable
from tests.board_driver import BoardDriver
from tests.sketches import draw_spring_mass
from tests.worked_example import create_explanation


def substitute_explanation(monkeypatch, explain):
    monkeypatch.setattr(working, "explain_mechanism", lambda mechanism, *_, **__: explain(mechanism))


@pytest.fixture(autouse=True)
def use_worked_example(monkeypatch):
    substitute_explanation(monkeypatch, create_explanation)


def list_formulas(board):
    """Return (formula, its box in board units) for each formula on `board`."""
    layers = [shape for shape in board.board.ui.shapes if isinstance(shape, Layer)]
    return [
        (shape, layer.view.map_box(shape.box))
        for layer in layers
        for shape in layer.shapes
        if isinstance(shape, Formula)
    ]


def get_visible_latex(board):
    return " ".join(formula.outline.latex for formula, _ in list_formulas(board))


@pytest.mark.parametrize("size_px", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize("dock", ["left", "right"])
def test_explain_moves_the_figure_clear_of_the_working_and_back(size_px, dock):
    board = BoardDriver(size_px, dock=dock).draw_symbols(draw_spring_mass())
    initial_view = board.whiteboard.view
    board.press_buttons("Explain", "Next", "Next")
    points = [point for part in board.workbench.mechanism.parts for point in part.points]
    figure_box = board.whiteboard.view.map_box(Box.from_points(points))
    assert board.board.state.metrics.area.contains_box(figure_box)
    assert not any(figure_box.intersects_box(box) for _, box in list_formulas(board))
    assert not any(
        panel.intersects_box(box)
        for panel in board.board.ui.panels
        for box in board.board.whiteboard._explain_panel.covered_boxes
    )
    assert_controls_reachable(board)
    board.press_buttons("Play")
    assert_controls_reachable(board)
    board.press_buttons("Close")
    assert board.whiteboard.view == initial_view
    assert not list_formulas(board)


def test_each_tap_reveals_one_step_and_back_hides_it(spring_board):
    spring_board.press_buttons("Explain")
    assert "It descends." not in spring_board.get_visible_text()
    spring_board.tap_point(1800, 900)
    assert "It descends." in spring_board.get_visible_text()
    assert "Solve" not in spring_board.get_visible_text()
    spring_board.press_buttons("Back")
    assert "It descends." not in spring_board.get_visible_text()


def test_every_line_of_a_long_step_is_shown(spring_board, monkeypatch):
    substitute_explanation(monkeypatch, partial(create_explanation, extra_line_count=20))
    spring_board.press_buttons("Explain")
    shown_latex = ""
    while spring_board.find_control("Next").action:
        spring_board.press_key("right")
        shown_latex += get_visible_latex(spring_board)
        assert all(
            box.bottom < spring_board.find_control("Done").box.top for _, box in list_formulas(spring_board)
        )
    assert all(f"x_{{{index}}}" in shown_latex for index in range(20))


def test_tapping_a_term_highlights_its_arrow(spring_board):
    spring_board.press_buttons("Explain")
    term_box = next(box for formula, box in list_formulas(spring_board) if formula.outline.latex == "- f")
    for expected_labels in (["f"], []):
        spring_board.tap_point(*term_box.centre)
        formulas = [formula for formula, _ in list_formulas(spring_board)]
        assert [
            formula.outline.latex for formula in formulas if formula.colour == "accent"
        ] == expected_labels


def test_a_stroke_on_the_working_leaves_no_hidden_ink(spring_board):
    spring_board.press_buttons("Explain")
    spring_board.drag_pointer((1500, 800), (1800, 900))
    assert not spring_board.workbench.page.pending


def test_an_edit_derives_again_and_a_refusal_shows_its_reason(spring_board, monkeypatch):
    spring_board.press_buttons("Explain")
    substitute_explanation(monkeypatch, lambda _: Explanation(reason="Nothing acts on it."))
    spring_board.workbench.change(edits.set_gravity(spring_board.workbench.mechanism, False))
    spring_board.advance_time()
    assert "Nothing acts on it." in spring_board.get_visible_text()
    assert not list_formulas(spring_board)


def test_hidden_results_leave_a_question_in_the_working(spring_board):
    spring_board.press_buttons("Explain", "Hide results", "Next", "Next", "Next")
    assert get_visible_latex(spring_board).count("?") == 1
    assert "2.99" not in get_visible_latex(spring_board)
    spring_board.press_buttons("Reveal")
    assert "2.99" in get_visible_latex(spring_board)


def test_hidden_results_leave_the_frequency_and_overlays_off_the_board(spring_board):
    spring_board.press_buttons("Show", "Acceleration")
    assert all(text in spring_board.get_visible_text() for text in ("rad/s", "a = "))
    spring_board.press_buttons("Hide results")
    assert not any(text in spring_board.get_visible_text() for text in ("rad/s", "a = "))
    assert "50 N/m" in spring_board.get_visible_text()
    spring_board.press_buttons("Reveal")
    assert "rad/s" in spring_board.get_visible_text()


def test_hidden_results_mask_an_unknown_load_and_the_caption(board):
    lesson, _ = read_lesson(ASSET_DIRECTORY / "lessons" / "16-unknown-loads.mechboard")
    board.workbench.open_lesson(lesson)
    board.advance_time()
    answers = [lesson.pages[0].caption, *board.whiteboard.playback.analysis.release.captions.values()]
    assert len(answers) > 1 and all(answer in board.get_visible_text() for answer in answers)
    board.press_buttons("Show", "Hide results")
    assert not any(answer in board.get_visible_text() for answer in answers)
    assert "?" in board.get_visible_text()
