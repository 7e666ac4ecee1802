"""Mechanism edits, such as Done, that the worker computes while the user continues to edit the lesson."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Protocol

from recognizer import Stroke
from sketch.lesson.page import Lesson, Page
from sketch.mechanism.parts import Mechanism


class EditTarget(Protocol):
    """The members of `Workbench` that an `EditQueue` uses."""

    notices: deque[str]

    @property
    def lesson(self) -> Lesson:
        """The current state of the open lesson."""

    def change_page(self, page: Page, gesture: Hashable = None) -> None:
        """Replace the page that has the id of `page`, as an edit of `gesture`."""

    def submit_job(
        self,
        function: Callable[..., Any],
        *args: Any,
        on_success: Callable[[Any], object],
        on_error: Callable[[str], object],
    ) -> None:
        """Queue `function(worker_state, *args)`, with callbacks for its result and its error message."""


@dataclass(frozen=True)
class QueuedEdit:
    """A deferred call of `function(worker_state, mechanism, strokes)`.

    If `strokes` is empty, the call is `function(worker_state, mechanism, *args)`.
    """

    page_id: str
    function: Callable[..., Mechanism]
    args: tuple[Any, ...] = ()
    strokes: tuple[Stroke, ...] = ()  # a subset of the page's pending strokes
    gesture: Hashable = None


class EditQueue:
    """A FIFO queue of edits. Each is computed from the page that the previous edit produced."""

    def __init__(self, target: EditTarget) -> None:
        self.edits: deque[QueuedEdit] = deque()  # the first is in progress in the worker
        self.last_read_source_ids: tuple[int, ...] = ()  # sources that the last Done created
        self._target = target

    def enqueue_edit(self, edit: QueuedEdit) -> None:
        """Append `edit`, and submit it at once if the queue was empty."""
        self.edits.append(edit)
        if len(self.edits) == 1:
            self._submit_next_edit()

    def cancel_edits(self) -> None:
        """Discard all queued edits. The result of the edit in progress is ignored."""
        self.edits.clear()
        self.last_read_source_ids = ()

    def _submit_next_edit(self) -> None:
        while self.edits:
            edit = self.edits[0]
            page = self._target.lesson.find_page(edit.page_id)
            strokes = _filter_pending_strokes(edit.strokes, page)
            if page and (strokes or not edit.strokes):
                self._submit_edit(edit, page.mechanism, strokes)
                return
            self.edits.popleft()

    def _submit_edit(self, edit: QueuedEdit, base_mechanism: Mechanism, strokes: tuple[Stroke, ...]) -> None:
        def handle_result(result: Mechanism | str) -> None:
            if not self.edits or self.edits[0] is not edit:
                return
            page = self._target.lesson.find_page(edit.page_id)
            # If the page has changed since submission, the edit is resubmitted for the current page.
            if (
                page
                and page.mechanism is base_mechanism
                and _filter_pending_strokes(strokes, page) == strokes
            ):
                self.edits.popleft()
                self._apply_result(edit, page, strokes, result)
            self._submit_next_edit()

        self._target.submit_job(
            edit.function,
            base_mechanism,
            *([strokes] if strokes else edit.args),
            on_success=handle_result,
            on_error=handle_result,
        )

    def _apply_result(
        self, edit: QueuedEdit, page: Page, strokes: tuple[Stroke, ...], result: Mechanism | str
    ) -> None:
        if isinstance(result, str):
            self._target.notices.append(result)
        elif result != page.mechanism:
            if strokes:
                self.last_read_source_ids = tuple(
                    source.id for source in result.sources if source.id >= page.mechanism.next_id
                )
            consumed_strokes = set(strokes)
            pending_strokes = tuple(stroke for stroke in page.pending if stroke not in consumed_strokes)
            self._target.change_page(replace(page, mechanism=result, pending=pending_strokes), edit.gesture)


def _filter_pending_strokes(strokes: tuple[Stroke, ...], page: Page | None) -> tuple[Stroke, ...]:
    pending_strokes = set(page.pending if page else ())
    return tuple(stroke for stroke in strokes if stroke in pending_strokes)
