"""Import, rendering and export of slides and pictures."""

import base64
import re
import time
from dataclasses import replace
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
import skia
from PIL import Image

from recognizer.errors import InputError
from sketch.formats import backgrounds
from sketch.formats.backgrounds import read_backgrounds
from sketch.formats.export import export
from sketch.lesson.page import Lesson, Page
from sketch.render import rasterization
from sketch.render.box import Box, ViewTransform
from sketch.render.display import Display
from sketch.render.painter import render_image
from sketch.render.pictures import RasterCache
from sketch.render.rasterization import WHOLE_REGION, RasterRequest, rasterize_region
from sketch.render.shapes import Layer, Picture
from sketch.render.theme import LIGHT_THEME, THEMES
from sketch.workbench.ipc_pickler import IpcPickler
from sketch.workbench.opening import open_file
from tests.sample_backgrounds import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    write_encrypted_pdf,
    write_picture,
    write_slides,
)


@pytest.fixture
def slide(tmp_path):
    return replace(read_backgrounds(write_slides(tmp_path / "slides.pdf"))[1], box=(0, 0, 320, 180))


def render_pixels(background, theme=LIGHT_THEME):
    image = render_image([Picture(background)], Box(*background.box), theme=theme)
    return image.toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3].astype(int)


def find_colour_box(pixels, colour):
    rows, columns = np.nonzero((abs(np.asarray(pixels)[..., :3].astype(int) - colour) < 30).all(axis=2))
    return Box.from_points(zip(columns, rows, strict=True)) if len(rows) else None


def paint_until_idle(display, layer):
    deadline_s = time.monotonic() + 60
    display.paint_layers([layer], 1.0, LIGHT_THEME)
    while display.picture_painter.is_busy:
        assert time.monotonic() < deadline_s
        time.sleep(0.002)
        display.paint_layers([layer], 1.0, LIGHT_THEME)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize(
    ("orientation", "aspect_ratio", "expected_colour"),
    [(1, 2, RED), (3, 2, YELLOW), (6, 0.5, BLUE), (8, 0.5, GREEN)],
)
def test_photo_is_upright(tmp_path, suffix, orientation, aspect_ratio, expected_colour):
    (photo,) = read_backgrounds(write_picture(tmp_path / f"photo{suffix}", orientation=orientation))
    assert photo.box[2] / photo.box[3] == pytest.approx(aspect_ratio)
    assert render_pixels(photo)[20, 20] == pytest.approx(expected_colour, abs=8)


@pytest.mark.parametrize(
    ("mode", "value", "expected_level"), [("I;16", 0x8000, 128), ("RGBA", (0, 0, 0, 0), 255), ("1", 0, 0)]
)
def test_png_modes(tmp_path, mode, value, expected_level):
    Image.new(mode, (8, 8), value).save(tmp_path / "figure.png")
    assert (render_pixels(*read_backgrounds(tmp_path / "figure.png"))[20, 20] == expected_level).all()


def test_crop_and_opacity(slide):
    pixels = render_pixels(replace(slide, crop=(0.5, 0.5, 0.5, 0.5), opacity=0.5))
    assert pixels[-10, -10] == pytest.approx((126, 126, 252), abs=3)
    assert pixels[10, 10].min() > 250


def test_dark_theme_inverts_light_slide_and_keeps_hues(slide):
    pixels = render_pixels(slide, THEMES["dark"])
    assert (tuple(pixels[120, 100]), tuple(pixels[10, 10])) == ((0, 0, 0), RED)


def test_display_is_sharp_after_zoom(slide):
    surface = skia.Surface(320, 180)
    display, layer = Display(surface), Layer((Picture(slide),))
    paint_until_idle(display, layer)
    paint_until_idle(display, replace(layer, view=ViewTransform(40).with_anchor((40, 40), (160, 90))))
    green_row = surface.toarray()[45, :, 1]
    assert (green_row[:159] == 0).all()
    assert (green_row[162:] == 255).all()


