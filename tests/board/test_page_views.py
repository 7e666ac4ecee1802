"""Tests of the view that each page stores, and of the plots and trays that edit it."""

import math

import pytest

from sketch.lesson.store import Store
from sketch.lesson.view import PageView
from sketch.render.box import Box
from sketch.render.captions import sample_part_outline
from sketch.render.ink_index import count_points_in_box
from sketch.workbench import pages
from tests.board_driver import BoardDriver
from tests.sketches import draw_pendulum, draw_spring_mass


def add_plot(board, kind="block", label="Travel up"):
    board.tap_point(*board.get_part_centre(kind))
    board.press_buttons("Plot", label, "Close")


def get_card_boxes(board):
    return list(board.board.whiteboard.page_scene.chart_cards.boxes.values())


def assert_cards_cover_no_part(board):
    assert get_card_boxes(board)
    for box in map(board.whiteboard.view.unmap_box, get_card_boxes(board)):
        for part in board.whiteboard.playback.pose.parts:
            assert not count_points_in_box(sample_part_outline(part), box), part.kind


def test_each_page_keeps_its_own_overlays(spring_board):
    add_plot(spring_board)
    spring_board.press_buttons("Show", "Forces", "Pages", "New")
    spring_board.draw_symbols(draw_pendulum())
    assert spring_board.workbench.page.view == PageView()
    assert "travel up" not in spring_board.get_visible_text()
    spring_board.press_key("page up")
    assert spring_board.workbench.page.view.show_forces
    assert "travel up" in spring_board.get_visible_text()


def test_view_is_restored_after_restart(tmp_path):
    board = BoardDriver(store=Store(tmp_path)).draw_symbols(draw_spring_mass())
    add_plot(board)
    board.tap_point(*board.get_part_centre("block"))
    board.press_buttons("Trace", "Free body", "Show", "Forces", "Pan", "Zoom out")
    expected_view, expected_transform = board.workbench.page.view, board.whiteboard.view
    assert expected_view.traces and expected_view.free_body_ids and expected_transform.scale < 1
    board.workbench.close()
    board = BoardDriver(store=(store := Store(tmp_path)))
    board.workbench.open_lesson(*store.open_last_lesson())
    board.advance_time()
    assert board.workbench.page.view == expected_view
    assert board.whiteboard.view == pytest.approx(expected_transform)
    assert "travel up" in board.get_visible_text()
    board.workbench.close()


def test_view_change_is_no_undo_step_and_survives_undo_and_redo(spring_board):
    spring_board.press_buttons("Show", "Forces", "Undo")
    assert spring_board.get_part_kinds() == ["ground", "spring"]
    spring_board.press_buttons("Velocity", "Redo")
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]
    assert spring_board.workbench.page.view == PageView(show_forces=True, show_velocity=True)


def test_undo_opens_edited_page_after_view_change_on_another(spring_board):
    spring_board.press_buttons("Pages", "New")
    spring_board.draw_symbols(draw_pendulum())
    spring_board.press_key("page up")
    spring_board.press_buttons("Show", "Forces", "Undo")
    assert spring_board.workbench.page_index == 1
    assert spring_board.workbench.lesson.pages[0].view.show_forces


def test_undo_of_clear_restores_plots_and_removes_deleted_page(tmp_path):
    board = BoardDriver(store=(store := Store(tmp_path))).draw_symbols(draw_spring_mass())
    add_plot(board)
    board.press_buttons("Clear", "Pan", "Zoom out")
    assert len(store.list_deleted_pages()) == 1
    board.press_buttons("Undo")
    assert board.workbench.page.view.plots and not store.list_deleted_pages()
    board.workbench.close()


def test_dragging_plot_moves_and_resizes_it_and_keeps_paused_run(spring_board):
    add_plot(spring_board)
    spring_board.press_buttons("Play")
    spring_board.advance_time(300)
    spring_board.press_buttons("Pause")
    frame, (box,) = spring_board.whiteboard.playback.frame, get_card_boxes(spring_board)
    spring_board.drag_pointer(box.centre, (box.centre[0] - 1200, box.centre[1] + 200))
    corner = box.right - 1210, box.bottom + 190
    spring_board.drag_pointer(corner, (corner[0] + 100, corner[1] + 50))
    expected_box = Box(box.left - 1200, box.top + 200, box.width + 100, box.height + 50)
    assert get_card_boxes(spring_board) == [pytest.approx(expected_box, abs=1)]
    assert spring_board.whiteboard.playback.frame is frame and not spring_board.workbench.page.pending
    spring_board.tap_point(*expected_box.centre)
    spring_board.press_buttons("Auto position")
    assert get_card_boxes(spring_board) == [box]


def test_whole_run_plot_starts_at_time_zero(spring_board):
    add_plot(spring_board)
    playback = spring_board.whiteboard.playback
    playback.speed = 30
    playback.start_playback()
    while playback.is_playing and not (playback.frame and playback.frame.time_s > 10.5):
        spring_board.advance_time(20)  # a step advances less under CPU load
    assert " 5 s 10 s 15 s" in spring_board.get_visible_text()
    playback.pause_playback()
    spring_board.tap_point(*get_card_boxes(spring_board)[0].centre)
    spring_board.press_buttons("Whole run")
    assert " 0 s 10 s 20 s" in spring_board.get_visible_text()


@pytest.mark.parametrize("size_px", [(1024, 768), (1920, 1080)])
def test_cards_do_not_cover_wide_mechanism(size_px):
    source = BoardDriver()
    for x in (300, 700, 1150, 1650):
        source.draw_symbols(draw_spring_mass(x=x))
    board = BoardDriver(size_px)
    pages.import_pages(board.workbench, [source.workbench.page])
    board.advance_time()
    add_plot(board)
    board.press_buttons("Show", "Energy", "Play")
    board.advance_time(500)
    first_box, second_box = get_card_boxes(board)
    assert not first_box.intersects_box(second_box)
    assert_cards_cover_no_part(board)


def test_trace_of_tapped_joint_starts_at_joint(board):
    board.draw_symbols(draw_pendulum())
    joint = next(
        joint for joint in board.workbench.mechanism.joints if board.find_part("ball").id in joint.parts
    )
    for _ in range(2):  # the first tap selects the ball
        board.tap_point(*joint.at)
    assert board.find_control("Take apart")
    board.press_buttons("Trace", "Play")
    board.advance_time(200)
    (trace,) = board.whiteboard.overlay_builder.traces.values()
    assert trace.tail_points[-1] == pytest.approx(board.whiteboard.playback.pose.joints_by_id[joint.id].at)
    assert math.dist(trace.tail_points[-1], joint.at) > 10


@pytest.mark.parametrize("buttons", ["Show", "More", "More > Settings", "Note", "Select", "Pan"])
def test_tray_closes_with_button_at_its_right_end(board, buttons):
    board.press_buttons(*buttons.split(" > "))
    close_box = board.find_control("Close").box
    panel = next(panel for panel in board.board.ui.panels if panel.contains_box(close_box))
    assert panel.right - close_box.right < 12
    board.press_buttons("Close")
    assert board.whiteboard.tray is None
