"""Embedding of PDF backgrounds in a handout as vector content, so that their text stays text."""

import ctypes
from contextlib import closing
from io import BytesIO

import skia
lazy import pypdfium2 as pdfium

from sketch.lesson.backgrounds import Background
from sketch.render.box import Box
from sketch.render.pdf_documents import load_pdf_page, open_pdf
from sketch.render.pictures import PicturePainter
from sketch.render.theme import Theme

PRINT_OVERSAMPLING = 250 / 72  # pixels per point
DEVICE_SIZE = 1_000_000  # of the integer coordinates from which PDFium converts a crop


class HandoutPicturePainter(PicturePainter):
    """Paints pictures on a handout's sheets, and records the slides for `embed_slides` to insert below."""

    def __init__(self) -> None:
        super().__init__(PRINT_OVERSAMPLING)
        self._slides_by_sheet: list[list[tuple[Background, Box]]] = []  # boxes are in points, with y down
        self._has_picture = False

    def begin_sheet(self) -> None:
        """Assign the following backgrounds to the next sheet."""
        self._slides_by_sheet.append([])
        self._has_picture = False

    def paint_background(self, canvas: skia.Canvas, background: Background, theme: Theme) -> None:
        """Record `background` if it is the sheet's rearmost and a PDF page; otherwise paint its raster."""
        is_rearmost, self._has_picture = not self._has_picture, True
        if not (is_rearmost and background.attachment.media_type == "application/pdf"):
            super().paint_background(canvas, background, theme)
            return
        rect = skia.Rect.MakeXYWH(*background.box)
        sheet_rect = canvas.getTotalMatrix().mapRect(rect)
        box = Box(sheet_rect.x(), sheet_rect.y(), sheet_rect.width(), sheet_rect.height())
        self._slides_by_sheet[-1].append((background, box))
        if background.opacity < 1:
            canvas.drawRect(rect, skia.Paint(Color=skia.ColorWHITE, Alphaf=1 - background.opacity))

    def embed_slides(self, handout_data: bytes) -> bytes:
        """Return the PDF `handout_data` with the recorded slides below the content of their sheets."""
        if not any(self._slides_by_sheet):
            return handout_data
        with open_pdf(handout_data) as handout:
            for sheet_index, slides in enumerate(self._slides_by_sheet):
                for background, box in slides:
                    _insert_slide(handout, sheet_index, background, box)
            handout.save(output := BytesIO())
        return output.getvalue()


def _insert_slide(handout: pdfium.PdfDocument, sheet_index: int, background: Background, box: Box) -> None:
    """Replace the sheet with one of two forms: the slide, then the old sheet.

    Editing the sheet in place would regenerate its content stream, which drops text in Type 3 fonts.
    """
    sheet_width, sheet_height = handout.get_page_size(sheet_index)
    # A separate document, because `gen_content` traverses every object of the one that it is in.
    with closing(pdfium.PdfDocument.new()) as document:
        sheet = document.new_page(sheet_width, sheet_height)
        sheet.insert_obj(
            _create_slide_form(background, box._replace(top=sheet_height - box.bottom), document)
        )
        sheet.insert_obj(_create_form(handout, sheet_index, document))
        sheet.gen_content()
        handout.import_pages(document, index=sheet_index + 1)
    handout.del_page(sheet_index)


def _create_slide_form(background: Background, box: Box, target: pdfium.PdfDocument) -> pdfium.PdfObject:
    """Return a form in `target` whose cropped slide fills `box`, which is in points with y up."""
    with open_pdf(background.attachment.data) as source:
        with closing(load_pdf_page(source, background.page_index)) as page:
            crop_box = _convert_crop(page, Box(*background.crop))
            pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)  # a form omits annotations
            page.set_cropbox(*crop_box)
        width, height = source.get_page_size(background.page_index)
        form = _create_form(source, background.page_index, target)
    form.transform(pdfium.PdfMatrix().scale(box.width / width, box.height / height).translate(*box[:2]))
    return form


def _create_form(source: pdfium.PdfDocument, page_index: int, target: pdfium.PdfDocument) -> pdfium.PdfObject:
    with closing(source.page_as_xobject(page_index, target)) as xobject:
        return xobject.as_pageobject()


def _convert_crop(page: pdfium.PdfPage, crop: Box) -> tuple[float, float, float, float]:
    """Return `crop`, in fractions of the upright `page`, as (left, bottom, right, top) in its user space."""
    corners = []
    for corner in (crop[:2], (crop.right, crop.bottom)):
        x, y = ctypes.c_double(), ctypes.c_double()
        device_point = (round(DEVICE_SIZE * fraction) for fraction in corner)
        pdfium.raw.FPDF_DeviceToPage(page, 0, 0, DEVICE_SIZE, DEVICE_SIZE, 0, *device_point, x, y)
        corners.append((x.value, y.value))
    box = Box.from_points(corners)
    return box.left, box.top, box.right, box.bottom
