"""Tests of typeset math, free-body pictures and the layout of working."""

import pickle
from itertools import combinations

import pytest

from sketch.lesson.file import read_lesson
from sketch.mechanism.parts import Mechanism, Part
from sketch.render.box import Box
from sketch.render.painter import render_image
from sketch.render.shapes import Formula, compute_shape_bounds
from sketch.render.typesetting import split_latex, typeset_math, typeset_runs
from sketch.render.working import derive_preview, derive_working, typeset_explanation
from sketch.render.working_layout import lay_out_rows
from sketch.resources import ASSET_DIRECTORY
from tests.worked_example import create_explanation

MECHANISM = Mechanism((Part(1, "block", ((0, 0), (100, 0), (100, 80), (0, 80))),), next_id=2)


@pytest.fixture(scope="module")
def working():
    return pickle.loads(pickle.dumps(typeset_explanation(create_explanation(MECHANISM), MECHANISM)))


@pytest.mark.parametrize("latex", [r"T - m_1 g \sin\theta = -m_1 a", r"x = \sqrt{a + b} + \frac{1}{c - d}"])
def test_runs_are_as_wide_as_their_line(latex):
    outlines = typeset_runs(split_latex(latex))
    assert len(outlines) == 3
    assert sum(outline.width for outline in outlines) == pytest.approx(typeset_math(latex).width, abs=0.02)


def test_formula_is_painted_within_its_bounds():
    formula = Formula(typeset_math(r"\frac{f}{\sqrt{j}} = \boxed{2}"), (50, 100), 40)
    rows, columns = (render_image([formula], Box(0, 0, 300, 200)).toarray()[..., 1] < 200).nonzero()
    painted_box = Box.from_points(zip(columns.tolist(), rows.tolist(), strict=True))
    assert formula.bounds.contains_box(painted_box)
    assert painted_box[2:] == pytest.approx(formula.box[2:], abs=10)


def test_labels_of_a_free_body_do_not_overlap(working):
    for picture in working.pictures:
        boxes = [shape.box for shape in picture.shapes if isinstance(shape, Formula)]
        assert len(boxes) >= 5
        assert not any(first.intersects_box(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize("width", [330, 600, 1100])
def test_rows_fit_their_width(working, width):
    for row in lay_out_rows(working, width):
        assert compute_shape_bounds(row.shapes).right <= width + 12


@pytest.mark.parametrize("name", ["03-atwood-machine", "08-two-masses-two-springs", "13-triangular-truss"])
def test_every_term_of_an_example_has_an_arrow_and_the_preview_has_its_first_step(name):
    mechanism = read_lesson(ASSET_DIRECTORY / "lessons" / f"{name}.mechboard")[0].pages[0].mechanism
    steps = derive_working(mechanism).steps
    references = [
        (arrow_id, step.picture)
        for step in steps
        for line in step.lines
        for _, arrow_id in line.runs
        if arrow_id
    ]
    assert references and all(arrow_id in picture.arrow_shapes for arrow_id, picture in references)
    assert derive_preview(mechanism).steps[0].lines == steps[0].lines
