import pytest

from sketch.reading.symbols import builtin_library


@pytest.fixture(scope="session")
def shared_library():
    return builtin_library()


@pytest.fixture
def library(shared_library):
    return shared_library.copy()
