"""Rendering of a page as PNG or SVG, and of a lesson as a PDF handout."""

from collections.abc import Callable
from xml.etree import ElementTree

import skia

from sketch.formats.handout_slides import HandoutPicturePainter
from sketch.formats.options import ProgressCallback
from sketch.formats.sanitization import sanitize_xml_text
from sketch.formats.working_sheets import build_working_sheets
from sketch.lesson.page import Lesson, Page
from sketch.render.box import Box, ViewTransform
from sketch.render.fonts import truncate_text
from sketch.render.page import compute_page_area
from sketch.render.painter import HALF_CAP_HEIGHT, Painter, render_image
from sketch.render.pictures import PicturePainter
from sketch.render.shapes import Layer, Path, Shape, Text
from sketch.render.theme import LIGHT_THEME, Theme
from sketch.render.working import derive_working

PRINT_THEME = Theme("Print", {**LIGHT_THEME.rgb, "paper": 0xFFFFFF})
SVG_NAMESPACE = "http://www.w3.org/2000/svg"
SVG_OVERSAMPLING = 2.0  # pixels of a background per page unit
MAX_SVG_RASTER_PX = 4500  # along the page's longer side; skia aborts the process if an allocation fails
JPEG_QUALITY = 90  # of the pictures in a handout
MAX_PNG_BOX = Box(0, 0, 3840, 2160)
SHEET_BOX = Box(0, 0, 842, 595)  # A4 landscape, in points
SHEET_MARGIN = 36
HEADER_HEIGHT = 30
TITLE_SIZE = 14
MAX_PRINT_SCALE = 0.55  # points per page unit; limits the enlargement of a small sketch


def render_png(shapes: list[Shape]) -> bytes:
    """Return `shapes` as PNG data, scaled to fit `MAX_PNG_BOX`."""
    viewport = compute_page_area(shapes)
    return bytes(
        render_image(
            shapes, viewport, ViewTransform.from_fit(viewport, MAX_PNG_BOX).scale, PRINT_THEME
        ).encodeToData()
    )


def render_svg(shapes: list[Shape]) -> bytes:
    """Return `shapes` as SVG data, with text as text elements."""
    viewport, stream = compute_page_area(shapes), skia.DynamicMemoryWStream()
    canvas = skia.SVGCanvas.Make(skia.Rect(viewport.width, viewport.height), stream)
    oversampling = min(SVG_OVERSAMPLING, MAX_SVG_RASTER_PX / max(viewport.width, viewport.height))
    painter = Painter(canvas, PRINT_THEME, PicturePainter(oversampling))
    painter.clear_canvas()
    view = ViewTransform().with_anchor(viewport[:2], (0, 0))
    painter.paint_shapes([shape for shape in shapes if not isinstance(shape, Text)], view)
    del painter, canvas  # skia finalizes the document when its canvas is destroyed
    root = ElementTree.fromstring(bytes(stream.detachAsData()))
    for image in root.iterfind(f".//{{{SVG_NAMESPACE}}}use[@fill-opacity]"):
        image.set("opacity", image.attrib.pop("fill-opacity"))  # skia's attribute does not apply to images
    root.set("viewBox", f"0 0 {viewport.width:g} {viewport.height:g}")
    root.extend(_create_text_element(shape, view) for shape in shapes if isinstance(shape, Text))
    ElementTree.register_namespace("", SVG_NAMESPACE)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _create_text_element(text: Text, view: ViewTransform) -> ElementTree.Element:
    """Return an SVG element for `text`.

    Skia's SVG writer would position each glyph, and drop those that the bundled font lacks.
    """
    x, y = view.map_point(text.position)
    attributes = {
        "x": f"{x:.1f}",
        "y": f"{y + HALF_CAP_HEIGHT * text.size:.1f}",
        "text-anchor": {"left": "start", "centre": "middle", "right": "end"}[text.align],
        "font-family": "Inter, sans-serif",
        "font-size": f"{text.size:g}",
        "font-weight": "600" if text.bold else "500",
        "fill": f"#{PRINT_THEME.resolve_argb(text.colour) & 0xFFFFFF:06X}",
    }
    element = ElementTree.Element(f"{{{SVG_NAMESPACE}}}text", attributes)
    element.text = sanitize_xml_text(text.text)
    return element


def render_pdf(
    lesson: Lesson,
    get_page_shapes: Callable[[Page], list[Shape]],
    progress: ProgressCallback,
    include_working: bool = False,
) -> bytes:
    """Return `lesson` as PDF data, with one sheet of `get_page_shapes(page)` for each non-blank page.

    With `include_working`, the worked solution of each page that has parts follows its sheet.
    """
    pages = [page for page in lesson.pages if not page.is_blank] or lesson.pages[:1]
    content_box = SHEET_BOX.with_inset(SHEET_MARGIN)
    header_box, body_box = content_box.split_rows(HEADER_HEIGHT, content_box.height - HEADER_HEIGHT)
    figure_box = body_box.with_inset(0, HEADER_HEIGHT / 2)
    stream, picture_painter = skia.DynamicMemoryWStream(), HandoutPicturePainter()
    with skia.PDF.MakeDocument(
        stream, Title=lesson.title, Creator="Mechboard", EncodingQuality=JPEG_QUALITY
    ) as document:
        for page_number, page in enumerate(pages, 1):
            page_label = f"{page_number} / {len(pages)}"
            working = derive_working(page.mechanism) if include_working and page.mechanism.parts else None
            figure_shapes = [*get_page_shapes(page), *(working.point_labels if working else ())]
            sheets: list[tuple[str, list[Shape]]] = [
                (page_label, [Layer.from_fit(figure_shapes, figure_box, MAX_PRINT_SCALE)])
            ]
            if working:
                sheets += [
                    (f"Working of {page_label}", shapes) for shapes in build_working_sheets(working, body_box)
                ]
            for label, shapes in sheets:
                with document.page(SHEET_BOX.width, SHEET_BOX.height) as canvas:
                    header_shapes = _draw_header(header_box, lesson.title, label)
                    picture_painter.begin_sheet()
                    Painter(canvas, PRINT_THEME, picture_painter).paint_shapes(
                        header_shapes + shapes, ViewTransform()
                    )
            progress(page_number / len(pages))
    return picture_painter.embed_slides(bytes(stream.detachAsData()))


def _draw_header(box: Box, title: str, page_label: str) -> list[Shape]:
    title, y = truncate_text(title, TITLE_SIZE, 0.8 * box.width, bold=True), box.centre[1]
    return [
        Text(title, (box.left, y), TITLE_SIZE, align="left", bold=True),
        Text(page_label, (box.right, y), TITLE_SIZE, "muted", "right"),
        Path(((box.left, box.bottom), (box.right, box.bottom)), "faint", 0.5),
    ]
