"""Jobs, and a worker that runs them in the calling process."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal

from recognizer.symbols import Symbol
from sketch.workbench.errors import format_error
from sketch.workbench.worker_state import WorkerState

JobResponse = tuple[Literal["done", "failed", "progress"], Any]


@dataclass(frozen=True)
class Job:
    """A call of `function(worker_state, *args)` in a worker. The callbacks run in `Worker.poll_results`."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    on_success: Callable[[Any], object]
    on_error: Callable[[str], object]
    on_progress: Callable[[float], object] | None = None


def execute_job(
    worker_state: WorkerState, function: Callable[..., Any], args: tuple[Any, ...]
) -> JobResponse:
    """Call `function(worker_state, *args)`, and return ("done", result) or ("failed", error message)."""
    try:
        return "done", function(worker_state, *args)
    except Exception as error:
        return "failed", format_error(error)


class Worker:
    """A synchronous worker for commands and tests: each poll runs the next job."""

    def __init__(self) -> None:
        self.jobs: deque[Job] = deque()  # removed when they finish
        self.taught_symbols: tuple[Symbol, ...] = ()  # used from the next job onward
        self.handwriting_json = ""  # the user's corrections of labels, likewise
        self.cache_scope: Hashable = None  # when it changes, strokes cached for earlier jobs may be evicted
        self._state = WorkerState(lambda fraction: self._dispatch_response(("progress", fraction)))

    def submit_job(self, job: Job) -> None:
        """Append `job` to the queue."""
        self.jobs.append(job)

    def poll_results(self, timeout_s: float = 0.0) -> bool:
        """Run the next job and its callback, and return whether there was one.

        `timeout_s` applies only to asynchronous subclasses.
        """
        if not self.jobs:
            return False
        self._state.set_teaching(self.taught_symbols, self.handwriting_json)
        self._dispatch_response(execute_job(self._state, self.jobs[0].function, self.jobs[0].args))
        return True

    def close(self) -> None:
        """Discard all queued jobs."""
        self.jobs.clear()

    def _dispatch_response(self, response: JobResponse) -> None:
        status, value = response
        if status != "progress":
            job = self.jobs.popleft()
            (job.on_success if status == "done" else job.on_error)(value)
        elif on_progress := self.jobs[0].on_progress:
            on_progress(value)
