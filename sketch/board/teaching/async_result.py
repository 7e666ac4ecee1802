"""The latest result of a background function whose arguments change frequently."""

from collections.abc import Callable
from typing import Any

from sketch.workbench import Workbench


class AsyncResult[T]:
    """Runs at most one job at a time, so rapid strokes build no queue.

    `value` keeps the last result meanwhile.
    """

    def __init__(self, workbench: Workbench, function: Callable[..., T]) -> None:
        self.value: T | None = None
        self.resolved_arguments: tuple[Any, ...] | None = None  # the arguments that produced `value`
        self._workbench, self._function = workbench, function
        self._is_pending = False

    def request_result(self, *arguments: Any) -> bool:
        """Submit a job for `arguments` if needed, and return whether `value` is their result.

        Call this at every layout.
        """
        if arguments != self.resolved_arguments and not self._is_pending:
            self._is_pending = True

            def handle_result(value: T | None) -> None:
                self.value, self.resolved_arguments, self._is_pending = value, arguments, False

            def handle_error(message: str) -> None:
                self._workbench.notices.append(message)
                handle_result(None)

            self._workbench.submit_background_job(
                self._function, *arguments, on_success=handle_result, on_error=handle_error
            )
        return arguments == self.resolved_arguments
