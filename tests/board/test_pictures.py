"""Slides and pictures on the board."""

from dataclasses import replace

import pytest

from recognizer import Stroke
from sketch.lesson import limits
from sketch.lesson.page import Note
from sketch.lesson.store import Store
from sketch.render.box import Box
from sketch.workbench.pages import restore_page
from tests.board_driver import BoardDriver
from tests.sample_backgrounds import write_encrypted_pdf, write_picture, write_slides

NOTE = Note(Stroke([(500, 500), (600, 520)]))


def open_file(driver, path, *menu_buttons):
    driver.workbench.export_directory = path.parent
    driver.press_buttons(*(menu_buttons or ("More", "Open a file")), path.name)
    return driver


def get_box(driver):
    return Box(*driver.workbench.page.backgrounds[-1].box)


@pytest.fixture
def driver(tmp_path):
    return open_file(BoardDriver(), write_picture(tmp_path / "photo.jpg"))


def test_drag_moves_picture_in_one_undo_step(driver):
    box = get_box(driver)
    driver.drag_pointer((900, 400), (1000, 450))
    assert get_box(driver) == pytest.approx((box.left + 100, box.top + 50, *box[2:]), abs=1)
    driver.press_buttons("Undo")
    assert get_box(driver) == box
    assert not driver.workbench.page.strokes


def test_corner_scales_picture_uniformly_about_opposite_corner(driver):
    box = get_box(driver)
    driver.drag_pointer((box.right, box.bottom), box.centre)
    assert get_box(driver) == pytest.approx((*box[:2], box.width / 2, box.height / 2), abs=1)


def test_crop_keeps_picture_in_place_and_stops_at_its_edge(driver):
    box = get_box(driver)
    driver.press_buttons("Crop")
    driver.drag_pointer((box.left, box.centre[1]), box.centre)
    assert driver.workbench.page.backgrounds[0].crop == pytest.approx((0.5, 0, 0.5, 1), abs=0.002)
    assert get_box(driver).right == pytest.approx(box.right)
    driver.drag_pointer(box.centre, (box.left - 200, box.centre[1]))
    assert get_box(driver) == pytest.approx(box)


def test_dim_and_delete_apply_to_tapped_picture(driver, tmp_path):
    driver.drag_pointer((900, 400), (600, 400))
    open_file(driver, write_picture(tmp_path / "second.png"), "Add")
    driver.tap_point(150, 400)
    driver.drag_slider("Dim", 1.0)
    assert [background.opacity for background in driver.workbench.page.backgrounds] == [0.1, 1.0]
    driver.press_buttons("Delete")
    assert [attachment.media_type for attachment in driver.workbench.lesson.attachments] == ["image/png"]


def test_added_pdf_follows_open_page(driver, tmp_path):
    open_file(driver, write_slides(tmp_path / "slides.pdf", 2), "Add")
    pages = driver.workbench.lesson.pages
    assert [page.backgrounds[0].attachment.media_type[-3:] for page in pages] == ["peg", "pdf", "pdf"]
    assert driver.workbench.page_index == 1


def test_picture_beyond_lesson_limit_changes_nothing(driver, tmp_path, monkeypatch):
    lesson, path = driver.workbench.lesson, write_picture(tmp_path / "second.png")
    monkeypatch.setattr(limits, "MAX_ATTACHMENT_BYTES", path.stat().st_size + 1)
    open_file(driver, path, "Add")
    assert driver.workbench.lesson is lesson
    assert "bytes of pictures and PDF files" in driver.get_visible_text()


def test_encrypted_pdf_shows_notice_and_keeps_lesson(tmp_path):
    driver = BoardDriver()
    driver.workbench.add_notes(NOTE)
    lesson = driver.workbench.lesson
    open_file(driver, write_encrypted_pdf(tmp_path / "locked.pdf"))
    assert driver.workbench.lesson is lesson
    assert "encrypted" in driver.get_visible_text()


def test_slides_outlive_their_file_and_clear(tmp_path):
    path = write_slides(tmp_path / "slides.pdf")
    with Store() as store:
        workbench = open_file(BoardDriver(store=store), path).workbench
        workbench.add_notes(NOTE)
        annotated_page = workbench.page
        workbench.clear_page()
        assert workbench.page == replace(annotated_page, notes=())
        (entry,) = store.list_deleted_pages()
        restore_page(workbench, entry, annotated_page)
    data = path.read_bytes()
    path.unlink()
    with Store() as store:
        lesson, _ = store.open_last_lesson()
    assert [(page.backgrounds[0].page_index, len(page.notes)) for page in lesson.pages] == [
        (0, 1),
        (1, 0),
        (2, 0),
    ]
    assert [attachment.data for attachment in lesson.attachments] == [data]
