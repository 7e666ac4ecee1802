import pytest

from tests.reading.binding.labelled_figure import LabelledFigure


@pytest.fixture
def figure(monkeypatch):
    labelled_figure = LabelledFigure()
    monkeypatch.setattr("sketch.reading.stages.extract_marks", lambda *_: labelled_figure.marks)
    return labelled_figure
