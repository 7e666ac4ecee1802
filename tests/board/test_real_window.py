"""End-to-end tests on a real X server and a real Wayland compositor."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sketch.lesson.store import Store
from sketch.pen import read_events
from sketch.render.theme import LIGHT_THEME
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_spring_mass

# Lazy, because Xlib is installed on Linux only.
lazy from tests.wayland_screen import WaylandScreen
lazy from tests.x_screen import XScreen

IS_CI = bool(os.environ.get("CI"))
# run.py may install into or rebuild the checkout's .venv, so only CI starts the board through it.
SCRIPT = (str(Path(__file__).parents[2] / ("run.py" if IS_CI else "main.py")),)
BODY_RGB = list(LIGHT_THEME.rgb["body"].to_bytes(3))


def require_programs(*names):
    if not IS_CI and not all(map(shutil.which, names)):
        pytest.skip(f"needs {' and '.join(names)}")


@pytest.fixture
def screen(request):
    """An X11 screen, unless parametrized with "wayland" or "wayland-hidpi"."""
    platform = getattr(request, "param", "x11")
    require_programs(*(["Xvfb"] if platform == "x11" else ["sway", "grim"]))
    scale = 2 if platform == "wayland-hidpi" else 1
    with XScreen() if platform == "x11" else WaylandScreen(scale=scale) as screen:
        yield screen


def get_control_centres(*names, driver=None):
    """Return the tap positions, in pixels, that press the controls `names` in sequence."""
    driver, centres = driver or BoardDriver(), []
    for name in names:
        if centres:
            driver.tap_point(*centres[-1])
        centres.append(driver.find_control(name).box.centre)
    return centres


def skip_tour():
    with Store() as store:
        store.set_preference("board", {"toured": True})


def count_dark_pixels(pixels):
    return int((pixels.min(axis=2) < 128).sum())


def find_block_centre(screen):
    """Return the centroid of the block's fill in pixels, or None if it is not visible."""
    rows, columns = np.nonzero((screen.capture_pixels()[300:860, 700:1100] == BODY_RGB).all(axis=2))
    return (700 + columns.mean(), 300 + rows.mean()) if len(rows) > 8000 else None


