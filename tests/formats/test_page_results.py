"""Tests that each page of a handout shows the results that its own view enables."""

from dataclasses import replace

import pypdfium2

from sketch.formats.export import export
from sketch.formats.page_results import build_result_shapes
from sketch.lesson.page import Lesson, generate_id
from sketch.lesson.view import PageView, Plot, TracedPoint
from sketch.render.shapes import Path, Text, compute_shape_bounds
from sketch.render.trace import TRACE_COLOUR
from sketch.workbench.opening import load_example_lessons


def load_example_page(title, **view_fields):
    lesson = next(lesson for lesson in load_example_lessons() if title in lesson.title)
    return replace(lesson.pages[0], id=generate_id(), caption="", view=PageView(**view_fields))


def test_each_sheet_shows_results_of_its_own_page(tmp_path):
    incline_page = replace(load_example_lessons()[9].pages[0], caption="")
    block = next(part for part in incline_page.mechanism.parts if part.kind == "block")
    views = [
        PageView(),
        PageView(show_forces=True),
        PageView(free_body_ids=(block.id,), plots=(Plot(0, "kinetic_j"),)),
    ]
    export(tmp_path / "handout.pdf", Lesson(pages=tuple(replace(incline_page, view=view) for view in views)))
    with pypdfium2.PdfDocument(tmp_path / "handout.pdf") as document:
        texts = [sheet.get_textpage().get_text_range() for sheet in document]
    # pdfium guesses the line breaks from the layout of the whole sheet.
    assert ["8.496N" in "".join(text.split()) for text in texts] == [False, True, True]
    assert ["9.81 N" in text for text in texts] == [False, False, True]
    assert ["Kinetic energy (J)" in text for text in texts] == [False, False, True]


def test_moment_diagram_follows_sign_convention():
    page = load_example_page("Simply supported beam", diagram_kind="moment")
    sagging_text, hogging_text = (
        " ".join(shape.text for shape in build_result_shapes(page, is_sagging) if isinstance(shape, Text))
        for is_sagging in (True, False)
    )
    assert "N·m" in sagging_text
    assert "−" not in sagging_text and "−" in hogging_text


def test_trace_covers_run_and_deleted_parts_are_ignored():
    page = load_example_lessons()[9].pages[0]
    block = next(part for part in page.mechanism.parts if part.kind == "block")
    view = PageView(
        traces=(TracedPoint(block.id, (0, 0)), TracedPoint(999, (0, 0))),
        plots=(Plot(999, "x_m"),),
        free_body_ids=(999,),
    )
    shapes = build_result_shapes(replace(page, view=view))
    paths = [shape for shape in shapes if isinstance(shape, Path) and shape.colour == TRACE_COLOUR]
    assert paths[0].points[0] == block.points[0]
    assert compute_shape_bounds(paths).width > 200
