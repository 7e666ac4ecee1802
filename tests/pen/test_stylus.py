"""Tests stylus input with the event sequences that SDL produces on each platform."""

import ctypes
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest

from recognizer import Stroke
from sketch.board import sdl
from sketch.board.devices import translate_event
from sketch.pen import Began, Cancelled, Ended, EventRecorder, PointerEvent
from tests.board_driver import BoardDriver
from tests.pen.faults import (
    RATES_HZ,
    build_events,
    collect_actions,
    collect_strokes,
    delay_events,
    draw_line,
    draw_tap,
    merge_events,
)
from tests.simulated_hand import SimulatedHand

PEN_ID, SCREEN_ID, TRACKPAD_ID = 2**40 + 1, 2, 3
FINGER_TYPES = {"down": pygame.FINGERDOWN, "move": pygame.FINGERMOTION, "up": pygame.FINGERUP}
SIZE_PX = (1920, 1080)


@pytest.fixture
def touch_devices(monkeypatch):
    """SDL's table of touch devices, as (ID, name, SDL_TouchDeviceType)."""
    devices = [(SCREEN_ID, b"touch", 0), (PEN_ID, b"pen", 0), (TRACKPAD_ID, None, 1)]
    types = {touch_id: device_type for touch_id, _, device_type in devices}
    for name, function in {
        "SDL_GetNumTouchDevices": lambda: len(devices),
        "SDL_GetTouchDevice": lambda index: devices[index][0],
        "SDL_GetTouchName": lambda index: devices[index][1],
        "SDL_GetTouchDeviceType": types.get,
    }.items():
        assert isinstance(getattr(sdl._library, name), ctypes._CFuncPtr)
        monkeypatch.setattr(sdl._library, name, function)


def translate_touch(stroke, touch_id, start_ms):
    for event in build_events(stroke, start_ms):
        position = {"x": event.x / SIZE_PX[0], "y": event.y / SIZE_PX[1]}
        native = pygame.Event(FINGER_TYPES[event.type], touch_id=touch_id, finger_id=1, **position)
        yield translate_event(native, event.t_ms, SIZE_PX, 1.0, 1.0)


def get_eraser_flags(events):
    return [action.is_eraser for action in collect_actions(events) if isinstance(action, Ended)]


def test_palm_that_slides_beside_a_windows_ink_pen_draws_nothing(touch_devices):
    drawn = draw_line(SimulatedHand())
    palm = Stroke(drawn.xy + np.array([90, 130]), drawn.t_ms)
    (stroke,) = collect_strokes(
        merge_events(translate_touch(palm, SCREEN_ID, 0), translate_touch(drawn, PEN_ID, 20))
    )
    assert stroke.xy == pytest.approx(drawn.xy)


def test_fingers_on_a_trackpad_draw_nothing(touch_devices):
    assert set(translate_touch(draw_line(SimulatedHand()), TRACKPAD_ID, 0)) == {None}


def test_touch_device_that_sdl_does_not_list_is_a_finger():
    assert {event.device for event in translate_touch(draw_line(SimulatedHand()), 12345, 0)} == {"finger"}


@pytest.mark.parametrize("button", [1, 2, 3])
def test_mouse_coordinates_are_scaled_to_retina_pixels(button):
    native = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(300, 200), button=button)
    event = translate_event(native, 0.0, (3840, 2160), 2.0, 2.0)
    assert (event.x, event.y, event.button) == (300, 200, button)


@pytest.mark.parametrize("rate_hz", RATES_HZ)
@pytest.mark.parametrize(
    ("device", "delay_ms"), [("finger", 120), ("finger", 300), ("pen", 0), ("pen", 120), ("pen", 800)]
)
@pytest.mark.parametrize("first_sample_fraction", [0, 0.1])
def test_delayed_mouse_duplicate_adds_no_stroke(rate_hz, device, delay_ms, first_sample_fraction):
    drawn = draw_line(SimulatedHand(rate_hz=rate_hz))
    duplicate = build_events(drawn, delay_ms, device="mouse")
    down, *remainder = duplicate[int(first_sample_fraction * len(duplicate)) :]
    events = merge_events(build_events(drawn, 0, device=device), [replace(down, type="down"), *remainder])
    (stroke,) = collect_strokes(events)
    assert np.array_equal(stroke.xy, drawn.xy)


