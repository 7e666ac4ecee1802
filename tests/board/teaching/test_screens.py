"""Tests of the teaching screens, with pointer events only."""

import numpy as np
import pytest

from recognizer.symbols import Example, Symbol
from sketch.board.teaching import (
    ExplanationScreen,
    GalleryScreen,
    RecognitionDemoScreen,
    SymbolEditorScreen,
    create_correction_command,
)
from sketch.formats.inkml import InkGroup, write_inkml
from sketch.lesson.store import Store
from sketch.mechanism.parts import Source
from tests.board.teaching.sample_symbols import draw_coil_box, draw_l_shape, draw_star
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand


def open_screen(screen_class, *args, driver=None):
    driver = driver or BoardDriver()
    driver.board.state.open_screen(screen_class(driver.board.state, *args))
    driver.advance_time()
    return driver


def save_symbol_as(driver, name):
    driver.press_buttons("Save")
    driver.type_text(name)
    driver.press_buttons("OK")


def get_example_counts(driver):
    return {symbol.name: len(symbol.examples) for symbol in driver.workbench.taught}


@pytest.fixture
def gallery(tmp_path):
    driver = BoardDriver()
    driver.workbench.export_directory = tmp_path / "shared"
    stars = Symbol("star", (Example(draw_star(1)), Example(draw_star(2))))
    driver.workbench.set_taught_symbols([Symbol("ell", (Example(draw_l_shape()),)), stars])
    return open_screen(GalleryScreen, driver=driver)


def test_taught_spring_persists_across_restart_and_is_recognized():
    with Store() as store:
        driver = open_screen(SymbolEditorScreen, driver=BoardDriver(store=store))
        driver.draw_strokes(*draw_coil_box(1))
        driver.press_buttons("May turn", "Stands for a part", "Spring")
        driver.tap_point(155, 446)
        driver.tap_point(806, 455)
        driver.press_buttons("Another example")
        driver.draw_strokes(*draw_coil_box(2))
        save_symbol_as(driver, "coil")
        assert driver.board.state.screens == [driver.board.whiteboard]
    with Store() as store:
        driver = BoardDriver(store=store)
        assert get_example_counts(driver) == {"coil": 2} and driver.workbench.taught[0].any_angle
        driver.draw_strokes(*draw_coil_box(3, x=500, y=300))
        driver.press_key("return")
        (part,) = driver.workbench.mechanism.parts
        assert part.kind == "spring"
        assert sorted(part.points) == [pytest.approx(end, abs=15) for end in [(500, 300), (1160, 300)]]


def test_part_symbol_requires_ports_before_save():
    driver = open_screen(SymbolEditorScreen)
    driver.draw_strokes(*draw_coil_box())
    save_symbol_as(driver, "damper")
    assert not get_example_counts(driver) and "Tap the end on the cup's side" in driver.get_visible_text()
    driver.tap_point(150, 450)
    driver.tap_point(810, 450)
    driver.press_buttons("Save")
    assert driver.workbench.taught[0].stands_for == "damper"


def test_tap_toggles_segment_point():
    driver = open_screen(SymbolEditorScreen)
    driver.draw_strokes(*draw_l_shape())
    assert "It has 2 lines." in driver.get_visible_text()
    driver.tap_point(300, 600)
    assert "2 lines" not in driver.get_visible_text()
    driver.tap_point(300, 600)
    assert "It has 2 lines." in driver.get_visible_text()
    driver.tap_point(300, 420)
    save_symbol_as(driver, "ell")
    assert len(driver.workbench.taught[0].examples[0].cuts[0]) == 2


def test_editor_warns_about_similar_symbol():
    driver = open_screen(SymbolEditorScreen)
    driver.draw_strokes(*draw_star())
    assert "resembles" not in driver.get_visible_text()
    driver.press_buttons("Undo")
    driver.draw_strokes(SimulatedHand().draw_box(300, 300, 520, 480))
    assert "It resembles “block”" in driver.get_visible_text()


def test_cancel_requires_confirmation_to_discard_drawing():
    driver = open_screen(SymbolEditorScreen)
    driver.draw_strokes(*draw_star())
    driver.press_buttons("Cancel")
    assert "not saved" in driver.get_visible_text() and len(driver.board.state.screens) == 2
    driver.press_buttons("Cancel")
    assert len(driver.board.state.screens) == 1 and not get_example_counts(driver)


def test_duplicate_name_is_rejected_and_existing_symbol_is_preserved(gallery):
    gallery.press_buttons("New")
    gallery.draw_strokes(*draw_coil_box())
    save_symbol_as(gallery, "star")
    assert "already" in gallery.get_visible_text() and get_example_counts(gallery) == {"ell": 1, "star": 2}


def test_rename_and_delete_are_undone_in_reverse_order(gallery):
    gallery.press_buttons("Rename", "Clear")
    gallery.type_text("zed")
    gallery.press_buttons("OK", "Delete")
    assert get_example_counts(gallery) == {"star": 2}
    gallery.press_buttons("Undo")
    assert get_example_counts(gallery) == {"star": 2, "zed": 1}
    gallery.press_buttons("Undo")
    assert get_example_counts(gallery) == {"star": 2, "ell": 1}


