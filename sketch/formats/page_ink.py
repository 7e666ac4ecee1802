"""Conversion between a page's strokes and InkML groups."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from recognizer import Stroke
from sketch.formats.inkml import InkGroup
from sketch.lesson.page import NOTE_COLOURS, Note, Page
from sketch.mechanism.parts import PAGE_SIZE
from sketch.render.theme import LIGHT_THEME

FITTED_PAGE_FRACTION = 0.7  # of the page's width or height, filled by ink that was in device coordinates
# As fractions of the page; unitless ink outside this range of sizes is in device coordinates.
PAGE_FRACTION_RANGE = (0.02, 1.5)


def fit_groups_to_page(groups: list[InkGroup]) -> list[InkGroup]:
    """Return `groups` centred on the page if in device coordinates, and scaled if far too large or small.

    Groups in page units or in a stated unit are returned unchanged.
    """
    if not any(group.has_arbitrary_scale for group in groups):
        return groups
    points = np.vstack([stroke.xy for group in groups for stroke in group.strokes])
    min_corner, max_corner, page_size = points.min(axis=0), points.max(axis=0), np.array(PAGE_SIZE)
    page_fraction, centre = max((max_corner - min_corner) / page_size), (min_corner + max_corner) / 2
    is_on_page = bool(np.all(abs(centre - page_size / 2) <= page_size / 2))
    is_miniature = 0 < page_fraction < PAGE_FRACTION_RANGE[0] and max(abs(centre)) < 5 * max(
        max_corner - min_corner
    )
    scale = (
        FITTED_PAGE_FRACTION / page_fraction if is_miniature or page_fraction > PAGE_FRACTION_RANGE[1] else 1
    )
    if scale == 1 and is_on_page:
        return groups
    return [
        replace(
            group,
            strokes=tuple(
                Stroke((stroke.xy - centre) * scale + page_size / 2, stroke.t_ms) for stroke in group.strokes
            ),
        )
        for group in groups
    ]


def build_ink_groups(page: Page) -> list[InkGroup]:
    """Return a labelled group for each source of `page`, then one of pending strokes, then one of notes."""
    groups = [InkGroup(source.strokes, source.name) for source in page.mechanism.sources]
    colours = tuple(f"#{LIGHT_THEME.rgb[note.colour]:06X}" for note in page.notes)
    note_group = InkGroup(tuple(note.stroke for note in page.notes), colours=colours, is_note=True)
    return [group for group in (*groups, InkGroup(page.pending), note_group) if group.strokes]


def extract_notes(groups: Iterable[InkGroup]) -> tuple[Note, ...]:
    """Return the strokes of the note `groups` as notes, each in the note colour nearest its brush colour."""
    coloured_strokes = (
        pair for group in groups if group.is_note for pair in zip_longest(group.strokes, group.colours)
    )
    return tuple(
        Note(stroke, _find_nearest_colour(brush_colour)) for stroke, brush_colour in coloured_strokes
    )


def _find_nearest_colour(brush_colour: str | None) -> str:
    target_rgb = bytes.fromhex((brush_colour or "#000000")[1:])
    return min(NOTE_COLOURS, key=lambda colour: math.dist(LIGHT_THEME.rgb[colour].to_bytes(3), target_rgb))
