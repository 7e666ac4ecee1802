"""Progress bars on standard error, shown only on a terminal and only after half a second."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from sketch.formats.options import ProgressCallback

_TQDM_OPTIONS = {"delay": 0.5, "leave": False, "disable": None}


def iterate_with_progress[Item](items: Iterable[Item], total: int, unit: str) -> Iterable[Item]:
    """Return an iterable over `items` that displays progress towards `total`, labelled with `unit`."""
    return tqdm(items, total=total, unit=f" {unit}", **_TQDM_OPTIONS)


@contextmanager
def show_progress_bar() -> Iterator[ProgressCallback]:
    """Display a progress bar, and yield a callback that sets its completed fraction."""
    with tqdm(total=1.0, bar_format="{percentage:3.0f}%|{bar}| {remaining} left", **_TQDM_OPTIONS) as bar:
        yield lambda fraction: bar.update(fraction - bar.n)
