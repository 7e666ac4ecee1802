"""Tests of the worked solutions in the PDF handout."""

import re
from functools import partial

import pytest

from recognizer.errors import InputError
from sketch.formats.export import export
from sketch.lesson.page import Lesson, Page
from sketch.mechanism.parts import Mechanism, Part
from sketch.render import working
from tests.worked_example import create_explanation

BLOCK = Part(1, "block", ((0, 0), (100, 0), (100, 80), (0, 80)))
LESSON = Lesson(pages=(Page(Mechanism((BLOCK,), next_id=2)),))


@pytest.mark.parametrize(
    ("include_working", "extra_line_count", "expected_count"), [(False, 0, 1), (True, 0, 2), (True, 40, 3)]
)
def test_working_adds_as_many_sheets_as_it_fills(
    tmp_path, monkeypatch, include_working, extra_line_count, expected_count
):
    explain = partial(create_explanation, extra_line_count=extra_line_count)
    monkeypatch.setattr(working, "explain_mechanism", lambda mechanism, _: explain(mechanism))
    path = export(tmp_path / "handout.pdf", LESSON, include_working=include_working).path
    assert len(re.findall(rb"/Type /Page\b", path.read_bytes())) == expected_count


def test_working_is_refused_for_other_formats(tmp_path):
    with pytest.raises(InputError, match=r"only a \.pdf"):
        export(tmp_path / "page.png", LESSON, include_working=True)
    assert not list(tmp_path.iterdir())