def test_palms_are_rejected_when_the_mouse_duplicate_arrives_before_the_pen():
    drawn = draw_line(SimulatedHand())
    palm = build_events(Stroke(drawn.xy + np.array([90, 130]), drawn.t_ms), 10, device="finger")
    events = merge_events(build_events(drawn, 0, device="mouse"), build_events(drawn, 2, device="pen"), palm)
    (stroke,) = collect_strokes(events)
    assert np.array_equal(stroke.xy, drawn.xy)


def test_mouse_stroke_elsewhere_or_later_is_not_a_duplicate():
    hand = SimulatedHand()
    pen = build_events(draw_line(hand), 0, device="pen")
    elsewhere = build_events(draw_line(hand, 340), 120, device="mouse")
    later = build_events(draw_line(hand), pen[-1].t_ms + 1100, device="mouse")
    assert len(collect_strokes(merge_events(pen, elsewhere, later))) == 3


@pytest.mark.parametrize("button", [2, 3])
def test_wayland_reports_the_barrel_button_in_place_of_the_tip(button):
    assert get_eraser_flags(build_events(draw_line(SimulatedHand()), device="mouse", button=button)) == [True]


def test_x11_reports_the_tip_while_the_barrel_button_is_held():
    barrel = build_events(draw_line(SimulatedHand()), device="mouse", button=2)
    tip = [
        replace(barrel[index], type=event_type, button=1)
        for index, event_type in ((10, "down"), (20, "up"), (30, "down"), (40, "up"))
    ]
    assert get_eraser_flags(merge_events(barrel, tip)) == [True]


@pytest.mark.parametrize(("pen_ms", "mouse_ms"), [(0, 2), (2, 0), (0, 120)])
def test_windows_reports_the_barrel_button_only_through_the_mouse(pen_ms, mouse_ms):
    drawn = draw_line(SimulatedHand())
    pen, mouse = (
        build_events(drawn, pen_ms, device="pen"),
        build_events(drawn, mouse_ms, device="mouse", button=3),
    )
    actions = collect_actions(merge_events(pen, mouse))
    assert [action.is_eraser for action in actions if isinstance(action, Ended)] == [True]
    inking = [action.contact for action in actions if isinstance(action, Began) and not action.is_eraser]
    assert inking == [action.contact for action in actions if isinstance(action, Cancelled)]


def test_windows_press_and_hold_does_not_turn_the_pen_into_an_eraser():
    down, *remainder = build_events(draw_line(SimulatedHand()), 0, device="pen")
    click = build_events(draw_tap((down.x, down.y), 600), device="mouse", button=3)
    assert get_eraser_flags([down, *click, *delay_events(remainder, 1000)]) == [False]


def test_stroke_that_directly_follows_a_right_click_draws():
    drawn = draw_line(SimulatedHand())
    click = build_events(draw_tap(drawn.xy[0], 0), button=3)
    assert get_eraser_flags(click + build_events(drawn, 40)) == [False]


def test_barrel_button_erases_on_the_board_and_one_undo_restores():
    board, hand = BoardDriver(), SimulatedHand()
    board.draw_strokes(draw_line(hand), draw_line(hand, 700))
    for event in build_events(hand.draw_polyline((500, 250), (500, 420)), button=3):
        board.send_event(event.type, event.x, event.y, after_ms=8, button=3)
    board.advance_time()
    assert [round(stroke.xy[0, 1], -2) for stroke in board.workbench.page.strokes] == [700]
    assert board.whiteboard.tool == "draw"
    board.press_buttons("Undo")
    assert len(board.workbench.page.strokes) == 2


def test_barrel_button_presses_no_control():
    board = BoardDriver()
    x, y = board.find_control("Note").box.centre
    for event_type, offset in (("down", -8), ("move", 8), ("up", 8)):
        board.send_event(event_type, x + offset, y, after_ms=30, button=3)
    board.advance_time()
    assert board.whiteboard.tool == "draw"


def test_replay_without_a_screen_does_not_draw_an_erasers_path(tmp_path):
    outputs = []
    for eraser_events in ([], build_events(SimulatedHand().draw_box(900, 500, 1040, 620), 5000, button=3)):
        with EventRecorder(tmp_path / "events.jsonl") as recorder:
            for event in (
                *build_events(draw_line(SimulatedHand())),
                *eraser_events,
                PointerEvent(20_000, "done"),
            ):
                recorder.write_event(event)
        main = Path(__file__).parents[2] / "main.py"
        command = [sys.executable, main, "replay", tmp_path / "events.jsonl", "--json"]
        outputs.append(json.loads(subprocess.check_output(command)))
    assert outputs[0] == outputs[1]
