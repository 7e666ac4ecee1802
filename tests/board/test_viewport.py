"""Tests of panning and zooming."""

from dataclasses import replace

import numpy as np
import pytest

from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_spring_mass


def test_pan_and_zoom_change_view_but_not_content(board):
    board.draw_symbols(draw_spring_mass())
    page, initial_view = board.workbench.page, board.whiteboard.view
    board.press_buttons("Pan")
    board.drag_pointer((300, 500), (420, 450))
    assert board.whiteboard.view == pytest.approx((1, 120, -50))
    board.press_buttons("Zoom in")
    assert board.whiteboard.view.scale > 1
    board.press_buttons("Whole page")
    assert board.whiteboard.view == initial_view
    assert replace(board.workbench.page, view=page.view) == page


def test_stroke_matches_pen_position_after_zoom(board):
    board.press_buttons("Pan", "Zoom in", "Zoom in", "Draw")
    board.draw_strokes(line := SimulatedHand().draw_polyline((400, 300), (700, 350)))
    (page_stroke,) = board.workbench.page.pending
    assert page_stroke.length < 0.8 * line.length
    assert np.allclose(board.whiteboard.view.map_point(page_stroke.xy[-1]), line.xy[-1], atol=1)


def test_ink_is_stretched_only_during_zoom(board):
    board.whiteboard.viewport.zoom_view(1.5)
    board.advance_time(50)
    assert any(layer.is_moving for layer in board.board.get_layers())
    board.advance_time(300)
    assert not any(layer.is_moving for layer in board.board.get_layers())
