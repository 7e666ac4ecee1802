"""Tests of the page navigator, the note modes, notes in bodies, and the status wording."""

from dataclasses import replace

import numpy as np
import pytest

from recognizer import Stroke
from sketch.lesson.body_notes import transform_stroke
from sketch.mechanism import edits
from sketch.mechanism.parts import Part
from sketch.render.page import FADED_PERCENT
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Ink, Path
from sketch.workbench import pages
from sketch.workbench.opening import load_example_lessons
from sketch.workbench.selection import Selection, translate_selection
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_loaded_beam


def write_note(board, x, y):
    board.press_buttons("Note")
    board.draw_strokes(SimulatedHand().draw_polyline((x - 15, y - 10), (x, y + 10), (x + 15, y - 10)))
    return board.workbench.page.notes[-1]


def list_displayed_shapes(board):
    return [shape for layer in board.board.whiteboard.get_scene_layers() for shape in layer.shapes]


def get_note_offset(board):
    """Return the offset from the block's centre to the start of the only blue stroke, as displayed."""
    (ink,) = (
        shape for shape in list_displayed_shapes(board) if isinstance(shape, Ink) and shape.colour == "blue"
    )
    return ink.stroke.xy[0] - board.get_part_centre("block")


@pytest.mark.parametrize("size_px", [(1024, 768), (1280, 800), (1920, 1080)])
@pytest.mark.parametrize("dock", ["left", "right"])
def test_navigator_shows_title_and_turns_pages(size_px, dock):
    board = BoardDriver(size_px, dock=dock)
    board.workbench.change_lesson(replace(board.workbench.lesson, title="Lecture 4"))
    board.press_buttons("Pages", "New")
    assert "Lecture 4 Page 2 of 2" in board.get_visible_text()
    assert board.find_control("Next page").action is None
    board.press_buttons("Previous page")
    assert "Page 1 of 2" in board.get_visible_text()
    board.press_buttons("Next page")
    assert board.workbench.page_index == 1


def test_note_in_block_moves_with_it_in_run_and_in_edit(spring_board):
    start = spring_board.get_part_centre("block")
    write_note(spring_board, *start)
    expected_offset = get_note_offset(spring_board)
    spring_board.press_buttons("Play")
    spring_board.advance_time(200)
    assert spring_board.get_part_centre("block")[1] > start[1] + 30
    assert get_note_offset(spring_board) == pytest.approx(expected_offset, abs=0.01)
    spring_board.press_buttons("Reset")
    spring_board.drag_pointer(start, (start[0], start[1] + 150), hold_ms=700)
    assert spring_board.get_part_centre("block")[1] > start[1] + 100
    assert get_note_offset(spring_board) == pytest.approx(expected_offset, abs=0.01)


def test_note_on_paused_block_stays_where_it_was_written(spring_board):
    spring_board.press_buttons("Play")
    spring_board.advance_time(200)
    spring_board.press_buttons("Pause")
    write_note(spring_board, *spring_board.get_part_centre("block"))
    assert get_note_offset(spring_board) == pytest.approx((-15, -10), abs=5)
    spring_board.press_buttons("Reset")
    assert get_note_offset(spring_board) == pytest.approx((-15, -10), abs=5)


def test_note_is_detached_when_moved_out_or_when_body_is_deleted(spring_board):
    note, workbench = write_note(spring_board, *spring_board.get_part_centre("block")), spring_board.workbench
    page, _ = translate_selection(workbench.page, Selection(strokes=frozenset([note.stroke])), (400, 0))
    workbench.change_page(page)
    assert workbench.page.notes[0].part_id is None
    workbench.undo()
    workbench.change(edits.remove(workbench.mechanism, {note.part_id}))
    assert workbench.page.notes == (replace(note, part_id=None),)


def test_note_rotates_with_bar():
    bar = Part(1, "beam", ((0, 0), (100, 0)))
    stroke = transform_stroke(Stroke([(80, 0), (90, 0)]), bar, replace(bar, points=((0, 0), (0, 100))))
    assert stroke.xy == pytest.approx(np.array([(0, 80), (0, 90)]))


def test_free_body_fades_parts_and_not_notes(spring_board):
    note = write_note(spring_board, 980, 350)
    spring_board.press_buttons("Draw")
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Free body")
    shapes = list_displayed_shapes(spring_board)
    spring_shapes = build_part_shapes(spring_board.find_part("spring"), spring_board.workbench.mechanism)
    colours = {shape.points: shape.colour for shape in shapes if isinstance(shape, Path)}
    assert {colours[shape.points] for shape in spring_shapes} == {f"ink/{FADED_PERCENT}"}
    assert Ink(note.stroke, note.colour) in shapes


def test_highlighter_scribble_erases_nothing_and_can_be_erased(board):
    note = write_note(board, 500, 300)
    board.press_buttons("Highlighter")
    board.draw_strokes(
        SimulatedHand().draw_polyline(*((440 + 120 * (k % 2), 282 + 3 * k) for k in range(12)))
    )
    assert [entry.is_highlight for entry in board.workbench.page.notes] == [False, True]
    highlight, pen_ink = (shape for shape in list_displayed_shapes(board) if isinstance(shape, Ink))
    assert highlight.width > 5 * pen_ink.width and highlight.colour == "highlight/35"
    board.press_buttons("Erase")
    board.tap_point(555, 300)
    assert board.workbench.page.notes == (note,)


def test_pointer_is_visible_during_contact_and_leaves_no_ink(spring_board):
    spring_board.press_buttons("Play", "Note", "Pointer")
    lesson = spring_board.workbench.lesson
    spring_board.send_event("down", 400, 300)
    spring_board.advance_time(50)
    (gesture,) = spring_board.board.state.gestures.values()
    assert gesture.get_layers()[0].shapes[-1].centre == (400, 300)
    spring_board.send_event("up", 400, 300)
    spring_board.advance_time()
    spring_board.drag_pointer((400, 300), (900, 500))
    assert spring_board.workbench.lesson is lesson and spring_board.whiteboard.playback.is_playing


@pytest.mark.parametrize(
    ("title", "expected_text"),
    [("Triangular truss", "Statically determinate"), ("Propped cantilever", "Statically indeterminate")],
)
def test_status_names_static_determinacy(board, title, expected_text):
    pages.import_pages(
        board.workbench, next(entry for entry in load_example_lessons() if entry.title == title).pages
    )
    board.advance_time()
    assert expected_text in board.get_visible_text()


def test_beam_on_two_pins_is_indeterminate_under_vertical_load(board):
    board.draw_symbols(draw_loaded_beam())
    assert "Statically determinate" in board.get_visible_text()
    board.tap_point(1200, 492)
    board.press_buttons("Support", "Pinned")
    assert "Statically indeterminate" in board.get_visible_text()
