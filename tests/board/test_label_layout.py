"""Tests that labels, captions and results overlap neither each other nor parts."""

from dataclasses import replace

import numpy as np
import pytest

from sketch.lesson.view import PageView
from sketch.mechanism.annotations import Label
from sketch.render.obstacles import collect_segments, count_crossings
from sketch.render.page import list_title_boxes
from sketch.render.shapes import Path, Text
from sketch.workbench.opening import load_example_lessons, read_file
from tests.board_driver import BoardDriver
from tests.label_overlaps import find_overlaps_by_overlay, get_page_texts, list_overlaps, show_view
from tests.sample_backgrounds import write_slides
from tests.sketches import draw_spring_mass

RUN_DURATION_MS = 100


@pytest.mark.parametrize("size_px", [(1024, 768), (3840, 2160)])
def test_no_label_overlaps_in_example_lessons(size_px):
    board, overlaps_by_page = BoardDriver(size_px), {}
    for lesson in load_example_lessons():
        board.workbench.open_lesson(lesson)
        for page_index in range(len(lesson.pages)):
            board.workbench.select_page(page_index)
            if overlaps := find_overlaps_by_overlay(board, RUN_DURATION_MS):
                overlaps_by_page[lesson.title, page_index] = overlaps
    assert not overlaps_by_page


def open_example(title, view):
    board = BoardDriver()
    board.workbench.open_lesson(next(lesson for lesson in load_example_lessons() if lesson.title == title))
    board.advance_time(0)
    show_view(board, view)
    return board


def test_assumption_of_every_member_is_shown_once():
    assert open_example("Triangular truss", PageView()).get_visible_text().count("massless") == 1


def test_reaction_is_named_after_letter_at_its_support():
    board = open_example("Triangular truss", PageView(show_forces=True))
    mechanism = board.workbench.mechanism
    x, y = min(joint.at for joint in mechanism.joints)
    label = Label(mechanism.next_id, "A", (x - 45, y - 20), 24)
    board.workbench.change(replace(mechanism, labels=(label,), next_id=label.id + 1))
    board.advance_time(20)
    text = "".join(text.text for text in get_page_texts(board))
    assert "Ay = 6 kN" in text
    assert text.count("R = 6 kN") == 1


def test_label_keeps_its_position_during_motion():
    board = open_example("Atwood machine", PageView(show_acceleration=True))
    board.press_buttons("Play")
    positions = []
    for _ in range(20):
        board.advance_time(10)
        positions.append([text.position for text in get_page_texts(board) if text.text.startswith("a =")])
    assert 0 < abs(np.diff(positions, axis=0)).max() < 20


def test_typeset_label_is_offset_from_member_that_it_touches():
    board = open_example("Triangular truss", PageView(show_forces=True))
    mechanism = board.workbench.mechanism
    (left, y), (right, _) = (
        min(joint.at for joint in mechanism.joints),
        max(joint.at for joint in mechanism.joints),
    )
    label = Label(mechanism.next_id, "tie", ((left + right) / 2, y + 10), 24)
    board.workbench.change(replace(mechanism, labels=(label,), next_id=label.id + 1))
    board.advance_time(20)
    assert "tie" in [text.text for text in get_page_texts(board)]
    assert not list_overlaps(board)


def test_name_tags_cover_no_value():
    board = BoardDriver()
    board.draw_symbols([[stroke for symbol in draw_spring_mass() for stroke in symbol]])
    assert {"Ground", "Spring", "50 N/m"} <= {text.text for text in get_page_texts(board)}
    assert not list_overlaps(board)


def test_ceiling_reaction_does_not_cross_heading():
    board = open_example("Atwood machine", PageView(show_forces=True))
    shapes = board.board.whiteboard.page_scene.get_export_shapes()
    arrows = [shape for shape in shapes if isinstance(shape, Path) and shape.colour == "purple"]
    heading = next(text for text in get_page_texts(board) if text.text == board.workbench.page.caption)
    assert arrows
    assert not count_crossings([heading.box], collect_segments(arrows)).any()


def test_hanging_mass_stays_above_controls_until_reset():
    board = BoardDriver().draw_symbols(draw_spring_mass())
    initial_view = board.whiteboard.view
    board.whiteboard.editor.set_value(board.find_part("block").id, "mass_kg", 8.0)
    board.press_buttons("Play")
    for _ in range(12):
        board.advance_time(100)
        bottom = max(board.whiteboard.view.map_point(point)[1] for point in board.find_part("block").points)
        assert bottom < min(panel.top for panel in board.board.ui.panels)
    assert board.whiteboard.view.scale < initial_view.scale
    board.press_buttons("Reset")
    assert board.whiteboard.view == initial_view


def test_status_and_cards_leave_slide_title_visible(tmp_path):
    board = BoardDriver()
    board.workbench.open_lesson(read_file(write_slides(tmp_path / "slides.pdf")).lesson)
    board.draw_symbols(draw_spring_mass()).press_buttons("Show", "Energy", "Close")
    (title_box,) = list_title_boxes(board.workbench.page)
    (status,) = (s for s in board.board.ui.shapes if isinstance(s, Text) and s.text == "1 degree of freedom")
    (card_box,) = board.board.whiteboard.page_scene.chart_cards.boxes.values()
    assert not title_box.intersects_box(status.box)
    assert not title_box.intersects_box(card_box)
