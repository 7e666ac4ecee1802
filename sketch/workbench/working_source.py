"""The typeset working of the open page, derived in the background worker whenever its mechanism changes."""

from collections.abc import Callable

from recognizer.geometry import Point
from sketch.mechanism.parts import Mechanism
from sketch.render.working import Working
from sketch.workbench.workbench import Workbench
from sketch.workbench.worker_state import WorkerState

type Section = tuple[Point, Point] | None


class WorkingSource:
    """Requests the working of the open page of `workbench`, and calls `on_result` when one arrives."""

    def __init__(self, workbench: Workbench, on_result: Callable[[], object]) -> None:
        self._workbench, self._on_result = workbench, on_result
        self.section: Section = None  # through a truss, in page units
        self._latest_result: tuple[Mechanism, Section, Working] | None = None
        self._is_job_pending = self._is_paused = False
        self._is_retained = False  # the latest result stays on show until the next one replaces it

    @property
    def is_current(self) -> bool:
        """Whether the latest result is of the current mechanism and section."""
        result = self._latest_result
        return bool(result and result[0] is self._workbench.mechanism and result[1] == self.section)

    @property
    def working(self) -> Working | None:
        """The working of the current mechanism, or at first its preview, or None before that."""
        return (
            self._latest_result[2] if self._latest_result and (self.is_current or self._is_retained) else None
        )

    def set_section(self, section: Section) -> None:
        """Request the working with `section` next, and keep the present one until it arrives."""
        self.section, self._is_retained = section, True

    def pause_requests(self) -> None:
        """Keep the present working, whatever is edited, until `resume_requests` and the next result."""
        self._is_paused = self._is_retained = True

    def resume_requests(self) -> None:
        """End the pause that `pause_requests` began."""
        self._is_paused = False

    def reset_request(self) -> None:
        """Drop the section, the pause and any result that is out of date."""
        self.section, self._is_paused, self._is_retained = None, False, False

    def request_working(self) -> None:
        """Submit the derivation of the current mechanism, unless it is known or a job or edit is pending."""
        if self.is_current and not self._is_paused:
            self._is_retained = False
        if self.is_current or self._is_paused or self._is_job_pending or self._workbench.has_queued_edits:
            return
        mechanism, section, self._is_job_pending = self._workbench.mechanism, self.section, True

        def handle_preview(preview: Working) -> None:
            if preview.steps:
                self._latest_result = mechanism, section, preview
                self._on_result()

        def handle_result(working: Working) -> None:
            self._latest_result, self._is_job_pending = (mechanism, section, working), False
            self._on_result()

        if not self._is_retained:  # an error is reported once, by the second job
            self._workbench.submit_background_job(
                WorkerState.derive_preview, mechanism, on_success=handle_preview, on_error=id
            )
        self._workbench.submit_background_job(
            WorkerState.derive_working,
            mechanism,
            section,
            on_success=handle_result,
            on_error=lambda message: handle_result(Working(reason=message)),
        )
