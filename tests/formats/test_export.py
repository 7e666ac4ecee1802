"""Tests of every export format."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.formats.export import export, export_to_directory
from sketch.formats.inkml import read_inkml
from sketch.formats.page_ink import extract_notes
from sketch.formats.runs import Frames
from sketch.formats.sanitization import sanitize_file_stem
from sketch.lesson.page import Lesson, Note, Page
from tests.lesson.samples import create_sample_lesson

BODY_FILL_RGB = (0xDC, 0xE9, 0xF7)


def test_png_shows_block_at_initial_position(tmp_path):
    with Image.open(export(tmp_path / "page.PNG", create_sample_lesson()).path) as image:
        assert image.size == (3840, 2160)
        assert image.getpixel((2 * 560, 2 * 470))[:3] == BODY_FILL_RGB
        assert image.getpixel((3000, 2000))[:3] == (255, 255, 255)


def test_png_includes_strokes_outside_page_bounds(tmp_path):
    lesson = Lesson(pages=(Page(notes=(Note(Stroke([(50_000, 9_000), (50_400, 9_200)])),)),))
    with Image.open(export(tmp_path / "page.png", lesson).path) as image:
        assert image.convert("L").getpixel((image.width // 2, image.height // 2)) < 100


def test_svg_stores_text_as_escaped_text_elements(tmp_path):
    caption = '</text><script>alert("振り子")</script> & ω²'
    lesson = Lesson(pages=(replace(create_sample_lesson().pages[0], caption=caption + "\0"),))
    root = ElementTree.parse(export(tmp_path / "page.svg", lesson).path).getroot()
    assert {caption, "2 kg"} <= {text.text for text in root.findall("{*}text")}
    assert root.find(".//{*}script") is None
    assert len(root.findall(".//{*}path")) > 5


def test_pdf_has_one_sheet_per_nonblank_page(tmp_path):
    lesson, progress_fractions = create_sample_lesson(), []
    export(
        tmp_path / "handout.pdf",
        replace(lesson, pages=(*lesson.pages, Page())),
        progress=progress_fractions.append,
    )
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "handout.pdf").read_bytes())) == 2
    assert progress_fractions == [0.5, 1, 1]


def test_inkml_separates_symbols_from_notes_and_preserves_colours(tmp_path):
    groups = read_inkml(export(tmp_path / "page.inkml", create_sample_lesson()).path)
    assert [(group.label, group.is_note) for group in groups] == [("my spring", False), (None, True)]
    assert [note.colour for note in extract_notes(groups)] == ["red", "ink"]


def test_csv_matches_analytic_solution(tmp_path):
    with export(tmp_path / "run.csv", create_sample_lesson(), seconds=2).path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    time_s, y_m = (np.array([float(row[name]) for row in rows]) for name in ("time_s", "block_y_m"))
    assert np.allclose(time_s, np.arange(201) / 100)
    assert np.allclose(y_m, 2 * 9.81 / 50 * (np.cos(5 * time_s) - 1), atol=1e-6)


def test_frames_restart_at_time_zero_on_each_iteration():
    frames = Frames(create_sample_lesson().pages[0].mechanism, seconds=0.2, rate_hz=10)
    for _ in range(2):
        assert [frame.time_s for frame in frames] == pytest.approx([0, 0.1, 0.2])


def test_gif_plays_in_real_time_and_keeps_block_in_viewport(tmp_path):
    progress_fractions, bottom_rows, duration_ms = [], [], 0
    with Image.open(
        export(tmp_path / "run.gif", create_sample_lesson(), 0, (), progress_fractions.append, 0.6).path
    ) as image:
        for frame_index in range(image.n_frames):
            image.seek(frame_index)
            duration_ms += image.info["duration"]
            is_body = np.abs(np.array(image.convert("RGB"), int) - BODY_FILL_RGB).max(axis=2) < 6
            bottom_rows.append(np.flatnonzero(is_body.sum(axis=1) > 50).max())
    assert duration_ms == 640
    assert bottom_rows[-1] - bottom_rows[0] == pytest.approx(200 * 0.3924 * (1 - np.cos(3)), abs=3)
    assert progress_fractions == sorted(progress_fractions)


def test_gif_background_stays_white_behind_moving_parts(tmp_path):
    with Image.open(export(tmp_path / "run.gif", create_sample_lesson(), seconds=0.6).path) as image:
        image.seek(image.n_frames - 1)
        min_channel_values = np.array(image.convert("RGB")).min(axis=2)
    assert np.unique(min_channel_values[min_channel_values > 248]).tolist() == [255]


def test_export_to_directory_never_overwrites(tmp_path):
    lesson = replace(create_sample_lesson(), title="../F = m/a?")
    names = [export_to_directory(tmp_path / "out", ".svg", lesson, 1).path.name for _ in range(2)]
    assert names == ["F = m a, page 2.svg", "F = m a, page 2 (2).svg"]


@given(st.text() | st.text("./\\ 振", min_size=90))
def test_any_title_yields_valid_file_stem(title):
    stem = sanitize_file_stem(title)
    assert re.fullmatch(r'[^./\\<>:"|?*\x00-\x1f][^/\\<>:"|?*\x00-\x1f]*', stem)
    assert len(stem.encode()) < 200


@pytest.mark.parametrize(
    ("name", "options", "expected_message"),
    [
        ("page.jpg", {}, "must end in one of"),
        ("page.png", {"page_index": 2}, "no page 3"),
        ("run.csv", {"page_index": 1}, "no mechanism"),
        ("run.csv", {"seconds": float("nan")}, "a run lasts"),
        ("run.gif", {"seconds": 600}, "at most 30 seconds"),
    ],
)
def test_failed_export_leaves_directory_unchanged(tmp_path, name, options, expected_message):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=expected_message):
        export(path, create_sample_lesson(), **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_missing_directory_error_names_requested_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"page\.svg"):
        export(tmp_path / "nowhere" / "page.svg", create_sample_lesson())
