import pytest

from tests.reading.selection.figure_builder import FigureBuilder


@pytest.fixture
def builder():
    return FigureBuilder()