def test_zoomed_slide_is_sharp_when_two_rasters_exceed_cache(slide):
    surface = skia.Surface(3840, 2160)
    display, layer = Display(surface), Layer((Picture(slide),), ViewTransform(11))
    paint_until_idle(display, layer)
    paint_until_idle(display, replace(layer, view=ViewTransform(40).with_anchor((40, 40), (1001, 1001))))
    green_row = surface.toarray()[500, 900:1100, 1]
    assert np.count_nonzero((green_row > 0) & (green_row < 255)) <= 1
    assert (green_row[0], green_row[-1]) == (0, 255)


def test_prefetched_slide_is_displayed_in_first_frame(slide):
    surface = skia.Surface(320, 180)
    display, layer = Display(surface), Layer((Picture(slide),))
    list(display.prefetch_layers([layer], 1.0, LIGHT_THEME))
    paint_until_idle(display, Layer())
    display.paint_layers([layer], 1.0, LIGHT_THEME)
    assert not display.picture_painter.is_busy
    assert tuple(surface.toarray(colorType=skia.kRGBA_8888_ColorType)[10, 10, :3]) == RED


def test_missing_page_is_reported_on_screen_and_by_export(slide, tmp_path):
    background, surface = replace(slide, page_index=7), skia.Surface(320, 180)
    paint_until_idle(Display(surface), Layer((Picture(background),)))
    assert surface.toarray()[88:92, :, 1].min() < 200  # the message
    with pytest.raises(InputError, match="page 8 of the PDF is missing"):
        export(tmp_path / "handout.pdf", Lesson(pages=(Page(backgrounds=(background,)),)))
    assert not (tmp_path / "handout.pdf").exists()


@pytest.mark.parametrize("is_pinned", [False, True])
def test_cache_is_bounded(slide, is_pinned):
    cache = RasterCache(max_bytes=100_000)
    requests = [RasterRequest(slide.attachment, index, WHOLE_REGION, (100, 100)) for index in range(9)]
    for request in requests:
        if not is_pinned:
            cache.pinned_requests.clear()
        cache.add_image(request, skia.Surface(100, 100).makeImageSnapshot())
        assert cache.byte_count <= 100_000
    assert sum(cache.get_image(request) is not None for request in requests) == (9 if is_pinned else 2)


