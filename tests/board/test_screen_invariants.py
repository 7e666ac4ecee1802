"""Tests of the invariants of every screen."""

from contextlib import closing

import pytest

from sketch.render.theme import THEMES
from tests.board.fuzzer import FEATURE_PATHS, BoardFuzzer
from tests.board_driver import BoardDriver

SCREEN_SIZES_PX = [(1024, 768), (1280, 800), (1280, 1024), (1920, 1080), (3840, 2160)]
MAIN_CONTROL_NAMES = ["Done", "Undo", "Redo", "Erase", "Clear", "Play", "Reset", "Quit"]


def assert_controls_reachable(driver):
    """Assert that controls are large enough, on screen and, except floating ones, in the lower third."""
    area = driver.board.state.metrics.area
    for control in driver.board.ui.controls:
        box = control.box
        assert box.height >= 0.05 * area.height, control.name
        assert area.contains_point(box[:2]) and area.contains_point((box.right, box.bottom)), control.name
        assert control.passes_drags or box.top >= 2 / 3 * area.height - 1, control.name


@pytest.mark.parametrize("seed", range(3))
def test_random_events_raise_no_exception_and_keep_controls_reachable(seed, tmp_path):
    fuzzer = BoardFuzzer(seed, tmp_path, check_invariants=assert_controls_reachable)
    fuzzer.run_events(2000)
    assert len(fuzzer.visit_counts) >= 8


def test_fuzzer_reaches_the_feature_at_the_end_of_each_path(tmp_path):
    fuzzer = BoardFuzzer(0, tmp_path)
    features = ["PicturesScreen", "application/pdf", "labels", "note highlighter", "note pointer", "Explain"]
    with closing(fuzzer.workbench):
        for path, feature in zip(FEATURE_PATHS, features, strict=True):
            fuzzer.follow_path(path)
            assert feature in fuzzer.list_visible_features()


@pytest.mark.parametrize("size_px", SCREEN_SIZES_PX)
@pytest.mark.parametrize("dock", ["left", "right"])
def test_main_controls_are_reachable_on_dock_side_and_have_shortcuts(size_px, dock):
    board = BoardDriver(size_px, dock=dock)
    assert_controls_reachable(board)
    assert all(board.find_control(name).key for name in MAIN_CONTROL_NAMES)
    assert (board.find_control("Done").box.centre[0] < board.board.state.metrics.area.centre[0]) == (
        dock == "left"
    )


def test_tap_15_pixels_outside_button_hits_at_4k():
    board = BoardDriver((3840, 2160))
    box = board.find_control("Erase").box
    board.tap_point(box.centre[0], box.top - 15 / board.board.state.metrics.scale)
    assert board.whiteboard.tool == "erase"


def compute_relative_luminance(rgb):
    channels = [value / 255 for value in rgb.to_bytes(3)]
    linear_channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear_channels[0] + 0.7152 * linear_channels[1] + 0.0722 * linear_channels[2]


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_text_colour_meets_wcag_contrast(theme):
    pairs = [
        (role, "paper")
        for role in ("ink", "muted", "accent", "red", "blue", "green", "orange", "purple", "violet")
    ]
    for foreground, background in [*pairs, ("on_accent", "accent"), ("ink", "body"), ("ink", "button")]:
        min_luminance, max_luminance = sorted(
            compute_relative_luminance(theme.rgb[role]) for role in (foreground, background)
        )
        assert (max_luminance + 0.05) / (min_luminance + 0.05) >= 4.5, (foreground, background)
