import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def user_directory(tmp_path, monkeypatch):
    """A temporary MECHBOARD_HOME, so that no test accesses the real user's lessons."""
    directory = tmp_path / "user"
    monkeypatch.setenv("MECHBOARD_HOME", str(directory))
    return directory
