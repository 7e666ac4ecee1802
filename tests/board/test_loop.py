"""Tests of the event loop, with SDL's dummy driver and a fake clock."""

import os
import subprocess
import sys
from contextvars import copy_context
from types import SimpleNamespace

import pygame
import pytest

from sketch.board import loop, sdl
from sketch.board import window as window_module
from sketch.board.board import Board
from sketch.board.preferences import Preferences
from sketch.board.toolkit.ink_gesture import InkGesture
from sketch.board.toolkit.screen import Screen
from sketch.board.window import Window, open_display
from sketch.cooperative import poll_events
from sketch.workbench import Workbench


class FrameCountingScreen(Screen):
    frame_count = 0

    def run_frame_hook(self): ...

    def update_frame(self, now_ms):
        self.frame_count += 1
        self.run_frame_hook()

    def create_gesture(self, position):
        return InkGesture(id, show_fit=False)


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    state = SimpleNamespace(now_s=0.0)
    monkeypatch.setattr(loop, "time", SimpleNamespace(perf_counter=lambda: state.now_s))
    monkeypatch.setattr(sys, "setswitchinterval", id)
    monkeypatch.setattr(Workbench, "warm_up_workers", lambda _: None)
    open_display()
    window, context = Window(windowed=False, monitor_index=0), copy_context()
    board = Board(Workbench(), window.size_px, Preferences())
    board.state.open_screen(screen := FrameCountingScreen(board.state))
    event_loop = loop.EventLoop(board, window)
    context.run(event_loop.start_session)

    def run_and_count_frames(duration_s):
        initial_count = screen.frame_count
        for _ in range(round(1000 * duration_s)):
            state.now_s += 0.001
            context.run(event_loop.run_iteration)
        return screen.frame_count - initial_count

    state.screen, state.run_and_count_frames, state.window = screen, run_and_count_frames, window
    yield state
    window._native_window.destroy()  # or its finalizer could destroy a later test's window
    pygame.display.quit()


def post_mouse_event(event_type, x, y):
    pygame.event.post(pygame.Event(event_type, pos=(x, y), button=1, buttons=(1, 0, 0)))


def has_ink_at(harness, x, y):
    return harness.window._native_window.get_surface().get_at((x, y)).r < 128


def test_idle_loop_lowers_frame_rate_until_pen_input(harness):
    assert harness.run_and_count_frames(1) == pytest.approx(60, abs=1)
    harness.run_and_count_frames(1.5)
    assert harness.run_and_count_frames(1) <= 5
    post_mouse_event(pygame.MOUSEBUTTONDOWN, 300, 200)
    harness.run_and_count_frames(0.001)
    assert has_ink_at(harness, 300, 200)
    assert harness.run_and_count_frames(3) == pytest.approx(180, abs=2)  # an active contact prevents idling


def test_ink_is_painted_during_long_frame(harness):
    post_mouse_event(pygame.MOUSEBUTTONDOWN, 300, 200)
    harness.run_and_count_frames(0.05)
    ink_results = []

    def simulate_long_frame():
        for x in range(304, 340, 4) if not ink_results else ():
            post_mouse_event(pygame.MOUSEMOTION, x, 200)
            harness.now_s += 0.005
            poll_events()
            ink_results.append(has_ink_at(harness, x, 200))

    harness.screen.run_frame_hook = simulate_long_frame
    harness.run_and_count_frames(0.02)
    assert ink_results == [True] * 9


@pytest.mark.parametrize(
    ("driver", "expected"), [("x11", "0"), ("cocoa", None), ("wayland", None), ("windows", None)]
)
def test_the_software_framebuffer_is_forced_only_on_x11(monkeypatch, driver, expected):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: driver)
    open_display()
    assert os.environ.get("SDL_FRAMEBUFFER_ACCELERATION") == expected


def test_whole_window_presents_are_rate_limited_and_omit_no_ink(harness, monkeypatch):
    presents = []
    monkeypatch.setattr(window_module, "perf_counter", lambda: harness.now_s)
    monkeypatch.setattr(sdl, "update_window_rects", lambda _, rects: presents.append(rects))
    harness.window._has_partial_updates = False
    post_mouse_event(pygame.MOUSEBUTTONDOWN, 300, 200)
    for x in range(302, 500, 2):
        post_mouse_event(pygame.MOUSEMOTION, x, 200)
        harness.run_and_count_frames(0.001)
    harness.run_and_count_frames(0.01)
    assert 10 <= len(presents) <= 14
    assert all(
        any(rect.collidepoint(x, 200) for rects in presents for rect in rects) for x in range(300, 498)
    )


def test_window_open_error_includes_cause_and_advice(harness, monkeypatch):
    def fail_to_open(*_, **__):
        raise pygame.error("Could not load EGL library")

    monkeypatch.setattr(pygame, "Window", fail_to_open)
    with pytest.raises(OSError, match=r"Could not load EGL library.*graphics driver"):
        Window(windowed=False, monitor_index=0)


def test_board_startup_does_not_import_matchers_or_solvers():
    script = "import sys, sketch.cli.board; print(*sys.modules)"
    module_names = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "pygame" in module_names
    assert not module_names & {"scipy", "recognizer.library", "recognizer.perceptual", "recognizer.grouping"}
