"""Text that the bundled fonts do not cover, shaped with the system's fonts in its own direction."""

from functools import cache, lru_cache

import skia
from skia import textlayout

UNLIMITED_WIDTH = 1e6  # in text units; a paragraph this wide never wraps


@cache
def _get_system_fonts() -> skia.FontMgr:
    return skia.FontMgr()


@lru_cache(4096)
def _find_system_typeface(character: str, weight: int) -> skia.Typeface | None:
    style = skia.FontStyle(weight, skia.FontStyle.kNormal_Width, skia.FontStyle.kUpright_Slant)
    return _get_system_fonts().matchFamilyStyleCharacter("", style, [], ord(character))


def shape_text(text: str, primary: skia.Typeface, size: float, argb: int = 0) -> textlayout.Paragraph:
    """Return `text` laid out on one line in the colour `argb`, at the font size `size`.

    Each character that `primary` lacks uses a system typeface that has it.
    """
    typefaces = {"primary": primary}
    for character in dict.fromkeys(text):
        if not any(typeface.unicharToGlyph(ord(character)) for typeface in typefaces.values()) and (
            fallback := _find_system_typeface(character, primary.fontStyle().weight())
        ):
            typefaces[fallback.getFamilyName()] = fallback
    provider = textlayout.TypefaceFontProvider()
    for family, typeface in typefaces.items():
        provider.registerTypeface(typeface, family)
    collection = textlayout.FontCollection()
    collection.setDefaultFontManager(provider)
    text_style = textlayout.TextStyle()
    text_style.setFontFamilies(list(typefaces))
    text_style.setFontSize(size)
    text_style.setColor(argb)
    paragraph_style = textlayout.ParagraphStyle()
    paragraph_style.setTextStyle(text_style)
    builder = textlayout.ParagraphBuilder.make(paragraph_style, collection, skia.Unicodes.ICU.Make())
    builder.addText(text)
    paragraph = builder.Build()
    paragraph.layout(UNLIMITED_WIDTH)
    return paragraph
