"""Tests of a beam's stacked charts, against the closed-form solution of a propped cantilever."""

from itertools import combinations

import pytest

from sketch.lesson.file import read_lesson
from sketch.mechanism.analysis import analyse
from sketch.render.beam_charts import create_beam_charts
from sketch.render.box import Box
from sketch.render.shapes import Text
from sketch.render.stacked_charts import CHART_HEIGHT, build_chart_shapes
from sketch.resources import ASSET_DIRECTORY


@pytest.fixture(scope="module")
def charts():
    """The charts of a 4 m propped cantilever under 2 kN/m."""
    lesson, _ = read_lesson(ASSET_DIRECTORY / "lessons" / "12-propped-cantilever.mechboard")
    (diagram,) = analyse(lesson.pages[0].mechanism).diagrams.values()
    return create_beam_charts(diagram, "si")


def test_load_chart_recovers_the_load_and_the_reactions(charts):
    assert [note.text for note in charts[0].notes] == ["2 kN/m"]
    assert [arrow[1:] for arrow in charts[0].arrows] == [
        (True, "5 kN", False),
        (True, "3 kN", False),
        (False, "4 kN·m", True),
    ]


def test_notes_give_extremes_and_zero_crossings(charts):
    assert [note.text for note in charts[1].notes] == ["5 kN", "−3 kN", "x = 2.5 m"]
    assert [note.text for note in charts[2].notes] == ["2.25 kN·m at 2.5 m", "−4 kN·m", "x = 1 m"]
    assert charts[3].notes[0].x == pytest.approx(4 * (15 - 33**0.5) / 16, rel=1e-4)


@pytest.mark.parametrize("hide_results", [False, True])
def test_every_note_is_shown_without_overlap_unless_hidden(charts, hide_results):
    for chart in charts:
        shapes = build_chart_shapes(chart, Box(0, 0, 570, CHART_HEIGHT), hide_results)
        boxes = [shape.box for shape in shapes if isinstance(shape, Text)]
        assert len(boxes) == (1 if hide_results else 1 + len(chart.notes) + len(chart.arrows))
        assert not any(first.intersects_box(second) for first, second in combinations(boxes, 2))
