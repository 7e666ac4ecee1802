"""Tests of text that the bundled fonts do not cover."""

import numpy as np
import pytest
import skia

from sketch.render.box import Box
from sketch.render.fonts import measure_text_width, needs_fallback
from sketch.render.painter import render_image
from sketch.render.shapes import Text
from sketch.render.theme import LIGHT_THEME


def require_system_font(text):
    if not skia.FontMgr().matchFamilyStyleCharacter("", skia.FontStyle(), [], ord(text[0])):
        pytest.skip(f"no system font has {text[0]}")


def render_text(text):
    return render_image([Text(text, (150, 40), 40)], Box(0, 0, 300, 80), 1.0, LIGHT_THEME).toarray()


def test_bundled_font_covers_mechanics_notation():
    assert not needs_fallback("μ = 0.2, θ = 35°, 9.81 m/s², −4 N·m")


@pytest.mark.parametrize(("first", "second"), [("弹簧", "滑轮"), ("نابض", "بكرة"), ("कमल", "नगर")])
def test_words_of_equal_length_render_as_distinct_glyphs(first, second):
    require_system_font(first)
    assert not np.array_equal(render_text(first), render_text(second))


def test_arabic_letters_are_joined():
    require_system_font("ب")
    assert measure_text_width("ببب", 40) < 0.8 * 3 * measure_text_width("ب", 40)