@pytest.mark.parametrize("screen", ["x11", "wayland", "wayland-hidpi"], indirect=True)
def test_spring_mass_is_recognized_simulated_and_exported(screen, tmp_path, user_directory):
    done_centre, play_centre = (BoardDriver().find_control(name).box.centre for name in ("Done", "Play"))
    xdg_variables = {"XDG_DOCUMENTS_DIR": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    screen.start_board(script=SCRIPT, environment=os.environ | xdg_variables)
    for symbol in draw_spring_mass():
        screen.draw_strokes(*symbol)
        screen.tap_point(*done_centre)
    x, y = screen.wait_until(lambda: find_block_centre(screen))
    assert (x, y) == pytest.approx((900, 530), abs=15)

    screen.tap_point(*play_centre)
    # The block falls by twice its static deflection of 39 units, and returns.
    low_point = screen.wait_until(
        lambda: (point := find_block_centre(screen)) and point[1] > y + 60 and point
    )
    assert low_point[0] == pytest.approx(x, abs=2)
    assert low_point[1] < y + 82
    screen.wait_until(lambda: (point := find_block_centre(screen)) and point[1] < y + 20)

    with Store(tmp_path / "layout") as store:
        centres = get_control_centres("More", "Export", "Handout as PDF", driver=BoardDriver(store=store))
    for centre in centres:
        screen.tap_point(*centre)
    screen.wait_until(lambda: any(b"%%EOF" in path.read_bytes() for path in tmp_path.glob("Mechboard/*.pdf")))
    (handout_path,) = tmp_path.glob("Mechboard/*.pdf")
    require_programs("pdftotext")
    assert "50 N/m" in subprocess.check_output(["pdftotext", handout_path, "-"], text=True)

    screen.close_window()
    assert screen.process.wait(60) == 0
    assert not (user_directory / "mechboard.log").exists()


@pytest.mark.parametrize("screen", ["x11", "wayland"], indirect=True)
def test_a_drag_with_the_barrel_button_erases(screen):
    skip_tour()
    screen.start_board(script=SCRIPT)
    screen.draw_strokes(SimulatedHand().draw_polyline((300, 200), (700, 200)))
    screen.wait_until(lambda: count_dark_pixels(screen.capture_pixels()[180:220, 300:700]) > 800)
    screen.draw_strokes(SimulatedHand().draw_polyline((500, 120), (500, 280)), button=3)
    screen.wait_until(lambda: count_dark_pixels(screen.capture_pixels()[110:260, 300:700]) == 0)


@pytest.mark.parametrize("screen", ["wayland-hidpi"], indirect=True)
def test_a_hidpi_output_is_painted_at_its_full_resolution(screen, tmp_path):
    events_path = tmp_path / "events.jsonl"
    screen.start_board("--record", events_path)
    screen.close_window()
    assert screen.process.wait(60) == 0
    sizes = [event.screen for event in read_events(events_path) if event.type == "screen"]
    assert sizes[-1] == (1920, 1080)


@pytest.mark.parametrize("screen", ["wayland"], indirect=True)
def test_window_moves_to_newly_connected_monitor_when_selected(screen, user_directory):
    driver = BoardDriver()
    driver.board.state.metrics.monitor_count = 2
    more_centre, settings_centre, monitor_centre = get_control_centres("More", "Settings", "2", driver=driver)
    skip_tour()
    screen.start_board()
    assert screen.is_fullscreen()
    screen.run_commands("create_output", "output HEADLESS-2 mode 1280x1024 position 1920 0")
    screen.tap_point(*more_centre)
    screen.tap_point(*settings_centre)
    screen.wait_until(
        lambda: screen.tap_point(*monitor_centre) or screen.get_window_outputs() == ["HEADLESS-2"]
    )
    # The toolbar is laid out along the bottom of the taller output.
    screen.wait_until(lambda: 1000 < count_dark_pixels(screen.capture_pixels("HEADLESS-2")[-80:]) < 20_000)
    assert screen.capture_pixels("HEADLESS-1").mean() < 128
    assert screen.is_fullscreen()
    assert not (user_directory / "mechboard.log").exists()


@pytest.mark.parametrize("screen", ["wayland"], indirect=True)
def test_window_leaves_disconnected_monitor_and_returns_on_reconnection(screen, user_directory):
    with Store() as store:
        store.set_preference("board", {"toured": True, "monitor": 1})
    with WaylandScreen(host=screen) as nested_screen:
        nested_screen.launch_process()
        nested_screen.wait_until(lambda: nested_screen.get_window_outputs() == ["WL-1"])
        screen.run_commands("[app_id=wlroots] kill")
        nested_screen.wait_until(
            lambda: nested_screen.get_window_outputs() == ["HEADLESS-1"] and nested_screen.is_painted()
        )
        assert nested_screen.is_fullscreen()
        nested_screen.run_commands("create_output")
        nested_screen.wait_until(lambda: nested_screen.get_window_outputs() not in ([], ["HEADLESS-1"]))
        nested_screen.close_window()
        assert nested_screen.process.wait(60) == 0
    assert not (user_directory / "mechboard.log").exists()


def test_recording_replays_to_same_mechanism(screen, tmp_path):
    events_path = tmp_path / "events.jsonl"
    screen.start_board("--record", events_path)
    for symbol in draw_spring_mass():
        screen.draw_strokes(*symbol)
        screen.press_keys("Return")
    screen.wait_until(lambda: find_block_centre(screen))
    screen.press_keys("Control_L", "q")
    assert screen.process.wait(60) == 0

    assert sum(json.loads(line)["type"] == "done" for line in events_path.read_text().splitlines()) == 3
    replay_command = [sys.executable, screen.process.args[1], "replay", events_path, "--json"]
    result = json.loads(subprocess.run(replay_command, capture_output=True, check=True).stdout)
    assert result["symbols"] == ["ground", "spring", "block"]
    assert result["modes_rad_s"] == pytest.approx([50**0.5])
