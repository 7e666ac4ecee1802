"""Generates PDF files and pictures."""

from hashlib import md5

import numpy as np
import skia
from PIL import Image

from sketch.render.fonts import TEXT_FONT_FILE, load_font

RED, GREEN, BLUE, YELLOW = QUADRANT_COLOURS = (255, 0, 0), (0, 160, 0), (0, 0, 255), (255, 255, 0)


def write_slides(path, page_count=3, photo_size_px=None):
    """Write 16:9 slides, each with a title, a red top left corner and a blue bottom right corner.

    With `photo_size_px`, each also has its own incompressible JPEG of that size.
    """
    generator = np.random.default_rng(0)
    stream = skia.DynamicMemoryWStream()
    with skia.PDF.MakeDocument(stream, EncodingQuality=90) as document:
        for page_number in range(1, page_count + 1):
            with document.page(960, 540) as canvas:
                canvas.drawRect(skia.Rect.MakeXYWH(0, 0, 120, 120), skia.Paint(Color=skia.Color(*RED)))
                canvas.drawRect(skia.Rect.MakeXYWH(840, 420, 120, 120), skia.Paint(Color=skia.Color(*BLUE)))
                font = load_font(TEXT_FONT_FILE, 40)
                canvas.drawString(f"Pendulums, slide {page_number}", 160, 80, font, skia.Paint())
                if photo_size_px:
                    pixels = generator.integers(0, 256, (*photo_size_px[::-1], 4), np.uint8) | np.uint8(
                        [0, 0, 0, 255]
                    )
                    canvas.drawImage(skia.Image.fromarray(pixels, alphaType=skia.kOpaque_AlphaType), 240, 140)
    path.write_bytes(bytes(stream.detachAsData()))
    return path


def write_encrypted_pdf(path):
    """Write a PDF whose standard security handler rejects the empty password."""
    password_entry = 2 * md5(b"password", usedforsecurity=False).hexdigest()
    path.write_text(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 960 540]>>endobj\n"
        f"4 0 obj<</Filter/Standard/V 1/R 2/P -4/O<{password_entry}>/U<{password_entry}>>>endobj\n"
        "trailer<</Root 1 0 R/Encrypt 4 0 R/ID[<00><00>]>>\n%%EOF\n"
    )
    return path


def write_picture(path, size_px=(400, 200), orientation=1):
    """Write a picture whose stored quadrants have `QUADRANT_COLOURS`, with the EXIF `orientation`."""
    image = Image.new("RGB", (2, 2))
    image.putdata(QUADRANT_COLOURS)
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.resize(size_px, Image.Resampling.NEAREST).save(path, exif=exif)
    return path
