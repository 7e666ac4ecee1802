"""Tests of drawing, recognition with Done, and corrections."""

import numpy as np
import pytest

from recognizer.symbols import Example, Symbol
from sketch.render.shapes import Path
from tests.board.teaching.sample_symbols import draw_star
from tests.board_driver import BoardDriver
from tests.reading.helpers import get_library
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_pendulum, draw_spring_mass


def get_fitted_lines(board):
    shapes = [shape for layer in board.board.get_layers() for shape in layer.shapes]
    return [shape for shape in shapes if isinstance(shape, Path) and shape.colour == "fit_line"]


def test_fitted_lines_are_shown_during_stroke_and_after_release(board):
    corner = SimulatedHand().draw_polyline((400, 300), (700, 300), (700, 600))
    board.draw_strokes(corner, lift=False)
    assert len(get_fitted_lines(board)) == 2
    board.send_event("up", *corner.xy[-1])
    for _ in range(10):
        board.send_event("move", 0, 0, after_ms=10, pressed=False)
        board.board.update_frame()
        assert len(get_fitted_lines(board)) == 2
    board.advance_time()
    assert len(get_fitted_lines(board)) == 2


def test_live_ink_is_continuous_and_follows_stroke(board):
    circle = SimulatedHand(jitter=0).draw_arc((800, 500), 200)
    board.draw_strokes(circle, lift=False)
    (gesture,) = board.board.state.gestures.values()
    chunks = [np.array(shape.points) for layer in gesture.get_layers()[:2] for shape in layer.shapes]
    points = np.vstack(chunks)
    assert len(chunks) > 10
    assert np.hypot(*np.diff(points, axis=0).T).max() < 4
    assert np.hypot(*(points - (800, 500)).T) == pytest.approx(200, abs=1.5)


def test_done_converts_ink_to_joined_parts_with_values(spring_board):
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]
    assert not spring_board.workbench.page.pending
    for expected_text in ("50 N/m", "1 kg", "1 degree of freedom", "7.071 rad/s"):
        assert expected_text in spring_board.get_visible_text()


def test_popup_reverts_symbol_to_ink_and_restores_it(spring_board):
    spring_board.press_buttons("Ink")
    assert spring_board.get_part_kinds() == ["ground", "spring"]
    assert len(spring_board.workbench.page.strokes) == sum(map(len, draw_spring_mass()))
    spring_board.press_buttons("Block")
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]


def test_popup_lists_two_alternatives_and_other_symbols(spring_board):
    matches = get_library().rank(spring_board.workbench.mechanism.sources[-1].strokes)
    alternative_names = [match.name for match in matches if match.name != "block"][:2]
    assert len(alternative_names) == 2
    assert all(spring_board.find_control(name.capitalize()).action for name in alternative_names)
    spring_board.press_buttons("Other…", "Ball")
    assert spring_board.get_part_kinds() == ["ground", "spring", "ball"]


def test_floating_done_button_passes_drags_and_accepts_taps(board):
    hand = SimulatedHand()
    board.draw_strokes(hand.draw_polyline((400, 300), (700, 300)))
    x, y = next(control for control in board.board.ui.controls if control.passes_drags).box.centre
    board.draw_strokes(hand.draw_polyline((x, y), (x + 200, y + 100)))
    assert len(board.workbench.page.pending) == 2
    board.tap_point(*next(control for control in board.board.ui.controls if control.passes_drags).box.centre)
    assert not board.workbench.page.pending


def test_drag_from_toolbar_button_has_no_effect(spring_board):
    original_lesson = spring_board.workbench.lesson
    spring_board.drag_pointer(spring_board.find_control("Clear").box.centre, (900, 700))
    assert spring_board.workbench.lesson is original_lesson


def test_tap_near_pending_ink_draws_dot(board):
    board.draw_strokes(SimulatedHand().draw_arc((600, 400), 50))
    board.tap_point(600, 400)
    assert [stroke.length < 1 for stroke in board.workbench.page.pending] == [False, True]


def test_clear_is_one_undo_step(spring_board):
    original_page = spring_board.workbench.page
    spring_board.press_buttons("Clear")
    assert spring_board.workbench.page.is_blank
    spring_board.press_buttons("Undo")
    assert spring_board.workbench.page is original_page
    spring_board.press_buttons("Redo")
    assert spring_board.workbench.page.is_blank


def test_undo_after_done_restores_pending_ink(spring_board):
    spring_board.press_key("ctrl+z")
    assert spring_board.get_part_kinds() == ["ground", "spring"]
    assert len(spring_board.workbench.page.pending) == 1


