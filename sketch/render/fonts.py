"""The bundled typefaces, and text measurement, truncation and wrapping."""

import json
import re
from functools import cache, lru_cache

import skia

from sketch.render.fallback_text import shape_text
from sketch.resources import ASSET_DIRECTORY

_FONT_DIRECTORY = ASSET_DIRECTORY / "fonts"
TEXT_FONT_FILE, BOLD_FONT_FILE, ICON_FONT_FILE = "Inter-Medium.otf", "Inter-SemiBold.otf", "lucide.ttf"


@cache
def _load_typeface(file_name: str) -> skia.Typeface:
    data = skia.Data.MakeWithCopy((_FONT_DIRECTORY / file_name).read_bytes())
    return skia.FontMgr.New_Custom_Empty().makeFromData(data, 0)


@lru_cache(256)
def load_font(file_name: str, size: float) -> skia.Font:
    """Return the bundled font `file_name` at `size`."""
    font = skia.Font(_load_typeface(file_name), size)
    # Unhinted, so that a measured width is valid at every scale.
    font.setHinting(skia.FontHinting.kNone)
    font.setSubpixel(True)
    font.setLinearMetrics(True)
    return font


@cache
def load_icon_codes() -> dict[str, int]:
    """Return the code point of each Lucide icon, by name."""
    return json.loads((_FONT_DIRECTORY / "lucide.json").read_bytes())


@lru_cache(4096)
def needs_fallback(text: str) -> bool:
    """Return whether `text` has a character that the bundled text fonts lack."""
    return not text.isascii() and 0 in load_font(TEXT_FONT_FILE, 1.0).textToGlyphs(text)


@lru_cache(4096)
def measure_text_width(text: str, size: float, bold: bool = False) -> float:
    """Return the width of `text` at the font size `size`, in the same units as `size`."""
    if needs_fallback(text):
        return get_paragraph(text, size, bold).MaxIntrinsicWidth
    return load_font(BOLD_FONT_FILE if bold else TEXT_FONT_FILE, size).measureText(text)


@lru_cache(512)
def get_paragraph(text: str, size: float, bold: bool, argb: int = 0) -> skia.textlayout.Paragraph:
    """Return `text` shaped with fallback fonts at the font size `size`, in the colour `argb`."""
    return shape_text(text, _load_typeface(BOLD_FONT_FILE if bold else TEXT_FONT_FILE), size, argb)


@lru_cache(1024)
def truncate_text(text: str, size: float, max_width: float, bold: bool = False) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width` at the font size `size`."""
    if measure_text_width(text, size, bold) <= max_width:
        return text
    prefix = text[: int(5 * max_width / size)]
    while prefix and measure_text_width(prefix + "…", size, bold) > max_width:
        prefix = prefix[:-1]
    return prefix.rstrip() + "…"


def wrap_text(text: str, size: float, max_width: float) -> list[str]:
    """Return `text` as lines no wider than `max_width` at the font size `size`. A wider word is truncated."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        # No line break between a number and its unit.
        for word in re.split(r"(?<!\d) |(?<=\d) (?=[a-z]{4})", paragraph):
            if line and measure_text_width(f"{line} {word}", size) > max_width:
                lines.append(line)
                line = word
            else:
                line = f"{line} {word}" if line else word
        lines.append(line)
    return [truncate_text(line, size, max_width) for line in lines]
