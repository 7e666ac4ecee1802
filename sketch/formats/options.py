"""Default export options, and the progress callback type."""

from collections.abc import Callable

DEFAULT_DURATION_S = 10.0
DEFAULT_CSV_RATE_HZ = 100.0

ProgressCallback = Callable[[float], object]  # receives the completed fraction, from 0 to 1


def ignore_progress(fraction: float) -> None:
    """Discard `fraction`. This is the default `ProgressCallback`."""