def test_eraser_deletes_crossed_parts_in_one_undo_step(spring_board):
    spring_board.press_buttons("Erase")
    spring_board.drag_pointer((800, 330), (1000, 330))
    assert spring_board.get_part_kinds() == ["ground", "block"]
    spring_board.press_buttons("Undo")
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]


def test_scratch_out_erases_part_and_adds_no_stroke(spring_board):
    spring_board.draw_strokes(
        SimulatedHand().draw_polyline(*[(810 + 180 * (k % 2), 450 + 8 * k) for k in range(21)])
    )
    assert spring_board.get_part_kinds() == ["ground", "spring"]
    assert not spring_board.workbench.page.pending


def test_notes_keep_colour_and_are_not_recognized(board):
    board.press_buttons("Note", "red")
    board.draw_strokes(SimulatedHand().draw_box(300, 300, 450, 420))
    board.press_buttons("Done")
    assert board.get_part_kinds() == []
    assert [note.colour for note in board.workbench.page.notes] == ["red"]


def test_concurrent_contacts_draw_separate_strokes(board):
    for step in range(41):
        for pointer, y in ((1, 300), (2, 700)):
            kind = "down" if step == 0 else "up" if step == 40 else "move"
            board.send_event(
                kind, 300 + 700 * pointer + 8 * step, y, after_ms=5, pointer=pointer, device="finger"
            )
    board.advance_time()
    assert sorted(round(stroke.xy[:, 1].mean()) for stroke in board.workbench.page.pending) == [300, 700]


def test_pause_triggers_recognition_only_in_hands_free_mode():
    for hands_free, expected_kinds in ((True, ["block"]), (False, [])):
        board = BoardDriver(hands_free=hands_free)
        board.draw_strokes(SimulatedHand().draw_box(300, 300, 450, 420))
        board.advance_time(2000)
        assert board.get_part_kinds() == expected_kinds


def test_selection_is_duplicated_and_moved(board):
    board.draw_symbols(draw_pendulum())
    board.press_buttons("Select")
    board.draw_strokes(SimulatedHand().draw_arc((1020, 400), 330))
    board.press_buttons("Duplicate")
    board.drag_pointer((1080, 460), (480, 460))
    assert board.get_part_kinds() == ["pivot", "rod", "ball"] * 2
    first, second = (part.points[0] for part in board.workbench.mechanism.parts if part.kind == "ball")
    assert np.subtract(second, first) == pytest.approx((-540, 60), abs=1)
    assert board.whiteboard.playback.analysis.dof == 2


def test_stroke_is_mapped_to_page_coordinates_after_pan_and_zoom(board):
    board.press_buttons("Pan", "Zoom in")
    board.drag_pointer((500, 500), (700, 400))
    board.press_buttons("Draw")
    line = SimulatedHand().draw_polyline((400, 300), (700, 300))
    board.draw_strokes(line)
    (stroke,) = board.workbench.page.pending
    assert stroke.length == pytest.approx(line.length / 1.3, rel=0.02)
    assert board.whiteboard.view.map_point(stroke.xy[0]) == pytest.approx(line.xy[0], abs=1)


def test_taught_symbol_without_part_remains_named_ink(board):
    board.workbench.set_taught_symbols([Symbol("star", (Example(tuple(draw_star(1))),))])
    board.draw_symbols([draw_star(2)])
    assert board.get_part_kinds() == []
    assert next(control.name for control in board.board.ui.controls if control.passes_drags) == "Star"


def test_done_in_same_poll_as_pen_up_includes_that_stroke(board):
    *other_symbols, (box,) = draw_spring_mass()
    board.draw_symbols(other_symbols).draw_strokes(box, lift=False)
    done_position = next(control for control in board.board.ui.controls if control.key == "return").box.centre
    for kind, position in (("up", box.xy[-1]), ("down", done_position), ("up", done_position)):
        board.send_event(kind, *position)
    board.advance_time()
    assert board.get_part_kinds() == ["ground", "spring", "block"]


def test_floating_done_button_is_hidden_during_stroke(board):
    def count_done_buttons():
        return [control.name for control in board.board.ui.controls].count("Done")

    _, (spring,), (box,) = draw_spring_mass()
    board.draw_strokes(spring)
    assert count_done_buttons() == 2
    board.draw_strokes(box, lift=False)
    assert count_done_buttons() == 1


def test_ctrl_q_quits_from_any_screen(board):
    board.press_buttons("More", "Teach a symbol")
    board.press_key("ctrl+q")
    assert not board.board.state.is_running