def test_single_examples_are_exported_deleted_imported_and_moved(gallery):
    gallery.press_buttons("star", "Examples", "Example 2", "Export", "Delete")
    assert get_example_counts(gallery)["star"] == 1
    gallery.press_buttons("Import", "star example 2.json")
    assert get_example_counts(gallery)["star"] == 2
    gallery.press_buttons("Rename", "Clear")
    gallery.type_text("ell")
    gallery.press_buttons("OK")
    assert get_example_counts(gallery) == {"ell": 2, "star": 1}


def test_library_export_round_trips_and_import_is_idempotent(gallery):
    gallery.press_buttons("Export all", "Export all", "Delete", "Delete", "Import", "My symbols (2).json")
    assert get_example_counts(gallery) == {"ell": 1, "star": 2}
    gallery.press_buttons("Import", "My symbols.json")
    assert "nothing new" in gallery.get_visible_text()


def test_inkml_is_imported_and_malformed_file_is_reported(gallery):
    directory = gallery.workbench.export_directory
    directory.mkdir()
    write_inkml(directory / "coil.inkml", [InkGroup(draw_coil_box())])
    (directory / "truncated.json").write_text('{"format": "mechboard-symbols", "vers')
    gallery.press_buttons("Import", "coil.inkml", "Import", "truncated.json")
    assert get_example_counts(gallery) == {"ell": 1, "star": 2, "coil": 1}
    assert "truncated.json" in gallery.get_visible_text() and "damaged" in gallery.get_visible_text()


def test_editing_preserves_existing_examples(gallery):
    gallery.press_buttons("star", "Examples", "Edit", "Another example")
    gallery.draw_strokes(*draw_star(5))
    gallery.press_buttons("Save")
    assert get_example_counts(gallery) == {"ell": 1, "star": 3}


def test_gallery_is_read_only_in_kiosk_mode(gallery):
    gallery.board.state.kiosk_code = "123"
    gallery.board.state.invalidate_layout()
    gallery.advance_time()
    assert {c.name for c in gallery.board.ui.controls if c.action} == {"Back", "Examples", "ell", "star"}


def test_correction_is_learned_and_can_be_reverted():
    driver, source = BoardDriver(), Source(1, draw_star(1), "ball", picked=True)
    create_correction_command(driver.board.state, source).action()
    driver.advance_time()
    driver.draw_strokes(*draw_star(2))
    driver.press_key("return")
    assert [part.kind for part in driver.workbench.mechanism.parts] == ["ball"]
    unteach_command = create_correction_command(driver.board.state, source)
    assert unteach_command.label == "Unteach"
    unteach_command.action()
    assert not get_example_counts(driver)


@pytest.mark.parametrize("method", ["Network", "Ordered network", "Perceptual"])
def test_explanation_reports_missing_primitive_for_each_method(gallery, method):
    incomplete_star = SimulatedHand().draw_polyline(
        (400, 250), (520, 620), (210, 390), (590, 390), (280, 620)
    )
    open_screen(ExplanationScreen, [incomplete_star], "star", driver=gallery).press_buttons(method)
    assert "Why “star”?" in gallery.get_visible_text() and "is missing" in gallery.get_visible_text()


@pytest.mark.parametrize("method", ["Combined", "Network", "Perceptual"])
def test_recognition_demo_classifies_basic_shape(method):
    driver = open_screen(RecognitionDemoScreen)
    driver.press_buttons(method)
    driver.draw_strokes(SimulatedHand().draw_box(300, 300, 600, 600))
    assert "Square" in driver.get_visible_text()
    driver.press_buttons("Why?")
    assert "Why “square”?" in driver.get_visible_text() and "4 of 4" in driver.get_visible_text()


@pytest.mark.parametrize("screen_class", [SymbolEditorScreen, GalleryScreen, RecognitionDemoScreen])
def test_random_taps_and_strokes_raise_no_exception(gallery, screen_class, user_directory):
    rng, hand = np.random.default_rng(0), SimulatedHand()
    gallery.workbench.export_directory.mkdir()
    for _ in range(50):
        if len(gallery.board.state.screens) == 1 or not isinstance(
            gallery.board.state.screens[1], screen_class
        ):
            del gallery.board.state.screens[1:]
            open_screen(screen_class, driver=gallery)
        controls = [
            c for c in gallery.board.ui.controls if c.action and c.name not in ("Home", "Up a folder")
        ]
        if (random_value := rng.random()) < 0.65:
            gallery.tap_point(*controls[rng.integers(len(controls))].box.centre)
        elif random_value < 0.85:
            gallery.tap_point(*rng.uniform(300, 400, 2))
        else:
            gallery.draw_strokes(hand.draw_polyline(*rng.uniform(280, 420, (rng.integers(2, 5), 2))))
    assert not (user_directory / "mechboard.log").exists()
