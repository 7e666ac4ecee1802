"""Import of PDF, PNG and JPEG files as backgrounds."""

from pathlib import Path

from recognizer.errors import InputError
from sketch.lesson.backgrounds import Attachment, Background
from sketch.lesson.limits import MAX_ATTACHMENT_BYTES, MAX_PAGES, check_limit, read_bounded_file
from sketch.lesson.paths import add_path_to_errors
from sketch.lesson.validation import detect_media_type, validate_attachments
from sketch.render.box import PAGE_BOX, Box, ViewTransform
from sketch.render.pdf_documents import open_pdf
from sketch.render.rasterization import WHOLE_REGION, RasterRequest, rasterize_region, read_picture_size

SLIDE_AREA = PAGE_BOX._replace(height=PAGE_BOX.height - 120)  # clear of the toolbar
PICTURE_AREA = SLIDE_AREA.with_inset(360, 150)


def read_backgrounds(path: Path) -> list[Background]:
    """Return a background for each page of the PDF at `path`, or one for the picture at `path`.

    Raises InputError, which names `path`, if the file is encrypted, damaged, oversized or of another type.
    """
    with add_path_to_errors(path):
        check_limit(path.stat().st_size, MAX_ATTACHMENT_BYTES, "bytes")
        data = read_bounded_file(path)
        if (media_type := detect_media_type(data)) is None:
            raise InputError("it is not a PDF, PNG or JPEG file")
        attachment = Attachment(media_type, data)
        validate_attachments([attachment])
        if media_type == "application/pdf":
            return [
                Background(attachment, _fit_size(size, SLIDE_AREA), page_index)
                for page_index, size in enumerate(_read_page_sizes(data))
            ]
        rasterize_region(RasterRequest(attachment, 0, WHOLE_REGION, (1, 1)))  # detects truncated data
        return [Background(attachment, _fit_size(read_picture_size(data), PICTURE_AREA))]


def _read_page_sizes(data: bytes) -> list[tuple[float, float]]:
    with open_pdf(data) as document:
        check_limit(len(document), MAX_PAGES, "pages")
        return [document.get_page_size(page_index) for page_index in range(len(document))]


def _fit_size(size: tuple[float, float], area: Box) -> Box:
    if not min(size) > 0:
        raise InputError(f"it has a page of size {size[0]:g} × {size[1]:g}")
    box = Box(0, 0, *size)
    return ViewTransform.from_fit(box, area).map_box(box)
