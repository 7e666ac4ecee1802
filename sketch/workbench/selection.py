"""Selection of parts and strokes, and deletion, translation and duplication of a selection."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recognizer import Arc, Stroke
from recognizer.geometry import Floats, Point
from recognizer.geometry.planar import is_inside_polygon, to_complex_list
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.page import Note, Page
from sketch.mechanism import edits, schematic_geometry
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.kinds import figure
from sketch.mechanism.parts import Mechanism, Part
from sketch.pen.scratch_out import find_scratched_out_strokes
from sketch.render.box import get_stroke_bounds
from sketch.render.ink_index import InkIndex

STROKE_SAMPLE_COUNT = 9  # points of each stroke that are tested against a lasso
LASSO_SAMPLE_COUNT = 60
SEGMENT_LENGTH, MAX_SEGMENT_COUNT = 25.0, 60  # scratch-out tests a part's outlines per segment
MIN_SCRATCHED_FRACTION = 0.2


@dataclass(frozen=True)
class Selection:
    """A set of parts and strokes on one page. It is falsy when empty."""

    part_ids: frozenset[int] = frozenset()
    strokes: frozenset[Stroke] = frozenset()  # a subset of the page's `freehand_strokes`

    def __bool__(self) -> bool:
        return bool(self.part_ids or self.strokes)

    def restrict_to_page(self, page: Page) -> Selection:
        """Return the subset of this selection that exists on `page`."""
        return self and Selection(
            self.part_ids.intersection(page.mechanism.parts_by_id),
            self.strokes.intersection(page.freehand_strokes),
        )


def compute_outlines(part: Part, mechanism: Mechanism) -> list[Stroke]:
    """Return the outlines of the schematic figure of `part` as strokes, excluding hatching."""
    outline_strokes = []
    for shape in figure(part, mechanism):
        if isinstance(shape, schematic_geometry.Circle):
            outline_strokes.append(Stroke(Arc(shape.centre, shape.radius, 0, 2 * np.pi).sample_points(24)))
        elif shape.role not in ("hatching", "earth"):
            outline_strokes.append(
                Stroke(shape.points + shape.points[: isinstance(shape, schematic_geometry.Polygon)])
            )
    return outline_strokes or [Stroke(part.points)]


def select_by_lasso(page: Page, lasso: Stroke) -> Selection:
    """Return the parts and freehand strokes of `page` that lie mostly inside `lasso`."""
    polygon = to_complex_list(_resample_stroke(lasso, LASSO_SAMPLE_COUNT).tolist())

    def is_enclosed(stroke: Stroke) -> bool:
        return (
            sum(
                is_inside_polygon(point, polygon)
                for point in to_complex_list(_resample_stroke(stroke, STROKE_SAMPLE_COUNT).tolist())
            )
            > STROKE_SAMPLE_COUNT / 2
        )

    mechanism = page.mechanism
    part_ids = (
        part.id
        for part in iterate_cooperatively(mechanism.parts)
        if is_enclosed(max(compute_outlines(part, mechanism), key=lambda outline: outline.length))
    )
    return Selection(
        frozenset(part_ids),
        frozenset(
            filter(
                is_enclosed,
                iterate_cooperatively(
                    InkIndex(page.freehand_strokes).find_intersecting_items(get_stroke_bounds(lasso))
                ),
            )
        ),
    )


def select_by_scratch_out(page: Page, scribble: Stroke, notes_only: bool) -> Selection:
    """Return what `scribble` scratches out on `page`; the selection is empty for an ordinary stroke.

    A part is selected if at least `MIN_SCRATCHED_FRACTION` of its outline segments are covered. With
    `notes_only`, only notes, labels and dimensions are candidates.
    """
    segments_by_part: dict[int, list[Stroke]] = {}

    def iterate_candidates() -> Iterator[Stroke]:  # lazy, since most strokes are not scribbles
        if notes_only:
            yield from (note.stroke for note in page.notes)
        yield from get_annotation_outlines(page.mechanism) if notes_only else page.freehand_strokes
        for part in () if notes_only else page.mechanism.parts:
            segments_by_part[part.id] = [
                segment
                for outline in compute_outlines(part, page.mechanism)
                for segment in _split_into_segments(outline)
            ]
            yield from segments_by_part[part.id]

    erased_strokes = frozenset(
        find_scratched_out_strokes(scribble, iterate_cooperatively(iterate_candidates()))
    )
    part_ids = (
        part_id
        for part_id, part_segments in segments_by_part.items()
        if len(erased_strokes.intersection(part_segments)) >= MIN_SCRATCHED_FRACTION * len(part_segments)
    )
    return Selection(frozenset(part_ids), erased_strokes.difference(*segments_by_part.values()))


def delete_selection(page: Page, selection: Selection) -> Page:
    """Return `page` without the parts and strokes in `selection`."""
    if not selection:
        return page
    ids, selection = _separate_mechanism_ids(page, selection)
    page = _replace_selected_strokes(page, selection, lambda _: ())
    return replace(page, mechanism=edits.remove(page.mechanism, ids)) if ids else page


def translate_selection(page: Page, selection: Selection, offset: Point) -> tuple[Page, Selection]:
    """Return `page` with `selection` translated by `offset` page units, and the translated selection."""
    ids, selection = _separate_mechanism_ids(page, selection)
    translated_strokes = _translate_strokes(selection, offset)
    page = _replace_selected_strokes(page, selection, lambda stroke: (translated_strokes[stroke],))
    if ids:
        page = replace(page, mechanism=edits.translate(page.mechanism, ids, offset))
    annotation_strokes = _collect_annotation_strokes(page.mechanism, ids)
    return page, replace(selection, strokes=annotation_strokes.union(translated_strokes.values()))


def duplicate_selection(page: Page, selection: Selection, offset: Point) -> tuple[Page, Selection]:
    """Return `page` with a copy of `selection` at `offset` page units, and the selection of the copies."""
    ids, selection = _separate_mechanism_ids(page, selection)
    translated_strokes, old_mechanism = _translate_strokes(selection, offset), page.mechanism
    page = _replace_selected_strokes(page, selection, lambda stroke: (stroke, translated_strokes[stroke]))
    if ids:
        page = replace(page, mechanism=edits.duplicate(page.mechanism, ids, offset))
    new_ids = range(old_mechanism.next_id, page.mechanism.next_id)
    return page, Selection(
        frozenset(page.mechanism.parts_by_id.keys() - old_mechanism.parts_by_id.keys()),
        _collect_annotation_strokes(page.mechanism, new_ids).union(translated_strokes.values()),
    )


def _separate_mechanism_ids(page: Page, selection: Selection) -> tuple[set[int], Selection]:
    """Return the ids that `selection` covers in the mechanism, and `selection` without their strokes.

    The ids include each label and dimension whose stand-in stroke is selected.
    """
    mechanism = page.mechanism
    source_ids = (
        source_id
        for outline, source_id in get_annotation_outlines(mechanism).items()
        if outline in selection.strokes
    )
    ids = edits.resolve_selection(mechanism, selection.part_ids.union(source_ids))
    return ids, replace(selection, strokes=selection.strokes - _collect_annotation_strokes(mechanism, ids))


def _collect_annotation_strokes(mechanism: Mechanism, ids: Container[int]) -> frozenset[Stroke]:
    return frozenset(
        outline for outline, source_id in get_annotation_outlines(mechanism).items() if source_id in ids
    )


def _split_into_segments(outline: Stroke) -> Iterator[Stroke]:
    points = _resample_stroke(outline, 2 + min(int(outline.length / SEGMENT_LENGTH), MAX_SEGMENT_COUNT))
    return map(Stroke, pairwise(points))


def _resample_stroke(stroke: Stroke, point_count: int) -> Floats:
    return stroke.interpolate_points(np.linspace(0, stroke.length, point_count))


def _translate_strokes(selection: Selection, offset: Point) -> dict[Stroke, Stroke]:
    return {
        stroke: Stroke(stroke.xy + offset, stroke.t_ms) for stroke in iterate_cooperatively(selection.strokes)
    }


def _replace_selected_strokes(
    page: Page, selection: Selection, transform: Callable[[Stroke], tuple[Stroke, ...]]
) -> Page:
    """Return `page` with each selected stroke replaced by `transform(stroke)`.

    Other objects keep their identity.
    """

    def transform_strokes(strokes: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
        return tuple(
            new_stroke
            for stroke in strokes
            for new_stroke in (transform(stroke) if stroke in selected_strokes else (stroke,))
        )

    selected_strokes, mechanism = selection.strokes, page.mechanism
    sources = tuple(
        source
        if source.name or selected_strokes.isdisjoint(source.strokes)
        else replace(source, strokes=transform_strokes(source.strokes))
        for source in mechanism.sources
    )
    if sources != mechanism.sources:
        mechanism = replace(
            mechanism, sources=tuple(source for source in sources if source.strokes or source.name)
        )
    notes: list[Note] = []
    for note in page.notes:
        notes += (
            [replace(note, stroke=new_stroke) for new_stroke in transform(note.stroke)]
            if note.stroke in selected_strokes
            else [note]
        )
    return replace(page, mechanism=mechanism, pending=transform_strokes(page.pending), notes=tuple(notes))
