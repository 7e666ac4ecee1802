"""The entry point: roles, hypotheses, one selection, and the refinement of the selected marks."""

from collections.abc import Iterator, Sequence

from recognizer.geometry import Drawing, Stroke
from recognizer.library import Library
from recognizer.roles import ROLES, classify_strokes
from sketch.cooperative import iterate_cooperatively
from sketch.reading.extraction.arcs import refine_arcs
from sketch.reading.extraction.arrows import detect_arrows
from sketch.reading.extraction.curves import detect_circles, detect_plain_marks, detect_spirals
from sketch.reading.extraction.dampers import detect_slender_dampers
from sketch.reading.extraction.dashed_lines import detect_dashed_lines
from sketch.reading.extraction.dimensions import detect_dimensions
from sketch.reading.extraction.figure_ink import FigureInk, get_normalized_stroke
from sketch.reading.extraction.ground_sides import orient_grounds
from sketch.reading.extraction.hypotheses import MarkHypothesis
from sketch.reading.extraction.incidence import restore_incidences
from sketch.reading.extraction.label_repair import LabelReader, repair_labels
from sketch.reading.extraction.loads import detect_loads
from sketch.reading.extraction.merging import merge_marks
from sketch.reading.extraction.normalization import estimate_scale, transform_mark
from sketch.reading.extraction.packing import select_hypotheses
from sketch.reading.extraction.polygons import detect_polygons
from sketch.reading.extraction.role_evidence import correct_roles
from sketch.reading.extraction.selected_marks import create_marks
from sketch.reading.extraction.small_bodies import convert_small_ball, is_small_body
from sketch.reading.extraction.supports import detect_supports
from sketch.reading.extraction.surfaces import detect_grounds
from sketch.reading.extraction.symbols import detect_structured_symbols, detect_taught_symbols
from sketch.reading.extraction.text import detect_text, transcribe_labels
from sketch.reading.extraction.wrapped_curves import split_wrapped_curves
from sketch.reading.extraction.writing import create_formula_marks, find_writing, release_dots_and_rings
from sketch.reading.marks import Mark
from sketch.reading.symbols import create_symbol_scorer


def extract_marks(strokes: Drawing, library: Library, picks: Sequence[Mark] = ()) -> list[Mark]:
    """Return `picks` unchanged, then the marks of the other `strokes`. Every stroke is in at least one mark.

    `library` supplies the taught symbols. The strokes of `picks` are context for the roles of the others.
    """
    picked_strokes = {stroke for pick in picks for stroke in pick.strokes}
    originals = sorted({*strokes, *picked_strokes}, key=_get_sort_key)
    if len(originals) == len(picked_strokes):
        return list(picks)
    scale = estimate_scale(originals)
    entries = [get_normalized_stroke(stroke, scale) for stroke in originals]
    index_by_stroke = {entry.stroke: index for index, entry in enumerate(entries)}
    roles = classify_strokes(list(index_by_stroke))
    ink = FigureInk(
        [entry for entry, stroke in zip(entries, originals, strict=True) if stroke not in picked_strokes],
        {
            stroke: dict(zip(ROLES, row, strict=True))
            for stroke, row in zip(
                index_by_stroke, correct_roles(roles, originals, entries).tolist(), strict=True
            )
        },
    )
    hypotheses = list(iterate_cooperatively(_generate_hypotheses(ink, library)))
    marks = create_marks(ink, select_hypotheses(hypotheses), hypotheses)

    def read_labels(text_marks: Sequence[Mark]) -> list[Mark]:
        indices = [index_by_stroke[stroke] for mark in text_marks for stroke in mark.strokes]
        return [
            transform_mark(label, scale, lambda stroke: get_normalized_stroke(stroke, scale).stroke)
            for label in transcribe_labels(originals, roles, indices, library.handwriting)
        ]

    marks = _refine_marks(marks, read_labels)
    return [
        *picks,
        *(transform_mark(mark, 1 / scale, lambda s: originals[index_by_stroke[s]]) for mark in marks),
    ]


def _refine_marks(marks: list[Mark], read_labels: LabelReader) -> list[Mark]:
    """Return the selected `marks` in their final form. `read_labels` groups and transcribes text strokes."""
    labels = read_labels([mark for mark in marks if mark.kind == "text"])
    drawn_marks = split_wrapped_curves([mark for mark in marks if mark.kind != "text"])
    drawn_marks = restore_incidences(merge_marks(orient_grounds(drawn_marks)))
    letter_marks, formula_marks = find_writing(drawn_marks, labels)
    letter_marks = [mark for mark in letter_marks if not is_small_body(mark, [*drawn_marks, *labels])]
    if letter_marks:
        labels = read_labels([*labels, *letter_marks])
    writing = {*letter_marks, *formula_marks}
    text_marks = release_dots_and_rings(create_formula_marks(formula_marks, labels))
    marks = repair_labels([*(mark for mark in drawn_marks if mark not in writing), *text_marks], read_labels)
    return refine_arcs([convert_small_ball(mark, marks) for mark in marks])


def _get_sort_key(stroke: Stroke) -> tuple[float, ...]:
    """Return a key that orders strokes by position, whatever their order and direction of drawing."""
    min_corner, max_corner = stroke.bounding_box
    return min_corner.real, min_corner.imag, max_corner.real, max_corner.imag


def _generate_hypotheses(ink: FigureInk, library: Library) -> Iterator[MarkHypothesis]:
    scorer = create_symbol_scorer(library)
    yield from detect_text(ink)
    yield from detect_taught_symbols(ink, scorer)
    if not ink.edges:
        return
    plain_marks = list(detect_plain_marks(ink))
    outlines = [*detect_circles(ink), *detect_polygons(ink)]
    outlined_edges = {outline.edges for outline in outlines if outline.mark.kind == "circle"}
    outlines += [h for h in plain_marks if h.mark.kind in ("circle", "dot") and h.edges not in outlined_edges]
    arrows = [arrow for arrow in detect_arrows(ink) if len(ink.truss_members.intersection(arrow.edges)) < 2]
    yield from (*plain_marks, *outlines, *arrows)
    yield from detect_loads(ink, arrows)
    yield from detect_grounds(ink, [outline for outline in outlines if outline.mark.kind != "dot"])
    yield from detect_supports(ink, outlines)
    yield from detect_structured_symbols(ink, scorer)
    yield from detect_slender_dampers(ink) if "damper" in scorer.builtin_names else ()
    yield from detect_spirals(ink)
    yield from detect_dashed_lines(ink)
    yield from detect_dimensions(ink, arrows)
