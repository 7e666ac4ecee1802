"""Typeset labels, answers and warnings on the board, with recognition replaced by exact marks."""

from dataclasses import replace

import pytest

from recognizer import Stroke
from recognizer.handwriting import Adaptation
from sketch.mechanism.kinds import setting
from sketch.reading.mark_geometry import get_outline
from tests.board_driver import BoardDriver
from tests.reading.binding.labelled_figure import LabelledFigure, create_stroke
from tests.reading.binding.test_values import add_pulled_block

MASS_POSITION = 700, 640


@pytest.fixture
def figure(monkeypatch):
    figure = LabelledFigure()

    def extract_marks(strokes, _library, picks, *_):
        picked_strokes = {stroke for mark in picks for stroke in mark.strokes}
        return [mark for mark in figure.marks if mark.strokes[0] in set(strokes) - picked_strokes] + list(
            picks
        )

    monkeypatch.setattr("sketch.reading.stages.extract_marks", extract_marks)
    add_pulled_block(figure)
    figure.add_text("1 kg", complex(*MASS_POSITION), ("7 kg", 0.4), probability=0.6)
    figure.add_text("a = ?", 1400 + 300j)
    figure.marks = [
        mark if mark.strokes else replace(mark, strokes=(create_stroke(get_outline(mark)),))
        for mark in figure.marks
    ]
    return figure


@pytest.fixture
def driver(figure):
    driver = BoardDriver()
    driver.workbench.draw(*(stroke for mark in figure.marks for stroke in mark.strokes))
    driver.press_buttons("Done")
    driver.advance_time(400)
    return driver


def get_mass_kg(driver):
    return setting(driver.find_part("block"), "mass_kg")


def get_warnings(driver):
    return [source.warning for source in driver.workbench.mechanism.sources if source.warning]


def scratch_out_mass(driver):
    x, y = MASS_POSITION
    corners = [(x + 60 * (-1) ** row, y - 18 + 4 * row) for row in range(10)]
    zigzag = Stroke(corners)
    points = zigzag.interpolate_points([zigzag.length * index / 200 for index in range(201)])
    driver.draw_strokes(Stroke(points, [4.0 * index for index in range(201)]))


def test_labels_are_typeset_and_the_question_is_answered(driver):
    text = driver.get_visible_text()
    assert "30 N" in text and "30 m/s²" in text


def test_alternative_mends_a_warning_in_one_tap_and_one_undo_step(driver):
    assert len(get_warnings(driver)) == 1
    driver.tap_point(*MASS_POSITION)
    driver.press_buttons("7 kg")
    assert (get_mass_kg(driver), get_warnings(driver)) == (7, [])
    (correction,) = Adaptation.from_json(driver.workbench.worker.handwriting_json).corrections
    assert correction.text == "7 kg"
    driver.press_buttons("Undo")
    assert (get_mass_kg(driver), driver.workbench.worker.handwriting_json) == (1, "")


def test_confirming_the_reading_removes_its_warning(driver):
    driver.tap_point(*MASS_POSITION)
    driver.press_buttons("1 kg")
    assert (get_mass_kg(driver), get_warnings(driver)) == (1, [])


def test_keypad_changes_the_number_and_the_answer(driver):
    driver.tap_point(*MASS_POSITION)
    driver.press_buttons("Number", "1", "5", "OK")
    assert get_mass_kg(driver) == 15
    assert driver.workbench.worker.handwriting_json == ""
    assert "2 m/s²" in driver.get_visible_text()


@pytest.mark.parametrize("is_playing", [False, True])
def test_scratched_out_label_is_replaced_by_a_new_one(driver, figure, is_playing):
    if is_playing:
        driver.press_buttons("Play", "Pause")
    scratch_out_mass(driver)
    driver.advance_time()
    assert "1 kg" not in [label.text for label in driver.workbench.mechanism.labels]
    figure.add_text("3 kg", complex(*MASS_POSITION))
    driver.workbench.draw(*figure.marks[-1].strokes)
    driver.press_buttons("Done")
    assert get_mass_kg(driver) == 3


def test_label_follows_its_body_during_a_run(driver):
    driver.press_buttons("Play")
    driver.advance_time(200)
    typesetter, pose = driver.board.whiteboard.page_scene.typesetter, driver.whiteboard.playback.pose
    label = next(label for label in driver.workbench.mechanism.labels if label.text == "1 kg")
    block = pose.parts_by_id[driver.find_part("block").id]
    block_x = sum(x for x, _ in block.points) / 4
    assert block_x > MASS_POSITION[0] + 20
    assert typesetter.compute_box(label, pose).centre[0] == pytest.approx(block_x, abs=1)