def test_bad_files_name_their_cause(tmp_path, monkeypatch):
    slides, photo = write_slides(tmp_path / "slides.pdf"), write_picture(tmp_path / "photo.png")
    for name, data, message in [
        ("locked.pdf", write_encrypted_pdf(tmp_path / "locked.pdf").read_bytes(), "is encrypted"),
        ("cut.pdf", slides.read_bytes()[:300], "PDF is damaged"),
        ("cut.png", photo.read_bytes()[:-300], "picture is damaged"),
        ("cut.jpg", write_picture(tmp_path / "cut.jpg").read_bytes()[:-300], "picture is damaged"),
        ("text.pdf", b"hello", "not a PDF, PNG or JPEG"),
        ("empty.png", b"", "is empty"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match=f"{name}.*{message}"):
            open_file(tmp_path / name)
    for module, limit_name, path, message in [
        (backgrounds, "MAX_PAGES", slides, "2 pages"),
        (rasterization, "MAX_PICTURE_PIXELS", photo, "2 pixels"),
        (backgrounds, "MAX_ATTACHMENT_BYTES", slides, "2 bytes"),
    ]:
        monkeypatch.setattr(module, limit_name, 2)
        with pytest.raises(InputError, match=f"limit of {message}"):
            open_file(path)


def test_slides_travel_in_lesson_file_and_stay_text_in_handout(tmp_path):
    export(tmp_path / "lesson.mechboard", open_file(write_slides(tmp_path / "slides.pdf")).lesson)
    export(tmp_path / "handout.pdf", open_file(tmp_path / "lesson.mechboard").lesson)
    with pdfium.PdfDocument(tmp_path / "handout.pdf") as handout:
        texts = [sheet.get_textpage().get_text_bounded() for sheet in handout]
    assert [re.findall(r"Pendulums, slide (\d)", text) for text in texts] == [["1"], ["2"], ["3"]]
    assert "2 / 3" in texts[1]


@pytest.mark.parametrize("rotation_deg", [0, 90, 180, 270])
def test_handout_crops_rotated_slide_like_screen(tmp_path, rotation_deg):
    with pdfium.PdfDocument(write_slides(tmp_path / "slides.pdf", 1)) as document:
        document[0].set_rotation(rotation_deg)
        document[0].set_cropbox(20, 20, 940, 520)
        document.save(tmp_path / "rotated.pdf")
    (slide,) = read_backgrounds(tmp_path / "rotated.pdf")
    slide = replace(slide, box=(0, 0, 600, 600), crop=(0, 0, 1, 0.5))
    export(tmp_path / "handout.pdf", Lesson(pages=(Page(backgrounds=(slide,)),)))
    (sheet,) = read_backgrounds(tmp_path / "handout.pdf")
    sheet_pixels = rasterize_region(RasterRequest(sheet.attachment, 0, WHOLE_REGION, (842, 595)))[..., 2::-1]
    visible_colour, cropped_colour = (RED, BLUE) if rotation_deg < 180 else (BLUE, RED)
    screen_box = find_colour_box(render_pixels(slide), visible_colour)
    sheet_box = find_colour_box(sheet_pixels, visible_colour)
    assert sheet_box[2:] == pytest.approx([0.55 * length for length in screen_box[2:]], abs=3)
    assert sheet_box.left - 421 == pytest.approx(0.55 * (screen_box.left - 300), abs=3)
    assert find_colour_box(sheet_pixels, cropped_colour) is None


def test_exports_show_picture(tmp_path):
    lesson = open_file(write_picture(tmp_path / "photo.jpg")).lesson
    for suffix in (".png", ".svg", ".pdf"):
        export(tmp_path / f"page{suffix}", lesson)
    svg_image = base64.b64decode(re.search(r"base64,([^\"]+)", (tmp_path / "page.svg").read_text())[1])
    with pdfium.PdfDocument(tmp_path / "page.pdf") as handout:
        sheet_image = handout[0].render().to_pil().copy()
    for image in (Image.open(tmp_path / "page.png"), Image.open(BytesIO(svg_image)), sheet_image):
        green_box = find_colour_box(image.convert("RGB").resize((400, 300)), GREEN)
        assert green_box.left == pytest.approx(200, abs=3)
        assert green_box.width > 100


def test_svg_of_a_huge_picture_has_a_bounded_raster(slide, tmp_path):
    page = Page(backgrounds=(replace(slide, box=(0.0, 0.0, 1_920_000.0, 100_000.0)),))
    export(tmp_path / "page.svg", Lesson(pages=(page,)))
    image_data = base64.b64decode(re.search(r"base64,([^\"]+)", (tmp_path / "page.svg").read_text())[1])
    assert Image.open(BytesIO(image_data)).width == pytest.approx(4500, abs=2)


def test_svg_keeps_opacity(slide, tmp_path):
    export(tmp_path / "page.svg", Lesson(pages=(Page(backgrounds=(replace(slide, opacity=0.5),)),)))
    assert re.search(r'<use [^>]* opacity="0.5', (tmp_path / "page.svg").read_text())


def test_attachment_is_transferred_once(slide):
    sender, receiver = IpcPickler(), IpcPickler()
    first_copy = receiver.loads(sender.dumps(slide))
    assert sender.loads(receiver.dumps(first_copy)).attachment is slide.attachment
    assert first_copy.attachment.data == slide.attachment.data
    assert len(sender.dumps(slide)) < 500
