"""Serialized access to PDFium, with its failures converted to `InputError`."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

lazy import pypdfium2 as pdfium

from recognizer.errors import InputError

_pdfium_lock = threading.RLock()  # PDFium is not thread-safe, even across documents


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    """Return a context manager for the document in `data`, which holds the PDFium lock.

    Raises InputError if the document is encrypted or damaged.
    """
    with _pdfium_lock:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise InputError("the PDF is encrypted; save a copy without a password") from error
            raise InputError("the PDF is damaged") from error


def load_pdf_page(document: pdfium.PdfDocument, page_index: int) -> pdfium.PdfPage:
    """Return the page of `document` at `page_index`. Raises InputError if it is missing or damaged."""
    try:
        return document[page_index]
    except pdfium.PdfiumError as error:
        raise InputError(f"page {page_index + 1} of the PDF is missing or damaged") from error
