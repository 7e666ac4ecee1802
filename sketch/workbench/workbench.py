"""The open lesson and the operations that edit it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from operator import is_not
from pathlib import Path
from typing import Any

from platformdirs import user_documents_path

from recognizer import Stroke
from recognizer.symbols import Symbol
from sketch.lesson.body_notes import update_body_notes
from sketch.lesson.history import History
from sketch.lesson.limits import MAX_PARTS
from sketch.lesson.page import Lesson, Note, Page
from sketch.lesson.store import Store
from sketch.lesson.view import PageView
from sketch.mechanism.parts import Mechanism
from sketch.workbench.deletions import DeletionTracker
from sketch.workbench.edit_queue import EditQueue, QueuedEdit
from sketch.workbench.handwriting import HandwritingCorrections
from sketch.workbench.process import ProcessWorker
from sketch.workbench.worker import Job, Worker
from sketch.workbench.worker_state import WorkerState

INTERACTIVE_TIMEOUT_S = 30.0
BACKGROUND_TIMEOUT_S = 300.0
MAX_PREFETCH_STROKE_COUNT = 200  # with more strokes, each prefetch would occupy the worker for too long

SymbolChanges = Mapping[str, Symbol | None]  # by symbol name; None means that the symbol does not exist


class Workbench:
    """The open lesson, its undo history, and the workers that process it.

    With a `store`, every edit is saved. With `processes`, jobs run in worker processes, and the caller must
    call `poll_results` to receive their results.
    """

    def __init__(self, store: Store | None = None, processes: bool = False) -> None:
        self.store = store
        self.worker = ProcessWorker(INTERACTIVE_TIMEOUT_S) if processes else Worker()
        self._background_worker = (
            ProcessWorker(BACKGROUND_TIMEOUT_S, niceness=10) if processes else self.worker
        )
        self.notices: deque[str] = deque()
        self.export_directory: Path = user_documents_path() / "Mechboard"
        self.teaching_undo_stack: list[tuple[str, SymbolChanges]] = []  # (description, previous symbols)
        self._edit_queue = EditQueue(self)
        self._is_prefetch_due = False
        self.worker.taught_symbols = self._background_worker.taught_symbols = (
            tuple(store.load_symbols()) if store else ()
        )
        self.handwriting = HandwritingCorrections(store, self.worker)
        self.history = History(Lesson())
        self.deletions = DeletionTracker(store)
        self.page_index = 0

    @property
    def lesson(self) -> Lesson:
        """The current state of the open lesson."""
        return self.history.current_state

    @property
    def page(self) -> Page:
        """The open page."""
        return self.lesson.pages[self.page_index]

    @property
    def mechanism(self) -> Mechanism:
        """The mechanism on the open page."""
        return self.page.mechanism

    @property
    def taught(self) -> tuple[Symbol, ...]:
        """The user-defined symbols."""
        return self.worker.taught_symbols

    @property
    def has_queued_edits(self) -> bool:
        """Whether a mechanism edit, such as Done, is waiting for the worker."""
        return bool(self._edit_queue.edits)

    @property
    def last_read_source_ids(self) -> tuple[int, ...]:
        """The ids of the sources that the last Done created."""
        return self._edit_queue.last_read_source_ids

    @property
    def is_busy(self) -> bool:
        """Whether either worker has an unfinished job."""
        return bool(self.worker.jobs or self._background_worker.jobs)

    def create_temporary_workbench(self) -> Workbench:
        """Return a blank workbench that shares this one's worker and has no store."""
        temporary_workbench = Workbench()
        temporary_workbench.worker = temporary_workbench._background_worker = self.worker
        return temporary_workbench

    def warm_up_workers(self) -> None:
        """Start both workers, so that the first Done and the first Play have no start-up latency."""
        self.submit_job(WorkerState.warm_up_caches)
        # Queued afterwards, so that it does not delay the analysis of the open page.
        self.submit_background_job(
            WorkerState.warm_up_solvers,
            on_success=lambda _: self.submit_background_job(WorkerState.warm_up_explanations, on_success=id),
        )

    def set_taught_symbols(self, symbols: Iterable[Symbol]) -> None:
        """Replace the user-defined symbols with `symbols`, in the workers and in the store."""
        self.worker.taught_symbols = self._background_worker.taught_symbols = tuple(symbols)
        if self.store:
            self.store.save_symbols(self.taught)
        self.submit_job(WorkerState.prepare_library)

    def open_lesson(self, lesson: Lesson, page_index: int = 0) -> None:
        """Open `lesson` at `page_index`, with an empty undo history."""
        self.history = History(lesson)
        self.deletions = DeletionTracker(self.store)
        self.select_page(page_index)

    def select_page(self, page_index: int) -> None:
        """Open the page at `page_index`, clamped to the valid range, and save the lesson and that index."""
        self.page_index = max(0, min(page_index, len(self.lesson.pages) - 1))
        self.worker.cache_scope = self._background_worker.cache_scope = self.page.id
        if self.store:
            self.store.save_lesson(self.lesson)
            self.store.save_last_position(self.lesson.id, self.page_index)

    def change_lesson(self, lesson: Lesson, gesture: Hashable = None) -> None:
        """Replace the lesson with `lesson`. Consecutive edits with the same `gesture` form one undo step."""
        self.history.push_state(lesson, gesture)
        self.select_page(self.page_index)

    def change_page(self, page: Page, gesture: Hashable = None) -> None:
        """Replace the page that has the id of `page`, as an edit of `gesture`.

        A page with more than `MAX_PARTS` parts is rejected with a notice.
        """
        if len(page.mechanism.parts) > MAX_PARTS:
            self.notices.append(f"A page holds at most {MAX_PARTS:,} parts. Start another page.")
        elif page is not self.page:
            old_page = self.lesson.find_page(page.id)
            page = update_body_notes(old_page or page, page)
            if page.caption and _has_mechanism_changed(page.mechanism, old_page):
                page = replace(page, caption="")  # it may quote values that have changed
            pages = tuple(
                page if existing_page.id == page.id else existing_page for existing_page in self.lesson.pages
            )
            self.change_lesson(replace(self.lesson, pages=pages), gesture)

    def change(self, mechanism: Mechanism, gesture: Hashable = None) -> None:
        """Replace the open page's mechanism. Consecutive edits with the same `gesture` form one undo step."""
        if mechanism is not self.mechanism:
            self.change_page(replace(self.page, mechanism=mechanism), gesture)

    def change_view(self, view: PageView) -> None:
        """Replace the open page's view and save it. This is not an undo step, and undo does not revert it."""
        if view != self.page.view:
            self._amend_pages(
                replace(page, view=view) if page is self.page else page for page in self.lesson.pages
            )
            self.select_page(self.page_index)

    def undo(self) -> None:
        """Undo the last edit, and open the first page that this changes."""
        self._select_changed_page(self.lesson, self.history.undo_edit())

    def redo(self) -> None:
        """Redo the last undone edit, and open the first page that this changes."""
        self._select_changed_page(self.lesson, self.history.redo_edit())

    def draw(self, *strokes: Stroke) -> None:
        """Append `strokes` to the open page's pending strokes."""
        self.change_page(replace(self.page, pending=self.page.pending + strokes))

    def add_notes(self, *notes: Note) -> None:
        """Append `notes` to the open page."""
        self.change_page(replace(self.page, notes=self.page.notes + notes))

    def clear_page(self) -> None:
        """Remove all content but the backgrounds from the open page."""
        if self.page.has_foreground:
            pages, index = self.lesson.pages, self.page_index
            view = PageView(viewport=self.page.view.viewport)
            blank_page = Page(id=self.page.id, view=view, backgrounds=self.page.backgrounds)
            new_pages = (*pages[:index], blank_page, *pages[index + 1 :])
            new_lesson = replace(self.lesson, pages=new_pages)
            self.deletions.record_deletion(self.lesson, new_lesson, index, "cleared")
            self.change_lesson(new_lesson)

    def read_pending_strokes(self, strokes: Iterable[Stroke] | None = None, gesture: Hashable = None) -> None:
        """Queue recognition of the pending `strokes`, or of all pending strokes if None.

        This is the Done action.
        """
        queued_strokes = {stroke for edit in self._edit_queue.edits for stroke in edit.strokes}
        new_strokes = tuple(
            stroke
            for stroke in (self.page.pending if strokes is None else strokes)
            if stroke not in queued_strokes
        )
        if new_strokes:
            self._edit_queue.enqueue_edit(
                QueuedEdit(self.page.id, WorkerState.read_strokes, strokes=new_strokes, gesture=gesture)
            )

    def prefetch_reading(self) -> None:
        """Recognize the pending strokes speculatively, so that the result is cached before Done.

        A busy worker starts when it becomes idle. Errors are ignored here, since Done reports them.
        """
        self._is_prefetch_due = isinstance(self.worker, ProcessWorker)
        self._submit_due_prefetch()

    def _submit_due_prefetch(self) -> None:
        if self._is_prefetch_due and not self.worker.jobs:
            self._is_prefetch_due = False
            if 0 < len(self.page.pending) <= MAX_PREFETCH_STROKE_COUNT:
                self.submit_job(WorkerState.prefetch_reading, self.mechanism, self.page.pending, on_error=id)

    def reread_source(self, source_id: int, symbol_name: str | None) -> None:
        """Queue reinterpretation of source `source_id` as `symbol_name`, or as handwriting if None."""
        self._edit_queue.enqueue_edit(
            QueuedEdit(self.page.id, WorkerState.reread_source, (source_id, symbol_name))
        )

    def settle_mechanism(self, gesture: Hashable) -> None:
        """Queue an update of joints and assumed values, in the undo step of `gesture`."""
        self._edit_queue.enqueue_edit(QueuedEdit(self.page.id, WorkerState.settle_mechanism, gesture=gesture))

    def submit_job(
        self,
        function: Callable[..., Any],
        *args: Any,
        on_success: Callable[[Any], object] = id,
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """Queue a job of a few milliseconds: `on_success(function(worker_state, *args))`.

        `on_error` receives the error message. By default the message is appended to `notices`.
        """
        self.worker.submit_job(Job(function, args, on_success, on_error or self.notices.append))

    def submit_background_job(
        self,
        function: Callable[..., Any],
        *args: Any,
        on_success: Callable[[Any], object],
        on_error: Callable[[str], object] | None = None,
        on_progress: Callable[[float], object] | None = None,
    ) -> None:
        """Queue a job of any duration on the background worker, where it delays neither Done nor Play.

        `function` must be picklable, so defined at module level. `on_progress` receives the completed
        fraction.
        """
        self._background_worker.submit_job(
            Job(function, args, on_success, on_error or self.notices.append, on_progress)
        )

    def poll_results(self) -> bool:
        """Run the callbacks of finished jobs, and return whether there were any."""
        has_result = self.worker.poll_results()
        self._submit_due_prefetch()
        return (
            self._background_worker is not self.worker and self._background_worker.poll_results()
        ) or has_result

    def wait_until_idle(self) -> None:
        """Block until every job has finished and its callback has run."""
        while busy_worker := next(
            (worker for worker in (self.worker, self._background_worker) if worker.jobs), None
        ):
            busy_worker.poll_results(timeout_s=0.1)

    def close(self) -> bool:
        """Stop the workers, close the store, and return whether everything is saved."""
        self.worker.close()
        self._background_worker.close()
        return self.store.close() if self.store else True

    def _select_changed_page(self, old_lesson: Lesson, new_lesson: Lesson) -> None:
        if new_lesson is not old_lesson:
            self._edit_queue.cancel_edits()  # queued edits apply to the state before this undo or redo
            self.handwriting.remove_undone_corrections(old_lesson, new_lesson)
            old_pages = {page.id: page for page in old_lesson.pages}
            self._amend_pages(_keep_view(old_pages.get(page.id), page) for page in new_lesson.pages)
            self.deletions.apply_transition(old_lesson, self.lesson)
            changed_indices = (
                index for index, page in enumerate(self.lesson.pages) if page is not old_pages.get(page.id)
            )
            self.select_page(next(changed_indices, self.page_index))

    def _amend_pages(self, pages: Iterable[Page]) -> None:
        """Replace the lesson's pages with `pages`, without an undo step."""
        old_lesson, new_pages = self.lesson, tuple(pages)
        if any(map(is_not, new_pages, old_lesson.pages, strict=True)):
            self.history.amend_state(replace(old_lesson, pages=new_pages))
            self.deletions.replace_lesson(old_lesson, self.lesson)


def _keep_view(current_page: Page | None, restored_page: Page) -> Page:
    """Return `restored_page` with the view of `current_page`, which is that object if nothing else differs.

    A page that is restored to or from blank keeps its own view, so that undoing Clear restores its plots.
    """
    if current_page is None or current_page is restored_page:
        return restored_page
    page = replace(restored_page, view=current_page.view)
    if page == current_page:
        return current_page
    keeps_own_view = page.view == restored_page.view or current_page.is_blank != restored_page.is_blank
    return restored_page if keeps_own_view else page


def _has_mechanism_changed(mechanism: Mechanism, old_page: Page | None) -> bool:
    """Return whether `mechanism` differs from that of `old_page`, ignoring `sources` and `next_id`."""
    return (
        old_page is not None
        and replace(old_page.mechanism, sources=mechanism.sources, next_id=mechanism.next_id) != mechanism
    )
