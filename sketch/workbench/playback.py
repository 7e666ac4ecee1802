"""Playback of the open page: its static analysis, and the clock of its simulation."""

from dataclasses import replace

from recognizer.geometry import Point
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.frame import Frame
from sketch.mechanism.parts import Mechanism
from sketch.workbench.recording import Recording
from sketch.workbench.workbench import Workbench
from sketch.workbench.worker_state import StepRequest, WorkerState

STEP_S = 1 / 60
MAX_STEP_S = 0.05  # after a stall, simulated time falls behind instead of jumping


class Playback:
    """The playback controller of a workbench. Call `update_frame` once per display frame."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self.is_playing = False
        self.speed = 1.0
        self.include_diagrams = False  # whether frames include shear, moment and deflection
        self.frame: Frame | None = None  # None before Play and after Reset
        self.recording, self.previous_recording = Recording(), Recording()
        self.drag_target: Point | None = None
        self.latest_analysis: Analysis | None = None  # may describe an earlier state of the page
        self._drag_start: Point | None = None
        self._analysed_mechanism: Mechanism | None = None
        self._submitted_mechanism: Mechanism | None = None
        self._previous_mechanism: Mechanism | None = None
        self._previous_read_ids = workbench.last_read_source_ids
        self._simulated_mechanism = workbench.mechanism  # the mechanism that produced `frame`
        self._needs_restart = True  # the worker's simulation is not at `frame`
        self._page_id = workbench.page.id
        self._generation = 0  # responses to requests from before a reset or seek are discarded
        self._is_step_pending = self._is_analysis_pending = False
        self._clock_ms: float | None = None
        self._requested_step_count = 0

    @property
    def analysis(self) -> Analysis | None:
        """The analysis of the current mechanism, or None if it is not available yet."""
        return self.latest_analysis if self._analysed_mechanism is self._workbench.mechanism else None

    @property
    def pose(self) -> Mechanism:
        """The mechanism in its displayed pose."""
        return self.frame.pose if self.frame else self._workbench.mechanism

    def start_playback(self) -> None:
        """Start or resume playback, resetting first if the simulation has failed."""
        if self.frame and self.frame.fault:
            self.reset_playback()
        self.is_playing, self._clock_ms = True, None

    def pause_playback(self) -> None:
        """Pause playback at the current frame."""
        self.is_playing = False

    def request_step(self) -> None:
        """Pause playback, and request one step of `STEP_S`."""
        self.pause_playback()
        self._requested_step_count += 1

    def seek_to_time(self, time_s: float) -> None:
        """Pause playback at the recorded frame for `time_s`, if there is a recording."""
        if self.recording.times_s:
            self._interrupt_simulation()
            self.frame = self.recording.get_frame_at(time_s)

    def reset_playback(self) -> None:
        """Stop playback, return to the initial pose, and start a new recording."""
        self._interrupt_simulation()
        self.frame = None
        self._start_recording()

    def set_drag_target(self, point: Point | None) -> None:
        """Drag the part that was first touched towards `point`; None releases it."""
        self._drag_start = (self._drag_start if self.drag_target else point) if point else None
        self.drag_target = point

    def update_frame(self, now_ms: float) -> None:
        """Request the simulation step and the analysis that are due at `now_ms`."""
        mechanism = self._workbench.mechanism
        if self._page_id != self._workbench.page.id or (
            not mechanism.parts and not self._workbench.has_queued_edits
        ):
            self.reset_playback()
            self.previous_recording, self.latest_analysis = Recording(), None
            self._page_id = self._workbench.page.id
        if mechanism.parts and not self._is_step_pending and not self._workbench.has_queued_edits:
            self._submit_step(mechanism, now_ms)
            self._submit_analysis(mechanism)

    def _interrupt_simulation(self) -> None:
        self.is_playing, self._needs_restart, self._requested_step_count = False, True, 0
        self._generation += 1

    def _start_recording(self) -> None:
        if len(self.recording.times_s) > 1:
            self.previous_recording = self.recording
            self.previous_recording.discard_frames()
        self.recording = Recording()

    def _submit_step(self, mechanism: Mechanism, now_ms: float) -> None:
        is_edited = self.frame is not None and self._simulated_mechanism is not mechanism
        needs_diagrams = self.include_diagrams and self.frame is not None and self.frame.diagrams is None
        if not (self.is_playing or self._requested_step_count or is_edited or needs_diagrams):
            return
        if self.is_playing:
            dt_s = (
                0.0
                if self._clock_ms is None
                else min((now_ms - self._clock_ms) / 1000, MAX_STEP_S) * self.speed
            )
        else:
            dt_s = STEP_S if self._requested_step_count and self.frame else 0.0
            self._requested_step_count -= bool(dt_s)
        request = StepRequest(
            dt_s,
            drag_start=self._drag_start,
            drag_target=self.drag_target,
            include_diagrams=self.include_diagrams,
        )
        if self._needs_restart:
            request = replace(
                request, initial_state=(self._simulated_mechanism if self.frame else mechanism, self.frame)
            )
        if is_edited:
            request = replace(request, edited_mechanism=mechanism)
        self._clock_ms, self._simulated_mechanism = now_ms, mechanism
        self._is_step_pending, self._needs_restart = True, False
        generation = self._generation
        self._workbench.submit_job(
            WorkerState.advance_simulation,
            request,
            on_success=lambda frame: self._handle_frame(frame, generation),
            on_error=self._handle_error,
        )

    def _handle_frame(self, frame: Frame, generation: int) -> None:
        self._is_step_pending = False
        if generation != self._generation:
            return
        if self.frame and frame.time_s < self.frame.time_s:  # an edit restarted the simulation
            self._start_recording()
        self.frame = frame
        self.recording.append_frame(frame)
        self.is_playing &= frame.fault is None

    def _handle_error(self, message: str) -> None:
        self._is_step_pending = False
        self.reset_playback()
        self._workbench.notices.append(message)

    def _submit_analysis(self, mechanism: Mechanism) -> None:
        """Submit the analysis of `mechanism`: at once after a Done, otherwise when it lasts two frames."""
        read_ids = self._workbench.last_read_source_ids
        is_final = self._previous_mechanism is mechanism or self._previous_read_ids is not read_ids
        self._previous_mechanism, self._previous_read_ids = mechanism, read_ids
        if self._is_analysis_pending or self._submitted_mechanism is mechanism or not is_final:
            return

        def handle_result(result: Analysis | str) -> None:
            self._is_analysis_pending = False
            if isinstance(result, str):
                self._workbench.notices.append(result)
            self._analysed_mechanism = mechanism
            self.latest_analysis = None if isinstance(result, str) else result

        self._submitted_mechanism, self._is_analysis_pending = mechanism, True
        self._workbench.submit_background_job(
            WorkerState.analyse_mechanism, mechanism, on_success=handle_result, on_error=handle_result
        )
