"""The page generator that trains the stroke role classifier."""

import string

import numpy as np

from benchmarks.fitting.roles.canvas import TEXT
from benchmarks.fitting.roles.pages import generate_page
from recognizer.roles import ROLES

GLYPHS = {"": dict.fromkeys(string.printable + "μθωαβφτπ", ([np.array([0, 50 + 20j, 10 + 100j])],))}


def test_pages_cover_every_role_and_only_text_has_labels():
    pages = [generate_page(seed, GLYPHS) for seed in range(60)]
    strokes = [stroke for page in pages for stroke in page]
    assert {stroke.role for stroke in strokes} == set(range(len(ROLES)))
    assert all(np.isfinite(stroke.points).all() for stroke in strokes)
    assert all((stroke.label_id >= 0) == (stroke.role == TEXT) for stroke in strokes)
    assert {len({stroke.role == TEXT for stroke in page}) for page in pages} == {1, 2}


def test_seed_determines_the_page():
    first, second = (np.concatenate([stroke.points for stroke in generate_page(7, GLYPHS)]) for _ in range(2))
    assert np.array_equal(first, second)
