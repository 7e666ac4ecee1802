"""Cooperative multitasking: lets the window poll pointer events during long computations.

A loop that may run for more than a millisecond must iterate over `iterate_cooperatively(items)`. Without a
window, or on another thread, the overhead is negligible.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

poll_callback: ContextVar[Callable[[], object]] = ContextVar("poll_callback", default=lambda: None)


def poll_events() -> None:
    """Call the `poll_callback` of the current context once."""
    poll_callback.get()()


def iterate_cooperatively[T](items: Iterable[T]) -> Iterator[T]:
    """Yield each of `items`, calling the `poll_callback` of the current context before each one."""
    callback = poll_callback.get()
    for item in items:
        callback()
        yield item
